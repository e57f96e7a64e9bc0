// Array literals and generators.
#include "core/lower/desugar/desugar.h"

enum { JOIN_SPACES = 0, JOIN_ROWS = 1 };

static bool is_row(const Ast *node) {
    return node->kind == AST_CONCATENATION && node->flags & AST_ROW;
}

static bool has_double_semicolon(const Ast *node) {
    EACH (item, node->children)
        if (is_row(item) && has_double_semicolon(item)) return true;
    return node->bits > JOIN_ROWS;
}

// [a; b;; c; d] => concatenate(nothing, 2, concatenate(nothing, 1, a, b), ...)
static Construct *concatenate(const Context *context, Ast *node, Variable *type) {
    ConstructList arguments =
        CONSTRUCTS(construct_use(type), construct_int(node->bits == JOIN_SPACES ? 2 : node->bits));
    AstList items = children_from(node, 1);
    EACH (item, items)
        PUSH(arguments,
             is_row(item) ? concatenate(context, item, type) : desugar_item(context, item));
    return construct_call(construct_base("concatenate"), arguments);
}

// [a b; c d] => the arguments (2, 2), a, b, c, d
static ConstructList row_arguments(const Context *context, ConstructList *steps, AstList rows) {
    ConstructList lengths = {0};
    ConstructList items = {0};
    EACH (row, rows) {
        ConstructList own = desugar_items(context, is_row(row) ? children_from(row, 1) : ASTS(row));
        Construct *length = construct_int(own.count);
        bool has_splat = false;
        EACH (item, own) has_splat |= item->kind == CONSTRUCT_SPLAT;
        if (has_splat) {
            Variable *tuple = hold(steps, construct_tuple(own));
            length = BUILTIN_CONSTRUCT("nfields", construct_use(tuple));
            PUSH(items, CONSTRUCT(CONSTRUCT_SPLAT, construct_use(tuple)));
        } else {
            ConstructList held = hold_arguments(steps, own);
            EACH (item, held) PUSH(items, item);
        }
        PUSH(lengths, length);
    }
    return construct_join(CONSTRUCTS(construct_tuple(lengths)), items);
}

Construct *desugar_concatenation(const Context *context, Ast *node) {
    ConstructList steps = {0};
    Variable *type = hold(&steps, desugar(context, child(node, 0)));
    if (has_double_semicolon(node)) return finish(&steps, concatenate(context, node, type));
    AstList items = children_from(node, 1);
    bool has_rows = false;
    EACH (item, items) has_rows |= is_row(item);
    const char *function = node->bits == JOIN_SPACES ? "hcat" : "vcat";
    if (has_rows) function = "hvcat";
    ConstructList arguments =
        has_rows ? row_arguments(context, &steps, items) : desugar_items(context, items);
    if (optional_child(node, 0)) {
        function = format("typed_%s", function);
        arguments = construct_join(CONSTRUCTS(construct_use(type)), arguments);
    }
    return finish(&steps, construct_call(construct_base(function), arguments));
}

// A type on the variable of a generator converts, as it does in a loop.
static Ast *function_of(Ast *target, Ast *body, Span span) {
    if (target->kind == AST_NAME && ast_is_name(body, target->text) && *target->text != '_')
        return ast_base("identity");
    if (target->kind == AST_DECLARATION) {
        Ast *item = ast_name(hidden_name());
        body = NODE(AST_LET, body, NODE(AST_ASSIGN, target, item));
        target = item;
    }
    Ast *lambda = NODE(AST_LAMBDA, NODE(AST_TUPLE, target), body);
    lambda->span = span;
    return lambda;
}

// f(i, j) for i in a, j in b if p => Generator(((i, j),) -> f(i, j), Filter(..., product(a, b)))
static Ast *clause_call(Ast *generator, size_t position) {
    Ast *clause = child(generator, position);
    AstList targets = {0};
    AstList iterables = {0};
    AstList iterations = children_from(clause, 1);
    EACH (iteration, iterations) {
        if (iteration->kind != AST_ITERATION) return iteration;
        PUSH(targets, child(iteration, 0));
        PUSH(iterables, child(iteration, 1));
    }
    Ast *target = targets.count == 1 ? targets.items[0] : ast_node(AST_TUPLE, targets);
    Ast *source = targets.count == 1
                      ? iterables.items[0]
                      : ast_node(AST_CALL, ast_join(ASTS(ast_base("product")), iterables));
    if (optional_child(clause, 0))
        source = BASE_CALL("Filter", function_of(target, child(clause, 0), clause->span), source);
    bool is_innermost = position + 1 == generator->children.count;
    Ast *body = is_innermost ? child(generator, 0) : clause_call(generator, position + 1);
    Ast *call = BASE_CALL("Generator", function_of(target, body, generator->span), source);
    return is_innermost ? call : BASE_CALL("Flatten", call);
}

Ast *generator_call(Ast *generator) { return clause_call(generator, 1); }
