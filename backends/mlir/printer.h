// What the parts of the MLIR printer share.
#pragma once

#include "backends/mlir/mlir.h"

typedef struct {
    const Portable *portable;
    bool is_llvm;
    Code declarations; // of the module
    Map known;         // the declarations, and the function's constants

    // Of the function that is being printed.
    Namer namer;
    const char **names; // by id
    Code constants, body;
    int depth;
    const Origin *origin;
} Printer;

// values.c
const char *mlir_type(Type *type);
// As memory holds it: a Bool is a byte, and an aggregate an `!llvm.struct`.
const char *mlir_stored_type(Type *type);
// Without its type.
const char *mlir_number(Type *type, uint64_t bits);
const char *mlir_constant(Printer *printer, const char *number, const char *type);
const char *mlir_value(Printer *printer, const Instruction *value);
NameList mlir_values(Printer *printer, InstructionList values);
const char *mlir_types(InstructionList values);
// Names a parameter or a result.
const char *mlir_define(Printer *printer, const Instruction *value);
// "%a: i64, %b: f64", which defines them.
const char *mlir_parameters(Printer *printer, InstructionList values);
void mlir_line(Printer *printer, const char *pattern, ...) PRINTF_LIKE(2);
// Prints an operation with one result, named after `name`, and returns that.
const char *mlir_let(Printer *printer, const char *name, const char *pattern, ...) PRINTF_LIKE(3);
void mlir_declare(Printer *printer, const char *declaration);

// operations.c
const char *mlir_scf_spelling(Primitive primitive);
const char *mlir_llvm_spelling(Primitive primitive);
const char *mlir_convert(Printer *printer, const char *name, const char *value, Type *from,
                         Type *to);
// Any instruction but a label, a terminator or a check.
void mlir_operation(Printer *printer, const Instruction *instruction);

// memory.c
// In the scf dialect an array is one memref for each leaf. This is the name of one, without its
// mark.
const char *memref_name(const char *array, Type *element, size_t leaf);
// `array` is named as a parameter is, and `index` is an i64.
const char *mlir_load(Printer *printer, const char *name, const char *array, const char *index,
                      Type *element, size_t leaf);
const char *mlir_address(Printer *printer, const char *array, const char *index, Type *element,
                         size_t leaf);
void mlir_store(Printer *printer, const char *value, const char *array, const char *index,
                Type *element, size_t leaf);
// The arguments that stand for an input whose name is `name`, and their types.
void mlir_spread_input(const Printer *printer, const Input *input, const char *name,
                       NameList *names, NameList *kinds);

// scf.c
// The same function with no CHECK, and with its exits structured.
IrFunction *structure_for_scf(IrFunction *function);
void print_regions(Printer *printer, const IrFunction *function);

// branches.c
void print_branches(Printer *printer, const IrFunction *function);

// standalone.c
void print_main(Printer *printer, const Sample *sample);
