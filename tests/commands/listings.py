"""The commands from @lower to @code_native."""

import os
import pty
import re
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path

from prompt import COMMANDS, DOTLENS, ask, objects, session

ROOT = Path(__file__).resolve().parents[2]
SETUP = """x = [1.0, 2.0, 3.0]; y = [4.0, 5.0, 6.0]; k = [1, 2, 3]; A = rand(3, 3); r = rand(1, 3);
out = zeros(3); B = zeros(3, 3); z = complex.(x, y); words = ["a", "b"]; mask = x .> 1;
leaky(v) = v > 0 ? v : v / 10; scale(v; by = 2) = by * v; sinm(v) = sin.(v);
twice(v) = sinm(v .+ 1) .* 2; guarded(v) = try v .+ 1 catch; v end;
struct Point; a::Float64; b::Float64; end; points = Point.(x, y); far(p) = hypot(p.a, p.b);
struct Wrap <: AbstractVector{Float64}; data::Vector{Float64}; end;
Base.size(w::Wrap) = size(w.data); Base.getindex(w::Wrap, i::Int) = w.data[i];
Base.setindex!(w::Wrap, v, i::Int) = w.data[i] = v;
Base.BroadcastStyle(::Type{Wrap}) = Broadcast.ArrayStyle{Wrap}();
Base.similar(bc::Broadcast.Broadcasted{Broadcast.ArrayStyle{Wrap}}, ::Type) = Wrap(zeros(size(bc)));
Base.broadcasted(::typeof(abs), w::Wrap) = (println("ran"); Wrap(abs.(w.data)));
w = Wrap(x);"""
FORMS = """sin.(x) | x .+ y | out .= x .* y | out .+= x | out[1:2] .= 0 | out[mask] .+= 1
@. out = 2x + y^2 | (x .> 1) .&& (y .< 6) | 0 .< x .< 2 | scale.(x; by = 3) | x .|> sqrt
sum(x .* y) | sum(A .* r; dims = 1) | maximum(abs.(x)) | count(x .> 1) | sum(string.(k) .== "1")
broadcast(+, x, y) | broadcast!(sin, out, x) | (.+)(x, y) | (1, 2.0) .+ 1 | sin.(1.0) | (1:3) .+ 1
sin.(1:3) | words .* "!" | length.("ab") | far.(points) | z .* z | A .+ A' | B .= A .* exp.(r)
leaky.(x) | (v -> v + 1).(k) | k .÷ 2 | x .^ 2 | Float32.(x) | .!mask | Any[1, 2.0] .+ 1
[1, missing] .+ 1 | .+([x, y]...) | sin.(sort(x .+ 1)) | 2x + y | x + y + x | w .* 2 | abs.(w)
sinm(x) | twice(x) | guarded(x) | leaky(1.0) | scale(1; by = 3) | x[2] | x[2] = 1 | x === y | 1 + 2
sin.(::Vector{Float32}) | x .+ ::Matrix{Int} | sum(::Vector{Float64} .* 2) | sinm(::Matrix{Float64})
Float64[] .+ 1 | fill(1.0) .+ 1 | @views x[1:2] .+ y[2:3] | q = x .+ 1 | error.(x)"""
FORMS = re.split(r" \| |\n", FORMS)


def printed(*statements):
    return list(ask(SETUP, statements).values())


