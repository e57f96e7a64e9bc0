// fusion-break: an operator without a dot, next to another loop.
#include "core/syntax/spelling.h"
#include "introspect/findings/arrays/review.h"

// In `a * b * x`, the operand from which on the products are of arrays.
static size_t first_array(const Operation *operation) {
    size_t index = 1;
    while (!is_array_type(operation->call.items[index]->type)) index++;
    return index;
}

size_t julia_loops(const Operation *operator) {
    bool are_dense = operation_calls(operator, "+");
    for (size_t i = 1; i < operator->call.count; i++)
        are_dense &= type_is_array(operator->call.items[i]->type);
    if (are_dense || operator->call.count == 2) return 1;
    return operator->call.count -(first_array(operator) > 2 ? first_array(operator) : 2);
}

size_t loop_count(const Review *review, const Formula *formula) {
    size_t count = 0;
    EACH (part, formula->parts)
        count += is_undotted(review, part) ? julia_loops(part) : !operation_is_dot(part);
    return count;
}

static bool is_sparse(Type *type) {
    if (is_base_type(type, "Adjoint") || is_base_type(type, "Transpose"))
        return type->is_concrete && is_sparse(LAST(type->parameters));
    return is_base_type(type, "SparseMatrixCSC");
}

// `S + A` is dense, but `S .+ A` is sparse and takes several times as long.
static bool adds_sparse_to_dense(const Review *review, const Formula *formula) {
    EACH (part, formula->parts)
        EACH (operand, part->call)
            if (is_sparse(operand->type) && is_undotted(review, part) &&
                is_plain_array(part->result->type))
                return true;
    return false;
}

// A row vector stays one under `+`, but not under `.+`. And a dot would join the loop of a dot that
// stretches the result.
bool can_dot_root(const Review *review, const Formula *formula) {
    const Operation *root = formula->root;
    if (adds_sparse_to_dense(review, formula)) return false;
    return !is_undotted(review, root) ||
           (!is_a(root->result, "RowVector") && !(root->user && operation_is_dot(root->user)));
}

bool breaks_fusion(const Review *review, const Formula *formula) {
    return loop_count(review, formula) > 1 && can_dot_root(review, formula);
}

// Of the `#= … =#` at the text, in which others may nest.
static uint32_t comment_length(const char *text) {
    uint32_t length = 2;
    for (int depth = 1; depth && text[length];) {
        int change = !strncmp(text + length, "#=", 2) - !strncmp(text + length, "=#", 2);
        depth += change;
        length += change ? 2 : 1;
    }
    return length;
}

// Past blanks and comments, and the parentheses that close an operand.
static uint32_t skip_closers(const Source *source, uint32_t position) {
    for (;;) {
        const char *text = source->text + position;
        if (strncmp(text, "#=", 2) == 0) position += comment_length(text);
        else if (*text == '#') position += (uint32_t)strcspn(text, "\n");
        else if (*text && strchr(" \t\r\n)", *text)) position++;
        else return position;
    }
}

Span sign_after(const Ast *operand) {
    Source *source = operand->span.source;
    uint32_t start = skip_closers(source, operand->span.end);
    int32_t code = 0;
    return (Span){source, start, start + (uint32_t)read_character(source->text + start, &code)};
}

static bool is_tight(Span sign) { return !strchr(" \t\n", sign.source->text[sign.start - 1]); }

void dot_assignment(const Ast *assignment, Edits *edits) {
    Span sign = sign_after(child(assignment, 0));
    sign.end += assignment->text != NULL;
    replace(edits, sign, format(is_tight(sign) ? " .%s " : ".%s", span_text(sign)));
}

