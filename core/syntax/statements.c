// Blocks, definitions, declarations and imports.
#include "core/syntax/convert.h"

static bool is_string(const Ast *node) {
    return ast_is_bare(node, AST_STRING) || ast_is_bare(node, AST_INTERPOLATION);
}

static bool can_be_documented(const Ast *node) {
    switch (node->kind) {
    case AST_FUNCTION:
    case AST_STRUCT:
    case AST_ABSTRACT:
    case AST_MODULE:
    case AST_CONST: return true;
    case AST_ASSIGN:
        return node->children.items[0]->kind == AST_NAME && !node->text && !node->flags;
    case AST_MACRO: return node->children.count && can_be_documented(LAST(node->children));
    default: return false;
    }
}

void append_statement(AstList *statements, Ast *statement) {
    Ast *above = statements->count ? LAST(*statements) : NULL;
    if (above && is_string(above) && !(above->flags & AST_SILENCED) &&
        can_be_documented(statement)) {
        Span span = above->span, end = {span.source, span.end, span.end};
        span.end = statement->span.end;
        if (span_line(statement->span) == span_line(end) + 1) {
            above->flags = 0;
            LAST(*statements) = AST(AST_DOCUMENTED, span, above, statement);
            return;
        }
    }
    PUSH(*statements, statement);
}

// The statements of a BLOCK from its child `first` on.
static Ast *convert_statements(Converter *converter, const Node *block, size_t first) {
    Ast *result = ast_new(AST_BLOCK, node_span(converter, block));
    for (size_t i = first; i < block->children.count; i++)
        if (block->children.items[i]->kind == RULE_EXPRESSION)
            append_statement(&result->children, convert(converter, block->children.items[i]));
    AstList statements = result->children;
    if (statements.count) {
        result->span.start = statements.items[0]->span.start;
        result->span.end = LAST(statements)->span.end;
    }
    return result;
}

// The grammar leaves an empty block out, so `node` may be the keyword after it.
static Ast *convert_body(Converter *converter, const Node *node) {
    return convert_statements(converter, node, 0);
}

// The variables on the line of `let` or `do` go to `out`, and the rest is the body.
static Ast *convert_bound_body(Converter *converter, const Node *block, AstList *out) {
    bool binds = block->kind == RULE_BLOCK && block->children.items[0]->kind == RULE_EXPRESSION;
    if (binds) convert_bindings(converter, block->children.items[0], out);
    return convert_statements(converter, block, binds);
}

static Ast *as_block(Ast *body) {
    return body->kind == AST_BLOCK ? body : AST(AST_BLOCK, body->span, body);
}

// What lies under `where` and a return type.
static const Ast *signature_core(const Ast *signature) {
    while (signature->kind == AST_WHERE) signature = signature->children.items[0];
    return signature->kind == AST_DECLARATION ? signature->children.items[0] : signature;
}

// In `f(x)::T where T` the `where` first binds to `T` alone, but it covers the signature.
static Ast *hoist_where(Ast *signature) {
    if (signature->kind != AST_DECLARATION || !ast_is_bare(LAST(signature->children), AST_WHERE))
        return signature;
    Ast *outermost = LAST(signature->children), *innermost = outermost;
    outermost->span.start = signature->span.start;
    while (ast_is_bare(innermost->children.items[0], AST_WHERE)) {
        innermost = innermost->children.items[0];
        innermost->span.start = signature->span.start;
    }
    LAST(signature->children) = innermost->children.items[0];
    signature->span.end = LAST(signature->children)->span.end;
    innermost->children.items[0] = signature;
    return outermost;
}

Ast *make_assignment(Ast *target, const Token *sign, Ast *value, Span span) {
    size_t updating = strlen(sign->name) - 1;
    const Ast *core = signature_core(target);
    if (!updating && !sign->dotted && core->kind == AST_CALL && !(core->flags & AST_DOTTED))
        return ast_flagged(AST(AST_FUNCTION, span, hoist_where(target), as_block(value)),
                           AST_OPERATOR);
    Ast *assignment = AST(AST_ASSIGN, span, target, value);
    if (updating) assignment->text = intern_bytes(sign->name, updating);
    return ast_flagged(assignment, sign->dotted ? AST_DOTTED : 0);
}

