// @lower and @code_lowered.
#include "core/expand/nodes.h"
#include "core/lower/lower.h"
#include "introspect/commands/command.h"
#include "introspect/commands/expand.h"

static Ast *as_name(Ast *declaration) {
    Ast *name = ast_name(intern(brief(declaration->span)));
    name->span = declaration->span;
    return name;
}

static void add_lowered(Listing *listing, const IrFunction *code, bool has_header) {
    IrLines lines = ir_lines(code, (IrStyle){.has_header = has_header});
    EACH (line, lines) {
        const Origin *origin = line.instruction ? line.instruction->origin : NULL;
        listing_add(listing, LINE_CODE, origin ? origin->span : (Span){0}, "%s", line.text);
    }
}

void list_lowering(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    Ast *statement =
        replace_type_operands(expand_macros(inspection->syntax, inspection->module), as_name);
    add_lowered(listing, lower_statement(statement, inspection->module, SCOPE_PROMPT), false);
}

static void add_once(InstanceList *list, Instance *instance) {
    EACH (earlier, *list)
        if (earlier->method == instance->method) return;
    if (is_users_method(instance->method)) PUSH(*list, instance);
}

InstanceList users_element_methods(const Inspection *inspection) {
    InstanceList found = {0};
    EACH (stage, inspection->stages) {
        if (stage->kind != STAGE_CALL && stage->instance) add_once(&found, stage->instance);
        for (size_t i = 0; stage->expression.tree && i < stage->expression.tree->terms.count; i++) {
            const Term *term = stage->expression.tree->terms.items[i];
            InstanceList instances =
                term->kind == TERM_CALL ? term_instances(term) : (InstanceList){0};
            EACH (instance, instances) add_once(&found, instance_with_body(instance));
        }
    }
    return found;
}

Instance *instance_with_body(Instance *instance) {
    const Lambda *lambda = instance->method->lambda;
    if (!lambda->is_forwarder) return instance;
    EACH (annotation, survey_method(instance, call_of_types(instance))->annotations) {
        Instance *callee = annotation_callee(annotation);
        const Lambda *next = callee ? callee->method->lambda : NULL;
        if (next && next != lambda && next->span.source == lambda->span.source &&
            next->span.start == lambda->span.start)
            return instance_with_body(callee);
    }
    return instance;
}

static void add_method(Listing *listing, const Request *request, const Instance *instance) {
    const Method *method = instance->method;
    const Value *is_generated = request->choices.values[OPTION_GENERATED];
    listing_break(listing);
    listing_add(listing, LINE_HEADING, method->lambda->span, "%s", method_text(method));
    add_lowered(listing,
                !is_generated || unbox_bool(is_generated) ? instance_code(instance)
                                                          : lambda_code(method->lambda),
                true);
}

static void add_methods_around_stages(InstanceList *list, const Inspection *inspection) {
    EACH (stage, inspection->stages)
        for (const Operation *call = stage->operation->caller; call; call = call->caller)
            if (call->instance && !call->instance->method->lambda->is_forwarder)
                add_once(list, call->instance);
}

void list_lowered(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    const Stage *last = LAST(inspection->stages);
    const Instruction *outermost = inspection->outermost->lowered;
    bool is_reduction = outermost && outermost->through;
    const Instance *called = last->kind == STAGE_CALL && last->instance && !is_reduction
                                 ? instance_with_body(last->instance)
                                 : NULL;
    if (inspection->syntax && (!called || request->is_for_report)) list_lowering(listing, request);
    else if (!called) listing_add_excuse(listing, last);
    if (called) add_method(listing, request, called);
    InstanceList instances = users_element_methods(inspection);
    if (request->is_for_report) add_methods_around_stages(&instances, inspection);
    EACH (instance, instances)
        if (!called || instance->method != called->method) add_method(listing, request, instance);
}
