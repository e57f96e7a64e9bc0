#include "core/ir/loops/motion.h"

#include "core/ir/passes.h"

Motion motion_of(const Motions *motions, Instruction *value) {
    return ir_is_literal(value) ? (Motion){value, NULL} : motions->by_id[value->id];
}

static Builder *ahead(const Motions *motions) { return &motions->guards->builder; }

static bool is_word(const Type *type) { return type == types.int64 || type == types.uint64; }

static Instruction *as_int(const Motions *motions, Instruction *value) {
    return emit_conversion(ahead(motions), types.int64, value);
}

static bool is_overwritten(const Motions *motions, const Access *access) {
    EACH (store, motions->stores)
        if (store->access->region == access->region && store->access->offset == access->offset &&
            store->access->element == access->element)
            return true;
    return false;
}

// A field or a header can be read wherever there is an object, and an element only in bounds.
static bool can_run_ahead(const Motions *motions, const Instruction *instruction, bool is_reached) {
    if (instruction->op != IR_LOAD)
        return can_speculate(instruction) || (instruction->op == IR_PRIMITIVE && is_reached);
    return (is_reached || !instruction->access->stride) &&
           !is_overwritten(motions, instruction->access);
}

static Instruction *compute_ahead(const Motions *motions, const Instruction *instruction) {
    InstructionList operands = {0};
    EACH (operand, instruction->operands) PUSH(operands, motion_of(motions, operand).first);
    if (instruction->op == IR_PRIMITIVE)
        return ir_emit_primitive(ahead(motions), instruction->primitive, instruction->type,
                                 operands.items);
    if (instruction->op == IR_LOAD && !instruction->access->stride)
        guard_object(motions->guards, motion_of(motions, instruction->operands.items[0]).first);
    return ir_emit_copy(ahead(motions), instruction, operands);
}

// The remainder of an index goes up with it, and the stretch ends before it starts again from 0.
static Motion remainder_motion(const Motions *motions, Motion index, Motion period) {
    enum { SHORTEST_PERIOD = 16 };
    if (!moves_by_one(index) || period.step) return (Motion){0};
    Builder *builder = ahead(motions);
    bool is_literal = period.first->op == IR_CONSTANT;
    if (is_literal && unbox_int(period.first->constant) < SHORTEST_PERIOD) return (Motion){0};
    guard_condition(
        motions->guards,
        ir_emit_operation(builder, PRIMITIVE_LT_INT, period.first, ir_int(SHORTEST_PERIOD)), false);
    guard_comparison(motions->guards, PRIMITIVE_LT_INT, types.int64,
                     (Motion[]){index, {ir_int(0), NULL}}, false);
    Motion remainder = {ir_emit_operation(builder, PRIMITIVE_REM_INT, index.first, period.first),
                        index.step};
    guard_comparison(motions->guards, PRIMITIVE_LT_INT, types.int64, (Motion[]){remainder, period},
                     true);
    return remainder;
}

static Motion linear_motion(const Motions *motions, const Instruction *instruction) {
    if (instruction->op != IR_PRIMITIVE || !is_word(instruction->type)) return (Motion){0};
    Builder *builder = ahead(motions);
    Primitive primitive = instruction->primitive;
    Motion left = motion_of(motions, instruction->operands.items[0]),
           right = motion_of(motions, LAST(instruction->operands));
    if (primitives[primitive].group == GROUP_CAST) return left;
    if (primitive == PRIMITIVE_REM_INT && instruction->type == types.int64)
        return remainder_motion(motions, left, right);
    if (primitive == PRIMITIVE_NEG_INT)
        return (Motion){ir_emit_operation(builder, primitive, left.first, NULL),
                        ir_emit_operation(builder, primitive, left.step, NULL)};
    bool is_sum = primitive == PRIMITIVE_ADD_INT || primitive == PRIMITIVE_SUB_INT;
    bool is_scaled = (primitive == PRIMITIVE_MUL_INT && !(left.step && right.step)) ||
                     (primitive == PRIMITIVE_SHL_INT && !right.step);
    if (!is_sum && !is_scaled) return (Motion){0};
    left.first = as_int(motions, left.first);
    right.first = as_int(motions, right.first);
    if (!left.step) left.step = is_sum ? ir_int(0) : left.first;
    if (!right.step) right.step = is_sum ? ir_int(0) : right.first;
    return (Motion){ir_emit_operation(builder, primitive, left.first, right.first),
                    ir_emit_operation(builder, primitive, left.step, right.step)};
}

bool follow_instruction(Motions *motions, Instruction *instruction, bool is_reached) {
    Motion *motion = &motions->by_id[instruction->id];
    if (motion->first || !instruction->type) return motion->first;
    bool moves = false;
    EACH (operand, instruction->operands) {
        if (!motion_of(motions, operand).first) return false;
        moves |= motion_of(motions, operand).step != NULL;
    }
    ahead(motions)->origin = instruction->origin;
    if (moves) *motion = linear_motion(motions, instruction);
    else if (can_run_ahead(motions, instruction, is_reached))
        motion->first = compute_ahead(motions, instruction);
    return motion->first;
}

static void follow_block(Motions *motions, const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        Instruction *instruction = block->instructions.items[i];
        follow_instruction(motions, instruction, false);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            follow_block(motions, instruction->blocks[k]);
    }
}

