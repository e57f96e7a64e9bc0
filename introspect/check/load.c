// Takes a file's statements one by one. A definition is performed, and the rest is only followed.
#include "core/expand/nodes.h"
#include "core/lower/lower.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"
#include "introspect/check/worker.h"

static Worker *worker;

typedef struct {
    Ast *code;
    Module *module;
    Value *value;
} Statement;

static bool is_evaluator(const Ast *callee) {
    if (callee->kind == AST_FIELD) callee = child(callee, 1);
    return ast_is_name(callee, "include") || ast_is_name(callee, "eval") ||
           ast_is_name(callee, "include_string") ||
           (callee->kind == AST_VALUE && callee->value == base_value("eval"));
}

// In a scope of its own, a function is a local variable.
static bool defines(const Ast *node, bool is_global) {
    check_stack();
    switch (node->kind) {
    case AST_STRUCT:
    case AST_ABSTRACT:
    case AST_MODULE:
    case AST_USING:
    case AST_IMPORT:
    case AST_EXPORT:
    case AST_CONST:
    case AST_MACRO_DEFINITION:
    case AST_TOPLEVEL: return true;
    case AST_FUNCTION: return is_global;
    case AST_LAMBDA: return false;
    case AST_GLOBAL: is_global = true; break;
    case AST_FOR:
    case AST_WHILE:
    case AST_LET:
    case AST_TRY: is_global = false; break;
    default: break;
    }
    if (node->kind == AST_CALL && is_evaluator(child(node, 0))) return true;
    EACH (part, node->children)
        if (defines(part, is_global)) return true;
    return false;
}

static bool makes_calls(const Ast *node) {
    bool has_call = (node->kind == AST_CALL && !(node->flags & AST_OPERATOR)) ||
                    node->flags & AST_DOTTED || node->kind == AST_GENERATOR;
    EACH (part, node->children) has_call = has_call || makes_calls(part);
    return has_call;
}

static void expand(void *context) {
    Statement *taken = context;
    taken->code = expand_macros(taken->code, taken->module);
}

static void perform(void *context) {
    Statement *taken = context;
    taken->value = evaluate(taken->code, taken->module, SCOPE_FILE);
}

// `max = 3` makes a new global, which hides the function of Base.
static void declare_global(Instruction *instruction, void *context) {
    (void)context;
    Binding *binding = instruction->op == IR_SET_GLOBAL ? instruction->binding : NULL;
    if (!binding || binding->is_imported || binding->load) return;
    binding->import = NULL;
    binding->is_declared = true;
}

// Macros and definitions may need a global, but they must not run on a stand-in.
static void publish_global(Instruction *instruction, void *context) {
    (void)context;
    if (instruction->op != IR_SET_GLOBAL || binding_resolve(instruction->binding)->is_constant)
        return;
    Value *value = foreseen_global(worker->foresight, instruction->binding);
    instruction->binding->value = value && !holds_hollow(value) ? value : NULL;
}

static void follow(void *context) {
    const Statement *taken = context;
    Inspection *script = worker->script;
    size_t operations = script->operations.count, gaps = script->unchecked.count;
    const IrFunction *code = lower_statement(taken->code, taken->module, SCOPE_FILE);
    ir_walk(code->body, declare_global, NULL);
    add_step(worker, (TopStep){span_written(taken->code->span), .code = code});
    follow_root(script, account_of_statement(code, worker->foresight), NULL);
    cover(worker, script, operations, gaps);
    ir_walk(code->body, publish_global, NULL);
}

static bool succeeds(void (*work)(void *context), Statement *taken, Span place) {
    const char *failure = attempt_in_time(work, taken);
    if (failure) leave_unchecked(worker, place, failure);
    return !failure;
}

static bool is_large(const Value *value) {
    enum { MOST_MADE = 10000 };
    return value && type_is_array(value->type) && ((const Array *)value)->length > MOST_MADE;
}

