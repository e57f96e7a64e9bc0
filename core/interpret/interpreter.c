#include "core/interpret/interpreter.h"

#include "core/interpret/compiler.h"
#include "core/ir/liveness.h"
#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/options.h"
#include "core/object/pending.h"

// Heat is counted in interpreted calls. Code is compiled once interpreting it has taken about as
// long as compiling it will, which grows with its length.
enum { HOT = 60000, HEAT_OF_AN_INSTRUCTION = 8, FEW_ARGUMENTS = 8 };
// An operation on arrays takes milliseconds to compile, which for large ones saves little. Code
// that runs those waits so many times longer, unless one call is hot by itself.
enum { LARGE_PATIENCE = 32 };

Frame *current_frame;
CompiledTier compiled_tier;
CallWatcher *call_watcher;
const CallObserver *call_observer;

static uint64_t steps, last_step = UINT64_MAX;

uint64_t limit_steps(uint64_t count) {
    uint64_t left = last_step > steps ? last_step - steps : 0;
    last_step = count > UINT64_MAX - steps ? UINT64_MAX : steps + count;
    return left;
}

static inline void take_step(void) {
    if (++steps > last_step) request_interrupt();
}

static inline Value *operand(const Frame *frame, const Instruction *instruction, size_t index) {
    const Instruction *source = instruction->operands.items[index];
    return source->op == IR_CONSTANT ? source->constant : frame->values[source->id];
}

static const char *explain_world_age(const void *span) {
    Text note = {0};
    text_append(&note, "The method was defined after its caller had started. "
                       "To reach it from there, use `invokelatest`.\n");
    span_underline(&note, *(const Span *)span);
    return text_string(&note);
}

static noreturn void raise_failed_dispatch(Value **arguments, Type **given, size_t count) {
    if (!is_too_new(given, count)) raise_method_error(arguments, count);
    Value *fields[] = {arguments[0], tuple_new(arguments + 1, count - 1)};
    current_error = error_here(exception_new("MethodError", fields, COUNT(fields)));
    current_error.write_note = explain_world_age;
    current_error.note_context = duplicate(&current_error.span, sizeof(Span));
    raise_again();
}

static Instance *dispatch_values(Value **arguments, size_t count) {
    Type *few[FEW_ARGUMENTS] = {0};
    Type **given = count <= FEW_ARGUMENTS ? few : NEW_ARRAY(Type *, count);
    for (size_t i = 0; i < count; i++) given[i] = dispatch_type(arguments[i]);
    Instance *instance = dispatch(given, count);
    if (!instance) raise_failed_dispatch(arguments, given, count);
    return instance;
}

static inline bool still_applies(const Instance *instance, Value **arguments, size_t count) {
    if (!instance || instance->stamp != world_caches.stamp) return false;
    Type **expected = instance->arguments->parameters.items;
    for (size_t i = 0; i < count; i++)
        if (arguments[i]->type != expected[i] && dispatch_type(arguments[i]) != expected[i])
            return false;
    return true;
}

Value *call_cached(Instance **cache, Value **arguments, size_t count) {
    take_step();
    if (is_builtin(arguments[0])) return call_builtin(arguments[0], arguments + 1, count - 1);
    if (!still_applies(*cache, arguments, count)) *cache = dispatch_values(arguments, count);
    return call_instance(*cache, arguments, count);
}

Value *call(Value **arguments, size_t count) {
    return call_cached(&(Instance *){NULL}, arguments, count);
}

typedef struct {
    Value **arguments;
    size_t count;
    Value *result;
} PendingCall;

static void run_pending_call(void *context) {
    PendingCall *pending = context;
    pending->result = call(pending->arguments, pending->count);
}

Value *call_in_world(World world, Value **arguments, size_t count) {
    PendingCall pending = {arguments, count, NULL};
    run_in_world(world, run_pending_call, &pending);
    return pending.result;
}

static Value *make_call(const Instruction *lowered, Instance **cache, Value **arguments,
                        size_t count) {
    if (call_observer && origin_is_users(lowered->origin))
        return call_observer->call(call_observer->context, lowered, arguments, count);
    return call_cached(cache, arguments, count);
}

