// Runs lowered IR abstractly: its variables become SSA values, and its loops run to a fixed point.
#include "core/infer/account/facts.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

static Instruction *set_flag(bool is_set) {
    static Instruction *flags[2];
    return flags[is_set] ? flags[is_set] : (flags[is_set] = ir_bool(is_set));
}

Activation *activation_new(Inference *inference, const IrFunction *code, const Instance *instance) {
    Activation *activation = NEW(Activation, .code = code, .instance = instance,
                                 .call_origin = inference->builder.origin,
                                 .values = NEW_ARRAY(Instruction *, code->id_count),
                                 .state = NEW_ARRAY(Instruction *, 2 * code->variables.count),
                                 .caller = inference->activation);
    for (size_t i = 0; i < code->variables.count; i++)
        activation->state[2 * i + 1] = set_flag(false);
    return activation;
}

static Instruction *operand(const Inference *inference, const Instruction *instruction,
                            size_t index) {
    Instruction *source = instruction->operands.items[index];
    if (source->op == IR_CONSTANT) return source;
    return narrowed(inference->facts, inference->activation->values[source->id]);
}

static void note_use(Instruction *instruction, void *uses) {
    if (instruction->op == IR_GET || instruction->op == IR_IS_SET)
        ((uint8_t *)uses)[instruction->index] |= VARIABLE_READ;
    if (instruction->op == IR_SET) ((uint8_t *)uses)[instruction->index] |= VARIABLE_SET;
    if (instruction->op == IR_UNSET) ((uint8_t *)uses)[instruction->index] |= VARIABLE_LOCAL;
}

uint8_t *variable_uses(const IrFunction *code, const Block *block) {
    uint8_t *uses = NEW_ARRAY(uint8_t, code->variables.count);
    ir_walk(block, note_use, uses);
    return uses;
}

static bool changes_world(const Instruction *instruction) {
    const Instruction *callee = instruction->op == IR_CALL ? instruction->operands.items[0] : NULL;
    return callee && callee->op == IR_CONSTANT && is_builtin(callee->constant) &&
           ((const Builtin *)callee->constant)->spec.purity == BUILTIN_CHANGES_WORLD;
}

static void note_obstacle(Instruction *instruction, void *found) {
    *(bool *)found |= changes_world(instruction);
}

bool needs_interpreter(const Block *block) {
    bool found = false;
    ir_walk(block, note_obstacle, &found);
    return found;
}

static void set_variable(Activation *activation, size_t index, Instruction *value) {
    activation->state[2 * index] = value;
    activation->state[2 * index + 1] = set_flag(value);
}

static bool is_users(const Activation *activation) {
    return !activation->instance || activation->instance->method->lambda->module != base_module;
}

static Instruction *walk_set(Inference *inference, const Instruction *instruction) {
    Activation *activation = inference->activation;
    Instruction *value = operand(inference, instruction, 0);
    if (!value->name && value->op != IR_CONSTANT && is_users(activation))
        value->name = activation->code->variables.items[instruction->index];
    set_variable(activation, instruction->index, value);
    handlers_note_set(inference, instruction->index, value);
    if (activation->hot) hot_loop_note_set(inference, instruction->index, value);
    return value;
}

static void require_defined(Inference *inference, Instruction *is_set, const char *raiser,
                            Name name) {
    if (is_set->op == IR_CONSTANT && unbox_bool(is_set->constant)) return;
    Instruction *call[] = {base_constant(raiser),
                           ir_constant(symbol_new(name ? name : intern("#")))};
    require(inference, is_set, call, COUNT(call));
}

static Instruction *walk_get(Inference *inference, size_t index) {
    Activation *activation = inference->activation;
    Instruction *value = activation->state[2 * index];
    Instruction *is_set = value ? activation->state[2 * index + 1] : ir_constant(box_bool(false));
    require_defined(inference, is_set, "unset_variable", activation->code->variables.items[index]);
    set_variable(activation, index, value);
    return value ? narrowed(inference->facts, value) : never();
}

