// Blocks, definitions and declarations.
#include "core/syntax/parser/convert.h"

static bool is_string(const Ast *node) {
    return (ast_is_bare(node, AST_STRING) && !(node->flags & AST_QUOTED)) ||
           ast_is_bare(node, AST_INTERPOLATION);
}

// The `@doc text` with which a node ends, or NULL.
static Ast *open_doc_macro(Ast *node) {
    if (!ast_is_bare(node, AST_MACRO) || !node->children.count) return NULL;
    if (LAST(node->children)->span.end != node->span.end) return NULL;
    bool is_open = node->text == intern("doc") && node->children.count == 1;
    return is_open ? node : open_doc_macro(LAST(node->children));
}

bool awaits_subject(Ast *statement) {
    return !(statement->flags & AST_SILENCED) &&
           (is_string(statement) || open_doc_macro(statement));
}

static bool is_on_next_line(const Ast *above, const Ast *statement) {
    Span end = {above->span.source, above->span.end, above->span.end};
    return span_line(statement->span) == span_line(end) + 1;
}

void append_statement(AstList *statements, Ast *statement, bool documents) {
    Ast *above = statements->count ? LAST(*statements) : NULL;
    if (!above || !awaits_subject(above) || (is_string(above) && !documents) ||
        !is_on_next_line(above, statement)) {
        PUSH(*statements, statement);
        return;
    }
    above->flags &= ~AST_ENDS_LINE;
    Span span = {above->span.source, above->span.start, statement->span.end};
    if (is_string(above)) {
        LAST(*statements) = AST(AST_DOCUMENTED, span, above, statement);
        return;
    }
    Ast *call = open_doc_macro(above);
    PUSH(call->children, statement);
    for (; above != statement; above = LAST(above->children)) above->span.end = span.end;
}

// The statements of a BLOCK from its child `first` on.
static Ast *convert_statements(Converter *converter, const Node *block, size_t first,
                               bool documents) {
    Ast *result = ast_new(AST_BLOCK, node_span(converter, block));
    for (size_t i = first; i < block->children.count; i++) {
        if (block->children.items[i]->kind != RULE_EXPRESSION) continue;
        Ast *statement = convert(converter, block->children.items[i]);
        bool after_semicolon = i >= 2 && block->children.items[i - 2]->kind == TOKEN_SEMICOLON;
        if (after_semicolon) PUSH(result->children, statement);
        else append_statement(&result->children, statement, documents);
    }
    AstList statements = result->children;
    if (statements.count) {
        result->span.start = statements.items[0]->span.start;
        result->span.end = LAST(statements)->span.end;
    }
    return result;
}

// The grammar leaves an empty block out, so `node` may be the keyword after it.
static Ast *convert_body(Converter *converter, const Node *node) {
    return convert_statements(converter, node, 0, false);
}

// The variables on the line of `let`, `do` or `catch` go to `out`, and the rest is the body.
static Ast *convert_bound_body(Converter *converter, const Node *block, AstList *out) {
    bool binds = block->kind == RULE_BLOCK && block->children.items[0]->kind == RULE_EXPRESSION;
    if (binds) convert_bindings(converter, block->children.items[0], out);
    return convert_statements(converter, block, binds ? 1 : 0, false);
}

static Ast *as_block(Ast *body) {
    return body->kind == AST_BLOCK ? body
                                   : ast_flagged(AST(AST_BLOCK, body->span, body), AST_IMPLIED);
}

// In `function f(x)::T where T` the `where` first binds to `T` alone, but it covers the signature.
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
    if (!updating && !sign->dotted && ast_is_signature(target))
        return ast_flagged(AST(AST_FUNCTION, span, target, as_block(value)), AST_OPERATOR);
    // `.+(a, b) = c` has the shape of a definition, though it is none.
    if (!updating && !sign->dotted && target->kind == AST_CALL && target->flags & AST_IMPLIED)
        value = AST(AST_BLOCK, value->span, value);
    Ast *assignment = AST(AST_ASSIGN, span, target, value);
    if (sign->name[updating] != '=' || sign->name == intern(":="))
        return ast_form(format("%s%s", sign->dotted ? "." : "", sign->name), span,
                        assignment->children);
    if (updating) assignment->text = intern_bytes(sign->name, updating);
    return ast_flagged(assignment, sign->dotted ? AST_DOTTED : 0);
}

