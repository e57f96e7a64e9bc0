// raises: a call that must fail in Julia.
//
// The prelude lacks some of Julia's methods, so that a call fails here proves nothing. It must be
// of the user's own function, or be one of the mistakes below.
#include "introspect/findings/inferred/inferred.h"

static const char of_numbers[] = "abs abs2 floor ceil round trunc sign isnan isinf isfinite ! mod "
                                 "rem div max min clamp hypot ifelse & | xor deg2rad rad2deg angle";
// A square matrix has these too.
static const char of_matrices[] = COSTLY_MATH " sqrt inv";

static bool is_numeric_array(Type *type) {
    return is_array_type(type) && !type_mentions_user(type) &&
           is_number_type(operand_element(type));
}

static bool is_numeric_vector(Type *type) {
    return is_numeric_array(type) && operand_rank(type) == 1;
}
static bool is_library_number(Type *type) {
    return is_number_type(type) && !type_mentions_user(type);
}

static bool lacks_dot(Name name, TypeList given) {
    Type *first = given.items[0];
    if (given.count == 1)
        return (is_listed(name, of_numbers) && is_numeric_array(first)) ||
               (is_listed(name, of_matrices) && is_numeric_vector(first));
    if (given.count == 2 && is_listed(name, "round floor ceil trunc"))
        return is_numeric_array(LAST(given)) && is_base_type(first, "Type");
    if (is_listed(name, "ifelse")) return is_numeric_array(first);
    if (is_listed(name, "literal_pow")) return is_numeric_vector(given.items[1]);
    size_t arrays = 0, vectors = 0, numbers = 0;
    EACH (type, given) {
        arrays += is_numeric_array(type);
        vectors += is_numeric_vector(type);
        numbers += is_library_number(type);
    }
    if (arrays + numbers != given.count) return false;
    if (is_listed(name, "mod rem div hypot atan log & | xor")) return arrays;
    // Vectors compare as words do.
    if (is_listed(name, "< > <= >= max min clamp") && arrays > vectors) return true;
    if (is_listed(name, "+ - < > <= >= max min clamp")) return arrays && numbers;
    if (is_listed(name, "/")) return is_library_number(first) && arrays > vectors;
    if (is_listed(name, "*")) return vectors > 1 && vectors == arrays;
    return is_listed(name, "^") && vectors;
}

// As in `x .> 0 .& x .< 1`, where `&` binds first.
static bool takes_bits_of_float(Name name, TypeList given) {
    bool has_float = false;
    EACH (type, given) {
        if (!is_library_number(type)) return false;
        has_float |= is_base_type(type, "AbstractFloat");
    }
    return has_float && is_listed(name, "& | xor");
}

// As in `x .+ nothing`.
static bool computes_with_no_number(Name name, TypeList given) {
    size_t numbers = 0, others = 0;
    EACH (type, given) {
        numbers += is_library_number(type);
        others += type == types.string || type == types.symbol || type == nothing_value->type;
    }
    return numbers && others && numbers + others == given.count && is_listed(name, "+ - * / < >");
}

static const char *types_text(TypeList given) {
    Text text = {0};
    EACH (type, given) text_format(&text, "%s%s", type_index ? ", " : "", type_text(type));
    return text_string(&text);
}

// Another file may give a library's function more methods, and so may a package's macro. A part of
// a library may be extending the function of Base that has its name.
static bool has_all_its_methods(const Type *callee) {
    const Family *family = type_family(callee);
    if (!family || !family->is_function || family->module != main_module) return false;
    Binding *namesake = module_binding(base_module, family->name);
    MethodList methods = methods_of((Type *)callee);
    if (!methods.count || binding_peek(namesake) || binding_is_unsupported(namesake)) return false;
    const Spot *text = spot_of_source(span_written(methods.items[0]->lambda->span).source);
    for (size_t i = 0; text && i < text->within.count; i++) {
        const Spot *spot = text->within.items[i];
        if (spot_is(spot, AST_FUNCTION) && (spot->is_foreign || spot->is_quoted) &&
            spot_callee(function_head(spot)) == family->name)
            return false;
        // The type could not be defined, so its own constructors are missing.
        if (spot_is(spot, AST_STRUCT) && ast_mentions(child(spot->node, 0), family->name))
            return false;
    }
    return true;
}

