// The one table of the commands' options.
#pragma once

#include "core/runtime/value.h"

// id, name, and what it takes: a Bool, an Int, a String, a Tuple, or one of some symbols.
#define OPTIONS(X)                                                                                 \
    X(FILE, "file", "String")                                                                      \
    X(FORMAT, "format", ":text :json")                                                             \
    X(NODE, "node", "Int")                                                                         \
    X(OPTIMIZE, "optimize", "Bool")                                                                \
    X(PASSES, "passes", "Bool")                                                                    \
    X(CONCRETE, "concrete", "Bool")                                                                \
    X(DEBUGINFO, "debuginfo", ":source :none :default")                                            \
    X(RAW, "raw", "Bool")                                                                          \
    X(DUMP_MODULE, "dump_module", "Bool")                                                          \
    X(SYNTAX, "syntax", ":intel :att")                                                             \
    X(TARGET, "target", ":cpu :opencl :cuda")                                                      \
    X(DIALECT, "dialect", ":scf :llvm")                                                            \
    X(MAIN, "main", "Bool")                                                                        \
    X(ARGUMENTS, "arguments", "Bool")                                                              \
    X(VECTORIZE, "vectorize", "Int")                                                               \
    X(UNROLL, "unroll", "Int")                                                                     \
    X(PARALLEL, "parallel", "Bool")                                                                \
    X(ORDER, "order", "Tuple")                                                                     \
    X(TILE, "tile", "Tuple")                                                                       \
    X(FUSE, "fuse", "Bool")                                                                        \
    X(DEVICE, "device", ":cpu :opencl")                                                            \
    X(CPU, "cpu", "String")                                                                        \
    X(LEVEL, "level", "Int")                                                                       \
    X(LIMIT, "limit", "Int")                                                                       \
    X(INF, "inf", "Bool")                                                                          \
    X(BINARY, "binary", "Bool")                                                                    \
    X(GENERATED, "generated", "Bool")

#define AS_OPTION_ID(id, ...) OPTION_##id,
typedef enum { OPTIONS(AS_OPTION_ID) OPTION_COUNT } OptionId;

// A set of options is a bit mask.
#define TAKES(id) (UINT64_C(1) << OPTION_##id)

typedef struct {
    Value *values[OPTION_COUNT]; // NULL where none is given
} Choices;

// Raises an ArgumentError for what the command does not take. All take `file` and `format`.
Choices choices_read(const char *command, uint64_t accepted, const Value *named_tuple);
bool is_option_name(const char *name);
// "file=, format=:text|:json".
const char *options_text(uint64_t accepted);

bool chosen_flag(const Choices *choices, OptionId id, bool otherwise);
// A string or a symbol, or NULL.
const char *chosen_text(const Choices *choices, OptionId id);
bool is_chosen(const Choices *choices, OptionId id, const char *symbol);
