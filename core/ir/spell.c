// The text of one value or operation.
#include "core/ir/printer.h"
#include "core/object/call.h"
#include "core/object/types/layout.h"
#include "core/syntax/spelling.h"

#include <inttypes.h>

static Spelling atom(const char *text) { return (Spelling){text, BINDS_ATOM}; }

const char *spell_function_name(Name name) { return name[0] == '#' ? "#anonymous" : name; }

static const char *constant_text(const Instruction *constant) {
    Value *value = constant->constant;
    if (constant->type == types.any && (constant->name || !value))
        return constant->name ? constant->name : "C_NULL";
    if (value->type == types.int64) return format("%" PRId64, unbox_int(value));
    if (value_is_type(value)) return type_text((Type *)value);
    if (value->type->family->is_closure) return spell_function_name(value->type->family->name);
    if (value->type == types.handle) return format("<%s>", ((Handle *)value)->kind);
    return ((String *)CALL_BASE("brief_text", value))->bytes;
}

static const char *fresh_name(Printer *printer, const Instruction *value) {
    Name name = value->name;
    // A kernel has a parameter for each mention of an operand.
    bool may_repeat = value->op == IR_PARAMETER && !printer->values[value->id].block;
    // A parameter may be called `1.0` or `x[1]`, which cannot take a suffix.
    if (!name || (!may_repeat && map_get(&printer->names, name) && name[measure_name(name)]))
        return format("%%%zu", ++printer->numbered);
    for (int k = 2; !may_repeat && map_get(&printer->names, name); k++)
        name = intern(format("%s_%d", value->name, k));
    map_put(&printer->names, name, name);
    return name;
}

static Spelling spelling_of(Printer *printer, const Instruction *value) {
    if (value->op == IR_UNDEFINED) return atom("undef");
    if (value->op == IR_CONSTANT) return atom(constant_text(value));
    Spelling *own = &printer->values[value->id].spelling;
    if (!own->text) *own = atom(fresh_name(printer, value));
    return *own;
}

const char *spell_value(Printer *printer, const Instruction *value) {
    return spelling_of(printer, value).text;
}

const char *spell_values(Printer *printer, const InstructionList *values, size_t first) {
    Text text = {0};
    for (size_t i = first; i < values->count; i++)
        text_format(&text, "%s%s", i > first ? ", " : "", spell_value(printer, values->items[i]));
    return text_string(&text);
}

static const char *operand(Printer *printer, const Instruction *user, size_t index, Binds least) {
    Spelling spelling = spelling_of(printer, user->operands.items[index]);
    return spelling.binds < least ? format("(%s)", spelling.text) : spelling.text;
}

static const char *argument(Printer *printer, const Instruction *user, size_t index) {
    return operand(printer, user, index, BINDS_COMPARISON);
}

const char *spell_atom(Printer *printer, const Instruction *user, size_t index) {
    return operand(printer, user, index, BINDS_ATOM);
}

static Spelling call_of(Printer *printer, const char *callee, const Instruction *call,
                        size_t first) {
    return atom(format("%s(%s)", callee, spell_values(printer, &call->operands, first)));
}

