// libedit edits the text but does not draw it, since it loses its place in an entry that is taller
// than the window, and after a resize. Long lines are left for the terminal to wrap, so that they
// are copied whole.
#include "repl/screen.h"

#include "core/library/io.h"
#include "core/support/memory.h"
#include "core/support/source.h"
#include "core/syntax/spelling.h"
#include "repl/session.h"

#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { TAB_WIDTH = 4, DELETE = 0x7f, FIRST_AFTER_CONTROLS = 0xa0 };

typedef struct {
    Text text;
    size_t width;
    bool is_wrapped; // it goes on from the row above
} Row;

typedef struct {
    LIST(Row) rows;
    size_t cursor_row, cursor_column;
} Picture;

static View shown;
static size_t rows_above_cursor, first_visible;

void measure_window(void) {
    struct winsize window;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) || !window.ws_row || !window.ws_col) return;
    display_size = (struct DisplaySize){window.ws_row, window.ws_col};
    excerpt_columns = window.ws_col;
}

// The row, after wrapping if need be, that has room for a character of this width.
static Row *make_room(Picture *picture, size_t width) {
    Row *row = &LAST(picture->rows);
    if (row->width + width <= (size_t)display_size.columns) return row;
    PUSH(picture->rows, ((Row){.is_wrapped = true}));
    return &LAST(picture->rows);
}

// Adds the character that starts `text`, and returns its length in bytes.
static size_t put_character(Picture *picture, const char *text, bool has_cursor) {
    int32_t code = 0;
    size_t length = read_character(text, &code), glyph_length = length;
    if (code < ' ' || (code >= DELETE && code < FIRST_AFTER_CONTROLS)) {
        text = code == '\t' ? " " : "\ufffd";
        glyph_length = strlen(text);
    }
    size_t width = display_width(text, glyph_length);
    Row *row = make_room(picture, width);
    if (has_cursor) {
        picture->cursor_row = picture->rows.count - 1;
        picture->cursor_column = row->width;
    }
    text_append_bytes(&row->text, text, glyph_length);
    row->width += width;
    return length;
}

static void put_blanks(Picture *picture, size_t count) {
    while (count--) put_character(picture, " ", false);
}

static void put_prompt(Picture *picture, const char *prompt) {
    if (use_colour) text_append(&LAST(picture->rows).text, "\033[1;32m");
    while (*prompt) prompt += put_character(picture, prompt, false);
    if (use_colour) text_append(&LAST(picture->rows).text, "\033[0m");
}

static Picture lay_out(View view) {
    Picture picture = {0};
    PUSH(picture.rows, ((Row){0}));
    put_prompt(&picture, view.prompt);
    for (const char *at = view.text;;) {
        bool has_cursor = at == view.text + view.cursor;
        if (*at && *at != '\n') {
            size_t padding = *at == '\t' ? TAB_WIDTH - 1 : 0;
            at += put_character(&picture, at, has_cursor);
            put_blanks(&picture, padding);
            continue;
        }
        if (has_cursor) put_character(&picture, " ", true);
        if (!*at++) return picture;
        PUSH(picture.rows, ((Row){0}));
        put_blanks(&picture, strlen(PROMPT));
    }
}

// A move stops at the window's edge, which is where a scrolled entry starts. tmux would take an
// erasure from the very corner for a new page, and copy the old one to its history.
void screen_erase(void) {
    if (rows_above_cursor) printf("\033[%zuA", rows_above_cursor);
    fputs("\r\033[C\033[J\r\033[K", stdout);
    rows_above_cursor = 0;
}

static void draw_rows(const Picture *picture, size_t first, size_t end) {
    screen_erase();
    for (size_t i = first; i < end; i++) {
        const Row *row = &picture->rows.items[i];
        printf("%s%s", i == first || row->is_wrapped ? "" : "\n", text_string(&row->text));
    }
}

void screen_draw(View view) {
    Picture picture = lay_out(shown = view);
    size_t count = picture.rows.count, cursor = picture.cursor_row;
    size_t height = count < (size_t)display_size.rows ? count : (size_t)display_size.rows;
    if (first_visible > count - height) first_visible = count - height;
    if (first_visible > cursor) first_visible = cursor;
    if (first_visible + height <= cursor) first_visible = cursor + 1 - height;
    size_t end = first_visible + height;
    draw_rows(&picture, first_visible, end);
    if (end - 1 > cursor) printf("\033[%zuA", end - 1 - cursor);
    printf("\033[%zuG", picture.cursor_column + 1);
    rows_above_cursor = cursor - first_visible;
    fflush(stdout);
}

void screen_finish(View view) {
    view.cursor = strlen(view.text) + 1; // nowhere
    Picture picture = lay_out(view);
    draw_rows(&picture, 0, picture.rows.count);
    putchar('\n');
    screen_forget();
}

void screen_forget(void) {
    rows_above_cursor = first_visible = 0;
    shown = (View){0};
}

// Terminals wrap the lines on the screen again, and the cursor goes along.
void screen_resized(void) {
    measure_window();
    if (shown.text) rows_above_cursor = lay_out(shown).cursor_row;
}
