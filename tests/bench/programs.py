"""Time whole programs in dotlens and Julia, in one run.

Each program has `plain()`, the array code that people write, and `tuned()`, the same work as an
expert's loops. Both return a checksum, on which the two languages must agree.

    source peers.sh; python3 programs.py build/dotlens [PROGRAM.jl...]
"""

import argparse
import math
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measure import BALLAST, julia_command, print_table, times

FIRST = "include(ARGS[1]); plain()"
WARM = "include(ARGS[1]); value = {0}(); println(value, ' ', minimum([@elapsed({0}()) for _ in 1:5]))"


@dataclass
class Timing:
    plain: float
    tuned: float
    first: float
    checksums: list[float]


def run(command: list[str], code: str, program: Path) -> tuple[float, list[float]]:
    """The seconds that the process took, and the numbers that it printed."""
    start = time.perf_counter()
    done = subprocess.run([*command, "-e", code, str(program)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{program.name} failed in {Path(command[0]).name}: {done.stderr[:200]}")
    return time.perf_counter() - start, [float(word) for word in done.stdout.split()]


def measure(command: list[str], program: Path, before: str = "") -> Timing:
    plain_checksum, plain = run(command, before + WARM.format("plain"), program)[1]
    tuned_checksum, tuned = run(command, before + WARM.format("tuned"), program)[1]
    return Timing(plain, tuned, run(command, FIRST, program)[0], [plain_checksum, tuned_checksum])


def compare(dotlens: str, program: Path) -> tuple[list[float], list[float]]:
    """Our seconds for plain, tuned and first, and then our four speeds over Julia's."""
    ours, theirs = measure([dotlens], program), measure(julia_command(), program, BALLAST)
    if not all(math.isclose(value, theirs.checksums[0], rel_tol=1e-4) for value in ours.checksums + theirs.checksums):
        sys.exit(f"{program.name}: the checksums differ: {ours.checksums} in dotlens, {theirs.checksums} in Julia")
    speeds = [theirs.plain / ours.plain, theirs.tuned / ours.plain,
              theirs.tuned / ours.tuned, theirs.first / ours.first]
    return [ours.plain, ours.tuned, ours.first], speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("programs", nargs="*", type=Path, default=sorted(Path(__file__).with_suffix("").glob("*.jl")))
    options = parser.parse_args()
    results = [compare(options.dotlens, program) for program in options.programs]
    rows = [[program.stem, *(f"{each * 1e3:.1f}" for each in seconds), *map(times, ratios)]
            for program, (seconds, ratios) in zip(options.programs, results)]
    means = [times(geometric_mean(column)) for column in zip(*(ratios for _, ratios in results))]
    print_table(["Program", "`plain()`, ms", "`tuned()`, ms", "First, ms", "Plain", "Expert", "Loops", "First"],
                [*rows, ["geometric mean", "", "", "", *means]])


if __name__ == "__main__":
    main()
