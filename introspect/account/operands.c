#include "introspect/account/operands.h"

bool is_base_type(Type *type, const char *name) {
    return type && type != types.bottom && is_subtype(type, (Type *)base_value(name));
}

bool is_number_type(Type *type) { return is_base_type(type, "Number"); }

// The `AbstractArray{T, N}` above a concrete type, or NULL.
static const Type *as_abstract_array(Type *type) {
    if (!type->is_concrete || !is_array_type(type)) return NULL;
    const Family *family = type_family((Type *)base_value("AbstractArray"));
    while (type->family != family) type = type_supertype(type);
    return type;
}

static bool is_lazy(const Type *type) { return type->is_concrete && type_is_broadcasted(type); }

Type *operand_element(Type *type) {
    if (is_lazy(type)) {
        Tree *tree = tree_of(type);
        tree_element_type(tree);
        return tree->element;
    }
    const Type *array = as_abstract_array(type);
    return array ? array->parameters.items[0] : type;
}

size_t operand_rank(Type *type) {
    if (is_lazy(type)) return tree_of(type)->terms.items[0]->rank;
    return as_abstract_array(type) ? destination_term(type)->rank : 0;
}

// The `size` of the user's own array might do anything.
const Shape *known_shape(const AbstractValue *array) {
    if (!array->value || !as_abstract_array(array->type) ||
        (type_mentions_user(array->type) && !type_is_array(array->type)))
        return NULL;
    Shape shape = shape_of_operand(destination_term(array->type), array->value);
    return duplicate(&shape, sizeof shape);
}

int64_t known_length(const AbstractValue *array) {
    const Shape *shape = known_shape(array);
    return shape ? shape_length(*shape) : -1;
}

Name base_function_name(const Type *type) {
    const Family *family = type_family(type);
    return family && family->is_function && family->module == base_module ? family->name : NULL;
}
