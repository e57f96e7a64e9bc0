"""What the queue fuses and what it stores, as `fused=true`, `@trace` and `@schedule` show it."""

import json
import unittest

from prompt import ask

SETUP = """n = 200; A = rand(n, n); B = rand(n, n); x = rand(n * n); r = rand(n);
chain(A, B) = (t = A .* B; u = t .+ 1; u .- A);
@noinline half(A) = A / 2;
stencil(A) = (k = A .+ 1; k[2:end, :] - k[1:end-1, :]);
costly(A) = (e = exp.(A); e[2:end, :] - e[1:end-1, :]);
stretched(A, x) = (e = x .+ 1; sum(e .* (1:9)'));
both(A) = (t = A .+ 1; (t, t .* 2));
shifting!(A) = (t = A[1:end-1, :] .* 2; A[2:end, :] .= t .+ 1; nothing);
failing(A) = (t = A .+ 1; u = sqrt.(t); u .* 2);
printing(A) = (t = A .+ 1; print(""); t .* 2);
rounds(A) = (for _ in 1:5; A = A + 2A; end; A);"""

# Each loop that runs, by its source.
LOOPS = {
    "2A + B - A / 3": ["2A + B - A / 3"],
    "chain(A, B)": ["u .- A"],
    "half(A) .+ half(B)": ["half(A) .+ half(B)"],
    "stencil(A)": ["k[2:end, :] - k[1:end-1, :]"],
    "(A + B)' .+ A[end:-1:1, :]": ["(A + B)' .+ A[end:-1:1, :]"],
    "vec(A + B) .* x": ["vec(A + B) .* x"],
    "sum(abs.(diff(x)))": ["abs.(diff(x))"],
    "sum(A + B, dims = 2)": ["sum(A + B, dims = 2)"],
    "costly(A)": ["exp.(A)", "e[2:end, :] - e[1:end-1, :]"],
    "stretched(A, x)": ["x .+ 1", "e .* (1:9)'"],
    "both(A)": ["A .+ 1", "t .* 2"],
    "shifting!(A)": ["A[1:end-1, :] .* 2", "A[2:end, :] .= t .+ 1"],
    "failing(A)": ["sqrt.(t)", "u .* 2"],
    "printing(A)": ["A .+ 1", "t .* 2"],
    "circshift(A, (1, -1)) - A": ["circshift(A, (1, -1)) - A"],
    "x - [x[1:1]; x[1:end-1]]": ["x - [x[1:1]; x[1:end-1]]"],
    "2r + r": ["2r", "2r + r"],
    "(() -> @schedule across=false 2A + B)()": ["2A", "2A + B"],
    "(() -> @schedule parallel=false 2A + B)()": ["2A + B"],
}


def loops_of(expressions, *flags):
    outputs = ask(SETUP, [f"@code_loop fused=true format=:json {ex}" for ex in expressions], *flags)
    return [json.loads(output)["loops"] for output in outputs.values()]


class Fusing(unittest.TestCase):
    def test_the_loops_that_run(self):
        for mode in ("yes", "all"):
            for (expression, expected), loops in zip(LOOPS.items(), loops_of(LOOPS, f"--compile={mode}")):
                with self.subTest(expression, mode=mode):
                    self.assertEqual([loop["source"] for loop in loops], expected)

    def test_a_loop_names_what_it_took_in_and_counts_its_runs(self):
        (chain,), (rounds,) = loops_of(["chain(A, B)", "rounds(A)"])
        self.assertEqual([place["source"] for place in chain["inlined"]], ["t .+ 1", "A .* B"])
        self.assertEqual(rounds["runs"], 5)

    def test_operands_are_named_after_the_arrays_that_they_lie_in(self):
        listings = {
            "2A - B / 3": ["Here c is 2; c_2 is 3.", "* A[i] - B[i] /"],
            "diff(A - B; dims = 2)": ["A_2 starts at [1, 2] of its array", "A_2[i] - B_2[i] - (A_3[i] - B_3[i])"],
            "2r + r": ["tmp1[i] = %1 * r[i]", "out[i] = tmp1[i] + r[i]"],
            "A - circshift(A, 1)": ["takes blocks of its elements from other places"],
        }
        outputs = ask(SETUP, [f"@code_loop fused=true {ex}" for ex in listings]).values()
        for output, parts in zip(outputs, listings.values()):
            for part in parts:
                self.assertIn(part, output)

    def test_other_commands_keep_to_the_dots(self):
        (output,) = ask(SETUP, ["@explain run=true format=:json chain(A, B)"]).values()
        self.assertEqual(len(json.loads(output)["loops"]), 3)

    def test_a_trace_tells_what_ran(self):
        fused, apart = ask(SETUP, ["@trace chain(A, B);", "@trace @schedule across=false chain(A, B);"]).values()
        self.assertEqual(fused, "realize u .- A  [1:200, 1:200]  Float64\n  inline t .+ 1\n  inline A .* B\n")
        self.assertEqual([line.split()[0] for line in apart.splitlines()], ["realize"] * 3)

    def test_the_report_has_it_when_asked(self):
        asked, plain = ask(SETUP, ["@report fused=true chain(A, B)", "@report chain(A, B)"]).values()
        self.assertIn("Computes `A .* B` in line.", asked)
        self.assertNotIn("in line.", plain)

    def test_types_cannot_be_run(self):
        statements = ["@code_loop fused=true sin.(::Vector{Float64})", "code_loop(sin, (Int,); fused = true)"]
        for output in ask(SETUP, statements).values():
            self.assertRegex(output, "^ERROR: ArgumentError: fused=true needs")


if __name__ == "__main__":
    unittest.main()
