// `dotlens check`: the findings in whole files.
//
//     paths ─ entries.c ─► a worker for each file that no other includes ─► results.c ─► a format
//                              load.c, roots.c, coverage.c                      └─► fix.c
//
// A worker is a process of its own, since a program's definitions change the whole runtime.
#pragma once

#include "core/object/module.h"

typedef enum {
    FORMAT_TEXT,
    FORMAT_CONCISE,
    FORMAT_JSON,
    FORMAT_GITHUB,
    FORMAT_SARIF,
    FORMAT_HTML,
} CheckFormat;

typedef enum { FIX_NOTHING, FIX_FILES, FIX_AS_PATCH } FixMode;

typedef struct {
    NameList paths;
    NameList selected, ignored; // kinds; all are selected if none is
    CheckFormat format;
    FixMode fix;
    bool takes_unsafe_fixes, is_verbose, runs;
    bool keeps_accounts; // whole, for an editor's questions and revisions
    unsigned seconds;    // of a run
    const char *skipped; // as `--skip` takes them, or NULL
    const char *version;
} CheckOptions;

enum { CHECK_CLEAN, CHECK_HAS_PROBLEMS, CHECK_FAILED };

// Prints the results, and returns the exit status.
int check_files(const CheckOptions *options);
