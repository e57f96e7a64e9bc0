// Going on past syntax errors, for text that is being typed.
#pragma once

#include "core/syntax/parse.h"

typedef LIST(SyntaxError) SyntaxErrors;

// A copy with spaces in place of each top-level statement that does not parse, so all else stays
// where it is. A module's statements count as top-level, and one that is left open gets an `end`.
// The copy has its `syntax`.
Source *without_broken_statements(Source *source, SyntaxErrors *errors);
