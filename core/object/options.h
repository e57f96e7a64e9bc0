// The settings of the command line that the runtime obeys.
#pragma once

#include <stdbool.h>

typedef enum { COMPILE_NO, COMPILE_YES, COMPILE_ALL } CompileMode;

extern struct Options {
    CompileMode compile;
    int threads;           // the most that a loop, a matrix product or the collector may use
    bool has_threads_flag; // that number is from the command line
    const char *skipped;   // the packages of `--skip`, with commas between; or NULL
    const char *project;   // of `--project`, or NULL
} options;
