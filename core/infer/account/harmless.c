// Calls that cannot be followed, and yet change no length, field or global: the library's
// arithmetic and indexing, so long as nobody has added methods to them. Were each to lose all that
// is known, one value of unknown type would hide the faults of all the code after it.
#include "core/infer/account/recorder.h"
#include "core/object/builtin.h"

// None of these calls an argument.
static const char *const readers[] = {
    "+",        "-",    "*",         "/",          "^",         "literal_pow", "<",
    "<=",       ">",    ">=",        "==",         "!=",        "!",           ":",
    "abs",      "abs2", "min",       "max",        "sqrt",      "exp",         "log",
    "sin",      "cos",  "tanh",      "adjoint",    "size",      "length",      "axes",
    "getindex", "view", "maybeview", "firstindex", "lastindex", "identity",    "materialize",
};
// The same, with one argument.
static const char *const reductions[] = {"sum", "mean", "maximum", "minimum", "norm"};
// These change only the elements of the first.
static const char *const writers[] = {"setindex!", "materialize!"};
static const char *const resizers[] = {"push!",   "pushfirst!", "append!",   "prepend!",
                                       "insert!", "resize!",    "deleteat!", "splice!"};

static bool is_among(const Type *callee, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (callee == base_value(names[i])->type) return true;
    return false;
}

static bool any_extended(const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_extended(base_value(names[i])->type)) return true;
    return false;
}

static bool is_plain_work(Instruction *const *operands, size_t count) {
    Type *callee = operands[0]->type;
    if (callee == base_value("broadcasted")->type)
        return count > 1 && is_among(operands[1]->type, readers, COUNT(readers));
    if (is_among(callee, writers, COUNT(writers)))
        return count > 1 && operands[1]->type->is_concrete && type_is_array(operands[1]->type);
    return is_among(callee, readers, COUNT(readers)) ||
           (count == 2 && is_among(callee, reductions, COUNT(reductions)));
}

static bool is_harmless_call(Instruction *const *operands, size_t count) {
    static const char *const steps[] = {"broadcasted", "similar", "copy", "copyto!", "iterate"};
    for (size_t i = 0; i < count; i++)
        if (type_mentions_user(operands[i]->type)) return false;
    return is_plain_work(operands, count) && !any_extended(readers, COUNT(readers)) &&
           !any_extended(writers, COUNT(writers)) && !any_extended(steps, COUNT(steps));
}

bool pass_harmless(Inference *inference, Instruction *const *operands, size_t count) {
    if (!is_harmless_call(operands, count)) return false;
    if (is_among(operands[0]->type, writers, COUNT(writers)))
        note_element_stores(inference, operands[1]);
    return true;
}

// A name with no value raises here, so a call that takes it changes nothing. But in Julia it is a
// package's, and `push!(v, that(x))` goes on.
void pass_missing(Inference *inference, Instruction *const *operands, size_t count) {
    if (is_among(operands[0]->type, resizers, COUNT(resizers)) && count > 1 &&
        operands[1]->type->is_concrete && type_is_array(operands[1]->type))
        note_resize(inference, operands[1]);
}

// narrowed_result(lazy, values) copies elements that are already computed.
bool only_narrows(Instruction *const *operands, size_t count) {
    return count == 3 && operands[0]->type == base_value("narrowed_result")->type &&
           operands[1]->type->is_concrete &&
           !type_mentions_user(operands[1]->type->parameters.items[0]);
}
