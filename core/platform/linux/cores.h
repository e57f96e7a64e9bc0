// How many cores Linux's control groups leave the process.
#pragma once

// The tightest quota of its control groups and their ancestors, rounded up to whole cores, or
// INT_MAX. `root` stands before every path that is read: "" but in a test.
int cores_of_quota(const char *root);
