// Prints a tree: as Julia prints an expression, and as an S-expression.
#include "core/syntax/ast.h"
#include "core/syntax/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Text text;
    size_t indent;
} Printer;

// An operator whose precedence is `context` or looser gets parentheses.
static void print(Printer *out, const Ast *node, Precedence context);

static void put(Printer *out, const char *string) { text_append(&out->text, string); }

static const Ast *child(const Ast *node, size_t index) { return node->children.items[index]; }

static const char *dot(const Ast *node) { return node->flags & AST_DOTTED ? "." : ""; }

// A literal needs no more digits than were typed, so trying each precision finds them.
static void print_float(Printer *out, double value, bool single) {
    const char *scientific = NULL;
    int decimals = -1;
    do scientific = format("%.*e", ++decimals, value);
    while ((single ? strtof(scientific, NULL) : strtod(scientific, NULL)) != value);
    const char *marker = strchr(scientific, 'e');
    int exponent = (int)strtol(marker + 1, NULL, 10);
    if (exponent >= -4 && exponent < 6)
        text_format(&out->text, "%.*f%s", decimals > exponent ? decimals - exponent : 1, value,
                    single ? "f0" : "");
    else
        text_format(&out->text, "%.*s%s%c%d", (int)(marker - scientific), scientific,
                    decimals ? "" : ".0", single ? 'f' : 'e', exponent);
}

static void print_escaped(Printer *out, const char *bytes, size_t length, const char *special) {
    static const char controls[] = "\a\b\033\f\n\r\t\v", letters[] = "abefnrtv";
    for (const char *at = bytes; at < bytes + length; at++) {
        unsigned char byte = (unsigned char)*at;
        const char *control = strchr(controls, byte);
        if (!byte) put(out, "\\0");
        else if (control) text_format(&out->text, "\\%c", letters[control - controls]);
        else if (byte < ' ' || byte == 0x7f) text_format(&out->text, "\\x%02x", byte);
        else text_format(&out->text, "%s%c", strchr(special, byte) ? "\\" : "", byte);
    }
}

static void print_character(Printer *out, uint64_t bits) {
    char bytes[5] = {(char)(bits >> 24), (char)(bits >> 16), (char)(bits >> 8), (char)bits};
    put(out, "'");
    print_escaped(out, bytes, 1 + strlen(bytes + 1), "\\'");
    put(out, "'");
}

static void print_literal(Printer *out, const Ast *node) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {node->bits};
    switch (node->literal) {
    case LITERAL_BOOL: put(out, node->bits ? "true" : "false"); break;
    case LITERAL_INT64: text_format(&out->text, "%" PRId64, (int64_t)node->bits); break;
    case LITERAL_FLOAT32: print_float(out, number.narrow, true); break;
    case LITERAL_FLOAT64: print_float(out, number.wide, false); break;
    case LITERAL_CHAR: print_character(out, node->bits); break;
    default:
        text_format(&out->text, "0x%0*" PRIx64, 2 << (node->literal - LITERAL_UINT8), node->bits);
    }
}

static void print_string(Printer *out, const Ast *node) {
    put(out, "\"");
    if (node->kind == AST_STRING) print_escaped(out, node->text, node->length, "\\\"$");
    EACH (part, node->children) {
        if (part->kind == AST_STRING) print_escaped(out, part->text, part->length, "\\\"$");
        else text_format(&out->text, "$(%s)", ast_unparse(part));
    }
    put(out, "\"");
}

static void print_symbol(Printer *out, Name name) {
    bool bare =
        !operator_named(name).syntactic && strcmp(name, "==") != 0 && strcmp(name, ":") != 0;
    text_format(&out->text, bare ? ":%s" : ":(%s)", name);
}

static bool is_operator_name(const Ast *node) {
    return node->kind == AST_NAME && !measure_name(node->text);
}

static void print_enclosed(Printer *out, const Ast *node, bool enclosed) {
    if (enclosed) put(out, "(");
    print(out, node, PRECEDENCE_NONE);
    if (enclosed) put(out, ")");
}

