// The memory of a `Lanes{T}`, which holds a sum in a `@simd` loop. Compiled code keeps it in its
// frame, so only lowered code makes one. Slots count from 0.
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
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
    return LANES_OFFSET + SLOTS * layout_of(lane_type(lanes))->size;
}

// lanes_new(type, number of rounds)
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
    if (!size || slot >= (lanes_size(lanes->type) - LANES_OFFSET) / size)
        raise_new("BoundsError", (Value *[]){lanes, index}, 2);
    return (char *)lanes + LANES_OFFSET + slot * size;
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

BUILTIN(builtin_lanes_fill) {
    for (int64_t lane = 0; lane < SUM_LANES; lane++)
        builtin_lane_store((Value *[]){arguments[0], arguments[1], box_int(lane)}, 3);
    return nothing_value;
}

// lanes_total(lanes, is_sum), for real floats
BUILTIN(builtin_lanes_total) {
    Value *operation = base_value(expect_bool(arguments[1]) ? "add_float" : "mul_float");
    Value *totals[SUM_LANES];
    for (int64_t lane = 0; lane < SUM_LANES; lane++)
        totals[lane] = builtin_lane_load((Value *[]){arguments[0], box_int(lane)}, 2);
    for (size_t half = SUM_LANES / 2; half; half /= 2)
        for (size_t i = 0; i < half; i++)
            totals[i] = call_builtin(operation, (Value *[]){totals[i], totals[i + half]}, 2);
    return totals[0];
}

void define_lane_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"lanes_new", builtin_lanes_new, 2, 2, BUILTIN_EFFECTFUL},
        {"lanes_fill!", builtin_lanes_fill, 2, 2, BUILTIN_EFFECTFUL},
        {"lanes_total", builtin_lanes_total, 2, 2, BUILTIN_EFFECTFUL},
        {"lane_load", builtin_lane_load, 2, 2, BUILTIN_EFFECTFUL},
        {"lane_store!", builtin_lane_store, 3, 3, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
