"""`check --fix` makes each rewrite where it is safe, and leaves it out where it would show.

Each program prints the same before and after. With $JULIA set, Julia is held to that too.
"""

import os
import re
import subprocess
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

DOTLENS = os.environ["DOTLENS"]
START = "x = rand(1200); y = rand(1200); o = zeros(1200); A = rand(30, 40)"
# Inference cannot see into the vector, which spares it the printing.
HEADER = """import Random; Random.seed!(1)
const SHOW = Any[arrays -> println([(size(a), eltype(a), a[2], round(sum(a), digits = 6)) for a in arrays])]
"""


def program(body, definitions=""):
    lines = "".join(f"    {line}\n" for line in [START, *body.split("\n"), "x, y, o, A"])
    return f"{definitions}\nfunction main()\n{lines}end\nSHOW[1](main())\n"


def loop(body, before="", after=""):
    return f"{before}\nfor i in 1:3\n    {body}\nend\n{after}"


# The program, and text that the fix must put into it.
REWRITTEN = [
    (program("o .= 2x + y"), "o .= 2 .* x .+ y"),
    (program("o .= y ./ 2x"), "y ./ (2 .* x)"),
    (program("o .= x-y/3"), "x .- y ./ 3"),
    (program("o .= -x .* y"), ".-x .* y"),
    (program("h = 0.1; o .= 2 * h * x + y"), "2 * h .* x .+ y"),
    (program("o .= (x .* 2) #= a - b =# + # c\n  y"), "#= a - b =# .+ # c"),
    (program("o = [2x+y 3x]"), "[2 .* x .+ y 3x]"),
    (program("z = x; x -= y .+ 1; o = z"), "x = x .- (y .+ 1)"),
    (program("z = rand(1201); x -= diff(z)"), "x = x .- (@view(z[2:end]) .- @view(z[1:end-1]))"),
    (program("o = copy(x += 2y)"), "copy(begin x = x .+ 2 .* y end)"),
    (program("t = (x -= 2y + o, 1); o = t[1]"), "(begin x = x .- (2 .* y .+ o) end, 1)"),
    (program("o .= (x #= a #= b =# c =# ) * 3"), "c =# ) .* 3"),
    (program("B = zeros(1200, 2); @views B[:, 1] .= circshift(x, 1); o = B"), "circshift!(B[:, 1], x, 1)"),
    (program(loop("k = r .* i\n    o[i] = ndims(k * y)", "r = x'")), "similar(r, size(r, 1), size(r, 2))"),
    (program("o[2:end] .= x[2:end] .- x[1:end-1]"), "@view(x[2:end]) .- @view(x[1:end-1])"),
    (program("o[2:end] .= 2x[2:end] + y[2:end]"), "2 .* (@view x[2:end]) .+ @view(y[2:end])"),
    (program("at = collect(1200:-1:1); o .= x[at] .* 2"), "@view(x[at])"),
    (program(loop("A[:, i+1] .= A[:, i] .* 2")), "@view(A[:, i]) .* 2"),
    (program("o[:] += y"), "@view(o[:]) .+= y"),
    (program(loop("A[:, i] -= 2x[1:30]")), "@view(A[:, i]) .-= 2 .* (@view x[1:30])"),
    (program("o[:] = x .* y"), "o[:] .= x .* y"),
    (program("o[2:end] = x[2:end]"), "= @view(x[2:end])"),
    (program("o[1] = sum(x[2:end])"), "sum(@view(x[2:end]))"),
    (program("@views o[2:end] .= diff(y) / 2"), "(y[2:end] .- y[1:end-1]) ./ 2"),
    (program("A = 2diff(A, dims = 2) .+ 1"), "2 .* (@view(A[:, 2:end]) .- @view(A[:, 1:end-1]))"),
    (program("u = x[1:30]; v = y[1:40]; A .-= 0.1 * u * v'"), "A .-= (0.1 .* u .* v')"),
    (program("u = x[1:30]; v = y[1:40]; A = A - (u * v') / 3"), "A .- (u .* v') ./ 3"),
    (program(loop("m = y .> i / 4; o[i] = length(findall(m)) + length(x[m])")), "count(m) + count(m)"),
    (program("f(o, x; k = 2); o[1] < 0 && plot(x; k = 1)", "f(o, x; k) = (o .= k * x + x; 0)"), "k .* x .+ x"),
    (program("o .= copy(x) .* y"), "o .= x .* y"),
    (program("o .= ones(1200)"), "o .= 1"),
    (program("o .= circshift(y, 1)"), "circshift!(o, y, 1)"),
    (program("B = rand(1200, 3); v = rand(3); o .= B * v", "using LinearAlgebra"), "mul!(o, B, v)"),
    (program(loop("o[i] = sum(x .^ 2) + count(y .> i)")), "sum(abs2, x) + count(>(i), y)"),
    (program(loop("x += y")), "x .+= y"),
    (program(loop("x = x .* 2\n    x[1] > 3 && break")), "x .= x .* 2"),
    (program(loop("y = @. y + x")), "y .= @. y + x"),
    (program(loop("x += 2f(x)"), "f(v) = v .- sum(v) / 8"), "x .+= 2 .* f(x)"),
    (program(loop("u -= v", "u, v = two(1200)", "o = u"), "two(n) = (a = ones(n); (a, 2a))"), "u .-= v"),
    (program("o = f(x)", "function f(u)\n u = copy(u)\n for i in 1:3; u *= 2; end\n u\nend"), "u .*= 2"),
    (program(loop("k = x .* i\n    i == 2 && continue\n    o .+= k")), "k = similar(x)\n"),
    (program(loop("k = n ./ 2\n    o .+= k", "n = collect(1:1200)")), "similar(n, Float64)"),
    (program(loop("k = x' .* y\n    o[i] = k[3, i]")), "similar(y, length(y), length(x))"),
    (program(loop("k = A[2:end, :] .* i\n    o[i] = k[3, i]")), "similar(A, size(A, 1) - 1, size(A, 2))"),
    (program(loop("k = x[2:n-1] .* i\n    o[i] = k[3]", "n = 1200")), "similar(x, length(2:n-1))"),
    (program(loop("k = copy(x)\n    x[2] += k[3]")), "k .= x\n"),
    (program(loop("k = A[:, i]\n    A[1, i] = 0\n    o[i] = k[1]")), "k .= @view(A[:, i])"),
    (program(loop("k = zeros(n)\n    k[i] += 1\n    o .+= k", "n = 1200")), "k .= 0"),
    (program(loop("k = circshift(x, i)\n    o .+= k")), "circshift!(k, x, i)"),
    (program(loop("o = copy(x)\n    x[2] += o[3]")), "o .= x\n"),
    (program(loop("k = x .* i\n    o .+= k")).replace("\n", "\r\n"), "k = similar(x)\r\n    for"),
]

