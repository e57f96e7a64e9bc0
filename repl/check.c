#include "repl/check.h"

#include "core/object/options.h"
#include "introspect/findings/kinds.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>

enum { DEFAULT_SECONDS = 30, MOST_SECONDS = 86400 };

static const char usage[] =
    "Usage: dotlens check [OPTIONS] [PATH...]\n"
    "Reports what is wrong or slow in the array code of Julia files, when Julia runs them.\n"
    "A folder stands for its .jl files, and the default is the current one. Nothing is run.\n"
    "\n"
    "      --fix             rewrite the files with the fixes that are safe\n"
    "      --diff            print those as a patch instead\n"
    "      --unsafe-fixes    take the fixes that may change a result too\n"
    "      --run             also run each program, for true types, sizes and counts\n"
    "      --seconds N       stop a run after that long (default: 30)\n"
    "      --project[=DIR]   find packages in that project, or else in the nearest one\n"
    "      --skip=P,Q        go on without these packages\n"
    "      --select KINDS    report only these kinds, with commas between\n"
    "      --ignore KINDS    leave these out, as `# dotlens: ignore KIND` does on a line\n"
    "      --explain KIND    describe a kind, with an example\n"
    "      --format=FORMAT   text, concise, json, github, sarif or html\n"
    "      --verbose         also show notes, and what was not checked\n"
    "  -h, --help            show this text\n"
    "\n"
    "The exit status is 1 if there is a problem, and 2 if a file could not be read or parsed.\n";

static const char server_usage[] =
    "Usage: dotlens lsp [OPTIONS]\n"
    "A language server on standard input and output, with the findings of dotlens check.\n"
    "\n"
    "      --project=DIR     find packages in that project, and not in each file's nearest\n"
    "      --select KINDS    report only these kinds, with commas between\n"
    "      --ignore KINDS    leave these out\n"
    "      --stdio           changes nothing; some editors pass it\n"
    "  -h, --help            show this text\n";

static const char *command_name, *command_usage;

static noreturn void refuse(const char *complaint) {
    if (complaint) fprintf(stderr, "dotlens: %s\n", complaint);
    fprintf(stderr, "Try '%s --help'.\n", command_name);
    exit(CHECK_FAILED);
}

static const Kind *read_kind(const char *name) {
    if (kind_named(name)) return kind_named(name);
    Text all = {0};
    for (size_t i = 0; i < kind_count; i++) text_format(&all, "%s%s", i ? ", " : "", kinds[i].name);
    refuse(format("there is no kind '%s'; the kinds are %s", name, text_string(&all)));
}

static void read_kinds(NameList *list, const char *names) {
    for (char *rest = (char *)format("%s", names); rest;)
        PUSH(*list, read_kind(strsep(&rest, ","))->name);
}

static noreturn void explain_kind(const Kind *kind) {
    printf("%s: %s\n\n%s\n", kind->name, kind->summary, kind->example);
    exit(EXIT_SUCCESS);
}

static CheckFormat read_format(const char *name) {
    static const char *const names[] = {
        [FORMAT_TEXT] = "text",     [FORMAT_CONCISE] = "concise", [FORMAT_JSON] = "json",
        [FORMAT_GITHUB] = "github", [FORMAT_SARIF] = "sarif",     [FORMAT_HTML] = "html"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(names[i], name) == 0) return (CheckFormat)i;
    refuse(format("--format takes text, concise, json, github, sarif or html, not '%s'", name));
}

static unsigned read_seconds(const char *text) {
    char *end = NULL;
    long seconds = strtol(text, &end, 10);
    if (*end || seconds < 1 || seconds > MOST_SECONDS)
        refuse(format("--seconds takes a whole number from 1 to %d, not '%s'", MOST_SECONDS, text));
    return (unsigned)seconds;
}

static void read_flag(CheckOptions *chosen, int flag) {
    switch (flag) {
    case 'f': chosen->fix = chosen->fix ? chosen->fix : FIX_FILES; break;
    case 'd': chosen->fix = FIX_AS_PATCH; break;
    case 'u': chosen->takes_unsafe_fixes = true; break;
    case 'r': chosen->runs = true; break;
    case 't': chosen->seconds = read_seconds(optarg); break;
    case 'k':
        chosen->skipped = chosen->skipped ? format("%s,%s", chosen->skipped, optarg) : optarg;
        break;
    case 'p': options.project = optarg ? optarg : "@."; break;
    case 's': read_kinds(&chosen->selected, optarg); break;
    case 'i': read_kinds(&chosen->ignored, optarg); break;
    case 'e': explain_kind(read_kind(optarg));
    case 'o': chosen->format = read_format(optarg); break;
    case 'v': chosen->is_verbose = true; break;
    case 'S': break;
    case 'h': fputs(command_usage, stdout); exit(EXIT_SUCCESS);
    default: refuse(NULL); // getopt has named the fault
    }
}

static CheckOptions read_options(int count, char **words, const struct option *flags) {
    CheckOptions chosen = {.seconds = DEFAULT_SECONDS, .version = DOTLENS_VERSION};
    words[0] = (char *)(command_name = format("dotlens %s", words[0])); // for getopt's messages
    optind = 0;
    for (int flag = 0; (flag = getopt_long(count, words, "h", flags, NULL)) != -1;)
        read_flag(&chosen, flag);
    for (int i = optind; i < count; i++) PUSH(chosen.paths, words[i]);
    return chosen;
}

CheckOptions read_server_options(int count, char **words) {
    static const struct option flags[] = {
        {"project", optional_argument, NULL, 'p'}, {"select", required_argument, NULL, 's'},
        {"ignore", required_argument, NULL, 'i'},  {"stdio", no_argument, NULL, 'S'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    command_usage = server_usage;
    CheckOptions chosen = read_options(count, words, flags);
    chosen.keeps_accounts = true;
    if (chosen.paths.count) refuse("lsp takes no path, since the editor says which files are open");
    return chosen;
}

int run_check(int count, char **words) {
    static const struct option flags[] = {
        {"fix", no_argument, NULL, 'f'},           {"diff", no_argument, NULL, 'd'},
        {"unsafe-fixes", no_argument, NULL, 'u'},  {"run", no_argument, NULL, 'r'},
        {"seconds", required_argument, NULL, 't'}, {"project", optional_argument, NULL, 'p'},
        {"skip", required_argument, NULL, 'k'},    {"select", required_argument, NULL, 's'},
        {"ignore", required_argument, NULL, 'i'},  {"explain", required_argument, NULL, 'e'},
        {"format", required_argument, NULL, 'o'},  {"verbose", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},          {0},
    };
    command_usage = usage;
    CheckOptions chosen = read_options(count, words, flags);
    if (!chosen.paths.count) PUSH(chosen.paths, ".");
    return check_files(&chosen);
}