static const Spelling operators[PRIMITIVE_COUNT] = {
    [PRIMITIVE_ADD_INT] = {"+", BINDS_SUM},        [PRIMITIVE_ADD_FLOAT] = {"+", BINDS_SUM},
    [PRIMITIVE_SUB_INT] = {"-", BINDS_SUM},        [PRIMITIVE_SUB_FLOAT] = {"-", BINDS_SUM},
    [PRIMITIVE_MUL_INT] = {"*", BINDS_PRODUCT},    [PRIMITIVE_MUL_FLOAT] = {"*", BINDS_PRODUCT},
    [PRIMITIVE_DIV_INT] = {"÷", BINDS_PRODUCT},    [PRIMITIVE_DIV_FLOAT] = {"/", BINDS_PRODUCT},
    [PRIMITIVE_REM_INT] = {"%", BINDS_PRODUCT},    [PRIMITIVE_REM_FLOAT] = {"%", BINDS_PRODUCT},
    [PRIMITIVE_NEG_INT] = {"-", BINDS_PREFIX},     [PRIMITIVE_NEG_FLOAT] = {"-", BINDS_PREFIX},
    [PRIMITIVE_EQ_INT] = {"==", BINDS_COMPARISON}, [PRIMITIVE_EQ_FLOAT] = {"==", BINDS_COMPARISON},
    [PRIMITIVE_LT_INT] = {"<", BINDS_COMPARISON},  [PRIMITIVE_LT_FLOAT] = {"<", BINDS_COMPARISON},
    [PRIMITIVE_LE_INT] = {"<=", BINDS_COMPARISON}, [PRIMITIVE_LE_FLOAT] = {"<=", BINDS_COMPARISON},
    [PRIMITIVE_AND_INT] = {"&", BINDS_PRODUCT},    [PRIMITIVE_OR_INT] = {"|", BINDS_SUM},
    [PRIMITIVE_XOR_INT] = {"⊻", BINDS_SUM},        [PRIMITIVE_NOT_INT] = {"~", BINDS_PREFIX},
    [PRIMITIVE_SHL_INT] = {"<<", BINDS_SHIFT},     [PRIMITIVE_SHR_INT] = {">>", BINDS_SHIFT},
};

static Spelling infix(Printer *printer, const Instruction *instruction, Spelling sign) {
    const char *left =
        operand(printer, instruction, 0, sign.binds + (sign.binds == BINDS_COMPARISON));
    const char *right = operand(printer, instruction, 1, sign.binds + 1);
    return (Spelling){format("%s %s %s", left, sign.text, right), sign.binds};
}

static Sum operand_sum(Printer *printer, const Instruction *user, size_t index) {
    const Instruction *value = user->operands.items[index];
    if (value->op == IR_CONSTANT && value->type == types.int64) {
        int64_t constant = unbox_int(value->constant);
        if (constant == (int32_t)constant) return (Sum){NULL, constant};
    }
    if (!ir_is_literal(value)) {
        const Printed *own = &printer->values[value->id];
        if (own->sum.terms && (own->is_nested || value->op == IR_PARAMETER)) return own->sum;
    }
    return (Sum){operand(printer, user, index, BINDS_PRODUCT), 0};
}

static const char *sum_text(Sum sum) {
    if (!sum.terms) return format("%" PRId64, sum.constant);
    if (!sum.constant) return sum.terms;
    return format("%s %c %" PRId64, sum.terms, sum.constant < 0 ? '-' : '+', imaxabs(sum.constant));
}

static Spelling spell_sum(Printer *printer, const Instruction *addition) {
    Sum left = operand_sum(printer, addition, 0), right = operand_sum(printer, addition, 1);
    Sum sum = {left.terms ? left.terms : right.terms, left.constant + right.constant};
    if (left.terms && right.terms) sum.terms = format("%s + %s", left.terms, right.terms);
    printer->values[addition->id].sum = sum;
    const char *text = sum_text(sum);
    return (Spelling){text, strchr(text, ' ') ? BINDS_SUM : BINDS_ATOM};
}

static Spelling spell_primitive(Printer *printer, const Instruction *instruction) {
    Primitive primitive = instruction->primitive;
    const char *name = primitives[primitive].name;
    Spelling sign = operators[primitive];
    if (printer->function->level != IR_FLAT) return call_of(printer, name, instruction, 0);
    if (primitive == PRIMITIVE_ADD_INT && instruction->type == types.int64)
        return spell_sum(printer, instruction);
    if (primitive == PRIMITIVE_CAST_NUMBER)
        return call_of(printer, type_text(instruction->type), instruction, 0);
    if (primitive == PRIMITIVE_CAST_BITS)
        return atom(format("reinterpret(%s, %s)", type_text(instruction->type),
                           argument(printer, instruction, 0)));
    if (!sign.text)
        return call_of(printer, format("%.*s", (int)(strrchr(name, '_') - name), name), instruction,
                       0);
    if (sign.binds != BINDS_PREFIX) return infix(printer, instruction, sign);
    return (Spelling){format("%s%s", instruction->type == types.boolean ? "!" : sign.text,
                             operand(printer, instruction, 0, BINDS_ATOM)),
                      BINDS_PREFIX};
}

