// Turns a call of the driver into the loop that it would run, in the user's words.
#include "introspect/account/stage.h"

#include "core/broadcast/nest/refusals.h"
#include "core/broadcast/run/reduce.h"
#include "core/object/builtin.h"

enum { MOST_COMBINATIONS = 16 };

static void collect(Expression *expression, const Term *term, const AbstractValue *abstract,
                    AbstractValues *indices) {
    if (term->kind != TERM_CALL) {
        expression->values[term->position] = operand_value(abstract, indices);
        return;
    }
    expression->values[term->position] = abstract_part(abstract, BROADCASTED_FUNCTION)->value;
    expression->sites[term->position] =
        site_of_value(abstract_part(abstract, BROADCASTED_SITE)->value);
    const AbstractValue *operands = abstract_part(abstract, BROADCASTED_OPERANDS);
    EACH (operand, term->operands)
        collect(expression, operand, abstract_part(operands, operand_index), indices);
}

// The user's `size` may read what the code has changed by then, unless the account worked it out.
static void doubt_users_sizes(Expression *expression, const AbstractValue *lazy) {
    if (abstract_part(lazy, BROADCASTED_AXES)->value) return;
    EACH (term, expression->tree->terms)
        if (term->kind == TERM_INDEXED && type_mentions_user(term->type))
            expression->values[term_index] = NULL;
}

static Expression expression_for(const AbstractValue *lazy, AbstractValues *indices) {
    Tree *tree = tree_of(lazy->type);
    Expression expression = expression_without_values(tree);
    collect(&expression, tree->terms.items[0], lazy, indices);
    doubt_users_sizes(&expression, lazy);
    tree_element_type(tree);
    return expression;
}

static Stage *stage_new(const Inspection *inspection, StageKind kind, Operation *operation,
                        Instance *instance) {
    Operation *user = operation_of_user(operation);
    return NEW(Stage, inspection, .kind = kind,
               .span = is_users_span(user->span) ? user->span : (Span){0}, .operation = user,
               .instance = instance);
}

// Only a whole stage is added, since the user's code may catch an error in describing one.
void add_stage(Inspection *inspection, Stage *stage) {
    stage->first_node = inspection->node_count + 1;
    if (stage->kind == STAGE_LOOP) stage->number = ++inspection->loop_count;
    inspection->node_count += stage->kind == STAGE_OVERLOAD;
    if (stage->expression.tree)
        EACH (term, stage->expression.tree->terms)
            inspection->node_count += term->kind == TERM_CALL;
    PUSH(inspection->stages, stage);
}

StageList take_stages(Inspection *inspection) {
    StageList stages = inspection->stages;
    inspection->stages = (StageList){0};
    inspection->loop_count = inspection->node_count = 0;
    return stages;
}

static const Instruction *call_around(const Stage *stage) {
    return stage->operation->caller ? stage->operation->caller->lowered : NULL;
}

static bool have_same_shape(const Stage *left, const Stage *right) {
    const Shape *first = stage_shape(left), *second = stage_shape(right);
    if (!first || !second) return first == second;
    return first->rank == second->rank &&
           (!first->rank || memcmp(first->size, second->size, first->rank * sizeof(int64_t)) == 0);
}

// The same code, reached again through the same call of its method.
static bool repeats(const Stage *stage, const Stage *earlier) {
    if (stage->operation == earlier->operation || !stage->operation->caller ||
        stage->kind != earlier->kind || stage->instance != earlier->instance ||
        stage->operation->lowered != earlier->operation->lowered ||
        call_around(stage) != call_around(earlier) ||
        stage->expression.tree != earlier->expression.tree)
        return false;
    return stage->kind != STAGE_LOOP || !stage->job || !earlier->job ||
           (plans_are_equal(stage->plan, earlier->plan) && have_same_shape(stage, earlier));
}

static void add_new_stage(Inspection *inspection, Stage *stage) {
    EACH (earlier, inspection->stages) {
        if (inspection->has_run || !repeats(stage, earlier)) continue;
        earlier->may_vary |= !stage->job;
        return;
    }
    add_stage(inspection, stage);
}

