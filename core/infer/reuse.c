#include "core/infer/reuse.h"

#include "core/infer/infer.h"
#include "core/infer/liveness.h"
#include "core/infer/tier.h"
#include "core/object/types/layout.h"

static bool calls(const Instruction *instruction, const char *builtin) {
    return instruction->op == IR_ARRAY &&
           strcmp(instruction->array_operation->builtin, builtin) == 0;
}

bool reuses_array(const Instruction *instruction) { return calls(instruction, "array_reuse"); }

static const Layout *element_layout(const Instruction *array) {
    return layout_of(array->type->parameters.items[0]);
}

// An array of pointers must start empty, and any other starts with whatever its memory held.
static bool makes_plain_array(const Instruction *instruction) {
    return calls(instruction, "array_new") && instruction->type->is_concrete &&
           type_is_array(instruction->type) && element_layout(instruction)->size &&
           !layout_has_pointers(element_layout(instruction));
}

static Instruction *emit_if_small(Builder *builder, Instruction *array) {
    Instruction *length = EMIT(builder, IR_EXTENT, types.int64, array);
    Instruction *longest = ir_int((int64_t)(LARGEST_REUSED / element_layout(array)->size));
    return EMIT(builder, IR_SELECT, types.any,
                ir_emit_operation(builder, PRIMITIVE_LE_INT, length, longest), array,
                ir_constant(nothing_value));
}

// The loop carries a queue of the source's latest arrays, newest first, and so does each label
// between the two.
typedef struct {
    IrFunction *typed;
    Instruction *loop, *source;
    InstructionList labels;
} Allocation;

static InstructionList use_spare(Builder *builder, Instruction *source, InstructionList spares) {
    source->operands.items[0] = base_constant("array_reuse");
    source->array_operation = array_operation_of(source->operands.items[0]->constant);
    PUSH(source->operands, LAST(spares));
    InstructionList next = {0};
    PUSH(next, emit_if_small(builder, source));
    for (size_t i = 0; i + 1 < spares.count; i++) PUSH(next, spares.items[i]);
    return next;
}

static bool lies_between(const Allocation *allocation, const Instruction *label) {
    EACH (between, allocation->labels)
        if (between == label) return true;
    return false;
}

static void carry_spares(const Allocation *allocation, Block *block, InstructionList spares) {
    Builder builder = {allocation->typed, block, allocation->source->origin};
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        PUSH(block->instructions, instruction);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            carry_spares(allocation, instruction->blocks[k], spares);
        if (instruction == allocation->source) {
            spares = use_spare(&builder, instruction, spares);
        } else if (lies_between(allocation, instruction)) {
            InstructionList results = {0};
            while (results.count < spares.count)
                PUSH(results, ir_add_result(&builder, instruction, types.any));
            spares = results;
        } else if (instruction->op == IR_REPEAT
                       ? instruction->target == allocation->loop
                       : instruction->op == IR_LEAVE &&
                             lies_between(allocation, instruction->target)) {
            EACH (spare, spares) PUSH(instruction->operands, spare);
        }
    }
}

static void reuse_at(const Allocation *allocation) {
    Block *body = allocation->loop->blocks[0];
    Builder builder = {allocation->typed, body, NULL};
    InstructionList spares = {0};
    for (unsigned count = arrays_in_use(allocation->typed, allocation->loop, allocation->source);
         count; count--) {
        PUSH(allocation->loop->operands, ir_constant(nothing_value));
        PUSH(spares, ir_add_parameter(&builder, body, types.any, intern("spare")));
    }
    if (spares.count) carry_spares(allocation, body, spares);
}

static void find_allocations(Allocation around, const Block *block) {
    InstructionList instructions = block->instructions; // a rewrite replaces the list
    EACH (instruction, instructions) {
        around.source = instruction;
        if (around.loop && makes_plain_array(instruction)) reuse_at(&around);
        if (!instruction->blocks[0]) continue;
        Allocation inside = around;
        if (instruction->op == IR_LOOP)
            inside = (Allocation){.typed = around.typed, .loop = instruction};
        else PUSH(inside.labels, instruction);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            find_allocations(inside, instruction->blocks[k]);
    }
}

void reuse_arrays(IrFunction *typed) {
    // Each array costs a walk of its loop, which is wasted on code that is never compiled.
    if (typed_cost(typed) <= LARGEST_COMPILED)
        find_allocations((Allocation){.typed = typed}, typed->body);
}
