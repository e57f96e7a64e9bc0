"""Each finding of @explain, on code that has it and on nearly the same code that does not."""

import re
import unittest

from prompt import ask, objects

SETUP = """x = rand(100); y = rand(100); out = zeros(100); A = rand(100, 100); r = rand(1, 100);
x32 = rand(Float32, 100); k = collect(1:10); big = rand(10^6); loose = 2.0; const fixed = 2.0;
by_loose(v) = loose * v; by_fixed(v) = fixed * v; half(v) = 0.5v; halved(v) = v / 2;
relu(v) = v > 0 ? v : 0; stable_relu(v) = v > 0 ? v : zero(v);
function boxed(v); s = 1.0; s += 1; (e -> s * e).(v); end;
function late(v); f = e -> s * e; s = 2.0; f.(v); end;
function unboxed(v); s = 2.0; (e -> s * e).(v); end;
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2); square(n) = n * n;
seen = Float64[]; noting(v) = (push!(seen, v); v); local_list(v) = (l = [v]; push!(l, v); l[1]);
function split_up(v)
    w = v .+ 1
    abs.(2 * w)
end;
whole(v) = abs.(2 .* v); add_loose(v) = v .+ loose;
shift!(v) = v[2:end] .= v[1:end-1] .* 2; bump!(v) = v[2:end] .+= 1;
struct Wrap <: AbstractVector{Float64}; data::Vector{Float64}; end;
Base.size(w::Wrap) = size(w.data); Base.getindex(w::Wrap, i::Int) = w.data[i];
Base.setindex!(w::Wrap, v, i::Int) = w.data[i] = v;
Base.broadcasted(::typeof(+), a::Wrap, b::Wrap) = Wrap(a.data .+ b.data);
Base.broadcasted(::typeof(^), a::Wrap, n::Int) = Wrap(a.data .^ n);
struct Styled <: AbstractVector{Float64}; end;
Base.size(::Styled) = (100,); Base.getindex(::Styled, i::Int) = 1.0;
Base.copy(::Broadcast.Broadcasted{Broadcast.ArrayStyle{Styled}}) = Styled();
signed_by(v, s) = s === :plus ? v : -v; both(v) = sum(signed_by.((v, 2v) .^ 2, :plus));
w = Wrap(x); two = 2; thin = rand(100, 3);"""

