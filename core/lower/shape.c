#include "core/lower/shape.h"

#include "core/lower/desugar.h"

// A definition as it was written.
typedef struct {
    Shape whole;      // with every parameter and every variable
    AstList defaults; // of the last positional parameters, before any variadic one
    AstList keywords;
    AstList declarations; // of the variables
    AstList prologue;     // destructures parameters
    AstList guards;       // conditions on the arguments that the signature cannot hold
} Written;

static bool has_default(const Ast *node) {
    return node->kind == AST_KEYWORD || node->kind == AST_ASSIGN;
}

static void add_parameter(Written *written, Ast *node) {
    Ast *type = node->kind == AST_DECLARATION ? child(node, 1) : NULL;
    Ast *target = type ? child(node, 0) : node;
    bool is_named = target->kind == AST_NAME && !ast_is_name(target, "_");
    Name name = is_named ? target->text : hidden_name();
    if (target->kind == AST_TUPLE)
        PUSH(written->prologue, NODE(AST_LOCAL, NODE(AST_ASSIGN, target, ast_name(name))));
    else if (target->kind != AST_NAME && target->kind != AST_EMPTY)
        raise_syntax(target, "expected the name of an argument");
    EACH (earlier, written->whole.parameters)
        if (earlier.name == name) raise_syntax(target, "the argument `%s` is repeated", name);
    PUSH(written->whole.parameters, ((Parameter){.name = name, .type = type}));
}

// `xs::Vararg{T, N}` is `xs::T...` with a count.
static void read_vararg(Shape *shape) {
    Ast *type = LAST(shape->parameters).type;
    if (!type) return;
    bool is_curly = type->kind == AST_CURLY;
    if (!ast_is_name(is_curly ? child(type, 0) : type, "Vararg")) return;
    shape->is_variadic = true;
    Ast *element = is_curly && type->children.count > 1 ? child(type, 1) : NULL;
    LAST(shape->parameters).type =
        element && ast_is_call_of(element, "<:", 1) ? child(element, 1) : element;
    if (is_curly && type->children.count > 2) shape->variadic_count = child(type, 2);
}

static void add_positional(Written *written, Ast *node) {
    Shape *shape = &written->whole;
    if (shape->is_variadic) raise_syntax(node, "no argument can follow one with `...`");
    Ast *target = has_default(node) ? child(node, 0) : node;
    shape->is_variadic = target->kind == AST_SPLAT;
    add_parameter(written, shape->is_variadic ? child(target, 0) : target);
    read_vararg(shape);
    if (has_default(node) && shape->is_variadic)
        shape->body = ast_unsupported("defaults for variadic arguments");
    else if (has_default(node)) PUSH(written->defaults, child(node, 1));
    else if (written->defaults.count && !shape->is_variadic)
        raise_syntax(node, "arguments with defaults must come last");
}

static Written read_definition(const Ast *definition) {
    Ast *head = child(definition, 0);
    Written written = {.whole = {.definition = definition,
                                 .signature_span = head->span,
                                 .body = child(definition, 1)}};
    for (; head->kind == AST_WHERE || head->kind == AST_DECLARATION; head = child(head, 0)) {
        if (head->kind == AST_DECLARATION) written.whole.return_type = child(head, 1);
        for (size_t i = 1; head->kind == AST_WHERE && i < head->children.count; i++) {
            PUSH(written.whole.variables, ast_bounds(child(head, i)));
            PUSH(written.declarations, child(head, i));
        }
    }
    if (head->kind != (definition->kind == AST_LAMBDA ? AST_TUPLE : AST_CALL) || is_dotted(head))
        raise_syntax(head, "expected a function's name and arguments");
    bool is_callable = head->kind == AST_CALL && child(head, 0)->kind == AST_DECLARATION;
    add_parameter(&written, is_callable ? child(head, 0) : ast_name(intern("#self#")));
    if (head->kind == AST_CALL && !is_callable) written.whole.callee = child(head, 0);
    for (size_t i = head->kind == AST_CALL; i < head->children.count; i++) {
        if (child(head, i)->kind == AST_PARAMETERS) written.keywords = child(head, i)->children;
        else add_positional(&written, child(head, i));
    }
    return written;
}

static void drop_unused_variables(Shape *shape) {
    if (!shape->variables.count) return;
    NameList used = {0};
    if (shape->callee) ast_collect_names(shape->callee, &used);
    if (shape->variadic_count) ast_collect_names(shape->variadic_count, &used);
    EACH (parameter, shape->parameters)
        if (parameter.type) ast_collect_names(parameter.type, &used);
    for (size_t i = shape->variables.count; i-- > 0;) {
        Bounds bounds = shape->variables.items[i];
        if (!names_contain(used, bounds.name)) continue;
        if (bounds.lower) ast_collect_names(bounds.lower, &used);
        if (bounds.upper) ast_collect_names(bounds.upper, &used);
    }
    Shape kept = {0};
    EACH (bounds, shape->variables)
        if (names_contain(used, bounds.name)) PUSH(kept.variables, bounds);
    shape->variables = kept.variables;
}

