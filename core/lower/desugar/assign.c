// Assignment, destructuring and declarations. The value of an assignment is its right side.
#include "core/lower/desugar/desugar.h"

static void assign(const Context *context, TermList *steps, Ast *target, Variable *value,
                   bool is_constant);

static TermList hold_indices(const Context *context, TermList *steps, Ast *node, Variable *array) {
    TermList held = {0};
    for (size_t i = 1; i < node->children.count; i++) {
        Context inner = *context;
        inner.index = NEW(IndexPlace, array, held, node->children.count == 2);
        TermList index = desugar_items(&inner, ASTS(child(node, i)));
        index = hold_arguments(steps, index);
        EACH (item, index) PUSH(held, item);
    }
    return held;
}

Place hold_place(const Context *context, TermList *steps, Ast *node) {
    Place place = {.node = node};
    if (node->kind == AST_FIELD || node->kind == AST_INDEX)
        place.object = hold(steps, desugar(context, child(node, 0)));
    if (node->kind == AST_INDEX) place.indices = hold_indices(context, steps, node, place.object);
    return place;
}

static Term *at_place(const Place *place, Term *term) {
    term->span = place->node->span;
    return term;
}

Term *index_place(const Place *place, const char *function) {
    TermList arguments = term_join(TERMS(term_use(place->object)), use_arguments(place->indices));
    return at_place(place, term_call(term_base(function), arguments));
}

Term *read_place(const Context *context, const Place *place) {
    Ast *node = place->node;
    if (node->kind == AST_FIELD)
        return at_place(
            place, BASE_TERM("getproperty", term_use(place->object), field_key(context, node)));
    if (node->kind != AST_INDEX) return desugar(context, node);
    if (node->flags & AST_VIEW) return index_place(place, "view");
    return index_place(place, node->flags & AST_MAYBE_VIEW ? "maybeview" : "getindex");
}

static Term *write_place(const Context *context, const Place *place, Variable *value) {
    if (place->node->kind == AST_FIELD)
        return at_place(place, BASE_TERM("setproperty!", term_use(place->object),
                                         field_key(context, place->node), term_use(value)));
    TermList arguments = TERMS(term_use(place->object), term_use(value));
    return at_place(place, term_call(term_base("setindex!"),
                                     term_join(arguments, use_arguments(place->indices))));
}

static void refuse_view_as_target(const Ast *target) {
    if (target->flags & AST_VIEW)
        raise_syntax(target,
                     "a `@view` cannot be assigned to; to store into it, use `.=` or `.+=`");
}

static Term *declare_type(const Context *context, const Ast *declaration) {
    if (child(declaration, 0)->kind != AST_NAME)
        raise_syntax(declaration, "only a name can be declared with a type");
    return NEW(Term, .kind = TERM_DECLARE_TYPE, .span = declaration->span,
               .name = child(declaration, 0)->text, .ast = child(declaration, 1),
               .context = duplicate(context, sizeof *context));
}

static void assign_name(TermList *steps, const Ast *target, Variable *value, bool is_constant) {
    if (ast_is_name(target, "_")) return;
    Term *step = TERM(TERM_ASSIGN, term_for_name(target), term_use(value));
    if (is_constant && target->value)
        step = BUILTIN_TERM("define_constant", term_constant(target->value),
                            term_symbol(target->text), term_use(value));
    else if (is_constant) step = TERM(TERM_DEFINE_CONST, term_use(value));
    if (!target->value) step->name = target->text;
    step->span = target->span;
    PUSH(*steps, step);
}

static void assign_typed(const Context *context, TermList *steps, Ast *target, Variable *value,
                         bool is_constant) {
    if (child(target, 0)->kind == AST_NAME && !is_constant)
        PUSH(*steps, declare_type(context, target));
    else value = hold(steps, term_convert(desugar(context, child(target, 1)), term_use(value)));
    assign(context, steps, child(target, 0), value, is_constant);
}

