// Puts a call of the tracer after each load and store of a scheduled kernel. The call passes the
// counters of the loops around it, from which the tracer finds each lane's index and reads its
// value.
#include "core/broadcast/nest/nest.h"
#include "core/broadcast/plan/trace.h"
#include "core/ir/leaves.h"

static void report_access(const AccessReporter *reporter, size_t position, int64_t lanes,
                          int64_t *counters) {
    reporter->report(reporter, position, lanes, counters);
}

typedef struct {
    Nest *nest;
    Instruction *probe;
    Instruction *counters[MAXIMUM_RANK]; // by loop
} Prober;

static void emit_probe(Builder *builder, const Prober *prober, size_t position, int64_t lanes) {
    Instruction *words = ir_emit(builder, IR_STACK, types.any, NULL, 0);
    words->index = prober->nest->loops.count + 1;
    for (size_t k = 0; k < words->index; k++) {
        Instruction *counter =
            k < MAXIMUM_RANK && prober->counters[k] ? prober->counters[k] : ir_int(0);
        held_store(builder, (Held){types.int64, {&counter, 1, 1}},
                   place_of_element(words, ir_int((int64_t)k), types.int64, REGION_PRIVATE));
    }
    EMIT_FOREIGN(builder, report_access, EFFECT_READS | EFFECT_WRITES, NULL, prober->probe,
                 ir_int((int64_t)position), ir_int(lanes ? lanes : 1), words);
}

// `inner` is the number of loops inside the block. An element of several leaves is reported once.
static void probe_block(Prober *prober, Block *block, size_t inner, int64_t step) {
    const Plan *plan = prober->nest->plan;
    bool *is_reported = NEW_ARRAY(bool, plan->count + 1);
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    Builder builder = {prober->nest->function, block, NULL};
    is_reported[plan->count] = true;
    EACH (instruction, old) {
        if (instruction == LAST(old) && !inner && !plan->reduction)
            emit_probe(&builder, prober, plan->count, step);
        PUSH(block->instructions, instruction);
        if (instruction->op == IR_FOR) {
            prober->counters[inner - 1] = instruction->blocks[0]->parameters.items[0];
            probe_block(prober, instruction->blocks[0], inner - 1, instruction->step);
            prober->counters[inner - 1] = NULL;
        }
        if (instruction->op != IR_LOAD || instruction->access->region != REGION_OPERAND ||
            plan->trace_level < TRACE_LOADS)
            continue;
        size_t position = (size_t)instruction->origin->node - 1;
        if (!is_reported[position]) emit_probe(&builder, prober, position, instruction->lanes);
        is_reported[position] = true;
    }
}

bool add_probes(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    if (nest->plan->trace_level < TRACE_STORES) return false;
    IrFunction *function = nest_function(nest);
    PUSH(nest->arguments, ((Argument){ARGUMENT_PROBE, 0, 0}));
    Prober prober = {nest,
                     ir_add_parameter(&(Builder){function, NULL, NULL}, function->body, types.any,
                                      intern("probe")),
                     {NULL}};
    probe_block(&prober, function->body, nest->loops.count, 1);
    return true;
}
