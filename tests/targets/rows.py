"""Compares a target's result with the interpreter's.

A result is a list of rows, one for each element, and a row holds the element's leaves as text.
"""

import math
from collections.abc import Callable

Rows = list[list[str]]

THROWS = [["throws"]]
# The bounds that docs/targets.md gives for a math function, in ULP. A device's is OpenCL's widest.
LIBM_ULPS, DEVICE_ULPS = 4, 16


def leaf_matches(expected: str, actual: str, slack: Callable[[int], float]) -> bool:
    if ":" not in expected:
        return expected == actual
    precision, _, text = expected.partition(":")
    want, got = float(text), float(actual.rpartition(":")[2])
    if math.isnan(want) or math.isnan(got):
        return math.isnan(want) and math.isnan(got)
    if want == got:
        return math.copysign(1, want) == math.copysign(1, got)
    return abs(want - got) <= slack(int(precision))


def row_matches(expected: list[str], actual: list[str], ulps: int) -> bool:
    """A float is written with its width, as `32:1.5`. The largest of a row sets the size of an ULP."""
    sizes = [abs(float(leaf[3:])) for leaf in expected if ":" in leaf]
    size = max((size for size in sizes if math.isfinite(size)), default=0.0)

    def slack(width: int) -> float:
        return ulps * (math.ulp(size) if width == 64 else max(math.ulp(size) * 2**29, 2**-149))

    return len(expected) == len(actual) and all(
        leaf_matches(want, got, slack) for want, got in zip(expected, actual)
    )


def union_difference(expected: Rows, actual: Rows, ulps: int) -> str | None:
    """Exported code gives a union as a tag, and then all its members. A tag must stand for one."""
    for tag in {row[0] for row in actual}:
        pairs = [(want, got) for want, got in zip(expected, actual) if got[0] == tag]
        if all(want == ["missing"] for want, _ in pairs):
            continue
        starts = range(1, len(actual[0]))
        if not any(all(row_matches(w, g[k : k + len(w)], ulps) for w, g in pairs) for k in starts):
            return f"no member of {pairs[:3]} holds the expected value"
    return None


def difference(expected: Rows, actual: Rows, ulps: int) -> str | None:
    if len(expected) != len(actual) or (expected == THROWS) != (actual == THROWS):
        return f"expected {expected[:3]} of {len(expected)}, got {actual[:3]} of {len(actual)}"
    if actual and all(len(got) > len(want) for want, got in zip(expected, actual)):
        return union_difference(expected, actual, ulps)
    wrong = [pair for pair in zip(expected, actual) if not row_matches(*pair, ulps)]
    return f"expected {wrong[0][0]}, got {wrong[0][1]}" if wrong else None
