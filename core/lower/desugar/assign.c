// Assignment, destructuring and declarations. The value of an assignment is its right side.
#include "core/lower/desugar/desugar.h"

static void assign(const Context *context, ConstructList *steps, Ast *target, Variable *value,
                   bool is_constant);

static ConstructList hold_indices(const Context *context, ConstructList *steps, Ast *node,
                                  Variable *array) {
    ConstructList held = {0};
    for (size_t i = 1; i < node->children.count; i++) {
        Context inner = *context;
        inner.index = NEW(IndexPlace, array, held, node->children.count == 2);
        ConstructList index = desugar_items(&inner, ASTS(child(node, i)));
        index = hold_arguments(steps, index);
        EACH (item, index) PUSH(held, item);
    }
    return held;
}

Place hold_place(const Context *context, ConstructList *steps, Ast *node) {
    Place place = {.node = node};
    if (node->kind == AST_FIELD || node->kind == AST_INDEX)
        place.object = hold(steps, desugar(context, child(node, 0)));
    if (node->kind == AST_INDEX) place.indices = hold_indices(context, steps, node, place.object);
    return place;
}

static Construct *at_place(const Place *place, Construct *construct) {
    construct->span = place->node->span;
    return construct;
}

Construct *index_place(const Place *place, const char *function) {
    ConstructList arguments =
        construct_join(CONSTRUCTS(construct_use(place->object)), use_arguments(place->indices));
    return at_place(place, construct_call(construct_base(function), arguments));
}

Construct *read_place(const Context *context, const Place *place) {
    Ast *node = place->node;
    if (node->kind == AST_FIELD)
        return at_place(place, BASE_CONSTRUCT("getproperty", construct_use(place->object),
                                              field_key(context, node)));
    if (node->kind != AST_INDEX) return desugar(context, node);
    if (node->flags & AST_VIEW) return index_place(place, "view");
    return index_place(place, node->flags & AST_MAYBE_VIEW ? "maybeview" : "getindex");
}

static Construct *write_place(const Context *context, const Place *place, Variable *value) {
    if (place->node->kind == AST_FIELD)
        return at_place(place,
                        BASE_CONSTRUCT("setproperty!", construct_use(place->object),
                                       field_key(context, place->node), construct_use(value)));
    ConstructList arguments = CONSTRUCTS(construct_use(place->object), construct_use(value));
    return at_place(place,
                    construct_call(construct_base("setindex!"),
                                   construct_join(arguments, use_arguments(place->indices))));
}

static void refuse_view_as_target(const Ast *target) {
    if (target->flags & AST_VIEW)
        raise_syntax(target,
                     "a `@view` cannot be assigned to; to store into it, use `.=` or `.+=`");
}

static Construct *declare_type(const Context *context, const Ast *declaration) {
    if (child(declaration, 0)->kind != AST_NAME)
        raise_syntax(declaration, "only a name can be declared with a type");
    return NEW(Construct, .kind = CONSTRUCT_DECLARE_TYPE, .span = declaration->span,
               .name = child(declaration, 0)->text, .ast = child(declaration, 1),
               .context = duplicate(context, sizeof *context));
}

static void assign_name(ConstructList *steps, const Ast *target, Variable *value,
                        bool is_constant) {
    if (ast_is_name(target, "_")) return;
    Construct *step = CONSTRUCT(CONSTRUCT_ASSIGN, construct_for_name(target), construct_use(value));
    if (is_constant && target->value)
        step = BUILTIN_CONSTRUCT("define_constant", construct_constant(target->value),
                                 construct_symbol(target->text), construct_use(value));
    else if (is_constant) step = CONSTRUCT(CONSTRUCT_DEFINE_CONST, construct_use(value));
    if (!target->value) step->name = target->text;
    step->span = target->span;
    PUSH(*steps, step);
}

static void assign_typed(const Context *context, ConstructList *steps, Ast *target, Variable *value,
                         bool is_constant) {
    if (child(target, 0)->kind == AST_NAME && !is_constant)
        PUSH(*steps, declare_type(context, target));
    else
        value = hold(steps,
                     construct_convert(desugar(context, child(target, 1)), construct_use(value)));
    assign(context, steps, child(target, 0), value, is_constant);
}

// (; a, b) = value
static void assign_properties(const Context *context, ConstructList *steps, Ast *names,
                              Variable *value, bool is_constant) {
    EACH (target, names->children) {
        Ast *name = target->kind == AST_DECLARATION ? child(target, 0) : target;
        if (name->kind != AST_NAME) raise_syntax(target, "expected the name of a property");
        Construct *property =
            BASE_CONSTRUCT("getproperty", construct_use(value), construct_symbol(name->text));
        assign(context, steps, target, hold(steps, property), is_constant);
    }
}

