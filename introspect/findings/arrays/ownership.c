// Whether a variable is all that leads to its array, so that writing into it shows nowhere else.
//
// That needs two things: each value that it is given is new, and no use of it keeps the array.
// Neither depends on the order of statements, so early exits change nothing. Calls of the user's
// functions are read in the same way.
#include "core/object/types/layout.h"
#include "introspect/findings/arrays/review.h"

enum { DEEPEST = 8 };

typedef struct {
    Review *review;
    const Ast *scope;
    const Ast *loop;  // that must not see the array change under its iteration, or NULL
    bool is_returned; // set if the scope may give the array to its caller
    int depth;        // of calls
} Escape;

static bool is_assignment_to(const Review *review, const Ast *name) {
    const Ast *target = name, *parent = parent_of(review, name);
    if (parent->kind == AST_TUPLE) parent = parent_of(review, target = parent);
    return parent->kind == AST_ASSIGN && child(parent, 0) == target &&
           !(parent->flags & AST_DOTTED) && !is_under_macro(review, parent, ".");
}

static void collect(Review *review, Variable *variable, const Ast *node, bool is_signature) {
    if (ast_is_name(node, variable->name)) {
        if (is_assignment_to(review, node)) PUSH(variable->targets, node);
        else PUSH(variable->reads, node);
    }
    EACH (part, node->children) {
        bool is_label = (node->kind == AST_FIELD && part_index == 1) ||
                        (node->kind == AST_KEYWORD && !part_index && !is_signature);
        bool has_parameters = node->kind == AST_FUNCTION || node->kind == AST_LAMBDA;
        if (!is_label)
            collect(review, variable, part, is_signature || (has_parameters && !part_index));
    }
}

Variable variable_in(Review *review, const Ast *scope, Name name) {
    Variable variable = {.scope = scope, .name = name};
    collect(review, &variable, scope, false);
    return variable;
}

// A macro could do anything with a name, and the rest can lead back into a loop that has ended.
static bool hides_uses(const Ast *node) {
    if (node->kind == AST_MACRO)
        return !is_plain_macro(node) &&
               !(node->text && is_listed(node->text, "show assert info warn debug"));
    return node->kind == AST_TRY || node->kind == AST_GLOBAL || node->kind == AST_QUOTE;
}

// Nothing can be kept in such a value, and the library runs no code of the user's for it.
static bool is_inert(Type *type) {
    if (is_plain_array(type) || type == types.string || type == types.symbol) return true;
    if (!type_is_exact(type) || type_mentions_user(type)) return false;
    if (type_is_tuple(type)) {
        EACH (item, type->parameters)
            if (!is_inert(item)) return false;
        return true;
    }
    return type_singleton_parameter(type) || layout_of(type)->is_bits ||
           type->family->name == intern("Unevaluated");
}

bool makes_new_array(const Operation *operation) {
    Type *result = operation->result->type;
    if (!is_plain_array(result) || !(type_is_array(result) || is_bit_array(result))) return false;
    const char *name = library_function(operation);
    const AbstractValue *last = LAST(operation->call);
    // Over scalars alone, a dot and `map` give whatever their function gives.
    if (strcmp(name, "materialize") == 0)
        return type_is_broadcasted(last->type) && last->type->is_concrete &&
               is_plain_number(tree_element_type(tree_of(last->type)));
    if (is_listed(name, "collect map")) return !is_a(last, "Number");
    for (size_t i = first_argument(operation); i < operation->call.count; i++) {
        Type *type = operation->call.items[i]->type;
        // From a tuple of arrays, `t[1]` and `rand(t)` pick one that exists.
        if (!is_inert(type) || (type_is_tuple(type) && !layout_of(type)->is_bits)) return false;
    }
    if (operation->call.count > 2 && is_a(operation->call.items[0], "Type"))
        return is_a(operation->call.items[1], "UndefInitializer");
    if (is_listed(name, "+ * repeat")) return operation->call.count > 2;
    if (is_listed(name, "sum prod mean maximum minimum var std"))
        return keyword_of(operation, "dims");
    return is_listed(name, "- / \\ zeros ones fill trues falses copy similar zero rand randn diff "
                           "getindex circshift reverse sort cumsum cumprod vcat hcat vect");
}

static bool may_keep(Escape *escape, const Ast *node);

static bool is_captured(const Review *review, const Ast *node, const Ast *scope) {
    while ((node = parent_of(review, node)) != scope)
        if (is_function(node) && parent_of(review, node)->kind != AST_COMPREHENSION) return true;
    return false;
}

