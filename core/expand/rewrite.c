// Taking expressions apart and rewriting them. A program may have built one of any shape.
#include "core/expand/internal.h"
#include "core/object/error.h"

ValueList value_list(Value *const *items, size_t count) {
    return (ValueList){duplicate(items, count * sizeof(Value *)), count, count};
}

Value *argument_at(const Value *expression, size_t position) {
    ValueList arguments = expression_arguments(expression);
    return position < arguments.count ? arguments.items[position] : nothing_value;
}

Name symbol_name(const Value *value) {
    return value->type == types.symbol ? ((const Symbol *)value)->name : NULL;
}

Value *base_reference(const char *name) { return global_reference_new(base_module, intern(name)); }

Value *with_arguments(Value *expression, ValueList arguments) {
    ValueList old = expression_arguments(expression);
    bool is_same = old.count == arguments.count;
    EACH (argument, arguments) is_same = is_same && argument == old.items[argument_index];
    return is_same ? expression
                   : expression_new(expression_head(expression), arguments,
                                    expression_origin(expression));
}

Value *map_arguments(Value *expression, Rewrite *rewrite, const void *context) {
    check_stack();
    ValueList arguments = expression_arguments(expression);
    EACH (argument, arguments) arguments.items[argument_index] = rewrite(argument, context);
    return with_arguments(expression, arguments);
}
