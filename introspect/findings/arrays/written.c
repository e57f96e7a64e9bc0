// Joins the operations of an account to the syntax that the user wrote.
#include "core/object/builtin.h"
#include "introspect/findings/arrays/review.h"

static void add_to(Map *lists, const void *key, const Operation *operation) {
    Operations *list = map_get(lists, key);
    if (!list) map_put(lists, key, list = NEW_ARRAY(Operations, 1));
    PUSH(*list, operation);
}

static void note_parents(Review *review, const Ast *node) {
    EACH (part, node->children) {
        map_put(&review->parents, part, node);
        note_parents(review, part);
    }
}

// A file may be long and an inspection short, so only the statement at the span is read.
static void note_statement(Review *review, const Ast *holder, Span span) {
    EACH (part, holder->children) {
        if (!span_contains(part->span, span)) continue;
        bool is_known = map_get(&review->parents, part);
        map_put(&review->parents, part, holder);
        if (part->kind == AST_MODULE || holder->kind == AST_MODULE)
            note_statement(review, part, span);
        else if (!is_known) note_parents(review, part);
    }
}

const Ast *node_at(Review *review, Span span) {
    const Ast *node = syntax_at(span);
    if (node && !parent_of(review, node)) note_statement(review, syntax_of(span.source), span);
    return node;
}

// The inspection lists a loop once, however often it is reached. Its calls have one each.
static void note_loop(Review *review, const Operation *run) {
    if (!run->stage || run->stage->run != run) return;
    StageList *loops = map_get(&review->loops, run->stage->operation);
    if (!loops) map_put(&review->loops, run->stage->operation, loops = NEW_ARRAY(StageList, 1));
    PUSH(*loops, (Stage *)run->stage);
}

Review review_of(Explanation *explanation) {
    Review review = {.explanation = explanation, .inspection = explanation->inspection};
    Map is_listed = {0};
    EACH (operation, review.inspection->operations) {
        const ArrayOperation *kind = operation->record ? operation->record->array_operation : NULL;
        if (kind && kind->kind == ARRAY_ALLOCATE && operation->result->value)
            map_put(&review.allocations, ((Array *)operation->result->value)->storage, operation);
        note_loop(&review, operation);
        if (!is_users_span(operation->span) || !operation->lowered) continue;
        const Operations *twins = map_get(&review.twins, operation->lowered);
        const Ast *node =
            twins ? node_of(&review, twins->items[0]) : node_at(&review, operation->span);
        PUSH(review.written, operation);
        add_to(&review.twins, operation->lowered, operation);
        map_put(&review.nodes, operation, node);
        if (node) add_to(&review.operations, node, operation);
        Source *source = span_written(operation->span).source;
        if (source && !map_get(&is_listed, source)) PUSH(review.sources, source);
        if (source) map_put(&is_listed, source, source);
    }
    return review;
}

const Ast *node_of(const Review *review, const Operation *operation) {
    return map_get(&review->nodes, operation);
}

const Ast *parent_of(const Review *review, const Ast *node) {
    return map_get(&review->parents, node);
}

Operations operations_at(const Review *review, const Ast *node) {
    const Operations *list = node ? map_get(&review->operations, node) : NULL;
    return list ? *list : (Operations){0};
}

StageList loops_of(const Review *review, const Operation *operation) {
    const StageList *loops = map_get(&review->loops, operation);
    return loops ? *loops : (StageList){0};
}

const Operation *last_call_at(const Review *review, const Ast *node, const Operation *caller) {
    Operations operations = operations_at(review, node);
    const Operation *last = NULL;
    EACH (operation, operations)
        if (operation->caller == caller) last = operation;
    return last;
}

static const Ast *positional_argument(const Ast *call, size_t position) {
    for (size_t i = 1; i < call->children.count; i++) {
        const Ast *argument = child(call, i);
        if (argument->kind == AST_SPLAT) return NULL;
        if (argument->kind != AST_KEYWORD && argument->kind != AST_PARAMETERS && !position--)
            return argument;
    }
    return NULL;
}

const Ast *operand_node(Review *review, const Operation *operation, size_t index) {
    if (operation->lowered && operation->lowered->site) {
        Span span = dot_operand_span(operation, index);
        return span.source && operation_calls(operation, "broadcasted") ? node_at(review, span)
                                                                        : NULL;
    }
    const Ast *node = node_of(review, operation);
    if (!node || index < first_argument(operation)) return NULL;
    if (node->kind == AST_CALL) return positional_argument(node, index - first_argument(operation));
    if (node->kind != AST_INDEX && node->kind != AST_ASSIGN) return NULL;
    if (operation_calls(operation, "setindex!") && index > 1) return NULL;
    return index - 1 < node->children.count ? child(node, index - 1) : NULL;
}

const char *operand_text(Review *review, const Operation *operation, size_t index) {
    const Ast *node = operand_node(review, operation, index);
    if (!node) return NULL;
    return format(node->kind == AST_MACRO && span_text(node->span)[strlen(node->text) + 1] != '('
                      ? "(%s)"
                      : "%s",
                  span_text(node->span));
}

bool is_variable(const Ast *node) {
    return node->kind == AST_NAME || (node->kind == AST_FIELD && is_variable(child(node, 0)));
}

