// Shows the user's text to the rules that read it.
#include "introspect/findings/written/written.h"

static void read_text(Explanation *explanation, const Spot *whole) {
    static WrittenRule *const rules[] = {
        find_rebound_arguments, find_surplus_dot, find_shared_value,   find_unspecialized,
        find_strided_loop,      find_row_walk,    find_boxed_captures, find_repeated_reduction,
        find_rebound_element,   find_hidden_read, find_rebound_alias,  find_lost_store,
        find_repeated_search,
    };
    EACH (spot, whole->within) {
        if (spot->is_quoted || spot->is_foreign) continue;
        for (size_t i = 0; i < COUNT(rules); i++) rules[i](explanation, spot);
        // A command lists what it has no types for as not checked.
        if (explanation->inspection) continue;
        find_untyped_break(explanation, spot);
        find_untyped_slices(explanation, spot);
    }
}

FindingList findings_of_syntax(Ast *statement, const CallsByPlace *seen) {
    Explanation explanation = {
        .seen = seen, .times = NEW_ARRAY(Map, 1), .assignments = NEW_ARRAY(Map, 1)};
    read_text(&explanation, spot_of_tree(statement));
    return explanation.findings;
}

void find_in_text(Explanation *explanation) {
    const Inspection *inspection = explanation->inspection;
    if (inspection->calls != CALLS_ARE_SAMPLES) return;
    const Spot *asked = spot_at(inspection->span);
    if (asked) read_text(explanation, asked);
    Map is_read = {0};
    EACH (operation, inspection->operations) {
        const Spot *whole =
            operation->instance ? spot_at(operation->instance->method->lambda->span) : NULL;
        // The function that makes a closure decides what it captures.
        while (whole && whole->function) whole = whole->function;
        if (!whole || map_get(&is_read, whole) || spot_holds(asked, whole)) continue;
        map_put(&is_read, whole, whole);
        read_text(explanation, whole);
    }
}
