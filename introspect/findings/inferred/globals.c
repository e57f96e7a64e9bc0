// Globals that are neither constant nor typed, whichever of the program's files assigns them.
#include "introspect/findings/findings.h"

static SpotList assignments_in_program(const Inspection *inspection, Name name) {
    Map is_searched = {0};
    EACH (operation, inspection->operations) {
        Source *source = span_written(operation->span).source;
        if (!is_users_span((Span){.source = source}) || map_get(&is_searched, source)) continue;
        map_put(&is_searched, source, source);
        SpotList targets = global_assignments(source, name);
        if (targets.count) return targets;
    }
    return (SpotList){0};
}

static SpotList assignments_of(const Explanation *explanation, const Inspection *inspection,
                               const Instruction *read) {
    const Binding *binding = binding_resolve(read->binding);
    SpotList own = global_assignments(read->origin->span.source, binding->name);
    if (own.count || !binding->is_declared) return own;
    SpotList *others = map_get(explanation->assignments, binding);
    if (others) return *others;
    map_put(explanation->assignments, binding, others = NEW_ARRAY(SpotList, 1));
    return *others = assignments_in_program(inspection, binding->name);
}

const Spot *loose_global_target(const Explanation *explanation, const Inspection *inspection,
                                const Instruction *read) {
    if (read->op != IR_GLOBAL) return NULL;
    const Binding *binding = binding_resolve(read->binding);
    if (binding->is_constant || binding->declared_type || binding->module == base_module)
        return NULL;
    // A constant whose value `check` could not work out is no constant here.
    SpotList targets = assignments_of(explanation, inspection, read);
    return targets.count && !spot_is(assignment_to(targets.items[0])->outer, AST_CONST)
               ? targets.items[0]
               : NULL;
}

NameList loose_globals_in(const Explanation *explanation, const Spot *code) {
    NameList names = {0};
    EACH (inner, code->within) {
        SeenCalls calls = calls_at(explanation->seen, inner);
        Map is_read = {0};
        EACH (call, calls) {
            const Instruction *lowered = call.operation->lowered;
            if (!lowered || map_get(&is_read, lowered) ||
                !spans_are_equal(call.operation->span, inner->node->span))
                continue;
            map_put(&is_read, lowered, lowered);
            EACH (operand, lowered->operands)
                if (loose_global_target(explanation, call.inspection, operand) &&
                    !names_contain(names, operand->binding->name))
                    PUSH(names, operand->binding->name);
        }
    }
    return names;
}

static bool is_loop_variable(const Spot *use) {
    while (spot_is(use->outer, AST_TUPLE)) use = use->outer;
    return spot_is_part(use, AST_ITERATION, 0);
}

static bool is_local(const Spot *use) {
    for (const Spot *function = use->function; function; function = function->function) {
        if (function_has_parameter(function, use->node->text)) return true;
        EACH (other, function->within)
            if (ast_is_name(other->node, use->node->text) &&
                (assignment_to(other) || is_loop_variable(other)))
                return true;
    }
    return false;
}

static bool is_doubtful_global(const Spot *use) {
    if (!spot_is(use, AST_NAME) || !use->function || spot_is_part(use, AST_FIELD, 1)) return false;
    for (const Spot *outer = use; outer; outer = outer->outer)
        if (spot_is(outer, AST_MODULE)) return false;
    const Binding *binding = module_binding(main_module, use->node->text);
    return binding->is_declared && !binding->is_constant && !binding->declared_type &&
           !is_local(use);
}

NameList doubtful_globals_in(const Spot *code) {
    NameList names = {0};
    EACH (use, code->within)
        if (is_doubtful_global(use) && !names_contain(names, use->node->text))
            PUSH(names, use->node->text);
    return names;
}

const char *quoted_names(NameList names) {
    Text text = {0};
    EACH (name, names) text_format(&text, "%s`%s`", name_index ? ", " : "", name);
    return text_string(&text);
}
