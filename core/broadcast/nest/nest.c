// Builds the loops around a broadcast's element function.
#include "core/broadcast/nest/nest.h"

#include "core/ir/leaves.h"
#include "core/ir/passes.h"

static bool may_change_an_array(const Nest *nest, const Instruction *instruction) {
    if (instruction->op != IR_STORE) return ir_effects(instruction) & EFFECT_WRITES;
    const Origin *origin = instruction->origin;
    while (origin && origin->caller) origin = origin->caller;
    bool is_result = origin && origin->node == (int)nest->plan->count + 1;
    return instruction->access->region == REGION_ELEMENT && !is_result;
}

static bool stores_number(const Instruction *instruction) {
    return instruction->op == IR_STORE && instruction->operands.items[2]->type != types.any;
}

static void note_properties(Instruction *instruction, void *context) {
    Nest *nest = context;
    nest->can_fail |= instruction->op == IR_CHECK;
    nest->reads_arrays |=
        instruction->op == IR_LOAD && instruction->access->region == REGION_ELEMENT;
    nest->changes_arrays |= may_change_an_array(nest, instruction);
    bool has_effect = instruction->op != IR_CHECK && instruction->op != IR_POLL &&
                      (ir_effects(instruction) & ~EFFECT_READS);
    nest->raises |= has_effect;
    nest->may_keep |= has_effect && !stores_number(instruction);
}

static IrFunction *flat_element(const Nest *nest, bool with_checks) {
    IrFunction *flat = flatten(nest->typed);
    if (with_checks) extract_checks(flat);
    simplify(flat);
    return structure_exits(flat);
}

static const Name *default_names(const Plan *plan) {
    Name *names = NEW_ARRAY(Name, plan->count + 1);
    for (size_t i = 0; i < plan->count; i++) names[i] = "x";
    names[plan->count] = "out";
    return names;
}

Nest *nest_new(Tree *tree, const Plan *plan, const Name *names) {
    Nest *nest = NEW(Nest, .tree = tree, .plan = plan, .names = names ? names : default_names(plan),
                     .lanes = 1, .unroll = 1);
    nest->typed = element_function(tree, plan, names);
    if (!nest->typed || nest->typed->result_types.items[0] == types.bottom) return NULL;
    for (size_t i = 0; i < plan->count; i++) {
        if (!is_in_memory(&plan->operands[i])) continue;
        if (tree->terms.items[i]->element == types.bottom) return NULL;
        nest->can_fail |= layout_of(tree->terms.items[i]->element)->witness >= 0;
    }
    nest->element = flat_element(nest, true);
    ir_walk(nest->element->body, note_properties, nest);
    if (nest->raises) nest->element = flat_element(nest, false);
    nest->can_fail &= !nest->raises;
    nest->is_rearranged = plan_is_rearranged(plan) && nest_is_parallel(nest) && !plan->reduction;
    nest->cost = block_cost(nest->element->body) + 1;
    for (size_t d = 0; d < plan->rank; d++)
        if (plan->dimensions >> d & 1)
            PUSH(nest->loops, ((Loop){.dimensions = UINT32_C(1) << d, .first = d}));
    return nest;
}

bool nest_is_parallel(const Nest *nest) {
    return !nest->raises && (!nest->plan->is_in_order || nest->folds_abreast);
}

bool nest_can_share(const Nest *nest) {
    return nest_is_parallel(nest) || (nest->plan->reduction && !nest->raises);
}

bool nest_can_tile(const Nest *nest) {
    const Plan *plan = nest->plan;
    bool can_start_again = true;
    for (size_t i = 0; i < plan->count; i++)
        can_start_again &= plan->operands[i].source != plan->count;
    return nest_is_parallel(nest) && !plan->reduction && !plan_has_bits(plan) &&
           (!nest->can_fail || can_start_again);
}

bool nest_can_reorder(const Nest *nest) { return nest_can_tile(nest) && !nest->can_fail; }

bool nest_reduces_bytes(const Nest *nest) {
    bool has_bytes = false;
    EACH (term, nest->tree->terms) {
        if (term->kind == TERM_CALL || !term->rank) continue;
        if (term->kind != TERM_STRIDED || layout_of(term->element)->size != 1) return false;
        has_bytes = true;
    }
    return has_bytes && nest->plan->has_accumulators;
}

int64_t loop_extent(const Loop *loop, Shape shape) {
    int64_t extent = 1;
    for (size_t d = loop->first; d < shape.rank; d++)
        if (loop->dimensions >> d & 1) extent *= shape.size[d];
    return extent;
}

