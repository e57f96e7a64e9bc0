// Folds the grammar's flat chain of operands and operators into a tree, by Julia's precedence.
#include "core/syntax/parser/convert.h"
#include "core/syntax/spelling.h"

enum { RECURSION_LIMIT = 3 * NESTING_LIMIT }; // a level of nesting passes `descend` at most thrice

typedef struct {
    Converter *converter;
    Node *const *next, *const *end;
    bool stops_at_comma, stops_at_where;
} Chain;

static Ast *fold(Chain *chain, Precedence loosest);
static Ast *fold_juxtaposition(Chain *chain);

static Chain chain_of(Converter *converter, const Node *expression) {
    Node *const *items = expression->children.items;
    return (Chain){converter, items, items + expression->children.count, false, false};
}

static const Node *take(Chain *chain) { return *chain->next++; }

static bool at(const Chain *chain, Syntax kind) {
    return chain->next < chain->end && (*chain->next)->kind == kind;
}

static bool at_apostrophe(const Chain *chain) {
    return at(chain, TOKEN_POSTFIX) && *(*chain->next)->token->name == '\'';
}

static uint32_t position(const Chain *chain) { return (*chain->next)->start; }

static Span since(const Chain *chain, uint32_t start) {
    return (Span){chain->converter->source, start, chain->next[-1]->end};
}

// The precedence of the operator that comes next.
static Precedence upcoming(const Chain *chain) {
    if (at(chain, RULE_CONSEQUENT)) return PRECEDENCE_CONDITIONAL;
    Precedence found = PRECEDENCE_NONE;
    if (at(chain, TOKEN_INFIX)) found = (*chain->next)->token->precedence;
    if (at(chain, TOKEN_POSTFIX))
        found = node_is(*chain->next, ",") ? PRECEDENCE_COMMA : PRECEDENCE_RANGE;
    bool stops = (found == PRECEDENCE_COMMA && chain->stops_at_comma) ||
                 (found == PRECEDENCE_WHERE && chain->stops_at_where);
    return stops ? PRECEDENCE_NONE : found;
}

static void descend(Chain *chain) {
    if (++chain->converter->depth > RECURSION_LIMIT)
        convert_fail(chain->converter, node_span(chain->converter, *chain->next), NESTING_MESSAGE);
}

static Ast *ascend(Chain *chain, Ast *result) {
    chain->converter->depth--;
    return result;
}

static unsigned dot_flag(const Node *node) { return node->token->dotted ? AST_DOTTED : 0; }

static Ast *plain_name(const Converter *converter, const Node *node) {
    return ast_with_text(AST_NAME, node_span(converter, node), node->token->name);
}

static Ast *operator_call(const Chain *chain, const Node *sign, Ast *operand, uint32_t start) {
    Ast *call = AST(AST_CALL, since(chain, start), plain_name(chain->converter, sign), operand);
    return ast_flagged(call, AST_OPERATOR | dot_flag(sign));
}

static Ast *binary_call(const Chain *chain, const Node *sign, Ast *left, Ast *right,
                        uint32_t start) {
    Ast *call = operator_call(chain, sign, left, start);
    PUSH(call->children, right);
    return call;
}

static Ast *fold_without_commas(Chain *chain, Precedence loosest) {
    bool outer = chain->stops_at_comma;
    chain->stops_at_comma = true;
    Ast *result = fold(chain, loosest);
    chain->stops_at_comma = outer;
    return result;
}

// f(x) do y ... end
static Ast *attach_do_block(Converter *converter, Ast *call, const Node *block, Span span) {
    bool is_macro = ast_is_bare(call, AST_MACRO);
    if (!(is_macro || ast_is_bare(call, AST_CALL)) || call->flags & (AST_OPERATOR | AST_DO))
        convert_fail(converter, node_span(converter, block->children.items[0]),
                     "`do` must follow a call");
    ast_insert(&call->children, !is_macro, convert_do_block(converter, block));
    call->span = span;
    return ast_flagged(call, AST_DO);
}

