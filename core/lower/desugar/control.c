// Loops, `let`, `try` and the jumps out of them.
#include "core/lower/desugar/desugar.h"

typedef struct Cleanup Cleanup;

// Where a jump goes. With no label, it returns.
typedef struct {
    Construct *label;
    const Cleanup *cleanup; // the innermost one around the label
} Exit;

typedef struct LoopLabels {
    Exit on_break, on_continue;
} LoopLabels;

// A jump across a `finally` notes where it was going, and leaves `block`. It goes on afterwards.
struct Cleanup {
    Construct *block;
    Variable *reason; // 0, or a position in `exits` from 1
    LIST(Exit) exits;
};

static Construct *set(Variable *variable, Construct *value) {
    return CONSTRUCT(CONSTRUCT_ASSIGN, construct_use(variable), value);
}

static Construct *jump(const Context *context, Exit exit, Construct *value) {
    Cleanup *cleanup = context->cleanup;
    if (cleanup == exit.cleanup)
        return exit.label ? leave(exit.label, value) : CONSTRUCT(CONSTRUCT_RETURN, value);
    PUSH(cleanup->exits, exit);
    ConstructList steps = {0};
    Variable *held = hold(&steps, value);
    PUSH(steps, set(cleanup->reason, construct_int(cleanup->exits.count)));
    return finish(&steps, leave(cleanup->block, construct_use(held)));
}

Construct *desugar_jump(const Context *context, Ast *node) {
    if (node->kind == AST_RETURN) {
        Construct *value = desugar(context, child(node, 0));
        if (context->return_type)
            value = construct_convert(construct_use(context->return_type), value);
        return jump(context, (Exit){0}, value);
    }
    bool is_break = node->kind == AST_BREAK;
    if (!context->loop)
        raise_syntax(node, "`%s` is outside a loop", is_break ? "break" : "continue");
    return jump(context, is_break ? context->loop->on_break : context->loop->on_continue,
                construct_nothing());
}

static Construct *loop_body(const Context *context, Ast *body, Construct *loop) {
    Construct *block = new_label(CONSTRUCT_BLOCK);
    Context inner = *context;
    inner.loop = NEW(LoopLabels, {loop, context->cleanup}, {block, context->cleanup});
    return close_label(block, desugar(&inner, body));
}

Construct *desugar_while(const Context *context, Ast *node) {
    Construct *loop = new_label(CONSTRUCT_LOOP);
    Construct *test = CONSTRUCT(CONSTRUCT_IF, desugar(context, child(node, 0)), construct_nothing(),
                                leave(loop, construct_nothing()));
    Construct *body = construct_scope(loop_body(context, child(node, 1), loop), true);
    return close_label(loop, CONSTRUCT(CONSTRUCT_SEQUENCE, test, body));
}

static void collect_assigned(const Ast *node, NameList *names) {
    if (node->kind == AST_ASSIGN) ast_collect_targets(child(node, 0), names);
    EACH (inner, node->children) collect_assigned(inner, names);
}

// In `for i in a, j in b`, an assignment to `i` lasts for one pass of the body.
static Construct *innermost_body(const Context *context, Ast *node, Construct *outermost) {
    NameList outer = {0};
    NameList assigned = {0};
    for (size_t i = 1; i + 1 < node->children.count; i++)
        if (!(child(node, i)->flags & AST_OUTER))
            ast_collect_targets(child(child(node, i), 0), &outer);
    if (outer.count) collect_assigned(child(node, 0), &assigned);
    ConstructList steps = {0};
    ConstructList inner = {0};
    EACH (name, outer)
        if (names_contain(assigned, name))
            bind_locals(context, &inner, ast_name(name),
                        hold(&steps, construct_named(CONSTRUCT_NAME, name)));
    Construct *body = loop_body(context, child(node, 0), outermost);
    return steps.count ? finish(&steps, construct_scope(finish(&inner, body), true)) : body;
}

static Construct *loop_step(ConstructList arguments) {
    Construct *call = construct_call(construct_base("iterate"), arguments);
    call->is_loop_step = true;
    return call;
}

