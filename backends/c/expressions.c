// Decides which values get a variable, and writes the rest where they are used.
//
// A value is written in place if it is used once, later in its own block, with no store between a
// load in it and that use, unless the user named it or the expression has grown long.
#include "backends/c/writer.h"

enum { LARGEST_EXPRESSION = 7 }; // in operations

typedef struct {
    const Block *block;
    unsigned stores; // before it
    unsigned size;
    bool reads;
} Definition;

typedef struct {
    Usage *usage;
    Definition *definitions; // by id
    unsigned stores;
} Planner;

static void mark_index(Usage *usage, Instruction *value, Name name) {
    if (value->op != IR_PRIMITIVE ||
        (value->primitive != PRIMITIVE_ADD_INT && value->primitive != PRIMITIVE_MUL_INT))
        return;
    if (usage[value->id].is_index) return;
    usage[value->id].is_index = true;
    if (!value->name) value->name = name;
    EACH (operand, value->operands) mark_index(usage, operand, name);
}

static void count_uses(Instruction *instruction, void *context) {
    Usage *usage = context;
    EACH (operand, instruction->operands)
        if (!ir_is_literal(operand)) usage[operand->id].uses++;
    bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    Instruction **operands = instruction->operands.items;
    if (instruction->op == IR_CHECK) mark_index(usage, operands[1], intern("position"));
    if (is_access && instruction->access->region == REGION_OPERAND)
        mark_index(usage, operands[1], intern(format("%s.at", operands[0]->name)));
}

static bool is_named_by_user(const Instruction *value) {
    return value->name && value->origin && is_users_span(value->origin->span);
}

// C gives a choice between small constants the type `int`, whatever it stands for.
static bool loses_type(const Instruction *value) {
    return value->op == IR_SELECT && scalar_width(value->type) == 64 &&
           scalar_kind(value->type) != SCALAR_FLOAT && ir_is_literal(value->operands.items[1]) &&
           ir_is_literal(value->operands.items[2]);
}

static void absorb(Planner *planner, const Instruction *user, const Instruction *value) {
    if (value->op != IR_PRIMITIVE && value->op != IR_SELECT && value->op != IR_LOAD) return;
    Definition *outer = &planner->definitions[user->id], *inner = &planner->definitions[value->id];
    if (planner->usage[value->id].uses != 1 || inner->block != outer->block ||
        is_named_by_user(value) || loses_type(value) ||
        (inner->reads && inner->stores != outer->stores) ||
        (inner->size && outer->size + inner->size > LARGEST_EXPRESSION))
        return;
    planner->usage[value->id].is_inline = true;
    outer->size += inner->size;
    outer->reads |= inner->reads;
}

static void plan_block(Planner *planner, const Block *block) {
    EACH (instruction, block->instructions) {
        bool is_operation = instruction->op == IR_PRIMITIVE || instruction->op == IR_SELECT;
        planner->definitions[instruction->id] = (Definition){
            block, planner->stores, is_operation && !planner->usage[instruction->id].is_index,
            instruction->op == IR_LOAD};
        EACH (operand, instruction->operands) absorb(planner, instruction, operand);
        planner->stores += instruction->op == IR_STORE;
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            plan_block(planner, instruction->blocks[i]);
    }
}

void plan_expressions(Writer *writer, const IrFunction *function) {
    writer->usage = NEW_ARRAY(Usage, function->id_count);
    ir_walk(function->body, count_uses, writer->usage);
    plan_block(&(Planner){writer->usage, NEW_ARRAY(Definition, function->id_count), 0},
               function->body);
}

Phrase use(Writer *writer, const Instruction *value) {
    if (ir_is_literal(value)) return c_number(writer, value->type, literal_bits(value));
    const Usage *usage = &writer->usage[value->id];
    return usage->is_inline ? computation(writer, value) : (Phrase){usage->name, ATOM, NULL};
}

const char *element_text(Writer *writer, const Instruction *access) {
    Instruction **operands = access->operands.items;
    return format("%s[%s]%s", use(writer, operands[0]).text, use(writer, operands[1]).text,
                  member_path(access->access->element, access->access->leaf));
}

static Phrase choice(Writer *writer, const Instruction *select) {
    const char *parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = enclosed(use(writer, select->operands.items[i]), LOGIC);
    return (Phrase){format("%s ? %s : %s", parts[0], parts[1], parts[2]), CHOICE, NULL};
}

Phrase computation(Writer *writer, const Instruction *instruction) {
    switch (instruction->op) {
    case IR_PRIMITIVE: return operation(writer, instruction);
    case IR_SELECT: return choice(writer, instruction);
    case IR_LOAD: return (Phrase){element_text(writer, instruction), ATOM, NULL};
    default:
        return (Phrase){format("%s(%s)", instruction->foreign->name,
                               use(writer, instruction->operands.items[0]).text),
                        ATOM, NULL};
    }
}

bool mentions(const Writer *writer, const Instruction *value, const Instruction *variable) {
    if (ir_is_literal(value)) return false;
    const Usage *usage = &writer->usage[value->id];
    if (!usage->is_inline) return usage->name == writer->usage[variable->id].name;
    EACH (operand, value->operands)
        if (mentions(writer, operand, variable)) return true;
    return false;
}
