// overload and unused-overload: the user's broadcasting methods, whether they ran or not.
#include "introspect/commands/styles.h"
#include "introspect/findings/inferred/inferred.h"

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

static size_t function_position(const Method *method) {
    return is_base_type(parameter_type(method->signature, 1), "BroadcastStyle") ? 2 : 1;
}

// Why a method for an operand's type did not take the dot, or NULL if it is for another function.
static const char *why_unused(const Method *method, const Operation *dot) {
    size_t first = function_position(method);
    Type *function = parameter_type(method->signature, first);
    if (!function) return NULL;
    if (is_subtype(dot->call.items[1]->type, function)) return mismatch(method, dot, first);
    bool is_power = dot->call.items[1]->value == base_value("literal_pow") &&
                    is_subtype(base_value("^")->type, function);
    return is_power ? "a literal exponent makes the function `Base.literal_pow`, not `^`" : NULL;
}

// `use` may be nowhere.
static Finding *report_unused(Explanation *explanation, Severity severity, const Method *method,
                              Span use, const char *reason) {
    Span place = method->lambda->signature_span;
    Finding *finding = finding_at(explanation, "unused-overload", place);
    if (!finding || finding->severity > severity) {
        const char *message =
            use.source ? format("this method is not used for `%s`: %s", brief(use), reason)
                       : format("this method is never used: %s", reason);
        if (!finding) finding = report(explanation, severity, "unused-overload", place, "%s", "");
        finding->message = message;
        finding->severity = severity;
    }
    relate(finding, use, "it is not used here");
    return finding;
}

// A method for two of the user's arrays is not meant for an array and a number.
static bool nearly_matches(const Method *method, const Operation *dot) {
    size_t first = function_position(method);
    for (size_t i = 2; i < dot->call.count; i++) {
        Type *wanted = parameter_type(method->signature, first + i - 1);
        Type *type = dot->call.items[i]->type;
        if (wanted && !is_subtype(type, wanted) && !type_is_broadcasted(type) &&
            type_family(type) != type_family(wanted) &&
            !(is_number_type(type) && is_number_type(wanted)))
            return dot->call.items[1]->value == base_value("literal_pow");
    }
    return true;
}

static void collect_namesakes(MethodList *all, const Module *module, Name function) {
    EACH (binding, module->bindings) {
        const Value *value = binding->value;
        const Module *inner = value && value->type == types.module ? (const Module *)value : NULL;
        if (inner && inner != module && inner->parent == module && inner->name == binding->name &&
            inner != base_module && !inner->is_in_package)
            collect_namesakes(all, inner, function);
        if (!value || binding->name != function || !value->type->family->is_function ||
            value->type->family->module != module)
            continue;
        MethodList methods = methods_of(value->type);
        EACH (method, methods) PUSH(*all, method);
    }
}

// The methods of the functions that the user has made, meaning to extend Base's.
static MethodList namesakes_of(const char *function) {
    MethodList all = {0};
    collect_namesakes(&all, main_module, intern(function));
    return all;
}

static const char *new_function_reason(const Method *method, const char *function) {
    return format("it makes a new function in %s; extend `Base.%s` instead",
                  method->lambda->module->name, function);
}

// `reason` says why the method can never run, or is NULL for one of Base's `broadcasted`.
static void judge_method(Explanation *explanation, const Operation *dot, const Method *method,
                         const char *reason) {
    bool is_meant = false;
    for (size_t i = 2; is_users_method(method) && i < dot->call.count; i++)
        is_meant |= is_meant_for(method, dot->call.items[i]->type);
    const char *cause = is_meant ? why_unused(method, dot) : NULL;
    if (!cause) return;
    bool is_problem = reason || nearly_matches(method, dot) || is_command(explanation);
    report_unused(explanation, is_problem ? PROBLEM : NOTE, method, dot->span,
                  reason ? reason : cause);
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
    MethodList lazy = methods_of(base_value("broadcasted")->type),
               eager = methods_of(base_value("broadcast")->type), own = namesakes_of("broadcasted");
    EACH (method, lazy) judge_method(explanation, dot, method, NULL);
    EACH (method, eager)
        judge_method(explanation, dot, method, "a dot calls `broadcasted`, and never `broadcast`");
    EACH (method, own)
        judge_method(explanation, dot, method, new_function_reason(method, "broadcasted"));
}

