// The front end: the shape of trees, errors, limits, and when input is complete.
#include "core/syntax/parse.h"
#include "tests/unit/round_trip.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(syntax, .init = memory_initialize);

typedef struct {
    const char *text, *expected;
} Case;

static Ast *parse_text(const char *text, SyntaxError *error) {
    return parse(source_new("test", text, strlen(text)), error);
}

static Ast *parse_valid(const char *text) {
    SyntaxError error;
    Ast *top = parse_text(text, &error);
    cr_assert_null(error.message, "%.200s: %s", text, error.message);
    return top;
}

static const char *error_of(const char *text) {
    SyntaxError error;
    parse_text(text, &error);
    return error.message
               ? format("%d:%d %s", span_line(error.span), span_column(error.span), error.message)
               : "";
}

static const Case trees[] = {
    {"a + b + c * d", "(call + a b (call * c d))"},
    {"a .+ b .+ c", "(call. + (call. + a b) c)"},
    {"-2^2", "(call - (call ^ 2 2))"},
    {"-2x^-1", "(call * -2 (call ^ x -1))"},
    {"1/2x", "(call / 1 (call * 2 x))"},
    {"2^3x", "(call ^ 2 (call * 3 x))"},
    {"x'x", "(call * (call ' x) x)"},
    {"√2x", "(call * (call √ 2) x)"},
    {"a!=b", "(call != a b)"},
    {"1:2:n+1", "(call : 1 2 (call + n 1))"},
    {"0 .< x .<= 1", "(comparison 0 .< x .<= 1)"},
    {"a ? b : c ? 1 : 2:3", "(if a b (if c 1 (call : 2 3)))"},
    {"a .&& b || c", "(or (and. a b) c)"},
    {"x .+= 1", "(assign.:+ x 1)"},
    {"a, b = b, a", "(assign (tuple a b) (tuple b a))"},
    {"a, = t", "(assign (tuple a) t)"},
    {"f.(x, y...; k=1)", "(call. f x (splat y) (parameters (keyword k 1)))"},
    {"map(.+, -, :)", "(call map .+ - :)"},
    {"-(a, b)", "(call - a b)"},
    {"(.+)(a, b)", "(call. + a b)"},
    {"Base.:(==)(a)", "(call (field Base ==) a)"},
    {"[1 -2]", "(concatenation:0 _ 1 -2)"},
    {"[1 - 2]", "(vector (call - 1 2))"},
    {"[f (x) a' 'b']", "(concatenation:0 _ f x (call ' a) 'b')"},
    {"[1 2\n 3 4\n]", "(concatenation:1 _ (concatenation:0 _ 1 2) (concatenation:0 _ 3 4))"},
    {"T[1; 2;;; 3]", "(concatenation:3 T (concatenation:1 _ 1 2) 3)"},
    {"[1,\n 2,\n]", "(vector 1 2)"},
    {"a[begin:f(end), :]", "(index a (call : begin (call f end)) :)"},
    {"[i for i in a, j = b if c]",
     "(comprehension _ (generator i (clause c (iteration i a) (iteration j b))))"},
    {"(; a, b) = (a=1,)", "(assign (tuple (parameters a b)) (tuple (keyword a 1)))"},
    {"a, (b = 1)", "(tuple a (keyword b 1))"},
    {"for outer $i in a end", "(for (block) (iteration (dollar i) a))"},
    {"\"\"\"\n   a\\\n b\"\"\"", "\"ab\""},
    {"a.`b`", "(form:. a (macro:cmd \"b\"))"},
    {"(;;) -> a", "(lambda (tuple) (block a))"},
    {"(a; b)", "(block a b)"},
    {"(x; k=1) -> x", "(lambda (tuple x (parameters (keyword k 1))) (block x))"},
    {"f(a) do x, y\n x end", "(call f (lambda (tuple x y) (block x)) a)"},
    {"f(x)::A where T = 1", "(function (declaration (call f x) (where A T)) (block 1))"},
    {"function f(::T)::T where T<:R 1 end",
     "(function (where (declaration (call f (declaration _ T)) T) (call <: T R)) (block 1))"},
    {"function f end", "(function f _)"},
    {"if a b elseif c else d end", "(if a (block b) (if c (block) (block d)))"},
    {"for i in a, j ∈ b; break end", "(for (block (break)) (iteration i a) (iteration j b))"},
    {"let a = 1, b\n a end", "(let (block a) (assign a 1) b)"},
    {"try a catch e b finally c end", "(try (block a) e (block b) _ (block c))"},
    {"try a catch; e end", "(try (block a) _ (block e) _ _)"},
    {"a && return", "(and a (return _))"},
    {"mutable struct A{T} <: B x::T end",
     "(struct:mutable (call <: (curly A T) B) (block (declaration x T)))"},
    {"import ..A.B: +, c as d", "(import:selective (path:2 A B) (path +) (path:d c))"},
    {"@. y = $f(x) -1", "(macro:. (assign y (call (dollar f) x)) -1)"},
    {"a ? Base.@m k=1 x : @n(y, z)", "(if a (macro:m (assign k 1) x) (macro:n y z))"},
    {"\"doc\"\nf(x) = 1", "(documented \"doc\" (function (call f x) (block 1)))"},
    {"\"a$b$(c)\\t\\u00e9\"", "(interpolation \"a\" b c \"\\té\")"},
    {"\"\"\"\n  a\n   b\n  \"\"\"", "\"a\\n b\\n\""},
    {"0x100, 0b1, 0o400, 1_000, 1f3, .5, 5., 1e-7",
     "(tuple 0x0100 0x01 0x0100 1000 1000.0f0 0.5 5.0 1.0e-7)"},
    {"-9223372036854775808", "-9223372036854775808"},
    {"9223372036854775808", "(macro:int128_str \"9223372036854775808\")"},
    {"0x1_0000_0000_0000_0000", "(macro:uint128_str \"0x10000000000000000\")"},
    {"macro m(x) :($x + 1) end",
     "(macro_definition (call m x) (block (quote (call + (dollar x) 1))))"},
    {"macro m end", "(macro_definition m _)"},
    {"quote a.$b($(c...)) end", "(quote (block (call (field a (dollar b)) (dollar (splat c)))))"},
    {"x[:3.0]", "(index x 3.0)"},
    {"function -(x)::T -x end", "(function (declaration (call - x) T) (block (call - x)))"},
    {"function $f end", "(function (dollar f) _)"},
    {"f() do x x end", "(call f (lambda (tuple x) (block x)))"},
    {"try a catch $e b end", "(try (block a) (dollar e) (block b) _ _)"},
    {"r\"$\\d\"i", "(macro:r_str \"\\$\\\\d\" \"i\")"},
    {"A.b`c`", "(macro:b_cmd \"c\")"},
    {"@m(a; k=1) do; end", "(macro:m (lambda (tuple) (block)) (parameters (keyword k 1)) a)"},
    {"@A.m{a, b}.c", "(field (macro:m (form:braces a b)) c)"},
    {"@doc a\nb", "(macro:doc a b)"},
    {"var\"a b\" = &c", "(assign a b (form:& c))"},
    {"[a, b -c]", "(vector a (call - b c))"},
    {"{a b; c}", "(form:bracescat (concatenation:0 _ a b) c)"},
    {"using $M: @m, $(f(x))",
     "(using:selective (path (dollar M)) (path @m) (path (dollar (call f x))))"},
    {"global const x = 1", "(const (global (assign x 1)))"},
    {"public a, @b", "(form:public a @b)"},
    {"primitive type P 8 end", "(form:primitive P 8)"},
};

