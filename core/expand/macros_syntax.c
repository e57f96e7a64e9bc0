// Macros that only rewrite syntax.
#include "core/expand/internal.h"
#include "core/object/call.h"

static Ast *add_dots(Ast *node, void *unused);

static Ast *add_dots_inside(Ast *node) { return ast_map(node, add_dots, NULL); }

// `let a = b + 1` keeps its `=`.
static Ast *add_dots_to_let(Ast *node, void *body) {
    return node != body && node->kind == AST_ASSIGN ? add_dots_inside(node) : add_dots(node, NULL);
}

static bool takes_dot(const Ast *call) {
    const Ast *callee = child(call, 0);
    if (callee->kind == AST_DOLLAR) return false;
    bool is_dotted_operator = callee->kind == AST_NAME && callee->flags & AST_DOTTED;
    return !is_dotted_operator && !ast_is_name(callee, ":") && !ast_is_name(callee, "..") &&
           !ast_is_name(callee, "'") &&
           !(call->children.count == 2 && (ast_is_name(callee, "<:") || ast_is_name(callee, ">:")));
}

// a + b => (+).(a, b)
static Ast *as_dotted_call(Ast *call) {
    Ast *dotted = ast_marked(add_dots_inside(call), AST_DOTTED);
    // These two are heads of an `Expr`, and so stay operators.
    if (!ast_is_call_of(call, "<:", 2) && !ast_is_call_of(call, ">:", 2))
        dotted->flags &= ~(unsigned)(AST_OPERATOR | AST_JUXTAPOSED);
    return dotted;
}

static Ast *add_dots(Ast *node, void *unused) {
    (void)unused;
    switch (node->kind) {
    case AST_DOLLAR: return child(node, 0);
    case AST_QUOTE: return node;
    case AST_CALL: return takes_dot(node) ? as_dotted_call(node) : add_dots_inside(node);
    case AST_AND:
    case AST_OR:
    case AST_ASSIGN: return ast_marked(add_dots_inside(node), AST_DOTTED);
    case AST_COMPARISON: {
        Ast *chain = ast_copy(add_dots_inside(node));
        for (size_t i = 1; i < chain->children.count; i += 2)
            chain->children.items[i] = ast_marked(child(chain, i), AST_DOTTED);
        return chain;
    }
    case AST_LET: return ast_map(node, add_dots_to_let, child(node, 0));
    case AST_FUNCTION: {
        Ast *function = ast_copy(node);
        function->children.items[1] = add_dots(child(node, 1), NULL);
        return function;
    }
    default: return add_dots_inside(node);
    }
}

static Ast *expand_dot(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    return add_dots(child(call, 0), NULL);
}

static Ast *expand_view(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    if (child(call, 0)->kind == AST_INDEX) return FORM_NODE("view", call->children);
    Ast *message = ast_string("`@view` needs an indexing expression, such as `A[1, :]`");
    return BASE_CALL("throw", BASE_CALL("ArgumentError", message));
}

// The left side of `=` or `.=` is not read.
static Ast *with_plain_target(Ast *assignment) {
    if (!ast_is_form(child(assignment, 0), "maybeview")) return assignment;
    Ast *plain = ast_copy(assignment);
    plain->children.items[0] = child(child(assignment, 0), 0);
    return plain;
}

static Ast *mark_views(Ast *node, void *unused) {
    if (node->kind == AST_QUOTE) return node;
    Ast *marked = ast_map(node, mark_views, unused);
    if (node->kind == AST_ASSIGN && !node->text) return with_plain_target(marked);
    return node->kind == AST_INDEX ? FORM_NODE("maybeview", ASTS(marked)) : marked;
}

static Ast *expand_views(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    return mark_views(child(call, 0), NULL);
}

// A hint changes no result. Its last argument is the code, after any options.
static Ast *expand_hint(Ast *call, Module *module) {
    (void)module;
    return call->children.count ? LAST(call->children) : NODE(AST_BLOCK, ast_empty());
}

static Ast *starting_with(Ast *hint, Ast *body) {
    return ast_node(AST_BLOCK,
                    ast_join(ASTS(hint), body->kind == AST_BLOCK ? body->children : ASTS(body)));
}

