// Loops, `let`, `try` and the jumps out of them.
#include "core/lower/desugar/desugar.h"

typedef struct Cleanup Cleanup;

// Where a jump goes. With no label, it returns.
typedef struct {
    Term *label;
    const Cleanup *cleanup; // the innermost one around the label
} Exit;

typedef struct LoopLabels {
    Exit on_break, on_continue;
} LoopLabels;

// A jump across a `finally` notes where it was going, and leaves `block`. It goes on afterwards.
struct Cleanup {
    Term *block;
    Variable *reason; // 0, or a position in `exits` from 1
    LIST(Exit) exits;
};

static Term *set(Variable *variable, Term *value) {
    return TERM(TERM_ASSIGN, term_use(variable), value);
}

static Term *jump(const Context *context, Exit exit, Term *value) {
    Cleanup *cleanup = context->cleanup;
    if (cleanup == exit.cleanup)
        return exit.label ? leave(exit.label, value) : TERM(TERM_RETURN, value);
    PUSH(cleanup->exits, exit);
    TermList steps = {0};
    Variable *held = hold(&steps, value);
    PUSH(steps, set(cleanup->reason, term_int(cleanup->exits.count)));
    return finish(&steps, leave(cleanup->block, term_use(held)));
}

Term *desugar_jump(const Context *context, Ast *node) {
    if (node->kind == AST_RETURN) {
        Term *value = desugar(context, child(node, 0));
        if (context->return_type) value = term_convert(term_use(context->return_type), value);
        return jump(context, (Exit){0}, value);
    }
    bool is_break = node->kind == AST_BREAK;
    if (!context->loop)
        raise_syntax(node, "`%s` is outside a loop", is_break ? "break" : "continue");
    return jump(context, is_break ? context->loop->on_break : context->loop->on_continue,
                term_nothing());
}

static Term *loop_body(const Context *context, Ast *body, Term *loop) {
    Term *block = new_label(TERM_BLOCK);
    Context inner = *context;
    inner.loop = NEW(LoopLabels, {loop, context->cleanup}, {block, context->cleanup});
    return close_label(block, desugar(&inner, body));
}

Term *desugar_while(const Context *context, Ast *node) {
    Term *loop = new_label(TERM_LOOP);
    Term *test = TERM(TERM_IF, desugar(context, child(node, 0)), term_nothing(),
                      leave(loop, term_nothing()));
    Term *body = term_scope(loop_body(context, child(node, 1), loop), true);
    return close_label(loop, TERM(TERM_SEQUENCE, test, body));
}

static void collect_assigned(const Ast *node, NameList *names) {
    if (node->kind == AST_ASSIGN) ast_collect_targets(child(node, 0), names);
    EACH (inner, node->children) collect_assigned(inner, names);
}

// In `for i in a, j in b`, an assignment to `i` lasts for one pass of the body.
static Term *innermost_body(const Context *context, Ast *node, Term *outermost) {
    NameList outer = {0};
    NameList assigned = {0};
    for (size_t i = 1; i + 1 < node->children.count; i++)
        if (!(child(node, i)->flags & AST_OUTER))
            ast_collect_targets(child(child(node, i), 0), &outer);
    if (outer.count) collect_assigned(child(node, 0), &assigned);
    TermList steps = {0};
    TermList inner = {0};
    EACH (name, outer)
        if (names_contain(assigned, name))
            bind_locals(context, &inner, ast_name(name), hold(&steps, term_named(TERM_NAME, name)));
    Term *body = loop_body(context, child(node, 0), outermost);
    return steps.count ? finish(&steps, term_scope(finish(&inner, body), true)) : body;
}

