#include "core/lower/subject.h"

#include <string.h>

// The CALL or TUPLE of a signature, without its `where`s and return type.
static Ast *signature_head(const Ast *signature) {
    while (signature->kind == AST_WHERE || signature->kind == AST_DECLARATION)
        signature = signature->children.items[0];
    return (Ast *)signature;
}

Ast *declared_type(const Ast *header) {
    if (header->kind != AST_CALL || header->children.count != 3) return (Ast *)header;
    const Ast *callee = header->children.items[0];
    bool has_supertype = callee->kind == AST_NAME && strcmp(callee->text, "<:") == 0;
    return has_supertype ? header->children.items[1] : (Ast *)header;
}

Ast *definition_target(const Ast *node) {
    if (node->kind == AST_NAME || node->kind == AST_FIELD) return (Ast *)node;
    if (!node->children.count) return NULL;
    Ast *first = node->children.items[0];
    switch (node->kind) {
    case AST_CALL: return first;
    case AST_FUNCTION: return definition_target(signature_head(first));
    case AST_STRUCT:
    case AST_ABSTRACT: return declared_type(first);
    case AST_ASSIGN: return first->kind == AST_DECLARATION ? first->children.items[0] : first;
    case AST_WHERE:
    case AST_MODULE:
    case AST_BLOCK:
    case AST_GLOBAL:
    case AST_CONST: return definition_target(first);
    case AST_MACRO:
    case AST_DOCUMENTED: return definition_target(LAST(node->children));
    default: return NULL;
    }
}