// `x`, `(x = 1)` and `(x; k = 1)` were read as values, before `->` showed them to be parameters.
static Ast *as_parameters(Ast *node) {
    if (node->kind == AST_TUPLE) return node;
    if (node->kind == AST_WHERE) {
        node->children.items[0] = as_parameters(node->children.items[0]);
        return node;
    }
    if (ast_is_bare(node, AST_DECLARATION) &&
        (node->children.items[0]->kind == AST_TUPLE ||
         (node->children.items[0]->flags & AST_PARENTHESIZED))) {
        node->children.items[0] = as_parameters(node->children.items[0]);
        return hoist_where(node);
    }
    node->flags &= ~AST_PARENTHESIZED;
    if (node->kind != AST_BLOCK || !node->children.count)
        return AST(AST_TUPLE, node->span, as_argument(node));
    Ast *keywords = ast_new(AST_PARAMETERS, node->span);
    for (size_t i = 1; i < node->children.count; i++)
        PUSH(keywords->children, as_argument(node->children.items[i]));
    return AST(AST_TUPLE, node->span, as_argument(node->children.items[0]), keywords);
}

Ast *make_lambda(Ast *parameters, Ast *body, Span span) {
    return AST(AST_LAMBDA, span, as_parameters(parameters), as_block(body));
}

Ast *convert_do_block(Converter *converter, const Node *block) {
    Ast *parameters = ast_new(AST_TUPLE, node_span(converter, block->children.items[0]));
    Ast *body = convert_bound_body(converter, block->children.items[1], &parameters->children);
    return AST(AST_LAMBDA, node_span(converter, block), parameters, body);
}

Ast *make_keyword_statement(Converter *converter, const Node *keyword, Ast *value, Span span) {
    if (node_is(keyword, "return")) return AST(AST_RETURN, span, value);
    if (node_is(keyword, "const")) {
        if (value->kind == AST_GLOBAL && value->children.count == 1)
            value = value->children.items[0];
        if (value->kind != AST_ASSIGN && value->kind != AST_NAME && value->kind != AST_DECLARATION)
            convert_fail(converter, span, "expected an assignment after `const`");
        return AST(AST_CONST, span, value);
    }
    if (node_is(keyword, "global") && value->kind == AST_CONST) return value;
    Ast *result = AST(node_is(keyword, "global") ? AST_GLOBAL : AST_LOCAL, span, value);
    if (value->kind == AST_TUPLE) result->children = value->children;
    return result;
}

// Built from the last branch back, since a long run of `elseif` must not recurse.
static Ast *convert_if(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    Ast *result = ast_new(AST_EMPTY, span);
    for (size_t i = compound->children.count; i-- > 0;) {
        Node *const *part = compound->children.items + i;
        span.start = part[0]->start;
        if (part[0]->kind == TOKEN_ELSE) result = convert_body(converter, part[1]);
        if (part[0]->kind == TOKEN_IF || part[0]->kind == TOKEN_ELSEIF)
            result = AST(AST_IF, span, convert(converter, part[1]),
                         convert_body(converter, part[2]), result);
    }
    return result;
}

static Ast *convert_try(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    Ast *result = ast_new(AST_TRY, span);
    for (int i = 0; i < 5; i++) PUSH(result->children, ast_new(AST_EMPTY, span));
    Ast **slots = result->children.items;
    for (Node *const *part = compound->children.items; part[0]->kind != TOKEN_END; part++) {
        switch (part[0]->kind) {
        case TOKEN_TRY: slots[0] = convert_body(converter, part[1]); break;
        case TOKEN_CAUGHT: slots[1] = convert(converter, part[0]); // fall through
        case TOKEN_CATCH: slots[2] = convert_body(converter, part[1]); break;
        case TOKEN_ELSE: slots[3] = convert_body(converter, part[1]); break;
        case TOKEN_FINALLY: slots[4] = convert_body(converter, part[1]); break;
        default: break;
        }
    }
    return result;
}

