// Which targets have which operations.
#pragma once

// The table that `dotlens --explain-missing` prints.
const char *support_table(void);
