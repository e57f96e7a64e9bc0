// @report: the other commands' listings and the expression's trees, as JSON inside one page. The
// page's script draws them, so the user's text is never markup.
#include "core/object/error.h"
#include "introspect/commands/command.h"

// embed.py makes these from page.html, page.css and page.js.
extern const unsigned char page_before_data[], page_after_data[];

typedef struct {
    const char *id, *title, *command;
    Lister *list;
    bool has_loops, shows_passes;
} Pane;

static const Pane panes[] = {
    {"findings", "Findings", "@explain", list_explanation, false, false},
    {"loop", "Loop", "@code_loop", list_loop, true, false},
    {"typed", "Typed code", "@code_typed", list_typed, true, false},
    {"llvm", "LLVM IR", "@code_llvm", list_llvm, false, false},
    {"native", "Assembly", "@code_native", list_native, false, false},
    {"lowered", "Lowering", "@code_lowered", list_lowered, true, false},
    {"passes", "Loop after each pass", "@code_loop passes=true", list_loop, true, true},
    {"which", "Methods", "@which", list_which, false, false},
};

static const Pane fused_pane = {
    "fused", "What dotlens ran", "@code_loop fused=true", list_loop, true, false};

static json_t *pane_json(const Pane *pane, Request request) {
    static const char *const kinds[] = {[LINE_CODE] = "code",
                                        [LINE_PROSE] = "prose",
                                        [LINE_HEADING] = "heading",
                                        [LINE_PROBLEM] = "problem",
                                        [LINE_ADVICE] = "advice"};
    Listing listing = {.comment_mark = "#"};
    request.choices.values[OPTION_PASSES] = box_bool(pane->shows_passes);
    pane->list(&listing, &request);
    json_t *lines = json_array();
    EACH (line, listing.lines)
        json_push(lines, json_make("{s:s, s:o, s:o, s:o}", "kind", kinds[line.kind], "text",
                                   json_text(line.text), "comment", json_text(line.comment), "span",
                                   json_span(request.inspection, line.span)));
    return json_make("{s:s, s:s, s:s, s:s, s:b, s:o}", "id", pane->id, "title", pane->title,
                     "command", pane->command, "mark", listing.comment_mark, "folds",
                     pane->has_loops, "lines", lines);
}

static const char *term_label(const Stage *stage, const Term *term) {
    const Site *site = term->kind == TERM_CALL ? stage->expression.sites[term->position] : NULL;
    if (site && is_users_span(site->callee)) return brief(site->callee);
    const Family *family = type_family(term->type);
    return family && family->is_function && !family->is_closure
               ? family->name
               : term_source(stage, term->position);
}

static json_t *term_json(const Inspection *inspection, const Stage *stage, const Term *term) {
    const Shape *shape = stage->shapes ? &stage->shapes[term->position] : NULL;
    const char *summary = summary_of(term->element ? term->element : types.any, shape);
    json_t *operands = term->kind == TERM_CALL ? json_array() : NULL;
    EACH (operand, term->operands)
        if (!term_is_implied(stage, operand))
            json_push(operands, term_json(inspection, stage, operand));
    return json_make("{s:o, s:o, s:o, s:o?}", "label", json_text(term_label(stage, term)),
                     "summary", json_text(summary), "span",
                     json_span(inspection, stage->spans[term->position]), "operands", operands);
}

static json_t *stage_json(const Inspection *inspection, const Stage *stage) {
    const Tree *tree = stage->expression.tree;
    return json_make("{s:o, s:i, s:o, s:o?}", "title", json_text(stage_title(inspection, stage)),
                     "loop", stage->number, "span", json_span(inspection, stage->span), "tree",
                     tree ? term_json(inspection, stage, tree->terms.items[0]) : NULL);
}

// JSON has a `<` only inside a string, where its escape means the same and cannot end the script.
static const char *without_tags(const char *json) {
    Text text = {0};
    for (; *json; json++) {
        if (*json == '<') text_append(&text, "\\u003c");
        else text_append_bytes(&text, json, 1);
    }
    return text_string(&text);
}

void list_report(Listing *listing, const Request *request) {
    if (request->is_for_terminal)
        raise_message(
            "ArgumentError",
            "@report writes a web page; name its file, as in @report file=\"report.html\" x .+ y");
    const Inspection *inspection = request->inspection;
    json_t *stages = json_array(), *listings = json_array();
    EACH (stage, inspection->stages)
        if (stage_has_code(inspection, stage)) json_push(stages, stage_json(inspection, stage));
    for (size_t i = 0; i < COUNT(panes); i++) json_push(listings, pane_json(&panes[i], *request));
    if (request->fused) {
        Request run = *request;
        run.inspection = request->fused;
        json_push(listings, pane_json(&fused_pane, run));
    }
    const char *data =
        json_written(json_make("{s:o, s:o, s:o}", "source", json_text(inspection->source), "stages",
                               stages, "panes", listings),
                     JSON_COMPACT);
    listing_add(listing, LINE_PROSE, (Span){0}, "%s%s%s", page_before_data, without_tags(data),
                page_after_data);
}
