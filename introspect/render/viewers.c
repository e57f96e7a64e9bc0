#include "introspect/render/viewers.h"

#include "core/support/memory.h"
#include "core/support/text.h"

#include <string.h>
#include <wordexp.h>

#define PLUS_LINE "\"+$2\" \"$1\""
#define COLON_LINE "\"$1:$2\""
#define LINE_FLAG "--line \"$2\" \"$1\""

static const struct {
    const char *names, *place, *waiting;
} viewers[] = {
    {" less more most vi vim nvim view nvi vis nano pico emacs emacsclient xemacs mg joe jed ne"
     " micro kak mcedit ",
     PLUS_LINE, ""},
    {" gvim mvim ", PLUS_LINE, "-f"},
    {" gedit ", PLUS_LINE, "--wait"},
    {" pluma xed geany ", PLUS_LINE, ""},
    {" code code-insiders code-oss codium vscodium cursor windsurf positron ", "--goto " COLON_LINE,
     "--wait"},
    {" subl sublime_text zed zeditor atom pulsar ", COLON_LINE, "--wait"},
    {" hx helix ", COLON_LINE, ""},
    {" kate ", LINE_FLAG, "--block"},
    {" kwrite ", LINE_FLAG, ""},
    {" idea pycharm clion mate rmate ", LINE_FLAG, "--wait"},
    {" bat batcat ", "--highlight-line \"$2\" \"$1\"", ""},
};

// `env TERM=xterm "/my bin/vim.basic" -R` => vim. A pipeline or a list has no one program.
static const char *program_of(const char *command) {
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD) != 0) return "";
    const char *program = "";
    for (size_t i = 0; i < words.we_wordc && !*program; i++) {
        const char *word = words.we_wordv[i], *name = basename(word);
        if (word[strcspn(word, "=/")] != '=' && strcmp(name, "env") != 0)
            program = format("%.*s", (int)strcspn(name, ". "), name);
    }
    wordfree(&words);
    return program;
}

// An unknown program would take a line for the name of another file.
const char *viewer_arguments(const char *command, bool must_wait) {
    const char *word = format(" %s ", program_of(command));
    for (size_t i = 0; i < COUNT(viewers); i++)
        if (strstr(viewers[i].names, word))
            return format("%s %s", must_wait ? viewers[i].waiting : "", viewers[i].place);
    return "\"$1\"";
}
