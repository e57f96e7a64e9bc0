// Prints calls and operators, with the parentheses that their precedence calls for.
#include "core/syntax/printer/printer.h"
#include "core/syntax/spelling.h"

#include <string.h>

// A listing shows a global by its bare name, and Julia shows an operator so.
static bool is_named(const Form *form) {
    return form->kind == FORM_SYMBOL || form->kind == FORM_GLOBAL;
}

static Precedence precedence_of(const Form *form) {
    Precedence found = is_named(form) ? sign_named(form->name).precedence : PRECEDENCE_NONE;
    return found == PRECEDENCE_LAMBDA ? PRECEDENCE_NONE : found;
}

static bool is_prefix_operator(const Form *form) {
    if (!is_named(form)) return false;
    Operator found = operator_named(form->name);
    return is_unary_function(found) && !found.dotted && strcmp(found.name, "⋆") != 0;
}

static bool is_operator_symbol(const Form *form) {
    return form->kind == FORM_SYMBOL && is_operator(form->name);
}

static bool is_negative(const Form *form) {
    bool is_number = form_is_literal(form, LITERAL_INT64) ||
                     form_is_literal(form, LITERAL_FLOAT64) ||
                     form_is_literal(form, LITERAL_FLOAT32);
    if (!is_number) return false;
    const char *text = form_text(form, CODE_PLAIN);
    return *text == '-' && strcmp(text, "-0.0") != 0 && strcmp(text, "-0.0f0") != 0;
}

// An operator that is an operand, and a sign before a power, need parentheses.
static void print_operand(Printer out, const Form *operand, bool is_first) {
    bool is_signed = is_negative(operand) || (form_is(operand, "call") && form_count(operand) &&
                                              form_argument(operand, 0)->kind == FORM_SYMBOL &&
                                              is_prefix_operator(form_argument(operand, 0)));
    print_enclosed(indented(out), operand,
                   (is_first && is_signed && out.context >= PRECEDENCE_POWER) ||
                       (is_operator_symbol(operand) && is_valid_name(operand->name)));
}

// `sign` is the callee, or a symbol for a head.
static void print_operands(Printer out, const Form *sign, FormList operands, const char *space) {
    EACH (operand, operands) {
        if (operand_index) {
            put(out, space);
            size_t start = out.page->text.length;
            put(out, sign->name);
            if (operand_index == 1) note_extent(out, sign, start);
            put(out, space);
        }
        print_operand(within(out, precedence_of(sign)), operand, operand_index == 0);
    }
}

typedef enum { CALL_ORDINARY, CALL_POSTFIX, CALL_COEFFICIENT, CALL_PREFIX, CALL_INFIX } CallShape;

// `2 * x` is printed as `2x`, unless that would be read as another number.
static bool is_coefficient(const Form *number, const Form *name) {
    bool is_integer = form_is_literal(number, LITERAL_INT64);
    if (!is_integer && !form_is_literal(number, LITERAL_FLOAT64) &&
        !form_is_literal(number, LITERAL_FLOAT32))
        return false;
    return name->kind == FORM_SYMBOL &&
           !strchr(is_integer && !number->constant->bits ? "eEfbox" : "eEf", *name->name);
}

static CallShape shape_of(Printer out, const Form *call) {
    const Form *callee = form_argument(call, 0);
    FormList operands = arguments_from(call, 1);
    bool has_splat = false;
    EACH (operand, operands) {
        if (form_is(operand, "kw") || form_is(operand, "parameters")) return CALL_ORDINARY;
        has_splat |= form_is(operand, "...");
    }
    if (!is_named(callee)) return CALL_ORDINARY;
    Name name = callee->name;
    if (operands.count == 1 && *name == '\'' && name[1] && is_operator(name)) return CALL_POSTFIX;
    if (operands.count == 1 && is_prefix_operator(callee)) return CALL_PREFIX;
    // A listing keeps the sign, for a finding to point at.
    if (out.style != CODE_LISTED && operands.count == 2 && name == intern("*") &&
        is_coefficient(operands.items[0], operands.items[1]))
        return CALL_COEFFICIENT;
    size_t most = most_operands(name);
    bool fits = operands.count >= 2 && operands.count <= most;
    return fits && !has_splat && precedence_of(callee) ? CALL_INFIX : CALL_ORDINARY;
}

