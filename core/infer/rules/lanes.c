// What inference knows about the builtins on the lanes of a `@simd` sum.
#include "core/infer/internal.h"
#include "core/interpret/builtins.h"

// A short loop adds from left to right, and so needs no memory.
static bool is_known_short(const Instruction *rounds) {
    return rounds->op == IR_CONSTANT && rounds->type == types.int64 &&
           unbox_int(rounds->constant) < unbox_int(base_value("SHORTEST_SPLIT_SUM"));
}

RULE(rule_lanes_new) {
    Type *type = named_type(arguments[0]);
    if (!type) return NULL;
    inference->wants_constants = true;
    if (!lane_type(type) || is_known_short(arguments[1])) return ir_constant(nothing_value);
    Instruction *lanes = ir_emit(&inference->builder, IR_STACK, type, NULL, 0);
    lanes->index = lanes_size(type) / sizeof(uint64_t);
    return lanes;
}

RULE(rule_lane_load) {
    Type *number = lane_type(arguments[0]->type);
    if (!number || arguments[1]->type != types.int64) return NULL;
    return EMIT(&inference->builder, IR_ELEMENT, number, arguments[0], arguments[1]);
}

RULE(rule_lane_store) {
    if (lane_type(arguments[0]->type) != arguments[1]->type || arguments[2]->type != types.int64)
        return NULL;
    EMIT(&inference->builder, IR_SET_ELEMENT, NULL, arguments[0], arguments[2], arguments[1]);
    return ir_constant(nothing_value);
}

static bool holds_floats(const Instruction *lanes) {
    const Type *number = lane_type(lanes->type);
    return number == types.float64 || number == types.float32;
}

RULE(rule_lanes_fill) {
    if (!holds_floats(arguments[0]) || lane_type(arguments[0]->type) != arguments[1]->type)
        return NULL;
    EMIT(&inference->builder, IR_LANES, NULL, arguments[0], arguments[1]);
    return ir_constant(nothing_value);
}

RULE(rule_lanes_total) {
    if (!holds_floats(arguments[0]) || arguments[1]->op != IR_CONSTANT) return NULL;
    Instruction *total =
        EMIT(&inference->builder, IR_LANES, lane_type(arguments[0]->type), arguments[0]);
    total->index = ir_is_bool(arguments[1], true) ? GATHER_SUM : GATHER_PRODUCT;
    return total;
}

void define_lane_rules(void) {
    static const Knowledge rules[] = {
        {"lanes_new", rule_lanes_new, NULL},     {"lanes_fill!", rule_lanes_fill, NULL},
        {"lanes_total", rule_lanes_total, NULL}, {"lane_load", rule_lane_load, NULL},
        {"lane_store!", rule_lane_store, NULL},
    };
    knowledge_define(rules, COUNT(rules));
}
