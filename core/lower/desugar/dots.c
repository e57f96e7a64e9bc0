// Dots are ordinary calls, and nested dots fuse since only the outermost is materialised.
//
//     y .= f.(x) .+ 1  =>  materialize!(y, broadcasted(+, broadcasted(f, x), 1))
//
// Each `broadcasted` carries a Site, which says where its parts were written.
#include "core/lower/desugar/desugar.h"

static Construct *lazy_operand(const Context *context, Ast *node, Site *site);

static bool is_dotted_name(const Ast *node) {
    return node->kind == AST_NAME && node->flags & AST_DOTTED;
}

bool is_dotted(const Ast *node) {
    switch (node->kind) {
    case AST_CALL: return node->flags & AST_DOTTED || is_dotted_name(child(node, 0));
    case AST_AND:
    case AST_OR: return node->flags & AST_DOTTED;
    case AST_COMPARISON:
        for (size_t i = 1; i < node->children.count; i += 2)
            if (is_dotted_name(child(node, i))) return true;
        return false;
    default: return false;
    }
}

static Construct *undotted(const Context *context, const Ast *name) {
    Ast *plain = ast_copy(name);
    plain->flags &= ~(unsigned)AST_DOTTED;
    return desugar(context, plain);
}

static Span span_across(Span first, Span last) {
    return first.source == last.source ? (Span){first.source, first.start, last.end} : (Span){0};
}

static bool is_padding(char character) { return strchr(" \t\r\n()", character); }

// The operator that stands between two operands.
static Span span_between(Span left, Span right) {
    if (!left.source || left.source != right.source || left.end > right.start) return (Span){0};
    Span span = {left.source, left.end, right.start};
    while (span.start < span.end && is_padding(span.source->text[span.start])) span.start++;
    uint32_t limit = span.end;
    span.end = span.start;
    while (span.end < limit && !is_padding(span.source->text[span.end])) span.end++;
    return span;
}

static Construct *broadcasted(Site *site, Construct *function, ConstructList operands) {
    Construct *call = construct_call(construct_base("broadcasted"),
                                     construct_join(CONSTRUCTS(function), operands));
    call->site = site;
    call->span = site->span;
    return call;
}

static ConstructList lazy_operands(const Context *context, AstList nodes, Site *site) {
    ConstructList operands = {0};
    EACH (node, nodes) {
        site->has_splat |= node->kind == AST_SPLAT;
        if (node->kind == AST_SPLAT) site->trailing.count = 0;
        else if (site->has_splat) PUSH(site->trailing, node->span);
        else PUSH(site->operands, node->span);
        PUSH(operands, node->kind == AST_SPLAT
                           ? CONSTRUCT(CONSTRUCT_SPLAT, desugar(context, child(node, 0)))
                           : lazy_operand(context, node, NEW(Site, .span = {0})));
    }
    return operands;
}

// x .^ 2 => broadcasted(literal_pow, ^, x, Val{2}()). `node` ends in the base and the exponent.
static Construct *lazy_power(Site *site, Construct *power, Construct *base, const Ast *node) {
    const Ast *exponent = LAST(node->children);
    PUSH(site->operands, (Span){0});
    PUSH(site->operands, child(node, node->children.count - 2)->span);
    PUSH(site->operands, exponent->span);
    return broadcasted(site, construct_base("literal_pow"),
                       CONSTRUCTS(power, base, construct_val(box_int((int64_t)exponent->bits))));
}

static Construct *lazy_call(const Context *context, Ast *node, Site *site) {
    Ast *callee = child(node, 0);
    site->callee = callee->span;
    Construct *function =
        node->flags & AST_DOTTED ? desugar(context, callee) : undotted(context, callee);
    Arguments arguments = split_arguments(children_from(node, 1));
    if (is_literal_power(callee, children_from(node, 1))) {
        Construct *base = lazy_operand(context, child(node, 1), NEW(Site, .span = {0}));
        return lazy_power(site, function, base, node);
    }
    ConstructList operands = lazy_operands(context, arguments.positional, site);
    if (!arguments.keywords.count) return broadcasted(site, function, operands);
    ConstructList steps = {0};
    ConstructList held = hold_arguments(&steps, construct_join(CONSTRUCTS(function), operands));
    Construct *call = call_with_keywords(context, construct_base("broadcasted_kwsyntax"), held,
                                         arguments.keywords, site);
    call->span = node->span;
    return finish(&steps, call);
}

static Site *binary_site(Span left, Span operation, Span right) {
    Site *site = NEW(Site, .span = span_across(left, right), .callee = operation);
    PUSH(site->operands, left);
    PUSH(site->operands, right);
    return site;
}