const Operation *reader_of(const Review *review, const Operation *operation) {
    const Operation *user = operation->user;
    if (!user || operation_is_dot(operation) || operation->span.source != user->span.source)
        return user;
    const Ast *node = node_of(review, operation), *outer = node_of(review, user);
    if (!node || !outer) return NULL;
    const Ast *parent = parent_of(review, node);
    while (parent && parent != outer && parent->kind == AST_MACRO)
        parent = parent_of(review, parent);
    // A store stands at its target.
    if (operation_calls(user, "setindex!") && outer->kind == AST_INDEX)
        outer = parent_of(review, outer);
    return node == outer || parent == outer ? user : NULL;
}

const Operation *input_of(const Review *review, const Operation *operation, size_t index) {
    const Operation *input = index < operation->call.count ? operation->inputs[index] : NULL;
    return input && reader_of(review, input) == operation ? input : NULL;
}

bool is_plain_macro(const Ast *node) {
    return node->kind == AST_MACRO && node->text && node->children.count &&
           is_listed(node->text, ". view views inbounds simd inline noinline time elapsed printf "
                                 "sprintf propagate_inbounds");
}

const Ast *without_macros(const Ast *node) {
    while (node && is_plain_macro(node) && node->children.count == 1 &&
           is_listed(node->text, ". view views inbounds"))
        node = child(node, 0);
    return node;
}

bool is_under_macro(const Review *review, const Ast *node, const char *name) {
    while ((node = parent_of(review, node)))
        if (node->kind == AST_MACRO && node->text && strcmp(node->text, name) == 0) return true;
    return false;
}

bool is_function(const Ast *node) {
    return node->kind == AST_FUNCTION || node->kind == AST_LAMBDA || node->kind == AST_GENERATOR;
}

const Ast *signature_of(const Ast *function) {
    const Ast *signature = child(function, 0);
    while (signature->kind == AST_WHERE || signature->kind == AST_DECLARATION)
        signature = child(signature, 0);
    return signature->kind == AST_CALL ? signature : NULL;
}

const Ast *definition_called(Review *review, const Operation *operation) {
    const Lambda *lambda = operation->instance ? operation->instance->method->lambda : NULL;
    if (!lambda || lambda->generate || is_made_up(lambda->span)) return NULL;
    const Ast *node = node_at(review, lambda->span);
    if (!node || node->kind != AST_FUNCTION || !signature_of(node)) return NULL;
    for (const Ast *outer = node; (outer = parent_of(review, outer));)
        if (outer->kind == AST_MACRO && !is_plain_macro(outer)) return NULL;
    return node;
}

const Ast *scope_of(const Review *review, const Ast *node) {
    const Ast *scope = NULL;
    while ((node = parent_of(review, node)))
        if (is_function(node) || node->kind == AST_LET) scope = node;
    return scope;
}

bool holds_node(const Ast *tree, NodeTest *test) {
    EACH (part, tree->children)
        if (holds_node(part, test)) return true;
    return test(tree);
}

static bool is_target(const Ast *target, Name name) {
    NameList names = {0};
    ast_collect_targets(target, &names);
    return names_contain(names, name);
}

bool binds(const Ast *tree, Name name) {
    bool assigns =
        tree->kind == AST_ITERATION || (tree->kind == AST_ASSIGN && !(tree->flags & AST_DOTTED));
    if (assigns && is_target(child(tree, 0), name)) return true;
    bool has_parameters = tree->kind == AST_FUNCTION || tree->kind == AST_LAMBDA;
    if (has_parameters && ast_mentions(child(tree, 0), name)) return true;
    bool declares = tree->kind == AST_LET || tree->kind == AST_LOCAL || tree->kind == AST_GLOBAL ||
                    tree->kind == AST_TRY;
    EACH (part, tree->children)
        if ((declares && is_target(part, name)) || binds(part, name)) return true;
    return false;
}

Module *module_of(const Review *review, const Operation *operation) {
    const Method *method = operation->lowered->origin->method;
    if (!method && operation->caller && operation->caller->instance)
        method = operation->caller->instance->method;
    return method ? method->lambda->module : review->inspection->module;
}

bool can_call(const Review *review, const Operation *operation, const char *name) {
    const Ast *statement = node_of(review, operation);
    Module *module = module_of(review, operation);
    if (!statement || !module) return false;
    for (const Ast *outer = statement; outer; outer = parent_of(review, outer))
        if (is_function(outer) || outer->kind == AST_LET || outer->kind == AST_FOR ||
            outer->kind == AST_WHILE || outer->kind == AST_TRY)
            statement = outer;
    if (binds(statement, intern(name))) return false;
    // A global that the script sets later would hide the function, too.
    EACH (other, syntax_of(operation->span.source)->children)
        if (other->kind == AST_ASSIGN && binds(other, intern(name))) return false;
    return binding_peek(module_binding(module, intern(name))) == base_value(name);
}

static bool brings_in(const Ast *statement, const char *name) {
    if (statement->kind != AST_USING) return false;
    if (statement->flags & AST_SELECTIVE)
        return ast_mentions(child(statement, 0), intern("LinearAlgebra")) &&
               ast_mentions(statement, intern(name));
    return ast_mentions(statement, intern("LinearAlgebra"));
}

// dotlens has these names in Base, but Julia needs the `using`.
bool can_call_linear_algebra(const Review *review, const Operation *operation, const char *name) {
    const Ast *block = node_of(review, operation);
    if (!can_call(review, operation, name)) return false;
    for (const Ast *outer; (outer = parent_of(review, block)) && outer->kind != AST_MODULE;)
        block = outer;
    EACH (statement, block->children)
        if (statement->span.start < operation->span.start && brings_in(statement, name))
            return true;
    return false;
}