// Types and macros are made from constants, so one gets its true value if that is quick to have.
static void take_constant(Statement taken, Span place) {
    Statement assignment = {child(taken.code, 0), taken.module, NULL};
    NameList names = {0};
    if (assignment.code->kind == AST_ASSIGN) ast_collect_targets(child(assignment.code, 0), &names);
    EACH (name, names)
        if (module_binding(taken.module, name)->is_constant) names.count = 0;
    bool is_followed =
        names.count && !defines(assignment.code, true) && !attempt_limited(follow, &assignment);
    bool is_costly = false;
    EACH (name, names) {
        Binding *binding = module_binding(taken.module, name);
        is_costly |= is_large(foreseen_global(worker->foresight, binding));
        add_step(worker, (TopStep){place, .constant = binding});
        foresee_constant_global(worker->foresight, binding);
        binding->value = NULL;
    }
    const char *failure = is_costly ? NULL : attempt_limited(perform, &taken);
    if (failure && !is_followed) leave_unchecked(worker, place, failure);
}

static void take_expanded(Statement taken, Span place);

// A condition that cannot be decided is taken to hold.
static void take_branch(Statement taken, Span place) {
    Statement condition = {child(taken.code, 0), taken.module, NULL};
    bool holds =
        attempt_limited(perform, &condition) || !values_identical(condition.value, box_bool(false));
    take_expanded((Statement){child(taken.code, holds ? 1 : 2), taken.module, NULL}, place);
}

static bool has_locals(const Ast *block) {
    EACH (part, block->children)
        if (part->kind == AST_LOCAL) return true;
    return false;
}

static void take_expanded(Statement taken, Span place) {
    Ast *node = taken.code;
    if (node->span.source && !is_made_up(node->span)) place = node->span;
    world_enter(latest_world);
    worker->defines_module |= node->kind == AST_MODULE;
    if (node->kind == AST_ASSIGN && child(node, 0)->kind == AST_DECLARATION)
        attempt_limited(perform,
                        &(Statement){NODE(AST_GLOBAL, child(node, 0)), taken.module, NULL});
    if (!defines(node, true)) {
        // A list of names, say, for a loop of `@eval`.
        if (succeeds(follow, &taken, place) && node->kind == AST_ASSIGN &&
            child(node, 0)->kind == AST_NAME && !makes_calls(node))
            attempt_limited(perform, &taken);
    } else if (node->kind == AST_BLOCK && !has_locals(node)) {
        EACH (part, node->children) take_expanded((Statement){part, taken.module, NULL}, place);
    } else if (node->kind == AST_IF) {
        take_branch(taken, place);
    } else if (node->kind == AST_CONST) {
        take_constant(taken, place);
    } else {
        succeeds(perform, &taken, place);
    }
}

static Name place_key(Span place) {
    return intern(format("%s %u", real_path(place.source->name), place.start));
}

const TakenStatement *taken_statement(const Worker *loaded, const Ast *statement) {
    return map_get(&loaded->taken, place_key(statement->span));
}

static Value *take_statement(Ast *statement, Module *module, ScopeRule rule) {
    (void)rule;
    Span place = span_written(statement->span);
    TakenStatement *record = NEW(TakenStatement, module, worker->steps.count, worker->steps.count);
    if (loaded_file(worker, statement->span.source)) {
        // Files may include each other.
        const TakenStatement *earlier = taken_statement(worker, statement);
        if (earlier && earlier->module == module) return nothing_value;
        map_put(&worker->taken, place_key(place), record);
    }
    Statement taken = {statement, module, NULL};
    if (succeeds(expand, &taken, place)) take_expanded(taken, place);
    record->end_step = worker->steps.count;
    return nothing_value;
}

static void note_method(Method *method) { PUSH(worker->methods, method); }

static void load(Worker *loading, void (*work)(void *context), void *context) {
    worker = loading;
    statement_handler = take_statement;
    keeps_loops_of_unknown_macros = true;
    on_method_added = note_method;
    // A syntax error is reported where the file is parsed for its array expressions.
    attempt_limited(work, context);
    on_method_added = NULL;
}

static void take_file(void *source) { evaluate_source(source, main_module); }

void load_file(Worker *loading, Source *source) { load(loading, take_file, source); }

static void take_one(void *context) {
    const Statement *taken = context;
    evaluate_part(taken->code, taken->module);
}

void load_statement(Worker *loading, Ast *statement, Module *module) {
    load(loading, take_one, &(Statement){statement, module, NULL});
}
