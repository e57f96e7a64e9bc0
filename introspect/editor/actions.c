// The fixes at a place, all the safe ones in its file, and the listings of its expression.
#include "core/object/error.h"
#include "introspect/editor/question.h"

#include <inttypes.h>

static const struct {
    const char *name, *title, *extension;
    Lister *list;
} listings[] = {
    {"loop", "Show the loop", "txt", list_loop},
    {"llvm", "Show the LLVM IR", "ll", list_llvm},
    {"report", "Open the report", "html", list_report},
};

// Kinds form a tree, so asking for `source` asks for `source.fixAll` too.
bool wants_actions(const json_t *params, const char *kind) {
    const json_t *only = json_at(params, "context.only");
    for (size_t i = 0; i < json_array_size(only); i++) {
        const char *wanted = json_text_at(json_array_get(only, i), "");
        size_t length = strlen(wanted);
        if (!length || (strncmp(kind, wanted, length) == 0 && strchr(".", kind[length])))
            return true;
    }
    return !json_array_size(only);
}

// With the version, an editor can refuse edits for a text that has changed since.
static json_t *workspace_edit(const Question *question, json_t *edits) {
    const Document *document = question->document;
    if (!question->settings->takes_versioned_edits)
        return json_make("{s:{s:o}}", "changes", document->uri, edits);
    return json_make("{s:[{s:{s:s, s:O}, s:o}]}", "documentChanges", "textDocument", "uri",
                     document->uri, "version", document->version, "edits", edits);
}

static json_t *edit_action(Question *question, const char *kind, const char *title, Edits edits) {
    json_t *changes = json_array();
    EACH (edit, edits)
        json_push(changes, json_make("{s:o, s:o}", "range", range_json(question, edit.span),
                                     "newText", json_text(edit.text)));
    return json_make("{s:o, s:s, s:o}", "title", json_text(title), "kind", kind, "edit",
                     workspace_edit(question, changes));
}

static json_t *fix_action(Question *question, const Result *result) {
    const Finding *finding = &result->finding;
    const char *fix = finding->fix ? finding->fix : finding->kind;
    const char *title = format("%s: %s", finding->is_safe ? "Fix" : "Fix, not shown to be safe",
                               brief((Span){source_new("", fix, strlen(fix)), 0, strlen(fix)}));
    json_t *action = edit_action(question, "quickfix", title, edits_in_order(finding->edits));
    json_put(action, "diagnostics", json_make("[o]", diagnostic_json(question, result)));
    json_put(action, "isPreferred", json_boolean(finding->is_safe));
    return action;
}

// A finding may be a single sign, so anywhere on its lines will do.
static bool is_on_lines_asked_about(Question *question, Span written) {
    Span span = span_in_document(question, written);
    Span last = span_whole_line((Span){span.source, span.end, span.end});
    return meets_question(question, (Span){span.source, span_whole_line(span).start, last.end});
}

static bool edits_only_document(Question *question, Edits edits) {
    EACH (edit, edits)
        if (document_of(question, edit.span.source) != question->document) return false;
    return edits.count;
}

static void add_fixes(Question *question, json_t *actions) {
    EACH (result, question->results.findings)
        if (edits_only_document(question, result->finding.edits) &&
            is_on_lines_asked_about(question, result->finding.span))
            json_push(actions, fix_action(question, result));
}

static void add_all_fixes(Question *question, json_t *actions) {
    EACH (file, question->revision->earlier->files) {
        if (document_of(question, file->source) != question->document) continue;
        size_t count = 0;
        Edits edits = compatible_edits(file->source, question->results.findings, false, &count);
        const char *title = format("Apply all safe fixes in this file (%zu)", count);
        if (count) json_push(actions, edit_action(question, FIX_ALL_KIND, title, edits));
    }
}

static void add_listings(Question *question, json_t *actions) {
    if (!stages_asked_about(question).count) return;
    for (size_t i = 0; i < COUNT(listings); i++) {
        json_t *place = json_make(
            "{s:O, s:O, s:s}", "textDocument", json_at(question->params, "textDocument"),
            "position", json_at(question->params, "range.start"), "listing", listings[i].name);
        json_push(actions, json_make("{s:s, s:{s:s, s:s, s:[o]}}", "title", listings[i].title,
                                     "command", "title", listings[i].title, "command", SHOW_COMMAND,
                                     "arguments", place));
    }
}

json_t *answer_actions(Question *question) {
    json_t *actions = json_array();
    if (!question->document) return actions;
    if (wants_actions(question->params, "quickfix")) add_fixes(question, actions);
    if (wants_actions(question->params, FIX_ALL_KIND)) add_all_fixes(question, actions);
    if (wants_actions(question->params, "")) add_listings(question, actions);
    return actions;
}

// Its name tells its text apart, so that an editor never shows an earlier one in its place.
static json_t *shown_file(Question *question, const Inspection *inspection, size_t choice) {
    Listing listing = {0};
    listings[choice].list(&listing, &(Request){.inspection = inspection});
    const char *text = listing_text(&listing, false, 0),
               *name = format("%s-%08" PRIx32 ".%s", listings[choice].name,
                              (uint32_t)hash_bytes(text, strlen(text)), listings[choice].extension);
    return json_make("{s:s, s:b, s:b}", "uri", write_scratch_file(question, name, text), "external",
                     listings[choice].list == list_report, "takeFocus", true);
}

json_t *answer_show(Question *question) {
    StageList stages = stages_asked_about(question);
    if (!stages.count) raise_message("ArgumentError", "no broadcast is known at this place");
    for (size_t i = 0; i < COUNT(listings); i++)
        if (strcmp(listings[i].name, json_text_at(question->params, "listing")) == 0)
            return shown_file(question, inspection_around(question, stages.items[0]), i);
    raise_message("ArgumentError", "the listing must be loop, llvm or report");
}
