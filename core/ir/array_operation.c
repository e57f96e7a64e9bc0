#include "core/ir/array_operation.h"

#include "core/object/module.h"

static const ArrayOperation operations[] = {
    {"array_new", ARRAY_ALLOCATE, 0, 2},        {"array_reuse", ARRAY_ALLOCATE, 0, 2},
    {"array_reshape", ARRAY_RESHAPE, 1, 2},     {"array_resize!", ARRAY_RESIZE, 1, 2},
    {"array_shift!", ARRAY_RESIZE, 1, 2},       {"bytes_append!", ARRAY_RESIZE, 1, 2},
    {"array_copy!", ARRAY_COPY, 1, 5},          {"strided_copy!", ARRAY_COPY, 2, 1},
    {"broadcast_into!", ARRAY_BROADCAST, 1, 1}, {"broadcast_reduce!", ARRAY_REDUCE, 1, 3},
};

const ArrayOperation *array_operation_of(const Value *callee) {
    static Map by_builtin;
    for (size_t i = by_builtin.pairs.count; i < COUNT(operations); i++)
        map_put(&by_builtin, base_value(operations[i].builtin), &operations[i]);
    return map_get(&by_builtin, callee);
}
