// Whether code can tell when an array is read. Dots and views both put off the reading.
#include "core/infer/infer.h"
#include "introspect/findings/arrays/review.h"

typedef struct {
    Review *review;
    Module *module;
    const Ast *function; // whose body is being read, or NULL for the expression itself
    Map *seen;
    bool forbids_draws;
} Walk;

static bool runs_quietly(Walk walk, const Ast *node);

static bool is_quiet_library(const char *name) {
    return (strlen(name) == 1 || name[strlen(name) - 1] != '!') &&
           !is_listed(name, "print println printstyled show display write read eval include invoke "
                            "invokelatest wait fetch sleep yield exit run");
}

// Each call takes the next of a series.
static bool is_draw(const char *name) {
    return is_listed(name, "rand randn randexp randperm randcycle randstring randsubseq bitrand "
                           "shuffle readline readlines readuntil readdlm time time_ns");
}

static bool is_quiet_method(Walk walk, const Method *method) {
    if (!is_users_method(method) || map_get(walk.seen, method)) return true;
    map_put(walk.seen, method, method);
    const Lambda *lambda = method->lambda;
    const Ast *function = is_made_up(lambda->span) ? NULL : node_at(walk.review, lambda->span);
    if (!function || function->kind != AST_FUNCTION || lambda->generate || !signature_of(function))
        return false;
    Walk inner = {walk.review, lambda->module, function, walk.seen, walk.forbids_draws};
    AstList parameters = children_from(signature_of(function), 1);
    EACH (parameter, parameters)
        if (!runs_quietly(inner, parameter)) return false;
    return runs_quietly(inner, child(function, 1));
}

// Any name may stand for a function that is called, here or by the library.
static bool is_quiet_name(Walk walk, const Ast *name, bool is_called) {
    const Ast *scope = scope_of(walk.review, name);
    if (scope && scope->kind == AST_FUNCTION && signature_of(scope) &&
        ast_is_name(child(signature_of(scope), 0), name->text))
        return false;
    if (scope && binds(scope, name->text)) return !is_called;
    Value *value = walk.module ? binding_peek(module_binding(walk.module, name->text)) : NULL;
    const Family *family = value ? type_family(value->type) : NULL;
    if (value && value_is_type(value)) return !is_called || !type_mentions_user((Type *)value);
    if (!family || !family->is_function) return !is_called || is_listed(name->text, "' :");
    if (family->module == base_module)
        return is_quiet_library(family->name) && !(walk.forbids_draws && is_draw(family->name));
    MethodList methods = methods_of(value->type);
    EACH (method, methods)
        if (!is_quiet_method(walk, method)) return false;
    return true;
}

static bool is_quiet_store(Walk walk, const Ast *target, bool is_dotted) {
    if (target->kind == AST_TUPLE) {
        EACH (item, target->children)
            if (!is_quiet_store(walk, item, is_dotted)) return false;
        return true;
    }
    if (target->kind == AST_INDEX) target = child(target, 0);
    else if (!is_dotted) return walk.function && target->kind == AST_NAME;
    if (!walk.function || target->kind != AST_NAME) return false;
    Variable variable = variable_in(walk.review, walk.function, target->text);
    return holds_only_new_arrays(walk.review, &variable);
}

// The user's methods of Base's functions, and functions that a variable holds.
static bool are_quiet_calls(Walk walk, const Ast *node) {
    Operations operations = operations_at(walk.review, node);
    EACH (operation, operations) {
        if (operation->instance && !is_quiet_method(walk, operation->instance->method))
            return false;
        if (!*library_function(operation) || operation_is_dot(operation)) continue;
        EACH (abstract, operation->call)
            if (!type_is_broadcasted(abstract->type) &&
                (!abstract->type->is_concrete || type_mentions_user(abstract->type)) &&
                !is_a(abstract, "Type") && !is_a(abstract, "Number") &&
                !is_listed(library_function(operation), "getproperty getfield iterate ==="))
                return false;
    }
    return true;
}

