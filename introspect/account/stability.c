#include "introspect/account/stability.h"

#include "introspect/account/spot.h"

enum { DEEPEST = 8 };

bool is_unstable(const Type *type) {
    return type && type != types.bottom && !type->is_concrete && !type_is_exact(type);
}

static const char *global_cause(const Binding *binding) {
    return format("`%s` is a global that is not const", binding->name);
}

static Span span_of(const Instruction *lowered) {
    return lowered->origin ? lowered->origin->span : (Span){0};
}

static Span users_span_of(const Instruction *typed) {
    const Origin *origin = typed->origin;
    while (origin && !is_users_span(origin->span)) origin = origin->caller;
    return origin ? origin->span : (Span){0};
}

// A constant is assigned once, and so in no loop and no function.
static bool can_be_constant(Source *source, Name name, SpotList targets) {
    if (targets.count > 1 || (targets.count && loops_around(targets.items[0]).count)) return false;
    const Spot *root = spot_of_source(source);
    for (size_t i = 0; root && i < root->within.count; i++) {
        const Spot *global = root->within.items[i];
        if (!spot_is(global, AST_GLOBAL) || !global->function) continue;
        SpotList declared = uses_of_name(global, name), uses = uses_of_name(global->function, name);
        EACH (use, uses)
            if (declared.count && assignment_to(use)) return false;
    }
    return true;
}

static Instability unstable_global(const Instruction *read) {
    Name name = read->binding->name;
    Span span = users_span_of(read);
    Source *source = span_written(span).source;
    SpotList targets = global_assignments(source, name);
    const char *remedy = can_be_constant(source, name, targets)
                             ? format("declare `%s` const", name)
                             : format("declare the type of `%s`", name);
    return (Instability){global_cause(read->binding), span,
                         format("%s, or pass it as an argument", remedy),
                         .declaration = targets.count ? targets.items[0]->node->span : (Span){0}};
}

static bool reads_box(const Annotation *annotation) {
    return annotation->lowered->op == IR_CALL && annotation->operands.count == 3 &&
           annotation->operands.items[1]->type == types.box &&
           is_unstable(annotation->value->type) &&
           annotation->operands.items[0]->op == IR_CONSTANT &&
           annotation->operands.items[0]->constant == base_value("getfield");
}

Instability reassigned_capture(const char *name, Span span) {
    return (Instability){format("`%s` is captured by a closure and assigned again", name), span,
                         format("put `let %s = %s … end` around the closure", name, name),
                         .is_capture = true};
}

// A struct's constructors stand in its declaration.
static Span field_declaration(const Family *family, Name field) {
    EACH (constructor, family->constructors->methods) {
        const Spot *whole = spot_at(span_written(constructor->lambda->span));
        while (whole && !spot_is(whole, AST_STRUCT) && !spot_is(whole, AST_MACRO))
            whole = whole->outer;
        for (size_t i = 0; whole && i < whole->within.count; i++) {
            const Spot *name = whole->within.items[i];
            if (ast_is_name(name->node, field) && name->function == whole->function)
                return (spot_is_part(name, AST_DECLARATION, 0) ? name->outer : name)->node->span;
        }
    }
    return (Span){0};
}

static Instability unstable_field(const Instruction *read, Span span) {
    Type *owner = read->operands.items[0]->type;
    if (owner == types.box)
        return span.source ? reassigned_capture(brief(span), span)
                           : (Instability){.cause = "the library does not infer there"};
    Name field = type_field_name(owner, read->index);
    if (!field) return (Instability){format("a %s holds it", type_text(owner)), .span = span};
    Instability found = {format("the field `%s` of %s has the abstract type %s", field,
                                type_text(owner),
                                type_text(type_fields(owner)->items[read->index])),
                         .span = span};
    if (owner->family->module == base_module) return found;
    found.remedy = format("give `%s` a concrete type, or a type parameter", field);
    found.declaration = field_declaration(owner->family, field);
    return found;
}

static bool reads_loose_field(const Annotation *annotation) {
    const Instruction *value = annotation->value;
    const Family *owner =
        value->op == IR_FIELD ? type_family(value->operands.items[0]->type) : NULL;
    return owner && owner->module != base_module && !owner->is_closure &&
           is_unstable(value->type) && value->type->kind != TYPE_UNION;
}

static Instability variable_read(const Annotation *annotation) {
    const Instruction *lowered = annotation->lowered;
    if (lowered->op == IR_GLOBAL && is_unstable(annotation->value->type) &&
        binding_peek(lowered->binding))
        return unstable_global(lowered);
    if (reads_loose_field(annotation)) return unstable_field(annotation->value, span_of(lowered));
    if (!reads_box(annotation)) return (Instability){0};
    return reassigned_capture(brief(span_of(lowered)), span_of(lowered));
}

static Instability variable_instability(const Survey *survey) {
    EACH (annotation, survey->annotations) {
        Instability found = variable_read(annotation);
        if (found.cause) return found;
    }
    return (Instability){0};
}

