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

static void resolve(Resolver *resolver, Term *term);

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

// Calls `visit` on the terms that belong to the current scope.
static void walk_scope(Resolver *resolver, Term *term, void (*visit)(Resolver *, Term *)) {
    if (term->kind == TERM_SCOPE) return;
    visit(resolver, term);
    EACH (inner, term->parts) walk_scope(resolver, inner, visit);
}

static void note_declaration(Resolver *resolver, Term *term) {
    Scope *scope = resolver->scope;
    if (term->kind == TERM_DECLARE_GLOBAL) map_put(&scope->globals, term->name, term);
    else if (term->kind != TERM_DECLARE_LOCAL) return;
    else if (!own_variable(scope, term->name)) declare(resolver, term->name, VARIABLE_LOCAL);
    if (own_variable(scope, term->name) && map_get(&scope->globals, term->name))
        raise_at(term->span, "ParseError", "`%s` is both local and global here", term->name);
}

static void warn_of_ambiguity(const Term *term) {
    fflush(stdout);
    fprintf(stderr,
            "┌ Warning: `%s` is a new local here, though a global has that name. "
            "Write `global %s` or `local %s`.\n",
            term->name, term->name, term->name);
    if (term->span.source)
        fprintf(stderr, "└ @ %s:%d\n", span_file(term->span), span_line(term->span));
}

static bool owns_global(Module *module, Name name) {
    const Binding *binding = module_binding(module, name);
    return !binding->import && (binding->value || binding->is_declared);
}

// An assignment makes a local, unless an enclosing scope has one or says that it is global.
static void note_assignment(Resolver *resolver, Term *term) {
    bool assigns = term->kind == TERM_ASSIGN || term->kind == TERM_DEFINE_CONST ||
                   term->kind == TERM_DEFINITION;
    if (!assigns || !term->name) return;
    Scope *scope = resolver->scope;
    const Scope *outer = declaring_scope(scope, term->name);
    const Variable *known = outer ? own_variable(outer, term->name) : NULL;
    if (known && known->kind == VARIABLE_STATIC && outer == scope)
        raise_at(term->span, "ParseError",
                 "`%s` is a static parameter, so it cannot be assigned to", term->name);
    if (known ? known->kind != VARIABLE_STATIC : outer && !outer->is_top) return;
    bool meets_global = scope->is_soft && (outer || owns_global(resolver->module, term->name));
    if (scope->is_top || (meets_global && resolver->rule == SCOPE_PROMPT)) {
        if (scope->is_top) map_put(&scope->globals, term->name, term);
        return;
    }
    if (meets_global) warn_of_ambiguity(term);
    declare(resolver, term->name, VARIABLE_LOCAL);
}

static void note_type(Resolver *resolver, Term *term) {
    Variable *variable =
        term->kind == TERM_DECLARE_TYPE ? find_variable(resolver, term->name) : NULL;
    if (variable) variable->declared_type = term->ast;
}

// Makes `term`, a SCOPE, hold the locals of the scope that has just been entered.
static void resolve_entered(Resolver *resolver, Term *term) {
    walk_scope(resolver, part(term, 0), note_declaration);
    walk_scope(resolver, part(term, 0), note_assignment);
    walk_scope(resolver, part(term, 0), note_type);
    resolve(resolver, part(term, 0));
    EACH (variable, resolver->scope->variables)
        if (variable->kind == VARIABLE_LOCAL) PUSH(term->variables, variable);
    resolver->scope = resolver->scope->parent;
}

static void resolve_scope(Resolver *resolver, Term *term) {
    resolver->scope =
        NEW(Scope, .parent = resolver->scope, .is_soft = term->is_soft && resolver->scope->is_soft);
    resolve_entered(resolver, term);
}

static void open_region(Resolver *resolver, bool is_loop) {
    resolver->region = NEW(Region, resolver->region, is_loop, true);
}

static void close_region(Resolver *resolver) {
    resolver->region->is_open = false;
    resolver->region = resolver->region->parent;
}

