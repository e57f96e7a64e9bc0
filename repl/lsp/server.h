// `dotlens lsp`: a language server on standard input and output.
#pragma once

// `words` start with the subcommand's name. Returns the exit status.
int run_language_server(int count, char **words);
