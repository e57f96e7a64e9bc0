// overload and unused-overload: the user's broadcasting methods, whether they ran or not.
#include "introspect/findings/findings.h"

static bool mentions(const Type *type, const Family *family) {
    if (type->kind == TYPE_WHERE)
        return mentions(type->body, family) || mentions(type->variable, family);
    if (type->kind == TYPE_VARIABLE)
        return type->upper->kind != TYPE_VARIABLE && type_family(type->upper) == family;
    if (type->kind == TYPE_VARARG) return mentions(type->element, family);
    if (type->kind == TYPE_DATA && type->family == family) return true;
    EACH (parameter, type->parameters)
        if (mentions(parameter, family)) return true;
    return false;
}

// Parameter `index` of a signature, under its `where`s. NULL if it has none there.
static Type *parameter_type(const Type *signature, size_t index) {
    if (signature->kind == TYPE_WHERE) {
        Type *inner = parameter_type(signature->body, index);
        return inner ? type_where(signature->variable, inner) : NULL;
    }
    const TypeList *parameters = &signature->parameters;
    if (LAST(*parameters)->kind == TYPE_VARARG && index + 1 >= parameters->count)
        return LAST(*parameters)->element;
    return index < parameters->count ? parameters->items[index] : NULL;
}

// Whether the method was written for the type, or for an operand inside a lazy one.
static bool is_meant_for(const Method *method, Type *type) {
    if (type_is_broadcasted(type) && type->is_concrete) {
        EACH (term, tree_of(type)->terms)
            if (term->kind != TERM_CALL && is_meant_for(method, term->type)) return true;
        return false;
    }
    for (; type->kind == TYPE_DATA && type->family->module != base_module;
         type = type_supertype(type))
        if (!type->family->is_function && mentions(method->signature, type->family)) return true;
    return false;
}

// `first` is the parameter that takes the dot's function.
static const char *mismatch(const Method *method, const Operation *dot, size_t first) {
    size_t given = dot->call.count - 2;
    for (size_t i = 1; i <= given; i++) {
        Type *wanted = parameter_type(method->signature, first + i),
             *type = dot->call.items[i + 1]->type;
        if (!wanted) return format("it takes fewer than %zu operands", given);
        if (is_subtype(type, wanted)) continue;
        if (type_is_broadcasted(type))
            return format("operand %zu is a dotted call, which is still a lazy Broadcasted here",
                          i);
        return format("operand %zu has type %s, not %s", i, type_text(type), type_text(wanted));
    }
    const TypeList *parameters = &type_unwrap(method->signature)->parameters;
    if (parameters->count - (LAST(*parameters)->kind == TYPE_VARARG) > first + 1 + given)
        return format("it takes more than %zu", given);
    return first == 2 ? "the operands combine to another style"
                      : "the operands' types do not fit together as it asks";
}

// Why a method for an operand's type did not take the dot, or NULL if it is for another function.
static const char *why_unused(const Method *method, const Operation *dot) {
    Type *style = parameter_type(method->signature, 1);
    size_t first = style && is_subtype(style, (Type *)base_value("BroadcastStyle")) ? 2 : 1;
    Type *function = parameter_type(method->signature, first);
    if (!function) return NULL;
    if (is_subtype(dot->call.items[1]->type, function)) return mismatch(method, dot, first);
    bool is_power = dot->call.items[1]->value == base_value("literal_pow") &&
                    is_subtype(base_value("^")->type, function);
    return is_power ? "a literal exponent makes the function `Base.literal_pow`, not `^`" : NULL;
}

static void report_unused(Explanation *explanation, Span span, const Method *method,
                          const char *reason) {
    report(explanation, PROBLEM, "unused-overload", span, "%s is not used here: %s",
           method_text(method), reason);
}