static void resolve_region(Resolver *resolver, Term *term, bool is_loop) {
    open_region(resolver, is_loop);
    resolve(resolver, term);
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

static void replace(Term *term, const Term *replacement) {
    Span span = term->span;
    *term = *replacement;
    term->span = span;
}

static void bind_name(Resolver *resolver, Term *term) {
    if (term->kind != TERM_NAME) return;
    Variable *variable = find_variable(resolver, term->name);
    replace(term, variable ? term_use(variable) : term_global(resolver->module, term->name));
}

static void resolve_assignment(Resolver *resolver, Term *term) {
    bind_name(resolver, part(term, 0));
    Variable *variable = part(term, 0)->kind == TERM_VARIABLE ? part(term, 0)->variable : NULL;
    if (variable && variable->declared_type) {
        Term *type = desugar(&(Context){.module = resolver->module}, variable->declared_type);
        term->parts.items[1] = term_convert(type, part(term, 1));
    }
    resolve(resolver, part(term, 1));
    if (!variable) return;
    variable->is_assigned = true;
    note_store(resolver, variable);
}

// Replaces the term by a call of a builtin on the module, the term's name and `values`.
static void resolve_as_global(Resolver *resolver, Term *term, const char *builtin,
                              TermList values) {
    TermList subject = TERMS(term_constant(&resolver->module->header), term_symbol(term->name));
    replace(term, term_call(term_builtin(builtin), term_join(subject, values)));
    resolve(resolver, term);
}

static Function *resolve_function(Resolver *resolver, const Shape *shape, const Context *context,
                                  Closure *closure) {
    Function *function = NEW(Function, .shape = shape, .span = shape->definition->span,
                             .parent = resolver->function, .closure = closure);
    resolver->function = function;
    resolver->scope = NEW(Scope, .parent = resolver->scope);
    open_region(resolver, false);
    if (shape->keywords) {
        PUSH(function->parameters, declare(resolver, intern("#kwcall#"), VARIABLE_PARAMETER));
        PUSH(function->parameters, declare(resolver, shape->keywords, VARIABLE_PARAMETER));
    }
    EACH (parameter, shape->parameters)
        PUSH(function->parameters, declare(resolver, parameter.name, VARIABLE_PARAMETER));
    EACH (bounds, shape->variables)
        declare(resolver, bounds.name, VARIABLE_STATIC)->position = bounds_index;
    function->body = term_scope(desugar_body(context, shape->body, shape->return_type), false);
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
static void resolve_closure(Resolver *resolver, Term *term, Variable *variable) {
    bool is_first = !variable || !variable->closure;
    Closure *closure = is_first ? NEW(Closure, .name = term->name, .module = resolver->module,
                                      .created_at = ++resolver->clock)
                                : variable->closure;
    if (variable) variable->closure = closure;
    if (is_first && !term->context->is_generated)
        closure->world = world_of_definition(resolver->module);
    ShapeList shapes = method_shapes(term->ast, locals_mentioned(resolver, child(term->ast, 0)));
    EACH (shape, shapes) {
        Function *method = resolve_function(resolver, shape, term->context, closure);
        PUSH(closure->methods, method);
    }
    Term *instance = NEW(Term, .kind = TERM_CLOSURE, .closure = closure);
    replace(term, variable ? TERM(TERM_ASSIGN, term_use(variable), instance) : instance);
    if (variable) note_store(resolver, variable);
}

// A global definition gets the boxes of the locals that it mentions, as in `let n = 0; global
// f...`.
static void resolve_global_definition(Resolver *resolver, Term *term) {
    Ast *node = term->ast;
    if (resolver->function->shape)
        raise_syntax(node, "this definition is global, so it cannot stand inside a function");
    Definition *definition = NEW(Definition, .node = node, .module = resolver->module);
    if (node->kind == AST_FUNCTION || node->kind == AST_STRUCT || node->kind == AST_ABSTRACT)
        definition->locals = locals_mentioned(resolver, node);
    TermList arguments = TERMS(term_constant(handle_new("definition", definition)));
    EACH (name, definition->locals) {
        Variable *variable = find_variable(resolver, name);
        variable->needs_box = true;
        PUSH(arguments, NEW(Term, .kind = TERM_CELL, .variable = variable));
    }
    replace(term, term_call(term_builtin("perform_definition"), arguments));
}

static void resolve_declaration(Resolver *resolver, Term *term) {
    bool is_global = !find_variable(resolver, term->name);
    if (term->kind == TERM_DEFINE_CONST) {
        if (!is_global)
            raise_at(term->span, "ParseError", "`%s` is local, so it cannot be `const`",
                     term->name);
        resolve_as_global(resolver, term, "define_constant", term->parts);
    } else if (term->kind == TERM_DECLARE_TYPE && is_global) {
        if (resolver->function->shape)
            raise_at(term->span, "ParseError",
                     "a global's type cannot be declared inside a function");
        resolve_as_global(resolver, term, "declare_global",
                          TERMS(desugar(term->context, term->ast)));
    } else {
        replace(term, term_nothing());
    }
}

static void resolve(Resolver *resolver, Term *term) {
    check_stack();
    bind_name(resolver, term);
    switch (term->kind) {
    case TERM_VARIABLE: note_use(resolver, term->variable); break;
    case TERM_TEMPORARY: adopt(resolver, term->variable); break;
    case TERM_HOLD:
        resolve(resolver, part(term, 0));
        adopt(resolver, term->variable);
        break;
    case TERM_ASSIGN: resolve_assignment(resolver, term); break;
    case TERM_IF:
        resolve(resolver, part(term, 0));
        resolve_region(resolver, part(term, 1), false);
        resolve_region(resolver, part(term, 2), false);
        break;
    case TERM_BLOCK:
    case TERM_LOOP: resolve_region(resolver, part(term, 0), term->kind == TERM_LOOP); break;
    case TERM_TRY:
        adopt(resolver, term->variable);
        EACH (inner, term->parts) resolve_region(resolver, inner, false);
        break;
    case TERM_SCOPE: resolve_scope(resolver, term); break;
    case TERM_DECLARE_LOCAL:
    case TERM_DECLARE_GLOBAL:
    case TERM_DECLARE_TYPE:
    case TERM_DEFINE_CONST: resolve_declaration(resolver, term); break;
    case TERM_IF_GLOBAL:
        replace(term, find_variable(resolver, term->name) ? term_nothing() : part(term, 0));
        break;
    case TERM_DEFINITION: {
        Variable *variable = term->name ? find_variable(resolver, term->name) : NULL;
        if (variable || term->ast->kind == AST_LAMBDA) resolve_closure(resolver, term, variable);
        else resolve_global_definition(resolver, term);
        break;
    }
    default: EACH (inner, term->parts) resolve(resolver, inner);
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
    function->body = term_scope(desugar(&context, statement), true);
    resolve_entered(&resolver, function->body);
    return function;
}

Function *resolve_method(const Shape *shape, const Context *context, VariableList environment) {
    Resolver resolver = {.module = context->module, .scope = scope_of(environment)};
    return resolve_function(&resolver, shape, context, NULL);
}