class EveryForm(unittest.TestCase):
    def test_every_command_answers_in_text_and_json(self):
        for command in COMMANDS:
            for form, answer in objects(SETUP, command, FORMS).items():
                with self.subTest(command=command, form=form):
                    self.assertEqual((answer["command"], answer["source"]), (command, form))
                    self.assertTrue(answer["text"].strip())
                    self.assertEqual(len(answer["line_spans"]), answer["text"].count("\n"))

    def test_the_verifier_accepts_each_listing(self):
        options = "optimize=false", "raw=true", "dump_module=true", 'cpu="znver4"'
        statements = [f"@code_llvm {form}" for form in FORMS]
        statements += [f"@code_llvm {option} twice(x)" for option in options]
        for listing in set(printed(*statements)):
            done = subprocess.run(
                ["llvm-as", "--disable-output"], input=listing, text=True, capture_output=True
            )
            self.assertEqual(done.returncode, 0, listing + done.stderr)

    def test_the_body_of_a_try_is_listed(self):
        _, listing = printed("half(v) = try v / 2 catch; v end;", "@code_llvm half(1.0)")
        self.assertRegex(listing, "fmul|fdiv")

    def test_each_named_line_holds_its_method(self):
        methods = set()
        for answer in objects(SETUP, "which", FORMS).values():
            methods |= set(re.findall(r"(\S.*) @ (prelude/[\w/]+\.jl):(\d+)", answer["text"]))
        self.assertGreater(len(methods), 30)
        for text, file, line in methods:
            [path] = (ROOT / "core/prelude").rglob(Path(file).name)
            lines = path.read_text().splitlines()[int(line) - 1 :]
            start = re.sub(r"^(@\w+ )*(function )?", "", " ".join(" ".join(lines[:3]).split()))
            self.assertIn(start[: start.index(")", 2) + 1], text, f"{file}:{line}")


class Rules(unittest.TestCase):
    def test_the_outermost_operation_does_not_run(self):
        forms = "out .= 7", "out[1:2] .+= 7", "push!(out, 7)", "out[1] = 7", "out = x .+ 1"
        statements = [f"@{command} {form}" for command in COMMANDS for form in forms]
        *_, after, overload = printed(*statements, "println(out)", "@code_loop abs.(w)")
        self.assertEqual(after, "[0.0, 0.0, 0.0]\n")
        self.assertNotIn("ran\n", overload)

    def test_operands_are_evaluated_once(self):
        statements = [f"@{command} sin.(next()) .+ 1" for command in COMMANDS]
        outputs = printed("n = 0; next() = (global n += 1; x);", *statements, "n")
        self.assertEqual(int(outputs[-1]), len(COMMANDS) - 1)  # all but @lower

    def test_a_huge_result_is_not_made(self):
        form = "(1.0:10^6) .* (1.0:10^6)'"
        loop = objects(SETUP, "code_loop", [form])[form]["loops"][0]
        self.assertEqual((loop["size"], loop["bytes_allocated"]), ([10**6, 10**6], 8 * 10**12))

    def test_loops_are_listed_in_the_order_that_they_run(self):
        answers = objects(SETUP, "which", ["sin.(sort(x .+ 1))", "twice(x)"])
        sources = [[loop["source"] for loop in a["loops"]] for a in answers.values()]
        self.assertEqual(sources[0], ["x .+ 1", "sin.(sort(x .+ 1))"])
        self.assertEqual(sources[1], ["v .+ 1", "sin.(v)", "sinm(v .+ 1) .* 2"])

    def test_nodes_and_spans(self):
        (loop,) = objects("α = [1];", "which", ["abs.(α .+ 1.5)"])["abs.(α .+ 1.5)"]["loops"]
        nodes = [(n["id"], n["span"], n["args"], n["eltype"]) for n in loop["nodes"]]
        self.assertEqual(nodes, [(1, [1, 14], [2], "Float64"), (2, [6, 13], [], "Float64")])

    def test_a_size_is_forgotten_where_it_may_have_changed(self):
        setup = "grow(v) = (push!(v, 1); v .+ 1); x = [1, 2];"
        self.assertIsNone(objects(setup, "which", ["grow(x)"])["grow(x)"]["loops"][0]["size"])

    def test_local_variables(self):
        (text,) = printed("let v = Float32[1], s = 2f0; @code_loop s .* v; end")
        self.assertIn("result[i] = s * v[i]", text)

    def test_function_forms_and_files(self):
        with tempfile.TemporaryDirectory() as folder:
            macro, function, streamed, silent = printed(
                "@code_llvm ::Float32 + ::Float32",
                "code_llvm(+, Tuple{Float32, Float32})",
                "print(sprint(code_llvm, +, (Float32, Float32)))",
                f'code_llvm(+, (Float32, Float32); file = "{folder}/f")',
            )
            self.assertEqual(Path(folder, "f").read_text(), function)
        self.assertIn("fadd float", function)
        self.assertEqual(macro.split("\n")[1:], function.split("\n")[1:])
        self.assertEqual((streamed, silent), (function, ""))

    def test_which_gives_the_module_of_a_name(self):
        answers = ask(SETUP, ["@which sin", "@which x"])
        self.assertEqual([answer.strip() for answer in answers.values()], ["Base", "Main"])

    def test_an_error_lists_only_the_calls_that_were_written(self):
        wrapped, written = ask(SETUP, ["@which x .+ [1, 2]", "(v -> x .+ v)([1, 2])"]).values()
        self.assertNotIn("anonymous function", wrapped)
        self.assertIn("anonymous function", written)

    def test_mistakes_are_named(self):
        cases = {
            "@code_llvm colour=true x .+ y": "no option `colour`; it takes file=",
            "@code_native syntax=:arm x .+ y": "syntax=:intel|:att, not :arm",
            '@code_native cpu="i386" x .+ y': "znver3",
            '@code_llvm cpu="haswell broadwell" x .+ y': "znver3",
            "@code_llvm optimize=1 x .+ y": "optimize=true|false, not 1",
            "@less node=3 x .+ y": "and there are 1",
            "@which format=:json ::Int .+ 1": "put that in parentheses",
            "@code_llvm x": "ends in no call",
            "@which nowhere": "UndefVarError",
            "@which sin.(::Vector)": "not a concrete type",
            "@which x .+ [1, 2]": "DimensionMismatch",
            "@which out .= A": "DimensionMismatch",
            "@which sin(x)": "MethodError",
            "@which sin(::String)": "no single method",
            "@which nowhere .+ 1": "UndefVarError",
            "@which for i in k; end": "put a loop or a `try` in a function",
            "@which x .+ y format=:json": "and then one expression",
            "code_llvm(sin, Float64)": "a tuple of types",
        }
        for statement, output in ask(SETUP, cases).items():
            self.assertTrue(output.startswith("ERROR: "), output)
            self.assertIn(cases[statement], output)