static Instruction *walk_static(Inference *inference, size_t index) {
    const Instance *instance = inference->activation->instance;
    Type *value = instance_static(instance, index);
    require_defined(inference, ir_constant(box_bool(value != NULL)), "unset_static",
                    instance->method->lambda->static_parameters.items[index]);
    return value ? ir_constant(type_as_value(value)) : never();
}

Value *constant_binding(Binding *binding) {
    Binding *owner = binding_resolve(binding);
    binding->is_compiled_in = owner->is_compiled_in = true;
    return owner->is_constant ? binding_peek(owner) : NULL;
}

Instruction *infer_global(Inference *inference, Binding *binding) {
    Value *value = constant_binding(binding);
    if (value) return foresee_constant(inference, ir_constant(value));
    Type *declared = binding_resolve(binding)->declared_type;
    Instruction *global =
        ir_emit(&inference->builder, IR_GLOBAL, declared ? declared : types.any, NULL, 0);
    global->binding = binding;
    global->name = binding->name;
    return settle(inference, foresee_read(inference, global));
}

static void settle_deferred(Inference *inference, const Instruction *call) {
    Instruction **deferred = &inference->activation->values[call->deferred->id];
    InstructionList operands = {0};
    PUSH(operands, base_constant("before_keyword"));
    PUSH(operands, *deferred);
    for (size_t i = 0; i < call->operands.count; i++) PUSH(operands, operand(inference, call, i));
    account_expect(inference, call->deferred);
    *deferred = infer_call(inference, operands.items, operands.count);
}

// A tuple's type depends on its items, so `iterate` would box one for each element of this array.
static bool has_mixed_elements(const Type *type) {
    return type->is_concrete && type_is_array(type) && !type->parameters.items[0]->is_concrete;
}

// What is called in place of the callee, or NULL.
static Instruction *shortcut_for(const Inference *inference, const Instruction *call) {
    if (inference->account) return NULL;
    if (call->shortcut) return ir_constant(binding_get(call->shortcut));
    bool spares_tuple = call->is_loop_step && !inference->observe &&
                        has_mixed_elements(operand(inference, call, 1)->type);
    return spares_tuple ? base_constant("loop_step") : NULL;
}

static Instruction *walk_call(Inference *inference, const Instruction *call) {
    if (call->deferred) settle_deferred(inference, call);
    InstructionList operands = {0};
    if (call->through) PUSH(operands, ir_constant(binding_get(call->through)));
    Instruction *shortcut = shortcut_for(inference, call);
    if (shortcut) PUSH(operands, shortcut);
    for (size_t i = shortcut != NULL; i < call->operands.count; i++)
        PUSH(operands, operand(inference, call, i));
    account_expect(inference, call);
    Instruction *value = infer_call(inference, operands.items, operands.count);
    return call->site && !is_recording(inference) ? attach_site(inference, value, call->site)
                                                  : value;
}

static Instruction *walk_set_global(Inference *inference, const Instruction *lowered) {
    Instruction *value = operand(inference, lowered, 0);
    Instruction *write = EMIT(&inference->builder, IR_SET_GLOBAL, NULL, value);
    write->binding = lowered->binding;
    foresee_write(inference, write);
    return value;
}

static Instruction *walk_plain(Inference *inference, const Instruction *instruction) {
    Activation *activation = inference->activation;
    switch (instruction->op) {
    case IR_CALL: return walk_call(inference, instruction);
    case IR_GLOBAL: return infer_global(inference, instruction->binding);
    case IR_GET: return walk_get(inference, instruction->index);
    case IR_SET: return walk_set(inference, instruction);
    case IR_UNSET: set_variable(activation, instruction->index, NULL); return NULL;
    case IR_IS_SET: return activation->state[2 * instruction->index + 1];
    case IR_HAS_STATIC: return ir_bool(instance_static(activation->instance, instruction->index));
    case IR_STATIC: return walk_static(inference, instruction->index);
    case IR_SET_GLOBAL: return walk_set_global(inference, instruction);
    default: fatal("inference met `%s`", ir_op_name(instruction->op));
    }
}

