// The command line of `dotlens kernel`.
#include "repl/kernel/kernel.h"

#include "repl/kernel/libraries.h"
#include "repl/kernel/server.h"

#include <getopt.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "Usage: dotlens [OPTIONS] kernel --install\n"
    "       dotlens [OPTIONS] kernel CONNECTION_FILE\n"
    "A Jupyter kernel. Jupyter itself starts it, in the second way.\n"
    "\n"
    "      --install   register it for this user under the name dotlens, with the OPTIONS\n"
    "                  --threads, --compile, --project and --skip that are given\n"
    "  -h, --help      show this text\n";

void kernel_fail(const char *pattern, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&message, pattern, arguments);
    va_end(arguments);
    fprintf(stderr, "dotlens kernel: %s\n", text_string(&message));
    exit(EXIT_FAILURE);
}

static noreturn void refuse(const char *complaint) {
    if (complaint) fprintf(stderr, "dotlens kernel: %s\n", complaint);
    fputs("Try 'dotlens kernel --help'.\n", stderr);
    exit(EXIT_USAGE);
}

// Some front ends put words of their own after the connection file.
int run_kernel(int count, char **words) {
    static const struct option flags[] = {
        {"install", no_argument, NULL, 'i'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool installs = false;
    words[0] = "dotlens kernel"; // for getopt's messages
    optind = 0;
    for (int flag = 0; (flag = getopt_long(count, words, "+h", flags, NULL)) != -1;) {
        switch (flag) {
        case 'i': installs = true; break;
        case 'h': fputs(usage, stdout); return EXIT_SUCCESS;
        default: refuse(NULL); // getopt has named the fault
        }
    }
    if (installs == (optind < count)) refuse("give either --install or a connection file");
    load_libraries(); // also to install, since a complaint would otherwise lie in Jupyter's log
    return installs ? install_kernel() : serve(words[optind]);
}
