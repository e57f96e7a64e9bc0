// The parameters of portable code. What it would read from an object, the caller reads for it.
//
//     getindex.(Ref(table), k)   =>   kernel(out, k, n, table.length, table)
#include "backends/portable/fields.h"
#include "backends/portable/internal.h"
#include "core/ir/passes.h"

const Input *portable_input(const Portable *portable, const Instruction *parameter) {
    if (parameter->op != IR_PARAMETER) return NULL;
    EACH (input, portable->inputs)
        if (input->parameter == parameter) return input;
    return NULL;
}

const Input *portable_output(const Portable *portable) {
    EACH (input, portable->inputs) {
        bool is_operand = input->kind == INPUT_ARGUMENT && input->argument.kind == ARGUMENT_POINTER;
        if (input->kind == INPUT_RESULT ||
            (is_operand && input->argument.position == portable->nest->plan->count))
            return input;
    }
    return NULL;
}

Input *add_input(Portable *portable, Input input, Type *type, const char *name) {
    IrFunction *function = portable->function;
    input.parameter = ir_add_parameter(&(Builder){function, function->body, NULL}, function->body,
                                       type, intern(name));
    PUSH(portable->inputs, duplicate(&input, sizeof input));
    return LAST(portable->inputs);
}

Type *leaf_type(Type *type, size_t leaf) {
    FieldPath path = path_to_leaf(type, leaf);
    return path.count ? LAST(path).type : type;
}

static const Input *owner_of(Portable *portable, const Instruction *pointer) {
    // A named constant is a C structure of the runtime.
    if (pointer->op != IR_CONSTANT || pointer->name || !pointer->constant)
        return portable_input(portable, pointer);
    Value *constant = pointer->constant;
    EACH (input, portable->inputs)
        if (input->constant == constant) return input;
    Input input = {.kind = INPUT_CONSTANT, .constant = constant, .object = constant->type};
    return add_input(portable, input, types.any, "table");
}

// These complete the input and return its name, or NULL if no caller could provide it.
static const char *describe_header(Input *input, const Type *type) {
    Name array = input->owner->parameter->name;
    if (input->offset == offsetof(Array, length)) return format("%s.length", array);
    if (input->offset >= offsetof(Array, size))
        return format("%s.size%zu", array,
                      (input->offset - offsetof(Array, size)) / sizeof(int64_t) + 1);
    input->element = input->owner->object->parameters.items[0];
    return input->offset == offsetof(Array, data) && type == types.any ? array : NULL;
}

static const char *describe_field(Input *input) {
    Type *object = input->owner->object;
    EACH (part, layout_of(object)->parts)
        EACH (leaf, layout_of(part.type)->leaves) {
            if (sizeof(Value) + part.offset + leaf.offset != input->offset) continue;
            input->object = leaf_type(part.type, leaf_index);
            Text name = {0};
            text_append(&name, input->owner->parameter->name);
            if (layout_of(object)->parts.count > 1)
                text_format(&name, ".%s", field_name(object, part_index));
            FieldPath path = path_to_leaf(part.type, leaf_index);
            EACH (field, path) text_format(&name, ".%s", field.name);
            return text_string(&name);
        }
    return NULL;
}

// A `Ref` is an array of one element, which the caller can open too.
static const char *describe_content(Input *input, const Instruction *load) {
    const Instruction *index = load->operands.items[1];
    if (!layout_has_pointers(layout_of(load->access->element)) || index->op != IR_CONSTANT ||
        unbox_int(index->constant) || input->owner->kind != INPUT_ARGUMENT)
        return NULL;
    input->object = leaf_type(load->access->element, load->access->leaf);
    FieldPath path = path_to_leaf(load->access->element, load->access->leaf);
    const char *name = input->owner->parameter->name;
    EACH (field, path) name = format("%s.%s", name, field.name);
    return name;
}

static const char *describe(Input *input, const Instruction *load) {
    Type *object = input->owner->object;
    if (load->access->element) return describe_content(input, load);
    if (!object || !object->is_concrete) return NULL;
    return type_is_array(object) ? describe_header(input, load->type) : describe_field(input);
}

// The caller finds out whether an object is undefined, when it reads from it.
static Instruction *lift_null_test(const Portable *portable, Instruction *test) {
    Input *input = (Input *)portable_input(portable, test->operands.items[0]);
    const Instruction *other = test->operands.items[1];
    if (!input || other->op != IR_CONSTANT || other->constant) return test;
    input->must_be_defined = true;
    return ir_bool(false);
}

static Instruction *lift(Builder *builder, Instruction *load, void *context) {
    (void)builder;
    Portable *portable = context;
    if (load->op == IR_SAME) return lift_null_test(portable, load);
    const Input *owner = load->op == IR_LOAD ? owner_of(portable, load->operands.items[0]) : NULL;
    if (!owner) return load;
    Input field = {.kind = INPUT_FIELD, .owner = owner, .offset = load->access->offset};
    const char *name = describe(&field, load);
    if (!name) return load;
    EACH (input, portable->inputs)
        if (input->owner == owner && input->offset == field.offset) return input->parameter;
    return add_input(portable, field, load->type, name)->parameter;
}

void lift_fields(Portable *portable) {
    rewrite(portable->function, lift, portable);
    simplify(portable->function);
}

static Instruction *add_offset(Builder *builder, Instruction *access, void *offsets) {
    if (access->op != IR_LOAD && access->op != IR_STORE) return access;
    Instruction **operands = access->operands.items, *offset = map_get(offsets, operands[0]);
    if (offset) operands[1] = ir_emit_operation(builder, PRIMITIVE_ADD_INT, offset, operands[1]);
    return access;
}

static bool may_go_backwards(const Portable *portable, const Input *array) {
    size_t position = array->argument.position;
    if (array->kind != INPUT_ARGUMENT || array->argument.kind != ARGUMENT_POINTER) return false;
    const Term *term = plan_term(portable->nest->plan, portable->nest->tree, position);
    if (term->kind == TERM_BITS || type_is_array(term->type)) return false;
    EACH (input, portable->inputs)
        if (input->argument.kind == ARGUMENT_STRIDE && input->argument.position == position)
            return true;
    return false;
}

void add_offsets(Portable *portable) {
    Map offsets = {0};
    EACH (array, portable->inputs) {
        if (!may_go_backwards(portable, array)) continue;
        const Input *offset = add_input(portable, (Input){.kind = INPUT_OFFSET, .owner = array},
                                        types.int64, format("%s.offset", array->parameter->name));
        map_put(&offsets, array->parameter, offset->parameter);
    }
    rewrite(portable->function, add_offset, &offsets);
}

static void note_use(Instruction *instruction, void *portable) {
    EACH (operand, instruction->operands) {
        Input *input = (Input *)portable_input(portable, operand);
        if (!input) continue;
        if (instruction->op == IR_STORE && !operand_index) input->is_written = true;
        else input->is_read = true;
    }
}

// A function keeps the numbers that it ignores, so that its signature follows the method's.
static bool is_needed(const Portable *portable, const Input *input) {
    if (input->is_read || input->is_written) return true;
    return !portable->nest && input->kind == INPUT_ARGUMENT && input->parameter->type != types.any;
}

void settle_inputs(Portable *portable) {
    ir_walk(portable->function->body, note_use, portable);
    InstructionList *parameters = &portable->function->body->parameters;
    parameters->count = 0;
    EACH (input, portable->inputs) {
        if (!is_needed(portable, input)) continue;
        portable->inputs.items[parameters->count] = input;
        PUSH(*parameters, input->parameter);
    }
    portable->inputs.count = parameters->count;
}
