#!/usr/bin/env python3
"""Compare dotlens with Julia, or with itself, on random dotted expressions.

    run.py julia DOTLENS JULIA    against Julia: types, exceptions and bits, but see rules.py
    run.py tiers DOTLENS          the interpreter against compiled code, on one thread and on two
    run.py record JULIA           only fill the cache of Julia's answers, in build/differential
    run.py show SEED              print the program of one case
"""

import argparse
import hashlib
import json
import sys
from pathlib import Path

from compare import Lines, difference, is_lost_type, returns_value, run
from generator import Case, generate, preamble, program

BATCH = 400
LEAST_SHARE_OF_VALUES = 0.8
CACHE = Path(__file__).resolve().parents[2] / "build" / "differential"


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class Julia:
    """Julia's answers, which are kept by the text of their case."""

    is_exact = False

    def __init__(self, julia: str) -> None:
        self.command = [julia, "--startup-file=no"]
        self.path = CACHE / f"{fingerprint(preamble())}.jsonl"
        CACHE.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        self.known: dict[str, Lines] = dict(map(json.loads, self.path.read_text().splitlines()))

    def ask(self, cases: list[Case], flag: str, tag: str = "") -> Lines:
        keys = {case: fingerprint(case.source) + tag for case in cases}
        new = [case for case in cases if keys[case] not in self.known]
        lines = run([*self.command, flag], new, 900)
        with self.path.open("a") as file:
            for case in new:
                self.known[keys[case]] = {label: lines[label] for label in case.labels}
                print(json.dumps([keys[case], self.known[keys[case]]]), file=file)
        return {label: line for key in keys.values() for label, line in self.known[key].items()}

    def answers(self, cases: list[Case]) -> Lines:
        """Quickly: Julia's compiler pays for itself only on large arrays."""
        small = self.ask([case for case in cases if not case.is_large], "--compile=min")
        return small | self.ask([case for case in cases if case.is_large], "-O0")

    def confirm(self, cases: list[Case]) -> Lines:
        """As Julia runs by default. Its interpreter infers less, and shifts wrongly by huge counts."""
        return self.ask(cases, "-O2", " confirmed")


class Interpreter:
    """dotlens without its compiler."""

    is_exact = True

    def __init__(self, dotlens: str) -> None:
        self.command = [dotlens, "--compile=no"]

    def answers(self, cases: list[Case]) -> Lines:
        return run(self.command, cases, 300)

    def confirm(self, cases: list[Case]) -> Lines:
        return {}


def differences(case: Case, expected: Lines, results: dict[str, Lines], is_exact: bool) -> list[str]:
    return [
        f"  {label} with {flags}: {text}"
        for flags, actual in results.items()
        for label in case.labels
        if (text := difference(expected[label], actual[label], case.ulps, is_exact))
    ]


def count_lost_types(case: Case, expected: Lines, results: dict[str, Lines]) -> int:
    """Counts the runs in which only Julia's inference gave up, and expects our own answer of them."""
    lost = 0
    for label in case.labels:
        ours = {actual[label] for actual in results.values()}
        if len(ours) == 1 and is_lost_type(case, label, expected[label], *ours):
            expected[label] = ours.pop()
            lost += 1
    return lost


def check(seeds: list[int], reference: Julia | Interpreter, commands: list[list[str]]) -> int:
    expressions: set[str] = set()
    runs = values = different = lost = 0
    for start in range(0, len(seeds), BATCH):
        cases = [generate(seed) for seed in seeds[start : start + BATCH]]
        expected = reference.answers(cases)
        results = {" ".join(command[1:]): run(command, cases, 300) for command in commands}
        suspects = [c for c in cases if differences(c, expected, results, reference.is_exact)]
        expected |= reference.confirm(suspects)
        runs += len(expected)
        values += sum(map(returns_value, expected.values()))
        for case in suspects:
            lost += 0 if reference.is_exact else count_lost_types(case, expected, results)
            if found := differences(case, expected, results, reference.is_exact):
                different += 1
                print(f"seed {case.seed}: {case.expression}", *found, sep="\n", flush=True)
        expressions |= {case.expression.replace(f"f{case.seed}_", "f") for case in cases}
    print(
        f"differential: {len(expressions)} distinct expressions, {runs} runs, "
        f"{values / runs:.1%} of them values, {different} expressions differ"
        + f", and in {lost} empty runs Julia infers a vaguer element type" * bool(lost)
    )
    return int(different > 0 or values < LEAST_SHARE_OF_VALUES * runs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    for name, programs in {"julia": ["dotlens", "julia"], "tiers": ["dotlens"], "record": ["julia"]}.items():
        mode = modes.add_parser(name)
        for word in programs:
            mode.add_argument(word)
        mode.add_argument("--first", type=int, default=0, help="the first seed")
        mode.add_argument("--count", type=int, default=2000, help="how many expressions")
        mode.add_argument("--seeds", type=int, nargs="+", help="only these")
    modes.add_parser("show").add_argument("seed", type=int)
    args = parser.parse_args()
    if args.mode == "show":
        print(program([generate(args.seed)]), end="")
        return 0
    seeds = args.seeds or list(range(args.first, args.first + args.count))
    if args.mode == "record":
        return check(seeds, Julia(args.julia), [])
    if args.mode == "julia":
        commands = [[args.dotlens, f"--compile={setting}"] for setting in ("all", "yes")]
        return check(seeds, Julia(args.julia), commands)
    commands = [[args.dotlens, "--compile=all", "-t", "1"], [args.dotlens, "--compile=yes", "-t", "2"]]
    return check(seeds, Interpreter(args.dotlens), commands)


if __name__ == "__main__":
    sys.exit(main())
