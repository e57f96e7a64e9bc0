"""The data of generated broadcasts: element types, special values, shapes and memory layouts.

Operands are cut from pools, which are constants at the top of a program, so that Julia and dotlens
see the same bits. A kind is a letter for a family of element types; see KINDS.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

Shape = tuple[int, ...]

INTEGERS = [f"{sign}Int{bits}" for sign in ("", "U") for bits in (8, 16, 32, 64)]
KINDS = {
    "B": ["Bool"],
    "I": INTEGERS + ["Int64"] * 5 + ["Int32"],
    "F": ["Float64", "Float64", "Float32"],
    "C": ["ComplexF64", "ComplexF32"],
    "T": ["Tuple{Int32,Float64}", "Tuple{Float32,UInt8}"],
    "P": ["Point{Float64}", "Point{Float32}", "Point{Int16}"],
    "S": ["Reading"],
    "M": ["Union{Missing,Int64}", "Union{Missing,Float64}", "Union{Missing,Float32}"],
    "L": ["Union{Missing,Bool}"],
}
FLAVOURS = ("tame", "signed", "wild")
POOL_LENGTH = 211
SPECIAL_FLOATS = """0.0 -0.0 1.0 -1.0 0.5 -0.5 1.5 2.5 NaN Inf -Inf 5.0e-324 1.0e-40 1.0e308 -1.0e308
    3.0e38 16777217.0 9007199254740992.0 9.223372036854776e18 -9.223372036854776e18 2147483648.0
    0.49999999999999994 709.9 -745.0 88.8 255.0 1.0e22""".split()


def integer(random: Random, name: str, flavour: str) -> str:
    bits = int(name.lstrip("UInt"))
    low = 0 if name[0] == "U" else -(2 ** (bits - 1))
    high = low + 2**bits - 1
    if flavour == "wild":
        edges = [low, low + 1, high, high - 1, 0, 1, max(low, -1), bits, 2 ** (bits - 2)]
        value = random.choice(edges) if random.random() < 0.4 else random.randint(low, high)
    else:
        value = random.randint(1, 12) if flavour == "tame" else random.randint(max(low, -40), 40)
    if low == 0:
        return f"0x{value:0{bits // 4}x}"
    return "typemin(Int64)" if value == -(2**63) else str(value)


def real(random: Random, flavour: str) -> str:
    if flavour == "tame":
        return repr(random.randint(1, 999) / 100)
    if flavour == "signed":
        return repr(random.randint(-80, 80) / random.choice((1, 2, 4, 7)))
    if random.random() < 0.5:
        return random.choice(SPECIAL_FLOATS)
    return repr(random.uniform(-1, 1) * 10.0 ** random.randint(-12, 20))


def element(random: Random, name: str, flavour: str) -> str:
    """Text that converts to an element of the type."""
    family, _, inside = name.rstrip("}").partition("{")
    parameters = inside.split(",")
    if name == "Bool":
        return random.choice(("true", "false"))
    if name in INTEGERS:
        return integer(random, name, flavour)
    if name.startswith("Float"):
        return real(random, flavour)
    if family == "Union":
        return "missing" if random.random() < 0.2 else element(random, parameters[1], flavour)
    fields = {"Tuple": parameters, "Point": parameters * 2, "Reading": ["Int16", "Float64", "Bool"]}
    parts = [element(random, part, flavour) for part in fields.get(family, ["Float64"] * 2)]
    return f"{'' if family == 'Tuple' else name}({', '.join(parts)})"


def pool_name(name: str, flavour: str) -> str:
    return flavour + "_" + "".join(filter(str.isalnum, name))


def pools() -> str:
    """The definitions of all pools."""
    lines = []
    for name in dict.fromkeys(name for names in KINDS.values() for name in names):
        for flavour in FLAVOURS:
            random = Random(name + flavour)
            items = [element(random, name, flavour) for _ in range(POOL_LENGTH)]
            lines.append(f"const {pool_name(name, flavour)} = {name}[{', '.join(items)}]")
    return "\n".join(lines) + "\n"


def small_shape(random: Random, rank: int) -> Shape:
    """At most a few vectors of elements; sometimes empty."""
    longest = (1, 40, 9, 4, 3)[rank]
    return tuple(0 if random.random() < 0.02 else random.randint(1, longest) for _ in range(rank))


def large_shape(random: Random, rank: int) -> Shape:
    """Near a multiple of a vector or a block, or long enough for threads."""
    length = random.choice((64, 128, 256, 1024, 4096, 4096, 8192, 12288, 70000, 140000))
    others = [random.choice((1, 2, 3, 5, 17, 33)) for _ in range(rank - 1)]
    extents = [*others, max(1, length // math.prod(others) + random.randint(-1, 1))]
    random.shuffle(extents)
    return tuple(extents)


@dataclass(frozen=True)
class Operand:
    """What fixes an operand's type. Its size and contents change from run to run."""

    element: str
    layout: str
    stretched: tuple[bool, ...]  # for each of its dimensions

    def text(self, random: Random, shape: Shape, flavour: str) -> str:
        def dense(*extents: int) -> str:
            sizes = "".join(f", {extent}" for extent in extents)
            pool = pool_name(self.element, flavour)
            return f"cut({pool}, {random.randrange(POOL_LENGTH // 2)}{sizes})"

        own = tuple(1 if stretched else n for stretched, n in zip(self.stretched, shape))
        return LAYOUTS[self.layout](dense, own, random)


