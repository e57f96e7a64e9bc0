# The meaning of the primitives `exp_float`, `log_float`, `tanh_float`, `sin_float` and `cos_float`
# on the CPU. The interpreter calls these, and the JIT copies them into its loops.
#
# Each is straight-line code within 1 ULP. Sine and cosine give NaN for an argument that they leave
# to SLEEF. The polynomials interpolate at Chebyshev nodes of the stated ranges.

bits_of(x::Float64) = cast_bits(UInt64, x)
bits_of(x::Float32) = cast_bits(UInt32, x)
fraction_bits(x) = x isa Float64 ? UInt64(52) : UInt32(23)
either(x, double::Float64, single::Float32) = x isa Float64 ? double : single

# Adding this rounds to a whole number, and leaves that number in the low bits.
rounder(x) = either(x, 6755399441055744.0, 12582912.0f0)

# Terms are paired, and then the pairs, so that few operations wait for each other.
polynomial(x, c::Tuple{Any}) = c[1]
polynomial(x, c::Tuple{Any,Any}) = fma(x, c[2], c[1])
@inline function polynomial(x, c::Tuple)
    pair(k) = 2k <= nfields(c) ? fma(x, c[2k], c[2k-1]) : c[2k-1]
    polynomial(x * x, tuple_map(pair, index_tuple((nfields(c) + 1) >> 1)))
end

# 2^(n - bias), from the low bits of `n`.
from_exponent(x, n) = cast_bits(typeof(x), shl_int(n, fraction_bits(x)))

# The first part of log(2) is short, so that its product with an exponent is exact.
log2_high(x) = either(x, 0.6931471803691238, 0.693145751953125f0)
log2_low(x) = either(x, 1.9082149292705877e-10, 1.4286068f-6)
log2_of_e(x) = either(x, 1.4426950408889634, 1.442695f0)

inlined_exp(x) = scaled_exp(x, either(x, 710.0, 89.0f0), zero(x))

# 2^power exp(x), which overflows at `highest`.
@inline function scaled_exp(x, highest, power)
    lowest = either(x, -746.0, -104.0f0)
    x = select_value(x < lowest, lowest, x)
    x = select_value(highest < x, highest, x)
    # Twice the bias is added, so that the scale splits into two normal numbers.
    offset = rounder(x) + either(x, 2046.0, 254.0f0) + power
    shifted = fma(x, log2_of_e(x), offset)
    k = shifted - offset
    r = fma(k, -log2_low(x), fma(k, -log2_high(x), x))
    y = fma(fma(r, exp_head(r), one(x)), r, one(x))
    half = shr_int(bits_of(shifted), one(bits_of(x)))
    y * from_exponent(x, half) * from_exponent(x, bits_of(shifted) - half)
end
exp_head(r) = fma(r, polynomial(r, tail(exp_terms(r))), exp_terms(r)[1])

# `(k, f)` such that x = 2^k (1 + f), with 1 + f between the roots of 1/2 and 2.
@inline function log_parts(x)
    is_subnormal = x < floatmin(typeof(x))
    bits = bits_of(select_value(is_subnormal, x * either(x, 18014398509481984.0, 33554432.0f0), x))
    biased = shr_int(bits + (bits_of(one(x)) - bits_of(sqrt(one(x) / 2))), fraction_bits(x))
    f = cast_bits(typeof(x), bits + bits_of(one(x)) - shl_int(biased, fraction_bits(x))) - one(x)
    bias = rounder(x) + either(x, 1023.0, 127.0f0)
    k = cast_bits(typeof(x), biased | bits_of(rounder(x))) -
        select_value(is_subnormal, bias + either(x, 54.0, 25.0f0), bias)
    (k, f)
end

@inline function inlined_log(x)
    k, f = log_parts(x)
    # log(1 + f) = 2 atanh(s)
    s = f / (f + 2)
    half_square = f * f / 2
    small = fma(s, fma(s * s, polynomial(s * s, log_terms(x)), half_square), k * log2_low(x))
    y = fma(k, log2_high(x), f - (half_square - small))
    special = select_value(x < 0, oftype(x, NaN), select_value(x == 0, oftype(x, -Inf), x))
    select_value((x > 0) & (x < oftype(x, Inf)), y, special)
end

