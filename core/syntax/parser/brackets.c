// What brackets hold: arguments, tuples, blocks, arrays and generators.
#include "core/syntax/parser/convert.h"

typedef struct {
    size_t elements, commas, semicolons, gaps; // a gap is a space or a line break
} Census;

static bool is_element(const Node *node) {
    return node->kind == RULE_EXPRESSION || node->kind == RULE_GENERATOR;
}

static Census count_contents(const Node *brackets) {
    Census census = {0};
    EACH (child, brackets->children) {
        census.elements += is_element(child);
        census.commas += child->kind == TOKEN_COMMA;
        census.semicolons += child->kind == TOKEN_SEMICOLON;
        census.gaps += child->kind == TOKEN_SPACE || child->kind == TOKEN_NEWLINE;
    }
    return census;
}

bool holds_arguments(const Node *brackets) {
    const Node *first = brackets->children.items[1];
    Census census = count_contents(brackets);
    if (!census.elements) return census.semicolons < 2;
    if (!is_element(first) || census.commas) return true;
    return LAST(first->children)->kind == TOKEN_POSTFIX && node_is(LAST(first->children), "...");
}

Ast *as_argument(Ast *item) {
    bool is_assignment = item->kind == AST_ASSIGN && !item->text && !(item->flags & AST_DOTTED);
    bool is_definition = item->kind == AST_FUNCTION && item->flags & AST_OPERATOR;
    return is_assignment || is_definition ? ast_of(AST_KEYWORD, item->span, item->children.items, 2)
                                          : item;
}

// Whether `k = v` is a keyword in this list, before its `;` or after.
static bool takes_keywords(const Ast *list, bool after_semicolon) {
    return list->kind == AST_CALL || list->kind == AST_TUPLE ||
           list->kind == (after_semicolon ? AST_MACRO : AST_INDEX);
}

// a, b; c, d
Ast *append_items(Converter *converter, Ast *list, const Node *brackets) {
    Ast *target = list;
    bool after_element = false;
    EACH (child, brackets->children) {
        Span span = node_span(converter, child);
        if (is_element(child)) {
            Ast *item = convert(converter, child);
            PUSH(target->children, takes_keywords(list, target != list) ? as_argument(item) : item);
        } else if (child->kind == TOKEN_COMMA && !after_element) {
            convert_fail(converter, span, "expected a value before this comma");
        } else if (child->kind == TOKEN_SPACE || child->kind == TOKEN_NEWLINE) {
            convert_fail(converter, span,
                         "expected a comma: commas and spaces cannot both separate items");
        } else if (child->kind == TOKEN_SEMICOLON) {
            span.end = brackets->end - 1;
            PUSH(target->children, ast_new(AST_PARAMETERS, span));
            target = LAST(target->children);
        }
        after_element = is_element(child);
    }
    return list;
}

// (a)    (a; b)    (a, b)
static Ast *convert_round(Converter *converter, const Node *brackets) {
    Span span = node_span(converter, brackets);
    if (brackets->children.count == 3 && is_element(brackets->children.items[1]))
        return ast_flagged(convert(converter, brackets->children.items[1]), AST_PARENTHESIZED);
    if (holds_arguments(brackets))
        return append_items(converter, ast_new(AST_TUPLE, span), brackets);
    Ast *block = ast_new(AST_BLOCK, (Span){span.source, span.start + 1, span.end - 1});
    EACH (child, brackets->children)
        if (is_element(child)) PUSH(block->children, convert(converter, child));
    return ast_flagged(block, AST_PARENTHESIZED | AST_IMPLIED);
}

// An element of a concatenation, and how it is joined to the next: the count of semicolons.
typedef struct {
    Ast *value;
    uint32_t join;
} Piece;

typedef LIST(Piece) PieceList;

static bool ends_line(const Converter *converter, const Node *node) {
    const char *after = converter->source->text + node->end;
    after += strspn(after, " \t\r");
    return *after == '\n' || *after == '#';
}

static uint32_t read_join(Converter *converter, const Node *separator, bool has_spaces) {
    if (separator->kind != TOKEN_SEMICOLON) return separator->kind == TOKEN_NEWLINE;
    uint32_t count = separator->end - separator->start;
    Span span = node_span(converter, separator);
    if (count > 32) convert_fail(converter, span, "an array's rank is limited to 32");
    if (count != 2 || !has_spaces) return count;
    if (ends_line(converter, separator)) return 0; // the row goes on
    convert_fail(converter, span, "spaces and `;;` cannot both join the items of one array");
}

static PieceList read_pieces(Converter *converter, const Node *brackets) {
    bool has_spaces = false, after_element = false;
    EACH (child, brackets->children) has_spaces |= child->kind == TOKEN_SPACE;
    PieceList pieces = {0};
    for (size_t i = 1; i + 1 < brackets->children.count; i++) {
        const Node *child = brackets->children.items[i];
        if (is_element(child)) PUSH(pieces, ((Piece){convert(converter, child), 0}));
        else if (after_element) LAST(pieces).join = read_join(converter, child, has_spaces);
        else
            convert_fail(converter, node_span(converter, child),
                         "expected a value before this `;`");
        after_element = is_element(child);
    }
    return pieces;
}

