// Prints what brackets and quotes hold: arguments, arrays, generators, strings and macro calls.
#include "core/syntax/printer/printer.h"

#include <string.h>

// Where `k = v` is a keyword, an assignment cannot be written so.
static void print_items(Printer out, FormList items, bool has_keywords) {
    out = freely(indented(out));
    EACH (item, items) {
        if (item_index) put(out, ", ");
        if (has_keywords && form_is_of(item, "kw", 2)) {
            Form *assignment = form_of("=", item->arguments.items, 2);
            assignment->origin = item->origin;
            print_form(out, assignment);
        } else if (has_keywords && form_is_of(item, "=", 2)) {
            print_constructor(out, item);
        } else {
            print_form(out, item);
        }
    }
}

static const Form *parameters_of(FormList items) {
    return items.count && form_is(items.items[0], "parameters") ? items.items[0] : NULL;
}

static FormList positional(FormList items) {
    size_t first = parameters_of(items) != NULL;
    return (FormList){items.items + first, items.count - first, 0};
}

void print_arguments(Printer out, FormList arguments, const char *brackets, bool has_keywords) {
    const Form *parameters = parameters_of(arguments);
    put(out, format("%c", brackets[0]));
    print_items(out, positional(arguments), has_keywords);
    if (parameters) {
        size_t start = out.page->text.length;
        put(out, "; ");
        print_items(out, parameters->arguments, has_keywords);
        note_extent(out, parameters, start);
    }
    put(out, brackets + 1);
}

void print_application(Printer out, const Form *callee, FormList arguments, const char *brackets) {
    bool is_bare =
        (callee->kind == FORM_SYMBOL && !form_is_symbol(callee, ":")) ||
        callee->kind == FORM_GLOBAL || form_is(callee, ".") || form_is(callee, "curly") ||
        (is_plain(out) && callee->kind == FORM_CONSTANT && callee->constant->kind == AST_VALUE);
    print_enclosed(freely(out), callee, !is_bare);
    print_arguments(out, arguments, brackets, *brackets != '{');
}

// a[i]    A{T}
bool print_suffixed(Printer out, const Form *form) {
    if (!form_count(form)) return false;
    out.in_index |= form_is(form, "ref");
    print_application(out, form_argument(form, 0), arguments_from(form, 1),
                      form_is(form, "ref") ? "[]" : "{}");
    return true;
}

bool print_tuple(Printer out, const Form *form) {
    const Form *parameters = parameters_of(form->arguments);
    put(out, "(");
    print_list(out, positional(form->arguments), ", ");
    if (positional(form->arguments).count == 1) put(out, ",");
    if (parameters) {
        put(out, form_count(parameters) ? "; " : ";");
        print_items(out, parameters->arguments, true);
    }
    put(out, ")");
    return true;
}

// How many semicolons join the items, which start at `*first`, or -1 if the form does not say.
static int64_t read_semicolons(const Form *form, size_t *first) {
    if (strstr(form->name, "vcat") || form_is(form, "bracescat")) return 1;
    if (!strstr(form->name, "ncat") && !form_is(form, "nrow")) return 0;
    const Form *number = *first < form_count(form) ? form_argument(form, (*first)++) : form;
    bool is_valid = form_is_literal(number, LITERAL_INT64) && number->constant->bits <= UINT8_MAX;
    return is_valid ? (int64_t)number->constant->bits : -1;
}

bool print_array(Printer out, const Form *form) {
    bool is_typed = *form->name == 't', is_row = strstr(form->name, "row"),
         has_braces = *form->name == 'b';
    size_t first = is_typed;
    int64_t semicolons = first <= form_count(form) ? read_semicolons(form, &first) : -1;
    if (semicolons < 0) return false;
    Text join = {0};
    text_repeat(&join, ";", (size_t)semicolons);
    bool has_commas = form_is(form, "vect") || form_is(form, "braces");
    if (is_typed) print_form(out, form_argument(form, 0));
    if (!is_row) put(out, has_braces ? "{" : "[");
    print_list(out, arguments_from(form, first),
               has_commas ? ", " : format("%s ", text_string(&join)));
    if (form_count(form) - first <= 1 && !is_row && !has_braces) put(out, text_string(&join));
    if (!is_row) put(out, has_braces ? "}" : "]");
    return true;
}

