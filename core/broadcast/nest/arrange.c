// The passes that choose the loops, before any code is emitted for them.
#include "core/broadcast/nest/nest.h"

enum { TILE_INNER = 256, TILE_OUTER = 32, LINES_ABREAST = 1024 };

static bool can_merge(const Nest *nest, const Loop *inner, const Loop *outer) {
    for (size_t i = 0; i <= nest->plan->count; i++) {
        Step own = nest_step(nest, i, outer);
        if (own != STEP_CONTINUES && (own != STEP_NONE || nest_step(nest, i, inner) != STEP_NONE))
            return false;
    }
    return true;
}

//     for j, i: out[i, j] = A[i, j] + 1   =>   for i: out[i] = A[i] + 1
bool collapse_dimensions(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    if (plan_is_arranged(nest->plan)) return false;
    size_t kept = 0, before = nest->loops.count;
    EACH (loop, nest->loops) {
        Loop *inner = kept ? &nest->loops.items[kept - 1] : NULL;
        if (inner && can_merge(nest, inner, &loop)) inner->dimensions |= loop.dimensions;
        else nest->loops.items[kept++] = loop;
    }
    nest->loops.count = kept;
    if (kept < before) nest->function = NULL;
    return kept < before;
}

// What it costs to have the loop innermost. A scattered store is worse than a scattered load.
static size_t scatter_cost(const Nest *nest, const Loop *loop) {
    size_t cost = 0;
    for (size_t i = 0; i <= nest->plan->count; i++) {
        Step step = nest_step(nest, i, loop);
        bool is_scattered =
            is_in_memory(&nest->plan->operands[i]) && step != STEP_NONE && step != STEP_UNIT;
        if (is_scattered) cost += i == nest->plan->count ? 3 : 1;
    }
    return cost;
}

static void move_inwards(Nest *nest, size_t from, size_t to) {
    Loop *loops = nest->loops.items, moved = loops[from];
    memmove(loops + to + 1, loops + to, (from - to) * sizeof *loops);
    loops[to] = moved;
    nest->function = NULL;
}

// Dimensions that the order does not name stay outermost.
static bool order_as_scheduled(Nest *nest) {
    const Schedule *schedule = nest->plan->schedule;
    Loop *loops = nest->loops.items;
    size_t placed = 0;
    bool has_changed = false;
    for (size_t i = 0; nest->is_rearranged && i < schedule->order_count; i++) {
        size_t k = placed;
        while (k < nest->loops.count && loops[k].first != schedule->order[i]) k++;
        if (k == nest->loops.count) continue;
        has_changed |= k != placed;
        move_inwards(nest, k, placed++);
    }
    return has_changed;
}

// Whether the inner loop folds a line that is too short for accumulators, and the next one goes on
// to the next element of the result.
static bool folds_short_lines(const Nest *nest) {
    const Plan *plan = nest->plan;
    return plan->reduction && !plan->has_accumulators && !nest->raises && !plan_has_bits(plan) &&
           nest->loops.count > 1 &&
           nest_step(nest, plan->count, &nest->loops.items[0]) == STEP_NONE &&
           nest_step(nest, plan->count, &nest->loops.items[1]) == STEP_UNIT;
}

bool order_loops(Nest *nest, const PassOptions *pass_options) {
    if (plan_is_arranged(nest->plan)) return order_as_scheduled(nest);
    if (pass_options->vector_bits && !nest->plan->trace_level && folds_short_lines(nest)) {
        move_inwards(nest, 1, 0);
        return nest->folds_abreast = true;
    }
    Loop *loops = nest->loops.items;
    size_t best = 0;
    for (size_t k = 1; nest_can_reorder(nest) && k < nest->loops.count; k++)
        if (scatter_cost(nest, &loops[k]) < scatter_cost(nest, &loops[best])) best = k;
    if (!best) return false;
    move_inwards(nest, best, 0);
    return true;
}

static bool tile_as_scheduled(Nest *nest) {
    const Plan *plan = nest->plan;
    if (plan->reduction || plan_is_rearranged(plan) != nest->is_rearranged) return false;
    EACH (loop, nest->loops) nest->loops.items[loop_index].tile = plan->schedule->tiles[loop.first];
    return plan->schedule->tile_count;
}

// An operand that is contiguous in an outer loop uses each cache line again there, if the inner
// loop is short enough to have left it in the cache.
bool tile_loops(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    if (plan_is_arranged(nest->plan)) return tile_as_scheduled(nest);
    Loop *loops = nest->loops.items;
    if (nest->folds_abreast) {
        loops[0].tile = LINES_ABREAST;
        loops[1].tile = TILE_OUTER;
    }
    for (size_t k = 1; nest_can_tile(nest) && k < nest->loops.count; k++) {
        for (size_t i = 0; i <= nest->plan->count; i++) {
            if (nest_step(nest, i, &loops[k]) != STEP_UNIT ||
                nest_step(nest, i, &loops[0]) == STEP_NONE)
                continue;
            loops[0].tile = TILE_INNER;
            loops[k].tile = TILE_OUTER;
        }
    }
    return nest->loops.count && loops[0].tile;
}