static void print_list(Printer *out, const Ast *node, size_t first, const char *separator,
                       Precedence context) {
    for (size_t i = first; i < node->children.count; i++) {
        if (child(node, i)->kind == AST_PARAMETERS) put(out, "; ");
        else if (i > first) put(out, separator);
        print(out, child(node, i), context);
    }
}

static void print_items(Printer *out, const char *open, const Ast *node, size_t first,
                        const char *close) {
    put(out, open);
    print_list(out, node, first, ", ", PRECEDENCE_NONE);
    put(out, close);
}

// The operator of a call that Julia prints infix or prefix, however it was written.
static Operator called_operator(const Ast *call) {
    if (call->kind != AST_CALL || child(call, 0)->kind != AST_NAME) return (Operator){0};
    Operator found = operator_named(child(call, 0)->text);
    size_t operands = call->children.count - 1;
    EACH (item, call->children)
        if (item->kind == AST_SPLAT || item->kind == AST_PARAMETERS || item->kind == AST_KEYWORD)
            return (Operator){0};
    if (!found.length || (measure_name(found.name) && call->flags & AST_DOTTED))
        return (Operator){0};
    if (operands == 1 && found.unary) return (Operator){found.name, .precedence = PRECEDENCE_UNARY};
    bool variadic =
        (strstr("++*", found.name) && !*dot(call)) || (operands == 3 && found.name == intern(":"));
    return operands == 2 || (operands > 2 && variadic) ? found : (Operator){0};
}

static bool is_adjoint(const Ast *node) {
    return node->kind == AST_CALL && child(node, 0)->kind == AST_NAME &&
           *child(node, 0)->text == '\'';
}

// Julia prints `2 * x` as `2x`.
static bool is_coefficient(const Ast *call) {
    if (called_operator(call).name != intern("*") || call->children.count != 3 || *dot(call))
        return false;
    const Ast *number = child(call, 1), *name = child(call, 2);
    return number->kind == AST_LITERAL && name->kind == AST_NAME && !strchr("eEf", *name->text) &&
           (number->literal == LITERAL_INT64 || number->literal == LITERAL_FLOAT32 ||
            number->literal == LITERAL_FLOAT64);
}

static Precedence precedence_of(const Ast *node) {
    switch (node->kind) {
    case AST_CALL:
        return called_operator(node).name ? called_operator(node).precedence : PRECEDENCE_ATOM;
    case AST_COMPARISON: return PRECEDENCE_COMPARISON;
    case AST_AND: return PRECEDENCE_AND;
    case AST_OR: return PRECEDENCE_OR;
    case AST_WHERE:
    case AST_LAMBDA:
    case AST_ASSIGN: return PRECEDENCE_ASSIGNMENT;
    case AST_LITERAL: return *ast_unparse(node) == '-' ? PRECEDENCE_UNARY : PRECEDENCE_ATOM;
    default: return is_operator_name(node) ? PRECEDENCE_ASSIGNMENT : PRECEDENCE_ATOM;
    }
}

// What a suffix or a prefix operator applies to.
static void print_subject(Printer *out, const Ast *node, bool field_is_plain) {
    bool plain = node->kind == AST_NAME || node->kind == AST_LITERAL || node->kind == AST_STRING ||
                 (field_is_plain && (node->kind == AST_FIELD || node->kind == AST_CURLY));
    print_enclosed(out, node, !plain || precedence_of(node) != PRECEDENCE_ATOM);
}

static void print_call(Printer *out, const Ast *call) {
    Operator found = called_operator(call);
    if (is_adjoint(call)) {
        print_subject(out, child(call, 1), false);
        put(out, "'");
    } else if (!found.name) {
        print_subject(out, child(call, 0), true);
        put(out, dot(call));
        print_items(out, "(", call, 1, ")");
    } else if (found.precedence == PRECEDENCE_UNARY) {
        put(out, format("%s%s", dot(call), found.name));
        if (*dot(call)) print_enclosed(out, child(call, 1), true);
        else print_subject(out, child(call, 1), false);
    } else if (found.precedence == PRECEDENCE_POWER) {
        print(out, child(call, 1), PRECEDENCE_POWER);
        put(out, format(" %s%s ", dot(call), found.name));
        print(out, child(call, 2),
              precedence_of(child(call, 2)) == PRECEDENCE_UNARY ? PRECEDENCE_NONE
                                                                : PRECEDENCE_POWER);
    } else {
        const char *separator =
            format(found.name == intern(":") ? "%s%s" : " %s%s ", dot(call), found.name);
        print_list(out, call, 1, is_coefficient(call) ? "" : separator, found.precedence);
    }
}