Test(syntax, trees) {
    for (const Case *c = trees; c < trees + COUNT(trees); c++) {
        const char *dump = ast_dump(parse_valid(c->text));
        cr_expect_str_eq(dump, format("(toplevel %s)", c->expected), "%s gave %s", c->text, dump);
    }
}

Test(syntax, encoding_keeps_the_tree) {
    for (const Case *c = trees; c < trees + COUNT(trees); c++) {
        Ast *tree = parse_valid(c->text);
        Text bytes = {0};
        ast_encode(&bytes, tree);
        Ast *copy = ast_decode(bytes.bytes, tree->span.source);
        cr_expect_str_eq(ast_dump(copy), ast_dump(tree));
        cr_expect_str_eq(span_text(LAST(copy->children)->span),
                         span_text(LAST(tree->children)->span));
    }
}

Test(syntax, a_tree_comes_back_from_its_form) {
    for (const Case *c = trees; c < trees + COUNT(trees); c++) {
        const char *fault = round_trip_fault(LAST(parse_valid(c->text)->children), ast_to_form);
        cr_expect_null(fault, "%s: %s", c->text, fault);
    }
}

static Form *changed_call(void) {
    Form *form = ast_to_form(LAST(parse_valid("first .+ g(second)")->children));
    form_insert(form, 3, FORM("call", form_symbol("h"), form_symbol("#12#t")));
    return form;
}

