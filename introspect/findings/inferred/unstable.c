// unstable: a global, a field or a function hides a type. The finding stands at that cause, and the
// code that pays for it is related.
#include "core/object/error.h"
#include "introspect/account/stability.h"
#include "introspect/findings/inferred/inferred.h"

enum { LONG_LOOP = 10000 }; // elements, beside which choosing the loop costs nothing

typedef struct {
    Instability found;
    const Operation *operation;
    Span span;
    const char *message;
    bool is_problem;
    int64_t elements;
    Span definition; // of the user's function whose result is unstable, or nowhere
} Payment;
typedef LIST(Payment) Payments;

// `readdlm` infers as a Matrix{Any} too, but gives one only for a file that holds text.
static bool may_be_read_table(Payment payment) {
    return payment.span.source && strstr(payment.found.cause, "the elements of") &&
           strstr(span_written(payment.span).source->text, "readdlm(");
}

static void report_payment(Explanation *explanation, Payment payment) {
    if (!is_command(explanation) && may_be_read_table(payment)) return;
    Instability found = payment.found;
    Span place = found.declaration.source ? found.declaration : found.span;
    if (!is_users_span(place)) place = payment.span;
    Finding *finding = finding_at(explanation, "unstable", place);
    if (!finding) {
        finding = report(explanation, payment.is_problem ? PROBLEM : NOTE, "unstable", place,
                         "%s, so %s", found.cause, payment.message);
        finding->caveat = found.remedy;
        finding->is_cost = true;
        finding->operation = payment.operation;
        finding->elements = payment.elements;
    }
    if (found.declaration.source && span_line(found.span) != span_line(payment.span))
        relate(finding, found.span, "it is read here");
    relate(finding, payment.definition, "it is defined here");
    relate(finding, payment.span, "this pays for it");
}

// A library that keeps mixed things in an array has chosen to, and nothing shows that it is long.
static bool is_in_library(const Explanation *explanation, const Operation *operation) {
    while (operation->caller) operation = operation->caller;
    return !is_command(explanation) && !explanation->inspection->has_run && operation->instance &&
           operation->call.count > 1 && explanation->inspection->calls != CALLS_ARE_ALL;
}

static Span definition_of(const Term *term) {
    InstanceList instances = term_instances(term);
    Span span = instances.count ? instances.items[0]->method->lambda->signature_span : (Span){0};
    return is_users_span(span) ? span : (Span){0};
}

// Returns whether the term or one inside it is unstable. Only the innermost is to blame.
static bool charge_terms(const Explanation *explanation, Payments *payments, const Stage *loop,
                         const Term *term) {
    if (term->kind != TERM_CALL) return false;
    bool is_inherited = false, is_given = false;
    EACH (operand, term->operands) {
        is_inherited |=
            charge_terms(explanation, payments, loop, operand) && is_unstable(operand->element);
        is_given |= is_unstable(operand->element);
    }
    Instability found = is_inherited ? (Instability){0} : term_instability(loop, term);
    if (!found.cause || found.is_capture) return is_inherited;
    // Where the library's own result is vague, Julia's may well be exact.
    bool is_mixed = term->element->kind == TYPE_UNION && is_number_type(term->element);
    if (term_function(term) && !is_given && !is_mixed) return true;
    bool is_certain = found.declaration.source || found.remedy || is_mixed ||
                      (is_given && is_listed(term_function(term),
                                             PLAIN_ARITHMETIC " " COSTLY_MATH " sqrt literal_pow"));
    is_certain &= is_written_loop(loop) || !is_in_library(explanation, loop->operation);
    const char *message =
        is_unstable(term->element)
            ? format("`%s` has type %s", brief(term_span(loop, term)), type_text(term->element))
            : "methods are chosen for each element";
    PUSH(*payments, ((Payment){found, loop->operation, term_span(loop, term), message,
                               is_certain || is_command(explanation), loop_length(loop),
                               is_mixed && !is_given ? definition_of(term) : (Span){0}}));
    return true;
}

