// Which of the user's code each line of a listing stands for. A line comes from one place, but may
// do the work of others:
//
//     %1 = x[i]               both `x` of `2 .* x .+ x`, since they are read once
//     out[i] = 2 * %1 + %1    the sum, and `2 .* x` and `2`, which have no line of their own
#include "introspect/report/page.h"

// The innermost code comes first, and then each call through which it was inlined.
static void add_origin(Row *row, const Origin *origin) {
    for (; origin; origin = origin->caller)
        if (is_users_span(origin->span)) PUSH(row->spans, span_written(origin->span));
}

static Row *row_of(Line line) {
    Row *row = NEW(Row, .line = line);
    add_origin(row, line.origin);
    if (line.span.source) PUSH(row->spans, line.span);
    // A method that stands in for a loop does the work of all its dots.
    if (line.stage && line.stage->kind == STAGE_LOOPLESS)
        PUSH(row->spans, span_written(line.stage->span));
    return row;
}

// An operand that has no line of its own is written out in its user's.
static void add_operands(Row *row, const Instruction *user, Map *is_shown) {
    EACH (operand, user->operands) {
        if (!operand->operands.count || map_get(is_shown, operand)) continue;
        map_put(is_shown, operand, operand);
        add_origin(row, operand->origin);
        const Stage *stage = row->line.stage;
        Span term = stage->kind == STAGE_LOOP ? stage_span(stage, operand->origin) : (Span){0};
        if (term.source) PUSH(row->spans, span_written(term));
        add_operands(row, operand, is_shown);
    }
}

static void link_operands(Rows rows) {
    Map is_shown = {0};
    EACH (row, rows)
        if (row->line.instruction) map_put(&is_shown, row->line.instruction, row);
    EACH (row, rows)
        if (row->line.instruction && row->spans.count)
            add_operands(row, row->line.instruction, &is_shown);
}

static Rows rows_for(Rows rows, Span span) {
    Rows found = {0};
    span = span_written(span);
    EACH (row, rows) {
        bool has_span = false;
        EACH (own, row->spans) has_span |= spans_are_equal(own, span);
        if (has_span && row->line.kind == LINE_CODE) PUSH(found, row);
    }
    return found;
}

// If no row stands for `wanted`, those of `giver` do.
static void borrow_rows(Rows rows, Span wanted, Span giver) {
    if (!wanted.source || rows_for(rows, wanted).count) return;
    Rows given = rows_for(rows, giver);
    EACH (row, given) PUSH(row->spans, span_written(wanted));
}

static bool have_same_value(const Stage *stage, size_t first, size_t second) {
    const OperandPlan *operands = stage->plan ? stage->plan->operands : NULL;
    if (operands && operands[first].source == operands[second].source) return true;
    Span left = stage->spans[first], right = stage->spans[second];
    return left.end - left.start == right.end - right.start &&
           strcmp(span_text(left), span_text(right)) == 0;
}

static void link_terms(Rows rows, const Stage *stage) {
    const Tree *tree = stage ? stage->expression.tree : NULL;
    if (!tree) return;
    size_t count = tree->terms.count;
    for (size_t i = 0; i < count; i++)
        for (size_t twin = 0; twin < count; twin++)
            if (twin != i && have_same_value(stage, i, twin))
                borrow_rows(rows, stage->spans[i], stage->spans[twin]);
    Span destination = stage->spans[count];
    borrow_rows(rows, stage->spans[0], stage->span);
    borrow_rows(rows, stage->spans[0], destination);
    EACH (term, tree->terms)
        if (term->parent)
            borrow_rows(rows, stage->spans[term_index], term_span(stage, term->parent));
    borrow_rows(rows, destination, stage->span);
    borrow_rows(rows, destination, stage->spans[0]);
}

Paragraphs linked_paragraphs(const Listing *listing, const Inspection *inspection) {
    Paragraphs paragraphs = {0};
    Rows all = {0};
    EACH (line, listing->lines) {
        if (!line_index || !*line.text) PUSH(paragraphs, NEW_ARRAY(Paragraph, 1));
        if (!*line.text) continue;
        Paragraph *paragraph = LAST(paragraphs);
        PUSH(all, row_of(line));
        PUSH(paragraph->rows, LAST(all));
        if (!paragraph->stage && line.span.source) paragraph->stage = line.stage;
    }
    EACH (paragraph, paragraphs) {
        link_operands(paragraph->rows);
        link_terms(paragraph->rows, paragraph->stage);
    }
    // A lowering lists no stage, though it has the code of them all.
    EACH (stage, inspection->stages) link_terms(all, stage);
    return paragraphs;
}

SpanList spans_above(const Stage *stage) {
    SpanList spans = one_span(stage->span);
    for (const Operation *call = stage->operation; call; call = call->caller)
        PUSH(spans, call->span);
    return spans;
}
