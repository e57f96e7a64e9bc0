// Reports the loads and stores that a traced kernel makes.
#include "core/broadcast/plan/trace.h"
#include "core/broadcast/run/box.h"
#include "core/object/call.h"
#include "core/object/types/layout.h"

static void find_index(const Probe *probe, const int64_t *counters, int64_t *index) {
    const Job *job = probe->launch->job;
    memset(index, 0, MAXIMUM_RANK * sizeof *index);
    EACH (loop, probe->launch->nest->loops) {
        int64_t rest = probe->box->corner[loop_index] + counters[loop_index];
        for (size_t d = loop.first; d < job->shape.rank; d++) {
            if (!(loop.dimensions >> d & 1)) continue;
            index[d] = rest % job->shape.size[d];
            rest /= job->shape.size[d];
        }
    }
}

static Value *item_at(const Probe *probe, size_t position, const int64_t *counters,
                      const int64_t *index) {
    const Operand *operand = &probe->launch->job->operands[position];
    if (is_in_memory(&probe->launch->kernel->plan->operands[position]))
        return layout_load(operand->term->element,
                           address_in_box(probe->launch, probe->box, position, counters));
    Value *arguments[MAXIMUM_RANK + 2] = {base_value("operand_element"), operand->value};
    for (size_t d = 0; d < operand->shape.rank; d++) arguments[d + 2] = box_int(index[d] + 1);
    return call(arguments, operand->shape.rank + 2);
}

void report_box_access(const AccessReporter *reporter, size_t position, int64_t lanes,
                       int64_t *counters) {
    const Probe *probe = (const Probe *)reporter;
    bool has_loop = probe->launch->nest->loops.count;
    int64_t first = counters[0], index[MAXIMUM_RANK];
    for (; counters[0] < first + lanes && (!has_loop || counters[0] < probe->box->counts[0]) &&
           tracing.level;
         counters[0]++) {
        find_index(probe, counters, index);
        Value *item = item_at(probe, position, counters, index);
        if (item) trace_access(probe->launch->job, position, index, item);
    }
}
