#include "introspect/account/survey.h"

#include "core/object/types/layout.h"

static const Datum *assembled(Survey *survey, const Instruction *made) {
    DatumList parts = {0};
    EACH (operand, made->operands) PUSH(parts, survey_datum(survey, operand));
    return datum_of_parts(made->type, parts);
}

static const Datum *derived(Survey *survey, const Instruction *typed) {
    if (typed->op == IR_CONSTANT) return datum_of_value(typed->constant);
    if (typed->op == IR_NEW) return assembled(survey, typed);
    if (typed->op == IR_FIELD && !typed->operands.items[0]->type->family->is_mutable)
        return datum_part(survey_datum(survey, typed->operands.items[0]), typed->index);
    return datum_of_type(typed->type);
}

const Datum *survey_datum(Survey *survey, const Instruction *typed) {
    const Datum *datum = map_get(&survey->data, typed);
    return datum ? datum : derived(survey, typed);
}

typedef struct {
    Survey *survey;
    const Instance *instance; // or NULL, to infer the call itself
    DatumList call;
    Map by_lowered;
} Surveyor;

// A loop's body is inferred until its types settle, so the last sighting is the true one.
static void observe(void *observer, const Instruction *lowered, InstructionList operands,
                    Instruction *value) {
    Surveyor *surveyor = observer;
    Sighting *sighting = map_get(&surveyor->by_lowered, lowered);
    if (!sighting) {
        map_put(&surveyor->by_lowered, lowered, sighting = NEW(Sighting, .lowered = lowered));
        PUSH(surveyor->survey->sightings, sighting);
    }
    *sighting = (Sighting){lowered, operands, value};
    surveyor->survey->types[lowered->id] = value->type;
}

// A method is compiled for the types of its arguments, but a call may be folded on its constants.
static Instruction *operand_for(Inference *inference, const Surveyor *surveyor,
                                const Datum *datum) {
    Value *value = datum->value;
    if (value && !surveyor->instance &&
        (layout_of(value->type)->is_bits || value->type == types.symbol ||
         value->type == types.module))
        return ir_constant(value);
    Instruction *parameter = infer_parameter(inference, datum->type, NULL);
    if (!ir_is_literal(parameter)) map_put(&surveyor->survey->data, parameter, datum);
    return parameter;
}

static Instruction *survey_body(Inference *inference, void *context) {
    Surveyor *surveyor = context;
    InstructionList operands = {0};
    EACH (datum, surveyor->call) PUSH(operands, operand_for(inference, surveyor, datum));
    if (!surveyor->instance)
        return surveyor->survey->result = infer_call(inference, operands.items, operands.count);
    inference->observe = observe;
    inference->observer = surveyor;
    return surveyor->survey->result =
               infer_inline(inference, surveyor->instance, operands.items, operands.count);
}

Survey *survey_method(const Instance *instance, DatumList call) {
    Lambda *lambda = instance->method->lambda;
    const IrFunction *code = instance_code(instance);
    Survey *survey = NEW(Survey, .types = NEW_ARRAY(Type *, code->id_count + 1));
    for (size_t i = 0; i < code->body->parameters.count - lambda->is_variadic; i++)
        survey->types[code->body->parameters.items[i]->id] = call.items[i]->type;
    infer_function(lambda->name, survey_body,
                   &(Surveyor){.survey = survey, .instance = instance, .call = call});
    return survey;
}

const Datum *datum_predict(DatumList call) {
    Survey survey = {0};
    infer_function(intern("prediction"), survey_body, &(Surveyor){.survey = &survey, .call = call});
    return survey.result ? survey_datum(&survey, survey.result) : datum_of_type(types.any);
}

Instance *sighting_callee(const Sighting *sighting) {
    if (sighting->lowered->op != IR_CALL) return NULL;
    DatumList call = {0};
    EACH (operand, sighting->operands) PUSH(call, datum_of_type(operand->type));
    return datum_dispatch(call);
}
