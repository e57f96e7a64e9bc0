// Builtins that call, raise, and ask about methods.
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
#include "core/object/call.h"
#include "core/object/pending.h"

static void append_items(ValueList *items, Value *collection) {
    if (!type_is_tuple(collection->type) && !type_is_array(collection->type))
        collection = CALL_BASE("splat_items", collection);
    if (type_is_tuple(collection->type)) {
        for (size_t i = 0; i < field_count(collection); i++) PUSH(*items, field_get(collection, i));
        return;
    }
    const Array *array = expect_array(collection);
    await_array(array);
    if (array->length > MAXIMUM_TUPLE_LENGTH)
        raise_message("ArgumentError", "a splat may have at most %d elements",
                      MAXIMUM_TUPLE_LENGTH);
    for (int64_t i = 0; i < array->length; i++) PUSH(*items, array_get(array, i));
}

BUILTIN(builtin_apply) {
    ValueList all = {0};
    PUSH(all, arguments[0]);
    for (size_t i = 1; i < count; i++) append_items(&all, arguments[i]);
    return call(all.items, all.count);
}

BUILTIN(builtin_call_opaquely) { return call(arguments, count); }

BUILTIN(builtin_call_in_latest_world) { return call_in_world(latest_world, arguments, count); }

BUILTIN(builtin_enter_latest_world) {
    world_enter(latest_world);
    return arguments[0];
}

BUILTIN(builtin_tuple_map) {
    size_t length = field_count(expect_tuple(arguments[1]));
    for (size_t k = 2; k < count; k++)
        if (field_count(expect_tuple(arguments[k])) != length)
            raise_message("DimensionMismatch", "tuples of different lengths");
    Value **results = NEW_ARRAY(Value *, length), **one = NEW_ARRAY(Value *, count);
    Instance *cache = NULL;
    for (size_t i = 0; i < length; i++) {
        for (size_t k = 0; k < count; k++) one[k] = k ? field_get(arguments[k], i) : arguments[0];
        results[i] = call_cached(&cache, one, count);
    }
    return tuple_new(results, length);
}

BUILTIN(builtin_tuple_fold) {
    Value *total = arguments[1], *tuple = expect_tuple(arguments[2]);
    Instance *cache = NULL;
    for (size_t i = 0; i < field_count(tuple); i++)
        total = call_cached(&cache, (Value *[]){arguments[0], total, field_get(tuple, i)}, 3);
    return total;
}

BUILTIN(builtin_throw) { raise_value(arguments[0]); }

static const Error *expect_handled(void) {
    if (!handled_error)
        raise_message("ErrorException", "rethrow() is not allowed outside a catch block");
    return handled_error;
}

// The lines that say through which calls the exception that is being handled came.
BUILTIN(builtin_handled_calls_text) {
    Text text = {0};
    write_call_chain(&text, &expect_handled()->chain);
    return string_new(text_string(&text), text.length);
}

BUILTIN(builtin_rethrow) {
    current_error = *expect_handled();
    if (count) current_error.exception = arguments[0];
    raise_again();
}

static Type **dispatch_types(Value **arguments, size_t count) {
    TypeList given = {0};
    for (size_t i = 0; i < count; i++) PUSH(given, dispatch_type(arguments[i]));
    return given.items;
}

static size_t count_best_methods(Value **arguments, size_t count) {
    return best_methods(dispatch_types(arguments, count), count).count;
}

BUILTIN(builtin_applicable) {
    if (is_builtin(arguments[0]))
        return box_bool(builtin_accepts((Builtin *)arguments[0], count - 1));
    return box_bool(count_best_methods(arguments, count) == 1);
}

BUILTIN(builtin_is_ambiguous) { return box_bool(count_best_methods(arguments, count) > 1); }

// Whether a call with these types reaches a method of the prelude. Inference may fold the answer.
BUILTIN(builtin_is_default) {
    TypeList given = {0};
    for (size_t i = 0; i < count; i++) PUSH(given, expect_type(arguments[i]));
    // The plan of a broadcast may keep the answer too.
    dispatch_for_compiler(NULL, given.items, count);
    const Instance *instance = dispatch_for_compiler(current_reliance, given.items, count);
    return box_bool(instance && instance->method->lambda->module == base_module);
}

// Those that take some of the arguments, without those that a method for them all hides.
static MethodList methods_for(MethodList all, Type *arguments) {
    MethodList reached = {0};
    EACH (method, all) {
        bool is_reached =
            is_subtype(arguments, method->signature) || is_subtype(method->signature, arguments);
        EACH (rival, all)
            is_reached =
                is_reached && !(rival != method && is_subtype(arguments, rival->signature) &&
                                signature_is_more_specific(rival->signature, method->signature));
        if (is_reached) PUSH(reached, method);
    }
    return reached;
}

static Value *texts_of(MethodList methods) {
    ValueList lines = {0};
    EACH (method, methods) PUSH(lines, string_from(method_text(method)));
    return &vector_new(types.string, lines.items, lines.count)->header;
}

BUILTIN(builtin_method_texts) {
    MethodList methods = methods_of(dispatch_type(arguments[0]));
    return texts_of(count > 1 ? methods_for(methods, expect_type(arguments[1])) : methods);
}

BUILTIN(builtin_closest_method_texts) {
    return texts_of(closest_methods(dispatch_types(arguments, count), count));
}

void define_call_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"apply", builtin_apply, 1, ANY_COUNT, BUILTIN_CALLS},
        {"call_in_latest_world", builtin_call_in_latest_world, 1, ANY_COUNT, BUILTIN_CALLS},
        {"enter_latest_world", builtin_enter_latest_world, 1, 1, BUILTIN_CHANGES_WORLD},
        {"call_opaquely", builtin_call_opaquely, 1, ANY_COUNT, BUILTIN_CALLS},
        {"tuple_map", builtin_tuple_map, 2, ANY_COUNT, BUILTIN_CALLS},
        {"tuple_fold", builtin_tuple_fold, 3, 3, BUILTIN_CALLS},
        {"throw", builtin_throw, 1, 1, BUILTIN_EFFECTFUL},
        {"handled_calls_text", builtin_handled_calls_text, 0, 0, BUILTIN_EFFECTFUL},
        {"rethrow", builtin_rethrow, 0, 1, BUILTIN_EFFECTFUL},
        {"applicable", builtin_applicable, 1, ANY_COUNT, BUILTIN_DISCREET},
        {"is_ambiguous", builtin_is_ambiguous, 1, ANY_COUNT, BUILTIN_EFFECTFUL},
        {"is_default", builtin_is_default, 1, ANY_COUNT, BUILTIN_PURE},
        {"method_texts", builtin_method_texts, 1, 2, BUILTIN_EFFECTFUL},
        {"closest_method_texts", builtin_closest_method_texts, 1, ANY_COUNT, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