// :a    :3.0    :(a + b)
static Ast *make_quote(Ast *code, Span span) {
    if (code->kind == AST_NAME && !(code->flags & AST_DOTTED))
        return ast_with_text(AST_SYMBOL, span, code->text);
    bool is_constant =
        code->kind == AST_STRING || (code->kind == AST_LITERAL && code->literal != LITERAL_BOOL);
    if (!is_constant || code->flags & AST_QUOTED) return AST(AST_QUOTE, span, code);
    return ast_flagged(code, AST_QUOTED);
}

Ast *make_prefixed(Converter *converter, const Node *sign, Ast *operand, uint32_t end) {
    Span span = {converter->source, sign->start, end};
    if (node_is(sign, "$")) return AST(AST_DOLLAR, span, operand);
    if (node_is(sign, ":")) return make_quote(operand, span);
    convert_fail(converter, node_span(converter, sign), "expected a name");
}

// a.b    a.:+    a.$b    A.@m x
static Ast *make_field(Converter *converter, Ast *value, const Node *field, Span span) {
    const Node *last = LAST(field->children);
    Ast *name = last->kind == TOKEN_SYMBOL ? plain_name(converter, last) : convert(converter, last);
    if (field->children.count > 2)
        name = make_prefixed(converter, field->children.items[1], name, last->end);
    if (name->kind == AST_SYMBOL) name->kind = AST_NAME;
    if (ast_is_bare(name, AST_MACRO) && !(name->callee->flags & AST_IMPLIED))
        return qualify_macro_call(value, name, span);
    Ast *result = AST(AST_FIELD, span, value, name);
    if (name->kind == AST_NAME || name->kind == AST_DOLLAR) return result;
    if (name->kind != AST_QUOTE) name->flags |= AST_QUOTED;
    return ast_form(".", span, result->children);
}

// a(x)  a[i]  a{T}  a.b  a'
static Ast *fold_suffixes(Chain *chain, Ast *value, uint32_t start) {
    Converter *converter = chain->converter;
    while (at(chain, RULE_SUFFIX) || at(chain, RULE_FIELD) || at(chain, RULE_DO_BLOCK) ||
           at_apostrophe(chain)) {
        const Node *suffix = take(chain);
        Span span = since(chain, start);
        switch (suffix->kind) {
        case RULE_SUFFIX: value = convert_suffix(converter, value, suffix, span); break;
        case RULE_DO_BLOCK: value = attach_do_block(converter, value, suffix, span); break;
        case RULE_FIELD: value = make_field(converter, value, suffix, span); break;
        default: value = operator_call(chain, suffix, value, start);
        }
    }
    return value;
}

// `-(a, b)` is a call, and `-(a)` applies a prefix operator.
static bool at_operator_call(const Chain *chain) {
    const Node *sign = chain->next[0], *operand = chain->next[1];
    bool is_function = is_unary_function(operator_named(sign->token->name));
    if (!is_function || operand->kind != RULE_BRACKETS || operand->start != sign->end) return false;
    return node_is(operand, "{") || (node_is(operand, "(") && holds_arguments(operand));
}

// `-2` is a number, and `-2^2` is `-(2^2)`.
static bool at_signed_number(const Chain *chain) {
    const Node *sign = chain->next[0], *operand = chain->next[1];
    if (operand->kind != TOKEN_NUMBER || operand->start != sign->end || sign->token->dotted)
        return false;
    const char *digits = span_text(node_span(chain->converter, operand));
    bool is_unsigned = strpbrk(digits, "xob") && !strpbrk(digits, "pP");
    if (is_unsigned && node_is(sign, "-")) return false;
    Chain after = *chain;
    after.next += 2;
    if (at(&after, RULE_SUFFIX)) return false;
    return (node_is(sign, "-") || node_is(sign, "+")) && upcoming(&after) != PRECEDENCE_POWER;
}

static bool at_quoting_prefix(const Chain *chain) {
    return node_is(*chain->next, "$") || node_is(*chain->next, ":");
}

