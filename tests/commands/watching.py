"""@trace, print_value, @find_nan and the timing macros, and the chain of calls in an error."""

import os
import subprocess
import unittest

MODES = ("no", "yes", "all")


def run(code, mode="yes", **environment):
    command = [os.environ["DOTLENS"], f"--compile={mode}"]
    done = subprocess.run(command, input=code, capture_output=True, text=True, env=os.environ | environment)
    return done.stdout.splitlines(), done.stderr


class Traces(unittest.TestCase):
    def test_each_store_comes_once_with_its_value(self):
        code = "x = collect(1:600); @trace level=2 limit=5000 view(x, 1:2:599) .* [1 10];"
        expected = [f"store [{i}, {j}] = {(2 * i - 1) * k}" for j, k in ((1, 1), (2, 10)) for i in range(1, 301)]
        for mode in MODES:
            self.assertEqual(run(code, mode)[0][1:], expected)

    def test_a_hot_method_is_traced_only_while_asked(self):
        code = "f(y) = y .+= 1;\ny = [1]; for _ in 1:10^5; f(y); end\n@trace level=2 f(y);\nf(y);"
        self.assertEqual(run(code), (["realize y .+= 1  [1:1]  Int64", "store [1] = 100002"], ""))

    def test_a_fused_reduction_loads_and_stores_nothing(self):
        lines = run("x = collect(1:40); @trace level=3 sum(x .* 2)")[0]
        self.assertEqual(lines, ["reduce x .* 2  [1:40]  Int64", *(f"load x[{k}] = {k}" for k in range(1, 41)), "1640"])

    def test_a_block_keeps_its_variables_and_its_return(self):
        code = "function r(); @trace begin; y = [1] .+ 1; return y[1]; end; 0; end;\nr()\n@trace (z = 5; 6);\nz"
        self.assertEqual(run(code), (["realize [1] .+ 1  [1:1]  Int64", "2", "5"], ""))

    def test_a_command_says_that_it_cannot_follow_a_schedule_in_a_function(self):
        lines = run("g(x) = @schedule unroll=2 x .+ 1;\n@explain g([1])")[0]
        self.assertRegex(lines[0], "^[^.]* not known. 1 call was not checked.$")

    def test_an_error_ends_the_trace(self):
        self.assertEqual(run("@trace sqrt.([-1.0])\n[1] .+ 1;")[0], ["realize sqrt.([-1.0])  [1:1]  Float64"])

    def test_the_environment_traces_to_standard_error(self):
        self.assertEqual(run("[1] .+ 1;", DOTLENS_TRACE="2"), ([], "realize [1] .+ 1  [1:1]  Int64\nstore [1] = 2\n"))
        self.assertIn("1, 2 or 3", run("1", DOTLENS_TRACE="yes")[1])

    def test_printing_gives_the_index(self):
        code = 'f(v) = print_when(v == 7000, v, "found");\nsum(f.(reshape(1:9000, 90, :)))\nprint_value(1);'
        for mode in MODES:
            self.assertEqual(run(code, mode)[0], ["[70, 78] 7000 found", "40504500", "1"])


class NotANumber(unittest.TestCase):
    def test_it_looks_inside_a_compiled_function(self):
        code = "g(t) = (t - 3) / (t - 3) + 1;\nf(x) = sum(g.(x));\nf(rand(10^5));\n@find_nan f([1.0, 3.0, 3.0])"
        for mode in MODES:
            error = run(code, mode)[1]
            self.assertIn("DomainError with NaN: /(0.0, 0.0)", error)
            self.assertIn("at element [2]", error)

    def test_a_reduction_that_makes_one_is_named(self):
        self.assertIn("NaN: sum(…) made it", run("@find_nan sum([Inf, -Inf] .* 2)")[1])

    def test_given_ones_pass_and_infinities_are_optional(self):
        code = "@find_nan sum(max.([NaN, Inf], Inf) .+ 1)\n@find_nan sum(1 ./ [0])\n@find_nan inf=true 1 ./ [1, 0]"
        lines, error = run(code)
        self.assertEqual(lines, ["NaN", "Inf"])
        self.assertIn("DomainError with Inf: /(1, 0)", error)


class Timing(unittest.TestCase):
    def test_an_interpolated_value_is_made_once(self):
        code = "n = Ref(0); make() = (n[] += 1; [1, 2]);\n@btime sum($(make()) .+ k) setup=(k = 1) seconds=0.01\nn[]"
        lines = run(code + "\n0 < @belapsed(sin(1.0), samples=3) < Inf")[0]
        self.assertRegex(lines[0], r"^  [\d.]+ [nμm]s \(.* allocated\)$")
        self.assertEqual(lines[1:], ["5", "1", "true"])

    def test_compare_leaves_the_destination_alone(self):
        lines = run("y = [1.0, 2.0];\n@compare (y .+= 1) (y .= nextfloat.(y .+ 1, 3))\nprintln(y)")[0]
        self.assertEqual(lines[-2:], ["The largest difference is 3 ULP.", "[1.0, 2.0]"])

    def test_compare_counts_in_the_narrower_type(self):
        lines = run("@compare [0.1f0] [0.1]\n@compare [1.0] [nextfloat(1f0, 2)]")[0]
        self.assertEqual(lines[5], "The results are equal: 0 ULP, after rounding to Float32.")
        self.assertEqual(lines[-1], "The largest difference is 2 ULP, after rounding to Float32.")

    def test_compare_sees_hidden_writes_and_small_differences(self):
        code = "w = [0]; u() = w .+= 1;\n@compare u() u()\nw[1]\n@compare [Int8(100)] [Int8(-100)]"
        lines = run(code)[0]
        self.assertEqual(lines[5:7], ["The results are equal: 0 ULP.", "0"])
        self.assertEqual(lines[-1], "The largest difference is 200 ULP.")


class Chains(unittest.TestCase):
    def test_both_tiers_name_the_same_calls(self):
        code = "g(x; k = 1) = sqrt(x - k);\n@noinline h(x) = g(x);\nr(n) = n == 0 ? h.([2, 0]) : r(n - 1);\nr(3)"
        errors = {run(code, mode)[1] for mode in MODES}
        self.assertEqual(len(errors), 1)
        self.assertRegex(errors.pop(), r"in g at REPL\[1\]:1:15\n  in h at REPL\[2\].*\n  in r .*\n.*\(3 times\)")


if __name__ == "__main__":
    unittest.main()
