// How many cores the process may keep busy. Nothing here uses the collector.
#pragma once

// Those of its affinity mask, or fewer under a CPU quota.
int available_cores(void);
// The tightest quota of its control groups and their ancestors, rounded up to whole cores, or
// INT_MAX. `root` stands before every path that is read: "" but in a test.
int cores_of_quota(const char *root);
