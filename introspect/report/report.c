// @report: the findings, the trees and the other commands' listings, beside their source.
#include "core/object/error.h"
#include "introspect/findings/findings.h"
#include "introspect/report/page.h"

typedef struct {
    const char *id, *title, *command;
    Lister *list;
    bool shows_passes;
} Pane;

static const Pane panes[] = {
    {"loop", "Loop", "@code_loop", list_loop, false},
    {"typed", "Typed code", "@code_typed", list_typed, false},
    {"llvm", "LLVM IR", "@code_llvm", list_llvm, false},
    {"native", "Assembly", "@code_native", list_native, false},
    {"lowered", "Lowering", "@code_lowered", list_lowered, false},
    {"passes", "Passes", "@code_loop passes=true", list_loop, true},
    {"which", "Methods", "@which", list_which, false},
};

static const Pane fused_pane = {"fused", "What dotlens ran", "@code_loop fused=true", list_loop,
                                false};

static void open_pane(Page *page, const char *id, const char *title, const char *remark) {
    page_write(page, "<section id=\"%s\"><h2><span>%s</span> <small>%s</small></h2>", id, title,
               remark);
    page_write(page, "<div class=\"content group\">");
}

static void close_pane(Page *page) { page_write(page, "</div></section>\n"); }

static void write_pane(Page *page, const Pane *pane, Request request) {
    Listing listing = {.comment_mark = "#"};
    request.is_for_report = true;
    request.choices.values[OPTION_PASSES] = box_bool(pane->shows_passes);
    pane->list(&listing, &request);
    Paragraphs paragraphs = linked_paragraphs(&listing, request.inspection);
    if (pane->shows_passes) mark_changes(paragraphs);
    open_pane(page, pane->id, pane->title, pane->command);
    write_listing(page, paragraphs, listing.comment_mark, pane->title);
    close_pane(page);
}

static void add_findings(CardList *cards, FindingList findings, Severity severity,
                         bool is_of_dotlens) {
    EACH (finding, findings)
        if (finding->severity == severity && finding_is_of_dotlens(finding) == is_of_dotlens)
            PUSH(*cards, card_of_finding(finding));
}

static CardList cards_of(const Explanation *explanation) {
    CardList cards = {0};
    add_findings(&cards, explanation->findings, PROBLEM, false);
    UncheckedCauses causes = unchecked_causes(explanation->inspection);
    EACH (cause, causes) {
        const char *others = cause.count > 1 ? format(" (and %zu more)", cause.count - 1) : "";
        PUSH(cards, ((Card){.mark = MARK_UNCHECKED,
                            span_written(cause.first.operation->span),
                            format("%s%s", cause.first.reason, others)}));
    }
    add_findings(&cards, explanation->findings, NOTE, false);
    add_findings(&cards, explanation->findings, NOTE, true);
    return cards;
}

// Each unchecked call is marked, though several share a card. What dotlens gains is no fault there.
static CardList marks_in_source(const Explanation *explanation) {
    CardList marks = {0};
    add_findings(&marks, explanation->findings, PROBLEM, false);
    add_findings(&marks, explanation->findings, NOTE, false);
    EACH (call, explanation->inspection->unchecked)
        PUSH(marks, ((Card){.mark = MARK_UNCHECKED, span_written(call.operation->span)}));
    return marks;
}

static void write_findings(Page *page, CardList cards, Span frame) {
    open_pane(page, "findings", "Findings", "@explain");
    EACH (card, cards) write_quoting_card(page, card, frame);
    if (!cards.count) page_write(page, "<p class=\"aside\">No problems and no notes.</p>");
    close_pane(page);
}

static void write_trees(Page *page, const Explanation *explanation) {
    const Inspection *inspection = explanation->inspection;
    open_pane(page, "tree", "Trees", "each dashed box is one fused loop in dotlens");
    EACH (stage, inspection->stages) {
        Listing costs = {0};
        if (stage->kind == STAGE_LOOP) list_loop_cost(&costs, explanation, stage);
        if (stage_has_code(inspection, stage)) write_tree(page, stage, &costs);
    }
    close_pane(page);
}

static const char *headline(Explanation *explanation) {
    size_t notes = 0;
    EACH (finding, explanation->findings) notes += finding->severity == NOTE;
    const char *verdict = verdict_text(explanation, julia_cost(explanation));
    return notes ? format("%s %zu note%s.", verdict, notes, notes == 1 ? "" : "s") : verdict;
}

void list_report(Listing *listing, const Request *request) {
    if (request->is_for_terminal)
        raise_message(
            "ArgumentError",
            "@report writes a web page; name its file, as in @report file=\"report.html\" x .+ y");
    const Inspection *inspection = request->inspection;
    Explanation explanation = explanation_of(request);
    CardList cards = cards_of(&explanation);
    Page page = {0};
    // The source of the function that is called comes first.
    const Instance *called = inspection->outermost ? inspection->outermost->instance : NULL;
    Span definition = called ? span_written(called->method->lambda->span) : (Span){0};
    if (is_users_span(definition)) PUSH(page.sources, definition.source);
    write_findings(&page, cards, inspection->span);
    write_trees(&page, &explanation);
    for (size_t i = 0; i < COUNT(panes); i++) write_pane(&page, &panes[i], *request);
    if (request->fused) {
        Request run = *request;
        run.inspection = request->fused;
        write_pane(&page, &fused_pane, run);
    }
    PageParts parts = {.title = inspection->source,
                       .headline = headline(&explanation),
                       .verdict = worst_mark(cards),
                       .main = page_take(&page)};
    parts.kind =
        write_sources(&page, inspection, marks_in_source(&explanation)) ? "function" : "expression";
    parts.side = page_take(&page);
    listing_add(listing, LINE_PROSE, (Span){0}, "%s", page_html(parts));
}