static void print_joined(Printer *out, const Ast *node, const char *separator) {
    print_list(out, node, 0, separator, precedence_of(node));
}

static void print_comparison(Printer *out, const Ast *node) {
    EACH (item, node->children) {
        if (item_index % 2) text_format(&out->text, " %s%s ", dot(item), item->text);
        else print(out, item, PRECEDENCE_COMPARISON);
    }
}

static void print_concatenation(Printer *out, const Ast *node) {
    Text semicolons = {0};
    text_repeat(&semicolons, ";", node->bits);
    print(out, child(node, 0), PRECEDENCE_POWER);
    if (!(node->flags & AST_ROW)) put(out, "[");
    print_list(out, node, 1, format("%s ", text_string(&semicolons)), PRECEDENCE_NONE);
    if (node->children.count <= 2) put(out, text_string(&semicolons));
    if (!(node->flags & AST_ROW)) put(out, "]");
}

static void new_line(Printer *out) {
    put(out, "\n");
    text_repeat(&out->text, "    ", out->indent);
}

// The statements indented, and then the keyword that follows them.
static void print_body(Printer *out, const Ast *body, const char *keyword) {
    out->indent++;
    size_t count = body->kind == AST_BLOCK ? body->children.count : 1;
    for (size_t i = 0; i < count; i++) {
        new_line(out);
        print(out, body->kind == AST_BLOCK ? child(body, i) : body, PRECEDENCE_NONE);
    }
    out->indent--;
    new_line(out);
    put(out, keyword);
}

static void print_if(Printer *out, const Ast *node) {
    put(out, "if ");
    print(out, child(node, 0), PRECEDENCE_NONE);
    const Ast *rest = child(node, 2);
    print_body(out, child(node, 1), rest->kind == AST_EMPTY ? "end" : "else");
    if (rest->kind == AST_IF && !(rest->flags & AST_OPERATOR)) print_if(out, rest);
    else if (rest->kind != AST_EMPTY) print_body(out, rest, "end");
}

// Julia adds the line's number to the body, which is left out here.
static void print_lambda(Printer *out, const Ast *node) {
    const Ast *parameters = child(node, 0), *body = child(node, 1);
    bool single = parameters->kind == AST_TUPLE && parameters->children.count == 1 &&
                  child(parameters, 0)->kind == AST_NAME;
    print(out, single ? child(parameters, 0) : parameters, PRECEDENCE_ASSIGNMENT);
    put(out, "->");
    print(out, body->children.count == 1 ? child(body, 0) : body, PRECEDENCE_NONE);
}

static void print_statement(Printer *out, const Ast *node) {
    switch (node->kind) {
    case AST_IF: print_if(out, node); break;
    case AST_BLOCK:
        put(out, "begin");
        print_body(out, node, "end");
        break;
    case AST_FOR:
    case AST_LET:
        print_items(out, node->kind == AST_FOR ? "for " : "let ", node, 1, "");
        print_body(out, child(node, 0), "end");
        break;
    case AST_TOPLEVEL: print_list(out, node, 0, "\n", PRECEDENCE_NONE); break;
    default: put(out, span_text(node->span));
    }
}

static void print_generator(Printer *out, const char *open, const Ast *node, const char *close) {
    put(out, open);
    print_list(out, node, 0, " for ", PRECEDENCE_NONE);
    put(out, close);
}

