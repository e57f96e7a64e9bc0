// Turns loops into axes of a device's grid, and a status into a flag in memory.
//
//     for i in 0:n { body }   =>   i = work_item(0); if n <= i { return }; body
//
// Where the grid may be shorter than the loop, a work item goes on in steps of the grid's length.
// A loop stays when its steps write the same element, so no two work items ever do.
#include "backends/portable/internal.h"
#include "core/ir/leaves.h"

static void choose_axes(Portable *portable) {
    const Nest *nest = portable->nest;
    const Plan *plan = nest->plan;
    if (plan->is_in_order && !plan->reduction) return;
    EACH (loop, nest->loops)
        if (portable->axes.count < GRID_AXES && nest_step(nest, plan->count, &loop) != STEP_NONE)
            PUSH(portable->axes, loop_index);
}

static void open_loop(Builder *builder, const Platform *platform, const Instruction *loop,
                      unsigned axis) {
    const Instruction *counter = loop->blocks[0]->parameters.items[0];
    Instruction *index = platform->work_item(builder, axis);
    index->name = counter->name;
    Builder beyond = emit_when(
        builder, ir_emit_operation(builder, PRIMITIVE_LE_INT, loop->operands.items[1], index));
    ir_emit(&beyond, IR_RETURN, NULL, NULL, 0);
    Map copies = {0};
    map_put(&copies, counter, index);
    ir_copy_body(builder, loop->blocks[0], &copies);
}

static void stride_loop(Builder *builder, const Platform *platform, const Instruction *loop,
                        unsigned axis) {
    const Instruction *counter = loop->blocks[0]->parameters.items[0];
    Instruction *first = platform->work_item(builder, axis);
    Instruction *stride = platform->grid_length(builder, axis);
    Instruction *label = ir_emit_label(builder, IR_LOOP, &first, 1);
    Builder inside = {builder->function, label->blocks[0], builder->origin};
    Instruction *index = ir_add_parameter(&inside, inside.block, types.int64, counter->name);
    Builder beyond = emit_when(
        &inside, ir_emit_operation(&inside, PRIMITIVE_LE_INT, loop->operands.items[1], index));
    ir_emit_jump(&beyond, IR_LEAVE, label, NULL, 0);
    Map copies = {0};
    map_put(&copies, counter, index);
    ir_copy_body(&inside, loop->blocks[0], &copies);
    Instruction *next = ir_emit_operation(&inside, PRIMITIVE_ADD_INT, index, stride);
    ir_emit_jump(&inside, IR_REPEAT, label, &next, 1);
}

static Instruction *open_axis(Builder *builder, Instruction *loop, void *context) {
    const Portable *portable = context;
    if (loop->op != IR_FOR) return loop;
    EACH (chosen, portable->axes) {
        if (portable->nest->loops.items[chosen].count != loop->operands.items[1]) continue;
        (portable->platform->grid_length ? stride_loop : open_loop)(builder, portable->platform,
                                                                    loop, (unsigned)chosen_index);
        return NULL;
    }
    return loop;
}

static Instruction *flag_failure(Builder *builder, Instruction *instruction, void *failed) {
    if (instruction->op == IR_RETURN) instruction->operands.count = 0;
    if (instruction->op != IR_CHECK) return instruction;
    Builder failing = emit_when(builder, instruction->operands.items[0]);
    held_store(&failing, held_constant(box_bits(types.int32, 1)),
               place_of_element(failed, ir_int(0), types.int32, REGION_OPERAND));
    ir_emit(&failing, IR_RETURN, NULL, NULL, 0);
    return NULL;
}

void spread_over_grid(Portable *portable) {
    const Input *failed = add_input(portable, (Input){.kind = INPUT_FAILED, .element = types.int32},
                                    types.any, "failed");
    portable->can_fail = ir_block_effects(portable->function->body) & EFFECT_THROWS;
    rewrite(portable->function, flag_failure, failed->parameter);
    portable->function->result_types.count = 0;
    choose_axes(portable);
    rewrite(portable->function, open_axis, portable);
}
