// The job and the plan that a loop would run with. A result that is not made yet has a stand-in.
#include "core/broadcast/nest/refusals.h"
#include "core/broadcast/run/reduce.h"
#include "core/object/error.h"
#include "introspect/account/stage.h"

// Sizes that do not fit are an error where the user wrote them. Inside a function, that line may
// never be reached with them.
static void attempt(Stage *stage, void (*work)(Stage *stage, const AbstractValue *destination),
                    const AbstractValue *destination) {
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

// Each unknown index gets a number of its own, away from the ends, which code tends to name.
static Value *typical_index(const AbstractValue *index, int64_t extent, AbstractValues *indices) {
    size_t place = 0;
    while (place < indices->count && indices->items[place] != index) place++;
    if (place == indices->count) PUSH(*indices, index);
    return box_int(extent ? (extent / 2 + (int64_t)place) % extent + 1 : 1);
}

// `view(A, :, j)` has one size and one plan, whatever `j` is.
static Value *typical_view(const AbstractValue *view, AbstractValues *indices) {
    const AbstractValue *parent = abstract_part(view, 0), *given = abstract_part(view, 1);
    if (!parent->value || !type_is_array(parent->type) ||
        given->parts.count != array_rank((Array *)parent->value))
        return NULL;
    ValueList chosen = {0};
    EACH (index, given->parts) {
        if (!index->value && index->type != types.int64) return NULL;
        PUSH(chosen,
             index->value
                 ? index->value
                 : typical_index(index, ((Array *)parent->value)->size[index_index], indices));
    }
    return struct_new(view->type, (Value *[]){parent->value, tuple_new(chosen.items, chosen.count)},
                      2);
}

Value *operand_value(const AbstractValue *abstract, AbstractValues *indices) {
    if (!abstract->value)
        return abstract->parts.count && is_subtype(abstract->type, (Type *)base_value("SubArray"))
                   ? typical_view(abstract, indices)
                   : NULL;
    // The user's `size` might read the elements of an array that has not been made.
    bool is_users = type_mentions_user(abstract->type) && !type_is_array(abstract->type);
    return is_users && holds_hollow(abstract->value) ? NULL : abstract->value;
}

static void combine_shapes(Stage *stage, const AbstractValue *destination) {
    (void)destination;
    EACH (term, stage->expression.tree->terms)
        if (term->rank && term->kind != TERM_CALL && !stage->expression.values[term_index]) return;
    stage->shapes = expression_shapes(&stage->expression);
}

void find_shapes(Stage *stage) { attempt(stage, combine_shapes, NULL); }

// The user's `similar` would make the destination, so the plan is that of an array in its place.
static const Plan *plan_for_unmade(Expression expression, Shape shape, const Term *destination) {
    Job job =
        job_new(&hollow_array(type_array(types.any, shape.rank), shape.size)->header, expression);
    job_destination(&job)->term = destination;
    job_destination(&job)->data = NULL;
    return kernel_for_job(&job)->plan;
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

static void find_job(Stage *stage, const AbstractValue *destination) {
    if (!stage->shapes) return;
    const Term *term = destination_term(destination->type);
    Expression expression = with_all_values(stage->expression);
    if (destination->value) set_job(stage, job_new(destination->value, expression));
    else if (stage->allocates && term->kind == TERM_INDEXED && term->rank == stage->shapes[0].rank)
        stage->plan = plan_for_unmade(expression, stage->shapes[0], term);
}

// Without sizes, a reduction of all the elements is taken to be a long one.
static bool has_accumulators(const Stage *loop) {
    const Type *partials = LAST(loop->run->call)->type;
    return partials != types.nothing && (type_is_exact(partials) || !loop->allocates);
}

static void find_reduction(Stage *stage, const AbstractValue *destination) {
    if (!stage->shapes || !shape_length(stage->shapes[0]) || !destination->value) return;
    set_job(stage, reduction_job((Array *)destination->value, stage->run->call.items[2]->value,
                                 with_all_values(stage->expression), has_accumulators(stage)));
}

void find_plan(Stage *loop, const AbstractValue *destination, bool reduces) {
    attempt(loop, reduces ? find_reduction : find_job, destination);
    if (loop->plan) return;
    loop->plan =
        plan_new(&(PlanRequest){.expression = &loop->expression,
                                .destination = destination_term(destination->type),
                                .reduction = reduces ? loop->run->call.items[2]->value : NULL,
                                .has_accumulators = reduces && has_accumulators(loop),
                                .reduces_all = reduces && !loop->allocates,
                                .schedule = current_schedule});
}
