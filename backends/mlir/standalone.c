// The body of a `main` that holds the operands' values, calls the function and prints its result.
// It returns 1, and prints nothing, where Julia would throw.
#include "backends/mlir/printer.h"
#include "backends/portable/fields.h"

#include <inttypes.h>

static const char *integer(Printer *printer, int64_t number) {
    return mlir_constant(printer, format("%" PRId64, number), "i64");
}

// No array is empty, and one with no values holds zeros.
static const char *dense(const Given *array, Type *element, size_t leaf, bool has_values) {
    Type *type = layout_of(element)->leaves.items[leaf].type;
    if (!has_values || !array->length) return format("dense<%s>", mlir_number(type, 0));
    NameList items = {0};
    for (int64_t i = 0; i < array->length; i++)
        PUSH(items, mlir_number(type, given_leaf(array, element, i, leaf)));
    return format("dense<[%s]>", joined(items, ", "));
}

static const char *shape_of(const Given *array, Type *leaf) {
    return format("%" PRId64 "x%s", array->length ? array->length : 1, mlir_stored_type(leaf));
}

static void hold_in_memrefs(Printer *printer, const char *name, Type *element, const Given *array,
                            bool has_values) {
    EACH (leaf, layout_of(element)->leaves) {
        const char *own = memref_name(name, element, leaf_index),
                   *shape = shape_of(array, leaf.type);
        mlir_declare(printer,
                     format("memref.global \"private\" @%s.data : memref<%s> = %s", own + 1, shape,
                            dense(array, element, leaf_index, has_values)));
        mlir_line(
            printer, "%s = memref.cast %s : memref<%s> to memref<?x%s>", own,
            mlir_let(printer, "data", "memref.get_global @%s.data : memref<%s>", own + 1, shape),
            shape, mlir_stored_type(leaf.type));
    }
}

// An array of structs is given as its bytes, with zeros between the fields.
static Given as_bytes(const Given *array, Type *element) {
    const Layout *layout = layout_of(element);
    Given bytes = {.length = array->length * (int64_t)layout->size};
    bytes.data = allocate((size_t)bytes.length + 1);
    for (int64_t i = 0; i < array->length; i++)
        EACH (leaf, layout->leaves)
            memcpy(bytes.data + (size_t)i * layout->size + leaf.offset,
                   &(uint64_t){given_leaf(array, element, i, leaf_index)}, leaf_size(leaf));
    return bytes;
}

static void hold_in_global(Printer *printer, const char *name, Type *element, const Given *array,
                           bool has_values) {
    Given held = is_aggregate(element) ? as_bytes(array, element) : *array;
    if (is_aggregate(element)) element = types.uint8;
    mlir_declare(printer,
                 format("llvm.mlir.global internal @%s.data(%s : tensor<%s>) {alignment = 8 : i64} "
                        ": !llvm.array<%" PRId64 " x %s>",
                        name + 1, dense(&held, element, 0, has_values), shape_of(&held, element),
                        held.length ? held.length : 1, mlir_stored_type(element)));
    mlir_line(printer, "%s = llvm.mlir.addressof @%s.data : !llvm.ptr", name, name + 1);
}

static const char *hold(Printer *printer, const char *name, Type *element, const Given *array,
                        bool has_values) {
    name = format("%%%s", claim(&printer->namer, name));
    (printer->is_llvm ? hold_in_global : hold_in_memrefs)(printer, name, element, array,
                                                          has_values);
    return name;
}

// Returns what the function does, or NULL. `output` gets the name of the result's array.
static const char *print_call(Printer *printer, const Sample *sample, const char **output) {
    const Portable *portable = printer->portable;
    NameList held = {0}, arguments = {0}, kinds = {0};
    EACH (input, portable->inputs) {
        const Given *given = &sample->data[input_index];
        Type *type = input->parameter->type;
        const char *name;
        if (!input->element)
            name = mlir_constant(printer, mlir_number(type, given->bits), mlir_type(type));
        else if (given->holder < held.count) name = held.items[given->holder];
        else
            name = hold(printer, input->parameter->name, input->element, given,
                        input_needs_values(portable, input));
        PUSH(held, name);
        if (input == portable_output(portable)) *output = name;
        if (given->first && printer->is_llvm)
            name = mlir_address(printer, name, integer(printer, given->first), input->element, 0);
        mlir_spread_input(printer, input, name, &arguments, &kinds);
    }
    const TypeList *results = &portable->function->result_types;
    const char *call =
        format("%s.call @%s(%s) : (%s) -> ", printer->is_llvm ? "llvm" : "func",
               portable->function->name, joined(arguments, ", "), joined(kinds, ", "));
    if (results->count)
        return mlir_let(printer, "value", "%s%s", call, mlir_type(results->items[0]));
    mlir_line(printer, "%s()", call);
    return NULL;
}