static const char *field_text(Type *type, size_t index) {
    Name name = type->kind == TYPE_DATA ? type_field_name(type, index) : NULL;
    return name ? format(".%s", name) : format("[%zu]", index + 1);
}

// The `.re` of `z[i].re`.
static const char *leaf_path(Type *type, size_t leaf) {
    const Layout *layout = layout_of(type);
    if (layout->storage == STORED_AS_SCALAR || layout->storage == STORED_AS_POINTER) return "";
    EACH (part, layout->parts) {
        if (leaf < part.first_leaf || leaf >= part.first_leaf + layout_of(part.type)->leaves.count)
            continue;
        return format("%s%s",
                      layout->storage == STORED_AS_UNION ? format(".%s", type_text(part.type))
                                                         : field_text(type, part_index),
                      leaf_path(part.type, leaf - part.first_leaf));
    }
    return ".tag";
}

static bool is_subscripted(const Instruction *access) {
    bool is_vector = access->lanes || (access->op == IR_STORE && access->operands.items[2]->lanes);
    return access->access->subscript && !is_vector;
}

bool shows_operand(const Printer *printer, const Instruction *instruction, size_t index) {
    switch (instruction->op) {
    case IR_LOAD:
    case IR_STORE: return index != 1 || !is_subscripted(instruction);
    case IR_CHECK: return index == 0;
    case IR_POLL: return false;
    case IR_RETURN: return !printer->function->is_kernel;
    default: return true;
    }
}

// Indices count from 0 in the IR, and from 1 in the text.
static const char *subscript_text(Printer *printer, const Instruction *access) {
    const Instruction *index = access->operands.items[1];
    size_t mask = access->op == IR_STORE ? 3 : 2;
    unsigned lanes = access->op == IR_STORE ? access->operands.items[2]->lanes : access->lanes;
    if (is_subscripted(access)) return access->access->subscript;
    bool is_run = lanes && !index->lanes;
    Sum first = operand_sum(printer, access, 1);
    first.constant += !is_run;
    const char *text = is_run ? format("%s + (1:%u)", sum_text(first), lanes) : sum_text(first);
    return access->operands.count > mask ? format("%s; %s", text, argument(printer, access, mask))
                                         : text;
}

static const char *place_text(Printer *printer, const Instruction *instruction) {
    const Access *access = instruction->access;
    const char *pointer = operand(printer, instruction, 0, BINDS_ATOM);
    if (access->element && access->stride)
        return format("%s[%s]%s", pointer, subscript_text(printer, instruction),
                      leaf_path(access->element, access->leaf));
    if (access->region == REGION_HEADER) {
        if (access->offset == offsetof(Array, data)) return format("pointer(%s)", pointer);
        if (access->offset == offsetof(Array, length)) return format("length(%s)", pointer);
        if (access->offset >= offsetof(Array, size))
            return format("size(%s, %zu)", pointer,
                          (access->offset - offsetof(Array, size)) / sizeof(int64_t) + 1);
    }
    return format("memory(%s, %zu)", pointer, access->offset);
}

static const char *global_text(const Instruction *instruction) {
    const Binding *binding = instruction->binding;
    const Source *source = instruction->origin ? instruction->origin->span.source : NULL;
    bool is_qualified = binding->module == base_module && !(source && source->is_prelude);
    return is_qualified ? format("Base.%s", binding->name) : binding->name;
}

