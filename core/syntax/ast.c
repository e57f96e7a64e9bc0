// Making nodes, and the encoding of a tree as bytes.
#include "core/syntax/build.h"

#include <string.h>

Ast *ast_new(AstKind kind, Span span) { return NEW(Ast, .kind = kind, .span = span); }

Ast *ast_of(AstKind kind, Span span, Ast *const *children, size_t count) {
    Ast *node = ast_new(kind, span);
    for (size_t i = 0; i < count; i++) PUSH(node->children, children[i]);
    return node;
}

Ast *ast_with_text(AstKind kind, Span span, const char *text) {
    return NEW(Ast, .kind = kind, .span = span, .text = text);
}

Ast *ast_flagged(Ast *node, unsigned flags) {
    node->flags |= flags;
    return node;
}

bool ast_is_bare(const Ast *node, AstKind kind) {
    return node->kind == kind && !(node->flags & AST_PARENTHESIZED);
}

bool ast_may_be_name(const Ast *node) {
    return (node->kind == AST_NAME && !(node->flags & AST_DOTTED)) || node->kind == AST_DOLLAR;
}

static bool holds_name_at(const Ast *node, size_t index) {
    switch (node->kind) {
    case AST_FIELD:
    case AST_TRY: return index == 1;
    case AST_MODULE: return index == 0;
    default: return node->kind == AST_PATH || node->kind == AST_EXPORT;
    }
}

const Ast *ast_unfilled_name(const Ast *node) {
    EACH (child, node->children)
        if (holds_name_at(node, child_index) && child->kind != AST_NAME && child->kind != AST_EMPTY)
            return child;
    return NULL;
}

static const Ast *unescaped(const Ast *node) {
    while (node->kind == AST_FORM && node->text == intern("escape") && node->children.count == 1)
        node = node->children.items[0];
    return node;
}

const Ast *ast_signature_core(const Ast *signature) {
    signature = unescaped(signature);
    while (signature->kind == AST_WHERE) signature = unescaped(signature->children.items[0]);
    return signature->kind == AST_DECLARATION ? unescaped(signature->children.items[0]) : signature;
}

bool ast_is_signature(const Ast *target) {
    const Ast *core = ast_signature_core(target);
    return core->kind == AST_CALL && !(core->flags & (AST_DOTTED | AST_JUXTAPOSED));
}

Ast *ast_form(const char *head, Span span, AstList arguments) {
    return NEW(Ast, .kind = AST_FORM, .span = span, .children = arguments, .text = intern(head));
}

Ast *ast_integer(int64_t number, Span span) {
    return NEW(Ast, .kind = AST_LITERAL, .span = span, .literal = LITERAL_INT64,
               .bits = (uint64_t)number);
}

Ast *ast_boolean(bool truth, Span span) {
    return NEW(Ast, .kind = AST_LITERAL, .span = span, .literal = LITERAL_BOOL, .bits = truth);
}

// The name at the end of `A.B.@m`, or one that no macro has.
static Name last_name(const Ast *callee) {
    if (callee->kind == AST_NAME) return callee->text;
    bool holds_name = callee->kind == AST_FIELD || callee->kind == AST_FORM;
    return holds_name && callee->children.count ? last_name(LAST(callee->children)) : "";
}

Ast *ast_macro_call(Ast *callee, Span span) {
    Name name = last_name(callee);
    name = intern(name == intern("@__dot__") ? "." : name + (*name == '@'));
    return NEW(Ast, .kind = AST_MACRO, .span = span, .text = name, .callee = callee);
}

void ast_insert(AstList *list, size_t position, Ast *item) {
    PUSH(*list, item);
    Ast **place = list->items + position;
    memmove((void *)(place + 1), (void *)place, (list->count - 1 - position) * sizeof(Ast *));
    *place = item;
}

// Seven bits to a byte, lowest first.
static void encode_number(Text *out, uint64_t number) {
    do {
        char byte = (char)((number & 0x7f) | (number > 0x7f ? 0x80 : 0));
        text_append_bytes(out, &byte, 1);
        number >>= 7;
    } while (number);
}

static uint64_t decode_number(const char **at) {
    uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
        uint8_t byte = (uint8_t)*(*at)++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) return number;
    }
}

void ast_encode(Text *out, const Ast *node) {
    size_t text_size = 0; // with the zero byte
    if (node->text) text_size = (node->kind == AST_STRING ? node->length : strlen(node->text)) + 1;
    uint64_t fields[] = {
        node->kind,    node->flags, node->span.start,     node->span.end - node->span.start,
        node->literal, node->bits,  node->children.count, text_size};
    for (size_t i = 0; i < COUNT(fields); i++) encode_number(out, fields[i]);
    if (node->text) text_append_bytes(out, node->text, text_size);
    EACH (child, node->children) ast_encode(out, child);
    if (node->kind == AST_MACRO) ast_encode(out, node->callee);
}

static Ast *decode(const char **at, Source *source) {
    Ast *node = ast_new((AstKind)decode_number(at), (Span){source, 0, 0});
    node->flags = (unsigned)decode_number(at);
    node->span.start = (uint32_t)decode_number(at);
    node->span.end = node->span.start + (uint32_t)decode_number(at);
    node->literal = (LiteralKind)decode_number(at);
    node->bits = decode_number(at);
    size_t count = decode_number(at), text_size = decode_number(at);
    if (node->kind == AST_STRING) {
        node->text = duplicate(*at, text_size);
        node->length = text_size - 1;
    } else if (text_size) {
        node->text = intern(*at);
    }
    *at += text_size;
    node->children = (AstList){count ? NEW_ARRAY(Ast *, count) : NULL, count, count};
    for (size_t i = 0; i < count; i++) node->children.items[i] = decode(at, source);
    if (node->kind == AST_MACRO) node->callee = decode(at, source);
    return node;
}

Ast *ast_decode(const char *bytes, Source *source) { return decode(&bytes, source); }