static uint32_t loosest_join(const Piece *pieces, size_t count) {
    uint32_t loosest = 0;
    for (size_t i = 0; i < count; i++)
        if (pieces[i].join > loosest) loosest = pieces[i].join;
    return loosest;
}

static Ast *join_pieces(Ast *type, const Piece *pieces, size_t count, uint32_t join, Span span) {
    Ast *result = AST(AST_CONCATENATION, span, type);
    result->bits = join;
    for (size_t first = 0, last = 0; last < count; last++) {
        if (last + 1 < count && pieces[last].join != join) continue;
        Ast *item = pieces[first].value;
        if (last > first) {
            Span row = {span.source, item->span.start, pieces[last].value->span.end};
            item = join_pieces(ast_new(AST_EMPTY, row), pieces + first, last - first + 1,
                               loosest_join(pieces + first, last - first), row);
            item->flags |= AST_ROW;
        }
        PUSH(result->children, item);
        first = last + 1;
    }
    return result;
}

// [a, b]    [a b; c d]    [a for a in b], each perhaps after a value
static Ast *convert_square(Converter *converter, Ast *value, const Node *brackets, Span span) {
    Census census = count_contents(brackets);
    Ast *type = value ? value : ast_new(AST_EMPTY, span);
    const Node *first = brackets->children.items[1];
    if (first->kind == RULE_GENERATOR && brackets->children.count == 3)
        return AST(AST_COMPREHENSION, span, type, convert(converter, first));
    if (census.commas || census.gaps + census.semicolons == 0)
        return append_items(
            converter, value ? AST(AST_INDEX, span, value) : ast_new(AST_VECTOR, span), brackets);
    if (census.elements == 0 && census.semicolons == 1)
        return join_pieces(type, NULL, 0, read_join(converter, first, false), span);
    PieceList pieces = read_pieces(converter, brackets);
    return join_pieces(type, pieces.items, pieces.count, loosest_join(pieces.items, pieces.count),
                       span);
}

void lead_with_parameters(AstList *items) {
    if (!items->count || LAST(*items)->kind != AST_PARAMETERS) return;
    Ast *parameters = items->items[--items->count];
    ast_insert(items, 0, parameters);
}

// The `Expr` of `{a b}` holds a row, and that of `{a; b}` holds the items.
static Ast *convert_braces(Converter *converter, const Node *brackets, Span span) {
    Ast *list = convert_square(converter, NULL, brackets, span);
    lead_with_parameters(&list->children);
    if (list->kind == AST_VECTOR) return ast_form("braces", span, list->children);
    bool is_joined = list->kind == AST_CONCATENATION;
    Ast *result = ast_form(is_joined ? "bracescat" : "braces", span, (AstList){0});
    if (is_joined && list->bits != 1) PUSH(result->children, ast_flagged(list, AST_ROW));
    else
        for (size_t i = 1; i < list->children.count; i++)
            PUSH(result->children, list->children.items[i]);
    return result;
}

Ast *convert_brackets(Converter *converter, const Node *brackets) {
    Span span = node_span(converter, brackets);
    if (node_is(brackets, "(")) return convert_round(converter, brackets);
    if (node_is(brackets, "[")) return convert_square(converter, NULL, brackets, span);
    return convert_braces(converter, brackets, span);
}

Ast *convert_suffix(Converter *converter, Ast *value, const Node *brackets, Span span) {
    if (node_is(brackets, "[")) return convert_square(converter, value, brackets, span);
    if (node_is(brackets, "{"))
        return append_items(converter, AST(AST_CURLY, span, value), brackets);
    Ast *call = AST(AST_CALL, span, value);
    if (brackets->token->dotted) {
        call->flags = AST_DOTTED;
    } else if (value->kind == AST_NAME && (value->flags & AST_DOTTED)) { // (.+)(x, y) fuses too
        call->flags = AST_DOTTED | AST_IMPLIED;
        value->flags &= ~AST_DOTTED;
    }
    return append_items(converter, call, brackets);
}

// body for i in a, j in b if filter
Ast *convert_generator(Converter *converter, const Node *generator) {
    Ast *body = convert(converter, generator->children.items[0]);
    Ast *result = AST(AST_GENERATOR, node_span(converter, generator), body);
    EACH (child, generator->children) {
        if (child->kind != RULE_CLAUSE) continue;
        Span span = node_span(converter, child);
        bool filters = child->children.count > 2;
        Ast *clause =
            AST(AST_CLAUSE, span,
                filters ? convert(converter, LAST(child->children)) : ast_new(AST_EMPTY, span));
        convert_iterations(converter, child->children.items[1], &clause->children);
        PUSH(result->children, clause);
    }
    return result;
}