static void print_leaves(Printer *printer, Type *type, NameList values) {
    NameList kinds = {0};
    EACH (value, values) {
        Type *leaf = layout_of(type)->leaves.items[value_index].type;
        Type *wide = scalar_kind(leaf) == SCALAR_FLOAT ? types.float64 : types.int64;
        values.items[value_index] = mlir_convert(printer, "wide", value, leaf, wide);
        PUSH(kinds, mlir_type(wide));
    }
    mlir_declare(printer, "llvm.func @printf(!llvm.ptr, ...) -> i32");
    mlir_declare(printer, format("llvm.mlir.global internal constant @format(\"%s\\00\")",
                                 printf_pattern(printer->portable, type, "\\0A")));
    mlir_let(
        printer, "printed",
        "llvm.call @printf(%s, %s) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, %s) -> i32",
        mlir_let(printer, "format", "llvm.mlir.addressof @format : !llvm.ptr"),
        joined(values, ", "), joined(kinds, ", "));
}

static void print_element(Printer *printer, const char *array, Type *element, const char *places,
                          const char *index) {
    if (places) index = mlir_load(printer, "place", places, index, types.int64, 0);
    NameList values = {0};
    for (size_t leaf = 0; leaf < layout_of(element)->leaves.count; leaf++)
        PUSH(values, mlir_load(printer, "item", array, index, element, leaf));
    print_leaves(printer, element, values);
}

static void print_array(Printer *printer, const char *array, const Sample *sample,
                        const char *count) {
    Type *element = portable_output(printer->portable)->element;
    Given table = {.data = (char *)sample->places, .length = sample->result_length};
    const char *places = sample->places ? hold(printer, "places", types.int64, &table, true) : NULL;
    const char *zero = integer(printer, 0), *one = integer(printer, 1);
    const char *index = format("%%%s", claim(&printer->namer, "k"));
    if (!printer->is_llvm) {
        mlir_line(printer, "scf.for %s = %s to %s step %s : i64 {", index, zero, count, one);
        printer->depth++;
        print_element(printer, array, element, places, index);
        printer->depth--;
        mlir_line(printer, "}");
        return;
    }
    mlir_line(printer, "llvm.br ^loop(%s : i64)", zero);
    code_add(&printer->body, NULL, "^loop(%s: i64):", index);
    mlir_line(printer, "llvm.cond_br %s, ^body, ^done",
              mlir_let(printer, "more", "llvm.icmp \"slt\" %s, %s : i64", index, count));
    code_add(&printer->body, NULL, "^body:");
    print_element(printer, array, element, places, index);
    mlir_line(printer, "llvm.br ^loop(%s : i64)",
              mlir_let(printer, "next", "llvm.add %s, %s : i64", index, one));
    code_add(&printer->body, NULL, "^done:");
}

void print_main(Printer *printer, const Sample *sample) {
    const Portable *portable = printer->portable;
    const char *output = NULL, *value = print_call(printer, sample, &output);
    const char *count = integer(printer, sample->result_length);
    const char *status = mlir_constant(printer, "0", "i32");
    if (portable->can_fail) {
        const char *zero = integer(printer, 0);
        const char *failed =
            mlir_let(printer, "failed", "%s %s, %s : i64",
                     printer->is_llvm ? "llvm.icmp \"ne\"" : "arith.cmpi ne,", value, zero);
        count = mlir_let(printer, "count", "%s.select %s, %s, %s : %si64",
                         printer->is_llvm ? "llvm" : "arith", failed, zero, count,
                         printer->is_llvm ? "i1, " : "");
        status = mlir_convert(printer, "status", failed, types.boolean, types.int32);
    } else if (value) {
        print_leaves(printer, portable->function->result_types.items[0], (NameList){&value, 1, 1});
    }
    if (output) print_array(printer, output, sample, count);
    mlir_line(printer, "%sreturn %s : i32", printer->is_llvm ? "llvm." : "", status);
}
