// The kinds of finding, for `--explain`, `--select` and SARIF. docs/findings.md has each in full.
#pragma once

#include <stddef.h>

typedef struct {
    const char *name, *summary, *example;
} Kind;

extern const Kind kinds[];
extern const size_t kind_count;

// NULL if there is none.
const Kind *kind_named(const char *name);
