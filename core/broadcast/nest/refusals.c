#include "core/broadcast/nest/refusals.h"

#include "core/object/error.h"

static const char *reason_for_order(const Nest *nest) {
    if (nest->plan->reduction)
        return "this reduction takes its elements one by one, so that its bits never change";
    if (!nest->raises) return "it may read what an earlier element stored";
    return format("it may have side effects, which must keep their order (it %s)",
                  nest->obstacle ? nest->obstacle : "calls the runtime");
}

static const char *vector_refusal(const Nest *nest) {
    if (!nest_is_parallel(nest)) return reason_for_order(nest);
    return nest->obstacle ? format("it %s", nest->obstacle) : NULL;
}

static const char *thread_refusal(const Nest *nest) {
    return nest_can_share(nest) ? NULL : reason_for_order(nest);
}

static const char *order_refusal(const Nest *nest) {
    if (nest->plan->reduction) return "a reduction keeps one order, so that its bits never change";
    return nest_is_parallel(nest) ? NULL : reason_for_order(nest);
}

static void refuse(const char *action, const char *source, const char *reason) {
    if (reason)
        raise_message("ArgumentError", "@schedule cannot %s `%s`: %s", action, source, reason);
}

void require_schedule_holds(const Kernel *kernel, const char *source) {
    const Schedule *schedule = kernel->plan->schedule;
    const Nest *nest = kernel->nest;
    if (!schedule || !nest || !nest->loops.count) return;
    if (schedule->lanes > 1) refuse("vectorise", source, vector_refusal(nest));
    if (schedule->unroll > 1) refuse("unroll", source, vector_refusal(nest));
    if (schedule->threading == THREADS_ALL) refuse("use threads for", source, thread_refusal(nest));
    if (plan_is_rearranged(kernel->plan)) refuse("reorder or tile", source, order_refusal(nest));
}

// When a rearranged loop fails, it runs again from its first element, and so needs its inputs.
Kernel *scheduled_kernel(Job *job) {
    Kernel *kernel = kernel_for_job(job);
    if (!kernel->nest || !kernel->nest->is_rearranged ||
        !kernel->nest->function->result_types.count)
        return kernel;
    for (size_t i = 0; i < job->count; i++)
        job->operands[i].overlaps |= kernel->plan->operands[i].source == job->count;
    return kernel_for_job(job);
}
