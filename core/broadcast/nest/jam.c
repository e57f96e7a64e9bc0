// Where an outer loop folds column after column into the same elements, this takes several columns
// at a step. Each total is then loaded and stored once for them all, and memory is read in several
// streams, which hides the wait at the start of each. A total takes its elements in the same order.
//
//     for j, i: r[i] += A[i, j]
//  => for j step 4, i: r[i] = r[i] + A[i, j] + ... + A[i, j + 3]; and the old loops for the rest
#include "core/broadcast/nest/nest.h"
#include "core/ir/passes.h"
#include "core/object/types/layout.h"

enum { COLUMNS = 4, COSTLY = 24 }; // an element of that cost does not wait for memory

typedef struct {
    const Instruction *totals; // the pointer to them
    Map copies[COLUMNS];
} Jam;

static Instruction *counter_of(const Instruction *loop) {
    return loop->blocks[0]->parameters.items[0];
}

static Instruction *open_loop(Builder *builder, const Instruction *like, Instruction *start,
                              Instruction *stop, int64_t step) {
    Instruction *loop = ir_emit_label(builder, IR_FOR, (Instruction *[]){start, stop}, 2);
    loop->step = step;
    ir_add_parameter(builder, loop->blocks[0], types.int64, counter_of(like)->name);
    return loop;
}

static bool touches_total(const Jam *jam, const Instruction *step, IrOp op) {
    return step->op == op && step->operands.items[0] == jam->totals;
}

// Each column but the first takes the total from the one before, and only the last stores it.
static void jam_inner_loop(Builder *builder, Jam *jam, const Instruction *inner) {
    Instruction *loop = open_loop(builder, inner, ir_mapped(jam->copies, inner->operands.items[0]),
                                  ir_mapped(jam->copies, inner->operands.items[1]), inner->step);
    Builder inside = {builder->function, loop->blocks[0], NULL};
    Instruction *total = NULL;
    for (size_t k = 0; k < COLUMNS; k++) {
        Map *copies = &jam->copies[k];
        assert(!k || total); // in vectors, no branch hides the store
        map_put(copies, counter_of(inner), counter_of(loop));
        EACH (step, inner->blocks[0]->instructions) {
            if (k && touches_total(jam, step, IR_LOAD)) map_put(copies, step, total);
            else if (k + 1 < COLUMNS && touches_total(jam, step, IR_STORE))
                total = ir_mapped(copies, step->operands.items[2]);
            else if (step->op != IR_REPEAT) ir_copy_deep(&inside, step, copies);
        }
    }
    ir_emit_jump(&inside, IR_REPEAT, loop, NULL, 0);
}

static void take_groups_first(Builder *builder, Instruction *outer) {
    Instruction *rest =
        ir_emit_operation(builder, PRIMITIVE_AND_INT, outer->operands.items[1], ir_int(-COLUMNS));
    if (ir_same_value(rest, ir_int(0))) return;
    Instruction *loop = open_loop(builder, outer, ir_int(0), rest, COLUMNS);
    Builder inside = {builder->function, loop->blocks[0], NULL};
    Jam jam = {.totals = builder->function->body->parameters.items[0]};
    for (int64_t k = 0; k < COLUMNS; k++)
        map_put(&jam.copies[k], counter_of(outer),
                ir_emit_operation(&inside, PRIMITIVE_ADD_INT, counter_of(loop), ir_int(k)));
    EACH (step, outer->blocks[0]->instructions) {
        if (step->op == IR_FOR) jam_inner_loop(&inside, &jam, step);
        else if (step->op != IR_REPEAT)
            for (size_t k = 0; k < COLUMNS; k++) ir_copy_deep(&inside, step, &jam.copies[k]);
    }
    ir_emit_jump(&inside, IR_REPEAT, loop, NULL, 0);
    outer->operands.items[0] = rest;
}

// A kernel that has a status must say how far it has come.
static bool folds_columns(const Nest *nest) {
    const Plan *plan = nest->plan;
    return plan->reduction && !plan->has_accumulators && !plan->schedule && !plan->trace_level &&
           nest->lanes > 1 && nest->cost < COSTLY && !nest->folds_abreast &&
           !nest->function->result_types.count && nest->loops.count > 1 &&
           layout_of(plan->destination->element)->leaves.count == 1 &&
           nest_step(nest, plan->count, &nest->loops.items[0]) == STEP_UNIT &&
           nest_step(nest, plan->count, &nest->loops.items[1]) == STEP_NONE;
}

bool jam_columns(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    if (!folds_columns(nest)) return false;
    Block *outside =
        nest->loops.count > 2 ? nest->loops.items[2].label->blocks[0] : nest->function->body;
    InstructionList old = outside->instructions;
    outside->instructions = (InstructionList){0};
    Builder builder = {nest->function, outside, NULL};
    Instruction *outer = nest->loops.items[1].label;
    EACH (instruction, old) {
        if (instruction == outer) take_groups_first(&builder, outer);
        if (instruction != outer ||
            !ir_same_value(outer->operands.items[0], outer->operands.items[1]))
            PUSH(outside->instructions, instruction);
    }
    remove_dead_code(nest->function);
    return !ir_same_value(outer->operands.items[0], ir_int(0));
}
