"""Holds every math function within its bound of MPFR, over its whole range and at special values.

DOTLENS names the program, which may be Julia for a comparison. SAMPLES sets the number of random
arguments of each kind.
"""

import ctypes
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

SAMPLES = int(os.environ.get("SAMPLES", "200"))
INF = math.inf
# For each function: its domain, and the arguments near which its method changes.
FUNCTIONS = {
    **{name: (-INF, INF, [709.782712893384, -745.13, -708.4, 88.72, -103.9, -87.3])
       for name in ("exp", "expm1", "sinh", "cosh")},
    "exp2": (-INF, INF, [1024, -1074, 128, -149]),
    "exp10": (-INF, INF, [308.25, -323.3, 38.53, -45]),
    "tanh": (-INF, INF, [0.2079, 0.55, 10, 20]),
    "cbrt": (-INF, INF, []),
    "atan": (-INF, INF, [1]),
    "asinh": (-INF, INF, [1e18]),
    **{name: (0, INF, [1, 2**0.5, 2**-0.5]) for name in ("sqrt", "log", "log2", "log10")},
    "log1p": (-1, INF, [-1, 1e30]),
    "acosh": (1, INF, [1, 1e18]),
    **{name: (-1, 1, [1, 0.5]) for name in ("asin", "acos", "atanh")},
    **{name: (-1e308, 1e308, [k * math.pi / 4 for k in (1, 2, 3, 4, 710, 10**5, 10**9)])
       for name in ("sin", "cos", "tan")},
    **{name: (-1e308, 1e308, [0.5, 1, 1e9]) for name in ("sinpi", "cospi")},
}
ANGLE = (-1e308, 1e308, [k * math.pi / 2 for k in (1, 2, 3, 4, 8, 710, 10**9)])
DEGREES = (-1e308, 1e308, [30, 45, 90, 180, 270, 360, 1e9])
ANY, UNIT = (-INF, INF, [1]), (-1, 1, [1, 0.5])
POSITIVE = (0, INF, [1])
BEYOND_UNIT = (2, INF, [2])  # nearer to 1, rounding `1 / x` loses digits, as it does in Julia
# The packing code, the bits of the significand, and the least exponent of a normal number.
FORMATS = {"Float64": ("d", 53, -1021), "Float32": ("f", 24, -125), "Float16": ("e", 11, -13)}

mpfr = ctypes.CDLL("libmpfr.so.6")
mpfr.mpfr_get_d.restype = ctypes.c_double
WIDTH = 256


