// The other name by which a type is shown: `const Point{T} = Cell{T, 2}` in the module of `Cell`.
//
// As in Julia, the module must export the name unless it is Main, and no other alias may fit.
#include "core/object/types/alias.h"

#include "core/object/module.h"

// Fills in `values`, one for each of `variables`, so that `pattern` becomes `type`.
static bool fits(const Type *pattern, Type *type, TypeList variables, Type **values) {
    EACH (variable, variables) {
        if (variable != pattern) continue;
        if (!values[variable_index]) values[variable_index] = type;
        return values[variable_index] == type;
    }
    if (pattern->kind != TYPE_DATA || type->kind != TYPE_DATA) return pattern == type;
    if (pattern->family != type->family || pattern->parameters.count != type->parameters.count)
        return false;
    EACH (parameter, pattern->parameters)
        if (!fits(parameter, type->parameters.items[parameter_index], variables, values))
            return false;
    return true;
}

static Type *spelled_with(const Binding *binding, Type *type) {
    Type *alias = (Type *)binding->value, *pattern = alias;
    TypeList variables = {0};
    for (; pattern->kind == TYPE_WHERE; pattern = pattern->body) PUSH(variables, pattern->variable);
    Type **values = NEW_ARRAY(Type *, variables.count + 1);
    if (!fits(pattern, type, variables, values)) return NULL;
    for (size_t i = 0; i < variables.count; i++)
        if (!values[i]) return NULL;
    if (!type->free_variables.count && !is_subtype(type, alias)) return NULL;
    Family *family =
        NEW(Family, .name = binding->name, .module = binding->module, .variables = variables);
    return NEW(Type, .kind = TYPE_DATA, .family = family,
               .parameters = {values, variables.count, variables.count});
}

static bool may_name(const Binding *binding, const Family *family) {
    const Type *alias = (const Type *)binding->value;
    return binding->is_constant && (binding->is_exported || binding->module == main_module) &&
           value_is_type(binding->value) && type_family(alias) == family &&
           alias != family->wrapper;
}

Type *type_by_alias(Type *type) {
    const Module *module = type->family->module;
    if (!module || module == base_module || !type->parameters.count) return NULL;
    Type *found = NULL;
    EACH (binding, module->bindings) {
        Type *spelled = may_name(binding, type->family) ? spelled_with(binding, type) : NULL;
        if (spelled && found) return NULL;
        if (spelled) found = spelled;
    }
    return found;
}
