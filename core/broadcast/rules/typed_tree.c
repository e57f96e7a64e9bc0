#include "core/broadcast/rules/typed_tree.h"

#include "core/broadcast/plan/shape.h"

enum { MOST_TERMS = 48 }; // a longer tree pays little for the driver

static void collect_site(TypedTree *operands, const Term *call, Instruction *value) {
    const Instruction *site = infer_field(operands->inference, value, BROADCASTED_SITE);
    if (site->op != IR_CONSTANT) operands->knows_sites = false;
    else operands->known.sites[call->position] = site_of_value(site->constant);
}

static void collect(TypedTree *operands, const Term *term, Instruction *value) {
    Inference *inference = operands->inference;
    Instruction *own =
        term->kind == TERM_CALL ? infer_field(inference, value, BROADCASTED_FUNCTION) : value;
    operands->values[term->position] = own;
    if (own->op == IR_CONSTANT) operands->known.values[term->position] = own->constant;
    if (term->kind == TERM_CALL) collect_site(operands, term, value);
    EACH (operand, term->operands)
        collect(operands, operand,
                infer_field(inference, infer_field(inference, value, BROADCASTED_OPERANDS),
                            operand_index));
}

TypedTree typed_tree_of(Inference *inference, Instruction *broadcasted) {
    Tree *tree = tree_of(broadcasted->type);
    TypedTree operands = {inference, tree, NEW_ARRAY(Instruction *, tree->terms.count + 1),
                          expression_without_values(tree), true};
    collect(&operands, tree->terms.items[0], broadcasted);
    return operands;
}

bool typed_tree_find(TypedTree *operands, Inference *inference, Instruction *broadcasted) {
    if (!type_is_broadcasted(broadcasted->type) || !broadcasted->type->is_concrete) return false;
    // An account needs the sizes of any tree.
    if (tree_of(broadcasted->type)->terms.count > MOST_TERMS && !inference->account) return false;
    *operands = typed_tree_of(inference, broadcasted);
    return true;
}

Instruction *typed_operation(const TypedTree *operands, const char *primitive, Instruction *left,
                             Instruction *right) {
    return INFER_CALL(operands->inference, base_constant(primitive), left, right);
}

Instruction **typed_tree_sizes(const TypedTree *operands) {
    Instruction **sizes = NEW_ARRAY(Instruction *, operands->tree->terms.count + 1);
    EACH (term, operands->tree->terms) {
        if (term->kind == TERM_CALL || !term->rank) continue;
        sizes[term_index] = INFER_CALL(operands->inference, base_constant("operand_size"),
                                       operands->values[term_index]);
        if (sizes[term_index]->type != type_int_tuple(term->rank)) return NULL;
    }
    return sizes;
}

// The length that the operands stretch to, or -1.
static Instruction *joined_extent(const TypedTree *operands, Instruction *const *sizes,
                                  size_t dimension) {
    Instruction *joined = ir_int(1);
    EACH (term, operands->tree->terms)
        if (sizes[term_index] && dimension < term->rank)
            joined =
                typed_operation(operands, "stretched_length", joined,
                                infer_field(operands->inference, sizes[term_index], dimension));
    return joined;
}

RULE(rule_size) {
    TypedTree operands;
    Instruction **sizes =
        typed_tree_find(&operands, inference, arguments[0]) ? typed_tree_sizes(&operands) : NULL;
    if (!sizes) return NULL;
    InstructionList extents = {0};
    Instruction *fits = ir_bool(true);
    for (size_t d = 0; d < operands.tree->terms.items[0]->rank; d++) {
        PUSH(extents, joined_extent(&operands, sizes, d));
        fits = typed_operation(&operands, "and_int", fits,
                               typed_operation(&operands, "le_int", ir_int(0), LAST(extents)));
    }
    require(inference, fits, arguments - 1, count + 1);
    return infer_tuple(inference, extents.items, extents.count);
}

RULE(rule_check) {
    TypedTree operands;
    size_t rank = arguments[1]->type->parameters.count;
    if (rank > MAXIMUM_RANK || arguments[1]->type != type_int_tuple(rank)) return NULL;
    Instruction **sizes =
        typed_tree_find(&operands, inference, arguments[0]) ? typed_tree_sizes(&operands) : NULL;
    if (!sizes) return NULL;
    Instruction *fits = ir_bool(true);
    EACH (term, operands.tree->terms) {
        for (size_t d = 0; sizes[term_index] && d < term->rank; d++) {
            Instruction *extent = infer_field(inference, sizes[term_index], d);
            Instruction *is_equal =
                typed_operation(&operands, "eq_int", extent,
                                d < rank ? infer_field(inference, arguments[1], d) : ir_int(1));
            fits = typed_operation(
                &operands, "and_int", fits,
                typed_operation(&operands, "or_int", is_equal,
                                typed_operation(&operands, "eq_int", extent, ir_int(1))));
        }
    }
    require(inference, fits, arguments - 1, count + 1);
    return ir_constant(nothing_value);
}

void define_shape_rules(void) {
    static const Knowledge rules[] = {
        {"broadcast_size", rule_size, NULL},
        {"broadcast_check", rule_check, &types.nothing},
    };
    knowledge_define(rules, COUNT(rules));
}
