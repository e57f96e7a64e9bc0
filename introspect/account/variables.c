// Parameters, variables and loops, as far as the text tells.
#include "introspect/account/spot.h"

const Spot *function_head(const Spot *function) {
    const Spot *head = spot_part(function, 0);
    while (spot_is(head, AST_WHERE) || spot_is(head, AST_DECLARATION)) head = spot_part(head, 0);
    return spot_is(head, AST_CALL) || spot_is(head, AST_TUPLE) ? head : NULL;
}

static WrittenParameter read_parameter(const Spot *spot, bool is_keyword) {
    WrittenParameter parameter = {.is_keyword = is_keyword};
    if (spot_is(spot, AST_KEYWORD) || spot_is(spot, AST_ASSIGN)) {
        parameter.initial = spot_part(spot, 1);
        spot = spot_part(spot, 0);
    }
    parameter.whole = spot;
    parameter.is_variadic = spot_is(spot, AST_SPLAT);
    if (parameter.is_variadic) spot = spot_part(spot, 0);
    if (spot_is(spot, AST_DECLARATION)) {
        parameter.type = spot_part(spot, 1);
        spot = spot_part(spot, 0);
    }
    if (spot_is(spot, AST_NAME)) parameter.name = spot->node->text;
    return parameter;
}

WrittenParameters function_parameters(const Spot *function) {
    WrittenParameters parameters = {0};
    const Spot *head = function_head(function);
    for (size_t i = spot_is(head, AST_CALL); head && i < head->parts.count; i++) {
        const Spot *part = spot_part(head, i);
        if (!spot_is(part, AST_PARAMETERS)) PUSH(parameters, read_parameter(part, false));
        else
            EACH (keyword, part->parts) PUSH(parameters, read_parameter(keyword, true));
    }
    return parameters;
}

static bool binds(const Spot *target, Name name) {
    NameList names = {0};
    ast_collect_targets(target->node, &names);
    return names_contain(names, name);
}

bool function_has_parameter(const Spot *function, Name name) {
    WrittenParameters parameters = function_parameters(function);
    EACH (parameter, parameters)
        if (binds(parameter.whole, name)) return true;
    return false;
}

bool function_has_static(const Spot *function, Name name) {
    for (const Spot *head = spot_part(function, 0); spot_is(head, AST_WHERE);
         head = spot_part(head, 0))
        for (size_t i = 1; i < head->parts.count; i++)
            if (ast_mentions(child(head->node, i), name)) return true;
    return false;
}

// Whether the node makes a variable of its own with that name.
static bool shadows(const Spot *spot, Name name) {
    AstKind kind = spot->node->kind;
    if (kind == AST_FUNCTION || kind == AST_LAMBDA) return function_has_parameter(spot, name);
    if (kind == AST_ITERATION) return binds(spot_part(spot, 0), name);
    if (kind != AST_FOR && kind != AST_LET && kind != AST_GENERATOR && kind != AST_CLAUSE)
        return false;
    for (size_t i = 1; i < spot->parts.count; i++) {
        const Spot *part = spot_part(spot, i);
        if (kind != AST_LET ? shadows(part, name)
                            : binds(spot_is(part, AST_ASSIGN) ? spot_part(part, 0) : part, name))
            return true;
    }
    return false;
}

// What a `for` or a `let` starts its variable from lies outside the variable's scope.
static bool is_outer_use(const Spot *use, const Spot *scope, Name name) {
    bool is_initial = false;
    for (const Spot *inner = use; inner != scope; inner = inner->outer) {
        const Spot *outer = inner->outer;
        is_initial |= spot_is_part(inner, AST_ITERATION, 1) ||
                      (spot_is_part(inner, AST_ASSIGN, 1) && spot_is(outer->outer, AST_LET));
        if (outer != scope && !is_initial && shadows(outer, name)) return false;
        if (spot_is(outer, AST_FOR) || spot_is(outer, AST_LET) || spot_is(outer, AST_GENERATOR))
            is_initial = false;
    }
    return true;
}

SpotList uses_of_name(const Spot *scope, Name name) {
    SpotList uses = {0};
    EACH (spot, scope->within)
        if (spot_is(spot, AST_NAME) && spot->node->text == name &&
            !spot_is_part(spot, AST_FIELD, 1) && !spot_is_part(spot, AST_KEYWORD, 0) &&
            is_outer_use(spot, scope, name))
            PUSH(uses, spot);
    return uses;
}

const Spot *assignment_to(const Spot *use) {
    while (spot_is(use->outer, AST_TUPLE) || spot_is_part(use, AST_DECLARATION, 0))
        use = use->outer;
    return spot_is_part(use, AST_ASSIGN, 0) && !spot_is_dotted(use->outer) ? use->outer : NULL;
}

const Spot *assigned_value(const Spot *use) {
    const Spot *assignment = assignment_to(use);
    if (!assignment || assignment->node->text) return NULL;
    const Spot *target = spot_part(assignment, 0), *value = spot_part(assignment, 1);
    if (target == use) return value;
    if (spot_is(target, AST_TUPLE) && spot_is(value, AST_TUPLE) &&
        target->parts.count == value->parts.count)
        EACH (part, target->parts)
            if (part == use) return spot_part(value, part_index);
    return NULL;
}

static bool is_part_of_object(const Spot *spot) {
    return spot_is_part(spot, AST_INDEX, 0) || spot_is_part(spot, AST_FIELD, 0) ||
           (spot_is(spot->outer, AST_MACRO) && is_listed(spot->outer->node->text, "view views")) ||
           (spot_calls(spot->outer, "view vec reshape") && spot_is_part(spot, AST_CALL, 1));
}

const Spot *mutation_of(const Spot *use) {
    const Spot *place = use;
    while (is_part_of_object(place)) place = place->outer;
    Name callee = spot_callee(place->outer);
    if (callee) return callee[1] && callee[strlen(callee) - 1] == '!' ? place->outer : NULL;
    if (place != use && assignment_to(place)) return assignment_to(place);
    return spot_is_part(place, AST_ASSIGN, 0) && spot_is_dotted(place->outer) ? place->outer : NULL;
}

SpotList global_assignments(Source *source, Name name) {
    SpotList found = {0};
    const Spot *root = spot_of_source(source);
    for (size_t i = 0; root && i < root->within.count; i++) {
        const Spot *spot = root->within.items[i];
        if (spot_is(spot, AST_FUNCTION) || spot->is_quoted) i += spot->within.count - 1;
        else if (spot_is(spot, AST_NAME) && spot->node->text == name && !spot->function &&
                 assignment_to(spot) && !spot_is(assignment_to(spot)->outer, AST_LET))
            PUSH(found, spot);
    }
    return found;
}

SpotList loops_around(const Spot *spot) {
    SpotList loops = {0};
    for (const Spot *inner = spot; inner->outer && inner->outer != spot->function;
         inner = inner->outer) {
        const Spot *outer = inner->outer;
        if (spot_is(outer, AST_WHILE)) PUSH(loops, outer);
        if (!spot_is_part(inner, AST_FOR, 0) && !spot_is_part(inner, AST_GENERATOR, 0)) continue;
        for (size_t i = outer->parts.count - 1; i > 0; i--) {
            const Spot *part = spot_part(outer, i);
            if (spot_is(part, AST_ITERATION)) PUSH(loops, part);
            // In a generator's clause, the first variable runs fastest.
            EACH (iteration, part->parts)
                if (spot_is(iteration, AST_ITERATION)) PUSH(loops, iteration);
        }
    }
    return loops;
}
