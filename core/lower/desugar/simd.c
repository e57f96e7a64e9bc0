// The sums of a `@simd` loop: the variables that its body only adds to, or only multiplies.
//
//     for i in r; s += x[i]; end
//  => open; for i in r; s = lanes[k]; s += x[i]; lanes[k] = s; k += 1; end; s = close
//
// Nothing else can see such a variable until the loop ends. simd_sums.jl has the rest.
#include "core/lower/desugar/desugar.h"

typedef struct {
    Name name, operation; // `+` or `*`; NULL if it has both
    NameList callees;     // of its updates
    size_t mentions;      // in those
    Variable *lanes;
} Sum;

struct SimdSums {
    LIST(Sum *) sums;
    Variable *count, *mask, *block, *position; // of a round in its block
};

static bool is_name(const Ast *node, Name name) {
    return node->kind == AST_NAME && node->text == name && !node->value;
}

static bool is_among(Name name, const char *names) { return strstr(names, format(" %s ", name)); }

// The function by which `value` updates the variable, or NULL.
static Name updating_callee(const Ast *value, Name name) {
    if (value->kind != AST_CALL || value->flags & AST_DOTTED || value->children.count < 3 ||
        !is_name(child(value, 0), child(value, 0)->text))
        return NULL;
    Name callee = child(value, 0)->text;
    if (is_among(callee, " muladd fma "))
        return value->children.count == 4 && is_name(child(value, 3), name) ? callee : NULL;
    bool is_operand = is_name(child(value, 1), name);
    for (size_t i = 2; is_among(callee, " + * ") && i < value->children.count; i++)
        is_operand |= is_name(child(value, i), name);
    return is_operand ? callee : NULL;
}

static void note_update(SimdSums *simd, const Ast *node) {
    Name name = child(node, 0)->text;
    if (node->flags & AST_DOTTED || !is_name(child(node, 0), name)) return;
    Name callee = node->text ? node->text : updating_callee(child(node, 1), name);
    if (!callee || !is_among(callee, " + - * muladd fma ")) return;
    Name operation = intern(callee == intern("*") ? "*" : "+");
    Sum *sum = NULL;
    EACH (earlier, simd->sums)
        if (earlier->name == name) sum = earlier;
    if (!sum) PUSH(simd->sums, sum = NEW(Sum, .name = name, .operation = operation));
    if (sum->operation != operation) sum->operation = NULL;
    if (!names_contain(sum->callees, callee)) PUSH(sum->callees, callee);
    sum->mentions += node->text ? 1 : 2;
}

// Only a statement whose value goes unused hides the partial sum.
static void find_updates(SimdSums *simd, const Ast *node) {
    switch (node->kind) {
    case AST_ASSIGN: note_update(simd, node); break;
    case AST_FOR:
    case AST_LET: find_updates(simd, child(node, 0)); break;
    case AST_BLOCK:
    case AST_IF:
    case AST_WHILE:
    case AST_AND:
    case AST_OR:
        for (size_t i = node->kind != AST_BLOCK; i < node->children.count; i++)
            if (!(node->flags & AST_DOTTED)) find_updates(simd, child(node, i));
        break;
    default: break;
    }
}

static size_t count_mentions(const Ast *node, Name name) {
    size_t count = is_name(node, name);
    size_t parts = node->kind == AST_FIELD ? 1 : node->children.count;
    for (size_t i = 0; i < parts; i++) count += count_mentions(child(node, i), name);
    return count;
}

static bool may_break(const Ast *node, bool is_in_inner_loop) {
    if (node->kind == AST_BREAK) return !is_in_inner_loop;
    if (ast_is_form(node, "symbolicgoto")) return true;
    EACH (inner, node->children) {
        bool is_body = node->kind == AST_FOR ? !inner_index : node->kind == AST_WHILE;
        if (may_break(inner, is_in_inner_loop || is_body)) return true;
    }
    return false;
}

SimdSums *find_simd_sums(const Ast *loop) {
    if (!(loop->flags & AST_SIMD) || loop->children.count != 2 || may_break(child(loop, 0), false))
        return NULL;
    SimdSums updated = {0}, *simd = NEW_ARRAY(SimdSums, 1);
    find_updates(&updated, child(loop, 0));
    EACH (sum, updated.sums)
        if (sum->operation && sum->mentions == count_mentions(child(loop, 0), sum->name) &&
            !count_mentions(child(child(loop, 1), 0), sum->name))
            PUSH(simd->sums, sum);
    return simd->sums.count ? simd : NULL;
}

static Construct *total(const Sum *sum) { return construct_named(CONSTRUCT_NAME, sum->name); }

static Construct *assign(Construct *target, Construct *value) {
    return CONSTRUCT(CONSTRUCT_ASSIGN, target, value);
}