static bool runs_quietly(Walk walk, const Ast *node) {
    switch (node->kind) {
    case AST_NAME: return is_quiet_name(walk, node, false);
    case AST_FIELD: return runs_quietly(walk, child(node, 0)) && are_quiet_calls(walk, node);
    case AST_KEYWORD: return runs_quietly(walk, child(node, 1));
    case AST_GLOBAL: return false;
    case AST_MACRO:
        if (!is_plain_macro(node) || is_listed(node->text, "printf time")) return false;
        break;
    case AST_ASSIGN:
        if (!is_quiet_store(walk, child(node, 0),
                            node->flags & AST_DOTTED || is_under_macro(walk.review, node, ".")))
            return false;
        break;
    case AST_CALL: {
        const Ast *callee = child(node, 0);
        if (callee->kind != AST_NAME || !is_quiet_name(walk, callee, true)) return false;
        break;
    }
    default: break;
    }
    EACH (part, node->children)
        if (!runs_quietly(walk, part)) return false;
    return are_quiet_calls(walk, node);
}

bool is_quiet(Review *review, const Operation *operation, const Ast *node) {
    Map seen = {0};
    Walk walk = {.review = review, .module = module_of(review, operation), .seen = &seen};
    return node && runs_quietly(walk, node);
}

static bool draws_nothing(Review *review, const Operation *operation, const Ast *node) {
    Map seen = {0};
    Walk walk = {review, module_of(review, operation), NULL, &seen, true};
    return node && runs_quietly(walk, node);
}

bool can_swap(Review *review, const Operation *operation, const Ast *first, const Ast *second) {
    return draws_nothing(review, operation, first) || draws_nothing(review, operation, second);
}

static bool reads_memory(Instance *instance, Map *seen);

typedef struct {
    Map *seen;
    bool reads;
} Reading;

static void note_read(Instruction *instruction, void *context) {
    Reading *reading = context;
    if (instruction->op == IR_INVOKE)
        reading->reads |= reads_memory(instruction->instance, reading->seen);
    else if (instruction->op == IR_ELEMENT || instruction->op == IR_ARRAY ||
             instruction->op == IR_GLOBAL || instruction->op == IR_ADDRESS)
        reading->reads = true;
}

static bool reads_memory(Instance *instance, Map *seen) {
    if (map_get(seen, instance)) return false;
    map_put(seen, instance, instance);
    if (!type_mentions_user(instance->arguments) && !is_users_method(instance->method) &&
        !type_mentions(instance->arguments, (Type *)base_value("AbstractArray")))
        return false;
    const IrFunction *code = infer_instance(instance)->code;
    Reading reading = {seen, !code};
    if (code) ir_walk(code->body, note_read, &reading);
    return reading.reads;
}

static const Term *term_of(const Operation *dot) {
    Type *lazy = dot->result->type;
    if (!type_is_broadcasted(lazy) || !lazy->is_concrete) return NULL;
    Tree *tree = tree_of(lazy);
    return is_plain_number(tree_element_type(tree)) ? tree->terms.items[0] : NULL;
}

bool dot_is_pure(const Operation *dot) {
    const Term *term = term_of(dot);
    InstanceList instances = term ? term_instances(term) : (InstanceList){0};
    EACH (instance, instances)
        if (!infer_instance(instance)->is_pure || reads_memory(instance, &(Map){0})) return false;
    return instances.count;
}

bool dot_may_raise(const Operation *dot) {
    const Term *term = term_of(dot);
    const Family *family = term ? type_family(term->type) : NULL;
    if (!family || family->module != base_module) return true;
    if (is_listed(family->name, "+ - * / literal_pow exp tanh muladd abs abs2 min max clamp"))
        return scalar_kind(term->element) != SCALAR_FLOAT;
    return !is_listed(family->name, "identity ifelse < <= > >= == != & | ! isnan");
}
