#!/usr/bin/env python3
"""Run the doctests of an installed Julia's array, number, iterator and expression sources.

    doctests.py JULIA DOTLENS [SOURCE...]    print the share that passes; -v shows each failure

A doctest is one `jldoctest` block. It passes if every step prints what the block says, by the rules of
the conformance cases. A block is left out only if it matches a row of EXCLUSIONS.
"""

import argparse
import re
import shlex
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "conformance"))
from run import Step, matches, read_transcript, replay  # noqa: E402

SOURCES = {
    "arrays": """abstractarray abstractarraymath abstractset accumulate array arraymath bitarray bitset broadcast
        combinatorics indices multidimensional namedtuple ntuple ordering pair permuteddimsarray range reduce
        reducedim reinterpretarray reshapedarray set slicearray sort subarray tuple views""",
    "numbers": """bool checked complex div float floatfuncs int intfuncs irrationals math mathconstants missing
        number operators parse promotion rational rounding special/* fastmath twiceprecision""",
    "iterators": "anyall generator iterators",
    "expressions": "cartesian expr meta",
}

EXCLUSIONS = {
    "arbitrary precision": re.compile(r"\bbig\b|BigInt|BigFloat|setprecision|(?<![\w.])\d{40}"),
    # A hash, or a Dict or Set of several items that is shown, or whose items are taken one by one.
    "hash order": re.compile(
        r"\bhash\(|\b(Dict|Set)\{.*\} with (?!1 )\d+ e|^(Dict|Set)\(.*,|pop!\(Set", re.MULTILINE
    ),
}

BLOCK = re.compile(r"^ *```jldoctest *(?P<name>[^;\n]*)(?P<options>[^\n]*)\n(?P<text>.*?)^ *```", re.M | re.S)
SETUP = re.compile(r"setup *= *:\((.*)\)")
FILTER = re.compile(r'filter *= *r"(.*?)"')
# A comment on the next step, or the trace under an error.
NOT_OUTPUT = re.compile(r"\n\n#.*|\n(Stacktrace:|\[\.\.\.\])(?s:.*)")
ESCAPE = re.compile(r'\\([\\$"])|\$Int\b|\$\(Int\)')


@dataclass
class Doctest:
    place: str
    text: str
    earlier: list[Step]  # its set-up, and the blocks of the same name before it
    steps: list[Step]
    ignored: str | None  # a pattern for the text that is not compared


def unescaped(text: str) -> str:
    return ESCAPE.sub(lambda found: found[1] or "Int64", text)


def steps_of(text: str) -> list[Step]:
    script, is_script, output = text.partition("# output")
    return [Step(1, f"begin\n{script}end", output)] if is_script else read_transcript(text)[1]


def doctests_in(path: Path) -> Iterator[Doctest]:
    source = path.read_text(encoding="utf-8")
    named: dict[str, list[Step]] = {}
    for block in BLOCK.finditer(source):
        is_raw = source[: source.rfind('"""\n', 0, block.start())].endswith("raw")
        text, options = (block[part] if is_raw else unescaped(block[part]) for part in ("text", "options"))
        steps = steps_of(textwrap.dedent(text))
        setup, ignored = SETUP.search(options), FILTER.search(options)
        earlier = named.get(block["name"], []) + ([Step(0, setup[1])] if setup else [])
        if block["name"]:
            named[block["name"]] = earlier + steps
        line = source.count("\n", 0, block.start()) + 1
        yield Doctest(f"{path.name}:{line}", text, earlier, steps, ignored[1] if ignored else None)


def first_failure(dotlens: list[str], doctest: Doctest) -> str | None:
    # What `replay` runs between the steps would become `ans`.
    steps = [Step(0, f"ans = KEPT;\n{step.source}\nKEPT = ans;") for step in doctest.earlier + doctest.steps]
    outputs = replay(dotlens, [Step(0, "KEPT = nothing;"), *steps], timeout=30)[1 + len(doctest.earlier) :]
    for index, step in enumerate(doctest.steps):
        expected = NOT_OUTPUT.sub("", step.output)
        actual = outputs[index] if index < len(outputs) else "(stopped here)"
        if not matches(*(re.sub(doctest.ignored or "$^", "", text) for text in (expected, actual))):
            return f"{doctest.place}: {step.source}\n-- expected\n{expected.strip()}\n-- got\n{actual.strip()}\n"
    return None


def measure(dotlens: list[str], paths: list[Path], is_verbose: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for doctest in (doctest for path in paths for doctest in doctests_in(path)):
        reason = next((reason for reason, pattern in EXCLUSIONS.items() if pattern.search(doctest.text)), None)
        failure = None if reason else first_failure(dotlens, doctest)
        counts[reason or ("failed" if failure else "passed")] += 1
        if failure and is_verbose:
            print(failure)
    return counts


def summary(counts: Counter[str]) -> str:
    total = counts["passed"] + counts["failed"]
    left_out = ", ".join(f"{counts[reason]} for {reason}" for reason in EXCLUSIONS)
    return f"{counts['passed']} of {total} pass ({counts['passed'] / total:.1%}); left out: {left_out}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("julia", help="the program, beside which the sources are installed")
    parser.add_argument("dotlens", type=shlex.split, help="the program, quoted with any flags")
    parser.add_argument("sources", nargs="*", help="names in base/, without .jl; default: all of SOURCES")
    parser.add_argument("-v", "--verbose", action="store_true")
    args = parser.parse_args()
    base = Path(shutil.which(args.julia) or args.julia).resolve().parent.parent / "share/julia/base"
    total: Counter[str] = Counter()
    for group, names in ({"chosen": " ".join(args.sources)} if args.sources else SOURCES).items():
        found = {name: sorted(base.glob(name + ".jl")) for name in names.split()}
        if missing := [name for name, paths in found.items() if not paths]:
            sys.exit(f"{base} has no {missing[0]}.jl")
        counts = measure(args.dotlens, [path for paths in found.values() for path in paths], args.verbose)
        print(f"{group}: {summary(counts)}")
        total += counts
    print(f"all: {summary(total)}")


if __name__ == "__main__":
    main()
