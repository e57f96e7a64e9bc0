// The command line, and the choice among the ways in.
#include "backends/llvm/jit.h"
#include "backends/support.h"
#include "core/lower/lower.h"
#include "core/object/call.h"
#include "core/object/options.h"
#include "core/platform/system.h"
#include "core/session/start.h"
#include "core/support/thread_pool.h"
#include "core/syntax/spelling.h"
#include "introspect/commands/command.h"
#include "repl/check.h"
#include "repl/kernel/kernel.h"
#include "repl/lsp/server.h"
#include "repl/screen.h"
#include "repl/session.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: dotlens [OPTIONS] [FILE [ARGS...]]\n"
    "       dotlens check [OPTIONS] [PATH...]   (see dotlens check --help)\n"
    "       dotlens kernel --install            (see dotlens kernel --help)\n"
    "       dotlens lsp [OPTIONS]               (see dotlens lsp --help)\n"
    "Runs Julia's dotted broadcasting as fused, vectorised loops, and shows every stage.\n"
    "With no FILE and no -e, it reads statements from standard input and shows their values.\n"
    "\n"
    "  -e, --eval CODE       run CODE; the words after the options are ARGS\n"
    "  -i, --interactive     go on to standard input after FILE or CODE\n"
    "  -t, --threads N|auto  use at most N threads, in matrix products too (default:\n"
    "                        JULIA_NUM_THREADS, OMP_NUM_THREADS, or the cores allowed)\n"
    "      --compile=no      only interpret; Julia's --compile=min means the same\n"
    "      --compile=yes     compile what is large or hot (the default)\n"
    "      --compile=all     compile every broadcast and method at once\n"
    "      --project[=DIR]   find packages in that project, or else in the nearest one\n"
    "      --skip=P,Q        go on without these packages\n"
    "      --explain-missing show which operations each target has\n"
    "  -h, --help            show this text\n"
    "  -v, --version         show the version\n"
    "\n"
    "At the prompt, ? lists the commands.\n";

typedef struct {
    const char **codes; // of each -e, then NULL
    const char *file;
    char **arguments; // ends with NULL
    int argument_count;
    bool stays, is_interactive;
} Invocation;

static _Noreturn void refuse(const char *expected, const char *found) {
    if (expected) fprintf(stderr, "dotlens: %s, not '%s'\n", expected, found);
    fputs("Try 'dotlens --help'.\n", stderr);
    exit(EXIT_USAGE);
}

static CompileMode read_compile_mode(const char *word) {
    if (strcmp(word, "no") == 0 || strcmp(word, "min") == 0) return COMPILE_NO;
    if (strcmp(word, "yes") == 0) return COMPILE_YES;
    if (strcmp(word, "all") == 0) return COMPILE_ALL;
    refuse("--compile takes no, yes or all", word);
}

// Reads `auto` or a number, and moves on to what follows. Gives -1 for anything else.
static long read_count(const char **text) {
    const char *start = *text + strspn(*text, " \t");
    bool is_auto = strncmp(start, "auto", strlen("auto")) == 0;
    const char *end = start + (is_auto ? strlen("auto") : strspn(start, "0123456789"));
    *text = end + strspn(end, " \t\r");
    if (is_auto) return available_cores() < MOST_THREADS ? available_cores() : MOST_THREADS;
    return end > start ? strtol(start, NULL, 10) : -1;
}

// Later counts are for Julia's interactive pool or OpenMP's nested teams, and we have neither.
static int read_threads(const char *setting, const char *value, int most_counts) {
    const char *rest = value;
    long count = read_count(&rest);
    for (int i = 1; i < most_counts && *rest == ','; i++) {
        rest++;
        if (read_count(&rest) < 0) count = -1;
    }
    if (!*rest && count >= 1 && count <= MOST_THREADS) return (int)count;
    fprintf(stderr, "dotlens: %s takes auto or a number from 1 to %d, not '%s'\n", setting,
            MOST_THREADS, value);
    refuse(NULL, NULL);
}

static int choose_threads(const char *flag) {
    const char *julia = getenv("JULIA_NUM_THREADS"), *openmp = getenv("OMP_NUM_THREADS");
    if (flag) return read_threads("--threads", flag, 2);
    if (julia && *julia) return read_threads("JULIA_NUM_THREADS", julia, 2);
    return read_threads("OMP_NUM_THREADS", openmp && *openmp ? openmp : "auto", MOST_THREADS);
}

