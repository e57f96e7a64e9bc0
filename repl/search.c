// The text is matched as it stands. libedit's own search would read `.*` as a pattern.
#include "repl/search.h"

#include "core/support/text.h"
#include "repl/keyboard.h"
#include "repl/screen.h"

#include <string.h>
#include <wctype.h>

enum { DELETE = 0x7f };

static struct Search {
    Text wanted;
    const char *entry;
    bool has_failed;
} search;

static void draw_search(void) {
    const char *wanted = text_string(&search.wanted), *entry = search.entry ? search.entry : "";
    const char *match = strstr(entry, wanted);
    screen_draw((View){format("%s `%s`: ", search.has_failed ? "no match for" : "search", wanted),
                       entry, match ? (size_t)(match - entry) : 0});
}

// Finds the newest entry that matches, or else the next older one that differs from today's.
static void find(History *entries, bool is_older) {
    HistEvent event;
    bool may_stop = !is_older || !search.entry;
    search.has_failed = true;
    for (int step = H_FIRST; history(entries, &event, step) == 0; step = H_NEXT) {
        if (may_stop && strstr(event.str, text_string(&search.wanted)) &&
            !(is_older && search.entry && strcmp(event.str, search.entry) == 0)) {
            search.entry = event.str;
            search.has_failed = false;
            return;
        }
        may_stop |= event.str == search.entry;
    }
}

static void drop_last_character(Text *text) {
    for (bool is_inside = true; is_inside && text->length; text->length--)
        is_inside = (text->bytes[text->length - 1] & 0xc0) == 0x80;
    text_append(text, "");
}

Found search_history(History *entries) {
    search = (struct Search){0};
    for (;;) {
        wint_t key = read_key(draw_search);
        if (key == DELETE || key == CONTROL('H')) drop_last_character(&search.wanted);
        else if (key != WEOF && !iswcntrl(key)) text_format(&search.wanted, "%lc", key);
        else if (key == CONTROL('C') || key == CONTROL('G') || key == WEOF) return (Found){0};
        else if (key != CONTROL('R')) return (Found){search.entry, key};
        find(entries, key == CONTROL('R'));
    }
}
