#include "core/broadcast/nest/kernel.h"

#include "core/interpret/compiler.h"
#include "core/platform/processor.h"

static bool has_plan(const void *kernel, const void *plan) {
    return plans_are_equal(((const Kernel *)kernel)->plan, plan);
}

static uint64_t plan_hash(const Plan *plan) {
    uint64_t hash = 0, word;
    for (size_t i = 0, size = plan_size(plan); i < size; i += sizeof word) {
        memcpy(&word, (const char *)plan + i, sizeof word);
        hash = hash * 31 + word;
    }
    return hash_mix(hash, 0);
}

static void note_constants(Instruction *instruction, void *context) {
    Kernel *kernel = context;
    EACH (operand, instruction->operands)
        if (operand->op == IR_CONSTANT && operand->type == types.any && !operand->name)
            PUSH(kernel->constants, operand->constant);
}

Kernel *kernel_for_plan(Tree *tree, const Plan *plan) {
    uint64_t hash = plan_hash(plan);
    Kernel *kernel = table_find(&tree->kernels, hash, has_plan, plan);
    if (kernel) return kernel;
    plan = duplicate(plan, plan_size(plan));
    kernel = NEW(Kernel, .plan = plan, .nest = nest_new(tree, plan, NULL));
    if (kernel->nest) {
        nest_run_passes(kernel->nest, &(PassOptions){.vector_bits = processor_vector_bits()}, NULL);
        ir_walk(kernel->nest->element->body, note_constants, kernel);
    }
    table_insert(&tree->kernels, hash, kernel);
    return kernel;
}

static bool may_read_destination(const Kernel *kernel, const Job *job) {
    EACH (constant, kernel->constants)
        if (job_destination_is_reachable(job, constant)) return true;
    for (size_t i = 0; i < job->count; i++) {
        const Operand *operand = &job->operands[i];
        // The job has dealt with an overlap of the memory itself, but not of what that points to.
        bool is_plain =
            is_in_memory(&kernel->plan->operands[i]) && !may_hold_arrays(operand->term->element);
        if (!is_plain && job_destination_is_reachable(job, operand->value)) return true;
    }
    return false;
}

static bool has_wrapper(const Job *job) {
    for (size_t i = 0; i <= job->count; i++)
        if (job->operands[i].term->is_wrapper) return true;
    return false;
}

static Caution caution_for(const Kernel *kernel, const Job *job) {
    const Nest *nest = kernel->nest;
    if (!nest) return CAUTION_NONE;
    bool may_move = nest->changes_arrays || (nest->raises && has_wrapper(job));
    if (job->is_entangled || (may_move && !job->reduction)) return CAUTION_BY_INDEX;
    if (kernel->plan->is_in_order) return CAUTION_NONE;
    bool needs_order = nest->raises ? plan_has_bits(kernel->plan)
                                    : nest->reads_arrays && may_read_destination(kernel, job);
    return needs_order ? CAUTION_IN_ORDER : CAUTION_NONE;
}

Kernel *kernel_for_job(const Job *job) {
    uint64_t room[plan_size_for(job->count) / sizeof(uint64_t)];
    Kernel *kernel = kernel_for_plan(job->expression.tree, plan_for_job(job, CAUTION_NONE, room));
    Caution caution = caution_for(kernel, job);
    return caution ? kernel_for_plan(job->expression.tree, plan_for_job(job, caution, room))
                   : kernel;
}

int64_t kernels_compiled;

void kernel_compile(Kernel *kernel) {
    if (kernel->entry) return;
    IrFunction *function = duplicate(kernel->nest->function, sizeof *function);
    function->instance = NEW_ARRAY(Instance, 1);
    kernel->entry = compile_function(function);
    kernel->native = function->instance->native;
    kernels_compiled++;
}

bool kernel_run_series(const Kernel *kernel, const uint64_t *starts, const uint64_t *steps,
                       int64_t count) {
    size_t length = kernel->nest->arguments.count;
    bool has_status = kernel->nest->function->result_types.count;
    uint64_t words[length + 1];
    for (uint64_t call = 0; call < (uint64_t)count; call++) {
        for (size_t i = 0; i < length; i++) words[i] = starts[i] + call * steps[i];
        kernel->entry(words, NULL);
        if (has_status && words[0]) return false;
    }
    return true;
}
