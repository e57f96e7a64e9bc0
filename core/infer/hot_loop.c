// Compiles a loop that the interpreter is in the middle of, as a function of its live values.
//
// The function sees the frame's variables as a `Vector{Any}`, writes back those that it has
// changed when it leaves the loop, and returns the number of the terminator that did so.
#include "core/infer/internal.h"
#include "core/infer/tier.h"
#include "core/interpret/compiler.h"
#include "core/platform/processor.h"

enum { MOST_VERSIONS = 8 };

// The loop compiled for one set of types.
typedef struct HotRun {
    const struct HotLoop *loop;
    const Instance *instance;
    uint64_t epoch;
    Reliance reliance;
    Type *inputs; // a tuple type; an unset variable is a TypeofBottom, which no value's type is
    bool is_in_try;
    Entry *entry; // NULL if it cannot be compiled
    LIST(const Instruction *) exits;
    Instruction *frame_variables, *frame_carried;
} HotRun;

typedef struct HotLoop {
    const IrFunction *code;
    const Instruction *label;
    Origin origin;
    uint8_t *uses;
    LIST(const Instruction *) outer_values;
    LIST(size_t) variables;
    LIST(HotRun *) versions;
} HotLoop;

typedef struct {
    HotLoop *loop;
    bool *is_known; // by id: defined in the loop, or listed already
} Scan;

static void scan_instruction(Instruction *instruction, void *context) {
    Scan *scan = context;
    EACH (operand, instruction->operands) {
        if (operand->op == IR_CONSTANT || scan->is_known[operand->id]) continue;
        scan->is_known[operand->id] = true;
        PUSH(scan->loop->outer_values, operand);
    }
    scan->is_known[instruction->id] = true;
    EACH (result, instruction->results) scan->is_known[result->id] = true;
    if (instruction->op == IR_TRY)
        scan->is_known[instruction->blocks[1]->parameters.items[0]->id] = true;
}

static HotLoop *hot_loop_new(const IrFunction *code, const Instruction *label) {
    HotLoop *loop =
        NEW(HotLoop, .code = code, .label = label, .uses = variable_uses(code, label->blocks[0]));
    if (label->origin) loop->origin = *label->origin;
    loop->origin.is_hot_loop = true;
    ir_walk(label->blocks[0], scan_instruction, &(Scan){loop, NEW_ARRAY(bool, code->id_count)});
    for (size_t i = 0; i < code->variables.count; i++)
        if (loop->uses[i] && !(loop->uses[i] & VARIABLE_LOCAL)) PUSH(loop->variables, i);
    return loop;
}

static void write_back(Inference *inference, size_t variable, Instruction *value) {
    EMIT(&inference->builder, IR_SET_ELEMENT, NULL, inference->activation->hot->frame_variables,
         ir_constant(box_int((int64_t)variable)), narrowed(inference->facts, value));
}

// A handler in the same frame must find the variables as they were at the throw.
void hot_loop_note_set(Inference *inference, size_t variable, Instruction *value) {
    const HotRun *run = inference->activation->hot;
    bool is_named = run->loop->code->variables.items[variable] != NULL;
    if (run->is_in_try && is_named && !(run->loop->uses[variable] & VARIABLE_LOCAL))
        write_back(inference, variable, value);
}

static Instruction *write_back_if_set(Inference *inference, bool is_set, void *context) {
    size_t variable = *(size_t *)context;
    if (is_set) write_back(inference, variable, inference->activation->state[2 * variable]);
    return ir_constant(nothing_value);
}

void hot_loop_exit(Inference *inference, const Instruction *terminator, Instruction *value) {
    Activation *activation = inference->activation;
    HotRun *run = activation->hot;
    EACH (variable, run->loop->variables)
        if ((run->loop->uses[variable] & VARIABLE_SET) && activation->state[2 * variable])
            infer_if(inference, activation->state[2 * variable + 1], write_back_if_set, &variable);
    EMIT(&inference->builder, IR_SET_ELEMENT, NULL, run->frame_carried, ir_constant(box_int(0)),
         value);
    PUSH(run->exits, terminator);
    join_leave(inference, activation->exit, ir_constant(box_int((int64_t)run->exits.count - 1)));
}

