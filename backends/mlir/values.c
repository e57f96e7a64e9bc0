// Types, constants and names in MLIR's terms.
#include "backends/mlir/printer.h"
#include "backends/portable/fields.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const char *mlir_type(Type *type) {
    return format("%c%u", scalar_kind(type) == SCALAR_FLOAT ? 'f' : 'i', scalar_width(type));
}

const char *mlir_stored_type(Type *type) {
    if (!is_aggregate(type)) return mlir_type(type == types.boolean ? types.uint8 : type);
    NameList members = {0};
    FieldList fields = fields_of(type);
    EACH (field, fields) PUSH(members, mlir_stored_type(field.type));
    return format("!llvm.struct<(%s)>", joined(members, ", "));
}

const char *mlir_number(Type *type, uint64_t bits) {
    if (type == types.boolean) return bits ? "1" : "0";
    if (scalar_kind(type) != SCALAR_FLOAT) return format("%" PRId64, signed_from_bits(type, bits));
    double number = float_from_bits(type, bits);
    if (!isfinite(number)) return format("0x%" PRIX64, bits);
    // MLIR reads an f32 as a double first, and so rounds twice.
    const char *text = float_text(type, number);
    return (float)strtod(text, NULL) == number ? text : float_text(types.float64, number);
}

const char *mlir_constant(Printer *printer, const char *number, const char *type) {
    Name key = intern(format("%s : %s", number, type));
    if (map_get(&printer->known, key)) return map_get(&printer->known, key);
    const char *stem = *type == 'f' ? "cst" : format("c%s_%s", number, type);
    const char *name = format("%%%s", claim(&printer->namer, stem));
    if (printer->is_llvm)
        code_add(&printer->constants, NULL, "  %s = llvm.mlir.constant(%s) : %s", name, key, type);
    else code_add(&printer->constants, NULL, "  %s = arith.constant %s", name, key);
    map_put(&printer->known, key, name);
    return name;
}

const char *mlir_value(Printer *printer, const Instruction *value) {
    if (!ir_is_literal(value)) return printer->names[value->id];
    return mlir_constant(printer, mlir_number(value->type, literal_bits(value)),
                         mlir_type(value->type));
}

NameList mlir_values(Printer *printer, InstructionList values) {
    NameList names = {0};
    EACH (value, values) PUSH(names, mlir_value(printer, value));
    return names;
}

const char *mlir_types(InstructionList values) {
    NameList names = {0};
    EACH (value, values) PUSH(names, mlir_type(value->type));
    return joined(names, ", ");
}

const char *mlir_define(Printer *printer, const Instruction *value) {
    return printer->names[value->id] =
               format("%%%s", claim(&printer->namer, suggested_name(value, "t")));
}

const char *mlir_parameters(Printer *printer, InstructionList values) {
    NameList items = {0};
    EACH (value, values)
        PUSH(items, format("%s: %s", mlir_define(printer, value), mlir_type(value->type)));
    return joined(items, ", ");
}

static void print_line(Printer *printer, const char *result, const char *pattern,
                       va_list arguments) {
    Text text = {0};
    text_repeat(&text, "  ", (size_t)printer->depth);
    if (result) text_format(&text, "%s = ", result);
    text_format_list(&text, pattern, arguments);
    code_add(&printer->body, printer->origin, "%s", text_string(&text));
}

void mlir_line(Printer *printer, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    print_line(printer, NULL, pattern, arguments);
    va_end(arguments);
}

const char *mlir_let(Printer *printer, const char *name, const char *pattern, ...) {
    const char *result = format("%%%s", claim(&printer->namer, name));
    va_list arguments;
    va_start(arguments, pattern);
    print_line(printer, result, pattern, arguments);
    va_end(arguments);
    return result;
}

void mlir_declare(Printer *printer, const char *declaration) {
    EACH (line, printer->declarations)
        if (strcmp(line.text, declaration) == 0) return;
    code_add(&printer->declarations, NULL, "%s", declaration);
}