// How much more `value` is than `parameter`, or NULL if that is not fixed.
static Instruction *excess(const Motions *motions, const Instruction *value,
                           const Instruction *parameter) {
    if (value == parameter) return ir_int(0);
    if (value->op != IR_PRIMITIVE ||
        (value->primitive != PRIMITIVE_ADD_INT && value->primitive != PRIMITIVE_SUB_INT))
        return NULL;
    bool is_swapped = value->primitive == PRIMITIVE_ADD_INT &&
                      is_fixed(motion_of(motions, value->operands.items[0]));
    Motion added = motion_of(motions, value->operands.items[!is_swapped]);
    Instruction *rest =
        is_fixed(added) ? excess(motions, value->operands.items[is_swapped], parameter) : NULL;
    if (!rest) return NULL;
    return ir_emit_operation(ahead(motions), value->primitive, rest, as_int(motions, added.first));
}

static void guard_same_bits(const Motions *motions, Instruction *left, Instruction *right) {
    Builder *builder = ahead(motions);
    if (scalar_kind(left->type) == SCALAR_FLOAT) {
        Type *bits = left->type == types.float64 ? types.uint64 : types.uint32;
        left = ir_emit_primitive(builder, PRIMITIVE_CAST_BITS, bits, &left);
        right = ir_emit_primitive(builder, PRIMITIVE_CAST_BITS, bits, &right);
    }
    guard_condition(motions->guards,
                    left->type == types.any
                        ? EMIT(builder, IR_SAME, types.boolean, left, right)
                        : ir_emit_operation(builder, PRIMITIVE_EQ_INT, left, right),
                    true);
}

static Motion round_before(const Motions *motions, Motion motion) {
    return (Motion){motion_at(ahead(motions), motion, ir_int(-1)), motion.step};
}

// select(driver == stop, ended, going)
static Course ending_course(const Motions *motions, const Instruction *next) {
    const Instruction *test = next->op == IR_SELECT ? next->operands.items[0] : NULL;
    if (!test || test->op != IR_PRIMITIVE || test->primitive != PRIMITIVE_EQ_INT ||
        next->operands.items[1]->op != IR_CONSTANT || next->operands.items[2]->op != IR_CONSTANT)
        return (Course){0};
    Motion driver = motion_of(motions, test->operands.items[0]),
           stop = motion_of(motions, test->operands.items[1]);
    if (!driver.step || !is_fixed(stop)) return (Course){0};
    return (Course){COURSE_ENDS, driver, as_int(motions, stop.first), next->operands.items[1],
                    NULL};
}

static Instruction *next_value(const Motions *motions, size_t parameter) {
    return LAST(motions->round->code->body->instructions)->operands.items[parameter];
}

// One that follows others, as an iterator's item follows its state, must be in step with them.
static bool follow_parameter(Motions *motions, size_t place) {
    const Instruction *parameter = motions->round->code->body->parameters.items[place];
    Instruction *first = motions->round->arguments.items[place], *next = next_value(motions, place);
    Instruction *step = is_word(parameter->type) ? excess(motions, next, parameter) : NULL;
    Motion motion = motion_of(motions, next);
    Course course = {.kind = COURSE_KNOWN};
    if (next == parameter || next->op == IR_UNDEFINED) {
        motion = (Motion){first, NULL};
    } else if (step) {
        motion = (Motion){as_int(motions, first), step};
    } else if (motion.first) {
        motion = round_before(motions, motion);
        guard_same_bits(motions, motion.step ? as_int(motions, first) : first, motion.first);
    } else {
        course = ending_course(motions, next);
        if (!course.kind) return false;
        motion = (Motion){next->operands.items[2], NULL};
        guard_same_bits(motions, first, motion.first);
        guard_arrival(motions->guards, course.driver, course.stop);
    }
    motions->by_id[parameter->id] = motion;
    motions->courses[place] = course;
    return true;
}

void follow_loaded(Motions *motions, size_t parameter) {
    const Instruction *load = next_value(motions, parameter);
    if (motions->courses[parameter].kind || load->op != IR_LOAD) return;
    bool is_at_end = false;
    EACH (instruction, motions->round->code->body->instructions) {
        bool may_store = instruction->op == IR_STORE || instruction->blocks[0];
        is_at_end = instruction == load || (is_at_end && !may_store);
    }
    Motion pointer = motion_of(motions, load->operands.items[0]),
           index = motion_of(motions, load->operands.items[1]);
    if (!is_at_end || !is_fixed(pointer) || !moves_by_one(index)) return;
    index = round_before(motions, index);
    Builder *builder = ahead(motions);
    guard_condition(motions->guards,
                    ir_emit_operation(builder, PRIMITIVE_LT_INT, index.first, ir_int(0)), false);
    Instruction *operands[] = {pointer.first, index.first};
    guard_same_bits(motions, motions->round->arguments.items[parameter],
                    ir_emit_copy(builder, load, (InstructionList){operands, 2, 2}));
    motions->courses[parameter] = (Course){.kind = COURSE_LOADED, .driver = index, .load = load};
}

static void list_stores(InstructionList *stores, const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        Instruction *instruction = block->instructions.items[i];
        if (instruction->op == IR_STORE) PUSH(*stores, instruction);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            list_stores(stores, instruction->blocks[k]);
    }
}

Motions find_motions(const Round *round, Guards *guards) {
    const IrFunction *code = round->code;
    size_t carried = code->result_types.count;
    Motions motions = {
        round, guards, NEW_ARRAY(Motion, code->id_count), NEW_ARRAY(Course, carried + 1), {0}};
    list_stores(&motions.stores, code->body);
    EACH (parameter, code->body->parameters)
        if (parameter_index >= carried)
            motions.by_id[parameter->id].first = round->arguments.items[parameter_index];
    for (bool has_grown = true; has_grown;) {
        follow_block(&motions, code->body);
        has_grown = false;
        for (size_t i = 0; i < carried; i++)
            has_grown |= !motions.courses[i].kind && follow_parameter(&motions, i);
    }
    return motions;
}