// `y ./ 2x` is `y ./ (2 .* x)`.
static void dot_juxtaposition(const Review *review, const Ast *node, Edits *edits) {
    const Ast *outer = parent_of(review, node);
    bool is_summand = outer && outer->children.count > 2 &&
                      (ast_is_name(child(outer, 0), "+") || ast_is_name(child(outer, 0), "-"));
    bool needs_parentheses = outer && outer->kind == AST_CALL && outer->flags & AST_OPERATOR &&
                             !(node->flags & AST_PARENTHESIZED) && !is_summand;
    Source *source = node->span.source;
    uint32_t joint = child(node, 1)->span.end;
    joint += (uint32_t)strspn(source->text + joint, ")");
    const char *factor = span_text((Span){source, node->span.start, joint});
    if (child(node, 1)->kind == AST_LITERAL) {
        replace(edits, (Span){source, node->span.start, joint},
                format("%s%s .* ", needs_parentheses ? "(" : "", factor));
    } else {
        if (needs_parentheses) add_insertion(edits, source, node->span.start, "(");
        add_insertion(edits, source, joint, " .* ");
    }
    if (needs_parentheses) add_insertion(edits, source, node->span.end, ")");
}

// `x += y` makes a new array, and so does `x = x .+ y`.
static void spell_out_update(const Review *review, const Ast *node, Edits *edits) {
    // Among arguments, or in a tuple, `x = …` would name a keyword or a field.
    const Ast *outer = parent_of(review, node);
    bool is_item = outer && (outer->kind == AST_CALL || outer->kind == AST_TUPLE ||
                             outer->kind == AST_INDEX || outer->kind == AST_VECTOR);
    const Ast *value = child(node, 1);
    Span sign = sign_after(child(node, 0));
    sign.end++;
    sign.end += (uint32_t)strspn(sign.source->text + sign.end, " \t");
    bool is_product = value->kind == AST_CALL &&
                      (ast_is_name(child(value, 0), "*") || ast_is_name(child(value, 0), "/"));
    bool is_closed = value->kind == AST_NAME || value->kind == AST_LITERAL ||
                     value->kind == AST_INDEX || value->kind == AST_FIELD ||
                     value->flags & AST_PARENTHESIZED ||
                     (value->kind == AST_CALL && !(value->flags & AST_OPERATOR));
    bool needs_parentheses = !is_closed && !(is_product && strchr("+-", node->text[0]));
    if (is_item) add_insertion(edits, sign.source, node->span.start, "begin ");
    replace(edits, sign,
            format("= %s .%s %s", span_text(child(node, 0)->span), node->text,
                   needs_parentheses ? "(" : ""));
    if (needs_parentheses || is_item)
        add_insertion(edits, sign.source, node->span.end,
                      format("%s%s", needs_parentheses ? ")" : "", is_item ? " end" : ""));
}

static bool is_infix(const Ast *node) {
    return node->flags & AST_OPERATOR && !(node->flags & AST_JUXTAPOSED) &&
           node->children.count > 2;
}

static size_t first_sign(const Operation *operator) {
    return first_array(operator) > 2 ? first_array(operator) - 1 : 1;
}

static Span place_of_sign(const Ast *node, const Operation *operator) {
    if (node->kind == AST_ASSIGN) {
        Span sign = sign_after(child(node, 0));
        return (Span){sign.source, sign.start, sign.end + 1};
    }
    if (node->flags & AST_JUXTAPOSED) return node->span;
    return is_infix(node) ? sign_after(child(node, first_sign(operator))) : child(node, 0)->span;
}

static void dot_call(const Ast *node, const Operation *operator, Edits * edits) {
    const Ast *callee = child(node, 0);
    if (is_infix(node)) {
        for (size_t i = first_sign(operator); i + 1 < node->children.count; i++) {
            Span sign = sign_after(child(node, i));
            replace(edits, sign, format(is_tight(sign) ? " .%s " : ".%s", span_text(sign)));
        }
    } else if (callee->kind == AST_NAME && operator_named(callee->text).length &&
               !(callee->flags & AST_PARENTHESIZED)) {
        replace(edits, callee->span, format(".%s", span_text(callee->span)));
    } else {
        uint32_t end = callee->span.end;
        add_insertion(edits, callee->span.source,
                      end + (uint32_t)strspn(callee->span.source->text + end, ")"), ".");
    }
}

