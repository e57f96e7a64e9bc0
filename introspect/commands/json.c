// A listing and its inspection as JSON. Keys may be added, but never changed or removed.
#include "core/object/call.h"
#include "introspect/commands/command.h"

// A negative number stands for what is unknown.
static json_t *json_count(int64_t count) { return count < 0 ? json_null() : json_integer(count); }

static json_t *span_json(const Inspection *inspection, Span span) {
    if (!span.source) return json_null();
    uint32_t zero = span_contains(inspection->span, span) ? inspection->span.start
                                                          : span_whole_line(span).start;
    const char *text = span.source->text + zero;
    return json_make("[I, I]", (json_int_t)count_characters(text, span.start - zero) + 1,
                     (json_int_t)count_characters(text, span.end - zero));
}

json_t *json_span(const Inspection *inspection, Span span) {
    return span_contains(inspection->span, span) ? span_json(inspection, span) : json_null();
}

void json_set_place(json_t *object, const Inspection *inspection, Span span) {
    if (is_made_up(span)) json_put(object, "expansion", json_text(span_text(span)));
    span = span_written(span);
    bool is_elsewhere = span.source && !span_contains(inspection->span, span);
    json_put(object, "source", json_text(span.source ? span_text(span) : NULL));
    json_put(object, "span", span_json(inspection, span));
    json_put(object, "file", json_text(is_elsewhere ? span_file(span) : NULL));
    json_put(object, "line", json_count(is_elsewhere ? span_line(span) : -1));
}

static json_t *placed(const Inspection *inspection, Span span, json_t *rest) {
    json_t *object = json_object();
    json_set_place(object, inspection, span);
    json_put_all(object, rest);
    return object;
}

static json_t *method_json(const Instance *instance) {
    if (!instance) return json_null();
    Span span = instance->method->lambda->span;
    return json_make("{s:o, s:o, s:o}", "signature",
                     json_text(method_signature_text(instance->method)), "file",
                     json_text(span.source ? span_file(span) : NULL), "line",
                     json_count(span.source ? span_line(span) : -1));
}

static json_t *node_json(const Inspection *inspection, const Stage *stage, const Term *term) {
    json_t *arguments = json_array();
    EACH (operand, term->operands)
        if (operand->kind == TERM_CALL)
            json_push(arguments, json_integer(stage_node(stage, operand)));
    InstanceList instances = term_instances(term);
    return placed(inspection, stage->spans[term->position],
                  json_make("{s:i, s:o, s:o, s:o}", "id", stage_node(stage, term), "eltype",
                            json_text(term->element ? type_text(term->element) : NULL), "args",
                            arguments, "method",
                            method_json(instances.count == 1 ? instances.items[0] : NULL)));
}

static json_t *size_json(const Shape *shape) {
    json_t *size = shape ? json_array() : json_null();
    for (size_t d = 0; shape && d < shape->rank; d++) json_push(size, json_integer(shape->size[d]));
    return size;
}

// "u" is a unit step, "c" one that continues the dimension before, "s" any stride, and "-" none.
static const char *operand_plan_text(const Plan *plan, size_t position) {
    const OperandPlan *own = &plan->operands[position];
    if (own->is_literal) return format("#%llx", (unsigned long long)own->literal);
    if (own->kind == TERM_CALL || own->kind == TERM_SCALAR)
        return own->kind == TERM_CALL ? "f" : "c";
    Text text = {0};
    text_append(&text, own->kind == TERM_INDEXED ? "i[" : "[");
    for (size_t d = 0; d < plan->rank; d++)
        if (plan->dimensions >> d & 1) text_format(&text, "%c", "-ucs"[own->steps[d]]);
    return format("%s]%s", text_string(&text),
                  own->source == position ? "" : format("=%u", own->source + 1));
}

static const char *plan_text(const Plan *plan) {
    Text text = {0};
    text_format(&text, "%x%s%s:", plan->dimensions, plan->is_in_order ? " in order" : "",
                plan->has_accumulators ? " accumulating" : "");
    for (size_t i = 0; i <= plan->count; i++) text_format(&text, " %s", operand_plan_text(plan, i));
    return text_string(&text);
}

static json_t *callers_json(const Inspection *inspection, const Operation *operation) {
    json_t *callers = json_array();
    while ((operation = operation->caller))
        if (is_users_span(operation->span))
            json_push(callers, placed(inspection, operation->span, json_object()));
    return callers;
}

