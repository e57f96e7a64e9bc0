// Each function guards itself. It awaits an array before it touches an element, outside any loop
// that cannot add to the queue. It promotes what it stores, and sweeps after a large call and at
// the end of a round that has made an array.
#include "core/infer/barriers.h"

#include "core/infer/infer.h"
#include "core/ir/barrier.h"
#include "core/ir/liveness.h"
#include "core/object/builtin.h"
#include "core/object/nursery.h"

// More arrays than this are awaited all at once, and a call with more live values has no sweep.
enum { MOST_AWAITED = 3, MOST_LIVE = 32 };

enum { MAKES_ARRAYS = 1, QUEUES = 2, KNOWN = 4 };

static unsigned block_work(const Block *block, Map *seen);

static unsigned instance_work(const Instance *instance, Map *seen) {
    Inferred *inferred = instance->inferred;
    if (!inferred) return MAKES_ARRAYS | QUEUES;
    if (!inferred->code) return 0; // a kernel
    if (inferred->array_work & KNOWN) return inferred->array_work & ~KNOWN;
    if (map_get(seen, instance)) return 0;
    // What is found further down may lack the work of the cycle that it is in.
    bool is_first = !seen->pairs.count;
    map_put(seen, instance, instance);
    unsigned work = block_work(inferred->code->body, seen);
    if (is_first) inferred->array_work = work | KNOWN;
    return work;
}

static bool runs_unknown_code(const Instruction *call) {
    const Instruction *callee = call->operands.items[0];
    return callee->op != IR_CONSTANT || !is_builtin(callee->constant) ||
           ((const Builtin *)callee->constant)->spec.purity == BUILTIN_CALLS;
}

static unsigned array_operation_work(ArrayOperationKind kind) {
    if (kind == ARRAY_RESHAPE || kind == ARRAY_RESIZE) return 0;
    return kind == ARRAY_ALLOCATE ? MAKES_ARRAYS : QUEUES;
}

// `seen` is NULL at the start of a search.
static unsigned work_of(const Instruction *instruction, Map *seen) {
    switch (instruction->op) {
    case IR_ARRAY: return array_operation_work(instruction->array_operation->kind);
    case IR_CALL: return runs_unknown_code(instruction) ? MAKES_ARRAYS | QUEUES : 0;
    case IR_SET_GLOBAL: return QUEUES; // it may convert
    case IR_INVOKE: return instance_work(instruction->instance, seen ? seen : &(Map){0});
    default: break;
    }
    // What raises may have left work behind.
    unsigned work = instruction->op == IR_TRY ? QUEUES : 0;
    for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
        work |= block_work(instruction->blocks[k], seen);
    return work;
}

static unsigned block_work(const Block *block, Map *seen) {
    unsigned work = 0;
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++)
        work |= work_of(block->instructions.items[i], seen);
    return work;
}

// The array whose elements the instruction itself touches, or NULL.
static Instruction *touched_array(const Instruction *instruction) {
    bool touches = instruction->op == IR_ELEMENT || instruction->op == IR_SET_ELEMENT;
    Instruction *array = touches ? instruction->operands.items[0] : NULL;
    return array && may_lead_to_young(array->type) ? array : NULL;
}

// The arrays that are known to have no work in the queue.
typedef struct {
    bool has_all;
    size_t count;
    Instruction *arrays[MOST_AWAITED + 1];
} Ready;

static bool is_ready(const Ready *ready, const Instruction *array) {
    for (size_t i = 0; i < ready->count; i++)
        if (ir_same_value(ready->arrays[i], array)) return true;
    return ready->has_all;
}

static void add_array(Ready *ready, Instruction *array) {
    if (!is_ready(ready, array) && ready->count <= MOST_AWAITED)
        ready->arrays[ready->count++] = array;
}

typedef struct {
    Builder builder;
    Instruction **values; // by id
    const Slots *live;    // or NULL
    Instruction *start;
    Map round_starts; // by loop
} Guard;

static Instruction *emit_barrier(Guard *guard, Barrier barrier, InstructionList operands) {
    Instruction *emitted =
        ir_emit(&guard->builder, IR_BARRIER, barrier == BARRIER_CLOCK ? types.int64 : NULL,
                operands.items, operands.count);
    emitted->index = barrier;
    return emitted;
}

static Instruction *emit_clock(Guard *guard) {
    return emit_barrier(guard, BARRIER_CLOCK, (InstructionList){0});
}

// NULL stands for all.
static void await(Guard *guard, Ready *ready, Instruction *array) {
    if (ready->has_all || (array && is_ready(ready, array))) return;
    ready->has_all = !array || ready->count >= MOST_AWAITED;
    emit_barrier(guard, BARRIER_AWAIT, (InstructionList){&array, !ready->has_all, 1});
    if (!ready->has_all) add_array(ready, array);
}

typedef struct {
    Map inside;
    Ready outer, inner; // by where they are defined
} Touches;

static bool is_fresh(const Instruction *array) {
    return array->op == IR_ARRAY && array->array_operation->kind == ARRAY_ALLOCATE;
}

static void note_touch(Instruction *instruction, void *context) {
    Touches *touches = context;
    map_put(&touches->inside, instruction, instruction);
    EACH (result, instruction->results) map_put(&touches->inside, result, result);
    for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
        EACH (parameter, instruction->blocks[k]->parameters)
            map_put(&touches->inside, parameter, parameter);
    Instruction *array = touched_array(instruction);
    if (array && !map_get(&touches->inside, array)) add_array(&touches->outer, array);
    else if (array && !is_fresh(array)) add_array(&touches->inner, array);
}

