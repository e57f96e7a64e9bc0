#!/usr/bin/env python3
"""Random loops that make, pass on and keep arrays: compiled code must agree with the interpreter.

random_loops.py [COUNT [FIRST]]
"""

import os
import random
import subprocess
import sys

NAMES = "abc"
PREAMBLE = """
@noinline same(v) = v;
@noinline either(flag, u, v) = flag ? u : v;
@noinline keep!(seen, v) = push!(seen, v);
digest(arrays) = sum(k * sum(v .* eachindex(v)) for (k, v) in enumerate(arrays));
"""
# Each is written for three variables `t`, `u` and `v`, and a small number `k`.
MAKING = [
    "{t} = ({u} .+ i) .% 997",
    "{t} = ({u} .* {k} .+ view({v}, 5:-1:1)) .% 997",
    "{t} = fill!(similar({u}), {v}[2] + i)",
    "{t} = same(({u} .+ {k}) .% 997)",
]
PASSING = [
    "{t} = {u}",
    "{t}, {u} = {u}, {t}",
    "{t} = either(i % {k} == 0, {u}, {v})",
    "{t} = ifelse(i % {k} == 1, {u}, {v})",
    "{t} = reshape({u}, 5)",
    "pair = ({u}, {v})",
    "{t} = pair[{k} % 2 + 1]",
    "total += {u}[{k}] + sum({v})",
    "{t}[{k}] = i",
    "total += {u} === {v}",
]
KEEPING = ["keep!(seen, {u})", "shelf[] = {u}", "{t} = shelf[]"]
JUMPING = ["i % {k} == 0 && continue", "i > 4 + {k} && break"]


def statement(chance, depth):
    kinds = [MAKING] * 4 + [PASSING] * 5 + [KEEPING, JUMPING] + [None] * (2 * (depth < 2))
    kind, k = chance.choice(kinds), chance.randint(2, 4)
    if kind:
        t, u, v = (chance.choice(NAMES) for _ in range(3))
        return chance.choice(kind).format(t=t, u=u, v=v, k=k)
    if chance.random() < 0.3:
        return f"for _ in 1:{k}\n{block(chance, depth + 1)}\nend"
    return f"if i % {k} == 1\n{block(chance, depth + 1)}\nelse\n{block(chance, depth + 1)}\nend"


def block(chance, depth):
    return "\n".join(statement(chance, depth) for _ in range(chance.randint(1, 5 - 2 * depth)))


def function(seed):
    return f"""function loop{seed}(a, b, c)
seen, shelf, pair, total = Any[], Ref(a), (b, c), 0
for i in 1:12
{block(random.Random(seed), 0)}
end
total + digest([a, b, c, shelf[], pair..., seen...])
end;
"""


def output(seeds, setting):
    """A line for each seed, and how many arrays were reused."""
    call = "println(loop{}(collect(1:5), collect(6:10), collect(11:15)))\n"
    program = "".join(function(seed) + call.format(seed) for seed in seeds)
    command = [os.environ["DOTLENS"], f"--compile={setting}"]
    text = subprocess.check_output(command, input=f"{PREAMBLE}{program}Base.nursery_counts()[2]\n", text=True)
    *lines, reused = text.splitlines()
    return lines, int(reused)


def main(count=100, first=0):
    seeds = range(first, first + count)
    (expected, _), (actual, reused) = output(seeds, "no"), output(seeds, "all")
    rows = zip(seeds, expected, actual, strict=True)
    wrong = [seed for seed, left, right in rows if int(left) != int(right)]
    for seed in wrong:
        print(function(seed))
    print(f"{count} loops, {reused} arrays reused, {len(wrong)} differ")
    return bool(wrong) or reused < count


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