// The flag may be given more than once.
static const char *read_skipped(const char *names) {
    for (const char *name = names;; name += measure_name(name) + 1) {
        char after = name[measure_name(name)];
        if (!measure_name(name) || (after && after != ','))
            refuse("--skip takes names of packages, with commas between", names);
        if (!after) break;
    }
    char *all = NULL;
    if (options.skipped && asprintf(&all, "%s,%s", options.skipped, names) >= 0) return all;
    return names;
}

static void read_flags(Invocation *invocation, int count, char **words) {
    static const struct option flags[] = {
        {"eval", required_argument, NULL, 'e'},      {"interactive", no_argument, NULL, 'i'},
        {"threads", required_argument, NULL, 't'},   {"compile", required_argument, NULL, 'c'},
        {"explain-missing", no_argument, NULL, 'm'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},         {"project", optional_argument, NULL, 'p'},
        {"skip", required_argument, NULL, 's'},      {0},
    };
    const char **code = invocation->codes, *threads = NULL;
    for (int flag = 0; (flag = getopt_long(count, words, "+e:it:hv", flags, NULL)) != -1;) {
        switch (flag) {
        case 'e': *code++ = optarg; break;
        case 'i': invocation->stays = true; break;
        case 't': threads = optarg; break;
        case 'c': options.compile = read_compile_mode(optarg); break;
        case 'p': options.project = optarg ? optarg : "@."; break;
        case 's': options.skipped = read_skipped(optarg); break;
        case 'm': fputs(support_table(), stdout); exit(EXIT_SUCCESS);
        case 'h': fputs(usage, stdout); exit(EXIT_SUCCESS);
        case 'v': puts("dotlens " DOTLENS_VERSION); exit(EXIT_SUCCESS);
        default: refuse(NULL, NULL); // getopt has named the fault
        }
    }
    *code = NULL;
    options.threads = choose_threads(threads);
    options.has_threads_flag = threads;
    bool has_code = code > invocation->codes;
    if (!has_code && optind < count) invocation->file = words[optind++];
    invocation->arguments = words + optind;
    invocation->argument_count = count - optind;
    invocation->is_interactive = invocation->stays;
    invocation->stays |= !has_code && !invocation->file;
    invocation->is_interactive |= invocation->stays && isatty(STDIN_FILENO);
}

static void define_in_base(const char *name, Value *value) {
    binding_define(module_binding(base_module, intern(name)), value);
}

static void describe_invocation(const Invocation *invocation) {
    ValueList strings = {0};
    for (char **word = invocation->arguments; *word; word++) PUSH(strings, string_from(*word));
    define_in_base("ARGS", &vector_new(types.string, strings.items, strings.count)->header);
    define_in_base("PROGRAM_FILE", string_from(invocation->file ? invocation->file : ""));
    define_in_base("IS_INTERACTIVE", box_bool(invocation->is_interactive));
}

static void run_file(const char *path) {
    bool is_piped = strcmp(path, "-") == 0;
    Source *source = read_source(is_piped ? "/dev/stdin" : path);
    if (is_piped) source->folder = NULL; // so `include` and `@__DIR__` start at the current one
    evaluate_source(source, main_module);
}

static void run_program(const void *context) {
    const Invocation *invocation = context;
    describe_invocation(invocation);
    for (const char **code = invocation->codes; *code; code++)
        evaluate_source(source_new("-e", *code, strlen(*code)), main_module);
    if (invocation->file) run_file(invocation->file);
    bool has_main = module_binding(main_module, intern("#main"))->value; // from `@main`
    if (has_main && !invocation->stays) CALL(base_value("run_main"));
}

// Each takes the words from its own name on, and returns the exit status.
static const struct {
    const char *name;
    int (*run)(int count, char **words);
    bool is_interactive;
} subcommands[] = {
    {"check", run_check, false},
    {"kernel", run_kernel, true},
    {"lsp", run_language_server, false},
};

static int run(void *context) {
    const Invocation *invocation = context;
    commands_install();
    for (size_t i = 0; invocation->file && i < COUNT(subcommands); i++) {
        if (strcmp(invocation->file, subcommands[i].name) != 0) continue;
        describe_invocation(&(Invocation){.arguments = (char *[]){NULL},
                                          .is_interactive = subcommands[i].is_interactive});
        return subcommands[i].run(invocation->argument_count + 1, invocation->arguments - 1);
    }
    measure_window();
    int status = session_attempt(run_program, invocation) ? EXIT_SUCCESS : EXIT_FAILURE;
    if (invocation->stays)
        status =
            isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) ? run_terminal() : run_piped() | status;
    return session_finish(status);
}

int main(int count, char **words) {
    const char *codes[count + 1];
    Invocation invocation = {.codes = codes};
    session_start();
    read_flags(&invocation, count, words);
    compiler_install(&llvm_compiler);
    return runtime_run(run, &invocation);
}
