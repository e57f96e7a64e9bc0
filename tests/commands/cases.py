"""Runs `@explain` and, in turn, three more commands on the dotted statements of the conformance cases."""

import re
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from prompt import COMMANDS, STRIDE, session

CONFORMANCE = Path(__file__).resolve().parents[1] / "conformance"
sys.path.insert(0, str(CONFORMANCE))
from run import read_transcript  # noqa: E402

AT_ONCE = 4
STRING = re.compile(r'"(?:\\.|[^"\\])*"')
BRACKETS = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")
DOT = re.compile(r"\.\(|(?<!\.)\.[-+*/\\^=<>!&|÷%≈∈≤≥≠⊻]|@\. ")
# Definitions, blocks, several statements, and macros that do more than rewrite.
NO_EXPRESSION = re.compile(
    r"\b(function|macro|struct|for|while|let|try|begin|if|const|global|do|using|import)\b"
    r"|[;\n]|^[\w.:!+*/^<>=-]+_( where .*|::\S+)? = |^_+ = |@(?!\.|views?\b)|->"
)


def is_dotted_expression(source):
    code = STRING.sub("s", source).split(" #")[0].rstrip("; ")
    if not DOT.search(code):
        return False
    while BRACKETS.search(code):
        code = BRACKETS.sub(lambda found: "_" if found[0][0] == "(" else "¤", code)
    return not NO_EXPRESSION.search(code)


def as_argument(source):
    """To a macro, `x .+1` is two arguments."""
    return f"({source.rstrip('; ')}\n)" if re.search(r" \.[-+][^ =]", source) else source


def failures_in(path):
    """How many statements were inspected, and the errors."""
    statements, inspected = [], []
    others = cycle(command for command in COMMANDS if command != "explain")
    steps = [step for step in read_transcript(path.read_text(encoding="utf-8"))[1] if not step.is_long]
    dotted = [step for step in steps if "ERROR" not in step.output and is_dotted_expression(step.source)]
    for step in steps:
        if step in dotted[::STRIDE]:
            inspected.append(len(statements))
            chosen = ["explain", *islice(others, AT_ONCE - 1)]
            statements += [f"@{command} {as_argument(step.source)}" for command in chosen]
        statements.append(step.source)
    outputs = session(statements) if inspected else []
    # Evaluating the operands again may have changed the state, so the statement is tried too.
    return len(inspected), [
        f"{path.name}: {statements[i]}\n{outputs[i]}"
        for first in inspected
        for i in range(first, first + AT_ONCE)
        if "ERROR: " in outputs[i] and "ERROR" not in outputs[first + AT_ONCE]
    ]


class Conformance(unittest.TestCase):
    def test_no_command_fails(self):
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(failures_in, sorted(CONFORMANCE.glob("cases/*/*.txt"))))
        self.assertGreater(sum(count for count, _ in results), 500 / STRIDE)
        failures = [failure for _, found in results for failure in found]
        self.assertEqual(len(failures), 0, "\n".join(failures))


if __name__ == "__main__":
    unittest.main()
