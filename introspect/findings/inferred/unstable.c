// unstable: a global, a field or a function hides a type. The finding stands at that cause, and the
// code that pays for it is related.
#include "core/object/error.h"
#include "introspect/account/stability.h"
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/inferred/inferred.h"
#include "introspect/findings/timing/timing.h"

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

// Whether the choice of a method or two is felt beside what the term's function does.
static bool slows_function(const Explanation *explanation, const Term *term) {
    InstanceList instances = term_instances(term);
    return !instances.count || !is_users_method(instances.items[0]->method) ||
           is_felt(2 * DISPATCH, time_of_method(explanation, instances.items[0]->method));
}

// Julia compiles a method's body for the types that its defaults turn out to have.
static bool is_default_value(Span read) {
    const Spot *spot = is_users_span(read) ? spot_at(span_written(read)) : NULL;
    const Spot *head = spot && spot->function ? function_head(spot->function) : NULL;
    return head && spot_holds(head, spot);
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
    if (is_default_value(found.span)) return true;
    if (is_given && !found.span.source)
        found.cause = "the elements of an operand have no concrete type";
    // Where the library's own result is vague, Julia's may well be exact.
    bool is_mixed = term->element->kind == TYPE_UNION && is_number_type(term->element);
    if (term_function(term) && !is_given && !is_mixed) return true;
    bool is_certain = found.declaration.source || found.remedy || is_mixed ||
                      (is_given && is_listed(term_function(term),
                                             PLAIN_ARITHMETIC " " COSTLY_MATH " sqrt literal_pow"));
    is_certain &= is_written_loop(loop) || !is_in_library(explanation, loop->operation);
    is_certain &= slows_function(explanation, term);
    // Data that has gaps can have no other type.
    is_certain &= term->element->kind != TYPE_UNION ||
                  !is_subtype((Type *)base_value("Missing"), term->element);
    const char *message =
        is_unstable(term->element)
            ? format("`%s` has type %s", brief(term_span(loop, term)), type_text(term->element))
            : "methods are chosen for each element";
    PUSH(*payments, ((Payment){found, loop->operation, term_span(loop, term), message,
                               is_certain || is_command(explanation), loop_length(loop),
                               is_mixed && !is_given ? definition_of(term) : (Span){0}}));
    return true;
}

static bool is_loose_global(const Explanation *explanation, const Instruction *read) {
    return loose_global_target(explanation, explanation->inspection, read);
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
        if (is_loose_global(explanation, operand)) PUSH(culprits, operand);
    const Instruction *culprit = operation->culprit;
    while (culprit && culprit->op == IR_CONVERT) culprit = culprit->operands.items[0];
    if (!culprit) return culprits;
    bool is_cause = culprit->op == IR_GLOBAL
                        ? (is_command(explanation) && binding_peek(culprit->binding)) ||
                              is_loose_global(explanation, culprit)
                        : is_loose_store(culprit);
    if (is_cause || (is_command(explanation) && operation_is_dot(operation) &&
                     culprit->op != IR_GLOBAL && !value_instability(culprit).is_capture))
        PUSH(culprits, (Instruction *)culprit);
    return culprits;
}

// Text, or a dictionary, takes about as long with a known type.
static bool has_other_operand(const Operation *operation) {
    EACH (operand, operation->call)
        if (is_base_type(operand->type, "AbstractString") || operand->type == types.character ||
            is_base_type(operand->type, "AbstractDict"))
            return true;
    return operation->result->type == types.string;
}

