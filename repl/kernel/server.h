// The process that Jupyter talks to.
#pragma once

// Runs until it is shut down or the session ends, and returns the exit status.
int serve(const char *connection_file);
