// `using`, `import`, `export` and `public`.
#include "core/syntax/forms/form.h"
#include "core/syntax/parser/convert.h"

// a    $a    (a)
static Ast *convert_imported(Converter *converter, const Node *node) {
    Ast *name = convert(converter, LAST(node->children));
    for (size_t i = node->children.count - 1; i-- > 0;)
        name = make_prefixed(converter, node->children.items[i], name, node->end);
    if (name->kind == AST_SYMBOL) name->kind = AST_NAME;
    if (!ast_may_be_name(name) || name->text == intern("."))
        convert_fail(converter, name->span, "expected a name");
    return name;
}

// ..A.b as c
static Ast *convert_path(Converter *converter, const Node *node) {
    Ast *path = ast_new(AST_PATH, node_span(converter, node));
    EACH (part, node->children) {
        if (part->kind == RULE_IMPORTED) PUSH(path->children, convert_imported(converter, part));
        if (part->kind == TOKEN_DOT && !path->children.count) path->bits++;
        if (part->kind != TOKEN_AS) continue;
        Ast *name = convert_imported(converter, LAST(node->children));
        if (name->kind != AST_NAME)
            return ast_form("as", path->span, AST(AST_FORM, path->span, path, name)->children);
        path->text = name->text;
        break;
    }
    return path;
}

// `export a, b`, and `public a, b`, which only tells readers what they may rely on.
static Ast *convert_exports(Converter *converter, const Node *exports) {
    Ast *result = ast_new(AST_EXPORT, node_span(converter, exports));
    EACH (part, exports->children) {
        if (part->kind == TOKEN_COLON || part->children.count > 1)
            convert_fail(converter, node_span(converter, part),
                         format("`%s` takes plain names", exports->token->name));
        if (part->kind == RULE_PATH)
            PUSH(result->children, convert_imported(converter, part->children.items[0]));
    }
    return node_is(exports, "export") ? result : ast_form("public", result->span, result->children);
}

Ast *convert_imports(Converter *converter, const Node *imports) {
    if (node_is(imports, "export") || node_is(imports, "public"))
        return convert_exports(converter, imports);
    AstKind kind = node_is(imports, "using") ? AST_USING : AST_IMPORT;
    Ast *result = ast_new(kind, node_span(converter, imports));
    EACH (part, imports->children) {
        if (part->kind == TOKEN_COLON) result->flags |= AST_SELECTIVE;
        if (part->kind == RULE_PATH) PUSH(result->children, convert_path(converter, part));
    }
    EACH (path, result->children) // `import a as $b` has no node of its own
        if (path->kind != AST_PATH) return ast_from_form(ast_to_form(result));
    return result;
}
