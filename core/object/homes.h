// Where Julia keeps each name of the library.
//
// The prelude defines them all in Base, and those that it exports need no `using`. `Core` and the
// packages, such as `Statistics`, are modules that hold nothing of their own, and see the part of
// Base that Julia gives them.
#pragma once

#include "core/object/module.h"

// Each list of names has a space before and after each, or is NULL.
struct Package {
    const char *name;
    const char *listed, *unlisted;    // its own names: those that `names` gives, and the rest
    const char *qualified;            // those that `names` gives, and `using` does not
    const char *passed_on, *borrowed; // likewise, those of other modules
    const char *uses;                 // another package, whose names it sees
    const char *within;               // the package of which it is a part
};

// The module for `Core` or a package, whose name must be one of those that homes.c lists.
Module *package_new(Name name);
// Whether Julia has the name in the package itself, and not through a `using`.
bool package_has(const Package *package, Name name);
// Whether a name of Base can be reached through the package.
bool package_sees(const Package *package, const Binding *in_base);
// Base's binding, if only a `using` of the package makes the name visible. Otherwise NULL.
Binding *package_brings(const Package *package, Name name);

// The package that defines a name of Base, or NULL.
const Package *package_of(Name name);
// Whether it is one of the kinds of matrix, the factorizations, or their functions and styles.
bool is_name_of_matrix_kinds(Name name);
// The part of Base that defines it, such as "Iterators", or NULL.
const char *part_of(Name name);
