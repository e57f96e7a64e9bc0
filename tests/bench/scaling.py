"""Time scalar code and latency beside Julia, and measure memory and growth with the input.

    source peers.sh; python3 scaling.py build/dotlens [scalar] [latency] [memory] [growth] [threads]
"""

import os
import statistics
import subprocess
import sys
import time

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
    "literal-elements": lambda n: f"[{numbered('{k}, ', n)}][end]\n",
    "typed-literal-elements": lambda n: f"Int32[{numbered('{k}, ', n)}][end]\n",
    "matrix-elements": lambda n: f"length([{numbered('{k} 0.5; ', n // 2)}])\n",
    "lines-in-a-statement": lambda n: "begin\nx = 0\n" + "x += 1\n" * n + "end\n",
    "lines-in-a-loop": lambda n: "x = 0;\nfor _ in 1:4\n" + "x += 1\n" * n + "end\nx ÷ 4\n",
    "locals-in-a-function": lambda n: f"function f(x0)\n{numbered('x{k} = x{previous} + 1; ', n)}end;\nf(0)\n",
    "definitions": lambda n: numbered("f{k}(x) = x + {k};\n", n) + f"f{n}(0)\n",
    "methods-of-a-function": lambda n: numbered("f(::Val{{{k}}}) = {k};\n", n) + f"f(Val({n}))\n",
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


def scalar(dotlens, julia):
    # A busy neighbour can slow a whole process, so the two take turns and each keeps its best.
    seconds, values = {}, {}
    for _ in range(10):
        for side, command in enumerate((dotlens, julia)):
            for name, time_taken, value in map(str.split, run(command, SCALAR)[0].splitlines()):
                seconds.setdefault(name, ([], []))[side].append(float(time_taken))
                if values.setdefault(name, value) != value:
                    sys.exit(f"{name} gives both {values[name]} and, in {command[0]}, {value}")
    for name, (ours, theirs) in seconds.items():
        print(f"{name:24}{min(ours) * 1e3:9.3f} ms {min(ours) / min(theirs):6.2f}x Julia's time")


def chain(length):
    terms = "x" + "".join(f" .{'+*-'[k % 3]} {'xy'[k % 2]}" for k in range(length))
    return f"x = rand(100_000); y = rand(100_000); f(x, y) = {terms}; println(@elapsed f(x, y))"


def latency(dotlens, julia):
    programs = {
        "first-result": "println(sin.([1.0, 2.0]) .+ 1)",
        "first-code_llvm": "using InteractiveUtils; @code_llvm sin.([1.0, 2.0])",
    }
    for name, code in programs.items():
        ours = min(run(dotlens, code)[1] for _ in range(10))
        theirs = min(run(julia, code)[1] for _ in range(3))
        print(f"{name:24}{ours * 1e3:9.1f} ms  1/{theirs / ours:.0f} of Julia's time")
    short, long = (min(float(run(dotlens, chain(n))[0]) for _ in range(5)) for n in (64, 640))
    theirs = float(run(julia, chain(64))[0])
    print(f"{'64-operators':24}{short * 1e3:9.1f} ms  1/{theirs / short:.0f} of Julia's time")
    print(f"{'640-operators':24}{long * 1e3:9.1f} ms  {long / short:.1f}x that of 64")


def memory(dotlens, _):
    rounds = "x = rand(10^7)\nfor k in 1:1000; y = x .+ k; end\n"
    shapes = [" .+ ".join("xy"[k >> bit & 1] for bit in range(13)) for k in range(5000)]
    kernels = "x = rand(8); y = rand(Float32, 8);\n" + "".join(f"{shape};\n" for shape in shapes)
    for name, flags, text, alive in (
        ("1000-rounds-of-80-MB", [], rounds, 160),
        ("5000-kernels", ["--compile=all"], kernels, 0),
    ):
        peak = run(dotlens + flags, piped=text)[2]
        print(f"{name:24}{peak:9.0f} MB  of {1.25 * alive + 150:.0f} allowed")


def growth(dotlens, _):
    for name, text in INPUTS.items():
        small, large = (min(run(dotlens, piped=text(n))[1:] for _ in range(3)) for n in (10_000, 100_000))
        print(f"{name:24}{large[0]:9.2f} s   {large[0] / small[0]:.1f}x the time and "
              f"{large[1] / small[1]:.1f}x the memory of a tenth")


def threads(dotlens, _):
    for busy in 0, len(os.sched_getaffinity(0)):
        neighbours = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(busy)]
        try:
            ratios = [run(dotlens, STENCIL)[1] / run(dotlens + ["-t", "1"], STENCIL)[1] for _ in range(9)]
        finally:
            for neighbour in neighbours:
                neighbour.kill()
                neighbour.wait()
        print(f"{f'stencil-beside-{busy}-busy':24}{statistics.median(ratios):9.2f}x the time of one thread")


def main():
    parts = {part.__name__: part for part in (scalar, latency, memory, growth, threads)}
    for name in sys.argv[2:] or parts:
        parts[name]([sys.argv[1]], [os.environ["JULIA"], "--startup-file=no"])


if __name__ == "__main__":
    main()
