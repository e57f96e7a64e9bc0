#include "introspect/check/results.h"

#include <stdio.h>

static void report_failures(const Results *results) {
    EACH (failure, results->failures) fprintf(stderr, "dotlens: %s\n", failure);
    EACH (error, results->errors)
        fprintf(stderr, "%s:%d:%d: error: %s\n", span_file(error.span), span_line(error.span),
                span_column(error.span), error.text);
}

int check_files(const CheckOptions *options) {
    static void (*const writers[])(Text *, const Results *, const CheckOptions *) = {
        [FORMAT_TEXT] = write_as_text,   [FORMAT_CONCISE] = write_as_lines,
        [FORMAT_JSON] = write_as_json,   [FORMAT_GITHUB] = write_as_github,
        [FORMAT_SARIF] = write_as_sarif, [FORMAT_HTML] = write_as_page,
    };
    Results search = {0};
    NameList files = files_under(options->paths, &search);
    Results results = options->fix ? fix_files(options, files) : check_entries(options, files);
    EACH (failure, search.failures) PUSH(results.failures, failure);
    report_failures(&results);
    bool has_failed = results.failures.count || results.errors.count;
    if (options->fix == FIX_AS_PATCH)
        return has_failed ? CHECK_FAILED : results.fixed_count + count_problems(&results) > 0;
    Text out = {0};
    writers[options->format](&out, &results, options);
    fwrite(text_string(&out), 1, out.length, stdout);
    return has_failed ? CHECK_FAILED : count_problems(&results) > 0;
}
