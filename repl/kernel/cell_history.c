#include "repl/kernel/cell_history.h"

#include "core/support/memory.h"

#include <fnmatch.h>
#include <string.h>

// Jupyter numbers the runs of a kernel, and 0 means the present one. No earlier one is kept.
enum { THIS_SESSION = 1 };

static LIST(json_t *) cells;

void cell_history_add(json_t *code) { PUSH(cells, code); }

int cell_history_count(void) { return (int)cells.count; }

static json_int_t number_or(const json_t *request, const char *name, json_int_t otherwise) {
    const json_t *number = json_object_get(request, name);
    return json_is_integer(number) ? json_integer_value(number) : otherwise;
}

static bool is_repeated_later(size_t index) {
    for (size_t later = index + 1; later < cells.count; later++)
        if (json_equal(cells.items[index], cells.items[later])) return true;
    return false;
}

// Each kind of request has only the keys that bear on it.
static bool is_asked_for(const json_t *request, size_t index) {
    json_int_t number = (json_int_t)index + 1, session = number_or(request, "session", 0);
    const char *pattern = json_string_value(json_object_get(request, "pattern"));
    return (session == 0 || session == THIS_SESSION) && number >= number_or(request, "start", 0) &&
           number < number_or(request, "stop", number + 1) &&
           (!pattern || fnmatch(pattern, json_string_value(cells.items[index]), 0) == 0) &&
           !(json_is_true(json_object_get(request, "unique")) && is_repeated_later(index));
}

json_t *cell_history_reply(const json_t *request) {
    LIST(size_t) chosen = {0};
    for (size_t i = 0; i < cells.count; i++)
        if (is_asked_for(request, i)) PUSH(chosen, i);
    bool has_output = json_is_true(json_object_get(request, "output"));
    json_int_t most = number_or(request, "n", (json_int_t)chosen.count);
    json_t *history = json_array();
    EACH (index, chosen)
        if ((json_int_t)(chosen.count - index_index) <= most)
            json_push(history, json_make(has_output ? "[i, i, [O, n]]" : "[i, i, O]", THIS_SESSION,
                                         (int)index + 1, cells.items[index]));
    return json_make("{s:s, s:o}", "status", "ok", "history", history);
}
