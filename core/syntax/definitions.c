#include "core/syntax/definitions.h"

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

static Ast *with_children(const Ast *node, AstList children) {
    Ast *copy = duplicate(node, sizeof *node);
    copy->children = children;
    return copy;
}

// The rest of the signature is the function's.
static Ast *macro_signature(const Ast *signature) {
    AstList parts = {0};
    EACH (part, signature->children) {
        PUSH(parts, part_index ? part : macro_signature(part));
        if (part_index || signature->kind != AST_CALL) continue;
        PUSH(parts, NEW(Ast, .kind = AST_NAME, .text = intern("__source__")));
        PUSH(parts, NEW(Ast, .kind = AST_NAME, .text = intern("__module__")));
    }
    if (signature->kind == AST_FIELD && parts.count == 2) {
        parts.items[0] = signature->children.items[0];
        parts.items[1] = macro_signature(parts.items[1]);
    }
    Ast *result = with_children(signature, parts);
    if (signature->kind == AST_NAME) result->text = intern(format("@%s", signature->text));
    return result;
}

Ast *macro_as_function(const Ast *definition) {
    AstList parts = {0};
    PUSH(parts, macro_signature(definition->children.items[0]));
    PUSH(parts, definition->children.items[1]);
    Ast *function = with_children(definition, parts);
    function->kind = AST_FUNCTION;
    return function;
}

Ast *definition_target(const Ast *node) {
    if (node->kind == AST_NAME || node->kind == AST_FIELD) return (Ast *)node;
    if (!node->children.count) return NULL;
    Ast *first = node->children.items[0];
    switch (node->kind) {
    case AST_CALL: return first;
    case AST_MACRO_DEFINITION: return definition_target(macro_as_function(node));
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
