#include "core/loop/driver.h"

#include "core/loop/evaluate.h"
#include "core/runtime/builtin.h"

BUILTIN(builtin_broadcast_into) {
    Job job = job_new(arguments[0], expression_of(arguments[1]));
    if (!job.length) return nothing_value;
    job_copy_overlaps(&job);
    evaluate_elements(&job, 0, job.length);
    return nothing_value;
}

BUILTIN(builtin_broadcast_size) {
    Expression expression = expression_of(arguments[0]);
    Shape shape = expression_shapes(&expression)[0];
    return int_tuple_new(shape.size, shape.rank);
}

BUILTIN(builtin_broadcast_check) {
    Expression expression = expression_of(arguments[0]);
    check_fits(&expression, expression_shapes(&expression), shape_from_tuple(arguments[1]));
    return nothing_value;
}

BUILTIN(builtin_broadcast_rank) {
    return box_int((int64_t)tree_of(expect_type(arguments[0]))->terms.items[0]->rank);
}

BUILTIN(builtin_broadcast_eltype) { return &types.any->header; }

BUILTIN(builtin_distinct_types) {
    const Array *array = expect_array(arguments[0]);
    ValueList distinct = {0};
    Map seen = {0};
    for (int64_t i = 0; i < array->length; i++) {
        Type *type = array_get(array, i)->type;
        if (map_get(&seen, type)) continue;
        map_put(&seen, type, type);
        PUSH(distinct, &type->header);
    }
    return tuple_new(distinct.items, distinct.count);
}

void define_broadcast_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"broadcast_into!", builtin_broadcast_into, 2, 2, BUILTIN_EFFECTFUL},
        {"broadcast_size", builtin_broadcast_size, 1, 1, BUILTIN_EFFECTFUL},
        {"broadcast_check", builtin_broadcast_check, 2, 2, BUILTIN_EFFECTFUL},
        {"broadcast_rank", builtin_broadcast_rank, 1, 1, BUILTIN_PURE},
        {"broadcast_eltype", builtin_broadcast_eltype, 1, 1, BUILTIN_PURE},
        {"distinct_types", builtin_distinct_types, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
