#include "repl/keyboard.h"

#include "core/support/memory.h"
#include "repl/screen.h"
#include "repl/session.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PASTE_END "\033[201~"

static int signal_pipe[2];
static void (*resume_terminal)(void);
static bool (*is_known)(const char *sequence);
static const char *unread = "";

static void forward_signal(int number) {
    int saved = errno;
    if (write(signal_pipe[1], &(char){(char)number}, 1) < 0) errno = saved; // a full pipe wakes too
}

static void forward_interrupt(void) { forward_signal(SIGINT); }

void keyboard_open(void (*resume)(void), bool (*is_bound)(const char *sequence)) {
    if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        perror("dotlens: cannot open the terminal");
        exit(EXIT_FAILURE);
    }
    resume_terminal = resume;
    is_known = is_bound;
    on_idle_interrupt = forward_interrupt;
    struct sigaction action = {.sa_handler = forward_signal, .sa_flags = SA_RESTART};
    sigaction(SIGWINCH, &action, NULL);
    sigaction(SIGCONT, &action, NULL);
}

void keyboard_reset(void) {
    char stale[64];
    while (read(signal_pipe[0], stale, sizeof stale) > 0) continue;
}

void set_bracketed_paste(bool on) {
    fputs(on ? "\033[?2004h" : "\033[?2004l", stdout);
    fflush(stdout);
}

bool key_is_waiting(void) {
    return *unread || poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
}

// The next byte, or EOF. `draw` may be NULL.
static int read_byte(void (*draw)(void)) {
    if (*unread) return (unsigned char)*unread++;
    for (;;) {
        if (draw && !key_is_waiting()) draw();
        struct pollfd sources[] = {{signal_pipe[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
        while (poll(sources, COUNT(sources), -1) < 0)
            if (errno != EINTR) return EOF;
        unsigned char byte = 0;
        if (!sources[0].revents) return read(STDIN_FILENO, &byte, 1) == 1 ? byte : EOF;
        if (read(signal_pipe[0], &byte, 1) != 1) continue;
        if (byte == SIGINT) return CONTROL('C');
        if (byte == SIGCONT) resume_terminal();
        screen_resized();
    }
}

// What is not UTF-8 becomes the replacement character, which the parser names as the fault.
static wint_t read_wide(void (*draw)(void)) {
    mbstate_t state = {0};
    for (bool is_first = true;; is_first = false) {
        int byte = read_byte(draw);
        if (byte == EOF) return WEOF;
        wchar_t key = 0;
        size_t used = mbrtowc(&key, &(char){(char)byte}, 1, &state);
        if (used == (size_t)-1 && !is_first) unread = format("%c", byte);
        if (used != (size_t)-2) return used == (size_t)-1 ? L'\ufffd' : (wint_t)key;
    }
}

// After an ESC. libedit would insert the end of a control sequence that it does not know.
static bool skips_sequence(void) {
    if (!key_is_waiting()) return false;
    int byte = read_byte(NULL);
    Text sequence = {0};
    text_format(&sequence, "\033%c", byte);
    bool is_control = byte == '[';
    for (bool goes_on = is_control; goes_on; goes_on = byte >= ' ' && byte < '@')
        text_format(&sequence, "%c", byte = read_byte(NULL));
    if (is_control && !is_known(sequence.bytes)) return true;
    unread = format("%s%s", sequence.bytes + 1, unread);
    return false;
}

wint_t read_key(void (*draw)(void)) {
    wint_t key = read_wide(draw);
    while (key == '\033' && skips_sequence()) key = read_wide(draw);
    return key;
}

// Terminals send a pasted line break as CR, LF or both.
const char *read_pasted(void) {
    Text text = {0};
    size_t marker = strlen(PASTE_END);
    for (int byte = 0, previous = 0; (byte = read_byte(NULL)) != EOF; previous = byte) {
        if (byte == CONTROL('C')) return "";
        if (byte && (byte != '\n' || previous != '\r'))
            text_append_bytes(&text, &(char){(char)(byte == '\r' ? '\n' : byte)}, 1);
        if (text.length >= marker && strcmp(text.bytes + text.length - marker, PASTE_END) == 0)
            return format("%.*s", (int)(text.length - marker), text.bytes);
    }
    return "";
}