Test(syntax, the_unchanged_parts_of_a_form_keep_their_spans) {
    const Ast *call = ast_from_form(changed_call());
    const char *const texts[] = {".+", "first", "g(second)", ""};
    cr_expect_str_eq(span_text(call->span), "first .+ g(second)");
    EACH (child, call->children) cr_expect_str_eq(span_text(child->span), texts[child_index]);
}

Test(syntax, made_code_gets_the_spans_of_its_printed_text) {
    Form *sum = FORM("call", form_symbol(".-"), changed_call(),
                     FORM("call", form_symbol("+"), form_symbol("a"), form_symbol("b")));
    Source *source = NEW(Source, .name = "made");
    const Ast *tree = ast_with_spans(ast_from_form(sum), source);
    cr_expect_str_eq(source->text, ".+(first, g(second), h(t)) .- (a + b)");
    const char *const texts[] = {".-", "first .+ g(second)", "a + b"};
    EACH (child, tree->children) cr_expect_str_eq(span_text(child->span), texts[child_index]);
    const Ast *added = LAST(tree->children.items[1]->children);
    cr_expect_str_eq(span_text(added->span), "h(t)");
    cr_expect_str_eq(span_text(LAST(added->children)->span), "t");
}

Test(syntax, malformed_forms_stay_forms) {
    static const char *const heads[] = {"call",     ".",         "if",     "for", "let",
                                        "try",      "=",         "ncat",   "do",  "flatten",
                                        "function", "macrocall", "struct", "row", "'"};
    for (size_t i = 0; i < COUNT(heads); i++) {
        Form *form = form_of(heads[i], NULL, 0);
        cr_expect_str_eq(ast_dump(ast_from_form(form)), format("(form:%s)", heads[i]));
    }
}

Test(syntax, an_escape_may_stand_around_any_part) {
    Form *iteration = FORM("escape", FORM("=", form_symbol("i"), form_symbol("a")));
    cr_expect_str_eq(ast_dump(ast_from_form(FORM("for", iteration, form_symbol("b")))),
                     "(for b (iteration (form:escape i) (form:escape a)))");
    Form *signature = FORM("escape", FORM("call", form_symbol("f")));
    cr_expect_str_eq(ast_dump(ast_from_form(FORM("=", signature, form_symbol("b")))),
                     "(function (form:escape (call f)) b)");
}

