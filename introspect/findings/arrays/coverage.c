// Whether the account stands for all that can happen at a place in the text.
//
// In a script that is so if each mention of the function around the place is a call that the
// account has followed, from a place of which the same holds. In a library, anyone may call, so
// only declared types count.
#include "introspect/findings/arrays/review.h"

typedef struct Program {
    Map mentions;         // by name, the nodes
    Map verdicts;         // by FUNCTION
    Operations dead_ends; // calls past which the account does not go
    bool catches;
    bool may_hide_assignment; // to a global, in code that the account has not followed
} Program;

static const char known, unknown;

static bool is_assignment(const Ast *node) { return node->kind == AST_ASSIGN; }

static void read_names(Program *program, const Ast *node) {
    if (node->kind == AST_NAME) {
        Nodes *list = map_get(&program->mentions, node->text);
        if (!list) map_put(&program->mentions, node->text, list = NEW_ARRAY(Nodes, 1));
        PUSH(*list, node);
    }
    bool is_strange = node->kind == AST_MACRO && !is_plain_macro(node);
    program->catches |=
        node->kind == AST_TRY || ast_is_name(node, "atexit") ||
        (is_strange && node->text && is_listed(node->text, "test test_throws testset async spawn"));
    program->may_hide_assignment |= node->kind == AST_GLOBAL || ast_is_name(node, "eval") ||
                                    (is_strange && holds_node(node, is_assignment));
    EACH (part, node->children) read_names(program, part);
}

static Program *program_of(Review *review) {
    if (review->program) return review->program;
    review->program = NEW_ARRAY(Program, 1);
    EACH (source, review->sources) read_names(review->program, syntax_of(source));
    EACH (operation, review->written)
        if (operation->record && operation->record->result->type == types.bottom &&
            !is_listed(library_function(operation), "throw error exit rethrow") &&
            !operation_is_deferred(operation))
            PUSH(review->program->dead_ends, operation);
    return review->program;
}

bool may_catch(Review *review) {
    return review->inspection->calls != CALLS_ARE_ALL || program_of(review)->catches;
}

static bool is_gap(const CallRecord *record) { return record->gap != GAP_NONE; }

static bool has_gap_within(const CallRecord *record) {
    EACH (inner, record->inner)
        if (has_gap_within(inner)) return true;
    return is_gap(record);
}

static bool is_place_known(Review *review, const Ast *node);

static bool is_followed_call(Review *review, const Ast *mention) {
    node_at(review, mention->span);
    const Ast *call = parent_of(review, mention);
    if (!call || call->kind != AST_CALL || child(call, 0) != mention) return false;
    const Ast *outer = parent_of(review, call);
    while (outer->kind == AST_WHERE || outer->kind == AST_DECLARATION)
        outer = parent_of(review, outer);
    if (outer->kind == AST_FUNCTION && signature_of(outer) == call) return true;
    Operations operations = operations_at(review, call);
    EACH (operation, operations)
        if (operation_is_dot(operation) || !operation->record || is_gap(operation->record) ||
            (!operation->instance && !*library_function(operation)))
            return false;
    return operations.count && is_place_known(review, call);
}

static bool are_calls_known(Review *review, const Ast *function) {
    if (review->inspection->lacks_callers) return true;
    Program *program = program_of(review);
    const char *verdict = map_get(&program->verdicts, function);
    if (verdict) return verdict == &known;
    const Ast *callee = signature_of(function) ? child(signature_of(function), 0) : NULL;
    // A cycle of calls finds this, and is given up.
    map_put(&program->verdicts, function, &unknown);
    const Nodes *mentions =
        callee && callee->kind == AST_NAME ? map_get(&program->mentions, callee->text) : NULL;
    if (!mentions) return false;
    EACH (mention, *mentions)
        if (!is_followed_call(review, mention)) return false;
    map_put(&program->verdicts, function, &known);
    return true;
}

