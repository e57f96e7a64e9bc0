// Changes a program by whole expressions, since few changes to its bytes get past the parser.
#include "core/lower/lower.h"
#include "core/syntax/parse.h"
#include "tests/fuzz/target.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t capacity);

// clang-format off
static const char *const values[] = {
    "0", "1", "-1", "2", "3", "33", "65", "1000", "typemax(Int)", "typemin(Int)", "2^32", "0xff",
    "Int8(-128)", "typemax(UInt)", "true", "false", "0.5", "-0.0", "NaN", "Inf", "1e308", "1f0",
    "π", "im", "(1.0 + 2im)", "'a'", "'é'", "\"\"", "\"aé\\n\"", "\"\\xff\\0\"", ":a", "nothing",
    "missing", "()", "(1,)", "(1, 2.0)", "(a = 1, b = [2])", "(1 => 2)", "[]", "Int[]", "[1, 2, 3]",
    "[1.5 2.5]", "[1.0 2; 3 4]", "[1 2; 3 4]'", "Any[1, 2.0, \"a\"]", "[1, missing]", "[1, nothing]",
    "[[1], [2, 3]]", "[(1, 2.0)]", "[\"a\", \"b\"]", "[1im, 2]", "Float32[1, 2]", "[true, false]",
    "trues(70)", "fill(2)", "zeros(0, 3)", "ones(2, 1, 3)", "ones(40, 40)", "Vector{Any}(undef, 2)",
    "fill(nothing, 2)", "view([1 2; 3 4], :, 1)", "view([1, 2], [2, 2])", "(1:3)", "(1:0)",
    "(5:-2:1)", "(0:0.5:1)", "(1:70000)", "(1:typemax(Int))", "(:)", "Ref(1)", "Val(2)",
    "CartesianIndex(1, 2)", "CartesianIndices((2, 2))", "Dict(1 => 2)", "Set([1])", "IOBuffer()",
    "I", "undef", "Main", "Int", "Float32", "Bool", "String", "Any", "Real", "Union{}", "Tuple",
    "Tuple{}", "Union{Int,Nothing}", "Vector", "Vector{Int}", "Matrix{Float64}", "Type", "Type{Int}",
    "Vararg", "Vararg{Int}", "Tuple{Int,Vararg{Any}}", "NamedTuple", "(Vector{T} where T<:Real)",
    "(+)", "(.*)", "identity", "(x -> x)", "((x...) -> x)", "(x -> x > 1 ? x : 0.5)", "error()",
    "ans", "(::Vector{Float64})", "(::Matrix{Int})", "(::Int)", "(::Any)", "Base.broadcasted(-, [1])",
};

// `$` is the expression that is replaced, `#` is any other, `F` a name from the library, and `M` a
// macro.
static const char *const forms[] = {
    "#", "#", "#", "#", "F", "F($)", "F($, #)", "F(#, $)", "F($, #, #)", "F(F, $)", "F.($)",
    "F.($, #)", "F.(#, $)", "F($; dims = #)", "F($; init = #)", "F($...)", "F{#}($)", "F{#, #}",
    "sum(F.($))", "maximum($ .- #; dims = #)", "count($ .> #)", "($ .+ #)", "(# .* $)", "($ .^ #)",
    "($ .÷ #)", "($ .< # .<= #)", "($ .&& #)", "($ .= #)", "($ .+= #)", "($)[#]", "($)[#, #]",
    "(($)[#] = #)", "(($)[#] .= #)", "view($, #)", "($)'", "[$, #]", "[$ #]", "[$; #]", "($, #)",
    "($:#)", "($::#)", "($ <: #)", "($){#}", "($)(#)", "($).(#)", "(() -> $)()", "(x -> $).(#)",
    "(x -> F(x, $)).(#)", "((x, y) -> x > y ? $ : #).(#, #)", "[$ for x in #]", "(# ? $ : #)",
    "(for x in 1:70000; $; end)", "(try $ catch; # finally # end)", "(let x = $; () -> x = # end)",
    "\"\\$($)\"", "$; #", "$\n#", "M($)", "M($)", "M(F.($))", "M(F($))",
    ":($)", "quote $; # end", ":(F(\\$($), \\$(#...)))", "\\$($)", "(#).\\$($)", "eval(:($))",
    "(macro m(x) esc(:($ + \\$x)) end)", "@m($)", "@m $ #", "@macroexpand($)", "M($) do x; # end",
    "Main.M $", "(@generated g(x) = :($))", "Expr(:call, :F, $)", "(var\"a b\" = $)", "{$ #}",
    "raw\"$\"x", "(@goto a; $; @label a)", "(\"text\"; $)", "begin \"text\"\n$ end",
};

