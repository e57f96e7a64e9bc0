// A kernel or a scalar function that can run outside this process. C, MLIR, OpenCL and PTX all
// start here.
//
// It is flat IR with no vector, no call of the runtime and no address of the host. Its only
// pointers are parameters, each an array of plain bits, and it returns at most one value.
#pragma once

#include "core/broadcast/nest/nest.h"

#include <stdnoreturn.h>

enum { GRID_AXES = 3 };

// What a target asks of the code that it is given.
typedef struct {
    const char *name; // in messages
    // The target's word for the operation, or NULL if it has none.
    const char *(*spell)(Primitive primitive);
    // On a device: emits the index of the work item along an axis of the grid.
    Instruction *(*work_item)(Builder *builder, unsigned axis);
    // Where the grid is limited: emits its length along an axis, and the most that can be launched.
    Instruction *(*grid_length)(Builder *builder, unsigned axis);
    int64_t longest_grid[GRID_AXES];
    bool needs_offsets;   // an array cannot be read below its start, as a reversed view would
    bool has_partial_ops; // a long shift, or a float that fits no integer, is undefined there
} Platform;

// Why code cannot leave the process. `reason` completes a sentence about the code at `origin`.
typedef struct {
    const char *reason;
    const Origin *origin;
} Obstacle;

typedef enum {
    INPUT_ARGUMENT, // as the nest has it; of a function, always a leaf
    INPUT_CONSTANT, // the object `constant`. Only its fields are ever passed
    INPUT_FIELD,    // the word at `offset` in the object or `Ref` that `owner` is
    INPUT_OFFSET,   // where the first element lies in the array `owner`
    INPUT_RESULT,   // where a function stores a result that it cannot return
    INPUT_FAILED,   // an Int32 that a work item sets to 1 where Julia would throw
} InputKind;

typedef struct Input {
    InputKind kind;
    Instruction *parameter;
    Argument argument;
    Value *constant;
    const struct Input *owner;
    size_t offset;
    Type *object;  // what a pointer to an object points to
    Type *element; // of an array; NULL in a number
    bool is_read, is_written, must_be_defined;
} Input;

typedef struct {
    const Platform *platform;
    Obstacle obstacle; // if it has a reason, nothing below may be used
    IrFunction *function;
    LIST(Input *) inputs;   // one for each parameter
    bool can_fail;          // it returns a status, or sets its INPUT_FAILED
    const Nest *nest;       // NULL for a scalar function
    TypeList arguments;     // of a scalar function, with the callee first
    LIST(size_t) axes;      // on a device: the loop that each axis of the grid stands for
    Obstacle hidden_double; // Float64 work where no array that it reads holds a Float64
} Portable;

typedef LIST(Portable *) PortableList;

// `names` is by position, and may be NULL. A reduction folds its elements in column-major order.
Portable *portable_kernel(const Platform *platform, Name name, Tree *tree, const Plan *plan,
                          const Name *names);
// `arguments` starts with the callee's type. `names`, one for each, may be NULL.
Portable *portable_function(const Platform *platform, Name name, TypeList arguments,
                            const Name *names);
// The job as a portable kernel does it: with its overlaps copied, and without accumulators.
Job portable_job(const Job *job);
const Input *portable_input(const Portable *portable, const Instruction *parameter);
// The array that takes the result, or NULL.
const Input *portable_output(const Portable *portable);
// The calling convention in a few lines, for a comment.
NameList portable_notes(const Portable *portable);

bool holds_double(Type *type);
// The term of a kernel in whose code the obstacle lies, or else the outermost.
const Term *obstacle_term(Obstacle obstacle, const Tree *tree);
// The user's innermost code on the way to the obstacle. `expression` may be NULL.
Span obstacle_span(Obstacle obstacle, const Expression *expression);
// Raises an UnsupportedError for the obstacle in `subject`, which the code at `span` is to blame
// for.
noreturn void raise_obstacle(const Portable *portable, const char *subject, Span span);
// Whether it is a math function that the libm of C11 lacks.
bool is_beyond_libm(Primitive primitive);
// How an operation is built from others where a target lacks it, or NULL if it cannot be.
const char *primitive_recipe(Primitive primitive);

// Replaces each instruction, inner ones first, with what `rule` returns: the instruction itself,
// another value, or NULL for nothing.
typedef Instruction *Rule(Builder *builder, Instruction *instruction, void *context);
void rewrite(IrFunction *function, Rule *rule, void *context);
// Emits a call that has no effect, of a function that the target provides.
Instruction *emit_external(Builder *builder, const char *name, Type *result,
                           InstructionList arguments);
// Emits an IF that does nothing unless the condition holds, and returns a builder for that arm.
Builder emit_when(Builder *builder, Instruction *condition);
