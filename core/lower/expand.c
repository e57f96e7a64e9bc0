// The table of macros, and their expansion from the outside in.
#include "core/lower/macros.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"

typedef struct {
    Expander *expand;
} Macro;

static Map macros;
static NameList names;

void macro_define(const char *name, Expander *expander) {
    Name key = intern(name);
    if (!map_get(&macros, key)) PUSH(names, key);
    map_put(&macros, key, NEW(Macro, expander));
}

NameList macro_names(void) { return names; }

void expect_macro_arguments(const Ast *call, size_t minimum, size_t maximum) {
    size_t count = call->children.count;
    if (count < minimum || count > maximum)
        raise_syntax(call, "`@%s` has too %s arguments", call->text,
                     count < minimum ? "few" : "many");
}

// The error waits until the call is reached, so that the rest of a pasted file loads.
static Ast *missing_macro(const Ast *use, Module *module) {
    Name name = intern(format("@%s", use->text));
    if (unbox_bool(CALL_BASE("is_unsupported", symbol_new(name))))
        return ast_unsupported(format("uses of `%s`", name));
    return BASE_CALL("throw",
                     BASE_CALL("UndefVarError", ast_symbol(name), ast_value(&module->header)));
}

static Ast *expand(Ast *node, void *module) {
    check_stack();
    // A module's statements are expanded as each is reached.
    if (node->kind == AST_MODULE) return node;
    if (node->kind != AST_MACRO) return ast_map(node, expand, module);
    const Macro *macro = map_get(&macros, node->text);
    Ast *result = expand(macro ? macro->expand(node, module) : missing_macro(node, module), module);
    if (result->span.source) return result;
    result = ast_copy(result);
    result->span = node->span;
    return result;
}

Ast *expand_macros(Ast *node, Module *module) { return expand(node, module); }
