// How editors and pagers are told a file and a line.
#pragma once

#include <stdbool.h>

// The words of shell to put after `command`, in which $1 is the path and $2 the line. With
// `must_wait`, a program that would return at once stays until the file is closed.
const char *viewer_arguments(const char *command, bool must_wait);