// A macro may use its argument many times.
static bool is_written_earlier(const Review *review, const Formula *formula, size_t index) {
    Span span = formula->parts.items[index]->span;
    for (size_t i = 0; i < index; i++) {
        const Operation *earlier = formula->parts.items[i];
        if (is_undotted(review, earlier) && span_contains(earlier->span, span) &&
            span_contains(span, earlier->span))
            return true;
    }
    return false;
}

void add_dots(Review *review, const Formula *formula, bool is_in_place, Edits *edits) {
    // Inner parts come first, since their parentheses close first.
    for (size_t i = formula->parts.count; i-- > 0;) {
        const Operation *part = formula->parts.items[i];
        const Ast *node = node_of(review, part);
        if (!is_undotted(review, part) || is_written_earlier(review, formula, i)) continue;
        if (node->kind == AST_ASSIGN && is_in_place && !i) dot_assignment(node, edits);
        else if (node->kind == AST_ASSIGN) spell_out_update(review, node, edits);
        else if (node->flags & AST_JUXTAPOSED) dot_juxtaposition(review, node, edits);
        else dot_call(node, part, edits);
    }
}

static bool is_call(const Ast *node) {
    return node->kind == AST_CALL && !(node->flags & AST_OPERATOR);
}

// An update that is spelled out evaluates its target twice.
bool updates_are_simple(const Review *review, const Formula *formula) {
    EACH (part, formula->parts) {
        const Ast *node = is_undotted(review, part) ? node_of(review, part) : NULL;
        if (node && node->kind == AST_ASSIGN && (part_index || holds_node(child(node, 0), is_call)))
            return false;
    }
    return true;
}

static const char *break_message(const Review *review, const Formula *formula,
                                 const Operation *operator, size_t others) {
    const char *sign = node_of(review, operator)->flags & AST_JUXTAPOSED
                           ? "this product"
                           : format("`%s`", library_function(operator));
    size_t spare = loop_count(review, formula) - 1;
    const char *arrays =
        spare == 1 ? format("a temporary array%s", bytes_remark(operator))
                   : format("a temporary array%s and %zu more", bytes_remark(operator), spare - 1);
    return format("%s %s no dot, so Julia makes %s", sign,
                  others ? format("and %zu more have", others) : "has", arrays);
}

// The outermost sign is the finding's place, and the others are related.
Finding *fusion_break(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    if (!formula || !breaks_fusion(review, formula) || updates_slice(review, formula)) return NULL;
    Operations signs = {0};
    EACH (part, formula->parts)
        if (is_undotted(review, part)) PUSH(signs, part);
    assert(signs.count);
    const Operation *first = signs.items[0];
    Finding *finding =
        draft("fusion-break", operation, first, place_of_sign(node_of(review, first), first),
              break_message(review, formula, first, signs.count - 1));
    EACH (sign, signs)
        if (sign_index)
            add_related(finding, place_of_sign(node_of(review, sign), sign), "has no dot either");
    // Apart, a division runs in vectors, which makes up for its array beside a call.
    size_t spared = loop_count(review, formula) - 1;
    EACH (sign, signs) spared -= spared && operation_calls(sign, "/") && has_costly_dot(formula);
    bool is_in_place =
        node_of(review, operation)->kind == AST_ASSIGN && can_update_in_place(review, formula);
    // An update in place is weighed against its own loop alone.
    if (!is_in_place || has_costly_dot(formula))
        excuse_if_hidden(review, finding, (double)(spared + is_in_place) * time_to_make(first));
    excuse_if_too_long(formula, finding);
    // Their operators skip the zeros, which one loop with a dense operand would not.
    EACH (sign, signs)
        if (involves_matrix_kinds(sign->result->type)) finding->severity = NOTE;
    add_dots(review, formula, is_in_place, &finding->edits);
    finding->is_safe = can_fuse(review, formula, operation_calls(operation, "materialize!")) &&
                       updates_are_simple(review, formula);
    return finding;
}
