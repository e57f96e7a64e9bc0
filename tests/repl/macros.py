"""Macros and generated code as the prompt and the commands meet them."""

import json
import signal
import subprocess
import unittest
from subprocess import PIPE

from scripts import DOTLENS, run

STENCILS = """
macro dx(A) esc(:($A[2:end] .- $A[1:end-1])) end;
macro inner(A) esc(:($A[2:end-1])) end;
macro scaled(e) :(2 * $(esc(e))) end;
u = collect(1.0:100); q = collect(1.0:99);
"""


def answer(code):
    status, out, error = run(text=STENCILS + code + "\n")
    return out + error


class Scripts(unittest.TestCase):
    def test_main_runs_last_and_gives_the_status(self):
        for head in "(@main)(args)", "@main(args)":
            code = f"function {head}; print(later(), args[1]); 3; end; later() = 1"
            self.assertEqual(run("-e", code, "a"), (3, "1a", ""))


class Stopping(unittest.TestCase):
    def test_an_interrupt_stops_a_macro_or_a_generator_that_never_ends(self):
        spin = "(println(); flush(stdout); while true end)"
        for code in f"macro m() {spin} end; @m", f"@generated g(x) = {spin}; f(x) = g(x); f.([1.0])":
            process = subprocess.Popen([DOTLENS, "--compile=all"], stdin=PIPE, stdout=PIPE, stderr=PIPE)
            with self.subTest(code), process:
                process.stdin.write(f"x = 7; {code}\n".encode())
                process.stdin.flush()
                process.stdout.readline()
                process.send_signal(signal.SIGINT)
                out, error = process.communicate(b"x\n", timeout=60)
                self.assertEqual(out, b"7\n")
                self.assertIn(b"ERROR: InterruptException", error)

    def test_expansion_has_limits(self):
        deep = "macro deep(n) n == 0 ? 0 : :(@deep $(n - 1)) end;"
        self.assertEqual(answer(deep + "@deep 1990"), "0\n")
        self.assertRegex(answer(deep + "@deep 2001"), "^ERROR: .*limit of 2,000")
        self.assertRegex(answer("macro m() :(@inbounds(@m) + @m) end; @m"), "^ERROR: .*limit of 2,000")
        self.assertRegex(answer("macro m(x) :(@m($x + $x)) end; @m 1"), "^ERROR: .*limit of 1,000,000")


class Places(unittest.TestCase):
    def test_an_error_in_a_macros_code_points_at_the_call_and_quotes_the_code(self):
        self.assertIn(
            "  1 + @inner(nowhere)\n      ^^^^^^^^^^^^^^^\n  which gives\n  nowhere[2:end - 1]\n  ^^^^^^^\n",
            answer("1 + @inner(nowhere)"),
        )

    def test_an_error_in_an_argument_points_at_the_argument(self):
        self.assertIn("  @scaled 1 + sqrt(-1.0)\n              ^^^^^^^^^^\n", answer("@scaled 1 + sqrt(-1.0)"))

    def test_an_error_in_evaluated_code_points_at_its_quote(self):
        text = answer("for op in (:sqrt,)\n@eval root(x) =\n1 + $op(x)\nend\nroot(-1.0)")
        self.assertIn("  1 + $op(x)\n      ^^^^^^\n", text)
        self.assertRegex(text, r"in root at REPL\[\d+\]:3:5")

    def test_a_finding_points_at_the_call(self):
        [copy] = json.loads(answer("@explain format=:json 0.5 .* @dx(q)"))["findings"]
        self.assertEqual([place["expansion"] for place in (copy, *copy["related"])], ["q[2:end]", "q[1:end - 1]"])
        self.assertEqual((copy["source"], copy["span"]), ("@dx(q)", [8, 13]))
        self.assertEqual(copy["fix"], "@view(q[2:end]) .- @view(q[1:end - 1])")

    def test_a_fix_changes_an_argument_once_however_often_the_macro_uses_it(self):
        code = "macro both(e) esc(:($e .* $e)) end; @explain format=:json @both(u + u)"
        self.assertEqual([finding["fix"] for finding in json.loads(answer(code))["findings"]], ["@both(u .+ u)"])


class Commands(unittest.TestCase):
    def test_dots_fuse_across_a_macro_and_inside_a_generated_function(self):
        generated = "@generated g(x, ::Val{N}) where {N} = foldl((e, k) -> :($e .* x .+ $k), 1:N; init = :x);"
        for code in "sin.(@dx(u)) .+ q", "g(u, Val(3))":
            loops = json.loads(answer(f"{generated} @explain format=:json {code}"))["loops"]
            self.assertEqual([loop["vector_width"] > 1 for loop in loops], [True])

    def test_every_command_takes_an_expression_with_a_macro(self):
        commands = (
            "lower which less edit code_lowered code_typed code_warntype code_loop code_llvm code_native code_c "
            "code_mlir code_opencl code_ptx explain trace find_nan schedule"
        ).split() + ['report file="/dev/null"', "compare (@dx u)"]
        for code in "@dx(u)", "(@inner(u) .-= @dx(q))", "@scaled(@dx(u) + q)":
            for command in commands:
                with self.subTest(f"@{command} {code}"):
                    text = answer(f"@{command} {code}".replace("(@dx u)", code))
                    self.assertNotIn("ERROR", text)
                    self.assertTrue(text or "report" in command)

    def test_a_command_inside_a_macro(self):
        text = answer("macro shown(e) :(let k = 2; @which format=:text k .* $(esc(e)) end) end; @shown u")
        self.assertIn("k .* u", text)


if __name__ == "__main__":
    unittest.main()
