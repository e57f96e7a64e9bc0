// Starting up, which wires the other layers together.
#pragma once

// Makes the core types, Base, Main and the builtins, and indexes the prelude. Then it calls `body`
// on a stack that is deep enough for the language, and returns what that returns.
int runtime_run(int (*body)(void *context), void *context);
