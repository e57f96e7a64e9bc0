// Makes a kernel or a scalar function portable.
//
// A kernel goes through the passes that the compiled one does, but for vectorisation. Its exits
// stay unstructured, so that a `break` can still be written as one.
#include "backends/portable/internal.h"
#include "core/ir/leaves.h"
#include "core/ir/passes.h"

static Portable *refuse(Portable *portable, const char *reason) {
    portable->obstacle = (Obstacle){reason, NULL};
    return portable;
}

static void note_double(Instruction *instruction, void *context) {
    Obstacle *found = context;
    if (!found->reason && instruction->op == IR_PRIMITIVE && instruction->type == types.float64)
        *found = (Obstacle){"computes in Float64", instruction->origin};
}

bool holds_double(Type *type) {
    EACH (leaf, layout_of(type)->leaves)
        if (leaf.type == types.float64) return true;
    return false;
}

// A kernel's scalars do not count, since a literal such as 0.5 is the usual cause.
static Obstacle find_hidden_double(const Portable *portable) {
    Obstacle found = {0};
    EACH (input, portable->inputs) {
        if (!portable->nest && input->parameter->type == types.float64) return found;
        if (input->element && input != portable_output(portable) && holds_double(input->element))
            return found;
    }
    for (size_t i = 0; portable->nest && i < portable->nest->plan->count; i++) {
        const Term *term = portable->nest->tree->terms.items[i];
        if (term->kind != TERM_CALL && term->rank && term->element && holds_double(term->element))
            return found;
    }
    ir_walk(portable->function->body, note_double, &found);
    return found;
}

static Portable *finish(Portable *portable, Name name) {
    IrFunction *function = portable->function;
    function->name = name;
    lift_fields(portable);
    portable->obstacle = find_object(portable);
    if (portable->obstacle.reason) return portable;
    if (portable->platform->needs_offsets) add_offsets(portable);
    legalize(portable);
    if (portable->nest && portable->platform->work_item) spread_over_grid(portable);
    simplify(function);
    settle_inputs(portable);
    verify_after(function, "export");
    portable->hidden_double = find_hidden_double(portable);
    return portable;
}

// One call does the whole index space, so its corner is the origin.
static Instruction *start_at_zero(Builder *builder, Instruction *instruction, void *portable) {
    (void)builder;
    EACH (operand, instruction->operands) {
        const Input *input = portable_input(portable, operand);
        if (input && input->argument.kind == ARGUMENT_CORNER)
            instruction->operands.items[operand_index] = ir_int(0);
    }
    return instruction;
}

static bool has_hoisted_risk(const Nest *nest) {
    for (size_t k = 0; k < nest->loops.count; k++) {
        const Block *outside = k + 1 < nest->loops.count ? nest->loops.items[k + 1].label->blocks[0]
                                                         : nest->function->body;
        EACH (instruction, outside->instructions)
            if (instruction->op != IR_FOR && !ir_is_terminator(instruction) &&
                !can_speculate(instruction))
                return true;
    }
    return false;
}

// The driver never runs an empty box, but a foreign caller may.
static void guard_against_empty(const Nest *nest) {
    IrFunction *function = nest->function;
    InstructionList rest = function->body->instructions;
    function->body->instructions = (InstructionList){0};
    Builder builder = {function, function->body, NULL};
    Instruction *is_empty = ir_bool(false);
    EACH (loop, nest->loops)
        is_empty =
            ir_emit_operation(&builder, PRIMITIVE_OR_INT, is_empty,
                              ir_emit_operation(&builder, PRIMITIVE_LE_INT, loop.count, ir_int(0)));
    Builder empty = emit_when(&builder, is_empty);
    ir_emit(&empty, IR_RETURN, NULL, &(Instruction *){ir_int(0)}, function->result_types.count);
    EACH (instruction, rest) PUSH(function->body->instructions, instruction);
}

static void adopt_arguments(Portable *portable) {
    const Nest *nest = portable->nest;
    EACH (argument, nest->arguments) {
        Input *input = NEW(Input, .argument = argument,
                           .parameter = nest->function->body->parameters.items[argument_index]);
        const Term *term = plan_term(nest->plan, nest->tree, argument.position);
        if (argument.kind == ARGUMENT_POINTER) input->element = term->element;
        if (argument.kind == ARGUMENT_LEAF) input->object = leaf_type(term->type, argument.index);
        PUSH(portable->inputs, input);
    }
}

// What the runtime is called for is plain from a term's types, where flat IR has only pointers.
static Obstacle name_strings(Obstacle obstacle, const Tree *tree) {
    const Term *term = obstacle_term(obstacle, tree);
    bool has_string = term->element == types.string;
    EACH (operand, term->operands) has_string |= operand->element == types.string;
    if (obstacle.reason && has_string) obstacle.reason = "works on strings";
    return obstacle;
}

