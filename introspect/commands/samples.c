// The values that a stage would run on, for `main=true` and `arguments=true`.
#include "core/object/call.h"
#include "core/object/error.h"
#include "introspect/commands/targets.h"

static noreturn void refuse(const Stage *stage, const char *reason) {
    raise_at(stage->span, "ArgumentError", "a call that stands alone needs %s", reason);
}

// The inspection has made no room for a new result.
static Value *fresh_destination(const Job *job) {
    const Operand *hollow = job_destination(job);
    Type *element = hollow->term->element;
    Array *array = array_new(type_array(element, hollow->shape.rank), hollow->shape.size);
    memset(array->data, 0, (size_t)array->length * layout_of(element)->size);
    Value *start = job->reduction ? CALL_BASE("neutral", job->reduction, &element->header) : NULL;
    for (int64_t i = 0; start && i < array->length; i++) array_set(array, i, start);
    return &array->header;
}

static const Sample *loop_sample(const Stage *stage, const Portable *portable) {
    static const char values[] = "the value of every operand, and here only a type is known";
    if (!stage->job && stage->shapes && !shape_length(stage->shapes[0]))
        refuse(stage, "at least one element to reduce");
    if (!stage->job) refuse(stage, values);
    for (size_t i = 0; i < stage->job->count; i++) {
        const Operand *operand = &stage->job->operands[i];
        bool is_known = stage->expression.values[i] || layout_of(operand->term->type)->instance;
        if (!is_known || holds_hollow(stage->expression.values[i])) refuse(stage, values);
    }
    if (!is_in_memory(&stage->plan->operands[stage->plan->count]))
        refuse(stage, "a destination that is an array or a strided view");
    Job job = portable_job(stage->job);
    Operand *destination = job_destination(&job);
    if (is_hollow(destination->data)) *destination = operand_of(fresh_destination(&job));
    return sample_of_job(portable, &job);
}

const Sample *stage_sample(const Stage *stage, const Portable *portable) {
    if (stage->kind == STAGE_LOOP) return loop_sample(stage, portable);
    ValueList values = {0};
    EACH (abstract, stage->operation->call) {
        if (abstract->value && holds_hollow(abstract->value))
            refuse(stage, "the result of a loop that has not run; assign that to a variable first");
        if (!abstract->value) refuse(stage, "the value of every argument, and not just its type");
        PUSH(values, abstract->value);
    }
    return sample_of_call(portable, values.items);
}

static const char *hexadecimal(const void *bytes, size_t size) {
    Text text = {0};
    for (size_t i = 0; i < size; i++) {
        check_stack();
        text_format(&text, "%02x", ((const uint8_t *)bytes)[i]);
    }
    return text_string(&text);
}

static json_t *argument_json(const Portable *portable, const Input *input, const Given *given) {
    const Layout *layout = layout_of(input->element ? input->element : input->parameter->type);
    const char *bytes = input->element
                            ? hexadecimal(given->data, (size_t)given->length * layout->size)
                            : hexadecimal(&given->bits, layout->size);
    json_t *object =
        json_make("{so ss}", "name", json_text(input->parameter->name), "bytes", bytes);
    if (!input->element) return object;
    json_t *leaves = json_array();
    EACH (leaf, layout->leaves)
        json_push(leaves, json_make("{so sI}", "type", json_text(type_text(leaf.type)), "offset",
                                    (json_int_t)leaf.offset));
    const char *role = input->kind == INPUT_FAILED ? "failed" : "operand";
    if (input == portable_output(portable)) role = "result";
    json_put_all(object, json_make("{ss sI so sI sI}", "role", role, "element_size",
                                   (json_int_t)layout->size, "leaves", leaves, "first",
                                   (json_int_t)given->first, "holder", (json_int_t)given->holder));
    return object;
}

json_t *call_json(const Portable *portable, const Sample *sample) {
    json_t *arguments = json_array(), *grid = json_array(), *places = json_array();
    EACH (input, portable->inputs)
        json_push(arguments, argument_json(portable, input, &sample->data[input_index]));
    for (size_t axis = 0; axis < portable->axes.count; axis++)
        json_push(grid, json_integer(sample->grid[axis]));
    for (int64_t i = 0; i < sample->result_length; i++) {
        check_stack();
        json_push(places, json_integer(sample->places ? sample->places[i] : i));
    }
    return json_make("{so so so so}", "name", json_text(portable->function->name), "grid", grid,
                     "arguments", arguments, "places", places);
}
