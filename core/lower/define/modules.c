// `module`, `using`, `import` and `export`.
#include "core/lower/define/define.h"
#include "core/lower/define/packages.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/lacking.h"

#include <stdio.h>

Value *define_module(Module *parent, Ast *definition) {
    Name name = child(definition, 0)->text;
    Module *module = module_new(name, parent);
    module->is_in_package = parent->is_in_package || is_package_root(parent);
    if (is_package_root(parent)) module->parent = module;
    module_add_evaluators(module);
    binding_define(module_binding(parent, name), &module->header);
    binding_define(module_binding(module, name), &module->header);
    module_binding(module, name)->is_exported = true;
    evaluate_each(child(definition, 1)->children, module, SCOPE_FILE);
    module->completed = latest_world;
    Value *initializer = module_binding(module, intern("__init__"))->value;
    if (initializer) CALL(initializer);
    return &module->header;
}

static Module *as_module(Binding *binding, const Ast *path) {
    // Any name in a lacking package may be a part of it.
    if (binding->module->is_lacking) return binding->module;
    Value *value = binding_get(binding);
    if (value->type != types.module)
        raise_at(path->span, "ErrorException", "`%s` is not a module", binding->name);
    return (Module *)value;
}

static bool is_local_module(const Value *value) {
    const Module *module = (const Module *)value;
    return value && value->type == types.module && module->parent && module->parent != module &&
           module->parent != base_module && module != base_module;
}

static Binding *find_package(Module *module, const Ast *name) {
    if (is_local_module(module_binding(module, name->text)->value))
        raise_at(name->span, "ArgumentError", "%s is a module here, not a package: write `.%s`",
                 name->text, name->text);
    return require_package(module, name->text);
}

// Follows a path from `within`, or from a package or `module` if that is NULL.
static Binding *follow_path(Module *module, Module *within, const Ast *path) {
    if (path->bits) within = module;
    for (uint64_t dots = 1; dots < path->bits; dots++) within = within->parent;
    Binding *binding = NULL;
    EACH (name, path->children) {
        if (binding) within = as_module(binding, path);
        binding = within ? module_binding(within, name->text) : find_package(module, name);
    }
    return binding;
}

static void import_binding(Module *module, Binding *source, const Ast *path, bool is_extensible) {
    Binding *binding = module_binding(module, path->text ? path->text : source->name);
    source = binding_resolve(source);
    if (source == binding || (binding->value && binding->value == source->value)) return;
    fflush(stdout);
    if (!source->value && !source->module->is_lacking && !may_have_surrogate(source)) {
        fprintf(stderr, "WARNING: %s has no `%s` to import\n", source->module->name, source->name);
    } else if (binding->value) {
        fprintf(stderr, "WARNING: `%s` is not imported, since %s has its own\n", binding->name,
                module->name);
    } else {
        if (binding->is_compiled_in) invalidate_compiled_code();
        binding->import = source;
        binding->is_declared = false;
        binding->is_imported |= is_extensible;
    }
}

// Names that were looked up before may now be found in `used`.
static void use_module(Module *module, Module *used) {
    if (used == base_module) return;
    PUSH(module->usings, used);
    EACH (binding, module->bindings) {
        const Binding *offered = map_get(&used->bindings_by_name, binding->name);
        if (!offered || !offered->is_exported || binding->value || binding->is_imported) continue;
        if (binding->is_compiled_in) invalidate_compiled_code();
        binding->import = NULL;
    }
}

void link_modules(Module *module, Ast *statement) {
    bool is_import = statement->kind == AST_IMPORT;
    Module *source = NULL;
    EACH (item, statement->children) {
        if (statement->kind == AST_EXPORT) {
            module_binding(module, item->text)->is_exported = true;
            continue;
        }
        Binding *binding = follow_path(module, source, item);
        if (statement->flags & AST_SELECTIVE && !source) source = as_module(binding, item);
        else if (source || is_import) import_binding(module, binding, item, is_import);
        else use_module(module, as_module(binding, item));
    }
}
