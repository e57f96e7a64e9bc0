// Every cell comes from the function that the back end itself spells the operation with.
#include "backends/support.h"

#include "backends/c/c.h"
#include "backends/llvm/device.h"
#include "backends/mlir/mlir.h"

static const struct {
    const char *heading;
    const Platform *platform;
} columns[] = {
    {"C", &c_platform},
    {"MLIR scf", &mlir_scf_platform},
    {"MLIR llvm", &mlir_llvm_platform},
    {"OpenCL", &opencl_platform},
    {"spir64", &spir_platform},
    {"CUDA PTX", &cuda_platform},
};

// What `obstacles.c` refuses.
static const char *const runtime_needs[][2] = {
    {"allocation", "exported code has no collector"},
    {"dynamic dispatch", "it needs the method tables"},
    {"strings, objects", "they are addresses in this process"},
    {"non-const globals", "their values live in this process"},
    {"input and output", "it goes through the runtime"},
    {"recursion", "exported code is one function, with every call inlined"},
};

static void add_row(Text *table, Text *gaps, Primitive primitive) {
    const char *name = primitives[primitive].name, *recipe = primitive_recipe(primitive);
    const char *gap = recipe ? "composed" : "no";
    NameList lacking = {0};
    text_format(table, "%-19s %-6s", name, "yes");
    for (size_t i = 0; i < COUNT(columns); i++) {
        bool has_it = columns[i].platform->spell(primitive);
        if (!has_it) PUSH(lacking, columns[i].heading);
        text_format(table, " %-*s", i + 1 < COUNT(columns) ? 10 : 0, has_it ? "yes" : gap);
    }
    text_append(table, "\n");
    if (!lacking.count) return;
    text_format(gaps, "%s, in %s: %s; %s.\n", name, joined(lacking, ", "),
                is_beyond_libm(primitive) ? "C11's libm lacks it"
                                          : "the back end has no word for it",
                recipe ? format("it is built from %s", recipe) : "code that needs it is refused");
}

const char *support_table(void) {
    Text table = {0}, gaps = {0};
    text_format(&table, "%-19s %-6s", "operation", "LLVM");
    for (size_t i = 0; i < COUNT(columns); i++)
        text_format(&table, " %-*s", i + 1 < COUNT(columns) ? 10 : 0, columns[i].heading);
    text_append(&table, "\n");
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++)
        add_row(&table, &gaps, primitive);
    text_format(&table,
                "\n%s\nOnly the host's LLVM takes these. Any other target raises an "
                "UnsupportedError:\n",
                text_string(&gaps));
    for (size_t i = 0; i < COUNT(runtime_needs); i++)
        text_format(&table, "%-19s %s\n", runtime_needs[i][0], runtime_needs[i][1]);
    return text_string(&table);
}
