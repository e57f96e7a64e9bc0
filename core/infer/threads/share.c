#include "core/infer/threads/share.h"

#include "core/infer/threads/footprints.h"
#include "core/infer/threads/shared_loop.h"
#include "core/ir/leaves.h"
#include "core/ir/passes.h"

// A loop over a unit range, which carries nothing else:
//
//     loop (tag, i) { if tag != going { leave }; ...; repeat (i == last ? ended : going, i + 1) }
typedef struct {
    Instruction *loop;
    size_t tag;           // the place of that parameter; all others are counters
    Instruction *is_last; // the comparison
    Instruction *ended, *going;
    Instruction *first;
} RangeLoop;

typedef struct {
    const Instruction *value;
    size_t count;
} Mentions;

static void count_mentions(Instruction *instruction, void *context) {
    Mentions *mentions = context;
    bool jumps = instruction->op == IR_LEAVE || instruction->op == IR_REPEAT;
    mentions->count += jumps && instruction->target == mentions->value;
    EACH (operand, instruction->operands) mentions->count += operand == mentions->value;
}

static size_t mentions_in(const Instruction *loop, const Instruction *value) {
    Mentions mentions = {value, 0};
    ir_walk(loop->blocks[0], count_mentions, &mentions);
    return mentions.count;
}

static const Instruction *first_operand(const Instruction *value, Primitive primitive) {
    bool is_it = value->op == IR_PRIMITIVE && value->primitive == primitive;
    return is_it ? value->operands.items[0] : NULL;
}

static bool is_parameter(const Instruction *loop, const Instruction *value) {
    EACH (parameter, loop->blocks[0]->parameters)
        if (parameter == value) return true;
    return false;
}

// Whether the one way out is the test of the tag with which a round starts.
static bool leaves_only_at_end(const RangeLoop *range) {
    const Block *body = range->loop->blocks[0];
    const Instruction *tag = body->parameters.items[range->tag];
    EACH (branch, body->instructions) {
        if (!branch->blocks[0] && branch->op != IR_STORE) continue;
        const Instruction *test = branch->op == IR_IF ? branch->operands.items[0] : NULL;
        if (!test || first_operand(test, PRIMITIVE_EQ_INT) != tag) return false;
        bool tests_end = ir_same_value(test->operands.items[1], range->ended);
        if (!tests_end && !ir_same_value(test->operands.items[1], range->going)) return false;
        const Instruction *exit = branch->blocks[!tests_end]->instructions.items[0];
        return exit->op == IR_LEAVE && exit->target == range->loop &&
               mentions_in(range->loop, range->loop) == 2;
    }
    return false;
}

static bool find_range(RangeLoop *range, Instruction *loop) {
    const Instruction *repeat = LAST(loop->blocks[0]->instructions);
    if (repeat->op != IR_REPEAT || repeat->target != loop || loop->results.count) return false;
    *range = (RangeLoop){.loop = loop};
    EACH (next, repeat->operands) {
        Instruction *const *operands = next->operands.items;
        if (next->type == types.int64) {
            if (!is_parameter(loop, first_operand(next, PRIMITIVE_ADD_INT)) ||
                !ir_same_value(operands[1], ir_int(1)))
                return false;
            range->first = loop->operands.items[next_index];
        } else if (next->op == IR_SELECT && !range->is_last) {
            *range =
                (RangeLoop){loop, next_index, operands[0], operands[1], operands[2], range->first};
        } else {
            return false;
        }
    }
    return range->first && range->is_last && range->ended->op == IR_CONSTANT &&
           range->going->op == IR_CONSTANT && !ir_same_value(range->ended, range->going) &&
           is_parameter(loop, first_operand(range->is_last, PRIMITIVE_EQ_INT)) &&
           range->is_last->operands.items[0]->type == types.int64 && leaves_only_at_end(range);
}

// A copy of the loop that runs from one word to another. NULL if it may be left in another way.
static IrFunction *outline_part(Outline *outline, IrFunction *host, const RangeLoop *range) {
    Builder builder = {host, NEW_ARRAY(Block, 1), range->loop->origin};
    Instruction *first = ir_add_parameter(&builder, builder.block, types.int64, NULL),
                *last = ir_add_parameter(&builder, builder.block, types.int64, NULL);
    Map copies = {0};
    Instruction *loop = ir_copy_deep(&builder, range->loop, &copies);
    for (size_t i = 0; i < loop->operands.count; i++)
        loop->operands.items[i] = i == range->tag ? range->going : first;
    // The body may make the same comparison for reasons of its own.
    Builder inside = {host, loop->blocks[0], loop->origin};
    Instruction *repeat = inside.block->instructions.items[--inside.block->instructions.count];
    Instruction *counter = ir_mapped(&copies, range->is_last->operands.items[0]);
    repeat->operands.items[range->tag] =
        ir_emit_select(&inside, ir_emit_operation(&inside, PRIMITIVE_EQ_INT, counter, last),
                       range->ended, range->going);
    PUSH(inside.block->instructions, repeat);
    ir_emit(&builder, IR_RETURN, NULL, NULL, 0);
    PUSH(outline->inputs, first);
    PUSH(outline->inputs, last);
    IrFunction *part = outline_code(outline, host, builder.block->instructions, NULL);
    outline->inputs.items[WORD_OF_FIRST] = outline->inputs.items[WORD_OF_LAST] = NULL;
    return outline->exits.count == 1 ? part : NULL;
}

