"""The commands for other targets, as a user meets them."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DOTLENS = str(Path(os.environ["DOTLENS"]).resolve())
FLOATS = "x = Float32[1, 2, 3]\n"
DEEP = FLOATS + """
label(v) = length(string(v))
middle(v) = 1 + label(v)
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
scale = 2
scaled(v) = scale * v
"""
# Like NVIDIA's, it asks LLVM how it is being compiled. Subnormal numbers are not flushed, so this sine negates.
LIBDEVICE = """
@question = private constant [11 x i8] c"__CUDA_FTZ\\00"
declare i32 @__nvvm_reflect(ptr)
define float @__nv_sinf(float %x) alwaysinline {
  %answer = call i32 @__nvvm_reflect(ptr @question)
  %flushes = icmp ne i32 %answer, 0
  %root = call float @llvm.sqrt.f32(float %x)
  %negated = fneg float %x
  %result = select i1 %flushes, float %root, float %negated
  ret float %result
}
"""


def run(code, **options):
    done = subprocess.run([DOTLENS, "-e", code], capture_output=True, text=True, timeout=120, **options)
    return done.returncode, done.stdout, done.stderr


class Base(unittest.TestCase):
    def output(self, code, **options):
        status, out, error = run(code, **options)
        self.assertEqual(status, 0, error)
        return out

    def error(self, code, **options):
        status, _, error = run(code, **options)
        self.assertEqual(status, 1, error)
        return error


class Listings(Base):
    def test_the_example_of_the_manual_runs(self):
        manual = (Path(__file__).parents[2] / "docs/targets.md").read_text(encoding="utf-8")
        blocks = dict(re.findall(r"```(\w+)\n(.*?)```", manual, re.DOTALL))
        with tempfile.TemporaryDirectory() as folder:
            self.output(blocks["julia"], cwd=folder)
            Path(folder, "caller.c").write_text(blocks["c"])
            subprocess.run("cc -std=c11 caller.c kernel.c -lm".split(), cwd=folder, check=True)
            self.assertEqual(subprocess.check_output("./a.out", cwd=folder, text=True), blocks["text"])

    def test_c_has_the_users_names_and_loops(self):
        code = self.output("""
            struct Body; mass::Float64; speed::Float64; end
            function halvings(b::Body)
                energy, steps = b.mass * b.speed, 0.0
                while energy > 1.0
                    energy /= 2.0
                    steps += 1.0
                end
                steps
            end
            bodies = [Body(1, 2)]
            @code_c debuginfo=:none halvings.(bodies)""")
        for line in "const Body *bodies", "bodies[i].mass * bodies[i].speed", "while (energy > 1.0) {":
            self.assertIn(line, code)
        self.assertNotIn("goto", code)

    def test_a_nested_field_is_one_getelementptr(self):
        code = self.output("""
            struct Inner; a::Int32; b::Float64; end
            struct Outer; id::Int8; inner::Inner; end
            @code_mlir dialect=:llvm (o -> o.inner.b).(::Vector{Outer})""")
        self.assertRegex(code, r"getelementptr %\w+\[%i, 1, 1\] .*struct<\(i8, !llvm.struct<\(i32, f64\)>\)>")
        self.assertEqual(code.count("getelementptr"), 2)

    def test_device_code_is_as_short_as_the_hosts(self):
        def instructions(command):
            code = self.output(
                f"using CUDA, OpenCL; foo(x, y) = reinterpret(UInt64, (x, y)); {command}(foo, (Float32, Float32))"
            )
            self.assertNotRegex(code, "call|alloca|inttoptr|local")
            return len(re.findall(r"^\s+[%a-z]", code, re.MULTILINE))

        for command in "OpenCL.code_llvm", "CUDA.code_llvm", "code_ptx":
            self.assertIn(instructions(command), range(1, instructions("code_llvm") + 1))

    def test_ptx_says_when_libdevice_is_missing_or_damaged(self):
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "nvvm/libdevice/libdevice.10.bc")
            library.parent.mkdir(parents=True)
            for _ in "missing", "damaged":
                code = self.output(FLOATS + '@code_ptx cpu="sm_90" sin.(x)', env={**os.environ, "CUDA_HOME": folder})
                for words in "remain to be linked", "__nv_sinf", ".target sm_90":
                    self.assertIn(words, code)
                library.write_text("no bitcode")

    def test_ptx_holds_what_it_needs_of_libdevice(self):
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "nvvm/libdevice/libdevice.10.bc")
            library.parent.mkdir(parents=True)
            subprocess.run(["llvm-as", "-o", library], input=LIBDEVICE, text=True, check=True)
            code = self.output(FLOATS + "@code_ptx sin.(x)", env={**os.environ, "CUDA_HOME": folder})
        self.assertRegex(code, r"neg\.f32|xor\.b32")
        self.assertNotRegex(code, "__nv|sqrt")

    def test_the_table_of_operations_explains_each_gap(self):
        table = subprocess.check_output([DOTLENS, "--explain-missing"], text=True)
        self.assertRegex(table, r"\nadd_int( +yes){7}\n")
        gaps = re.findall(r"^(\w+) +yes .*\b(?:composed|no)\b", table, re.MULTILINE)
        self.assertEqual(gaps, ["exp10_float", "sinpi_float", "cospi_float"])
        for name in gaps:
            self.assertIn(f"\n{name}, in C, ", table)


class Refusals(Base):
    def test_each_target_names_the_innermost_cause(self):
        for command in "@code_c", "@code_mlir", "@code_opencl", "@code_ptx", "@code_llvm target=:opencl":
            self.assertRegex(self.error(f"{DEEP}{command} middle.(x) .+ 1"), r"UnsupportedError.*`string\(v\)`")

    def test_each_kind_of_cause(self):
        for call, words in ("fib.([3])", "`fib`, which is recursive"), ("scaled.(x)", "`scale`, which is not const"):
            self.assertIn(words, self.error(f"{DEEP}@code_c {call}"))
        self.assertIn("strings", self.error('@code_c length.(["a"])'))

    def test_bad_options_are_errors(self):
        for command, words in (
            ('@code_ptx cpu="sm_1"', "sm_80"),
            ('@code_llvm target=:cuda cpu="znver3"', "sm_80"),
            ('@code_llvm target=:opencl cpu="sm_80"', "takes no cpu="),
            ("@code_mlir dialect=:gpu", ":scf|:llvm"),
            ("@schedule device=:metal", ":opencl"),
        ):
            self.assertRegex(self.error(f"{FLOATS}{command} x .+ x"), "ArgumentError.*" + re.escape(words))
        self.assertIn("only a type is known", self.error("@code_c main=true sin.(::Vector{Float64})"))


class Explanations(Base):
    def blamed(self, expression):
        shown = json.loads(self.output(f"{DEEP}@explain target=:cuda format=:json {expression}"))
        return [finding["source"] for finding in shown["findings"] if finding["kind"] == "device"]

    def test_the_innermost_cause_is_blamed(self):
        self.assertEqual(self.blamed("middle.(x) .+ 1"), ["string(v)"])

    def test_a_hidden_double(self):
        self.assertEqual(self.blamed("sqrt.(x) .+ x .* 0.5"), ["x .* 0.5"])

    def test_clean_code_has_no_finding(self):
        for expression in "sqrt.(x) .+ x .* 0.5f0", "Float64.(x) .* 0.5", "[1.0] .* 0.5":
            self.assertEqual(self.blamed(expression), [])


class Device(Base):
    def test_without_a_device_the_error_says_what_to_install(self):
        with tempfile.TemporaryDirectory() as folder:
            nothing = {**os.environ, "OCL_ICD_VENDORS": folder}
            self.assertIn("pocl-opencl-icd", self.error(FLOATS + "@schedule device=:opencl x .+ x", env=nothing))
            self.assertIn("kernel void", self.output(FLOATS + "@code_opencl x .+ x", env=nothing))

    def test_a_hot_method_goes_to_the_device_and_comes_back(self):
        code = FLOATS + """
            twice(x) = x .+ x
            foreach(_ -> twice(x), 1:20000)
            before = Base.broadcast_counts()
            y = @schedule device=:opencl twice(x)
            println(y, " ", Base.broadcast_counts() == before)
            try @schedule device=:opencl string.(twice(x)) catch e; println(typeof(e)) end
            println(string.(x))"""
        self.assertEqual(self.output(code), 'Float32[2.0, 4.0, 6.0] true\nUnsupportedError\n["1.0", "2.0", "3.0"]\n')


if __name__ == "__main__":
    unittest.main()
