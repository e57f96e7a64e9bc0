"""Random dotted expressions, as programs that run unchanged in Julia and in dotlens.

    program([generate(seed) for seed in range(100)])

A seed fixes its case. A case is one expression, run on several sets of operands of the same types.
"""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from random import Random

from operands import FLAVOURS, INTEGERS, Operand, choose_operand, large_shape, pools, small_shape
from rules import EXACT, IN_FUNCTIONS, INEXACT, REDUCTIONS

LARGE_EVERY = 32
LONG_FUNCTION_EVERY = 11
ENTANGLED_EVERY = 7
REACHES = "held.(holders({}))", "held.(windows({}))", "overwriting({}).", "regrowing({})."
DOT = "·"


@dataclass(frozen=True)
class Case:
    seed: int
    expression: str  # with the functions that it calls, and its operands' types
    source: str  # prints a line for each of `labels`
    labels: tuple[str, ...]
    empty_labels: frozenset[str]  # of the runs whose shape has no elements
    is_large: bool
    ulps: int  # how far a float may be from Julia's


def expand(random: Random, rule: str, operand: Callable[[str], str], is_dotted: bool) -> str:
    def fill(hole: re.Match[str]) -> str:
        choices = {
            "i": ["1", "2", "3", "4", "7", "10", "64", "(-1)", "(-3)", "0x05", "Int32(6)"],
            "f": ["0.5", "2.0", "0.1", "(-1.5)", "3.0f0", "0.25f0", "1.0e3"],
            "t": INTEGERS,
            "R": "IIIFFFFB",
        }
        letter = hole[1]
        if letter.islower():
            return random.choice(choices[letter])
        return operand(random.choice(choices.get(letter, letter)))

    rule = rule.replace(DOT, "." * is_dotted).replace("[SCALAR]", "[]" * (not is_dotted))
    return re.sub(r"\$(\w)", fill, rule)


class FunctionWriter:
    """A user's scalar function, with branches, early returns and loops."""

    def __init__(self, random: Random, kind: str, is_long: bool) -> None:
        self.random = random
        self.is_long = is_long
        self.kind = kind
        self.parameters = {"a": "I", "b": "F", "c": random.choice("BIF")}
        self.variables = dict(self.parameters)
        self.is_stable = random.random() < 0.85
        self.loops = 0

    def expression(self, kind: str, depth: int) -> str:
        names = [name for name, its_kind in self.variables.items() if its_kind == kind]
        if names and (depth <= 0 or self.random.random() < 0.2):
            return self.random.choice(names)
        if depth <= 0:
            return expand(self.random, "($R > $i)", lambda k: self.expression(k, 0), False)
        rules = [rule for rule in EXACT[kind] if not re.search(r"\$[CTPSML]", rule)]
        rule = self.random.choice(rules + IN_FUNCTIONS[kind] * 4 * self.is_long)
        return expand(self.random, rule, lambda k: self.expression(k, depth - 1), False)

    def value(self) -> str:
        text = self.expression(self.kind, self.random.randint(1, 2))
        return f"like(r, {text})" if self.is_stable else text

    def loop(self, depth: int) -> list[str]:
        self.loops += 1
        counter = f"k{self.loops}"
        bound = f"Int({self.expression('I', 1)} & 0x07)"
        head = self.random.choice(
            [
                [f"for {counter} in 1:{bound}"],
                [f"for {counter} in {bound}:-2:0"],
                [f"for {counter} in 1:3"],
                [f"{counter} = 0", f"while {counter} < 6 && {self.expression('B', 1)}"],
                [f"{counter} = 0", f"while {counter} < {bound}"],
            ]
        )
        self.variables[counter] = "I"
        body = self.block(depth - 1, True)
        del self.variables[counter]
        return head + [f"    {counter} += 1"] * (len(head) - 1) + body + ["end"]

    def statement(self, depth: int, in_loop: bool) -> list[str]:
        forms = ["set", "set", "return"] + ["if", "loop"] * depth + ["break", "continue"] * in_loop
        form = self.random.choice(forms)
        if form == "set":
            return [f"r = {self.value()}"]
        if form == "loop":
            return self.loop(depth)
        condition = self.expression("B", 1)
        if form == "if":
            then, otherwise = self.block(depth - 1, in_loop), self.block(depth - 1, in_loop)
            return [f"if {condition}", *then, "else", *otherwise, "end"]
        return [f"{condition} && {form} {self.value() if form == 'return' else ''}".rstrip()]

    def block(self, depth: int, in_loop: bool) -> list[str]:
        count = self.random.randint(1, 2) + (self.is_long and depth == 3)
        return ["    " + line for _ in range(count) for line in self.statement(depth, in_loop)]

    def definition(self, name: str) -> str:
        first = "a + 0x01" if self.kind == "I" else "b / 2"
        self.variables["r"] = self.kind
        body = [f"    r = {first}", *self.block(2 + self.is_long, False), f"    return {self.value()}"]
        return "\n".join([f"function {name}(a, b, c)", *body, "end\n"])


