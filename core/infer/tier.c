// Compiling whole methods, and crossing between compiled code and the interpreter.
#include "core/infer/tier.h"

#include "core/infer/barriers.h"
#include "core/infer/formulas.h"
#include "core/infer/infer.h"
#include "core/infer/pieces.h"
#include "core/infer/threads/share.h"
#include "core/infer/threads/shared_loop.h"
#include "core/interpret/compiler.h"
#include "core/ir/passes.h"
#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/types/layout.h"
#include "core/platform/processor.h"

// Past this, compiling takes longer than it can save.
enum { MOST_ARGUMENTS = 64 };

IrFunction *lower_to_flat(const IrFunction *typed, unsigned vector_bits) {
    IrFunction *flat = flatten(with_barriers(with_formulas_joined(typed)));
    simplify(flat);
    if (!vector_bits) return flat;
    share_threaded_loops(flat, vector_bits);
    speed_up_loops(flat, vector_bits);
    split_off_pieces(flat);
    verify_after(flat, "the loop passes");
    return flat;
}

static void run_compiler(void *context) {
    Instance *instance = context;
    instance->is_uncompilable = true;
    if (instance->arguments->parameters.count > MOST_ARGUMENTS) return;
    const Inferred *inferred = infer_instance(instance);
    if (!inferred->code || inferred->cost > LARGEST_COMPILED) return;
    instance->entry = compile_function(lower_to_flat(inferred->code, processor_vector_bits()));
    instance->is_compiled = true;
    instance->is_uncompilable = false;
}

void compile_instance(Instance *instance) {
    run_relying(&instance->reliance, run_compiler, instance);
}

Value *call_entry(Entry *entry, Instance *instance, const Type *parameters, Type *result,
                  Value **arguments) {
    size_t size = layout_of(result)->leaves.count + 1;
    EACH (type, parameters->parameters) size += layout_of(type)->leaves.count;
    uint64_t words[size], *next = words;
    EACH (type, parameters->parameters) next = layout_spill(type, arguments[type_index], next);
    check_stack();
    // This link names no call, and tells `compiler_collect` that compiled code is running.
    CallLink call_link = {.caller = current_call_link};
    current_call_link = &call_link;
    entry(words, instance);
    current_call_link = call_link.caller;
    Value *value;
    layout_gather(result, words, &value);
    return value;
}

Value *call_compiled(Instance *instance, Value **arguments) {
    return call_entry(instance->entry, instance, instance->arguments, instance->inferred->result,
                      arguments);
}

void enter_interpreter(uint64_t *words, Instance *instance) {
    const TypeList *parameters = &instance->arguments->parameters;
    Value *arguments[parameters->count];
    const uint64_t *next = words;
    EACH (type, *parameters) next = layout_gather(type, next, &arguments[type_index]);
    // Crossing costs as much as a few calls, so even the smallest method gets hot.
    instance->heat += 4;
    Value *result = call_instance(instance, arguments, parameters->count);
    layout_spill(instance->inferred->result, result, words);
}

// What the interpreter does in place, compiled code does by calling these four.
BUILTIN(builtin_not_boolean) { raise_not_boolean(arguments[0]); }

BUILTIN(builtin_unset_variable) { raise_unset_variable(expect_symbol(arguments[0])); }

BUILTIN(builtin_unset_static) { raise_unset_static(expect_symbol(arguments[0])); }

BUILTIN(builtin_with_site) { return site_attach(arguments[0], arguments[1]); }

BUILTIN(builtin_return_type) {
    TypeList given = {0};
    for (size_t i = 1; i < count; i++) PUSH(given, expect_type(arguments[i]));
    return &infer_return_type(arguments[0], given)->header;
}

BUILTIN(builtin_compiled_count) { return box_int((int64_t)compiler_unit_count()); }

BUILTIN(builtin_shared_loop_count) { return box_int((int64_t)shared_loop_runs); }

void define_inference_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"not_boolean", builtin_not_boolean, 1, 1, BUILTIN_EFFECTFUL},
        {"unset_variable", builtin_unset_variable, 1, 1, BUILTIN_EFFECTFUL},
        {"unset_static", builtin_unset_static, 1, 1, BUILTIN_EFFECTFUL},
        {"return_type", builtin_return_type, 1, ANY_COUNT, BUILTIN_DISCREET},
        {"compiled_count", builtin_compiled_count, 0, 0, BUILTIN_EFFECTFUL},
        {"shared_loop_count", builtin_shared_loop_count, 0, 0, BUILTIN_EFFECTFUL},
        {"with_site", builtin_with_site, 2, 2, BUILTIN_PURE},
    };
    builtins_define(specs, COUNT(specs));
}