static Construct *when(Construct *condition, Construct *step) {
    return CONSTRUCT(CONSTRUCT_IF, condition, step, construct_nothing());
}

static Construct *if_in_lanes(const Sum *sum, Construct *step) {
    return CONSTRUCT(CONSTRUCT_IF,
                     BUILTIN_CONSTRUCT("===", construct_use(sum->lanes), construct_nothing()),
                     construct_nothing(), step);
}

static Construct *new_lanes(const SimdSums *simd, const Sum *sum) {
    Construct *lanes = BUILTIN_CONSTRUCT(
        "lanes_new", BASE_CONSTRUCT("lanes_type", construct_base(sum->operation), total(sum)),
        construct_use(simd->count));
    EACH (callee, sum->callees)
        lanes = when(BUILTIN_CONSTRUCT("===", construct_named(CONSTRUCT_NAME, callee),
                                       construct_base(callee)),
                     lanes);
    return when(CONSTRUCT(CONSTRUCT_IS_PRIVATE, total(sum)),
                when(CONSTRUCT(CONSTRUCT_IS_DEFINED, total(sum)), lanes));
}

static Variable *counter(ConstructList *steps) {
    Variable *variable = declare_temporary(steps);
    PUSH(*steps, assign(construct_use(variable), construct_int(0)));
    return variable;
}

ConstructList open_simd_sums(SimdSums *simd, Variable *collection) {
    ConstructList steps = {0};
    simd->count = hold(&steps, BASE_CONSTRUCT("simd_length", construct_use(collection)));
    simd->mask = hold(&steps, BASE_CONSTRUCT("lane_mask", construct_use(simd->count)));
    simd->block = counter(&steps);
    simd->position = counter(&steps);
    EACH (sum, simd->sums) {
        sum->lanes = declare_temporary(&steps);
        PUSH(steps, assign(construct_use(sum->lanes), new_lanes(simd, sum)));
        PUSH(steps, if_in_lanes(sum, BASE_CONSTRUCT("open_lanes", construct_use(sum->lanes),
                                                    total(sum), construct_use(simd->count))));
    }
    return steps;
}

static Construct *put_back(const SimdSums *simd, const Sum *sum, Variable *lane) {
    Construct *abandoned =
        BASE_CONSTRUCT("abandon_lanes", construct_use(sum->lanes), total(sum), construct_use(lane),
                       construct_use(simd->block), construct_use(simd->count));
    return CONSTRUCT(CONSTRUCT_IF,
                     BASE_CONSTRUCT("fits_lane", construct_use(sum->lanes), total(sum)),
                     BUILTIN_CONSTRUCT("lane_store!", construct_use(sum->lanes), total(sum),
                                       construct_use(lane)),
                     CONSTRUCT(CONSTRUCT_SEQUENCE, assign(total(sum), abandoned),
                               assign(construct_use(sum->lanes), construct_nothing())));
}

static Construct *increment(Variable *variable) {
    return assign(construct_use(variable),
                  BUILTIN_CONSTRUCT("add_int", construct_use(variable), construct_int(1)));
}

static Construct *advance(const SimdSums *simd) {
    ConstructList steps = {0};
    EACH (sum, simd->sums)
        PUSH(steps, if_in_lanes(sum, BASE_CONSTRUCT("end_block", construct_use(sum->lanes),
                                                    construct_use(simd->block),
                                                    construct_use(simd->count))));
    PUSH(steps, assign(construct_use(simd->position), construct_int(0)));
    return when(BUILTIN_CONSTRUCT("eq_int", increment(simd->position), construct_base("SUM_BLOCK")),
                finish(&steps, increment(simd->block)));
}

Construct *simd_round(const SimdSums *simd, Construct *body) {
    ConstructList steps = {0};
    Variable *lane = hold(&steps, BUILTIN_CONSTRUCT("and_int", construct_use(simd->position),
                                                    construct_use(simd->mask)));
    EACH (sum, simd->sums)
        PUSH(steps, if_in_lanes(sum, assign(total(sum), BUILTIN_CONSTRUCT("lane_load",
                                                                          construct_use(sum->lanes),
                                                                          construct_use(lane)))));
    PUSH(steps, body);
    EACH (sum, simd->sums) PUSH(steps, if_in_lanes(sum, put_back(simd, sum, lane)));
    return finish(&steps, advance(simd));
}

// In a scope like the loop's, these assignments declare nothing that the loop's own would not.
Construct *close_simd_sums(const SimdSums *simd, ConstructList steps) {
    EACH (sum, simd->sums)
        PUSH(steps, if_in_lanes(sum, assign(total(sum),
                                            BASE_CONSTRUCT("close_lanes", construct_use(sum->lanes),
                                                           construct_use(simd->block),
                                                           construct_use(simd->count)))));
    return construct_scope(finish(&steps, construct_nothing()), true);
}
