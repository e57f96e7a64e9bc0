#include "core/lower/resolve.h"

#include "core/lower/define/define.h"
#include "core/lower/desugar/desugar.h"
#include "core/lower/evaluators.h"
#include "core/object/error.h"

#include <stdio.h>

// Code that may be skipped, left early or repeated. It is open while the resolver is inside it, so
// an assignment in an open region has surely run.
struct Region {
    Region *parent;
    bool is_loop, is_open;
};

typedef struct Scope {
    struct Scope *parent;
    bool is_soft; // only loops and `try` stand between it and the top level
    bool is_top;  // an assignment here is global
    VariableList variables;
    Map variables_by_name;
    Map globals; // the names that are declared so, or assigned at the top level
} Scope;

typedef struct {
    Module *module;
    ScopeRule rule;
    Function *function;
    Scope *scope;
    Region *region;
    size_t clock; // counts assignments and closures
} Resolver;

static void resolve(Resolver *resolver, Construct *construct);

static Variable *own_variable(const Scope *scope, Name name) {
    return map_get(&scope->variables_by_name, name);
}

static void add_variable(Scope *scope, Variable *variable) {
    PUSH(scope->variables, variable);
    if (!own_variable(scope, variable->name))
        map_put(&scope->variables_by_name, variable->name, variable);
}

static Scope *scope_of(VariableList environment) {
    Scope *scope = NEW_ARRAY(Scope, 1);
    EACH (variable, environment) add_variable(scope, variable);
    return scope;
}

// The innermost scope that declares the name, or NULL.
static const Scope *declaring_scope(const Scope *scope, Name name) {
    while (scope && !own_variable(scope, name) && !map_get(&scope->globals, name))
        scope = scope->parent;
    return scope;
}

// NULL for a global.
static Variable *find_variable(const Resolver *resolver, Name name) {
    const Scope *scope = declaring_scope(resolver->scope, name);
    return scope ? own_variable(scope, name) : NULL;
}

static Variable *adopt(Resolver *resolver, Variable *variable) {
    variable->owner = resolver->function;
    variable->declared_in = resolver->region;
    if (variable->kind != VARIABLE_LOCAL) variable->assigned_in = resolver->region;
    return variable;
}

static Variable *declare(Resolver *resolver, Name name, VariableKind kind) {
    add_variable(resolver->scope, adopt(resolver, NEW(Variable, .kind = kind, .name = name)));
    return LAST(resolver->scope->variables);
}

// Calls `visit` on the constructs that belong to the current scope.
static void walk_scope(Resolver *resolver, Construct *construct,
                       void (*visit)(Resolver *, Construct *)) {
    if (construct->kind == CONSTRUCT_SCOPE) return;
    visit(resolver, construct);
    EACH (inner, construct->parts) walk_scope(resolver, inner, visit);
}

static void note_declaration(Resolver *resolver, Construct *construct) {
    Scope *scope = resolver->scope;
    if (construct->kind == CONSTRUCT_DECLARE_GLOBAL)
        map_put(&scope->globals, construct->name, construct);
    else if (construct->kind != CONSTRUCT_DECLARE_LOCAL) return;
    else if (!own_variable(scope, construct->name))
        declare(resolver, construct->name, VARIABLE_LOCAL);
    if (own_variable(scope, construct->name) && map_get(&scope->globals, construct->name))
        raise_at(construct->span, "ParseError", "`%s` is both local and global here",
                 construct->name);
}

static void warn_of_ambiguity(const Construct *construct) {
    fflush(stdout);
    fprintf(stderr,
            "┌ Warning: `%s` is a new local here, though a global has that name. "
            "Write `global %s` or `local %s`.\n",
            construct->name, construct->name, construct->name);
    if (construct->span.source)
        fprintf(stderr, "└ @ %s:%d\n", span_file(construct->span), span_line(construct->span));
}

static bool owns_global(Module *module, Name name) {
    const Binding *binding = module_binding(module, name);
    return !binding->import && (binding->value || binding->is_declared);
}