static const char *variable_text(const Printer *printer, size_t index) {
    Name name = printer->function->variables.items[index];
    return name ? name : format("#%zu", index + 1);
}

static Spelling assignment(Printer *printer, const char *place, const Instruction *user,
                           size_t index) {
    return atom(format("%s = %s", place, argument(printer, user, index)));
}

static const char *field_place(Printer *printer, const Instruction *instruction) {
    return format("%s%s", operand(printer, instruction, 0, BINDS_ATOM),
                  field_text(instruction->operands.items[0]->type, instruction->index));
}

static const char *element_place(Printer *printer, const Instruction *instruction) {
    const char *array = argument(printer, instruction, 0);
    return format("%s[%s + 1]", array, argument(printer, instruction, 1));
}

static Spelling spell_call(Printer *printer, const Instruction *call) {
    // Flat code passes no callee, and a kernel, which has no signature, takes none.
    bool has_callee = printer->function->level != IR_FLAT &&
                      !(call->op == IR_INVOKE && !call->instance->method->signature);
    const char *callee =
        has_callee ? argument(printer, call, 0) : call->instance->method->lambda->name;
    const char *text = call_of(printer, callee, call, has_callee).text;
    if (printer->function->level != IR_TYPED) return atom(text);
    return atom(format("%s %s", call->op == IR_INVOKE ? "invoke" : "dynamic", text));
}

Spelling spell_operation(Printer *printer, const Instruction *instruction) {
    switch (instruction->op) {
    case IR_GET: return atom(variable_text(printer, instruction->index));
    case IR_SET:
        return assignment(printer, variable_text(printer, instruction->index), instruction, 0);
    case IR_IS_SET:
        return atom(format("@isdefined(%s)", variable_text(printer, instruction->index)));
    case IR_HAS_STATIC:
        return atom(format("isdefined(static_parameter(%zu))", instruction->index + 1));
    case IR_STATIC: return atom(format("static_parameter(%zu)", instruction->index + 1));
    case IR_GLOBAL: return atom(global_text(instruction));
    case IR_SET_GLOBAL:
        return assignment(printer, format("global %s", global_text(instruction)), instruction, 0);
    case IR_ARRAY:
    case IR_CALL:
    case IR_INVOKE: return spell_call(printer, instruction);
    case IR_FIELD: return atom(field_place(printer, instruction));
    case IR_SET_FIELD:
        return assignment(printer, field_place(printer, instruction), instruction, 1);
    case IR_ISA:
        return (Spelling){
            format("%s isa %s", argument(printer, instruction, 0), type_text(instruction->tested)),
            BINDS_COMPARISON};
    case IR_CONVERT: return atom(argument(printer, instruction, 0));
    case IR_ELEMENT: return atom(element_place(printer, instruction));
    case IR_SET_ELEMENT:
        return assignment(printer, element_place(printer, instruction), instruction, 2);
    case IR_EXTENT:
        return instruction->index ? atom(format("size(%s, %zu)", argument(printer, instruction, 0),
                                                instruction->index))
                                  : call_of(printer, "length", instruction, 0);

    case IR_PRIMITIVE: return spell_primitive(printer, instruction);
    case IR_SELECT: return call_of(printer, "ifelse", instruction, 0);
    case IR_SAME: return infix(printer, instruction, (Spelling){"===", BINDS_COMPARISON});
    case IR_POLL: return atom("check_interrupt()");
    case IR_LOAD: return atom(place_text(printer, instruction));
    case IR_STORE: return assignment(printer, place_text(printer, instruction), instruction, 2);
    case IR_STACK: return atom(format("stack_words(%zu)", instruction->index));
    case IR_FOREIGN:
        return call_of(printer, format("@ccall %s", instruction->foreign->name), instruction, 0);
    case IR_CHECK: return atom(format("%s && fail()", argument(printer, instruction, 0)));
    default: return call_of(printer, ir_op_name(instruction->op), instruction, 0);
    }
}