static Ast *fold_atom(Chain *chain) {
    Converter *converter = chain->converter;
    uint32_t start = position(chain);
    if (!at(chain, TOKEN_PREFIX)) return convert(converter, take(chain));
    if (at_signed_number(chain)) {
        chain->next += 2;
        return convert_number(converter, since(chain, start));
    }
    if (at_operator_call(chain)) {
        Ast *callee = convert(converter, take(chain));
        const Node *arguments = take(chain);
        Ast *call = convert_suffix(converter, callee, arguments, since(chain, start));
        return ast_flagged(call, strchr(callee->text, ':') ? AST_OPERATOR : 0);
    }
    if (!at_quoting_prefix(chain))
        convert_fail(converter, node_span(converter, *chain->next),
                     "put this operand in parentheses");
    descend(chain);
    const Node *sign = take(chain);
    Ast *operand = ascend(chain, fold_atom(chain));
    return make_prefixed(converter, sign, operand, since(chain, start).end);
}

static Ast *fold_wheres(Chain *chain, Ast *body, uint32_t start);

static bool at_tight_prefix(const Chain *chain) {
    return at(chain, TOKEN_PREFIX) && (node_is(*chain->next, "::") || node_is(*chain->next, "&"));
}

// f(x)    ::T    &x
static Ast *fold_call(Chain *chain) {
    uint32_t start = position(chain);
    if (!at_tight_prefix(chain)) return fold_suffixes(chain, fold_atom(chain), start);
    descend(chain);
    bool declares = node_is(take(chain), "::");
    uint32_t operand_start = position(chain);
    Ast *operand = ascend(chain, fold_wheres(chain, fold_call(chain), operand_start));
    Span span = since(chain, start);
    if (declares) return AST(AST_DECLARATION, span, ast_new(AST_EMPTY, span), operand);
    return ast_form("&", span, AST(AST_FORM, span, operand)->children);
}

// body where T    body where {T, S}
static Ast *fold_wheres(Chain *chain, Ast *body, uint32_t start) {
    while (upcoming(chain) == PRECEDENCE_WHERE) {
        take(chain);
        body = AST(AST_WHERE, body->span, body);
        if (at(chain, RULE_BRACKETS) && node_is(*chain->next, "{")) {
            Ast *braces = convert(chain->converter, take(chain));
            if (braces->text != intern("braces")) PUSH(body->children, braces);
            else
                EACH (variable, braces->children) PUSH(body->children, variable);
        } else {
            chain->stops_at_where = true;
            Ast *variable = fold(chain, PRECEDENCE_COMPARISON);
            chain->stops_at_where = false;
            PUSH(body->children, variable);
        }
        body->span = since(chain, start);
    }
    return body;
}

// x::T    x -> body    x ^ y
static Ast *fold_power(Chain *chain) {
    uint32_t start = position(chain);
    Ast *left = fold_call(chain);
    while (upcoming(chain) == PRECEDENCE_DECLARATION) {
        take(chain);
        uint32_t type_start = position(chain);
        Ast *type = fold_wheres(chain, fold_call(chain), type_start);
        left = AST(AST_DECLARATION, since(chain, start), left, type);
    }
    if (upcoming(chain) == PRECEDENCE_LAMBDA) {
        take(chain);
        Ast *body = fold_without_commas(chain, PRECEDENCE_ASSIGNMENT);
        return make_lambda(left, body, since(chain, start));
    }
    if (upcoming(chain) != PRECEDENCE_POWER) return left;
    const Node *sign = take(chain);
    return binary_call(chain, sign, left, fold_juxtaposition(chain), start);
}

static Ast *fold_unary(Chain *chain);

static Ast *fold_prefixed(Chain *chain) {
    uint32_t start = position(chain);
    const Node *sign = take(chain);
    if (measure_name(sign->token->name)) {
        bool outer = chain->stops_at_comma;
        chain->stops_at_comma = false; // `c ? a : return b, c` returns both
        Ast *value = fold(chain, PRECEDENCE_ASSIGNMENT);
        chain->stops_at_comma = outer;
        return make_keyword_statement(sign, value, since(chain, start));
    }
    // `<:` and `>:` take in a `where`.
    Ast *operand =
        strchr(sign->token->name, ':') ? fold(chain, PRECEDENCE_WHERE) : fold_unary(chain);
    return operator_call(chain, sign, operand, start);
}