PLUS = "Base.broadcasted(::typeof(+), a::Wrap, b::Wrap)"
# The kind, code that has it, the text that it points at, and code that does not.
CASES = [
    ("fusion-break", "abs.(2 * x)", "*", "abs.(2 .* x)"),
    ("fusion-break", "x .* y + x", "+", "x + y"),
    ("fusion-break", "x - y + x", "+", "x + y + x"),
    ("fusion-break", "out .= x - y", "-", "out .= x .- y"),
    ("fusion-break", "y ./ 2x", "2x", "y ./ (2 .* x)"),
    ("fusion-break", "exp.(2(x .+ y))", "2(x .+ y)", "exp.(A * (x .+ y))"),
    ("fusion-break", "abs.(-x)", "-", "exp.(sort(x))"),
    ("fusion-break", "abs.(x/2)", "/", "abs.((1:3) / 2)"),
    ("fusion-break", "abs.(+(x, y))", "+", "sin.(2 * A * x)"),
    ("fusion-break", "out -= x .+ y", "-=", "out .-= x .+ y"),
    ("fusion-break", "sum(abs2.(x - y))", "-", "sum(abs2.(x .- y))"),
    ("fusion-break", "split_up(x)", "*", "whole(x)"),
    ("slice-copy", "x[1:50] .+ y[51:end]", "x[1:50]", "@views x[1:50] .+ y[51:end]"),
    ("slice-copy", "out[2:9] .+= 1", "out[2:9]", "out[2:9] .= 1"),
    ("slice-copy", "out[2:9] .= x[1:8]", "x[1:8]", "out[2:9] .= out[1:8]"),
    ("slice-copy", "out[2:9] += x[1:8]", "out[2:9]", "@view(out[2:9]) .+= @view(x[1:8])"),
    ("slice-copy", "out[2:9]-=out[1:8]", "out[2:9]", "out[2] -= out[1]"),
    ("slice-copy", "out[:] *= 2", "out[:]", "out .*= 2"),
    ("slice-copy", "A[:, 1] .* x", "A[:, 1]", "A[1, 1] .* x"),
    ("slice-copy", "@. out = A[:, 2] * x", "A[:, 2]", "@. out = y * x"),
    ("slice-copy", "bump!(out)", "v[2:end]", "shift!(out)"),
    ("temporary", "out .= thin * x[1:3]", "thin * x[1:3]", "x .= A * x"),
    ("temporary", "out .= zeros(100)", "zeros(100)", "out .= 0"),
    ("temporary", "out[:] = x .+ y", "x .+ y", "out[:] .= x .+ y"),
    ("not-vectorized", "fib.(k) .+ 1", "fib.(k)", "square.(k) .+ 1"),
    ("not-vectorized", "parse.(Int, [\"1\", \"2\"])", "parse.(Int, [\"1\", \"2\"])", "w .= w .* x"),
    ("not-vectorized", "local_list.(x)", "local_list.(x)", "both.(x)"),
    ("unstable", "relu.(x) .+ 1", "relu.(x)", "stable_relu.(x) .+ 1"),
    ("unstable", "by_loose.(x)", "loose", "by_fixed.(x)"),
    ("unstable", "boxed(x)", "s", "unboxed(x)"),
    ("unstable", "late(x)", "s", "unboxed(x)"),
    ("unstable", "add_loose(x)", "loose", "x .+ loose"),
    ("widening", "x32 .* 0.5", "0.5", "x32 .* 0.5f0"),
    ("widening", "x32 .* loose", "loose", "x32 .* two"),
    ("widening", "muladd.(x32, 0.5, (x32,)...)", "0.5", "muladd.(x32, 0.5f0, (x32,)...)"),
    ("widening", "muladd.(x32, (x32,)..., 0.5)", "0.5", "muladd.(x32, (x32,)..., 0.5f0)"),
    ("widening", "muladd.(x32, (1, loose)...)", "(1, loose)...", "muladd.(x32, (1, two)...)"),
    ("widening", "half.(x32)", "0.5", "halved.(x32)"),
    ("alias-copy", "out .= @view out[end:-1:1]", "out[end:-1:1]", "out .= @view x[end:-1:1]"),
    ("alias-copy", "A .= A' .+ 1", "A'", "A .= A .+ 1"),
    ("unused-overload", "w .+ 1", PLUS, "w .+ w"),
    ("unused-overload", "w .^ 2", "Base.broadcasted(::typeof(^), a::Wrap, n::Int)", "w .^ two"),
    ("unused-overload", "sin.(w) .+ w", PLUS, "sin.(w)"),
    ("unused-overload", "Styled() .* 2", "Base.copy(::Broadcast.Broadcasted{Broadcast.ArrayStyle{Styled}})", "x .* 2"),
    ("repeated-work", "A .* exp.(r)", "exp.(r)", "A .* exp.(A)"),
    ("repeated-work", "A .* exp.(x)", "exp.(x)", "A .* abs.(x)"),
    ("outer-product", "x .* y'", "x .* y'", "A .* y'"),
    ("order-dependent", "out[[1, 1]] .= [2, 3]", "out[[1, 1]]", "out[[1, 2]] .= [2, 3]"),
    ("order-dependent", "noting.(x)", "noting.(x)", "local_list.(x)"),
    ("overload", "w .+ w", "w .+ w", "w .* w"),
    ("overload", "(1:3) .+ 1", "(1:3) .+ 1", "k .+ 1"),
    ("julia-differs", "sum(x .* y)", "sum(x .* y)", "sort(x .* y)"),
    ("julia-differs", "big .+ 1", "big .+ 1", "x .+ 1"),
    ("julia-differs", "(big .+ 1) + big", "big .+ 1", "(x .+ 1) + x"),
    ("julia-differs", "sin.(x)", "sin.(x)", "sqrt.(x)"),
]
NOTES = {"not-vectorized", "outer-product", "order-dependent", "overload", "julia-differs"}


def explained(expressions):
    return objects(SETUP, "explain", dict.fromkeys(expressions), "-t2")


def of_kind(answer, kind):
    return [finding for finding in answer["findings"] if finding["kind"] == kind]