static const Ast *parameter_name(const Ast *parameter) {
    if (parameter && parameter->kind == AST_KEYWORD) parameter = child(parameter, 0);
    if (parameter && parameter->kind == AST_DECLARATION) parameter = child(parameter, 0);
    return parameter && parameter->kind == AST_NAME ? parameter : NULL;
}

typedef enum { DROPPED, PASSED_ON, KEPT } Fate;

static Fate fate_in_method(const Escape *outer, const Operation *call, const Ast *argument) {
    Review *review = outer->review;
    const Ast *function = definition_called(review, call);
    if (!function || outer->depth == DEEPEST || holds_node(function, hides_uses)) return KEPT;
    size_t index = first_argument(call);
    while (index < call->call.count && operand_node(review, call, index) != argument) index++;
    size_t position = index - first_argument(call) + 1;
    const Ast *signature = signature_of(function);
    const Ast *name = index < call->call.count && position < signature->children.count
                          ? parameter_name(child(signature, position))
                          : NULL;
    if (!name) return KEPT;
    Escape escape = {review, function, .depth = outer->depth + 1};
    Variable variable = variable_in(review, function, name->text);
    EACH (read, variable.reads)
        if (read != name && (is_captured(review, read, function) || may_keep(&escape, read)))
            return KEPT;
    EACH (target, variable.targets)
        if (parent_of(review, target)->text && may_keep(&escape, target)) return KEPT;
    return escape.is_returned ? PASSED_ON : DROPPED;
}

// The default broadcast hands only elements to its function.
static Fate fate_in_dot(const Operation *dot) {
    for (; dot && operation_is_dot(dot); dot = dot->user) {
        Type *lazy = dot->result->type;
        if (!type_is_broadcasted(lazy) || !lazy->is_concrete ||
            type_mentions_user(lazy->parameters.items[0]))
            return KEPT;
        for (size_t i = 2; i < dot->call.count; i++)
            if (!type_is_broadcasted(dot->call.items[i]->type) &&
                !is_plain_array(dot->call.items[i]->type) &&
                !layout_of(dot->call.items[i]->type)->is_bits)
                return KEPT;
    }
    bool is_run =
        dot && (operation_calls(dot, "materialize") ||
                (operation_calls(dot, "materialize!") && is_plain_array(dot->call.items[1]->type)));
    return is_run ? DROPPED : KEPT;
}

static Fate fate_in(const Escape *escape, const Operation *operation, const Ast *argument) {
    if (operation->instance && is_users_method(operation->instance->method))
        return fate_in_method(escape, operation, argument);
    if (operation->lowered->site) return fate_in_dot(operation);
    const char *name = library_function(operation);
    if (is_listed(name, "materialize materialize!")) return DROPPED;
    for (size_t i = 1; i < operation->call.count; i++)
        if (!is_inert(operation->call.items[i]->type)) return KEPT;
    if (!*name || is_listed(name, "pointer objectid pointer_from_objref")) return KEPT;
    if (name[1] && name[strlen(name) - 1] == '!') {
        if (strcmp(name, "setindex!") == 0) return DROPPED;
        return is_listed(name, "fill! mul! copyto! sort! reverse! circshift! clamp! rand! randn!")
                   ? PASSED_ON
                   : KEPT;
    }
    Type *result = operation->result->type;
    bool holds_nothing =
        result == types.string || (result->is_concrete && layout_of(result)->is_bits);
    return holds_nothing || makes_new_array(operation) ? DROPPED : PASSED_ON;
}

static bool call_may_keep(Escape *escape, const Ast *call, const Ast *argument) {
    Operations operations = operations_at(escape->review, call);
    Fate worst = operations.count ? DROPPED : KEPT;
    EACH (operation, operations) {
        Fate fate = fate_in(escape, operation, argument);
        if (fate > worst) worst = fate;
    }
    return worst == KEPT || (worst == PASSED_ON && may_keep(escape, call));
}

static bool assignment_may_keep(Escape *escape, const Ast *assignment, const Ast *node) {
    const Ast *target = child(assignment, 0);
    bool is_dotted =
        assignment->flags & AST_DOTTED || is_under_macro(escape->review, assignment, ".");
    if (is_dotted && node == target) return may_keep(escape, assignment);
    if (assignment->text) return call_may_keep(escape, assignment, node);
    if (is_dotted) return call_may_keep(escape, node, node);
    return target->kind != AST_INDEX || call_may_keep(escape, target, node) ||
           may_keep(escape, assignment);
}

