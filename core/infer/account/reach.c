#include "core/infer/account/reach.h"

#include "core/infer/internal.h"
#include "core/object/builtin.h"
#include "core/object/types/layout.h"

// An answer that rests on a method which is still being searched is only kept if it is yes.
typedef struct {
    bool (*is_sought)(const Instruction *instruction);
    Map *known;
    Map seen;
} Search;

static bool search_instance(Search *search, Instance *instance);

static bool is_unresolved(const Instruction *call) {
    const Instruction *callee = call->operands.items[0];
    return callee->op != IR_CONSTANT || !is_builtin(callee->constant) ||
           builtin_runs_code((const Builtin *)callee->constant) ||
           callee->constant == base_value("setfield!");
}

static bool matters(const Instruction *instruction) {
    switch (instruction->op) {
    case IR_ARRAY:
    case IR_SET_FIELD:
    case IR_SET_GLOBAL: return true;
    case IR_SET_ELEMENT: return layout_has_pointers(layout_of(LAST(instruction->operands)->type));
    case IR_CALL: return is_unresolved(instruction);
    default: return false;
    }
}

static bool may_loop(const Instruction *instruction) {
    if (instruction->op == IR_ARRAY) return array_operation_is_loop(instruction->array_operation);
    const Instruction *callee = instruction->op == IR_CALL ? instruction->operands.items[0] : NULL;
    return callee && callee->op == IR_CONSTANT && is_builtin(callee->constant) &&
           ((const Builtin *)callee->constant)->spec.purity == BUILTIN_EVALUATES;
}

static bool search_block(Search *search, const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        if (search->is_sought(instruction) ||
            (instruction->op == IR_INVOKE && search_instance(search, instruction->instance)))
            return true;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            if (search_block(search, instruction->blocks[k])) return true;
    }
    return false;
}

static bool search_instance(Search *search, Instance *instance) {
    const Value *answer = map_get(search->known, instance);
    if (answer) return unbox_bool(answer);
    if (map_get(&search->seen, instance)) return false;
    map_put(&search->seen, instance, instance);
    const Inferred *inferred = infer_instance(instance);
    // Where every path raises, all of the code counts as doomed, though some of it runs first.
    // The same goes for the body of a `try`.
    bool is_hidden = !inferred->code || inferred->holds_try || inferred->result == types.bottom;
    bool reaches = is_hidden || search_block(search, inferred->code->body);
    if (reaches) map_put(search->known, instance, box_bool(true));
    return reaches;
}

static bool search_from(Instance *instance, Search search) {
    bool reaches = search_instance(&search, instance);
    map_put(search.known, instance, box_bool(reaches));
    return reaches;
}

bool reaches_arrays(Instance *instance, Map *known) {
    return search_from(instance, (Search){.is_sought = matters, .known = known});
}

bool reaches_loops(Instance *instance, Map *known) {
    return search_from(instance, (Search){.is_sought = may_loop, .known = known});
}

static bool user_has_method(const char *function, Type *printed) {
    MethodList methods = methods_of(base_value(function)->type);
    EACH (method, methods) {
        Type *taken = method->lambda->module == base_module ? NULL : method_parameter(method, 2);
        if (taken && is_subtype(printed, taken)) return true;
    }
    return false;
}

static bool search_printed(Type *type, Map *seen) {
    if (map_get(seen, type)) return false;
    map_put(seen, type, type);
    if (type_mentions_user(type)) return true;
    if (type_singleton_parameter(type)) return false;
    TypeList held = type_members(type);
    if (held.count == 1) {
        if (!type->is_concrete || user_has_method("show", type) || user_has_method("print", type))
            return true;
        if (type_is_array(type)) return search_printed(type->parameters.items[0], seen);
        if (type->family->is_opaque) return false;
        held = *type_fields(type);
    }
    // A lazy iterator calls the function that it holds, with whatever effect that has.
    EACH (part, held)
        if (is_subtype(part, types.function) || search_printed(part, seen)) return true;
    return false;
}

bool printing_reaches_user(Type *type, Map *known) {
    if (!map_get(known, type)) map_put(known, type, box_bool(search_printed(type, &(Map){0})));
    return unbox_bool(map_get(known, type));
}
