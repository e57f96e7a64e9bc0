"""`dotlens check` on labelled programs.

Each file of kinds/ has one kind's fault in several spellings, and code that only looks like it. A finding of that kind
stands on each line that ends in `# problem` or `# note`, and on no other. programs/ has whole programs, where
`# expect KIND: why` asks for a problem that stands on the line or relates it, and `(note)` lets it be a note.
"""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
DOTLENS = os.environ["DOTLENS"]
EXPECTED = re.compile(r"  # expect (?P<kinds>[\w|-]+)(?P<note> \(note\))?:")


def dotlens(*arguments):
    return subprocess.run([DOTLENS, *arguments], capture_output=True, text=True, timeout=120).stdout


def findings_in(path):
    return json.loads(dotlens("check", "--format=json", path))["findings"]


def labels_in(path, pattern):
    lines = enumerate(path.read_text().splitlines(), 1)
    return {number: label for number, line in lines if (label := pattern.search(line))}


def fixed(text, kind, *options):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.jl")
        path.write_text(text)
        dotlens("check", "--fix", f"--select={kind}", *options, path)
        return path.read_text()


class Kinds(unittest.TestCase):
    def test_findings_stand_on_the_labelled_lines(self):
        for path in sorted(HERE.glob("kinds/*.jl")):
            with self.subTest(path.stem):
                labels = labels_in(path, re.compile("  # (problem|note)$"))
                found = {(f["line"], f["severity"]) for f in findings_in(path) if f["kind"] == path.stem}
                self.assertEqual(found, {(number, label[1]) for number, label in labels.items()})

    def test_each_is_documented(self):
        kinds = re.findall(r'^    \{"([\w-]+)",', (HERE / "../../introspect/findings/kinds.c").read_text(), re.M)
        headings = re.findall(r"^### `([\w-]+)`", (HERE / "../../docs/findings.md").read_text(), re.M)
        self.assertEqual(headings, kinds)


class Programs(unittest.TestCase):
    def test_each_fault_is_found_and_no_correction_is_blamed(self):
        for path in sorted(HERE.glob("programs/*.jl")):
            with self.subTest(path.stem):
                labels, findings = labels_in(path, EXPECTED), findings_in(path)
                problems = [finding for finding in findings if finding["severity"] == "problem"]
                for number, label in labels.items():
                    kinds = label["kinds"].split("|")
                    candidates = [f for f in (findings if label["note"] else problems) if f["kind"] in kinds]
                    lines = [place["line"] for f in candidates for place in [f, *f["related"]]]
                    self.assertIn(number, lines, label[0])
                corrected = labels_in(path, re.compile(r"^(@noinline )?\w+_fixed"))
                self.assertEqual([f["message"] for f in problems if not labels or f["line"] in corrected], [])

    def test_tables_and_dropped_dimensions_are_followed(self):
        program = """using DelimitedFiles
            table(path::String) = readdlm(path, ',', Float64; skipstart = 1) .* 2
            density(f::Array{Float64,3}) = dropdims(sum(f, dims = 3), dims = 3) .* 2"""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "program.jl")
            path.write_text(program)
            self.assertEqual(json.loads(dotlens("check", "--format=json", path))["unchecked"], [])


def findings_of_files(**texts):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, f"{name}.jl").write_text(text)
        return [finding for finding in findings_in(folder) if finding["severity"] == "problem"]


def advice(program, key):
    return [finding[key] for finding in findings_of_files(program=program)]


class Advice(unittest.TestCase):
    def test_a_global_is_blamed_in_the_file_that_assigns_it(self):
        solver = "scale!(x) = for i in eachindex(x); x[i] *= rate * weights[i]; end"
        settings = "const weights = ones(20_000)\nrate = 0.5"
        main = 'include("settings.jl"); include("solver.jl"); scale!(ones(20_000))'
        found = findings_of_files(main=main, settings=settings, solver=solver)
        self.assertEqual([(Path(f["file"]).stem, f["source"]) for f in found], [("settings", "rate")])

    def test_a_global_names_the_others_in_its_statement(self):
        program = "dx = 0.1; dy = 0.2; f(v) = dx / dy * v .+ 1; for _ in 1:9; f((1:5) .+ 0.5); end"
        remarks = [f["remark"] for f in findings_of_files(program=program) if f["kind"] == "unstable"]
        self.assertEqual(remarks, ["declare `dx` const, or pass it as an argument; and likewise `dy`"])

    def test_a_swap_names_the_globals_that_would_hide_its_gain(self):
        program = "n = 99; i = 1; const c = 2; f!(A, m) = for i in 1:m, j in 1:n; A[i, j] *= c; end"
        for call in ("", "; f!(ones(99, 99), 99)"):
            found = findings_of_files(program=program + call)
            [remark] = [f["remark"] for f in found if f["kind"] == "memory-order"]
            self.assertIn("only with `n` const", remark)

    def test_a_swap_shows_the_loop_in_the_middle(self):
        program = "f!(A, n) = for i in 1:n, j in 2:n, k in 3:n; A[i, j, k] *= 2; end"
        self.assertEqual(advice(program, "fix"), ["for k in 3:n, j in 2:n, i in 1:n"])

    def test_let_is_not_offered_for_a_closure_that_must_see_later_values(self):
        program = "function f(x::Float64); g() = 2x; for _ in 1:999; x = g() / 3; end; x; end"
        self.assertEqual(advice(program, "remark"), ["pass `x` to the closure as an argument, or keep it in a `Ref`"])

    def test_a_square_stays_one_where_elements_may_be_complex(self):
        self.assertEqual(advice("f(x::Vector{<:Number}) = sum(x .^ 2)", "fix"), ["sum(v -> v^2, x)"])


