// The lanes, threads and memory traffic of a loop.
#include "core/broadcast/run/launch.h"
#include "core/object/types/layout.h"
#include "introspect/commands/command.h"

int64_t array_bytes(const Term *array, int64_t length) {
    if (array->kind == TERM_BITS) return (length + 63) / 64 * (int64_t)sizeof(uint64_t);
    Type *element = array->element;
    for (Type *above = array->type; !element && above != types.any; above = type_supertype(above))
        if (above->family->name == intern("AbstractArray")) element = above->parameters.items[0];
    return element ? length * (int64_t)layout_of(element)->size : 0;
}

// An operand that holds no memory, such as a range, costs nothing, and one that is named twice is
// read once.
static int64_t bytes_read(const Stage *loop) {
    int64_t bytes = 0;
    Map is_counted = {0};
    EACH (term, loop->expression.tree->terms) {
        if (term->kind == TERM_CALL || !term->rank || layout_of(term->type)->is_bits) continue;
        const OperandPlan *source = &loop->plan->operands[loop->plan->operands[term_index].source];
        if (!map_get(&is_counted, source))
            bytes += array_bytes(term, shape_length(loop->shapes[term_index]));
        map_put(&is_counted, source, source);
    }
    return bytes;
}

int stage_threads(const Stage *loop, const Nest *nest) {
    if (!nest || !nest_can_share(nest)) return 1;
    return stage_shape(loop) ? launch_threads(nest, *stage_shape(loop)) : -1;
}

Cost loop_cost(const Stage *loop, unsigned vector_bits) {
    const Nest *nest =
        stage_nest(loop, NAMES_AS_IDENTIFIERS, (PassOptions){.vector_bits = vector_bits}, NULL);
    Cost cost = {nest,
                 -1,
                 -1,
                 -1,
                 loop->allocates ? -1 : 0,
                 nest ? (int)nest->lanes : 1,
                 stage_threads(loop, nest)};
    if (loop->shapes) cost.read = bytes_read(loop);
    if (!stage_shape(loop)) return cost;
    cost.length = shape_length(*stage_shape(loop));
    bool is_total = loop->plan->reduction && !loop->allocates;
    if (is_total) cost.written = 0;
    else if (loop->job)
        cost.written =
            array_bytes(loop->plan->destination, shape_length(job_destination(loop->job)->shape));
    else if (!loop->plan->reduction)
        cost.written = array_bytes(loop->plan->destination, cost.length);
    if (loop->allocates) cost.allocated = cost.written;
    return cost;
}
