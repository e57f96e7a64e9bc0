#!/usr/bin/env python3
"""Runs random expressions under random schedules, which must give the interpreter's bits."""

import argparse
import re
import sys
from dataclasses import replace
from random import Random

from compare import difference, returns_value, run
from generator import ENTANGLED_EVERY, Case, generate

LEAST_SHARE_OF_VALUES = 0.6

# A refused schedule prints REFUSED in place of the kind of its exception.
REFUSALS = """
report_error(label, e::ArgumentError) =
    println(label, "\\tERROR\\t", startswith(e.msg, "@schedule cannot") ? "REFUSED" : "ArgumentError")
"""


def random_schedule(random: Random) -> str:
    options = {
        "vectorize": random.choice([1, 2, 4, 8, 16, 32]),
        "unroll": random.choice([1, 2, 2, 3, 4, 5]),
        "parallel": random.choice(["true", "true", "false"]),
        "order": random.choice([(2, 1), (2, 1), (1, 2), (3, 1, 2), (2, 3, 1), (4, 3, 2, 1)]),
        "tile": tuple(random.choice([1, 2, 3, 7, 64]) for _ in range(random.randint(1, 3))),
        "fuse": "false",
    }
    return " ".join(f"{name}={options[name]}" for name in random.sample(list(options), random.randint(1, 4)))


def scheduled(case: Case) -> Case:
    schedule = random_schedule(Random(case.seed))
    if case.seed % ENTANGLED_EVERY == 0:  # its elements see its stores, unless an array comes between
        schedule = schedule.replace("fuse=false", "fuse=true")
    source, count = re.subn(
        r'^(    report\("[^"]*", )(.*?)\)\ncatch e$',
        rf"\1@schedule {schedule} (\2))\ncatch e",
        case.source,
        flags=re.M | re.S,
    )
    assert count == len(case.labels)
    return replace(case, source=REFUSALS + source, expression=f"@schedule {schedule} {case.expression}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=60, help="how many expressions")
    args = parser.parse_args()
    plain = [generate(seed) for seed in range(args.first, args.first + args.count)]
    cases = [scheduled(case) for case in plain]
    expected = run([args.dotlens, "--compile=no"], plain, 300)
    actual = run([args.dotlens, "-t", "2"], cases, 300)
    refused = different = 0
    for case in cases:
        for label in case.labels:
            if actual[label].endswith("REFUSED"):
                refused += 1
            elif text := difference(expected[label], actual[label], 0, True):
                different += 1
                print(f"{label}: {case.expression}\n  {text}")
    values = sum(map(returns_value, actual.values()))
    print(f"schedules: {len(actual)} runs, {values} values, {refused} refused, {different} differ")
    return int(different > 0 or values < LEAST_SHARE_OF_VALUES * len(actual))


if __name__ == "__main__":
    sys.exit(main())
