// The job and the plan that a loop would run with. A result that is not made yet has a stand-in.
#include "core/loop/reduce.h"
#include "core/runtime/error.h"
#include "introspect/stage.h"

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

static void combine_shapes(Stage *stage, const Datum *destination) {
    (void)destination;
    EACH (term, stage->expression.tree->terms)
        if (term->rank && term->kind != TERM_CALL && !stage->expression.values[term_index]) return;
    stage->shapes = expression_shapes(&stage->expression);
}

void find_shapes(Stage *stage) { attempt(stage, combine_shapes, NULL); }

// An array of that size with no room for its elements.
static Value *hollow_array(Type *type, Shape shape) {
    Array *array = allocate(sizeof(Array) + shape.rank * sizeof(int64_t));
    *array = (Array){.header = {type},
                     .data = (char *)array,
                     .storage = (char *)array,
                     .length = shape_length(shape)};
    for (size_t d = 0; d < shape.rank; d++) array->size[d] = shape.size[d];
    return &array->header;
}

bool is_hollow(const Array *array) { return array->data == (const char *)array; }

static Value *stand_in(const Term *destination, Shape shape) {
    if (type_is_array(destination->type)) return hollow_array(destination->type, shape);
    if (destination->kind != TERM_BITS) return NULL;
    Value *fields[] = {hollow_array(type_array(types.uint64, 1), (Shape){1, &(int64_t){0}}),
                       box_int(shape_length(shape)), int_tuple_new(shape.size, shape.rank),
                       box_bits(types.uint64, 0)};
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

void find_plan(Stage *loop, const Datum *destination, bool reduces) {
    attempt(loop, reduces ? find_reduction : find_job, destination);
    if (loop->plan) return;
    Plan *assumed =
        plan_for_types(loop->expression.tree, destination_term(destination->type), NULL);
    assumed->wishes = current_wishes;
    loop->plan = assumed;
}