Portable *portable_kernel(const Platform *platform, Name name, Tree *tree, const Plan *plan,
                          const Name *names) {
    Portable *portable = NEW(Portable, .platform = platform);
    Plan *own = duplicate(plan, plan_size(plan));
    own->has_accumulators = false;
    Nest *nest = nest_new(tree, own, names);
    if (!nest) return refuse(portable, "has no element that can be computed without an error");
    portable->nest = nest;
    nest->element = flat_with_checks(nest->typed);
    portable->obstacle = name_strings(find_runtime_call(nest->element), tree);
    if (portable->obstacle.reason) return portable;
    unsigned effects = ir_block_effects(nest->element->body);
    own->is_in_order |= own->reduction || (effects & EFFECT_WRITES);
    nest->can_fail = effects & EFFECT_THROWS;
    nest->raises = false;
    nest_run_passes(nest, &(PassOptions){.vector_bits = 0}, NULL);
    portable->function = nest->function;
    portable->can_fail = nest->function->result_types.count;
    adopt_arguments(portable);
    rewrite(nest->function, start_at_zero, portable);
    if (has_hoisted_risk(nest)) guard_against_empty(nest);
    return finish(portable, name);
}

typedef struct {
    TypeList arguments;
    const Name *names;
} Call;

static Instruction *call_body(Inference *inference, void *context) {
    const Call *call = context;
    inference->is_for_kernel = true;
    InstructionList operands = {0};
    EACH (type, call->arguments) {
        Name name = call->names ? call->names[type_index] : NULL;
        PUSH(operands, infer_parameter(inference, type, name ? name : intern("x")));
    }
    return infer_call(inference, operands.items, operands.count);
}

static Instruction *return_through(Builder *builder, Instruction *instruction, void *context) {
    const Portable *portable = context;
    if (instruction->op == IR_CHECK) PUSH(instruction->operands, ir_int(1));
    if (instruction->op != IR_RETURN) return instruction;
    const Input *result = LAST(portable->inputs);
    held_store(builder, (Held){result->element, instruction->operands},
               place_of_element(result->parameter, ir_int(0), result->element, REGION_OPERAND));
    return ir_emit(builder, IR_RETURN, NULL, &(Instruction *){ir_int(0)}, portable->can_fail);
}

Portable *portable_function(const Platform *platform, Name name, TypeList arguments,
                            const Name *names) {
    Portable *portable = NEW(Portable, .platform = platform, .arguments = arguments);
    const IrFunction *typed = infer_function(name, call_body, &(Call){arguments, names});
    if (!typed) return refuse(portable, "cannot be inferred");
    Type *result = typed->result_types.items[0];
    if (result == types.bottom) return refuse(portable, "always throws");
    IrFunction *flat = portable->function = flat_with_checks(typed);
    portable->obstacle = find_runtime_call(flat);
    if (portable->obstacle.reason) return portable;
    if (layout_has_pointers(layout_of(result)))
        return refuse(portable, format("returns a %s, which is not plain bits", type_text(result)));
    EACH (type, arguments)
        for (size_t leaf = 0; leaf < layout_of(type)->leaves.count; leaf++)
            PUSH(portable->inputs,
                 NEW(Input, .parameter = flat->body->parameters.items[portable->inputs.count],
                     .argument = {ARGUMENT_LEAF, type_index, leaf},
                     .object = leaf_type(type, leaf)));
    portable->can_fail = ir_block_effects(flat->body) & EFFECT_THROWS;
    if (portable->can_fail || flat->result_types.count > 1) {
        add_input(portable, (Input){.kind = INPUT_RESULT, .element = result}, types.any, "result");
        rewrite(flat, return_through, portable);
        flat->result_types = (TypeList){0};
        if (portable->can_fail) PUSH(flat->result_types, types.int64);
    }
    return finish(portable, name);
}

Job portable_job(const Job *job) {
    Job own = *job;
    own.operands = duplicate(job->operands, (job->count + 1) * sizeof(Operand));
    if (own.has_accumulators) *job_destination(&own) = operand_of(job_destination(job)->value);
    own.has_accumulators = false;
    job_copy_overlaps(&own);
    return own;
}

static const char *grid_note(const Portable *portable) {
    if (!portable->axes.count) return "Run it on exactly one work item.";
    Text grid = {0};
    EACH (loop, portable->axes)
        text_format(&grid, "%s%s", loop_index ? " by " : "",
                    portable->nest->loops.items[loop].count->name);
    if (portable->platform->grid_length)
        return format(
            "Run it on %s work items, or on fewer, which then take several elements each.",
            text_string(&grid));
    return format("Run it on at least %s work items.", text_string(&grid));
}

NameList portable_notes(const Portable *portable) {
    NameList notes = {0};
    const Nest *nest = portable->nest;
    if (nest && nest->plan->reduction) {
        PUSH(notes, "Folds into the result, which must start as the neutral element. It goes from");
        PUSH(notes, "left to right, so a float may round otherwise than in dotlens's own order.");
    }
    if (nest && portable->platform->work_item) {
        PUSH(notes, grid_note(portable));
        if (portable->can_fail) PUSH(notes, "Sets its last argument to 1 where Julia would throw.");
    } else if (portable->can_fail) {
        PUSH(notes, nest ? "Returns 0 or, where Julia would throw, 1 plus the elements known done."
                         : "Returns 0, or 1 where Julia would throw.");
    }
    return notes;
}
