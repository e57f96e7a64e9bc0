"""The inputs from which fuzzing starts."""

import random
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests"))
from conformance.run import read_transcript  # noqa: E402

NAME = re.compile(r"[^\W\d][\w!]*")
DEFINED = re.compile(r"\b(?:function|struct|type|module) ([\w!]+)|([\w!]+)(?=(?:\([^;=]*\)[^;=]*|(?:, \w+)*) = )")
ASSIGNS = re.compile(r" = |\b(function|struct|type|module) ")
DOCUMENTED = re.compile(r"^dotlens> (.*(?:\n {9}.*)*)", re.M)
LONGEST = 1000
TABLES = ["1 2.5\n-3 4e2\n", 'a b\n\n"x ""y""\nz" true # note\n', "0x1f  NaN\n Inf\n", "\ufeffé 1\r\n§ 0\r\n"]


def sessions() -> Iterator[list[str]]:
    for path in sorted(ROOT.glob("tests/conformance/cases/*/*.txt")):
        yield [step.source for step in read_transcript(path.read_text(encoding="utf-8"))[1]]
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        yield DOCUMENTED.findall(path.read_text(encoding="utf-8"))


def with_definitions(statement: str, earlier: list[str]) -> str:
    """The statement, after those that seem to define the names that it needs."""
    needed = set(NAME.findall(statement))
    for other in filter(ASSIGNS.search, reversed(earlier)):
        is_overload = other.startswith(("Base.", "function Base.", "Broadcast."))
        defined = set(re.findall(r"[:{<]([A-Z]\w*)", other) if is_overload else map("".join, DEFINED.findall(other)))
        if defined & needed and len(statement) + len(other) < LONGEST:
            statement = f"{other.rstrip(';')};\n{statement}"
            needed = (needed | set(NAME.findall(other))) - (defined if re.match(r"\w+ = ", other) else set())
    return statement


def programs() -> Iterator[bytes]:
    for statements in sessions():
        for index, statement in enumerate(statements):
            program = (with_definitions(statement, statements[:index]) + "\n").encode()
            yield b"# --compile=all\n" * (zlib.crc32(program) % 2) + program


def some_programs() -> list[bytes]:
    """Another sample for each run, since evaluating them all would take much of its time."""
    return random.sample(list(programs()), 700)


def tables() -> Iterator[bytes]:
    """Each choice of options that readdlm.jl has, with tables in its delimiter."""
    for choice in range(256):
        for table in TABLES:
            yield bytes([choice]) + table.replace(" ", " ,\t→"[choice % 4]).encode()
