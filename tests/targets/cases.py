"""Seeded expressions that are one loop each, and the programs that run them in dotlens."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from rows import Rows, difference

sys.path.append(str(Path(__file__).parents[1] / "differential"))
from generator import CaseWriter, preamble  # noqa: E402
from operands import FLAVOURS, small_shape  # noqa: E402
from rules import INEXACT, REDUCTIONS  # noqa: E402

Item = TypeVar("Item")
Result = TypeVar("Result")

HERE = Path(__file__).parent
CORES = min(len(os.sched_getaffinity(0)), 8)


@dataclass(frozen=True)
class Case:
    name: str
    setup: str  # defines the functions and the operands
    expression: str
    is_exact: bool = True
    extra_ulps: int = 0  # for a float sum, or a complex function that is several real ones


def generated(seed: int) -> Case:
    writer = CaseWriter(seed)
    random = writer.random
    rank = writer.rank = max(writer.rank, 1)
    depth = random.choice([1, 2, 2, 3])
    form = random.choices(["new", "in place", "reduction", "inexact"], [11, 4, 2, 4])[0]
    ulps = 0
    if form == "in place":
        expression = writer.in_place(depth)[1:].rpartition(";")[0]
    elif form == "reduction":
        kind = random.choice("IIFB")
        rule = random.choice([rule for rule in REDUCTIONS[kind] if "extrema" not in rule])
        expression = rule.format(writer.broadcast(kind, depth))
    elif form == "inexact":
        rule, ulps = random.choice(INEXACT)
        expression = writer.apply(rule, depth)
    else:
        kinds = "IF" if writer.has_long_function else "IIIIFFFFBBCTPSML"
        expression = writer.broadcast(random.choice(kinds), depth)
    shape, flavour = small_shape(random, writer.rank or rank), random.choice(FLAVOURS)
    operands = [
        f"{name} = {operand.text(random, shape, flavour)}\n"
        for name, (_, operand) in writer.operands.items()
    ]
    # A Ref that is made inside a function is an allocation.
    functions = [re.sub(r"Ref(\(2:9\)|\(\(1, 2, 3\)\))\[\]", r"\1", text) for text in writer.functions]
    setup = "".join(functions + operands)
    return Case(f"seed{seed}", setup, expression, not ulps, 8 if ulps > 3 else 0)


def written() -> list[Case]:
    """The cases of cases.txt: paragraphs whose last line is the expression."""
    paragraphs = (HERE / "cases.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]
    cases = []
    for number, paragraph in enumerate(paragraphs, 1):
        setup, _, last = paragraph.rpartition("\n")
        expression, _, mark = last.partition("  # ")
        cases.append(Case(f"case{number}", setup + "\n", expression, mark != "inexact"))
    return cases


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, items))


def run(*command: object, text: str | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, input=text, capture_output=True, text=True, timeout=600)
    if done.returncode:
        raise AssertionError(f"{words[0]} ended with {done.returncode}:\n{done.stderr[:4000]}")
    return done.stdout


def sections(output: str) -> dict[str, Rows]:
    """Splits what a program printed at its lines `== name`."""
    found: dict[str, Rows] = {}
    for line in output.splitlines():
        if line.startswith("== "):
            rows = found[line[3:]] = []
        else:
            rows.append(line.split())
    return found


def run_cases(dotlens: str, cases: list[Case], steps: Callable[[Case], str]) -> dict[str, Rows]:
    """Runs each case's steps after its setup, in the interpreter."""
    start = preamble() + (HERE / "rows.jl").read_text(encoding="utf-8")

    def run_share(share: list[Case]) -> str:
        program = start + "".join(case.setup + steps(case) for case in share)
        return run(dotlens, "--compile=no", "/dev/stdin", text=program)

    return sections("".join(in_parallel(run_share, [cases[k::CORES] for k in range(CORES)])))


def printing(name: str, expression: str) -> str:
    return f'println("== {name}")\ntry\nprint_rows({expression})\ncatch e\nprint_error(e)\nend\n'


def listing(name: str, path: Path, command: str) -> str:
    """Writes a listing to the file, or else prints why not."""
    macro, _, rest = command.partition(" ")
    return f'println("== {name}")\ntry\n{macro} file="{path}" {rest}\ncatch e\nprint_refusal(e)\nend\n'


def mismatch(case: Case, expected: Rows, actual: Rows, math_ulps: int) -> str | None:
    problem = difference(expected, actual, case.extra_ulps + (0 if case.is_exact else math_ulps))
    return problem and f"{case.name}: {problem}\n    {case.expression}"
