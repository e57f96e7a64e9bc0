#!/usr/bin/env python3
"""Random programs on whole arrays: fusing across statements changes no bit, exception or effect.

Short arrays are treated as long ones, so that each loop goes through the queue, and then as short
ones, whose operators compiled code joins. The interpreter gives the expected output.

random_programs.py [COUNT [FIRST]]
"""

import os
import random
import subprocess
import sys

NAMES = "abcd"
NEVER = 10**9
PREAMBLE = """
using Statistics
const N = 6;
const SHARED = ones(N, N);
start(k) = [sin(i * k + j * j) for i in 1:N, j in 1:N];
digest(x) = hash(reinterpret(UInt64, isnan(x) ? NaN : Float64(x)));
digest(A::AbstractArray) = foldl((h, x) -> 31h + digest(x), A; init = UInt64(0));
@noinline slope(u) = 0.5 * (u + u') - u .^ 3;
@noinline bump!(u, v) = (u .+= 0.25 .* v; nothing);
@noinline peek(u) = (print(digest(u[2, 3]), " "); u);
shifted(x) = x + SHARED[2];
"""
# Each is a square matrix. `{x}` and `{y}` are others, and `{k}` is 2, 3 or 4.
FORMS = [
    "({x} + {y})",
    "({x} - {y})",
    "(0.{k} * {x})",
    "({x} / {k})",
    "(-{x})",
    "({x} .* {y})",
    "({x} .^ 2 .+ s)",
    "sin.({x})",
    "max.({x}, {y})",
    "({x} .+ (1:N))",
    "({x} .* {y}[{k}, :]')",
    "({x} .- {y}[:, {k}])",
    "copy({x})",
    "{x}'[:, :]",
    "permutedims({x})",
    "{x}[end:-1:1, :]",
    "view({x}, :, N:-1:1)[:, :]",
    "circshift({x}, ({k}, -1))",
    "vcat(diff({x}, dims = 1), {y}[{k}:{k}, :])",
    "hcat({y}[:, 1], diff({x}, dims = 2))",
    "circshift({x}, (0, {k}))",
    "[{x}[:, {k}:end] {y}[:, 2:{k}]]",
    "reshape([s; vec({x})[2:end-1]; 0] - circshift(vec({y}), -{k}), N, N)",
    "([{x}; {y}][{k}:{k}+N-1, :] - {x})",
    "(t -> t[2:end-1, 2:end-1] + t[1:end-2, 3:end])(hcat(zeros(N + 2), [{x}[1:1, :]; {x}; {y}[N:N, :]], ones(N + 2)))",
    "reshape(vec({x})[end:-1:1] .+ vec({y}), N, N)",
    "reshape(reshape({x}, 4, 9)' .+ {k}, N, N)",
    "({x} .- mean({y}, dims = 1))",
    "({x} .+ maximum({y}, dims = 2))",
    "({x} .- sum({y}) / 40)",
    "ifelse.({x} .> 0, {y}, s)",
    "({x} .* m)",
    "({x} + (m .| ({y} .< 0.{k})))",
    "Float64.(Float32.({x}) * {k})",
    "sqrt.(abs.({x}))",
    "fill(0.{k}, N, N)",
    "slope({x})",
    "peek({x})",
    "shifted.({x})",
    "({x} * {y} / 9)",
]
STATEMENTS = ["{t} = {x}"] * 8 + [
    "{t} .= {x}",
    "{t} .-= 0.5 .* {x}",
    "{t}[2:end-1, 2:end] .+= {x}[3:end, 1:end-1]",
    "{t}[:, {k}] = {x}[{k}, :]",
    "{t}[{k}, 1] = s",
    "{t}[m] .= {k}",
    "{t}[m] = {x}[m]",
    "vec({t}) .= vec({x})",
    "fill!({t}, s)",
    "{t} = let t = copy({x}); t[2:4, :] = {y}[1:3, :]; t[{k}:5, 2:3] = {x}[{k}:5, 1:2]; t + t' end",
    "{t} = let t = similar(a); t[:, 3:end] = {x}[:, 1:4]; t[:, 1:{k}] = {y}[:, 1:{k}]; t .* t .+ a end",
    "bump!({t}, {x})",
    "SHARED .= {x}",
    "{t} = {t} + SHARED",
    "m = {x} .> {y}",
    "m .= .!m .& ({x} .< 0.5)",
    "m = circshift(m, (1, {k}))",
    "s = {x}[{k}, 2]",
    "s = sum({x}) / 36",
    "s = count({x} .> 0) / 36 + count(m)",
    "s = mean({x}[m .| ({y} .> -9)])",
    "s = sum({t}) / 36 + maximum({t}) - count({t} .> s) / 36",
    "s = minimum({t}); {t}[{k}, {k}] = s - 1; s += sum(abs, {t}) / 36",
    "push!(kept, {x})",
    "window = view({t}, 2:3, :)",
    "window .*= 0.5",
    "try; {t} .= sqrt.({x} .+ 0.8); catch e; print(digest(e.val), ' '); end",
    "try; {t} = log.({x} .+ 0.9) + {y}; catch e; print(digest(e.val), ' '); end",
    "try; {t} = log.(sqrt.({x} .+ 0.9) - {y}); catch e; print(digest(e.val), ' '); end",
    "try; {t} = {x} + {y}[2:end, :]; catch e; print(typeof(e), ' '); end",
]


def filled(chance, text, depth):
    def operand():
        if depth >= 2 or chance.random() < 0.35:
            return chance.choice(NAMES)
        return filled(chance, chance.choice(FORMS), depth + 1)

    return text.format(t=chance.choice(NAMES), x=operand(), y=operand(), k=chance.randint(2, 4))


def function(seed):
    chance = random.Random(seed)
    body = "\n".join(filled(chance, chance.choice(STATEMENTS), 0) for _ in range(chance.randint(2, 7)))
    results = ", ".join(chance.sample([*NAMES, "m", "window"], chance.randint(1, 4)))
    return f"""function program{seed}()
{", ".join(NAMES)} = start(1) .+ 0, start(2) .+ 0, start(3) .+ 0, start(4) .+ 0
m, s, kept, window = a .> 0, 0.5, Any[], zeros(2, N)
for _ in 1:{chance.choice((1, 3))}
{body}
end
digest(Any[{results}, s, kept, SHARED])
end;
"""


def output(seeds, setting, large_length):
    """A line for each seed, and how many arrays were never stored."""
    calls = (f"{function(seed)}fill!(SHARED, 1); println(program{seed}())\n" for seed in seeds)
    program = f"{PREAMBLE}Base.set_large_length({large_length})\n{''.join(calls)}Base.forwarded_count()\n"
    command = [os.environ["DOTLENS"], f"--compile={setting}"]
    *lines, forwarded = subprocess.check_output(command, input=program, text=True).splitlines()
    return lines, int(forwarded)


def main(count=42, first=0):
    seeds = range(first, first + count)
    expected, _ = output(seeds, "no", NEVER)
    has_failed = False
    # With 1, the method around the loops is interpreted, since it runs only once.
    for setting, large_length, part in (("yes", 1, seeds[::3]), ("all", 30, seeds[1::3]), ("all", NEVER, seeds[2::3])):
        lines, forwarded = output(part, setting, large_length)
        wrong = [seed for seed, line in zip(part, lines, strict=True) if line != expected[seed - first]]
        for seed in wrong:
            print(function(seed))
        print(f"--compile={setting}: {len(part)} programs, {forwarded} arrays forwarded, {len(wrong)} differ")
        has_failed |= bool(wrong) or (large_length != NEVER and forwarded < len(part))
    return has_failed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