static void print_bare(Printer *out, const Ast *node) {
    size_t count = node->children.count;
    switch (node->kind) {
    case AST_EMPTY: break;
    case AST_NAME: put(out, format("%s%s", dot(node), node->text)); break;
    case AST_LITERAL: print_literal(out, node); break;
    case AST_STRING:
    case AST_INTERPOLATION: print_string(out, node); break;
    case AST_SYMBOL: print_symbol(out, node->text); break;
    case AST_CALL: print_call(out, node); break;
    case AST_PARAMETERS: print_items(out, "", node, 0, ""); break;
    case AST_KEYWORD:
    case AST_ITERATION:
        if (node->flags & AST_OUTER) put(out, "outer ");
        print_list(out, node, 0, " = ", PRECEDENCE_NONE);
        break;
    case AST_SPLAT: print_items(out, "", node, 0, "..."); break;
    case AST_COMPARISON: print_comparison(out, node); break;
    case AST_AND: print_joined(out, node, format(" %s&& ", dot(node))); break;
    case AST_OR: print_joined(out, node, format(" %s|| ", dot(node))); break;
    case AST_ASSIGN:
        print_joined(out, node, format(" %s%s= ", dot(node), node->text ? node->text : ""));
        break;
    case AST_DECLARATION: print_list(out, node, 0, "::", PRECEDENCE_POWER); break;
    case AST_WHERE:
        print(out, child(node, 0), PRECEDENCE_ASSIGNMENT);
        print_items(out, count > 2 ? " where {" : " where ", node, 1, count > 2 ? "}" : "");
        break;
    case AST_CURLY:
    case AST_INDEX:
        print_subject(out, child(node, 0), true);
        print_items(out, node->kind == AST_CURLY ? "{" : "[", node, 1,
                    node->kind == AST_CURLY ? "}" : "]");
        break;
    case AST_FIELD:
        print_subject(out, child(node, 0), true);
        put(out, ".");
        if (is_operator_name(child(node, 1))) print_symbol(out, child(node, 1)->text);
        else put(out, child(node, 1)->text);
        break;
    case AST_TUPLE:
        print_items(out, "(", node, 0,
                    count == 1 && child(node, 0)->kind != AST_PARAMETERS ? ",)" : ")");
        break;
    case AST_VECTOR: print_items(out, "[", node, 0, "]"); break;
    case AST_CONCATENATION: print_concatenation(out, node); break;
    case AST_COMPREHENSION:
        print(out, child(node, 0), PRECEDENCE_POWER);
        print_generator(out, "[", child(node, 1), "]");
        break;
    case AST_GENERATOR: print_generator(out, "(", node, ")"); break;
    case AST_CLAUSE:
        print_items(out, "", node, 1, child(node, 0)->kind == AST_EMPTY ? "" : " if ");
        print(out, child(node, 0), PRECEDENCE_NONE);
        break;
    case AST_LAMBDA: print_lambda(out, node); break;
    case AST_MACRO:
        put(out, format("@%s", node->text));
        print_items(out, "(", node, 0, ")");
        break;
    case AST_DOLLAR:
        put(out, "$");
        print_subject(out, child(node, 0), false);
        break;
    default: print_statement(out, node);
    }
}

static void print(Printer *out, const Ast *node, Precedence context) {
    bool enclosed = context != PRECEDENCE_NONE && precedence_of(node) <= context;
    if (enclosed) put(out, "(");
    print_bare(out, node);
    if (enclosed) put(out, ")");
}

const char *ast_unparse(const Ast *node) {
    Printer out = {0};
    print(&out, node, PRECEDENCE_NONE);
    return text_string(&out.text);
}

#define AS_STRING(kind) #kind,
static const char *const kind_names[] = {AST_KINDS(AS_STRING)};

static void dump(Printer *out, const Ast *node) {
    if (node->kind <= AST_SYMBOL) {
        put(out, node->kind == AST_EMPTY ? "_" : ast_unparse(node));
        return;
    }
    put(out, "(");
    for (const char *at = kind_names[node->kind]; *at; at++)
        text_format(&out->text, "%c", *at | 32);
    put(out, dot(node));
    if (node->kind == AST_CONCATENATION || node->bits)
        text_format(&out->text, ":%" PRIu64, node->bits);
    if (node->text) text_format(&out->text, ":%s", node->text);
    if (node->flags & AST_MUTABLE) put(out, ":mutable");
    if (node->flags & AST_SELECTIVE) put(out, ":selective");
    EACH (item, node->children) {
        put(out, " ");
        dump(out, item);
    }
    put(out, ")");
}

const char *ast_dump(const Ast *node) {
    Printer out = {0};
    dump(&out, node);
    return text_string(&out.text);
}
