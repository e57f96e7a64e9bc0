"""What errors say: the chain of calls, the closest methods, and advice on habits from other languages."""

import unittest

from scripts import run


def error_of(text, *flags):
    return run(*flags, text=text)[2]


def lines_of(text, start, *flags):
    return [line.strip() for line in error_of(text, *flags).splitlines() if line.startswith(start)]


class Chains(unittest.TestCase):
    SETUP = "root(x) = sqrt(x); data = [ones(100_000); -1.0];\n"
    TOP = "in top-level code at REPL[2]"

    def test_every_tier_gives_one_chain(self):
        for code, chain in {
            "function f(v)\nfor x in v\nroot(x)\nend\nend; f(data)": ["in f at REPL[2]:3:1", self.TOP + ":5:6"],
            "for x in data; root(x); end": [self.TOP + ":1:16"],
            "f(v) = sum(root.(v)); f(data)": ["in f at REPL[2]:1:8", self.TOP + ":1:23"],
            "map(x -> root(x), data)": ["in an anonymous function at REPL[2]:1:10", self.TOP + ":1:1"],
        }.items():
            for mode in "no", "yes", "all":
                found = lines_of(self.SETUP + code, "  in ", "--compile=" + mode)
                self.assertEqual(found, ["in root at REPL[1]:1:11", *chain], (code, mode))

    def test_a_dot_with_keywords_names_the_users_function(self):
        self.assertIn("at element [2], in f(-1)", error_of("f(x; k) = sqrt(k * x); f.([1, -1]; k = 2)"))

    def test_a_handler_does_not_change_what_the_note_says(self):
        text = "f(t, u) = try u[[1, 2]] .= 12 .÷ t catch; t .= 7; rethrow() end; f([1, 0], [0, 0])"
        self.assertIn("at element [2], where t is 0", lines_of(text, "  at ", "--compile=all"))


class ClosestMethods(unittest.TestCase):
    def closest(self, text):
        return [line.partition(" @ ")[0] for line in lines_of(text, "  ") if " @ " in line]

    def test_they_are_ranked_by_type_and_position(self):
        methods = ["f(a::String, b::Char)", "f(a::Char, b::String)", "f(a::Union{Int,Float64}, b::Symbol)",
                   "f(a::Vector{T}, b::T, c) where {T}", "f(a::Dict{Int,Int})", "f(a::Bool, b::Bool...)"]
        setup = "".join(f"{method} = 1;\n" for method in methods)
        calls = ['f("", "")', 'f(1im, "")', "f(1.0, 1.0)", "f([1], 2.0, 3)", "f(Dict())", "f(true, true, 2)"]
        self.assertEqual([self.closest(setup + call)[0] for call in calls], methods)

    def test_an_ambiguity_lists_only_the_rivals(self):
        text = "g(a::Int, b::Float64) = 0; g(a::Int, b) = 1; g(a, b::Int) = 2; g(1, 1)"
        self.assertEqual(self.closest(text), ["g(a::Int, b)", "g(a, b::Int)"])

    def test_constructors_show_their_parameters(self):
        self.assertEqual(self.closest("struct P; a::Int; b; end; P(1)"), ["P(::Int64, ::Any)", "P(::Any, ::Any)"])

    def test_default_arguments_repeat_no_line(self):
        self.assertEqual(self.closest("h(a::Int, b = 1, c = 2) = 0; h(:a)"), ["h(a::Int, b = 1, c = 2)"])

    def test_too_many_separators(self):
        self.assertEqual(error_of("join(1, 2, 3, 4, 5)").split(" matches ")[0], "ERROR: MethodError: no method")


class Habits(unittest.TestCase):
    def test_each_gets_its_julia_spelling(self):
        advice = {
            "x ** 2": "`^`",
            "x ~= 2": "`!=`",
            "x[0]": "start at 1",
            "x[-1]": "`end`",
            "x[1:]": "both ends",
            "x(1)": "square brackets",
            "x.shape": "`size(x)`",
            "len(x)": "`length`",
            "None": "`nothing`",
            "np.sum(x)": "no prefix",
            "x and x": "`&&`",
            "not x": "`!`",
            "% a note": "`#`",
            "if 2 > 1: # Python\n    print(2)\nend": "needs no colon",
            "sum(x, axis=0)": "`dims=1`",
            "x(end)": "`x[end]`",
            "x[::2]": "`1:2:end`",
            "sum(x, 1)": "`dims=`",
            "def f(x): x": "`f(x) = …`",
        }
        errors = error_of("x = [1, 2];\n" + "\n".join(advice)).split("ERROR: ")[1:]
        self.assertEqual(len(errors), len(advice))
        for error, expected in zip(errors, advice.values()):
            self.assertIn(expected, error.splitlines()[0])

    def test_adding_strings(self):
        self.assertIn("use `*`", error_of('"a" + "b"'))

    def test_lines_that_end_in_cr_alone(self):
        for text in "# a note\rprintln(1)\r", "x = 1\r-2\r":
            status, out, error = run("-e", text)
            self.assertEqual((status, out), (1, ""))
            self.assertIn("CR alone", error)
        self.assertEqual(run("-e", "# a note\r\r\nprintln(1)\r"), (0, "1\n", ""))


if __name__ == "__main__":
    unittest.main()
