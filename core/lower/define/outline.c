#include "core/lower/define/outline.h"

#include "core/lower/define/definition_parts.h"
#include "core/lower/desugar/desugar.h"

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
    written->rest_has_default = has_default(node) && shape->is_variadic;
    if (written->rest_has_default) PUSH(written->defaults, NODE(AST_TUPLE, child(node, 1)));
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
static Shape *defaults_method(const Shape *target, const Written *written, size_t omitted) {
    AstList defaults = written->defaults;
    Shape *shape = forwarder(target);
    shape->parameters.count -= shape->is_variadic && !written->rest_has_default;
    shape->is_variadic = written->rest_has_default;
    Ast *keywords = shape->keywords ? ast_name(shape->keywords) : NULL;
    shape->body = NODE(AST_LET, ast_node(AST_CALL, passed_on(shape, keywords)));
    shape->is_variadic = false;
    shape->variadic_count = NULL;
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
            PUSH(shapes, defaults_method(shapes.items[i], &written, omitted));
    EACH (shape, shapes) drop_unused_variables(shape);
    return shapes;
}
