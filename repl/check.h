// The command lines of `dotlens check`, and of the language server, which shares some of its flags.
#pragma once

#include "introspect/check/check.h"

// `words` start with the subcommand's name. Returns the exit status.
int run_check(int count, char **words);
CheckOptions read_server_options(int count, char **words);
