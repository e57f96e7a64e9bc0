// widening: a Float64 meets Float32 work. The finding stands where that Float64 is written, and all
// that is wide because of it is an effect.
#include "introspect/findings/inferred/inferred.h"

enum { FARTHEST = 12 }; // steps from a use to its source

static bool has_precision(Type *type, const Type *real) {
    const Type *element = operand_element(type);
    const Family *family = element ? type_family(element) : NULL;
    return element == real || (family && family->name == intern("Complex") &&
                               element->is_concrete && element->parameters.items[0] == real);
}

static bool is_wide_literal(const Spot *spot) {
    return spot && spot->node->kind == AST_LITERAL && spot->node->literal == LITERAL_FLOAT64;
}

static const Spot *source_of(const Operation *operation, const Spot *spot, int steps);

static const Spot *source_of_parameter(const Operation *operation, const Spot *function, Name name,
                                       int steps) {
    const Operation *caller = operation->caller;
    Name callee = spot_callee(function_head(function));
    while (caller && !(spot_calls(spot_at(caller->span), callee ? callee : "") &&
                       spot_at(caller->span) != function_head(function)))
        caller = caller->caller;
    const Spot *call = caller ? spot_at(caller->span) : NULL;
    SpotList arguments = call ? spot_arguments(call) : (SpotList){0};
    WrittenParameters parameters = function_parameters(function);
    EACH (parameter, parameters) {
        if (parameter.name != name) continue;
        const Spot *given = NULL;
        if (call && parameter.is_keyword) given = spot_keyword(call, name);
        else if (parameter_index < arguments.count) given = arguments.items[parameter_index];
        if (given) return source_of(caller, given, steps);
        return parameter.initial ? source_of(operation, parameter.initial, steps) : NULL;
    }
    return NULL;
}

// NULL unless the variable gets its value in one place.
static const Spot *source_of_variable(const Operation *operation, const Spot *use, int steps) {
    Name name = use->node->text;
    SpotList targets = {0};
    for (const Spot *function = use->function; function && !targets.count;
         function = function->function) {
        SpotList uses = uses_of_name(spot_part(function, 1), name);
        EACH (other, uses)
            if (assignment_to(other)) PUSH(targets, other);
        if (function_has_parameter(function, name))
            return targets.count ? NULL : source_of_parameter(operation, function, name, steps);
    }
    if (!targets.count) targets = global_assignments(use->node->span.source, name);
    const Spot *value = targets.count == 1 ? assigned_value(targets.items[0]) : NULL;
    return value ? source_of(operation, value, steps) : NULL;
}

// As far back as the text shows where the Float64 comes from.
static const Spot *source_of(const Operation *operation, const Spot *spot, int steps) {
    if (steps == FARTHEST) return spot;
    if (spot_is(spot, AST_NAME)) {
        const Spot *earlier = source_of_variable(operation, spot, steps + 1);
        return earlier ? earlier : spot;
    }
    const Spot *literal = NULL;
    if (spot_calls(spot, "+ - * / ^ sqrt"))
        EACH (part, spot->parts) {
            const Spot *source = part_index ? source_of(operation, part, FARTHEST - 1) : NULL;
            if (is_wide_literal(source) && literal) return spot;
            if (is_wide_literal(source)) literal = source;
        }
    return literal ? literal : spot;
}

static void add_narrowing(Finding *finding, const Spot *source, Type *type) {
    Span span = source->node->span;
    char *text = (char *)span_text(span), *exponent = strpbrk(text, "eE");
    if (is_wide_literal(source) && !strchr(text, 'x')) {
        if (exponent) *exponent = 'f';
        finding->fix = exponent ? text : format("%sf0", text);
    } else if (spot_calls(source, "zeros ones rand randn") && source->parts.count > 1 &&
               !strstr(text, "Float64") && !strstr(text, "rng")) {
        Edits edits = {0};
        add_insertion(&edits, span.source, child(source->node, 1)->span.start, "Float32, ");
        finding->fix = rewritten(span, edits);
    } else if (operand_element(type) == types.float64 && !spot_is(source, AST_SPLAT)) {
        finding->fix = format("Float32%s(%s)", operand_rank(type) ? "." : "", text);
    }
    if (!finding->fix) return;
    finding->caveat = "computes in Float32, with less precision and range";
    if (editable_spot(span)) PUSH(finding->edits, ((Edit){span, finding->fix}));
}

static const void *key_of(const AbstractValue *abstract) {
    return abstract->value ? (const void *)abstract->value : abstract;
}

// The finding because of which the operand is wide, or NULL.
static Finding *earlier_cause(const Map *causes, const Operation *operation, size_t position) {
    Finding *cause = map_get(causes, key_of(operation->call.items[position]));
    return cause || !operation->inputs[position] ? cause
                                                 : map_get(causes, operation->inputs[position]);
}

// NULL unless it has just one.
static const Spot *only_splat(const Spot *call) {
    SpotList splats = {0};
    EACH (part, call->parts)
        if (spot_is(part, AST_SPLAT)) PUSH(splats, part);
    return splats.count == 1 ? splats.items[0] : NULL;
}

