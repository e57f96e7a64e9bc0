// Macros that print, measure and test. Each hands its values and its text to macros.jl.
#include "core/expand/internal.h"
#include "core/object/builtin.h"

static Ast *text_of(const Ast *node) { return ast_string(ast_unparse(node)); }

static Ast *place_of(const Ast *call) {
    Span span = call->span;
    return ast_string(span.source ? format("%s:%d", span_file(span), span_line(span)) : "none");
}

static Ast *base_call(const char *name, AstList arguments) {
    return ast_node(AST_CALL, ast_join(ASTS(ast_base(name)), arguments));
}

static bool is_option(const Ast *node) {
    return node->kind == AST_ASSIGN && !node->text && child(node, 0)->kind == AST_NAME;
}

static bool is_macro(const Ast *call, const char *name) { return strcmp(call->text, name) == 0; }

static Ast *expand_show(Ast *call, Module *module) {
    (void)module;
    Ast *block = NODE(AST_BLOCK, ast_empty());
    EACH (item, call->children) PUSH(block->children, BASE_CALL("show_named", text_of(item), item));
    return block;
}

static Ast *expand_assert(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, SIZE_MAX);
    Ast *message =
        call->children.count > 1 ? BASE_CALL("string", child(call, 1)) : text_of(child(call, 0));
    return NODE(AST_IF, child(call, 0), ast_empty(),
                BASE_CALL("throw", BASE_CALL("AssertionError", message)));
}

static Ast *expand_printf(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, SIZE_MAX);
    return base_call(is_macro(call, "printf") ? "print_formatted" : "formatted", call->children);
}

static Ast *as_count(Ast *call) {
    return BASE_CALL("typeassert", call, ast_value(&types.int64->header));
}

static Ast *read_clock(void) {
    return as_count(BASE_CALL("clock_nanoseconds", ast_value(box_bool(true))));
}

// The code is an argument, so it runs in the caller's scope. Only builtins run between the two
// readings, so that loading the prelude's part is not measured.
static Ast *expand_measure(Ast *call, Module *module) {
    (void)module;
    bool is_time = is_macro(call, "time");
    expect_macro_arguments(call, 1, is_time ? 2 : 1);
    Ast *bytes = as_count(NODE(AST_CALL, ast_base("allocated_bytes")));
    Ast *code = NODE(AST_BLOCK, LAST(call->children));
    if (is_macro(call, "allocated")) return BASE_CALL("bytes_between", bytes, code, bytes);
    if (!is_time) return BASE_CALL("seconds_between", read_clock(), code, read_clock());
    Ast *label = call->children.count > 1 ? child(call, 0) : ast_empty();
    return BASE_CALL("report_time", label, read_clock(), bytes, code, bytes, read_clock());
}

static Ast *expand_log(Ast *call, Module *module) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    if (is_macro(call, "debug")) return NODE(AST_BLOCK, ast_empty());
    Ast *message = BASE_CALL("log_message", ast_symbol(call->text), ast_value(&module->header),
                             place_of(call), child(call, 0));
    for (size_t i = 1; i < call->children.count; i++) {
        Ast *item = child(call, i);
        bool is_named = is_option(item);
        PUSH(message->children, NODE(AST_TUPLE, text_of(is_named ? child(item, 0) : item),
                                     is_named ? child(item, 1) : item));
    }
    return message;
}

// The value of `code`, or a `Threw` that holds its exception.
static Ast *outcome_of(Ast *code) {
    Ast *exception = ast_name(hidden_name());
    return NODE(AST_TRY, code, exception, BASE_CALL("Threw", exception), ast_empty(), ast_empty());
}

static bool is_comparison(const Ast *node) {
    static const char operators[] = " == != === !== < <= > >= ≈ ≉ ≠ ≤ ≥ in ∈ isa <: ";
    return node->kind == AST_CALL && node->children.count == 3 &&
           (node->flags & (AST_OPERATOR | AST_DOTTED)) == AST_OPERATOR &&
           child(node, 0)->kind == AST_NAME &&
           strstr(operators, format(" %s ", child(node, 0)->text));
}

// `@test a ≈ b atol = 1` passes its options to the call, and keeps the operands for the report.
static Ast *tested_code(Ast *code, AstList keywords) {
    if (is_comparison(code))
        code = BASE_CALL("compared", child(code, 0), ast_symbol(child(code, 0)->text),
                         child(code, 1), child(code, 2));
    if (!keywords.count) return code;
    if (code->kind != AST_CALL) raise_syntax(code, "only a call can take the options of `@test`");
    code = ast_copy(code);
    code->children = ast_join(code->children, keywords);
    return code;
}

