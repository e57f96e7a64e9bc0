// A translation unit: what the function needs, and then the function.
#include "backends/c/writer.h"

static Instruction *global_id(Builder *builder, unsigned axis) {
    return emit_external(builder, "get_global_id", types.int64,
                         (InstructionList){&(Instruction *){ir_int(axis)}, 1, 1});
}

const Platform c_platform = {.name = "C", .spell = c_spelling, .has_partial_ops = true};
const Platform opencl_platform = {.name = "OpenCL",
                                  .spell = opencl_spelling,
                                  .work_item = global_id,
                                  .needs_offsets = true,
                                  .has_partial_ops = true};

static const char *parameter_text(Writer *writer, const Input *input) {
    const Instruction *parameter = input->parameter;
    const char *type = stored_type(writer, input->element ? input->element : parameter->type);
    Name name = writer->usage[parameter->id].name = claim(&writer->namer, parameter->name);
    if (!input->element) return format("%s %s", type, name);
    return format("%s%s%s *%s", writer->is_opencl && input->kind != INPUT_RESULT ? "global " : "",
                  input->is_written ? "" : "const ", type, name);
}

static void begin_function(Writer *writer, const Portable *portable) {
    writer->portable = portable;
    writer->namer = (Namer){.is_reserved = is_reserved_in_c};
    PUSH(writer->globals, portable->function->name);
    EACH (name, writer->globals) claim(&writer->namer, name);
    nest_jumps(portable->function);
    plan_expressions(writer, portable->function);
}

static Code function_code(Writer *writer, const Portable *portable) {
    const IrFunction *function = portable->function;
    begin_function(writer, portable);
    NameList parameters = {0};
    EACH (input, portable->inputs) PUSH(parameters, parameter_text(writer, input));
    if (!parameters.count) PUSH(parameters, "void");
    const char *result =
        function->result_types.count ? c_type(writer, function->result_types.items[0]) : "void";
    Code code = {0};
    code_add_list(&code,
                  format("%s%s %s(", writer->is_opencl && portable->nest ? "kernel " : "", result,
                         function->name),
                  parameters, ") {");
    EACH (input, portable->inputs)
        if (!writer->usage[input->parameter->id].uses)
            code_add(&code, NULL, "    (void)%s;", writer->usage[input->parameter->id].name);
    code_append(&code, c_statements(writer, function), "    ");
    code_add(&code, NULL, "}");
    code.items[0].starts_function = true;
    return code;
}

static void add_c_preamble(Code *code, const Writer *writer, bool has_main) {
    if (writer->needs_math) code_add(code, NULL, "#include <math.h>");
    code_add(code, NULL, "#include <stdbool.h>");
    code_add(code, NULL, "#include <stdint.h>");
    if (has_main) code_add(code, NULL, "#include <stdio.h>");
    if (!writer->multiplies) return;
    static const char *const lines[] = {"",
                                        "// Julia rounds a product before it adds to it.",
                                        "#if defined __GNUC__ && !defined __clang__",
                                        "#pragma GCC optimize(\"fp-contract=off\")",
                                        "#else",
                                        "#pragma STDC FP_CONTRACT OFF",
                                        "#endif"};
    for (size_t i = 0; i < COUNT(lines); i++) code_add(code, NULL, "%s", lines[i]);
}

Code c_code(PortableList portables, const Sample *sample) {
    Writer writer = {.is_opencl = LAST(portables)->platform == &opencl_platform};
    Code functions = {0}, code = {0};
    EACH (portable, portables) code_append(&functions, function_code(&writer, portable), "");
    Code caller = sample ? c_main(&writer, sample) : (Code){0};
    if (!writer.is_opencl) add_c_preamble(&code, &writer, sample);
    if (writer.is_opencl && writer.needs_double) code_add(&code, NULL, OPENCL_DOUBLE_PRAGMA);
    if (writer.is_opencl && writer.multiplies)
        code_add(&code, NULL, "#pragma OPENCL FP_CONTRACT OFF");
    if (code.count) code_add(&code, NULL, "%s", "");
    code_append(&code, writer.structs, "");
    code_append(&code, writer.helpers, "");
    code_append(&code, functions, "");
    code_append(&code, caller, "");
    return code;
}