// `x`, `(x = 1)` and `(x; k = 1)` were read as values, before they showed to be parameters.
static Ast *as_parameters(Ast *node, bool is_long_form) {
    if (node->kind == AST_TUPLE) return node;
    if (node->kind == AST_WHERE || (is_long_form && ast_is_bare(node, AST_DECLARATION))) {
        node->children.items[0] = as_parameters(node->children.items[0], is_long_form);
        return hoist_where(node);
    }
    node->flags &= ~AST_PARENTHESIZED;
    Ast *tuple = ast_flagged(ast_new(AST_TUPLE, node->span),
                             !is_long_form || node->kind == AST_SPLAT ? AST_IMPLIED : 0);
    if (node->kind != AST_BLOCK || !node->children.count) {
        if (node->kind != AST_BLOCK) PUSH(tuple->children, as_argument(node));
        return tuple;
    }
    Ast *keywords = ast_new(AST_PARAMETERS, node->span);
    for (size_t i = 1; i < node->children.count; i++)
        PUSH(keywords->children, as_argument(node->children.items[i]));
    PUSH(tuple->children, as_argument(node->children.items[0]));
    PUSH(tuple->children, keywords);
    return tuple;
}

Ast *make_lambda(Ast *parameters, Ast *body, Span span) {
    return AST(AST_LAMBDA, span, as_parameters(parameters, false), as_block(body));
}

Ast *convert_do_block(Converter *converter, const Node *block) {
    Ast *parameters = ast_new(AST_TUPLE, node_span(converter, block->children.items[0]));
    Ast *body = convert_bound_body(converter, block->children.items[1], &parameters->children);
    EACH (item, parameters->children) parameters->children.items[item_index] = as_argument(item);
    return AST(AST_LAMBDA, node_span(converter, block), parameters, body);
}

Ast *make_keyword_statement(const Node *keyword, Ast *value, Span span) {
    if (node_is(keyword, "return")) return AST(AST_RETURN, span, value);
    if (node_is(keyword, "const")) return AST(AST_CONST, span, value);
    if (value->kind == AST_CONST) { // `global const x = 1` is `const global x = 1`
        Ast *inner = value->children.items[0];
        return AST(AST_CONST, span, make_keyword_statement(keyword, inner, inner->span));
    }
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
        if (part[0]->kind == TOKEN_ELSEIF) result->flags |= AST_ELSEIF;
    }
    return result;
}

// Fills in the variable and the body.
static void convert_catch(Converter *converter, const Node *block, Ast **slots) {
    AstList variables = {0};
    slots[1] = convert_bound_body(converter, block, &variables);
    EACH (variable, variables) {
        if (variable_index || !ast_may_be_name(variable))
            convert_fail(converter, variable->span,
                         "expected a variable after `catch`: put `;` before a statement");
        slots[0] = variable;
    }
}

static Ast *convert_try(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    Ast *result = ast_new(AST_TRY, span);
    for (int i = 0; i < 5; i++) PUSH(result->children, ast_new(AST_EMPTY, span));
    Ast **slots = result->children.items;
    for (Node *const *part = compound->children.items; part[0]->kind != TOKEN_END; part++) {
        switch (part[0]->kind) {
        case TOKEN_TRY: slots[0] = convert_body(converter, part[1]); break;
        case TOKEN_CATCH: convert_catch(converter, part[1], slots + 1); break;
        case TOKEN_ELSE: slots[3] = convert_body(converter, part[1]); break;
        case TOKEN_FINALLY: slots[4] = convert_body(converter, part[1]); break;
        default: break;
        }
    }
    return result;
}