static const Spot *operand_spot(const Operation *operation, size_t position) {
    const Site *site = site_of_value(operation->lowered->site);
    if (!site) return spot_at(argument_span(operation, position));
    const Spot *operand = spot_at(dot_operand_span(operation, position)),
               *call = spot_at(site->span);
    return operand || !call ? operand : only_splat(call);
}

// Asked for by name, or a total that is kept in Float64.
static bool is_deliberate(const Spot *operand, const Spot *source) {
    return strstr(span_text(source->node->span), "Float64") || spot_is_part(operand, AST_ASSIGN, 0);
}

static Finding *report_source(Explanation *explanation, const Operation *operation,
                              const Spot *source, Type *type) {
    Finding *finding = finding_at(explanation, "widening", source->node->span);
    if (finding) return finding;
    bool is_guessed =
        !is_wide_literal(source) && rests_on_guess(explanation->inspection, operation);
    finding =
        report(explanation, is_guessed ? NOTE : PROBLEM, "widening", source->node->span,
               "this %s %s turns Float32 work into Float64, at half the lanes",
               type_text(operand_element(type)), is_wide_literal(source) ? "literal" : "operand");
    finding->is_cost = true;
    finding->operation = operation;
    add_narrowing(finding, source, type);
    return finding;
}

// `f(x) = 0.5x`, given a Float32.
static Finding *report_inside(Explanation *explanation, const Operation *dot, Instance *instance) {
    EACH (annotation, survey_method(instance, call_of_types(instance))->annotations) {
        if (annotation->lowered->op != IR_CALL || annotation->value->type != types.float64)
            continue;
        const Spot *call = spot_at(annotation->lowered->origin->span);
        if (!spot_is(call, AST_CALL) || call->parts.count != annotation->operands.count) continue;
        bool has_narrow = false;
        EACH (operand, annotation->operands) has_narrow |= operand->type == types.float32;
        EACH (operand, annotation->operands)
            if (has_narrow && operand->type == types.float64 && operand->op == IR_CONSTANT)
                return report_source(explanation, dot,
                                     source_of(dot, spot_part(call, operand_index), 0),
                                     types.float64);
    }
    return NULL;
}

static Finding *report_element_method(Explanation *explanation, const Operation *dot) {
    Type *lazy = dot->result->type;
    InstanceList instances = type_is_broadcasted(lazy)
                                 ? term_instances(tree_of(lazy)->terms.items[0])
                                 : (InstanceList){0};
    Finding *finding = instances.count && is_users_method(instances.items[0]->method)
                           ? report_inside(explanation, dot, instance_with_body(instances.items[0]))
                           : NULL;
    if (finding) relate(finding, dot->span, "this computes in Float64");
    return finding;
}

static Finding *report_widening(Explanation *explanation, const Operation *operation,
                                size_t position, const AbstractValue *narrow) {
    const Spot *operand = operand_spot(operation, position);
    const Spot *source = operand ? source_of(operation, operand, 0) : NULL;
    bool is_scalar = !operand_rank(narrow->type) && !operand_rank(operation->result->type);
    if (!source || is_deliberate(operand, source) ||
        (is_scalar && !(is_wide_literal(source) && runs_for_each_element(explanation, operation))))
        return NULL;
    return report_source(explanation, operation, source, operation->call.items[position]->type);
}

static void follow_widening(Explanation *explanation, Map *causes, const Operation *operation) {
    const AbstractValue *narrow = NULL;
    Finding *cause = NULL;
    for (size_t i = 1; i < operation->call.count; i++) {
        const AbstractValue *operand = operation->call.items[i];
        if (has_precision(operand->type, types.float32) && (!narrow || operand_rank(operand->type)))
            narrow = operand;
        if (!cause) cause = earlier_cause(causes, operation, i);
    }
    bool computes = operation_is_dot(operation) ||
                    is_listed(written_function(operation), PLAIN_ARITHMETIC " \\");
    for (size_t i = 1; narrow && computes && i < operation->call.count; i++) {
        if (!has_precision(operation->call.items[i]->type, types.float64)) continue;
        Finding *own = earlier_cause(causes, operation, i);
        if (!own) own = report_widening(explanation, operation, i, narrow);
        if (own) relate(cause = own, operation->span, "this computes in Float64");
    }
    if (!cause && narrow && computes) cause = report_element_method(explanation, operation);
    if (!cause) return;
    // It costs as much as the largest array that it widens.
    EACH (operand, operation->call)
        if (known_length(operand) > cause->elements) cause->elements = known_length(operand);
    map_put(causes, operation, cause);
    map_put(causes, key_of(operation->result), cause);
}

void find_widenings(Explanation *explanation) {
    Map causes = {0}; // by operation, and by value
    EACH (operation, explanation->inspection->operations)
        if (operation->lowered && is_users_span(operation->span) &&
            has_precision(operation->result->type, types.float64))
            follow_widening(explanation, &causes, operation);
}
