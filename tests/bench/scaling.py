"""Time scalar code and latency beside Julia, and measure memory and growth with the input.

    source peers.sh; python3 scaling.py build/dotlens [scalar] [latency] [memory] [growth] [threads]
"""

import os
import statistics
import subprocess
import sys
import time

from measure import julia_command, print_table, times

SCALAR = """
fib(n) = n < 2 ? n : fib(n - 1) + fib(n - 2)
function stencil!(B, A)
    for j in 2:size(A, 2)-1, i in 2:size(A, 1)-1
        B[i, j] = 0.25 * (A[i-1, j] + A[i+1, j] + A[i, j-1] + A[i, j+1])
    end
    sum(B[2, :])
end
function sieve(n)
    is_prime = fill(true, n)
    is_prime[1] = false
    for i in 2:isqrt(n)
        is_prime[i] || continue
        for j in i*i:i:n
            is_prime[j] = false
        end
    end
    count(is_prime)
end
function small_broadcasts!(y, x, n)
    for _ in 1:n
        y .= 0.5 .* y .+ x
    end
    y[1]
end
best(name, f, args...) = println(name, " ", minimum(@elapsed(f(args...)) for _ in 1:300), " ", f(args...))
best("fib", fib, 25)
best("stencil", stencil!, zeros(400, 400), ones(400, 400))
best("sieve", sieve, 500_000)
best("small-broadcasts", small_broadcasts!, ones(16), ones(16), 50_000)
"""


STENCIL = """
function relax(u, v, steps)
    for _ in 1:steps
        @views v[2:end-1, 2:end-1] .= 0.25 .* (u[1:end-2, 2:end-1] .+ u[3:end, 2:end-1] .+
                                               u[2:end-1, 1:end-2] .+ u[2:end-1, 3:end])
        u, v = v, u
    end
end
relax(rand(128, 128), rand(128, 128), 40_000)
"""


def numbered(pattern, n):
    return "".join(pattern.format(k=k + 1, previous=k) for k in range(n))


# Programs that grow with n, and show n.
INPUTS = {
    "statements": lambda n: "x = 0;\n" + "x += 1;\n" * n + "x\n",
    "literal elements": lambda n: f"[{numbered('{k}, ', n)}][end]\n",
    "typed literal elements": lambda n: f"Int32[{numbered('{k}, ', n)}][end]\n",
    "matrix elements": lambda n: f"length([{numbered('{k} 0.5; ', n // 2)}])\n",
    "lines in a statement": lambda n: "begin\nx = 0\n" + "x += 1\n" * n + "end\n",
    "lines in a loop": lambda n: "x = 0;\nfor _ in 1:4\n" + "x += 1\n" * n + "end\nx ÷ 4\n",
    "locals in a function": lambda n: f"function f(x0)\n{numbered('x{k} = x{previous} + 1; ', n)}end;\nf(0)\n",
    "definitions": lambda n: numbered("f{k}(x) = x + {k};\n", n) + f"f{n}(0)\n",
    "methods of a function": lambda n: numbered("f(::Val{{{k}}}) = {k};\n", n) + f"f(Val({n}))\n",
}


def run(command, code="", piped=""):
    """Return the output, the seconds and the peak megabytes of one process."""
    with open(os.memfd_create("input"), "w+") as source:
        source.write(piped)
        source.seek(0)
        start = time.perf_counter()
        words = command + (["-e", code] if code else [])
        process = subprocess.Popen(words, stdin=source, stdout=subprocess.PIPE, text=True)
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed on: {(code or piped)[:200]}")
    return output, time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def print_beside_julia(heading, seconds):
    print_table([heading, "dotlens, ms", "Julia, ms", "Over Julia"],
                [[name, f"{ours * 1e3:.2f}", f"{theirs * 1e3:,.2f}", times(theirs / ours)]
                 for name, (ours, theirs) in seconds.items()])


