#include "tests/unit/round_trip.h"

#include <string.h>

static Form *without_origins(Form *form) {
    form->origin = NULL;
    EACH (argument, form->arguments) without_origins(argument);
    return form;
}

// Lines aside, which a tree that has no spans cannot give.
static void write_form(Text *out, const Form *form) {
    text_format(out, "(%d %s", form->kind, form->name ? form->name : "");
    if (form->constant && form->constant->kind == AST_STRING)
        text_append_bytes(out, form->constant->text, form->constant->length);
    else if (form->constant)
        text_format(out, "%d:%llx", form->constant->literal,
                    (unsigned long long)form->constant->bits);
    FormList arguments = form_without_lines(form);
    EACH (argument, arguments) write_form(out, argument);
    text_append(out, ")");
}

static bool forms_agree(const Form *a, const Form *b) {
    Text first = {0}, second = {0};
    write_form(&first, a);
    write_form(&second, b);
    return first.length == second.length && memcmp(first.bytes, second.bytes, first.length) == 0;
}

// The innermost node that is rebuilt, though it has an origin.
static const Ast *rebuilt_node(const Ast *copy, const Ast *original) {
    for (size_t i = 0; i < copy->children.count && i < original->children.count; i++)
        if (copy->children.items[i] != original->children.items[i])
            return rebuilt_node(copy->children.items[i], original->children.items[i]);
    return original;
}

const char *round_trip_fault(const Ast *tree, Form *(*to_form)(const Ast *tree)) {
    const Ast *copy = ast_from_form(to_form(tree));
    if (copy != tree && tree->children.count)
        return format("`%.200s` is not its own origin",
                      span_one_line(rebuilt_node(copy, tree)->span));
    Form *bare = without_origins(to_form(tree));
    return forms_agree(to_form(ast_from_form(bare)), bare) ? NULL
                                                           : "its form changes without origins";
}
