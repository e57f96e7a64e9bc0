// Typed IR to flat IR: each value becomes its leaves, fields and elements become loads and stores,
// and all that needs the runtime becomes a call of a C function. After this, a back end knows
// nothing about structs, unions or objects.
#include "core/ir/barrier.h"
#include "core/ir/leaves.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"
#include "core/ir/passes/resize.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/nursery.h"

enum { ANY_EFFECT = EFFECT_THROWS | EFFECT_READS | EFFECT_WRITES | EFFECT_ALLOCATES };

typedef struct {
    Builder builder;
    const IrFunction *typed;
    InstructionList *leaves; // by typed id
    Instruction **labels;    // by typed id
    Held *variables;         // the address of each, with the type of its value
} Flattener;

static Held held(const Flattener *flattener, const Instruction *value) {
    if (value->op == IR_CONSTANT) return held_constant(value->constant);
    if (value->op == IR_UNDEFINED) return held_undefined(value->type);
    return (Held){value->type, flattener->leaves[value->id]};
}

static Held operand_as(Flattener *flattener, const Instruction *instruction, size_t index,
                       Type *type) {
    const Instruction *operand = instruction->operands.items[index];
    // A constant is boxed already.
    if (operand->op == IR_CONSTANT && layout_of(type)->storage == STORED_AS_POINTER) {
        Held boxed = {.type = type};
        PUSH(boxed.leaves, ir_pointer(operand->constant, NULL));
        return boxed;
    }
    return held_convert(&flattener->builder, held(flattener, operand), type);
}

// An operand that is one leaf.
static Instruction *leaf(const Flattener *flattener, const Instruction *instruction, size_t index) {
    return held(flattener, instruction->operands.items[index]).leaves.items[0];
}

static Instruction *boxed(Flattener *flattener, const Instruction *instruction, size_t index) {
    return operand_as(flattener, instruction, index, types.any).leaves.items[0];
}

static InstructionList one(Instruction *value) {
    InstructionList list = {0};
    PUSH(list, value);
    return list;
}

static void append(InstructionList *list, Held value) {
    EACH (item, value.leaves) PUSH(*list, item);
}

static InstructionList unboxed(Flattener *flattener, Instruction *object, Type *type) {
    return held_convert(&flattener->builder, (Held){types.any, one(object)}, type).leaves;
}

// The operands, as the types of `receivers`.
static InstructionList operands_for(Flattener *flattener, const Instruction *instruction,
                                    const InstructionList *receivers) {
    InstructionList operands = {0};
    EACH (receiver, *receivers)
        append(&operands, operand_as(flattener, instruction, receiver_index, receiver->type));
    return operands;
}

static Instruction *boxed_operands(Flattener *flattener, const Instruction *instruction) {
    InstructionList objects = {0};
    for (size_t i = 0; i < instruction->operands.count; i++)
        PUSH(objects, boxed(flattener, instruction, i));
    return emit_words(&flattener->builder, objects);
}

typedef struct {
    const Origin *origin;
    size_t count;
    Instance *cached;
} CallSite;

static Value *call_dynamic(CallSite *site, Value **arguments) {
    CallLink call_link = {current_call_link, site->origin, NULL};
    current_call_link = &call_link;
    Value *result = call_cached(&site->cached, arguments, site->count);
    current_call_link = call_link.caller;
    return result;
}

static InstructionList flatten_dynamic(Flattener *flattener, const Instruction *call) {
    static const Foreign dynamic = {"call_dynamic", (void (*)(void))call_dynamic, ANY_EFFECT, true};
    Instruction *site = ir_pointer(NEW(CallSite, call->origin, call->operands.count, NULL), "site");
    Instruction *result = emit_foreign(&flattener->builder, &dynamic, types.any,
                                       (Instruction *[]){site, boxed_operands(flattener, call)}, 2);
    return unboxed(flattener, result, call->type);
}

static InstructionList flatten_call(Flattener *flattener, const Instruction *call) {
    const UnboxedEntry *entry = unboxed_entry_of(call);
    if (!entry) return flatten_dynamic(flattener, call);
    InstructionList words = {0};
    for (size_t i = 1; i < call->operands.count; i++)
        if (entry->signature[i - 1] == 'o') PUSH(words, boxed(flattener, call, i));
        else append(&words, held(flattener, call->operands.items[i]));
    Builder *builder = &flattener->builder;
    Instruction *arguments[] = {emit_words(builder, words), ir_int((int64_t)words.count)};
    Foreign *foreign =
        NEW(Foreign, entry->name, (void (*)(void))entry->function, ANY_EFFECT, false);
    if (entry->gives_int) {
        foreign->address = (void (*)(void))entry->gives_int;
        return one(emit_foreign(builder, foreign, types.int64, arguments, 2));
    }
    return unboxed(flattener, emit_foreign(builder, foreign, types.any, arguments, 2), call->type);
}

