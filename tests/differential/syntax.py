#!/usr/bin/env python3
"""Compare how dotlens and Julia parse and show every top-level statement of some Julia files.

By default these are the sources that come with Julia. Files that Julia cannot parse are left out.
"""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CACHE = HERE.parents[1] / "build" / "differential"
LEAST_SHARE = 0.999  # of statements that agree
CONTEXT = 70  # characters shown on each side of a difference


class Statement(NamedTuple):
    line: str
    tree: str
    shown: str


class Parsed(NamedTuple):
    statements: list[Statement]
    errors: list[str]


def read_output(output: bytes) -> dict[str, Parsed]:
    files: dict[str, Parsed] = {}
    for row in output.decode(errors="backslashreplace").split("\n")[:-1]:
        kind, *fields = row.split("\t")
        if kind == "FILE":
            parsed = files[fields[0]] = Parsed([], [])
        elif kind == "CODE":
            parsed.statements.append(Statement(*fields))
        else:
            parsed.errors.append(": ".join(fields))
    return files


def run(program: str, listing: Path) -> bytes:
    return subprocess.run([program, HERE / "syntax.jl", listing], stdout=subprocess.PIPE, check=True).stdout


def julia_answers(julia: str, listing: Path, paths: list[Path]) -> dict[str, Parsed]:
    """They are kept by the text of the script and of the files."""
    digest = hashlib.sha256(listing.read_bytes())
    for path in [HERE / "syntax.jl", *paths]:
        digest.update(path.read_bytes())
    cached = CACHE / f"syntax-{digest.hexdigest()[:20]}.txt"
    if not cached.exists():
        cached.write_bytes(run(julia, listing))
    return read_output(cached.read_bytes())


def report(place: str, expected: str, got: str) -> None:
    shared = len(os.path.commonprefix([expected, got]))
    excerpt = slice(max(shared - CONTEXT, 0), shared + CONTEXT)
    print(f"{place}\n  Julia:   {expected[excerpt]}\n  dotlens: {got[excerpt]}")


def count_agreements(path: str, expected: Parsed, got: Parsed) -> tuple[int, int]:
    """How many statements have Julia's tree, and how many of those are also shown as in Julia."""
    parsed = shown = 0
    for error in got.errors:
        print(f"{path}:{error}")
    for theirs, ours in zip(expected.statements, got.statements):
        if theirs.tree != ours.tree:
            report(f"{path}:{theirs.line}: parsed", theirs.tree, ours.tree)
        elif theirs.shown != ours.shown:
            report(f"{path}:{theirs.line}: shown", theirs.shown, ours.shown)
        parsed += theirs.tree == ours.tree
        shown += theirs.tree == ours.tree and theirs.shown == ours.shown
    return parsed, shown


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds dotlens and round_trip")
    parser.add_argument("julia")
    parser.add_argument("folders", type=Path, nargs="*")
    options = parser.parse_args()
    folders = options.folders or [Path(options.julia).resolve().parents[1] / "share" / "julia"]
    paths = sorted(path for folder in folders for path in folder.resolve().rglob("*.jl") if path.is_file())
    CACHE.mkdir(parents=True, exist_ok=True)
    listing = CACHE / f"syntax-{'-'.join(folder.name for folder in folders)}.list"
    listing.write_text("".join(f"{path}\n" for path in paths))
    answers = julia_answers(options.julia, listing, paths)
    valid = {path: parsed for path, parsed in answers.items() if not parsed.errors}
    ours = read_output(run(options.build / "dotlens", listing))
    counts = [count_agreements(path, parsed, ours[path]) for path, parsed in valid.items()]
    total = sum(len(parsed.statements) for parsed in valid.values())
    parsed, shown = map(sum, zip(*counts))
    print(f"{total} statements in {len(valid)} files: {parsed} parse as in Julia, {shown} are shown as in Julia",
          flush=True)
    round_trip = subprocess.run([options.build / "tests/differential/round_trip", *valid], check=False)
    return int(shown < LEAST_SHARE * total or round_trip.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
