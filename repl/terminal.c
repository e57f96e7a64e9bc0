// The prompt on a terminal.
#include "introspect/command.h"
#include "repl/editor.h"
#include "repl/history.h"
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
        printf("%s%s", editor_prompt(), text_string(&entry));
        if (!run_entry(entries, &entry) && session_was_interrupted()) return "";
    }
    return text_string(&pasted->rest);
}

int run_terminal(void) {
    use_colour = wants_colour(STDERR_FILENO);
    History *entries = history_open();
    editor_open(entries);
    puts(banner);
    for (Input input = editor_read(""); input.kind != INPUT_ENDED;) {
        if (input.kind == INPUT_TYPED) {
            Draft draft = {0};
            draft_add_line(&draft, input.text, strlen(input.text));
            run_entry(entries, &draft.text);
        }
        input = editor_read(input.kind == INPUT_PASTED ? run_pasted(entries, &input.pasted) : "");
    }
    putchar('\n');
    editor_close();
    history_end(entries);
    return EXIT_SUCCESS;
}