static void settle_deferred(Frame *frame, const Instruction *instruction) {
    Value **deferred = &frame->values[instruction->deferred->id];
    ValueList arguments = {0};
    PUSH(arguments, base_value("before_keyword"));
    PUSH(arguments, *deferred);
    for (size_t i = 0; i < instruction->operands.count; i++)
        PUSH(arguments, operand(frame, instruction, i));
    *deferred =
        make_call(instruction->deferred, &(Instance *){NULL}, arguments.items, arguments.count);
}

// `place` is a call that has returned, or the REPEAT of the round that began at `since`.
static void sweep_frame(const Frame *frame, const Instruction *place, Tick since) {
    IrFunction *code = (IrFunction *)frame->code;
    if (!code->live) code->live = live_slots(code, NULL);
    if (!code->live || frame->interceptor) return;
    Slots slots = code->live[place->id];
    Value *live[slots.count + 1];
    EACH (slot, slots) live[slot_index] = frame->values[slot];
    if (place->op == IR_REPEAT) sweep_round(frame->start, live, slots.count, since);
    else sweep_arrays(frame->start, live, slots.count);
}

static Value *run_call(Frame *frame, Instruction *instruction) {
    Tick before = nursery.clock;
    if (instruction->deferred && !frame->interceptor) settle_deferred(frame, instruction);
    size_t extra = instruction->through != NULL, count = instruction->operands.count + extra;
    Value *few[FEW_ARGUMENTS];
    Value **arguments = count <= FEW_ARGUMENTS ? few : NEW_ARRAY(Value *, count);
    arguments[0] = extra ? binding_get(instruction->through) : operand(frame, instruction, 0);
    for (size_t i = 1; i < count; i++) arguments[i] = operand(frame, instruction, i - extra);
    if (instruction->shortcut && !frame->interceptor && !call_observer && !call_watcher)
        arguments[0] = binding_get(instruction->shortcut);
    Value *result = frame->interceptor
                        ? frame->interceptor->call(frame->interceptor, instruction, arguments)
                        : make_call(instruction, &instruction->cached, arguments, count);
    if (call_watcher && origin_is_users(instruction->origin))
        call_watcher(arguments + extra, count - extra, result);
    if (instruction->site) result = site_attach(result, instruction->site);
    if (has_run_large_loop(before)) {
        frame->values[instruction->id] = result;
        sweep_frame(frame, instruction, before);
    }
    return result;
}

static bool may_run_compiled(const Instance *instance) {
    if (call_observer && (!instance || call_observer->needs_interpreter(call_observer->context,
                                                                        (Instance *)instance)))
        return false;
    return !call_watcher || (instance && instance->method->lambda->module == base_module &&
                             !type_mentions_user(instance->arguments));
}

// Each of these returns the terminator that is unwinding.
static const Instruction *run_block(Frame *frame, const Block *block);

static const Instruction *run_if(Frame *frame, const Instruction *branch) {
    Value *condition = operand(frame, branch, 0);
    if (condition->type != types.boolean) raise_not_boolean(condition);
    return run_block(frame, branch->blocks[unbox_bool(condition) ? 0 : 1]);
}

static const Instruction *run_loop(Frame *frame, Instruction *loop) {
    uint64_t cost = HOT + (uint64_t)HEAT_OF_AN_INSTRUCTION * frame->code->id_count;
    // A few rounds of a threaded loop may be all the work that there is.
    uint64_t patience = loop->hot || loop->is_threaded ? 0 : cost, start = steps;
    for (;;) {
        take_step();
        if (steps - start > patience) {
            const Instruction *exit =
                compiler_is_enabled() && may_run_compiled(frame->instance)
                    ? compiled_tier.run_loop(frame, loop, !patience && !loop->is_threaded)
                    : NULL;
            if (exit) return exit;
            start = steps;
            patience = 2 * patience + cost;
        }
        Tick round_start = nursery.clock;
        const Instruction *exit = run_block(frame, loop->blocks[0]);
        if (exit->op != IR_REPEAT || exit->target != loop) return exit;
        if (nursery.clock != round_start) sweep_frame(frame, exit, round_start);
        if (!loop->hot && has_run_large_loop(round_start) && patience < LARGE_PATIENCE * cost)
            patience = LARGE_PATIENCE * cost;
        check_stack();
    }
}

