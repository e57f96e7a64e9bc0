#include "core/object/call_chain.h"

enum { MOST_STOPS = 20, MOST_REPEATS = 1000 };

const CallLink *current_call_link;

bool origin_is_users(const Origin *origin) {
    while (origin && !is_users_span(origin->span)) origin = origin->caller;
    return origin;
}

static void add_stop(CallChain *chain, Span span, const Method *method) {
    if (!is_users_span(span) || (method && method->lambda->is_forwarder)) return;
    Stop *last = chain->stops.count ? &LAST(chain->stops) : NULL;
    if (last && last->span.source == span.source && last->span.start == span.start &&
        last->method == method)
        chain->is_cut = ++last->repeats == MOST_REPEATS;
    else if (chain->stops.count < MOST_STOPS) PUSH(chain->stops, ((Stop){span, method, 1}));
    else chain->is_cut = true;
}

CallChain current_call_chain(void) {
    CallChain chain = {0};
    for (const CallLink *call_link = current_call_link; call_link && !chain.is_cut;
         call_link = call_link->caller)
        for (const Origin *origin = call_link->origin; origin && !chain.is_cut;
             origin = origin->caller)
            if (!origin->is_hot_loop || !chain.stops.count)
                add_stop(&chain, origin->span, origin->method ? origin->method : call_link->method);
    return chain;
}

Span innermost_place(const CallChain *chain) {
    return chain->stops.count ? chain->stops.items[0].span : (Span){0};
}

Span current_place(void) {
    CallChain chain = current_call_chain();
    return innermost_place(&chain);
}

// The functions that macros and comprehensions wrap around code are not calls that the user made.
static bool is_wrapper(const Method *method) {
    return method && !method->lambda->signature_span.source;
}

void write_call_chain(Text *out, const CallChain *chain) {
    bool has_method = false;
    EACH (stop, chain->stops) has_method |= stop.method && !is_wrapper(stop.method);
    if (!has_method) return;
    EACH (stop, chain->stops) {
        if (is_wrapper(stop.method)) continue;
        Name name = stop.method ? stop.method->lambda->name : "top-level code";
        text_format(out, "  in %s at %s:%d:%d", *name == '#' ? "an anonymous function" : name,
                    span_file(stop.span), span_line(stop.span), span_column(stop.span));
        if (stop.repeats > 1) text_format(out, " (%zu times)", stop.repeats);
        text_append(out, "\n");
    }
    if (chain->is_cut) text_append(out, "  and more calls further out\n");
}
