// Applies the findings' edits, round after round, in memory. Each file is then written once.
#include "core/object/error.h"
#include "core/syntax/parse.h"
#include "introspect/check/results.h"
#include "introspect/render/output.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_ROUNDS = 8 };

static bool is_same_edit(Edit left, Edit right) {
    return left.span.start == right.span.start && left.span.end == right.span.end &&
           strcmp(left.text, right.text) == 0;
}

// Edits that only touch may still depend on each other, so one of them waits for the next round.
static bool conflicts(Edits taken, Edits wanted) {
    EACH (edit, wanted) {
        bool is_shared = false, touches = false;
        EACH (other, taken) {
            is_shared |= is_same_edit(edit, other);
            touches |= edit.span.start <= other.span.end && other.span.start <= edit.span.end;
        }
        if (touches && !is_shared) return true;
    }
    return false;
}

// Each stays behind those that start no later, so insertions at one place keep their order.
static void take_edits(Edits *taken, Edits wanted) {
    Edits earlier = {duplicate(taken->items, taken->count * sizeof(Edit)), taken->count,
                     taken->count};
    EACH (edit, wanted) {
        bool is_shared = false;
        EACH (other, earlier) is_shared |= is_same_edit(edit, other);
        if (is_shared) continue;
        PUSH(*taken, edit);
        for (Edit *slot = &LAST(*taken); slot > taken->items; slot--) {
            Span before = slot[-1].span;
            if (before.start < edit.span.start ||
                (before.start == edit.span.start && before.end <= edit.span.end))
                break;
            slot[0] = slot[-1];
            slot[-1] = edit;
        }
    }
}

Edits edits_in_order(Edits edits) {
    Edits ordered = {0};
    take_edits(&ordered, edits);
    return ordered;
}

static bool lies_in(const Finding *finding, const Source *source) {
    EACH (edit, finding->edits)
        if (edit.span.source != source) return false;
    return true;
}

// False if two of them overlap.
static bool apply(Text *text, const Source *source, Edits edits) {
    uint32_t position = 0;
    EACH (edit, edits) {
        if (edit.span.start < position) return false;
        text_append_bytes(text, source->text + position, edit.span.start - position);
        text_append(text, edit.text);
        position = edit.span.end;
    }
    text_append_bytes(text, source->text + position, source->length - position);
    return true;
}

static bool parses(const char *text, size_t length) {
    SyntaxError error = {0};
    parse(source_new("", text, length), &error);
    return !error.message;
}

Edits compatible_edits(const Source *source, ResultList findings, bool takes_unsafe,
                       size_t *count) {
    Edits taken = {0};
    EACH (result, findings) {
        const Finding *finding = &result->finding;
        if (!is_fixable(result, takes_unsafe) || !lies_in(finding, source) ||
            conflicts(taken, finding->edits))
            continue;
        take_edits(&taken, finding->edits);
        ++*count;
    }
    return taken;
}

// Returns how many findings it has fixed.
static size_t fix_source(const Source *source, const Results *results,
                         const CheckOptions *options) {
    Text fixed = {0};
    size_t count = 0;
    Edits taken = compatible_edits(source, results->findings, options->takes_unsafe_fixes, &count);
    if (!count || !apply(&fixed, source, taken) || !parses(source->text, source->length) ||
        !parses(text_string(&fixed), fixed.length))
        return 0;
    hold_source(source_new(source->name, text_string(&fixed), fixed.length));
    return count;
}

static const char *print_patch(const Source *original, const Source *fixed) {
    FILE *text = tmpfile();
    if (!text) return strerror(errno);
    bool is_whole = fwrite(fixed->text, 1, fixed->length, text) == fixed->length && !fflush(NULL);
    const char *name = original->name;
    const char *words[] = {
        "diff", "-ua", "-L", name, "-L", name, "--", name, format("/dev/fd/%d", fileno(text)),
        NULL};
    pid_t process = 0;
    int status = 0,
        cause = is_whole ? posix_spawnp(&process, words[0], NULL, NULL, (char **)words, environ)
                         : errno;
    if (!cause) waitpid(process, &status, 0);
    fclose(text);
    if (cause) return format("diff: %s", strerror(cause));
    return WIFEXITED(status) && WEXITSTATUS(status) <= 1 ? NULL : "diff has failed";
}

static const char *write_back(const Source *original, const Source *fixed) {
    const Source *now = read_whole_file(original->name);
    if (!now) return why_unreadable();
    if (now->length != original->length || memcmp(now->text, original->text, now->length) != 0)
        return "it has changed meanwhile";
    return replace_file(original->name, fixed->text, fixed->length) ? NULL : strerror(errno);
}

Results fix_files(const CheckOptions *options, NameList files) {
    LIST(Source *) originals = {0};
    EACH (path, files) PUSH(originals, checked_source(path));
    CheckOptions without_run = *options; // a program runs once, and no fix rests on a run
    without_run.runs = false;
    size_t *counts = NEW_ARRAY(size_t, files.count + 1);
    Results results = check_entries(&without_run, files);
    for (size_t round = 0, changed = 1; changed && round < MOST_ROUNDS; round++) {
        changed = 0;
        EACH (path, files) {
            size_t count = fix_source(checked_source(path), &results, options);
            counts[path_index] += count;
            changed += count;
        }
        if (changed) results = check_entries(&without_run, files);
    }
    NameList failures = {0};
    size_t fixed_count = 0;
    EACH (original, originals) {
        const Source *fixed = checked_source(original->name);
        if (fixed == original) continue;
        const char *cause = (options->fix == FIX_FILES ? write_back : print_patch)(original, fixed);
        if (!cause) fixed_count += counts[original_index];
        else PUSH(failures, format("cannot fix %s: %s", original->name, cause));
        if (cause) hold_source(original);
    }
    if (failures.count || options->runs) results = check_entries(options, files);
    EACH (failure, failures) PUSH(results.failures, failure);
    results.fixed_count = fixed_count;
    return results;
}
