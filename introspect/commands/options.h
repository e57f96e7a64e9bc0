// The one table of the commands' options.
#pragma once

#include "core/object/value.h"

// id, name, what it takes (a Bool, an Int, a String, a Tuple, or one of some symbols), and its
// help.
#define OPTIONS(X)                                                                                 \
    X(FILE, "file", "String", "writes the output to this file")                                    \
    X(FORMAT, "format", ":text :json", "with :json, one object on one line")                       \
    X(NODE, "node", "Int", "the dot that has this number in @which")                               \
    X(RUN, "run", "Bool", "runs the expression, and tells what really ran")                        \
    X(FUSED, "fused", "Bool", "runs the expression, and shows its loops as dotlens fuses them")    \
    X(OPTIMIZE, "optimize", "Bool", "whether to show the code after optimisation")                 \
    X(PASSES, "passes", "Bool", "shows the loop after each pass")                                  \
    X(CONCRETE, "concrete", "Bool", "folds in today's sizes and scalars")                          \
    X(DEBUGINFO, "debuginfo", ":source :none :default", "with :none, no comments name the source") \
    X(RAW, "raw", "Bool", "keeps metadata and the assembler's comments")                           \
    X(DUMP_MODULE, "dump_module", "Bool", "shows the whole module")                                \
    X(SYNTAX, "syntax", ":intel :att", "the assembler's notation")                                 \
    X(TARGET, "target", ":cpu :opencl :cuda", "the kind of device")                                \
    X(DIALECT, "dialect", ":scf :llvm", "structured loops, or only the LLVM dialect")              \
    X(MAIN, "main", "Bool", "adds a main that runs it on today's values")                          \
    X(ARGUMENTS, "arguments", "Bool", "adds today's values to the JSON")                           \
    X(VECTORIZE, "vectorize", "Int", "lanes in a vector: 1, 2, 4 … 64")                            \
    X(UNROLL, "unroll", "Int", "vectors in each pass of the inner loop")                           \
    X(PARALLEL, "parallel", "Bool", "all threads, or one")                                         \
    X(ORDER, "order", "Tuple", "the dimensions, innermost first")                                  \
    X(TILE, "tile", "Tuple", "the size of a tile in each dimension")                               \
    X(FUSE, "fuse", "Bool", "with false, a loop and an array for each dot")                        \
    X(ACROSS, "across", "Bool", "with false, no fusing across operators and statements")           \
    X(DEVICE, "device", ":cpu :opencl", "where the loops run")                                     \
    X(CPU, "cpu", "String", "compiles for this processor")                                         \
    X(LEVEL, "level", "Int", "1 for arrays, 2 for stores too, 3 for loads too")                    \
    X(LIMIT, "limit", "Int", "the most lines to print")                                            \
    X(INF, "inf", "Bool", "also stops at an infinity")                                             \
    X(BINARY, "binary", "Bool", "Julia's; changes nothing")                                        \
    X(GENERATED, "generated", "Bool", "false leaves out what a generator gives")

#define AS_OPTION_ID(id, ...) OPTION_##id,
typedef enum { OPTIONS(AS_OPTION_ID) OPTION_COUNT } OptionId;

// A set of options is a bit mask.
#define TAKES(id) (UINT64_C(1) << OPTION_##id)

typedef struct {
    Value *values[OPTION_COUNT]; // NULL where none is given
} Choices;

// Raises an ArgumentError for what the command does not take.
Choices choices_read(const char *command, uint64_t accepted, Value *named_tuple);
bool is_option_name(const char *name);
// A heading, and a line for each option with its values and its meaning.
const char *options_help(uint64_t accepted);

bool chosen_flag(const Choices *choices, OptionId id, bool otherwise);
// A string or a symbol, or NULL.
const char *chosen_text(const Choices *choices, OptionId id);
bool is_chosen(const Choices *choices, OptionId id, const char *symbol);