static bool takes_broadcasted(const Method *method) {
    EACH (parameter, type_unwrap(method->signature)->parameters)
        if (type_is_broadcasted(type_unwrap(parameter))) return true;
    return false;
}

// Why the method, which takes a lazy broadcast, misses this one. NULL if it is for another.
static const char *why_missed(const Method *method, const Stage *stage, const char *function) {
    Type *lazy = LAST(stage->operation->call)->type, *style = lazy->parameters.items[0];
    bool stores = strcmp(function, "copyto!") == 0;
    Type *wanted = parameter_type(method->signature, 1 + stores);
    if (!wanted || (stores && !is_subtype(stage->type, parameter_type(method->signature, 1))))
        return NULL;
    const Type *wanted_style =
        type_is_broadcasted(type_unwrap(wanted)) ? type_unwrap(wanted)->parameters.items[0] : NULL;
    if (!wanted_style) return NULL;
    if (is_subtype(lazy, wanted)) return NULL;
    if (type_family(wanted_style) == type_family(style) &&
        type_family(style)->module != base_module)
        return wanted_style->is_concrete || wanted_style->free_variables.count
                   ? NULL
                   : format("the style is %s, so it needs `Broadcasted{<:%s}`", type_text(style),
                            type_family(style)->name);
    return format("the broadcast has the style %s", type_text(style));
}

static Span operand_meant(const Method *method, const Stage *stage) {
    EACH (term, stage->expression.tree->terms) {
        if (term->kind == TERM_CALL || !type_mentions_user(term->type)) continue;
        Type *own =
            abstract_predict(base_call("combine_styles", abstract_of_type(term->type)))->type;
        if (is_meant_for(method, term->type) || is_meant_for(method, own))
            return term_span(stage, term);
    }
    return (Span){0};
}

// A method that waits for a style which the broadcast does not have.
static void find_unused_style(Explanation *explanation, const Stage *stage, const char *function) {
    const Method *chosen = chosen_method(stage, function);
    Type *lazy = LAST(stage->operation->call)->type;
    if (!chosen || is_users_method(chosen) || !type_is_broadcasted(lazy) || !lazy->is_concrete)
        return;
    MethodList methods = methods_of(base_value(function)->type);
    EACH (method, methods) {
        if (!is_users_method(method) || !takes_broadcasted(method)) continue;
        Span use = operand_meant(method, stage);
        const char *reason = why_missed(method, stage, function);
        bool is_guessed = rests_on_guess(explanation->inspection, stage->operation);
        if (use.source && reason)
            report_unused(explanation, is_guessed ? NOTE : PROBLEM, method, use, reason);
    }
}

// ::Type{Field} => ::Type{<:Field}
static void add_subtype_sign(Finding *finding) {
    const Spot *signature = spot_at(finding->span);
    for (size_t i = 0; signature && !finding->edits.count && i < signature->within.count; i++) {
        const Ast *node = signature->within.items[i]->node;
        if (node->kind == AST_CURLY && node->children.count == 2 &&
            ast_is_name(child(node, 0), "Type"))
            add_insertion(&finding->edits, node->span.source, child(node, 1)->span.start, "<:");
    }
    if (finding->edits.count) finding->fix = rewritten(finding->span, finding->edits);
}

// Julia asks for the style of an operand's type, which is always concrete.
static const char *why_never_asked(const Method *method) {
    Type *parameter = parameter_type(method->signature, 1);
    if (!parameter || parameter_type(method->signature, 2)) return NULL;
    Type *named = type_singleton_parameter(parameter);
    if (named)
        return named->is_concrete ? NULL
                                  : format("no value has the type %s itself, so it needs "
                                           "`Type{<:%s}`",
                                           type_text(named), type_text(named));
    return type_mentions_user(type_unwrap(parameter)) && !is_subtype(parameter, types.type) &&
                   !is_base_type(parameter, "BroadcastStyle")
               ? "Julia passes an operand's type, and not the operand"
               : NULL;
}

// With a loop, only a method that is meant for one of its operands is reported.
static void report_never_used(Explanation *explanation, const Stage *stage, const Method *method,
                              const char *reason) {
    Span use = stage ? operand_meant(method, stage) : (Span){0};
    if (stage && !use.source) return;
    Finding *finding = report_unused(explanation, PROBLEM, method, use, reason);
    if (strstr(reason, "<:")) add_subtype_sign(finding);
}

