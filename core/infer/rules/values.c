// What inference knows about the builtins that make and take apart values.
#include "core/infer/account/foresight.h"
#include "core/infer/internal.h"
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
#include "core/object/types/layout.h"

enum { LONGEST_UNROLLED = 128, LONGEST_SELECTED = 64, LONGEST_FOLD = 2048 };

static Value *constant_of(const Instruction *value) {
    return value->op == IR_CONSTANT ? value->constant : NULL;
}

Type *named_type(const Instruction *value) { return type_singleton_parameter(value->type); }

static Instruction *integer(size_t value) { return ir_constant(box_int((int64_t)value)); }

Instruction *infer_binary(Inference *inference, Primitive primitive, Type *result,
                          Instruction *left, Instruction *right) {
    return infer_primitive(inference, primitive, result, (Instruction *[]){left, right});
}

// Whether the value's fields are known by position.
static bool has_fields(const Instruction *value) {
    return value->op == IR_NEW || (value->type->is_concrete && !value->type->family->is_opaque);
}

static size_t length_of(const Instruction *value) { return type_fields(value->type)->count; }

static bool is_short_tuple(const Instruction *value) {
    return type_is_tuple(value->type) && has_fields(value) && length_of(value) <= LONGEST_UNROLLED;
}

RULE(rule_primitive) {
    Primitive primitive = (Primitive)((const Builtin *)arguments[-1]->constant)->primitive;
    Type *given = NULL, *operands[3] = {0};
    if (primitives[primitive].result == RESULT_GIVEN && !(given = named_type(*arguments++)))
        return NULL;
    for (size_t i = 0; i < primitives[primitive].operands; i++) operands[i] = arguments[i]->type;
    Type *result = primitive_result_type(primitive, given, operands);
    return result ? infer_primitive(inference, primitive, result, arguments) : NULL;
}

RULE(rule_typeof) {
    return arguments[0]->type->is_concrete ? ir_constant(&arguments[0]->type->header) : NULL;
}

RULE(rule_dispatch_type) {
    return type_is_exact(arguments[0]->type) ? ir_constant(&arguments[0]->type->header) : NULL;
}

RULE(rule_isa) {
    return named_type(arguments[1]) ? infer_isa(inference, arguments[0], named_type(arguments[1]))
                                    : NULL;
}

RULE(rule_typeassert) {
    if (!named_type(arguments[1])) return NULL;
    require(inference, infer_isa(inference, arguments[0], named_type(arguments[1])), arguments - 1,
            3);
    return narrowed(inference->facts, arguments[0]);
}

RULE(rule_identical) {
    Instruction *left = arguments[0], *right = arguments[1];
    if (layout_of(right->type)->instance) return infer_isa(inference, left, right->type);
    if (layout_of(left->type)->instance) return infer_isa(inference, right, left->type);
    Type *type = left->type;
    if (!type->is_concrete || !right->type->is_concrete) return NULL;
    if (type != right->type) return ir_bool(false);
    if (scalar_kind(type) == SCALAR_FLOAT)
        return infer_binary(inference, PRIMITIVE_EQ_INT, types.boolean, infer_bits(inference, left),
                            infer_bits(inference, right));
    if (scalar_kind(type))
        return infer_binary(inference, PRIMITIVE_EQ_INT, types.boolean, left, right);
    if (type->family->is_mutable || (type->family->is_opaque && type != types.string))
        return EMIT(&inference->builder, IR_SAME, types.boolean, left, right);
    if (layout_of(type)->storage != STORED_AS_FIELDS) return NULL;
    Instruction *all = ir_bool(true);
    for (size_t i = 0; i < length_of(left); i++) {
        Instruction *field = infer_field(inference, left, i);
        Instruction *same =
            INFER_CALL(inference, arguments[-1], field, infer_field(inference, right, i));
        all = infer_binary(inference, PRIMITIVE_AND_INT, types.boolean, all, same);
    }
    return all;
}

Instruction *infer_select(Inference *inference, Instruction *const *operands) {
    if (constant_of(operands[0])) return operands[unbox_bool(operands[0]->constant) ? 1 : 2];
    Type *type = join_types(operands[1]->type, operands[2]->type);
    return settle(inference, ir_emit(&inference->builder, IR_SELECT, type, operands, 3));
}

RULE(rule_select_value) {
    return arguments[0]->type == types.boolean ? infer_select(inference, arguments) : NULL;
}

RULE(rule_tuple) {
    Instruction *split = split_unions(inference, arguments - 1, count + 1);
    return split ? split : infer_tuple(inference, arguments, count);
}

Instruction *checked_argument(Inference *inference, Instruction *const *arguments, size_t count,
                              size_t position, Type *type) {
    if (is_dead(inference)) return never();
    require(inference, infer_isa(inference, arguments[position], type), arguments - 1, count + 1);
    return narrowed(inference->facts, arguments[position]);
}

