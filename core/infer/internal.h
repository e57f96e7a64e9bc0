// What the parts of inference share.
#pragma once

#include "core/infer/rules/rules.h"

// Within a branch, `value` is known to be `narrowed`.
typedef struct Fact {
    const Instruction *value;
    Instruction *narrowed;
    const struct Fact *earlier;
} Fact;

// A way into the end of a label. Slot 0 is the value that it carries, and the rest is the state.
typedef struct {
    Instruction *jump;
    Instruction **slots;
    const Fact *facts;
} Edge;

// A label whose edges are being collected.
typedef struct Join {
    Instruction *label;
    const Instruction *lowered; // with an activation
    Block *outside;
    const Fact *facts;             // on entry
    struct Activation *activation; // whose variables the edges carry, or NULL
    LIST(Edge) edges, repeats;
    struct Join *outer;
} Join;

// One run of a lowered function, which may be inlined in its caller's.
typedef struct Activation {
    const IrFunction *code;
    const Instance *instance;
    const Origin *call_origin;
    Instruction **values; // by lowered id
    Map carried;          // for each loop, the types that it carried when it was last walked
    // For variable k, its value (NULL if it has none) at 2k, and whether it is set at 2k + 1.
    Instruction **state;
    struct Attempt *attempt; // the innermost `try` whose body is being walked
    Join *exit, *innermost;
    Instruction *result; // of code that has no labels, and so no exit
    struct HotRun *hot;  // while a hot loop is compiled on its own
    struct Activation *caller;
} Activation;

static inline size_t state_size(const Activation *activation) {
    return activation ? 2 * activation->code->variables.count : 0;
}

// values.c
static inline bool is_dead(const Inference *inference) {
    return ir_is_terminated(inference->builder.block);
}
Instruction *never(void);
// Ends the block: what was just emitted has raised.
Instruction *stop(Inference *inference);
// The constant that a value must be, if its type has one instance; `stop` if it has none.
Instruction *settle(Inference *inference, Instruction *value);
Instruction *narrowed(const Fact *facts, Instruction *value);
Instruction *narrow(Inference *inference, Instruction *value, Type *type);
// An account also walks the branches that today's values rule out, but takes no value from them.
void rule_out(Inference *inference);
bool is_ruled_out(const Fact *facts);
// Records what follows from `condition` being `truth`.
void assume(Inference *inference, Instruction *condition, bool truth);
Type *join_types(Type *left, Type *right);
bool is_split_union(Type *type);
Instruction *infer_isa(Inference *inference, Instruction *value, Type *tested);

Instruction *infer_new(Inference *inference, Type *type, Instruction *const *fields, size_t count);

Instruction *infer_primitive(Inference *inference, Primitive primitive, Type *result,
                             Instruction *const *operands);

Instruction *as_condition(Inference *inference, Instruction *value);

// join.c
Join *join_open(Inference *inference, IrOp op, Instruction *condition, Activation *activation);
Edge edge_new(Inference *inference, IrOp op, const Join *join, Instruction *value);
void join_leave(Inference *inference, Join *join, Instruction *value);
// Merges the edges, and goes on after the label with its value.
Instruction *join_close(Inference *inference, Join *join);

// walk.c
Activation *activation_new(Inference *inference, const IrFunction *code, const Instance *instance);
// `instance` is NULL for a top-level statement.
Instruction *infer_code(Inference *inference, const IrFunction *code, const Instance *instance,
                        Instruction *const *operands, size_t count);
Join *open_label(Inference *inference, const Instruction *lowered, IrOp op, Instruction *condition);
Instruction **copy_state(const Activation *activation, Instruction *const *state);
void walk_block(Inference *inference, const Block *block);
Instruction *walk_loop(Inference *inference, const Instruction *loop);
// For each variable, whether the block sets it, and whether it is local to the block.
enum { VARIABLE_READ = 1, VARIABLE_SET = 2, VARIABLE_LOCAL = 4 };
uint8_t *variable_uses(const IrFunction *code, const Block *block);
Instruction *infer_global(Inference *inference, Binding *binding);
// The value of a name that is a constant, else NULL.
Value *constant_binding(Binding *binding);
// Whether the block changes the world that it runs in.
bool needs_interpreter(const Block *block);

// Whether the instruction is a call of `throw` or `error`.
bool is_throw(const Instruction *lowered);

// Whether it has no labels. Most inlined methods are a call or two, and a label around them would
// cost more than they do.
bool is_straight(const Block *body);

