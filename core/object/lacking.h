// Packages that dotlens lacks. A script may use one, and goes on until it needs one of its names.
//
// Such a package is a module that has only its own name, so any unknown name in a module that uses
// it may be its own. That name is refused, unless `--skip` lists every package that it may have
// come from. Then it gives a placeholder, whose behaviour is in core/prelude/core/skipping.jl.
#pragma once

#include "core/object/module.h"

// The first time, it says so on standard error.
Module *lacking_package(Name name);
// What stands for a name that has no value, or NULL if it is not one to skip.
Value *placeholder_for(Binding *binding);
// Raises an UnsupportedError if the name, which has no value, may be a lacking package's.
void refuse_if_lacking(Binding *binding);

// A package may mention any name that the library lacks, or that a lacking package may have. The
// name is then defined as a *surrogate*; see core/prelude/packages/surrogates.jl.
// So may the signature of any method, for the names that Julia has.
extern bool is_in_signature;
bool may_have_surrogate(Binding *binding);
// NULL if the name gets none.
Value *surrogate_for(Binding *binding);
bool holds_surrogates(const Module *module);
// Such a type takes any parameters, as one tuple.
bool is_surrogate_type(const Value *value);

// Whether `--skip` lists it.
bool is_skipped(Name package);
// Whether any placeholder may exist.
bool is_skipping(void);
bool is_placeholder(const Value *value);
// An UnsupportedError in the place of an exception that a placeholder has caused.
Value *blame_placeholder(Value *exception);
// Where a type is needed, a skipped name stands for that of placeholders. Other values stay.
Value *placeholder_as_type(Value *value);