// An assignment makes a local, unless an enclosing scope has one or says that it is global.
static void note_assignment(Resolver *resolver, Construct *construct) {
    bool assigns = construct->kind == CONSTRUCT_ASSIGN ||
                   construct->kind == CONSTRUCT_DEFINE_CONST ||
                   construct->kind == CONSTRUCT_DEFINITION;
    if (!assigns || !construct->name) return;
    Scope *scope = resolver->scope;
    const Scope *outer = declaring_scope(scope, construct->name);
    const Variable *known = outer ? own_variable(outer, construct->name) : NULL;
    if (known && known->kind == VARIABLE_STATIC && outer == scope)
        raise_at(construct->span, "ParseError",
                 "`%s` is a static parameter, so it cannot be assigned to", construct->name);
    if (known ? known->kind != VARIABLE_STATIC : outer && !outer->is_top) return;
    bool meets_global = scope->is_soft && (outer || owns_global(resolver->module, construct->name));
    if (scope->is_top || (meets_global && resolver->rule == SCOPE_PROMPT)) {
        if (scope->is_top) map_put(&scope->globals, construct->name, construct);
        return;
    }
    if (meets_global) warn_of_ambiguity(construct);
    declare(resolver, construct->name, VARIABLE_LOCAL);
}

static void note_type(Resolver *resolver, Construct *construct) {
    Variable *variable =
        construct->kind == CONSTRUCT_DECLARE_TYPE ? find_variable(resolver, construct->name) : NULL;
    if (variable) variable->declared_type = construct->ast;
}

// Makes `construct`, a SCOPE, hold the locals of the scope that has just been entered.
static void resolve_entered(Resolver *resolver, Construct *construct) {
    walk_scope(resolver, part(construct, 0), note_declaration);
    walk_scope(resolver, part(construct, 0), note_assignment);
    walk_scope(resolver, part(construct, 0), note_type);
    resolve(resolver, part(construct, 0));
    EACH (variable, resolver->scope->variables)
        if (variable->kind == VARIABLE_LOCAL) PUSH(construct->variables, variable);
    resolver->scope = resolver->scope->parent;
}

static void resolve_scope(Resolver *resolver, Construct *construct) {
    resolver->scope = NEW(Scope, .parent = resolver->scope,
                          .is_soft = construct->is_soft && resolver->scope->is_soft);
    resolve_entered(resolver, construct);
}

static void open_region(Resolver *resolver, bool is_loop) {
    resolver->region = NEW(Region, resolver->region, is_loop, true);
}

static void close_region(Resolver *resolver) {
    resolver->region->is_open = false;
    resolver->region = resolver->region->parent;
}

static void resolve_region(Resolver *resolver, Construct *construct, bool is_loop) {
    open_region(resolver, is_loop);
    resolve(resolver, construct);
    close_region(resolver);
}

static bool is_open(const Region *region) { return region && region->is_open; }

// Captures the variable in each closure between its owner and the current function.
static void note_use(Resolver *resolver, Variable *variable) {
    if (variable->kind == VARIABLE_FIXED) return;
    const Closure *outermost = NULL;
    for (Function *user = resolver->function; user != variable->owner; user = user->parent) {
        bool is_known = false;
        EACH (captured, user->closure->captures) is_known |= captured == variable;
        if (!is_known) PUSH(user->closure->captures, variable);
        outermost = user->closure;
    }
    if (!outermost) return;
    if (outermost == variable->closure) {
        variable->is_recursive = true;
        return;
    }
    variable->is_captured = true;
    variable->needs_box |= !is_open(variable->assigned_in) || is_open(variable->assigned_in_loop) ||
                           variable->assigned_at > outermost->created_at;
}

static void note_store(Resolver *resolver, Variable *variable) {
    note_use(resolver, variable);
    variable->needs_box |= variable->is_captured || variable->owner != resolver->function;
    variable->assigned_at = ++resolver->clock;
    if (!is_open(variable->assigned_in)) variable->assigned_in = resolver->region;
    for (Region *region = resolver->region; region && region != variable->declared_in;
         region = region->parent)
        if (region->is_loop) variable->assigned_in_loop = region;
}

bool variable_is_boxed(const Variable *variable) {
    return variable->needs_box || (variable->is_recursive && variable->is_assigned);
}

VariableList closure_fields(const Closure *closure) {
    VariableList fields = {0};
    EACH (variable, closure->captures)
        if (variable->closure != closure || variable_is_boxed(variable)) PUSH(fields, variable);
    return fields;
}

static void replace(Construct *construct, const Construct *replacement) {
    Span span = construct->span;
    *construct = *replacement;
    construct->span = span;
}