static Instruction *loop_body(Inference *inference, void *context) {
    HotRun *run = context;
    const HotLoop *loop = run->loop;
    Activation *activation = inference->activation =
        activation_new(inference, loop->code, run->instance);
    activation->hot = run;
    Type **input = run->inputs->parameters.items;
    run->frame_variables = infer_parameter(inference, *input++, NULL);
    run->frame_carried = infer_parameter(inference, *input++, NULL);
    EACH (value, loop->outer_values)
        activation->values[value->id] = infer_parameter(inference, *input++, value->name);
    EACH (variable, loop->variables) {
        Instruction *value =
            infer_parameter(inference, *input++, loop->code->variables.items[variable]);
        activation->state[2 * variable] = value->type == types.bottom_type ? NULL : value;
        activation->state[2 * variable + 1] =
            ir_constant(box_bool(value->type != types.bottom_type));
    }
    activation->exit = join_open(inference, IR_BLOCK, NULL, NULL);
    Instruction *result = walk_loop(inference, loop->label);
    if (!is_dead(inference))
        hot_loop_exit(inference,
                      NEW(Instruction, .op = IR_LEAVE, .target = (Instruction *)loop->label),
                      result);
    return join_close(inference, activation->exit);
}

static void run_compiler(void *context) {
    HotRun *run = context;
    if (needs_interpreter(run->loop->label->blocks[0])) return;
    IrFunction *typed = infer_relying(&run->reliance, intern("loop"), loop_body, run);
    if (!typed || typed_cost(typed) > LARGEST_COMPILED) return;
    typed->result_types.items[0] = types.int64;
    run->entry = compile_function(lower_to_flat(typed, processor_vector_bits()));
}

static HotRun *compile_version(HotLoop *loop, const Frame *frame, Type *inputs) {
    HotRun *run =
        NEW(HotRun, .loop = loop, .instance = frame->instance, .epoch = world_caches.epoch,
            .inputs = inputs, .is_in_try = frame->open_tries > 0);
    PUSH(loop->versions, run);
    run_relying(&run->reliance, run_compiler, run);
    return run;
}

static Value *vector_over(Value **items, size_t count) {
    Array *vector = allocate(sizeof(Array) + sizeof(int64_t));
    *vector = (Array){{type_array(types.any, 1)}, (char *)items, .length = (int64_t)count};
    vector->size[0] = vector->length;
    return &vector->header;
}

static void add_input(ValueList *values, TypeList *inputs, Value *value) {
    PUSH(*values, value ? value : &types.bottom->header);
    PUSH(*inputs, value ? dispatch_type(value) : types.bottom_type);
}

const Instruction *run_hot_loop(Frame *frame, Instruction *label, bool only_if_compiled) {
    if (!label->hot) label->hot = hot_loop_new(frame->code, label);
    HotLoop *loop = label->hot;
    ValueList values = {0};
    TypeList given = {0};
    add_input(&values, &given, vector_over(frame->variables, frame->code->variables.count));
    add_input(&values, &given, vector_over(&frame->carried, 1));
    EACH (value, loop->outer_values) add_input(&values, &given, frame->values[value->id]);
    EACH (variable, loop->variables) add_input(&values, &given, frame->variables[variable]);
    Type *inputs = type_tuple(given.items, given.count);
    HotRun *run = NULL;
    EACH (version, loop->versions)
        if (version->epoch == world_caches.epoch && !version->reliance.is_broken &&
            version->inputs == inputs && version->instance == frame->instance &&
            version->is_in_try == (frame->open_tries > 0))
            run = version;
    if (!run && !only_if_compiled) {
        if (loop->versions.count == MOST_VERSIONS) loop->versions.count = 0;
        run = compile_version(loop, frame, inputs);
    }
    if (!run || !run->entry) return NULL;
    frame->call_link.origin = &loop->origin;
    return run->exits
        .items[unbox_int(call_entry(run->entry, NULL, inputs, types.int64, values.items))];
}
