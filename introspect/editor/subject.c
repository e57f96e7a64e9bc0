// From a place in the text to what the accounts have there.
#include "introspect/editor/question.h"

Inspections all_inspections(const Question *question) {
    Inspections all = {0};
    EACH (inspection, question->revision->later->inspections) PUSH(all, inspection);
    EACH (inspection, question->revision->earlier->inspections) PUSH(all, inspection);
    return all;
}

// `@.` stands for the code after it.
static uint32_t offset_asked_about(const Question *question) {
    uint32_t offset = question->start;
    if (!question->document) return offset;
    const char *text = question->document->typed->text;
    if (offset && text[offset] == '.' && text[offset - 1] == '@') offset--;
    if (strncmp(text + offset, "@.", 2) != 0) return question->start;
    return offset + 2 + (uint32_t)strspn(text + offset + 2, " \t(");
}

StageList stages_asked_about(Question *question) {
    uint32_t offset = offset_asked_about(question);
    Inspections inspections = all_inspections(question);
    StageList found = {0};
    uint32_t shortest = UINT32_MAX;
    EACH (inspection, inspections)
        EACH (stage, inspection->stages) {
            Span span = span_in_document(question, stage->span);
            uint32_t length = span.end - span.start;
            if (!span.source || offset < span.start || span.end <= offset || length > shortest)
                continue;
            if (length < shortest) found.count = 0;
            shortest = length;
            PUSH(found, stage);
        }
    return found;
}

static Span expression_around(Question *question, Span code) {
    const Revision *revision = question->revision;
    const LoadedFile *file = map_get(&revision->later->file_of_source, code.source);
    if (!file) file = map_get(&revision->earlier->file_of_source, code.source);
    if (!file) return code;
    EACH (expression, file->expressions)
        if (span_contains(expression.span, code)) return expression.span;
    return code;
}

Inspection *inspection_around(Question *question, const Stage *stage) {
    Span span = expression_around(question, span_written(stage->span));
    const Operation *caller = stage->operation->caller;
    Module *module =
        caller->instance ? caller->instance->method->lambda->module : stage->inspection->module;
    Inspection *part = NEW(Inspection, .syntax = syntax_at(span), .module = module, .span = span,
                           .source = span_text(span));
    follow_part(part, caller->record);
    return part;
}