// Puts a hint first in the body of a loop.
static Ast *expand_loop_hint(Ast *call, Module *module, const char *word) {
    Ast *loop = ast_copy(expand_hint(call, module));
    if (loop->kind != AST_FOR) return loop;
    loop->children.items[0] =
        starting_with(FORM_NODE("meta", ASTS(ast_name(intern(word)))), child(loop, 0));
    return loop;
}

static Ast *expand_simd(Ast *call, Module *module) {
    return expand_loop_hint(call, module, "simd");
}

static Ast *expand_threaded_loop(Ast *call, Module *module) {
    return expand_loop_hint(call, module, "threads");
}

// What `@doc "text"` describes may stand on the next line, where it is a statement of its own.
static Ast *expand_doc(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 2);
    // A name may be documented before it is defined.
    if (call->children.count == 2)
        return child(call, 1)->kind == AST_NAME ? ast_base("nothing") : child(call, 1);
    bool is_text = child(call, 0)->kind == AST_STRING || child(call, 0)->kind == AST_INTERPOLATION;
    return is_text ? ast_base("nothing") : ast_unsupported("look-ups with `@doc`, unlike `?name`,");
}

// Puts the hint first in the body of a function, which other macros may wrap.
static Ast *with_hint(Ast *node, Ast *hint) {
    bool is_function = node->kind == AST_FUNCTION || node->kind == AST_LAMBDA;
    bool is_wrapper = node->kind == AST_MACRO || ast_is_form(node, "escape");
    if (!node->children.count || !(is_function || is_wrapper)) return node;
    Ast *copy = ast_copy(node), *last = LAST(node->children);
    LAST(copy->children) = is_wrapper ? with_hint(last, hint) : starting_with(hint, last);
    return copy;
}

static Ast *expand_inlining(Ast *call, Module *module) {
    (void)module;
    const char *word = strcmp(call->text, "noinline") == 0 ? "noinline" : "inline";
    Ast *hint = FORM_NODE("meta", ASTS(ast_name(intern(word))));
    return call->children.count ? with_hint(LAST(call->children), hint) : hint;
}

// `@isdefined x`, `@goto x` and `@label x`.
static Ast *expand_to_form(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    bool is_query = strcmp(call->text, "isdefined") == 0;
    return FORM_NODE(is_query ? call->text : format("symbolic%s", call->text), call->children);
}

static Ast *expand_evalpoly(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 2, SIZE_MAX);
    return BASE_CALL("evalpoly", child(call, 0), ast_node(AST_TUPLE, children_from(call, 1)));
}

// @NamedTuple{a::Int, b} => NamedTuple{(:a, :b), Tuple{Int, Any}}
static Ast *expand_named_tuple(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    if (child(call, 0)->kind != AST_BLOCK && child(call, 0)->text != intern("braces"))
        raise_syntax(call, "`@NamedTuple` needs its fields in braces or in a block");
    AstList fields = child(call, 0)->children;
    Ast *names = ast_node(AST_TUPLE, (AstList){0});
    Ast *field_types = NODE(AST_CURLY, ast_base("Tuple"));
    EACH (field, fields) {
        bool is_typed = field->kind == AST_DECLARATION && field->children.count == 2;
        Ast *name = is_typed ? child(field, 0) : field;
        if (name->kind != AST_NAME) raise_syntax(field, "expected `name` or `name::Type`");
        PUSH(names->children, ast_symbol(name->text));
        PUSH(field_types->children, is_typed ? child(field, 1) : ast_base("Any"));
    }
    return NODE(AST_CURLY, ast_base("NamedTuple"), names, field_types);
}

static Ast *expand_raw(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    return child(call, 0);
}

static Ast *expand_mime(Ast *call, Module *module) {
    return NODE(AST_CURLY, ast_base("MIME"), BASE_CALL("Symbol", expand_raw(call, module)));
}