static bool is_work_on_numbers(const Operation *operation) {
    Name name = written_function(operation);
    if (has_other_operand(operation)) return false;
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

static const Spot *statement_around(const Spot *spot) {
    while (spot->outer && !spot_is(spot->outer, AST_BLOCK) && !spot_is(spot->outer, AST_IF) &&
           !spot_is(spot->outer, AST_GENERATOR) && !spot_is(spot->outer, AST_TOPLEVEL) &&
           spot->outer != spot->function)
        spot = spot->outer;
    return spot;
}

// Whether the code computes with what it reads, and not just with its indices.
static bool computes(const Spot *spot) {
    if (spot_is(spot, AST_INDEX)) return false;
    if (spot_calls(spot, "+ - * / ^ < > <= >= min max abs abs2 sqrt " COSTLY_MATH) ||
        (spot_is(spot, AST_ASSIGN) && spot->node->text))
        return true;
    EACH (part, spot->parts)
        if (computes(part)) return true;
    return false;
}

// `if …; hits += 1; end`, which may seldom run.
static bool counts_events(const Spot *statement) {
    const Spot *holder =
        spot_is(statement->outer, AST_BLOCK) ? statement->outer->outer : statement->outer;
    if (spot_is(statement, AST_GLOBAL)) statement = spot_part(statement, 0);
    return spot_is(holder, AST_IF) && spot_is(statement, AST_ASSIGN) && statement->node->text &&
           spot_is(spot_part(statement, 0), AST_NAME) &&
           spot_is(spot_part(statement, 1), AST_LITERAL);
}

// Whether the choice of methods is felt in a round of the innermost loop, or else in the function.
// Outside a function every value is unknown, but a loop there that only moves values about, or
// makes one list, may well have a few rounds.
static bool slows_round(const Explanation *explanation, const Spot *spot) {
    SpotList loops = loops_around(spot);
    if (!loops.count && !spot->function) return false;
    const Spot *round = loops.count ? round_of(loops.items[0]) : spot_part(spot->function, 1);
    double saved = time_of_dispatches(spot->function ? statement_around(spot) : round);
    if (spot->function && counts_events(statement_around(spot))) return false;
    bool lists = loops.count == 1 && spot_is(round->outer, AST_GENERATOR);
    if (!spot->function && rounds_of(explanation, loops.items[0]) < 0 &&
        (lists || !computes(round)))
        return false;
    return is_felt(saved, time_of_code(explanation, round));
}

static bool is_read_in(const Instruction *culprit, const Spot *function) {
    for (const Origin *origin = culprit->origin; origin; origin = origin->caller) {
        const Spot *read = is_users_span(origin->span) ? spot_at(span_written(origin->span)) : NULL;
        if (read && read->function == function) return true;
    }
    return false;
}

// Julia compiles a function for the types that it is given. So a value that is read further out
// costs just the choice of that function's method, however much is done with it inside.
static bool is_behind_barrier(const Explanation *explanation, const Operation *operation,
                              const Instruction *culprit) {
    for (const Operation *call = operation; call; call = call->caller) {
        const Spot *spot = is_users_span(call->span) ? spot_at(span_written(call->span)) : NULL;
        if (!spot || !is_read_in(culprit, spot->function)) continue;
        return call != operation && !*library_function(call) &&
               !(runs_for_each_element(explanation, call) && slows_round(explanation, spot));
    }
    return false;
}

// A loop is chosen once for all its elements, so only a short one feels that.
static bool slows_dots(const Explanation *explanation, const Operation *dot, const Spot *spot) {
    return operation_is_repeated(dot) && size_of(dot->result) &&
           is_felt(2 * DISPATCH, time_of_code(explanation, statement_around(spot)));
}

// An unknown value in a global may be a missing package's table, and fields that only meet each
// other may be matrices. So may the elements of a list that are multiplied together.
static bool may_be_array_work(const Operation *operation, const Instruction *culprit) {
    bool has_unknown = false, has_number = false;
    EACH (operand, operation->call) {
        has_unknown |= operand->type == types.any;
        has_number |= is_subtype(operand->type, (Type *)base_value("Number"));
    }
    if (culprit->op == IR_GLOBAL) return has_unknown;
    return !has_number && (culprit->op == IR_FIELD || is_listed(written_function(operation), "*"));
}

// The dictionary from which an operand is read, or NULL.
static Type *dictionary_read(const Operation *operation) {
    for (size_t i = 1; i < operation->call.count; i++) {
        const Operation *read = operation->inputs[i];
        if (read && read->call.count > 1 && is_a(read->call.items[1], "AbstractDict"))
            return read->call.items[1]->type;
    }
    return NULL;
}

// A statement is about as slow with one loose global as with several, so the remedy names them all.
static const char *with_other_globals(const Explanation *explanation, const char *remedy, Name name,
                                      const Spot *spot) {
    NameList globals = loose_globals_in(explanation, statement_around(spot)), others = {0};
    EACH (global, globals)
        if (global != name) PUSH(others, global);
    return others.count ? format("%s; and likewise %s", remedy, quoted_names(others)) : remedy;
}

static Instability cause_at(const Explanation *explanation, const Instruction *culprit,
                            const Spot *spot) {
    Instability found = value_instability(culprit);
    const Spot *target = loose_global_target(explanation, explanation->inspection, culprit);
    if (!target) return found;
    Name name = culprit->binding->name;
    // Any other file may assign it again, which `const` would forbid.
    if (!found.declaration.source) {
        found.declaration = target->node->span;
        found.remedy = format("declare the type of `%s`, or pass it as an argument", name);
    }
    found.remedy = with_other_globals(explanation, found.remedy, name, spot);
    return found;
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
    bool is_problem = is_dot ? is_command(explanation) || slows_dots(explanation, operation, spot)
                             : slows_round(explanation, spot);
    // A library that only moves values about is setting something up.
    is_problem &= !is_in_library(explanation, operation) || computes(statement_around(spot));
    EACH (culprit, culprits) {
        bool is_top_level = culprit->op == IR_GLOBAL && !spot->function;
        if (is_top_level && !loops_around(spot).count) continue;
        Instability found =
            is_top_level ? top_level_loop(spot) : cause_at(explanation, culprit, spot);
        if (is_default_value(found.span)) continue;
        // A Vector{Any} is often meant, so only arithmetic on its elements is blamed.
        bool is_cheap = culprit->op == IR_ELEMENT && !is_command(explanation) &&
                        (is_dot || is_in_library(explanation, operation) ||
                         is_listed(written_function(operation), "getindex setindex!"));
        is_cheap |= !is_dot && is_behind_barrier(explanation, operation, culprit);
        is_cheap |= !is_dot && !is_command(explanation) && may_be_array_work(operation, culprit);
        // Looking a value up takes longer than choosing its method.
        if (culprit->op == IR_ELEMENT && dictionary_read(operation)) {
            found.cause = format("the values of a %s have no concrete type",
                                 type_text(dictionary_read(operation)));
            is_cheap |= !is_command(explanation);
        }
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