class Listings(unittest.TestCase):
    def test_a_kernel_fits_a_screen(self):
        for cpu in "haswell", "znver4":
            plain, transposed = printed(*(f'@code_llvm cpu="{cpu}" {f}' for f in ("x .+ y", "A .+ A'")))
            self.assertLessEqual(plain.count("\n"), 60)
            self.assertLessEqual(transposed.count("\n"), 200)
            self.assertRegex(plain, r"define void @fused_add\(ptr %result, ptr %x, ptr %y, i64 %n\)")
            self.assertRegex(plain, r"fadd <\d+ x double> %x.i, %y.i +; x \.\+ y")

    def test_masks_are_joined_as_the_processor_does_best(self):
        narrow, wide = printed(*(f'@code_native cpu="{cpu}" x .> y' for cpu in ("haswell", "znver4")))
        self.assertNotIn("vpackssdw", narrow)
        self.assertIn("kunpck", wide)

    def test_every_processor_compiles(self):
        (refusal,) = printed('@code_native cpu="" x .+ y')
        for architecture, known, addition in (
            ("x86_64", "skylake", r"vaddpd +[yz]mm[^\n]* # x"),
            ("aarch64", "apple-m1", r"fadd +v\d+\.2d[^\n]* // x"),
        ):
            processors = re.search(f"{architecture}: (.*)", refusal)[1].split()
            self.assertIn(known, processors)
            for text in printed(*(f'@code_native cpu="{cpu}" x .+ y' for cpu in processors)):
                self.assertRegex(text, f"(?s)^(#|//) x.*── hot loop.*{addition}.*── end of hot loop")

    def test_aarch64_has_its_own_vectors_math_and_assembly(self):
        command = '@code_native cpu="apple-m1" dump_module=true '
        (code,) = printed('@code_llvm cpu="apple-m1" tan.(x)')
        self.assertIn("<2 x double> @Sleef_finz_tand2_u10advsimd", code)
        self.assertNotIn("llvm.masked", code)
        for listing in printed(*(command + form for form in ("tan.(x)", "twice(x)", "sum(x .* y)", "x .< y"))):
            subprocess.run(["llvm-mc", "-triple=aarch64", "-o", os.devnull], input=listing, text=True, check=True)

    def test_assembly_syntax_and_comments(self):
        options = "syntax=:att", "", "debuginfo=:none"
        att, intel, bare = printed(*(f'@code_native cpu="haswell" {option} x .+ y' for option in options))
        self.assertRegex(att, r"vaddpd .*%ymm")
        self.assertRegex(intel, r"vaddpd +ymm.* # x \.\+ y")
        self.assertNotRegex(bare, r"vaddpd.*#")

    def test_loops(self):
        cases = {
            "B .= A .* sqrt.(r)": r"(?s)for j in 1:n2.*sqrt\(.*moved out of the i loop.*for i in 1:n1 vec",
            "A .+ A'": r"for i in 1:n1 .*tile\(\d+\)\n +result\[i, j\] = A\[i, j\] \+ A'\[i, j\]",
            "z .* 2.0": r"result\[i\]\.re = z\[i\]\.re \* 2\.0",
            "sum(x .* y)": r"total\[.*\] \+ x\[i\] \* y\[i\]",
            "Base.OneTo(4) .* [1, 2, 3, 4]": r"= \(i0 \+ i\) \* ",
            "concrete=true (3:6) .* [1, 2, 3, 4]": r"= \(i \+ 2\) \* ",
            "x .> y": r"writes the bits of result where they lie, \d+ at a time",
            "A .> r": "which the driver packs",
            "sqrt.(x)": r"< 0\.0 && fail\(\) +# sqrt\.\(x\)",
            "::Matrix{Int} .+ 1": "Only types are known",
            "passes=true A .+ 1.5": r"(?s)Before any pass.*n2.*After collapse.*After vectorize",
            "(1:3) .+ 1": r"this runs: broadcasted\(.*AbstractRange",
        }
        for pattern, text in zip(cases.values(), printed(*(f"@code_loop {f}" for f in cases))):
            self.assertRegex(text, pattern)

    def test_an_element_function_with_a_simd_sum_is_called(self):
        series = "function series(v); s = 0.0; @simd for k in 1:40; s += v / k; end; s; end"
        (listing,) = ask(series, ["@code_loop series.([1.0, 2.0])"]).values()
        self.assertRegex(listing, r"= series\(")
        self.assertNotIn("while", listing)

    def test_threads_are_shown(self):
        (text,) = ask("x = rand(10^6);", ["@code_loop sin.(x)"], "-t3").values()
        self.assertIn(" parallel", text)

    def test_lowering_and_types(self):
        lower, lowered, typed, stable, unstable = printed(
            "Meta.@lower get.(X, 0) .^ 2",
            "@code_lowered scale.(x; by = 3)",
            "@code_typed k ./ 2.5",
            "@code_warntype leaky.(x)",
            "g = 1; shift(v) = v + g; @code_warntype shift.(x)",
        )
        self.assertIn("%2 = Base.broadcasted(Base.literal_pow, ^, %1, Val{2}())", lower)
        self.assertRegex(lowered, r"(?s)broadcasted_kwsyntax.*\*\(by, v\)")
        self.assertRegex(typed, r"div_float\(.*\)::Float64 +# k \./ 2\.5")
        self.assertTrue(stable.startswith("Every value has one concrete type."), stable)
        self.assertRegex(unstable, r"= g::Any +# unstable: `g` is a global that is not const")

    def test_overloads(self):
        styled, eager = printed("@which w .* x", "@which abs.(w)")
        self.assertRegex(styled, r"w has \S*ArrayStyle\{Wrap\}: Base.BroadcastStyle\(::Type\{Wrap\}\)")
        self.assertRegex(styled, r"(?s)gives \S*ArrayStyle\{Wrap\}.*Base.similar\(bc.*copyto!")
        self.assertRegex(eager, r"abs\.\(w\) +Base.broadcasted\(::typeof\(abs\), w::Wrap\) @ REPL")

    def test_an_overload_that_stays_fused_keeps_the_names(self):
        lift = "Base.broadcasted(::typeof(get), X::Vector, d) = Base.broadcasted(v -> v + d, X);"
        tree, loop = printed(lift + "@which get.(x, 1.0)", "@code_loop get.(x, 1.0)")
        self.assertRegex(tree, r"(?s)still fuses.*v -> … @ REPL")
        self.assertIn("result[i] = x[i] + ", loop)

    def test_source_is_printed_without_a_terminal(self):
        own, inner = printed("@less leaky.(x .+ 1)", "@edit node=2 leaky.(x .+ y)")
        self.assertIn("leaky(v) = v > 0 ? v : v / 10", own)
        self.assertRegex(inner, r"# prelude/numbers/floats.jl:\d+\n\+\(")