// Whether the form is an operator that has itself as its head, between two operands.
static bool is_infix_head(const Form *form) {
    if (form->kind != FORM_COMPOUND || form_count(form) != 2) return false;
    Operator sign = operator_named(form->name);
    if (sign.dotted && (sign.precedence != PRECEDENCE_ASSIGNMENT || sign.name == intern("⊻=")))
        return false;
    if (sign.syntactic) return sign.precedence && sign.name != intern("//=");
    return form->name == intern(":") || (is_head_operator(form->name) && sign.length);
}

static Precedence loosest_comparison(const Form *form) {
    Precedence loosest = PRECEDENCE_ATOM;
    for (size_t i = 1; i < form_count(form); i += 2) {
        Precedence found = precedence_of(form_argument(form, i));
        if (found < loosest) loosest = found;
    }
    return loosest;
}

static bool is_comparison(const Form *form) {
    return form_is(form, "comparison") && form_count(form) >= 3 && form_count(form) % 2;
}

bool needs_parentheses(Printer out, const Form *form) {
    if (out.is_statement || form->kind != FORM_COMPOUND) return false;
    if (form_is_of(form, "->", 2) && is_plain(out)) return out.context != PRECEDENCE_NONE;
    if (is_infix_head(form)) return precedence_of(form_symbol(form->name)) <= out.context;
    if (is_comparison(form)) return loosest_comparison(form) <= out.context;
    if (form_is_of(form, "...", 1)) return out.context >= PRECEDENCE_PIPE_RIGHT;
    if (form_is(form, "where") && form_count(form) > 1) return out.context != PRECEDENCE_NONE;
    if (!form_is(form, "call") || !form_count(form)) return false;
    CallShape shape = shape_of(out, form);
    return (shape == CALL_INFIX || shape == CALL_COEFFICIENT) &&
           precedence_of(form_argument(form, 0)) <= out.context;
}

// What a prefix or postfix operator applies to.
static void print_subject(Printer out, const Form *subject) {
    if (subject->kind == FORM_COMPOUND ||
        (is_operator_symbol(subject) && is_valid_name(subject->name))) {
        put(out, "(");
        print_form(indented(out), subject);
        put(out, ")");
    } else {
        print_form(out, subject);
    }
}

static const Form *without_module(const Form *callee) {
    return NEW(Form, FORM_SYMBOL, callee->name, .origin = callee->origin);
}

static void print_ordinary_call(Printer out, const Form *callee, FormList arguments) {
    bool is_lone_operand = precedence_of(callee) && arguments.count == 1 &&
                           !form_is(arguments.items[0], "kw") &&
                           !form_is(arguments.items[0], "parameters");
    if (is_lone_operand) {
        print_enclosed(out, callee, true);
        print_arguments(out, arguments, "()", false);
    } else {
        print_application(out, callee, arguments, "()");
    }
}

bool print_call(Printer out, const Form *form) {
    if (!form_count(form)) return false;
    const Form *callee = form_argument(form, 0);
    if (precedence_of(callee) || is_prefix_operator(callee)) callee = without_module(callee);
    FormList operands = arguments_from(form, 1);
    switch (shape_of(out, form)) {
    case CALL_ORDINARY: print_ordinary_call(out, callee, operands); break;
    case CALL_POSTFIX:
        print_subject(freely(out), operands.items[0]);
        put(out, callee->name);
        break;
    case CALL_COEFFICIENT:
        print_form(out, operands.items[0]);
        note_extent(out, callee, out.page->text.length);
        print_form(out, operands.items[1]);
        break;
    case CALL_PREFIX:
        print_form(out, callee);
        print_subject(within(out, precedence_of(callee)), operands.items[0]);
        break;
    case CALL_INFIX:
        print_operands(out, callee, operands, callee->name == intern(":") ? "" : " ");
        break;
    }
    return true;
}

// Without its line, a body of one statement needs no block.
static const Form *plain_lambda(const Form *form) {
    const Form *body = form_argument(form, 1);
    FormList statements = form_without_lines(body);
    if (!form_is(body, "block") || statements.count != 1) return form;
    return FORM(form->name, form_argument(form, 0), statements.items[0]);
}