// Those that their signatures alone give away. `stage` may be NULL.
static void find_never_used(Explanation *explanation, const Stage *stage) {
    static const char *const functions[] = {"BroadcastStyle", "similar", "copy", "copyto!"};
    MethodList styles = methods_of(dispatch_type(base_value("BroadcastStyle")));
    EACH (method, styles)
        if (is_users_method(method) && why_never_asked(method))
            report_never_used(explanation, stage, method, why_never_asked(method));
    for (size_t i = 0; i < COUNT(functions); i++) {
        MethodList own = namesakes_of(functions[i]);
        EACH (method, own)
            if (!i || takes_broadcasted(method))
                report_never_used(explanation, stage, method,
                                  new_function_reason(method, functions[i]));
    }
}

static void find_short_similar(Explanation *explanation) {
    MethodList methods = methods_of(base_value("similar")->type);
    EACH (method, methods) {
        if (!is_users_method(method) || !takes_broadcasted(method) ||
            parameter_type(method->signature, 2))
            continue;
        Type *lazy = parameter_type(method->signature, 1);
        bool has_partner = false;
        EACH (other, methods)
            has_partner |= is_users_method(other) && parameter_type(other->signature, 2) &&
                           is_subtype(lazy, parameter_type(other->signature, 1));
        if (!has_partner)
            report_unused(explanation, PROBLEM, method, (Span){0},
                          "a broadcast also passes the element type");
    }
}

static void note_overload(Explanation *explanation, const Stage *stage) {
    const Method *method = stage->kind == STAGE_OVERLOAD ? stage->instance->method : NULL;
    static const char *const functions[] = {"materialize", "materialize!", "copy", "copyto!"};
    for (size_t i = 0; stage->expression.tree && !method && i < COUNT(functions); i++) {
        const Method *chosen = chosen_method(stage, functions[i]);
        if (chosen && is_users_method(chosen)) method = chosen;
    }
    if (method && (is_users_span(method->lambda->span) || is_command(explanation)))
        report(explanation, NOTE, "overload", stage->span, "%s takes over here",
               method_text(method));
}

// The outermost `similar` on the way to the loop that is not the prelude's.
static const Method *result_maker(const Inspection *inspection, const Stage *stage) {
    EACH (operation, inspection->operations)
        if (operation->instance && is_users_method(operation->instance->method) &&
            operation_calls(operation, "similar") &&
            operation_is_within(operation, stage->operation))
            return operation->instance->method;
    return NULL;
}

static void note_result_type(Explanation *explanation, const Stage *stage) {
    if (!is_command(explanation) || !stage->expression.tree ||
        !operation_calls(stage->operation, "materialize"))
        return;
    StyleSteps steps = style_steps(stage);
    const Method *rule = deciding_rule(steps),
                 *maker = result_maker(explanation->inspection, stage);
    if (rule)
        report(explanation, NOTE, "overload", stage->span,
               "the result's type follows from %s, by %s", type_text(LAST(steps).style),
               method_text(rule));
    if (maker)
        report(explanation, NOTE, "overload", stage->span, "%s makes the result",
               method_text(maker));
}

void find_overloads(Explanation *explanation) {
    EACH (operation, explanation->inspection->operations)
        find_unused_broadcasted(explanation, operation);
    EACH (stage, explanation->inspection->stages) {
        note_result_type(explanation, stage);
        note_overload(explanation, stage);
        if (stage->kind != STAGE_LOOP || !type_mentions_user(stage->expression.tree->type))
            continue;
        find_never_used(explanation, stage);
        find_unused_style(explanation, stage, "similar");
        find_unused_style(explanation, stage, "copy");
        find_unused_style(explanation, stage, "copyto!");
    }
    // Signatures alone show these, so the inspection of the file's top level has them.
    const Inspection *inspection = explanation->inspection;
    if (is_command(explanation) ||
        (inspection->operations.count && inspection->operations.items[0]->instance &&
         inspection->operations.items[0]->call.count > 1))
        return;
    find_never_used(explanation, NULL);
    find_short_similar(explanation);
}