// Whether the node's value, which is the array or a view of it, may outlive its statement.
static bool may_keep(Escape *escape, const Ast *node) {
    const Ast *parent = parent_of(escape->review, node);
    switch (parent->kind) {
    case AST_BLOCK: return node == LAST(parent->children) && may_keep(escape, parent);
    case AST_FOR:
    case AST_WHILE:
    case AST_INTERPOLATION: return false;
    case AST_IF:
    case AST_MACRO: return may_keep(escape, parent);
    case AST_AND:
    case AST_OR:
        return parent->flags & AST_DOTTED ? call_may_keep(escape, parent, node)
                                          : may_keep(escape, parent);
    case AST_ITERATION: {
        const Ast *loop = parent_of(escape->review, parent);
        return node->kind != AST_NAME || node == child(parent, 0) ||
               (escape->loop &&
                (span_contains(loop->span, escape->loop->span) || binds(loop, node->text)));
    }
    case AST_LET: return parent != escape->scope;
    case AST_FUNCTION:
    case AST_RETURN:
        escape->is_returned = true;
        return parent->kind == AST_FUNCTION && parent != escape->scope;
    case AST_ASSIGN: return assignment_may_keep(escape, parent, node);
    case AST_CALL:
    case AST_INDEX: return call_may_keep(escape, parent, node);
    default: return true;
    }
}

enum { WHOLE = -1 };

static bool is_new(Review *review, const Ast *node, int position, int depth);
static bool calls_give_new(Review *review, const Ast *node, int position, int depth);

static bool is_given_new(Review *review, const Ast *target, int depth) {
    const Ast *parent = parent_of(review, target);
    if (parent->kind == AST_ASSIGN)
        return parent->text ? calls_give_new(review, parent, WHOLE, depth)
                            : is_new(review, child(parent, 1), WHOLE, depth);
    int position = WHOLE;
    EACH (item, parent->children) {
        if (item->kind == AST_SPLAT || item->kind == AST_PARAMETERS) return false;
        if (item == target) position = (int)item_index;
    }
    return is_new(review, child(parent_of(review, parent), 1), position, depth);
}

static const Ast *assignment_of(const Review *review, const Ast *target) {
    const Ast *parent = parent_of(review, target);
    return parent->kind == AST_ASSIGN ? parent : parent_of(review, parent);
}

static const Ast *body_of(const Ast *scope) { return child(scope, scope->kind == AST_FUNCTION); }

// The last assignment before `limit` that runs whenever the scope does, or NULL.
static const Ast *sure_assignment(const Review *review, const Variable *variable, uint32_t limit) {
    const Ast *found = NULL;
    EACH (target, variable->targets) {
        const Ast *assignment = assignment_of(review, target);
        const Ast *block = parent_of(review, assignment);
        if ((block == body_of(variable->scope) || block == variable->scope) && !assignment->text &&
            assignment->span.end <= limit)
            found = assignment;
    }
    return found;
}

// Looks at the mentions from the assignment `first` up to `limit`, but for `exempt`.
static bool is_unshared(Escape *escape, const Variable *variable, const Ast *first, uint32_t limit,
                        const Ast *exempt) {
    Review *review = escape->review;
    if (holds_node(variable->scope, hides_uses)) return false;
    EACH (read, variable->reads) {
        if (read == exempt || read->span.start >= limit) continue;
        if (is_captured(review, read, variable->scope)) return false;
        if ((!first || read->span.start >= first->span.end) && may_keep(escape, read)) return false;
    }
    EACH (target, variable->targets) {
        if (target->span.start >= limit) continue;
        if (is_captured(review, target, variable->scope)) return false;
        if (first && target->span.start < first->span.start) continue;
        const Ast *assignment = assignment_of(review, target);
        if (!is_given_new(review, target, escape->depth) || may_keep(escape, assignment) ||
            (assignment->text && may_keep(escape, target)))
            return false;
    }
    return true;
}

static bool is_new_variable(Review *review, const Ast *name, int depth) {
    const Ast *scope = scope_of(review, name);
    if (!scope || scope->kind != AST_FUNCTION || is_captured(review, name, scope)) return false;
    // Only a function that ends there can give its array away.
    const Ast *outer = parent_of(review, name);
    if (outer->kind == AST_TUPLE) outer = parent_of(review, outer);
    if (outer->kind != AST_RETURN && outer != body_of(scope)) return false;
    Variable variable = variable_in(review, scope, name->text);
    const Ast *first = sure_assignment(review, &variable, name->span.start);
    return first && is_unshared(&(Escape){review, scope, .depth = depth}, &variable, first,
                                UINT32_MAX, name);
}

static bool returns_are_new(Review *review, const Ast *node, int position, int depth) {
    if (node->kind == AST_RETURN) return is_new(review, child(node, 0), position, depth);
    EACH (part, node->children)
        if (!is_function(part) && !returns_are_new(review, part, position, depth)) return false;
    return true;
}