// (; a, b) = value
static void assign_properties(const Context *context, TermList *steps, Ast *names, Variable *value,
                              bool is_constant) {
    EACH (target, names->children) {
        Ast *name = target->kind == AST_DECLARATION ? child(target, 0) : target;
        if (name->kind != AST_NAME) raise_syntax(target, "expected the name of a property");
        Term *property = BASE_TERM("getproperty", term_use(value), term_symbol(name->text));
        assign(context, steps, target, hold(steps, property), is_constant);
    }
}

// a, b, c... = value. A name is assigned as its item is read, and other targets after all items.
static void assign_items(const Context *context, TermList *steps, Ast *targets, Variable *value,
                         bool is_constant) {
    TermList deferred = {0};
    Variable *pair = NULL;
    size_t position = 0;
    bool has_splat = false;
    EACH (target, targets->children) {
        Ast *inner = target->kind == AST_SPLAT ? child(target, 0) : target;
        TermList *writes = inner->kind == AST_NAME ? steps : &deferred;
        TermList state = {0};
        if (pair) PUSH(state, BUILTIN_TERM("getfield", term_use(pair), term_int(2)));
        if (target->kind != AST_SPLAT) {
            position++;
            TermList arguments = term_join(TERMS(term_use(value), term_int(position)), state);
            pair = hold(steps, term_call(term_base("indexed_iterate"), arguments));
            Variable *item = hold(steps, BUILTIN_TERM("getfield", term_use(pair), term_int(1)));
            assign(context, writes, inner, item, is_constant);
            continue;
        }
        if (has_splat) raise_syntax(target, "only one target of an assignment can have `...`");
        has_splat = true;
        Term *rest = term_call(term_base("rest"), term_join(TERMS(term_use(value)), state));
        size_t later = targets->children.count - target_index - 1;
        if (later) {
            Variable *halves =
                hold(steps, BASE_TERM("split_end", rest, term_val(box_int((int64_t)later))));
            rest = BUILTIN_TERM("getfield", term_use(halves), term_int(1));
            value = hold(steps, BUILTIN_TERM("getfield", term_use(halves), term_int(2)));
            pair = NULL;
            position = 0;
        }
        assign(context, writes, inner, hold(steps, rest), is_constant);
    }
    EACH (step, deferred) PUSH(*steps, step);
}

static void assign(const Context *context, TermList *steps, Ast *target, Variable *value,
                   bool is_constant) {
    switch (target->kind) {
    case AST_NAME: assign_name(steps, target, value, is_constant); break;
    case AST_DECLARATION: assign_typed(context, steps, target, value, is_constant); break;
    case AST_FIELD:
    case AST_INDEX: {
        refuse_view_as_target(target);
        Place place = hold_place(context, steps, target);
        PUSH(*steps, write_place(context, &place, value));
        break;
    }
    case AST_TUPLE:
        if (target->children.count == 1 && child(target, 0)->kind == AST_PARAMETERS)
            assign_properties(context, steps, child(target, 0), value, is_constant);
        else assign_items(context, steps, target, value, is_constant);
        break;
    case AST_FORM:
    case AST_UNSUPPORTED: PUSH(*steps, desugar(context, target)); break;
    default: raise_syntax(target, "this cannot be assigned to");
    }
}

void assign_target(const Context *context, TermList *steps, Ast *target, Variable *value) {
    assign(context, steps, target, value, false);
}

void bind_locals(const Context *context, TermList *steps, Ast *target, Variable *value) {
    NameList names = {0};
    ast_collect_targets(target, &names);
    EACH (name, names) PUSH(*steps, term_named(TERM_DECLARE_LOCAL, name));
    assign(context, steps, target, value, false);
}

static bool is_plain_tuple(const Ast *node) {
    if (node->kind != AST_TUPLE) return false;
    EACH (item, node->children)
        if (item->kind == AST_SPLAT || item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS)
            return false;
    return true;
}

// a, b = b, a needs no iteration.
static Term *assign_in_parallel(const Context *context, Ast *targets, Ast *values,
                                bool is_constant) {
    TermList steps = {0};
    TermList held = hold_arguments(&steps, desugar_items(context, values->children));
    EACH (target, targets->children)
        assign(context, &steps, target, held.items[target_index]->variable, is_constant);
    return finish(&steps, term_tuple(held));
}