static void bind_name(Resolver *resolver, Construct *construct) {
    if (construct->kind != CONSTRUCT_NAME) return;
    Variable *variable = find_variable(resolver, construct->name);
    replace(construct, variable ? construct_use(variable)
                                : construct_global(resolver->module, construct->name));
}

static void resolve_assignment(Resolver *resolver, Construct *construct) {
    bind_name(resolver, part(construct, 0));
    Variable *variable =
        part(construct, 0)->kind == CONSTRUCT_VARIABLE ? part(construct, 0)->variable : NULL;
    if (variable && variable->declared_type) {
        Construct *type = desugar(&(Context){.module = resolver->module}, variable->declared_type);
        construct->parts.items[1] = construct_convert(type, part(construct, 1));
    }
    resolve(resolver, part(construct, 1));
    if (!variable) return;
    variable->is_assigned = true;
    note_store(resolver, variable);
}

// Turns it into a call of a builtin, with the module, its own name and `values` as arguments.
static void resolve_as_global(Resolver *resolver, Construct *construct, const char *builtin,
                              ConstructList values) {
    ConstructList subject = CONSTRUCTS(construct_constant(&resolver->module->header),
                                       construct_symbol(construct->name));
    replace(construct, construct_call(construct_builtin(builtin), construct_join(subject, values)));
    resolve(resolver, construct);
}

static Function *resolve_function(Resolver *resolver, const Outline *outline,
                                  const Context *context, Closure *closure) {
    Function *function = NEW(Function, .outline = outline, .span = outline->definition->span,
                             .parent = resolver->function, .closure = closure);
    resolver->function = function;
    resolver->scope = NEW(Scope, .parent = resolver->scope);
    open_region(resolver, false);
    if (outline->keywords) {
        PUSH(function->parameters, declare(resolver, intern("#kwcall#"), VARIABLE_PARAMETER));
        PUSH(function->parameters, declare(resolver, outline->keywords, VARIABLE_PARAMETER));
    }
    EACH (parameter, outline->parameters)
        PUSH(function->parameters, declare(resolver, parameter.name, VARIABLE_PARAMETER));
    EACH (bounds, outline->variables)
        declare(resolver, bounds.name, VARIABLE_STATIC)->position = bounds_index;
    function->body =
        construct_scope(desugar_body(context, outline->body, outline->return_type), false);
    resolve_entered(resolver, function->body);
    close_region(resolver);
    resolver->function = function->parent;
    return function;
}

static NameList locals_mentioned(const Resolver *resolver, const Ast *node) {
    NameList locals = {0};
    NameList names = {0};
    ast_collect_names(node, &names);
    EACH (name, names)
        if (find_variable(resolver, name)) PUSH(locals, name);
    return locals;
}

// Every definition of a local function adds to one closure, and makes an instance of it.
static void resolve_closure(Resolver *resolver, Construct *construct, Variable *variable) {
    bool is_first = !variable || !variable->closure;
    Closure *closure = is_first ? NEW(Closure, .name = construct->name, .module = resolver->module,
                                      .created_at = ++resolver->clock)
                                : variable->closure;
    if (variable) variable->closure = closure;
    if (is_first && !construct->context->is_generated)
        closure->world = world_of_definition(resolver->module);
    OutlineList outlines =
        method_outlines(construct->ast, locals_mentioned(resolver, child(construct->ast, 0)));
    EACH (outline, outlines) {
        Function *method = resolve_function(resolver, outline, construct->context, closure);
        PUSH(closure->methods, method);
    }
    Construct *instance = NEW(Construct, .kind = CONSTRUCT_CLOSURE, .closure = closure);
    replace(construct,
            variable ? CONSTRUCT(CONSTRUCT_ASSIGN, construct_use(variable), instance) : instance);
    if (variable) note_store(resolver, variable);
}

