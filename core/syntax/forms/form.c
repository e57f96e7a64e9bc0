// Making forms, and asking what they are.
#include "core/syntax/forms/form.h"

#include <string.h>

#define ANY SIZE_MAX

static const PlainNode plain_nodes[] = {
    {"string", AST_INTERPOLATION, 0, ANY},
    {"parameters", AST_PARAMETERS, 0, ANY},
    {"kw", AST_KEYWORD, 2, 2},
    {"...", AST_SPLAT, 1, 1},
    {"where", AST_WHERE, 1, ANY},
    {"curly", AST_CURLY, 1, ANY},
    {"ref", AST_INDEX, 1, ANY},
    {"vect", AST_VECTOR, 0, ANY},
    {"while", AST_WHILE, 2, 2},
    {"break", AST_BREAK, 0, 0},
    {"continue", AST_CONTINUE, 0, 0},
    {"return", AST_RETURN, 1, 1},
    {"abstract", AST_ABSTRACT, 1, 1},
    {"const", AST_CONST, 1, 1},
    {"global", AST_GLOBAL, 1, ANY},
    {"local", AST_LOCAL, 1, ANY},
    {"export", AST_EXPORT, 0, ANY},
    {"quote", AST_QUOTE, 1, 1},
    {"$", AST_DOLLAR, 1, 1},
};

const PlainNode *plain_node(Name head) {
    for (size_t i = 0; i < COUNT(plain_nodes); i++)
        if (strcmp(plain_nodes[i].head, head) == 0) return &plain_nodes[i];
    return NULL;
}

const char *plain_head(AstKind kind) {
    const PlainNode *plain = plain_nodes;
    while (plain->kind != kind) plain++;
    return plain->head;
}

bool is_head_operator(Name name) {
    return strcmp(name, "<:") == 0 || strcmp(name, ">:") == 0 || strcmp(name, "-->") == 0 ||
           strcmp(name, "'") == 0;
}

Form *form_of(const char *head, Form *const *arguments, size_t count) {
    Form *form = NEW(Form, FORM_COMPOUND, .name = intern(head));
    for (size_t i = 0; i < count; i++) PUSH(form->arguments, arguments[i]);
    return form;
}

Form *form_symbol(const char *name) { return NEW(Form, FORM_SYMBOL, .name = intern(name)); }

void form_insert(Form *form, size_t position, Form *argument) {
    PUSH(form->arguments, argument);
    Form **place = form->arguments.items + position;
    memmove((void *)(place + 1), (void *)place,
            (form->arguments.count - 1 - position) * sizeof(Form *));
    *place = argument;
}

bool form_is(const Form *form, const char *head) {
    return form->kind == FORM_COMPOUND && strcmp(form->name, head) == 0;
}

bool form_is_of(const Form *form, const char *head, size_t count) {
    return form->arguments.count == count && form_is(form, head);
}

bool form_is_symbol(const Form *form, const char *name) {
    return form->kind == FORM_SYMBOL && strcmp(form->name, name) == 0;
}

bool form_is_literal(const Form *form, LiteralKind literal) {
    return form->kind == FORM_CONSTANT && form->constant->kind == AST_LITERAL &&
           form->constant->literal == literal;
}

bool form_is_string(const Form *form) {
    return form->kind == FORM_CONSTANT && form->constant->kind == AST_STRING;
}

FormList form_without_lines(const Form *form) {
    FormList statements = {0};
    EACH (argument, form->arguments)
        if (argument->kind != FORM_LINE) PUSH(statements, argument);
    return statements;
}
