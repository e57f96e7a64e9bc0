#include "core/broadcast/run/evaluate.h"

#include "core/broadcast/plan/trace.h"
#include "core/interpret/interpreter.h"
#include "core/object/builtin.h"
#include "core/object/call.h"

typedef struct {
    const Job *job;
    int64_t index[MAXIMUM_RANK]; // from 0
    Value ***arguments;          // by position: the callee and arguments of the term's last call
    const Term *running;         // the term whose call has begun and not returned, or NULL
    Value *stored;               // the element on its way into the destination, or NULL
    Value **inputs;              // by position: the elements as they were when it raised, or NULL
    Span cause;                  // where the error was raised
    Instance *store_cache;
    bool is_whole; // no kernel has had a part in it
} Evaluation;

static Evaluation *evaluation_at(const Job *job, int64_t element) {
    Evaluation *evaluation = NEW(Evaluation, .job = duplicate(job, sizeof *job),
                                 .arguments = NEW_ARRAY(Value **, job->count + 1));
    index_of_element(job->shape, element, evaluation->index);
    return evaluation;
}

static int64_t index_in(const Evaluation *evaluation, const Operand *operand, size_t dimension) {
    return operand->shape.size[dimension] == 1 ? 0 : evaluation->index[dimension];
}

static int64_t offset_in(const Evaluation *evaluation, const Operand *operand) {
    int64_t offset = operand->offset;
    for (size_t d = 0; d < operand->shape.rank; d++)
        offset += index_in(evaluation, operand, d) * operand->strides[d];
    if (offset >= operand->data->length)
        raise_new("BoundsError", (Value *[]){&operand->data->header, box_int(offset + 1)}, 2);
    return offset;
}

// Calls `function(operand, [item,] indices...)`.
static Value *call_with_indices(Evaluation *evaluation, const char *function,
                                const Operand *operand, Value *item, Instance **cache) {
    Value *arguments[MAXIMUM_RANK + 3] = {base_value(function), operand->value, item};
    size_t count = item ? 3 : 2;
    for (size_t d = 0; d < operand->shape.rank; d++)
        arguments[count++] = box_int(index_in(evaluation, operand, d) + 1);
    return call_cached(cache, arguments, count);
}

static Value *evaluate_term(Evaluation *evaluation, Term *term);

static Value *evaluate_operand(Evaluation *evaluation, Term *term) {
    Value *item = evaluate_term(evaluation, term);
    if (tracing.level && (term->kind == TERM_STRIDED || term->kind == TERM_BITS))
        trace_access(evaluation->job, term->position, evaluation->index, item);
    return item;
}

static Value *evaluate_call(Evaluation *evaluation, Term *term) {
    size_t count = term->operands.count + 1;
    if (!evaluation->arguments[term->position])
        evaluation->arguments[term->position] = NEW_ARRAY(Value *, count);
    Value **arguments = evaluation->arguments[term->position];
    arguments[0] = evaluation->job->operands[term->position].value;
    bool decisive;
    if (term_short_circuits(term, &decisive)) {
        Value *left = evaluate_operand(evaluation, term->operands.items[0]);
        return expect_bool(left) == decisive
                   ? left
                   : evaluate_operand(evaluation, term->operands.items[1]);
    }
    EACH (operand, term->operands)
        arguments[operand_index + 1] = evaluate_operand(evaluation, operand);
    evaluation->running = term;
    Value *result = call_cached(&term->cached, arguments, count);
    if (call_watcher) call_watcher(arguments, count, result);
    evaluation->running = NULL;
    return result;
}

// An element function may change a wrapper's fields. A copy of one is a plain array.
static bool is_read_in_place(const Operand *operand) {
    const Term *term = operand->term;
    return term->kind == TERM_STRIDED && !(term->is_wrapper && operand->value->type == term->type);
}

static Value *evaluate_term(Evaluation *evaluation, Term *term) {
    const Operand *operand = &evaluation->job->operands[term->position];
    switch (term->kind) {
    case TERM_CALL: return evaluate_call(evaluation, term);
    case TERM_SCALAR: return operand->value;
    default:
        if (is_read_in_place(operand))
            return array_get(operand->data, offset_in(evaluation, operand));
        return call_with_indices(evaluation, "operand_element", operand, NULL, &term->cached);
    }
}

