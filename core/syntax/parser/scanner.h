// tree-sitter's external scanner. It has a file of its own, since the generated parser's header and
// the library's disagree from one version to the next.
#pragma once

#include <stdint.h>

// A token's byte is this plus its kind: past the line feed, so that a column is an index too.
enum { FIRST_TOKEN_BYTE = '0' };

// The grammar has no conflicts, so the first token that is not valid is the error. Set this to
// UINT32_MAX before parsing.
extern uint32_t first_refused_token;
