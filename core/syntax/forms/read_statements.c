// Reads blocks, definitions and imports from their forms.
#include "core/syntax/forms/reader.h"
#include "core/syntax/parse.h"

#include <string.h>

static bool is_false(const Form *form) {
    return form_is_literal(form_unescaped(form), LITERAL_BOOL) &&
           !form_unescaped(form)->constant->bits;
}

Ast *read_block(const Form *form) {
    Ast *block = ast_new(form_is(form, "block") ? AST_BLOCK : AST_TOPLEVEL, NOWHERE);
    FormList statements = form_without_lines(form);
    EACH (statement, statements) PUSH(block->children, ast_from_form(statement));
    return block;
}

Ast *read_if(const Form *form) {
    if (form_count(form) != 2 && form_count(form) != 3) return NULL;
    bool continues = form_is(form, "elseif");
    const Form *condition = form_argument(form, 0);
    if (continues && form_is(condition, "block") && form_without_lines(condition).count == 1)
        condition = form_without_lines(condition).items[0];
    Ast *node = MADE(AST_IF, ast_from_form(condition), part(form, 1),
                     form_count(form) == 3 ? part(form, 2) : absent());
    return ast_flagged(node, continues ? AST_ELSEIF : 0);
}

// The statements of a block, or else the one form.
static FormList listed(const Form *form) {
    if (form_is(form_unescaped(form), "block")) return form_without_lines(form_opened(form));
    return FORM("block", (Form *)form)->arguments;
}

Ast *read_for(const Form *form) {
    if (form_count(form) != 2) return NULL;
    FormList iterations = listed(form_argument(form, 0));
    if (!are_iterations(iterations, 0)) return NULL;
    return with_iterations(MADE(AST_FOR, part(form, 1)), iterations, 0);
}

Ast *read_let(const Form *form) {
    if (form_count(form) != 2) return NULL;
    Ast *let = MADE(AST_LET, part(form, 1));
    FormList bindings = listed(form_argument(form, 0));
    EACH (binding, bindings) PUSH(let->children, ast_from_form(binding));
    return let;
}

static Ast *optional_part(const Form *form, size_t index) {
    return index >= form_count(form) || is_false(form_argument(form, index)) ? absent()
                                                                             : part(form, index);
}

Ast *read_try(const Form *form) {
    if (form_count(form) < 3 || form_count(form) > 5) return NULL;
    if (!is_false(form_argument(form, 1)) && !may_be_name(form_argument(form, 1))) return NULL;
    return MADE(AST_TRY, part(form, 0), optional_part(form, 1), optional_part(form, 2),
                optional_part(form, 4), optional_part(form, 3));
}

// What lies under `where` and a return type.
static const Form *signature_core(const Form *form) {
    form = form_unescaped(form);
    while (form_is(form, "where") && form_count(form))
        form = form_unescaped(form_argument(form, 0));
    return form_is_of(form, "::", 2) ? form_unescaped(form_argument(form, 0)) : form;
}

// x    (x, y)    (x; k)    (x::T) where T
static Ast *read_parameters(const Form *form, bool is_long_form) {
    syntax_poll();
    const Form *bare = form_unescaped(form);
    if (form_is(bare, "tuple")) return ast_from_form(form_opened(form));
    if (form_is(bare, "where") && form_count(bare)) {
        form = form_opened(form);
        Ast *inner = read_parameters(form_argument(form, 0), is_long_form);
        return made_from(form, with_read_arguments(MADE(AST_WHERE, inner), form, 1));
    }
    if (is_long_form && form_is(bare, "::") && form_is(signature_core(bare), "tuple"))
        return ast_from_form(form_opened(form));
    FormList items = listed(form);
    Ast *tuple = ast_flagged(ast_new(AST_TUPLE, NOWHERE), AST_IMPLIED);
    if (items.count) PUSH(tuple->children, read_tuple_item(items.items[0]));
    if (!form_is(bare, "block") || !items.count) return tuple;
    PUSH(tuple->children, ast_new(AST_PARAMETERS, NOWHERE));
    for (size_t i = 1; i < items.count; i++)
        PUSH(LAST(tuple->children)->children, read_tuple_item(items.items[i]));
    return made_from(bare, tuple);
}

