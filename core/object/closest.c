// Ranks a function's methods by how nearly they take a call's arguments, for a MethodError.
#include "core/object/method.h"

#include <stdlib.h>

// What one argument adds to a method's distance.
enum { FITS = 0, FITS_ANYTHING = 1, OTHER_PARAMETERS = 2, OTHER_TYPE = 4, MISSING_OR_EXTRA = 6 };

typedef struct {
    Method *method;
    size_t distance, position;
} Candidate;

static size_t argument_distance(Type *given, Type *wanted) {
    if (!wanted) return MISSING_OR_EXTRA;
    if (is_subtype(given, wanted)) return wanted == types.any ? FITS_ANYTHING : FITS;
    const Family *family = type_family(wanted);
    return family && is_subtype(given, family->wrapper) ? OTHER_PARAMETERS : OTHER_TYPE;
}

static size_t method_distance(const Method *method, Type *const *given, size_t count) {
    const TypeList *parameters = &type_unwrap(method->signature)->parameters;
    size_t required = parameters->count - (LAST(*parameters)->kind == TYPE_VARARG);
    size_t distance = required > count ? (required - count) * MISSING_OR_EXTRA : 0;
    for (size_t i = 1; i < count; i++)
        distance += argument_distance(given[i], method_parameter(method, i));
    return distance;
}

// Of equally near methods, the user's come first, and then the earlier.
static int compare_candidates(const void *left, const void *right) {
    const Candidate *a = left, *b = right;
    if (a->distance != b->distance) return a->distance < b->distance ? -1 : 1;
    int order =
        (a->method->lambda->module == base_module) - (b->method->lambda->module == base_module);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

MethodList closest_methods(Type *const *argument_types, size_t count) {
    MethodList rivals = best_methods(argument_types, count);
    if (rivals.count > 1) return rivals;
    MethodList methods = methods_of(argument_types[0]);
    Candidate *candidates = NEW_ARRAY(Candidate, methods.count + 1);
    EACH (method, methods)
        candidates[method_index] =
            (Candidate){method, method_distance(method, argument_types, count), method_index};
    qsort(candidates, methods.count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < methods.count; i++) methods.items[i] = candidates[i].method;
    return methods;
}
