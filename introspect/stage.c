// Turns a call of the driver into the loop that it would run, in the user's words.
#include "core/loop/reduce.h"
#include "core/runtime/error.h"
#include "core/runtime/layout.h"
#include "introspect/inspection.h"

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

// `x + y` and `broadcast(f, x)` have their dots in the prelude, so an operand is found among the
// arguments that the user wrote.
static Span matching_argument(const Operation *user, Type *type, const Value *value,
                              bool *is_taken) {
    for (size_t i = 1; i < user->call.count; i++) {
        const Datum *datum = user->call.items[i];
        if (is_taken[i] || datum->type != type ||
            (value && datum->value && !values_identical(value, datum->value)))
            continue;
        is_taken[i] = true;
        return argument_span(user, i);
    }
    return (Span){0};
}

// An overload may pass on only some of a dot's operands, so one is known by its type.
static Span overloaded_operand(const Inspection *inspection, const Site *site, const Type *type) {
    Span found = {0};
    EACH (dot, inspection->operations) {
        if (!dot->lowered || !dot->lowered->site ||
            handle_pointer(dot->lowered->site, "site") != site ||
            dot->call.count != site->operands.count + 2)
            continue;
        size_t matches = 0;
        EACH (span, site->operands)
            if (dot->call.items[span_index + 2]->type == type) found = matches++ ? (Span){0} : span;
    }
    return found;
}

static void find_spans(const Inspection *inspection, Stage *stage, const Datum *destination) {
    const Expression *expression = &stage->expression;
    size_t count = expression->tree->terms.count;
    const Site *root = expression->sites[0];
    bool *is_taken = NEW_ARRAY(bool, stage->operation->call.count);
    stage->spans = NEW_ARRAY(Span, count + 1);
    if (root && is_users_span(root->destination)) stage->spans[count] = root->destination;
    else if (destination && !stage->allocates)
        stage->spans[count] =
            matching_argument(stage->operation, destination->type, destination->value, is_taken);
    EACH (term, expression->tree->terms) {
        Span span = expression_span(expression, term);
        const Site *outer = term->parent ? expression->sites[term->parent->position] : NULL;
        if (!span.source && outer && outer->operands.count != term->parent->operands.count)
            span = overloaded_operand(inspection, outer, term->type);
        if (!is_users_span(span))
            span = term->kind == TERM_CALL
                       ? (Span){0}
                       : matching_argument(stage->operation, term->type,
                                           expression->values[term_index], is_taken);
        stage->spans[term_index] = span;
    }
    if (!stage->spans[0].source) stage->spans[0] = stage->span;
}

static Stage *stage_new(Inspection *inspection, StageKind kind, Operation *operation,
                        Instance *instance) {
    Operation *user = operation_of_user(operation);
    Stage *stage =
        NEW(Stage, .kind = kind, .span = is_users_span(user->span) ? user->span : (Span){0},
            .operation = user, .instance = instance, .first_node = inspection->node_count + 1);
    PUSH(inspection->stages, stage);
    return stage;
}

// Sizes that do not fit are an error where the user wrote them. Inside a function, that line may
// never be reached with them.
static void attempt(Stage *stage, void (*work)(Stage *stage, const Datum *destination),
                    const Datum *destination) {
    Error earlier = current_error;
    Handler handler;
    if (TRY(&handler)) {
        work(stage, destination);
        handler_pop(&handler);
        return;
    }
    if (!stage->operation->caller) raise_again();
    current_error = earlier;
    stage->shapes = NULL;
}

static void find_shapes(Stage *stage, const Datum *destination) {
    (void)destination;
    EACH (term, stage->expression.tree->terms)
        if (term->rank && term->kind != TERM_CALL && !stage->expression.values[term_index]) return;
    stage->shapes = expression_shapes(&stage->expression);
}

static void describe_broadcast(Inspection *inspection, Stage *stage, Expression expression,
                               const Datum *destination) {
    stage->expression = expression;
    EACH (term, stage->expression.tree->terms) inspection->node_count += term->kind == TERM_CALL;
    find_spans(inspection, stage, destination);
    attempt(stage, find_shapes, NULL);
}

// An array of that size with no room for its elements. Its capacity of 0 marks it.
static Value *hollow_array(Type *type, Shape shape) {
    Array *array = allocate(sizeof(Array) + shape.rank * sizeof(int64_t));
    *array = (Array){.header = {type}, .data = (char *)array, .length = shape_length(shape)};
    for (size_t d = 0; d < shape.rank; d++) array->size[d] = shape.size[d];
    return &array->header;
}

