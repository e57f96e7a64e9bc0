// Runs tree-sitter. It reads one byte for each token, so an offset is a token's index, and the
// external scanner has only to name the byte.
#include "core/syntax/parser/concrete_tree.h"

#include "core/syntax/parser/scanner.h"

#include <assert.h>
#include <strings.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_dotlens(void);

#define AS_STRING(name) #name,
static const char *const rule_names[] = {RULES(AS_STRING)};

static Syntax rule_of(TSNode node) {
    size_t rule = 0;
    while (strcasecmp(rule_names[rule], ts_node_type(node)) != 0) rule++;
    return (Syntax)(RULE_LINE + rule);
}

// The lexer has bounded the depth.
static Node *copy_tree(TSTreeCursor *cursor, const Token *tokens) {
    TSNode original = ts_tree_cursor_current_node(cursor);
    const Token *first = &tokens[ts_node_start_byte(original)];
    Node *node = NEW(Node, first->kind, first->start, first->end, .token = first);
    if (!ts_tree_cursor_goto_first_child(cursor)) return node;
    node->kind = rule_of(original);
    do {
        Node *child = copy_tree(cursor, tokens);
        PUSH(node->children, child);
        if (child->end > child->start) node->end = child->end;
    } while (ts_tree_cursor_goto_next_sibling(cursor));
    ts_tree_cursor_goto_parent(cursor);
    return node;
}

Node *tree_parse(const TokenList *tokens, const Token **unexpected) {
    static TSParser *parser;
    if (!parser) {
        parser = ts_parser_new();
        ts_parser_set_language(parser, tree_sitter_dotlens());
    }
    char *bytes = allocate_bytes(tokens->count);
    for (size_t i = 0; i < tokens->count; i++)
        bytes[i] = (char)(FIRST_TOKEN_BYTE + tokens->items[i].kind);
    first_refused_token = UINT32_MAX;
    TSTree *tree = ts_parser_parse_string(parser, NULL, bytes, (uint32_t)tokens->count);
    Node *line = NULL;
    if (first_refused_token == UINT32_MAX) {
        assert(!ts_node_has_error(ts_tree_root_node(tree)));
        TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
        line = copy_tree(&cursor, tokens->items);
        ts_tree_cursor_delete(&cursor);
    } else {
        *unexpected = &tokens->items[first_refused_token];
    }
    ts_tree_delete(tree);
    return line;
}