typedef struct {
    Nest *nest;
    Builder builder;
    InstructionList *values; // by position: the pointer to an operand in memory, or else its leaves
    Instruction ***strides;  // by position and loop
    Instruction **corners;   // by loop
} Emitter;

static Instruction *add_argument(Emitter *emitter, Argument argument, Type *type,
                                 const char *name) {
    PUSH(emitter->nest->arguments, argument);
    return ir_add_parameter(&emitter->builder, emitter->builder.function->body, type, intern(name));
}

static const char *index_name(size_t dimension) {
    static const char *const letters[] = {"i", "j", "k", "l"};
    return dimension < COUNT(letters) ? letters[dimension] : format("i%zu", dimension + 1);
}

static void add_memory_arguments(Emitter *emitter, size_t position) {
    const Nest *nest = emitter->nest;
    Name name = nest->names[position];
    PUSH(emitter->values[position],
         add_argument(emitter, (Argument){ARGUMENT_POINTER, position, 0}, types.any, name));
    emitter->strides[position] = NEW_ARRAY(Instruction *, nest->loops.count);
    EACH (loop, nest->loops) {
        Step step = nest_step(nest, position, &loop);
        Argument stride = {ARGUMENT_STRIDE, position, loop_index};
        emitter->strides[position][loop_index] =
            step == STEP_NONE || step == STEP_UNIT
                ? ir_int(step == STEP_UNIT)
                : add_argument(emitter, stride, types.int64,
                               format("%s.stride%zu", name, loop.first + 1));
    }
}

static const Layout *parameter_layout(const Nest *nest, size_t position) {
    return layout_of(nest->typed->body->parameters.items[position]->type);
}

static void add_operand_arguments(Emitter *emitter, size_t position, size_t first_leaf) {
    const Nest *nest = emitter->nest;
    const OperandPlan *plan = &nest->plan->operands[position];
    if (is_in_memory(plan)) {
        if (plan->source == position) add_memory_arguments(emitter, position);
        return;
    }
    EACH (leaf, parameter_layout(nest, position)->leaves) {
        Name name = nest->element->body->parameters.items[first_leaf + leaf_index]->name;
        PUSH(emitter->values[position],
             add_argument(emitter, (Argument){ARGUMENT_LEAF, position, leaf_index}, leaf.type,
                          name ? name : "x"));
    }
}

static void add_arguments(Emitter *emitter) {
    Nest *nest = emitter->nest;
    size_t count = nest->plan->count, first_leaf = 0;
    for (size_t i = 0; i < count; i++) first_leaf += parameter_layout(nest, i)->leaves.count;
    add_operand_arguments(emitter, count, first_leaf);
    first_leaf = 0;
    for (size_t i = 0; i < count; i++) {
        add_operand_arguments(emitter, i, first_leaf);
        first_leaf += parameter_layout(nest, i)->leaves.count;
    }
    EACH (loop, nest->loops) {
        const char *name = nest->loops.count == 1 ? "n" : format("n%zu", loop.first + 1);
        nest->loops.items[loop_index].count =
            add_argument(emitter, (Argument){ARGUMENT_COUNT, 0, loop_index}, types.int64, name);
        emitter->corners[loop_index] =
            add_argument(emitter, (Argument){ARGUMENT_CORNER, 0, loop_index}, types.int64,
                         format("%s0", index_name(loop.first)));
    }
    if (nest->raises)
        add_argument(emitter, (Argument){ARGUMENT_PROGRESS, 0, 0}, types.any, "progress");
}

static Instruction *counter_of(const Loop *loop) {
    return loop->label->blocks[0]->parameters.items[0];
}

// A loop that covers several dimensions gives one index for them all.
static const char *subscript_of(const Nest *nest, size_t position) {
    Text text = {0};
    uint32_t covered = 0;
    for (size_t d = 0; d < plan_term(nest->plan, nest->tree, position)->rank; d++) {
        if (covered >> d & 1) continue;
        const char *index = "1";
        EACH (loop, nest->loops) {
            if (loop.first != d || nest_step(nest, position, &loop) == STEP_NONE) continue;
            index = index_name(d);
            covered |= loop.dimensions;
        }
        text_format(&text, "%s%s", d ? ", " : "", index);
    }
    return text_string(&text);
}

