// From a form to a tree: leaves, escapes, and the choice of a reader by the head.
#include "core/syntax/forms/reader.h"
#include "core/syntax/parse.h"

#include <string.h>

Ast *made_from(const Form *form, Ast *node) {
    bool has_origin = node && form->origin && form->kind == FORM_COMPOUND; // as only an `Expr` has
    return has_origin ? ast_with_origin(node, form->origin) : node;
}

const Form *form_unescaped(const Form *form) {
    while (form_is_of(form, "escape", 1)) form = form_argument(form, 0);
    return form;
}

const Form *form_opened(const Form *form) {
    if (!form_is_of(form, "escape", 1)) return form;
    syntax_poll();
    const Form *inner = form_opened(form_argument(form, 0));
    if (inner->kind == FORM_SYMBOL || form_is(inner, "escape")) return form;
    if (inner->kind != FORM_COMPOUND) return inner;
    Form *result = duplicate(inner, sizeof *inner);
    result->arguments = (FormList){0};
    EACH (argument, inner->arguments)
        PUSH(result->arguments, argument->kind == FORM_LINE ? argument : FORM("escape", argument));
    return result;
}

bool may_be_name(const Form *form) {
    form = form_unescaped(form);
    return form->kind == FORM_SYMBOL || form->kind == FORM_GLOBAL || form_is_of(form, "$", 1);
}

Ast *with_read_arguments(Ast *node, const Form *form, size_t first) {
    for (size_t i = first; i < form_count(form); i++) PUSH(node->children, part(form, i));
    return node;
}

Ast *with_read_items(Ast *node, const Form *form, size_t first) {
    bool has_parameters = first < form_count(form) &&
                          form_is(form_unescaped(form_argument(form, first)), "parameters");
    with_read_arguments(node, form, first + has_parameters);
    if (has_parameters) PUSH(node->children, part(form, first));
    return node;
}

static Ast *read_symbol(Name name) {
    Operator found = *name == '.' ? operator_named(name) : (Operator){0};
    if (!found.dotted || found.syntactic) return ast_with_text(AST_NAME, NOWHERE, name);
    return ast_flagged(ast_with_text(AST_NAME, NOWHERE, found.name), AST_DOTTED);
}

Ast *copy_with_flags(const Ast *node, unsigned set, unsigned cleared) {
    Ast *copy = duplicate(node, sizeof *node);
    copy->flags = (copy->flags & ~cleared) | set;
    return copy;
}

static Ast *read_quoted(const Form *form) {
    const Form *inner = form_argument(form, 0);
    if (inner->kind == FORM_SYMBOL) return ast_with_text(AST_SYMBOL, NOWHERE, inner->name);
    if (inner->constant && inner->constant->flags & AST_QUOTED) return (Ast *)inner->constant;
    if (inner->constant || !form->value)
        return copy_with_flags(ast_from_form(inner), AST_QUOTED, 0);
    return NEW(Ast, .kind = AST_VALUE, .flags = AST_QUOTED, .value = form->value);
}

static Ast *read_plain(const PlainNode *plain, const Form *form) {
    if (form_count(form) < plain->fewest || form_count(form) > plain->most) return NULL;
    Ast *node = ast_new(plain->kind, NOWHERE);
    switch (plain->kind) {
    case AST_CURLY:
    case AST_INDEX: return with_read_items(MADE(plain->kind, part(form, 0)), form, 1);
    case AST_PARAMETERS:
    case AST_VECTOR: return with_read_items(node, form, 0);
    case AST_RETURN:
        if (form_argument(form, 0)->kind == FORM_NOTHING) return MADE(AST_RETURN, absent());
        break;
    case AST_EXPORT:
        EACH (name, form->arguments)
            if (!may_be_name(name)) return NULL;
        break;
    default: break;
    }
    return with_read_arguments(node, form, 0);
}

static const struct {
    const char *head;
    Reader *read;
} readers[] = {
    {"call", read_call},
    {"block", read_block},
    {"toplevel", read_block},
    {".", read_dot},
    {"macrocall", read_macro_call},
    {"do", read_do},
    {"comparison", read_comparison},
    {"&&", read_short_circuit},
    {"||", read_short_circuit},
    {".&&", read_short_circuit},
    {".||", read_short_circuit},
    {"::", read_declaration},
    {"tuple", read_tuple},
    {"row", read_concatenation},
    {"nrow", read_concatenation},
    {"hcat", read_concatenation},
    {"vcat", read_concatenation},
    {"ncat", read_concatenation},
    {"typed_hcat", read_concatenation},
    {"typed_vcat", read_concatenation},
    {"typed_ncat", read_concatenation},
    {"generator", read_generator},
    {"flatten", read_generator},
    {"comprehension", read_comprehension},
    {"typed_comprehension", read_comprehension},
    {"if", read_if},
    {"elseif", read_if},
    {"for", read_for},
    {"let", read_let},
    {"try", read_try},
    {"->", read_lambda},
    {"function", read_definition},
    {"macro", read_definition},
    {"struct", read_container},
    {"module", read_container},
    {"using", read_imports},
    {"import", read_imports},
};

static Reader *reader_of(Name head) {
    for (size_t i = 0; i < COUNT(readers); i++)
        if (strcmp(head, readers[i].head) == 0) return readers[i].read;
    return is_head_operator(head) ? read_head_operator : NULL;
}

bool ast_is_malformed(const Ast *node) {
    return node->kind == AST_FORM &&
           (reader_of(node->text) || plain_node(node->text) || node->text == intern("="));
}

static Ast *read_compound(const Form *form) {
    Reader *read = reader_of(form->name);
    if (read) return read(form);
    const PlainNode *plain = plain_node(form->name);
    if (plain) return read_plain(plain, form);
    Operator sign = operator_named(form->name);
    return sign.precedence == PRECEDENCE_ASSIGNMENT ? read_assignment(form, sign) : NULL;
}

static Ast *read_form(const Form *form) {
    switch (form->kind) {
    case FORM_COMPOUND: {
        Ast *node = read_compound(form);
        return node ? node
                    : with_read_arguments(ast_form(form->name, NOWHERE, (AstList){0}), form, 0);
    }
    case FORM_SYMBOL: return read_symbol(form->name);
    case FORM_QUOTED: return read_quoted(form);
    case FORM_GLOBAL: {
        Ast *name = read_symbol(form->name);
        name->value = form->value;
        return ast_flagged(name, form->value ? 0 : AST_IMPLIED);
    }
    case FORM_CONSTANT: return (Ast *)form->constant;
    default: return form->value ? NEW(Ast, .kind = AST_VALUE, .value = form->value) : absent();
    }
}

Ast *ast_from_form(const Form *form) {
    syntax_poll();
    return made_from(form, read_form(form));
}