static Ast *make_function(Converter *converter, Ast *signature, Ast *body, Span span) {
    const Ast *core = signature_core(signature);
    if (core->kind == AST_CALL) return AST(AST_FUNCTION, span, hoist_where(signature), body);
    if (core->kind == AST_TUPLE || ((core->flags | signature->flags) & AST_PARENTHESIZED) ||
        converter->source->text[signature->span.start] == '(')
        return make_lambda(signature, body, span);
    if (body->children.count || (signature->kind != AST_NAME && signature->kind != AST_FIELD))
        convert_fail(converter, signature->span,
                     "expected a signature such as `f(x)` after `function`");
    return AST(AST_FUNCTION, span, signature, ast_new(AST_EMPTY, span));
}

// Fields have no documentation of their own here, so their strings are dropped.
static Ast *make_struct(Ast *header, Ast *body, Span span) {
    Ast *fields = ast_new(AST_BLOCK, body->span);
    EACH (item, body->children) {
        if (item->kind == AST_DOCUMENTED) item = LAST(item->children);
        if (!is_string(item)) PUSH(fields->children, item);
    }
    return AST(AST_STRUCT, span, header, fields);
}

static Ast *convert_headed(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    Node *const *parts = compound->children.items;
    if (node_is(compound, "for")) {
        Ast *loop = AST(AST_FOR, span, convert_body(converter, parts[2]));
        convert_iterations(converter, parts[1], &loop->children);
        return loop;
    }
    Ast *header = convert(converter, parts[1]), *body = convert_body(converter, parts[2]);
    if (node_is(compound, "while")) return AST(AST_WHILE, span, header, body);
    if (node_is(compound, "function")) return make_function(converter, header, body, span);
    if (node_is(compound, "struct")) return make_struct(header, body, span);
    if (node_is(compound, "mutable"))
        return ast_flagged(make_struct(header, body, span), AST_MUTABLE);
    if (node_is(compound, "module")) {
        if (header->kind != AST_NAME)
            convert_fail(converter, header->span, "expected the module's name");
        return AST(AST_MODULE, span, header, body);
    }
    if (body->children.count) convert_fail(converter, body->span, "an abstract type has no fields");
    return AST(AST_ABSTRACT, span, header);
}

static const char *refused_construct(const Node *compound) {
    if (node_is(compound, "macro")) return "macro definitions";
    if (node_is(compound, "quote")) return "quoted expressions";
    return node_is(compound, "primitive") ? "primitive types" : "bare modules";
}

Ast *convert_compound(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    switch (compound->token->kind) {
    case TOKEN_IF: return convert_if(converter, compound);
    case TOKEN_TRY: return convert_try(converter, compound);
    case TOKEN_HEADED: return convert_headed(converter, compound);
    case TOKEN_BEGIN: {
        Ast *block = convert_body(converter, compound->children.items[1]);
        block->span = span;
        return block;
    }
    case TOKEN_LET: {
        Ast *let = AST(AST_LET, span, NULL);
        Ast *body = convert_bound_body(converter, compound->children.items[1], &let->children);
        let->children.items[0] = body;
        return let;
    }
    default: return ast_with_text(AST_UNSUPPORTED, span, intern(refused_construct(compound)));
    }
}

// ..A.b as c
static Ast *convert_path(Converter *converter, const Node *node) {
    Ast *path = ast_new(AST_PATH, node_span(converter, node));
    bool renames = false;
    EACH (part, node->children) {
        if (part->kind == TOKEN_AS) renames = true;
        else if (renames) path->text = part->token->name;
        else if (part->kind == TOKEN_NAME) PUSH(path->children, convert(converter, part));
        else if (!path->children.count) path->bits++;
    }
    return path;
}

Ast *convert_imports(Converter *converter, const Node *imports) {
    // `public` only tells readers what they may rely on.
    if (node_is(imports, "public")) return ast_new(AST_EXPORT, node_span(converter, imports));
    AstKind kind = node_is(imports, "using") ? AST_USING : AST_IMPORT;
    Ast *result =
        ast_new(node_is(imports, "export") ? AST_EXPORT : kind, node_span(converter, imports));
    EACH (part, imports->children) {
        if (part->kind == TOKEN_COLON) result->flags |= AST_SELECTIVE;
        if (part->kind != RULE_PATH) continue;
        bool exports = result->kind == AST_EXPORT;
        if (exports && (part->children.count > 1 || result->flags))
            convert_fail(converter, node_span(converter, part), "`export` takes plain names");
        PUSH(result->children,
             exports ? convert(converter, part->children.items[0]) : convert_path(converter, part));
    }
    return result;
}
