#include "core/broadcast/plan/plan.h"

#include "core/broadcast/plan/trace.h"

size_t plan_size_for(size_t count) { return sizeof(Plan) + (count + 1) * sizeof(OperandPlan); }

size_t plan_size(const Plan *plan) { return plan_size_for(plan->count); }

bool plans_are_equal(const Plan *left, const Plan *right) {
    return left->count == right->count && memcmp(left, right, plan_size(left)) == 0;
}

const Term *plan_term(const Plan *plan, const Tree *tree, size_t position) {
    return position == plan->count ? plan->destination : tree->terms.items[position];
}

bool plan_has_bits(const Plan *plan) {
    for (size_t i = 0; i <= plan->count; i++)
        if (plan->operands[i].kind == TERM_BITS) return true;
    return false;
}

bool plan_stretches_operand(const Plan *plan, const Tree *tree) {
    EACH (term, tree->terms)
        if (term->kind != TERM_CALL &&
            memchr(plan->operands[term_index].steps, STEP_NONE, term->rank))
            return true;
    return false;
}

bool plan_is_arranged(const Plan *plan) {
    return plan->schedule && (plan->schedule->order_count || plan->schedule->tile_count);
}

bool plan_is_rearranged(const Plan *plan) {
    if (!plan_is_arranged(plan)) return false;
    uint32_t left = plan->dimensions;
    for (size_t d = 0; d < plan->schedule->tile_count; d++)
        if (left >> d & 1 && left >> d > 1) return true;
    for (size_t k = 0; k < plan->schedule->order_count; k++) {
        uint32_t own = UINT32_C(1) << plan->schedule->order[k];
        if (left & own && left & (own - 1)) return true;
        left &= ~own;
    }
    return false;
}

// A loop of length 1 is dropped, but for the last one left.
static uint32_t looped_dimensions(Shape shape) {
    uint32_t dimensions = 0;
    for (size_t d = 0; d < shape.rank; d++) dimensions |= (uint32_t)(shape.size[d] != 1) << d;
    return dimensions || !shape.rank ? dimensions : 1;
}

static void plan_steps(OperandPlan *plan, const Operand *operand, const Job *job,
                       uint32_t dimensions) {
    // The loop reads a copy of what overlaps.
    const int64_t *strides = operand->overlaps ? dense_strides(operand->shape) : operand->strides;
    int64_t end_of_previous = 0;
    for (size_t d = 0; d < operand->shape.rank; d++) {
        if (!(dimensions >> d & 1)) continue;
        bool is_stretched = operand->shape.size[d] != job->shape.size[d] ||
                            (job->has_accumulators && operand == job_destination(job));
        int64_t stride = is_stretched || !is_in_memory(plan) ? 0 : strides[d];
        if (is_stretched) plan->steps[d] = STEP_NONE;
        else if (stride == 1) plan->steps[d] = STEP_UNIT;
        else plan->steps[d] = stride && stride == end_of_previous ? STEP_CONTINUES : STEP_ANY;
        end_of_previous = job->runs_in_cells ? 0 : stride * operand->shape.size[d];
    }
}

static uint32_t source_of(const Job *job, const Plan *plan, uint32_t position) {
    const Operand *operand = &job->operands[position];
    if (operand->overlaps) return position;
    if (operands_coincide(job_destination(job), operand)) return plan->count;
    for (uint32_t i = 0; i < position; i++)
        if (plan->operands[i].source == i && job->operands[i].data == operand->data &&
            operands_coincide(&job->operands[i], operand))
            return i;
    return position;
}

// A reduction may come back to an element of its destination, but not within a vector.
static bool repeats_elements(const Job *job) {
    const Operand *destination = job_destination(job);
    for (size_t d = 0;
         destination->data && job->length && !job->has_accumulators && d < job->shape.rank; d++) {
        if (job->shape.size[d] == 1) continue;
        if (!destination->strides[d] || job->reduction) return !destination->strides[d];
    }
    return false;
}

static void lay_out_job(Plan *plan, const Job *job, Caution caution) {
    plan->trace_level = tracing.level >= TRACE_STORES ? (uint8_t)tracing.level : 0;
    plan->dimensions = looped_dimensions(job->shape);
    plan->is_in_order = caution || repeats_elements(job);
    for (uint32_t i = 0; i <= plan->count; i++) {
        const Operand *operand = &job->operands[i];
        OperandPlan *own = &plan->operands[i];
        if (own->kind == TERM_CALL) continue;
        // The driver may unpack bits a box at a time, which code that looks at them would notice.
        if (own->kind == TERM_BITS && plan->is_in_order) own->kind = TERM_INDEXED;
        // Nothing else can reach the copy of an operand that overlaps.
        if (own->kind == TERM_STRIDED && caution == CAUTION_BY_INDEX && !operand->overlaps &&
            operand->value->type == operand->term->type)
            own->kind = TERM_INDEXED;
        plan_steps(own, operand, job, plan->dimensions);
        if (i < plan->count && is_in_memory(own)) own->source = source_of(job, plan, i);
        if (operand->twin) own->source = (uint32_t)operand->twin;
    }
}