static bool mentions_any(const Ast *node, NameList names) {
    if (!node) return false;
    EACH (name, names)
        if (ast_mentions(node, name)) return true;
    return false;
}

static void guard_local_types(Written *written, NameList locals) {
    Shape *shape = &written->whole;
    NameList outer = {0};
    EACH (name, locals) {
        bool is_shadowed = false;
        EACH (variable, shape->variables) is_shadowed |= variable.name == name;
        if (!is_shadowed) PUSH(outer, name);
    }
    for (size_t i = 0; i < shape->variables.count; i++) {
        Bounds *bounds = &shape->variables.items[i];
        if (!mentions_any(bounds->lower, outer) && !mentions_any(bounds->upper, outer)) continue;
        *bounds = (Bounds){.name = bounds->name};
        shape->body = ast_unsupported("local variables in the bounds of a `where`");
    }
    for (size_t i = 1; i < shape->parameters.count; i++) {
        Parameter *parameter = &shape->parameters.items[i];
        Ast *type = parameter->type;
        bool is_rest = shape->is_variadic && i + 1 == shape->parameters.count;
        Ast *count = is_rest ? shape->variadic_count : NULL;
        if (!mentions_any(type, outer) && !mentions_any(count, outer)) continue;
        if (is_rest) {
            Ast *vararg = NODE(AST_CURLY, ast_base("Vararg"), type);
            if (count) PUSH(vararg->children, count);
            type = NODE(AST_CURLY, ast_base("Tuple"), vararg);
            shape->variadic_count = NULL;
        }
        PUSH(written->guards, BASE_CALL("isa", ast_name(parameter->name), type));
        parameter->local_type = parameter->type;
        parameter->type = NULL;
    }
}

static NameList variable_names(const Shape *shape) {
    NameList names = {0};
    EACH (bounds, shape->variables) PUSH(names, bounds.name);
    return names;
}

// A variable that only keywords' types mention is bound by dispatch on those keywords. The other
// variables come along.
// f(x::S; k::Pair{S, T}) where {S, T} = body
// => f(x::S; k) where S = (((k::Pair{S, T}, ::Val{S}) where {S, T}) -> body)(k, Val(S))
static void dispatch_on_keywords(Written *written) {
    Shape *shape = &written->whole, positional = *shape;
    if (!written->keywords.count || !shape->variables.count) return;
    drop_unused_variables(&positional);
    NameList bound = variable_names(&positional), unbound = {0};
    EACH (bounds, shape->variables)
        if (!names_contain(bound, bounds.name)) PUSH(unbound, bounds.name);
    AstList keywords = {0}, parameters = {0}, arguments = {0};
    EACH (keyword, written->keywords) {
        Ast *target = has_default(keyword) ? child(keyword, 0) : keyword;
        if (target->kind != AST_DECLARATION || !mentions_any(child(target, 1), unbound)) {
            PUSH(keywords, keyword);
            continue;
        }
        Ast *name = child(target, 0);
        PUSH(keywords, has_default(keyword) ? NODE(AST_KEYWORD, name, child(keyword, 1)) : name);
        PUSH(parameters, target);
        PUSH(arguments, name);
    }
    if (!arguments.count) return;
    EACH (name, bound) {
        Ast *type = NODE(AST_CURLY, ast_base("Val"), ast_name(name));
        PUSH(parameters, NODE(AST_DECLARATION, ast_empty(), type));
        PUSH(arguments, BASE_CALL("Val", ast_name(name)));
    }
    Ast *head = ast_node(AST_TUPLE, parameters);
    if (shape->return_type) head = NODE(AST_DECLARATION, head, shape->return_type);
    head = ast_node(AST_WHERE, ast_join(ASTS(head), written->declarations));
    Ast *lambda = NODE(AST_LAMBDA, head, shape->body);
    lambda->span = shape->definition->span;
    shape->body = ast_node(AST_CALL, ast_join(ASTS(lambda), arguments));
    shape->return_type = NULL;
    written->keywords = keywords;
}

// The callee and arguments of a call that passes on a method's parameters.
static AstList passed_on(const Shape *shape, Ast *keywords) {
    AstList items = keywords ? ASTS(ast_base("kwcall"), keywords) : (AstList){0};
    EACH (parameter, shape->parameters) {
        bool is_rest = shape->is_variadic && parameter_index + 1 == shape->parameters.count;
        Ast *name = ast_name(parameter.name);
        PUSH(items, is_rest ? NODE(AST_SPLAT, name) : name);
    }
    return items;
}

static Ast *or_method_error(const Shape *shape, Ast *condition) {
    Ast *call =
        ast_node(AST_CALL, passed_on(shape, shape->keywords ? ast_name(shape->keywords) : NULL));
    Ast *error =
        BASE_CALL("MethodError", child(call, 0), ast_node(AST_TUPLE, children_from(call, 1)));
    return NODE(AST_OR, condition, BASE_CALL("throw", error));
}