static InstructionList flatten_resize(Flattener *flattener, const Instruction *resize) {
    Builder *builder = &flattener->builder;
    Block *outside = builder->block;
    Held vector = held(flattener, resize->operands.items[1]);
    Instruction *branch = resize_if_in_room(builder, vector, leaf(flattener, resize, 2));
    builder->block = branch->blocks[1];
    flatten_call(flattener, resize);
    ir_emit_jump(builder, IR_LEAVE, branch, NULL, 0);
    builder->block = outside;
    return vector.leaves;
}

static InstructionList flatten_guard(Flattener *flattener, const Instruction *barrier) {
    Held *operands = NEW_ARRAY(Held, barrier->operands.count + 1);
    EACH (operand, barrier->operands) operands[operand_index] = held(flattener, operand);
    return one(flatten_barrier(&flattener->builder, (Barrier)barrier->index, operands,
                               barrier->operands.count));
}

static InstructionList flatten_invoke(Flattener *flattener, const Instruction *invoke) {
    InstructionList operands = {0};
    EACH (type, invoke->instance->arguments->parameters)
        append(&operands, operand_as(flattener, invoke, type_index, type));
    Instruction *flat =
        ir_emit(&flattener->builder, IR_INVOKE, NULL, operands.items, operands.count);
    flat->instance = invoke->instance;
    EACH (part, layout_of(invoke->type)->leaves)
        ir_add_result(&flattener->builder, flat, part.type);
    return flat->results;
}

static Place field_place(Instruction *object, Type *type, size_t index) {
    MemoryRegion region = type->family->is_mutable ? REGION_FIELD : REGION_IMMUTABLE;
    return place_in_object(object, layout_of(type)->parts.items[index].offset, region);
}

static Instruction *allocate_object(Flattener *flattener, const Instruction *new) {
    Builder *builder = &flattener->builder;
    Instruction *type = ir_pointer(new->type, NULL);
    if (type_is_bit_array(new->type) && new->operands.count == type_fields(new->type)->count)
        return EMIT_FOREIGN(builder, bit_array_allocate, EFFECT_ALLOCATES, types.any, type,
                            boxed(flattener, new, 0));
    return EMIT_FOREIGN(builder, value_allocate, EFFECT_ALLOCATES, types.any, type);
}

static InstructionList flatten_new(Flattener *flattener, const Instruction *new) {
    Builder *builder = &flattener->builder;
    if (!new->type->is_concrete)
        return one(EMIT_FOREIGN(builder, tuple_new, EFFECT_ALLOCATES | EFFECT_READS, types.any,
                                boxed_operands(flattener, new),
                                ir_int((int64_t)new->operands.count)));
    bool is_inline = layout_of(new->type)->storage != STORED_AS_POINTER;
    InstructionList leaves = {0};
    if (!is_inline) PUSH(leaves, allocate_object(flattener, new));
    for (size_t i = 0; i < new->operands.count; i++) {
        Held field = operand_as(flattener, new, i, type_fields(new->type)->items[i]);
        if (is_inline) append(&leaves, field);
        else held_store(builder, field, field_place(leaves.items[0], new->type, i));
    }
    return leaves;
}

static InstructionList checked_load(Flattener *flattener, const Instruction *instruction,
                                    Place place) {
    Held value = held_load(&flattener->builder, instruction->type, place);
    if (ir_effects(instruction) & EFFECT_THROWS) held_require_defined(&flattener->builder, value);
    return value.leaves;
}

static InstructionList flatten_field(Flattener *flattener, const Instruction *field) {
    Held object = held(flattener, field->operands.items[0]);
    const Layout *layout = layout_of(object.type);
    if (layout->storage != STORED_AS_POINTER)
        return held_part(object, &layout->parts.items[field->index]).leaves;
    return checked_load(flattener, field,
                        field_place(object.leaves.items[0], object.type, field->index));
}

static Instruction *load_header(Flattener *flattener, const Instruction *instruction, Type *type,
                                size_t offset) {
    Place place = {
        leaf(flattener, instruction, 0), ir_int(0), {.offset = offset, .region = REGION_HEADER}};
    // Only a vector can change its size or move its data.
    if (unbox_int(instruction->operands.items[0]->type->parameters.items[1]->value) != 1)
        place.access.region = REGION_IMMUTABLE;
    return held_load(&flattener->builder, type, place).leaves.items[0];
}

