// Writes the kernel's specification where Jupyter looks for the user's own.
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/options.h"
#include "core/platform/system.h"
#include "introspect/render/json_build.h"
#include "introspect/render/output.h"
#include "repl/kernel/kernel.h"
#include "repl/session.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char *jupyter_folder(void) {
    const char *own = getenv("JUPYTER_DATA_DIR"), *shared = getenv("XDG_DATA_HOME");
    if (own && *own) return own;
    if (shared && *shared) return format("%s/jupyter", shared);
    return format("%s/%s", expect_string(CALL(base_value("homedir")))->bytes,
                  jupyter_folder_in_home);
}

static void add_word(json_t *command, const char *word) {
    json_t *text = json_text(word);
    if (strcmp(json_string_value(text), word) != 0)
        kernel_fail("Jupyter takes only names in UTF-8, which %s is not", word);
    json_push(command, text);
}

// The kernel will start in the notebook's folder.
static const char *project_from_anywhere(const char *project) {
    const char *path =
        strchr("@~", *project) ? project : realpath(project, allocate_bytes(PATH_MAX));
    if (!path) kernel_fail("cannot find the project %s: %s", project, strerror(errno));
    return path;
}

static json_t *kernel_command(void) {
    const char *program = program_path(allocate_bytes(PATH_MAX));
    if (!program) kernel_fail("cannot find this program: %s", strerror(errno));
    json_t *command = json_array();
    add_word(command, program);
    if (options.has_threads_flag) add_word(command, format("--threads=%d", options.threads));
    if (options.compile != COMPILE_YES)
        add_word(command, options.compile == COMPILE_NO ? "--compile=no" : "--compile=all");
    if (options.project)
        add_word(command, format("--project=%s", project_from_anywhere(options.project)));
    if (options.skipped) add_word(command, format("--skip=%s", options.skipped));
    add_word(command, "kernel");
    add_word(command, "{connection_file}");
    return command;
}

static void write_specification(const void *unused) {
    (void)unused;
    json_t *specification =
        json_make("{s:o, s:s, s:s, s:{s:[s]}}", "argv", kernel_command(), "display_name", "dotlens",
                  "language", "julia", "metadata", "supported_encryption", "curve");
    const char *folder = format("%s/kernels/dotlens", jupyter_folder());
    CALL_BASE("mkpath", string_from(folder));
    output_write(string_from(format("%s/kernel.json", folder)),
                 format("%s\n", json_written(specification, JSON_INDENT(2))));
    printf("Installed the kernel dotlens in %s\n", folder);
}

int install_kernel(void) {
    return session_attempt(write_specification, NULL) ? EXIT_SUCCESS : EXIT_FAILURE;
}
