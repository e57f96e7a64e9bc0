// Infers each instance once, and solves cycles of calls.
//
// A recursive call sees the result type found so far, which starts as Union{}. The outermost
// instance of the cycle is inferred again until that type stops growing, and all that was inferred
// from an earlier guess is dropped.
#include "core/infer/account/recorder.h"
#include "core/infer/formulas.h"
#include "core/infer/internal.h"
#include "core/ir/passes.h"
#include "core/object/error.h"

enum {
    FUEL = 100000,        // inlined calls and inferred instances for one root
    MOST_RECURSIONS = 40, // of one method, each with other types
    TYPE_GROWTH = 4,      // in levels, over the method's outermost use
};

static LIST(Instance *) active;    // being inferred, outermost first
static LIST(Instance *) tentative; // finished, on a guess about an active instance
// A pure builtin may start inference anew. What was active then is beyond its reach.
static size_t root_depth, fuel;

bool interrupts_end_inference;
size_t instructions_inferred;

bool spend_fuel(void) {
    if (!fuel || (interrupts_end_inference && interrupt_is_requested())) return false;
    fuel--;
    return true;
}

static bool is_runaway(const Instance *instance) {
    size_t uses = 0;
    EACH (outer, active) {
        if (outer->method != instance->method) continue;
        if (!uses++ && instance->arguments->depth > outer->arguments->depth + TYPE_GROWTH)
            return true;
    }
    return uses >= MOST_RECURSIONS;
}

void tidy_typed(IrFunction *function) {
    remove_dead_code(function);
    while (drop_unread_variables(function)) remove_dead_code(function);
    if (forward_fields(function)) remove_dead_code(function);
}

static IrFunction *build(Name name, Instruction *(*body)(Inference *, void *), void *context) {
    IrFunction *function = ir_function_new(name, IR_TYPED);
    Inference inference = {.builder = {function, function->body, NULL}};
    Instruction *result = body(&inference, context);
    bool returns = !is_dead(&inference);
    if (returns) EMIT(&inference.builder, IR_RETURN, NULL, result);
    PUSH(function->result_types, returns ? result->type : types.bottom);
    if (inference.account) return function; // its code is only a by-product
    tidy_typed(function);
    return function;
}

static Instruction *method_body(Inference *inference, void *context) {
    const Instance *instance = context;
    const InstructionList *declared = &instance_code(instance)->body->parameters;
    if (is_users_instance(instance)) inference->open_branches = &instance->inferred->open_branches;
    InstructionList parameters = {0};
    EACH (type, instance->arguments->parameters) {
        Name name =
            declared->items[type_index < declared->count ? type_index : declared->count - 1]->name;
        PUSH(parameters, infer_parameter(inference, type, name));
    }
    Instruction *result = infer_inline(inference, instance, parameters.items, parameters.count);
    instance->inferred->is_settled = !inference->wants_constants;
    return result;
}

static size_t cost_of(const Instruction *instruction) {
    enum { CALL_COST = 6, LOOP_COST = 20 };
    if (is_formula_call(instruction) && is_small_enough(instruction->instance))
        return instruction->instance->inferred->cost; // it may yet be inlined
    switch (instruction->op) {
    case IR_NEW:
    case IR_FIELD:
    case IR_CONVERT:
    case IR_BLOCK: return 0;
    case IR_ARRAY:
    case IR_CALL:
    case IR_INVOKE: return CALL_COST;
    case IR_LOOP: return LOOP_COST;
    default: return !ir_is_terminator(instruction);
    }
}

static void measure(Inferred *inferred, const Block *block) {
    size_t end = ir_doomed_from(block);
    for (size_t i = 0; i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        if (op == IR_INVOKE) {
            const Inferred *callee = instruction->instance->inferred;
            inferred->is_pure &= callee->is_pure && !callee->is_recursive;
            inferred->is_self_contained &= callee->is_self_contained && !callee->is_recursive;
        } else {
            inferred->is_pure &= !(ir_effects(instruction) & (EFFECT_WRITES | EFFECT_ALLOCATES));
            inferred->is_self_contained &= !(ir_effects(instruction) & EFFECT_ALLOCATES);
        }
        inferred->holds_loop |= op == IR_LOOP;
        inferred->cost += cost_of(instruction);
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            measure(inferred, instruction->blocks[k]);
    }
}

size_t typed_cost(const IrFunction *typed) {
    Inferred inferred = {0};
    measure(&inferred, typed->body);
    return inferred.cost;
}

bool typed_is_pure(const IrFunction *typed) {
    Inferred inferred = {.is_pure = true};
    measure(&inferred, typed->body);
    return inferred.is_pure;
}

static void drop_tentative(size_t kept) {
    while (tentative.count > kept) tentative.items[--tentative.count]->inferred = NULL;
}

static void note_try(Instruction *instruction, void *found) {
    *(bool *)found |= instruction->op == IR_TRY;
}