static void lay_out_like(Plan *plan, const Plan *earlier) {
    plan->dimensions = earlier->dimensions;
    plan->is_in_order = earlier->is_in_order;
    for (size_t i = 0; i <= plan->count; i++)
        memcpy(plan->operands[i].steps, earlier->operands[i].steps, MAXIMUM_RANK);
}

// A view of an `Array` whose first index is a unit range.
static bool is_view_of_columns(Type *type) {
    if (!type->is_concrete || !is_subtype(type, (Type *)base_value("SubArray"))) return false;
    const TypeList *indices = &type->parameters.items[3]->parameters;
    return type_is_array(type->parameters.items[2]) && indices->count &&
           is_subtype(indices->items[0], (Type *)base_value("AbstractUnitRange"));
}

static void lay_out_types(Plan *plan, const Tree *tree, bool reduces_all) {
    plan->dimensions = (uint32_t)((UINT64_C(1) << plan->rank) - 1);
    plan->is_in_order = reduces_all && !plan->has_accumulators;
    for (size_t i = 0; i < plan->count + !(reduces_all || plan->has_accumulators); i++) {
        const Term *term = plan_term(plan, tree, i);
        if (!term || term->kind == TERM_CALL) continue;
        bool is_dense = term->kind == TERM_BITS || type_is_array(term->type);
        memset(plan->operands[i].steps, is_dense ? STEP_CONTINUES : STEP_ANY,
               term->rank < plan->rank ? term->rank : plan->rank);
        if ((is_dense || is_view_of_columns(term->type)) && plan->operands[i].steps[0])
            plan->operands[i].steps[0] = STEP_UNIT;
    }
}

// The result is dense, and has length 1 in the other dimensions.
static void keep_dimensions(Plan *plan, uint32_t kept) {
    for (size_t d = 0; d < plan->rank; d++)
        if (kept >> d & 1)
            plan->operands[plan->count].steps[d] = kept & ((1U << d) - 1) ? STEP_ANY : STEP_UNIT;
    if (kept & 1) plan->is_in_order = false;
}

static void find_literals(Plan *plan, const Expression *expression) {
    EACH (term, expression->tree->terms) {
        const Value *value = expression->values[term_index];
        if (!term_is_divisor(term) || !value || !expression_is_constant(expression, term)) continue;
        plan->operands[term_index].is_literal = true;
        plan->operands[term_index].literal = unbox_bits(value);
    }
}

Plan *plan_new(const PlanRequest *request) {
    const Tree *tree = request->expression->tree;
    const Term *destination = request->destination;
    size_t size = plan_size_for(tree->terms.count);
    // It is zeroed, since plans are compared as bytes.
    Plan *plan = request->room ? memset(request->room, 0, size) : allocate(size);
    plan->destination = destination;
    plan->reduction = request->reduction;
    plan->has_accumulators = request->has_accumulators;
    plan->schedule = request->schedule;
    plan->count = (uint32_t)tree->terms.count;
    plan->rank =
        (uint32_t)(destination && !plan->reduction ? destination : tree->terms.items[0])->rank;
    for (uint32_t i = 0; i <= plan->count; i++) {
        const Term *term = plan_term(plan, tree, i);
        plan->operands[i].source = i;
        plan->operands[i].kind = term ? term->kind : TERM_SCALAR;
    }
    find_literals(plan, request->expression);
    if (request->job) lay_out_job(plan, request->job, request->caution);
    else if (request->earlier) lay_out_like(plan, request->earlier);
    else lay_out_types(plan, tree, request->reduces_all);
    keep_dimensions(plan, request->kept);
    return plan;
}

Plan *plan_for_job(const Job *job, Caution caution, void *room) {
    return plan_new(&(PlanRequest){.expression = &job->expression,
                                   .destination = job_destination(job)->term,
                                   .reduction = job->reduction,
                                   .has_accumulators = job->has_accumulators,
                                   .schedule = current_schedule,
                                   .job = job,
                                   .caution = caution,
                                   .room = room});
}