# The kind, the body of f(A, B, x, t), and what a fix makes of it.
SAFE = [
    ("repeated-work", "@. A = B * (1 - 0.9^t)", "@. A = B * $(1 - 0.9^t)"),
    ("repeated-work", "@. A = B * exp(x)", "@. A = B * $identity(exp(x))"),
    ("repeated-work", "A .= B .* cos.(2 .* t)", "A .= B .* cos(2 * t)"),
    ("repeated-work", "A .= B .* cos.(Ref(t))", "A .= B .* identity(cos.(Ref(t)))"),
    ("repeated-work", "A .= B ./ sqrt.(x)", "A .= B ./ identity(sqrt.(x))"),
    ("memory-order", "for i = 1:49, j = 2:50; A[i, j] = A[i+1, j] + B[i, j-1]; end",
     "for j = 2:50, i = 1:49; A[i, j] = A[i+1, j] + B[i, j-1]; end"),
    ("memory-order", "for i in 1:50; for j in 1:50; v = B[i, j]; A[i, j] = v * x[j]; end; end",
     "for j in 1:50; for i in 1:50; v = B[i, j]; A[i, j] = v * x[j]; end; end"),
]
UNSAFE = [
    ("memory-order", "for i = 1:50, j = 1:50; A[i, j] = (t += B[i, j]); end",
     "for j = 1:50, i = 1:50; A[i, j] = (t += B[i, j]); end"),
    ("memory-order", "v = vec(A); for i = 1:50, j = 1:50; A[i, j] += v[j+50]; end",
     "v = vec(A); for j = 1:50, i = 1:50; A[i, j] += v[j+50]; end"),
    ("memory-order", "for i = 1:49; @simd ivdep for j = 1:50; A[i, j] = 2A[i+1, j]; end; end",
     "for j = 1:50; @simd ivdep for i = 1:49; A[i, j] = 2A[i+1, j]; end; end"),
    ("memory-order", "for i = 1:50, j = 1:50; A[i, j] = B[i, j]; end; try; catch; end",
     "for j = 1:50, i = 1:50; A[i, j] = B[i, j]; end; try; catch; end"),
    ("repeated-work", "A .= (B .> 0) .|| (log.(-1.0 * t) .> 0)", "A .= (B .> 0) .|| (log(-1.0 * t) > 0)"),
    ("repeated-work", "identity = 1; A .= B ./ sqrt.(x)", "identity = 1; A .= B ./ identity(sqrt.(x))"),
    ("memory-order", "for i = 2:49, j = 2:49; A[i, j] = A[i-1, j+1]; end",
     "for j = 2:49, i = 2:49; A[i, j] = A[i-1, j+1]; end"),
    ("memory-order", "for i = 1:50, j = 1:50; t += B[i, j]; A[i, j] = t; end",
     "for j = 1:50, i = 1:50; t += B[i, j]; A[i, j] = t; end"),
    ("rebinds-argument", "A = B .* 2", "A .= B .* 2"),
    ("surplus-dot", "@. A = B / maximum(B)", "@. A = B / $maximum(B)"),
    ("not-vectorized", "A .= 2 .* (B .+ 1) .^ 4", "A .= 2 .* (((B .+ 1) .^ 2) .^ 2)"),
    ("surplus-dot", "@. A = (B - minimum(B)) / sum(B, dims = 1)", "@. A = (B - $minimum(B)) / $sum(B, dims = 1)"),
    ("surplus-dot", "@. A = B + ones(length(x))", "@. A = B + $ones($length(x))"),
    ("not-vectorized", "@. A = B^0.5", "@. A = sqrt(B)"),
    ("repeated-work", "A .= in(x).(B)", "A .= in(Set(x)).(B)"),
    ("temporary", "function g(A, B, x); C = 2B; D = C .+ 1\n    A .= D .* x; end; for _ in 1:2; g(A, B, x); end",
     "function g(A, B, x); A .= ((2 .* B) .+ 1) .* x; end; for _ in 1:2; g(A, B, x); end"),
    ("slice-copy", "fill!(A[:, 1], 0)", "fill!(@view(A[:, 1]), 0)"),
    ("temporary", "for _ in 1:2; t = sum([2v for v in B]); end", "for _ in 1:2; t = sum(v -> 2v, B); end"),
    ("temporary", "for _ in 1:2; A .= map(v -> 2v, B); end", "for _ in 1:2; A .= (v -> 2v).(B); end"),
    ("temporary", "A = B * diagm(0 => x)", "A = B * Diagonal(x)"),
    ("raises", "A .= B+1", "A .= B .+ 1"),
]
PROGRAM = """using LinearAlgebra
function f(A, B, x, t)
    {}
    nothing
end
A = ones(50, 50)
f(A, [i / j for i in 1:50, j in 1:50], collect(1.0:50), 3)
println(sum(A .* (1:50)))
""".format


class Edits(unittest.TestCase):
    def test_safe_ones_keep_the_result(self):
        for kind, before, after in SAFE:
            with self.subTest(before):
                self.assertEqual(fixed(PROGRAM(before), kind), PROGRAM(after))
                self.assertEqual(float(dotlens("-e", PROGRAM(before))), float(dotlens("-e", PROGRAM(after))))

    def test_the_others_must_be_asked_for(self):
        for kind, before, after in UNSAFE:
            with self.subTest(before):
                self.assertEqual(fixed(PROGRAM(before), kind), PROGRAM(before))
                self.assertEqual(fixed(PROGRAM(before), kind, "--unsafe-fixes"), PROGRAM(after))


if __name__ == "__main__":
    unittest.main()
