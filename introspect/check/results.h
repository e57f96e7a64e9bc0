// What workers find, and the parts that merge, fix and print it.
#pragma once

#include "introspect/check/check.h"
#include "introspect/findings/finding.h"

#include <sys/types.h>

// All spans here are as written, so they lie in files.
typedef struct {
    Finding finding;
    const char *expansion;      // the code that a macro made there, or NULL
    const char *callers;        // "called from step! (line 40), …", or NULL
    bool is_typed, is_from_run; // rather than found by syntax, or by inference
    double cost;                // elements in all, as far as they are known
} Result;

typedef struct {
    Span span;
    const char *text; // NULL for an array expression that was checked
} Remark;

typedef LIST(Result *) ResultList;
typedef LIST(Remark) RemarkList;

typedef struct {
    LIST(Source *) files;
    ResultList findings;
    RemarkList expressions; // every array expression
    RemarkList unchecked;   // other places
    RemarkList errors;      // where a file could not be parsed
    NameList failures;      // and why one could not be read or written
    size_t fixed_count;
} Results;

// files.c
// The file as this process knows it, with the fixes so far. NULL if it is
// unreadable.
Source *checked_source(const char *path);
Source *read_whole_file(const char *path);
// Of the file for which one of those has just given NULL.
const char *why_unreadable(void);
// From the current folder, if it lies under that.
const char *shortest_path(const char *path);
// With its links followed, so that one file has one path.
Name real_path(const char *path);
// From now on it stands for the file of its name.
void hold_source(Source *source);
// NULL if none does.
Source *held_source(const char *path);
// For `read_source`.
const Text *fixed_text(const char *path);
// The real paths that it has been asked for: of the program, its packages, and files that are
// missing.
NameList paths_read(void);
// The Julia files that the paths name or hold. What cannot be read goes into `failures`.
NameList files_under(NameList paths, Results *results);

// wire.c
json_t *results_to_wire(const Results *results);
Results results_from_wire(const json_t *wire);

// entries.c
enum { LONGEST_WORK = 120 }; // seconds of a worker, beside those of a run
// As `fork`, with the collector at work in both.
pid_t fork_runtime(void);
// A guess from the text, by real path.
NameList files_included_by(const Source *source);
// What a run prints must not mix with the results, and otherwise nothing is printed at all.
void redirect_streams(bool runs);
// Checks the files, each once, though it may be included by several.
Results check_entries(const CheckOptions *options, NameList files);

// results.c
// Adds those of a worker, as one finding for each kind and place.
void results_merge(Results *all, Results more);
// In a file that both programs include, a fix stays safe only if each has shown that.
void reconcile_fixes(const Results *one, const Results *other);
// Drops what the options or a comment ignore, and sorts the rest.
void results_choose(Results *results, const CheckOptions *options);
void results_rank(ResultList findings);
size_t count_problems(const Results *results);
bool is_fixable(const Result *result, bool takes_unsafe);
// The array expressions and the other places that were not checked.
RemarkList all_unchecked(const Results *results);

// fix.c
// Of one fix, as they are applied.
Edits edits_in_order(Edits edits);
// The edits of the fixes in the source that can be made together, in order. It counts the fixes.
Edits compatible_edits(const Source *source, ResultList findings, bool takes_unsafe, size_t *count);
// Checks and fixes until nothing changes, and gives what is left.
Results fix_files(const CheckOptions *options, NameList files);

// Formats
// The message, and what to try.
const char *message_with_advice(const Finding *finding);
// A relative path stays relative.
const char *path_as_uri(const char *path);
const char *summary_line(const Results *results, const CheckOptions *options);
void write_as_text(Text *out, const Results *results, const CheckOptions *options);
void write_as_lines(Text *out, const Results *results, const CheckOptions *options);
void write_as_json(Text *out, const Results *results, const CheckOptions *options);
void write_as_github(Text *out, const Results *results, const CheckOptions *options);
void write_as_sarif(Text *out, const Results *results, const CheckOptions *options);
void write_as_page(Text *out, const Results *results, const CheckOptions *options);
