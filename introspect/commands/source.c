// @less and @edit. The prelude and the prompt have no files, so a program gets a copy of those.
#include "core/object/error.h"
#include "introspect/commands/command.h"
#include "introspect/render/viewers.h"

#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

// Whether the stage has that node. `*found` stays NULL if no one method stands behind it.
static bool find_node(const Stage *stage, int64_t node, Instance **found) {
    if (stage->kind == STAGE_OVERLOAD && stage->first_node == node) {
        *found = stage->instance;
        return true;
    }
    for (size_t i = 0; stage->expression.tree && i < stage->expression.tree->terms.count; i++) {
        const Term *term = stage->expression.tree->terms.items[i];
        if (term->kind != TERM_CALL || stage_node(stage, term) != node) continue;
        InstanceList instances = term_instances(term);
        if (instances.count) *found = instances.items[0];
        return true;
    }
    return false;
}

// Without `node=`, that of the outermost call or dot.
static const Instance *chosen_instance(const Request *request) {
    const Inspection *inspection = request->inspection;
    const Value *given = request->choices.values[OPTION_NODE];
    const Stage *outermost = LAST(inspection->stages);
    if (!given && outermost->kind == STAGE_CALL) return outermost->instance;
    EACH (stage, inspection->stages)
        if (!stage->operation->caller) outermost = stage;
    Instance *found = NULL;
    EACH (stage, inspection->stages)
        if (find_node(stage, given ? unbox_int(given) : outermost->first_node, &found))
            return found;
    raise_message("ArgumentError", "node= takes a number that @which shows, and there are %d",
                  inspection->node_count);
}

static void list_source(Listing *listing, const Method *method) {
    Span span = span_written(method->lambda->span);
    listing_add(listing, LINE_HEADING, (Span){0}, "%s:%d", span_file(span), span_line(span));
    span.start = span_whole_line(span).start;
    for (char *rest = (char *)span_text(span); rest;) {
        const char *line = strsep(&rest, "\n");
        listing_add(listing, LINE_CODE, (Span){0}, "%.*s", (int)strcspn(line, "\r"), line);
    }
}

static const char *temporary_copy(const Source *source) {
    const char *folder = getenv("TMPDIR");
    char *path = (char *)format("%s/dotlens-XXXXXX.jl", folder && *folder ? folder : P_tmpdir);
    int descriptor = mkstemps(path, (int)strlen(".jl"));
    bool is_written = descriptor >= 0 &&
                      write(descriptor, source->text, source->length) == (ssize_t)source->length;
    const char *cause = strerror(errno);
    if (descriptor >= 0) close(descriptor);
    if (!is_written) raise_message("ErrorException", "cannot write %s: %s", path, cause);
    return path;
}

// The program is a line of shell, as these variables always are. The path is only ever an argument.
static void open_with(const char *program, const Method *method) {
    Span span = span_written(method->lambda->span);
    bool is_file = !span.source->is_prelude && access(span_file(span), R_OK) == 0;
    const char *path =
        is_file ? realpath(span_file(span), allocate_bytes(PATH_MAX)) : temporary_copy(span.source);
    const char *place = viewer_arguments(program, !is_file);
    const char *words[] = {"sh", "-c", format("%s %s", program, place),
                           "sh", path, format("%d", span_line(span)),
                           NULL};
    fflush(stdout);
    pid_t child = 0;
    int status = posix_spawn(&child, "/bin/sh", NULL, NULL, (char *const *)words, environ);
    while (child && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    if (!is_file) unlink(path);
    if (status) raise_message("ErrorException", "`%s` failed to show %s", program, span_file(span));
}

// `variables` end with NULL.
static void show_source(Listing *listing, const Request *request, const char *const *variables,
                        const char *program) {
    const Instance *instance = chosen_instance(request);
    const Method *method = instance ? instance->method : NULL;
    if (!method || !method->lambda->span.source) {
        listing_add(listing, LINE_PROSE, (Span){0},
                    "There is no source to show: the function is builtin, or its method is chosen "
                    "for each element.");
        return;
    }
    if (!request->is_for_terminal || !isatty(STDIN_FILENO)) {
        list_source(listing, method);
        return;
    }
    for (; *variables; variables++) {
        const char *value = getenv(*variables);
        if (!value || !*value) continue;
        program = value;
        break;
    }
    open_with(program, method);
}

void list_less(Listing *listing, const Request *request) {
    show_source(listing, request, (const char *[]){"PAGER", NULL}, "less");
}

void list_edit(Listing *listing, const Request *request) {
    show_source(listing, request, (const char *[]){"JULIA_EDITOR", "VISUAL", "EDITOR", NULL}, "vi");
}
