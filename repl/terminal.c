// The prompt on a terminal.
#include "core/library/io.h"
#include "introspect/render/wrap.h"
#include "repl/editor.h"
#include "repl/history.h"
#include "repl/screen.h"
#include "repl/session.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char banner[] =
    "dotlens " DOTLENS_VERSION ": Julia's dots, stage by stage. ? for help, Ctrl-D to leave.\n"
    "Try  @code_llvm sin.([1.0, 2.0]) .+ 1\n";

static bool run_entry(History *entries, const Text *entry) {
    history_record(entries, text_string(entry));
    measure_window();
    bool succeeded = session_enter(entry);
    putchar('\n');
    return succeeded;
}

// Returns the text that is left to edit.
static const char *run_pasted(History *entries, const Pasted *pasted) {
    EACH (entry, pasted->entries) {
        screen_finish((View){PROMPT, format("%.*s", (int)entry.length - 1, entry.bytes), 0});
        if (!run_entry(entries, &entry) && session_was_interrupted()) return "";
    }
    return text_string(&pasted->rest);
}

static void run_typed(History *entries, const char *text) {
    Draft draft = {0};
    draft_add_line(&draft, text, strlen(text));
    run_entry(entries, &draft.text);
}

static void run_editor(History *entries) {
    editor_open(entries);
    for (Input input = editor_read(""); input.kind != INPUT_ENDED;) {
        if (input.kind == INPUT_TYPED) run_typed(entries, input.text);
        input = editor_read(input.kind == INPUT_PASTED ? run_pasted(entries, &input.pasted) : "");
    }
    editor_close();
}

// The terminal has dropped the line already.
static void ignore_interrupt(void) {}

// A terminal that cannot move its cursor, such as an editor's shell, edits the lines itself.
static void run_without_editor(History *entries) {
    on_idle_interrupt = ignore_interrupt;
    for (Text entry = {0};;) {
        fputs(PROMPT, stdout);
        fflush(stdout);
        if (!read_entry(standard_input(), &entry)) return;
        run_entry(entries, &entry);
    }
}

int run_terminal(void) {
    use_colour = wants_colour(STDERR_FILENO);
    History *entries = history_open();
    const char *terminal = getenv("TERM");
    puts(wrapped_text(banner, (size_t)display_size.columns));
    if (terminal && strcmp(terminal, "dumb") == 0) run_without_editor(entries);
    else run_editor(entries);
    putchar('\n');
    history_end(entries);
    return EXIT_SUCCESS;
}
