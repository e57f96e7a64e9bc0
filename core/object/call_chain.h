// The chain of calls that led to the running code, for errors.
//
// An interpreted method keeps a link for as long as it runs. Compiled code adds one around each
// call that the user wrote, whose origin lists the methods inlined there. So both tiers give one
// chain.
#pragma once

#include "core/object/method.h"

// Where an instruction came from: a span in a method, inlined at `caller`.
typedef struct Origin {
    Span span;
    const Method *method;
    const struct Origin *caller;
    int node;         // in a kernel, the outermost origin has no span, but the tree position from 1
    bool is_hot_loop; // compiled code runs it, and has links of its own for the calls inside
} Origin;

typedef struct CallLink {
    const struct CallLink *caller;
    const Origin *origin;
    const Method *method; // of the origin, when it names none
} CallLink;

extern const CallLink *current_call_link;

// A place in the user's code.
typedef struct {
    Span span;
    const Method *method; // NULL at the top level
    size_t repeats;       // by recursion
} Stop;

typedef struct {
    LIST(Stop) stops; // innermost first
    bool is_cut;      // more calls lie further out
} CallChain;

bool origin_is_users(const struct Origin *origin);
CallChain current_call_chain(void);
// The user's innermost expression in the chain, or nowhere.
Span innermost_place(const CallChain *chain);
// The same for the code that is running.
Span current_place(void);
// A line for each stop, or nothing when no method is among them.
void write_call_chain(Text *out, const CallChain *chain);
