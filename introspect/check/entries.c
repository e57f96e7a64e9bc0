// Gives each file that no other includes to a worker, and runs the workers side by side.
#include "core/object/options.h"
#include "introspect/check/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <gc.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Name path;
    bool runs;
    pid_t process;
    FILE *answer;
} Assignment;

typedef struct {
    const CheckOptions *options;
    Results results;
    Map is_checked; // by source
    LIST(Assignment) running;
    size_t started, expected;
} Pool;

// The strings among a call's arguments, as one path: `joinpath(@__DIR__, "a", "b.jl")` => `a/b.jl`.
static const char *path_in_call(const char *arguments) {
    static const char own_folder[] = "$(@__DIR__)/";
    Text path = {0};
    int depth = 1;
    for (const char *next = arguments; depth && !strchr("\n#", *next); next++) {
        depth += (*next == '(') - (*next == ')');
        if (*next != '"') continue;
        if (strncmp(++next, own_folder, strlen(own_folder)) == 0) next += strlen(own_folder);
        int length = (int)strcspn(next, "\"\n");
        text_format(&path, "%s%.*s", path.length ? "/" : "", length, next);
        if (*(next += length) != '"') break;
    }
    return text_string(&path);
}

static bool is_in_comment(const Source *source, const char *place) {
    while (place > source->text && !strchr("\n#", place[-1])) place--;
    return place > source->text && place[-1] == '#';
}

NameList files_included_by(const Source *source) {
    static const char opening[] = "include(";
    const char *slash = strrchr(source->name, '/');
    NameList files = {0};
    for (const char *next = source->text; (next = strstr(next, opening));) {
        const char *written = path_in_call(next += strlen(opening));
        if (!*written || is_in_comment(source, next)) continue;
        int folder_length = slash && *written != '/' ? (int)(slash + 1 - source->name) : 0;
        Name path = real_path(format("%.*s%s", folder_length, source->name, written));
        if (path != real_path(source->name)) PUSH(files, path);
    }
    return files;
}

void redirect_streams(bool runs) {
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nowhere < 0) _exit(EXIT_FAILURE);
    dup2(nowhere, STDIN_FILENO);
    if (!runs) dup2(nowhere, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

pid_t fork_runtime(void) {
    fflush(NULL);
    GC_atfork_prepare();
    pid_t process = fork();
    int cause = errno;
    (process ? GC_atfork_parent : GC_atfork_child)();
    errno = cause;
    return process;
}

static noreturn void work(const CheckOptions *options, const Assignment *assignment) {
    enum { BETWEEN_COLLECTIONS = 256 << 20 }; // enough for a script, so that it needs none
    memory_collect_seldom(BETWEEN_COLLECTIONS);
    redirect_streams(assignment->runs);
    alarm(LONGEST_WORK + (assignment->runs ? options->seconds : 0));
    const Worker *worker = examine_file(options, assignment->path, assignment->runs);
    fputs(json_written(results_to_wire(&worker->results), JSON_COMPACT), assignment->answer);
    fflush(stdout);
    _exit(fflush(assignment->answer) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}

static void fail(Pool *pool, const Assignment *assignment, const char *cause) {
    PUSH(pool->results.failures, format("cannot check %s: %s", assignment->path, cause));
    map_put(&pool->is_checked, checked_source(assignment->path), assignment->path);
}

static void take_answer(Pool *pool, const Assignment *assignment, int status) {
    bool has_answer = status == 0 && fseek(assignment->answer, 0, SEEK_SET) == 0;
    json_t *wire = has_answer ? json_loadf(assignment->answer, 0, NULL) : NULL;
    fclose(assignment->answer);
    if (!wire) {
        bool is_late = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
        fail(pool, assignment, is_late ? "it takes too long" : "dotlens has failed on it");
        return;
    }
    Results results = results_from_wire(wire);
    EACH (file, results.files) map_put(&pool->is_checked, file, file);
    if (!assignment->runs) reconcile_fixes(&pool->results, &results);
    results_merge(&pool->results, results);
}

static void wait_for_one(Pool *pool) {
    int status = 0;
    pid_t process = wait(&status);
    EACH (assignment, pool->running) {
        if (assignment.process != process) continue;
        pool->running.items[assignment_index] = pool->running.items[--pool->running.count];
        take_answer(pool, &assignment, status);
        return;
    }
}

static void show_progress(const char *line) {
    if (isatty(STDERR_FILENO)) fprintf(stderr, "\r\033[K%s", line);
}

static void start(Pool *pool, Name path, bool runs) {
    // Programs that run may share files, so they take turns.
    while (pool->running.count >= (size_t)(runs ? 1 : options.threads)) wait_for_one(pool);
    show_progress(format("%s file %zu of %zu", runs ? "Running" : "Checking", ++pool->started,
                         pool->expected));
    Assignment assignment = {path, runs, -1, tmpfile()};
    if (assignment.answer) assignment.process = fork_runtime();
    int cause = errno;
    if (!assignment.process) work(pool->options, &assignment);
    if (assignment.process > 0) {
        PUSH(pool->running, assignment);
        return;
    }
    if (assignment.answer) fclose(assignment.answer);
    fail(pool, &assignment, strerror(cause));
}

static void start_all(Pool *pool, NameList paths, bool runs) {
    pool->started = 0;
    pool->expected = paths.count;
    EACH (path, paths)
        if (runs || !map_get(&pool->is_checked, checked_source(path))) start(pool, path, runs);
    while (pool->running.count) wait_for_one(pool);
}

Results check_entries(const CheckOptions *options, NameList files) {
    Pool pool = {.options = options};
    Map is_included = {0};
    NameList entries = {0};
    // A file that no worker has loaded after all gets one of its own.
    EACH (path, files) {
        NameList included = files_included_by(checked_source(path));
        EACH (other, included) map_put(&is_included, other, other);
    }
    EACH (path, files)
        if (!map_get(&is_included, real_path(path))) PUSH(entries, path);
    start_all(&pool, entries, false);
    start_all(&pool, files, false);
    if (options->runs) start_all(&pool, entries, true);
    show_progress("");
    results_choose(&pool.results, options);
    return pool.results;
}
