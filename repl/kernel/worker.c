// Forks the worker, and leads its standard streams over the link.
#include "repl/kernel/worker.h"

#include "core/library/io.h"
#include "core/object/error.h"
#include "repl/kernel/cells.h"
#include "repl/kernel/kernel.h"
#include "repl/session.h"

#include <errno.h>
#include <fcntl.h>
#include <gc.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { END_OF_TRANSMISSION = 4 }; // a console's answer for Ctrl-D

static Link server;

static void require(bool has_worked) {
    if (!has_worked) kernel_fail("cannot start the session: %s", strerror(errno));
}

static ssize_t write_output(void *unused, const char *bytes, size_t length) {
    (void)unused;
    link_put(&server, PACKET_STDOUT, bytes, length);
    return (ssize_t)length;
}

// These may be the last words of the process.
static ssize_t write_errors(void *unused, const char *bytes, size_t length) {
    (void)unused;
    link_put(&server, PACKET_STDERR, bytes, length);
    fflush(server.outbox);
    return (ssize_t)length;
}

// NULL, with `errno`, if there is no answer.
static const json_t *ask_for_line(void) {
    Packet answer;
    while (link_take(&server, &answer)) continue; // those to questions that were interrupted
    link_send(&server, PACKET_QUESTION, NULL);
    while (!link_take(&server, &answer)) {
        struct pollfd source = {server.descriptor, POLLIN, 0};
        if (interrupt_is_requested() ||
            (poll(&source, 1, FLUSH_MILLISECONDS) > 0 && !link_read(&server))) {
            errno = EINTR;
            return NULL;
        }
    }
    const json_t *line = json_object_get(packet_json(answer), "value");
    if (json_is_string(line)) return line;
    fputs("Standard input cannot be read here, since the front end gives no input.\n", stderr);
    errno = ENOTSUP;
    return NULL;
}

static ssize_t read_input(void *unused, char *buffer, size_t size) {
    (void)unused;
    static Text unread;
    if (!unread.length) {
        const json_t *line = ask_for_line();
        if (!line) return -1;
        const char *typed = json_string_value(line);
        if (json_string_length(line) == 1 && *typed == END_OF_TRANSMISSION) return 0;
        unread = (Text){0};
        text_append_bytes(&unread, typed, json_string_length(line));
        text_append(&unread, "\n");
    }
    size_t length = unread.length < size ? unread.length : size;
    memcpy(buffer, unread.bytes, length);
    unread.bytes += length;
    unread.length -= length;
    return (ssize_t)length;
}

// With no buffer of their own, the two streams stay in order in the link's.
static FILE *open_stream(cookie_write_function_t *write) {
    FILE *stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write});
    require(stream && setvbuf(stream, NULL, _IONBF, 0) == 0);
    return stream;
}

static void lead_streams(const int pipes[STREAM_COUNT]) {
    int nowhere = open("/dev/null", O_RDONLY | O_CLOEXEC);
    require(nowhere >= 0 && dup2(nowhere, STDIN_FILENO) >= 0 &&
            dup2(pipes[STREAM_OUTPUT], STDOUT_FILENO) >= 0 &&
            dup2(pipes[STREAM_ERRORS], STDERR_FILENO) >= 0);
    stdout = open_stream(write_output);
    stderr = open_stream(write_errors);
    static Notebook cells = {.display = cell_display};
    cells.input = fopencookie(NULL, "r", (cookie_io_functions_t){.read = read_input});
    require(cells.input);
    notebook = &cells;
    use_colour = wants_colour(STDERR_FILENO);
}

// Output must show while a loop runs, and a loop must not outlive a server that was killed. This
// thread touches nothing of the collector's.
static void *attend(void *unused) {
    struct pollfd end = {.fd = server.descriptor};
    while (poll(&end, 1, FLUSH_MILLISECONDS) <= 0) fflush(server.outbox);
    _exit(EXIT_FAILURE);
    return unused;
}

// `exit` flushes streams without their locks, and would send again what the attendant is sending.
static void keep_outbox(void) { flockfile(server.outbox); }

static void start_attendant(void) {
    require(atexit(keep_outbox) == 0);
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &own);
    errno = pthread_create(&(pthread_t){0}, NULL, attend, NULL);
    require(!errno);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
}

static void ignore_interrupt(void) {}

// Jupyter interrupts a whole group of processes, and other front ends only the server. In a group
// of its own, the worker gets each interrupt once: from the server.
static noreturn void work(int socket, const int pipes[STREAM_COUNT]) {
    setpgid(0, 0);
    GC_start_mark_threads();
    server = link_open(socket);
    lead_streams(pipes);
    start_attendant();
    do {
        for (Packet request; link_take(&server, &request);)
            if (request.kind != PACKET_ANSWER) cell_answer(&server, request);
    } while (link_read(&server));
    exit(session_finish(EXIT_SUCCESS));
}

Worker worker_start(void) {
    int sockets[2], output[2], errors[2];
    require(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) == 0 && pipe(output) == 0 &&
            pipe(errors) == 0);
    on_idle_interrupt = ignore_interrupt;
    GC_atfork_prepare();
    pid_t process = fork();
    (process ? GC_atfork_parent : GC_atfork_child)();
    require(process >= 0);
    int others = process ? 1 : 0;
    close(sockets[others]);
    close(output[others]);
    close(errors[others]);
    if (!process) work(sockets[1], (int[]){output[1], errors[1]});
    require(fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
            fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0);
    return (Worker){process, link_open(sockets[0]), {output[0], errors[0]}};
}
