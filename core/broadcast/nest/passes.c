// The one list of loop passes. The compiler and the commands walk it alike, so what is shown is
// what runs.
#include "core/ir/passes.h"
#include "core/broadcast/nest/nest.h"

static bool simplify_nest(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    return simplify(nest_function(nest));
}

static void note_operands(Instruction *instruction, void *is_used) {
    EACH (operand, instruction->operands)
        if (!ir_is_literal(operand)) ((bool *)is_used)[operand->id] = true;
}

static bool prune_arguments(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    IrFunction *function = nest_function(nest);
    bool *is_used = NEW_ARRAY(bool, function->id_count);
    ir_walk(function->body, note_operands, is_used);
    InstructionList *parameters = &function->body->parameters;
    size_t kept = 0;
    EACH (parameter, *parameters) {
        if (!is_used[parameter->id]) continue;
        nest->arguments.items[kept] = nest->arguments.items[parameter_index];
        parameters->items[kept++] = parameter;
    }
    nest->arguments.count = parameters->count = kept;
    return false; // the loops read the same
}

static const Pass passes[] = {
    {"collapse", "merge dimensions that are contiguous in every operand", collapse_dimensions},
    {"order", "put innermost the dimension in which most operands are contiguous", order_loops},
    {"tile", "work in tiles where an operand is read across its columns", tile_loops},
    {"concrete", "fold in today's sizes and scalars", make_concrete},
    {"simplify", "fold constants, reuse repeated work and turn small branches into selections",
     simplify_nest},
    {"hoist", "move each value out of the loops that it does not depend on", hoist_invariants},
    {"number", "make each check report how far the loop has come", number_checks},
    {"vectorize", "split the inner loop into vectors and a tail", vectorize_inner},
    {"jam", "fold several columns into their totals at a step", jam_columns},
    {"pack", "work on a BitArray's words, and not on a byte for each bit", pack_bit_arrays},
    {"words", "take several words at a step where a loop only combines bits", vectorize_words},
    {"divide", "turn a vector's division by a constant into products", expand_divisions},
    {"trace", "report each load and store, under @trace", add_probes},
    {"prune", "drop the arguments that nothing reads", prune_arguments},
};

void nest_run_passes(Nest *nest, const PassOptions *pass_options, const Observer *observer) {
    for (size_t i = 0; i < COUNT(passes); i++) {
        bool changed = passes[i].run(nest, pass_options);
        if (nest->function) verify_after(nest->function, passes[i].name);
        if (observer) observer->after_pass(observer->context, &passes[i], nest, changed);
    }
}
