// A function of ours cannot call one of libedit's, so it pushes a key that no keyboard has, which
// is bound to that one. Signals become such keys too, so that all editing happens in key functions.
#include "repl/editor.h"

#include "core/library/io.h"
#include "repl/complete.h"
#include "repl/session.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define KEY_ACCEPT "\033[901~"
#define KEY_LINE_UP "\033[902~"
#define KEY_LINE_DOWN "\033[903~"
#define KEY_OLDER "\033[904~"
#define KEY_NEWER "\033[905~"
#define KEY_TO_END "\033[906~"
#define KEY_CANCEL "\033[907~"
#define KEY_RESTORE "\033[908~"
#define PASTE_START "\033[200~"
#define PASTE_END "\033[201~"
#define PROMPT "dotlens> "

enum { CONTROL_C = 3, MOST_LISTED = 200 };

static EditLine *editor;
static int signal_pipe[2];
static Input input;
static const char *initial_text;

void measure_window(void) {
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_row && window.ws_col)
        display_size = (struct DisplaySize){window.ws_row, window.ws_col};
}

const char *editor_prompt(void) { return use_colour ? "\033[1;32m" PROMPT "\033[0m" : PROMPT; }

// \1 brackets what takes no room. libedit drops such a part at the very end, so the space is last.
static const char *prompt_for_libedit(EditLine *line) {
    (void)line;
    return use_colour ? "\1\033[1;32m\1dotlens>\1\033[0m\1 " : PROMPT;
}

static void forward_signal(int number) {
    int saved = errno;
    if (write(signal_pipe[1], &(char){(char)number}, 1) < 0) errno = saved; // a full pipe wakes too
}

static void forward_interrupt(void) { forward_signal(SIGINT); }

static void set_bracketed_paste(bool on) {
    fputs(on ? "\033[?2004h" : "\033[?2004l", stdout);
    fflush(stdout);
}

// After a resize, or after the shell had the terminal.
static void take_terminal_again(int number) {
    el_resize(editor);
    if (number == SIGCONT) {
        el_set(editor, EL_PREP_TERM, 0);
        el_set(editor, EL_PREP_TERM, 1);
        set_bracketed_paste(true);
    } else {
        const LineInfo *line = el_line(editor);
        for (const char *at = line->buffer; at < line->cursor; at++)
            if (*at == '\n') fputs("\033[A", stdout);
    }
    fputs("\r\033[J", stdout);
    el_set(editor, EL_REFRESH);
}

// The next byte, CONTROL_C for an interrupt, or EOF.
static int read_byte(void) {
    for (;;) {
        struct pollfd sources[] = {{signal_pipe[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
        if (poll(sources, COUNT(sources), -1) < 0 && errno != EINTR) return EOF;
        unsigned char byte = 0;
        if (sources[0].revents && read(signal_pipe[0], &byte, 1) == 1) {
            if (byte == SIGINT) return CONTROL_C;
            take_terminal_again(byte);
        } else if (sources[1].revents) {
            return read(STDIN_FILENO, &byte, 1) == 1 ? byte : EOF;
        }
    }
}

static int read_key(EditLine *line, wchar_t *key) {
    (void)line;
    for (mbstate_t state = {0};;) {
        int byte = read_byte();
        if (byte == EOF) return 0;
        size_t used = mbrtowc(key, &(char){(char)byte}, 1, &state);
        if (used == (size_t)-1) *key = L'\ufffd'; // which the parser names as the fault
        if (used != (size_t)-2) return 1;
    }
}

static const char *text_between(const char *start, const char *end) {
    return format("%.*s", (int)(end - start), start);
}

static unsigned char insert(const char *text) {
    return !*text || el_insertstr(editor, text) == 0 ? CC_REFRESH : CC_ERROR;
}

static unsigned char push_key(const char *key) {
    el_push(editor, key);
    return CC_NORM;
}

static unsigned char break_line(void) { return insert("\n"); }
static unsigned char restore(void) { return insert(initial_text); }
static unsigned char interrupt(void) { return push_key(KEY_TO_END KEY_CANCEL); }

static unsigned char cancel(void) {
    input.kind = INPUT_CANCELLED;
    fputs("^C\n", stdout);
    return CC_NEWLINE;
}

static unsigned char enter(void) {
    const LineInfo *line = el_line(editor);
    if (!entry_is_complete(text_between(line->buffer, line->lastchar))) return break_line();
    return push_key(KEY_ACCEPT);
}

static unsigned char move_up(void) {
    const LineInfo *line = el_line(editor);
    bool has_line_above = memchr(line->buffer, '\n', (size_t)(line->cursor - line->buffer));
    return push_key(has_line_above ? KEY_LINE_UP : KEY_OLDER);
}

static unsigned char move_down(void) {
    const LineInfo *line = el_line(editor);
    bool has_line_below = memchr(line->cursor, '\n', (size_t)(line->lastchar - line->cursor));
    return push_key(has_line_below ? KEY_LINE_DOWN : KEY_NEWER);
}

// Terminals send a pasted line break as CR, LF or both.
static const char *read_pasted(void) {
    Text text = {0};
    size_t marker = strlen(PASTE_END);
    for (int byte = 0, previous = 0; (byte = read_byte()) != EOF; previous = byte) {
        if (byte == CONTROL_C) return "";
        if (byte && (byte != '\n' || previous != '\r'))
            text_append_bytes(&text, &(char){(char)(byte == '\r' ? '\n' : byte)}, 1);
        if (text.length >= marker && strcmp(text.bytes + text.length - marker, PASTE_END) == 0)
            return text_between(text.bytes, text.bytes + text.length - marker);
    }
    return "";
}

// Whole statements that are pasted at an empty prompt run one by one, outside the editor.
static unsigned char paste(void) {
    const char *text = read_pasted();
    const LineInfo *line = el_line(editor);
    if (line->lastchar > line->buffer) return insert(text);
    input.pasted = split_pasted(text);
    if (!input.pasted.entries.count) return insert(text_string(&input.pasted.rest));
    input.kind = INPUT_PASTED;
    fputs("\r\033[K", stdout);
    return CC_NEWLINE;
}

static void list_candidates(NameList names) {
    measure_window();
    size_t width = 0, shown = names.count < MOST_LISTED ? names.count : MOST_LISTED;
    EACH (name, names)
        if (display_width(name, strlen(name)) + 2 > width)
            width = display_width(name, strlen(name)) + 2;
    for (size_t i = 0, column = SIZE_MAX / 2; i < shown; i++, column += width) {
        if (column + width > (size_t)display_size.columns) column = 0;
        Name name = names.items[i];
        printf("%s%s%*s", column ? "" : "\n", name,
               (int)(width - display_width(name, strlen(name))), "");
    }
    if (shown < names.count) printf("\nand %zu more", names.count - shown);
    putchar('\n');
    el_set(editor, EL_REFRESH);
}

static unsigned char tab(void) {
    const LineInfo *line = el_line(editor);
    const char *before = text_between(line->buffer, line->cursor);
    if (!*before || strchr(" \n", line->cursor[-1])) return insert("    ");
    Completion found = complete(before);
    if (!found.candidates.count) return CC_ERROR;
    Name first = found.candidates.items[0], last = LAST(found.candidates);
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared]) shared++;
    while ((first[shared] & 0xc0) == 0x80) shared--;
    if (first != last && shared <= found.replaced) {
        list_candidates(found.candidates);
        return CC_NORM;
    }
    el_deletestr(editor,
                 (int)count_characters(before + strlen(before) - found.replaced, found.replaced));
    return insert(text_between(first, first + shared));
}

#define KEY_FUNCTIONS(X)                                                                           \
    X(break_line) X(restore) X(interrupt) X(cancel) X(enter) X(move_up) X(move_down) X(paste) X(tab)
#define AS_CALLBACK(name)                                                                          \
    static unsigned char on_##name(EditLine *line, wint_t key) {                                   \
        (void)line, (void)key;                                                                     \
        return name();                                                                             \
    }