// A comprehension, or a closure that one function of Base takes and runs.
static bool is_run_at_once(const Review *review, const Ast *closure) {
    const Ast *user = parent_of(review, closure);
    Operations operations = operations_at(review, user);
    bool is_run = user->kind == AST_COMPREHENSION;
    EACH (operation, operations) {
        if (!operation->record || has_gap_within(operation->record)) return false;
        is_run |= is_listed(library_function(operation), "map foreach sum maximum minimum");
    }
    return is_run && operations.count;
}

// One call of the function may have stopped short of the node, and so left no trace there. A dot
// could mend what raises, and what raises in dotlens may run in Julia.
static bool follows_dead_end(Review *review, const Ast *node) {
    const Ast *scope = scope_of(review, node);
    EACH (operation, program_of(review)->dead_ends)
        if (span_contains((scope ? scope : node)->span, span_written(operation->span)) &&
            span_written(operation->span).start < node->span.end)
            return true;
    return false;
}

static bool is_place_known(Review *review, const Ast *node) {
    if (follows_dead_end(review, node)) return false;
    for (const Ast *outer = node; (outer = parent_of(review, outer));) {
        if (outer->kind == AST_QUOTE || outer->kind == AST_STRUCT) return false;
        if (outer->kind == AST_FUNCTION && !are_calls_known(review, outer)) return false;
        if (outer->kind != AST_FUNCTION && is_function(outer) && !is_run_at_once(review, outer))
            return false;
    }
    return true;
}

static bool declares_type(const Ast *parameter) {
    if (parameter->kind == AST_KEYWORD) return declares_type(child(parameter, 0));
    if (parameter->kind != AST_PARAMETERS) return parameter->kind == AST_DECLARATION;
    EACH (keyword, parameter->children)
        if (!declares_type(keyword)) return false;
    return true;
}

// Whether the operation stands in the very method that the inspection starts from.
static bool is_in_declared_method(const Review *review, const Operation *operation) {
    const Ast *scope = scope_of(review, node_of(review, operation));
    const Ast *signature = scope && scope->kind == AST_FUNCTION ? signature_of(scope) : NULL;
    for (const Ast *outer = node_of(review, operation); outer != scope;
         outer = parent_of(review, outer))
        if (is_function(outer)) return false;
    for (size_t i = 1; signature && i < signature->children.count; i++)
        if (!declares_type(child(signature, i))) return false;
    while (operation->caller) operation = operation->caller;
    return signature && operation->instance &&
           span_contains(scope->span, operation->instance->method->lambda->span);
}

// Code that was not followed may have changed a global, and others may call a module's functions
// or reach a method that was added to one of Base's.
static bool has_closed_callers(Review *review, const Operation *operation) {
    bool doubts_globals =
        review->inspection->unchecked.count && program_of(review)->may_hide_assignment;
    for (const Operation *outer = operation; outer; outer = outer->caller) {
        if (doubts_globals && outer->record && outer->record->culprit) return false;
        if (outer == operation || !outer->instance || !is_users_method(outer->instance->method))
            continue;
        const Family *callee = type_family(outer->call.items[first_argument(outer) - 1]->type);
        if (!callee || callee->module != main_module) return false;
    }
    return true;
}

bool is_fully_known(Review *review, const Operation *operation) {
    const Ast *node = node_of(review, operation);
    if (!node || is_made_up(operation->span) || review->inspection->has_run) return false;
    for (const Ast *outer = node; outer; outer = parent_of(review, outer))
        if (outer->kind == AST_MACRO && !is_plain_macro(outer) &&
            review->inspection->calls != CALLS_ARE_SAMPLES)
            return false;
    switch (review->inspection->calls) {
    case CALLS_ARE_SAMPLES: return !operation->caller;
    case CALLS_ARE_ALL:
        return has_closed_callers(review, operation) && is_place_known(review, node);
    case CALLS_ARE_DECLARED:
        return is_in_declared_method(review, operation) && !follows_dead_end(review, node);
    default: return false;
    }
}
