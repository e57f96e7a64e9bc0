"""Time single array operations in dotlens and Julia, on inputs of several sizes.

Both run the same text, in a compiled loop. Each time is the best of many batches, in the best of
several processes, and the two must agree on a checksum of the result.

    source peers.sh; python3 operations.py build/dotlens [--sides 5 64] [--only TEXT...]
"""

import argparse
import math
import re
import subprocess
import sys

from measure import BALLAST, julia_command, print_table, times

OPERATIONS = [
    "sum(A; dims = 1)",
    "sum(A; dims = 2)",
    "A ./ sum(A; dims = 1)",
    "x[mask] .= 0",
    "x[mask]",
    "map(f, x)",
    "out .= k .* 3 .+ k .÷ 7",
    "m .= a .& .!b",
    "a .| b",
    "x .> 0.5",
    "count(a .& b)",
    "count(p)",
    "count(a)",
    "findall(mask)",
    "x[mask] = kept",
    "T[rows, :]",
    "x[order]",
    "BitArray(P)",
    "A .* M",
    "circshift(x, 1)",
    "circshift(A, (1, -1))",
    "circshift(M, (1, -1))",
    "vcat(x, y)",
    "x[2:end-1]",
    "A[2:end-1, :]",
    "diff(x)",
    "diff(A; dims = 2)",
    "repeat(x, 2)",
    "reverse(x)",
    "sum(x)",
    "maximum(x)",
    "norm(x)",
    "cumsum(x)",
    "sort(x)",
    "median(x)",
    "std(x)",
    "maximum(A; dims = 1)",
    "mean(A; dims = 1)",
    "var(A; dims = 1)",
    "map(sum, eachcol(A))",
    "sum(T; dims = 2)",
    "sum(W; dims = 1)",
    "sum(i * x for i in 1:4)",
]

# Each input, for a square of that `side` with `n` elements. Half of each mask is true.
INPUTS = {
    "x": "(collect(1:n) .* 7919 .% 10007) ./ 10007",
    "y": "(collect(1:n) .* 104729 .% 10009) ./ 10009",
    "k": "collect(1:n) .* 7919 .% 10007 .- 5000",
    "out": "similar(k)",
    "order": "collect(1:n) .* 7919 .% n .+ 1",
    "A": "reshape(copy(x), side, side)",
    "T": "reshape(x[1:n÷4*4], :, 4)",
    "W": "reshape(x[1:n÷4*4], 4, :)",
    "mask": "y .> 0.5",
    "rows": "mask[1:n÷4]",
    "kept": "x[mask]",
    "a": "x .> 0.5",
    "b": "y .< 0.5",
    "m": "falses(n)",
    "p": "collect(a)",
    "M": "A .> 0.5",
    "P": "collect(M)",
}
SIDES = [5, 64, 3000]
SECONDS = 0.03  # of timing, for one operation in one process
ELEMENTS_IN_A_BATCH = 100_000
WARMING_CALLS = 20_000


def timed_operation(number: int, operation: str, calls: int) -> str:
    arguments = ", ".join(name for name in INPUTS if re.search(rf"\b{name}\b", operation))
    return f"""
@noinline run_{number}({arguments}) = {operation}
function time_{number}({arguments})
    result = run_{number}({arguments})
    checksum = sum(Float64, result)
    best = Inf; spent = 0.0; done = 0
    # Short calls are interpreted at first, and compiled in steps.
    while spent < {SECONDS} || done < 3 * {calls} || (done < {WARMING_CALLS} && spent < 10 * {SECONDS})
        seconds = @elapsed for _ in 1:{calls}
            result = run_{number}({arguments})
        end
        seconds < 0.7 * best && (spent = 0.0)
        best = min(best, seconds); spent += min(seconds, 2 * best); done += {calls}
    end
    println(best / {calls}, " ", checksum)
end
time_{number}(deepcopy(({arguments},))...)
"""


def program(operations: list[str], side: int) -> str:
    calls = max(1, ELEMENTS_IN_A_BATCH // max(side**2, 100))
    lines = ["using Statistics, LinearAlgebra", "f(v) = 2v + 1", f"side = {side}; n = side^2"]
    lines += [f"{name} = {value}" for name, value in INPUTS.items()]
    return "\n".join(lines + [timed_operation(number, text, calls) for number, text in enumerate(operations)])


def measure(command: list[str], code: str, processes: int) -> list[tuple[float, float]]:
    """The seconds and the checksum of each operation."""
    runs = []
    for _ in range(processes):
        output = subprocess.run([*command, "-e", code], stdout=subprocess.PIPE, text=True, check=True).stdout
        runs.append([(float(seconds), float(checksum)) for seconds, checksum in map(str.split, output.splitlines())])
    return [min(results) for results in zip(*runs)]


def compare(dotlens: str, operations: list[str], side: int) -> list[str]:
    """For each operation, our time and our speed over Julia's."""
    code, processes = program(operations, side), 1 if side > 1000 else 2
    ours, theirs = measure([dotlens], code, processes), measure(julia_command(), BALLAST + code, processes)
    cells = []
    for operation, (seconds, got), (julia_seconds, want) in zip(operations, ours, theirs, strict=True):
        if not math.isclose(got, want, rel_tol=1e-6, abs_tol=1e-6):
            sys.exit(f"`{operation}` on {side**2} elements gives {got} in dotlens and {want} in Julia")
        cells.append(times(julia_seconds / seconds))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("--sides", nargs="+", type=int, default=SIDES, help="an input has side² elements")
    parser.add_argument("--only", nargs="+", default=[""], metavar="TEXT", help="the operations that hold one of these")
    options = parser.parse_args()
    operations = [operation for operation in OPERATIONS if any(text in operation for text in options.only)]
    if not operations:
        parser.error("no operation holds any of the texts after --only")
    columns = [compare(options.dotlens, operations, side) for side in options.sides]
    print_table(["Operation", *(f"{side**2:,}" for side in options.sides)],
                [[f"`{operation}`", *cells] for operation, *cells in zip(operations, *columns)])


if __name__ == "__main__":
    main()
