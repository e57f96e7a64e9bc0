// A stage as a figure: its title, what it costs, and its tree of dots.
#include "introspect/report/page.h"

static Name name_in_loop(const Stage *stage, size_t position) {
    return stage_names(stage, NAMES_AS_WRITTEN)[position];
}

static const char *term_label(const Stage *stage, const Term *term) {
    if (term->kind != TERM_CALL && !stage->spans[term->position].source)
        return name_in_loop(stage, term->position);
    const Site *site = term->kind == TERM_CALL ? stage->expression.sites[term->position] : NULL;
    if (site && is_users_span(site->callee)) return brief(site->callee);
    const Family *family = type_family(term->type);
    return family && family->is_function && !family->is_closure
               ? family->name
               : term_source(stage, term->position);
}

static const char *term_summary(const Stage *stage, const Term *term) {
    Type *element = term->element ? term->element : types.any;
    if (stage->shapes || !term->rank)
        return summary_of(element, stage->shapes ? &stage->shapes[term->position] : NULL);
    const char *kind = term->rank == 1 ? "vector" : "matrix";
    if (term->rank > 2) kind = format("%zu-dimensional array", (size_t)term->rank);
    return format("%s of %s", kind, type_text(element));
}

// The total so far of `x + y + z` is written nowhere, but keeps its name.
static bool makes(const Stage *earlier, const Stage *stage, const Term *operand) {
    Span span = stage->spans[operand->position];
    if (span.source) return spans_are_equal(earlier->span, span);
    return earlier->allocates && name_in_loop(earlier, earlier->expression.tree->terms.count) ==
                                     name_in_loop(stage, operand->position);
}

// The earlier loop that gives the operand, or NULL.
static const Stage *maker_of(const Stage *stage, const Term *operand) {
    const Stage *maker = NULL;
    EACH (earlier, stage->inspection->stages) {
        if (earlier == stage) break;
        if (earlier->number && makes(earlier, stage, operand)) maker = earlier;
    }
    return maker;
}

static void write_term(Page *page, const Stage *stage, const Term *term) {
    const Stage *maker = term->kind == TERM_CALL ? NULL : maker_of(stage, term);
    const char *classes = term->kind == TERM_CALL ? "node call" : "node";
    page_write(page, "<li>");
    page_open(page, "div", maker ? "node made" : classes, one_span(term_span(stage, term)));
    page_write(page, "%s <small>%s</small>", term_label(stage, term), term_summary(stage, term));
    if (maker) page_write(page, " <small>the array from loop %d</small>", maker->number);
    page_write(page, "</div>");
    if (term->operands.count) page_write(page, "<ul>");
    EACH (operand, term->operands)
        if (!term_is_implied(stage, operand)) write_term(page, stage, operand);
    if (term->operands.count) page_write(page, "</ul>");
    page_write(page, "</li>");
}

void write_tree(Page *page, const Stage *stage, const Listing *remarks) {
    page_open_group(page, "figure", stage->number ? "fused" : "", spans_above(stage));
    page_open(page, "figcaption", "", one_span(stage->span));
    page_write(page, "%s", stage_title(stage->inspection, stage));
    EACH (line, remarks->lines)
        page_write(page, " <small>%s</small>", line.text + strspn(line.text, " "));
    page_write(page, "</figcaption>");
    if (stage->expression.tree) {
        page_write(page, "<ul>");
        write_term(page, stage, stage->expression.tree->terms.items[0]);
        page_write(page, "</ul>");
    }
    page_write(page, "</figure>");
}
