#include "core/object/module.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/homes.h"
#include "core/object/lacking.h"
#include "core/object/nursery.h"

Module *base_module, *main_module;

Module *module_new(Name name, Module *parent) {
    Module *module = NEW(Module, .header = {types.module}, .name = name, .parent = parent);
    if (base_module) PUSH(module->usings, base_module);
    return module;
}

static void load_evaluator(Binding *binding) {
    binding_define(binding, CALL_BASE(binding->load_context, &binding->module->header));
    binding->documentation = module_binding(base_module, binding->name)->documentation;
}

void module_add_evaluators(Module *module) {
    static const char *const evaluators[][2] = {{"eval", "EvalInto"}, {"include", "IncludeInto"}};
    for (size_t i = 0; i < COUNT(evaluators); i++) {
        Binding *binding = module_binding(module, intern(evaluators[i][0]));
        binding->load = load_evaluator;
        binding->load_context = (void *)evaluators[i][1];
    }
}

Binding *module_binding(Module *module, Name name) {
    Binding *binding = map_get(&module->bindings_by_name, name);
    if (binding) return binding;
    binding = NEW(Binding, .name = name, .module = module);
    map_put(&module->bindings_by_name, name, binding);
    PUSH(module->bindings, binding);
    return binding;
}

static void run_load(void *context) {
    Binding *binding = context;
    void (*load)(Binding *) = binding->load;
    binding->load = NULL;
    Handler handler;
    // A constant's value may call a method that the program has replaced. The next use tries again.
    if (!TRY(&handler)) {
        if (!binding->value) binding->load = load;
        raise_again();
    }
    load(binding);
    handler_pop(&handler);
}

static Binding *offered_by(const Module *used, const Binding *binding) {
    Binding *found = map_get(&used->bindings_by_name, binding->name);
    if (!found || found == binding) return NULL;
    if (used->package) return package_brings(used->package, binding->name);
    const Package *package = binding->module->package;
    if (package && used == base_module) return package_sees(package, found) ? found : NULL;
    return found->is_exported || binding->module->is_part_of_base ? found : NULL;
}

static Binding *latest_export(const Binding *binding) {
    for (size_t i = binding->module->usings.count; i-- > 0;) {
        Binding *found = offered_by(binding->module->usings.items[i], binding);
        if (found) return found;
    }
    return NULL;
}

// Another module that exports a value of its own under the name. Base is no rival, since it also
// holds packages that the program may not use, and nor is an older version of the same module.
static Module *rival_of(const Binding *found, const Binding *binding) {
    EACH (used, binding->module->usings) {
        if (used == base_module || used->name == found->module->name) continue;
        const Binding *other = offered_by(used, binding);
        if (other && other->value && found->value && other->value != found->value) return used;
    }
    return NULL;
}

static Binding *find_export(const Binding *binding) {
    Binding *found = latest_export(binding);
    return found && !rival_of(found, binding) ? found : NULL;
}

Binding *binding_resolve(Binding *binding) {
    for (;;) {
        if (binding->load) run_uninterrupted(run_load, binding);
        if (binding->value || binding->is_declared) return binding;
        if (!binding->import) binding->import = find_export(binding);
        if (!binding->import) return binding;
        binding = binding->import;
    }
}

Value *binding_peek(Binding *binding) {
    binding = binding_resolve(binding);
    Value *value = binding->value;
    for (const EarlierValue *old = binding->earlier; old && current_world < old->until;
         old = old->earlier)
        value = old->value;
    return value;
}

bool binding_is_unsupported(const Binding *binding) {
    if (binding->module->package) return package_has(binding->module->package, binding->name);
    bool is_in_library = binding->module == base_module || binding->module->is_part_of_base;
    return unbox_bool(
        CALL_BASE("is_unsupported", symbol_new(binding->name), box_bool(is_in_library)));
}

Value *binding_get(Binding *binding) {
    Value *value = binding_peek(binding);
    if (!value) value = placeholder_for(binding);
    if (!value) value = surrogate_for(binding);
    if (value) return value;
    Value *fields[] = {symbol_new(binding->name), &binding->module->header};
    const Binding *found = binding->is_declared ? NULL : latest_export(binding);
    if (found && rival_of(found, binding)) {
        Value *rivals[] = {&rival_of(found, binding)->header, &found->module->header};
        fields[1] = tuple_new(rivals, COUNT(rivals));
    }
    refuse_if_lacking(binding);
    if (binding_is_unsupported(binding))
        raise_message("UnsupportedError", "`%s` is outside dotlens's subset of Julia",
                      binding->name);
    raise_new("UndefVarError", fields, COUNT(fields));
}

// A name that was only found through `using` gives way to the module's own.
static void take_over(Binding *binding) {
    if (binding->load) binding_resolve(binding);
    if (binding->is_imported)
        raise_message("ErrorException", "cannot assign to `%s`, which %s imports", binding->name,
                      binding->module->name);
    if (binding->is_compiled_in) invalidate_compiled_code();
    binding->is_compiled_in = false;
    binding->import = NULL;
    binding->is_declared = true;
}

void binding_assign(Binding *binding, Value *value) {
    if (!binding->value) take_over(binding);
    if (binding->is_constant)
        raise_message("ErrorException",
                      "invalid assignment to constant %s.%s. This redefinition may be permitted "
                      "using the `const` keyword.",
                      binding->module->name, binding->name);
    if (binding->declared_type && !value_isa(value, binding->declared_type))
        value = expect_type_of(CALL_BASE("convert", &binding->declared_type->header, value),
                               binding->declared_type);
    promote(value);
    binding->value = value;
}

void binding_define(Binding *binding, Value *value) {
    if (binding->value && !binding->is_constant)
        raise_message("ErrorException", "cannot declare %s.%s constant; it already has a value",
                      binding->module->name, binding->name);
    if (binding->value)
        binding->earlier = NEW(EarlierValue, binding->value, world_advance(), binding->earlier);
    take_over(binding);
    binding->is_constant = true;
    binding->value = value;
}

// Inference asks for the same few literals all the time.
static Binding *base_binding(const char *name) {
    enum { RECENT = 509 };
    static Binding *recent[RECENT];
    Binding **binding = &recent[(uintptr_t)name % RECENT];
    if (!*binding || strcmp((*binding)->name, name) != 0)
        *binding = module_binding(base_module, intern(name));
    return *binding;
}

Value *base_value(const char *name) {
    Value *value = binding_peek(base_binding(name));
    if (!value) fatal("the prelude does not define `%s`", name);
    return value;
}
