// The introspection commands. Each is one function that fills a listing from an inspection, and one
// row of the table in commands.c. The row gives it its macro, its help, its options and its JSON,
// and a line of core/prelude/broadcast/commands.jl gives it its function form.
#pragma once

#include "backends/llvm/target.h"
#include "introspect/commands/options.h"
#include "introspect/render/listing.h"

typedef struct {
    const Inspection *inspection;
    const Inspection *fused; // for a report that has been asked for it: a run of the same
    Choices choices;
    const Target *target; // that `cpu=` and `target=` name, or NULL for the host
    bool is_for_terminal; // the listing goes there as text
    bool is_for_notebook; // it goes into a cell, as text or as a page
    bool is_for_report;   // which also lists what is inside the functions that are called
    bool is_for_check;    // and not for a command
} Request;

typedef void Lister(Listing *listing, const Request *request);

typedef struct {
    const char *name;
    Lister *list;
    uint64_t options;
    const char *summary, *example;
    bool evaluates_nothing;
} Command;

void commands_install(void);
unsigned request_vector_bits(const Request *request);

Lister list_lowering, list_lowered, list_which, list_typed, list_warntype, list_loop, list_llvm,
    list_native, list_less, list_edit, list_explanation, list_report;

// The flat IR that is compiled for a stage, or NULL.
IrFunction *stage_code(const Stage *stage, unsigned vector_bits);
// The methods of the user's that the stages' dots call, each once.
InstanceList users_element_methods(const Inspection *inspection);
// Why no one method stands behind a dot.
const char *missing_method_text(const Term *term);
// The instance that a method for default or keyword arguments passes its call on to.
Instance *instance_with_body(Instance *instance);

// json.c
json_t *listing_json(const Listing *listing, const char *command, const Request *request);
// Null unless it lies in the inspected expression.
json_t *json_span(const Inspection *inspection, Span span);
// Sets "source", "span", "file" and "line".
void json_set_place(json_t *object, const Inspection *inspection, Span span);
// Objects become named tuples, and arrays vectors.
Value *json_as_value(json_t *json);

// cost.c
// What a loop does each time that it runs. What is unknown is -1.
typedef struct {
    const Nest *nest; // NULL if only the interpreter can run it
    int64_t length, read, written, allocated;
    int lanes, threads;
} Cost;
Cost loop_cost(const Stage *loop, unsigned vector_bits);
// -1 if that depends on a size that is unknown.
int stage_threads(const Stage *loop, const Nest *nest);
// The data of an array of that type and length.
int64_t array_bytes(const Term *array, int64_t length);
