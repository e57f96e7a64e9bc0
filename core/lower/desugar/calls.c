// Calls without dots, keyword arguments, tuples and chains of comparisons.
#include "core/lower/desugar/desugar.h"
#include "core/object/lacking.h"

Arguments split_arguments(AstList items) {
    Arguments arguments = {0};
    EACH (item, items) {
        if (item->kind == AST_PARAMETERS)
            arguments.keywords = ast_join(arguments.keywords, item->children);
        else if (item->kind == AST_KEYWORD) PUSH(arguments.keywords, item);
        else PUSH(arguments.positional, item);
    }
    return arguments;
}

Value *empty_named_tuple(void) {
    Value *parameters[] = {tuple_new(NULL, 0), &type_tuple(NULL, 0)->header};
    return struct_new(type_apply(&types.named_tuple->header, parameters, 2), NULL, 0);
}

// The name that `k = v`, `k` and `a.k` give. It is NULL for `ks...` and `k => v`.
static Name keyword_name(const Ast *item) {
    if (item->kind == AST_SPLAT || ast_is_call_of(item, "=>", 2)) return NULL;
    const Ast *name = item;
    if (item->kind == AST_KEYWORD) name = child(item, 0);
    else if (item->kind == AST_FIELD) name = child(item, 1);
    if (name->kind != AST_NAME) raise_syntax(item, "expected `name = value`");
    return name->text;
}

// The run of items with written names that starts at `*position`.
static Construct *named_run(const Context *context, AstList items, size_t *position,
                            NameList *seen) {
    ValueList names = {0};
    ConstructList values = {0};
    for (; *position < items.count && keyword_name(items.items[*position]); ++*position) {
        Ast *item = items.items[*position];
        Name name = keyword_name(item);
        if (names_contain(*seen, name)) raise_syntax(item, "the name `%s` is repeated", name);
        PUSH(*seen, name);
        PUSH(names, symbol_new(name));
        PUSH(values, desugar(context, item->kind == AST_KEYWORD ? child(item, 1) : item));
    }
    return BASE_CONSTRUCT("named_tuple", construct_val(tuple_new(names.items, names.count)),
                          construct_tuple(values));
}

static Construct *named_tuple(const Context *context, AstList items) {
    NameList seen = {0};
    size_t position = 0;
    Construct *result = items.count && keyword_name(items.items[0])
                            ? named_run(context, items, &position, &seen)
                            : construct_constant(empty_named_tuple());
    while (position < items.count) {
        Ast *item = items.items[position];
        Construct *more;
        if (keyword_name(item)) {
            more = named_run(context, items, &position, &seen);
        } else {
            more =
                desugar(context, item->kind == AST_SPLAT ? child(item, 0) : NODE(AST_TUPLE, item));
            position++;
        }
        result = BASE_CONSTRUCT("merge", result, more);
    }
    return result;
}

Construct *desugar_tuple(const Context *context, Ast *node) {
    bool is_named = false;
    EACH (item, node->children)
        is_named |= item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS;
    if (!is_named) return construct_tuple(desugar_items(context, node->children));
    if (LAST(node->children)->kind != AST_PARAMETERS) return named_tuple(context, node->children);
    if (node->children.count > 1) raise_syntax(LAST(node->children), "unexpected `;` in a tuple");
    return named_tuple(context, child(node, 0)->children);
}

static Construct *call_at(Site *site, Construct *callee, ConstructList arguments) {
    Construct *call = construct_call(callee, arguments);
    call->site = site;
    return call;
}

// f(x; k = 1) => kwcall((k = 1,), f, x), but f(x) when splats turn out to hold no keyword
Construct *call_with_keywords(const Context *context, Construct *callee, ConstructList arguments,
                              AstList keywords, Site *site) {
    if (!keywords.count) return call_at(site, callee, arguments);
    ConstructList steps = {0};
    Variable *function = hold(&steps, callee);
    Variable *names = hold(&steps, named_tuple(context, keywords));
    ConstructList held = hold_arguments(&steps, arguments);
    Construct *call =
        call_at(site, construct_base("kwcall"),
                construct_join(CONSTRUCTS(construct_use(names), construct_use(function)),
                               use_arguments(held)));
    EACH (keyword, keywords)
        if (keyword->kind != AST_SPLAT) return finish(&steps, call);
    Construct *is_empty = BUILTIN_CONSTRUCT(
        "===", BUILTIN_CONSTRUCT("nfields", construct_use(names)), construct_int(0));
    Construct *plain = call_at(site, construct_use(function), use_arguments(held));
    return finish(&steps, CONSTRUCT(CONSTRUCT_IF, is_empty, plain, call));
}

// Julia takes `x`, `x.name` and even `f.(x)` to have no effect, and reads them after the keywords.
static bool is_read_late(const Ast *argument) {
    if (argument->kind == AST_SPLAT) return is_read_late(child(argument, 0));
    bool has_dot = argument->kind == AST_FIELD ||
                   (argument->kind == AST_CALL &&
                    (argument->flags & (AST_DOTTED | AST_OPERATOR | AST_IMPLIED)) == AST_DOTTED);
    return (has_dot ? child(argument, 0) : argument)->kind == AST_NAME;
}

static bool precedes_an_effect(AstList items, size_t position) {
    for (size_t i = position + 1; i < items.count; i++) {
        const Ast *item = items.items[i];
        if (item->kind != AST_KEYWORD && item->kind != AST_PARAMETERS && !is_read_late(item))
            return true;
    }
    return false;
}

// k = value => k = name, where the name has been given the value
static Ast *hold_keyword(const Context *context, ConstructList *steps, const Ast *keyword) {
    Ast *name = ast_name(hidden_name()), *held = ast_copy(keyword);
    bind_locals(context, steps, name, hold(steps, desugar(context, child(keyword, 1))));
    held->children.items[1] = name;
    return held;
}

