"""Every loop that runs was listed with its plan, or lies under a call reported as not checked."""

import json
import re
import sys
import unittest
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from prompt import STRIDE, session

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "conformance"), str(TESTS / "differential")]
from generator import generate, preamble  # noqa: E402
from run import read_transcript  # noqa: E402

SEEDS = range(1, 161, STRIDE)
DEFINITION = re.compile(
    r"^\s*(#|\"|(mutable |abstract |primitive )?(struct|type)\b|(function|macro|module|const|using|import"
    r"|export|global|local)\b|@(?!\.|views?\b|inbounds\b)|[\w.:!+*/^<>=-]+(\{.*\})?\(.*\)( where .*|::\S+)? = )"
)
ASSIGNMENT = re.compile(r"^\s*[\w, ]+ [-+*/]?= ")


def twice(function):
    """The statements that give the account of a call, and then its run."""
    return [f"@explain format=:json {function}", f"@explain run=true format=:json {function}"]


def answer(output):
    """The command's object, after whatever the program printed. None if it raised."""
    start = output.rfind('{"version": 1')
    return json.loads(output[start:]) if start >= 0 else None


def place(item):
    return item["file"], item["line"], item["source"]


def tree(loop):
    return place(loop), [(node["source"], node["eltype"]) for node in loop["nodes"]]


def fate(loop, account):
    """How the account covers a loop that ran."""
    listed = [other for other in account["loops"] if tree(other) == tree(loop)]
    if any(other["plan"] == loop["plan"] for other in listed):
        return "listed"
    if any(other["assumed"] for other in listed):
        return "assumed"  # the listing says so, since only types were known
    unchecked = {place(call) for call in account["unchecked"]}
    return "unchecked" if unchecked & {place(call) for call in [loop, *loop["callers"]]} else "missed"


def judge(statements, asked):
    """The fates of the loops that ran, and the faults. `asked` maps where `twice` starts to its code."""
    outputs = session(statements)
    fates, faults = Counter(), []
    for first, code in asked.items():
        account, run = answer(outputs[first]), answer(outputs[first + 1])
        if run and not account:
            faults.append(f"{code}\n{outputs[first]}")
        for loop in run["loops"] if run and account else []:
            fates[fate(loop, account)] += 1
            if fate(loop, account) == "missed":
                listed = [(other["source"], other["plan"]) for other in account["loops"]]
                faults.append(f"{code}\n  ran {loop['source']}, {loop['plan']}\n  listed {listed}")
    return fates, faults


def with_loops(steps):
    """Those of the steps in which the driver runs."""
    statements = [text for step in steps for text in (step.source, "sum(Base.broadcast_counts()[1:2])")]
    counts = ["0\n", *session(statements)[1::2]]
    return [step for step, before, after in zip(steps, counts, counts[1:]) if before != after]


def judge_transcript(path):
    steps = read_transcript(path.read_text(encoding="utf-8"))[1]
    steps = [step for step in steps if not (step.is_long or "exit(" in step.source)]
    statements, asked, looping = [], {}, with_loops(steps)[::STRIDE]
    for step in steps:
        if step in looping and not ("ERROR" in step.output or DEFINITION.match(step.source)):
            call = f"examined{len(statements)}()"
            statements.append(f"function {call}\n{step.source}\nend")
            asked[len(statements)] = f"{path.name}: {step.source}"
            statements += twice(call)
            if not ASSIGNMENT.match(step.source):
                continue
        statements.append(step.source)
    return judge(statements if asked else [], asked)


def judge_seeds(seeds):
    statements, asked = [preamble()], {}
    for case in map(generate, seeds):
        definitions, *runs = case.source.split("try\n")
        statements.append(definitions)
        for run in runs:
            *operands, report = run.split("\ncatch e\n")[0].split("\n")
            names = ", ".join(operand.split()[0] for operand in operands)
            code = re.fullmatch(r'    report\("[^"]*", (.*)\)', report)[1]
            call = f"examined{len(statements)}({names})"
            statements.append("\n".join([*operands, f"{call} = {code};"]))
            asked[len(statements)] = f"seed {case.seed}: {code}"
            statements += twice(call)
    return judge(statements, asked)


class Account(unittest.TestCase):
    def check(self, judge_one, inputs, least_listed):
        with ThreadPoolExecutor(2) as pool:
            results = list(pool.map(judge_one, inputs))
        fates = sum((fates for fates, _ in results), Counter())
        print(dict(fates))
        faults = [fault for _, found in results for fault in found]
        self.assertEqual(len(faults), 0, "\n".join(faults))
        self.assertGreater(fates["listed"], least_listed / STRIDE)
        self.assertGreater(fates["listed"], 0.8 * fates.total())

    def test_differential_seeds(self):
        self.check(judge_seeds, [SEEDS[::2], SEEDS[1::2]], 200)

    def test_conformance_programs(self):
        # The cases about the compiler run long loops, which a run would interpret.
        paths = [path for path in TESTS.glob("conformance/cases/*/*.txt") if path.parent.name != "compiler"]
        self.check(judge_transcript, sorted(paths), 800)


if __name__ == "__main__":
    unittest.main()