#define AS_REGISTRATION(name) el_wset(editor, EL_ADDFN, L"" #name, L"" #name, on_##name);
KEY_FUNCTIONS(AS_CALLBACK)

static const char *const bindings[][2] = {
    {"\r", "enter"},
    {"\n", "enter"},
    {"\033\r", "break_line"},
    {"\033\n", "break_line"},
    {"\t", "tab"},
    {"^C", "interrupt"},
    {PASTE_START, "paste"},
    {"\033[A", "move_up"},
    {"\033OA", "move_up"},
    {"\033[B", "move_down"},
    {"\033OB", "move_down"},
    {"^R", "em-inc-search-prev"},
    {"^W", "ed-delete-prev-word"},
    {"\033[3~", "ed-delete-next-char"},
    {"\033[1~", "ed-move-to-beg"},
    {"\033[4~", "ed-move-to-end"},
    {"\033[1;5C", "em-next-word"},
    {"\033[1;5D", "ed-prev-word"},
    {KEY_ACCEPT, "ed-newline"},
    {KEY_LINE_UP, "ed-prev-line"},
    {KEY_LINE_DOWN, "ed-next-line"},
    {KEY_OLDER, "ed-prev-history"},
    {KEY_NEWER, "ed-next-history"},
    {KEY_TO_END, "ed-move-to-end"},
    {KEY_CANCEL, "cancel"},
    {KEY_RESTORE, "restore"},
};

static void forward_signals(void) {
    if (pipe2(signal_pipe, O_CLOEXEC | O_NONBLOCK) != 0) {
        perror("dotlens: cannot open the terminal");
        exit(EXIT_FAILURE);
    }
    on_idle_interrupt = forward_interrupt;
    struct sigaction action = {.sa_handler = forward_signal, .sa_flags = SA_RESTART};
    sigaction(SIGWINCH, &action, NULL);
    sigaction(SIGCONT, &action, NULL);
}

void editor_open(History *entries) {
    setlocale(LC_CTYPE, "C.UTF-8"); // source is UTF-8 in any locale
    forward_signals();
    editor = el_init("dotlens", stdin, stdout, stderr);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_PROMPT_ESC, prompt_for_libedit, '\1');
    el_set(editor, EL_HIST, history, entries);
    el_wset(editor, EL_GETCFN, read_key);
    KEY_FUNCTIONS(AS_REGISTRATION)
    for (size_t i = 0; i < COUNT(bindings); i++)
        el_set(editor, EL_BIND, bindings[i][0], bindings[i][1], NULL);
}

void editor_close(void) { el_end(editor); }

Input editor_read(const char *initial) {
    char stale[64];
    while (read(signal_pipe[0], stale, sizeof stale) > 0) el_resize(editor);
    input = (Input){INPUT_TYPED};
    initial_text = initial;
    el_push(editor, KEY_RESTORE);
    el_set(editor, EL_PREP_TERM,
           1); // before the prompt shows, so that no key meets a cooked terminal
    set_bracketed_paste(true);
    int length = 0;
    const char *text = el_gets(editor, &length);
    set_bracketed_paste(false);
    if (input.kind == INPUT_TYPED && !text) input.kind = INPUT_ENDED;
    if (input.kind == INPUT_TYPED) input.text = format("%s", text);
    return input;
}