static Instability find_variable(Instance *instance, Map *seen, int depth) {
    if (!is_users_method(instance->method) || depth > DEEPEST || map_get(seen, instance))
        return (Instability){0};
    map_put(seen, instance, instance);
    const Survey *survey = survey_method(instance, call_of_types(instance));
    Instability found = variable_instability(survey);
    EACH (annotation, survey->annotations) {
        Instance *callee = found.cause ? NULL : annotation_callee(annotation);
        if (callee) found = find_variable(callee, seen, depth + 1);
    }
    return found;
}

static const char *result_cause(const Instance *instance, Type *result) {
    Name name = instance->method->lambda->name;
    const char *callee = name[0] == '#' ? "the function" : format("`%s`", name);
    if (result->kind != TYPE_UNION)
        return format("the type that %s returns is not known before it runs", callee);
    Text members = {0};
    EACH (member, result->parameters)
        text_format(&members, "%s%s", member_index ? " or " : "", type_text(member));
    return format("%s returns %s, depending on values", callee, text_string(&members));
}

Instability method_instability(Instance *instance) {
    Instability found = find_variable(instance, &(Map){0}, 0);
    Type *result = infer_instance(instance)->result;
    if (!found.cause && is_unstable(result)) found.cause = result_cause(instance, result);
    return found;
}

Instability term_instability(const Stage *stage, const Term *term) {
    InstanceList instances = term_instances(term);
    EACH (instance, instances) {
        Instability found = is_unstable(term->element) ? method_instability(instance)
                                                       : find_variable(instance, &(Map){0}, 0);
        if (found.cause) return found;
    }
    if (!is_unstable(term->element)) return (Instability){0};
    EACH (operand, term->operands)
        if (is_unstable(operand->element))
            return (Instability){format("the elements of `%s` are %s",
                                        term_source(stage, operand->position),
                                        type_text(operand->element)),
                                 .span = stage->spans[operand->position]};
    return (Instability){.cause = "its type depends on values"};
}

static bool lies_in_dictionary(const Instruction *element) {
    for (const Origin *origin = element->origin; origin && !is_users_span(origin->span);
         origin = origin->caller) {
        Type *collection = origin->method ? method_parameter(origin->method, 1) : NULL;
        if (collection && is_subtype(collection, (Type *)base_value("AbstractDict"))) return true;
    }
    return false;
}

Instability value_instability(const Instruction *typed) {
    while (typed->op == IR_CONVERT) typed = typed->operands.items[0];
    Span span = users_span_of(typed);
    if (typed->op == IR_GLOBAL) return unstable_global(typed);
    if (typed->op == IR_FIELD) return unstable_field(typed, span);
    if (typed->op == IR_INVOKE && method_instability(typed->instance).cause)
        return method_instability(typed->instance);
    // A macro's own variable has a name that the user has never seen.
    bool has_name = typed->name && !strchr(typed->name, '#');
    const char *subject = has_name ? format("`%s`", typed->name) : "a value";
    if (typed->op == IR_ELEMENT && lies_in_dictionary(typed))
        return (Instability){"the items of a dictionary have no concrete type", .span = span};
    if (typed->op == IR_ELEMENT)
        return (Instability){format("the elements of a %s have no concrete type",
                                    type_text(typed->operands.items[0]->type)),
                             .span = span};
    if (!typed->name && span.source) subject = format("`%s`", brief(span));
    return (Instability){format("%s has type %s", subject, type_text(typed->type)), .span = span};
}

const char *lowered_cause(const Survey *survey, const Instruction *lowered) {
    EACH (annotation, survey->annotations) {
        if (annotation->lowered != lowered) continue;
        if (variable_read(annotation).cause) return variable_read(annotation).cause;
        if (lowered->op == IR_GLOBAL) return format("`%s` is not defined", lowered->binding->name);
        Type *type = annotation->value->type;
        // Iteration ends with `nothing`, and the test for that costs nothing.
        if (type->kind == TYPE_UNION && type->parameters.count == 2 &&
            is_subtype(types.nothing, type))
            return NULL;
        EACH (operand, annotation->operands)
            if (is_unstable(operand->type))
                return format("it is computed from a value of type %s", type_text(operand->type));
        Instance *callee = annotation_callee(annotation);
        if (callee && method_instability(callee).cause) return method_instability(callee).cause;
    }
    return "its type depends on values";
}

const char *typed_cause(const Instruction *typed) {
    switch (typed->op) {
    case IR_GLOBAL: return global_cause(typed->binding);
    case IR_ARRAY:
    case IR_CALL: return "the method is chosen as the code runs";
    case IR_INVOKE: return result_cause(typed->instance, typed->type);
    case IR_RESULT: return "the branches give different types";
    case IR_FIELD:
    case IR_ELEMENT: return "it is stored under an abstract type";
    default: return "its type depends on values";
    }
}