static void describe_broadcast(Inspection *inspection, Stage *stage, Expression expression,
                               const AbstractValue *destination) {
    stage->expression = expression;
    find_spans(inspection, stage, destination);
    find_shapes(stage);
}

static void check_schedule(const Inspection *inspection, const Stage *stage) {
    const Kernel *kernel = kernel_for_plan(stage->expression.tree, stage->plan);
    if (!stage->plan->reduction || can_reduce(kernel))
        require_schedule_holds(kernel, stage_source(inspection, stage));
}

// The call that stands for the whole loop.
static const Operation *entrance_of(const Operation *run) {
    for (const Operation *outer = run;; outer = outer->caller) {
        if (!outer->caller || is_users_span(outer->span) || operation_calls(outer, "materialize"))
            return outer;
        if (operation_calls(outer, "materialize!") && outer->call.count == 3) return outer;
    }
}

// The dense array in which the elements of the prelude's kinds of array lie.
static const AbstractValue *storage_of(const AbstractValue *array) {
    while (array->type->is_concrete && !type_is_array(array->type) &&
           type_fields(array->type)->count)
        array = abstract_part(array, 0);
    return array;
}

// array_new(type, size) makes an array, and a third argument says that it is scratch.
static bool has_made(const Operation *operation, const AbstractValue *storage) {
    const ArrayOperation *kind = operation->record ? operation->record->array_operation : NULL;
    const AbstractValue *made = operation->result;
    if (!kind || kind->kind != ARRAY_ALLOCATE || operation->call.count != 3) return false;
    if (!made->value || !storage->value || !type_is_array(storage->type))
        return made->type == storage->type;
    return ((Array *)made->value)->storage == ((Array *)storage->value)->storage;
}

bool claim_destination(const Inspection *inspection, const Operation *run) {
    const Operation *user = operation_of_user((Operation *)run);
    const AbstractValue *destination = run->call.items[1];
    // By the protocol, a `copy` of a broadcast is new, whatever the user's `similar` gives.
    bool is_new = false;
    for (const Operation *outer = run; outer != user->caller; outer = outer->caller)
        is_new |= operation_calls(outer, "copy") && type_is_broadcasted(LAST(outer->call)->type);
    if (type_family(destination->type) && type_family(destination->type)->module == base_module)
        destination = storage_of(destination);
    for (size_t i = inspection->operations.count; inspection->operations.items[--i] != user;) {
        Operation *earlier = inspection->operations.items[i];
        if (!has_made(earlier, destination) || operation_of_user(earlier) != user) continue;
        is_new |= !earlier->is_claimed;
        earlier->is_claimed = true;
        break;
    }
    return is_new;
}

// That of the user's call, unless the reduction is only a step towards it.
static Type *reduction_type(const Stage *loop, const AbstractValue *destination) {
    Type *result = loop->operation->result->type;
    bool is_array = is_array_type(result);
    if (loop->allocates ? is_array : is_subtype(result, (Type *)base_value("Number")))
        return result;
    return loop->allocates ? destination->type : destination->type->parameters.items[0];
}

// broadcast_into!(destination, lazy), or broadcast_reduce!(destination, operation, lazy, partials)
Stage *loop_new(Inspection *inspection, Operation *run, bool allocates) {
    bool reduces = run->call.count == 5;
    const AbstractValue *destination = run->call.items[1], *lazy = run->call.items[2 + reduces];
    if (fusion_is_off() && !reduces) lazy = follow_unfused(inspection, run, lazy);
    Stage *stage = stage_new(inspection, STAGE_LOOP, run, entrance_of(run)->instance);
    stage->allocates = allocates;
    stage->type = reduces ? reduction_type(stage, destination) : destination->type;
    stage->run = run;
    AbstractValues indices = {0};
    describe_broadcast(inspection, stage, expression_for(lazy, &indices),
                       reduces ? NULL : destination);
    find_plan(stage,
              NEW(AbstractValue, .type = destination->type,
                  .value = operand_value(destination, &indices)),
              reduces);
    run->stage = stage;
    return stage;
}

