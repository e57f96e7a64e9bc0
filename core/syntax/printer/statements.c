// Prints blocks, definitions, declarations and imports.
#include "core/syntax/printer/printer.h"

#include <string.h>

static void new_line(Printer out) {
    put(out, "\n");
    text_repeat(&out.page->text, " ", out.indent);
}

static Printer as_statement(Printer out) {
    out = freely(out);
    out.is_statement = true;
    return out;
}

// The statements of a block, or else the one form.
static FormList statements_of(Printer out, const Form *form) {
    if (!form_is(form, "block")) return FORM("block", (Form *)form)->arguments;
    return is_plain(out) ? form_without_lines(form) : form->arguments;
}

static void print_lines(Printer out, const Form *body, bool indents) {
    Printer inner = as_statement(indents ? indented(out) : out);
    FormList statements = statements_of(out, body);
    EACH (statement, statements) {
        new_line(inner);
        print_form(inner, statement);
    }
    new_line(out);
}

void print_body(Printer out, const char *keyword, const Form *header, const Form *body) {
    out.in_index = false;
    put(out, keyword);
    FormList items = header ? statements_of(out, header) : (FormList){0};
    if (items.count) put(out, " ");
    print_list(out, items, strcmp(keyword, "elseif") == 0 ? " " : ", ");
    print_lines(out, body, !strstr(keyword, "module"));
}

// (a; b)
static void print_enclosed_block(Printer out, FormList statements) {
    out = as_statement(indented(out));
    put(out, "(");
    EACH (statement, statements) {
        if (statement_index > 1 || (statement_index && statements.items[0]->kind != FORM_LINE))
            put(out, ";");
        if (statement_index) new_line(out);
        print_form(out, statement);
    }
    for (size_t i = statements.count; i < 2; i++) put(out, ";");
    put(out, ")");
}

bool print_block(Printer out, const Form *form) {
    if (out.in_index) {
        print_enclosed_block(out, statements_of(out, form));
    } else {
        print_body(out, "begin", NULL, form);
        put(out, "end");
    }
    return true;
}

// The signature of `function +(a, b)` is no sum.
static void print_function(Printer out, const Form *call, const Form *body) {
    out.in_index = false;
    put(out, "function ");
    size_t start = out.page->text.length;
    print_application(indented(out), form_argument(call, 0), arguments_from(call, 1), "()");
    note_extent(out, call, start);
    print_lines(out, body, true);
}

// `for`, `while`, `let`, `function` and `macro`
bool print_headed(Printer out, const Form *form) {
    bool is_function = form_is(form, "function");
    if (form_count(form) == 1 && (is_function || form_is(form, "macro"))) {
        put(out, format("%s ", form->name));
        print_form(freely(out), form_argument(form, 0));
        put(out, " end");
        return true;
    }
    if (form_count(form) != 2) return false;
    Form *header = form_argument(form, 0), *body = form_argument(form, 1);
    if (is_function && form_is(header, "...")) header = FORM("tuple", header);
    if (is_function && form_is(header, "call") && form_count(header))
        print_function(out, header, body);
    else print_body(out, form->name, header, body);
    put(out, "end");
    return true;
}

// Julia shows a quote in either branch of a whole `if` as though it were a block.
static const Form *branch_of(Printer out, const Form *form, size_t index) {
    const Form *branch = form_argument(form, index);
    if (form_count(form) != 3 || is_plain(out) || !form_is(branch, "quote")) return branch;
    return form_of("block", branch->arguments.items, form_count(branch));
}

bool print_if(Printer out, const Form *form) {
    if (form_count(form) != 2 && form_count(form) != 3) return false;
    out.in_index = false;
    print_body(out, form->name, form_argument(form, 0), branch_of(out, form, 1));
    if (form_count(form) == 3 && form_is(form_argument(form, 2), "elseif")) {
        print_form(out, form_argument(form, 2));
        return true;
    }
    if (form_count(form) == 3) print_body(out, "else", NULL, branch_of(out, form, 2));
    put(out, "end");
    return true;
}

static void print_clause(Printer out, const char *keyword, const Form *header, const Form *form,
                         size_t index) {
    if (index < form_count(form) && form_is(form_argument(form, index), "block"))
        print_body(out, keyword, header, form_argument(form, index));
}

bool print_try(Printer out, const Form *form) {
    if (form_count(form) < 3 || form_count(form) > 5) return false;
    const Form *variable = form_argument(form, 1);
    print_body(out, "try", NULL, form_argument(form, 0));
    print_clause(out, "catch", form_is_literal(variable, LITERAL_BOOL) ? NULL : variable, form, 2);
    print_clause(out, "else", NULL, form, 4);
    print_clause(out, "finally", NULL, form, 3);
    put(out, "end");
    return true;
}

