#include "core/lower/evaluators.h"

#include "core/lower/desugar/desugar.h"
#include "core/object/error.h"
#include "core/support/table.h"

// The program's own, by name. A mistake on this side costs only speed.
static Map evaluators;

static bool is_evaluator(Name name) {
    return strcmp(name, "eval") == 0 || strcmp(name, "include") == 0 ||
           strcmp(name, "include_string") == 0 || map_get(&evaluators, name);
}

bool names_an_evaluator(const Ast *code) {
    check_stack();
    if (code->kind == AST_NAME) return is_evaluator(code->text);
    EACH (part, code->children)
        if (names_an_evaluator(part)) return true;
    return false;
}

void note_possible_evaluator(Name function, const Ast *definition) {
    if (names_an_evaluator(definition)) map_put(&evaluators, function, function);
}

Construct *in_world_of_step(const Context *context, const Ast *node, Construct *construct) {
    ConstructList steps = {0};
    NameList assigned = {0};
    if (node->kind == AST_GLOBAL || node->kind == AST_LAMBDA || node->kind == AST_FUNCTION)
        PUSH(steps, then_latest_world(context, construct_nothing()));
    else if (node->kind == AST_ASSIGN && !(node->flags & AST_DOTTED))
        ast_collect_targets(child(node, 0), &assigned);
    EACH (name, assigned) {
        PUSH(steps,
             CONSTRUCT(CONSTRUCT_IF_GLOBAL, then_latest_world(context, construct_nothing())));
        LAST(steps)->name = name;
    }
    if (!steps.count) return construct;
    if (!construct->span.source) construct->span = node->span;
    return finish(&steps, construct);
}
