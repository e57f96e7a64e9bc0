// Turns a call of the driver into the loop that it would run, in the user's words.
#include "introspect/stage.h"

#include "core/loop/reduce.h"
#include "core/runtime/builtin.h"

enum { MOST_COMBINATIONS = 16 };

static void collect(Expression *expression, const Term *term, const Datum *datum) {
    if (term->kind != TERM_CALL) {
        expression->values[term->position] = datum->value;
        return;
    }
    expression->values[term->position] = datum_part(datum, BROADCASTED_FUNCTION)->value;
    Value *site = datum_part(datum, BROADCASTED_SITE)->value;
    expression->sites[term->position] =
        site && site != nothing_value ? handle_pointer(site, "site") : NULL;
    const Datum *operands = datum_part(datum, BROADCASTED_OPERANDS);
    EACH (operand, term->operands)
        collect(expression, operand, datum_part(operands, operand_index));
}

// On its way to the driver the Broadcasted is rebuilt, so the outermost form tells the most.
static const Datum *fullest_form(const Operation *operation, Type *lazy) {
    Tree *tree = tree_of(lazy);
    const Datum *best = datum_of_type(lazy);
    for (; operation; operation = operation->caller)
        EACH (datum, operation->call)
            if (type_is_broadcasted(datum->type) && datum->type->is_concrete &&
                tree_of(datum->type) == tree)
                best = datum;
    return best;
}

static Expression expression_for(const Datum *lazy) {
    Tree *tree = tree_of(lazy->type);
    Expression expression = {.tree = tree,
                             .values = NEW_ARRAY(Value *, tree->terms.count),
                             .sites = NEW_ARRAY(const Site *, tree->terms.count)};
    collect(&expression, tree->terms.items[0], lazy);
    tree_element_type(tree);
    return expression;
}

static Stage *stage_new(Inspection *inspection, StageKind kind, Operation *operation,
                        Instance *instance) {
    Operation *user = operation_of_user(operation);
    return NEW(Stage, inspection, .kind = kind,
               .span = is_users_span(user->span) ? user->span : (Span){0}, .operation = user,
               .instance = instance, .first_node = inspection->node_count + 1);
}

// Only a whole stage is added, since the user's code may catch an error in describing one.
static void add_stage(Inspection *inspection, Stage *stage) {
    if (stage->kind == STAGE_LOOP) stage->number = ++inspection->loop_count;
    inspection->node_count += stage->kind == STAGE_OVERLOAD;
    if (stage->expression.tree)
        EACH (term, stage->expression.tree->terms)
            inspection->node_count += term->kind == TERM_CALL;
    PUSH(inspection->stages, stage);
}

static void describe_broadcast(Inspection *inspection, Stage *stage, Expression expression,
                               const Datum *destination) {
    stage->expression = expression;
    find_spans(inspection, stage, destination);
    find_shapes(stage);
}

static void check_wishes(const Inspection *inspection, const Stage *stage) {
    const Kernel *kernel = kernel_for_plan(stage->expression.tree, stage->plan);
    if (!stage->plan->reduction || can_reduce(kernel))
        require_wishes(kernel, stage_source(inspection, stage));
}

// The call that stands for the whole loop, and whether it makes a new array.
static const Operation *entrance_of(const Operation *run, bool *allocates) {
    for (const Operation *outer = run;; outer = outer->caller) {
        *allocates |= operation_calls(outer, "copy") || operation_calls(outer, "kernel_along");
        if (!outer->caller || is_users_span(outer->span) || operation_calls(outer, "materialize"))
            return outer;
        if (operation_calls(outer, "materialize!") && outer->call.count == 3) return outer;
    }
}

// broadcast_into!(destination, lazy), or broadcast_reduce!(destination, operation, lazy, partials)
const Datum *add_loop(Inspection *inspection, Operation *run) {
    bool reduces = run->call.count == 5;
    if (run->call.count != 3 && !(reduces && run->call.items[2]->value)) return NULL;
    const Datum *destination = run->call.items[1];
    Type *lazy = run->call.items[2 + reduces]->type;
    if (!destination->type->is_concrete || !lazy->is_concrete || !type_is_broadcasted(lazy))
        return NULL;
    const Datum *form = fullest_form(run, lazy);
    if (fusion_is_off() && !reduces) form = follow_unfused(inspection, run, form);
    bool allocates = false;
    Stage *stage = stage_new(inspection, STAGE_LOOP, run, entrance_of(run, &allocates)->instance);
    stage->type = reduces ? stage->operation->result->type : destination->type;
    stage->allocates = allocates;
    stage->run = run;
    describe_broadcast(inspection, stage, expression_for(form), reduces ? NULL : destination);
    find_plan(stage, destination, reduces);
    add_stage(inspection, stage);
    if (current_wishes) check_wishes(inspection, stage);
    return stage->job && stage->type == destination->type
               ? datum_of_value(job_destination(stage->job)->value)
               : NULL;
}

void add_loopless(Inspection *inspection, Operation *materialize, Instance *instance) {
    Stage *stage = stage_new(inspection, STAGE_LOOPLESS, materialize, instance);
    stage->type = infer_instance(materialize->instance)->result;
    describe_broadcast(inspection, stage,
                       expression_for(fullest_form(materialize, LAST(materialize->call)->type)),
                       NULL);
    add_stage(inspection, stage);
}

void add_method_stage(Inspection *inspection, StageKind kind, Operation *operation,
                      Instance *instance) {
    Stage *stage = stage_new(inspection, kind, operation, instance);
    stage->type = instance ? infer_instance(instance)->result : operation->result->type;
    add_stage(inspection, stage);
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
        DatumList call = {0};
        EACH (type, given) PUSH(call, datum_of_type(type));
        Instance *instance = datum_dispatch(call);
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

Nest *stage_nest(const Stage *stage, Naming naming, Schedule schedule, const Observer *observer) {
    Nest *nest = nest_new(stage->expression.tree, stage->plan, stage_names(stage, naming));
    if (!nest) return NULL;
    nest_schedule(nest, &schedule, observer);
    nest->function->name = intern(kernel_name(stage));
    return nest;
}