static const char *const commands[] = {
    "@less node=#", "@code_typed optimize=false", "@code_warntype optimize=true",
    "@code_loop passes=true", "@code_loop concrete=true", "@code_llvm optimize=false raw=true",
    "@code_llvm target=:cuda", "@code_llvm target=:opencl", "@code_native syntax=:att cpu=\"znver4\"",
    "@code_c main=true", "@code_mlir dialect=:llvm main=true", "@code_mlir main=true",
    "@code_opencl arguments=true", "@code_ptx arguments=true", "@explain target=:cuda",
    "@report concrete=true", "@trace level=#", "@trace level=3 limit=#", "@find_nan inf=true",
    "@schedule vectorize=# unroll=#", "@schedule vectorize=16 unroll=3 parallel=true",
    "@schedule order=(2, 1) tile=(#, 2)", "@schedule fuse=false", "M @schedule tile=(2, 2)",
    "M format=:json", "M format=:json", "M file=\"out\"", "M", "M", "M", "M", "M", "M", "M", "M",
};
// clang-format on

enum { SHORT_PROGRAM = 400, VARIANTS = 12 };

typedef LIST(Span) SpanList;

static unsigned seed;

static size_t below(size_t count) {
    REQUIRE(count > 0);
    return (size_t)rand_r(&seed) % count;
}

#define ONE_OF(array) (array)[below(COUNT(array))]
#define ONE_IN(list) (list).items[below((list).count)]

static void gather_spans(SpanList *spans, const Ast *node) {
    EACH (child, node->children) {
        if (child->span.source && child->span.end > child->span.start) PUSH(*spans, child->span);
        gather_spans(spans, child);
    }
}

static Ast *parse_bytes(const uint8_t *bytes, size_t length) {
    return parse(source_new("fuzz", (const char *)bytes, length), &(SyntaxError){0});
}

static Name library_name(void) {
    for (;;) {
        const Binding *binding = ONE_IN(base_module->bindings);
        if (binding->is_exported && binding->name[0] != '@') return binding->name;
    }
}

static void fill_form(Text *out, const char *form, Span old, SpanList others) {
    NameList macros = {0};
    EACH (binding, base_module->bindings)
        if (binding->name[0] == '@' && binding->is_exported) PUSH(macros, binding->name + 1);
    for (; *form; form++) {
        if (*form == '\\') text_append_bytes(out, ++form, 1);
        else if (*form == '$') text_append(out, span_text(old));
        else if (*form == 'F') text_append(out, library_name());
        else if (*form == 'M') text_format(out, "@%s", ONE_IN(macros));
        else if (*form != '#') text_append_bytes(out, form, 1);
        else text_append(out, below(3) ? ONE_OF(values) : span_text(ONE_IN(others)));
    }
}

// The program with one expression changed, perhaps to one of the donor's. Empty if it has none.
static Text mutated(const Ast *program, const Ast *donor) {
    SpanList places = {0}, others = {0};
    gather_spans(&places, program);
    gather_spans(&others, donor);
    Text out = {0};
    if (!places.count || !others.count) return out;
    bool is_command = below(4) == 0;
    Span old = is_command || below(8) == 0 ? LAST(program->children)->span : ONE_IN(places);
    text_append_bytes(&out, old.source->text, old.start);
    if (is_command) fill_form(&out, format("%s $", ONE_OF(commands)), old, others);
    else if (donor != program && below(2)) text_append(&out, span_text(ONE_IN(others)));
    else fill_form(&out, ONE_OF(forms), old, others);
    text_append_bytes(&out, old.source->text + old.end, old.source->length - old.end);
    return out;
}

// The program, with changed copies of its last line in place of that. An error ends only its own
// line, so one run tries them all.
static Text with_variants(const Ast *program) {
    Text out = {0};
    if (!program->children.count) return out;
    Span last = span_whole_line(LAST(program->children)->span);
    const Ast *line = parse_bytes((const uint8_t *)span_text(last), last.end - last.start);
    text_append_bytes(&out, last.source->text, last.start);
    for (size_t i = 0; i < VARIANTS; i++) {
        Text variant = mutated(line, program);
        text_format(&out, "%s\n", text_string(&variant));
    }
    return out;
}

static size_t deliver(Text text, uint8_t *out, size_t capacity) {
    if (text.length > capacity) return 0;
    memcpy(out, text_string(&text), text.length);
    return text.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t capacity, unsigned given) {
    seed = given;
    size_t written = 0;
    if (below(100) >= BYTE_MUTATION_PERCENT) {
        const Ast *program = parse_bytes(bytes, length);
        written = deliver(length < SHORT_PROGRAM && below(2) ? with_variants(program)
                                                             : mutated(program, program),
                          bytes, capacity);
    }
    return written ? written : LLVMFuzzerMutate(bytes, length, capacity);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second,
                                 size_t second_length, uint8_t *out, size_t capacity,
                                 unsigned given) {
    seed = given;
    return deliver(mutated(parse_bytes(first, first_length), parse_bytes(second, second_length)),
                   out, capacity);
}
