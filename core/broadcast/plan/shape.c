#include "core/broadcast/plan/shape.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"

#include <inttypes.h>

int64_t shape_length(Shape shape) {
    int64_t length = 1;
    for (size_t d = 0; d < shape.rank; d++)
        if (__builtin_mul_overflow(length, shape.size[d], &length))
            raise_message("ArgumentError", "the number of elements overflows an Int");
    return length;
}

const int64_t *dense_strides(Shape shape) {
    static const int64_t unit = 1;
    if (shape.rank <= 1) return &unit;
    int64_t *strides = allocate_bytes(shape.rank * sizeof(int64_t)), stride = 1;
    for (size_t d = 0; d < shape.rank; d++) {
        strides[d] = stride;
        stride *= shape.size[d];
    }
    return strides;
}

const char *shape_text(Shape shape) {
    Text text = {0};
    for (size_t d = 0; d < shape.rank; d++)
        text_format(&text, "%s%" PRId64, d ? ", " : "", shape.size[d]);
    return format("(%s%s)", text_string(&text), shape.rank == 1 ? "," : "");
}

Shape shape_from_tuple(Value *size) {
    size_t rank = field_count(expect_tuple(size));
    int64_t *extents = allocate_bytes(rank * sizeof(int64_t));
    for (size_t d = 0; d < rank; d++) {
        Value *extent = field_get(size, d);
        extents[d] =
            expect_int(extent->type == types.int64 ? extent : CALL(&types.int64->header, extent));
        if (extents[d] < 0) raise_message("ArgumentError", "an array's size cannot be negative");
    }
    return (Shape){rank, extents};
}

Shape shape_of_operand(const Term *term, Value *operand) {
    if (!term->rank) return (Shape){0};
    if (type_is_array(operand->type))
        return (Shape){term->rank,
                       duplicate(((Array *)operand)->size, term->rank * sizeof(int64_t))};
    Shape shape = shape_from_tuple(CALL_BASE("operand_size", operand));
    if (shape.rank != term->rank)
        raise_message("DimensionMismatch", "a %s has %zu dimensions, but its size is %s",
                      type_text(term->type), term->rank, shape_text(shape));
    return shape;
}

typedef struct {
    Span span;
    const char *text;
    Shape shape;
} Side;

static size_t width_between(Span line, uint32_t start, uint32_t end) {
    return display_width(line.source->text + start, end - start);
}

static bool share_a_short_line(Span left, Span right) {
    enum { LONGEST_LINE = 200 };
    if (!left.source || left.source != right.source || left.end > right.start) return false;
    Span line = span_whole_line(left);
    return right.end <= line.end && line.end - line.start <= LONGEST_LINE;
}

static const char *write_sides(const void *context) {
    const Side *sides = context;
    Text note = {0};
    if (!share_a_short_line(sides[0].span, sides[1].span)) {
        for (size_t i = 0; i < 2; i++) {
            span_underline(&note, sides[i].span);
            text_format(&note, "  %s has size %s\n", sides[i].text, shape_text(sides[i].shape));
        }
        return text_string(&note);
    }
    Span left = sides[0].span, right = sides[1].span;
    span_underline(&note, left);
    size_t gap = width_between(left, left.end, right.start);
    size_t reach = width_between(left, left.start, right.start);
    note.length--;
    size_t indent = strspn((char *)memrchr(note.bytes, '\n', note.length) + 1, " ");
    text_repeat(&note, " ", gap);
    text_repeat(&note, "^", width_between(left, right.start, right.end));
    const char *first = format("size %s ", shape_text(sides[0].shape));
    text_format(&note, "\n%*s%-*ssize %s\n", (int)indent, "", (int)reach, first,
                shape_text(sides[1].shape));
    return text_string(&note);
}

static Side side_of(Span span, const char *otherwise, Shape shape) {
    enum { LONGEST_QUOTE = 60 };
    bool is_quotable =
        span.source && span.end - span.start <= LONGEST_QUOTE && !strchr(span_text(span), '\n');
    return (Side){span, is_quotable ? format("`%s`", span_text(span)) : otherwise, shape};
}

static Side side_of_term(const Expression *expression, const Shape *shapes, const Term *term) {
    assert(term);
    return side_of(expression_span(expression, term), format("operand %zu", term->place + 1),
                   shapes[term->position]);
}

static noreturn void raise_mismatch(Side left, Side right, size_t dimension) {
    Value *message = string_from(
        format("dimension %zu has length %" PRId64 " in %s and length %" PRId64 " in %s",
               dimension + 1, shape_extent(left.shape, dimension), left.text,
               shape_extent(right.shape, dimension), right.text));
    current_error = error_here(exception_new("DimensionMismatch", &message, 1));
    current_error.write_note = write_sides;
    current_error.note_context = duplicate((Side[]){left, right}, 2 * sizeof(Side));
    raise_again();
}

// The first operand of the call whose length in the dimension is not 1, or NULL.
static const Term *deciding_operand(const Shape *shapes, const Term *call, size_t dimension) {
    EACH (operand, call->operands)
        if (shape_extent(shapes[operand->position], dimension) != 1) return operand;
    return NULL;
}

// The shape that all operands but the scalars have, or NULL.
static const Shape *common_shape(const Shape *shapes, const Term *call) {
    const Shape *common = NULL;
    EACH (operand, call->operands) {
        const Shape *own = &shapes[operand->position];
        if (!own->rank) continue;
        if (own->rank != call->rank ||
            (common && memcmp(own->size, common->size, own->rank * sizeof(int64_t)) != 0))
            return NULL;
        common = own;
    }
    return common;
}

static Shape combine(const Expression *expression, const Shape *shapes, const Term *call) {
    const Shape *common = common_shape(shapes, call);
    if (common) return *common;
    int64_t *size = allocate_bytes(call->rank * sizeof(int64_t));
    for (size_t d = 0; d < call->rank; d++) {
        const Term *deciding = deciding_operand(shapes, call, d);
        size[d] = deciding ? shapes[deciding->position].size[d] : 1;
        EACH (operand, call->operands) {
            int64_t extent = shape_extent(shapes[operand->position], d);
            if (extent != 1 && extent != size[d])
                raise_mismatch(side_of_term(expression, shapes, deciding),
                               side_of_term(expression, shapes, operand), d);
        }
    }
    return (Shape){call->rank, size};
}

Shape *expression_shapes(const Expression *expression) {
    const Tree *tree = expression->tree;
    Shape *shapes = NEW_ARRAY(Shape, tree->terms.count);
    for (size_t i = tree->terms.count; i-- > 0;) {
        const Term *term = tree->terms.items[i];
        shapes[i] = term->kind == TERM_CALL ? combine(expression, shapes, term)
                                            : shape_of_operand(term, expression->values[i]);
    }
    return shapes;
}

void check_fits(const Expression *expression, const Shape *shapes, Shape destination) {
    for (size_t d = 0; d < shapes[0].rank; d++) {
        if (shapes[0].size[d] == 1 || shapes[0].size[d] == shape_extent(destination, d)) continue;
        const Site *site = expression->sites[0];
        const Term *operand = deciding_operand(shapes, expression->tree->terms.items[0], d);
        raise_mismatch(
            side_of(site ? site->destination : (Span){0}, "the destination", destination),
            side_of_term(expression, shapes, operand), d);
    }
}
