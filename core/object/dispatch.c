// Choosing the method for a call, and remembering the choice.
#include "core/object/call.h"
#include "core/object/error.h"

typedef struct {
    Type *arguments;
    Instance *instance;
} Choice;

// The method as the current world has it, or NULL.
static Method *visible(Method *method) {
    while (method && method->world > current_world) method = method->replaced;
    return method;
}

static MethodList matching_methods(Type *arguments) {
    const TypeList *given = &arguments->parameters;
    MethodTableList tables = method_tables(filing_callee(given->items, given->count));
    MethodList matching = {0};
    EACH (table, tables) {
        table->is_consulted = true;
        EACH (latest, table->methods) {
            Method *method = visible(latest);
            if (method && signature_matches(arguments, method->signature, NULL))
                PUSH(matching, method);
        }
    }
    return matching;
}

bool is_too_new(Type *const *argument_types, size_t count) {
    MethodTableList tables = method_tables(filing_callee(argument_types, count));
    Type *arguments = type_tuple(argument_types, count);
    EACH (table, tables)
        EACH (method, table->methods)
            if (!visible(method) && signature_matches(arguments, method->signature, NULL))
                return true;
    return false;
}

static bool beats(const Method *left, const Method *right) {
    return left != right && signature_is_more_specific(left->signature, right->signature);
}

// A package settles its ambiguities with Julia's methods, whose signatures the prelude's may not
// be.
static MethodList without_prelude_rivals(MethodList tied) {
    MethodList others = {0};
    bool has_package = false;
    EACH (method, tied) {
        has_package |= method->lambda->module->is_in_package;
        if (method->lambda->module != base_module) PUSH(others, method);
    }
    return has_package ? others : tied;
}

static MethodList unbeaten(MethodList matching) {
    MethodList best = {0};
    EACH (method, matching) {
        bool is_beaten = false;
        EACH (rival, matching) is_beaten = is_beaten || beats(rival, method);
        if (!is_beaten) PUSH(best, method);
    }
    // Specificity can run in a circle, which is an ambiguity too.
    return best.count == 1 ? best : without_prelude_rivals(best.count ? best : matching);
}

MethodList best_methods(Type *const *argument_types, size_t count) {
    return unbeaten(matching_methods(type_tuple(argument_types, count)));
}

static bool choice_matches(const void *choice, const void *arguments) {
    return ((const Choice *)choice)->arguments == arguments;
}

static Instance *instance_new(Method *method, Type *arguments) {
    Instance *instance =
        NEW(Instance, .entry = enter_interpreter, .method = method, .arguments = arguments);
    signature_matches(arguments, method->signature, &instance->static_values);
    return instance;
}

// The best method for `declared`, as an instance for `arguments`, remembered under `key`.
static Instance *choose(Type *key, Type *declared, Type *arguments) {
    Choice *choice = table_find(&world_caches.choices, key->hash, choice_matches, key);
    if (choice && choice->instance->stamp == world_caches.stamp) return choice->instance;
    MethodList best = unbeaten(matching_methods(declared));
    if (best.count != 1) return NULL;
    if (!choice || choice->instance->method != best.items[0] ||
        choice->instance->reliance.is_broken) {
        Instance *instance = instance_new(best.items[0], arguments);
        if (choice) choice->instance = instance;
        else table_insert(&world_caches.choices, key->hash, choice = NEW(Choice, key, instance));
    }
    choice->instance->stamp = world_caches.stamp;
    return choice->instance;
}

Instance *dispatch(Type *const *argument_types, size_t count) {
    Type *arguments = type_data(types.tuple->family, argument_types, count);
    return choose(arguments, arguments, arguments);
}

Instance *dispatch_as(Type *declared, Type *arguments) {
    // No callee has the type Any, so this is the key of no ordinary call.
    return choose(type_tuple((Type *[]){types.any, declared, arguments}, 3), declared, arguments);
}

void forget_instances(void) {
    for (size_t i = 0; i < world_caches.choices.capacity; i++) {
        const Choice *choice = world_caches.choices.entries[i].item;
        if (choice) choice->instance->inferred = NULL;
    }
    invalidate_compiled_code();
}

Instance *dispatch_for_compiler(Reliance *reliance, Type *const *argument_types, size_t count) {
    Type *arguments = type_data(types.tuple->family, argument_types, count);
    rely_on_dispatch(reliance, arguments);
    return choose(arguments, arguments, arguments);
}

Instance *dispatch_as_for_compiler(Reliance *reliance, Type *declared, Type *arguments) {
    rely_on_dispatch(reliance, arguments);
    return dispatch_as(declared, arguments);
}
