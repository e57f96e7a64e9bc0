# Sines, logarithms and reduced angles in twice the precision, for the functions that combine two of
# them and would otherwise round three times.

const HALF_TURN = Twice(float_parts(π)...)
const ONE_DEGREE = Twice(0.017453292519943295, 2.9486522708701687e-19)
const DEGREES_IN_RADIAN = Twice(57.29577951308232, -1.9878495670576283e-15)

# The Taylor series of the sine from r^5 on, and of the cosine from r^4 on.
const SINE_TAIL = (0.008333333333333333, -0.0001984126984126984, 2.7557319223985893e-6,
    -2.505210838544172e-8, 1.6059043836821613e-10, -7.647163731819816e-13, 2.8114572543455206e-15)
const COSINE_TAIL = (0.041666666666666664, -0.001388888888888889, 2.48015873015873e-5,
    -2.755731922398589e-7, 2.08767569878681e-9, -1.1470745597729725e-11, 4.779477332387385e-14,
    -1.5619206968586225e-16)

# The sine and the cosine of `r + quarters * π/2`, for `r` within π/4 of zero.
@inline function turned_sincos(r::Twice, quarters::Float64)
    square = r * r
    cube, z = square * r, square.hi
    sine = r + cube * Twice(-0.16666666666666666, -9.25185853854297e-18) +
        cube.hi * z * polynomial(z, SINE_TAIL)
    cosine = square * -0.5 + 1.0 + z * z * polynomial(z, COSINE_TAIL)
    quadrant = bits_of(quarters + rounder(quarters))
    a, b = isodd(quadrant) ? (cosine, -sine) : (sine, cosine)
    isodd(quadrant >> 1) ? (-a, -b) : (a, b)
end

# The sine and the cosine of `x`, in a unit of which a quarter turn has `quarter`. A sine that is
# zero has the sign of `x`.
@inline function precise_sincos(f, x::Float64, quarter::Float64, unit::Twice)
    isinf(x) && throw(infinite_argument(f, x))
    angle = quarter == 0.5 ? half_turns(f, x) : rem(x, 4quarter)
    quarters = round(angle / quarter)
    sine, cosine = turned_sincos(unit * (angle - quarters * quarter), quarters)
    (signed_if_zero(sine, copysign(0.0, x)), signed_if_zero(cosine, 0.0))
end
signed_if_zero(x::Twice, zero::Float64) = iszero(x.hi) ? Twice(zero, zero) : x

# For a finite, positive `x`.
function precise_log(x::Float64)
    k, f = log_parts(x)
    s = twice(f) / exact_sum(2.0, f)
    z = s.hi * s.hi
    s * 2.0 + k * log2_high(x) + fma(s.hi * z, polynomial(z, log_terms(x)), k * log2_low(x))
end

# The same angle from -π to π.
function within_half_turn(x::Float64)
    abs(x) < 1e9 || return fraction_of_turn(x) * HALF_TURN * 2.0
    turns, turn = round(x / 2π), HALF_TURN * 2.0
    angle = x - exact_product(turns, turn.hi) - exact_product(turns, turn.lo) +
        turns * 5.989539619436679e-33 # what is left of 2π
    (angle - HALF_TURN).hi > 0 ? angle - turn : (angle + HALF_TURN).hi < 0 ? angle + turn : angle
end

# The bits of 1 / 2π, with the point after the first word.
const TURNS_IN_RADIAN = (0x0000000000000000, 0x28be60db9391054a, 0x7f09d5f47d4d3770,
    0x36d8a5664f10e410, 0x7f9458eaf7aef158, 0x6dc91b8e909374b8, 0x01924bba82746487,
    0x3f877ac72c4a69cf, 0xba208d7d4baed121, 0x3a671c09ad17df90, 0x4e64758e60d4ce7d,
    0x272117e2ef7e4a0e, 0xc7fe25fff7816603, 0xfbcbc462d6829b47, 0xdb4d9fb3c9f2c26d,
    0xd3d18fd9a797fa8b, 0x5d49eeb1faf97c5e, 0xcf41ce7de294a4ba, 0x9afed7ec47e35742,
    0x1580cc11bf1edaea)

# `x / 2π` less the nearest whole number, by Payne and Hanek's method: the bits of 1 / 2π that give
# only whole turns are skipped, and the next 192 are enough.
function fraction_of_turn(x::Float64)
    digits = bits_of(x) & 0x000fffffffffffff | 0x0010000000000000
    skipped = (bits_of(abs(x)) >> 52) % Int - 1075 + 64
    word(k) = TURNS_IN_RADIAN[min(skipped >> 6 + k, nfields(TURNS_IN_RADIAN))]
    window(k) = word(k) << (skipped & 63) | word(k + 1) >> (64 - skipped & 63)
    fixed = UInt128(digits * window(1)) << 64 + widemul(digits, window(2)) +
        widemul(digits, window(3)) >> 64
    part(shift) = Float64((signed(fixed) >> shift) % Int & (1 << 43 - 1))
    fraction = exact_sum(Float64((signed(fixed) >> 86) % Int) * 2.0^-42, part(43) * 2.0^-85) +
        part(0) * 2.0^-128
    signbit(x) ? -fraction : fraction
end
