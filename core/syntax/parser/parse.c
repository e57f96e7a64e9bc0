// Parses a source one line of statements at a time: lexer, then tree-sitter, then conversion.
#include "core/syntax/parser/convert.h"
#include "core/syntax/parser/lexer.h"

void (*on_syntax_progress)(void);

void convert_fail(Converter *converter, Span span, const char *message) {
    span.source = converter->source;
    *converter->error = (SyntaxError){message, span, converter->error->is_incomplete};
    longjmp(converter->failure, 1);
}

// What to write for a word that Python or MATLAB has, or NULL.
static const char *foreign_word_advice(const Token *token) {
    static const char *const words[][2] = {
        {"and", "for `and`, write `&&`, or `.&` for each element"},
        {"or", "for `or`, write `||`, or `.|` for each element"},
        {"not", "for `not`, write `!`"},
        {"elif", "for `elif`, write `elseif`"},
        {"def", "define a function as `f(x) = …` or `function f(x) … end`"},
        {"lambda", "write an anonymous function as `x -> …`"},
        {"%", "a comment starts with `#`"},
        {"//", "a comment starts with `#`"},
    };
    for (size_t i = 0; token && token->kind == TOKEN_NAME && i < COUNT(words); i++)
        if (token->name == intern(words[i][0])) return words[i][1];
    return NULL;
}

static const char *describe_unexpected(const Token *token, const Token *first, Span span) {
    if (token->kind == TOKEN_FINISH || token->kind == TOKEN_NEWLINE)
        return "the line ends too soon";
    if (token->start == token->end) return "expected a value here";
    const Token *previous = token > first ? token - 1 : NULL;
    const char *text = span_text(span);
    const char *advice = foreign_word_advice(previous);
    if (!advice && !token->precedence) advice = foreign_word_advice(token);
    if (advice) return format("unexpected `%s`: %s", text, advice);
    if (previous && previous->kind == TOKEN_NAME && previous->precedence)
        return format("unexpected `%s`: the `%s` before it has no left operand", text,
                      previous->name);
    if (previous && previous->kind == TOKEN_NAME && (*text == '(' || *text == '['))
        return format("unexpected `%s`: to call or index, remove the space before it", text);
    if (previous && previous->kind == TOKEN_INFIX && previous->name == intern(":"))
        return format("expected a value, found `%s`: a range needs both ends, as in `x[2:end]`",
                      text);
    if (previous && previous->kind == TOKEN_INFIX)
        return format("expected a value, found `%s`", text);
    return format("unexpected `%s`", text);
}

// Later stages recurse over the tree, and a long chain such as `a - b - c` is deep without
// brackets.
static void check_depth(Converter *converter, const Ast *node, int depth) {
    if (depth > NESTING_LIMIT && node->children.count)
        convert_fail(converter, node->span, NESTING_MESSAGE);
    EACH (child, node->children)
        check_depth(converter, child,
                    depth + (child->kind != AST_BLOCK || node->kind == AST_BLOCK));
}

static void append_line(Converter *converter, const TokenList *tokens, Ast *top) {
    const Token *unexpected = NULL;
    const Node *line = tree_parse(tokens, &unexpected);
    if (!line) {
        Span span = {converter->source, unexpected->start, unexpected->end};
        convert_fail(converter, span, describe_unexpected(unexpected, tokens->items, span));
    }
    AstList statements = {0};
    EACH (child, line->children.items[0]->children) {
        if (child->kind == RULE_EXPRESSION) PUSH(statements, convert(converter, child));
        else if (statements.count) LAST(statements)->flags |= AST_SILENCED;
    }
    EACH (statement, statements) check_depth(converter, statement, 1);
    EACH (statement, statements) {
        unsigned silenced = statement->flags & AST_SILENCED;
        statement->flags &= ~AST_SILENCED;
        append_statement(&top->children, statement, true);
        LAST(top->children)->flags |= silenced;
    }
    if (statements.count) LAST(top->children)->flags |= AST_ENDS_LINE;
}

// Whether the last statement will take in the next line, as a docstring does.
static bool awaits_next_line(const Lexer *lexer, const Ast *top) {
    return awaits_subject(LAST(top->children)) && !lexer_ends_expression(lexer, lexer_here(lexer));
}

static void append_lines(Converter *converter, Lexer *lexer, Extent extent, Ast *top) {
    if (converter->source->length > SOURCE_LIMIT)
        convert_fail(converter, (Span){0}, "the source is longer than the limit of 16 MiB");
    for (bool more = true; more; lexer->tokens.count = 0) {
        more = lexer_scan_line(lexer);
        if (!more) lexer_finish(lexer);
        *converter->error = lexer->error;
        if (lexer->error.message) convert_fail(converter, lexer->error.span, lexer->error.message);
        if (lexer->tokens.count > 1) append_line(converter, &lexer->tokens, top);
        if (extent != EXTENT_ALL && top->children.count && !awaits_next_line(lexer, top)) return;
        if (more) syntax_poll();
    }
}

Ast *parse_part(Source *source, Extent extent, uint32_t *position, SyntaxError *error) {
    *error = (SyntaxError){0};
    Ast *volatile top = ast_new(AST_TOPLEVEL, (Span){source, *position, (uint32_t)source->length});
    Lexer *volatile lexer = lexer_new();
    lexer->text = source->length ? source->text : "";
    lexer->length = (uint32_t)source->length;
    lexer->position = *position;
    lexer->stops_after_value = extent == EXTENT_ATOM;
    Converter converter = {.source = source, .error = error};
    if (!setjmp(converter.failure)) append_lines(&converter, lexer, extent, top);
    *position = lexer->position;
    return top;
}

Ast *parse(Source *source, SyntaxError *error) {
    return parse_part(source, EXTENT_ALL, &(uint32_t){0}, error);
}
