#include "core/lower/define/outline.h"

#include "core/lower/define/definition_parts.h"
#include "core/lower/desugar/desugar.h"

static void add_parameter(DefinitionParts *parts, Ast *node) {
    Ast *type = node->kind == AST_DECLARATION ? child(node, 1) : NULL;
    Ast *target = type ? child(node, 0) : node;
    bool is_named = target->kind == AST_NAME && !ast_is_name(target, "_");
    Name name = is_named ? target->text : hidden_name();
    if (target->kind == AST_TUPLE)
        PUSH(parts->prologue, NODE(AST_LOCAL, NODE(AST_ASSIGN, target, ast_name(name))));
    else if (target->kind != AST_NAME && target->kind != AST_EMPTY)
        raise_syntax(target, "expected the name of an argument");
    EACH (earlier, parts->whole.parameters)
        if (earlier.name == name) raise_syntax(target, "the argument `%s` is repeated", name);
    PUSH(parts->whole.parameters, ((Parameter){.name = name, .type = type}));
}

// `xs::Vararg{T, N}` is `xs::T...` with a count.
static void read_vararg(Outline *outline) {
    Ast *type = LAST(outline->parameters).type;
    if (!type) return;
    bool is_curly = type->kind == AST_CURLY;
    if (!ast_is_name(is_curly ? child(type, 0) : type, "Vararg")) return;
    outline->is_variadic = true;
    Ast *element = is_curly && type->children.count > 1 ? child(type, 1) : NULL;
    LAST(outline->parameters).type =
        element && ast_is_call_of(element, "<:", 1) ? child(element, 1) : element;
    if (is_curly && type->children.count > 2) outline->variadic_count = child(type, 2);
}

static void add_positional(DefinitionParts *parts, Ast *node) {
    Outline *outline = &parts->whole;
    if (outline->is_variadic) raise_syntax(node, "no argument can follow one with `...`");
    Ast *target = has_default(node) ? child(node, 0) : node;
    outline->is_variadic = target->kind == AST_SPLAT;
    add_parameter(parts, outline->is_variadic ? child(target, 0) : target);
    read_vararg(outline);
    parts->rest_has_default = has_default(node) && outline->is_variadic;
    if (parts->rest_has_default) PUSH(parts->defaults, NODE(AST_TUPLE, child(node, 1)));
    else if (has_default(node)) PUSH(parts->defaults, child(node, 1));
    else if (parts->defaults.count && !outline->is_variadic)
        raise_syntax(node, "arguments with defaults must come last");
}

static DefinitionParts read_definition(const Ast *definition) {
    Ast *head = child(definition, 0);
    DefinitionParts parts = {.whole = {.definition = definition,
                                       .signature_span = head->span,
                                       .body = child(definition, 1)}};
    for (; head->kind == AST_WHERE || head->kind == AST_DECLARATION; head = child(head, 0)) {
        if (head->kind == AST_DECLARATION) parts.whole.return_type = child(head, 1);
        for (size_t i = 1; head->kind == AST_WHERE && i < head->children.count; i++) {
            PUSH(parts.whole.variables, ast_bounds(child(head, i)));
            PUSH(parts.declarations, child(head, i));
        }
    }
    if (head->kind != (definition->kind == AST_LAMBDA ? AST_TUPLE : AST_CALL) || is_dotted(head))
        raise_syntax(head, "expected a function's name and arguments");
    bool is_callable = head->kind == AST_CALL && child(head, 0)->kind == AST_DECLARATION;
    add_parameter(&parts, is_callable ? child(head, 0) : ast_name(intern("#self#")));
    if (head->kind == AST_CALL && !is_callable) parts.whole.callee = child(head, 0);
    for (size_t i = head->kind == AST_CALL; i < head->children.count; i++) {
        if (child(head, i)->kind == AST_PARAMETERS) parts.keywords = child(head, i)->children;
        else add_positional(&parts, child(head, i));
    }
    return parts;
}

// The callee and arguments of a call that passes on a method's parameters.
static AstList passed_on(const Outline *outline, Ast *keywords) {
    AstList items = keywords ? ASTS(ast_base("kwcall"), keywords) : (AstList){0};
    EACH (parameter, outline->parameters) {
        bool is_rest = outline->is_variadic && parameter_index + 1 == outline->parameters.count;
        Ast *name = ast_name(parameter.name);
        PUSH(items, is_rest ? NODE(AST_SPLAT, name) : name);
    }
    return items;
}

static Ast *or_method_error(const Outline *outline, Ast *condition) {
    Ast *call = ast_node(
        AST_CALL, passed_on(outline, outline->keywords ? ast_name(outline->keywords) : NULL));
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
static Ast *bind_keywords(const Outline *outline, AstList keywords, Ast *body) {
    Ast *given = ast_name(outline->keywords);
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
    return NODE(AST_BLOCK, or_method_error(outline, all_known), let);
}

static Outline *main_method(const DefinitionParts *parts) {
    Outline *outline = duplicate(&parts->whole, sizeof(Outline));
    if (parts->keywords.count) {
        outline->keywords = intern("#keywords#");
        outline->body = bind_keywords(outline, parts->keywords, outline->body);
    }
    AstList steps = {0};
    EACH (guard, parts->guards) PUSH(steps, or_method_error(outline, guard));
    steps = ast_join(steps, parts->prologue);
    if (steps.count) outline->body = ast_node(AST_BLOCK, ast_join(steps, ASTS(outline->body)));
    return outline;
}

static Outline *forwarder(const Outline *target) {
    Outline *outline = duplicate(target, sizeof *target);
    outline->is_forwarder = true;
    outline->return_type = NULL;
    return outline;
}

// The method that supplies the last `omitted` defaults.
static Outline *defaults_method(const Outline *target, const DefinitionParts *parts,
                                size_t omitted) {
    AstList defaults = parts->defaults;
    Outline *outline = forwarder(target);
    outline->parameters.count -= outline->is_variadic && !parts->rest_has_default;
    outline->is_variadic = parts->rest_has_default;
    Ast *keywords = outline->keywords ? ast_name(outline->keywords) : NULL;
    outline->body = NODE(AST_LET, ast_node(AST_CALL, passed_on(outline, keywords)));
    outline->is_variadic = false;
    outline->variadic_count = NULL;
    outline->parameters.count -= omitted;
    for (size_t i = 0; i < omitted; i++) {
        Ast *name = ast_name(outline->parameters.items[outline->parameters.count + i].name);
        PUSH(outline->body->children,
             NODE(AST_ASSIGN, name, defaults.items[defaults.count - omitted + i]));
    }
    return outline;
}

OutlineList method_outlines(const Ast *definition, NameList locals) {
    OutlineList outlines = {0};
    if (child(definition, 0)->kind == AST_NAME) return outlines;
    DefinitionParts parts = read_definition(definition);
    dispatch_on_keywords(&parts);
    guard_local_types(&parts, locals);
    PUSH(outlines, main_method(&parts));
    if (parts.keywords.count) {
        Outline *plain = forwarder(&parts.whole);
        plain->body = ast_node(AST_CALL, passed_on(plain, ast_value(empty_named_tuple())));
        PUSH(outlines, plain);
    }
    for (size_t i = 0, complete = outlines.count; i < complete; i++)
        for (size_t omitted = parts.defaults.count; omitted > 0; omitted--)
            PUSH(outlines, defaults_method(outlines.items[i], &parts, omitted));
    EACH (outline, outlines) drop_unused_variables(outline);
    return outlines;
}