Ast *read_lambda(const Form *form) {
    if (form_count(form) != 2) return NULL;
    bool is_long_form = form_is(form, "function");
    Ast *parameters = read_parameters(form_argument(form, 0), is_long_form);
    return ast_flagged(MADE(AST_LAMBDA, parameters, part(form, 1)),
                       is_long_form ? AST_LONG_FORM : 0);
}

Ast *read_definition(const Form *form) {
    if (form_count(form) != 1 && form_count(form) != 2) return NULL;
    AstKind kind = form_is(form, "macro") ? AST_MACRO_DEFINITION : AST_FUNCTION;
    const Form *signature = form_argument(form, 0), *core = signature_core(signature);
    if (form_count(form) == 1) {
        bool is_named = may_be_name(signature) || form_is_of(form_unescaped(signature), ".", 2);
        return is_named ? MADE(kind, part(form, 0), absent()) : NULL;
    }
    bool is_anonymous = form_is(core, "tuple") || form_is(core, "...") || form_is(core, "block");
    if (kind == AST_FUNCTION && is_anonymous) return read_lambda(form);
    return core->kind == FORM_COMPOUND ? MADE(kind, part(form, 0), part(form, 1)) : NULL;
}

Ast *read_assignment(const Form *form, Operator sign) {
    size_t updating = strlen(sign.name) - 1;
    if (form_count(form) != 2 || sign.name[updating] != '=' || sign.name == intern(":="))
        return NULL;
    Ast *node = MADE(AST_ASSIGN, part(form, 0), part(form, 1));
    if (!updating && !sign.dotted && ast_is_signature(node->children.items[0])) {
        node->kind = AST_FUNCTION;
        return ast_flagged(node, AST_OPERATOR);
    }
    if (updating) node->text = intern_bytes(sign.name, updating);
    return ast_flagged(node, sign.dotted ? AST_DOTTED : 0);
}

// A `struct` or `module`: a Bool, a header and a block.
Ast *read_container(const Form *form) {
    if (form_count(form) != 3 || !form_is_literal(opened_argument(form, 0), LITERAL_BOOL))
        return NULL;
    const Form *body = opened_argument(form, 2);
    bool is_struct = form_is(form, "struct"), is_set = !is_false(form_argument(form, 0));
    if (!form_is(body, "block") || !(is_struct || may_be_name(form_argument(form, 1)))) return NULL;
    Ast *node = MADE(is_struct ? AST_STRUCT : AST_MODULE, part(form, 1), ast_from_form(body));
    if (is_struct) return ast_flagged(node, is_set ? AST_MUTABLE : 0);
    return ast_flagged(node, is_set ? 0 : AST_BARE);
}

// ..A.b as c
static Ast *read_path(const Form *whole) {
    bool renames = form_is_of(whole, "as", 2);
    const Form *form = renames ? opened_argument(whole, 0) : whole;
    const Form *new_name = renames ? form_unescaped(form_argument(whole, 1)) : NULL;
    if (!form_is(form, ".") || (new_name && new_name->kind != FORM_SYMBOL)) return NULL;
    Ast *path = ast_with_text(AST_PATH, NOWHERE, new_name ? new_name->name : NULL);
    EACH (name, form->arguments) {
        if (!may_be_name(name)) return NULL;
        if (!path->children.count && form_is_symbol(form_unescaped(name), ".")) path->bits++;
        else PUSH(path->children, ast_from_form(name));
    }
    return path->children.count ? made_from(whole, path) : NULL;
}

Ast *read_imports(const Form *form) {
    Ast *node = ast_new(form_is(form, "using") ? AST_USING : AST_IMPORT, NOWHERE);
    if (form_count(form) == 1 && form_is(opened_argument(form, 0), ":")) {
        node->flags = AST_SELECTIVE;
        form = opened_argument(form, 0);
    }
    EACH (item, form->arguments) {
        PUSH(node->children, read_path(form_opened(item)));
        if (!LAST(node->children)) return NULL;
    }
    return node;
}