static Instruction *walk_observed(Inference *inference, const Instruction *instruction) {
    if (!inference->observe || inference->activation->caller || inference->is_cold)
        return walk_plain(inference, instruction);
    InstructionList operands = {0};
    for (size_t i = 0; i < instruction->operands.count; i++)
        PUSH(operands, operand(inference, instruction, i));
    Instruction *value = walk_plain(inference, instruction);
    if (value) inference->observe(inference->observer, instruction, operands, value);
    return value;
}

Join *open_label(Inference *inference, const Instruction *lowered, IrOp op,
                 Instruction *condition) {
    Activation *activation = inference->activation;
    Join *join = join_open(inference, op, condition, activation);
    join->lowered = lowered;
    return join;
}

static Instruction *walk_labelled(Inference *inference, const Instruction *label,
                                  const Block *block) {
    Join *join = open_label(inference, label, IR_BLOCK, NULL);
    walk_block(inference, block);
    return join_close(inference, join);
}

Instruction **copy_state(const Activation *activation, Instruction *const *state) {
    return duplicate(state, state_size(activation) * sizeof(Instruction *));
}

static Instruction *walk_if(Inference *inference, const Instruction *branch) {
    Instruction *condition = as_condition(inference, operand(inference, branch, 0));
    if (is_dead(inference)) return never();
    bool is_decided = condition->op == IR_CONSTANT;
    if (is_decided && !account_takes_both(inference, branch))
        return walk_labelled(inference, branch, branch->blocks[!unbox_bool(condition->constant)]);
    Activation *activation = inference->activation;
    if (inference->open_branches && !activation->caller)
        map_put(inference->open_branches, branch, branch);
    Instruction **entry = activation->state;
    Join *join = open_label(inference, branch, IR_IF, condition);
    for (size_t i = 0; i < 2; i++) {
        inference->builder.block = join->label->blocks[i];
        inference->facts = join->facts;
        activation->state = copy_state(activation, entry);
        if (is_decided && !ir_is_bool(condition, i == 0)) rule_out(inference);
        assume(inference, condition, i == 0);
        walk_block(inference, branch->blocks[i]);
    }
    return join_close(inference, join);
}

// For each slot of the state that changes from one iteration to the next, its type on entry.
static Type **carried_types(Inference *inference, const Instruction *loop) {
    Activation *activation = inference->activation;
    const uint8_t *uses = variable_uses(activation->code, loop->blocks[0]);
    Type **carried = NEW_ARRAY(Type *, state_size(activation));
    for (size_t i = 0; i < activation->code->variables.count; i++) {
        if (uses[i] & VARIABLE_LOCAL) set_variable(activation, i, NULL);
        if ((uses[i] & (VARIABLE_SET | VARIABLE_LOCAL)) != VARIABLE_SET) continue;
        const Instruction *value = narrowed(inference->facts, activation->state[2 * i]);
        const Instruction *is_set = activation->state[2 * i + 1];
        carried[2 * i] = value ? value->type : types.bottom;
        if (is_set->op != IR_CONSTANT || !unbox_bool(is_set->constant))
            carried[2 * i + 1] = types.boolean;
    }
    // Types only grow while an outer loop is tried again. Starting afresh would be exponential.
    Type **earlier = map_get(&activation->carried, loop);
    for (size_t i = 0; earlier && i < state_size(activation); i++)
        if (carried[i] && earlier[i]) carried[i] = join_types(carried[i], earlier[i]);
    map_put(&activation->carried, loop, (void *)carried);
    return carried;
}

static void add_carried(Inference *inference, const Join *join, Type *const *carried) {
    Activation *activation = inference->activation;
    for (size_t i = 0; i < state_size(activation); i++) {
        if (!carried[i]) continue;
        Instruction *first = narrowed(inference->facts, activation->state[i]);
        PUSH(join->label->operands, first ? first : never());
        Name name = i % 2 ? NULL : activation->code->variables.items[i / 2];
        Instruction *parameter =
            ir_add_parameter(&inference->builder, join->label->blocks[0], carried[i], name);
        blame(inference, parameter, unknown_culprit(inference, first));
        activation->state[i] = carried[i] == types.bottom
                                   ? NULL
                                   : as_vague(inference, settle(inference, parameter),
                                              vague_culprit(inference, first));
    }
}