def scalar(dotlens, julia):
    # A busy neighbour can slow a whole process, so the two take turns and each keeps its best.
    seconds, values = {}, {}
    for _ in range(10):
        for side, command in enumerate((dotlens, julia)):
            for name, time_taken, value in map(str.split, run(command, SCALAR)[0].splitlines()):
                seconds.setdefault(name, ([], []))[side].append(float(time_taken))
                if values.setdefault(name, value) != value:
                    sys.exit(f"{name} gives both {values[name]} and, in {command[0]}, {value}")
    print_beside_julia("Function", {name: (min(ours), min(theirs)) for name, (ours, theirs) in seconds.items()})


def chain(length):
    terms = "x" + "".join(f" .{'+*-'[k % 3]} {'xy'[k % 2]}" for k in range(length))
    return f"x = rand(100_000); y = rand(100_000); f(x, y) = {terms}; println(@elapsed f(x, y))"


def latency(dotlens, julia):
    programs = {
        "`println(sin.([1.0, 2.0]) .+ 1)`": "println(sin.([1.0, 2.0]) .+ 1)",
        "`@code_llvm sin.([1.0, 2.0])`": "using InteractiveUtils; @code_llvm sin.([1.0, 2.0])",
    }
    seconds = {name: (min(run(dotlens, code)[1] for _ in range(10)), min(run(julia, code)[1] for _ in range(3)))
               for name, code in programs.items()}
    ours = min(float(run(dotlens, chain(64))[0]) for _ in range(5))
    seconds["a chain of 64 operators"] = ours, float(run(julia, chain(64))[0])
    print_beside_julia("First result of", seconds)


def memory(dotlens, _):
    rounds = "x = rand(10^7)\nfor k in 1:1000; {}y = x .+ k; end\n"
    shapes = [" .+ ".join("xy"[k >> bit & 1] for bit in range(13)) for k in range(5000)]
    kernels = "x = rand(8); y = rand(Float32, 8);\n" + "".join(f"{shape};\n" for shape in shapes)
    programs = (
        ("1,000 rounds that each make 80 MB from an array of 80 MB", [], rounds.format("")),
        ("the same, with each result kept in one global", [], rounds.format("global ")),
        ("5,000 different expressions, each compiled", ["--compile=all"], kernels),
    )
    print_table(["Program", "Peak, MB"],
                [[name, f"{run(dotlens + flags, piped=text)[2]:.0f}"] for name, flags, text in programs])


def growth(dotlens, _):
    rows = []
    for name, text in INPUTS.items():
        small, large = (min(run(dotlens, piped=text(n))[1:] for _ in range(3)) for n in (10_000, 100_000))
        rows.append([f"100,000 {name}", f"{large[0]:.2f}", times(large[0] / small[0]), times(large[1] / small[1])])
    (short, short_peak), (long, long_peak) = (
        min((float(output), peak) for output, _, peak in (run(dotlens, chain(n)) for _ in range(5))) for n in (64, 640))
    rows.append(["640 operators in a chain", f"{long:.2f}", times(long / short), times(long_peak / short_peak)])
    print_table(["Input", "Seconds", "Time over a tenth's", "Memory over a tenth's"], rows)


def threads(dotlens, _):
    rows = []
    for busy in 0, len(os.sched_getaffinity(0)):
        neighbours = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(busy)]
        try:
            ratios = [run(dotlens, STENCIL)[1] / run(dotlens + ["-t", "1"], STENCIL)[1] for _ in range(9)]
        finally:
            for neighbour in neighbours:
                neighbour.kill()
                neighbour.wait()
        rows.append([str(busy), times(statistics.median(ratios)), times(max(ratios))])
    print_table(["Busy processes beside it", "Median", "Worst"], rows)


def main():
    parts = {part.__name__: part for part in (scalar, latency, memory, growth, threads)}
    if unknown := [name for name in sys.argv[2:] if name not in parts]:
        sys.exit(f"there is no benchmark named {unknown[0]}; ./dev help lists them")
    for name in sys.argv[2:] or parts:
        parts[name]([sys.argv[1]], julia_command())


if __name__ == "__main__":
    main()