static bool is_on_string(const Instruction *instruction) {
    return instruction->operands.items[0]->type == types.string;
}

static Place lane_place(Instruction *lanes, Instruction *index, Type *number) {
    Place lane = place_of_element(lanes, index, number, REGION_PRIVATE);
    lane.access.offset = LANES_OFFSET;
    return lane;
}

static Place element_place(Flattener *flattener, const Instruction *instruction) {
    if (is_on_string(instruction))
        return (Place){
            leaf(flattener, instruction, 0),
            leaf(flattener, instruction, 1),
            {.stride = 1, .offset = offsetof(String, bytes), .region = REGION_IMMUTABLE}};
    Type *element = instruction->operands.items[0]->type->parameters.items[0];
    if (!type_is_array(instruction->operands.items[0]->type))
        return lane_place(leaf(flattener, instruction, 0), leaf(flattener, instruction, 1),
                          element);
    Instruction *data = load_header(flattener, instruction, types.any, offsetof(Array, data));
    return place_of_element(data, leaf(flattener, instruction, 1), element, REGION_ELEMENT);
}

static InstructionList flatten_extent(Flattener *flattener, const Instruction *extent) {
    if (is_on_string(extent))
        return held_load(&flattener->builder, types.int64,
                         place_in_object(leaf(flattener, extent, 0), 0, REGION_IMMUTABLE))
            .leaves;
    size_t offset = extent->index ? offsetof(Array, size) + (extent->index - 1) * sizeof(int64_t)
                                  : offsetof(Array, length);
    return one(load_header(flattener, extent, types.int64, offset));
}

static void flatten_store(Flattener *flattener, const Instruction *store) {
    Type *object = store->operands.items[0]->type;
    if (store->op == IR_SET_ELEMENT) {
        Held value = operand_as(flattener, store, 2, object->parameters.items[0]);
        held_store(&flattener->builder, value, element_place(flattener, store));
    } else {
        Held value = operand_as(flattener, store, 1, type_fields(object)->items[store->index]);
        held_store(&flattener->builder, value,
                   field_place(leaf(flattener, store, 0), object, store->index));
    }
}

static InstructionList flatten_select(Flattener *flattener, const Instruction *select) {
    Held then = operand_as(flattener, select, 1, select->type),
         otherwise = operand_as(flattener, select, 2, select->type);
    InstructionList leaves = {0};
    EACH (part, then.leaves)
        PUSH(leaves, ir_emit_select(&flattener->builder, leaf(flattener, select, 0), part,
                                    otherwise.leaves.items[part_index]));
    return leaves;
}

static InstructionList flatten_scalar(Flattener *flattener, const Instruction *instruction) {
    InstructionList operands = {0};
    for (size_t i = 0; i < instruction->operands.count; i++)
        PUSH(operands, leaf(flattener, instruction, i));
    return one(ir_emit_copy(&flattener->builder, instruction, operands));
}

static InstructionList flatten_stack(Flattener *flattener, const Instruction *stack) {
    Instruction *object = ir_emit_copy(&flattener->builder, stack, stack->operands);
    object->type = types.any;
    held_store(&flattener->builder, (Held){types.any, one(ir_pointer(stack->type, NULL))},
               (Place){object, ir_int(0), {.region = REGION_PRIVATE}});
    return one(object);
}

static InstructionList flatten_lanes(Flattener *flattener, const Instruction *all) {
    Builder *builder = &flattener->builder;
    Type *number = all->operands.items[0]->type->parameters.items[0];
    Place first = lane_place(leaf(flattener, all, 0), ir_int(0), number);
    if (!all->type) {
        Instruction *filling = emit_splat(builder, leaf(flattener, all, 1), SUM_LANES);
        held_store(builder, (Held){number, one(filling)}, first);
        LAST(builder->block->instructions)->lanes = SUM_LANES;
        return (InstructionList){0};
    }
    Instruction *vector = held_load(builder, number, first).leaves.items[0];
    vector->lanes = SUM_LANES;
    Instruction *total = EMIT(builder, IR_GATHER, number, vector);
    total->index = all->index;
    return one(total);
}

