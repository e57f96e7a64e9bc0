#include "core/lower/construct.h"

TermList term_list(Term *const *items, size_t count) {
    return (TermList){duplicate(items, count * sizeof(Term *)), count, count};
}

TermList term_join(TermList first, TermList second) {
    TermList joined = term_list(first.items, first.count);
    EACH (item, second) PUSH(joined, item);
    return joined;
}

Term *term_new(TermKind kind, TermList parts) { return NEW(Term, .kind = kind, .parts = parts); }

Term *term_constant(Value *value) { return NEW(Term, .kind = TERM_CONSTANT, .constant = value); }

Term *term_nothing(void) { return term_constant(nothing_value); }

Term *term_int(size_t number) { return term_constant(box_int((int64_t)number)); }

Term *term_symbol(Name name) { return term_constant(symbol_new(name)); }

Term *term_global(Module *module, Name name) {
    return NEW(Term, .kind = TERM_GLOBAL, .binding = module_binding(module, name));
}

Term *term_base(const char *name) { return term_global(base_module, intern(name)); }

Term *term_builtin(const char *name) { return term_constant(base_value(name)); }

Term *term_named(TermKind kind, Name name) { return NEW(Term, .kind = kind, .name = name); }

Term *term_for_name(const Ast *name) {
    Module *module = module_of_name(name, NULL);
    return module ? term_global(module, name->text) : term_named(TERM_NAME, name->text);
}

Term *term_use(Variable *variable) {
    return NEW(Term, .kind = TERM_VARIABLE, .variable = variable);
}

// f(a, b, xs..., c) => apply(f, (a, b), xs, (c,))
Term *term_call(Term *callee, TermList arguments) {
    TermList collections = {0};
    TermList plain = {0};
    EACH (argument, arguments) {
        if (argument->kind != TERM_SPLAT) {
            PUSH(plain, argument);
            continue;
        }
        if (plain.count) PUSH(collections, term_tuple(plain));
        plain = (TermList){0};
        PUSH(collections, part(argument, 0));
    }
    if (!collections.count) return term_new(TERM_CALL, term_join(TERMS(callee), plain));
    if (plain.count) PUSH(collections, term_tuple(plain));
    return term_new(TERM_CALL, term_join(TERMS(term_builtin("apply"), callee), collections));
}

Term *term_tuple(TermList items) { return term_call(term_builtin("tuple"), items); }

Term *term_scope(Term *body, bool is_soft) {
    Term *scope = TERM(TERM_SCOPE, body);
    scope->is_soft = is_soft;
    return scope;
}

Term *term_val(Value *parameter) {
    return term_constant(struct_new(type_apply(base_value("Val"), &parameter, 1), NULL, 0));
}

Term *term_convert(Term *type, Term *value) {
    TermList steps = {0};
    Variable *given = hold(&steps, value);
    Variable *wanted = hold(&steps, type);
    Term *converted = BASE_TERM("convert", term_use(wanted), term_use(given));
    return finish(&steps,
                  TERM(TERM_IF, BUILTIN_TERM("isa", term_use(given), term_use(wanted)),
                       term_use(given), BUILTIN_TERM("typeassert", converted, term_use(wanted))));
}

Term *new_label(TermKind kind) { return term_new(kind, (TermList){0}); }

Term *leave(Term *label, Term *value) {
    Term *jump = TERM(TERM_LEAVE, value);
    jump->target = label;
    label->is_left = true;
    return jump;
}

Term *close_label(Term *label, Term *body) {
    if (label->kind == TERM_BLOCK && !label->is_left) return body;
    PUSH(label->parts, body);
    return label;
}

Variable *hold(TermList *steps, Term *value) {
    Term *step = TERM(TERM_HOLD, value);
    step->variable = NEW(Variable, .kind = VARIABLE_HELD);
    PUSH(*steps, step);
    return step->variable;
}

Variable *declare_temporary(TermList *steps) {
    Variable *variable = NEW(Variable, .kind = VARIABLE_LOCAL);
    PUSH(*steps, NEW(Term, .kind = TERM_TEMPORARY, .variable = variable));
    return variable;
}

TermList hold_arguments(TermList *steps, TermList arguments) {
    TermList held = {0};
    EACH (argument, arguments) {
        bool is_splat = argument->kind == TERM_SPLAT;
        Term *use = term_use(hold(steps, is_splat ? part(argument, 0) : argument));
        PUSH(held, is_splat ? TERM(TERM_SPLAT, use) : use);
    }
    return held;
}

TermList use_arguments(TermList held) {
    TermList uses = {0};
    EACH (argument, held)
        PUSH(uses, argument->kind == TERM_SPLAT
                       ? TERM(TERM_SPLAT, term_use(part(argument, 0)->variable))
                       : term_use(argument->variable));
    return uses;
}

Term *finish(TermList *steps, Term *value) {
    if (!steps->count) return value;
    PUSH(*steps, value);
    return term_new(TERM_SEQUENCE, *steps);
}
