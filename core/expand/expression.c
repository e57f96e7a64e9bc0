#include "core/expand/expression.h"

enum { HEAD, ARGUMENTS, ORIGIN };

typedef enum { EXPR, QUOTE_NODE, GLOBAL_REF, LINE_NUMBER_NODE, CODE_TYPE_COUNT } CodeType;

static Type *code_type(CodeType which) {
    static const char *const names[] = {"Expr", "QuoteNode", "GlobalRef", "LineNumberNode"};
    static Type *known[CODE_TYPE_COUNT];
    if (!known[which]) known[which] = (Type *)base_value(names[which]);
    return known[which];
}

Value *expression_new(Name head, ValueList arguments, const Ast *origin) {
    Value *fields[] = {symbol_new(head),
                       &vector_new(types.any, arguments.items, arguments.count)->header,
                       origin ? handle_new("syntax", origin) : nothing_value};
    return struct_new(code_type(EXPR), fields, COUNT(fields));
}

bool is_expression(const Value *value) { return value->type == code_type(EXPR); }

bool has_head(const Value *value, const char *head) {
    return is_expression(value) && strcmp(expression_head(value), head) == 0;
}

Name expression_head(const Value *expression) {
    return ((Symbol *)field_get(expression, HEAD))->name;
}

ValueList expression_arguments(const Value *expression) {
    const Array *vector = (Array *)field_get(expression, ARGUMENTS);
    ValueList arguments = {0};
    for (int64_t i = 0; i < vector->length; i++) PUSH(arguments, array_get(vector, i));
    return arguments;
}

const Ast *expression_origin(const Value *expression) {
    Value *origin = field_get(expression, ORIGIN);
    return origin->type == types.handle ? handle_pointer(origin, "syntax") : NULL;
}

Value *quote_node_new(Value *quoted) { return struct_new(code_type(QUOTE_NODE), &quoted, 1); }

Value *quote_node_value(const Value *value) {
    return value->type == code_type(QUOTE_NODE) ? field_get(value, 0) : NULL;
}

Value *global_reference_new(Module *module, Name name) {
    Value *fields[] = {&module->header, symbol_new(name)};
    return struct_new(code_type(GLOBAL_REF), fields, COUNT(fields));
}

Binding *global_reference_binding(const Value *value) {
    if (value->type != code_type(GLOBAL_REF)) return NULL;
    return module_binding((Module *)field_get(value, 0), ((Symbol *)field_get(value, 1))->name);
}

Value *line_node_at(int64_t line, Name file) {
    Value *fields[] = {box_int(line), file ? symbol_new(file) : nothing_value};
    return struct_new(code_type(LINE_NUMBER_NODE), fields, COUNT(fields));
}

Value *line_node_new(Span span) {
    return line_node_at(span_line(span), span.source ? intern(span_file(span)) : NULL);
}

bool is_line_node(const Value *value) { return value->type == code_type(LINE_NUMBER_NODE); }

bool is_code(const Value *value) {
    return value->type == types.symbol || is_expression(value) || quote_node_value(value) ||
           global_reference_binding(value);
}
