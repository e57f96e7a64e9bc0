// Gives each innermost loop a fast way through the rounds in which nothing unusual can happen.
//
//     loop { body }   =>   loop { guards; vectors; lean rounds; body }
//
// The guards find the length of that *stretch*: how many rounds it is until an index is out of
// bounds, the loop ends or a poll is due. The body stays as it was, and takes whatever round comes
// next. So it alone raises and leaves, with all that came before done in order.
#include "core/ir/loops/vectors.h"
#include "core/ir/passes.h"

enum {
    MOST_ATTEMPTS = 4,
    COSTLIEST_ROUND = 2000,
    COST_OF_A_CHECK = 12, // a check is not worth a second copy of more work than this
    MOST_UNPOLLED_COST = 1 << 24,
    LONGEST_VECTOR_STEP = 256, // a stretch that a poll ends is a multiple of this
};

typedef struct {
    Instruction *label; // a BLOCK whose results are the loop's parameters after the stretch
    Guards guards;
    Round round;
    Motions motions;
    Lean lean;
} Stretch;

// The code stands in no block until it is known to be worth having.
static void open_stretch(Stretch *stretch, IrFunction *function, const Instruction *loop) {
    const InstructionList *parameters = &loop->blocks[0]->parameters;
    Builder builder = {function, NEW_ARRAY(Block, 1), loop->origin};
    stretch->label = ir_emit_label(&builder, IR_BLOCK, NULL, 0);
    EACH (parameter, *parameters)
        ir_add_result(&builder, stretch->label, parameter->type)->name = parameter->name;
    builder.block = stretch->label->blocks[0];
    Instruction *refusal = ir_emit_label(&builder, IR_BLOCK, NULL, 0);
    ir_emit_jump(&builder, IR_LEAVE, stretch->label, parameters->items, parameters->count);
    builder.block = refusal->blocks[0];
    size_t longest = MOST_UNPOLLED_COST / (block_cost(stretch->round.code->body) + 1);
    stretch->guards = (Guards){
        builder, refusal, ir_constant(box_bits(types.uint64, longest | (LONGEST_VECTOR_STEP - 1)))};
}

static bool plan_stretch(Stretch *stretch, IrFunction *function, const Instruction *loop) {
    Map usual = {0};
    for (size_t attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
        stretch->round = extract_round(loop, &usual);
        if (!stretch->round.code || block_cost(stretch->round.code->body) > COSTLIEST_ROUND)
            return false;
        open_stretch(stretch, function, loop);
        stretch->motions = find_motions(&stretch->round, &stretch->guards);
        stretch->lean = make_lean(&stretch->motions, &usual);
        if (stretch->lean.code)
            return stretch->lean.checks_spared &&
                   LAST(stretch->lean.code->body->instructions)->op == IR_RETURN;
    }
    return false;
}

static Progress emit_lean_rounds(Builder *builder, const Lean *lean, Progress start,
                                 Instruction *count) {
    Builder inside = *builder;
    Instruction *label = open_progress(&inside, start);
    Builder body = inside;
    Instruction *loop = open_counted(&body, start, count, 1);
    Progress now = progress_inside(loop);
    InstructionList next = emit_lean(&body, lean->code, lean, now.round, now.carried.items);
    ir_emit_jump(&body, IR_REPEAT, loop, next.items, next.count);
    leave_at_checks(builder->function, body.block, label, now);
    leave_with(&inside, label, (Progress){count, loop->results});
    return progress_after(label);
}

static Instruction *value_after_end(Builder *builder, const Course *course, Instruction *going,
                                    Instruction *rounds) {
    Instruction *last = ir_emit_operation(builder, PRIMITIVE_SUB_INT, rounds, ir_int(1));
    Instruction *has_ended = ir_emit_operation(
        builder, PRIMITIVE_AND_INT, ir_emit_operation(builder, PRIMITIVE_LT_INT, ir_int(0), rounds),
        ir_emit_operation(builder, PRIMITIVE_EQ_INT, motion_at(builder, course->driver, last),
                          course->stop));
    return ir_emit_select(builder, has_ended, course->ended, going);
}

