#include "introspect/datum.h"

#include "core/runtime/builtin.h"
#include "core/runtime/layout.h"

const Datum *datum_of_value(Value *value) {
    return NEW(Datum, .type = dispatch_type(value), .value = value);
}

const Datum *datum_of_type(Type *type) {
    Type *named = type_singleton_parameter(type);
    return NEW(Datum, .type = type,
               .value = named               ? &named->header
                        : type->is_concrete ? layout_of(type)->instance
                                            : NULL);
}

const Datum *datum_part(const Datum *whole, size_t index) {
    if (index < whole->parts.count) return whole->parts.items[index];
    Value *field = whole->value ? field_peek(whole->value, index) : NULL;
    return field ? datum_of_value(field) : datum_of_type(type_fields(whole->type)->items[index]);
}

const Datum *datum_at_site(const Datum *datum, Value *site) {
    if (!site || !type_is_broadcasted(datum->type) || !datum->type->is_concrete) return datum;
    if (datum->value) return datum_of_value(site_attach(datum->value, site));
    if (datum_part(datum, BROADCASTED_SITE)->type == types.handle) return datum;
    Datum *placed = NEW(Datum, .type = datum->type);
    for (size_t i = 0; i < BROADCASTED_SITE; i++) PUSH(placed->parts, datum_part(datum, i));
    PUSH(placed->parts, datum_of_value(site));
    return placed;
}

DatumList base_call(const char *function, const Datum *first) {
    DatumList call = {0};
    PUSH(call, datum_of_value(base_value(function)));
    if (first) PUSH(call, first);
    return call;
}

Instance *datum_dispatch(DatumList call) {
    if (!call.count) return NULL;
    TypeList given = {0};
    EACH (datum, call) {
        if (!type_is_exact(datum->type)) return NULL;
        PUSH(given, datum->type);
    }
    Value *callee = call.items[0]->value;
    return callee && is_builtin(callee) ? NULL : dispatch(given.items, given.count);
}

DatumList call_of_types(const Instance *instance) {
    DatumList call = {0};
    EACH (type, instance->arguments->parameters) PUSH(call, datum_of_type(type));
    return call;
}

static const Datum *assembled(Survey *survey, const Instruction *made) {
    Datum *datum = NEW(Datum, .type = made->type);
    ValueList fields = {0};
    EACH (operand, made->operands) {
        PUSH(datum->parts, survey_datum(survey, operand));
        if (LAST(datum->parts)->value) PUSH(fields, LAST(datum->parts)->value);
    }
    if (made->type->is_concrete && fields.count == made->operands.count)
        datum->value = struct_new(made->type, fields.items, fields.count);
    return datum;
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
