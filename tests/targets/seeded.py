"""Takes seeded expressions through every target, and compares the results with the interpreter's.

    seeded.py DOTLENS [--count N] [--first SEED] [TARGET...]
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cases import CORES, Case, generated, in_parallel, listing, mismatch, printing, run, run_cases
from cases import sections, written
from rows import DEVICE_ULPS, LIBM_ULPS, THROWS, Rows

DEFAULT_COUNT = 200 if os.environ.get("THOROUGH") else 80
COMMANDS = {
    "c": "@code_c main=true",
    "scf": "@code_mlir main=true",
    "llvm": "@code_mlir main=true dialect=:llvm",
    "cl": "@code_opencl",
    "spir": "@code_llvm target=:opencl",
    "ptx": "@code_ptx",
}
LOWERING = """--convert-scf-to-cf --convert-math-to-llvm --convert-math-to-libm
    --finalize-memref-to-llvm --convert-arith-to-llvm --convert-func-to-llvm --convert-cf-to-llvm
    --reconcile-unrealized-casts""".split()
# What the generator makes that no exported loop can do. Any other refusal is a failure.
EXCUSES = (
    "a destination that is an array",
    "without an error",
    "always throws",
    "one element to reduce",
    "a loop that has not run",
)


@dataclass
class Suite:
    dotlens: str
    folder: Path
    cases: list[Case]
    printed: dict[str, Rows]

    def path(self, case: Case, kind: str) -> Path:
        return self.folder / f"{case.name}.{kind}"

    def listed(self, kind: str) -> list[Case]:
        return [case for case in self.cases if self.path(case, kind).exists()]

    def compare(self, cases: list[Case], actual: dict[str, Rows], ulps: int) -> list[str]:
        found = [mismatch(case, self.printed[case.name], actual[case.name], ulps) for case in cases]
        return [problem for problem in found if problem]


def shares(cases: list[Case]) -> list[list[Case]]:
    return [cases[k::CORES] for k in range(min(CORES, len(cases)))]


def caller(cases: list[Case]) -> str:
    """A C program that calls the `main` of each case."""
    declarations = "".join(f"int main_{case.name}(void);\n" for case in cases)
    calls = "".join(f'puts("== {c.name}"); if (main_{c.name}()) puts("throws");\n' for c in cases)
    return f"#include <stdio.h>\n{declarations}int main(void) {{\n{calls}}}\n"


def link_and_run(program: Path, cases: list[Case], *command: object) -> str:
    run(*command, "-o", program, "-x", "c", "-", "-lm", text=caller(cases))
    return run(program)


def check_c(suite: Suite, kind: str) -> tuple[list[Case], list[str]]:
    def run_share(share: list[Case]) -> str:
        for case in share:
            path = suite.path(case, kind)
            own = re.sub(r"\b(main|(fused|reduce|julia)_\w*)\(", rf"\1_{case.name}(", path.read_text())
            path.write_text(own)
        flags = "-std=c11 -Wall -Wextra -Werror -O1 -pipe".split()
        files = [suite.path(case, kind) for case in share]
        return link_and_run(suite.path(share[0], "from-c"), share, "gcc", *flags, *files)

    cases = suite.listed(kind)
    return cases, suite.compare(cases, sections("".join(in_parallel(run_share, shares(cases)))), LIBM_ULPS)


def joined_module(suite: Suite, cases: list[Case], kind: str) -> str:
    """One module, in which each case's definitions have names of their own."""
    declaration = re.compile(r"^(?:llvm\.func|func\.func private) (@\w+)\(.*\) -> \w+$", re.MULTILINE)
    declared, bodies = {}, []
    for case in cases:
        text = suite.path(case, kind).read_text()
        declared |= {found[1]: found[0] for found in declaration.finditer(text)}
        text = declaration.sub("", text)
        bodies.append(re.sub(r"@[\w.]+", lambda m: m[0] if m[0] in declared else f"{m[0]}_{case.name}", text))
    return "\n".join([*declared.values(), *bodies])