// For code that adds nothing to the queue. Returns whether nothing in it has yet to await.
static bool await_ahead(Guard *guard, Ready *ready, InstructionList code, bool is_loop) {
    if (ready->has_all) return true;
    Touches touches = {0};
    ir_walk(&(Block){.instructions = code}, note_touch, &touches);
    if (touches.outer.count + touches.inner.count > MOST_AWAITED ||
        (is_loop && touches.inner.count))
        await(guard, ready, NULL);
    for (size_t i = 0; !touches.inner.count && i < touches.outer.count; i++)
        await(guard, ready, touches.outer.arrays[i]);
    return ready->has_all || !touches.inner.count;
}

// The first operand that the instruction may leave where no sweep would find it.
static size_t first_kept(const Instruction *instruction) {
    switch (instruction->op) {
    case IR_NEW:
        if (promotes_fields(instruction->type)) return 0;
        return SIZE_MAX;
    case IR_SET_FIELD:
    case IR_SET_ELEMENT: return 1;
    case IR_SET_GLOBAL: // these three guard themselves, and so does a method
    case IR_CALL:
    case IR_ARRAY:
    case IR_INVOKE: return SIZE_MAX;
    default: return ir_effects(instruction) & EFFECT_WRITES ? 0 : SIZE_MAX;
    }
}

static void promote_kept(Guard *guard, const Instruction *instruction) {
    for (size_t i = first_kept(instruction); i < instruction->operands.count; i++) {
        Instruction *operand = instruction->operands.items[i];
        if (!ir_is_literal(operand) && may_lead_to_young(operand->type))
            emit_barrier(guard, BARRIER_PROMOTE, (InstructionList){&operand, 1, 1});
    }
}

static void sweep(Guard *guard, Barrier barrier, const Instruction *place, Instruction *since) {
    InstructionList operands = {0};
    PUSH(operands, guard->start);
    PUSH(operands, since);
    EACH (slot, guard->live[place->id]) PUSH(operands, guard->values[slot]);
    emit_barrier(guard, barrier, operands);
}

static void guard_block(Guard *guard, Block *block, Ready ready, const Instruction *loop);

static void guard_label(Guard *guard, Ready *ready, Instruction *label, unsigned work) {
    Ready inside = {0};
    if (!(work & QUEUES)) {
        bool is_done =
            await_ahead(guard, ready, (InstructionList){&label, 1, 1}, label->op == IR_LOOP);
        inside = is_done ? (Ready){.has_all = true} : *ready;
    } else if (label->op == IR_IF || label->op == IR_BLOCK) {
        inside = *ready;
    }
    for (size_t k = 0; k < 2 && label->blocks[k]; k++)
        guard_block(guard, label->blocks[k], inside, label->op == IR_LOOP && work ? label : NULL);
    PUSH(guard->builder.block->instructions, label);
}

static void guard_plain(Guard *guard, Ready *ready, Instruction *instruction, bool may_sweep) {
    if (touched_array(instruction)) await(guard, ready, touched_array(instruction));
    promote_kept(guard, instruction);
    Instruction *round_start =
        instruction->op == IR_REPEAT ? map_get(&guard->round_starts, instruction->target) : NULL;
    if (round_start) sweep(guard, BARRIER_ROUND, instruction, round_start);
    may_sweep = may_sweep && guard->live && instruction->op != IR_SET_GLOBAL &&
                guard->live[instruction->id].count <= MOST_LIVE;
    Instruction *before = may_sweep ? emit_clock(guard) : NULL;
    PUSH(guard->builder.block->instructions, instruction);
    if (before) sweep(guard, BARRIER_SWEEP, instruction, before);
}

// `loop` is the block's own label, if its rounds are swept.
static void guard_block(Guard *guard, Block *block, Ready ready, const Instruction *loop) {
    Builder outside = guard->builder;
    size_t doomed_from = ir_doomed_from(block);
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    guard->builder.block = block;
    if (!outside.block) {
        guard->start = emit_clock(guard);
        if (!(block_work(&(Block){.instructions = old}, NULL) & QUEUES))
            ready.has_all = await_ahead(guard, &ready, old, false);
    }
    if (loop && guard->live) map_put(&guard->round_starts, loop, emit_clock(guard));
    EACH (instruction, old) {
        unsigned work = work_of(instruction, NULL);
        guard->builder.origin = instruction->origin;
        if (instruction->blocks[0]) guard_label(guard, &ready, instruction, work);
        else
            guard_plain(guard, &ready, instruction,
                        work & QUEUES && instruction_index < doomed_from);
        if (work & QUEUES) ready = (Ready){0};
    }
    guard->builder = outside;
}

static void note_values(Instruction *instruction, void *context) {
    Instruction **values = context;
    values[instruction->id] = instruction;
    EACH (result, instruction->results) values[result->id] = result;
    for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
        EACH (parameter, instruction->blocks[k]->parameters) values[parameter->id] = parameter;
}

// The function's own parameters are left out, since they are older than it.
static void find_live_values(Guard *guard, const IrFunction *function) {
    guard->values = NEW_ARRAY(Instruction *, function->id_count);
    ir_walk(function->body, note_values, (void *)guard->values);
    bool *is_wanted = NEW_ARRAY(bool, function->id_count);
    for (size_t id = 0; id < function->id_count; id++)
        is_wanted[id] = guard->values[id] && guard->values[id]->type &&
                        may_lead_to_young(guard->values[id]->type);
    guard->live = live_slots(function, is_wanted);
}

const IrFunction *with_barriers(const IrFunction *typed) {
    IrFunction *copy = ir_copy_function(typed);
    Guard guard = {.builder.function = copy};
    if (block_work(copy->body, NULL) & MAKES_ARRAYS) find_live_values(&guard, copy);
    guard_block(&guard, copy->body, (Ready){0}, NULL);
    return copy;
}
