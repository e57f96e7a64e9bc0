// A function of ours cannot call one of libedit's, so it pushes a key that no keyboard has, which
// is bound to that one.
#include "repl/editor.h"

#include "core/library/io.h"
#include "repl/complete.h"
#include "repl/keyboard.h"
#include "repl/screen.h"
#include "repl/search.h"

#include <locale.h>
#include <string.h>
#include <unistd.h>

#define KEY_ACCEPT "\033[901~"
#define KEY_LINE_UP "\033[902~"
#define KEY_LINE_DOWN "\033[903~"
#define KEY_OLDER "\033[904~"
#define KEY_NEWER "\033[905~"
#define KEY_RESTORE "\033[906~"
#define KEY_MARK "\033[907~"
#define KEY_CUT "\033[908~"
#define KEY_HOME "\033[1~"
#define KEY_END "\033[4~"

enum { MOST_LISTED = 200 };

static EditLine *editor;
static History *past_entries;
static Input input;
static const char *initial_text;

static const char *text_between(const char *start, const char *end) {
    return format("%.*s", (int)(end - start), start);
}

static View current_view(void) {
    const LineInfo *line = el_line(editor);
    return (View){PROMPT, text_between(line->buffer, line->lastchar),
                  (size_t)(line->cursor - line->buffer)};
}

static void draw_entry(void) { screen_draw(current_view()); }

static int give_key(EditLine *line, wchar_t *key) {
    (void)line;
    wint_t next = read_key(draw_entry);
    *key = (wchar_t)next;
    return next != WEOF;
}

static unsigned char insert(const char *text) {
    return !*text || el_insertstr(editor, editable_text(text)) == 0 ? CC_REFRESH : CC_ERROR;
}

static unsigned char push_key(const char *key) {
    el_push(editor, key);
    return CC_NORM;
}

static unsigned char break_line(void) { return insert("\n"); }
static unsigned char restore(void) { return insert(initial_text); }

static unsigned char cancel(void) {
    input.kind = INPUT_CANCELLED;
    screen_finish((View){PROMPT, format("%s^C", current_view().text), 0});
    return CC_NEWLINE;
}

static unsigned char enter(void) {
    View view = current_view();
    if (!entry_is_complete(view.text)) return break_line();
    screen_finish(view);
    return push_key(KEY_ACCEPT);
}

static unsigned char clear_screen(void) {
    fputs("\033[H\033[2J", stdout);
    screen_forget();
    return CC_NORM;
}

static unsigned char to_line_start(void) {
    const LineInfoW *line = el_wline(editor);
    while (line->cursor > line->buffer && line->cursor[-1] != '\n') el_cursor(editor, -1);
    return CC_NORM;
}

static unsigned char to_line_end(void) {
    const LineInfoW *line = el_wline(editor);
    while (line->cursor < line->lastchar && *line->cursor != '\n') el_cursor(editor, 1);
    return CC_NORM;
}

static unsigned char cut_to_start(void) { return push_key(KEY_MARK KEY_HOME KEY_CUT); }

// At the end of a line, that is its line break.
static unsigned char cut_to_end(void) {
    const LineInfoW *line = el_wline(editor);
    bool is_at_break = line->cursor < line->lastchar && *line->cursor == '\n';
    return push_key(is_at_break ? KEY_MARK "\006" KEY_CUT : KEY_MARK KEY_END KEY_CUT);
}

// The key that ends the search then acts on what it found.
static unsigned char search(void) {
    Found found = search_history(past_entries);
    if (found.key) push_key(format("%lc", found.key));
    if (!found.entry) return CC_NORM;
    const LineInfoW *line = el_wline(editor);
    el_deletestr(editor, el_cursor(editor, (int)(line->lastchar - line->cursor)));
    return insert(found.entry);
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

// Whole statements that are pasted at an empty prompt run one by one, outside the editor.
static unsigned char paste(void) {
    const char *text = read_pasted();
    const LineInfo *line = el_line(editor);
    if (line->lastchar > line->buffer) return insert(text);
    input.pasted = split_pasted(text);
    if (!input.pasted.entries.count) return insert(text_string(&input.pasted.rest));
    input.kind = INPUT_PASTED;
    screen_erase();
    return CC_NEWLINE;
}

static void list_candidates(NameList names) {
    screen_finish(current_view());
    size_t width = 1, shown = names.count < MOST_LISTED ? names.count : MOST_LISTED;
    EACH (name, names)
        if (display_width(name, strlen(name)) + 2 > width)
            width = display_width(name, strlen(name)) + 2;
    size_t across = width < (size_t)display_size.columns ? (size_t)display_size.columns / width : 1;
    for (size_t i = 0; i < shown; i++) {
        Name name = names.items[i];
        if (i + 1 == shown || (i + 1) % across == 0) puts(name);
        else printf("%s%*s", name, (int)(width - display_width(name, strlen(name))), "");
    }
    if (shown < names.count) printf("and %zu more\n", names.count - shown);
}

// A terminal that does not mark pasted text sends its tabs as keys. Dropping one would join the
// words around it.
static unsigned char complete_nothing(NameList candidates, const char *before) {
    if (key_is_waiting()) return insert("\t");
    if (candidates.count) list_candidates(candidates);
    else if (strchr(" \t", before[strlen(before) - 1])) return insert("    ");
    return CC_NORM;
}

static unsigned char tab(void) {
    const LineInfo *line = el_line(editor);
    const char *start = memrchr(line->buffer, '\n', (size_t)(line->cursor - line->buffer));
    const char *before = text_between(start ? start + 1 : line->buffer, line->cursor);
    if (!before[strspn(before, " \t")]) return insert("    ");
    Completion found = complete(before);
    if (!found.candidates.count) return complete_nothing(found.candidates, before);
    Name first = found.candidates.items[0], last = LAST(found.candidates);
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared]) shared++;
    while ((first[shared] & 0xc0) == 0x80) shared--;
    const char *typed = before + strlen(before) - found.replaced;
    if (strcmp(typed, text_between(first, first + shared)) == 0)
        return complete_nothing(first == last ? (NameList){0} : found.candidates, before);
    el_deletestr(editor, (int)count_characters(typed, found.replaced));
    return insert(text_between(first, first + shared));
}