// a, b, c... = value. A name is assigned as its item is read, and other targets after all items.
static void assign_items(const Context *context, ConstructList *steps, Ast *targets,
                         Variable *value, bool is_constant) {
    ConstructList deferred = {0};
    Variable *pair = NULL;
    size_t position = 0;
    bool has_splat = false;
    EACH (target, targets->children) {
        Ast *inner = target->kind == AST_SPLAT ? child(target, 0) : target;
        ConstructList *writes = inner->kind == AST_NAME ? steps : &deferred;
        ConstructList state = {0};
        if (pair) PUSH(state, BUILTIN_CONSTRUCT("getfield", construct_use(pair), construct_int(2)));
        if (target->kind != AST_SPLAT) {
            position++;
            ConstructList arguments =
                construct_join(CONSTRUCTS(construct_use(value), construct_int(position)), state);
            pair = hold(steps, construct_call(construct_base("indexed_iterate"), arguments));
            Variable *item =
                hold(steps, BUILTIN_CONSTRUCT("getfield", construct_use(pair), construct_int(1)));
            assign(context, writes, inner, item, is_constant);
            continue;
        }
        if (has_splat) raise_syntax(target, "only one target of an assignment can have `...`");
        has_splat = true;
        Construct *rest = construct_call(construct_base("rest"),
                                         construct_join(CONSTRUCTS(construct_use(value)), state));
        size_t later = targets->children.count - target_index - 1;
        if (later) {
            Variable *halves = hold(
                steps, BASE_CONSTRUCT("split_end", rest, construct_val(box_int((int64_t)later))));
            rest = BUILTIN_CONSTRUCT("getfield", construct_use(halves), construct_int(1));
            value =
                hold(steps, BUILTIN_CONSTRUCT("getfield", construct_use(halves), construct_int(2)));
            pair = NULL;
            position = 0;
        }
        assign(context, writes, inner, hold(steps, rest), is_constant);
    }
    EACH (step, deferred) PUSH(*steps, step);
}

static void assign(const Context *context, ConstructList *steps, Ast *target, Variable *value,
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

void assign_target(const Context *context, ConstructList *steps, Ast *target, Variable *value) {
    assign(context, steps, target, value, false);
}

void bind_locals(const Context *context, ConstructList *steps, Ast *target, Variable *value) {
    NameList names = {0};
    ast_collect_targets(target, &names);
    EACH (name, names) PUSH(*steps, construct_named(CONSTRUCT_DECLARE_LOCAL, name));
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
static Construct *assign_in_parallel(const Context *context, Ast *targets, Ast *values,
                                     bool is_constant) {
    ConstructList steps = {0};
    ConstructList held = hold_arguments(&steps, desugar_items(context, values->children));
    EACH (target, targets->children)
        assign(context, &steps, target, held.items[target_index]->variable, is_constant);
    return finish(&steps, construct_tuple(held));
}

// x[i] += y evaluates x and i once.
static Construct *desugar_update(const Context *context, Ast *node) {
    Ast *target = child(node, 0);
    Ast *value = child(node, 1);
    Ast *operation = ast_name(node->text);
    ConstructList steps = {0};
    refuse_view_as_target(target);
    Place place = hold_place(context, &steps, target);
    Construct *old = read_place(context, &place);
    Construct *update =
        is_literal_power(operation, node->children)
            ? BASE_CONSTRUCT("literal_pow", desugar(context, operation), old,
                             construct_val(box_int((int64_t)value->bits)))
            : CONSTRUCT(CONSTRUCT_CALL, desugar(context, operation), old, desugar(context, value));
    Variable *result = hold(&steps, update);
    if (place.object) PUSH(steps, write_place(context, &place, result));
    else assign(context, &steps, target, result, false);
    return finish(&steps, construct_use(result));
}

Construct *desugar_assignment(const Context *context, Ast *node, bool is_constant) {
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
    ConstructList steps = {0};
    Variable *held = hold(&steps, desugar(context, value));
    assign(context, &steps, target, held, is_constant);
    return finish(&steps, construct_use(held));
}

static Construct *desugar_constant(const Context *context, Ast *node) {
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
static void declare(const Context *context, ConstructList *steps, ConstructKind kind, Ast *item) {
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
        PUSH(*steps, construct_named(kind, name));
        LAST(*steps)->span = item->span;
    }
    if (target != item) PUSH(*steps, desugar(context, item));
    else if (item->kind == AST_DECLARATION) PUSH(*steps, declare_type(context, item));
}

Construct *desugar_declaration(const Context *context, Ast *node) {
    if (node->kind == AST_CONST) return desugar_constant(context, node);
    ConstructList steps = {0};
    ConstructKind kind =
        node->kind == AST_GLOBAL ? CONSTRUCT_DECLARE_GLOBAL : CONSTRUCT_DECLARE_LOCAL;
    EACH (item, node->children) declare(context, &steps, kind, item);
    return construct_new(CONSTRUCT_SEQUENCE, steps);
}