Test(syntax, prints_as_julia_does) {
    static const Case cases[] = {
        {"a-b-c*d", "(a - b) - c * d"},   {"2*x+x^-2", "2x + x ^ -2"},
        {"(-1)^n", "(-1) ^ n"},           {"!f(x;k=1)", "!(f(x; k = 1))"},
        {"x[1][2:end]", "(x[1])[2:end]"}, {"[1 2;3 4]'", "([1 2; 3 4])'"},
        {"a&&b&&c", "a && (b && c)"},     {"sum(x for x in y)", "sum((x for x = y))"},
    };
    for (const Case *c = cases; c < cases + COUNT(cases); c++)
        cr_expect_str_eq(ast_unparse(LAST(parse_valid(c->text)->children)), c->expected);
}

Test(syntax, text_as_people_save_it_parses_as_clean_text) {
    static const Case cases[] = {
        {"\ufeff#!/bin/dotlens\r\nif\ta\r\n[1\r\n2]\r\nend\r\n", "if a; [1; 2] end"},
        {"\"\"\"\r\n a\r\n b\"\"\"", "\"a\\nb\""},
        {"x = :.\r\ny = :$\r\n", "x = :.\ny = :$"},
        {"[1\u00a0−2e−3] .− x", "[1 -2e-3] .- x"},
        {"cafe\u0301 =\u0338 'e\u0301' + \u00b5", "café ≠ 'é' + \u03bc"},
        {"a #= x #= y =#\n =# + b", "a + b"},
    };
    for (const Case *c = cases; c < cases + COUNT(cases); c++)
        cr_expect_str_eq(ast_dump(parse_valid(c->text)), ast_dump(parse_valid(c->expected)));
}

Test(syntax, errors_name_the_place_and_the_cause) {
    static const Case cases[] = {
        {"x ** 2", "1:3 `**` is not an operator"},
        {"a ~= b", "1:3 `~=` is not an operator"},
        {"x = “a”", "1:5 this is a curly quote"},
        {"1\n\"caf\xe9\"", "2:5 the text is not UTF-8"},
        {"f(1,\n2", "1:2 this `(` has no matching `)`"},
        {"if a\nf(1\nend", "3:1 expected `)`, found `end`"},
        {"x .+ 1)", "1:7 this `)` closes nothing"},
        {"x +", "1:3 the input ends"},
        {"f (x)", "1:3 unexpected `(`: to call"},
        {"a b", "1:3 unexpected `b`"},
        {"1.+x", "1:1 the dot could belong"},
        {"[1, 2 3]", "1:7 expected a comma"},
        {"a ? b:c", "1:6 `?` and `:` need spaces"},
        {"'ab'", "1:1 single quotes hold one character"},
        {"\"\\q\"", "1:2 this is not a valid escape"},
        {"1e999", "1:1 this number is too large"},
        {"for i 1:3 end", "1:5 expected `in`"},
    };
    for (const Case *c = cases; c < cases + COUNT(cases); c++)
        cr_expect(strncmp(error_of(c->text), c->expected, strlen(c->expected)) == 0, "%s gave %s",
                  c->text, error_of(c->text));
}

Test(syntax, lines_before_an_error_are_kept) {
    SyntaxError error;
    Ast *top = parse_text("a; b\nc;\nd; )", &error);
    cr_assert_not_null(error.message);
    cr_assert_eq(top->children.count, 3);
    cr_expect_eq(top->children.items[0]->flags, AST_SILENCED);
    cr_expect_eq(top->children.items[1]->flags, AST_ENDS_LINE);
    cr_expect_eq(top->children.items[2]->flags, AST_SILENCED | AST_ENDS_LINE);
}

Test(syntax, spans_take_in_the_parentheses_of_children) {
    Ast *product = LAST(parse_valid(" (a + b) * (c) ")->children);
    cr_expect_str_eq(span_text(product->span), "(a + b) * (c)");
    cr_expect_str_eq(span_text(product->children.items[1]->span), "a + b");
}