// As in `zeros(n / 2)`, and in `sum(A, 1)` for `dims = 1`.
static bool misplaces_number(Name name, TypeList given) {
    Type *last = LAST(given);
    if (is_listed(name, "zeros ones trues falses rand randn"))
        return is_library_number(last) && is_base_type(last, "AbstractFloat");
    return is_listed(name, "sum prod mean maximum minimum cumsum diff sort") && given.count == 2 &&
           is_numeric_array(given.items[0]) && last == types.int64;
}

static const char *missing_method(const Inspection *inspection, const Type *callee,
                                  TypeList given) {
    EACH (type, given)
        if (!type_is_exact(type)) return NULL;
    Name name = base_function_name(callee);
    Type *made = type_singleton_parameter(callee);
    if (made && is_library_number(made) && given.count == 1 && is_numeric_array(given.items[0]))
        return format("`%s` has no method for (%s)", type_text(made), types_text(given));
    if (name && given.count && computes_with_no_number(name, given))
        return format("`%s` does not take (%s)", name, types_text(given));
    if (name && given.count && (lacks_dot(name, given) || takes_bits_of_float(name, given)))
        return is_listed(name, "literal_pow")
                   ? format("`^` has no method for a %s", type_text(given.items[1]))
                   : format("`%s` has no method for (%s)", name, types_text(given));
    if (name && given.count && misplaces_number(name, given))
        return format("`%s` does not take (%s)", name, types_text(given));
    if (inspection->calls == CALLS_ARE_DECLARED || !has_all_its_methods(callee)) return NULL;
    return format("`%s` has no method for (%s)", type_family(callee)->name, types_text(given));
}

static const char *bad_store(const Operation *operation, TypeList given) {
    if (operation_calls(operation, "materialize!") &&
        (is_library_number(given.items[0]) || type_is_tuple(given.items[0])))
        return format("`.=` cannot store into a %s", type_text(given.items[0]));
    if (!operation_calls(operation, "setindex!") || !is_numeric_array(given.items[0])) return NULL;
    bool takes_many = false;
    for (size_t i = 2; i < given.count; i++)
        takes_many |= is_array_type(given.items[i]) || is_base_type(given.items[i], "Colon");
    if (takes_many && is_library_number(given.items[1]))
        return "`=` cannot store one number in many elements, as `.=` does";
    if (!takes_many && is_numeric_array(given.items[1])) return "one element cannot hold an array";
    return NULL;
}

static const char *frozen_field(const Operation *operation, TypeList given) {
    Type *owner = given.items[0];
    if (!operation_calls(operation, "setproperty!") || !owner->is_concrete ||
        owner->family->is_mutable || owner->family->module == base_module ||
        !is_array_type(LAST(given)) || !operation->instance ||
        is_users_method(operation->instance->method))
        return NULL;
    return format("`=` cannot change a field of the immutable %s; `.=` writes into its array",
                  owner->family->name);
}

static const char *bad_access(const Operation *operation, TypeList given) {
    if (operation_calls(operation, "materialize!") && is_numeric_array(given.items[0]) &&
        is_base_type(given.items[0], "AbstractRange") && known_length(operation->call.items[1]))
        return "`.=` cannot store into a range; `collect` makes an array of it";
    if (!type_is_array(given.items[0])) return frozen_field(operation, given);
    if (operation_calls(operation, "getindex") || operation_calls(operation, "setindex!"))
        for (size_t i = 1 + operation_calls(operation, "setindex!"); i < given.count; i++)
            if (is_base_type(operand_element(given.items[i]), "AbstractFloat"))
                return format("a %s is no index", type_text(given.items[i]));
    const Value *field = given.count > 1 ? operation->call.items[2]->value : NULL;
    if (!is_listed(written_function(operation), "getproperty setproperty!") || !field ||
        field->type != types.symbol || is_listed(((const Symbol *)field)->name, "ref size"))
        return NULL;
    return format("an array has no field `%s`, whatever its elements have",
                  ((const Symbol *)field)->name);
}

static bool is_condition(const Spot *spot) {
    bool is_lazy_operand = (spot_is_part(spot, AST_AND, 0) || spot_is_part(spot, AST_OR, 0)) &&
                           !(spot->outer->node->flags & AST_DOTTED);
    return !spot->is_under_dot && !spot->is_foreign &&
           (is_lazy_operand || spot_is_part(spot, AST_IF, 0) || spot_is_part(spot, AST_WHILE, 0));
}