# (e - 1) / (e + 1) for e = exp(2|x|), with both sides in twice the precision.
@inline function inlined_tanh(x)
    limit = either(x, 40.0, 20.0f0)
    t = select_value(limit < 2 * abs(x), limit, 2 * abs(x))
    # Rounding k down a little keeps the subtractions below exact.
    offset = rounder(x) + either(x, 1023.0, 127.0f0)
    shifted = fma(t, log2_of_e(x), oftype(x, -0.1)) + offset
    k = shifted - offset
    exact = fma(k, -log2_high(x), t)
    r = fma(k, -log2_low(x), exact)
    rest = fma(r, polynomial(r, tail(expm1_terms(x))), one(x) / 2)
    high = fma(r * r, rest, r)
    scale = from_exponent(x, bits_of(shifted))
    low = scale * (fma(r * r, rest, r - high) + fma(k, -log2_low(x), exact - r) * (high + 1))
    above = fma(scale, high, scale - 1)
    above_low = fma(scale, high, (scale - 1) - above) + low
    below = above + 2
    added = below - above
    below_low = ((above - (below - added)) + (2 - added)) + above_low
    inverse = 1 / below
    y = above * inverse
    copysign(fma(fma(-y, below, above) + fma(-y, below_low, above_low), inverse, y), x)
end

inlined_sin(x) = turned_sine(x, zero(x))
inlined_cos(x) = turned_sine(x, one(x))

# sin(x + quarters * π/2)
@inline function turned_sine(x, quarters)
    shifted = fma(x, either(x, 0.6366197723675814, 0.63661975f0), rounder(x) + quarters)
    k = shifted - (rounder(x) + quarters)
    exact = fma(k, either(x, -1.5707963267948966, -1.5707964f0), x)
    remainder = either(x, -6.123233995736766e-17, 4.371139f-8)
    r = fma(k, remainder, exact)
    lost = fma(k, remainder, exact - r)
    z = r * r
    head = fma(r / -2, r, one(x))
    sine = r + fma(z * r, fma(z, polynomial(z, tail(sin_terms(x))), sin_terms(x)[1]), lost * head)
    cosine = head + fma(z * z, polynomial(z, cos_terms(x)), fma(-r, lost, fma(r / -2, r, 1 - head)))
    quadrant, top = bits_of(shifted), oftype(bits_of(x), 8 * sizeof(x) - 1)
    y = select_value(signed(shl_int(quadrant, top)) < 0, cosine, sine)
    y = cast_bits(typeof(x), xor(bits_of(y), shl_int(quadrant, top - one(top)) & bits_of(-zero(x))))
    # Two parts of π/2 are too few for a large argument, or one very near a multiple.
    select_value(abs(k) * either(x, 2.842170943040401e-14, 7.6293945f-6) < abs(r), y, oftype(x, NaN))
end

# (exp(r) - 1 - r) / r^2 within 0.347 of zero, and from -0.28 to 0.42; (2 atanh(s) - 2s) / s^3 in
# s^2 up to 0.0295; and what follows r in sin(r) and 1 - r^2/2 in cos(r), in r^2 up to (π/4)^2.
exp_terms(::Float64) = (0.5000000000000001, 0.16666666666666669, 0.04166666666662374,
    0.008333333333330032, 0.0013888888917406447, 0.00019841269863201828, 2.4801520996825697e-5,
    2.7557268229963227e-6, 2.76202305675069e-7, 2.5100494788905042e-8)
exp_terms(::Float32) = (5.0f-1, 1.6666576f-1, 4.1666552f-2, 8.363247f-3, 1.3926268f-3)
expm1_terms(::Float64) = (0.5, 0.16666666666666663, 0.04166666666666733, 0.008333333333338232,
    0.0013888888888302158, 0.00019841269822668632, 2.480158920731483e-5, 2.75573379735165e-6,
    2.7554687496076225e-7, 2.5061685407159495e-8, 2.2192257948500156e-9)
expm1_terms(::Float32) = (5.0f-1, 1.6666669f-1, 4.1666582f-2, 8.332163f-3, 1.3916306f-3,
    2.0965452f-4)
log_terms(::Float64) = (0.666666666666667, 0.3999999999989945, 0.28571428626001427,
    0.22222211130560726, 0.18182889433757515, 0.15331711346672997, 0.14616576421644387)
log_terms(::Float32) = (6.6666687f-1, 3.9988777f-1, 2.9580045f-1)
sin_terms(::Float64) = (-0.16666666666666666, 0.008333333333333331, -0.00019841269841264534,
    2.7557319218930736e-6, -2.5052106092079693e-8, 1.6058509605642e-10, -7.585413158756367e-13)
sin_terms(::Float32) = (-1.6666667f-1, 8.333332f-3, -1.9839875f-4, 2.7223596f-6)
cos_terms(::Float64) = (0.041666666666666664, -0.001388888888888723, 2.480158729851767e-5,
    -2.755731714444461e-7, 2.0876120020701785e-9, -1.1380761312687717e-11)
cos_terms(::Float32) = (4.1666664f-2, -1.3888198f-3, 2.4526213f-5)
