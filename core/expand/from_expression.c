// From values to the tree that they stand for. core/syntax/forms/from_form.c reads their shape.
#include "core/expand/expression.h"
#include "core/object/call.h"
#include "core/object/error.h"

static Ast *constant_node(Value *value) {
    if (value->type == types.string) {
        const String *string = (String *)value;
        size_t length = (size_t)string->length;
        return NEW(Ast, .kind = AST_STRING, .text = duplicate(string->bytes, length + 1),
                   .length = length);
    }
    for (LiteralKind literal = LITERAL_BOOL; literal <= LITERAL_CHAR; literal++)
        if (value->type == literal_type(literal))
            return NEW(Ast, .kind = AST_LITERAL, .literal = literal, .bits = unbox_bits(value));
    return NEW(Ast, .kind = AST_VALUE, .value = value);
}

// The parser names these macros with no module, since it runs without any.
static bool is_implied_macro(const Binding *binding) {
    static const char *const names[] = {"@doc", "@cmd", "@int128_str", "@uint128_str", "@big_str"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(binding->name, names[i]) == 0)
            return binding->module == base_module || &binding->module->header == base_value("Core");
    return false;
}

static Form *line_form(Value *node) {
    const Value *file = field_get(node, 1);
    return NEW(Form, FORM_LINE, file->type == types.symbol ? ((Symbol *)file)->name : NULL,
               .line = unbox_int(field_get(node, 0)), .value = node);
}

Form *expression_form(Value *value) {
    check_stack();
    if (value->type == types.symbol) return NEW(Form, FORM_SYMBOL, .name = ((Symbol *)value)->name);
    if (is_expression(value)) {
        Form *form =
            NEW(Form, FORM_COMPOUND, expression_head(value), .origin = expression_origin(value));
        ValueList arguments = expression_arguments(value);
        EACH (argument, arguments) PUSH(form->arguments, expression_form(argument));
        return form;
    }
    Value *quoted = quote_node_value(value);
    if (quoted) {
        Form *form = NEW(Form, FORM_QUOTED, .value = quoted);
        PUSH(form->arguments, expression_form(quoted));
        return form;
    }
    const Binding *global = global_reference_binding(value);
    if (global)
        return NEW(Form, FORM_GLOBAL, global->name,
                   .value = is_implied_macro(global) ? NULL : global->module);
    if (is_line_node(value)) return line_form(value);
    if (value->type == nothing_value->type) return NEW(Form, FORM_NOTHING, .value = value);
    return NEW(Form, FORM_CONSTANT, .constant = constant_node(value));
}

Ast *ast_from_expression(Value *expression) { return ast_from_form(expression_form(expression)); }