// x[i] += y evaluates x and i once.
static Term *desugar_update(const Context *context, Ast *node) {
    Ast *target = child(node, 0);
    Ast *value = child(node, 1);
    Ast *operation = ast_name(node->text);
    TermList steps = {0};
    refuse_view_as_target(target);
    Place place = hold_place(context, &steps, target);
    Term *old = read_place(context, &place);
    Term *update = is_literal_power(operation, node->children)
                       ? BASE_TERM("literal_pow", desugar(context, operation), old,
                                   term_val(box_int((int64_t)value->bits)))
                       : TERM(TERM_CALL, desugar(context, operation), old, desugar(context, value));
    Variable *result = hold(&steps, update);
    if (place.object) PUSH(steps, write_place(context, &place, result));
    else assign(context, &steps, target, result, false);
    return finish(&steps, term_use(result));
}

Term *desugar_assignment(const Context *context, Ast *node, bool is_constant) {
    if (node->flags & AST_DOTTED) return desugar_dotted_assignment(context, node);
    if (node->text) return desugar_update(context, node);
    Ast *target = child(node, 0);
    Ast *value = child(node, 1);
    if (is_plain_tuple(target) && is_plain_tuple(value) &&
        target->children.count == value->children.count)
        return assign_in_parallel(context, target, value, is_constant);
    if (target->kind == AST_CURLY) { // A{T} = B => A = B where T
        value = ast_node(AST_WHERE, ast_join(ASTS(value), children_from(target, 1)));
        target = child(target, 0);
    }
    TermList steps = {0};
    Variable *held = hold(&steps, desugar(context, value));
    assign(context, &steps, target, held, is_constant);
    return finish(&steps, term_use(held));
}

static Term *desugar_constant(const Context *context, Ast *node) {
    Ast *assignment = child(node, 0);
    if (assignment->kind == AST_GLOBAL) {
        Ast *inner = NODE(AST_CONST, child(assignment, 0));
        inner->span = node->span;
        return desugar(context, NODE(AST_GLOBAL, inner));
    }
    if (assignment->kind == AST_FUNCTION) return desugar(context, assignment);
    if (assignment->kind != AST_ASSIGN || assignment->text || assignment->flags & AST_DOTTED)
        raise_syntax(node, "`const` needs an assignment");
    if (context->is_in_function) raise_syntax(node, "`const` is not allowed inside a function");
    return desugar_assignment(context, assignment, true);
}

// Declares one item of a `global` or a `local`, and performs it if it also assigns.
static void declare(const Context *context, TermList *steps, TermKind kind, Ast *item) {
    if (item->kind == AST_TUPLE) {
        EACH (inner, item->children) declare(context, steps, kind, inner);
        return;
    }
    Ast *inner = item->kind == AST_CONST ? child(item, 0) : item;
    Ast *target = inner->kind == AST_ASSIGN ? child(inner, 0) : inner;
    if (inner->kind == AST_FUNCTION) target = definition_target(inner);
    NameList names = {0};
    if (target) ast_collect_targets(target, &names);
    if (!names.count && target == item && item->kind != AST_NAME)
        raise_syntax(item, "expected a name or an assignment");
    EACH (name, names) {
        PUSH(*steps, term_named(kind, name));
        LAST(*steps)->span = item->span;
    }
    if (target != item) PUSH(*steps, desugar(context, item));
    else if (item->kind == AST_DECLARATION) PUSH(*steps, declare_type(context, item));
}

Term *desugar_declaration(const Context *context, Ast *node) {
    if (node->kind == AST_CONST) return desugar_constant(context, node);
    TermList steps = {0};
    TermKind kind = node->kind == AST_GLOBAL ? TERM_DECLARE_GLOBAL : TERM_DECLARE_LOCAL;
    EACH (item, node->children) declare(context, &steps, kind, item);
    return term_new(TERM_SEQUENCE, steps);
}
