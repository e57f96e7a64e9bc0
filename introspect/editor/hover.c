// What the dot under the cursor calls and gives, and what its whole expression costs.
#include "introspect/editor/question.h"
#include "introspect/findings/findings.h"

enum { MOST_DESCRIBED = 3, MOST_TRIED = 12, COLUMNS = 88 };

// The innermost call of the stage that holds the cursor. Outer terms come first.
static const Term *term_asked_about(Question *question, const Stage *stage) {
    const Tree *tree = stage->expression.tree;
    if (!tree) return NULL;
    const Term *found = tree->terms.items[0];
    EACH (term, tree->terms) {
        Span span = span_in_document(question, stage->spans[term_index]);
        if (term->kind == TERM_CALL && meets_question(question, span) && question->start < span.end)
            found = term;
    }
    return found;
}

static const char *extent_text(const Stage *stage, const Term *term) {
    if (!term->rank) return "a scalar";
    return stage->shapes
               ? shape_text(stage->shapes[term->position])
               : format("%zu dimension%s, of unknown size", term->rank, term->rank > 1 ? "s" : "");
}

static void add_line(Listing *listing, const char *label, const char *text) {
    listing_add(listing, LINE_CODE, (Span){0}, "%-14s%s", label, text);
}

static void add_term(Listing *listing, const Stage *stage, const Term *term) {
    InstanceList instances = term_instances(term);
    EACH (instance, instances)
        add_line(listing, instance_index ? "  or" : "Method:", method_text(instance->method));
    if (!instances.count) add_line(listing, "Method:", missing_method_text(term));
    add_line(listing, "Element type:", type_text(term->element ? term->element : types.bottom));
    add_line(listing, "Shape:", extent_text(stage, term));
}

static void add_overload(Listing *listing, const Stage *stage) {
    add_line(listing, "Method:", method_text(stage->instance->method));
    add_line(listing, "Result:", stage_summary(stage));
}

static void add_guess(Listing *listing, const Stage *stage) {
    const Operation *root = stage->operation;
    while (root->caller) root = root->caller;
    if (root->call.count < 2 || stage->inspection->calls != CALLS_ARE_GUESSED) return;
    Text arguments = {0};
    EACH (argument, root->call)
        if (argument_index)
            text_format(&arguments, "%s::%s", argument_index > 1 ? ", " : "",
                        type_text(argument->type));
    listing_add(listing, LINE_PROSE, (Span){0}, "No call gives the types, so this assumes %s(%s).",
                root->instance->method->lambda->name, text_string(&arguments));
}

static const char *description(Question *question, const Stage *stage) {
    Listing listing = {0};
    const Term *term = term_asked_about(question, stage);
    Span own = term && term->parent ? stage->spans[term->position] : stage->span;
    listing_add(&listing, LINE_CODE, (Span){0}, "%s", brief(own));
    if (term) add_term(&listing, stage, term);
    else add_overload(&listing, stage);
    listing_break(&listing);
    const Inspection *whole = inspection_around(question, stage);
    if (!span_contains(span_written(own), whole->span))
        listing_add(&listing, LINE_PROSE, (Span){0}, "For all of `%s`:", brief(whole->span));
    list_costs(&listing, &(Request){.inspection = whole});
    add_guess(&listing, stage);
    return listing_text(&listing, false, COLUMNS);
}

// Calls on other types or sizes each have their own.
static const char *descriptions(Question *question, StageList stages) {
    Text all = {0};
    Map is_told = {0};
    EACH (stage, stages) {
        Name text = stage_index < MOST_TRIED ? intern(description(question, stage)) : NULL;
        if (map_get(&is_told, text)) continue;
        if (!text || is_told.pairs.count == MOST_DESCRIBED) {
            text_append(&all, "\nFurther calls are not shown.\n");
            break;
        }
        map_put(&is_told, text, text);
        text_format(&all, "%s%s", all.length ? "\nIn another call: " : "", text);
    }
    return text_string(&all);
}

// A fence that is longer than any run of backticks inside keeps the user's text as text.
static const char *fenced(const char *text) {
    Text fence = {0};
    do text_append(&fence, "```");
    while (strstr(text, fence.bytes));
    return format("%stext\n%s%s", fence.bytes, text, fence.bytes);
}

static json_t *hover_json(Question *question, Span span, const char *text) {
    bool is_marked = question->settings->takes_markdown;
    return json_make(
        "{s:{s:s, s:o}, s:o}", "contents", "kind", is_marked ? "markdown" : "plaintext", "value",
        json_text(is_marked ? fenced(text) : text), "range", range_json(question, span));
}

json_t *answer_hover(Question *question) {
    StageList stages = stages_asked_about(question);
    if (stages.count)
        return hover_json(question, span_in_document(question, stages.items[0]->span),
                          descriptions(question, stages));
    EACH (expression, question->results.expressions)
        if (expression.text &&
            meets_question(question, span_in_document(question, expression.span)))
            return hover_json(question, expression.span,
                              format("Not checked: %s.\n", expression.text));
    return json_null();
}
