#include "core/ir/outline.h"

#include "core/ir/leaves.h"

typedef struct {
    Outline *outline;
    const Instruction *given;
    Builder prologue;
    Instruction *words;
    Map copies;
} Outliner;

static Place word_at(Instruction *words, size_t index) {
    return place_of_element(words, ir_int((int64_t)index), types.any, REGION_PRIVATE);
}

static Instruction *load_word(Builder *builder, Instruction *words, size_t index, Type *type) {
    return held_load(builder, type, word_at(words, index)).leaves.items[0];
}

static void store_word(Builder *builder, Instruction *words, size_t index, Instruction *value) {
    held_store(builder, (Held){value->type, {&value, 1, 1}}, word_at(words, index));
}

static size_t word_for(Outliner *outliner, Instruction *value) {
    InstructionList *inputs = &outliner->outline->inputs;
    if (value == outliner->given) return 0;
    EACH (input, *inputs)
        if (input == value) return input_index;
    PUSH(*inputs, value);
    return inputs->count - 1;
}

static Instruction *copy_of(Outliner *outliner, Instruction *value) {
    Instruction *copy = ir_is_literal(value) ? value : map_get(&outliner->copies, value);
    if (copy) return copy;
    copy = load_word(&outliner->prologue, outliner->words, word_for(outliner, value), value->type);
    map_put(&outliner->copies, value, copy);
    return copy;
}

static bool is_exit(const Outliner *outliner, const Instruction *instruction) {
    bool is_jump = instruction->op == IR_LEAVE || instruction->op == IR_REPEAT;
    return instruction->op == IR_RETURN ||
           (is_jump && !map_get(&outliner->copies, instruction->target));
}

static void copy_exit(Outliner *outliner, Builder *builder, Instruction *exit) {
    EACH (operand, exit->operands)
        if (!ir_is_literal(operand))
            store_word(builder, outliner->words, operand_index, copy_of(outliner, operand));
    EMIT(builder, IR_RETURN, NULL, ir_int((int64_t)outliner->outline->exits.count));
    PUSH(outliner->outline->exits, exit);
}

static void copy_code(Outliner *outliner, InstructionList code, Block *to);

static void copy_instruction(Outliner *outliner, Builder *builder, const Instruction *old) {
    InstructionList operands = {0};
    EACH (operand, old->operands) PUSH(operands, copy_of(outliner, operand));
    Instruction *copy = ir_emit_copy(builder, old, operands);
    map_put(&outliner->copies, old, copy);
    if (old->op == IR_LEAVE || old->op == IR_REPEAT)
        copy->target = map_get(&outliner->copies, old->target);
    for (size_t k = 0; k < 2 && old->blocks[k]; k++) {
        EACH (parameter, old->blocks[k]->parameters) {
            Instruction *own = ir_add_parameter(builder, copy->blocks[k], parameter->type, NULL);
            own->lanes = parameter->lanes;
            map_put(&outliner->copies, parameter, own);
        }
        copy_code(outliner, old->blocks[k]->instructions, copy->blocks[k]);
    }
    EACH (result, old->results)
        map_put(&outliner->copies, result, copy->results.items[result_index]);
}

static void copy_code(Outliner *outliner, InstructionList code, Block *to) {
    EACH (old, code) {
        Builder builder = {outliner->prologue.function, to, old->origin};
        if (is_exit(outliner, old)) copy_exit(outliner, &builder, old);
        else copy_instruction(outliner, &builder, old);
    }
}

IrFunction *outline_code(Outline *outline, const IrFunction *host, InstructionList code,
                         const Instruction *given) {
    IrFunction *function = ir_function_new(host->name, IR_FLAT);
    PUSH(function->result_types, types.int64);
    if (given && !outline->inputs.count) PUSH(outline->inputs, NULL);
    assert(!given || !outline->inputs.items[0]);
    Outliner outliner = {outline, given, .prologue = {function, function->body, NULL}};
    outliner.words = ir_add_parameter(&outliner.prologue, function->body, types.any, NULL);
    Block rest = {0};
    copy_code(&outliner, code, &rest);
    EACH (instruction, rest.instructions) PUSH(function->body->instructions, instruction);
    return function;
}

size_t outline_words(const Outline *outline) {
    size_t count = outline->inputs.count + 1;
    EACH (exit, outline->exits)
        if (exit->operands.count > count) count = exit->operands.count;
    return count;
}

void emit_outline_inputs(Builder *builder, const Outline *outline, Instruction *words) {
    EACH (input, outline->inputs)
        if (input) store_word(builder, words, input_index, input);
}

static void emit_exit(Builder *builder, const Instruction *exit, Instruction *words) {
    InstructionList operands = {0};
    EACH (operand, exit->operands)
        PUSH(operands, ir_is_literal(operand)
                           ? operand
                           : load_word(builder, words, operand_index, operand->type));
    ir_emit_copy(builder, exit, operands);
}

void emit_outline_exits(Builder *builder, const Outline *outline, Instruction *words,
                        Instruction *exit) {
    for (size_t i = 0; i + 1 < outline->exits.count; i++) {
        Instruction *is_taken =
            ir_emit_operation(builder, PRIMITIVE_EQ_INT, exit, ir_int((int64_t)i));
        Instruction *branch = ir_emit_label(builder, IR_IF, &is_taken, 1);
        Builder arm = {builder->function, branch->blocks[0], builder->origin};
        emit_exit(&arm, outline->exits.items[i], words);
        arm.block = branch->blocks[1];
        ir_emit_jump(&arm, IR_LEAVE, branch, NULL, 0);
    }
    if (outline->exits.count) emit_exit(builder, LAST(outline->exits), words);
    else ir_emit(builder, IR_UNREACHABLE, NULL, NULL, 0);
}
