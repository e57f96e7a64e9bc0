"""The grammar of generated expressions, by the kind of their elements (see operands.KINDS).

In a rule, `$K` is an expression of kind K, `$R` is any real one, and `·` is a dot in a broadcast and
nothing in a scalar function. `$i` and `$f` are literals, and `$t` is an integer type.

EXACT rules have one right answer, so they nest freely. An INEXACT rule is used only outermost: its
operands are then the same bits everywhere, and no conditioning can magnify or hide a difference.
"""


def rules(text: str) -> list[str]:
    return [rule.strip() for line in text.strip().splitlines() for rule in line.split(" ; ")]


def calls(names: str, operands: str) -> list[str]:
    return [f"{name}·({operands})" for name in names.split()]


def infix(left: str, operators: str, right: str) -> list[str]:
    return [f"({left} ·{operator} {right})" for operator in operators.split()]


EXACT = {
    "I": infix("$I", "+ - * + - * & | ⊻", "$I")
    + infix("$I", "<< >> >>> ÷ % + *", "$i")
    + infix("$I", "<< >> >>>", "$I")
    + infix("$I", "+ *", "$B")
    + calls("abs abs2 sign (-) (~) count_ones leading_zeros trailing_zeros zero one identity", "$I")
    + calls("div rem mod fld cld", "$I, (($I ·& 0x3f) ·+ 0x01)")
    + calls("div rem mod fld cld mod1", "$I, $i")
    + calls("div mod min max copysign", "$I, $I")
    + calls("gcd lcm", "($I ·% Int8), Int32·($I ·% Int16)")
    + calls("floor ceil trunc round", "Int, clamp·(ifelse·($B, $f, $I), -1000, 1000)")
    + rules("""
        ($I ·% $t) ; ($I ·% $t) ; $t·($I ·& 0x7f) ; $t·($I) ; Int·($B) ; ($B ·+ $B) ; id_of·($S)
        ($I ·^ 2) ; ($I ·^ 3) ; ($I ·^ ($I ·& 0x07)) ; isqrt·($I ·& 0x7fff) ; muladd·($I, $I, $I)
        ifelse·($B, $I, $I) ; clamp·($I, 0x02, 0x64) ; round·(Int, $F) ; trunc·(Int32, $F)
        factorial·(Int·($I ·& 0x0f)) ; first·(divrem·($I, $i)) ; scaled·($I; by = $i)
        Int·(floor·($F)) ; ($I ·^ $I) ; rem·($I, $I)
        ($I ·|> abs) ; (abs ∘ -)·($I) ; evalpoly·($I, Ref((1, 2, 3))[SCALAR])"""),
    "F": infix("$F", "+ - * / + - *", "$F")
    + infix("$F", "+ - * / \\", "$R")
    + infix("$R", "+ * /", "$f")
    + calls("abs abs2 sign (-) inv floor ceil trunc round nextfloat eps one deg2rad rad2deg", "$F")
    + calls("min max", "$F, $R")
    + calls("rem mod", "$F, $f")
    + calls("Float32 Float64 float", "$R")
    + calls("real imag abs2", "$C")
    + rules("""
        ($I ·/ $I) ; ($B ·* $F) ; sqrt·(abs·($F)) ; sqrt·(abs·($F)) ; sqrt·($R) ; fma·($F, $F, $F)
        ($F ·^ 2) ; ($F ·^ 3) ; ($F ·^ -1) ; ifelse·($B, $F, $F) ; clamp·($F, -1, 2.5) ; mod·($F, $F)
        copysign·($F, $I) ; float·(first·($T)) ; float·(last·($T)) ; float·(cross·($P, $P))
        value_or·($S, $R) ; float·(coalesce·($M, $f)) ; (π ·* $F) ; scaled·($F; plus = $f)
        oftype·($F, $R) ; float·(sum·($T))"""),
    "B": infix("$R", "== != < <= > >=", "$R")
    + infix("$R", "< >", "$i")
    + infix("$B", "& | ⊻ && || == *", "$B")
    + calls("isnan isinf isfinite iszero isone", "$R")
    + calls("iseven isodd signbit", "$I")
    + calls("isless isequal", "$R, $R")
    + rules("""
        (·!$B) ; ($R ·< $R ·<= $R) ; ($I ·=== $I) ; ($C ·== $C) ; ismissing·($M) ; isequal·($M, $M)
        coalesce·($L, false) ; ($T ·== $T) ; isless·($T, $T) ; ifelse·($B, $B, $B) ; (>($i))·($R)
        ($F ·≈ $F) ; in·($I, Ref(2:9)[SCALAR]) ; ($B ·&& (sqrt·(abs·($F)) ·> 2)) ; isless·($M, $M)"""),
    "C": infix("$C", "+ - *", "$C")
    + infix("$C", "+ - * /", "$F")
    + rules("complex·($F, $F) ; conj·($C) ; (·-$C) ; ($C ·^ 2) ; ($F ·+ $F ·* im) ; ($I ·* $C)"),
    "T": rules("tuple·($R, $R) ; reverse·($T) ; divrem·($I, $i) ; ifelse·($B, $T, $T)"),
    "P": rules("point·($R, $R) ; ($P ·+ $P) ; ($R ·* $P)"),
    "S": rules("reading·($I, $F, $B) ; ifelse·($B, $S, $S)"),
    "M": infix("$M", "+ - * /", "$M")
    + infix("$M", "+ *", "$R")
    + rules("abs·($M) ; (·-$M) ; positive·($R) ; max·($M, $M) ; coalesce·($M, $M) ; ifelse·($B, $M, $R)"),
    "L": infix("$M", "< == >=", "$R") + infix("$L", "& | ⊻", "$L") + rules("(·!$L) ; ($L ·& $B)"),
}

