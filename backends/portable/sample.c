#include "backends/portable/sample.h"

#include "core/broadcast/nest/bits.h"
#include "core/object/error.h"

typedef struct {
    const Portable *portable;
    const Job *job;
    Value **arguments;
} Caller;

static int64_t extent_of(const Job *job, const Loop *loop) {
    int64_t extent = 1;
    for (size_t d = 0; d < job->shape.rank; d++)
        if (loop->dimensions >> d & 1) extent *= job->shape.size[d];
    return extent;
}

static Given array_given(const Operand *operand) {
    Given given = {.length = shape_length(operand->shape) ? 1 : 0};
    if (!given.length) return given;
    for (size_t d = 0; d < operand->shape.rank; d++) {
        int64_t span = (operand->shape.size[d] - 1) * operand->strides[d];
        given.length += span < 0 ? -span : span;
        if (span < 0) given.first -= span;
    }
    if (operand->term->kind == TERM_BITS) {
        given.data = allocate_bytes((size_t)given.length);
        unpack_bits((uint8_t *)given.data, (uint64_t *)operand->data->data, 0, given.length);
    } else {
        given.data = array_address(operand->data, operand->offset - given.first);
    }
    return given;
}

static uint64_t leaf_of(Type *type, Value *value, size_t leaf) {
    uint64_t words[layout_of(type)->leaves.count];
    layout_spill(type, value, words);
    return words[leaf];
}

static Given argument_given(const Caller *caller, Argument argument) {
    assert(caller->job || caller->arguments);
    if (!caller->job)
        return (Given){.bits = leaf_of(caller->portable->arguments.items[argument.position],
                                       caller->arguments[argument.position], argument.index)};
    const Operand *operand = &caller->job->operands[argument.position];
    if (argument.kind == ARGUMENT_POINTER) return array_given(operand);
    if (argument.kind == ARGUMENT_LEAF)
        return (Given){.bits = leaf_of(operand->term->type, operand->value, argument.index)};
    const Loop *loop = &caller->portable->nest->loops.items[argument.index];
    return (Given){.bits =
                       (uint64_t)(argument.kind == ARGUMENT_STRIDE ? operand->strides[loop->first]
                                                                   : extent_of(caller->job, loop))};
}

static Given given_for(const Caller *caller, const Input *input);

// The owner is NULL where it is a member of a union that holds another.
static Given field_given(const Caller *caller, const Input *input) {
    Given whole = given_for(caller, input->owner), given = {0};
    const char *owner = input->owner->element ? whole.data : (const char *)whole.bits;
    if (!owner && input->owner->must_be_defined) raise_new("UndefRefError", NULL, 0);
    if (!owner) return given;
    if (input->element)
        return (Given){.data = ((const Array *)owner)->data,
                       .length = ((const Array *)owner)->length};
    memcpy(&given.bits, owner + input->offset, leaf_size((Leaf){input->parameter->type, 0}));
    return given;
}

static Given given_for(const Caller *caller, const Input *input) {
    switch (input->kind) {
    case INPUT_ARGUMENT: return argument_given(caller, input->argument);
    case INPUT_CONSTANT: return (Given){.bits = (uintptr_t)input->constant};
    case INPUT_FIELD: return field_given(caller, input);
    case INPUT_OFFSET: return (Given){.bits = (uint64_t)given_for(caller, input->owner).first};
    default: return (Given){.data = allocate(layout_of(input->element)->size), .length = 1};
    }
}

static const char *end_of(const Input *input, const Given *array) {
    return array->data + (size_t)array->length * layout_of(input->element)->size;
}

static size_t holder_of(const Portable *portable, const Given *data, size_t index) {
    const Input *own = portable->inputs.items[index];
    for (size_t i = 0; data[index].length && i < index; i++) {
        const Input *other = portable->inputs.items[i];
        if (!data[i].length || !(own->is_written || other->is_written) ||
            end_of(other, &data[i]) <= data[index].data ||
            end_of(own, &data[index]) <= data[i].data)
            continue;
        if (data[i].data == data[index].data && data[i].length == data[index].length)
            return data[i].holder;
        if (!portable->nest || portable->nest->plan->is_in_order)
            raise_message(
                "UnsupportedError",
                "%s cannot take code that writes an array and reads a part of it by another way",
                portable->platform->name);
    }
    return index;
}

static Sample *sample_new(const Caller *caller) {
    const Portable *portable = caller->portable;
    Sample *sample = NEW(Sample, .data = NEW_ARRAY(Given, portable->inputs.count + 1),
                         .result_length = 1, .grid = {1, 1, 1});
    EACH (input, portable->inputs) {
        sample->data[input_index] = given_for(caller, input);
        sample->data[input_index].holder = holder_of(portable, sample->data, input_index);
    }
    return sample;
}

static const int64_t *places_of(const Operand *view) {
    int64_t length = shape_length(view->shape), first = array_given(view).first;
    int64_t *places = allocate_bytes((size_t)length * sizeof(int64_t));
    bool is_dense = true;
    for (int64_t i = 0; i < length; i++) {
        places[i] = first;
        int64_t rest = i;
        for (size_t d = 0; d < view->shape.rank; rest /= view->shape.size[d++])
            places[i] += rest % view->shape.size[d] * view->strides[d];
        is_dense &= places[i] == i;
    }
    return is_dense ? NULL : places;
}

Sample *sample_of_job(const Portable *portable, const Job *job) {
    Sample *sample = sample_new(&(Caller){portable, job, NULL});
    const Operand *destination = job_destination(job);
    sample->result_length = shape_length(destination->shape);
    if (destination->term->kind == TERM_STRIDED && !type_is_array(destination->value->type))
        sample->places = places_of(destination);
    EACH (loop, portable->axes) {
        int64_t extent = extent_of(job, &portable->nest->loops.items[loop]);
        int64_t longest = portable->platform->longest_grid[loop_index];
        sample->grid[loop_index] = longest && longest < extent ? longest : extent;
    }
    return sample;
}

Sample *sample_of_call(const Portable *portable, Value **arguments) {
    return sample_new(&(Caller){portable, NULL, arguments});
}

uint64_t given_leaf(const Given *array, Type *element, int64_t index, size_t leaf) {
    check_stack();
    const Layout *layout = layout_of(element);
    Leaf own = layout->leaves.items[leaf];
    uint64_t bits = 0;
    memcpy(&bits, array->data + (size_t)index * layout->size + own.offset, leaf_size(own));
    return own.type == types.boolean ? bits & 1 : bits;
}

bool input_needs_values(const Portable *portable, const Input *input) {
    return input->is_read || input != portable_output(portable) ||
           (portable->nest && portable->nest->plan->is_in_order);
}

// The items of a tuple that a function returns are its elements.
const char *printf_pattern(const Portable *portable, Type *element, const char *line_end) {
    Text pattern = {0};
    const Layout *layout = layout_of(element);
    EACH (leaf, layout->leaves) {
        bool ends_line = leaf_index + 1 == layout->leaves.count;
        EACH (item, layout->parts)
            ends_line |=
                !portable->nest && type_is_tuple(element) && item.first_leaf == leaf_index + 1;
        const char *integer = leaf.type == types.uint64 ? "%llu" : "%lld";
        text_append(&pattern, scalar_kind(leaf.type) == SCALAR_FLOAT ? "%.17g" : integer);
        text_append(&pattern, ends_line ? line_end : " ");
    }
    return text_string(&pattern);
}