RULE(rule_new_struct) {
    Type *type = named_type(arguments[0]);
    if (!type || !type->is_concrete || type->family->is_opaque || type->family->scalar) return NULL;
    const TypeList *declared = type_fields(type);
    size_t given = count - 1;
    if (given > declared->count || (given < declared->count && given < type->family->initialized))
        return NULL;
    InstructionList fields = {0};
    for (size_t i = 0; i < given; i++)
        PUSH(fields, checked_argument(inference, arguments, count, i + 1, declared->items[i]));
    while (fields.count < declared->count && layout_of(type)->is_bits) {
        Value *unset = value_allocate(declared->items[fields.count]);
        PUSH(fields, ir_constant(unset));
    }
    return infer_new(inference, type, fields.items, fields.count);
}

RULE(rule_nfields) { return has_fields(arguments[0]) ? integer(length_of(arguments[0])) : NULL; }

static ptrdiff_t known_field(Instruction *const *arguments) {
    if (!has_fields(arguments[0]) || !constant_of(arguments[1])) return -1;
    return find_field(arguments[0]->type, arguments[1]->constant);
}

// `t[i]` for a variable `i`, as a chain of selections.
static Instruction *select_field(Inference *inference, Instruction *const *arguments) {
    Instruction *tuple = arguments[0], *index = arguments[1];
    Instruction *below = infer_binary(inference, PRIMITIVE_SUB_INT, types.int64, index, ir_int(1));
    Instruction *is_valid =
        infer_binary(inference, PRIMITIVE_LT_INT, types.boolean, infer_bits(inference, below),
                     infer_bits(inference, integer(length_of(tuple))));
    require(inference, is_valid, arguments - 1, 3);
    Instruction *value = infer_field(inference, tuple, 0);
    for (size_t i = 1; i < length_of(tuple); i++) {
        Instruction *is_this =
            infer_binary(inference, PRIMITIVE_EQ_INT, types.boolean, index, integer(i + 1));
        value = INFER_CALL(inference, base_constant("select_value"), is_this,
                           infer_field(inference, tuple, i), value);
    }
    return value;
}

static Instruction *module_member(Inference *inference, Value *module, Value *name) {
    if (!module || module->type != types.module || !name || name->type != types.symbol) return NULL;
    Binding *binding = module_binding((Module *)module, ((Symbol *)name)->name);
    if (inference->account) return infer_global(inference, binding);
    Value *value = constant_binding(binding);
    return value ? ir_constant(value) : NULL;
}

RULE(rule_getfield) {
    Instruction *object = arguments[0];
    ptrdiff_t index = known_field(arguments);
    if (index >= 0) return infer_field(inference, object, (size_t)index);
    if (!has_fields(object))
        return module_member(inference, constant_of(object), constant_of(arguments[1]));
    if (constant_of(arguments[1]) || !length_of(object))
        return dynamic_call(inference, types.bottom, arguments - 1, 3);
    if (arguments[1]->type != types.int64 || object->type->family->is_mutable) return NULL;
    if (length_of(object) <= LONGEST_SELECTED) return select_field(inference, arguments);
    Type *type = types.bottom;
    EACH (field, *type_fields(object->type)) type = join_types(type, field);
    return dynamic_call(inference, type, arguments - 1, 3);
}

RULE(rule_setfield) {
    ptrdiff_t index = known_field(arguments);
    if (index < 0 || !arguments[0]->type->family->is_mutable) return NULL;
    Instruction *value = checked_argument(inference, arguments, count, 2,
                                          type_fields(arguments[0]->type)->items[index]);
    if (is_dead(inference)) return never();
    Instruction *write = EMIT(&inference->builder, IR_SET_FIELD, NULL, arguments[0], value);
    write->index = (size_t)index;
    foresee_write(inference, write);
    return value;
}

RULE(rule_isdefined) {
    if (!has_fields(arguments[0]) || !constant_of(arguments[1])) return NULL;
    ptrdiff_t index = known_field(arguments);
    if (index < 0 || (size_t)index < arguments[0]->type->family->initialized)
        return ir_bool(index >= 0);
    return NULL;
}

static void append_fields(Inference *inference, InstructionList *list, Instruction *tuple,
                          size_t first, size_t end) {
    for (size_t i = first; i < end; i++) PUSH(*list, infer_field(inference, tuple, i));
}

RULE(rule_tuple_slice) {
    Value *first = constant_of(arguments[1]), *last = constant_of(arguments[2]);
    if (!is_short_tuple(arguments[0]) || !first || !last || first->type != types.int64 ||
        last->type != types.int64 || unbox_int(first) < 1 ||
        (uint64_t)unbox_int(last) > length_of(arguments[0]))
        return NULL;
    InstructionList items = {0};
    append_fields(inference, &items, arguments[0], (size_t)unbox_int(first) - 1,
                  (size_t)unbox_int(last));
    return infer_tuple(inference, items.items, items.count);
}

// A named tuple does, and so does an array whose size is part of its type.
static bool splats_as_tuple(const Instruction *value) {
    Type *type = value->type;
    if (!type_is_exact(type) || type_is_tuple(type) || type_is_array(type)) return false;
    Type *items = infer_return_type(base_value("splat_items"), (TypeList){&type, 1, 1});
    return type_is_tuple(items);
}