// For an account: each array that has had one size on every pass so far keeps that size.
static void assume_sizes(Inference *inference, Instruction *const *entry, const bool *keeps_size) {
    Activation *activation = inference->activation;
    for (size_t i = 0; i < state_size(activation); i++) {
        Instruction *alike = keeps_size[i] ? foresee_alike(inference, entry[i]) : NULL;
        if (alike)
            activation->state[i] = as_vague(inference, alike, vague_culprit(inference, entry[i]));
    }
}

// Returns whether a REPEAT has belied one of those sizes.
static bool drop_sizes(const Inference *inference, const Join *join, Instruction *const *entry,
                       bool *keeps_size) {
    bool has_dropped = false;
    for (size_t i = 0; i < state_size(join->activation); i++)
        EACH (edge, join->repeats) {
            if (!keeps_size[i] || are_foreseen_alike(inference, entry[i], edge.slots[i + 1]))
                continue;
            keeps_size[i] = false;
            has_dropped = true;
        }
    return has_dropped;
}

// Gives each REPEAT its operands. Returns whether one of them made a type wider.
static bool widen_carried(const Join *join, Type **carried) {
    bool has_grown = false;
    for (size_t i = 0; i < state_size(join->activation); i++) {
        if (!carried[i]) continue;
        EACH (edge, join->repeats) {
            Instruction *value = narrowed(edge.facts, edge.slots[i + 1]);
            PUSH(edge.jump->operands, value ? value : never());
            if (!value || is_subtype(value->type, carried[i])) continue;
            carried[i] = join_types(carried[i], value->type);
            has_grown = true;
        }
    }
    return has_grown;
}

static void discard_attempt(Inference *inference, const Join *join) {
    uint32_t first = join->label->id;
    for (Join *outer = join->outer; outer; outer = outer->outer) {
        while (outer->edges.count && LAST(outer->edges).jump->id > first) outer->edges.count--;
        while (outer->repeats.count && LAST(outer->repeats).jump->id > first)
            outer->repeats.count--;
    }
    Join *exit = join->activation->exit;
    while (exit->edges.count && LAST(exit->edges).jump->id > first) exit->edges.count--;
    join->activation->innermost = join->outer;
    join->outside->instructions.count--;
    inference->builder.block = join->outside;
    inference->builder.origin = join->label->origin;
    inference->facts = join->facts;
}

// Goes on behind a pass of an unrolled loop, if its one REPEAT ends the body.
static bool go_round_again(Inference *inference, Join *join, Block *body) {
    Edge again = join->repeats.items[0];
    if (join->repeats.count > 1 || LAST(body->instructions) != again.jump) return false;
    body->instructions.count--;
    join->repeats.count = 0;
    inference->builder.block = body;
    inference->facts = again.facts;
    join->activation->state = again.slots + 1;
    return true;
}

// The prelude works sizes out in short loops over dimensions, so an account runs those pass by
// pass. NULL, with nothing done, unless each pass only computes, and is sure to go on or to end.
static Instruction *unroll_loop(Inference *inference, const Instruction *loop) {
    enum { MOST_PASSES = 8 };
    if (map_get(&inference->foresight->learned->busy_loops, loop)) return NULL;
    Activation *activation = inference->activation;
    Instruction **entry = activation->state;
    size_t records = account_position(inference);
    activation->state = copy_state(activation, entry);
    Join *join = open_label(inference, loop, IR_BLOCK, NULL);
    Block *body = inference->builder.block;
    for (size_t pass = 0; pass < MOST_PASSES; pass++) {
        walk_block(inference, loop->blocks[0]);
        if (!join->repeats.count) return join_close(inference, join);
        if (join->edges.count || account_position(inference) != records ||
            ir_block_effects(body) & ~EFFECT_THROWS || !go_round_again(inference, join, body))
            break;
    }
    if (account_position(inference) != records || ir_block_effects(body) & EFFECT_WRITES)
        map_put(&inference->foresight->learned->busy_loops, loop, loop);
    discard_attempt(inference, join);
    account_rewind(inference, records);
    activation->state = entry;
    return NULL;
}

