// Confines a process that runs arbitrary programs.
#pragma once

// From here on the process works in `folder`, and Linux's Landlock lets it make, change or remove
// no file elsewhere. It has no terminal, so no command starts an editor or a pager. Its output is
// dropped, and its errors go to the file `log`.
void sandbox_enter(const char *folder, const char *log);