bool print_infix(Printer out, const Form *form) {
    if (!is_infix_head(form)) return false;
    bool is_lambda = form_is(form, "->");
    if (is_plain(out) && (is_lambda || (form->origin && form->origin->kind == AST_FUNCTION)))
        form = plain_lambda(form);
    bool is_tight = is_lambda || form_is(form, ":") || form_is(form, "::");
    print_operands(out, form_symbol(form->name), form->arguments, is_tight ? "" : " ");
    return true;
}

bool print_comparison(Printer out, const Form *form) {
    if (!is_comparison(form)) return false;
    EACH (item, form->arguments) {
        if (item_index) put(out, " ");
        print_form(within(indented(out), loosest_comparison(form)), item);
    }
    return true;
}

bool print_adjoint(Printer out, const Form *form) {
    if (form_count(form) != 1) return false;
    print_subject(freely(out), form_argument(form, 0));
    put(out, "'");
    return true;
}

// ::T    <:T    &x    $x
bool print_prefixed(Printer out, const Form *form) {
    if (form_count(form) != 1) return print_infix(out, form);
    if (form_is(form, "$") && out.style == CODE_SHOWN) return false;
    const Form *operand = form_argument(form, 0);
    put(out, form->name);
    if (strchr(form->name, ':')) {
        print_form(freely(out), operand);
        return true;
    }
    bool is_bracketed = form_is(operand, "tuple") || form_is(operand, "vect") ||
                        form_is(operand, "braces") || form_is(operand, "$");
    out.indent = 0;
    print_enclosed(freely(out), operand,
                   (operand->kind == FORM_COMPOUND && !is_bracketed) ||
                       is_operator_symbol(operand));
    return true;
}

bool print_splat(Printer out, const Form *form) {
    if (form_count(form) != 1) return false;
    print_form(within(out, PRECEDENCE_PIPE_RIGHT), form_argument(form, 0));
    put(out, "...");
    return true;
}

bool print_where(Printer out, const Form *form) {
    if (form_count(form) < 2) return false;
    print_form(within(out, PRECEDENCE_DECLARATION), form_argument(form, 0));
    put(out, " where ");
    if (form_count(form) == 2) {
        print_form(within(out, PRECEDENCE_ASSIGNMENT), form_argument(form, 1));
        return true;
    }
    put(out, "{");
    print_list(out, arguments_from(form, 1), ", ");
    put(out, "}");
    return true;
}

static bool is_quoted(const Form *form) {
    return form->kind == FORM_QUOTED || form_is_of(form, "quote", 1) ||
           form_is_of(form, "inert", 1);
}

// a.b    a.:+    a.:(==)
static void print_field(Printer out, const Form *value, const Form *field) {
    bool is_name = (value->kind == FORM_SYMBOL && is_identifier(value->name)) ||
                   (is_plain(out) && value->kind != FORM_COMPOUND && !is_operator_symbol(value) &&
                    (value->kind != FORM_CONSTANT || value->constant->kind == AST_VALUE));
    print_enclosed(out, value, !is_name && !is_quoted(value) && !form_is(value, "."));
    bool encloses = field->kind != FORM_SYMBOL || needs_quoting_brackets(field->name);
    put(out, encloses || is_operator_symbol(field) ? ".:" : ".");
    print_enclosed(out, field, encloses);
}

// (.+)    a.b    f.(x)
bool print_dot(Printer out, const Form *form) {
    out = freely(out);
    const Form *first = form_count(form) ? form_argument(form, 0) : form;
    if (form_count(form) == 1 &&
        (is_operator_symbol(first) || (is_plain(out) && is_named(first)))) {
        put(out, format("(.%s)", first->name));
    } else if (form_count(form) == 2 && form_is(form_argument(form, 1), "tuple")) {
        bool is_bare =
            (is_named(first) && !(is_operator(first->name) && is_valid_name(first->name))) ||
            (first->kind == FORM_GLOBAL && out.style != CODE_LISTED) || form_is(first, ".") ||
            form_is(first, "curly");
        print_enclosed(out, first, !is_bare);
        put(out, ".");
        print_arguments(out, form_argument(form, 1)->arguments, "()", true);
    } else if (form_count(form) == 2 && is_quoted(form_argument(form, 1))) {
        print_field(out, first, form_argument(form_argument(form, 1), 0));
    } else {
        return false;
    }
    return true;
}