// The outer terms come first, so that each partial sum leaves the loops that it does not depend on.
static Place place_of(Emitter *emitter, size_t position) {
    const Nest *nest = emitter->nest;
    Builder *builder = &emitter->builder;
    size_t source = nest->plan->operands[position].source;
    builder->origin = NEW(Origin, .node = (int)position + 1);
    Instruction *index = ir_int(0);
    for (size_t k = nest->loops.count; k-- > 0;) {
        Instruction *term =
            ir_emit_operation(builder, PRIMITIVE_MUL_INT, counter_of(&nest->loops.items[k]),
                              emitter->strides[source][k]);
        index = ir_emit_operation(builder, PRIMITIVE_ADD_INT, index, term);
    }
    bool is_ring = position == nest->plan->count && nest->plan->has_accumulators;
    if (is_ring)
        index = ir_emit_operation(builder, PRIMITIVE_AND_INT, counter_of(&nest->loops.items[0]),
                                  ir_int(ACCUMULATORS - 1));
    Type *element = plan_term(nest->plan, nest->tree, position)->element;
    Place place =
        place_of_element(emitter->values[source].items[0], index, element, REGION_OPERAND);
    place.access.subscript =
        is_ring ? format("mod1(%s, %d)", index_name(nest->loops.items[0].first), ACCUMULATORS)
                : subscript_of(nest, source);
    return place;
}

static InstructionList load_element(Emitter *emitter, size_t position) {
    Builder *builder = &emitter->builder;
    Held element =
        held_load(builder, plan_term(emitter->nest->plan, emitter->nest->tree, position)->element,
                  place_of(emitter, position));
    if (layout_of(element.type)->witness < 0) return element.leaves;
    if (emitter->nest->raises) held_require_defined(builder, element);
    else EMIT(builder, IR_CHECK, NULL, held_is_undefined(builder, element));
    return element.leaves;
}

static Instruction *index_in_dimension(Emitter *emitter, size_t dimension) {
    EACH (loop, emitter->nest->loops)
        if (loop.first == dimension)
            return ir_emit_operation(&emitter->builder, PRIMITIVE_ADD_INT,
                                     emitter->corners[loop_index], counter_of(&loop));
    return ir_int(0);
}

static void emit_element(Emitter *emitter) {
    const Nest *nest = emitter->nest;
    const Plan *plan = nest->plan;
    InstructionList inputs = {0};
    for (size_t i = 0; i <= plan->count; i++) {
        InstructionList leaves = emitter->values[plan->operands[i].source];
        if (is_in_memory(&plan->operands[i]))
            leaves = i < plan->count || plan->reduction
                         ? load_element(emitter, i)
                         : held_undefined(nest->typed->body->parameters.items[i]->type).leaves;
        EACH (leaf, leaves) PUSH(inputs, leaf);
    }
    emitter->builder.origin = NULL;
    for (size_t d = 0; d < plan->rank; d++) PUSH(inputs, index_in_dimension(emitter, d));
    assert(inputs.count == nest->element->body->parameters.count);
    Map copies = {0};
    EACH (parameter, nest->element->body->parameters)
        map_put(&copies, parameter, inputs.items[parameter_index]);
    Held result = {nest->typed->result_types.items[0],
                   ir_copy_body(&emitter->builder, nest->element->body, &copies)};
    if (!is_in_memory(&plan->operands[plan->count])) return;
    Place place = place_of(emitter, plan->count);
    held_store(&emitter->builder,
               held_convert(&emitter->builder, result, plan->destination->element), place);
}

static void emit_loops(Emitter *emitter, size_t remaining) {
    if (!remaining) {
        emit_element(emitter);
        return;
    }
    Builder *builder = &emitter->builder;
    Block *outside = builder->block;
    Loop *loop = &emitter->nest->loops.items[remaining - 1];
    loop->label = ir_emit_label(builder, IR_FOR, (Instruction *[]){ir_int(0), loop->count}, 2);
    loop->label->step = 1;
    builder->block = loop->label->blocks[0];
    ir_add_parameter(builder, builder->block, types.int64, intern(index_name(loop->first)));
    emit_loops(emitter, remaining - 1);
    builder->origin = NULL;
    ir_emit_jump(builder, IR_REPEAT, loop->label, NULL, 0);
    builder->block = outside;
}

IrFunction *nest_function(Nest *nest) {
    if (nest->function) return nest->function;
    IrFunction *function = nest->function = ir_function_new(intern("kernel"), IR_FLAT);
    function->is_kernel = true;
    function->has_accumulators = nest->plan->has_accumulators;
    size_t positions = nest->plan->count + 1;
    Emitter emitter = {nest,
                       {function, function->body, NULL},
                       NEW_ARRAY(InstructionList, positions),
                       NEW_ARRAY(Instruction **, positions),
                       NEW_ARRAY(Instruction *, nest->loops.count)};
    nest->arguments.count = 0;
    add_arguments(&emitter);
    emit_loops(&emitter, nest->loops.count);
    ir_emit(&emitter.builder, IR_RETURN, NULL, NULL, 0);
    remove_dead_code(function);
    return function;
}