class CaseWriter:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.random = Random(seed)
        self.is_large = seed % LARGE_EVERY == 0
        self.has_long_function = seed % LONG_FUNCTION_EVERY == 0
        self.rank = self.random.choice([1] * 8 + [2] * 6 + [3, 3, 4] + [0] * (not self.is_large))
        self.operands: dict[str, tuple[str, Operand]] = {}
        self.aliases: dict[str, str] = {}  # text that overlaps the destination, and its kind
        self.functions: list[str] = []
        self.ulps = 0

    def declare(self, kind: str, operand: Operand) -> str:
        name = f"x{len(self.operands) + 1}"
        self.operands[name] = (kind, operand)
        return name

    def leaf(self, kind: str) -> str:
        aliases = [text for text, its_kind in self.aliases.items() if its_kind == kind]
        if aliases and self.random.random() < 0.7:
            return self.random.choice(aliases)
        known = [name for name, (its_kind, _) in self.operands.items() if its_kind == kind]
        if known and self.random.random() < 0.3:
            return self.random.choice(known)
        return self.declare(kind, choose_operand(self.random, kind, self.rank, not self.operands))

    def function_call(self, kind: str) -> str:
        writer = FunctionWriter(self.random, kind, self.has_long_function)
        name = f"f{self.seed}_{len(self.functions)}"
        self.functions.append(writer.definition(name))
        return f"{name}{DOT}({', '.join('$' + k for k in writer.parameters.values())})"

    def apply(self, rule: str, depth: int) -> str:
        def operand(kind: str) -> str:
            is_leaf = depth <= 1 or self.random.random() < 0.4
            return self.leaf(kind) if is_leaf else self.broadcast(kind, depth - 1)

        return expand(self.random, rule, operand, True)

    def broadcast(self, kind: str, depth: int) -> str:
        chance = 1.0 if self.has_long_function else 0.2
        if kind in "IF" and not self.functions and self.random.random() < chance:
            return self.apply(self.function_call(kind), depth)
        return self.apply(self.random.choice(EXACT[kind]), depth)

    def in_place(self, depth: int) -> str:
        kind = self.random.choice("IIFFFBCM")
        layout = self.random.choice(["dense"] * 3 + ["bits"] * 3 * (kind == "B") + ["window"])
        name = choose_operand(self.random, kind, 0, True).element
        rank = self.rank = max(self.rank, 1)
        whole = self.declare("destination", Operand(name, layout, (False,) * rank))
        rest = ", :" * (rank - 1)
        target = self.random.choice([whole, whole, f"view({whole}, size({whole}, 1):-1:1{rest})"])
        self.aliases = {whole: kind, target: kind}
        if self.random.random() < 0.3:
            self.aliases[f"view({whole}, 1:min(1, size({whole}, 1)){rest})"] = kind
        value = self.broadcast(kind, depth)
        if kind == "I":
            value = f"{value} .% {name}"
        update = self.random.choice({"B": ["", "", "⊻"], "M": [""]}.get(kind, ["", "", "+", "*"]))
        return f"({target} .{update}= {value}; {whole})"

    def reduction(self, depth: int) -> str:
        if self.rank and self.random.random() < 0.25:
            self.ulps = -1
            precision = self.random.choice(["Float32", "Float64"])
            rule, value = "sum({})", f"abs.({precision}.({self.broadcast('F', depth)}))"
        else:
            kind = self.random.choice("IIIFFBBBL")
            rule, value = self.random.choice(REDUCTIONS[kind]), self.broadcast(kind, depth)
        if self.rank > 1 and not rule.startswith(("any", "all")) and self.random.random() < 0.4:
            value += f"; dims = {self.random.randint(1, self.rank)}"
        return rule.format(value)

    def entangled(self, depth: int) -> str:
        """The elements reach an array of their own dot, through an operand that holds it or a function."""
        kind = self.random.choice("IF")
        rank = self.rank = max(self.rank, 1)
        name = choose_operand(self.random, kind, 0, True).element
        whole = self.declare("destination", Operand(name, self.random.choice(["dense", "window"]), (False,) * rank))
        self.aliases = {whole: kind}
        reach = self.random.choice(REACHES)
        value = self.broadcast(kind, depth)
        value = reach.format(whole) + (f"({value})" if reach.endswith(".") else f" .+ {value}")
        value = f"like.({whole}, {value} .+ {whole})"
        return self.random.choice([f"({whole} .= {value}; {whole})", value])

    def body(self) -> str:
        depth = self.random.choice([1, 2, 2, 3])
        if self.seed % ENTANGLED_EVERY == 0:
            return self.entangled(depth)
        form = self.random.choices(["new", "in place", "reduction", "inexact"], [11, 4, 3, 2])[0]
        if form == "in place":
            return self.in_place(depth)
        if form == "reduction":
            return self.reduction(depth)
        if form == "inexact":
            rule, self.ulps = self.random.choice(INEXACT)
            return self.apply(rule, depth)
        kinds = "IF" if self.has_long_function else "IIIIIFFFFFBBBCTPSMML"
        return self.broadcast(self.random.choice(kinds), depth)

    def case(self) -> Case:
        body = self.body()
        if "im)" in body or "complex" in body or any(k == "C" for k, _ in self.operands.values()):
            # Julia fails to negate or scale a float range that has become complex.
            for name, (kind, operand) in self.operands.items():
                if operand.layout == "float range":
                    self.operands[name] = (kind, replace(operand, layout="dense"))
        names = ", ".join(self.operands)
        in_function = self.random.random() < 0.5
        source = "".join(self.functions) + f"e{self.seed}({names}) = {body}\n" * in_function
        call = f"e{self.seed}({names})" if in_function else body
        flavours = FLAVOURS if self.is_large else self.random.sample(FLAVOURS, 2)
        labels = tuple(f"{self.seed}.{flavour}" for flavour in flavours)
        lengths = {}
        for label, flavour in zip(labels, flavours):
            shape = (large_shape if self.is_large else small_shape)(self.random, self.rank)
            lengths[label] = math.prod(shape)
            source += "try\n"
            for name, (_, operand) in self.operands.items():
                # Now and then, sizes that do not fit together.
                own = tuple(n + 2 for n in shape) if self.random.random() < 0.004 else shape
                source += f"    {name} = {operand.text(self.random, own, flavour)}\n"
            source += f'    report("{label}", {call})\ncatch e\n    report_error("{label}", e)\nend\n'
        # In any order, a sum of n terms of one sign is within n - 1 roundings of the true one.
        ulps = max(lengths.values()) if self.ulps < 0 else self.ulps
        types = ", ".join(f"{name}: {o.layout} {o.element}" for name, (_, o) in self.operands.items())
        expression = f"{''.join(self.functions)}{body}  # {types}"
        empty = frozenset(label for label in labels if not lengths[label])
        return Case(self.seed, expression, source, labels, empty, self.is_large, ulps)


def generate(seed: int) -> Case:
    return CaseWriter(seed).case()


@cache
def preamble() -> str:
    return Path(__file__).with_name("harness.jl").read_text(encoding="utf-8") + pools()


def program(cases: list[Case]) -> str:
    return preamble() + "".join(case.source for case in cases)