def strided(dense: Callable[..., str], shape: Shape, random: Random) -> str:
    steps = [random.choice((1, 2, -1)) for _ in shape]
    ranges = [f"{n}:-1:1" if k < 0 else f"1:{k}:{k * n}" for k, n in zip(steps, shape)]
    return f"view({dense(*(abs(k) * n for k, n in zip(steps, shape)))}, {', '.join(ranges)})"


def window(dense: Callable[..., str], shape: Shape, _: Random) -> str:
    return f"view({dense(shape[0] + 2, *shape[1:])}, 2:{shape[0] + 1}{', :' * len(shape[1:])})"


def gathered(dense: Callable[..., str], shape: Shape, _: Random) -> str:
    return f"view({dense(*shape)}, collect({shape[0]}:-1:1){', :' * len(shape[1:])})"


def unit_range(_: Callable[..., str], shape: Shape, random: Random) -> str:
    first = random.randint(-3, 3)
    return f"({first}:{first + math.prod(shape) - 1})"


LAYOUTS: dict[str, Callable[[Callable[..., str], Shape, Random], str]] = {
    "dense": lambda dense, shape, _: dense(*shape),
    "scalar": lambda dense, *_: f"{dense(1)}[1]",
    "ref": lambda dense, *_: f"Ref({dense(1)}[1])",
    "bits": lambda dense, shape, _: f"BitArray({dense(*shape)})",
    "bits window": lambda dense, *rest: window(lambda *n: f"BitArray({dense(*n)})", *rest),
    "strided": strided,
    "window": window,
    "gathered": gathered,
    "slice": lambda dense, shape, _: f"view({dense(3, *shape)}, 2{', :' * len(shape)})",
    "transpose": lambda dense, shape, _: f"transpose({dense(*shape[::-1])})",
    "adjoint": lambda dense, shape, _: f"{dense(*shape[::-1])}'",
    "row": lambda dense, shape, _: f"{dense(shape[1])}'",
    "unit range": unit_range,
    "reshaped range": lambda *given: f"reshape({unit_range(*given)}, {given[1]})",
    "step range": lambda _, shape, __: f"(7:-3:{10 - 3 * shape[0]})",
    "float range": lambda _, shape, __: f"range(-0.3; step = 0.1, length = {shape[0]})",
}


def choose_operand(random: Random, kind: str, rank: int, is_full: bool) -> Operand:
    """An operand of a broadcast of that rank. A full one is stretched in no dimension."""
    name = random.choice(KINDS[kind])
    if not is_full and random.random() < 0.3:
        rank = random.randint(0, rank)
    stretched = tuple(not is_full and random.random() < 0.2 for _ in range(rank))
    if rank == 0:
        layouts = ["dense", "ref"] + ["scalar"] * 4 * (kind in "BIFC")
        return Operand(name, random.choice(layouts), ())
    layouts = ["dense"] * 9 + ["strided", "window", "gathered", "slice"]
    if kind == "B":
        layouts += ["bits"] * 8 + ["bits window"]
    if rank == 2 and kind in "BIFC":
        layouts += ["transpose", "adjoint"] + ["row"] * 6 * stretched[0]
    if name == "Int64":
        layouts += ["unit range"] * 3 + ["step range"] if rank == 1 else ["reshaped range"]
    if name == "Float64" and rank == 1:
        layouts += ["float range"] * 2
    return Operand(name, random.choice(layouts), stretched)