static Ast *expand_place(Ast *use, Module *module) {
    expect_macro_arguments(use, 0, 0);
    if (strcmp(use->text, "__MODULE__") == 0) return ast_value(&module->header);
    if (strcmp(use->text, "__LINE__") == 0) return ast_value(box_int(span_line(use->span)));
    const char *folder = use->span.source ? use->span.source->folder : NULL;
    const char *path = folder ? absolute_path(folder, span_file(use->span)) : NULL;
    if (strcmp(use->text, "__FILE__") == 0) return ast_string(path ? path : span_file(use->span));
    return ast_value(path ? CALL_BASE("dirname", string_from(path)) : CALL(base_value("pwd")));
}

// Adds a field to `keywords`, and returns it without its default.
static Ast *take_default(Ast *member, void *keywords) {
    if (member->kind == AST_BLOCK || member->kind == AST_CONST || member->kind == AST_DOCUMENTED)
        return ast_map(member, take_default, keywords);
    Ast *field = member->kind == AST_ASSIGN ? child(member, 0) : member;
    Ast *name = field->kind == AST_DECLARATION ? child(field, 0) : field;
    if (name->kind != AST_NAME) return member;
    PUSH(*(AstList *)keywords, field == member ? name : NODE(AST_KEYWORD, name, child(member, 1)));
    return field;
}

// S(; a = 1, b) = S(a, b)
static Ast *keyword_constructor(Ast *type, AstList variables, AstList keywords, Span span) {
    Ast *body = NODE(AST_CALL, type);
    EACH (keyword, keywords)
        PUSH(body->children, keyword->kind == AST_KEYWORD ? child(keyword, 0) : keyword);
    Ast *signature = NODE(AST_CALL, type, ast_node(AST_PARAMETERS, keywords));
    if (variables.count) signature = ast_node(AST_WHERE, ast_join(ASTS(signature), variables));
    Ast *function = NODE(AST_FUNCTION, signature, body);
    function->span = span;
    return function;
}

static Ast *expand_kwdef(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, 1);
    if (child(call, 0)->kind != AST_STRUCT) raise_syntax(call, "`@kwdef` needs a `struct`");
    Ast *definition = ast_copy(child(call, 0));
    AstList keywords = {0};
    definition->children.items[1] = take_default(child(definition, 1), &keywords);
    Ast *block = NODE(AST_BLOCK, definition);
    if (!keywords.count) return block;
    Ast *header = declared_type(child(definition, 0));
    Ast *name = header->kind == AST_CURLY ? child(header, 0) : header;
    PUSH(block->children, keyword_constructor(name, (AstList){0}, keywords, call->span));
    if (name == header) return block;
    AstList variables = children_from(header, 1);
    Ast *type = NODE(AST_CURLY, name);
    EACH (variable, variables) PUSH(type->children, ast_name(ast_bounds(variable).name));
    PUSH(block->children, keyword_constructor(type, variables, keywords, call->span));
    return block;
}

void define_syntax_macros(void) {
    static const char *const hints[] = {
        "inbounds",  "fastmath", "boundscheck", "nospecialize", "specialize", "assume_effects",
        "constprop", "preserve", "pure",        "__doc__",      "polly"};
    static const char *const places[] = {"__MODULE__", "__FILE__", "__DIR__", "__LINE__"};
    for (size_t i = 0; i < COUNT(hints); i++) macro_define(hints[i], expand_hint);
    for (size_t i = 0; i < COUNT(places); i++) macro_define(places[i], expand_place);
    macro_define("simd", expand_simd);
    macro_define("threaded_loop", expand_threaded_loop);
    macro_define("__dot__", expand_dot);
    macro_define("view", expand_view);
    macro_define("views", expand_views);
    macro_define("inline", expand_inlining);
    macro_define("propagate_inbounds", expand_inlining);
    macro_define("noinline", expand_inlining);
    macro_define("isdefined", expand_to_form);
    macro_define("goto", expand_to_form);
    macro_define("label", expand_to_form);
    macro_define("evalpoly", expand_evalpoly);
    macro_define("NamedTuple", expand_named_tuple);
    macro_define("raw_str", expand_raw);
    macro_define("MIME_str", expand_mime);
    macro_define("doc", expand_doc);
    macro_define("kwdef", expand_kwdef);
}