static json_t *unchecked_json(const Inspection *inspection) {
    json_t *calls = json_array();
    EACH (call, inspection->unchecked)
        json_push(calls, placed(inspection, call.operation->span,
                                json_make("{s:o}", "reason", json_text(call.reason))));
    return calls;
}

static json_t *inlined_json(const Stage *stage) {
    json_t *places = json_array();
    EACH (span, stage->inlined) json_push(places, placed(stage->inspection, span, json_object()));
    return places;
}

static json_t *stage_json(const Request *request, const Stage *stage) {
    json_t *object =
        placed(request->inspection, stage->span,
               json_make("{s:o, s:o}", "type",
                         json_text(stage_is_narrowed(stage) ? NULL : type_text(stage->type)),
                         "method", method_json(stage->instance)));
    if (stage->kind == STAGE_OVERLOAD) json_put(object, "id", json_integer(stage->first_node));
    if (!stage->expression.tree) return object;
    json_t *nodes = json_array();
    EACH (term, stage->expression.tree->terms)
        if (term->kind == TERM_CALL) json_push(nodes, node_json(request->inspection, stage, term));
    json_put_all(object,
                 json_make("{s:o, s:o}", "size", size_json(stage_shape(stage)), "nodes", nodes));
    if (stage->kind != STAGE_LOOP) return object;
    Cost cost = loop_cost(stage, request_vector_bits(request));
    json_put_all(object, json_make("{s:i, s:o, s:o, s:o, s:o}", "vector_width", cost.lanes,
                                   "threads", json_count(cost.threads), "bytes_read",
                                   json_count(cost.read), "bytes_written", json_count(cost.written),
                                   "bytes_allocated", json_count(cost.allocated)));
    if (request->inspection->is_fused) json_put(object, "inlined", inlined_json(stage));
    json_put(object, "plan", json_text(plan_text(stage->plan)));
    json_put(object, "assumed", json_boolean(loop_is_assumed(stage)));
    json_put(object, "callers", callers_json(request->inspection, stage->operation));
    json_put(object, "runs", json_count(request->inspection->has_run ? stage->runs : -1));
    return object;
}

json_t *listing_json(const Listing *listing, const char *command, const Request *request) {
    const Inspection *inspection = request->inspection;
    json_t *loops = json_array(), *calls = json_array(), *spans = json_array();
    EACH (stage, inspection->stages)
        json_push(stage->kind == STAGE_LOOP ? loops : calls, stage_json(request, stage));
    EACH (stage, inspection->library_loops) json_push(loops, stage_json(request, stage));
    EACH (line, listing->lines) json_push(spans, json_span(inspection, line.span));
    json_t *object = json_make("{s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:[]}", "version", 1, "command",
                               command, "source", json_text(inspection->source), "text",
                               json_text(listing_text(listing, false, 0)), "line_spans", spans,
                               "loops", loops, "calls", calls, "findings");
    json_put(object, "unchecked", unchecked_json(inspection));
    if (listing->details) json_put_all(object, listing->details);
    return object;
}

static Value *named_tuple_of(json_t *object) {
    ValueList names = {0}, values = {0};
    for (void *entry = json_object_iter(object); entry;
         entry = json_object_iter_next(object, entry)) {
        PUSH(names, symbol_new(intern(json_object_iter_key(entry))));
        PUSH(values, json_as_value(json_object_iter_value(entry)));
    }
    Value *parameters[] = {tuple_new(names.items, names.count),
                           &tuple_new(values.items, values.count)->type->header};
    return struct_new(type_apply(&types.named_tuple->header, parameters, 2), values.items,
                      values.count);
}

static Value *vector_of(const json_t *array) {
    ValueList items = {0};
    for (size_t i = 0; i < json_array_size(array); i++)
        PUSH(items, json_as_value(json_array_get(array, i)));
    Type *element = items.count ? types.int64 : types.any;
    EACH (item, items)
        if (item->type != types.int64) element = types.any;
    return &vector_new(element, items.items, items.count)->header;
}

Value *json_as_value(json_t *json) {
    switch (json_typeof(json)) {
    case JSON_OBJECT: return named_tuple_of(json);
    case JSON_ARRAY: return vector_of(json);
    case JSON_STRING: return string_new(json_string_value(json), json_string_length(json));
    case JSON_INTEGER: return box_int(json_integer_value(json));
    case JSON_REAL: return box_float(json_real_value(json));
    case JSON_NULL: return nothing_value;
    default: return box_bool(json_is_true(json));
    }
}
