"""Runs generated programs, and decides whether two lines of their output agree."""

import math
import re
import subprocess
import tempfile

from generator import Case, program

Lines = dict[str, str]  # by label
VAGUE = re.compile(r"\b(Any|Number|Real|Integer|Signed|Unsigned|AbstractFloat|Union)\b")


def run(command: list[str], cases: list[Case], timeout: float) -> Lines:
    """Each run's line. A case that stops the program gets a line that says so."""
    lines: Lines = {}
    while cases:
        with tempfile.NamedTemporaryFile("w", suffix=".jl", encoding="utf-8") as file:
            file.write(program(cases))
            file.flush()
            try:
                done = subprocess.run([*command, file.name], capture_output=True, timeout=timeout)
                printed, reason = done.stdout, f"status {done.returncode}: {done.stderr[:300]!r}"
            except subprocess.TimeoutExpired as expired:
                printed, reason = expired.stdout or b"", "out of time"
        for line in printed.decode(errors="replace").split("\n")[:-1]:
            label, _, rest = line.partition("\t")
            lines[label] = rest
        unfinished = [case for case in cases if case.labels[-1] not in lines]
        if unfinished and len(cases) > 1:
            # Output may have been lost with the process, so the culprit has to fail on its own.
            lines |= run(command, unfinished[:1], timeout)
        elif unfinished:
            for label in unfinished[0].labels:
                lines.setdefault(label, f"STOPPED\t{reason}")
        cases = unfinished[1:]
    return lines


def parse_float(text: str) -> float:
    return float(text.removesuffix("32") if text.lstrip("-")[:1] in "IN" else text.replace("f", "e"))


def is_close(expected: str, actual: str, ulps: int, is_single: bool) -> bool:
    """For a number, or the parts of one, which are measured against the largest."""
    try:
        want, got = ([parse_float(p) for p in x.rstrip(",").split(",")] for x in (expected, actual))
    except ValueError:
        return False
    size = max((abs(part) for part in want if math.isfinite(part)), default=0.0)
    unit = max(math.ulp(size) * 2**29, 2**-149) if is_single else math.ulp(size)
    return len(want) == len(got) and all(
        repr(a) == repr(b) or (abs(a - b) <= ulps * unit and (a != b or len(want) > 1))
        for a, b in zip(want, got)
    )


def difference(expected: str, actual: str, ulps: int, is_exact: bool) -> str | None:
    """What differs first, or None."""
    want, got = expected.split("\t"), actual.split("\t")
    if "STOPPED" in (want[0], got[0]) or want[0] != got[0] or len(want) != len(got):
        return f"expected {' '.join(want[:4])}, got {' '.join(got[:4])}"
    for a, b in zip(want, got):
        # A digest stands for exact bits only.
        is_single = "32" in want[0] or bool(re.search(r"\df-?\d", a))
        if a != b and not (ulps and not is_exact and (a[0] == "#" or is_close(a, b, ulps, is_single))):
            return f"expected {a}, got {b}, in {want[0]}"
    return None


def is_lost_type(case: Case, label: str, expected: str, actual: str) -> bool:
    """Whether Julia's inference has lost the element type of an empty result, which ours keeps."""
    want, got = expected.split("\t"), actual.split("\t")
    if label not in case.empty_labels or not returns_value(actual) or want == got:
        return False
    if want == ["ERROR", "MethodError"]:  # `zero(Any)` or `one(Any)`
        return case.expression.splitlines()[-1].startswith(("sum(", "prod("))
    return len(want) == 2 and want[1:] == got[1:] and bool(VAGUE.search(want[0])) and "Any" not in got[0]


def returns_value(line: str) -> bool:
    return not line.startswith(("ERROR", "STOPPED"))