static bool gives_new(Review *review, const Operation *call, int position, int depth) {
    if (is_listed(library_function(call), "vec reshape") && position == WHOLE) {
        const Ast *whole = operand_node(review, call, 1);
        return whole && is_new(review, whole, WHOLE, depth);
    }
    const Ast *function = definition_called(review, call);
    if (!function) return position == WHOLE && makes_new_array(call);
    return depth < DEEPEST && is_new(review, body_of(function), position, depth + 1) &&
           returns_are_new(review, body_of(function), position, depth + 1);
}

// Whether the node's value, or that item of it, is an array that nothing else holds.
static bool is_new(Review *review, const Ast *node, int position, int depth) {
    node = without_macros(node);
    if (node->kind == AST_BLOCK && node->children.count)
        return is_new(review, LAST(node->children), position, depth);
    if (node->kind == AST_RETURN) return is_new(review, child(node, 0), position, depth);
    if (node->kind == AST_NAME) return position == WHOLE && is_new_variable(review, node, depth);
    if (node->kind == AST_TUPLE) {
        EACH (item, node->children)
            if (item->kind == AST_SPLAT || item->kind == AST_PARAMETERS) return false;
        return position != WHOLE && (size_t)position < node->children.count &&
               is_new(review, child(node, (size_t)position), WHOLE, depth);
    }
    if (node->kind == AST_COMPREHENSION || node->kind == AST_VECTOR) return position == WHOLE;
    // The array of `x += y` is new, but `x` holds it.
    return node->kind != AST_ASSIGN && calls_give_new(review, node, position, depth);
}

static bool calls_give_new(Review *review, const Ast *node, int position, int depth) {
    Operations operations = operations_at(review, node);
    size_t count = 0;
    EACH (operation, operations) {
        // Dots and keywords take several calls, of which the last gives the value.
        if (operation->user && node_of(review, operation->user) == node) continue;
        if (!gives_new(review, operation, position, depth)) return false;
        count++;
    }
    return count;
}

static bool is_parameter(const Variable *variable) {
    return variable->scope->kind == AST_FUNCTION &&
           ast_mentions(child(variable->scope, 0), variable->name);
}

bool is_sole_owner(Review *review, const Variable *variable, const Ast *loop) {
    const Ast *scope = variable->scope;
    if (scope->kind != AST_FUNCTION && scope->kind != AST_LET) return false;
    // A loop or a `try` at the top level has variables of its own, which the scope would share.
    for (const Ast *outer = scope; (outer = parent_of(review, outer));)
        if (outer->kind == AST_FOR || outer->kind == AST_WHILE || outer->kind == AST_TRY)
            return false;
    for (const Ast *outer = loop; outer != scope; outer = parent_of(review, outer))
        if (outer->kind == AST_FOR || outer->kind == AST_WHILE) loop = outer;
    const Ast *first = sure_assignment(review, variable, loop->span.start);
    return (first || !is_parameter(variable)) && is_unshared(&(Escape){review, scope, .loop = loop},
                                                             variable, first, loop->span.end, NULL);
}

bool holds_only_new_arrays(Review *review, const Variable *variable) {
    EACH (target, variable->targets)
        if (!is_given_new(review, target, 0)) return false;
    EACH (read, variable->reads) {
        const Ast *parent = parent_of(review, read);
        if (parent->kind != AST_INDEX && parent->kind != AST_ASSIGN && binds(parent, read->text) &&
            parent->kind != AST_BLOCK)
            return false;
    }
    return !is_parameter(variable) && sure_assignment(review, variable, UINT32_MAX);
}

bool is_value_unused(Review *review, const Operation *operation, const Ast *node) {
    const Ast *parent = parent_of(review, node);
    if (!parent) return false;
    switch (parent->kind) {
    case AST_TOPLEVEL:
    case AST_MODULE:
    case AST_FOR: return true;
    case AST_WHILE: return node != child(parent, 0);
    case AST_BLOCK:
        return node != LAST(parent->children) || is_value_unused(review, operation, parent);
    case AST_IF:
    case AST_AND:
    case AST_OR: return node != child(parent, 0) && is_value_unused(review, operation, parent);
    case AST_MACRO:
    case AST_LET: return node == child(parent, 0) && is_value_unused(review, operation, parent);
    case AST_FUNCTION: {
        const Operation *call = operation->caller;
        while (call && call->caller && node_of(review, call) == parent) call = call->caller;
        return call && node_of(review, call) && review->inspection->calls == CALLS_ARE_ALL &&
               is_value_unused(review, call, node_of(review, call));
    }
    default: return false;
    }
}