static Ast *fold_unary(Chain *chain) {
    descend(chain);
    bool prefixed = at(chain, TOKEN_PREFIX) && !at_quoting_prefix(chain) &&
                    !at_tight_prefix(chain) && !at_signed_number(chain) && !at_operator_call(chain);
    return ascend(chain, prefixed ? fold_prefixed(chain) : fold_power(chain));
}

// 2x    x'y
static Ast *fold_juxtaposition(Chain *chain) {
    uint32_t start = position(chain);
    Ast *first = fold_unary(chain);
    if (upcoming(chain) != PRECEDENCE_JUXTAPOSITION) return first;
    Ast *product = operator_call(chain, *chain->next, first, start);
    while (upcoming(chain) == PRECEDENCE_JUXTAPOSITION) {
        take(chain);
        PUSH(product->children, fold_unary(chain));
    }
    product->span = since(chain, start);
    return ast_flagged(product, AST_JUXTAPOSED);
}

// a, b
static Ast *fold_tuple(Chain *chain, Ast *first, uint32_t start) {
    Ast *tuple = AST(AST_TUPLE, first->span, as_argument(first));
    while (upcoming(chain) == PRECEDENCE_COMMA && take(chain)->kind == TOKEN_INFIX)
        PUSH(tuple->children, as_argument(fold(chain, PRECEDENCE_PAIR)));
    tuple->span = since(chain, start);
    return tuple;
}

// a ? b : c
static Ast *fold_conditional(Chain *chain, Ast *condition, uint32_t start) {
    Ast *consequent = convert(chain->converter, take(chain)->children.items[1]);
    Ast *alternative = fold_without_commas(chain, PRECEDENCE_ASSIGNMENT);
    Ast *result = AST(AST_IF, since(chain, start), condition, consequent, alternative);
    return ast_flagged(result, AST_OPERATOR);
}

// a < b <= c
static Ast *fold_comparison(Chain *chain, Ast *first, uint32_t start) {
    const Node *sign = *chain->next;
    Ast *result = AST(AST_COMPARISON, first->span, first);
    while (upcoming(chain) == PRECEDENCE_COMPARISON) {
        PUSH(result->children, convert(chain->converter, take(chain)));
        PUSH(result->children, fold(chain, PRECEDENCE_PIPE_LEFT));
    }
    if (result->children.count == 3)
        return binary_call(chain, sign, first, LAST(result->children), start);
    result->span = since(chain, start);
    return result;
}

static Ast *fold_binary(Chain *chain, Ast *left, uint32_t start) {
    const Node *sign = take(chain);
    Precedence precedence = sign->token->precedence;
    Precedence tighter = associates_right(precedence) ? precedence : precedence + 1;
    Ast *right = fold(chain, tighter);
    Span span = since(chain, start);
    if (precedence == PRECEDENCE_DOCUMENT) return AST(AST_DOCUMENTED, span, left, right);
    if (precedence == PRECEDENCE_AND || precedence == PRECEDENCE_OR) {
        AstKind kind = precedence == PRECEDENCE_AND ? AST_AND : AST_OR;
        return ast_flagged(AST(kind, span, left, right), dot_flag(sign));
    }
    if (precedence == PRECEDENCE_ASSIGNMENT && !node_is(sign, "~"))
        return make_assignment(left, sign->token, right, span);
    Ast *call = binary_call(chain, sign, left, right, start);
    size_t most = dot_flag(sign) ? 2 : most_operands(sign->token->name);
    while (call->children.count <= most && upcoming(chain) == precedence &&
           node_is(*chain->next, sign->token->name) && !dot_flag(*chain->next)) {
        take(chain);
        PUSH(call->children, fold(chain, tighter));
    }
    call->span = since(chain, start);
    return call;
}

static Ast *fold_operator(Chain *chain, Ast *left, uint32_t start) {
    switch (upcoming(chain)) {
    case PRECEDENCE_COMMA: return fold_tuple(chain, left, start);
    case PRECEDENCE_CONDITIONAL: return fold_conditional(chain, left, start);
    case PRECEDENCE_COMPARISON: return fold_comparison(chain, left, start);
    case PRECEDENCE_WHERE: return fold_wheres(chain, left, start);
    default:
        if (at(chain, TOKEN_INFIX)) return fold_binary(chain, left, start);
        take(chain);
        return AST(AST_SPLAT, since(chain, start), left);
    }
}

