// What the loop passes did to a loop, beyond its vectors and threads.
#include "introspect/findings/findings.h"

typedef struct {
    bool *has_code; // by position
    bool has_inner_loop;
} Remains;

static void note_remains(Instruction *instruction, void *context) {
    Remains *remains = context;
    const Origin *origin = instruction->origin;
    while (origin && origin->caller) origin = origin->caller;
    if (origin && origin->node) remains->has_code[origin->node - 1] = true;
    remains->has_inner_loop |= instruction->op == IR_LOOP;
}

// A dot that has no code left, and whose text stands elsewhere with some.
static const char *reused_text(const Stage *stage, const bool *has_code) {
    const Tree *tree = stage->expression.tree;
    EACH (term, tree->terms) {
        if (term->kind != TERM_CALL || has_code[term_index]) continue;
        const char *text = term_source(stage, term_index);
        for (size_t i = 0; i < term_index; i++)
            if (has_code[i] && strcmp(text, term_source(stage, i)) == 0) return text;
    }
    return NULL;
}

static void add_if(Text *text, bool holds, const char *phrase) {
    if (holds) text_format(text, "%s%s", text->length ? ", " : "", phrase);
}

static Remains remains_of(const Nest *nest) {
    Remains remains = {NEW_ARRAY(bool, nest->plan->count + 1), false};
    ir_walk(nest->function->body, note_remains, &remains);
    return remains;
}

const char *passes_unlike_julia(const Nest *nest) {
    bool is_reordered = false, is_tiled = false;
    EACH (loop, nest->loops) {
        is_reordered |= loop_index && loop.first < nest->loops.items[loop_index - 1].first;
        is_tiled |= loop.tile != 0;
    }
    Text text = {0};
    add_if(&text, is_reordered, "reorders its loops");
    add_if(&text, is_tiled, "works in tiles");
    add_if(&text, nest->lanes > 1 && remains_of(nest).has_inner_loop,
           "runs an inner loop in vectors");
    return text.length ? text.bytes : NULL;
}

const char *passes_text(const Stage *stage, const Nest *nest) {
    bool is_merged = false;
    EACH (loop, nest->loops) is_merged |= __builtin_popcount(loop.dimensions) > 1;
    bool reads_bits = false;
    EACH (term, nest->tree->terms) reads_bits |= term->kind == TERM_BITS;
    const char *own = passes_unlike_julia(nest),
               *reused = reused_text(stage, remains_of(nest).has_code);
    Text text = {0};
    add_if(&text, is_merged, "merges dimensions");
    add_if(&text, own, own);
    add_if(&text, reused, format("computes `%s` once", reused ? reused : ""));
    add_if(&text, reads_bits && nest->takes_words, "reads bits without unpacking them");
    add_if(&text, nest->plan->operands[nest->plan->count].kind == TERM_BITS,
           "packs its stores into bits");
    return text.length ? text.bytes : NULL;
}