// An operand between two comparisons is used twice, so only those at the ends fuse.
static Variable **hold_compared(const Context *context, ConstructList *steps, Ast *chain) {
    size_t last = chain->children.count / 2;
    Variable **operands = NEW_ARRAY(Variable *, last + 1);
    for (size_t i = 0; i <= last; i++) {
        Ast *operand = child(chain, 2 * i);
        bool fuses = (i == 0 && is_dotted_name(child(chain, 1))) ||
                     (i == last && is_dotted_name(child(chain, 2 * i - 1)));
        operands[i] = hold(steps, fuses ? lazy_operand(context, operand, NEW(Site, .span = {0}))
                                        : desugar(context, operand));
    }
    return operands;
}

// a .< b .< c => (a .< b) .& (b .< c). A run without dots keeps its `&&`.
static Construct *lazy_chain(const Context *context, Ast *chain, Site *site) {
    ConstructList steps = {0};
    Variable **operands = hold_compared(context, &steps, chain);
    size_t count = chain->children.count / 2;
    Construct *result = NULL;
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        Ast *operation = child(chain, 2 * first + 1);
        Span left = child(chain, 2 * first)->span;
        Construct *test;
        if (is_dotted_name(operation)) {
            Site *own = binary_site(left, operation->span, child(chain, 2 * first + 2)->span);
            test = broadcasted(
                own, undotted(context, operation),
                CONSTRUCTS(construct_use(operands[first]), construct_use(operands[first + 1])));
        } else {
            while (last + 1 < count && !is_dotted_name(child(chain, 2 * last + 3))) last++;
            test = desugar_comparisons(context, chain, first, last, operands);
        }
        Site *joint = binary_site(span_across(chain->span, left), (Span){0},
                                  span_across(left, child(chain, 2 * last + 2)->span));
        if (last + 1 == count) {
            site->operands = joint->operands;
            joint = site;
        }
        result = result ? broadcasted(joint, construct_base("&"), CONSTRUCTS(result, test)) : test;
    }
    return finish(&steps, result);
}

// Fills in `site` if the node is dotted.
static Construct *lazy_operand(const Context *context, Ast *node, Site *site) {
    if (!is_dotted(node)) return desugar(context, node);
    site->span = node->span;
    if (node->kind == AST_CALL) return lazy_call(context, node, site);
    if (node->kind == AST_COMPARISON) return lazy_chain(context, node, site);
    site->callee = span_between(child(node, 0)->span, child(node, 1)->span);
    ConstructList operands = lazy_operands(context, node->children, site);
    return broadcasted(site, construct_base(node->kind == AST_AND ? "andand" : "oror"), operands);
}

Construct *desugar_dots(const Context *context, Ast *node) {
    return BASE_CONSTRUCT("materialize", lazy_operand(context, node, NEW(Site, .span = {0})));
}

// x .+= y => broadcasted(+, x, y)
static Construct *lazy_update(const Context *context, Ast *node, Construct *old, Site *site) {
    Ast *value = child(node, 1);
    Ast *operation = ast_name(node->text);
    site->span = node->span;
    site->callee = span_between(child(node, 0)->span, value->span);
    if (is_literal_power(operation, node->children))
        return lazy_power(site, desugar(context, operation), old, node);
    PUSH(site->operands, child(node, 0)->span);
    return broadcasted(site, desugar(context, operation),
                       construct_join(CONSTRUCTS(old), lazy_operands(context, ASTS(value), site)));
}

Construct *desugar_dotted_assignment(const Context *context, Ast *node) {
    Ast *target = child(node, 0);
    Ast *value = child(node, 1);
    Site *site = NEW(Site, .destination = target->span, .assignment = node->span);
    ConstructList steps = {0};
    Construct *destination;
    Construct *old;
    if (target->kind == AST_INDEX) {
        Place place = hold_place(context, &steps, target);
        destination = index_place(&place, target->flags & AST_VIEW ? "view" : "dotview");
        old = read_place(context, &place);
    } else {
        Variable *held = hold(&steps, desugar(context, target));
        destination = construct_use(held);
        old = construct_use(held);
    }
    Construct *source;
    if (node->text) {
        source = lazy_update(context, node, old, site);
    } else if (is_dotted(value)) {
        source = lazy_operand(context, value, site);
    } else {
        site->span = value->span;
        source = broadcasted(site, construct_base("identity"),
                             lazy_operands(context, ASTS(value), site));
    }
    return finish(&steps, BASE_CONSTRUCT("materialize!", destination, source));
}
