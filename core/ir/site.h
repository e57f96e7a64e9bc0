// Where a dotted call was written. Lowering puts a site on each call of `broadcasted`, and the
// `Broadcasted` that the call returns carries it in a field outside its type. Errors and listings
// use it to speak in the user's words.
#pragma once

#include "core/object/value.h"
#include "core/support/source.h"

typedef struct {
    Span span;           // the whole dotted call
    Span callee;         // its function or operator
    LIST(Span) operands; // one for each argument up to a splat; nowhere for an implied one
    bool has_splat;
    LIST(Span) trailing; // the arguments after the last splat
    // On the outermost call of `destination .= ...`: the left side, and the whole assignment.
    Span destination, assignment;
    const struct Instruction *call; // lowered
} Site;

// Where the one at `place` of `count` operands was written. Nowhere if a splat gave it, or if an
// overload has passed on more or fewer.
Span site_operand(const Site *site, size_t place, size_t count);

// The fields of the prelude's `Broadcasted`.
enum {
    BROADCASTED_STYLE,
    BROADCASTED_FUNCTION,
    BROADCASTED_OPERANDS,
    BROADCASTED_AXES,
    BROADCASTED_SITE
};

bool type_is_broadcasted(const Type *type);

// `value` with the site, if it is a `Broadcasted` that has none; otherwise `value` itself.
Value *site_attach(Value *value, Value *site);

// The field of a `Broadcasted` as a site. NULL if it holds none, or is NULL itself.
const Site *site_of_value(Value *field);
static inline Value *site_as_value(const Site *site) { return handle_new("site", site); }
