// Chooses the layout of a form by its head.
#include "core/syntax/printer/printer.h"

#include "core/syntax/parse.h"

#include <string.h>

static const struct {
    const char *heads; // each between spaces
    Layout *print;
} layouts[] = {
    {" call ", print_call},
    {" . ", print_dot},
    {" block ", print_block},
    {" ref curly ", print_suffixed},
    {" tuple ", print_tuple},
    {" macrocall ", print_macro_call},
    {" if elseif ", print_if},
    {" for while let function macro ", print_headed},
    {" return break continue const local global export public ", print_keyword},
    {" vect vcat hcat ncat row nrow braces bracescat typed_vcat typed_hcat typed_ncat ",
     print_array},
    {" string ", print_string},
    {" comparison ", print_comparison},
    {" ' ", print_adjoint},
    {" :: <: >: & $ ", print_prefixed},
    {" ... ", print_splat},
    {" where ", print_where},
    {" generator flatten ", print_generator},
    {" comprehension typed_comprehension ", print_comprehension},
    {" filter ", print_filter},
    {" try ", print_try},
    {" do ", print_do},
    {" struct module ", print_container},
    {" abstract primitive ", print_type},
    {" quote ", print_quote},
    {" using import ", print_imports},
    {" as ", print_renaming},
};

static Layout *layout_of(Name head) {
    const char *word = format(" %s ", head);
    for (size_t i = 0; i < COUNT(layouts) && !strchr(head, ' '); i++)
        if (strstr(layouts[i].heads, word)) return layouts[i].print;
    return print_infix;
}

void note_extent(Printer out, const Form *form, size_t start) {
    Map *extents = out.page->extents;
    if (extents && form->origin)
        map_put(extents, form->origin,
                NEW(Span, NULL, (uint32_t)start, (uint32_t)out.page->text.length));
}

void print_form(Printer out, const Form *form) {
    syntax_poll();
    bool encloses = needs_parentheses(out, form);
    if (encloses) put(out, "(");
    size_t start = out.page->text.length;
    if (form->kind != FORM_COMPOUND) print_leaf(out, form);
    else if (!layout_of(form->name)(out, form)) print_constructor(out, form);
    note_extent(out, form, start);
    if (encloses) put(out, ")");
}

void print_enclosed(Printer out, const Form *form, bool encloses) {
    if (encloses) put(out, "(");
    print_form(encloses ? freely(out) : out, form);
    if (encloses) put(out, ")");
}

void print_list(Printer out, FormList items, const char *separator) {
    EACH (item, items) {
        if (item_index) put(out, separator);
        print_form(freely(indented(out)), item);
    }
}

// As a value: `:a`, `:(a + b)`, `quote … end`, `1`.
static void print_quoted(Printer out, const Form *form) {
    out = (Printer){out.page, is_plain(out) ? out.style : CODE_SHOWN, .in_index = out.in_index};
    if (form->kind == FORM_SYMBOL) {
        print_quoted_symbol(out, form->name);
    } else if (form->kind == FORM_CONSTANT || form->kind == FORM_NOTHING) {
        print_form(out, form);
    } else if (form_is(form, "block")) {
        print_body(out, "quote", NULL, form);
        put(out, "end");
    } else {
        put(out, ":(");
        out.indent = strlen(":(");
        out.is_statement = true;
        print_form(out, form);
        put(out, ")");
    }
}

void print_constructor(Printer out, const Form *form) {
    bool is_expression = form->kind == FORM_COMPOUND;
    put(out, is_expression ? "$(Expr(" : "$(QuoteNode(");
    if (is_expression) print_quoted_symbol(out, form->name);
    EACH (argument, form->arguments) {
        if (is_expression) put(out, ", ");
        print_quoted(out, argument);
    }
    put(out, "))");
}

const char *form_text(const Form *form, CodeStyle style) {
    Printer out = {NEW(Page, .extents = NULL), style, .is_statement = true};
    if (style == CODE_SHOWN) print_quoted(out, form);
    else print_form(out, form);
    return text_string(&out.page->text);
}