bool print_do(Printer out, const Form *form) {
    if (form_count(form) != 2 || !form_is_of(form_argument(form, 1), "->", 2)) return false;
    const Form *function = form_argument(form, 1), *parameters = form_argument(function, 0);
    if (!form_is(parameters, "tuple")) return false;
    out.in_index = false;
    print_form(as_statement(out), form_argument(form, 0));
    put(out, " ");
    size_t start = out.page->text.length;
    put(out, form_count(parameters) ? "do " : "do");
    print_list((Printer){out.page, .style = out.style}, parameters->arguments, ", ");
    print_lines(out, form_argument(function, 1), true);
    put(out, "end");
    note_extent(out, function, start);
    return true;
}

// `struct` and `module`
bool print_container(Printer out, const Form *form) {
    if (form_count(form) != 3 || !form_is_literal(form_argument(form, 0), LITERAL_BOOL))
        return false;
    bool is_set = form_argument(form, 0)->constant->bits;
    const char *keyword = is_set ? "module" : "baremodule";
    if (form_is(form, "struct")) keyword = is_set ? "mutable struct" : "struct";
    print_body(out, keyword, form_argument(form, 1), form_argument(form, 2));
    put(out, "end");
    return true;
}

// `abstract type` and `primitive type`
bool print_type(Printer out, const Form *form) {
    if (form_count(form) != (form_is(form, "abstract") ? 1 : 2)) return false;
    put(out, format("%s type ", form->name));
    print_list(out, form->arguments, " ");
    put(out, " end");
    return true;
}

bool print_keyword(Printer out, const Form *form) {
    bool is_jump = form_is(form, "break") || form_is(form, "continue");
    bool takes_one = form_is(form, "return") || form_is(form, "const");
    if ((is_jump && form_count(form)) || (takes_one && form_count(form) != 1)) return false;
    put(out, form->name);
    if (is_jump || (form_is(form, "return") && form_argument(form, 0)->kind == FORM_NOTHING))
        return true;
    put(out, " ");
    if (!form_is(form, "export") && !form_is(form, "public"))
        print_list(out, form->arguments, ", ");
    else
        EACH (name, form->arguments) {
            if (name_index) put(out, ", ");
            print_macro_name(out, name);
        }
    return true;
}

// Inside `:(…)` a quote would change what `$` means, so `show` spells it out.
bool print_quote(Printer out, const Form *form) {
    if (form_count(form) != 1) return false;
    const Form *code = form_argument(form, 0);
    out.in_index = false;
    if (code->kind == FORM_SYMBOL) {
        print_quoted_symbol(out, code->name);
    } else if (out.style == CODE_SHOWN) {
        return false;
    } else if (form_is(code, "block")) {
        print_body(out, "quote", NULL, code);
        put(out, "end");
    } else {
        put(out, ":");
        out.indent += strlen(":(");
        print_enclosed(out, code, true);
    }
    return true;
}

static bool is_path(const Form *form) {
    EACH (name, form->arguments)
        if (name->kind != FORM_SYMBOL) return false;
    return form_is(form, ".") && form_count(form);
}

static bool is_imported(const Form *form) {
    return is_path(form_is_of(form, "as", 2) ? form_argument(form, 0) : form);
}

static void print_path(Printer out, const Form *path) {
    size_t start = out.page->text.length;
    EACH (name, path->arguments) {
        if (form_is_symbol(name, ".") || form_is_symbol(name, ".."))
            put(out, name->name[1] ? "(..)" : ".");
        else print_macro_name(out, name);
        if (!form_is_symbol(name, ".") && name_index + 1 < form_count(path)) put(out, ".");
    }
    note_extent(out, path, start);
}

bool print_renaming(Printer out, const Form *form) {
    if (form_count(form) != 2 || !is_imported(form)) return false;
    print_path(out, form_argument(form, 0));
    put(out, " as ");
    print_form(freely(out), form_argument(form, 1));
    return true;
}

bool print_imports(Printer out, const Form *form) {
    bool is_selective = form_count(form) == 1 && form_is(form_argument(form, 0), ":") &&
                        form_count(form_argument(form, 0)) > 1;
    FormList items = is_selective ? form_argument(form, 0)->arguments : form->arguments;
    EACH (item, items)
        if (!is_imported(item)) return false;
    put(out, format("%s ", form->name));
    EACH (item, items) {
        if (item_index) put(out, is_selective && item_index == 1 ? ": " : ", ");
        if (form_is(item, "as")) print_form(out, item);
        else print_path(out, item);
    }
    return true;
}