static const Instruction *run_try(Frame *frame, const Instruction *attempt) {
    unsigned open_tries = frame->open_tries++;
    Handler handler;
    if (TRY(&handler)) {
        const Instruction *exit = run_block(frame, attempt->blocks[0]);
        handler_pop(&handler);
        frame->open_tries = open_tries;
        return exit;
    }
    frame->open_tries = open_tries;
    handled_error = duplicate(&current_error, sizeof current_error);
    EACH (parameter, attempt->blocks[1]->parameters)
        frame->values[parameter->id] = current_error.exception;
    const Instruction *exit = run_block(frame, attempt->blocks[1]);
    handled_error = handler.handled_error;
    return exit;
}

static const Instruction *run_label(Frame *frame, Instruction *label) {
    switch (label->op) {
    case IR_IF: return run_if(frame, label);
    case IR_LOOP: return run_loop(frame, label);
    case IR_TRY: return run_try(frame, label);
    default: return run_block(frame, label->blocks[0]);
    }
}

static Value *static_value(const Instance *instance, size_t index) {
    Type *value = instance_static(instance, index);
    if (!value) raise_unset_static(instance->method->lambda->static_parameters.items[index]);
    return type_as_value(value);
}

static inline Value *run_plain(Frame *frame, Instruction *instruction) {
    switch (instruction->op) {
    case IR_CALL: return run_call(frame, instruction);
    case IR_GLOBAL:
        return instruction->binding->value && !instruction->binding->earlier
                   ? instruction->binding->value
                   : binding_get(instruction->binding);
    case IR_GET:
        if (!frame->variables[instruction->index])
            raise_unset_variable(frame->code->variables.items[instruction->index]);
        return frame->variables[instruction->index];
    case IR_SET: return frame->variables[instruction->index] = operand(frame, instruction, 0);
    case IR_UNSET: return frame->variables[instruction->index] = NULL;
    case IR_IS_SET: return box_bool(frame->variables[instruction->index] != NULL);
    case IR_HAS_STATIC: return box_bool(instance_static(frame->instance, instruction->index));
    case IR_STATIC: return static_value(frame->instance, instruction->index);
    case IR_SET_GLOBAL:
        binding_assign(instruction->binding, operand(frame, instruction, 0));
        return operand(frame, instruction, 0);
    default: fatal("the interpreter met `%s`", ir_op_name(instruction->op));
    }
}

static const Instruction *run_block(Frame *frame, const Block *block) {
    for (Instruction **next = block->instructions.items;; next++) {
        Instruction *instruction = *next;
        frame->call_link.origin = instruction->origin;
        if (instruction->blocks[0]) {
            const Instruction *exit = run_label(frame, instruction);
            if (exit->op != IR_LEAVE || exit->target != instruction) return exit;
            EACH (result, instruction->results) frame->values[result->id] = frame->carried;
        } else if (instruction->op >= IR_LEAVE && instruction->op <= IR_RETURN) {
            if (instruction->operands.count) frame->carried = operand(frame, instruction, 0);
            return instruction;
        } else {
            frame->values[instruction->id] = run_plain(frame, instruction);
        }
    }
}

