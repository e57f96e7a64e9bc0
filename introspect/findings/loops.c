// What a loop's schedule shows: not-vectorized, repeated-work, outer-product, order-dependent, and
// where Julia 1.12 would do more work.
#include "core/expand/nodes.h"
#include "core/object/call.h"
#include "core/object/types/layout.h"
#include "introspect/findings/findings.h"

enum { COSTLY = 8 }; // additions

// The work that the scheduled kernel does for one term, without its operands.
typedef struct {
    size_t cost, innermost_cost;
    bool has_math, has_innermost_math; // such as `exp`, which Julia calls for each element
} Work;

typedef struct {
    Explanation *explanation;
    const Stage *stage;
    const Cost *cost;
    Work *work; // by position
} Examined;

// The prelude computes some of these functions in line, and leaves the rest to SLEEF.
static bool is_in_math(const Instruction *operation) {
    for (const Origin *origin = operation->origin; origin; origin = origin->caller)
        for (size_t i = 0;
             origin->method && !is_users_method(origin->method) && i < PRIMITIVE_COUNT; i++)
            if (primitives[i].group == GROUP_MATH &&
                strcmp(primitives[i].meaning, origin->method->lambda->name) == 0)
                return true;
    return primitives[operation->primitive].group == GROUP_MATH;
}

static void measure(const Examined *loop, const Block *block, size_t depth) {
    EACH (instruction, block->instructions) {
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            measure(loop, instruction->blocks[k], depth + (instruction->op == IR_FOR));
        const Origin *origin = instruction->origin;
        while (origin && origin->caller) origin = origin->caller;
        if (!origin || !origin->node) continue;
        bool is_math = instruction->op == IR_PRIMITIVE && is_in_math(instruction);
        bool is_costly =
            is_math || instruction->op == IR_LOOP || instruction->op == IR_INVOKE ||
            (instruction->op == IR_PRIMITIVE && primitives[instruction->primitive].cost >= COSTLY);
        bool is_innermost = depth == loop->cost->nest->loops.count;
        Work *work = &loop->work[origin->node - 1];
        work->cost += is_costly;
        work->innermost_cost += is_costly && is_innermost;
        work->has_math |= is_math;
        work->has_innermost_math |= is_math && is_innermost;
    }
}

static Work work_under(const Examined *loop, const Term *term) {
    Work total = loop->work[term->position];
    EACH (operand, term->operands) {
        Work part = work_under(loop, operand);
        total = (Work){total.cost + part.cost, total.innermost_cost + part.innermost_cost,
                       total.has_math || part.has_math,
                       total.has_innermost_math || part.has_innermost_math};
    }
    return total;
}

// A bit for each dimension along which the term's value changes.
static uint32_t dimensions_of(const Plan *plan, const Term *term) {
    uint32_t dimensions = 0;
    for (size_t d = 0; term->kind != TERM_CALL && d < plan->rank; d++)
        dimensions |= (uint32_t)(plan->operands[term->position].steps[d] != STEP_NONE) << d;
    EACH (operand, term->operands) dimensions |= dimensions_of(plan, operand);
    return dimensions & plan->dimensions;
}

static bool has_side_effects(const Term *term) {
    EACH (operand, term->operands)
        if (has_side_effects(operand)) return true;
    return term->kind == TERM_CALL && side_effect_of(term);
}

// A call without a dot ends the fusion. Under `@.` the text has no dots to keep.
static const char *computed_first(const Examined *loop, Span span) {
    const Ast *node = syntax_at(span);
    Span whole = enclosing_expression(loop->explanation->inspection, loop->stage->operation);
    if (!node || !(node->flags & AST_DOTTED) || strstr(span_text(whole), "@.") ||
        !span_contains(loop->stage->span, span) ||
        span.end - span.start == loop->stage->span.end - loop->stage->span.start)
        return NULL;
    Edits edits = {0};
    add_insertion(&edits, span.source, span.start, "identity(");
    add_insertion(&edits, span.source, span.end, ")");
    return rewritten(whole, edits);
}

static void find_repeated_work(const Examined *loop, const Term *term) {
    const Plan *plan = loop->stage->plan;
    if (term->kind != TERM_CALL) return;
    if (dimensions_of(plan, term) == plan->dimensions) {
        EACH (operand, term->operands) find_repeated_work(loop, operand);
        return;
    }
    Work work = work_under(loop, term);
    if (!work.cost || has_side_effects(term)) return;
    Span span = term_span(loop->stage, term);
    Finding *finding = report(loop->explanation, NOTE, "repeated-work", span,
                              "this has fewer elements than the result, and %s",
                              work.innermost_cost ? "is computed again for each of those"
                                                  : "dotlens has moved it out of the inner loop");
    if (!work.innermost_cost && !work.has_math) return;
    if (!work.innermost_cost)
        finding = report(loop->explanation, NOTE, "julia-differs", span,
                         "Julia would compute this again for each element of the result");
    finding->fix = computed_first(loop, span);
    finding->caveat = finding->fix ? "computes it once, in a loop of its own" : NULL;
}

static bool is_numeric(const Stage *stage) {
    Type *number = (Type *)base_value("Number");
    EACH (term, stage->expression.tree->terms) {
        Type *element = term->element;
        if (!element || !type_is_exact(element)) return false;
        bool is_data = term->kind == TERM_CALL || term->rank;
        if (is_data && !(is_subtype(element, number) && layout_of(element)->is_bits)) return false;
    }
    const Type *stored = stage->plan->destination->element;
    return !stored || stored->is_concrete;
}

