// From a tree to the values that stand for it. core/syntax/forms/to_form.c gives them their shape.
#include "core/expand/expression.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/syntax/forms/form.h"

Type *literal_type(LiteralKind literal) {
    Type *const literal_types[] = {
        [LITERAL_BOOL] = types.boolean,    [LITERAL_INT64] = types.int64,
        [LITERAL_UINT8] = types.uint8,     [LITERAL_UINT16] = types.uint16,
        [LITERAL_UINT32] = types.uint32,   [LITERAL_UINT64] = types.uint64,
        [LITERAL_FLOAT32] = types.float32, [LITERAL_FLOAT64] = types.float64,
        [LITERAL_CHAR] = types.character,
    };
    return literal_types[literal];
}

static Value *constant_value(const Ast *node) {
    if (node->kind == AST_LITERAL) return box_bits(literal_type(node->literal), node->bits);
    return node->kind == AST_STRING ? string_new(node->text, node->length) : node->value;
}

static Value *form_value(const Form *form) {
    check_stack();
    switch (form->kind) {
    case FORM_SYMBOL: return symbol_new(form->name);
    case FORM_GLOBAL:
        return global_reference_new(form->value ? form->value : (Module *)base_value("Core"),
                                    form->name);
    case FORM_LINE: return line_node_at(form->line, form->name);
    case FORM_NOTHING: return nothing_value;
    case FORM_QUOTED: {
        const Form *inner = form_argument(form, 0);
        return quote_node_new(inner->kind == FORM_CONSTANT ? constant_value(inner->constant)
                                                           : form_value(inner));
    }
    case FORM_CONSTANT: {
        Value *value = constant_value(form->constant);
        return is_code(value) ? quote_node_new(value) : value;
    }
    case FORM_COMPOUND: break;
    }
    ValueList arguments = {0};
    EACH (argument, form->arguments) PUSH(arguments, form_value(argument));
    return expression_new(form->name, arguments, form->origin);
}

Value *ast_to_expression(const Ast *node) { return form_value(ast_to_form(node)); }
