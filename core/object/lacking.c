#include "core/object/lacking.h"

#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/options.h"

#include <stdio.h>
#include <stdlib.h>

static LIST(Module *) packages;
// In the order of their first use.
static NameList skipped_packages, skipped_names;

static void add_once(NameList *names, Name name) {
    EACH (known, *names)
        if (known == name) return;
    PUSH(*names, name);
}

static const char *joined(NameList names, const char *separator) {
    Text text = {0};
    EACH (name, names) text_format(&text, "%s%s", name_index ? separator : "", name);
    return text_string(&text);
}

bool is_skipping(void) { return options.skipped; }

bool is_placeholder(const Value *value) {
    return is_skipping() && &value->type->header == base_value("Skipped");
}

Value *placeholder_as_type(Value *value) {
    return is_placeholder(value) ? &value->type->header : value;
}

Value *blame_placeholder(Value *exception) {
    Name kind = exception->type->family->name;
    bool may_be_caused = kind == intern("MethodError") || kind == intern("TypeError");
    return may_be_caused ? CALL_BASE("blame_placeholder", exception) : exception;
}

bool is_skipped(Name package) {
    return options.skipped && strstr(format(",%s,", options.skipped), format(",%s,", package));
}

Module *lacking_package(Name name) {
    EACH (package, packages)
        if (package->name == name) return package;
    Module *package = NEW(Module, .header = {types.module}, .name = name, .is_lacking = true);
    package->parent = package;
    binding_define(module_binding(package, name), &package->header);
    module_binding(package, name)->is_exported = true;
    PUSH(packages, package);
    fflush(stdout);
    if (is_skipped(name)) fprintf(stderr, "dotlens lacks %s, and will skip what uses it.\n", name);
    else fprintf(stderr, "dotlens lacks %s, and goes on until one of its names is needed.\n", name);
    return package;
}

// The lacking packages from which the name may have come.
static NameList suspects(Binding *binding) {
    const Binding *owner = binding_resolve(binding);
    NameList names = {0};
    if (owner->module->is_lacking) PUSH(names, owner->module->name);
    else if (!owner->is_declared && !binding_is_unsupported(owner))
        EACH (used, owner->module->usings)
            if (used->is_lacking) add_once(&names, used->name);
    return names;
}

static void report_skipped(void) {
    fflush(stdout);
    fprintf(stderr, "dotlens skipped these names of %s: %s\n", joined(skipped_packages, " or "),
            joined(skipped_names, ", "));
}

Value *placeholder_for(Binding *binding) {
    NameList sources = is_skipping() ? suspects(binding) : (NameList){0};
    if (!sources.count) return NULL;
    EACH (source, sources)
        if (!is_skipped(source)) return NULL;
    if (!skipped_names.count) atexit(report_skipped);
    EACH (source, sources) add_once(&skipped_packages, source);
    add_once(&skipped_names, binding->name);
    return CALL_BASE("Skipped", symbol_new(binding->name), string_from(joined(sources, " or ")),
                     box_bool(false));
}

bool is_in_signature;

static bool is_for_package(const Binding *binding) {
    return packages_loading || binding->module->is_in_package;
}

bool may_have_surrogate(Binding *binding) {
    if (!is_for_package(binding) && !is_in_signature) return false;
    const Binding *owner = binding_resolve(binding);
    const Module *home = owner->module;
    if (owner->value || owner->is_declared) return false;
    if (!is_for_package(binding)) return binding_is_unsupported(owner);
    if (home == base_module || home->is_part_of_base || home->package) return true;
    return binding_is_unsupported(owner) || (packages_loading && suspects(binding).count);
}

static const Module *surrogates;

Value *surrogate_for(Binding *binding) {
    if (!may_have_surrogate(binding)) return NULL;
    Binding *owner = binding_resolve(binding);
    surrogates = (Module *)base_value("SURROGATES");
    Value *value = CALL_BASE("surrogate", symbol_new(owner->name));
    if (value == nothing_value) return NULL;
    // Elsewhere in the user's code, such a type is still refused.
    if (is_for_package(binding) || !value_is_type(value)) binding_define(owner, value);
    return value;
}

bool holds_surrogates(const Module *module) { return module == surrogates; }

bool is_surrogate_type(const Value *value) {
    const Family *family = surrogates && value_is_type(value) ? type_family((Type *)value) : NULL;
    return family && holds_surrogates(family->module) && family->wrapper == (Type *)value;
}

void refuse_if_lacking(Binding *binding) {
    NameList sources = suspects(binding), flag = {0};
    if (!sources.count) return;
    if (options.skipped) PUSH(flag, options.skipped);
    EACH (source, sources)
        if (!is_skipped(source)) PUSH(flag, source);
    bool is_certain = binding_resolve(binding)->module->is_lacking;
    raise_message("UnsupportedError",
                  "`%s` %s from %s, which dotlens lacks. To go on without it, run with --skip=%s",
                  binding->name, is_certain ? "comes" : "is not defined, and may come",
                  joined(sources, " or "), joined(flag, ","));
}