// What a parameter that is not carried is after so many rounds.
static Instruction *value_after(Stretch *stretch, size_t place, Instruction *rounds) {
    Builder *builder = &stretch->guards.builder;
    const Course *course = &stretch->motions.courses[place];
    Instruction *parameter = stretch->round.code->body->parameters.items[place];
    Motion motion = motion_of(&stretch->motions, parameter);
    if (course->kind == COURSE_ENDS) return value_after_end(builder, course, motion.first, rounds);
    if (course->kind == COURSE_KNOWN)
        return motion.step
                   ? emit_conversion(builder, parameter->type, motion_at(builder, motion, rounds))
                   : motion.first;
    Instruction *operands[] = {motion_of(&stretch->motions, course->load->operands.items[0]).first,
                               motion_at(builder, course->driver, rounds)};
    return ir_emit_copy(builder, course->load, (InstructionList){operands, 2, 2});
}

static void emit_stretch(Stretch *stretch, const Vectors *vectors) {
    Builder *builder = &stretch->guards.builder;
    builder->origin = stretch->label->origin;
    size_t parameters = stretch->label->results.count;
    Progress progress = {.round = ir_int(0)};
    for (size_t i = 0; i < parameters; i++)
        if (!stretch->motions.courses[i].kind)
            PUSH(progress.carried, stretch->round.arguments.items[i]);
    if (vectors) guard_vectors(&stretch->guards, vectors);
    Instruction *count =
        ir_emit_operation(builder, PRIMITIVE_ADD_INT,
                          emit_conversion(builder, types.int64, stretch->guards.last), ir_int(1));
    // LLVM's strength reduction would work out all the guards' minima again for each loop.
    count = EMIT(builder, IR_OPAQUE, types.int64, count);
    if (vectors) progress = emit_vectors(builder, vectors, progress, count);
    progress = emit_lean_rounds(builder, &stretch->lean, progress, count);
    InstructionList after = {0};
    for (size_t i = 0, carried = 0; i < parameters; i++)
        PUSH(after, stretch->motions.courses[i].kind ? value_after(stretch, i, progress.round)
                                                     : progress.carried.items[carried++]);
    ir_emit_jump(builder, IR_LEAVE, stretch->label, after.items, after.count);
}

static void replace_operands(Instruction *instruction, void *replacements) {
    EACH (operand, instruction->operands)
        instruction->operands.items[operand_index] = ir_mapped(replacements, operand);
}

static void put_first(Block *body, Instruction *label) {
    Map replacements = {0};
    EACH (parameter, body->parameters)
        map_put(&replacements, parameter, label->results.items[parameter_index]);
    ir_walk(body, replace_operands, &replacements);
    InstructionList old = body->instructions;
    body->instructions = (InstructionList){0};
    PUSH(body->instructions, label);
    EACH (instruction, old) PUSH(body->instructions, instruction);
}

static bool add_stretch(IrFunction *function, Instruction *loop, unsigned vector_bits) {
    Stretch stretch;
    if (loop->tests_types || !plan_stretch(&stretch, function, loop)) return false;
    const Vectors *vectors = plan_vectors(function, &stretch.lean, vector_bits);
    size_t spared = (stretch.lean.checks_spared + 1) * COST_OF_A_CHECK;
    if (!vectors && block_cost(stretch.lean.code->body) > spared) return false;
    emit_stretch(&stretch, vectors);
    put_first(loop->blocks[0], stretch.label);
    return true;
}

static bool add_in(IrFunction *function, const Block *block, unsigned vector_bits) {
    bool has_added = false;
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        Instruction *label = block->instructions.items[i];
        if (!label->blocks[0]) continue;
        for (size_t k = 0; k < 2 && label->blocks[k]; k++)
            has_added |= add_in(function, label->blocks[k], vector_bits);
        if (label->op == IR_LOOP) has_added |= add_stretch(function, label, vector_bits);
    }
    return has_added;
}

void speed_up_loops(IrFunction *function, unsigned vector_bits) {
    while (unroll_short_loops(function)) simplify(function);
    if (add_in(function, function->body, vector_bits)) simplify(function);
}