// The value, or a use of a local that never holds another, if that is a condition. Otherwise NULL.
static const Spot *condition_taking(const Spot *value) {
    if (is_condition(value)) return value;
    const Spot *name = spot_is_part(value, AST_ASSIGN, 1) ? spot_part(value->outer, 0) : NULL;
    if (!spot_is(name, AST_NAME) || !name->function || assigned_value(name) != value ||
        function_has_parameter(name->function, name->node->text))
        return NULL;
    const Spot *condition = NULL;
    SpotList uses = uses_of_name(name->function, name->node->text);
    EACH (use, uses) {
        if (use != name && assignment_to(use)) return NULL;
        if (!condition && is_condition(use) && use->outer->outer == value->outer->outer)
            condition = use;
    }
    return condition;
}

// Only the last call that is written at a place gives that place its value.
static bool gives_value_of(const Operation *operation, const Spot *spot) {
    if (operation_calls(operation, "materialize")) return true;
    bool is_written = spot_is(spot, AST_CALL) || spot_is(spot, AST_INDEX);
    return is_written && !spot_is_dotted(spot) &&
           !(operation->user && span_contains(operation->span, operation->user->span));
}

static bool has_users_method(const char *function) {
    MethodList methods = methods_of(base_value(function)->type);
    EACH (method, methods)
        if (is_users_method(method)) return true;
    return false;
}

// A dot takes what it does not know for a collection.
static const char *bad_operand(const Operation *operation, TypeList given) {
    if (!operation_calls(operation, "broadcasted") || has_users_method("broadcastable") ||
        has_users_method("iterate"))
        return NULL;
    EACH (type, given)
        if (type_index && type->is_concrete &&
            (is_base_type(type, "AbstractDict") || is_base_type(type, "NamedTuple") ||
             (type->family->module == main_module && type_supertype(type) == types.any)))
            return format("a dot cannot iterate over a %s; wrap it in `Ref`", type_text(type));
    return NULL;
}

// Inference takes a missing function to change nothing, but its `!` may stand for a `push!`.
static bool may_be_resized(const Inspection *inspection, const Operation *operation) {
    EACH (earlier, inspection->operations) {
        if (earlier == operation) break;
        const Instruction *culprit = earlier->record ? earlier->record->culprit : NULL;
        if (!culprit || !is_missing_name(culprit) || !strchr(culprit->binding->name, '!')) continue;
        EACH (given, earlier->call)
            EACH (operand, operation->call)
                if (given->value && given->value == operand->value && type_is_array(given->type) &&
                    operand_rank(given->type) == 1)
                    return true;
    }
    return false;
}

// A callback, or a `push!` of a value of unknown type, may fill what inference takes to be empty.
// So the text must show that nothing else gets hold of the array.
static bool may_be_filled(const Operation *operation) {
    const Spot *index = spot_at(operation->span);
    if (!spot_is(index, AST_INDEX) || known_length(operation->call.items[1]) != 0) return false;
    const Spot *name = spot_part(index, 0);
    if (!spot_is(name, AST_NAME)) return true;
    SpotList uses =
        uses_of_name(index->function ? index->function : spot_of_source(index->node->span.source),
                     name->node->text);
    bool is_made_here = false;
    EACH (use, uses) {
        const Spot *value = assigned_value(use);
        bool is_made =
            value && (spot_is(value, AST_VECTOR) || spot_is(value, AST_INDEX) ||
                      spot_calls(value, "zeros ones") ||
                      (spot_is(value, AST_CALL) && spot_is(spot_part(value, 0), AST_CURLY)));
        is_made_here |= is_made;
        if (!is_made && !spot_is_part(use, AST_INDEX, 0) && !spot_is(use->outer, AST_BLOCK) &&
            !spot_is(use->outer, AST_RETURN) &&
            !spot_calls(use->outer, "length size sum print println"))
            return true;
    }
    return !is_made_here;
}

