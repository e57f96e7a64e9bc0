#!/usr/bin/env python3
"""Holds dotlens's advice against Julia. $DOTLENS and $JULIA name the two.

    rules     each rule's rewrite is faster in Julia, and what is no problem gains little (rules.jl)
    findings  `check` finds each labelled fault, and raises no false alarm (../findings.py)
    bytes     `@explain` foresees what Julia allocates for each call of calls.jl
    fixes     after `check --fix`, those of tests/bench/programs give the same results, and are faster in Julia
"""

import argparse
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
LEAST_MEAN_SPEEDUP, LEAST_SPEEDUP = 1.7, 0.8  # The second leaves a margin for noise.


def dotlens(*arguments: str | Path) -> str:
    return subprocess.run([os.environ["DOTLENS"], *arguments], capture_output=True, text=True).stdout


def julia(code: str, file: Path) -> list[float]:
    command = [os.environ["JULIA"], "--startup-file=no", "-e", f"include(ARGS[1]); {code}", str(file)]
    return [float(word) for word in subprocess.check_output(command, text=True).split()]


def rules() -> bool:
    return not subprocess.call([os.environ["JULIA"], "--startup-file=no", HERE / "rules.jl"])


def findings() -> bool:
    return not subprocess.call([sys.executable, "-B", HERE.parent / "findings.py"])


def allocations() -> bool:
    path = HERE / "calls.jl"
    names = re.findall(r"(?m)^(call\d+)\(", path.read_text())
    truth = julia("; ".join(f"{name}(); println(@allocated {name}())" for name in names), path)
    right = 0
    for name, actual in zip(names, truth):
        answer = dotlens("-e", f"include(ARGS[1]); @explain format=:json {name}()", path)
        foreseen = json.loads(answer)["julia"]["bytes_allocated"]
        if foreseen is not None and abs(foreseen - actual) <= 0.05 * actual + 1024:
            right += 1
        else:
            print(f"{name}: Julia allocates {actual:.0f} bytes, and dotlens says {foreseen}")
    print(f"{right} of {len(names)} allocations foreseen")
    return right == len(names)


def speedup(original: Path, copy: Path) -> float:
    # On a small heap, Julia's full collections would hide the program's own time.
    timed = "const ballast = ones(50_000_000); println(plain(), ' ', minimum([@elapsed(plain()) for _ in 1:9]))"
    copy.write_text(original.read_text())
    dotlens("check", "--fix", copy)
    fixed = copy.read_text()
    dotlens("check", "--fix", copy)
    if copy.read_text() != fixed:
        sys.exit(f"{original.name}: a second --fix changed the file again")
    if fixed == original.read_text():
        return 1.0
    (expected, before), (result, after) = julia(timed, original), julia(timed, copy)
    if not math.isclose(result, expected, rel_tol=1e-6):
        sys.exit(f"{original.name}: the result went from {expected} to {result}")
    return before / after


def fixes() -> bool:
    ratios = []
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(HERE.parents[1].glob("bench/programs/*.jl")):
            ratios.append(speedup(path, Path(scratch, path.name)))
            print(f"{path.stem:12} {ratios[-1]:.2f}×", flush=True)
    mean = statistics.geometric_mean(ratios)
    print(f"fixed programs run {mean:.2f}× as fast in Julia; the worst, {min(ratios):.2f}×")
    return mean >= LEAST_MEAN_SPEEDUP and min(ratios) >= LEAST_SPEEDUP


def main() -> None:
    parts = {"rules": rules, "findings": findings, "bytes": allocations, "fixes": fixes}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    outcomes = [part() for name, part in parts.items() if chosen in (None, name)]
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