// The length of the tuple that a `for` goes through, if its items have too many types for one pass.
static size_t mixed_items(const Inference *inference, const Instruction *loop) {
    EACH (step, loop->blocks[0]->instructions) {
        if (step->op != IR_CALL || step->operands.count != 3 ||
            step->operands.items[0]->op != IR_GLOBAL ||
            binding_peek(step->operands.items[0]->binding) != base_value("iterate"))
            continue;
        const Instruction *collection = step->operands.items[1];
        if (collection->op != IR_CONSTANT && collection->id > loop->id) continue;
        Type *tuple = operand(inference, step, 1)->type, *item = types.bottom;
        if (!type_is_tuple(tuple) || !tuple->is_concrete) return 0;
        EACH (type, tuple->parameters) item = join_types(item, type);
        return type_is_exact(item) || is_split_union(item) ? 0 : tuple->parameters.count;
    }
    return 0;
}

// An account takes such a loop item by item. NULL, with nothing done, for any other.
static Instruction *unroll_items(Inference *inference, const Instruction *loop) {
    size_t items = mixed_items(inference, loop), records = account_position(inference);
    if (!items) return NULL;
    Activation *activation = inference->activation;
    Instruction **entry = activation->state;
    activation->state = copy_state(activation, entry);
    Join *join = open_label(inference, loop, IR_BLOCK, NULL);
    Block *body = inference->builder.block;
    for (size_t pass = 0; pass <= items; pass++) {
        walk_block(inference, loop->blocks[0]);
        if (!join->repeats.count) return join_close(inference, join);
        if (!go_round_again(inference, join, body)) break;
    }
    discard_attempt(inference, join);
    account_rewind(inference, records);
    activation->state = entry;
    return NULL;
}

Instruction *walk_loop(Inference *inference, const Instruction *loop) {
    Activation *activation = inference->activation;
    Instruction *unrolled =
        inference->account ? (is_users(activation) ? unroll_items : unroll_loop)(inference, loop)
                           : NULL;
    if (unrolled) return unrolled;
    Type **carried = carried_types(inference, loop);
    Instruction **entry = activation->state;
    bool *keeps_size = NEW_ARRAY(bool, state_size(activation));
    for (size_t i = 0; i < state_size(activation); i++)
        keeps_size[i] = carried[i] && foreseen_array(inference, entry[i]);
    size_t records = account_position(inference);
    for (Moment start = foresight_now(inference);;) {
        Moment pass = foresight_now(inference);
        activation->state = copy_state(activation, entry);
        Join *join = open_label(inference, loop, IR_LOOP, NULL);
        add_carried(inference, join, carried);
        assume_sizes(inference, entry, keeps_size);
        ir_emit(&inference->builder, IR_POLL, NULL, NULL, 0);
        join->label->is_threaded = loop->is_threaded && !inference->account;
        inference->threaded_loops += join->label->is_threaded;
        walk_block(inference, loop->blocks[0]);
        inference->threaded_loops -= join->label->is_threaded;
        bool is_stale = join->repeats.count && foresight_has_shrunk(inference, start, pass);
        is_stale |= drop_sizes(inference, join, entry, keeps_size);
        if (!widen_carried(join, carried) && !is_stale) return join_close(inference, join);
        discard_attempt(inference, join);
        account_rewind(inference, records);
    }
}

// NULL if the label lies outside the hot loop that is being compiled.
static Join *join_of(const Activation *activation, const Instruction *label) {
    Join *join = activation->innermost;
    while (join && join->lowered != label) join = join->outer;
    return join;
}

static void walk_terminator(Inference *inference, const Instruction *terminator) {
    Activation *activation = inference->activation;
    Instruction *value =
        terminator->operands.count ? operand(inference, terminator, 0) : ir_constant(nothing_value);
    Join *join = terminator->op == IR_RETURN ? NULL : join_of(activation, terminator->target);
    if (!join && activation->hot) hot_loop_exit(inference, terminator, value);
    else if (!join && !activation->exit) activation->result = value;
    else if (!join) join_leave(inference, activation->exit, value);
    else if (terminator->op == IR_REPEAT)
        PUSH(join->repeats, edge_new(inference, IR_REPEAT, join, value));
    else join_leave(inference, join, value);
}

