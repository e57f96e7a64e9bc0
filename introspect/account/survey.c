#include "introspect/account/survey.h"

#include "core/object/types/layout.h"

static const AbstractValue *assembled(Survey *survey, const Instruction *made) {
    AbstractValues parts = {0};
    EACH (operand, made->operands) PUSH(parts, survey_abstract(survey, operand));
    return abstract_of_parts(made->type, parts);
}

static const AbstractValue *derived(Survey *survey, const Instruction *typed) {
    if (typed->op == IR_CONSTANT) return abstract_of_value(typed->constant);
    if (typed->op == IR_NEW) return assembled(survey, typed);
    if (typed->op == IR_FIELD && !typed->operands.items[0]->type->family->is_mutable)
        return abstract_part(survey_abstract(survey, typed->operands.items[0]), typed->index);
    return abstract_of_type(typed->type);
}

const AbstractValue *survey_abstract(Survey *survey, const Instruction *typed) {
    const AbstractValue *abstract = map_get(&survey->data, typed);
    return abstract ? abstract : derived(survey, typed);
}

typedef struct {
    Survey *survey;
    const Instance *instance; // or NULL, to infer the call itself
    AbstractValues call;
    Map by_lowered;
} Surveyor;

// A loop's body is inferred until its types settle, so the last annotation is the true one.
static void observe(void *observer, const Instruction *lowered, InstructionList operands,
                    Instruction *value) {
    Surveyor *surveyor = observer;
    Annotation *annotation = map_get(&surveyor->by_lowered, lowered);
    if (!annotation) {
        map_put(&surveyor->by_lowered, lowered, annotation = NEW(Annotation, .lowered = lowered));
        PUSH(surveyor->survey->annotations, annotation);
    }
    *annotation = (Annotation){lowered, operands, value};
    surveyor->survey->types[lowered->id] = value->type;
}

// A method is compiled for the types of its arguments, but a call may be folded on its constants.
static Instruction *operand_for(Inference *inference, const Surveyor *surveyor,
                                const AbstractValue *abstract) {
    Value *value = abstract->value;
    if (value && !surveyor->instance &&
        (layout_of(value->type)->is_bits || value->type == types.symbol ||
         value->type == types.module))
        return ir_constant(value);
    Instruction *parameter = infer_parameter(inference, abstract->type, NULL);
    if (!ir_is_literal(parameter)) map_put(&surveyor->survey->data, parameter, abstract);
    return parameter;
}

static Instruction *survey_body(Inference *inference, void *context) {
    Surveyor *surveyor = context;
    InstructionList operands = {0};
    EACH (abstract, surveyor->call) PUSH(operands, operand_for(inference, surveyor, abstract));
    if (!surveyor->instance)
        return surveyor->survey->result = infer_call(inference, operands.items, operands.count);
    inference->observe = observe;
    inference->observer = surveyor;
    return surveyor->survey->result =
               infer_inline(inference, surveyor->instance, operands.items, operands.count);
}

Survey *survey_method(const Instance *instance, AbstractValues call) {
    Lambda *lambda = instance->method->lambda;
    const IrFunction *code = instance_code(instance);
    Survey *survey = NEW(Survey, .types = NEW_ARRAY(Type *, code->id_count + 1));
    for (size_t i = 0; i < code->body->parameters.count - lambda->is_variadic; i++)
        survey->types[code->body->parameters.items[i]->id] = call.items[i]->type;
    infer_once(lambda->name, survey_body,
               &(Surveyor){.survey = survey, .instance = instance, .call = call});
    return survey;
}

const AbstractValue *abstract_predict(AbstractValues call) {
    Survey survey = {0};
    infer_once(intern("prediction"), survey_body, &(Surveyor){.survey = &survey, .call = call});
    return survey.result ? survey_abstract(&survey, survey.result) : abstract_of_type(types.any);
}

Instance *annotation_callee(const Annotation *annotation) {
    if (annotation->lowered->op != IR_CALL) return NULL;
    AbstractValues call = {0};
    EACH (operand, annotation->operands) PUSH(call, abstract_of_type(operand->type));
    return abstract_dispatch(call);
}
