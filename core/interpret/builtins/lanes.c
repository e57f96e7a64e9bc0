// The memory of a `Lanes{T}`, which holds a sum in a `@simd` loop. Compiled code keeps it in its
// frame, so only lowered code makes one. Slots count from 0.
#include "core/interpret/builtins.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

Type *lane_type(const Type *lanes) {
    bool is_lanes = lanes->is_concrete && lanes->family->module == base_module &&
                    strcmp(lanes->family->name, "Lanes") == 0;
    Type *number = is_lanes ? lanes->parameters.items[0] : NULL;
    return number && number->is_concrete && layout_of(number)->is_bits ? number : NULL;
}

size_t lanes_size(const Type *lanes) {
    enum { SLOTS = 96 }; // the accumulators, the start, and a run for each bit of a count of blocks
    return sizeof(Value) + SLOTS * layout_of(lane_type(lanes))->size;
}

BUILTIN(builtin_lanes_new) {
    Type *type = expect_type(arguments[0]);
    if (!lane_type(type)) return nothing_value;
    Value *lanes = allocate(lanes_size(type));
    lanes->type = type;
    return lanes;
}

static char *expect_slot(Value *lanes, Value *index) {
    Type *number = lane_type(lanes->type);
    size_t size = number ? layout_of(number)->size : 0, slot = (size_t)expect_int(index);
    if (!size || slot >= (lanes_size(lanes->type) - sizeof(Value)) / size)
        raise_new("BoundsError", (Value *[]){lanes, index}, 2);
    return (char *)value_data(lanes) + slot * size;
}

BUILTIN(builtin_lane_load) {
    const char *slot = expect_slot(arguments[0], arguments[1]);
    Value *number = value_allocate(lane_type(arguments[0]->type));
    memcpy(value_data(number), slot, layout_of(number->type)->size);
    return number;
}

BUILTIN(builtin_lane_store) {
    char *slot = expect_slot(arguments[0], arguments[2]);
    const Value *number = expect_type_of(arguments[1], lane_type(arguments[0]->type));
    memcpy(slot, value_data(number), layout_of(number->type)->size);
    return nothing_value;
}

void define_lane_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"lanes_new", builtin_lanes_new, 1, 1, BUILTIN_EFFECTFUL},
        {"lane_load", builtin_lane_load, 2, 2, BUILTIN_EFFECTFUL},
        {"lane_store!", builtin_lane_store, 3, 3, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