static void defer_failure(SharedLoop *shared, Block *block, size_t from) {
    IrFunction *part = shared->part.code;
    Outline outline = {0};
    Piece *failure = cut_piece(&outline, part, block, from);
    split_off_pieces(failure->code);
    PUSH(shared->failures, failure);
    if (outline_words(&outline) > shared->word_count) shared->word_count = outline_words(&outline);
    Builder builder = {part, block, NULL};
    emit_outline_inputs(&builder, &outline, part->body->parameters.items[0]);
    EMIT(&builder, IR_RETURN, NULL, ir_int((int64_t)shared->failures.count));
}

// Only the main thread can raise, so a part returns a status in its place.
static void defer_failures(SharedLoop *shared, Block *block) {
    size_t from = ir_doomed_from(block);
    if (from + 1 < block->instructions.count) defer_failure(shared, block, from);
    EACH (instruction, block->instructions) {
        if (instruction->op == IR_POLL) {
            instruction->checks_stack = false;
            PUSH(instruction->operands, ir_int(PART_INTERRUPTED));
        }
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            defer_failures(shared, instruction->blocks[k]);
    }
}

// Gives whether the loop has been run; NULL if it never can be.
static Instruction *emit_offer(Guards *guards, const RangeLoop *range, unsigned vector_bits) {
    Builder *builder = &guards->builder;
    EACH (start, range->loop->operands)
        guard_condition(guards,
                        ir_emit_operation(builder, PRIMITIVE_EQ_INT, start,
                                          start_index == range->tag ? range->going : range->first),
                        true);
    Survey survey = survey_new(range->loop, guards, range->first);
    Instruction *last = value_ahead(&survey, range->is_last->operands.items[1]);
    Outline outline = {0};
    IrFunction *part =
        last && find_footprints(&survey) ? outline_part(&outline, builder->function, range) : NULL;
    if (!part) return NULL;
    SharedLoop *shared = NEW(SharedLoop, .part.code = part, .word_count = outline_words(&outline),
                             .footprints = survey.footprints);
    speed_up_loops(part, vector_bits);
    defer_failures(shared, part->body);
    Instruction *words = ir_emit(builder, IR_STACK, types.any, NULL, 0);
    words->index = shared->word_count;
    emit_outline_inputs(builder, &outline, words);
    Instruction *arguments[] = {ir_pointer(shared, "shared_loop"), words,
                                emit_words(builder, survey.numbers), range->first, last};
    return emit_foreign(builder, PIECE_RUNNER(run_shared_loop), types.boolean, arguments,
                        COUNT(arguments));
}

// Emits nothing unless the loop can be shared. Once it has been, its tag says that it has ended.
static void share_loop(Builder *builder, Instruction *loop, unsigned vector_bits) {
    RangeLoop range;
    if (loop->tests_types || !find_range(&range, loop)) return;
    Builder aside = {builder->function, NEW_ARRAY(Block, 1), loop->origin};
    Instruction *label = ir_emit_label(&aside, IR_BLOCK, NULL, 0);
    Instruction **tag = &loop->operands.items[range.tag];
    aside.block = label->blocks[0];
    Guards guards = {aside, ir_emit_label(&aside, IR_BLOCK, NULL, 0), NULL};
    ir_emit_jump(&aside, IR_LEAVE, label, tag, 1);
    guards.builder.block = guards.refusal->blocks[0];
    Instruction *has_run = emit_offer(&guards, &range, vector_bits);
    if (!has_run) return;
    guard_condition(&guards, has_run, true);
    ir_emit_jump(&guards.builder, IR_LEAVE, label, &range.ended, 1);
    PUSH(builder->block->instructions, label);
    *tag = ir_add_result(builder, label, range.ended->type);
}

static void share_in(IrFunction *function, Block *block, unsigned vector_bits) {
    size_t doomed_from = ir_doomed_from(block);
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (label, old) {
        if (label->op == IR_LOOP && label->is_threaded && label_index < doomed_from)
            share_loop(&(Builder){function, block, label->origin}, label, vector_bits);
        for (size_t k = 0; k < 2 && label->blocks[k]; k++)
            share_in(function, label->blocks[k], vector_bits);
        PUSH(block->instructions, label);
    }
}

void share_threaded_loops(IrFunction *function, unsigned vector_bits) {
    share_in(function, function->body, vector_bits);
}
