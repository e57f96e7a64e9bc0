#include "core/syntax/parser/scanner.h"

#include "core/syntax/grammar/tree_sitter/parser.h"

uint32_t first_refused_token;

// NOLINTBEGIN(misc-use-internal-linkage,readability-non-const-parameter): parser.c calls these.
bool tree_sitter_dotlens_external_scanner_scan(void *state, TSLexer *input, const bool *valid) {
    (void)state;
    if (first_refused_token != UINT32_MAX || input->eof(input)) return false;
    input->result_symbol = (TSSymbol)(input->lookahead - FIRST_TOKEN_BYTE);
    if (!valid[input->result_symbol]) {
        first_refused_token = input->get_column(input);
        return false;
    }
    input->advance(input, false);
    return true;
}

void *tree_sitter_dotlens_external_scanner_create(void) { return NULL; }

void tree_sitter_dotlens_external_scanner_destroy(void *state) { (void)state; }

unsigned tree_sitter_dotlens_external_scanner_serialize(void *state, char *buffer) {
    (void)state, (void)buffer;
    return 0;
}

void tree_sitter_dotlens_external_scanner_deserialize(void *state, const char *bytes,
                                                      unsigned size) {
    (void)state, (void)bytes, (void)size;
}
// NOLINTEND(misc-use-internal-linkage,readability-non-const-parameter)