static Instruction *flatten_address(Flattener *flattener, const Instruction *address) {
    if (type_is_array(address->operands.items[0]->type))
        return load_header(flattener, address, types.uint64, address->index);
    Builder *builder = &flattener->builder;
    Instruction *lanes = ir_emit_operation(
        builder, PRIMITIVE_ADD_INT,
        EMIT(builder, IR_ADDRESS, types.int64, leaf(flattener, address, 0)), ir_int(LANES_OFFSET));
    return ir_emit_primitive(builder, PRIMITIVE_CAST_NUMBER, types.uint64, &lanes);
}

static void make_variable(Instruction *read, void *context) {
    Flattener *flattener = context;
    if (read->op != IR_GET) return;
    Instruction *memory = ir_emit(&flattener->builder, IR_STACK, types.any, NULL, 0);
    memory->index = layout_of(read->type)->size / sizeof(uint64_t) + 1;
    flattener->variables[read->index] = (Held){read->type, one(memory)};
}

static InstructionList flatten_variable(Flattener *flattener, const Instruction *access) {
    Held variable = flattener->variables[access->index];
    Place place = {variable.leaves.items[0], ir_int(0), {.region = REGION_PRIVATE}};
    if (access->op == IR_GET) return held_load(&flattener->builder, variable.type, place).leaves;
    held_store(&flattener->builder, operand_as(flattener, access, 0, variable.type), place);
    return (InstructionList){0};
}

static InstructionList flatten_global(Flattener *flattener, const Instruction *global) {
    Builder *builder = &flattener->builder;
    Instruction *binding = ir_pointer(global->binding, global->binding->name);
    if (global->op == IR_GLOBAL)
        return unboxed(
            flattener,
            EMIT_FOREIGN(builder, binding_get, EFFECT_READS | EFFECT_THROWS, types.any, binding),
            global->type);
    EMIT_FOREIGN(builder, binding_assign, ANY_EFFECT, NULL, binding, boxed(flattener, global, 0));
    return (InstructionList){0};
}

static InstructionList flatten_plain(Flattener *flattener, const Instruction *instruction) {
    switch (instruction->op) {
    case IR_BARRIER: return flatten_guard(flattener, instruction);
    case IR_ARRAY:
        return !flattener->typed->is_element && resizes_plain_vector(instruction)
                   ? flatten_resize(flattener, instruction)
                   : flatten_call(flattener, instruction);
    case IR_CALL: return flatten_call(flattener, instruction);
    case IR_INVOKE: return flatten_invoke(flattener, instruction);
    case IR_NEW: return flatten_new(flattener, instruction);
    case IR_LANES: return flatten_lanes(flattener, instruction);
    case IR_STACK: return flatten_stack(flattener, instruction);
    case IR_FIELD: return flatten_field(flattener, instruction);
    case IR_ADDRESS: return one(flatten_address(flattener, instruction));
    case IR_EXTENT: return flatten_extent(flattener, instruction);
    case IR_ELEMENT:
        return checked_load(flattener, instruction, element_place(flattener, instruction));
    case IR_SET_ELEMENT:
    case IR_SET_FIELD: flatten_store(flattener, instruction); return (InstructionList){0};
    case IR_SELECT: return flatten_select(flattener, instruction);
    case IR_CONVERT: return operand_as(flattener, instruction, 0, instruction->type).leaves;
    case IR_ISA:
        return one(held_isa(&flattener->builder, held(flattener, instruction->operands.items[0]),
                            instruction->tested));
    case IR_GET:
    case IR_SET: return flatten_variable(flattener, instruction);
    case IR_GLOBAL:
    case IR_SET_GLOBAL: return flatten_global(flattener, instruction);
    case IR_RETURN: {
        Held result =
            operand_as(flattener, instruction, 0, flattener->typed->result_types.items[0]);
        return one(ir_emit(&flattener->builder, IR_RETURN, NULL, result.leaves.items,
                           result.leaves.count));
    }
    default: return flatten_scalar(flattener, instruction);
    }
}

// A leaf is named after its field: `z.re`.
static void name_leaves(Held value, Name name) {
    const Layout *layout = layout_of(value.type);
    if (!name || !value.leaves.count) return;
    if (layout->storage == STORED_AS_UNION) {
        name_leaves((Held){types.uint8, value.leaves}, intern(format("%s.tag", name)));
        EACH (member, layout->parts) name_leaves(held_part(value, &member), name);
    } else if (layout->storage == STORED_AS_FIELDS) {
        EACH (field, layout->parts) {
            Name own = type_field_name(value.type, field_index);
            name_leaves(
                held_part(value, &field),
                intern(own ? format("%s.%s", name, own) : format("%s.%zu", name, field_index + 1)));
        }
    } else if (!ir_is_literal(value.leaves.items[0]) && !value.leaves.items[0]->name) {
        value.leaves.items[0]->name = name;
    }
}

