// unstable and widening: element types that are not what the user meant.
#include "core/expand/nodes.h"
#include "introspect/account/stability.h"
#include "introspect/findings/findings.h"

static void report_instability(Explanation *explanation, Span span, const char *subject,
                               Instability found) {
    bool is_elsewhere = found.span.source && !span_contains(span, found.span) &&
                        span_line(found.span) != span_line(span);
    is_elsewhere |= found.span.source && found.span.source != span.source;
    const char *place =
        is_elsewhere ? format(" (%s:%d)", span_file(found.span), span_line(found.span)) : "";
    report(explanation, PROBLEM, "unstable", span, "%s: %s%s", subject, found.cause, place)
        ->caveat = found.remedy;
}

typedef struct {
    size_t variable, count;
} Assignments;

static void count_assignment(Instruction *instruction, void *context) {
    Assignments *assignments = context;
    assignments->count += instruction->op == IR_SET && instruction->index == assignments->variable;
}

static bool is_reassigned(const IrFunction *code, Name name) {
    Assignments assignments = {0};
    size_t namesakes = 0;
    EACH (variable, code->variables) {
        if (variable == name) assignments.variable = variable_index;
        namesakes += variable == name;
    }
    ir_walk(code->body, count_assignment, &assignments);
    return namesakes == 1 && assignments.count > 1;
}

// dotlens copies a variable that has its last value when it is captured, but Julia boxes it.
static void find_reassigned_capture(Explanation *explanation, const Stage *stage,
                                    const Term *term) {
    const Family *closure = type_family(term->type);
    const Operation *caller = stage->operation->caller;
    InstanceList instances = term_instances(term);
    if (!closure || !closure->is_closure || !caller || !caller->instance || !instances.count)
        return;
    Lambda *maker = caller->instance->method->lambda;
    if (!span_contains(maker->span, instances.items[0]->method->lambda->span)) return;
    EACH (name, closure->field_names)
        if (is_reassigned(lambda_code(maker), name))
            report_instability(explanation, term_span(stage, term),
                               "this is stable in dotlens, but not in Julia",
                               reassigned_capture(name, (Span){0}));
}

// Returns whether the term or one inside it is unstable. Only the innermost is to blame.
static bool find_unstable(Explanation *explanation, const Stage *stage, const Term *term) {
    if (term->kind != TERM_CALL) return false;
    bool is_inherited = false;
    EACH (operand, term->operands)
        is_inherited |= find_unstable(explanation, stage, operand) && is_unstable(operand->element);
    if (is_inherited) return true;
    Instability found = term_instability(stage, term);
    if (!found.cause) {
        find_reassigned_capture(explanation, stage, term);
        return false;
    }
    const char *subject = is_unstable(term->element)
                              ? format("this has type %s", type_text(term->element))
                              : "this chooses methods as it runs";
    report_instability(explanation, term_span(stage, term), subject, found);
    return true;
}

// A dot whose operand has a type that compiled code would not know.
static void find_unknown_operand(Explanation *explanation, const Operation *dot) {
    if (!dot->caller || !operation_is_dot(dot) || !is_users_span(dot->span)) return;
    const Instruction *culprit = dot->culprit;
    if (culprit && culprit->op == IR_GLOBAL && !binding_peek(culprit->binding)) return;
    for (size_t i = 1; i < dot->call.count; i++) {
        const Operation *input = dot->inputs[i];
        if (input && operation_is_dot(input) && input->culprit == culprit) return;
    }
    if (culprit)
        report_instability(explanation, dot->span, "this loop is chosen as the code runs",
                           value_instability(culprit));
}

static bool has_precision(const Type *type, const Type *real) {
    const Family *family = type ? type_family(type) : NULL;
    return type == real || (family && family->name == intern("Complex") && type->is_concrete &&
                            type->parameters.items[0] == real);
}

static const char *as_float32(Span span, bool is_array) {
    const Ast *node = syntax_at(span);
    char *text = (char *)span_text(span), *exponent = strpbrk(text, "eE");
    if (!node || node->kind != AST_LITERAL || strchr(text, 'x'))
        return format("Float32%s(%s)", is_array ? "." : "", text);
    if (exponent) *exponent = 'f';
    return exponent ? text : format("%sf0", text);
}

static void report_widening(Explanation *explanation, Span span, const Type *type, bool is_array) {
    // What is wide because of an earlier finding is not a second one.
    EACH (earlier, explanation->findings)
        if (strcmp(earlier->kind, "widening") == 0 && span_contains(span, earlier->span)) return;
    const Ast *node = syntax_at(span);
    Finding *finding =
        report(explanation, PROBLEM, "widening", span,
               "this %s %s turns Float32 work into Float64, at half the lanes",
               type_text((Type *)type), node && node->kind == AST_LITERAL ? "literal" : "operand");
    if (type != types.float64) return;
    finding->fix = as_float32(span, is_array);
    finding->caveat = "computes in Float32, with less precision and range";
}

// `f(x) = 0.5x`, given a Float32.
static void find_widening_inside(Explanation *explanation, const Instance *instance) {
    const Survey *survey = survey_method(instance, call_of_types(instance));
    EACH (annotation, survey->annotations) {
        if (annotation->lowered->op != IR_CALL || annotation->value->type != types.float64)
            continue;
        const Ast *node = syntax_at(annotation->lowered->origin->span);
        if (!node || node->kind != AST_CALL || node->children.count != annotation->operands.count)
            continue;
        bool has_narrow = false;
        EACH (operand, annotation->operands) has_narrow |= operand->type == types.float32;
        EACH (operand, annotation->operands) {
            if (!has_narrow || operand->type != types.float64 || operand->op != IR_CONSTANT)
                continue;
            report_widening(explanation, child(node, operand_index)->span, types.float64, false);
            return;
        }
    }
}

static void find_widening(Explanation *explanation, const Stage *stage, const Term *term) {
    bool has_narrow = false;
    EACH (operand, term->operands) {
        find_widening(explanation, stage, operand);
        has_narrow |= has_precision(operand->element, types.float32);
    }
    if (!has_narrow || !has_precision(term->element, types.float64)) return;
    size_t before = explanation->findings.count;
    EACH (operand, term->operands) {
        bool is_conversion = operand->kind == TERM_CALL && type_singleton_parameter(operand->type);
        if (has_precision(operand->element, types.float64) && !is_conversion)
            report_widening(explanation, term_span(stage, operand), operand->element,
                            operand->rank);
    }
    InstanceList instances =
        explanation->findings.count == before ? term_instances(term) : (InstanceList){0};
    EACH (instance, instances)
        if (is_users_method(instance->method))
            find_widening_inside(explanation, instance_with_body(instance));
}

void find_type_problems(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind != STAGE_LOOP) continue;
        find_unstable(explanation, stage, stage->expression.tree->terms.items[0]);
        find_widening(explanation, stage, stage->expression.tree->terms.items[0]);
    }
    EACH (operation, explanation->inspection->operations)
        find_unknown_operand(explanation, operation);
}
