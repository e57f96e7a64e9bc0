"""Holds every math function within 1 ULP of MPFR, over its whole range and at special values.

DOTLENS names the program. SAMPLES sets the number of random arguments of each kind.
"""

import ctypes
import ctypes.util
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest

SAMPLES = int(os.environ.get("SAMPLES", "500"))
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
BINARY = {"hypot": "hypot", "atan": "atan2", "^": "pow"}
# The packing code, the bits of the significand, and the least exponent of a normal number.
FORMATS = {"Float64": ("d", 53, -1021), "Float32": ("f", 24, -125)}

mpfr = ctypes.CDLL(ctypes.util.find_library("mpfr"))
mpfr.mpfr_get_d.restype = ctypes.c_double


def number():
    buffer = ctypes.create_string_buffer(64)
    mpfr.mpfr_init2(buffer, ctypes.c_long(128))
    return buffer


EXACT, OPERANDS = number(), [number(), number()]


def rounded(value, code):
    return ctypes.c_float(value).value if code == "f" else value


def error_in_ulp(function, arguments, result, kind):
    code, digits, least = FORMATS[kind]
    for operand, argument in zip(OPERANDS, arguments):
        mpfr.mpfr_set_d(operand, ctypes.c_double(argument), 0)
    getattr(mpfr, "mpfr_" + function)(EXACT, *OPERANDS[: len(arguments)], 0)
    nearest = rounded(mpfr.mpfr_get_d(EXACT, 0), code)
    if not math.isfinite(nearest) or not math.isfinite(result) or nearest == result == 0:
        return 0 if repr(nearest) == repr(result) else INF
    exponent = max(math.frexp(nearest)[1], least) if nearest else least
    mpfr.mpfr_sub_d(EXACT, EXACT, ctypes.c_double(result), 0)
    mpfr.mpfr_mul_2si(EXACT, EXACT, ctypes.c_long(digits - exponent), 0)
    return abs(mpfr.mpfr_get_d(EXACT, 0))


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
        for name, domain in FUNCTIONS.items():
            yield name, name, kind, [arguments_for(generator, code, *domain)]
        for name, reference in BINARY.items():
            left = arguments_for(generator, code, 0 if name == "^" else -INF, INF, [1])
            right = generator.choices(arguments_for(generator, code, -INF, INF, [1]), k=len(left))
            yield name, reference, kind, [left, right]


def run(all_cases, mode, folder):
    program = ""
    for index, (name, _, kind, columns) in enumerate(all_cases):
        with open(f"{folder}/{index}", "w") as file:
            for row in zip(*columns):
                print(*map(repr, row), file=file)
        operands = ", ".join(f"{kind}.(rows[:, {k + 1}])" for k in range(len(columns)))
        program += f'rows = readdlm("{folder}/{index}", Float64)\n'
        program += f'println(join(Float64.(({name}).({operands})), " "))\n'
    command = [os.environ["DOTLENS"], f"--compile={mode}", "-e", program]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [list(map(float, line.split())) for line in lines.splitlines()]


class Accuracy(unittest.TestCase):
    def test_within_one_ulp(self):
        all_cases = list(cases())
        with tempfile.TemporaryDirectory() as folder:
            outputs = run(all_cases, "all", folder)
        for (name, reference, kind, columns), results in zip(all_cases, outputs, strict=True):
            with self.subTest(f"{name} of {kind}"):
                rows = zip(zip(*columns), results, strict=True)
                worst = max((error_in_ulp(reference, x, y, kind), x, y) for x, y in rows)
                print(f"{name:6} {kind}: {worst[0]:.3f} ULP")
                self.assertLessEqual(worst[0], 1, worst)


if __name__ == "__main__":
    unittest.main()