static void define(Flattener *flattener, const Instruction *value, InstructionList leaves) {
    flattener->leaves[value->id] = leaves;
    if (value->type) name_leaves((Held){value->type, leaves}, value->name);
}

// Knowing that an argument's header can be read lets a loop read it once, ahead of its checks.
static void note_readable_bytes(Held value) {
    const Layout *layout = layout_of(value.type);
    if (layout->storage == STORED_AS_FIELDS)
        EACH (field, layout->parts) note_readable_bytes(held_part(value, &field));
    if (layout->storage != STORED_AS_POINTER || !value.type->is_concrete) return;
    assert(value.leaves.count == 1);
    size_t rank =
        type_is_array(value.type) ? (size_t)unbox_int(value.type->parameters.items[1]->value) : 0;
    value.leaves.items[0]->index = type_is_array(value.type)
                                       ? sizeof(Array) + rank * sizeof(int64_t)
                                       : sizeof(Value) + layout->data_size;
}

static void flatten_block(Flattener *flattener, const Block *from, Block *to);

static void note_type_test(Instruction *instruction, void *found) {
    *(bool *)found |=
        instruction->op == IR_CONVERT &&
        layout_of(instruction->operands.items[0]->type)->storage == STORED_AS_POINTER &&
        !is_subtype(instruction->operands.items[0]->type, instruction->type);
}

static void flatten_label(Flattener *flattener, const Instruction *label) {
    Builder *builder = &flattener->builder;
    InstructionList operands = label->op == IR_IF
                                   ? one(leaf(flattener, label, 0))
                                   : operands_for(flattener, label, &label->blocks[0]->parameters);
    Instruction *flat = flattener->labels[label->id] =
        ir_emit_label(builder, label->op, operands.items, operands.count);
    flat->is_threaded = label->op == IR_LOOP && label->is_threaded;
    if (label->op == IR_LOOP) ir_walk(label->blocks[0], note_type_test, &flat->tests_types);
    for (size_t i = 0; i < 2 && label->blocks[i]; i++)
        flatten_block(flattener, label->blocks[i], flat->blocks[i]);
    EACH (result, label->results) {
        InstructionList leaves = {0};
        EACH (part, layout_of(result->type)->leaves)
            PUSH(leaves, ir_add_result(builder, flat, part.type));
        define(flattener, result, leaves);
    }
}

static void flatten_jump(Flattener *flattener, const Instruction *jump) {
    const Instruction *target = jump->target;
    InstructionList operands = operands_for(
        flattener, jump, jump->op == IR_LEAVE ? &target->results : &target->blocks[0]->parameters);
    ir_emit_jump(&flattener->builder, jump->op, flattener->labels[target->id], operands.items,
                 operands.count);
}

static void flatten_block(Flattener *flattener, const Block *from, Block *to) {
    Builder *builder = &flattener->builder;
    Block *outside = builder->block;
    builder->block = to;
    EACH (parameter, from->parameters) {
        InstructionList leaves = {0};
        EACH (part, layout_of(parameter->type)->leaves)
            PUSH(leaves, ir_add_parameter(builder, to, part.type, NULL));
        define(flattener, parameter, leaves);
        if (!outside) note_readable_bytes((Held){parameter->type, leaves});
    }
    if (!outside && flattener->typed->variables.count) ir_walk(from, make_variable, flattener);
    EACH (instruction, from->instructions) {
        builder->origin = instruction->origin;
        if (instruction->blocks[0]) flatten_label(flattener, instruction);
        else if (instruction->op == IR_LEAVE || instruction->op == IR_REPEAT)
            flatten_jump(flattener, instruction);
        else define(flattener, instruction, flatten_plain(flattener, instruction));
    }
    builder->block = outside;
}

IrFunction *flatten(const IrFunction *typed) {
    verify_after(typed, "inference");
    IrFunction *flat = ir_function_new(typed->name, IR_FLAT);
    flat->instance = typed->instance;
    EACH (part, layout_of(typed->result_types.items[0])->leaves)
        PUSH(flat->result_types, part.type);
    Flattener flattener = {{flat, NULL, NULL},
                           typed,
                           NEW_ARRAY(InstructionList, typed->id_count),
                           NEW_ARRAY(Instruction *, typed->id_count),
                           NEW_ARRAY(Held, typed->variables.count + 1)};
    flatten_block(&flattener, typed->body, flat->body);
    poll_before_calls(flat);
    verify_after(flat, "flatten");
    return flat;
}
