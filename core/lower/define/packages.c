#include "core/lower/define/packages.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/lacking.h"

#include <stdio.h>

// It has a name for each package that has been used, the library's included.
static Module *used_packages(void) {
    static Module *holder;
    if (!holder) holder = module_new(intern("__toplevel__"), main_module);
    return holder;
}

bool is_package_root(const Module *parent) { return parent == used_packages(); }

static void report_failure(Name name, Error error) {
    const char *cause = expect_string(CALL_BASE("error_text", error.exception))->bytes;
    fflush(stdout);
    fprintf(stderr, "dotlens cannot load %s: %s\n", name, cause);
    if (error.span.source && error.span.source->is_package)
        fprintf(stderr, "  at %s:%d:%d\n", span_file(error.span), span_line(error.span),
                span_column(error.span));
}

// Calls a function of the prelude with the name and `argument`. NULL if that raises.
static Value *attempt_loading(const char *loader, Name name, Value *argument) {
    Handler handler;
    packages_loading++;
    if (TRY(&handler)) {
        Value *result = CALL_BASE(loader, symbol_new(name), argument);
        handler_pop(&handler);
        packages_loading--;
        return result;
    }
    packages_loading--;
    // What has been defined of it must not pass for the whole.
    *module_binding(used_packages(), name) = (Binding){.name = name, .module = used_packages()};
    if (&current_error.exception->type->header == base_value("InterruptException")) raise_again();
    report_failure(name, current_error);
    return NULL;
}

static bool has_source_packages;

static void load_due_extensions(void) {
    if (!has_source_packages || packages_loading) return;
    for (Value *due; (due = CALL(base_value("next_extension"))) != nothing_value;)
        attempt_loading("load_extension", expect_symbol(field_get(due, 0)), field_get(due, 1));
}

static Module *find_or_load(Module *module, Name name) {
    Value *found = binding_peek(module_binding(base_module, name));
    if (found && found->type == types.module) return (Module *)found;
    found = is_skipped(name) ? NULL : attempt_loading("load_package", name, &module->header);
    if (!found || found == nothing_value) return lacking_package(name);
    has_source_packages = true;
    return (Module *)found;
}

Binding *require_package(Module *module, Name name) {
    Binding *binding = module_binding(used_packages(), name);
    if (binding->value && has_source_packages)
        CALL_BASE("check_same_package", symbol_new(name), &module->header);
    if (binding->value) return binding;
    Module *package = find_or_load(module, name);
    if (!binding->value) binding_define(binding, &package->header);
    load_due_extensions();
    return binding;
}

BUILTIN(package_holder) { return &used_packages()->header; }

// used_package(name): the module, or nothing if it has not been used or is lacking.
BUILTIN(used_package) {
    Value *package = module_binding(used_packages(), expect_symbol(arguments[0]))->value;
    return package && !((Module *)package)->is_lacking ? package : nothing_value;
}

void define_package_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"package_holder", package_holder, 0, 0, BUILTIN_EFFECTFUL},
        {"used_package", used_package, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
