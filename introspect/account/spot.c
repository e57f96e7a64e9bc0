#include "introspect/account/spot.h"

#include "core/syntax/parse.h"

// These run their code as it is written.
static const char plain_macros[] =
    ". __dot__ view views inbounds simd fastmath inline noinline propagate_inbounds threads spawn "
    "sync async time timev timed elapsed allocated show printf sprintf info assert doc static gif "
    "animate testset test btime belapsed benchmark showprogress everywhere";

static size_t node_count(const Ast *node) {
    size_t count = 1;
    EACH (part, node->children) count += node_count(part);
    return count;
}

static void inherit(Spot *spot, const Spot *outer) {
    AstKind kind = outer->node->kind;
    const char *macro = kind == AST_MACRO ? outer->node->text : NULL;
    spot->function = kind == AST_FUNCTION || kind == AST_LAMBDA ? outer : outer->function;
    spot->is_under_dot =
        (outer->is_under_dot && kind != AST_DOLLAR) || is_listed(macro, ". __dot__");
    spot->is_under_views = outer->is_under_views || is_listed(macro, "views");
    spot->is_quoted = outer->is_quoted || kind == AST_QUOTE || kind == AST_MACRO_DEFINITION;
    spot->is_foreign = outer->is_foreign || (kind == AST_MACRO && !is_listed(macro, plain_macros));
}

// `place` has room for the node and all inside it.
static const Spot *build(const Ast *node, const Spot *outer, const Spot **place) {
    Spot *spot = NEW(Spot, node, outer, .within = {place, 1, 1});
    *place = spot;
    if (outer) inherit(spot, outer);
    EACH (part, node->children) {
        PUSH(spot->parts, build(part, spot, place + spot->within.count));
        spot->within.count += LAST(spot->parts)->within.count;
    }
    return spot;
}

const Spot *spot_of_tree(const Ast *root) {
    return build(root, NULL, NEW_ARRAY(const Spot *, node_count(root)));
}

const Spot *spot_of_source(Source *source) {
    static struct {
        const Source *source;
        const Spot *root;
    } recent[16];
    static size_t next;
    if (!source || source->is_prelude) return NULL;
    for (size_t i = 0; i < COUNT(recent); i++)
        if (recent[i].source == source) return recent[i].root;
    const Ast *tree = source->syntax ? source->syntax : parse(source, &(SyntaxError){0});
    next = (next + 1) % COUNT(recent);
    recent[next].root = tree ? spot_of_tree(tree) : NULL;
    recent[next].source = source;
    return recent[next].root;
}

static const Spot *find_spot(const Spot *spot, Span span) {
    bool is_wrapper = spot_is(spot, AST_TOPLEVEL) || spot_is(spot, AST_BLOCK);
    if (!is_wrapper && spot->node->span.start == span.start && spot->node->span.end == span.end)
        return spot;
    EACH (part, spot->parts) {
        Span own = part->node->span;
        bool may_hold = !own.source || (own.start <= span.start && span.end <= own.end);
        const Spot *found = may_hold ? find_spot(part, span) : NULL;
        if (found) return found;
    }
    return NULL;
}

const Spot *spot_at(Span span) {
    const Spot *root = spot_of_source(span.source);
    return root ? find_spot(root, span) : NULL;
}

bool spot_is_part(const Spot *spot, AstKind kind, size_t index) {
    return spot_is(spot->outer, kind) && index < spot->outer->parts.count &&
           spot_part(spot->outer, index) == spot;
}

bool spot_holds(const Spot *whole, const Spot *inner) {
    while (inner && inner != whole) inner = inner->outer;
    return inner;
}

bool is_listed(const char *name, const char *words) {
    size_t length = name ? strlen(name) : 0;
    for (const char *found = words; length && (found = strstr(found, name)); found++)
        if ((found == words || found[-1] == ' ') && (!found[length] || found[length] == ' '))
            return true;
    return false;
}

Name spot_callee(const Spot *spot) {
    if (!spot_is(spot, AST_CALL)) return NULL;
    const Ast *callee = child(spot->node, 0);
    if (callee->kind == AST_DOLLAR) callee = child(callee, 0);
    if (callee->kind == AST_FIELD) callee = child(callee, 1);
    return callee->kind == AST_NAME ? callee->text : NULL;
}

bool spot_calls(const Spot *spot, const char *words) { return is_listed(spot_callee(spot), words); }

SpotList spot_arguments(const Spot *call) {
    SpotList arguments = {0};
    EACH (part, call->parts)
        if (part_index && !spot_is(part, AST_KEYWORD) && !spot_is(part, AST_PARAMETERS))
            PUSH(arguments, part);
    return arguments;
}

const Spot *spot_keyword(const Spot *call, const char *name) {
    EACH (part, call->parts) {
        if (spot_is(part, AST_PARAMETERS)) return spot_keyword(part, name);
        if (spot_is(part, AST_KEYWORD) && ast_is_name(child(part->node, 0), name))
            return spot_part(part, 1);
        if (spot_is(call, AST_PARAMETERS) && ast_is_name(part->node, name)) return part;
    }
    return NULL;
}

bool spot_is_dotted(const Spot *spot) {
    if (!spot) return false;
    const Ast *node = spot->node;
    if (node->kind == AST_COMPARISON)
        return spot->is_under_dot || child(node, 1)->flags & AST_DOTTED;
    if (node->kind != AST_CALL && node->kind != AST_ASSIGN) return false;
    bool is_spared = node->kind == AST_CALL &&
                     (child(node, 0)->kind == AST_DOLLAR || spot_calls(spot, ": .. '"));
    return node->flags & AST_DOTTED || (spot->is_under_dot && !is_spared);
}

bool spot_is_range(const Spot *spot) {
    return ast_is_name(spot->node, ":") || spot_calls(spot, ":");
}

bool spot_has_taker(const Spot *spot) {
    const Spot *outer = spot->outer;
    if (!outer) return false;
    switch (outer->node->kind) {
    case AST_TOPLEVEL: return false;
    case AST_BLOCK: return spot == LAST(outer->parts) && spot_has_taker(outer);
    case AST_FOR: return spot != spot_part(outer, 0);
    case AST_WHILE: return spot == spot_part(outer, 0);
    case AST_IF:
    case AST_AND:
    case AST_OR: return spot == spot_part(outer, 0) || spot_has_taker(outer);
    case AST_LET: return spot != spot_part(outer, 0) || spot_has_taker(outer);
    case AST_MACRO: return spot->is_foreign || spot_has_taker(outer);
    default: return true;
    }
}

Span span_with_operands(Span span) {
    Span subject = span;
    for (const Spot *spot = spot_of_source(span.source), *inner = NULL; spot; spot = inner) {
        subject = spot_is(spot, AST_BLOCK) || spot_is(spot, AST_TOPLEVEL) ? span : spot->node->span;
        inner = NULL;
        EACH (part, spot->parts)
            if (part->parts.count && span_contains(part->node->span, span)) inner = part;
    }
    return subject;
}