def exact(function, *operands):
    """MPFR's function of floats, of its own results, and of ctypes integers."""
    result = ctypes.create_string_buffer(32)
    result.digits = ctypes.create_string_buffer(WIDTH // 8)  # so that Python frees them
    zero = ctypes.c_long(0)
    mpfr.mpfr_custom_init_set(result, 0, zero, ctypes.c_long(WIDTH), result.digits)
    converted = [exact("set_d", ctypes.c_double(x)) if isinstance(x, (int, float)) else x
                 for x in operands]
    getattr(mpfr, "mpfr_" + function)(result, *converted, 0)
    return result


def of(function, *more):
    return lambda *operands: exact(function, *operands, *more)


def inverse_of(function):
    return lambda x: exact("div", 1, function(x))


def of_inverse(function):
    return lambda x: function(exact("div", 1, x))


def within_half_turn(x):
    return exact("atan2", exact("sin", x), exact("cos", x))


def within_turn(x):
    angle = within_half_turn(x)
    return exact("add", angle, exact("mul", PI, 2)) if mpfr.mpfr_get_d(angle, 0) < 0 else angle


def sinc(x):
    return exact("div", exact("sinpi", x), exact("mul", PI, x)) if x else exact("set", 1)


def cosc(x):
    if abs(x) < 1e-20:
        return exact("div", exact("mul", exact("sqr", PI), x), -3)
    return exact("div", exact("sub", exact("cospi", x), sinc(x)), x)


PI, TURN = exact("const_pi"), ctypes.c_ulong(360)
SIND, COSD, TAND = (of(name + "u", TURN) for name in ("sin", "cos", "tan"))
ASIND, ACOSD, ATAND = (of(name + "u", TURN) for name in ("asin", "acos", "atan"))
LOG_TO_BASE = "(b, x) -> log(b, x)"
# For each function: its true value, and the domain of each argument.
REFERENCES = {
    **{name: (of(name), domain) for name, domain in FUNCTIONS.items()},
    **{name: (of(name), ANGLE) for name in ("sec", "csc", "cot")},
    **{name: (of(name), FUNCTIONS["exp"]) for name in ("sech", "csch", "coth")},
    "tanpi": (of("tanpi"), (-1e308, 1e308, [0.25, 0.5, 1, 1e9])),
    "sinc": (sinc, FUNCTIONS["sinpi"]),
    "cosc": (cosc, (-1, 1, [0.5])),
    "sind": (SIND, DEGREES),
    "cosd": (COSD, DEGREES),
    "tand": (TAND, DEGREES),
    "secd": (inverse_of(COSD), DEGREES),
    "cscd": (inverse_of(SIND), DEGREES),
    "cotd": (inverse_of(TAND), DEGREES),
    "asind": (ASIND, UNIT),
    "acosd": (ACOSD, UNIT),
    "atand": (ATAND, ANY),
    "asec": (of_inverse(of("acos")), BEYOND_UNIT),
    "acsc": (of_inverse(of("asin")), BEYOND_UNIT),
    "acot": (of_inverse(of("atan")), ANY),
    "asecd": (of_inverse(ACOSD), BEYOND_UNIT),
    "acscd": (of_inverse(ASIND), BEYOND_UNIT),
    "acotd": (of_inverse(ATAND), ANY),
    "asech": (of_inverse(of("acosh")), (1e-4, 0.5, [0.5])),
    "acsch": (of_inverse(of("asinh")), (1e-4, INF, [1])),
    "acoth": (of_inverse(of("atanh")), BEYOND_UNIT),
    "deg2rad": (lambda x: exact("div", exact("mul", x, PI), 180), ANY),
    "rad2deg": (lambda x: exact("div", exact("mul", x, 180), PI), ANY),
    "fourthroot": (lambda x: exact("sqrt", exact("sqrt", x)), POSITIVE),
    "mod2pi": (within_turn, ANGLE),
    "x -> rem2pi(x, RoundNearest)": (within_half_turn, ANGLE),
    "x -> x^7": (lambda x: exact("pow", x, 7), (5e-324, INF, [1])),
    "x -> x^-5": (lambda x: exact("pow", x, -5), (5e-324, INF, [1])),
    "hypot": (of("hypot"), ANY, ANY),
    "(y, x) -> atan(y, x)": (of("atan2"), ANY, ANY),
    "^": (of("pow"), POSITIVE, ANY),
    LOG_TO_BASE: (lambda b, x: exact("div", exact("log", x), exact("log", b)), POSITIVE, POSITIVE),
}
# The bounds are those that docs/library.md states.
ROUNDED_TWICE = """sec csc cot sech csch coth cosc asind acosd atand asec acsc acot asecd
    acscd acotd asech acsch acoth""".split()


def bound(name, kind):
    if name in ("deg2rad", "rad2deg"):
        return 2
    if (name, kind) == (LOG_TO_BASE, "Float16"):
        return 3
    return {"Float64": 3, "Float32": 1, "Float16": 5}[kind] if name in ROUNDED_TWICE else 1


def rounded(value, code):
    try:
        return struct.unpack(code, struct.pack(code, value))[0]
    except OverflowError:
        return math.copysign(INF, value)


def error_in_ulp(reference, arguments, result, kind):
    code, digits, least = FORMATS[kind]
    true = reference(*arguments)
    nearest = rounded(mpfr.mpfr_get_d(true, 0), code)
    if not math.isfinite(nearest) or not math.isfinite(result) or nearest == result == 0:
        return 0 if repr(nearest) == repr(result) else INF
    exponent = max(math.frexp(nearest)[1], least) if nearest else least
    error = exact("mul_2si", exact("sub", true, result), ctypes.c_long(digits - exponent))
    return abs(mpfr.mpfr_get_d(error, 0))


def arguments_for(generator, code, low, high, edges):
    size = struct.calcsize(code)
    values = [0.0, -0.0, 1.0, -1.0, INF, -INF, 5e-324, 1e-45, 1.7976931348623157e308, 3.4028234e38]
    for _ in range(SAMPLES):
        values.append(struct.unpack(code, generator.randbytes(size))[0])
        values.append(generator.uniform(-1, 1) * 2.0 ** generator.randint(-3, 10))
        scale = 1 + generator.uniform(-1, 1) * 2.0 ** generator.randint(-53, -2)
        values.append(generator.choice(edges or [1]) * generator.choice([scale, -scale]))
    return [x for x in (rounded(x, code) for x in values + [math.nan]) if not (x < low or x > high)]


def cases():
    generator = random.Random(1)
    for kind, (code, _, _) in FORMATS.items():
        for name, (reference, *domains) in REFERENCES.items():
            first, *others = (arguments_for(generator, code, *domain) for domain in domains)
            others = [generator.choices(column, k=len(first)) for column in others]
            yield name, reference, kind, [first, *others]


def run(all_cases, folder):
    program = "using DelimitedFiles\n"
    for index, (name, _, kind, columns) in enumerate(all_cases):
        with open(f"{folder}/{index}", "w") as file:
            for row in zip(*columns):
                print(*map(repr, row), file=file)
        operands = ", ".join(f"{kind}.(rows[:, {k + 1}])" for k in range(len(columns)))
        program += f'rows = readdlm("{folder}/{index}", Float64)\n'
        program += f'println(join(Float64.(({name}).({operands})), " "))\n'
    Path(folder, "all.jl").write_text(program)
    command = [os.environ["DOTLENS"], "--compile=all", f"{folder}/all.jl"]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [list(map(float, line.split())) for line in lines.splitlines()]


class Accuracy(unittest.TestCase):
    def test_within_bounds(self):
        all_cases = list(cases())
        with tempfile.TemporaryDirectory() as folder:
            outputs = run(all_cases, folder)
        for (name, reference, kind, columns), results in zip(all_cases, outputs, strict=True):
            with self.subTest(f"{name} of {kind}"):
                rows = zip(zip(*columns), results, strict=True)
                worst = max((error_in_ulp(reference, x, y, kind), x, y) for x, y in rows)
                print(f"{name:10} {kind}: {worst[0]:.3f} ULP at {worst[1]}")
                self.assertLessEqual(worst[0], bound(name, kind), worst)


if __name__ == "__main__":
    unittest.main()