static const char *failure_of(const Inspection *inspection, const Operation *operation) {
    TypeList given = {0};
    for (size_t i = 1; i < operation->call.count; i++) PUSH(given, operation->call.items[i]->type);
    const char *reason = given.count ? bad_access(operation, given) : NULL;
    if (reason || operation->record->gap != GAP_RAISES) return reason;
    if (!operation->instance || !is_users_method(operation->instance->method)) {
        bool is_unmatched = !operation->instance || written_function(operation) ||
                            type_singleton_parameter(operation->call.items[0]->type);
        if (is_unmatched)
            reason = missing_method(inspection, operation->call.items[0]->type, given);
        if (!reason && given.count) reason = bad_store(operation, given);
        if (!reason) reason = bad_operand(operation, given);
        if (!reason && given.count && !may_be_resized(inspection, operation) &&
            !may_be_filled(operation))
            reason = misfit_of(operation);
    }
    return reason;
}

// A function whose last `if` has no `else` may return `nothing` by its type, and never in a run.
static bool fails_only_for_nothing(const Explanation *explanation, const Operation *operation) {
    bool has_nothing = false;
    EACH (operand, operation->call) has_nothing |= operand->type == nothing_value->type;
    const Spot *spot = has_nothing ? spot_at(operation->span) : NULL;
    SeenCalls calls = spot ? calls_at(explanation->seen, spot) : (SeenCalls){0};
    EACH (call, calls)
        if (call.operation->record && call.operation->record->gap != GAP_RAISES) return true;
    return false;
}

// A test may expect the error, and a handler may have been written for it.
static Finding *report_failure(Explanation *explanation, Span span, const char *reason) {
    Severity severity = PROBLEM;
    for (const Spot *outer = spot_at(span); outer; outer = outer->outer)
        if (outer->is_foreign || spot_is_part(outer, AST_TRY, 0)) severity = NOTE;
    return report(explanation, severity, "raises", span, "this raises an error: %s", reason);
}

static void add_missing_dot(Finding *finding, const Operation *operation) {
    const Spot *spot = editable_spot(operation->span);
    bool takes_dot =
        written_function(operation) || is_base_type(operation->call.items[0]->type, "Type");
    if (!strstr(finding->message, "no method") || !takes_dot || !spot_is(spot, AST_CALL) ||
        spot->node->flags & AST_JUXTAPOSED)
        return;
    Span callee = child(spot->node, 0)->span;
    if (!(spot->node->flags & AST_OPERATOR))
        add_insertion(&finding->edits, callee.source, callee.end, ".");
    else if (spot->parts.count == 2)
        add_insertion(&finding->edits, callee.source, callee.start, ".");
    for (size_t i = 1; spot->node->flags & AST_OPERATOR && i + 1 < spot->parts.count; i++)
        PUSH(finding->edits, dotted_sign(child(spot->node, i)));
    finding->fix = rewritten(operation->span, finding->edits);
}

static void find_array_condition(Explanation *explanation, const Operation *operation) {
    Type *type = operation->result->type;
    const Spot *spot = is_array_type(type) ? editable_spot(operation->span) : NULL;
    const Spot *condition = spot && gives_value_of(operation, spot) ? condition_taking(spot) : NULL;
    if (condition)
        report_failure(explanation, condition->node->span,
                       format("a condition must be one Bool, and this is a %s", type_text(type)));
}

// A dot whose function has no method for the elements. A surplus dot has a finding of its own.
static void find_failing_element(Explanation *explanation, const Operation *dot) {
    Type *lazy = dot->result->type;
    if (!operation_calls(dot, "broadcasted") || !type_is_broadcasted(lazy) || !lazy->is_concrete ||
        operand_element(lazy) != types.bottom)
        return;
    const Term *term = tree_of(lazy)->terms.items[0];
    if (term_instances(term).count && !term_function(term)) return;
    TypeList given = {0};
    EACH (operand, term->operands) {
        if (!operand->element || operand->element == types.bottom ||
            is_listed(term_function(operand), "zeros ones rand randn fill"))
            return;
        PUSH(given, operand->element);
    }
    const char *reason = missing_method(explanation->inspection, term->type, given);
    if (reason) report_failure(explanation, dot->span, reason);
}

void find_failures(Explanation *explanation) {
    EACH (operation, explanation->inspection->operations) {
        if (!operation->record || !is_users_span(operation->span) ||
            rests_on_guess(explanation->inspection, operation))
            continue;
        find_failing_element(explanation, operation);
        find_array_condition(explanation, operation);
        const char *reason = failure_of(explanation->inspection, operation);
        if (reason && !fails_only_for_nothing(explanation, operation))
            add_missing_dot(report_failure(explanation, operation->span, reason), operation);
    }
}