bool is_throw(const Instruction *instruction) {
    static Binding *thrower, *error; // every call of every block is asked
    if (instruction->op != IR_CALL) return false;
    if (!thrower) thrower = module_binding(base_module, intern("throw"));
    if (!error) error = module_binding(base_module, intern("error"));
    const Instruction *callee = instruction->operands.items[0];
    Value *value = callee->op == IR_CONSTANT ? callee->constant : NULL;
    if (callee->op == IR_GLOBAL &&
        (callee->binding->name == thrower->name || callee->binding->name == error->name))
        value = constant_binding(callee->binding);
    return value && (value == binding_peek(thrower) || value == binding_peek(error));
}

// The position from which the block runs straight into a throw, or its length.
static size_t cold_from(const Block *block, size_t *throw_position) {
    size_t start = 0;
    EACH (instruction, block->instructions) {
        if (instruction->blocks[0]) start = instruction_index + 1;
        *throw_position = instruction_index;
        if (is_throw(instruction)) return start;
    }
    return *throw_position = block->instructions.count;
}

static Instruction *walk_label(Inference *inference, const Instruction *label) {
    if (label->op == IR_IF) return walk_if(inference, label);
    if (label->op == IR_TRY) return walk_try(inference, label);
    return label->op == IR_LOOP ? walk_loop(inference, label)
                                : walk_labelled(inference, label, label->blocks[0]);
}

static void walk_instruction(Inference *inference, const Instruction *instruction) {
    Activation *activation = inference->activation;
    if (instruction->op != IR_GLOBAL || !constant_binding(instruction->binding))
        inference->builder.origin =
            NEW(Origin, .span = instruction->origin ? instruction->origin->span : (Span){0},
                .method = activation->instance ? activation->instance->method : NULL,
                .caller = activation->call_origin);
    if (instruction->op == IR_UNREACHABLE) {
        stop(inference);
    } else if (ir_is_terminator(instruction)) {
        walk_terminator(inference, instruction);
    } else if (!instruction->blocks[0]) {
        activation->values[instruction->id] = walk_observed(inference, instruction);
    } else {
        Instruction *value = walk_label(inference, instruction);
        EACH (result, instruction->results) activation->values[result->id] = value;
    }
}

void walk_block(Inference *inference, const Block *block) {
    check_stack();
    size_t throw_position, cold = cold_from(block, &throw_position);
    // An account leaves out nothing that the user wrote.
    if (inference->account && is_users(inference->activation)) cold = throw_position;
    EACH (instruction, block->instructions) {
        if (is_dead(inference)) break;
        inference->is_cold = instruction_index >= cold;
        walk_instruction(inference, instruction);
        if (instruction_index == throw_position) stop(inference);
    }
    inference->is_cold = false;
}

bool is_straight(const Block *body) {
    EACH (instruction, body->instructions)
        if (instruction->blocks[0]) return false;
    return true;
}

Instruction *infer_code(Inference *inference, const IrFunction *code, const Instance *instance,
                        Instruction *const *operands, size_t count) {
    bool is_variadic = instance && instance->method->lambda->is_variadic;
    if (instance) instance->method->lambda->is_inferred = true;
    Activation *activation = activation_new(inference, code, instance);
    const InstructionList *parameters = &activation->code->body->parameters;
    size_t fixed = parameters->count - is_variadic;
    for (size_t i = 0; i < fixed; i++) activation->values[parameters->items[i]->id] = operands[i];
    if (is_variadic)
        activation->values[LAST(*parameters)->id] =
            infer_tuple(inference, operands + fixed, count - fixed);
    if (!is_straight(code->body)) activation->exit = join_open(inference, IR_BLOCK, NULL, NULL);
    inference->activation = activation;
    walk_block(inference, activation->code->body);
    inference->activation = activation->caller;
    inference->builder.origin = activation->call_origin;
    if (activation->exit) return join_close(inference, activation->exit);
    return activation->result ? activation->result : stop(inference);
}

Instruction *infer_inline(Inference *inference, const Instance *instance,
                          Instruction *const *operands, size_t count) {
    return infer_code(inference, instance_code(instance), instance, operands, count);
}
