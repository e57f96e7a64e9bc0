#!/usr/bin/env python3
"""Writes seeded kernels as PTX, with their inputs and the interpreter's results, to a folder.

    ptx_cases.py DOTLENS FOLDER [--count N]

The folder stands alone: on a machine with an NVIDIA GPU, `python3 FOLDER/ptx_run.py` runs them.
"""

import argparse
import json
import shutil
from pathlib import Path

from cases import HERE, Case, generated, listing, printing, run_cases, written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=240)
    given = parser.parse_args()
    folder = given.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)

    def steps(case: Case) -> str:
        command = f"@code_ptx arguments=true format=:json {case.expression}"
        path = folder / f"{case.name}.json"
        return listing(f"{case.name}.ptx", path, command) + printing(case.name, case.expression)

    cases = [generated(seed) for seed in range(1, given.count + 1)] + written()
    printed = run_cases(given.dotlens, cases, steps)
    kernels = 0
    for case in cases:
        path = folder / f"{case.name}.json"
        shown = json.loads(path.read_text(encoding="utf-8")) if path.exists() else None
        path.unlink(missing_ok=True)
        if not shown or f".entry {shown['call']['name']}(" not in shown["text"]:
            continue
        path.with_suffix(".ptx").write_text(shown["text"], encoding="utf-8")
        record = {
            "expression": case.expression,
            "is_exact": case.is_exact,
            "extra_ulps": case.extra_ulps,
            "call": shown["call"],
            "expected": printed[case.name],
        }
        path.write_text(json.dumps(record), encoding="utf-8")
        kernels += 1
    for name in ("ptx_run.py", "rows.py"):
        shutil.copy(HERE / name, folder)
    print(f"{kernels} kernels are in {folder}")


if __name__ == "__main__":
    main()