static Value *stand_in(const Term *destination, Shape shape) {
    if (type_is_array(destination->type)) return hollow_array(destination->type, shape);
    if (destination->kind != TERM_BITS) return NULL;
    Value *fields[] = {hollow_array(type_array(types.uint64, 1), (Shape){1, &(int64_t){0}}),
                       box_int(shape_length(shape)), int_tuple_new(shape.size, shape.rank)};
    return struct_new(destination->type, fields, COUNT(fields));
}

// The user's `similar` would make the destination, so the plan is that of an array in its place.
static const Plan *plan_for_unmade(Expression expression, Shape shape, const Term *destination) {
    Job job = job_new(hollow_array(type_array(types.any, shape.rank), shape), expression);
    Plan *plan = plan_for_job(&job, false);
    plan->destination = destination;
    plan->operands[plan->count].kind = (uint8_t)destination->kind;
    for (size_t d = 0; d < plan->rank; d++)
        if (plan->dimensions >> d & 1) plan->operands[plan->count].steps[d] = STEP_ANY;
    return plan;
}

// The plan depends on a scalar only if it is a literal, and those are always known.
static Expression with_all_values(Expression expression) {
    size_t count = expression.tree->terms.count;
    expression.values = duplicate((void *)expression.values, count * sizeof(Value *));
    for (size_t i = 0; i < count; i++)
        if (!expression.values[i]) expression.values[i] = nothing_value;
    return expression;
}

static void set_job(Stage *stage, Job job) {
    stage->plan = scheduled_kernel(&job)->plan;
    stage->job = duplicate(&job, sizeof job);
}

static void find_job(Stage *stage, const Datum *destination) {
    const Term *term = destination_term(destination->type);
    if (!stage->shapes || (stage->allocates && term->rank != stage->shapes[0].rank)) return;
    Value *array = stage->allocates ? stand_in(term, stage->shapes[0]) : destination->value;
    Expression expression = with_all_values(stage->expression);
    if (array) set_job(stage, job_new(array, expression));
    else if (stage->allocates) stage->plan = plan_for_unmade(expression, stage->shapes[0], term);
}

static void find_reduction(Stage *stage, const Datum *destination) {
    Value *operation = stage->run->call.items[2]->value;
    const Term *root = stage->expression.tree->terms.items[0];
    Shape shape = stage->shapes ? stage->shapes[0] : (Shape){root->rank, NULL};
    Reduced reduced = reduced_layout(stage->run, shape);
    Plan *plan =
        plan_for_types(stage->expression.tree, destination_term(destination->type), operation);
    plan->wishes = current_wishes;
    plan->has_accumulators = reduced.by_lines;
    if (reduced.by_lines) memset(plan->operands[plan->count].steps, STEP_NONE, MAXIMUM_RANK);
    stage->plan = plan;
    if (!reduced.is_known || !shape.size || !shape_length(shape)) return;
    Array *result = (Array *)hollow_array(destination->type, reduced.shape);
    set_job(stage,
            reduction_job(result, operation, with_all_values(stage->expression), reduced.by_lines));
}

static void assume_plan(Stage *stage, Type *destination) {
    Plan *plan = plan_for_types(stage->expression.tree, destination_term(destination), NULL);
    plan->wishes = current_wishes;
    stage->plan = plan;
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
    stage->number = ++inspection->loop_count;
    stage->type = reduces ? stage->operation->result->type : destination->type;
    stage->allocates = allocates;
    stage->run = run;
    describe_broadcast(inspection, stage, expression_for(form), reduces ? NULL : destination);
    attempt(stage, reduces ? find_reduction : find_job, destination);
    if (!stage->plan) assume_plan(stage, destination->type);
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
}

void add_method_stage(Inspection *inspection, StageKind kind, Operation *operation,
                      Instance *instance) {
    Stage *stage = stage_new(inspection, kind, operation, instance);
    stage->type = instance ? infer_instance(instance)->result : operation->result->type;
    inspection->node_count += kind == STAGE_OVERLOAD;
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

Span stage_span(const Stage *stage, const Origin *origin) {
    while (origin && origin->caller) origin = origin->caller;
    if (!origin || !stage->spans) return (Span){0};
    if (!origin->node) return is_users_span(origin->span) ? origin->span : (Span){0};
    size_t position = (size_t)origin->node - 1;
    if (position == stage->expression.tree->terms.count)
        return stage->spans[position].source ? stage->spans[position] : stage->span;
    return term_span(stage, stage->expression.tree->terms.items[position]);
}

Nest *stage_nest(const Stage *stage, Naming naming, Schedule schedule, const Observer *observer) {
    Nest *nest = nest_new(stage->expression.tree, stage->plan, stage_names(stage, naming));
    if (!nest) return NULL;
    nest_schedule(nest, &schedule, observer);
    nest->function->name = intern(kernel_name(stage));
    return nest;
}