static Construct *desugar_keyword_call(const Context *context, Ast *node) {
    ConstructList steps = {0}, operands = {0};
    Variable *callee = hold(&steps, desugar(context, child(node, 0)));
    AstList items = children_from(node, 1);
    EACH (item, items) {
        if (item->kind == AST_KEYWORD && precedes_an_effect(items, item_index))
            items.items[item_index] = hold_keyword(context, &steps, item);
        if (item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS) continue;
        ConstructList operand = CONSTRUCTS(desugar_item(context, item));
        if (!is_read_late(item)) operand = hold_arguments(&steps, operand);
        PUSH(operands, operand.items[0]);
    }
    return finish(&steps, call_with_keywords(context, construct_use(callee), operands,
                                             split_arguments(items).keywords, NULL));
}

// new{T}(a, b) => new_struct(S{T}, a, b), with each value converted to its field's type
static Construct *desugar_new(const Context *context, Ast *node) {
    Family *family = context->constructing;
    Ast *callee = child(node, 0);
    AstList parameters = callee->kind == AST_CURLY ? children_from(callee, 1) : (AstList){0};
    if (!parameters.count && family->variables.count)
        raise_syntax(callee, "`new` needs the parameters of %s, as in `new{T}`", family->name);
    Ast *wrapper = ast_value(&family->wrapper->header);
    ConstructList steps = {0};
    Variable *type =
        hold(&steps, desugar(context, parameters.count
                                          ? ast_node(AST_CURLY, ast_join(ASTS(wrapper), parameters))
                                          : wrapper));
    ConstructList values = desugar_items(context, children_from(node, 1));
    EACH (value, values)
        if (value->kind == CONSTRUCT_SPLAT)
            return finish(&steps, BASE_CONSTRUCT("new_converted", construct_use(type),
                                                 construct_tuple(values)));
    if (values.count > family->field_types.count)
        raise_syntax(node, "`new` has more arguments than %s has fields", family->name);
    ConstructList fields = CONSTRUCTS(construct_use(type));
    EACH (value, values) {
        Type *declared = family->field_types.items[value_index];
        Construct *wanted = declared->free_variables.count || declared->kind == TYPE_VARIABLE
                                ? BUILTIN_CONSTRUCT("fieldtype", construct_use(type),
                                                    construct_int(value_index + 1))
                                : construct_constant(&declared->header);
        PUSH(fields, declared == types.any ? value : construct_convert(wanted, value));
    }
    return finish(&steps, construct_call(construct_builtin("new_struct"), fields));
}

bool is_literal_power(const Ast *callee, AstList arguments) {
    return ast_is_name(callee, "^") && arguments.count == 2 &&
           arguments.items[0]->kind != AST_SPLAT && arguments.items[0]->kind != AST_KEYWORD &&
           arguments.items[1]->kind == AST_LITERAL && arguments.items[1]->literal == LITERAL_INT64;
}

// These builtins answer for any value, so a placeholder would decide something unnoticed.
static ConstructList call_operands(const Context *context, const Ast *callee, AstList arguments) {
    static const char *const tests[] = {"===", "!==",       "≡",          "≢",
                                        "isa", "isdefined", "applicable", "nfields"};
    ConstructList operands = desugar_items(context, arguments);
    if (!is_skipping() || context->module == base_module) return operands;
    for (size_t i = 0; i < COUNT(tests); i++)
        EACH (operand, operands)
            if (ast_is_name(callee, tests[i]) && operand->kind != CONSTRUCT_SPLAT)
                operands.items[operand_index] = BASE_CONSTRUCT("not_skipped", operand);
    return operands;
}

Construct *then_latest_world(const Context *context, Construct *value) {
    return context->is_in_function ? value : BUILTIN_CONSTRUCT("enter_latest_world", value);
}

Construct *desugar_call(const Context *context, Ast *node) {
    Ast *callee = child(node, 0);
    if (context->constructing &&
        ast_is_name(callee->kind == AST_CURLY ? child(callee, 0) : callee, "new"))
        return desugar_new(context, node);
    Arguments arguments = split_arguments(children_from(node, 1));
    if (is_literal_power(callee, children_from(node, 1)))
        return BASE_CONSTRUCT("literal_pow", desugar(context, callee),
                              desugar(context, child(node, 1)),
                              construct_val(box_int((int64_t)child(node, 2)->bits)));
    if (arguments.keywords.count) return desugar_keyword_call(context, node);
    Construct *call = construct_call(desugar(context, callee),
                                     call_operands(context, callee, arguments.positional));
    // As in Julia, the rest of a top-level statement sees what `include` has defined.
    bool is_include = ast_is_name(callee->kind == AST_FIELD ? child(callee, 1) : callee, "include");
    return is_include ? then_latest_world(context, call) : call;
}

// a < b < c => a < b && b < c, where b is evaluated once
Construct *desugar_comparisons(const Context *context, Ast *chain, size_t first, size_t last,
                               Variable **operands) {
    ConstructList steps = {0};
    for (size_t i = first; i <= first + 1; i++)
        if (!operands[i]) operands[i] = hold(&steps, desugar(context, child(chain, 2 * i)));
    Construct *test = CONSTRUCT(CONSTRUCT_CALL, desugar(context, child(chain, 2 * first + 1)),
                                construct_use(operands[first]), construct_use(operands[first + 1]));
    if (first == last) return finish(&steps, test);
    Construct *rest = desugar_comparisons(context, chain, first + 1, last, operands);
    return finish(&steps, CONSTRUCT(CONSTRUCT_IF, test, rest, construct_constant(box_bool(false))));
}
