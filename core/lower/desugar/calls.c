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
static Term *named_run(const Context *context, AstList items, size_t *position, NameList *seen) {
    ValueList names = {0};
    TermList values = {0};
    for (; *position < items.count && keyword_name(items.items[*position]); ++*position) {
        Ast *item = items.items[*position];
        Name name = keyword_name(item);
        if (names_contain(*seen, name)) raise_syntax(item, "the name `%s` is repeated", name);
        PUSH(*seen, name);
        PUSH(names, symbol_new(name));
        PUSH(values, desugar(context, item->kind == AST_KEYWORD ? child(item, 1) : item));
    }
    return BASE_TERM("named_tuple", term_val(tuple_new(names.items, names.count)),
                     term_tuple(values));
}

static Term *named_tuple(const Context *context, AstList items) {
    NameList seen = {0};
    size_t position = 0;
    Term *result = items.count && keyword_name(items.items[0])
                       ? named_run(context, items, &position, &seen)
                       : term_constant(empty_named_tuple());
    while (position < items.count) {
        Ast *item = items.items[position];
        Term *more;
        if (keyword_name(item)) {
            more = named_run(context, items, &position, &seen);
        } else {
            more =
                desugar(context, item->kind == AST_SPLAT ? child(item, 0) : NODE(AST_TUPLE, item));
            position++;
        }
        result = BASE_TERM("merge", result, more);
    }
    return result;
}

Term *desugar_tuple(const Context *context, Ast *node) {
    bool is_named = false;
    EACH (item, node->children)
        is_named |= item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS;
    if (!is_named) return term_tuple(desugar_items(context, node->children));
    if (LAST(node->children)->kind != AST_PARAMETERS) return named_tuple(context, node->children);
    if (node->children.count > 1) raise_syntax(LAST(node->children), "unexpected `;` in a tuple");
    return named_tuple(context, child(node, 0)->children);
}

static Term *call_at(Site *site, Term *callee, TermList arguments) {
    Term *call = term_call(callee, arguments);
    call->site = site;
    return call;
}

