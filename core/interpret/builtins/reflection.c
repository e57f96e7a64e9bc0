// Builtins that ask about modules, layouts and methods, for prelude/core/reflection.jl.
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
#include "core/object/call.h"
#include "core/object/homes.h"
#include "core/object/types/layout.h"

static Module *expect_module(Value *argument) {
    return (Module *)expect_type_of(argument, types.module);
}

// A tuple type that starts with a callee's.
static Type *expect_signature(Value *argument) {
    Type *signature = expect_type(argument);
    if (!type_is_tuple(signature) || !signature->parameters.count)
        raise_message("ArgumentError", "%s is not a tuple of argument types", type_text(signature));
    return signature;
}

// module_names(m, all): those that it exports, or also all that it defines.
BUILTIN(builtin_module_names) {
    bool wants_all = expect_bool(arguments[1]);
    ValueList names = {0};
    EACH (binding, expect_module(arguments[0])->bindings)
        if (binding->is_exported || (wants_all && (binding->value || binding->load)))
            PUSH(names, symbol_new(binding->name));
    return &vector_new(types.symbol, names.items, names.count)->header;
}

BUILTIN(builtin_is_constant) {
    Binding *binding = module_binding(expect_module(arguments[0]), expect_symbol(arguments[1]));
    return box_bool(binding_resolve(binding)->is_constant);
}

BUILTIN(builtin_type_module) {
    const Family *family = type_family(expect_type(arguments[0]));
    if (!family) raise_message("ArgumentError", "a union belongs to no module");
    return &(family->module ? family->module : base_module)->header;
}

BUILTIN(builtin_package_module) { return &package_new(expect_symbol(arguments[0]))->header; }

// home_name(name): the package or the part of Base in which Julia defines it, or else `Base`.
BUILTIN(builtin_home_name) {
    Name name = expect_symbol(arguments[0]);
    const char *home = package_of(name) ? package_of(name)->name : part_of(name);
    return symbol_new(intern(home ? home : "Base"));
}

BUILTIN(builtin_has_method) {
    const TypeList *given = &expect_signature(arguments[0])->parameters;
    const Family *callee = type_family(given->items[0]);
    if (callee && callee->builtin)
        return box_bool(builtin_accepts((Builtin *)callee->builtin, given->count - 1));
    return box_bool(best_methods(given->items, given->count).count == 1);
}

// invoke_method(signature, f, arguments...)
BUILTIN(builtin_invoke_method) {
    Type *declared = expect_signature(arguments[0]);
    TypeList given = {0};
    for (size_t i = 1; i < count; i++) PUSH(given, dispatch_type(arguments[i]));
    Type *actual = type_tuple(given.items, given.count);
    if (!is_subtype(actual, declared))
        raise_new("TypeError",
                  (Value *[]){symbol_new(intern("invoke")), string_from(""), &declared->header,
                              tuple_new(arguments + 1, count - 1)},
                  4);
    if (is_builtin(arguments[1])) return call(arguments + 1, count - 1);
    Instance *instance = dispatch_as(declared, actual);
    if (!instance)
        raise_new("MethodError", (Value *[]){arguments[1], tuple_new(arguments + 2, count - 2)}, 2);
    return call_instance(instance, arguments + 1, count - 1);
}

void define_reflection_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"module_names", builtin_module_names, 2, 2, BUILTIN_EFFECTFUL},
        {"is_constant", builtin_is_constant, 2, 2, BUILTIN_EFFECTFUL},
        {"type_module", builtin_type_module, 1, 1, BUILTIN_PURE},
        {"package_module", builtin_package_module, 1, 1, BUILTIN_EFFECTFUL},
        {"home_name", builtin_home_name, 1, 1, BUILTIN_PURE},
        {"has_method", builtin_has_method, 1, 1, BUILTIN_EFFECTFUL},
        {"invoke_method", builtin_invoke_method, 2, ANY_COUNT, BUILTIN_CALLS},
    };
    builtins_define(specs, COUNT(specs));
}