# What only the body of a long user function holds: lookups in tables and tuples, and small unions.
IN_FUNCTIONS = {
    "I": rules("""
        signed_Int64[Int($I & 0x7f) + 1] ; tame_UInt8[Int($I & 0x3f) + 1] ; tame_Int32[$I]
        (3, -1, 4, 1)[Int($I & 0x03) + 1] ; ($B ? $I : $I) ; ($B ? 100 ÷ $I : 0) ; ($B ? $i : $i)
        something($B ? $I : nothing, 0x01) ; signed_Reading[Int($I & 0x7f) + 1].id"""),
    "F": rules("""
        wild_Float64[Int($I & 0x7f) + 1] ; ($B ? $F : $F) ; ($B ? sqrt($F) : $f) ; ($B ? $f : $f)
        coalesce(signed_UnionMissingFloat64[Int($I & 0x7f) + 1], 0.5) ; float(point($R, $R).y)
        imag(signed_ComplexF32[Int($I & 0x7f) + 1] * $F) ; float(($F, $I)[1 + $B])"""),
    "B": rules("signed_Bool[Int($I & 0x7f) + 1] ; ismissing(positive($R)) ; ($B ? $B : $B)"),
}

# Each with its bound, in units in the last place. Ours are within 1 of the true value, and Julia's
# within about 2. A complex result is a few such functions, and is measured against its magnitude.
INEXACT = [
    (rule, 3)
    for rule in calls("exp exp2 exp10 expm1 cbrt atan sinh cosh tanh asinh", "$R")
    + calls("sin cos tan sinpi cospi sind cosd sincos", "clamp·($F, -1.0f6, 1.0f6)")
    + calls("sin cos log", "$R")
    + calls("log log2 log10 log1p", "abs·($F)")
    + calls("asin acos atanh", "clamp·($F ·/ 8, -1, 1)")
    + calls("hypot atan", "$F, $R")
    + calls("abs angle", "$C")
    + rules("acosh·(abs·($F) ·+ 1) ; (abs·($F) ·^ $F) ; ($F ·^ $i) ; exp·($M) ; ($F ·^ -2)")
] + [(rule, 8) for rule in rules("($C ·/ $C) ; inv·($C) ; sqrt·($C) ; cis·(clamp·($F, -99, 99))")]

# `{}` is the broadcast.
REDUCTIONS = {
    "I": rules("sum({}) ; sum({}) ; prod({}) ; maximum({}) ; minimum({}) ; extrema({}) ; sum(abs2, {})"),
    "F": rules("maximum({}) ; minimum({}) ; extrema({}) ; count(isnan, {}) ; any(>(3), {})"),
    "B": rules("count({}) ; sum({}) ; any({}) ; all({})"),
    "L": rules("any({}) ; all({})"),
}