static const char *nest(const char *open, const char *close, size_t depth) {
    Text text = {0};
    text_repeat(&text, open, depth);
    text_append(&text, "x");
    text_repeat(&text, close, depth);
    return text.bytes;
}

Test(syntax, nesting_is_limited) {
    static const char *const forms[][2] = {
        {"(", ")"},      {"[", "]"}, {"if a ", " end"}, {"x - ", ""},    {"x ^ ", ""},
        {"- ", ""},      {"", "'"},  {"x -> ", ""},     {"@m ", ""},     {"a ? b : ", ""},
        {"\"$(", ")\""}, {"$", ""},  {"", "::T"},       {"", " where T"}};
    for (size_t i = 0; i < COUNT(forms); i++) {
        if (*forms[i][0] != '"') parse_valid(nest(forms[i][0], forms[i][1], 1999));
        cr_expect_not_null(
            strstr(error_of(nest(forms[i][0], forms[i][1], 70000)), "limit of 2,000"), "%s",
            forms[i][0]);
    }
}

Test(syntax, size_is_limited_and_length_is_not) {
    cr_expect_eq(
        LAST(parse_valid(format("[%s]", nest("1, ", "", 100000)))->children)->children.count,
        100001);
    cr_expect_not_null(strstr(error_of(nest(" ", "", 16 << 20)), "16 MiB"));
}

// Each case is complete at its last line, and at no earlier one.
Test(syntax, completeness) {
    static const char *const cases[] = {
        "\n",
        "x +\n\n1\n",
        "f(1,\n2\n)\n",
        "if a\nb[end]\nend\n",
        "\"a\n$(\n1)\"\n",
        "#=\n=#\n",
        "a ?\nb :\nc\n",
        "f = +\n",
        "[x for x in y\nif x]\n",
        "using A: b,\nc\n",
        "x)\n",
        ":end, a.end, '('\n",
        "function f()\n“a” ** 2)\nend\n",
        "@m a,\nb\n",
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        Lexer *lexer = lexer_new();
        Text input = {0};
        for (const char *at = cases[i]; *at; at++) {
            text_append_bytes(&input, at, 1);
            if (*at == '\n')
                cr_expect_eq(input_is_complete(lexer, &input), !at[1], "%s", input.bytes);
        }
    }
}

// Random runs of tokens give a tree that prints and comes back from its form, or an error inside
// the source.
Test(syntax, token_soup) {
    static const char *const words[] = {
        "x",      "1",       " ",         " ",       "(",      ")",       "(",       ")",    "[",
        "]",      "{",       "}",         ",",       ";",      "\n",      "-",       ".+",   "=",
        "->",     "::",      ":",         "'",       "\"",     "$",       ".",       "...",  " ? ",
        " : ",    "@m",      " end",      " for ",   " in ",   " if ",    " where ", " do ", "let ",
        "try ",   " catch ", "function ", "return ", "const ", "using ",  "struct ", "<:",   "^",
        "quote ", "macro ",  "var\"x\"",  "r\"a\"",  "&",      "global ", "export ", " as ", "\\",
        "#",      "\xff",    "−"};
    uint64_t state = 1;
    int valid = 0;
    for (int round = 0; round < 100000; round++) {
        Text text = {0};
        for (int i = 0; i <= round % 9; i++) {
            state = (state * 6364136223846793005U) + 1442695040888963407U;
            text_append(&text, words[(state >> 33) % COUNT(words)]);
        }
        SyntaxError error;
        Ast *top = parse_text(text.bytes, &error);
        valid += !error.message && top->children.count;
        EACH (statement, top->children) {
            const char *fault = round_trip_fault(statement, ast_to_form);
            if (fault || !*ast_unparse(statement)) cr_expect_fail("%s: %s", text.bytes, fault);
        }
        if (error.span.start > error.span.end || error.span.end > text.length)
            cr_assert_fail("%s", text.bytes);
    }
    cr_expect_gt(valid, 1000);
}