def on_terminal(code, **variables):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 500))  # so that no prose is broken
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", "JULIA_EDITOR": "", **variables}
    with subprocess.Popen([DOTLENS, "-e", code], stdin=theirs, stdout=theirs, env=environment):
        os.close(theirs)
        output = b""
        try:
            while chunk := os.read(ours, 65536):
                output += chunk
        except OSError:  # The other side has closed.
            os.close(ours)
    return output.decode()


class Terminal(unittest.TestCase):
    def test_colour_changes_no_text(self):
        code = "; ".join(f"@{c} cos.(2 * [1.0])" for c in COMMANDS if c not in ("less", "edit"))
        coloured, plain = on_terminal(code), on_terminal(code, NO_COLOR="1")
        self.assertIn("\033[", coloured)
        self.assertEqual(re.sub(r"\033\[[\d;]*m", "", coloured), plain)
        self.assertEqual(plain.replace("\r", ""), session([code])[0])

    def test_an_error_that_the_code_catches_leaves_no_loop(self):
        caught = "@test_throws DimensionMismatch [1, 2] .+ [1, 2, 3]"
        explained, *listings = session([f"@{command} {caught}" for command in ("explain", "code_loop", "code_llvm")])
        self.assertIn("no fused loop runs", explained)
        for listing in listings:
            self.assertIn("judge_throw", listing)

    def viewer(self, name):
        """A program that prints its arguments, with the line that it finds in place of the path."""
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "my bin", name)
        path.parent.mkdir()
        path.write_text("""#!/bin/sh
            for word; do case $word in /*) printf '<%s>' "$(sed -n 2p "${word%.jl*}.jl")${word##*.jl}" ;;
            *) printf '<%s>' "$word" ;; esac; done""")
        path.chmod(0o755)
        return f'"{path}"'

    def test_each_program_gets_the_line_in_its_own_way(self):
        for command, variable, name, flags, words in (
            ("less", "PAGER", "less", "-R", "<-R><+2><F>"),
            ("less", "PAGER", "cat", "", "<F>"),
            ("less", "PAGER", "bat", "", "<--highlight-line><2><F>"),
            ("edit", "EDITOR", "vim.basic", "", "<+2><F>"),
            ("edit", "VISUAL", "emacsclient", "-t", "<-t><+2><F>"),
            ("edit", "EDITOR", "code-insiders", "-r", "<-r><--wait><--goto><F:2>"),
            ("edit", "JULIA_EDITOR", "subl", "", "<--wait><F:2>"),
            ("edit", "EDITOR", "hx", "", "<F:2>"),
            ("edit", "EDITOR", "kate", "", "<--block><--line><2><F>"),
            ("edit", "EDITOR", "vimlike", "vim", "<vim><F>"),
        ):
            for prefix in "", "env A=/b/less ":
                with self.subTest(name=name, prefix=prefix):
                    setting = {"JULIA_EDITOR": "", "VISUAL": "", variable: f"{prefix}{self.viewer(name)} {flags}"}
                    shown = on_terminal(f"1\nf(v) = 2v\n@{command} f.([1])", **setting)
                    self.assertEqual(shown, words.replace("F", "f(v) = 2v"))

    def test_the_prelude_opens_at_the_method(self):
        path = self.viewer("less")
        Path(path.strip('"')).write_text('#!/bin/sh\nsed -n "${1#+}p" "$2"')
        self.assertIn("abs(x::", on_terminal("@less abs.([1.0])", PAGER=path))


if __name__ == "__main__":
    unittest.main()