RULE(rule_apply) {
    for (size_t i = 1; i < count; i++)
        if (!is_short_tuple(arguments[i]) && !splats_as_tuple(arguments[i])) return NULL;
    InstructionList call = {0}, all = {0};
    PUSH(call, arguments[-1]);
    PUSH(call, arguments[0]);
    PUSH(all, arguments[0]);
    bool is_known = true;
    for (size_t i = 1; i < count; i++) {
        Instruction *items = arguments[i];
        if (!is_short_tuple(items))
            items = INFER_CALL(inference, base_constant("splat_items"), items);
        PUSH(call, items);
        is_known = is_known && is_short_tuple(items);
        if (is_known) append_fields(inference, &all, items, 0, length_of(items));
    }
    return is_known ? infer_call(inference, all.items, all.count)
                    : dynamic_call(inference, types.any, call.items, call.count);
}

RULE(rule_tuple_map) {
    for (size_t k = 1; k < count; k++)
        if (!is_short_tuple(arguments[k]) || length_of(arguments[k]) != length_of(arguments[1]))
            return NULL;
    InstructionList results = {0};
    PUSH(results, base_constant("tuple"));
    for (size_t i = 0; i < length_of(arguments[1]); i++) {
        InstructionList call = {0};
        for (size_t k = 0; k < count; k++)
            PUSH(call, k ? infer_field(inference, arguments[k], i) : arguments[0]);
        PUSH(results, infer_call(inference, call.items, call.count));
    }
    return infer_call(inference, results.items, results.count);
}

RULE(rule_tuple_fold) {
    if (!type_is_tuple(arguments[2]->type) || !has_fields(arguments[2]) ||
        length_of(arguments[2]) > LONGEST_FOLD)
        return NULL;
    Instruction *total = arguments[1];
    for (size_t i = 0; i < length_of(arguments[2]); i++)
        total = INFER_CALL(inference, arguments[0], total, infer_field(inference, arguments[2], i));
    return total;
}

RULE(rule_return_type) {
    TypeList given = {0};
    if (!constant_of(arguments[0])) {
        if (!type_is_exact(arguments[0]->type) || arguments[0]->type == types.builtin) return NULL;
        PUSH(given, arguments[0]->type);
    }
    for (size_t i = 1; i < count; i++) {
        if (!named_type(arguments[i])) return NULL;
        PUSH(given, named_type(arguments[i]));
    }
    return ir_constant(&infer_return_type(constant_of(arguments[0]), given)->header);
}

RULE(rule_invoke_method) {
    Type *declared = named_type(arguments[0]);
    return declared ? infer_invoke(inference, declared, arguments + 1, count - 1) : NULL;
}

static const Knowledge knowledge[] = {
    {"typeof", rule_typeof, NULL},
    {"dispatch_type", rule_dispatch_type, NULL},
    {"isa", rule_isa, &types.boolean},
    {"typeassert", rule_typeassert, NULL},
    {"===", rule_identical, &types.boolean},
    {"select_value", rule_select_value, NULL},
    {"tuple", rule_tuple, NULL},
    {"new_struct", rule_new_struct, NULL},
    {"nfields", rule_nfields, &types.int64},
    {"getfield", rule_getfield, NULL},
    {"setfield!", rule_setfield, NULL},
    {"isdefined", rule_isdefined, &types.boolean},
    {"tuple_slice", rule_tuple_slice, NULL},
    {"apply", rule_apply, NULL},
    {"tuple_map", rule_tuple_map, NULL},
    {"tuple_fold", rule_tuple_fold, NULL},
    {"return_type", rule_return_type, NULL},
    {"invoke_method", rule_invoke_method, NULL},
    {"objectid", NULL, &types.uint64},
    {"<:", NULL, &types.boolean},
    {"throw", NULL, &types.bottom},
    {"rethrow", NULL, &types.bottom},
    {"symbol_text", NULL, &types.string},
    {"symbol_from", NULL, &types.symbol},
    {"type_text", NULL, &types.string},
};

static Map by_builtin;

void knowledge_define(const Knowledge *rows, size_t count) {
    for (size_t i = 0; i < count; i++) map_put(&by_builtin, base_value(rows[i].name), &rows[i]);
}

void define_value_rules(void) {
    knowledge_define(knowledge, COUNT(knowledge));
    define_array_rules();
    define_bits_rules();
    define_lane_rules();
}

Instruction *apply_rule(Inference *inference, Instruction *const *operands, size_t count) {
    const Knowledge *known = map_get(&by_builtin, operands[0]->constant);
    Rule *rule = known ? known->rule : NULL;
    if (((const Builtin *)operands[0]->constant)->primitive >= 0) rule = rule_primitive;
    if (!rule) return NULL;
    Instruction *value = rule(inference, operands + 1, count - 1);
    return value ? value : split_unions(inference, operands, count);
}

Type *builtin_result_type(const Value *builtin) {
    const Knowledge *known = map_get(&by_builtin, builtin);
    return known && known->result ? *known->result : types.any;
}