def check_mlir(suite: Suite, kind: str) -> tuple[list[Case], list[str]]:
    def run_share(share: list[Case]) -> str:
        passes = LOWERING if kind == "scf" else []
        lowered = run("mlir-opt", *passes, text=joined_module(suite, share, kind))
        module = suite.path(share[0], f"{kind}.ll")
        run("mlir-translate", "--mlir-to-llvmir", "-o", module, text=lowered)
        return link_and_run(suite.path(share[0], f"from-{kind}"), share, "clang", "-w", "-march=native", module)

    cases = suite.listed(kind)
    return cases, suite.compare(cases, sections("".join(in_parallel(run_share, shares(cases)))), LIBM_ULPS)


def check_opencl(suite: Suite, kind: str) -> tuple[list[Case], list[str]]:
    cases = [case for case in suite.listed(kind) if "kernel void" in suite.path(case, kind).read_text()]
    actual = run_cases(
        suite.dotlens, cases, lambda case: printing(case.name, f"@schedule device=:opencl {case.expression}")
    )
    return cases, suite.compare(cases, actual, DEVICE_ULPS)


def check_spir(suite: Suite, kind: str) -> tuple[list[Case], list[str]]:
    cases = suite.listed(kind)
    # The linker verifies each module. Equal names would clash, so later ones override.
    files = [f"--override={suite.path(case, kind)}" for case in cases]
    run("llvm-link", "-o", os.devnull, suite.path(cases[0], kind), *files)
    runtime = re.compile(r"inttoptr|alloca |^declare (?!.*@(_Z|llvm\.))", re.MULTILINE)
    calling = [case for case in cases if runtime.search(suite.path(case, kind).read_text())]
    return cases, [f"{case.name} calls the runtime" for case in calling]


def check_ptx(suite: Suite, kind: str) -> tuple[list[Case], list[str]]:
    def assemble(case: Case) -> None:
        run("ptxas", "-arch=sm_80", "-O0", "-o", suite.path(case, "cubin"), suite.path(case, kind))

    in_parallel(assemble, suite.listed(kind))
    return suite.listed(kind), []


CHECKS: dict[str, Callable[[Suite, str], tuple[list[Case], list[str]]]] = {
    "c": check_c,
    "scf": check_mlir,
    "llvm": check_mlir,
    "cl": check_opencl,
    "spir": check_spir,
    "ptx": check_ptx,
}


def prepare(dotlens: str, folder: Path, cases: list[Case], kinds: list[str]) -> Suite:
    def steps(case: Case) -> str:
        name = case.name
        listings = [listing(f"{name}.{k}", folder / f"{name}.{k}", f"{COMMANDS[k]} {case.expression}") for k in kinds]
        return "".join(listings) + printing(name, case.expression)

    return Suite(dotlens, folder, cases, run_cases(dotlens, cases, steps))


def refusals(suite: Suite, kind: str) -> list[str]:
    """A listing may also be refused with the error that the expression itself would raise."""
    found = []
    for case in suite.cases:
        reason = " ".join(sum(suite.printed[f"{case.name}.{kind}"], []))
        is_own_error = "Unsupported" not in reason and suite.printed[case.name] == THROWS
        if reason and not is_own_error and not any(excuse in reason for excuse in EXCUSES):
            found.append(f"{case.name}: {reason}\n    {case.expression}")
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("targets", nargs="*", default=list(CHECKS))
    parser.add_argument("--first", type=int, default=1)
    parser.add_argument("--count", type=int, default=DEFAULT_COUNT, help="generated cases that each target must take")
    parser.add_argument("--generated-only", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for the listings")
    given = parser.parse_intermixed_args()
    if "ptx" in given.targets and not shutil.which("ptxas"):
        print("ptx: skipped, since ptxas is not installed")
        given.targets.remove("ptx")
    # A few cases compile no loop, such as a sum of ranges.
    seeds = range(given.first, given.first + given.count * 11 // 10 + 1)
    cases = [generated(seed) for seed in seeds] + ([] if given.generated_only else written())
    has_failed = False
    with tempfile.TemporaryDirectory() as scratch:
        suite = prepare(given.dotlens, given.keep or Path(scratch), cases, given.targets)
        for kind in given.targets:
            start = time.monotonic()
            taken, problems = CHECKS[kind](suite, kind)
            problems += refusals(suite, kind)
            count = sum(case.name.startswith("seed") for case in taken)
            if count < given.count:
                problems.append(f"only {count} generated cases were taken")
            summary = f"{kind}: {len(taken)} cases, {len(problems)} problems, {time.monotonic() - start:.0f} s"
            print(*problems, summary, sep="\n", flush=True)
            has_failed |= bool(problems)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
