#include "core/broadcast/plan/trace.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"

#include <inttypes.h>

Tracing tracing;
Cursor current_element;
const RunObserver *run_observer;

void index_of_element(Shape shape, int64_t element, int64_t *index) {
    for (size_t d = 0; d < shape.rank; d++) {
        index[d] = element % shape.size[d];
        element /= shape.size[d];
    }
}

const char *index_text(const int64_t *index, size_t rank) {
    Text text = {0};
    for (size_t d = 0; d < rank; d++) text_format(&text, "%s%" PRId64, d ? ", " : "", index[d] + 1);
    return format("[%s]", text_string(&text));
}

// Showing a value may run loops of its own, which are not the program's.
static void print_line(const char *start, Value *item) {
    Tracing resumed = tracing;
    tracing.level = 0;
    if (!resumed.lines_left) {
        start = "… the rest is left out; raise limit= to see it";
        item = NULL;
        resumed.level = 0;
    }
    resumed.lines_left--;
    Value *stream = base_value(resumed.is_to_errors ? "stderr" : "stdout");
    CALL_BASE("println", stream, string_from(start),
              item ? CALL_BASE("brief_text", item) : string_from(""));
    tracing = resumed;
}

Span job_span(const Job *job) {
    Span span = expression_span(&job->expression, job->expression.tree->terms.items[0]);
    const Site *site = job->expression.sites[0];
    if (site && site->assignment.source) span = site->assignment;
    if (span.source && !span.source->is_prelude) return span;
    CallChain chain = current_call_chain();
    return chain.stops.count ? chain.stops.items[0].span : span;
}

static const char *operand_text(const Job *job, size_t position) {
    const Term *term = job->expression.tree->terms.items[position];
    Span span = expression_span(&job->expression, term);
    return span.source && !span.source->is_prelude ? span_one_line(span)
                                                   : expression_text(&job->expression, term);
}

void trace_realize(const Job *job, Labels labels) {
    if (run_observer && job->length)
        run_observer->observe(run_observer->context, job, labels, false);
    if (tracing.level < TRACE_REALIZE) return;
    Text bounds = {0};
    for (size_t d = 0; d < job->shape.rank; d++)
        text_format(&bounds, "%s1:%" PRId64, d ? ", " : "", job->shape.size[d]);
    Value *element = CALL_BASE("eltype", job_destination(job)->value);
    print_line(format("%s %s  [%s]  %s", job->reduction ? "reduce" : "realize",
                      span_one_line(labels.count ? labels.items[0] : job_span(job)),
                      text_string(&bounds), type_text(expect_type(element))),
               NULL);
    for (size_t i = 1; i < labels.count && tracing.level; i++)
        print_line(format("  inline %s", span_one_line(labels.items[i])), NULL);
}

void trace_access(const Job *job, size_t position, const int64_t *index, Value *item) {
    bool is_store = position == job->count;
    if (tracing.level < (is_store ? TRACE_STORES : TRACE_LOADS)) return;
    Shape shape = job->operands[position].shape;
    int64_t own[MAXIMUM_RANK];
    for (size_t d = 0; d < shape.rank; d++) own[d] = shape.size[d] == 1 ? 0 : index[d];
    const char *place = index_text(own, shape.rank);
    print_line(is_store ? format("store %s = ", place)
                        : format("load %s%s = ", operand_text(job, position), place),
               item);
}

// "[2, 1] " inside a dot, and "" elsewhere.
BUILTIN(builtin_element_label) {
    const Job *job = current_element.job;
    if (!job) return string_from("");
    int64_t index[MAXIMUM_RANK];
    if (!current_element.index)
        index_of_element(job->shape, *current_element.first + *current_element.progress - 1, index);
    return string_from(format(
        "%s ", index_text(current_element.index ? current_element.index : index, job->shape.rank)));
}

void define_trace_builtins(void) {
    static const BuiltinSpec spec = {"element_label", builtin_element_label, 0, 0,
                                     BUILTIN_EFFECTFUL};
    builtins_define(&spec, 1);
}