static bool is_loose_global(const Instruction *read) {
    if (read->op != IR_GLOBAL) return false;
    const Binding *binding = binding_resolve(read->binding);
    if (binding->is_constant || binding->declared_type || binding->module == base_module)
        return false;
    // A constant whose value `check` could not work out is no constant here.
    SpotList targets = global_assignments(read->origin->span.source, binding->name);
    return targets.count && !spot_is(assignment_to(targets.items[0])->outer, AST_CONST);
}

static bool is_loose_store(const Instruction *read) {
    if (read->op == IR_ELEMENT) return true;
    Type *owner = read->op == IR_FIELD ? read->operands.items[0]->type : NULL;
    return owner && owner != types.box && type_family(owner) &&
           type_family(owner)->module != base_module && !type_family(owner)->is_closure;
}

// The reads of unknown type from which the operands come.
static InstructionList culprits_of(const Explanation *explanation, const Operation *operation) {
    InstructionList culprits = {0};
    EACH (operand, operation->lowered->operands)
        if (is_loose_global(operand)) PUSH(culprits, operand);
    const Instruction *culprit = operation->culprit;
    while (culprit && culprit->op == IR_CONVERT) culprit = culprit->operands.items[0];
    if (!culprit) return culprits;
    bool is_cause = culprit->op == IR_GLOBAL
                        ? (is_command(explanation) && binding_peek(culprit->binding)) ||
                              is_loose_global(culprit)
                        : is_loose_store(culprit);
    if (is_cause || (is_command(explanation) && operation_is_dot(operation) &&
                     culprit->op != IR_GLOBAL && !value_instability(culprit).is_capture))
        PUSH(culprits, (Instruction *)culprit);
    return culprits;
}

static int64_t longest_operand(const Operation *operation) {
    int64_t longest = -1;
    EACH (operand, operation->call)
        if (known_length(operand) > longest) longest = known_length(operand);
    return longest;
}

static bool is_work_on_numbers(const Operation *operation) {
    Name name = written_function(operation);
    if (is_listed(name, "getindex")) return !is_array_type(operation->result->type);
    if (is_listed(name, "setindex!")) {
        for (size_t i = 3; i < operation->call.count; i++)
            if (is_array_type(operation->call.items[i]->type) ||
                is_base_type(operation->call.items[i]->type, "Colon"))
                return false;
        return true;
    }
    EACH (operand, operation->call)
        if (is_array_type(operand->type)) return false;
    return !is_listed(name, ": ! == != size length axes eachindex") &&
           is_listed(name, PLAIN_ARITHMETIC " " COSTLY_MATH " sqrt literal_pow");
}

// All that such a loop names is global, so the cause is the loop.
static Instability top_level_loop(const Spot *spot) {
    SpotList loops = loops_around(spot);
    const Spot *loop = LAST(loops);
    return (Instability){.cause = "this loop is outside any function, and its arrays are globals",
                         .span = spot_is(loop, AST_WHILE) ? child(loop->node, 0)->span
                                                          : loop->node->span,
                         .remedy = "put the loop in a function"};
}

static bool holds_loop(const Operation *call) {
    const Spot *function = call->instance && is_users_method(call->instance->method)
                               ? spot_at(call->instance->method->lambda->span)
                               : NULL;
    for (size_t i = 0; function && i < function->within.count; i++)
        if (spot_is(function->within.items[i], AST_ITERATION) ||
            spot_is(function->within.items[i], AST_WHILE))
            return true;
    return false;
}

// Whether it makes or goes through an array that may be long, or calls a package that is missing.
static bool does_long_work(const CallRecord *record) {
    check_stack();
    const ArrayOperation *operation = record->array_operation;
    if (is_missing_name(record->culprit) && !record->call.items[0]->value) return true;
    if (operation && operation->kind == ARRAY_ALLOCATE) return may_be_long(record->result);
    if (operation && array_operation_is_loop(operation))
        return may_be_long(record->call.items[operation->shape]);
    EACH (inner, record->inner)
        if (does_long_work(inner)) return true;
    return false;
}

