// Fuzzes the way from text to lowered IR, the way through `Expr` and back, and the cutting of input
// into entries.
#include "core/expand/expand.h"
#include "core/expand/expression.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "repl/entry.h"
#include "tests/fuzz/heap.h"
#include "tests/fuzz/reshape.h"
#include "tests/fuzz/target.h"
#include "tests/unit/round_trip.h"

static void check_span(Span span) {
    if (span.source) REQUIRE(span.start <= span.end && span.end <= span.source->length);
}

static void check_spans(const Ast *node) {
    check_span(node->span);
    EACH (child, node->children) check_spans(child);
    if (node->callee) check_spans(node->callee);
}

static void report(Span span) {
    check_span(span);
    span_underline(&(Text){0}, span);
}

static void check_encoding(const Ast *tree) {
    Text bytes = {0};
    ast_encode(&bytes, tree);
    REQUIRE(strcmp(ast_dump(ast_decode(bytes.bytes, tree->span.source)), ast_dump(tree)) == 0);
}

static void check_crlf_changes_nothing(const Source *source, const Ast *tree) {
    if (memchr(source->text, '\r', source->length)) return;
    Text text = {0};
    for (size_t i = 0; i < source->length; i++) {
        if (source->text[i] == '\n') text_append(&text, "\r");
        text_append_bytes(&text, source->text + i, 1);
    }
    SyntaxError error;
    Ast *other = parse(source_new("fuzz", text_string(&text), text.length), &error);
    REQUIRE(!error.message && strcmp(ast_dump(other), ast_dump(tree)) == 0);
}

static Form *through_expression(const Ast *node) {
    return expression_form(ast_to_expression(node));
}

static void check_round_trip(const Ast *statement) {
    const char *fault = round_trip_fault(statement, through_expression);
    if (fault) fatal("%s", fault);
}

// A program can make any `Expr`. Each is shown, and has a tree with a place for every node.
static Ast *reshaped_statement(const Ast *statement, unsigned *seed) {
    Value *expression = reshaped(ast_to_expression(statement), seed);
    form_text(expression_form(expression), CODE_SHOWN);
    form_text(expression_form(expression), CODE_PRINTED);
    Ast *tree = syntax_of_value(expression, statement->span);
    check_spans(tree);
    return tree;
}

static void check_statement(Ast *statement, Module *module, unsigned *seed) {
    Handler handler;
    if (!TRY(&handler)) {
        report(current_error.span);
        return;
    }
    if (!seed) check_round_trip(statement);
    Ast *tree = seed ? reshaped_statement(statement, seed) : statement;
    if (module) ir_text(lower_statement(tree, module, SCOPE_PROMPT));
    handler_pop(&handler);
}

static void check_source(Source *source) {
    SyntaxError error;
    Ast *tree = parse(source, &error);
    check_spans(tree);
    check_encoding(tree);
    if (error.message) report(error.span);
    else check_crlf_changes_nothing(source, tree);
    // `@static` runs its condition as it expands, which only the sandbox of `evaluation` may do.
    bool may_run = memmem(source->text, source->length, "static", strlen("static"));
    Module *module = may_run ? NULL : module_new(intern("Fuzzed"), main_module);
    unsigned seed = (unsigned)hash_bytes(source->text, source->length);
    EACH (statement, tree->children) {
        check_statement(statement, module, NULL);
        check_statement(statement, module, &seed);
    }
}

void target_start(void) {}

bool target_run(const char *bytes, size_t length) {
    heap_watch();
    Source *source = source_new("fuzz", bytes, length);
    check_source(source);
    split_pasted(source->text);
    heap_release();
    return true;
}
