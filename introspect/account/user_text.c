// The user's words for the parts of an expression.
#include "core/syntax/parse.h"
#include "core/syntax/spelling.h"
#include "introspect/account/inspection.h"

#include <ctype.h>
#include <inttypes.h>

enum { LONGEST_BRIEF = 72, MOST_NAMED_CALLS = 4 };

Span term_span(const Stage *stage, const Term *term) {
    while (term->parent && !stage->spans[term->position].source) term = term->parent;
    return stage->spans[term->position];
}

bool term_is_implied(const Stage *stage, const Term *term) {
    return term->kind != TERM_CALL && !stage->spans[term->position].source && term->element &&
           is_subtype(term->element, types.function);
}

const char *brief(Span span) {
    Text text = {0};
    size_t characters = 0;
    for (const char *next = span_text(span); *next; characters++) {
        if (characters == LONGEST_BRIEF) return format("%s…", text_string(&text));
        int32_t code = 0;
        size_t length = read_character(next, &code);
        if (code >= ' ') text_append_bytes(&text, next, length);
        else text_append(&text, " ");
        next += code < ' ' ? 1 + strspn(next + 1, " \t\r\n") : length;
    }
    return text_string(&text);
}

static Ast *find_node(Ast *node, Span span) {
    bool is_wrapper = node->kind == AST_TOPLEVEL || node->kind == AST_BLOCK;
    if (!is_wrapper && node->span.start == span.start && node->span.end == span.end) return node;
    EACH (child, node->children) {
        bool may_hold =
            !child->span.source || (child->span.start <= span.start && span.end <= child->span.end);
        Ast *found = may_hold ? find_node(child, span) : NULL;
        if (found) return found;
    }
    return NULL;
}

Ast *syntax_of(Source *source) {
    if (!source->syntax) source->syntax = parse(source, &(SyntaxError){0});
    return source->syntax;
}

Ast *syntax_at(Span span) {
    return is_users_span(span) ? find_node(syntax_of(span.source), span) : NULL;
}

Span dot_operand_span(const Operation *dot, size_t index) {
    // broadcasted(f, operands...), or kwcall(keywords, broadcasted_kwsyntax, f, operands...)
    size_t first = dot->call.items[0]->type == keyword_call->type ? 4 : 2;
    if (index < first) return (Span){0};
    return site_operand(site_of_value(dot->lowered->site), index - first, dot->call.count - first);
}

Span argument_span(const Operation *operation, size_t index) {
    const Ast *node = syntax_at(operation->span);
    if (!node || (node->kind != AST_CALL && node->kind != AST_INDEX)) return (Span){0};
    size_t implied = node->kind == AST_INDEX;
    EACH (child, node->children)
        if (child->kind == AST_SPLAT) return (Span){0};
    bool is_as_written = node->children.count + implied == operation->call.count;
    return is_as_written && index >= implied ? node->children.items[index - implied]->span
                                             : (Span){0};
}

const char *stage_source(const Inspection *inspection, const Stage *stage) {
    return stage->span.source ? brief(stage->span) : inspection->source;
}

const char *term_source(const Stage *stage, size_t position) {
    if (stage->spans[position].source) return brief(stage->spans[position]);
    if (position == stage->expression.tree->terms.count) return "the destination";
    const Term *term = stage->expression.tree->terms.items[position];
    const Family *family = type_family(term->type);
    if (term->kind == TERM_CALL)
        return format("%s.(…)",
                      family && family->is_function ? family->name : type_text(term->type));
    return format("operand %zu", term->place + 1);
}

const char *summary_of(Type *type, const Shape *shape) {
    if (!shape || !shape->rank || type_is_tuple(type)) return type_text(type);
    Text text = {0};
    for (size_t d = 0; d < shape->rank; d++)
        text_format(&text, "%s%" PRId64, d ? "×" : "", shape->size[d]);
    return format("%s%s %s", text_string(&text), shape->rank == 1 ? "-element" : "",
                  type_text(type));
}

const Shape *stage_shape(const Stage *stage) {
    if (stage->job) return &stage->job->shape;
    return stage->plan && !stage->allocates && !stage->plan->reduction ? NULL : stage->shapes;
}

bool stage_is_narrowed(const Stage *stage) {
    return stage->allocates && !stage->plan->reduction &&
           !stage->expression.tree->element->is_concrete;
}

const char *stage_summary(const Stage *stage) {
    if (stage_is_narrowed(stage))
        return format("%s, narrowed to its values' type",
                      summary_of(stage->type, stage_shape(stage)));
    if (!stage->plan || !stage->plan->reduction) return summary_of(stage->type, stage_shape(stage));
    return summary_of(stage->type,
                      stage->job && stage->allocates ? &job_destination(stage->job)->shape : NULL);
}

static const char *word_for(const Term *call) {
    static const char *const words[][2] = {
        {"+", "add"},           {"-", "sub"},      {"*", "mul"},   {"/", "div"}, {"^", "pow"},
        {"literal_pow", "pow"}, {"<", "lt"},       {"<=", "le"},   {">", "gt"},  {">=", "ge"},
        {"==", "eq"},           {"!=", "ne"},      {"&", "and"},   {"|", "or"},  {"!", "not"},
        {"identity", "copy"},   {"andand", "and"}, {"oror", "or"},
    };
    const Type *made = type_singleton_parameter(call->type);
    const Family *family = type_family(made ? made : call->type);
    if (!family) return "f";
    for (size_t i = 0; i < COUNT(words); i++)
        if (strcmp(family->name, words[i][0]) == 0) return words[i][1];
    for (const char *letter = family->name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && *letter != '_') return "f";
    return family->name;
}

const char *kernel_name(const Stage *stage) {
    Text name = {0};
    size_t named = 0;
    text_append(&name, stage->plan->reduction ? "reduce" : "fused");
    EACH (term, stage->expression.tree->terms)
        if (term->kind == TERM_CALL && named++ < MOST_NAMED_CALLS)
            text_format(&name, "_%s", word_for(term));
    return text_string(&name);
}
