#include "core/loop/plan.h"

#include "core/loop/trace.h"

static size_t size_for(size_t count) { return sizeof(Plan) + (count + 1) * sizeof(OperandPlan); }

size_t plan_size(const Plan *plan) { return size_for(plan->count); }

const Term *plan_term(const Plan *plan, const Tree *tree, size_t position) {
    return position == plan->count ? plan->destination : tree->terms.items[position];
}

// Zeroed throughout, since plans are compared as bytes.
static Plan *plan_new(const Tree *tree, const Term *destination, Value *reduction) {
    Plan *plan = allocate(size_for(tree->terms.count));
    plan->destination = destination;
    plan->reduction = reduction;
    plan->count = (uint32_t)tree->terms.count;
    plan->rank = (uint32_t)(destination && !reduction ? destination : tree->terms.items[0])->rank;
    for (uint32_t i = 0; i <= plan->count; i++) {
        const Term *term = plan_term(plan, tree, i);
        plan->operands[i].source = i;
        plan->operands[i].kind = term ? term->kind : TERM_SCALAR;
    }
    return plan;
}

Plan *plan_for_types(const Tree *tree, const Term *destination, Value *reduction) {
    Plan *plan = plan_new(tree, destination, reduction);
    plan->dimensions = (uint32_t)((UINT64_C(1) << plan->rank) - 1);
    for (size_t i = 0; i <= plan->count; i++) {
        const Term *term = plan_term(plan, tree, i);
        if (!term || term->kind == TERM_CALL) continue;
        bool is_dense = term->kind == TERM_BITS || type_is_array(term->type);
        memset(plan->operands[i].steps, is_dense ? STEP_CONTINUES : STEP_ANY,
               term->rank < plan->rank ? term->rank : plan->rank);
        if (is_dense && plan->operands[i].steps[0]) plan->operands[i].steps[0] = STEP_UNIT;
    }
    return plan;
}

void plan_accumulate(Plan *plan, bool has_accumulators) {
    plan->has_accumulators = has_accumulators;
    plan->is_in_order = !has_accumulators;
    memset(plan->operands[plan->count].steps, STEP_NONE, MAXIMUM_RANK);
}

bool plan_has_bits(const Plan *plan) {
    for (size_t i = 0; i <= plan->count; i++)
        if (plan->operands[i].kind == TERM_BITS) return true;
    return false;
}

bool plan_is_arranged(const Plan *plan) {
    return plan->wishes && (plan->wishes->order_count || plan->wishes->tile_count);
}

bool plan_is_rearranged(const Plan *plan) {
    if (!plan_is_arranged(plan)) return false;
    uint32_t left = plan->dimensions;
    for (size_t d = 0; d < plan->wishes->tile_count; d++)
        if (left >> d & 1 && left >> d > 1) return true;
    for (size_t k = 0; k < plan->wishes->order_count; k++) {
        uint32_t own = UINT32_C(1) << plan->wishes->order[k];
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
    int64_t end_of_previous = 0;
    for (size_t d = 0; d < operand->shape.rank; d++) {
        if (!(dimensions >> d & 1)) continue;
        bool is_stretched = operand->shape.size[d] != job->shape.size[d] ||
                            (job->has_accumulators && operand == job_destination(job));
        int64_t stride = is_stretched || !is_in_memory(plan) ? 0 : operand->strides[d];
        if (is_stretched) plan->steps[d] = STEP_NONE;
        else if (stride == 1) plan->steps[d] = STEP_UNIT;
        else plan->steps[d] = stride && stride == end_of_previous ? STEP_CONTINUES : STEP_ANY;
        end_of_previous = stride * operand->shape.size[d];
    }
}

static bool is_literal_divisor(const Job *job, const Term *term) {
    if (!term_is_divisor(term)) return false;
    Span span = expression_span(&job->expression, term);
    return span.source &&
           strspn(span.source->text + span.start, "0123456789_.") >= span.end - span.start;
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

Plan *plan_for_job(const Job *job, Caution caution) {
    Plan *plan = plan_new(job->expression.tree, job_destination(job)->term, job->reduction);
    plan->has_accumulators = job->has_accumulators;
    plan->wishes = current_wishes;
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
        if (i == plan->count) continue;
        if (is_in_memory(own)) own->source = source_of(job, plan, i);
        own->is_literal = own->kind == TERM_SCALAR && is_literal_divisor(job, operand->term);
        if (own->is_literal) own->literal = unbox_bits(operand->value);
    }
    return plan;
}