static Ast *keyword_binding(Ast *node, Ast *given, Name *name) {
    Ast *target = has_default(node) ? child(node, 0) : node;
    Ast *type = target->kind == AST_DECLARATION ? child(target, 1) : NULL;
    if (type) target = child(target, 0);
    if (target->kind != AST_NAME) raise_syntax(node, "expected the name of a keyword argument");
    *name = target->text;
    Ast *key = ast_symbol(*name);
    Ast *otherwise = has_default(node) ? child(node, 1)
                                       : BASE_CALL("throw", BASE_CALL("UndefKeywordError", key));
    Ast *value = NODE(AST_IF, BASE_CALL("isdefined", given, key), BASE_CALL("getfield", given, key),
                      otherwise);
    if (type) value = NODE(AST_DECLARATION, value, type);
    value->span = node->span;
    return NODE(AST_ASSIGN, target, value);
}

// Each default sees only the keywords before it. All tests here fold once types are known.
static Ast *bind_keywords(const Shape *shape, AstList keywords, Ast *body) {
    Ast *given = ast_name(shape->keywords);
    Ast *let = NODE(AST_LET, body);
    Ast *known = ast_value(box_int(0));
    AstList keys = {0};
    EACH (keyword, keywords) {
        if (keyword->kind == AST_SPLAT) {
            if (keyword != LAST(keywords))
                raise_syntax(keyword, "`...` must be on the last keyword");
            Ast *rest = !keys.count ? given
                                    : BASE_CALL("without_keys", given,
                                                BASE_CALL("Val", ast_node(AST_TUPLE, keys)));
            PUSH(let->children, NODE(AST_ASSIGN, child(keyword, 0), BASE_CALL("pairs", rest)));
            return let;
        }
        Name name;
        PUSH(let->children, keyword_binding(keyword, given, &name));
        PUSH(keys, ast_symbol(name));
        known = BASE_CALL("add_int", known,
                          NODE(AST_IF, BASE_CALL("isdefined", given, LAST(keys)),
                               ast_value(box_int(1)), ast_value(box_int(0))));
    }
    Ast *all_known = BASE_CALL("===", known, BASE_CALL("nfields", given));
    return NODE(AST_BLOCK, or_method_error(shape, all_known), let);
}

static Shape *main_method(const Written *written) {
    Shape *shape = duplicate(&written->whole, sizeof(Shape));
    if (written->keywords.count) {
        shape->keywords = intern("#keywords#");
        shape->body = bind_keywords(shape, written->keywords, shape->body);
    }
    AstList steps = {0};
    EACH (guard, written->guards) PUSH(steps, or_method_error(shape, guard));
    steps = ast_join(steps, written->prologue);
    if (steps.count) shape->body = ast_node(AST_BLOCK, ast_join(steps, ASTS(shape->body)));
    return shape;
}

static Shape *forwarder(const Shape *target) {
    Shape *shape = duplicate(target, sizeof *target);
    shape->is_forwarder = true;
    shape->return_type = NULL;
    return shape;
}

// The method that supplies the last `omitted` defaults.
static Shape *defaults_method(const Shape *target, AstList defaults, size_t omitted) {
    Shape *shape = forwarder(target);
    shape->parameters.count -= shape->is_variadic;
    shape->is_variadic = false;
    shape->variadic_count = NULL;
    Ast *keywords = shape->keywords ? ast_name(shape->keywords) : NULL;
    shape->body = NODE(AST_LET, ast_node(AST_CALL, passed_on(shape, keywords)));
    shape->parameters.count -= omitted;
    for (size_t i = 0; i < omitted; i++) {
        Ast *name = ast_name(shape->parameters.items[shape->parameters.count + i].name);
        PUSH(shape->body->children,
             NODE(AST_ASSIGN, name, defaults.items[defaults.count - omitted + i]));
    }
    return shape;
}

ShapeList method_shapes(const Ast *definition, NameList locals) {
    ShapeList shapes = {0};
    if (child(definition, 0)->kind == AST_NAME) return shapes;
    Written written = read_definition(definition);
    dispatch_on_keywords(&written);
    guard_local_types(&written, locals);
    PUSH(shapes, main_method(&written));
    if (written.keywords.count) {
        Shape *plain = forwarder(&written.whole);
        plain->body = ast_node(AST_CALL, passed_on(plain, ast_value(empty_named_tuple())));
        PUSH(shapes, plain);
    }
    for (size_t i = 0, complete = shapes.count; i < complete; i++)
        for (size_t omitted = written.defaults.count; omitted > 0; omitted--)
            PUSH(shapes, defaults_method(shapes.items[i], written.defaults, omitted));
    EACH (shape, shapes) drop_unused_variables(shape);
    return shapes;
}
