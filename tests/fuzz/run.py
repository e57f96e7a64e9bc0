#!/usr/bin/env python3
"""Run the fuzz targets, one after another, from seeds that the tests and the docs supply."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from seeds import programs, some_programs, tables

# For each target: its seeds, the most bytes in an input, and the seconds after which one has hung.
# `evaluation` watches the time itself.
TARGETS = {
    "front_end": (programs, 2048, 20),
    "evaluation": (some_programs, 2048, 0),
    "readdlm": (tables, 200, 20),
}
CAUSE = re.compile(r"^(?:SUMMARY: |dotlens: internal error: |.*: runtime error: |.*Assertion ).*", re.M)


def environment(work: Path) -> dict[str, str]:
    return os.environ | {
        "ASAN_OPTIONS": "handle_abort=1:allocator_may_return_null=1:quarantine_size_mb=16:malloc_context_size=2",
        "UBSAN_OPTIONS": "print_stacktrace=1",
        "GC_MARKERS": "1",
        # A device's driver is not built for the sanitizers, and takes seconds over a kernel.
        "OCL_ICD_VENDORS": str(work / "no-devices"),
        "TMPDIR": str(work / "scratch"),
    }


def fuzz(build: Path, target: str, minutes: float) -> bool:
    """Return whether no input failed."""
    seeds, longest, timeout = TARGETS[target]
    work = build / "fuzz" / target
    shutil.rmtree(work, ignore_errors=True)
    for folder in "scratch", "failures", "corpus":
        (work / folder).mkdir(parents=True)
    for number, seed in enumerate(seeds()):
        (work / "corpus" / str(number)).write_bytes(seed)
    flags = [f"-max_len={longest}", f"-timeout={timeout}"]
    flags += ["-artifact_prefix=failures/", "-print_final_stats=1", "-print_funcs=0", "-reload=0"]
    flags += ["-malloc_limit_mb=4096", "-entropic_scale_per_exec_time=1"]
    command = [build / "tests/fuzz" / target, f"-max_total_time={round(60 * minutes)}", *flags, "corpus"]
    status = subprocess.run(command, cwd=work, env=environment(work), check=False).returncode
    logs = sorted(work.glob("failures/*.log"))
    for log in logs:
        cause = CAUSE.search(log.read_text(errors="replace"))
        print(f"{log}: {cause[0] if cause else 'it was killed'}")
    return status == 0 and not logs


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
    parser.add_argument("build", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("target", nargs="?", choices=list(TARGETS), help="default: all")
    parser.add_argument("--minutes", type=float, default=20, help="for each target; default: 20")
    args = parser.parse_args()
    targets = [args.target] if args.target else TARGETS
    return int(not all([fuzz(args.build.resolve(), target, args.minutes) for target in targets]))


if __name__ == "__main__":
    sys.exit(main())
