#include "core/ir/array_operation.h"

#include "core/ir/ir.h"
#include "core/object/module.h"

static const ArrayOperation operations[] = {
    {"array_new", ARRAY_ALLOCATE, 0, 2},       {"array_reshape", ARRAY_RESHAPE, 1, 2},
    {"array_resize!", ARRAY_RESIZE, 1, 2},     {"array_shift!", ARRAY_RESIZE, 1, 2},
    {"bytes_append!", ARRAY_RESIZE, 1, 2},     {"array_copy!", ARRAY_COPY, 1, 5},
    {"strided_copy!", ARRAY_COPY, 2, 1},       {"broadcast_into!", ARRAY_BROADCAST, 1, 1},
    {"broadcast_reduce!", ARRAY_REDUCE, 1, 3}, {"copy_bits!", ARRAY_COPY, 3, 1},
    {"gather_true!", ARRAY_COPY, 1, 1},        {"scatter_true!", ARRAY_COPY, 1, 2},
    {"list_true!", ARRAY_COPY, 1, 1},          {"sort_numbers!", ARRAY_COPY, 1, 2},
};

const ArrayOperation *array_operation_of(const Value *callee) {
    static Map by_builtin;
    for (size_t i = by_builtin.pairs.count; i < COUNT(operations); i++)
        map_put(&by_builtin, base_value(operations[i].builtin), &operations[i]);
    return map_get(&by_builtin, callee);
}

typedef struct Entries {
    UnboxedEntry first;
    const struct Entries *others; // for other numbers of operands
} Entries;

static Map unboxed_entries; // by builtin

void define_unboxed_entry(const char *builtin, UnboxedEntry entry) {
    const Value *callee = base_value(builtin);
    map_put(&unboxed_entries, callee, NEW(Entries, entry, map_get(&unboxed_entries, callee)));
}

static const UnboxedEntry *find_entry(const Value *callee, size_t count) {
    const Entries *entries = map_get(&unboxed_entries, callee);
    while (entries && strlen(entries->first.signature) != count) entries = entries->others;
    return entries ? &entries->first : NULL;
}

const UnboxedEntry *unboxed_entry_of(const Instruction *call) {
    if (call->operands.items[0]->op != IR_CONSTANT) return NULL;
    const UnboxedEntry *entry =
        find_entry(call->operands.items[0]->constant, call->operands.count - 1);
    if (!entry) return NULL;
    const Type *tuple = NULL;
    for (size_t i = 1; i < call->operands.count; i++) {
        const Type *type = call->operands.items[i]->type;
        char letter = entry->signature[i - 1];
        if (letter == 't' && !tuple && type_is_tuple(type) &&
            type->parameters.count <= MAXIMUM_RANK)
            tuple = type_int_tuple(type->parameters.count);
        if (letter != 'o' && type != (letter == 'i' ? types.int64 : tuple)) return NULL;
    }
    return entry;
}