// f(x; k = 1) => kwcall((k = 1,), f, x), but f(x) when splats turn out to hold no keyword
Term *call_with_keywords(const Context *context, Term *callee, TermList arguments, AstList keywords,
                         Site *site) {
    if (!keywords.count) return call_at(site, callee, arguments);
    TermList steps = {0};
    Variable *function = hold(&steps, callee);
    Variable *names = hold(&steps, named_tuple(context, keywords));
    TermList held = hold_arguments(&steps, arguments);
    Term *call =
        call_at(site, term_base("kwcall"),
                term_join(TERMS(term_use(names), term_use(function)), use_arguments(held)));
    EACH (keyword, keywords)
        if (keyword->kind != AST_SPLAT) return finish(&steps, call);
    Term *is_empty = BUILTIN_TERM("===", BUILTIN_TERM("nfields", term_use(names)), term_int(0));
    Term *plain = call_at(site, term_use(function), use_arguments(held));
    return finish(&steps, TERM(TERM_IF, is_empty, plain, call));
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
static Ast *hold_keyword(const Context *context, TermList *steps, const Ast *keyword) {
    Ast *name = ast_name(hidden_name()), *held = ast_copy(keyword);
    bind_locals(context, steps, name, hold(steps, desugar(context, child(keyword, 1))));
    held->children.items[1] = name;
    return held;
}

static Term *desugar_keyword_call(const Context *context, Ast *node) {
    TermList steps = {0}, operands = {0};
    Variable *callee = hold(&steps, desugar(context, child(node, 0)));
    AstList items = children_from(node, 1);
    EACH (item, items) {
        if (item->kind == AST_KEYWORD && precedes_an_effect(items, item_index))
            items.items[item_index] = hold_keyword(context, &steps, item);
        if (item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS) continue;
        TermList operand = TERMS(desugar_item(context, item));
        if (!is_read_late(item)) operand = hold_arguments(&steps, operand);
        PUSH(operands, operand.items[0]);
    }
    return finish(&steps, call_with_keywords(context, term_use(callee), operands,
                                             split_arguments(items).keywords, NULL));
}

// new{T}(a, b) => new_struct(S{T}, a, b), with each value converted to its field's type
static Term *desugar_new(const Context *context, Ast *node) {
    Family *family = context->constructing;
    Ast *callee = child(node, 0);
    AstList parameters = callee->kind == AST_CURLY ? children_from(callee, 1) : (AstList){0};
    if (!parameters.count && family->variables.count)
        raise_syntax(callee, "`new` needs the parameters of %s, as in `new{T}`", family->name);
    Ast *wrapper = ast_value(&family->wrapper->header);
    TermList steps = {0};
    Variable *type =
        hold(&steps, desugar(context, parameters.count
                                          ? ast_node(AST_CURLY, ast_join(ASTS(wrapper), parameters))
                                          : wrapper));
    TermList values = desugar_items(context, children_from(node, 1));
    EACH (value, values)
        if (value->kind == TERM_SPLAT)
            return finish(&steps, BASE_TERM("new_converted", term_use(type), term_tuple(values)));
    if (values.count > family->field_types.count)
        raise_syntax(node, "`new` has more arguments than %s has fields", family->name);
    TermList fields = TERMS(term_use(type));
    EACH (value, values) {
        Type *declared = family->field_types.items[value_index];
        Term *wanted = declared->free_variables.count || declared->kind == TYPE_VARIABLE
                           ? BUILTIN_TERM("fieldtype", term_use(type), term_int(value_index + 1))
                           : term_constant(&declared->header);
        PUSH(fields, declared == types.any ? value : term_convert(wanted, value));
    }
    return finish(&steps, term_call(term_builtin("new_struct"), fields));
}

bool is_literal_power(const Ast *callee, AstList arguments) {
    return ast_is_name(callee, "^") && arguments.count == 2 &&
           arguments.items[0]->kind != AST_SPLAT && arguments.items[0]->kind != AST_KEYWORD &&
           arguments.items[1]->kind == AST_LITERAL && arguments.items[1]->literal == LITERAL_INT64;
}

// These builtins answer for any value, so a placeholder would decide something unnoticed.
static TermList call_operands(const Context *context, const Ast *callee, AstList arguments) {
    static const char *const tests[] = {"===", "!==",       "≡",          "≢",
                                        "isa", "isdefined", "applicable", "nfields"};
    TermList operands = desugar_items(context, arguments);
    if (!is_skipping() || context->module == base_module) return operands;
    for (size_t i = 0; i < COUNT(tests); i++)
        EACH (operand, operands)
            if (ast_is_name(callee, tests[i]) && operand->kind != TERM_SPLAT)
                operands.items[operand_index] = BASE_TERM("not_skipped", operand);
    return operands;
}

Term *then_latest_world(const Context *context, Term *value) {
    return context->is_in_function ? value : BUILTIN_TERM("enter_latest_world", value);
}

Term *desugar_call(const Context *context, Ast *node) {
    Ast *callee = child(node, 0);
    if (context->constructing &&
        ast_is_name(callee->kind == AST_CURLY ? child(callee, 0) : callee, "new"))
        return desugar_new(context, node);
    Arguments arguments = split_arguments(children_from(node, 1));
    if (is_literal_power(callee, children_from(node, 1)))
        return BASE_TERM("literal_pow", desugar(context, callee), desugar(context, child(node, 1)),
                         term_val(box_int((int64_t)child(node, 2)->bits)));
    if (arguments.keywords.count) return desugar_keyword_call(context, node);
    Term *call =
        term_call(desugar(context, callee), call_operands(context, callee, arguments.positional));
    // As in Julia, the rest of a top-level statement sees what `include` has defined.
    bool is_include = ast_is_name(callee->kind == AST_FIELD ? child(callee, 1) : callee, "include");
    return is_include ? then_latest_world(context, call) : call;
}

// a < b < c => a < b && b < c, where b is evaluated once
Term *desugar_comparisons(const Context *context, Ast *chain, size_t first, size_t last,
                          Variable **operands) {
    TermList steps = {0};
    for (size_t i = first; i <= first + 1; i++)
        if (!operands[i]) operands[i] = hold(&steps, desugar(context, child(chain, 2 * i)));
    Term *test = TERM(TERM_CALL, desugar(context, child(chain, 2 * first + 1)),
                      term_use(operands[first]), term_use(operands[first + 1]));
    if (first == last) return finish(&steps, test);
    Term *rest = desugar_comparisons(context, chain, first + 1, last, operands);
    return finish(&steps, TERM(TERM_IF, test, rest, term_constant(box_bool(false))));
}