static void find_scalar_loop(const Examined *loop) {
    const Nest *nest = loop->cost->nest;
    // Reducing a few elements at a time is the driver's choice, and no fault of the code.
    if (nest->lanes > 1 || !nest->loops.count || !is_numeric(loop->stage) ||
        (nest->plan->reduction && nest->plan->is_in_order))
        return;
    Span span = stage_span(loop->stage, nest->obstacle_origin);
    const Origin *inner = nest->obstacle_origin;
    while (inner && !is_users_span(inner->span)) inner = inner->caller;
    const char *place = inner ? format(", at `%s` (%s:%d)", brief(inner->span),
                                       span_file(inner->span), span_line(inner->span))
                              : "";
    report(loop->explanation, PROBLEM, "not-vectorized", span.source ? span : loop->stage->span,
           "this %s%s, so the loop runs one element at a time",
           nest->obstacle ? nest->obstacle : "may raise an error", place);
}

static void find_outer_product(const Examined *loop) {
    const Stage *stage = loop->stage;
    if (!stage->shapes || !stage->allocates || stage->plan->reduction) return;
    int64_t largest = 1, length = shape_length(stage->shapes[0]);
    EACH (term, stage->expression.tree->terms)
        if (term->kind != TERM_CALL && shape_length(stage->shapes[term_index]) > largest)
            largest = shape_length(stage->shapes[term_index]);
    if (length > largest)
        report(loop->explanation, NOTE, "outer-product", stage->span,
               "a row meets a column, so the result has size %s, %lld times the largest operand",
               shape_text(stage->shapes[0]), (long long)(length / largest));
}

static void find_order_dependence(const Examined *loop) {
    const Stage *stage = loop->stage;
    if (stage->job && !stage->allocates && !stage->plan->reduction &&
        !holds_hollow(job_destination(stage->job)->value) &&
        unbox_bool(CALL_BASE("repeats_elements", job_destination(stage->job)->value))) {
        Span span = stage->spans[stage->job->count];
        report(loop->explanation, NOTE, "order-dependent", span.source ? span : stage->span,
               "this names an element more than once, so the last store to it wins");
    }
    EACH (term, stage->expression.tree->terms) {
        const char *effect = term->kind == TERM_CALL ? side_effect_of(term) : NULL;
        if (effect)
            report(loop->explanation, NOTE, "order-dependent", term_span(stage, term),
                   "this %s, so the order of the elements matters; they run in column-major order",
                   effect);
    }
}

// `x .* y` as calls of `broadcasted`, or NULL if the text does not tell.
static const char *lazy_text(const Ast *node) {
    bool is_dotted = node->kind == AST_CALL && node->flags & AST_DOTTED;
    if (!is_dotted)
        return node->flags & AST_DOTTED || node->kind == AST_COMPARISON ||
                       node->kind == AST_MACRO || node->kind == AST_PARAMETERS ||
                       node->kind == AST_KEYWORD
                   ? NULL
                   : span_text(node->span);
    Text text = {0};
    const Ast *callee = child(node, 0);
    text_format(&text, "Broadcast.broadcasted(%s",
                callee->kind == AST_NAME ? callee->text : span_text(callee->span));
    for (size_t i = 1; i < node->children.count; i++) {
        const char *operand = lazy_text(child(node, i));
        if (!operand) return NULL;
        text_format(&text, ", %s", operand);
    }
    return format("%s)", text_string(&text));
}

static void note_fused_reduction(const Examined *loop) {
    const Stage *stage = loop->stage;
    const Ast *call = syntax_at(stage->span);
    bool is_plain =
        call && call->kind == AST_CALL && call->children.count == 2 &&
        child(call, 1)->flags & AST_DOTTED &&
        !strstr(span_text(enclosing_expression(loop->explanation->inspection, stage->operation)),
                "@.");
    const char *lazy = is_plain ? lazy_text(child(call, 1)) : NULL;
    report(loop->explanation, NOTE, "julia-differs", stage->span,
           "dotlens fuses this reduction, and Julia would make the whole array first")
        ->fix = lazy
                    ? format("%s(Broadcast.instantiate(%s))", span_text(child(call, 0)->span), lazy)
                    : NULL;
}

static void find_differences(const Examined *loop) {
    const Stage *stage = loop->stage;
    if (stage->plan->reduction && expression_has_dot(&stage->expression))
        note_fused_reduction(loop);
    const char *passes = passes_unlike_julia(loop->cost->nest);
    if (passes)
        report(loop->explanation, NOTE, "julia-differs", stage->span,
               "here dotlens %s, and Julia would not", passes);
    EACH (term, stage->expression.tree->terms)
        if (loop->work[term_index].has_innermost_math && loop->cost->lanes > 1)
            report(loop->explanation, NOTE, "julia-differs", term_span(stage, term),
                   "dotlens computes this in vectors, and Julia would call it for one element at a "
                   "time");
}

// One note serves all the loops.
static void note_threads(Explanation *explanation) {
    const Stage *last = NULL;
    int count = 0;
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind != STAGE_LOOP || explanation->costs[stage->number].threads < 2) continue;
        last = stage;
        count++;
    }
    if (last)
        report(explanation, NOTE, "julia-differs", last->span,
               "dotlens runs this loop%s on several threads, and Julia would use one",
               count > 1 ? format(" and %d more", count - 1) : "");
}

void find_loop_findings(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind != STAGE_LOOP || !explanation->costs[stage->number].nest) continue;
        Examined loop = {explanation, stage, &explanation->costs[stage->number],
                         NEW_ARRAY(Work, stage->plan->count + 1)};
        measure(&loop, loop.cost->nest->function->body, 0);
        find_scalar_loop(&loop);
        find_repeated_work(&loop, stage->expression.tree->terms.items[0]);
        find_outer_product(&loop);
        find_order_dependence(&loop);
        find_differences(&loop);
    }
    note_threads(explanation);
}
