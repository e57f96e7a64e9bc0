// Loads packages from source, each once. core/prelude/packages finds them.
#pragma once

#include "core/object/module.h"

// The binding of the package that `using name` means in `module`. One that cannot be found or
// loaded is reported, and is then one that dotlens lacks.
Binding *require_package(Module *module, Name name);
// Whether a module that is defined in `parent` is a package, or an extension of one.
bool is_package_root(const Module *parent);

void define_package_builtins(void);
