// Reads tuples, arrays and generators from their forms.
#include "core/syntax/forms/reader.h"
#include "core/syntax/parse.h"

#include <string.h>

enum { HIGHEST_DIMENSION = 32 };

Ast *read_tuple_item(const Form *form) {
    if (!form_is_of(form_unescaped(form), "=", 2)) return ast_from_form(form);
    form = form_opened(form);
    return made_from(form, MADE(AST_KEYWORD, part(form, 0), part(form, 1)));
}

Ast *read_tuple(const Form *form) {
    Ast *tuple = ast_new(AST_TUPLE, NOWHERE);
    bool has_parameters =
        form_count(form) && form_is(form_unescaped(form_argument(form, 0)), "parameters");
    for (size_t i = has_parameters; i < form_count(form); i++)
        PUSH(tuple->children, read_tuple_item(form_argument(form, i)));
    if (has_parameters) PUSH(tuple->children, part(form, 0));
    return tuple;
}

// The dimension along which a form joins its items from `*first` on, or -1.
static int64_t read_dimension(const Form *form, size_t *first) {
    if (strstr(form->name, "vcat")) return 1;
    if (!strstr(form->name, "ncat") && !form_is(form, "nrow")) return 0;
    const Form *number =
        *first < form_count(form) ? form_unescaped(form_argument(form, (*first)++)) : form;
    bool is_valid = form_is_literal(number, LITERAL_INT64) && number->constant->bits >= 1 &&
                    number->constant->bits <= HIGHEST_DIMENSION;
    return is_valid ? (int64_t)number->constant->bits : -1;
}

static bool is_typed(const Form *form) {
    return strncmp(form->name, "typed_", strlen("typed_")) == 0;
}

static bool is_row(const Form *form) { return form_is(form, "row") || form_is(form, "nrow"); }

// Whether each row has items, and joins them tighter than `outer`.
static bool is_well_joined(const Form *form, int64_t outer) {
    syntax_poll();
    size_t first = is_typed(form);
    int64_t dimension = read_dimension(form, &first);
    if (dimension < 0 || dimension >= outer || form_count(form) < first + is_row(form))
        return false;
    for (size_t i = first; i < form_count(form); i++) {
        const Form *item = form_unescaped(form_argument(form, i));
        if (is_row(item) && !is_well_joined(item, dimension)) return false;
    }
    return true;
}

Ast *read_concatenation(const Form *form) {
    if (!is_well_joined(form, HIGHEST_DIMENSION + 1)) return NULL;
    size_t first = is_typed(form);
    Ast *node = MADE(AST_CONCATENATION, first ? part(form, 0) : absent());
    node->bits = (uint64_t)read_dimension(form, &first);
    return ast_flagged(with_read_arguments(node, form, first), is_row(form) ? AST_ROW : 0);
}

bool are_iterations(FormList forms, size_t first) {
    for (size_t i = first; i < forms.count; i++)
        if (!form_is_of(form_unescaped(forms.items[i]), "=", 2)) return false;
    return forms.count > first;
}

Ast *with_iterations(Ast *node, FormList forms, size_t first) {
    for (size_t i = first; i < forms.count; i++) {
        const Form *form = form_opened(forms.items[i]);
        bool is_outer = form_is_of(form_unescaped(form_argument(form, 0)), "outer", 1);
        Ast *target = part(is_outer ? opened_argument(form, 0) : form, 0);
        Ast *iteration = MADE(AST_ITERATION, target, part(form, 1));
        PUSH(node->children, made_from(form, ast_flagged(iteration, is_outer ? AST_OUTER : 0)));
    }
    return node;
}

// The form whose arguments after the first are a generator's iterations, or NULL.
static const Form *clause_of(const Form *generator) {
    if (!form_is(generator, "generator")) return NULL;
    const Form *last = form_count(generator) == 2 ? opened_argument(generator, 1) : generator;
    const Form *clause = form_is(last, "filter") ? last : generator;
    return are_iterations(clause->arguments, 1) ? clause : NULL;
}

Ast *read_generator(const Form *form) {
    FormList clauses = {0};
    for (bool goes_on = true; goes_on;) {
        goes_on = form_is_of(form, "flatten", 1);
        const Form *generator = goes_on ? opened_argument(form, 0) : form;
        if (!clause_of(generator)) return NULL;
        PUSH(clauses, (Form *)clause_of(generator));
        form = goes_on ? opened_argument(generator, 0) : form_argument(generator, 0);
    }
    Ast *result = MADE(AST_GENERATOR, ast_from_form(form));
    EACH (clause, clauses) {
        Ast *filter = form_is(clause, "filter") ? part(clause, 0) : absent();
        PUSH(result->children, with_iterations(MADE(AST_CLAUSE, filter), clause->arguments, 1));
    }
    return result;
}

Ast *read_comprehension(const Form *form) {
    size_t first = is_typed(form);
    if (form_count(form) != first + 1) return NULL;
    const Form *generator = opened_argument(form, first);
    Ast *items = made_from(generator, read_generator(generator));
    return items ? MADE(AST_COMPREHENSION, first ? part(form, 0) : absent(), items) : NULL;
}
