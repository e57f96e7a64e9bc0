// A `Broadcasted` as inference sees it, and the rules that check its shapes in line.
#pragma once

#include "core/broadcast/plan/tree.h"
#include "core/infer/rules/rules.h"

typedef struct {
    Inference *inference;
    Tree *tree;
    Instruction **values; // by position, and then the destination
    Expression known;     // the values and sites that are constants
    bool knows_sites;
} TypedTree;

// The value's type must be a concrete `Broadcasted`.
TypedTree typed_tree_of(Inference *inference, Instruction *broadcasted);
// Returns false if the value's type is not known, or its tree is long.
bool typed_tree_find(TypedTree *operands, Inference *inference, Instruction *broadcasted);
// The size of each operand, by position, or NULL if one is not a tuple of Int.
Instruction **typed_tree_sizes(const TypedTree *operands);
// A call of the function of that name in `Base`.
Instruction *typed_operation(const TypedTree *operands, const char *primitive, Instruction *left,
                             Instruction *right);

void define_shape_rules(void);
