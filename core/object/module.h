// Modules and their global variables.
#pragma once

#include "core/object/value.h"
#include "core/object/worlds/world.h"

// The value that a constant had in the worlds before `until`.
typedef struct EarlierValue {
    Value *value;
    World until;
    const struct EarlierValue *earlier;
} EarlierValue;

typedef struct Binding {
    Value *value; // in the latest world; NULL while unassigned
    const EarlierValue *earlier;
    Name name;
    Module *module;
    struct Binding *import; // what this name stands for, once it is imported or resolved
    Type *declared_type;    // of `global x::T`, or NULL
    const char *documentation;
    bool is_constant, is_exported;
    bool is_imported;    // by `import`, so methods extend it; not merely found through `using`
    bool is_declared;    // the module owns it, though it may be unassigned
    bool is_compiled_in; // inference has relied on what the name means
    // Defines a name of the prelude on first use. It is cleared before it runs.
    void (*load)(struct Binding *binding);
    void *load_context;
} Binding;

typedef struct Package Package;

struct Module {
    Value header;
    Name name;
    Module *parent;
    Map bindings_by_name;
    LIST(Binding *) bindings;
    LIST(Module *) usings;
    World completed;        // the world at the end of its definition, or 0
    bool is_lacking;        // a package that dotlens does not have; see lacking.h
    bool is_in_package;     // one that was loaded from source, or a module inside one
    bool is_part_of_base;   // like Iterators, it sees the names that Base does not export too
    const Package *package; // of `Core` and the library's packages; see homes.h
};

extern Module *base_module, *main_module;

// The new module uses Base.
Module *module_new(Name name, Module *parent);
// Gives a module of the program an `eval` and an `include` of its own.
void module_add_evaluators(Module *module);
// The module's own entry for a name, made on first mention.
Binding *module_binding(Module *module, Name name);

// The binding that holds the name's value, after imports, `using` and lazy loading.
Binding *binding_resolve(Binding *binding);
// The value in the current world, or NULL when the name has none.
Value *binding_peek(Binding *binding);
// Whether Julia has the name, where dotlens has none.
bool binding_is_unsupported(const Binding *binding);
// Raises when the name has no value.
Value *binding_get(Binding *binding);
void binding_assign(Binding *binding, Value *value);
// Defines or redefines a constant.
void binding_define(Binding *binding, Value *value);

// The value of a name in Base, which must exist.
Value *base_value(const char *name);
