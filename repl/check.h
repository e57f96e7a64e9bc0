// The command line of `dotlens check`.
#pragma once

// `words` starts with "check". Returns the exit status.
int run_check(int count, char **words);