static bool is_generator(const Form *form) {
    while (form_is_of(form, "flatten", 1)) {
        const Form *outer = form_argument(form, 0);
        if (!form_is(outer, "generator") || form_count(outer) < 2) return false;
        form = form_argument(outer, 0);
    }
    return form_is(form, "generator") && form_count(form) >= 2;
}

// body for a in b for c in d
static void print_clauses(Printer out, const Form *form) {
    FormList generators = {0};
    for (; form_is(form, "flatten"); form = form_argument(LAST(generators), 0))
        PUSH(generators, form_argument(form, 0));
    PUSH(generators, (Form *)form);
    print_form(freely(out), form_argument(form, 0));
    EACH (generator, generators) {
        put(out, " for ");
        print_list(out, arguments_from(generator, 1), ", ");
    }
}

bool print_generator(Printer out, const Form *form) {
    if (!is_generator(form)) return false;
    put(out, "(");
    print_clauses(out, form);
    put(out, ")");
    return true;
}

bool print_comprehension(Printer out, const Form *form) {
    size_t first = form_is(form, "typed_comprehension");
    if (form_count(form) != first + 1 || !is_generator(form_argument(form, first))) return false;
    if (first) print_form(freely(out), form_argument(form, 0));
    put(out, "[");
    print_clauses(out, form_argument(form, first));
    put(out, "]");
    return true;
}

// Julia has no layout for a filter of several iterations.
bool print_filter(Printer out, const Form *form) {
    if (form_count(form) != 2 && !(form_count(form) > 2 && is_plain(out))) return false;
    for (size_t i = 1; i < form_count(form); i++) {
        if (i > 1) put(out, ", ");
        print_form(freely(out), form_argument(form, i));
    }
    put(out, " if ");
    print_form(freely(out), form_argument(form, 0));
    return true;
}

bool print_string(Printer out, const Form *form) {
    out.indent = 0;
    put(out, "\"");
    EACH (part, form->arguments) {
        size_t start = out.page->text.length;
        if (form_is_string(part)) {
            print_escaped(out, part->constant->text, part->constant->length);
            note_extent(out, part, start);
        } else {
            put(out, "$");
            print_enclosed(out, part, true);
        }
    }
    put(out, "\"");
    return true;
}

// Only a run of backslashes before a quote is doubled.
static void print_raw(Printer out, const Ast *string) {
    for (size_t at = 0; at < string->length;) {
        size_t run = strspn(string->text + at, "\\");
        at += run;
        bool at_quote = string->text[at] == '"';
        text_repeat(&out.page->text, "\\",
                    at_quote || at == string->length ? (2 * run) + at_quote : run);
        if (at < string->length) text_append_bytes(&out.page->text, string->text + at++, 1);
    }
}

// `ls`, a very large integer, and r"a"i
static bool print_literal_macro(Printer out, const Form *form) {
    const Form *callee = form_argument(form, 0);
    if (form_count(form) < 3 || form_count(form) > 4 || !form_is_string(form_argument(form, 2)))
        return false;
    const Ast *string = form_argument(form, 2)->constant;
    if (callee->kind == FORM_GLOBAL && !callee->value && callee->name != intern("@doc")) {
        put(out, format(callee->name == intern("@cmd") ? "`%s`" : "%s", string->text));
        return true;
    }
    size_t length = callee->kind == FORM_SYMBOL && *callee->name == '@' ? strlen(callee->name) : 0;
    if (length <= strlen("_str") || strcmp(callee->name + length - strlen("_str"), "_str") != 0)
        return false;
    put(out, format("%.*s\"", (int)(length - strlen("@_str")), callee->name + 1));
    print_raw(out, string);
    put(out, "\"");
    const Form *suffix = LAST(form->arguments);
    if (form_count(form) == 4)
        put(out, form_is_string(suffix) ? suffix->constant->text : form_text(suffix, CODE_PRINTED));
    return true;
}

bool print_macro_call(Printer out, const Form *form) {
    if (form_count(form) < 2) return false;
    if (print_literal_macro(out, form)) return true;
    if (form_argument(form, 1)->kind == FORM_LINE && !is_plain(out)) {
        print_form(out, form_argument(form, 1));
        put(out, " ");
    }
    print_macro_name(out, form_argument(form, 0));
    if (out.is_statement && !is_plain(out)) {
        if (form_count(form) > 2) put(out, " ");
        print_list(out, arguments_from(form, 2), " ");
    } else {
        print_arguments(out, arguments_from(form, 2), "()", false);
    }
    return true;
}