// next = iterate(c); loop { next === nothing && leave; x, state = next; ...; next = iterate(c,
// state) }
static Construct *nested_loops(const Context *context, Ast *node, size_t position,
                               Construct *outermost) {
    if (position == node->children.count) return innermost_body(context, node, outermost);
    Ast *iteration = child(node, position);
    if (iteration->kind != AST_ITERATION) return desugar(context, iteration);
    Construct *loop = new_label(CONSTRUCT_LOOP);
    loop->is_threaded = node->flags & AST_THREADED;
    ConstructList steps = {0};
    Variable *collection = hold(&steps, desugar(context, child(iteration, 1)));
    Variable *next = declare_temporary(&steps);
    PUSH(steps, set(next, loop_step(CONSTRUCTS(construct_use(collection)))));
    LAST(steps)->span = iteration->span;

    SimdSums *sums = find_simd_sums(node);
    ConstructList around = sums ? open_simd_sums(sums, collection) : (ConstructList){0};

    ConstructList pass = {0};
    PUSH(pass,
         CONSTRUCT(CONSTRUCT_IF, BUILTIN_CONSTRUCT("===", construct_use(next), construct_nothing()),
                   leave(loop, construct_nothing()), construct_nothing()));
    Variable *item =
        hold(&pass, BUILTIN_CONSTRUCT("getfield", construct_use(next), construct_int(1)));
    Variable *state =
        hold(&pass, BUILTIN_CONSTRUCT("getfield", construct_use(next), construct_int(2)));
    ConstructList scope = {0};
    if (iteration->flags & AST_OUTER) assign_target(context, &scope, child(iteration, 0), item);
    else bind_locals(context, &scope, child(iteration, 0), item);
    Construct *body = nested_loops(context, node, position + 1, outermost ? outermost : loop);
    PUSH(pass, construct_scope(finish(&scope, sums ? simd_round(sums, body) : body), true));
    Construct *advance =
        set(next, loop_step(CONSTRUCTS(construct_use(collection), construct_use(state))));
    advance->span = iteration->span;
    PUSH(around, close_label(loop, finish(&pass, advance)));
    return finish(&steps, sums ? close_simd_sums(sums, around) : loop);
}

Construct *desugar_for(const Context *context, Ast *node) {
    return nested_loops(context, node, 1, NULL);
}

// Each binding opens a scope, and its right side is evaluated outside that scope.
static Construct *nested_bindings(const Context *context, Ast *node, size_t position) {
    if (position == node->children.count) return desugar(context, child(node, 0));
    Ast *binding = child(node, position);
    ConstructList steps = {0};
    ConstructList inner = {0};
    if (binding->kind == AST_ASSIGN && !binding->text && !(binding->flags & AST_DOTTED))
        bind_locals(context, &inner, child(binding, 0),
                    hold(&steps, desugar(context, child(binding, 1))));
    else PUSH(inner, desugar(context, NODE(AST_LOCAL, binding)));
    Construct *rest = nested_bindings(context, node, position + 1);
    return finish(&steps, construct_scope(finish(&inner, rest), false));
}

Construct *desugar_let(const Context *context, Ast *node) {
    return construct_scope(nested_bindings(context, node, 1), false);
}

static Construct *scoped(const Context *context, Ast *body) {
    return construct_scope(desugar(context, body), true);
}

static Construct *try_construct(Construct *body, Variable *exception, Construct *handler) {
    Construct *construct = CONSTRUCT(CONSTRUCT_TRY, body, handler);
    construct->variable = exception;
    return construct;
}

enum { TRY_BODY, TRY_VARIABLE, TRY_CATCH, TRY_ELSE, TRY_FINALLY };

static Construct *desugar_catch(const Context *context, Ast *node) {
    Construct *body = scoped(context, child(node, TRY_BODY));
    if (!optional_child(node, TRY_CATCH)) return body;
    Variable *exception = NEW(Variable, .kind = VARIABLE_HELD);
    ConstructList steps = {0};
    if (optional_child(node, TRY_VARIABLE))
        bind_locals(context, &steps, child(node, TRY_VARIABLE), exception);
    Construct *handler =
        construct_scope(finish(&steps, desugar(context, child(node, TRY_CATCH))), true);
    if (!optional_child(node, TRY_ELSE)) return try_construct(body, exception, handler);
    Construct *block = new_label(CONSTRUCT_BLOCK);
    return close_label(block, CONSTRUCT(CONSTRUCT_SEQUENCE,
                                        try_construct(body, exception, leave(block, handler)),
                                        scoped(context, child(node, TRY_ELSE))));
}

// The `finally` code stands twice: in a handler that raises again, and after every other way out.
Construct *desugar_try(const Context *context, Ast *node) {
    Ast *final = optional_child(node, TRY_FINALLY);
    if (!final) return desugar_catch(context, node);
    ConstructList steps = {0};
    Context inner = *context;
    Cleanup *cleanup = NEW(Cleanup, new_label(CONSTRUCT_BLOCK), declare_temporary(&steps), {0});
    inner.cleanup = cleanup;
    PUSH(steps, set(cleanup->reason, construct_int(0)));
    Construct *handler = CONSTRUCT(CONSTRUCT_SEQUENCE, scoped(context, final),
                                   CONSTRUCT(CONSTRUCT_CALL, construct_builtin("rethrow")));
    Construct *guarded =
        try_construct(desugar_catch(&inner, node), NEW(Variable, .kind = VARIABLE_HELD), handler);
    Variable *result = hold(&steps, close_label(cleanup->block, guarded));
    PUSH(steps, scoped(context, final));
    EACH (exit, cleanup->exits)
        PUSH(steps, CONSTRUCT(CONSTRUCT_IF,
                              BUILTIN_CONSTRUCT("===", construct_use(cleanup->reason),
                                                construct_int(exit_index + 1)),
                              jump(context, exit,
                                   exit.label ? construct_nothing() : construct_use(result)),
                              construct_nothing()));
    return finish(&steps, construct_use(result));
}