// replay.c
bool is_settled(const IrFunction *typed);
// Inlines settled code.
Instruction *replay_typed(Inference *inference, const IrFunction *typed,
                          Instruction *const *operands);

// handlers.c
Instruction *walk_try(Inference *inference, const Instruction *label);
void handlers_note_set(Inference *inference, size_t variable, const Instruction *value);

// account.c
// Whether calls go into an account at this point.
bool is_recording(const Inference *inference);
// Says which lowered call comes next.
void account_expect(Inference *inference, const Instruction *lowered);
// `resolve_call`, with a record of it.
Instruction *record_call(Inference *inference, Instruction *const *operands, size_t count);
// The call that is being recorded has come down to this instance, or to this instruction.
Instruction *account_follow(Inference *inference, Instance *instance, Instruction *const *operands,
                            size_t count);
// The same for a call of `invoke`. NULL if it cannot be followed.
Instruction *account_follow_invoked(Inference *inference, Instance *instance,
                                    Instruction *const *operands, size_t count);
Instruction *account_unresolved(Inference *inference, Instruction *call);
// Whether the running method is the user's, and its types alone leave the branch open.
bool account_takes_both(Inference *inference, const Instruction *branch);
// A loop that is walked again drops the records of its last pass.
size_t account_position(const Inference *inference);
void account_rewind(Inference *inference, size_t position);

// calls.c
bool should_inline(const Inference *inference, const Instance *instance, const Inferred *inferred);
// Whether a method would inline it, by its cost alone.
bool is_small_enough(const Instance *instance);
Instruction *resolve_call(Inference *inference, Instruction *const *operands, size_t count);
Instruction *call_of_instance(Inference *inference, Instance *instance,
                              Instruction *const *operands, size_t count);
// The call by the method for `declared`, as `invoke` makes it; NULL if that is not known.
Instruction *infer_invoke(Inference *inference, Type *declared, Instruction *const *operands,
                          size_t count);
// The call for each member of the unions among its operands; NULL if there are none, or too many.
Instruction *split_unions(Inference *inference, Instruction *const *operands, size_t count);
Instruction *attach_site(Inference *inference, Instruction *value, Value *site);

// rules/values.c: the value of a call of a builtin, or NULL when its rule does not apply.
Instruction *apply_rule(Inference *inference, Instruction *const *operands, size_t count);
Type *builtin_result_type(const Value *builtin);
// The type that the value is known to be, or NULL.
Type *named_type(const Instruction *value);
Instruction *infer_binary(Inference *inference, Primitive primitive, Type *result,
                          Instruction *left, Instruction *right);
// The operands are those of the instruction.
Instruction *infer_select(Inference *inference, Instruction *const *operands);
// The argument as a place of that type takes it. Elsewhere the whole call raises.
Instruction *checked_argument(Inference *inference, Instruction *const *arguments, size_t count,
                              size_t position, Type *type);

// rules/arrays.c
void define_array_rules(void);
// Each emits the instruction of that name, unless an account foresees its value.
Instruction *infer_extent(Inference *inference, Instruction *array, size_t dimension);
Instruction *infer_address(Inference *inference, Instruction *array, size_t field);
Instruction *infer_element(Inference *inference, Instruction *array, Instruction *index);
// A SET_ELEMENT with these operands. Returns the array.
Instruction *infer_store(Inference *inference, Instruction *const *operands);

// rules/lanes.c
void define_lane_rules(void);

// rules/bits.c
void define_bits_rules(void);
// A number's bits, as an unsigned integer of its size.
Instruction *infer_bits(Inference *inference, Instruction *value);

// instance.c
// Removes what inference has emitted and then not needed.
void tidy_typed(IrFunction *function);
// False if it is generated, and its generator fails.
bool has_code(Instance *instance);
// NULL when the instance must not be looked into from here.
const Inferred *infer_callee(Instance *instance);
// As `infer_function`, for a result that is kept under this reliance, and not the shared one.
IrFunction *infer_relying(Reliance *reliance, Name name,
                          Instruction *(*body)(Inference *inference, void *context), void *context);
// Takes one unit of the work that a root may do. False once it is spent.
bool spend_fuel(void);

// hot_loop.c
void hot_loop_exit(Inference *inference, const Instruction *terminator, Instruction *value);
void hot_loop_note_set(Inference *inference, size_t variable, Instruction *value);
