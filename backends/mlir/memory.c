// Arrays: a pointer and `llvm.getelementptr`, or a memref for each leaf, since a memref cannot hold
// a struct.
#include "backends/mlir/printer.h"
#include "backends/portable/fields.h"

static Type *leaf_of(Type *element, size_t leaf) {
    return layout_of(element)->leaves.items[leaf].type;
}

// No other name has a dot.
const char *memref_name(const char *array, Type *element, size_t leaf) {
    FieldPath path = path_to_leaf(element, leaf);
    EACH (field, path) {
        const char *word = identifier(field.name);
        array = strcmp(word, field.name) ? format("%s.%s.%zu", array, word, field.place)
                                         : format("%s.%s", array, word);
    }
    return array;
}

const char *mlir_address(Printer *printer, const char *array, const char *index, Type *element,
                         size_t leaf) {
    FieldPath path = path_to_leaf(element, leaf);
    EACH (field, path) index = format("%s, %zu", index, field.place);
    return mlir_let(printer, format("%s.at", array),
                    "llvm.getelementptr %s[%s] : (!llvm.ptr, i64) -> !llvm.ptr, %s", array, index,
                    mlir_stored_type(element));
}

static const char *subscript(Printer *printer, const char *array, const char *index, Type *element,
                             size_t leaf) {
    return format("%s[%s] : memref<?x%s>", memref_name(array, element, leaf),
                  mlir_let(printer, "at", "arith.index_cast %s : i64 to index", index),
                  mlir_stored_type(leaf_of(element, leaf)));
}

const char *mlir_load(Printer *printer, const char *name, const char *array, const char *index,
                      Type *element, size_t leaf) {
    Type *type = leaf_of(element, leaf);
    const char *value =
        printer->is_llvm
            ? mlir_let(printer, name, "llvm.load %s : !llvm.ptr -> %s",
                       mlir_address(printer, array, index, element, leaf), mlir_stored_type(type))
            : mlir_let(printer, name, "memref.load %s",
                       subscript(printer, array, index, element, leaf));
    return type == types.boolean ? mlir_convert(printer, name, value, types.uint8, type) : value;
}

void mlir_store(Printer *printer, const char *value, const char *array, const char *index,
                Type *element, size_t leaf) {
    Type *type = leaf_of(element, leaf);
    if (type == types.boolean) value = mlir_convert(printer, "byte", value, type, types.uint8);
    if (printer->is_llvm)
        mlir_line(printer, "llvm.store %s, %s : %s, !llvm.ptr", value,
                  mlir_address(printer, array, index, element, leaf), mlir_stored_type(type));
    else
        mlir_line(printer, "memref.store %s, %s", value,
                  subscript(printer, array, index, element, leaf));
}

void mlir_spread_input(const Printer *printer, const Input *input, const char *name,
                       NameList *names, NameList *kinds) {
    if (!input->element || printer->is_llvm) {
        PUSH(*names, name);
        PUSH(*kinds, input->element ? "!llvm.ptr" : mlir_type(input->parameter->type));
        return;
    }
    EACH (leaf, layout_of(input->element)->leaves) {
        PUSH(*names, memref_name(name, input->element, leaf_index));
        PUSH(*kinds, format("memref<?x%s>", mlir_stored_type(leaf.type)));
    }
}
