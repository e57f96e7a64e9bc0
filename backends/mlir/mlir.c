// A module: what the function needs, and then the function.
#include "backends/mlir/printer.h"

const Platform mlir_scf_platform = {
    .name = "MLIR", .spell = mlir_scf_spelling, .needs_offsets = true, .has_partial_ops = true};
const Platform mlir_llvm_platform = {
    .name = "MLIR", .spell = mlir_llvm_spelling, .has_partial_ops = true};

static void begin_function(Printer *printer) {
    *printer = (Printer){.portable = printer->portable,
                         .is_llvm = printer->is_llvm,
                         .declarations = printer->declarations,
                         .depth = 1};
}

static void end_function(const Printer *printer, Code *code) {
    code_append(code, printer->constants, "");
    code_append(code, printer->body, "");
    code_add(code, NULL, "}");
}

static void add_function(Printer *printer, Code *code) {
    const Portable *portable = printer->portable;
    const IrFunction *function =
        printer->is_llvm ? portable->function : structure_for_scf(portable->function);
    begin_function(printer);
    printer->names = NEW_ARRAY(const char *, function->id_count);
    NameList names = {0}, kinds = {0};
    EACH (input, portable->inputs)
        mlir_spread_input(printer, input,
                          mlir_define(printer, function->body->parameters.items[input_index]),
                          &names, &kinds);
    EACH (name, names) names.items[name_index] = format("%s: %s", name, kinds.items[name_index]);
    code_add_list(code, format("%s.func @%s(", printer->is_llvm ? "llvm" : "func", function->name),
                  names,
                  function->result_types.count
                      ? format(") -> %s {", mlir_type(function->result_types.items[0]))
                      : ") {");
    (printer->is_llvm ? print_branches : print_regions)(printer, function);
    end_function(printer, code);
}

Code mlir_code(PortableList portables, const Sample *sample) {
    Printer printer = {.is_llvm = LAST(portables)->platform == &mlir_llvm_platform};
    Code functions = {0};
    EACH (portable, portables) {
        size_t start = functions.count;
        printer.portable = portable;
        add_function(&printer, &functions);
        functions.items[start].starts_function = true;
    }
    if (sample) {
        code_add(&functions, NULL, "%s", "");
        code_add(&functions, NULL, "%s.func @main() -> i32 {", printer.is_llvm ? "llvm" : "func");
        begin_function(&printer);
        print_main(&printer, sample);
        end_function(&printer, &functions);
    }
    Code code = printer.declarations;
    if (code.count) code_add(&code, NULL, "%s", "");
    code_append(&code, functions, "");
    return code;
}
