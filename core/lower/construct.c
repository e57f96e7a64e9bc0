#include "core/lower/construct.h"

#include "core/object/lacking.h"

ConstructList construct_list(Construct *const *items, size_t count) {
    return (ConstructList){duplicate(items, count * sizeof(Construct *)), count, count};
}

ConstructList construct_join(ConstructList first, ConstructList second) {
    ConstructList joined = construct_list(first.items, first.count);
    EACH (item, second) PUSH(joined, item);
    return joined;
}

Construct *construct_new(ConstructKind kind, ConstructList parts) {
    return NEW(Construct, .kind = kind, .parts = parts);
}

Construct *construct_constant(Value *value) {
    return NEW(Construct, .kind = CONSTRUCT_CONSTANT, .constant = value);
}

Construct *construct_nothing(void) { return construct_constant(nothing_value); }

Construct *construct_int(size_t number) { return construct_constant(box_int((int64_t)number)); }

Construct *construct_symbol(Name name) { return construct_constant(symbol_new(name)); }

Construct *construct_global(Module *module, Name name) {
    return NEW(Construct, .kind = CONSTRUCT_GLOBAL, .binding = module_binding(module, name));
}

Construct *construct_base(const char *name) { return construct_global(base_module, intern(name)); }

Construct *construct_builtin(const char *name) { return construct_constant(base_value(name)); }

Construct *construct_named(ConstructKind kind, Name name) {
    return NEW(Construct, .kind = kind, .name = name);
}

Construct *construct_for_name(const Ast *name) {
    Module *module = module_of_name(name, NULL);
    return module ? construct_global(module, name->text)
                  : construct_named(CONSTRUCT_NAME, name->text);
}

Construct *construct_use(Variable *variable) {
    return NEW(Construct, .kind = CONSTRUCT_VARIABLE, .variable = variable);
}

// f(a, b, xs..., c) => apply(f, (a, b), xs, (c,))
Construct *construct_call(Construct *callee, ConstructList arguments) {
    ConstructList collections = {0};
    ConstructList plain = {0};
    EACH (argument, arguments) {
        if (argument->kind != CONSTRUCT_SPLAT) {
            PUSH(plain, argument);
            continue;
        }
        if (plain.count) PUSH(collections, construct_tuple(plain));
        plain = (ConstructList){0};
        PUSH(collections, part(argument, 0));
    }
    if (!collections.count)
        return construct_new(CONSTRUCT_CALL, construct_join(CONSTRUCTS(callee), plain));
    if (plain.count) PUSH(collections, construct_tuple(plain));
    return construct_new(
        CONSTRUCT_CALL,
        construct_join(CONSTRUCTS(construct_builtin("apply"), callee), collections));
}

Construct *construct_tuple(ConstructList items) {
    return construct_call(construct_builtin("tuple"), items);
}

Construct *construct_scope(Construct *body, bool is_soft) {
    Construct *scope = CONSTRUCT(CONSTRUCT_SCOPE, body);
    scope->is_soft = is_soft;
    return scope;
}

Construct *construct_val(Value *parameter) {
    return construct_constant(struct_new(type_apply(base_value("Val"), &parameter, 1), NULL, 0));
}

Construct *construct_declared_type(Construct *type) {
    return is_skipping() ? BASE_CONSTRUCT("skipped_as_type", type) : type;
}

Construct *construct_convert(Construct *type, Construct *value) {
    ConstructList steps = {0};
    Variable *given = hold(&steps, value);
    Variable *wanted = hold(&steps, construct_declared_type(type));
    Construct *converted = BASE_CONSTRUCT("convert", construct_use(wanted), construct_use(given));
    return finish(&steps,
                  CONSTRUCT(CONSTRUCT_IF,
                            BUILTIN_CONSTRUCT("isa", construct_use(given), construct_use(wanted)),
                            construct_use(given),
                            BUILTIN_CONSTRUCT("typeassert", converted, construct_use(wanted))));
}

Construct *new_label(ConstructKind kind) { return construct_new(kind, (ConstructList){0}); }

Construct *leave(Construct *label, Construct *value) {
    Construct *jump = CONSTRUCT(CONSTRUCT_LEAVE, value);
    jump->target = label;
    label->is_left = true;
    return jump;
}

Construct *close_label(Construct *label, Construct *body) {
    if (label->kind == CONSTRUCT_BLOCK && !label->is_left) return body;
    PUSH(label->parts, body);
    return label;
}

Variable *hold(ConstructList *steps, Construct *value) {
    Construct *step = CONSTRUCT(CONSTRUCT_HOLD, value);
    step->variable = NEW(Variable, .kind = VARIABLE_HELD);
    PUSH(*steps, step);
    return step->variable;
}

Variable *declare_temporary(ConstructList *steps) {
    Variable *variable = NEW(Variable, .kind = VARIABLE_LOCAL);
    PUSH(*steps, NEW(Construct, .kind = CONSTRUCT_TEMPORARY, .variable = variable));
    return variable;
}

ConstructList hold_arguments(ConstructList *steps, ConstructList arguments) {
    ConstructList held = {0};
    EACH (argument, arguments) {
        bool is_splat = argument->kind == CONSTRUCT_SPLAT;
        Construct *use = construct_use(hold(steps, is_splat ? part(argument, 0) : argument));
        PUSH(held, is_splat ? CONSTRUCT(CONSTRUCT_SPLAT, use) : use);
    }
    return held;
}

ConstructList use_arguments(ConstructList held) {
    ConstructList uses = {0};
    EACH (argument, held)
        PUSH(uses, argument->kind == CONSTRUCT_SPLAT
                       ? CONSTRUCT(CONSTRUCT_SPLAT, construct_use(part(argument, 0)->variable))
                       : construct_use(argument->variable));
    return uses;
}

Construct *finish(ConstructList *steps, Construct *value) {
    if (!steps->count) return value;
    PUSH(*steps, value);
    return construct_new(CONSTRUCT_SEQUENCE, *steps);
}