static void store(Evaluation *evaluation, Value *item) {
    const Operand *destination = job_destination(evaluation->job);
    evaluation->stored = item;
    if (is_read_in_place(destination)) {
        Type *element = destination->term->element;
        if (!value_isa(item, element))
            item = expect_type_of(CALL_BASE("convert", &element->header, item), element);
        array_set(destination->data, offset_in(evaluation, destination), item);
    } else {
        bool by_words = destination->term->kind == TERM_BITS && evaluation->is_whole;
        call_with_indices(evaluation, by_words ? "store_by_words!" : "store_at_position!",
                          destination, item, &evaluation->store_cache);
    }
    evaluation->stored = NULL;
    if (tracing.level)
        trace_access(evaluation->job, evaluation->job->count, evaluation->index, item);
}

static const char *brief(Value *value) {
    return expect_string(CALL_BASE("brief_text", value))->bytes;
}

static void write_call(Text *note, const Evaluation *evaluation, const Term *call) {
    Value **arguments = evaluation->arguments[call->position];
    text_format(note, "%s(", brief(arguments[0]));
    for (size_t i = 1; i <= call->operands.count; i++)
        text_format(note, "%s%s", i > 1 ? ", " : "", brief(arguments[i]));
    text_append(note, ")");
}

// A handler may change them before the note is written. Only operands that can be read again with
// no side effect.
static void keep_inputs(Evaluation *evaluation) {
    Error raised = current_error;
    evaluation->inputs = NEW_ARRAY(Value *, evaluation->job->count);
    Handler handler;
    if (TRY(&handler)) {
        EACH (term, evaluation->job->expression.tree->terms)
            if (term->kind != TERM_CALL && term->rank && term->type->family->module == base_module)
                evaluation->inputs[term->position] = evaluate_term(evaluation, term);
        handler_pop(&handler);
    }
    current_error = raised;
}

static void write_inputs(Text *note, const Evaluation *evaluation) {
    enum { MOST_INPUTS = 6 };
    const Expression *expression = &evaluation->job->expression;
    size_t written = 0;
    EACH (term, expression->tree->terms) {
        Value *input = evaluation->inputs[term->position];
        if (!input || written == MOST_INPUTS) continue;
        text_format(note, "%s%s is %s", written++ ? ", " : ", where ",
                    expression_text(expression, term), brief(input));
    }
}

static const char *write_note(const void *context) {
    const Evaluation *evaluation = context;
    const Job *job = evaluation->job;
    const Term *running = evaluation->running;
    Span span =
        expression_span(&job->expression, running ? running : job->expression.tree->terms.items[0]);
    Text note = {0};
    span_underline(&note, span.source ? span : evaluation->cause);
    text_format(&note, "  at element %s", index_text(evaluation->index, job->shape.rank));
    if (running) {
        text_append(&note, ", in ");
        write_call(&note, evaluation, running);
    } else if (evaluation->stored) {
        text_format(&note, ", storing %s", brief(evaluation->stored));
    } else {
        write_inputs(&note, evaluation);
    }
    text_append(&note, "\n");
    return text_string(&note);
}

// The note of an inner broadcast says more than that of an outer one.
static noreturn void raise_with_note(Evaluation *evaluation) {
    bool is_interrupt = current_error.exception->type == (Type *)base_value("InterruptException");
    if (!current_error.write_note && !is_interrupt) {
        if (!evaluation->running && !evaluation->stored) keep_inputs(evaluation);
        evaluation->cause = current_error.span;
        current_error.write_note = write_note;
        current_error.note_context = evaluation;
    }
    raise_again();
}

void raise_from_element(const Job *job, int64_t element) {
    raise_with_note(evaluation_at(job, element));
}

static void evaluate_run(Evaluation *evaluation, int64_t count) {
    const Job *job = evaluation->job;
    for (int64_t done = 0; done < count; done++) {
        check_stack();
        store(evaluation, evaluate_term(evaluation, job->expression.tree->terms.items[0]));
        for (size_t d = 0; d < job->shape.rank && ++evaluation->index[d] == job->shape.size[d]; d++)
            evaluation->index[d] = 0;
    }
}

static void evaluate_from(const Job *job, Evaluation *evaluation, int64_t count) {
    Cursor outer = current_element;
    current_element = (Cursor){.job = job, .index = evaluation->index};
    Handler handler;
    if (!TRY(&handler)) {
        current_element = outer;
        raise_with_note(evaluation);
    }
    evaluate_run(evaluation, count);
    handler_pop(&handler);
    current_element = outer;
}

void evaluate_elements(const Job *job, int64_t first, int64_t count) {
    evaluate_from(job, evaluation_at(job, first), count);
}

void evaluate_job(const Job *job) {
    Evaluation *evaluation = evaluation_at(job, 0);
    evaluation->is_whole = true;
    evaluate_from(job, evaluation, job->length);
}
