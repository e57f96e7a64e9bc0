// @code_typed and @code_warntype. Optimised, they show the typed IR that is compiled. Otherwise
// they show each dot, and the lowered code of the user's methods, with the types that inference
// found.
#include "introspect/account/stability.h"
#include "introspect/commands/command.h"

typedef struct {
    Listing *listing;
    const Request *request;
    bool warns;
    size_t warnings;
} Typed;

static void mark_last(Typed *typed, const char *cause) {
    if (!typed->warns || !cause) return;
    LAST(typed->listing->lines).kind = LINE_PROBLEM;
    LAST(typed->listing->lines).comment = format("unstable: %s", cause);
    typed->warnings++;
}

static void add_typed_ir(Typed *typed, const Stage *stage, const IrFunction *code) {
    IrLines lines = ir_lines(code, (IrStyle){.has_header = true});
    EACH (line, lines) {
        const Instruction *value = line.instruction;
        listing_add_ir(typed->listing, stage, (IrLines){&line, 1, 1});
        if (value && value->op == IR_LEAVE && value->operands.count == 1)
            value = value->target->results.items[0];
        if (value && is_unstable(value->type)) mark_last(typed, typed_cause(value));
    }
}

static void add_annotated(Typed *typed, Instance *instance) {
    const Survey *survey = survey_method(instance, call_of_types(instance));
    const IrFunction *code = instance_code(instance);
    IrLines lines = ir_lines(code, (IrStyle){.has_header = true, .types = survey->types});
    Type *result = survey->result ? survey->result->type : types.any;
    EACH (line, lines) {
        const Instruction *value = line.instruction;
        listing_add(typed->listing, LINE_CODE,
                    value && value->origin ? value->origin->span : (Span){0}, "%s%s%s", line.text,
                    line_index ? "" : "::", line_index ? "" : type_text(result));
        if (!line_index && is_unstable(result))
            mark_last(typed, method_instability(instance).cause);
        if (value && is_unstable(survey->types[value->id]))
            mark_last(typed, lowered_cause(survey, value));
    }
}

// Returns the name of the term's value.
static const char *add_term(Typed *typed, const Stage *stage, const Name *names, const Term *term,
                            int *count) {
    if (term->kind != TERM_CALL)
        return format("%s::%s", names[term->position],
                      type_text(term->element ? term->element : types.any));
    Text operands = {0};
    EACH (operand, term->operands)
        text_format(&operands, "%s%s", operand_index ? ", " : "",
                    add_term(typed, stage, names, operand, count));
    const Type *made = type_singleton_parameter(term->type);
    const Family *family = type_family(term->type);
    const char *callee =
        family->is_function && !family->is_closure ? family->name : names[term->position];
    if (made) callee = type_text((Type *)made);
    listing_add(typed->listing, LINE_CODE, stage->spans[term->position], "%%%d = %s(%s)::%s",
                ++*count, callee, text_string(&operands),
                type_text(term->element ? term->element : types.bottom));
    LAST(typed->listing->lines).comment = term_source(stage, term->position);
    if (is_unstable(term->element)) mark_last(typed, term_instability(stage, term).cause);
    return format("%%%d", *count);
}

static void add_optimized(Typed *typed, const Stage *stage) {
    const IrFunction *code = NULL;
    if (stage->kind == STAGE_LOOP)
        code = element_function(stage->expression.tree, stage->plan,
                                stage_names(stage, NAMES_AS_IDENTIFIERS));
    else if (stage->instance) code = infer_instance(stage->instance)->code;
    if (code) add_typed_ir(typed, stage, code);
    else listing_add_excuse(typed->listing, stage);
}

static void add_plain(Typed *typed, const Stage *stage) {
    if (stage->expression.tree) {
        const char *result = add_term(typed, stage, stage_names(stage, NAMES_AS_WRITTEN),
                                      stage->expression.tree->terms.items[0], &(int){0});
        listing_add(typed->listing, LINE_CODE, stage->span, "return %s", result);
    } else if (!stage->instance) {
        listing_add_excuse(typed->listing, stage);
    } else if (stage->kind == STAGE_CALL || !is_users_method(stage->instance->method)) {
        add_annotated(typed, instance_with_body(stage->instance));
    }
}

static void list_types(Typed *typed, bool optimizes) {
    const Inspection *inspection = typed->request->inspection;
    EACH (stage, inspection->stages) {
        if (!stage_has_code(inspection, stage)) continue;
        listing_add_title(typed->listing, inspection, stage);
        (optimizes ? add_optimized : add_plain)(typed, stage);
    }
    InstanceList instances = optimizes ? (InstanceList){0} : users_element_methods(inspection);
    EACH (instance, instances) {
        listing_break(typed->listing);
        listing_add(typed->listing, LINE_HEADING, (Span){0}, "%s", method_text(instance->method));
        add_annotated(typed, instance);
    }
    if (!is_chosen(&typed->request->choices, OPTION_DEBUGINFO, "none")) return;
    EACH (line, typed->listing->lines)
        if (line.kind == LINE_CODE) typed->listing->lines.items[line_index].comment = NULL;
}

void list_typed(Listing *listing, const Request *request) {
    list_types(&(Typed){.listing = listing, .request = request},
               chosen_flag(&request->choices, OPTION_OPTIMIZE, true));
}

void list_warntype(Listing *listing, const Request *request) {
    Typed typed = {.listing = listing, .request = request, .warns = true};
    listing_add(listing, LINE_ADVICE, (Span){0}, "Every value has one concrete type.");
    list_types(&typed, chosen_flag(&request->choices, OPTION_OPTIMIZE, false));
    if (typed.warnings)
        listing->lines.items[0] =
            (Line){.kind = LINE_PROBLEM,
                   .text = format("%zu %s no concrete type.", typed.warnings,
                                  typed.warnings == 1 ? "value has" : "values have")};
}
