// Loads the prelude in steps: a name when it is looked up, and its methods before their first
// dispatch. A method that needs a type of the prelude also waits until that type is declared.
// Lowering puts off each method's body until it is called.
#include "core/lower/define/define.h"
#include "core/prelude/index.h"
#include "core/prelude/prelude.h"

// Methods that wait for one table. Several names, such as Int and Int64, may lead to it.
typedef struct Waiting {
    const PreludeName *name;
    Role role;
    Ast *declaration; // of the struct whose constructors these are, or NULL
    Family *family;
    const struct Waiting *next;
} Waiting;

// A table that has left out some methods of this name and role.
typedef struct Incomplete {
    MethodTable *table;
    const PreludeName *name;
    Role role;
    const struct Incomplete *next;
} Incomplete;

// What has become of a name that declares a type.
typedef struct {
    bool is_declared;
    const Incomplete *incomplete; // the tables that wait for it
} TypeState;

static Source *sources;
static TypeState *type_states; // for each name
static bool *is_added;         // for each definition

static const PreludeDefinition *definition_at(const PreludeName *name, size_t index) {
    return &prelude_definitions[name->first + index];
}

static Ast *decode(const PreludeDefinition *definition) {
    Ast *node = ast_decode(prelude_bytes + definition->code, &sources[definition->file]);
    node = expand_macros(node, base_module);
    if (definition->body)
        node->children.items[1] =
            NEW(Ast, .kind = AST_VALUE, .flags = AST_ENCODED, .span = node->span,
                .value = (void *)(prelude_bytes + definition->body));
    return node;
}

static bool is_reachable(const PreludeDefinition *definition) {
    for (size_t i = 0; i < MAXIMUM_AWAITED && definition->awaited[i]; i++)
        if (type_states[definition->awaited[i] - 1].is_declared) return true;
    return !definition->awaited[0];
}

static void leave_out(const PreludeDefinition *definition, MethodTable *table,
                      const PreludeName *name) {
    for (size_t i = 0; i < MAXIMUM_AWAITED && definition->awaited[i]; i++) {
        size_t type = definition->awaited[i] - 1;
        const Incomplete *latest = type_states[type].incomplete;
        if (latest && latest->table == table && latest->name == name) continue;
        type_states[type].incomplete = NEW(Incomplete, table, name, definition->role, latest);
        PUSH(table->awaited, prelude_bytes + prelude_names[type].name);
    }
}

static void add_methods(MethodTable *table, const Waiting *waiting) {
    Environment environment = module_environment(base_module);
    if (waiting->declaration)
        define_constructors(&environment, waiting->declaration, waiting->family);
    for (size_t i = 0; i < waiting->name->count; i++) {
        const PreludeDefinition *definition = definition_at(waiting->name, i);
        if (definition->role != waiting->role || is_added[waiting->name->first + i]) continue;
        if (!is_reachable(definition)) {
            leave_out(definition, table, waiting->name);
            continue;
        }
        is_added[waiting->name->first + i] = true;
        define_function(&environment, decode(definition));
    }
}

// No earlier call could have reached these methods, so what was chosen or compiled still holds.
static void load_methods(MethodTable *table) {
    bool is_consulted = table->is_consulted, is_compiled_in = table->is_compiled_in;
    table->is_consulted = table->is_compiled_in = false;
    for (const Waiting *waiting = table->load_context; waiting; waiting = waiting->next)
        add_methods(table, waiting);
    table->is_consulted |= is_consulted;
    table->is_compiled_in |= is_compiled_in;
}

static void wait_for(MethodTable *table, Waiting waiting) {
    waiting.next = table->load ? table->load_context : NULL;
    table->load = load_methods;
    table->load_context = duplicate(&waiting, sizeof waiting);
}

static void put_off_methods(const PreludeName *name, Value *value, Ast *declaration) {
    if (!value_is_type(value)) {
        wait_for(value->type->family->methods, (Waiting){.name = name, .role = ROLE_METHOD});
        return;
    }
    Family *family = type_family((Type *)value);
    if (!family) family = types.any->family;
    wait_for(family->constructors, (Waiting){name, ROLE_METHOD, declaration, family, NULL});
    wait_for(family->methods, (Waiting){.name = name, .role = ROLE_CALLABLE});
}

static void release_methods(TypeState *state) {
    state->is_declared = true;
    for (const Incomplete *next = state->incomplete; next; next = next->next)
        wait_for(next->table, (Waiting){.name = next->name, .role = next->role});
}

static void load_binding(Binding *binding) {
    const PreludeName *name = binding->load_context;
    Ast *type = NULL;
    // A declaration is a name's first definition.
    Ast *declaration =
        definition_at(name, 0)->role == ROLE_DECLARATION ? decode(definition_at(name, 0)) : NULL;
    Environment environment = module_environment(base_module);
    if (!declaration) {
        binding_define(binding, function_new(binding->name, base_module));
    } else if (declaration->kind == AST_CONST || declaration->kind == AST_GLOBAL) {
        evaluate_in(&environment, declaration);
        if (name->count == 1) return;
    } else {
        type = declaration;
        define_type(&environment, type);
        release_methods(&type_states[name - prelude_names]);
    }
    put_off_methods(name, binding->value, type);
}

void prelude_initialize(void) {
    type_states = NEW_ARRAY(TypeState, prelude_name_count);
    const PreludeName *last = &prelude_names[prelude_name_count - 1];
    is_added = NEW_ARRAY(bool, last->first + last->count);
    sources = NEW_ARRAY(Source, prelude_file_count);
    for (size_t i = 0; i < prelude_file_count; i++) {
        const PreludeFile *file = &prelude_files[i];
        sources[i] = (Source){.name = prelude_bytes + file->name,
                              .text = prelude_bytes + file->text,
                              .length = file->length,
                              .is_prelude = true};
    }
    for (size_t i = 0; i < prelude_name_count; i++) {
        const PreludeName *name = &prelude_names[i];
        Binding *binding = module_binding(base_module, intern(prelude_bytes + name->name));
        binding->is_exported |= name->is_exported;
        if (name->documentation) binding->documentation = prelude_bytes + name->documentation;
        if (!name->count) continue;
        if (binding->value) {
            put_off_methods(name, binding->value, NULL);
        } else {
            binding->load = load_binding;
            binding->load_context = (void *)name;
        }
    }
}
