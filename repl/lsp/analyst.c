#include "repl/lsp/analyst.h"

#include "core/object/error.h"
#include "introspect/check/worker.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { LONGEST_ANSWER = 60 }; // seconds

// A fork must close these, or the processes at their other ends would outlive the server's
// interest.
static LIST(Channel *) open_channels;

// A question travels as two descriptors, so the server never waits for a busy analyst to read it.
typedef struct {
    int question, answer;
} Descriptors;

typedef struct {
    struct msghdr header;
    struct iovec part;
    char byte;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(Descriptors))];
} Envelope;

static struct msghdr *envelope_new(void) {
    Envelope *envelope = NEW_ARRAY(Envelope, 1);
    envelope->part = (struct iovec){&envelope->byte, 1};
    envelope->header = (struct msghdr){.msg_iov = &envelope->part,
                                       .msg_iovlen = 1,
                                       .msg_control = envelope->control,
                                       .msg_controllen = sizeof envelope->control};
    return &envelope->header;
}

static bool send_descriptors(int socket, Descriptors descriptors) {
    struct msghdr *envelope = envelope_new();
    struct cmsghdr *control = CMSG_FIRSTHDR(envelope);
    control->cmsg_level = SOL_SOCKET;
    control->cmsg_type = SCM_RIGHTS;
    control->cmsg_len = CMSG_LEN(sizeof descriptors);
    memcpy(CMSG_DATA(control), &descriptors, sizeof descriptors);
    return sendmsg(socket, envelope, MSG_DONTWAIT) == 1;
}

static bool receive_descriptors(int socket, Descriptors *descriptors) {
    struct msghdr *envelope = envelope_new();
    if (TEMP_FAILURE_RETRY(recvmsg(socket, envelope, 0)) != 1 || !CMSG_FIRSTHDR(envelope))
        return false;
    memcpy(descriptors, CMSG_DATA(CMSG_FIRSTHDR(envelope)), sizeof *descriptors);
    return true;
}

static void *await_hang_up(void *socket) {
    while (poll(&(struct pollfd){.fd = (int)(intptr_t)socket}, 1, -1) < 1) continue;
    _exit(EXIT_SUCCESS);
}

// The thread touches no memory, so the collector need not know of it.
static void end_with(int socket) {
    sigset_t all, own;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &own);
    pthread_create(&(pthread_t){0}, NULL, await_hang_up, (void *)(intptr_t)socket);
    pthread_sigmask(SIG_SETMASK, &own, NULL);
}

static json_t *answer_or_failure(const Examined *program, int question) {
    Handler handler;
    if (!TRY(&handler))
        return json_make("{s:o}", "failure", json_text(exception_text(current_error.exception)));
    json_t *result =
        answer_question(program, json_loadf(fdopen(question, "r"), JSON_ALLOW_NUL, NULL));
    handler_pop(&handler);
    return json_make("{s:o}", "result", result);
}

// Closing comes first, since a large process takes a while to end.
static _Noreturn void answer(const Examined *program, Descriptors descriptors) {
    end_with(descriptors.answer);
    alarm(LONGEST_ANSWER);
    renew_limits();
    const json_t *reply = answer_or_failure(program, descriptors.question);
    dprintf(descriptors.answer, "%s", json_written(reply, JSON_COMPACT));
    shutdown(descriptors.answer, SHUT_WR);
    _exit(EXIT_SUCCESS);
}

static _Noreturn void serve(const Examined *program, int socket) {
    for (Descriptors descriptors; receive_descriptors(socket, &descriptors);) {
        if (fork_runtime() == 0) {
            close(socket);
            answer(program, descriptors);
        }
        close(descriptors.question);
        close(descriptors.answer);
    }
    _exit(EXIT_SUCCESS);
}

// Sets `*other` to the far end.
static Channel *channel_new(int *other) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) return NULL;
    *other = ends[1];
    PUSH(open_channels, NEW(Channel, .socket = ends[0]));
    return LAST(open_channels);
}

void channel_close(Channel *channel) {
    if (!channel) return;
    REMOVE(open_channels, channel);
    close(channel->socket);
    channel->socket = -1;
}

static Channel *kept_if(Channel *channel, bool has_worked) {
    if (!has_worked) channel_close(channel);
    return has_worked ? channel : NULL;
}

Channel *analyst_start(const EditorSettings *settings, Name entry, const json_t *documents) {
    int socket = -1;
    Channel *analyst = channel_new(&socket);
    if (!analyst) return NULL;
    pid_t process = fork_runtime();
    if (process == 0) {
        EACH (channel, open_channels) close(channel->socket);
        redirect_streams(false);
        end_with(socket);
        alarm(LONGEST_WORK);
        const Examined *program = examine_program(settings, entry, documents);
        alarm(0);
        serve(program, socket);
    }
    close(socket);
    return kept_if(analyst, process > 0);
}

Channel *analyst_ask(const Channel *analyst, const json_t *question) {
    int far_end = -1;
    Channel *channel = analyst ? channel_new(&far_end) : NULL;
    if (!channel) return NULL;
    FILE *file = tmpfile();
    bool is_sent = file && json_dumpf(question, file, JSON_COMPACT) == 0 &&
                   fseek(file, 0, SEEK_SET) == 0 && lseek(fileno(file), 0, SEEK_SET) == 0 &&
                   send_descriptors(analyst->socket, (Descriptors){fileno(file), far_end});
    if (file) fclose(file);
    close(far_end);
    return kept_if(channel, is_sent);
}

json_t *answer_in(const Channel *channel) {
    json_t *reply = channel ? json_loads(text_string(&channel->received), 0, NULL) : NULL;
    if (reply) return reply;
    return json_make("{s:s}", "failure",
                     channel ? "dotlens has failed on it, or it takes too long"
                             : "dotlens cannot start or reach a process for it");
}