static Ast *expand_test(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, SIZE_MAX);
    Ast *is_broken = ast_value(box_bool(is_macro(call, "test_broken")));
    Ast *is_skipped = ast_value(box_bool(is_macro(call, "test_skip")));
    AstList keywords = {0};
    for (size_t i = 1; i < call->children.count; i++) {
        Ast *option = child(call, i);
        if (!is_option(option)) raise_syntax(option, "expected an option such as `atol = 1e-9`");
        if (ast_is_name(child(option, 0), "broken")) is_broken = child(option, 1);
        else if (ast_is_name(child(option, 0), "skip")) is_skipped = child(option, 1);
        else PUSH(keywords, ast_node(AST_KEYWORD, option->children));
    }
    Ast *text = text_of(child(call, 0));
    Ast *outcome = outcome_of(tested_code(child(call, 0), keywords));
    return NODE(AST_IF, is_skipped, BASE_CALL("skip_test", text),
                BASE_CALL("judge_test", outcome, is_broken, text, place_of(call)));
}

static Ast *expand_test_throws(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 2, 2);
    return BASE_CALL("judge_throw", child(call, 0), outcome_of(child(call, 1)),
                     text_of(child(call, 1)), place_of(call));
}

static Ast *expand_testset(Ast *call, Module *module) {
    (void)module;
    expect_macro_arguments(call, 1, SIZE_MAX);
    Ast *name = ast_string("test set");
    Ast *is_verbose = ast_value(box_bool(false));
    for (size_t i = 0; i + 1 < call->children.count; i++) {
        Ast *item = child(call, i);
        if (!is_option(item)) name = item;
        else if (ast_is_name(child(item, 0), "verbose")) is_verbose = child(item, 1);
    }
    Ast *code = LAST(call->children);
    Ast *body = NODE(AST_LET, code->kind == AST_FOR ? child(code, 0) : code);
    Ast *set = ast_name(hidden_name());
    Ast *exception = ast_name(hidden_name());
    // The set is closed even if the body leaves by `continue` or `return`.
    Ast *guarded =
        NODE(AST_TRY, body, exception, BASE_CALL("record_escape", exception, place_of(call)),
             ast_empty(), BASE_CALL("close_test_set", set));
    Ast *run = NODE(AST_LET, NODE(AST_BLOCK, guarded, set),
                    NODE(AST_ASSIGN, set, BASE_CALL("open_test_set", name, is_verbose)));
    if (code->kind != AST_FOR) return run;
    Ast *loop = ast_copy(code);
    loop->children.items[0] = run;
    return loop;
}

static Ast *expand_inferred(Ast *call, Module *module) {
    expect_macro_arguments(call, 1, 2);
    Ast *allowed = call->children.count > 1 ? child(call, 0) : ast_value(&types.bottom->header);
    Ast *code = expand_macros(LAST(call->children), module);
    if (code->kind == AST_INDEX) code = base_call("getindex", code->children);
    if (code->kind != AST_CALL) raise_syntax(call, "`@inferred` needs a call");
    AstList arguments = code->children;
    if (code->flags & AST_DOTTED) arguments = ast_join(ASTS(ast_base("broadcast")), arguments);
    return base_call("check_inferred", ast_join(ASTS(allowed), arguments));
}

// With an argument, it puts the count back to that.
BUILTIN(allocated_bytes) {
    if (count) program_bytes = (uint64_t)expect_int(arguments[0]);
    return box_int((int64_t)program_bytes);
}

void define_reporting_macros(void) {
    static const BuiltinSpec counter = {"allocated_bytes", allocated_bytes, 0, 1, BUILTIN_DISCREET};
    builtins_define(&counter, 1);
    static const struct {
        const char *name;
        Expander *expander;
    } macros[] = {
        {"show", expand_show},
        {"assert", expand_assert},
        {"printf", expand_printf},
        {"sprintf", expand_printf},
        {"time", expand_measure},
        {"elapsed", expand_measure},
        {"allocated", expand_measure},
        {"debug", expand_log},
        {"info", expand_log},
        {"warn", expand_log},
        {"error", expand_log},
        {"test", expand_test},
        {"test_broken", expand_test},
        {"test_skip", expand_test},
        {"test_throws", expand_test_throws},
        {"testset", expand_testset},
    };
    for (size_t i = 0; i < COUNT(macros); i++) macro_define(macros[i].name, macros[i].expander);
    macro_define_late("inferred", expand_inferred);
}
