"""No two arrays in a listing share a name."""

import re
import unittest

from prompt import ask

SETUP = """A = rand(3, 3); out = rand(3, 3); r = rand(1, 3); x = rand(3); y = rand(3); z = rand(3); tmp2 = rand(3);
ramp(v) = max(v, 0); inner(x) = x .* 2; steps(v) = (t = v .+ 1; t = t .* 2; t .- v);
three(a, b, c) = a + b + c; store!(y, x) = (y .= x .+ 1; nothing);
macro doubled(v) :(let x = $(esc(v)) .+ 1; x .* 2 end) end;"""

# For each loop, its destination and then the arrays that it reads.
LOOPS = {
    "out .= A .* exp.(r) + ramp.(2 * A) .- x[1:end]":
        "tmp1 A r | tmp3 A | tmp4 tmp3 | tmp5 tmp1 tmp4 | out tmp5 x[1:end]",
    "sort(x .+ 1) .* x": "tmp1 x | result sort(x .+ 1) x",
    "rand(3) .+ rand(3)": "result rand(3) tmp1",
    "x + y + z": "tmp1 x y | result tmp1 z",
    "three(::Vector{Int}, ::Vector{Int}, ::Vector{Int})": "tmp1 a b | result tmp1 c",
    "inner(y) .+ x": "tmp1 x_2 | result inner(y) x",
    "diff(y) .+ 1": "tmp1 y_2 y_3 | result tmp1",
    "muladd.(y, (2.0,)..., z)": "result y z",
    "steps(x)": "t v | t_2 t | result t_2 v",
}


class Names(unittest.TestCase):
    def test_each_array_keeps_one_name_through_all_loops(self):
        shown = ask(SETUP, [f"@code_loop {expression}" for expression in LOOPS])
        for (expression, expected), text in zip(LOOPS.items(), shown.values()):
            loops = [re.sub(r" *#.*", "", loop) for loop in text.split("\n\n") if loop.startswith("# Loop")] or [text]
            for loop, names in zip(loops, expected.split(" | "), strict=True):
                names = re.findall(r"\w+\(.*?\)|\S+", names)
                with self.subTest(expression=expression, loop=loop):
                    self.assertRegex(loop, rf"(?m)^ *{names[0]}\[i.*\] = ")
                    for name in names[1:]:
                        self.assertRegex(loop, rf"[ (]{re.escape(name)}\[[i1]")

    def test_every_target_has_the_same_names(self):
        expected = [["tmp1", "x"], ["result", "tmp3", "x_2", "x"]]
        for command, signature, array in (
            ("code_c", r"fused_\w+\((.*?)\)", r"double \*(\w+)"),
            ("code_opencl", r"fused_\w+\((.*?)\)", r"double \*(\w+)"),
            ("code_mlir", r"@fused_\w+\((.*?)\)", r"%(\w+): memref"),
            ("code_llvm", r"@fused_\w+\((.*?)\)", r"ptr [^%]*%(\w+)"),
        ):
            (text,) = ask(SETUP, [f"@{command} sort(x .+ 1) .* x[1:end] .+ x"]).values()
            found = [re.findall(array, parameters) for parameters in re.findall(signature, text, re.DOTALL)]
            self.assertEqual(found, expected, command)

    def test_a_macros_variable_is_not_the_users(self):
        (text,) = ask(SETUP, ["@code_loop @doubled(y) .+ x"]).values()
        stored = re.findall(r"(?m)^ *(\S+)\[i\] = ", text)
        self.assertEqual(len(set(stored) - {"x", "y", "out"}), 3, text)
        self.assertEqual(len(re.findall(r" x\[i\]", text)), 1, text)

    def test_a_piece_of_an_operand_is_not_called_by_the_whole(self):
        setup = "using LinearAlgebra; D = Diagonal(rand(3));"
        which, loop = ask(setup, ["@which D .* 2", "@code_loop D .* 2"]).values()
        self.assertEqual(re.findall(r"─ D +(.*)", which), ["3×3 Diagonal{Float64, Vector{Float64}}"])
        self.assertRegex(loop, r"out\[i\] = ")
        self.assertNotIn("D[i]", loop)

    def test_a_vector_of_a_literal_gets_a_number(self):
        (text,) = ask(SETUP, ["@code_loop passes=true x .+ 1.0"]).values()
        self.assertRegex(text, r"%\d+ = splat\(1\.0\)")

    def test_a_kernel_is_called_by_name(self):
        (text,) = ask(SETUP, ["@code_typed store!(y, x)"]).values()
        self.assertRegex(text, r"invoke kernel\(%\d+, %\d+, 1, %\d+\)")


if __name__ == "__main__":
    unittest.main()
