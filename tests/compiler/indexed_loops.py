#!/usr/bin/env python3
"""Random loops over indices: stretches and vectors must agree with the interpreter.

Each is called on arrays that are apart, that overlap, and that are too short. What it prints holds
its result or its exception, and every bit that it has stored by then.

indexed_loops.py [COUNT [FIRST]]
"""

import os
import random
import re
import subprocess
import sys

PREAMBLE = """
numbers(T, n, k) = [number(T, (i * i * k + 7i) % 251) for i in 1:n];
number(T, x) = T <: Integer ? (x - 3) % T : T <: Complex ? T(x / 7, 1 - x / 9) : T(x / 7 - 0.3);
exact(x) = x isa Complex ? exact(real(x)) + 3exact(imag(x)) : isnan(x) ? UInt(1) : hash(x);
mix(items) = foldl((h, x) -> 31h + exact(x), items; init = UInt(0));
function attempt(f, T, n, lo, hi, shift)
    memory, c, M = numbers(T, 2n + 40, 3), numbers(T, n, 5), reshape(numbers(T, 3n, 11), n, 3)
    a, b = view(memory, 21:20+n), view(memory, 21+shift:20+n+shift)
    outcome = try
        map(x -> (typeof(x), exact(x)), f(a, b, c, M, lo, hi))
    catch e
        e isa BoundsError ? e.i : e isa DomainError ? e.val : e isa InexactError ? e.args[end] : e
    end
    print(outcome, ' ', mix(memory), ' ', mix(c), ' ', mix(M), ' ')
end;
function attempts(f, T, n, shift)
    attempt(f, T, n, 3, n - 2, n + 20)
    attempt(f, T, n, 3, n - 2, shift)
    attempt(f, T, n, 3, n + 1, -shift)
    attempt(f, T, n, 1, n ÷ 2, 0)
    attempt(f, T, 9, 3, 7, 1)
    attempt(f, T, 3, 3, 2, 0)
    println()
end;
"""
TYPES = ["Float64"] * 4 + ["Float32", "Float32", "Int64", "Int32", "Int16", "Int8", "UInt8", "ComplexF64"]
# Each sets `i`, and is followed by the body and by its own ending.
HEADERS = [("@simd for i in lo:hi", "")] * 5 + [("for i in lo:hi", "")] * 4
HEADERS += [
    ("for i in hi:-1:lo", ""),
    ("for i in lo:2:hi", ""),
    ("for i in lo:(lo - 1):hi + (lo == 1)", ""),
    ("for (i, x) in enumerate(c)\nt += x", ""),
    ("i = 0\n@simd for x in c\ni += 1\nt += x", ""),
    ("i = lo - 1\nwhile i < hi\ni += 1", ""),
    ("i = hi\nwhile i >= lo", "i -= 1"),
    ("for k in UInt(lo):UInt(hi)\ni = Int(k)", ""),
    ("for k in typemax(Int)-hi:typemax(Int)\ni = typemax(Int) - k + lo", ""),
    ("for j in 1:2, i in lo:hi", ""),
    ("@simd for I in CartesianIndices((hi, 3))\ni = I[1]\nt += M[I]", ""),
]
INDICES = ["i"] * 14 + ["i - 1", "i + 1", "i + 2", "i - 2", "lo", "hi + 3 - i", "2i - 3", "i % 5 + 1"]
INDICES += ["i == hi ? lo : i + 1", "i < hi ? i + 1 : lo", "max(i - 3, 1)", "min(i + 3, hi)", "mod1(i + 3, hi)"]
INDICES += ["mod1(i - 4, hi)", "mod(i + 30, hi) + 1", "(i - 5) % 20 + 5", "mod(i, lo - hi) + hi"]
CONDITIONS = ["real({e}) > 9", "real({e}) < real({f})", "i == 20", "i != hi", "i > 30", "lo > 1", "isodd(i)"]
STORES = ["{p} = {e}"] * 4 + ["{p} += {e}", "{c} && ({p} = {e})"]
TOTALS = [
    "t += {e}",
    "t += {e}",
    "t -= {e}",
    "t = muladd({e}, {f}, t)",
    "if {c}; t = {e} + t; end",
    "for d in 1:3; t += M[i, d]; end",
    "for d in 1:2, k in -1:1; t += M[i + k, d]; end",
    "u += real({e})",
    "u *= 1 + real({e}) / 999",
    "n += {c}",
    "n ⊻= i",
    "n = max(n, i * ({c}))",
    "top = max(top, real({e}))",
    "top = min(top, real({e}))",
    "top = ifelse(real({e}) < top, real({e}), top)",
    "seen |= {c}",
]
UNUSUAL = [
    "u += sqrt(real({e}) + 0.2f0)",
    "n += Int8(i + 70 * ({c}))",
    "n += 99 ÷ (i - 41)",
    "{c} && continue",
    "i > 35 && {c} && break",
    "i > 35 && {c} && return (t, i)",
    "t = t * one(t) + {e}",
    "n = 3n + i",
    "c[i] = t",
]


def place(chance):
    index = chance.choice(INDICES)
    return chance.choice([f"a[{index}]", f"b[{index}]", f"c[{index}]", f"M[{index}, {chance.randint(1, 3)}]"])


def value(chance):
    shape = chance.choice(["{}", "{}", "({} + {})", "({} * {})", "({} - {} + {})"])
    return shape.format(place(chance), place(chance), place(chance))


def statement(chance):
    kind = chance.choice([STORES] * 4 + [TOTALS] * 4 + [UNUSUAL])
    condition = chance.choice(CONDITIONS).format(e=value(chance), f=place(chance))
    return chance.choice(kind).format(p=place(chance), e=value(chance), f=place(chance), c=condition)


def function(seed):
    chance = random.Random(seed)
    header, ending = chance.choice(HEADERS)
    body = "\n".join(statement(chance) for _ in range(chance.randint(1, 3)))
    if ending:
        body = body.replace("continue", "break")
    return f"""function indexed{seed}(a, b, c, M, lo, hi)
t, u, n, top, seen = one(eltype(a)), 0.5f0, 7, real(a[1]), false
{header}
{body}
{ending}
end
(t, u, n, top, seen)
end;
"""


def element_type(seed):
    return random.Random(-seed - 1).choice(TYPES)


def call(seed):
    chance = random.Random(seed)
    return f"attempts(indexed{seed}, {element_type(seed)}, {chance.randint(40, 150)}, {chance.randint(1, 17)})\n"


def listing(seed):
    vector = f"ones({element_type(seed)}, 1)"
    window = f"view({vector}, 1:1)"
    return f"@code_llvm optimize=false indexed{seed}({window}, {window}, {vector}, {vector}[:, :], 1, 1)\n"


def output(seeds, entry, setting):
    program = PREAMBLE + "".join(function(seed) + entry(seed) for seed in seeds)
    return subprocess.check_output([os.environ["DOTLENS"], f"--compile={setting}"], input=program, text=True)


def main(count=30, first=0):
    seeds = range(first, first + count)
    expected, actual = (output(seeds, call, setting).splitlines() for setting in ("no", "all"))
    wrong = [seed for seed, left, right in zip(seeds, expected, actual, strict=True) if left != right]
    for seed in wrong:
        print(function(seed) + call(seed))
    listings = output(seeds, listing, "yes").split("\ndefine ")[1:]
    vectorised = sum(bool(re.search(r"<\d+ x ", code)) for code in listings)
    print(f"{count} loops, {vectorised} in vectors, {len(wrong)} differ")
    return bool(wrong) or vectorised < count // 10


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