# The program, and text that must still be in it.
KEPT = [
    # Another name, a container, a closure or the caller holds the array.
    (program(loop("x += y", "o = x")), "x += y"),
    (program(loop("o = x\n    x += y")), "x += y"),
    (program(loop("x += y", "v = view(x, 1:2)", "o = v")), "x += y"),
    (program(loop("x += y", "v = vec(x)", "o = v")), "x += y"),
    (program(loop("x += y", "v = +x", "o = v")), "x += y"),
    (program(loop("x += y", "v = same(x)", "o = v"), "same(v) = v"), "x += y"),
    (program(loop("x += y", "v = float(x)", "o = v")), "x += y"),
    (program(loop("u += y", "u = same(x)", "o = u"), "same(v) = (w = v; w)"), "u += y"),
    (program(loop("u += y", "u = o = zeros(1200)")), "u += y"),
    (program(loop("u += y", "u, o = two(1200)"), "two(n) = (a = ones(n); (a, a))"), "u += y"),
    (program(loop("u += y", "u = pick(x)"), "function pick(v)\n v[1] > 0 && return v\n 2v\nend"), "u += y"),
    (program(loop("u += y", "u = kept()", "o = G"), "const G = ones(1200); kept() = G"), "u += y"),
    (program(loop("push!(all, x)\n    x += y", "all = Vector{Float64}[]", "o = all[1]")), "x += y"),
    (program(loop("all[i] = x\n    x += y", "all = [y, y, y]", "o = all[1]")), "x += y"),
    (program(loop("note(x)\n x += y", after="o = S[1]"), "const S = [[0.0]]; note(v) = (S[1] = v; 0)"), "x += y"),
    (program(loop("x += y", "s = (; x)", "o = s.x")), "x += y"),
    (program(loop("x += y", "s = S(x)", "o = s.v"), "struct S; v::Vector{Float64}; end"), "x += y"),
    (program(loop("o = (x += y)\n    x += y")), "(x += y)\n        x += y"),
    (program(loop("x, y = y, x\n    o = y\n    x += y")), "x += y"),
    (program("for v in x\n    x = x .+ v / 1200\nend"), "x = x .+ v"),
    (program("o = f(x)", "function f(u)\n for i in 1:3; u *= 2; end\n u\nend"), "u *= 2"),
    (program(loop("k = x .* i\n    push!(all, k)", "all = Vector{Float64}[]", "o = all[1]")), "k = x .* i"),
    (program(loop("k = x .* i\n    push!(all, () -> k)", "all = []", "o = all[1]()")), "k = x .* i"),
    (program(loop("k = x .* i\n    i == 1 && (o = k)")), "k = x .* i"),
    (program(loop("k = x .* i\n    push!(k, 1)\n    o[i] = sum(k)")), "k = x .* i"),
    (program(loop("k = x .* i\n    o[i] = k[1]", after="o[4] = k"), "k = 5"), "k = x .* i"),
    (program(loop("k = x .* i\n    o[i] = k[1]", "similar = 1")), "k = x .* i"),
    ("for j in 1:1; a = b = ones(1200); let; for i in 1:2; a *= 2; end; end; print(b[1]); end", "a *= 2"),
    (program(loop("u += y", "t = (x, y); u = t[1]", "o = u")), "u += y"),
    (program(loop("u += y", "u = x += y", "o = u")), "u += y"),
    (program(loop("u += y", "s = [x]; u = f(s, y)", "o = s[1]"), "f(s, y) = s[1] += y"), "u += y"),
    (program(loop("u += y", "a = ones(1200); function f(); return a; end; u = f()", "o[2] = sum(a)")), "u += y"),
    (program(loop("u += y", "u = identity.(Ref(x))", "o = u")), "u += y"),
    (program(loop("u += y", "u = map(k -> x, 1)", "o = u")), "u += y"),
    (program(loop("x += y", "o = repeat(x)")), "x += y"),
    # The size or the element type changes.
    (program(loop("n = n ./ 2", "n = collect(1:1200)", "o = n")), "n = n ./ 2"),
    (program(loop("s = s .+ y", "s = Float32.(x)", "o = s")), "s = s .+ y"),
    (program(loop("u = u .+ y", "u = [1.0]", "o = u")), "u = u .+ y"),
    (program(loop("k = x .* i\n    o[i] = sum(k)\n    push!(x, 1)")), "k = x .* i"),
    (program(loop("u = copy(x)", "u = [1.0]", "o = u")), "u = copy(x)"),
    (program(loop("u = x ./ 7", "u = Float32.(x)", "o = u")), "u = x ./ 7"),
    (program(loop("x = circshift(x, 1)")), "x = circshift(x, 1)"),
    (program(loop("k = x[1:400i] .* 2\n    o[i] = sum(k)")), "        k = "),
    (program("B = zeros(1, 1200); B[:, :] = x .+ y; o = vec(B)"), "B[:, :] = x"),
    (program("B = 2x' + y'; o[1] = B * x"), "2x' + y'"),
    # `+` raises where a dot would stretch, and an exception shows what was written before it.
    (program("for v in (y, [1.0]); try; o .= 2x + v; catch; end; end"), "2x + v"),
    (program("f(o, x, y); try; f(o, x, y[1:end÷1000]); catch; end", "f(o, a, b) = (o .= 2a + b; 0)"), "2a + b"),
    (program("o .= f(x, y); g = Any[f][1]; try; o .= g(x, [1.0]); catch; end", "f(a, b) = 2a + b"), "2a + b"),
    (program("o .= f(x, y); try; o .= f.([x], [[1.0]])[1]; catch; end", "f(a, b) = 2a + b"), "2a + b"),
    (program("o .= 2x + ones(isempty(ARGS) ? 1200 : 1)"), "2x + ones"),
    (program("try; o .= sqrt.(0.99 .- x) + y; catch; end"), ") + y"),
    (program("o .= f(2, x); A = f(A, A')", "f(a, b) = a * b .+ 1"), "a * b .+ 1"),
    # Another call has other types.
    (program("o .= f(x, 0.5); o .= f(x, y)", "f(a, t) = a .* exp.(t)"), "exp.(t)"),
    (program("o .= f(x, 0.5); o .= f(x, Dict{Int,Any}(1 => y)[1])", "f(a, t) = @. a * exp(t)"), "a * exp(t)"),
    (program("n = collect(1:1200); o[1] = f(n, n) + f([-0.0], [0.0])", "f(a, v) = count(in.(a, Ref(v)))"), "Ref(v)"),
    # Julia would be slower.
    (program("A = rand(60, 60); for i in 2:60, j in 1:60; A[i, j] += A[i-1, j]; end"), "i in 2:60, j"),
    (program("B = rand(30, 40); A[2:end, :] = B[2:end, :]"), "= B[2:end, :]"),
    # An operand changes, or is read, at another moment.
    (program("o .= 2x + bump!(x)", "bump!(v) = (v .+= 1; v)"), "2x + bump!(x)"),
    (program("o .= x[:] .+ sly(x)", "sly(v) = (v[2] = 0; 1)"), "= x[:] .+"),
    (program("g = () -> (x[2] = 0; 1); o .= 2x .+ g()"), "2x .+ g()"),
    (program("o .= 2x .+ sum(v -> (x[2] = 0; v), 1:2)"), "2x .+ sum"),
    (program("x .= back.(1:1200, Ref(x)) + y", "back(i, v) = v[max(i - 1, 1)]"), ") + y"),
    (program("G .= back.(1:1200) + y; o = G", "const G = ones(1200); back(i) = G[max(i - 1, 1)]"), ") + y"),
    (program("at = fill(2, 1200); o[at] .+= y"), "; o[at] .+= y"),
    (program("v = view(o, fill(2, 1200)); v .= v + y"), "v + y"),
    (program("x[2:end] .= x[1:end-1] .* 2"), ".= x[1:end-1]"),
    (program("o .= (t = x[:]) .+ 1; x .= 0; y = t"), "(t = x[:])"),
    (program("A[:, 1], A[:, 2] = A[:, 2], A[:, 1]; o[1] = A[1, 2]; A[:], x[:] = x[:], A[:]"), "= x[:], A[:]"),
    (program("y = (o[:] = x .* 2); o .= 0"), "(o[:] = x"),
    (program("y = f(o, x); o .= 0", "f(o, x) = o[:] = x .* 2"), "= o[:] = x"),
    (program("B = x * x'; z = x; z .= B * x", "using LinearAlgebra"), "z .= B * x"),
    (program("B = x * x'; o .= B * x"), "o .= B * x"),
    (program(loop("A[:, rand(1:40)] = rand(30) .* 2")), "] = rand(30)"),
    (program(loop("o[i] = count(rand(1200) .> f())"), "f() = rand()"), ".> f()"),
    (program("B = x * x'; @. o = $(B * x)", "using LinearAlgebra"), "$(B * x)"),
    (program("@show sum(2x + y)"), "2x + y"),
]


