"""Each documented limit from both sides, and that long inputs run to their end."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "bench"), str(TESTS / "commands")]
from prompt import DOTLENS, session  # noqa: E402
from scaling import INPUTS  # noqa: E402

MIB = 1 << 20
LONGEST = {"statements", "typed-literal-elements", "lines-in-a-statement", "definitions"}
NESTINGS = [
    ("(", ")"),
    ("abs(", ")"),
    ("abs.(", ")"),
    ("1 .* ", ""),
    ("[1][", "]"),
    ("if true; ", " end"),
    ("let; ", " end"),
    ("try ", " finally end"),
    ("false ? 0 : ", ""),
]


class Limits(unittest.TestCase):
    def check(self, cases, *flags):
        """Each statement prints what starts with its pattern, and the prompt goes on after it."""
        for (statement, pattern), output in zip(cases, session([statement for statement, _ in cases], *flags)):
            with self.subTest(statement[:80]):
                self.assertRegex(output[:300], "^" + pattern)

    def test_nesting_of_an_expression(self):
        for depth, pattern in (1990, "1\n"), (2001, "ERROR: ParseError.*limit of 2,000"):
            self.check([(start * depth + "1" + end * depth, pattern) for start, end in NESTINGS])

    def test_nesting_of_a_type(self):
        self.check(
            [
                ("T = Int; for _ in 1:9990; T = Vector{T}; end; T <: Vector", "true\n"),
                ("for _ in 1:20; T = Vector{T}; end", "ERROR: .*at most 10000 levels"),
                ("t = 1; for _ in 1:10001; t = (t,); end", "ERROR: .*at most 10000 levels"),
            ]
        )

    def test_size_of_a_source(self):
        too_long = "ERROR: .*limit of 16 MiB"
        with tempfile.NamedTemporaryFile() as huge:
            os.truncate(huge.name, 1 << 40)
            self.check(
                [
                    (f'sizeof("{"a" * (16 * MIB - 20)}")', f"{16 * MIB - 20}\n"),
                    (f'sizeof("{"a" * 16 * MIB}")', too_long),
                    ("begin\n" + f"# {'a' * 1024}\n" * 16 * 1024 + "end", too_long),
                    (f'include("{huge.name}")', too_long),
                ]
            )

    def test_rank(self):
        too_many = "ERROR: .*(at most|limited to) 32"
        self.check(
            [
                ("ndims(ones(ntuple(_ -> 1, 32)) .+ 1)", "32\n"),
                ("ones(ntuple(_ -> 1, 33))", too_many),
                ("reshape(1:1, ntuple(_ -> 1, 33)) .+ 1", too_many),
                ("[1" + ";" * 33 + "2]", too_many),
            ]
        )

    def test_length_of_a_tuple(self):
        self.check([("ntuple(identity, 2^24 + 1)", "ERROR: .*16777216"), ("NTuple{2^24 + 1,Int}", "ERROR: .*16777216")])

    def test_call_depth(self):
        cases = [
            ("f(n) = n == 0 ? 0 : 1 + f(n - 1); f(20_000)", "20000\n"),
            ("g(n) = try n == 0 ? 0 : 1 + g(n - 1) finally end; g(20_000)", "20000\n"),
            ("h(n) = h(n) + 1; h(1)", "ERROR: StackOverflowError"),
            ("a = Any[]; push!(a, a); a == a", "ERROR: StackOverflowError"),
        ]
        for mode in "no", "all":
            self.check(cases, f"--compile={mode}")

    def test_memory(self):
        large = ["zeros(10^13)", "trues(10^15)", "(1:10^7) .* (1:10^7)' .+ 0.5", '"a"^10^13', '"ab"^typemax(Int)']
        overflowing = ["zeros(2^40, 2^40)", "collect(1:typemax(Int))", "resize!([1], typemax(Int))"]
        self.check([(statement, "ERROR: OutOfMemoryError") for statement in large])
        self.check([(statement, "ERROR: ArgumentError.*overflows") for statement in overflowing])


class LongInputs(unittest.TestCase):
    def test_each_ends_with_its_answer(self):
        for name, program in INPUTS.items():
            n = 100_000 if name in LONGEST else 10_000
            with self.subTest(name):
                done = subprocess.run([DOTLENS], input=program(n), capture_output=True, text=True, timeout=120)
                self.assertEqual((done.stdout, done.stderr, done.returncode), (f"{n}\n", "", 0))


if __name__ == "__main__":
    unittest.main()
