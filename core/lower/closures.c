// The type of a closure, and its methods.
#include "core/lower/define.h"

static IrFunction *lower_closure_method(Lambda *lambda) {
    return emit_function(lambda->lower_context, lambda->name);
}

static bool has_local_types(const Shape *shape) {
    EACH (parameter, shape->parameters)
        if (parameter.local_type) return true;
    return false;
}

// A captured type is a parameter of the closure's own type, so dispatch can see it:
// g(x::T) => (::G{Type{T}})(x::T) where T
static Type *signature_with_captures(const Closure *closure, const Shape *written) {
    Shape shape = *written;
    shape.variables = (Shape){0}.variables;
    EACH (bounds, written->variables) PUSH(shape.variables, bounds);
    Ast *callee = NODE(AST_CURLY, ast_value(&closure->family->wrapper->header));
    VariableList fields = closure_fields(closure);
    EACH (field, fields) {
        bool is_type = field->name && local_types_mention(written, field->name);
        Ast *name = ast_name(is_type ? field->name : hidden_name());
        PUSH(shape.variables, ((Bounds){.name = name->text}));
        PUSH(callee->children, is_type ? NODE(AST_CURLY, ast_base("Type"), name) : name);
    }
    shape.callee = NULL;
    shape.parameters = (Shape){0}.parameters;
    EACH (parameter, written->parameters) {
        Ast *type = parameter.local_type ? parameter.local_type : parameter.type;
        PUSH(shape.parameters, ((Parameter){.type = parameter_index ? type : callee}));
    }
    return evaluate_signature(module_environment(closure->module), &shape, NULL);
}

static void add_closure_method(const Closure *closure, Function *method, Type *signature) {
    Lambda *lambda = new_lambda(method->shape, closure->family->name, closure->module);
    lambda->lower = lower_closure_method;
    lambda->lower_context = method;
    method_add(signature, lambda);
}

static Type *plain_signature(const Closure *closure, const Shape *shape) {
    return evaluate_signature(module_environment(closure->module), shape, closure->family->wrapper);
}

// A method with local types also goes in without them, for captures that are not types. It goes
// first, so that it replaces no other.
static void load_closure_methods(MethodTable *table) {
    const Closure *closure = table->load_context;
    EACH (method, closure->methods)
        if (has_local_types(method->shape))
            add_closure_method(closure, method, plain_signature(closure, method->shape));
    bool has_rivals = closure->methods.count && closure->methods.items[0]->shape->definition !=
                                                    LAST(closure->methods)->shape->definition;
    EACH (method, closure->methods) {
        if (!has_local_types(method->shape))
            add_closure_method(closure, method, plain_signature(closure, method->shape));
        else if (has_rivals)
            add_closure_method(closure, method, signature_with_captures(closure, method->shape));
    }
}

static Name anonymous_name(const Module *module) {
    // The prelude counts apart, so that a program's names do not depend on what has loaded.
    static unsigned in_prelude, in_program;
    return intern(module == base_module ? format("#base%u", ++in_prelude)
                                        : format("#%u", ++in_program));
}

Family *closure_family(Closure *closure) {
    if (closure->family) return closure->family;
    VariableList fields = closure_fields(closure);
    TypeList variables = {0};
    NameList names = {0};
    EACH (field, fields) {
        PUSH(names, field->name ? field->name : hidden_name());
        PUSH(variables, type_variable(LAST(names), types.bottom, types.any));
    }
    Name name = closure->name ? closure->name : anonymous_name(closure->module);
    Family *family = family_new(name, closure->module, variables, false);
    family->supertype = types.function;
    family->is_function = family->is_closure = true;
    family->field_names = names;
    family->field_types = variables;
    family->methods->load = load_closure_methods;
    family->methods->load_context = closure;
    return closure->family = family;
}