void add_loop(Inspection *inspection, Operation *run, bool allocates) {
    Stage *loop = loop_new(inspection, run, allocates);
    add_new_stage(inspection, loop);
    if (current_schedule) check_schedule(inspection, loop);
}

void add_loopless(Inspection *inspection, Operation *materialize, Instance *instance) {
    Stage *stage = stage_new(inspection, STAGE_LOOPLESS, materialize, instance);
    stage->type = infer_instance(materialize->instance)->result;
    describe_broadcast(inspection, stage,
                       expression_for(LAST(materialize->call), &(AbstractValues){0}), NULL);
    materialize->stage = stage;
    add_new_stage(inspection, stage);
}

void add_method_stage(Inspection *inspection, StageKind kind, Operation *operation,
                      Instance *instance) {
    Stage *stage = stage_new(inspection, kind, operation, instance);
    stage->type = instance ? infer_instance(instance)->result : operation->result->type;
    add_new_stage(inspection, stage);
}

// Whether an operand is the destination may depend on the path by which the loop is reached.
static bool may_coincide(const Stage *loop) {
    const Value *destination = loop->run->call.items[1]->value;
    EACH (term, loop->expression.tree->terms) {
        const Value *operand = loop->expression.values[term_index];
        if (term->rank && term->kind != TERM_CALL && operand != destination &&
            (holds_stand_in(operand) || holds_stand_in(destination)))
            return true;
    }
    return false;
}

bool loop_is_assumed(const Stage *loop) {
    if (loop->runs) return false;
    if (!loop->job || loop->may_vary || (!loop->allocates && may_coincide(loop))) return true;
    const Nest *nest = kernel_for_plan(loop->expression.tree, loop->plan)->nest;
    // Whether its elements can read the destination depends on all that the operands hold.
    EACH (term, loop->expression.tree->terms) {
        const Value *value = loop->expression.values[term_index];
        Type *held = term->kind == TERM_STRIDED ? term->element : term->type;
        if (nest && nest->reads_arrays && may_hold_arrays(held) && (!value || holds_hollow(value)))
            return true;
    }
    return false;
}

int stage_node(const Stage *stage, const Term *term) {
    int id = stage->first_node;
    for (size_t i = 0; i < term->position; i++)
        id += stage->expression.tree->terms.items[i]->kind == TERM_CALL;
    return id;
}

// Appends the instance for each choice among the members of `given`, from `next` on.
static void dispatch_members(InstanceList *found, TypeList given, size_t next) {
    if (next == given.count) {
        AbstractValues call = {0};
        EACH (type, given) PUSH(call, abstract_of_type(type));
        Instance *instance = abstract_dispatch(call);
        EACH (earlier, *found)
            if (instance && earlier->method == instance->method) return;
        if (instance) PUSH(*found, instance);
        return;
    }
    Type *whole = given.items[next];
    TypeList members = type_members(whole);
    EACH (member, members) {
        given.items[next] = member;
        dispatch_members(found, given, next + 1);
    }
    given.items[next] = whole;
}

InstanceList term_instances(const Term *term) {
    TypeList given = {0};
    const Family *family = type_family(term->type);
    if (family && family->module == base_module && family->name == intern("WithKeywords")) {
        PUSH(given, keyword_call->type);
        PUSH(given, term->type->parameters.items[1]);
        PUSH(given, term->type->parameters.items[0]);
    } else {
        PUSH(given, term->type);
    }
    size_t combinations = 1;
    EACH (operand, term->operands) {
        PUSH(given, operand->element ? operand->element : types.any);
        if (combinations <= MOST_COMBINATIONS) combinations *= type_members(LAST(given)).count;
    }
    InstanceList found = {0};
    if (combinations <= MOST_COMBINATIONS) dispatch_members(&found, given, 0);
    return found;
}

Nest *stage_nest(const Stage *stage, Naming naming, PassOptions pass_options,
                 const Observer *observer) {
    Nest *nest = nest_new(stage->expression.tree, stage->plan, stage_names(stage, naming));
    if (!nest) return NULL;
    nest_run_passes(nest, &pass_options, observer);
    nest->function->name = intern(kernel_name(stage));
    return nest;
}