class Findings(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.answers = explained(code for case in CASES for code in case[1::2])

    def test_faulty_code_has_the_finding(self):
        for kind, code, culprit, _ in CASES:
            with self.subTest(code):
                found = of_kind(self.answers[code], kind)
                self.assertEqual([finding["source"] for finding in found[:1]], [culprit])
                self.assertEqual(found[0]["severity"], "note" if kind in NOTES else "problem")
                self.assertIn(found[0]["message"], self.answers[code]["text"])
                first, last = found[0]["span"]
                if not found[0]["file"]:
                    self.assertEqual(code[first - 1 : last], culprit)

    def test_clean_code_has_none(self):
        for kind, _, _, code in CASES:
            with self.subTest(code):
                findings = self.answers[code]["findings"]
                self.assertNotIn(kind, [finding["kind"] for finding in findings])
                if kind not in NOTES:
                    self.assertNotIn("problem", [finding["severity"] for finding in findings])

    def test_a_closure_that_holds_a_type_stays_off_a_device(self):
        setup = "x = ones(9); held(T) = (v -> T(v)).(x); static(::Type{T}) where {T} = (v -> T(v)).(x);"
        answers = objects(setup, "explain target=:cuda", ["held(Float32)", "static(Float32)"]).values()
        self.assertEqual([len(of_kind(answer, "device")) for answer in answers], [1, 0])

    def test_the_dots_in_an_index_are_not_listed(self):
        (answer,) = explained(["@. x[2:end-1] + y[1:end-2]"]).values()
        self.assertNotIn("with no loop", answer["text"])

    def test_a_repeated_index_adds_again_only_under_a_view(self):
        answers = explained(["@views out[[1, 1]] .+= 1", "out[[1, 1]] .+= 1"]).values()
        viewed, copied = (of_kind(answer, "order-dependent")[0]["message"] for answer in answers)
        self.assertIn("each repeat updates it again", viewed)
        self.assertIn("only one repeat updates it", copied)

    def test_a_function_is_reported_by_line(self):
        (finding,) = of_kind(self.answers["split_up(x)"], "fusion-break")
        self.assertRegex(finding["file"], r"^REPL\[\d+\]$")
        self.assertEqual((finding["line"], finding["span"]), (3, [12, 12]))
        self.assertEqual(finding["fix"], "abs.(2 .* w)")

    def test_an_updated_slice_becomes_a_dotted_update_of_a_view(self):
        finding = of_kind(self.answers["out[2:9] += x[1:8]"], "slice-copy")[0]
        self.assertEqual(finding["fix"], "@view(out[2:9]) .+= @view(x[1:8])")

    def test_fixes_give_the_same_value_without_the_finding(self):
        fixes = [
            (kind, code, finding["fix"])
            for kind, code, _, _ in CASES
            for finding in of_kind(self.answers[code], kind)[:1]
            if finding["fix"] and not finding["file"] and kind != "widening"
        ]
        self.assertGreaterEqual(len(fixes), 20)
        after = explained(fix for _, _, fix in fixes)
        run = "let out = copy(y); value = ({}); (collect(value), out) end".format
        checks = [f"all({run(code)} .≈ {run(fix)})" for _, code, fix in fixes]
        for (kind, _, fix), same in zip(fixes, ask(SETUP, checks).values()):
            with self.subTest(fix):
                self.assertEqual(same, "true\n")
                if kind != "julia-differs":
                    self.assertEqual(of_kind(after[fix], kind), [])


HIDDEN = """
x = rand(10); xs = [rand(3) for _ in 1:2]; A = rand(4, 5); const K = 7; k = collect(1:10)
comprehension(x) = [sum(x .* i + x) for i in 1:3]
mapped(xs) = map(v -> v .* 2 + v, xs)
each(xs) = foreach(v -> v .* 2 + v, xs)
guarded(x) = try x .* 2 + x catch; x end
late(x, flag) = (flag || return x; x .* 2 + x)
struct S; T::AbstractVector{Float64}; end; field(s) = abs.(s.T)
using Plots
lacking(x) = @gif for i in 1:2; plot(x .* i) end
evaluated(x) = include_string(Main, "x .+ 1")
looked_up(d) = d[:x] .* 2
unequal(x) = x[1:3] .+ x[1:4]
struct Shown end; Base.show(io::IO, ::Shown) = print(io, x .+ 1); Base.show(io::IO, ::Val{3}) = print(io, x .+ 1)
struct Sink <: IO end; Base.write(::Sink, ::UInt8) = (push!(x, 1); 1)
printed(io, value) = println(io, value)
n::Int = 2; reassigned() = (Main.n = 5; ones(n) .+ 1)
taken(io) = (println(io, 1.5); take!(io) .+ 1)
refilled(io, bytes) = (readbytes!(io, bytes, 6); bytes .+ 1)
struct Sized <: AbstractVector{Int}; extent::Vector{Int}; end; Base.size(s::Sized) = (s.extent[1],)
struct Wrapped <: AbstractVector{Float64}; data::Vector{Float64}; end; Base.size(w::Wrapped) = size(w.data)
Base.getindex(::Union{Sized,Wrapped}, ::Int) = 1; lengthened(s) = (s.extent[1] = 5; s .+ 1)
merged(x, y) = for _ in 1:2; x .= y .+ 1; y = x; end
steps(u) = (for t in 1:3; u = u .+ circshift(u, 1); end; u)
columns(A) = for j in axes(A, 2); A[:, j] .*= 2; end
grown(x) = (y = copy(x); push!(y, 1); y .+ 1)
"""


class Following(unittest.TestCase):
    def test_a_missing_dot_is_found_wherever_it_hides(self):
        calls = ["comprehension(x)", "mapped(xs)", "each(xs)", "guarded(x)", "late(x, false)"]
        for call, answer in objects(HIDDEN, "explain", calls).items():
            self.assertEqual([found["kind"] for found in answer["findings"]], ["fusion-break"], call)
            self.assertEqual((len(answer["loops"]), answer["unchecked"]), (2, []), call)

    def test_what_was_not_followed_is_not_called_clean(self):
        reasons = {
            "lacking(x)": "`@gif` has no value",
            "evaluated(x)": "runs code",
            "looked_up(Dict{Symbol,Any}(:x => x))": "chosen as the code runs",
            "unequal(x)": "sizes of its operands do not fit",
            "printed(stdout, Any[Shown()])": "may run any code",
            "printed(stdout, Dict{Int,Any}(1 => Shown()))": "may run any code",
            "printed(stdout, [Val(3)])": "may run any code",
            "join(stdout, Iterators.map(pop!, xs))": "may run any code",
            'printed(Sink(), "a")': "may run any code",
        }
        for call, answer in objects(HIDDEN, "explain", reasons).items():
            self.assertIn(reasons[call], answer["unchecked"][0]["reason"])
            self.assertNotRegex(answer["text"], "No problems|No fused loop")

    def test_a_loop_that_makes_and_changes_an_object_is_followed(self):
        setup = """mutable struct Cell; n::Int; end;
            cells(x) = (for i in eachindex(x); cell = Cell(i); cell.n += 1; end; abs.(2 * x)); x = ones(9);"""
        (answer,) = objects(setup, "explain", ["cells(x)"]).values()
        self.assertEqual((answer["unchecked"], len(of_kind(answer, "fusion-break"))), ([], 1))

    def test_printing_plain_data_hides_nothing(self):
        calls = ["printed(stdout, x)", "printed(stdout, (a = [1, missing], b = Dict(:c => 1:2)))"]
        for call, answer in objects(HIDDEN, "explain", calls).items():
            self.assertEqual(answer["unchecked"], [], call)

    def test_arrays_that_may_coincide_make_a_plan_assumed(self):
        [answer] = objects(HIDDEN, "explain", ["merged(x, rand(10))"]).values()
        self.assertEqual([loop["assumed"] for loop in answer["loops"]], [True])

    def test_an_abstract_field_is_blamed_and_followed(self):
        [answer] = objects(HIDDEN, "explain", ["field(S(x))"]).values()
        self.assertIn("the field `T`", answer["findings"][0]["message"])
        self.assertEqual([loop["size"] for loop in answer["loops"]], [[10]])

    def test_sizes_follow_from_the_operands(self):
        sizes = {
            "diff(x) .* 2": [[9], [9]],
            "steps(x)": [[10]],
            "columns(A)": [[4]],
            "mapped(xs)": [[3], [3]],
            "grown(x)": [None],
            "reassigned()": [None],
            "lengthened(Sized([3]))": [None],
            "Wrapped(x) .+ 1": [[10]],
            "taken(IOBuffer())": [None],
            'refilled(IOBuffer("abcdef"), [0x1, 0x2])': [None],
            "Base.sum(x .* x)": [[10]],
        }
        for call, answer in objects(HIDDEN, "explain", sizes).items():
            self.assertEqual([loop["size"] for loop in answer["loops"]], sizes[call], call)

    def test_a_constant_divisor_is_listed_as_one(self):
        [text] = ask(HIDDEN, ["@code_loop k .÷ K"]).values()
        self.assertIn("÷ 7", text)

    def test_a_run_counts_the_loops_that_ran(self):
        runs = {"comprehension(x)": [3, 3], "late(x, false)": [], "looked_up(Dict{Symbol,Any}(:x => x))": [1]}
        for call, answer in objects(HIDDEN, "explain run=true", runs).items():
            self.assertEqual([loop["runs"] for loop in answer["loops"]], runs[call], call)
            self.assertEqual(answer["unchecked"], [])


class Measurements(unittest.TestCase):
    def test_bytes_are_what_is_allocated(self):
        setup = "a = rand(10^6); b = rand(10^6); s = rand(Float32, 10^6); M = rand(1000, 1000);"
        forms = "a .+ b", "a .= 2 .* b", "a .= 2 .* s + exp.(s .* 0.5)", "a .> b", "sum(a .* b)"
        forms += "a + b + a", "M[:, 1] .* M", "sum(a .* b; init=0)"
        answers = objects(setup, "explain", forms)
        measured = ask(setup, [f"({form}); @allocated {form}" for form in forms])
        for answer, actual in zip(answers.values(), measured.values()):
            claimed = sum(loop["bytes_allocated"] for loop in answer["loops"])
            self.assertAlmostEqual(claimed, int(actual), delta=50_000, msg=answer["source"])

    def test_only_a_reduction_that_fuses_is_shown_fused(self):
        forms = "sum(N .* N; init=1)", "maximum(N .* N; init=1)", "sum(N .* N; dims=(1, 3))"
        forms += ("mean(N .* 2; dims=1)",)
        answers = objects("N = fill(2, 10, 10, 10);", "explain", forms).values()
        self.assertEqual([a["loops"][0]["bytes_allocated"] for a in answers], [0, 0, 80, 800])

    def test_the_width_is_that_of_the_ir(self):
        forms = "x .+ y", "x32 .+ x32", "x32 .+ 0.5", "fib.(k) .+ 0.5", "sum(x .+ y)"
        for cpu, lanes in ("haswell", 4), ("znver4", 8):
            given = [f'cpu="{cpu}" {form}' for form in forms]
            widths = [a["loops"][0]["vector_width"] for a in explained(given).values()]
            self.assertEqual(widths, [lanes, 2 * lanes, lanes, 1, lanes])
            for width, listing in zip(widths, objects(SETUP, "code_llvm", given).values()):
                found = re.findall(r"fadd (?:<(\d+) x )?", listing["text"])
                self.assertEqual(min(int(count or 1) for count in found), width, listing["text"])

    def test_the_verdict_is_what_julia_allocates(self):
        verdicts = {
            "x[1:50] .+ y[51:end]": "1.3 KiB, with 2 temporary arrays. 1 problem.",
            "x[k] .+ 1": "256 bytes, with 1 temporary array. 1 problem.",
            "x + y + x": "848 bytes. No problems.",
            "out .= x .+ y": "no array. No problems.",
            "out .= A * x": "848 bytes, with 1 temporary array. No problems.",
            "out .= view(out, 100:-1:1)": "848 bytes, with 1 temporary array. 1 problem.",
            "@views A[1, :] .= A[2, :]": "no array. No problems.",
            "out .= x + A[:, 1]": "1.7 KiB, with 2 temporary arrays. 2 problems.",
        }
        for code, answer in objects(SETUP, "explain", verdicts).items():
            self.assertEqual(answer["text"].split("\n")[0], "Julia allocates " + verdicts[code])

    def test_an_array_that_a_collection_keeps_is_no_temporary(self):
        counts = {"Dict(i => x .* i - y for i in 1:2)": ["1"], "Set(x .* 2)": ["1"], "[x .* 2, y]": [],
                  "push!([y], x .* 2)": [], "1 => x .* 2": []}
        for code, answer in objects(SETUP, "explain", counts).items():
            self.assertEqual(re.findall(r"with (\d+) temporary", answer["text"]), counts[code], code)

    def test_julias_bytes_follow_loops_and_branches(self):
        setup = """x = ones(100);
        nested(x) = (for i in 1:3, j in 1:4; sum(x .* j .+ i); end);
        listed(x) = sum([sum(x .+ i) for i in 1:6]);
        chosen(x, flag) = flag ? x .+ 1 : x;
        tested(x) = sum(x) > 0 ? x .+ 1 : x;
        settled(x) = (while x[1] < 9; x = x .+ 1; end);"""
        one = 848  # as Julia 1.12 measures, but for its size classes
        wanted = {"nested(x)": 12 * one, "listed(x)": 6 * one + 96, "chosen(x, true)": one}
        wanted |= {"chosen(x, false)": 0, "tested(x)": None, "settled(x)": None}
        wanted["run=true settled(x)"] = 8 * one
        answers = objects(setup, "explain", wanted)
        self.assertEqual({code: a["julia"]["bytes_allocated"] for code, a in answers.items()}, wanted)

    def test_the_verdict_leads_and_dotlens_follows(self):
        setup = "x = rand(Float32, 10^6); s = copy(x); y = copy(x);"
        (answer,) = objects(setup, "explain", ["y .= 2 .* x + exp.(s .* 0.5)"]).values()
        verdict = "Julia allocates 19.1 MiB, with 3 temporary arrays. 2 problems."
        self.assertRegex(answer["text"], f"(?s)^{verdict}\n.*try:.*\nIn dotlens, 4 loops:\n")
        problems = [f["fix"] for f in answer["findings"] if f["severity"] == "problem"]
        self.assertEqual(problems, ["y .= 2 .* x .+ exp.(s .* 0.5)", "0.5f0"])

    def test_the_function_form_gives_a_named_tuple(self):
        code = "e = explain(split_up, (Vector{Float64},)); (length(e.loops), e.findings[1].kind, "
        code += "e.loops[1].size, e.loops[1].vector_width > 1)"
        self.assertEqual(ask(SETUP, [code])[code], '(3, "fusion-break", nothing, true)\n')


class Passes(unittest.TestCase):
    def test_each_is_named_only_where_it_acts(self):
        phrases = {
            "A .+ 1": "merges dimensions",
            "A .+ A'": "works in tiles",
            "sqrt.(A) .+ A'": "works in tiles",
            "A' .= B' .* 2": "reorders its loops",
            "sin.(x) .* sin.(x)": "computes `sin.(x)` once",
            "halvings.(x)": "runs an inner loop in vectors",
            "x .> y": "packs its stores into bits",
            "ifelse.(trues(length(x)), x, y)": "reads bits without unpacking them",
            "ifelse.(trues(size(A, 1)), A, B)": None,
            "sin.(x) .* sin.(y)": None,
        }
        setup = SETUP + "B = copy(A); halvings(v) = (n = 0; while v > 0.1; v /= 2; n += 1; end; n);"
        outputs = ask(setup, [f"@explain {expression}" for expression in phrases])
        for phrase, text in zip(phrases.values(), outputs.values()):
            self.assertEqual({p for p in phrases.values() if p and p in text}, {phrase} - {None})
            is_ours = phrase in ("works in tiles", "reorders its loops", "runs an inner loop in vectors")
            self.assertEqual(f"here dotlens {phrase}, and Julia would not" in text, is_ours)

    def test_a_fused_reduction_has_no_other_loop(self):
        verdicts = {
            "any(x .> y)": "1 loop",
            "all(x .> y; dims=1)": "1 loop",
            "mean(x .> y)": "1 loop",
            "mean(abs, x .- y)": "1 loop",
            "mean(A .* A; dims=2)": "2 loops",
        }
        outputs = ask(SETUP, [f"@explain {expression}" for expression in verdicts])
        for verdict, text in zip(verdicts.values(), outputs.values()):
            self.assertIn(f"In dotlens, {verdict}:", text)
            self.assertNotIn("Union", text)

    def test_threads_share_the_loop_that_is_not_reduced(self):
        codes = [f"@code_loop @schedule parallel=true sum(M .* M; dims={dims})" for dims in (1, 2)]
        by_columns, by_rows = ask("M = ones(600, 600);", codes).values()
        self.assertRegex(by_columns, r"end of each reduced line.\nfor i .* parallel")
        self.assertRegex(by_rows, r"for j in 1:n2\n +for i .* parallel")


if __name__ == "__main__":
    unittest.main()
