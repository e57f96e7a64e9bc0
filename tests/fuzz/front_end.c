// Fuzzes the way from text to lowered IR, and the cutting of input into entries.
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "repl/entry.h"
#include "tests/fuzz/heap.h"
#include "tests/fuzz/target.h"

static void check_span(Span span) {
    if (span.source) REQUIRE(span.start <= span.end && span.end <= span.source->length);
}

static void check_spans(const Ast *node) {
    check_span(node->span);
    EACH (child, node->children) check_spans(child);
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

static void lower(Ast *statement, Module *module) {
    Handler handler;
    if (!TRY(&handler)) {
        report(current_error.span);
        return;
    }
    ir_text(lower_statement(statement, module, SCOPE_PROMPT));
    handler_pop(&handler);
}

static void check_source(Source *source) {
    SyntaxError error;
    Ast *tree = parse(source, &error);
    check_spans(tree);
    ast_unparse(tree);
    check_encoding(tree);
    if (error.message) report(error.span);
    else check_crlf_changes_nothing(source, tree);
    Module *module = module_new(intern("Fuzzed"), main_module);
    EACH (statement, tree->children) lower(statement, module);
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
