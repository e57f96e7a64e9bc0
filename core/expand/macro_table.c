// Finding a macro by its name, and what stands for a call when there is none.
#include "core/expand/internal.h"
#include "core/object/lacking.h"

static void define(const char *name, BuiltinMacro macro) {
    Binding *binding = module_binding(base_module, intern(format("@%s", name)));
    binding_define(binding, handle_new("macro", duplicate(&macro, sizeof macro)));
    binding->is_exported = true;
}

void macro_define(const char *name, Expander *expander) {
    define(name, (BuiltinMacro){expander, false});
}

void macro_define_late(const char *name, Expander *expander) {
    define(name, (BuiltinMacro){expander, true});
}

void expect_macro_arguments(const Ast *call, size_t minimum, size_t maximum) {
    size_t count = call->children.count;
    if (count < minimum || count > maximum)
        raise_syntax(call, "`@%s` has too %s arguments", call->text,
                     count < minimum ? "few" : "many");
}

static Value *member_of(Module *module, Name name) {
    Binding *binding = module_binding(module, strcmp(name, "@.") == 0 ? intern("@__dot__") : name);
    Value *value = binding_peek(binding);
    return value ? value : placeholder_for(binding);
}

Value *find_macro(const Ast *callee, Module *module) {
    if (callee->kind == AST_VALUE) return callee->value;
    if (callee->kind == AST_NAME) return member_of(module_of_name(callee, module), callee->text);
    if (callee->kind != AST_FIELD || child(callee, 1)->kind != AST_NAME) return NULL;
    Value *owner = find_macro(child(callee, 0), module);
    if (!owner || is_placeholder(owner)) return owner;
    return owner->type == types.module ? member_of((Module *)owner, child(callee, 1)->text) : NULL;
}

const BuiltinMacro *as_builtin_macro(Value *macro) {
    return macro && macro->type == types.handle ? handle_pointer(macro, "macro") : NULL;
}

bool is_macro_function(Value *macro) {
    return macro && !as_builtin_macro(macro) && !is_placeholder(macro);
}

// Whether the program may count on what this argument of a skipped macro does. The rest are options
// and formulas, which mean nothing without the macro.
static bool is_wrapped_code(const Ast *node, bool is_last) {
    switch (node->kind) {
    case AST_FOR:
    case AST_WHILE:
    case AST_BLOCK:
    case AST_LET:
    case AST_IF:
    case AST_TRY:
    case AST_FUNCTION:
    case AST_STRUCT:
    case AST_CONST:
    case AST_MACRO: return true;
    case AST_ASSIGN:
    case AST_COMPREHENSION: return is_last;
    case AST_CALL: return is_last && !(node->flags & AST_OPERATOR);
    default: return false;
    }
}

// These read an assignment in a way of their own, so to run it as it stands would give wrong
// values.
static bool reinterprets_assignment(const Ast *call) {
    return strstr(" unpack pack! set set! reset ", format(" %s ", call->text));
}

// value => value[], which can also stand on the left of an `=`, as the call of a macro can
static Ast *as_place(Ast *value) { return NODE(AST_INDEX, value); }

// @gif for ... end every 10 => begin for ... end; placeholder end
static Ast *skipped_macro(Value *placeholder, const Ast *call) {
    if (reinterprets_assignment(call))
        return BASE_CALL("refuse_placeholder", ast_value(placeholder));
    AstList steps = {0};
    EACH (argument, call->children)
        if (is_wrapped_code(argument, argument_index + 1 == call->children.count))
            PUSH(steps, argument);
    if (!steps.count) return as_place(ast_value(placeholder));
    PUSH(steps, ast_value(placeholder));
    return ast_node(AST_BLOCK, steps);
}

bool keeps_loops_of_unknown_macros;

static Ast *unknown_macro(const Ast *call) {
    AstList steps = {0};
    PUSH(steps, as_place(BASE_CALL("refuse_late_macro", call->callee)));
    EACH (argument, call->children)
        if (keeps_loops_of_unknown_macros &&
            (argument->kind == AST_FOR || argument->kind == AST_WHILE))
            steps = ast_join(ASTS(argument), steps);
    return steps.count == 1 ? steps.items[0] : ast_node(AST_BLOCK, steps);
}

Ast *expand_without_function(Value *macro, Ast *call, Module *module) {
    // The error waits until the call is reached, so that the rest of a file loads.
    if (!macro) return unknown_macro(call);
    if (is_placeholder(macro)) return skipped_macro(macro, call);
    return as_builtin_macro(macro)->expand(call, module);
}