static Ast *fold(Chain *chain, Precedence loosest) {
    descend(chain);
    uint32_t start = position(chain);
    Ast *left = fold_juxtaposition(chain);
    while (upcoming(chain) >= loosest && upcoming(chain) <= PRECEDENCE_WHERE)
        left = fold_operator(chain, left, start);
    return ascend(chain, left);
}

static void require_end(const Chain *chain) {
    if (chain->next == chain->end) return;
    convert_fail(chain->converter, node_span(chain->converter, *chain->next),
                 "this cannot follow what is before it: add parentheses");
}

static bool take_comma(Chain *chain) {
    bool found = at(chain, TOKEN_INFIX) && node_is(*chain->next, ",");
    if (found) take(chain);
    else require_end(chain);
    return found;
}

void convert_bindings(Converter *converter, const Node *expression, AstList *out) {
    Chain chain = chain_of(converter, expression);
    do PUSH(*out, fold_without_commas(&chain, PRECEDENCE_ASSIGNMENT));
    while (take_comma(&chain));
}

// i in a, j = b
void convert_iterations(Converter *converter, const Node *expression, AstList *out) {
    Chain chain = chain_of(converter, expression);
    do {
        uint32_t start = position(&chain);
        bool is_outer = at(&chain, TOKEN_PREFIX) && node_is(*chain.next, "outer");
        if (is_outer) take(&chain);
        Ast *target = fold(&chain, PRECEDENCE_PIPE_LEFT);
        const Node *sign = at(&chain, TOKEN_INFIX) ? take(&chain) : NULL;
        if (!sign || dot_flag(sign) ||
            !(node_is(sign, "in") || node_is(sign, "=") || node_is(sign, "∈")))
            convert_fail(converter, since(&chain, start),
                         "expected `in` after the loop's variable");
        Ast *iterable = fold(&chain, PRECEDENCE_PAIR);
        Ast *iteration = AST(AST_ITERATION, since(&chain, start), target, iterable);
        PUSH(*out, ast_flagged(iteration, is_outer ? AST_OUTER : 0));
    } while (take_comma(&chain));
}

static Ast *convert_word(const Node *word, Span span) {
    if (node_is(word, "return")) return AST(AST_RETURN, span, ast_new(AST_EMPTY, span));
    if (node_is(word, "break")) return ast_new(AST_BREAK, span);
    if (node_is(word, "continue")) return ast_new(AST_CONTINUE, span);
    return ast_boolean(node_is(word, "true"), span);
}

static Ast *convert_expression(Converter *converter, const Node *expression) {
    Chain chain = chain_of(converter, expression);
    Ast *result = fold(&chain, PRECEDENCE_DOCUMENT);
    require_end(&chain);
    return result;
}

Ast *convert(Converter *converter, const Node *node) {
    Span span = node_span(converter, node);
    switch (node->kind) {
    case RULE_EXPRESSION: return convert_expression(converter, node);
    case RULE_BRACKETS: return convert_brackets(converter, node);
    case RULE_GENERATOR: return convert_generator(converter, node);
    case RULE_STRING: return convert_string(converter, node);
    case RULE_COMPOUND: return convert_compound(converter, node);
    case RULE_IMPORTS: return convert_imports(converter, node);
    case RULE_MACRO_CALL: return convert_macro_call(converter, node);
    case TOKEN_NUMBER: return convert_number(converter, span);
    case TOKEN_CHARACTER: return convert_character(converter, span);
    case TOKEN_WORD: return convert_word(node, span);
    case TOKEN_SYMBOL:
        if (node_is(node, "true") || node_is(node, "false"))
            return AST(AST_QUOTE, span, convert_word(node, span));
        return ast_with_text(AST_SYMBOL, span, node->token->name);
    default: return ast_flagged(plain_name(converter, node), dot_flag(node));
    }
}