static void solve(Instance *instance, Inferred *inferred) {
    size_t earlier = tentative.count, depth = active.count + 1;
    PUSH(active, instance);
    Reliance *outer = current_reliance;
    current_reliance = &instance->reliance;
    IrFunction *code;
    for (;;) {
        inferred->cycle = depth;
        code = build(instance->method->lambda->name, method_body, instance);
        Type *guess = inferred->result;
        inferred->result = join_types(guess, code->result_types.items[0]);
        if (!inferred->is_recursive || inferred->result == guess) break;
        drop_tentative(earlier);
    }
    current_reliance = outer;
    active.count--;
    code->instance = instance;
    code->result_types.items[0] = inferred->result;
    inferred->code = code;
    instructions_inferred += code->id_count;
    ir_walk(code->body, note_try, &inferred->holds_try);
    inferred->is_pure = inferred->is_self_contained = !inferred->holds_try;
    measure(inferred, code->body);
    inferred->is_settled &= inferred->cycle >= depth && is_settled(code);
    PUSH(tentative, instance);
    size_t start = inferred->cycle < depth ? inferred->cycle : 0;
    for (size_t i = earlier; i < tentative.count; i++) tentative.items[i]->inferred->cycle = start;
    if (!start) tentative.count = earlier;
}

// An active instance has no code yet, and its own depth is where its cycle starts at the latest.
static size_t cycle_start(const Instance *instance) {
    EACH (outer, active)
        if (outer == instance) return outer_index + 1;
    return instance->inferred->cycle;
}

static void generate_code(void *instance) { instance_code(instance); }

// A generator that fails will do so again if the call is reached, and an interrupt will be raised
// once inference is over.
bool has_code(Instance *instance) {
    if (!instance->method->lambda->generate) return true;
    Handler handler;
    if (TRY(&handler)) {
        run_interruptibly(generate_code, instance);
        handler_pop(&handler);
        return true;
    }
    if (&current_error.exception->type->header == base_value("InterruptException"))
        request_interrupt();
    return false;
}

const Inferred *infer_callee(Instance *instance) {
    rely_on(&instance->reliance);
    if (!instance->inferred) {
        if (is_runaway(instance) || !spend_fuel()) return NULL;
        bool is_opaque = !has_code(instance) || needs_interpreter(instance_code(instance)->body);
        instance->inferred = NEW(Inferred, .result = is_opaque ? types.any : types.bottom);
        if (!is_opaque) solve(instance, instance->inferred);
    }
    Inferred *inferred = instance->inferred;
    if (!inferred->cycle) return inferred;
    size_t start = cycle_start(instance);
    if (start <= root_depth) return NULL;
    if (!inferred->code) inferred->is_recursive = true;
    Inferred *caller = LAST(active)->inferred;
    if (start < caller->cycle) caller->cycle = start;
    return inferred;
}

typedef struct {
    Name name;
    Instruction *(*body)(Inference *inference, void *context);
    void *context;
    Reliance *reliance;
    IrFunction *function;
} Root;

static void run_root(void *context) {
    Root *root = context;
    size_t outer_depth = root_depth, earlier = tentative.count, outer_fuel = fuel;
    Error pending = current_error;
    root_depth = active.count;
    fuel = FUEL;
    Reliance *outer = current_reliance;
    current_reliance = root->reliance;
    Handler handler;
    if (TRY(&handler)) {
        root->function = build(root->name, root->body, root->context);
        handler_pop(&handler);
    }
    drop_tentative(earlier);
    while (active.count > root_depth) active.items[--active.count]->inferred = NULL;
    root_depth = outer_depth;
    fuel = outer_fuel;
    current_reliance = outer;
    current_error = pending;
}

IrFunction *infer_relying(Reliance *reliance, Name name,
                          Instruction *(*body)(Inference *inference, void *context),
                          void *context) {
    Root root = {name, body, context, reliance, NULL};
    run_uninterrupted(run_root, &root);
    return root.function;
}

IrFunction *infer_function(Name name, Instruction *(*body)(Inference *inference, void *context),
                           void *context) {
    rely_on(NULL);
    return infer_relying(NULL, name, body, context);
}

IrFunction *infer_once(Name name, Instruction *(*body)(Inference *inference, void *context),
                       void *context) {
    static Reliance unwatched;
    return infer_relying(&unwatched, name, body, context);
}

static Instruction *visit_instance(Inference *inference, void *instance) {
    (void)inference;
    infer_callee(instance);
    return ir_constant(nothing_value);
}

const Inferred *infer_instance(Instance *instance) {
    rely_on(&instance->reliance);
    if (!instance->inferred)
        infer_relying(&instance->reliance, instance->method->lambda->name, visit_instance,
                      instance);
    if (instance->inferred && !instance->inferred->cycle) return instance->inferred;
    return NEW(Inferred, .result = types.any);
}

typedef struct {
    Value *callee; // or NULL, if the first argument is the callee's type
    TypeList arguments;
} Query;

static Instruction *query_body(Inference *inference, void *context) {
    const Query *query = context;
    InstructionList operands = {0};
    if (query->callee) PUSH(operands, ir_constant(query->callee));
    EACH (type, query->arguments) PUSH(operands, infer_parameter(inference, type, NULL));
    return infer_call(inference, operands.items, operands.count);
}

Type *infer_return_type(Value *callee, TypeList arguments) {
    IrFunction *function = infer_function(intern("query"), query_body, &(Query){callee, arguments});
    return function ? function->result_types.items[0] : types.any;
}