static Value *run_function(const IrFunction *code, const Instance *instance, Value **arguments,
                           size_t count, Interceptor *interceptor) {
    size_t size = code->id_count + code->variables.count + 1;
    if ((uintptr_t)__builtin_frame_address(0) - size * sizeof(Value *) < stack_limit)
        raise_stack_or_interrupt();
    Value *registers[size];
    memset((void *)registers, 0, sizeof registers);
    Frame frame = {.caller = current_frame,
                   .call_link = {current_call_link, NULL, instance ? instance->method : NULL},
                   .code = code,
                   .instance = instance,
                   .values = registers,
                   .variables = registers + code->id_count,
                   .start = nursery.clock,
                   .interceptor = interceptor};
    const InstructionList *parameters = &code->body->parameters;
    size_t fixed = instance ? parameters->count - instance->method->lambda->is_variadic : 0;
    for (size_t i = 0; i < fixed; i++) registers[parameters->items[i]->id] = arguments[i];
    if (fixed < parameters->count)
        registers[LAST(*parameters)->id] = tuple_new(arguments + fixed, count - fixed);
    current_frame = &frame;
    current_call_link = &frame.call_link;
    run_block(&frame, code->body);
    current_frame = frame.caller;
    current_call_link = frame.call_link.caller;
    return frame.carried;
}

static bool is_due(const Instance *instance) {
    if (instance->is_uncompilable || !compiler_is_enabled()) return false;
    return instance->heat >= HOT ||
           (options.compile == COMPILE_ALL && instance->method->lambda->module != base_module);
}

static Value *known_callee(const Instruction *callee) {
    if (callee->op == IR_CONSTANT) return callee->constant;
    Binding *binding = callee->op == IR_GLOBAL && callee->binding->module == base_module
                           ? binding_resolve(callee->binding)
                           : NULL;
    return binding && binding->is_constant ? binding->value : NULL;
}

// The builtin to which the method only passes on its arguments, or NULL.
static Value *wrapped_builtin(const Lambda *lambda, const Block *body) {
    size_t length = body->instructions.count;
    const Instruction *call =
        length == 2 || length == 3 ? body->instructions.items[length - 2] : NULL;
    if (!call || call->op != IR_CALL || lambda->is_variadic ||
        call->operands.count != body->parameters.count ||
        LAST(body->instructions)->operands.items[0] != call ||
        (length == 3 && body->instructions.items[0] != call->operands.items[0]))
        return NULL;
    EACH (argument, call->operands)
        if (argument_index && argument != body->parameters.items[argument_index]) return NULL;
    Value *callee = known_callee(call->operands.items[0]);
    return callee && is_builtin(callee) ? callee : NULL;
}

static bool is_caller_compiled(void) {
    return current_frame && current_call_link != &current_frame->call_link;
}

static uint64_t heat_of_call(uint64_t spent, Tick start) {
    if (spent >= HOT || !has_run_large_loop(start)) return spent;
    // The caller has waited already.
    return is_caller_compiled() ? spent + HOT / 4 : 1 + spent / LARGE_PATIENCE;
}

Value *call_instance(Instance *instance, Value **arguments, size_t count) {
    if (instance->shortcut) return call_builtin(instance->shortcut, arguments + 1, count - 1);
    if (!instance->is_compiled && is_due(instance)) compiled_tier.compile(instance);
    if (instance->is_compiled && may_run_compiled(instance))
        return compiled_tier.call(instance, arguments);
    Lambda *lambda = instance->method->lambda;
    const IrFunction *code =
        lambda->code && !lambda->generate ? lambda->code : instance_code(instance);
    if (!instance->heat && lambda->module == base_module && !lambda->generate)
        instance->shortcut = wrapped_builtin(lambda, code->body);
    uint64_t start = steps;
    Tick clock = nursery.clock;
    Value *result = run_function(code, instance, arguments, count, NULL);
    // The loader's methods take in all that a package does at its top level, and only once.
    if (packages_loading) return result;
    uint64_t heat = instance->heat + heat_of_call(steps - start, clock);
    instance->heat = heat < HOT ? (uint32_t)heat : HOT;
    return result;
}

typedef struct {
    const IrFunction *code;
    Value *value;
} Statement;

static void run_top_level(void *context) {
    Statement *statement = context;
    statement->value = run_function(statement->code, NULL, NULL, 0, NULL);
}

Value *run_statement(IrFunction *code) {
    Statement statement = {code, NULL};
    run_in_world(latest_world, run_top_level, &statement);
    return statement.value;
}

Value *call_intercepted(const Instance *instance, Value *callee, Interceptor *interceptor) {
    return run_function(lambda_code(instance->method->lambda), instance, &callee, 1, interceptor);
}
