// The type of a closure, and its methods.
#include "core/lower/define/define.h"

static IrFunction *lower_closure_method(Lambda *lambda) {
    return emit_function(lambda->lower_context, lambda->name);
}

static bool is_in_local_types(const Closure *closure, Name name) {
    EACH (method, closure->methods)
        if (local_types_mention(method->outline, name)) return true;
    return false;
}

VariableList closure_parameters(const Closure *closure) {
    VariableList parameters = {0}, none = {0};
    if (!closure->methods.count || closure->methods.items[0]->outline->definition ==
                                       LAST(closure->methods)->outline->definition)
        return none;
    VariableList fields = closure_fields(closure);
    EACH (field, fields) {
        if (!field->name || !is_in_local_types(closure, field->name)) continue;
        if (field->kind != VARIABLE_STATIC) return none;
        PUSH(parameters, field);
    }
    return parameters;
}

// g(x::T) => (::G{Fields..., T})(x::T) where {Fields..., T}
static Type *signature_with_parameters(const Closure *closure, const Outline *written) {
    Outline outline = *written;
    outline.variables = (Outline){0}.variables;
    EACH (bounds, written->variables) PUSH(outline.variables, bounds);
    EACH (bounds, written->unused_variables) PUSH(outline.variables, bounds);
    NameList names = {0};
    for (size_t i = 0; i < closure->family->field_names.count; i++) PUSH(names, hidden_name());
    VariableList parameters = closure_parameters(closure);
    EACH (parameter, parameters) {
        bool is_shadowed = false;
        EACH (bounds, outline.variables) is_shadowed |= bounds.name == parameter->name;
        PUSH(names, is_shadowed ? hidden_name() : parameter->name);
    }
    Ast *callee = NODE(AST_CURLY, ast_value(&closure->family->wrapper->header));
    EACH (name, names) {
        PUSH(outline.variables, ((Bounds){.name = name}));
        PUSH(callee->children, ast_name(name));
    }
    outline.callee = NULL;
    outline.parameters = (Outline){0}.parameters;
    EACH (parameter, written->parameters) {
        Ast *type = parameter.local_type ? parameter.local_type : parameter.type;
        PUSH(outline.parameters, ((Parameter){.type = parameter_index ? type : callee}));
    }
    return evaluate_signature(module_environment(closure->module), &outline, NULL);
}

static bool has_local_types(const Outline *outline) {
    EACH (parameter, outline->parameters)
        if (parameter.local_type) return true;
    return false;
}

static void load_closure_methods(MethodTable *table) {
    const Closure *closure = table->load_context;
    Environment environment = module_environment(closure->module);
    bool has_parameters = closure_parameters(closure).count;
    EACH (method, closure->methods) {
        Lambda *lambda = new_lambda(method->outline, closure->family->name, closure->module);
        lambda->lower = lower_closure_method;
        lambda->lower_context = method;
        method_add(has_parameters && has_local_types(method->outline)
                       ? signature_with_parameters(closure, method->outline)
                       : evaluate_signature(environment, method->outline, closure->family->wrapper),
                   lambda, closure->world);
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
    TypeList field_types = variables;
    VariableList parameters = closure_parameters(closure);
    EACH (parameter, parameters)
        PUSH(variables, type_variable(parameter->name, types.bottom, types.any));
    Name name = closure->name ? closure->name : anonymous_name(closure->module);
    Family *family = family_new(name, closure->module, variables, false);
    family->supertype = types.function;
    family->is_function = family->is_closure = true;
    family->field_names = names;
    family->field_types = field_types;
    family->methods->load = load_closure_methods;
    family->methods->load_context = closure;
    return closure->family = family;
}