CASES = REWRITTEN + KEPT
MARK = 'println("<<<")'
DEFINED = re.compile(r"(?<![A-Za-z_])(main|f|two|same|pick|kept|note|back|bump|sly|G|S)\b")


def batches():
    """The numbers of the cases that share a file. Each file costs a start, and each round of fixes a whole check."""
    groups = {}
    for number, (text, _) in enumerate(CASES):
        kind = number < len(REWRITTEN), "try" in text, "using" in text, "\r" in text
        groups.setdefault(kind, []).append(number)
    return [group[i : i + 8] for group in groups.values() for i in range(0, len(group), 8)]


def text_of(numbers):
    return "".join(DEFINED.sub(rf"\1_{n}", CASES[n][0]) + f"\n{MARK}\n" for n in numbers)


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode > 1 or done.stderr:
        raise AssertionError(done.stdout + done.stderr)
    return done.stdout


class Fixes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.pool = cls.enterClassContext(ThreadPoolExecutor(os.cpu_count()))
        cls.fixed = {}
        cls.changed_files = []
        list(cls.pool.map(cls.fix, batches()))

    @classmethod
    def write(cls, name, text):
        path = cls.folder / f"{name}.jl"
        path.write_bytes((HEADER + text).encode())
        return path

    @classmethod
    def fix(cls, numbers):
        path = cls.write(numbers[0], text_of(numbers))
        run(DOTLENS, "check", "--fix", path)
        text = path.read_bytes().decode().removeprefix(HEADER)
        if text != text_of(numbers):
            cls.changed_files.append(path)
        cls.fixed.update(zip(numbers, (f"{part}{MARK}\n" for part in text.split(f"{MARK}\n"))))

    def test_each_is_rewritten_or_kept(self):
        for number, (_, part) in enumerate(CASES):
            with self.subTest(part):
                self.assertIn(part, re.sub(r"_\d+", "", self.fixed[number]))

    def test_a_second_fix_changes_nothing(self):
        for patch in self.pool.map(lambda path: run(DOTLENS, "check", "--diff", path), self.changed_files):
            self.assertNotIn("@@", patch)

    def test_each_prints_the_same(self):
        numbers = [n for n in range(len(CASES)) if self.fixed[n] != text_of([n])]
        paths = self.write("old", text_of(numbers)), self.write("new", "".join(self.fixed[n] for n in numbers))
        for runner in filter(None, [DOTLENS, os.environ.get("JULIA")]):
            printed = [output.split("<<<\n")[:-1] for output in self.pool.map(partial(run, runner), paths)]
            for number, before, after in zip(numbers, *printed, strict=True):
                with self.subTest(self.fixed[number]):
                    self.assertEqual(before, after)


if __name__ == "__main__":
    unittest.main()
