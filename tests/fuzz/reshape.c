#include "tests/fuzz/reshape.h"

#include "core/expand/expression.h"
#include "core/object/error.h"

#include <stdlib.h>

// clang-format off
static const char *const heads[] = {
    "call", ".", "block", "toplevel", "macrocall", "do", "comparison", "&&", ".||", "::", "tuple",
    "hcat", "vcat", "ncat", "row", "nrow", "typed_vcat", "typed_ncat", "generator", "flatten", "filter",
    "comprehension", "typed_comprehension", "if", "elseif", "for", "while", "let", "try", "->", "=",
    "+=", ".=", "function", "macro", "struct", "abstract", "module", "using", "import", "as", ":",
    "export", "string", "parameters", "kw", "...", "where", "curly", "ref", "vect", "return", "break",
    "const", "global", "local", "outer", "quote", "inert", "$", "'", "<:", "escape", "escape", "meta",
    "hygienic-scope", "symbolicgoto", "symboliclabel", "isdefined", "braces", "new", "view",
};
// clang-format on

enum { CHANGE_ONE_IN = 6 };

static size_t below(size_t count, unsigned *seed) { return (size_t)rand_r(seed) % count; }

static Name any_head(unsigned *seed) { return intern(heads[below(COUNT(heads), seed)]); }

static Value *wrapped(Value *inner, Name head) {
    ValueList arguments = {0};
    PUSH(arguments, inner);
    return expression_new(head, arguments, NULL);
}

static Value *replacement(Value *old, unsigned *seed) {
    switch (below(9, seed)) {
    case 0: return nothing_value;
    case 1: return box_bool(false);
    case 2: return box_int(2);
    case 3: return symbol_new(any_head(seed));
    case 4: return quote_node_new(old);
    case 5: return line_node_at(1, NULL);
    case 6: return global_reference_new(base_module, intern("+"));
    case 7: return expression_new(any_head(seed), (ValueList){0}, NULL);
    default: return wrapped(old, any_head(seed));
    }
}

Value *reshaped(Value *expression, unsigned *seed) {
    check_stack();
    if (!is_expression(expression)) return expression;
    Name head = expression_head(expression);
    ValueList arguments = expression_arguments(expression);
    EACH (argument, arguments) arguments.items[argument_index] = reshaped(argument, seed);
    Value **chosen = arguments.count ? arguments.items + below(arguments.count, seed) : NULL;
    switch (below((size_t)4 * CHANGE_ONE_IN, seed)) {
    case 0: head = any_head(seed); break;
    case 1: PUSH(arguments, replacement(chosen ? *chosen : nothing_value, seed)); break;
    case 2:
        if (chosen) *chosen = replacement(*chosen, seed);
        break;
    case 3:
        if (chosen) *chosen = arguments.items[--arguments.count];
        break;
    default: break;
    }
    return expression_new(head, arguments, expression_origin(expression));
}