static bool may_take_long(const Operation *call) {
    if (holds_loop(call) || (call->record && does_long_work(call->record))) return true;
    return is_listed(written_function(call), "pinv inv \\ svd eigen qr lu sort sortperm unique "
                                             "intersect setdiff union") &&
           may_be_long(call->call.items[call->call.count > 1]);
}

static const Spot *innermost_loop(const Spot *spot) {
    SpotList loops = loops_around(spot);
    return loops.count ? loops.items[0] : NULL;
}

// Whether the innermost loop around the call, or else its function, also makes a long call each
// time, beside which the choice of a method is not felt.
static bool is_beside_long_call(const Explanation *explanation, const Spot *spot) {
    const Spot *loop = innermost_loop(spot), *whole = loop ? loop : spot->function;
    if (!whole) return false;
    while (spot_is(whole, AST_ITERATION) || spot_is(whole, AST_CLAUSE)) whole = whole->outer;
    EACH (inner, whole->within) {
        if (!spot_is(inner, AST_CALL) || innermost_loop(inner) != loop) continue;
        SeenCalls calls = calls_at(explanation->seen, inner);
        EACH (call, calls)
            if (may_take_long(call.operation)) return true;
    }
    return false;
}

// An unknown value in a global may be a missing package's table, and fields that only meet each
// other may be matrices.
static bool may_be_array_work(const Operation *operation, const Instruction *culprit) {
    bool has_unknown = false, has_number = false;
    EACH (operand, operation->call) {
        has_unknown |= operand->type == types.any;
        has_number |= is_subtype(operand->type, (Type *)base_value("Number"));
    }
    return culprit->op == IR_GLOBAL ? has_unknown : culprit->op == IR_FIELD && !has_number;
}

static void charge_operation(const Explanation *explanation, Payments *payments,
                             const Operation *operation) {
    bool is_dot = operation_is_dot(operation);
    if (!operation->lowered || !is_users_span(operation->span) ||
        !(is_dot || is_work_on_numbers(operation)))
        return;
    InstructionList culprits = culprits_of(explanation, operation);
    if (!culprits.count || (!is_dot && !runs_for_each_element(explanation, operation))) return;
    const Spot *spot = spot_at(span_written(operation->span));
    if (!spot || (is_dot && !spot->function)) return;
    bool is_problem = !is_dot || is_command(explanation) ||
                      (operation_is_repeated(operation) && longest_operand(operation) < LONG_LOOP &&
                       longest_operand(operation) >= 0);
    is_problem &= is_dot || !is_beside_long_call(explanation, spot);
    EACH (culprit, culprits) {
        bool is_top_level = culprit->op == IR_GLOBAL && !spot->function;
        if (is_top_level && !loops_around(spot).count) continue;
        Instability found = is_top_level ? top_level_loop(spot) : value_instability(culprit);
        // A Vector{Any} is often meant, so only arithmetic on its elements is blamed.
        bool is_cheap = culprit->op == IR_ELEMENT && !is_command(explanation) &&
                        (is_dot || is_in_library(explanation, operation) ||
                         is_listed(written_function(operation), "getindex setindex!"));
        is_cheap |= !is_dot && !is_command(explanation) && may_be_array_work(operation, culprit);
        PUSH(*payments, ((Payment){found,
                                   operation,
                                   operation->span,
                                   is_dot ? "a loop is chosen each time that the code runs"
                                          : "methods are chosen for each element",
                                   is_problem && !is_cheap,
                                   -1,
                                   {0}}));
    }
}

void find_instabilities(Explanation *explanation) {
    Payments payments = {0};
    EACH (stage, explanation->inspection->stages)
        if (stage->kind == STAGE_LOOP)
            charge_terms(explanation, &payments, stage, root_term(stage));
    EACH (operation, explanation->inspection->operations)
        charge_operation(explanation, &payments, operation);
    // The worst effect of each cause words its finding.
    EACH (payment, payments)
        if (payment.is_problem) report_payment(explanation, payment);
    EACH (payment, payments)
        if (!payment.is_problem) report_payment(explanation, payment);
}
