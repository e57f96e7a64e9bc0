#include "core/expand/parsing.h"

#include "core/expand/expression.h"
#include "core/expand/nodes.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/syntax/parse.h"
#include "core/syntax/spelling.h"

static Source *source_of(Value *text, Value *name) {
    const String *string = expect_string(text);
    return source_new(expect_symbol(name), string->bytes, (size_t)string->length);
}

// Expr(:error, ParseError(…)), or `:incomplete` where more text could mend it.
static Value *error_expression(SyntaxError error) {
    Text text = {0};
    text_format(&text, "%s, at %s:%d:%d\n", error.message, error.span.source->name,
                span_line(error.span), span_column(error.span));
    span_underline(&text, error.span);
    Value *message = string_new(text.bytes, text.length - 1);
    ValueList arguments = {0};
    PUSH(arguments, exception_new("ParseError", &message, 1));
    return expression_new(intern(error.is_incomplete ? "incomplete" : "error"), arguments, NULL);
}

// The statements from `*next` to the end of their line. Those with a `;` make a `:toplevel`.
static Value *line_expression(AstList statements, size_t *next) {
    ValueList line = {0};
    const Ast *statement;
    do {
        statement = statements.items[(*next)++];
        PUSH(line, ast_to_expression(statement));
    } while (!(statement->flags & AST_ENDS_LINE));
    bool is_single = line.count == 1 && !(statement->flags & AST_SILENCED);
    return is_single ? line.items[0] : expression_new(intern("toplevel"), line, NULL);
}

Ast *with_lines_mapped(const Ast *statements, Value *mapexpr, Module *module) {
    AstList calls = {0};
    for (size_t next = 0; next < statements->children.count;) {
        Span place = child(statements, next)->span;
        Ast *line = ast_value(line_expression(statements->children, &next));
        Ast *mapped = NODE(AST_CALL, ast_value(mapexpr), line);
        PUSH(calls, BASE_CALL("eval", ast_value(&module->header), mapped));
        LAST(calls)->span = place;
    }
    return ast_node(AST_TOPLEVEL, calls);
}

// parse_source(text, file::Symbol)
BUILTIN(parse_source) {
    SyntaxError error;
    AstList statements = parse(source_of(arguments[0], arguments[1]), &error)->children;
    ValueList lines = {0};
    for (size_t next = 0; next < statements.count;) {
        PUSH(lines, line_node_new(statements.items[next]->span));
        PUSH(lines, line_expression(statements, &next));
    }
    if (error.message) {
        PUSH(lines, line_node_new(error.span));
        PUSH(lines, error_expression(error));
    }
    return expression_new(intern("toplevel"), lines, NULL);
}

// parse_next(text, file::Symbol, index, whole_line::Bool) is the code and the index after it.
BUILTIN(parse_next) {
    Source *source = source_of(arguments[0], arguments[1]);
    int64_t index = expect_int(arguments[2]);
    if (index < 1 || index > (int64_t)source->length + 1)
        raise_new("BoundsError", (Value *[]){arguments[0], arguments[2]}, 2);
    uint32_t position = (uint32_t)index - 1;
    SyntaxError error;
    Extent extent = expect_bool(arguments[3]) ? EXTENT_LINE : EXTENT_ATOM;
    AstList statements = parse_part(source, extent, &position, &error)->children;
    Value *code = nothing_value;
    if (error.message) code = error_expression(error);
    else if (statements.count) code = line_expression(statements, &(size_t){0});
    return tuple_new((Value *[]){code, box_int((int64_t)position + 1)}, 2);
}

// Julia's number for each level. The levels that it leaves out have 0.
static int64_t level_number(Precedence precedence) {
    static const Precedence levels[] = {
        PRECEDENCE_ASSIGNMENT, PRECEDENCE_PAIR,  PRECEDENCE_CONDITIONAL, PRECEDENCE_ARROW,
        PRECEDENCE_OR,         PRECEDENCE_AND,   PRECEDENCE_COMPARISON,  PRECEDENCE_PIPE_LEFT,
        PRECEDENCE_PIPE_RIGHT, PRECEDENCE_RANGE, PRECEDENCE_PLUS,        PRECEDENCE_TIMES,
        PRECEDENCE_RATIONAL,   PRECEDENCE_SHIFT, PRECEDENCE_POWER,       PRECEDENCE_DECLARATION,
        PRECEDENCE_ATOM};
    for (size_t i = 0; i < COUNT(levels); i++)
        if (levels[i] == precedence) return (int64_t)i + 1;
    return 0;
}

// operator_facts(name::Symbol) is its level, and whether it is an operator, a unary one, and one
// that groups to the right.
BUILTIN(operator_facts) {
    Name name = expect_symbol(arguments[0]);
    Operator found = sign_named(name);
    Value *facts[] = {box_int(level_number(found.precedence)),
                      box_bool(found.length && !measure_name(name)),
                      box_bool(is_unary_function(found)),
                      box_bool(found.precedence && associates_right(found.precedence))};
    return tuple_new(facts, COUNT(facts));
}

// code_text(code, is_shown::Bool)
BUILTIN(code_text) {
    CodeStyle style = expect_bool(arguments[1]) ? CODE_SHOWN : CODE_PRINTED;
    return string_from(form_text(expression_form(arguments[0]), style));
}

static const char *shown_value(void *value) {
    return format("%s", expect_string(CALL_BASE("repr", value))->bytes);
}

void define_parsing_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"parse_source", parse_source, 2, 2, BUILTIN_EFFECTFUL},
        {"parse_next", parse_next, 4, 4, BUILTIN_EFFECTFUL},
        {"code_text", code_text, 2, 2, BUILTIN_EFFECTFUL},
        {"operator_facts", operator_facts, 1, 1, BUILTIN_PURE},
    };
    builtins_define(specs, COUNT(specs));
    embedded_value_text = shown_value;
}