// next = iterate(c); loop { next === nothing && leave; x, state = next; ...; next = iterate(c,
// state) }
static Term *nested_loops(const Context *context, Ast *node, size_t position, Term *outermost) {
    if (position == node->children.count) return innermost_body(context, node, outermost);
    Ast *iteration = child(node, position);
    if (iteration->kind != AST_ITERATION) return desugar(context, iteration);
    Term *loop = new_label(TERM_LOOP);
    TermList steps = {0};
    Variable *collection = hold(&steps, desugar(context, child(iteration, 1)));
    Variable *next = declare_temporary(&steps);
    PUSH(steps, set(next, BASE_TERM("iterate", term_use(collection))));
    LAST(steps)->span = iteration->span;

    TermList pass = {0};
    PUSH(pass, TERM(TERM_IF, BUILTIN_TERM("===", term_use(next), term_nothing()),
                    leave(loop, term_nothing()), term_nothing()));
    Variable *item = hold(&pass, BUILTIN_TERM("getfield", term_use(next), term_int(1)));
    Variable *state = hold(&pass, BUILTIN_TERM("getfield", term_use(next), term_int(2)));
    TermList scope = {0};
    if (iteration->flags & AST_OUTER) assign_target(context, &scope, child(iteration, 0), item);
    else bind_locals(context, &scope, child(iteration, 0), item);
    Term *body = nested_loops(context, node, position + 1, outermost ? outermost : loop);
    PUSH(pass, term_scope(finish(&scope, body), true));
    Term *advance = set(next, BASE_TERM("iterate", term_use(collection), term_use(state)));
    advance->span = iteration->span;
    return finish(&steps, close_label(loop, finish(&pass, advance)));
}

Term *desugar_for(const Context *context, Ast *node) {
    return nested_loops(context, node, 1, NULL);
}

// Each binding opens a scope, and its right side is evaluated outside that scope.
static Term *nested_bindings(const Context *context, Ast *node, size_t position) {
    if (position == node->children.count) return desugar(context, child(node, 0));
    Ast *binding = child(node, position);
    TermList steps = {0};
    TermList inner = {0};
    if (binding->kind == AST_ASSIGN && !binding->text && !(binding->flags & AST_DOTTED))
        bind_locals(context, &inner, child(binding, 0),
                    hold(&steps, desugar(context, child(binding, 1))));
    else PUSH(inner, desugar(context, NODE(AST_LOCAL, binding)));
    Term *rest = nested_bindings(context, node, position + 1);
    return finish(&steps, term_scope(finish(&inner, rest), false));
}

Term *desugar_let(const Context *context, Ast *node) {
    return term_scope(nested_bindings(context, node, 1), false);
}

static Term *scoped(const Context *context, Ast *body) {
    return term_scope(desugar(context, body), true);
}

static Term *try_term(Term *body, Variable *exception, Term *handler) {
    Term *term = TERM(TERM_TRY, body, handler);
    term->variable = exception;
    return term;
}

enum { TRY_BODY, TRY_VARIABLE, TRY_CATCH, TRY_ELSE, TRY_FINALLY };

static Term *desugar_catch(const Context *context, Ast *node) {
    Term *body = scoped(context, child(node, TRY_BODY));
    if (!optional_child(node, TRY_CATCH)) return body;
    Variable *exception = NEW(Variable, .kind = VARIABLE_HELD);
    TermList steps = {0};
    if (optional_child(node, TRY_VARIABLE))
        bind_locals(context, &steps, child(node, TRY_VARIABLE), exception);
    Term *handler = term_scope(finish(&steps, desugar(context, child(node, TRY_CATCH))), true);
    if (!optional_child(node, TRY_ELSE)) return try_term(body, exception, handler);
    Term *block = new_label(TERM_BLOCK);
    return close_label(block, TERM(TERM_SEQUENCE, try_term(body, exception, leave(block, handler)),
                                   scoped(context, child(node, TRY_ELSE))));
}

// The `finally` code stands twice: in a handler that raises again, and after every other way out.
Term *desugar_try(const Context *context, Ast *node) {
    Ast *final = optional_child(node, TRY_FINALLY);
    if (!final) return desugar_catch(context, node);
    TermList steps = {0};
    Context inner = *context;
    Cleanup *cleanup = NEW(Cleanup, new_label(TERM_BLOCK), declare_temporary(&steps), {0});
    inner.cleanup = cleanup;
    PUSH(steps, set(cleanup->reason, term_int(0)));
    Term *handler =
        TERM(TERM_SEQUENCE, scoped(context, final), TERM(TERM_CALL, term_builtin("rethrow")));
    Term *guarded =
        try_term(desugar_catch(&inner, node), NEW(Variable, .kind = VARIABLE_HELD), handler);
    Variable *result = hold(&steps, close_label(cleanup->block, guarded));
    PUSH(steps, scoped(context, final));
    EACH (exit, cleanup->exits)
        PUSH(steps,
             TERM(TERM_IF, BUILTIN_TERM("===", term_use(cleanup->reason), term_int(exit_index + 1)),
                  jump(context, exit, exit.label ? term_nothing() : term_use(result)),
                  term_nothing()));
    return finish(&steps, term_use(result));
}
