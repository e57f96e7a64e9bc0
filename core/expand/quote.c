// A quote becomes the code that builds its expression, anew each time that it runs.
//
//     :(f($x, $(ys...)))  =>  quoted_expression(origin, :call, :f, x, ys...)
#include "core/expand/internal.h"
#include "core/object/error.h"

// `depth` counts the quotes around `value`, less the `$`s. Only a `$` at depth 1 is filled in.
static Value *builder_of(Value *value, size_t depth);

static Value *node_builder(Value *expression, size_t depth) {
    const Ast *origin = expression_origin(expression);
    ValueList call = VALUES(base_reference("quoted_expression"),
                            origin ? handle_new("syntax", origin) : nothing_value,
                            quote_node_new(symbol_new(expression_head(expression))));
    ValueList arguments = expression_arguments(expression);
    EACH (argument, arguments) PUSH(call, builder_of(argument, depth));
    return expression_new(intern("call"), call, NULL);
}

static Value *builder_of(Value *value, size_t depth) {
    check_stack();
    // The `$op` of `Base.$op` stands inside a QuoteNode.
    Value *inert = quote_node_value(value);
    if (inert && is_expression(inert))
        return EXPRESSION("call", base_reference("QuoteNode"), builder_of(inert, depth));
    if (!is_expression(value))
        return is_code(value) || is_line_node(value) ? quote_node_new(value) : value;
    if (!has_head(value, "$")) return node_builder(value, depth + has_head(value, "quote"));
    if (depth > 1) return node_builder(value, depth - 1);
    return argument_at(value, 0);
}

Value *unquoted(Value *quoted) { return builder_of(quoted, 1); }