static Ast *make_function(Converter *converter, AstKind kind, Ast *signature, Ast *body,
                          Span span) {
    const Ast *core = ast_signature_core(signature);
    if (core->kind == AST_CALL || core->kind == AST_MACRO)
        return AST(kind, span, hoist_where(signature), body);
    bool is_anonymous = core->kind == AST_TUPLE ||
                        ((core->flags | signature->flags) & AST_PARENTHESIZED) ||
                        converter->source->text[signature->span.start] == '(';
    if (kind == AST_FUNCTION && is_anonymous)
        return ast_flagged(AST(AST_LAMBDA, span, as_parameters(signature, true), body),
                           AST_LONG_FORM);
    if (body->children.count || !(ast_may_be_name(signature) || signature->kind == AST_FIELD))
        convert_fail(converter, signature->span,
                     format("expected a signature such as `f(x)` after `%s`",
                            kind == AST_FUNCTION ? "function" : "macro"));
    return AST(kind, span, signature, ast_new(AST_EMPTY, span));
}

// A field's docstring stays an item of its own.
static Ast *make_struct(Ast *header, Ast *body, Span span) {
    Ast *fields = ast_new(AST_BLOCK, body->span);
    EACH (item, body->children) {
        if (item->kind == AST_DOCUMENTED) PUSH(fields->children, item->children.items[0]);
        PUSH(fields->children, item->kind == AST_DOCUMENTED ? LAST(item->children) : item);
    }
    return AST(AST_STRUCT, span, header, fields);
}

static Ast *convert_module(Converter *converter, const Node *compound) {
    Ast *name = convert(converter, compound->children.items[1]);
    if (!ast_may_be_name(name)) convert_fail(converter, name->span, "expected the module's name");
    Ast *body = convert_statements(converter, compound->children.items[2], 0, true);
    return ast_flagged(AST(AST_MODULE, node_span(converter, compound), name, body),
                       node_is(compound, "module") ? 0 : AST_BARE);
}

static Ast *convert_headed(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    Node *const *parts = compound->children.items;
    if (node_is(compound, "module") || node_is(compound, "baremodule"))
        return convert_module(converter, compound);
    if (node_is(compound, "for")) {
        Ast *loop = AST(AST_FOR, span, convert_body(converter, parts[2]));
        convert_iterations(converter, parts[1], &loop->children);
        return loop;
    }
    Ast *header = convert(converter, parts[1]), *body = convert_body(converter, parts[2]);
    if (node_is(compound, "while")) return AST(AST_WHILE, span, header, body);
    if (node_is(compound, "function"))
        return make_function(converter, AST_FUNCTION, header, body, span);
    if (node_is(compound, "macro"))
        return make_function(converter, AST_MACRO_DEFINITION, header, body, span);
    if (node_is(compound, "struct")) return make_struct(header, body, span);
    if (node_is(compound, "mutable"))
        return ast_flagged(make_struct(header, body, span), AST_MUTABLE);
    if (node_is(compound, "primitive")) {
        if (body->children.count != 1)
            convert_fail(converter, header->span, "expected the number of bits after this");
        ast_insert(&body->children, 0, header);
        return ast_form("primitive", span, body->children);
    }
    if (body->children.count) convert_fail(converter, body->span, "an abstract type has no fields");
    return AST(AST_ABSTRACT, span, header);
}

Ast *convert_compound(Converter *converter, const Node *compound) {
    Span span = node_span(converter, compound);
    switch (compound->token->kind) {
    case TOKEN_IF: return convert_if(converter, compound);
    case TOKEN_TRY: return convert_try(converter, compound);
    case TOKEN_HEADED: return convert_headed(converter, compound);
    case TOKEN_LET: {
        Ast *let = AST(AST_LET, span, NULL);
        Ast *body = convert_bound_body(converter, compound->children.items[1], &let->children);
        let->children.items[0] = body;
        return let;
    }
    default: {
        Ast *block = convert_statements(converter, compound->children.items[1], 0, true);
        block->span = span;
        return node_is(compound, "quote") ? AST(AST_QUOTE, span, block) : block;
    }
    }
}
