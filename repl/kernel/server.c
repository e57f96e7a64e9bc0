// The server's one loop, which waits on the clients, the worker and the clock.
#include "repl/kernel/server.h"

#include "repl/kernel/kernel.h"
#include "repl/kernel/libraries.h"
#include "repl/kernel/requests.h"
#include "repl/session.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    IDLE_MILLISECONDS = 1000,
    GRACE_MILLISECONDS = 1000, // for a cell to stop when the kernel shuts down
    // A client's sockets connect one by one, and what is published before it listens is lost. So
    // the first request waits for a listener, though for no longer than this.
    LISTENER_MILLISECONDS = 1000,
    PIPE_BYTES = 1 << 16,
};

static Worker worker;

static void pass_interrupt_on(void) { kill(worker.process, SIGINT); }

static int64_t milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

// Whether the condition has now held for that long. `*since` starts at 0.
static bool has_lasted(bool condition, int64_t *since, int64_t duration) {
    if (!condition || !*since) *since = condition ? milliseconds() : 0;
    if (!condition || milliseconds() - *since < duration) return false;
    *since = 0;
    return true;
}

static void mind_clock(void) {
    static int64_t open_since, waiting_since, overdue_since;
    if (has_lasted(requests_await_shell(), &open_since, LISTENER_MILLISECONDS))
        requests_open_shell();
    if (has_lasted(streams_are_waiting(), &waiting_since, streams_patience())) streams_flush();
    if (has_lasted(requests_are_overdue(), &overdue_since, GRACE_MILLISECONDS))
        kill(worker.process, SIGKILL);
}

static void read_pipes(void) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) {
        char bytes[PIPE_BYTES];
        ssize_t length = read(worker.pipes[stream], bytes, sizeof bytes);
        if (length > 0) streams_add(stream, bytes, (size_t)length);
    }
}

// False once the worker has ended. What it wrote to a pipe before a reply is in the pipe by now.
static bool read_link(void) {
    bool is_open = link_read(&worker.link);
    for (Packet packet; link_take(&worker.link, &packet);) {
        if (packet.kind == PACKET_REPLY) read_pipes();
        requests_relay(packet);
    }
    return is_open;
}

// False once the worker has ended.
static bool take_turn(void) {
    enum { LINK = CHANNEL_COUNT, FIRST_PIPE = LINK + 1, WATCH_COUNT = FIRST_PIPE + STREAM_COUNT };
    ZmqWatch watches[WATCH_COUNT] = {[LINK] = {NULL, worker.link.descriptor, ZMQ_POLLIN, 0}};
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        watches[channel] = (ZmqWatch){channel_socket(channel), 0, ZMQ_POLLIN, 0};
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        watches[FIRST_PIPE + stream] = (ZmqWatch){NULL, worker.pipes[stream], ZMQ_POLLIN, 0};
    bool is_timing = streams_are_waiting() || requests_await_shell() || requests_are_overdue();
    if (zmq.poll(watches, WATCH_COUNT, is_timing ? FLUSH_MILLISECONDS : IDLE_MILLISECONDS) < 0 &&
        errno != EINTR)
        kernel_fail("cannot wait for messages: %s", zmq.strerror(errno));
    if (watches[HEARTBEAT].ready) echo_heartbeat();
    if (watches[IOPUB].ready && receive_subscription()) requests_open_shell();
    for (Channel channel = SHELL; channel <= STDIN; channel++)
        for (Message *message = NULL;
             watches[channel].ready && (message = message_receive(channel));)
            requests_take(message);
    bool is_open = !watches[LINK].ready || read_link();
    if (!watches[LINK].ready || !is_open) read_pipes();
    return is_open;
}

// Jupyter names itself in JPY_PARENT_PID if the kernel is to end with it.
int serve(const char *connection_file) {
    pid_t parent = getenv("JPY_PARENT_PID") ? getppid() : 0;
    worker = worker_start();
    on_idle_interrupt = pass_interrupt_on;
    signal(SIGPIPE, SIG_IGN);
    messages_open(connection_file);
    requests_start(&worker);
    while (take_turn()) {
        if (parent && getppid() != parent) requests_shut_down();
        mind_clock();
        requests_advance();
    }
    int status = 0;
    waitpid(worker.process, &status, 0);
    requests_end(status);
    messages_close();
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
}
