// Which of a file's array expressions have been looked at with their types, and why not the rest.
#include "core/expand/nodes.h"
#include "core/object/error.h"
#include "core/syntax/parse.h"
#include "introspect/check/worker.h"

#include <stdlib.h>

static bool is_slice(const Ast *node) {
    EACH (index, node->children)
        if (node->kind == AST_INDEX && index_index &&
            (ast_is_name(index, ":") ||
             (index->kind == AST_CALL && ast_is_name(child(index, 0), ":"))))
            return true;
    return false;
}

static bool is_array_expression(const Ast *node) {
    if (node->kind == AST_MACRO) return node->text && strcmp(node->text, ".") == 0;
    if (node->kind == AST_COMPARISON)
        EACH (part, node->children)
            if (part->kind == AST_NAME && part->flags & AST_DOTTED) return true;
    return (node->kind != AST_NAME && node->flags & AST_DOTTED) || is_slice(node);
}

// Quoted code is looked at where a macro puts it.
static void collect_expressions(LoadedFile *file, const Ast *node) {
    check_stack();
    if (is_array_expression(node) && node->span.source)
        PUSH(file->expressions, ((ArrayExpression){.span = node->span}));
    else if (node->kind != AST_QUOTE && node->kind != AST_MACRO_DEFINITION)
        EACH (part, node->children) collect_expressions(file, part);
}

static int compare_starts(const void *left, const void *right) {
    uint32_t first = ((const ArrayExpression *)left)->span.start,
             second = ((const ArrayExpression *)right)->span.start;
    return (first > second) - (first < second);
}

LoadedFile *loaded_file(Worker *worker, Source *source) {
    if (source && source->is_package) return NULL;
    if (!source || !source->folder || source->provenance.count) return NULL;
    LoadedFile *file = map_get(&worker->file_of_source, source);
    if (file) return file;
    SyntaxError error = {0};
    file = NEW(LoadedFile, .source = source,
               .statements = source->is_whole ? source->syntax : parse(source, &error));
    source->syntax = file->statements;
    source->is_whole = !error.message;
    collect_expressions(file, file->statements);
    if (file->expressions.count)
        qsort(file->expressions.items, file->expressions.count, sizeof(ArrayExpression),
              compare_starts);
    if (error.message) {
        PUSH(worker->results.errors, ((Remark){error.span, error.message}));
        PUSH(worker->results.unchecked,
             ((Remark){error.span, "the file does not parse from here on"}));
    }
    map_put(&worker->file_of_source, source, file);
    PUSH(worker->files, file);
    PUSH(worker->results.files, source);
    return file;
}

typedef struct {
    ArrayExpression *items;
    size_t count;
} Overlap;

// Those that share text with the span.
static Overlap expressions_at(Worker *worker, Span span) {
    span = span_written(span);
    const LoadedFile *file = loaded_file(worker, span.source);
    if (!file || !file->expressions.count) return (Overlap){0};
    ArrayExpression *all = file->expressions.items;
    size_t first = 0, end = file->expressions.count;
    while (first < end) {
        size_t middle = (first + end) / 2;
        if (all[middle].span.end <= span.start) first = middle + 1;
        else end = middle;
    }
    while (end < file->expressions.count && all[end].span.start < span.end) end++;
    return (Overlap){all + first, end - first};
}

// The expression that holds the code, or those in the call of the macro that made it.
static Overlap expressions_of(Worker *worker, Span code) {
    Overlap near = expressions_at(worker, code);
    bool is_own = near.count && (is_made_up(code) || span_contains(near.items[0].span, code));
    return is_own ? near : (Overlap){0};
}

bool note_obstacle(Worker *worker, Span code, const char *reason) {
    Overlap own = expressions_of(worker, code);
    for (size_t i = 0; i < own.count; i++)
        if (!own.items[i].obstacle) own.items[i].obstacle = reason;
    return own.count;
}

static void blame_unreached(Worker *worker, Span span, const char *reason) {
    Overlap inside = expressions_at(worker, span);
    for (size_t i = 0; i < inside.count; i++)
        if (!inside.items[i].is_reached && !inside.items[i].obstacle)
            inside.items[i].obstacle = reason;
}

static void add_unchecked(Worker *worker, Span span, const char *reason) {
    span = span_written(span);
    if (loaded_file(worker, span.source)) PUSH(worker->results.unchecked, ((Remark){span, reason}));
}

// A missing name, a value of unknown type or an untyped parameter leaves each call that it reaches
// unchecked, and the first stands for them all.
static const void *cause_of(const Worker *worker, const Inspection *inspection, Unchecked gap) {
    if (!gap.culprit) return gap.operation;
    if (is_missing_name(gap.culprit)) return gap.culprit->binding;
    return inspection == worker->script ? (const void *)gap.culprit : inspection;
}

// The loop under a macro that has no value is followed, though the macro may change it.
static void note_unseen_code(Worker *worker, Span span) {
    const Ast *node = syntax_at(span_written(span));
    NameList names = {0};
    if (!node) return;
    if (node->kind == AST_MACRO) PUSH(worker->unknown_macros, node->span);
    EACH (part, node->children)
        if (node->kind != AST_MACRO || (part->kind != AST_FOR && part->kind != AST_WHILE))
            ast_collect_names(part, &names);
    EACH (name, names) map_put(&worker->unseen_names, name, name);
}

void cover(Worker *worker, const Inspection *inspection, size_t first_operation, size_t first_gap) {
    for (size_t i = first_operation; i < inspection->operations.count; i++) {
        Span span = inspection->operations.items[i]->span;
        Overlap own = is_users_span(span) ? expressions_of(worker, span) : (Overlap){0};
        for (size_t k = 0; k < own.count; k++) own.items[k].is_reached = true;
    }
    for (size_t i = first_gap; i < inspection->unchecked.count; i++) {
        Unchecked gap = inspection->unchecked.items[i];
        const void *cause = cause_of(worker, inspection, gap);
        Span span = gap.operation->span;
        if (!span.source && gap.operation->instance)
            span = gap.operation->instance->method->lambda->span;
        if (!note_obstacle(worker, span, gap.reason) && !map_get(&worker->is_blamed, cause))
            add_unchecked(worker, span, gap.reason);
        map_put(&worker->is_blamed, cause, cause);
        if (is_missing_name(gap.culprit) && gap.culprit->binding->name[0] == '@') {
            note_unseen_code(worker, span);
            blame_unreached(worker, span, gap.reason);
        }
    }
}

void leave_unchecked(Worker *worker, Span span, const char *reason) {
    note_unseen_code(worker, span);
    blame_unreached(worker, span, reason);
    add_unchecked(worker, span, reason);
}

bool has_unreached_expression(Worker *worker, Span span) {
    Overlap inside = expressions_at(worker, span);
    for (size_t i = 0; i < inside.count; i++)
        if (!inside.items[i].is_reached) return true;
    return false;
}

void report_coverage(Worker *worker) {
    EACH (file, worker->files)
        EACH (expression, file->expressions) {
            const char *reason =
                expression.is_reached ? NULL : "nothing leads to it with known types";
            PUSH(worker->results.expressions,
                 ((Remark){expression.span, expression.obstacle ? expression.obstacle : reason}));
        }
}
