"""Replays the `dotlens> ` transcripts of the README and the docs, each file in one process.

A line that is only `…` stands for any lines. What depends on the host is not compared, and neither
are floats in a file once it has drawn random numbers.
"""

import re
import unittest
from pathlib import Path

from prompt import session

ROOT = Path(__file__).resolve().parents[2]
PROMPT = "dotlens> "
VARYING = [
    (r"\b(vectorize|unroll)\(\d+\)", r"\1(N)"),
    (r" parallel$", ""),
    (r"%[\w.]+(?=.*<\d+ x )|(?<=> )%[\w.]+, %[\w.]+", "%"),
    (r"<\d+ x ", "<N x "),
    (r"(?<=\.)v\d+(?=[fi]\d)|(?<=[df])\d+(?=_u\d\d)|avx(2|512f)\b", "N"),
    (r"\b[yz]mm", "vmm"),
    (r"\d+ (lanes|threads?)\b", "N"),
    (r"[\d.]+ (seconds|[nμm]?s)\b( \(.*\))?", "TIME"),
    (r"(prelude/[\w/]+\.jl):\d+", r"\1"),
    (r"REPL\[\d+\]", "REPL"),
    (r"[ \t]+", " "),
]


def steps_of(text):
    """Each statement, with the lines that follow it."""
    steps = []
    for block in re.findall(r"^```\w*\n(.*?)^```", text, re.S | re.M):
        for step in re.split(f"^{PROMPT}", block, flags=re.M)[1:]:
            source, rest = re.match(r"(.*\n(?: {9}.*\n)*)((?s:.*))", step).groups()
            steps.append((re.sub(r"\n {9}", "\n", source).rstrip(), rest))
    return steps


def comparable(text, is_random):
    for pattern, replacement in VARYING + [(r"-?\d+\.\d+([ef]-?\d+)?", "FLOAT")] * is_random:
        text = re.sub(pattern, replacement, text, flags=re.M)
    return "".join(line.strip() + "\n" for line in text.splitlines() if line.strip())


def matches(expected, actual):
    parts = re.split(r"^…\n", expected, flags=re.M)
    return re.fullmatch("(?:.*\n)*".join(map(re.escape, parts)), actual) is not None


class Transcripts(unittest.TestCase):
    def test_each_shows_what_dotlens_prints(self):
        replayed = 0
        for path in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
            steps = steps_of(path.read_text(encoding="utf-8"))
            outputs = session([source for source, _ in steps], "-t2") if steps else []
            is_random = False
            for (source, shown), output in zip(steps, outputs):
                is_random |= bool(re.search(r"\brandn?!?\(", source))
                replayed += 1
                with self.subTest(f"{path.name}: {source}"):
                    pair = comparable(shown, is_random), comparable(output, is_random)
                    self.assertTrue(matches(*pair), f"shown:\n{shown}\nprinted:\n{output}")
        self.assertGreater(replayed, 10)


if __name__ == "__main__":
    unittest.main()
