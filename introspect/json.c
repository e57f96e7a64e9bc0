// A listing and its inspection as JSON. Keys may be added, but never changed or removed.
#include "core/runtime/runtime.h"
#include "introspect/command.h"

static void leave_to_collector(void *memory) { (void)memory; }

void json_start(void) { json_set_alloc_funcs(allocate, leave_to_collector); }

// A negative number stands for what is unknown.
static json_t *json_count(int64_t count) { return count < 0 ? json_null() : json_integer(count); }

static json_t *span_json(const Inspection *inspection, Span span) {
    if (!span.source) return json_null();
    uint32_t zero = span_contains(inspection->span, span) ? inspection->span.start
                                                          : span_whole_line(span).start;
    const char *text = span.source->text + zero;
    return json_pack("[I, I]", (json_int_t)count_characters(text, span.start - zero) + 1,
                     (json_int_t)count_characters(text, span.end - zero));
}

json_t *json_span(const Inspection *inspection, Span span) {
    return span_contains(inspection->span, span) ? span_json(inspection, span) : json_null();
}

void json_set_place(json_t *object, const Inspection *inspection, Span span) {
    if (is_made_up(span))
        json_object_set_new(object, "expansion", json_string_nocheck(span_text(span)));
    span = span_written(span);
    bool is_elsewhere = span.source && !span_contains(inspection->span, span);
    json_object_set_new(object, "source",
                        span.source ? json_string_nocheck(span_text(span)) : json_null());
    json_object_set_new(object, "span", span_json(inspection, span));
    json_object_set_new(object, "file",
                        is_elsewhere ? json_string_nocheck(span_file(span)) : json_null());
    json_object_set_new(object, "line", json_count(is_elsewhere ? span_line(span) : -1));
}

static json_t *placed(const Inspection *inspection, Span span, json_t *rest) {
    json_t *object = json_object();
    json_set_place(object, inspection, span);
    json_object_update_new(object, rest);
    return object;
}

static json_t *method_json(const Instance *instance) {
    if (!instance) return json_null();
    Span span = instance->method->lambda->span;
    return json_pack("{s:s, s:s?, s:o}", "signature", method_signature_text(instance->method),
                     "file", span.source ? span_file(span) : NULL, "line",
                     json_count(span.source ? span_line(span) : -1));
}

static json_t *node_json(const Inspection *inspection, const Stage *stage, const Term *term) {
    json_t *arguments = json_array();
    EACH (operand, term->operands)
        if (operand->kind == TERM_CALL)
            json_array_append_new(arguments, json_integer(stage_node(stage, operand)));
    InstanceList instances = term_instances(term);
    return placed(inspection, stage->spans[term->position],
                  json_pack("{s:i, s:s?, s:o, s:o}", "id", stage_node(stage, term), "eltype",
                            term->element ? type_text(term->element) : NULL, "args", arguments,
                            "method",
                            method_json(instances.count == 1 ? instances.items[0] : NULL)));
}

static json_t *size_json(const Shape *shape) {
    json_t *size = shape ? json_array() : json_null();
    for (size_t d = 0; shape && d < shape->rank; d++)
        json_array_append_new(size, json_integer(shape->size[d]));
    return size;
}

static json_t *stage_json(const Request *request, const Stage *stage) {
    json_t *object = placed(request->inspection, stage->span,
                            json_pack("{s:s?, s:o}", "type",
                                      stage_is_narrowed(stage) ? NULL : type_text(stage->type),
                                      "method", method_json(stage->instance)));
    if (stage->kind == STAGE_OVERLOAD)
        json_object_set_new(object, "id", json_integer(stage->first_node));
    if (!stage->expression.tree) return object;
    json_t *nodes = json_array();
    EACH (term, stage->expression.tree->terms)
        if (term->kind == TERM_CALL)
            json_array_append_new(nodes, node_json(request->inspection, stage, term));
    json_object_update_new(
        object, json_pack("{s:o, s:o}", "size", size_json(stage_shape(stage)), "nodes", nodes));
    if (stage->kind != STAGE_LOOP) return object;
    Cost cost = loop_cost(stage, request_vector_bits(request));
    json_object_update_new(object, json_pack("{s:i, s:o, s:o, s:o, s:o}", "vector_width",
                                             cost.lanes, "threads", json_count(cost.threads),
                                             "bytes_read", json_count(cost.read), "bytes_written",
                                             json_count(cost.written), "bytes_allocated",
                                             json_count(cost.allocated)));
    return object;
}

json_t *listing_json(const Listing *listing, const char *command, const Request *request) {
    const Inspection *inspection = request->inspection;
    json_t *loops = json_array(), *calls = json_array(), *spans = json_array();
    EACH (stage, inspection->stages)
        json_array_append_new(stage->kind == STAGE_LOOP ? loops : calls,
                              stage_json(request, stage));
    EACH (line, listing->lines) json_array_append_new(spans, json_span(inspection, line.span));
    json_t *object = json_pack("{s:i, s:s, s:o, s:o, s:o, s:o, s:o, s:[]}", "version", 1, "command",
                               command, "source", json_string_nocheck(inspection->source), "text",
                               json_string_nocheck(listing_text(listing, false, 0)), "line_spans",
                               spans, "loops", loops, "calls", calls, "findings");
    if (listing->details) json_object_update(object, listing->details);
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