// A global definition gets the boxes of the locals that it mentions, as in `let n = 0; global
// f...`.
static void resolve_global_definition(Resolver *resolver, Construct *construct) {
    Ast *node = construct->ast;
    if (resolver->function->outline)
        raise_syntax(node, "this definition is global, so it cannot stand inside a function");
    Definition *definition = NEW(Definition, .node = node, .module = resolver->module);
    if (node->kind == AST_FUNCTION || node->kind == AST_STRUCT || node->kind == AST_ABSTRACT)
        definition->locals = locals_mentioned(resolver, node);
    ConstructList arguments = CONSTRUCTS(construct_constant(handle_new("definition", definition)));
    EACH (name, definition->locals) {
        Variable *variable = find_variable(resolver, name);
        variable->needs_box = true;
        PUSH(arguments, NEW(Construct, .kind = CONSTRUCT_CELL, .variable = variable));
    }
    replace(construct, construct_call(construct_builtin("perform_definition"), arguments));
}

static void resolve_declaration(Resolver *resolver, Construct *construct) {
    bool is_global = !find_variable(resolver, construct->name);
    if (construct->kind == CONSTRUCT_DEFINE_CONST) {
        if (!is_global)
            raise_at(construct->span, "ParseError", "`%s` is local, so it cannot be `const`",
                     construct->name);
        resolve_as_global(resolver, construct, "define_constant", construct->parts);
    } else if (construct->kind == CONSTRUCT_DECLARE_TYPE && is_global) {
        if (resolver->function->outline)
            raise_at(construct->span, "ParseError",
                     "a global's type cannot be declared inside a function");
        resolve_as_global(resolver, construct, "declare_global",
                          CONSTRUCTS(desugar(construct->context, construct->ast)));
    } else {
        replace(construct, construct_nothing());
    }
}

static void resolve(Resolver *resolver, Construct *construct) {
    check_stack();
    bind_name(resolver, construct);
    switch (construct->kind) {
    case CONSTRUCT_VARIABLE: note_use(resolver, construct->variable); break;
    case CONSTRUCT_TEMPORARY: adopt(resolver, construct->variable); break;
    case CONSTRUCT_HOLD:
        resolve(resolver, part(construct, 0));
        adopt(resolver, construct->variable);
        break;
    case CONSTRUCT_ASSIGN: resolve_assignment(resolver, construct); break;
    case CONSTRUCT_IF:
        resolve(resolver, part(construct, 0));
        resolve_region(resolver, part(construct, 1), false);
        resolve_region(resolver, part(construct, 2), false);
        break;
    case CONSTRUCT_BLOCK:
    case CONSTRUCT_LOOP:
        resolve_region(resolver, part(construct, 0), construct->kind == CONSTRUCT_LOOP);
        break;
    case CONSTRUCT_TRY:
        adopt(resolver, construct->variable);
        EACH (inner, construct->parts) resolve_region(resolver, inner, false);
        break;
    case CONSTRUCT_SCOPE: resolve_scope(resolver, construct); break;
    case CONSTRUCT_DECLARE_LOCAL:
    case CONSTRUCT_DECLARE_GLOBAL:
    case CONSTRUCT_DECLARE_TYPE:
    case CONSTRUCT_DEFINE_CONST: resolve_declaration(resolver, construct); break;
    case CONSTRUCT_IF_GLOBAL:
        replace(construct, find_variable(resolver, construct->name) ? construct_nothing()
                                                                    : part(construct, 0));
        break;
    case CONSTRUCT_DEFINITION: {
        Variable *variable = construct->name ? find_variable(resolver, construct->name) : NULL;
        if (variable || construct->ast->kind == AST_LAMBDA)
            resolve_closure(resolver, construct, variable);
        else resolve_global_definition(resolver, construct);
        break;
    }
    default: EACH (inner, construct->parts) resolve(resolver, inner);
    }
}

Function *resolve_statement(Ast *statement, Module *module, ScopeRule rule,
                            VariableList environment) {
    Function *function = NEW(Function, .span = statement->span);
    Scope *outer = scope_of(environment);
    Resolver resolver = {.module = module,
                         .rule = rule,
                         .function = function,
                         .scope = NEW(Scope, .parent = outer, .is_soft = true, .is_top = true)};
    open_region(&resolver, false);
    Context context = {.module = module,
                       .may_define = module != base_module && names_an_evaluator(statement)};
    function->body = construct_scope(desugar(&context, statement), true);
    resolve_entered(&resolver, function->body);
    return function;
}

Function *resolve_method(const Outline *outline, const Context *context, VariableList environment) {
    Resolver resolver = {.module = context->module, .scope = scope_of(environment)};
    return resolve_function(&resolver, outline, context, NULL);
}