// `reason` is NULL for Base's `broadcasted`, and else says why no method of the function can run.
static void find_unused_among(Explanation *explanation, const Operation *dot, const Value *function,
                              const char *reason) {
    MethodList methods = methods_of(function->type);
    EACH (method, methods) {
        bool is_meant = false;
        for (size_t i = 2; is_users_method(method) && i < dot->call.count; i++)
            is_meant |= is_meant_for(method, dot->call.items[i]->type);
        const char *cause = is_meant ? why_unused(method, dot) : NULL;
        if (cause) report_unused(explanation, dot->span, method, reason ? reason : cause);
    }
}

static void find_unused_broadcasted(Explanation *explanation, const Operation *dot) {
    if (!operation_calls(dot, "broadcasted") || !is_users_span(dot->span) || !dot->instance ||
        dot->call.count < 3)
        return;
    const Instance *overload = operation_overload(dot);
    if (overload && is_users_method(overload->method)) return;
    // An overload's own body passes the dot on.
    for (const Operation *outer = dot->caller; outer; outer = outer->caller)
        if (operation_is_dot(outer)) return;
    find_unused_among(explanation, dot, base_value("broadcasted"), NULL);
    find_unused_among(explanation, dot, base_value("broadcast"),
                      "a dot calls `broadcasted`, and never `broadcast`");
    const Value *own = module_binding(main_module, intern("broadcasted"))->value;
    if (own && own != base_value("broadcasted") && own->type->family->is_function)
        find_unused_among(explanation, dot, own,
                          "it makes a new function in Main; extend `Base.broadcasted` instead");
}

static bool takes_broadcasted(const Method *method) {
    EACH (parameter, type_unwrap(method->signature)->parameters)
        if (type_is_broadcasted(type_unwrap(parameter))) return true;
    return false;
}

// A method that waits for a style which the broadcast does not have.
static void find_unused_style(Explanation *explanation, const Stage *stage, const char *function) {
    const Method *chosen = chosen_method(explanation->inspection, stage, function);
    if (!chosen || is_users_method(chosen)) return;
    Type *lazy = LAST(stage->operation->call)->type;
    if (!type_is_broadcasted(lazy) || !lazy->is_concrete) return;
    Type *style = lazy->parameters.items[0];
    MethodList methods = methods_of(base_value(function)->type);
    EACH (method, methods) {
        if (!is_users_method(method) || !takes_broadcasted(method) ||
            (type_family(style)->module != base_module &&
             mentions(method->signature, type_family(style))))
            continue;
        Type *destination =
            strcmp(function, "copyto!") == 0 ? parameter_type(method->signature, 1) : NULL;
        if (destination && !is_subtype(stage->type, destination)) continue;
        EACH (term, stage->expression.tree->terms) {
            if (term->kind == TERM_CALL) continue;
            Type *own =
                abstract_predict(base_call("combine_styles", abstract_of_type(term->type)))->type;
            if (is_meant_for(method, term->type) || is_meant_for(method, own))
                report_unused(explanation, term_span(stage, term), method,
                              format("the broadcast has the style %s", type_text(style)));
        }
    }
}

static void note_overload(Explanation *explanation, const Stage *stage) {
    const Method *method = stage->kind == STAGE_OVERLOAD ? stage->instance->method : NULL;
    static const char *const functions[] = {"materialize", "materialize!", "copy", "copyto!"};
    for (size_t i = 0; stage->expression.tree && !method && i < COUNT(functions); i++) {
        const Method *chosen = chosen_method(explanation->inspection, stage, functions[i]);
        if (chosen && is_users_method(chosen)) method = chosen;
    }
    if (method)
        report(explanation, NOTE, "overload", stage->span, "%s takes over here",
               method_text(method));
}

void find_overloads(Explanation *explanation) {
    EACH (operation, explanation->inspection->operations)
        find_unused_broadcasted(explanation, operation);
    EACH (stage, explanation->inspection->stages) {
        note_overload(explanation, stage);
        if (stage->kind != STAGE_LOOP) continue;
        find_unused_style(explanation, stage, "similar");
        find_unused_style(explanation, stage, "copy");
        find_unused_style(explanation, stage, "copyto!");
    }
}