// clang-format off
#define KEY_FUNCTIONS(X)                                                                           \
    X(break_line) X(restore) X(cancel) X(enter) X(clear_screen) X(to_line_start) X(to_line_end)    \
    X(cut_to_start) X(cut_to_end) X(search) X(move_up) X(move_down) X(paste) X(tab)
// clang-format on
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
    {"^C", "cancel"},
    {"^L", "clear_screen"},
    {PASTE_START, "paste"},
    {"\033[A", "move_up"},
    {"\033OA", "move_up"},
    {"\033[B", "move_down"},
    {"\033OB", "move_down"},
    {"\033[C", "ed-next-char"},
    {"\033[D", "ed-prev-char"},
    {"^R", "search"},
    {"^W", "ed-delete-prev-word"},
    {"\033[3~", "ed-delete-next-char"},
    {"\033[H", "to_line_start"},
    {"\033OH", "to_line_start"},
    {"\033[7~", "to_line_start"},
    {KEY_HOME, "to_line_start"},
    {"\033[F", "to_line_end"},
    {"\033OF", "to_line_end"},
    {"\033[8~", "to_line_end"},
    {KEY_END, "to_line_end"},
    {"^U", "cut_to_start"},
    {"^K", "cut_to_end"},
    {"\033[1;5C", "em-next-word"},
    {"\033[1;3C", "em-next-word"},
    {"\033[1;5D", "ed-prev-word"},
    {"\033[1;3D", "ed-prev-word"},
    {KEY_ACCEPT, "ed-newline"},
    {KEY_LINE_UP, "ed-prev-line"},
    {KEY_LINE_DOWN, "ed-next-line"},
    {KEY_OLDER, "ed-prev-history"},
    {KEY_NEWER, "ed-next-history"},
    {KEY_RESTORE, "restore"},
    {KEY_MARK, "em-set-mark"},
    {KEY_CUT, "em-kill-region"},
};

static bool is_bound(const char *sequence) {
    for (size_t i = 0; i < COUNT(bindings); i++)
        if (strcmp(bindings[i][0], sequence) == 0) return true;
    return false;
}

// This comes before the prompt shows, so that no key meets a cooked terminal.
static void take_terminal(void) {
    el_set(editor, EL_PREP_TERM, 0);
    el_set(editor, EL_PREP_TERM, 1);
    set_bracketed_paste(true);
    screen_forget();
}

void editor_open(History *entries) {
    setlocale(LC_CTYPE, "C.UTF-8"); // source is UTF-8 in any locale
    keyboard_open(take_terminal, is_bound);
    FILE *unseen = fopencookie(NULL, "w", (cookie_io_functions_t){0}); // screen.c draws instead
    editor =
        el_init_fd("dotlens", stdin, unseen, unseen, STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_HIST, history, past_entries = entries);
    el_wset(editor, EL_GETCFN, give_key);
    KEY_FUNCTIONS(AS_REGISTRATION)
    for (size_t i = 0; i < COUNT(bindings); i++)
        el_set(editor, EL_BIND, bindings[i][0], bindings[i][1], NULL);
}

void editor_close(void) { el_end(editor); }

Input editor_read(const char *initial) {
    keyboard_reset();
    measure_window();
    input = (Input){.kind = INPUT_TYPED};
    initial_text = initial;
    el_push(editor, KEY_RESTORE);
    take_terminal();
    int length = 0;
    const char *text = el_gets(editor, &length);
    set_bracketed_paste(false);
    if (input.kind == INPUT_TYPED && !text) input.kind = INPUT_ENDED;
    if (input.kind == INPUT_TYPED) input.text = format("%s", text);
    return input;
}
