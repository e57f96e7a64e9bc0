# Elementary functions of real numbers. Each checks its domain and then calls a primitive, except in
# the ranges near overflow where SLEEF wrongly gives Inf.

export sqrt, √, cbrt, ∛, hypot, exp, exp2, exp10, expm1, log, log2, log10, log1p, sin, cos, tan,
    asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, sincos, sinpi, cospi, sincospi, sinc,
    cosc, sec, csc, cot, sech, csch, coth, asec, acsc, acot, asech, acsch, acoth, tanpi, fourthroot,
    ∜

const Math = part_of_base(:Math, (;))

const MaybeReal = Union{Real,Missing}

function through_float(f, x)
    x === missing && return missing
    y = float(x)
    typeof(y) === typeof(x) && throw(MethodError(f, (x,)))
    f(y)
end

# `f(x)`, for a formula of several steps. A `Float32` is rounded only once.
in_double(f, x) = x isa Float32 ? Float32(f(Float64(x))) : f(x)

negative_argument(f, x) =
    DomainError(x, string(f, " of this has no real value; try ", f, "(complex(x))"))
infinite_argument(f, x) = DomainError(x, string(f, " takes only finite numbers"))
outside_unit(f, x) = DomainError(x, string(f, " takes only numbers from -1 to 1"))

# For an odd function with slope 1, where SLEEF may miss by a whole ULP.
unless_tiny(x, result) = select_value(abs(x) < sqrt(eps(typeof(x))) / 4, x, result)

"`sqrt(x)` is the square root. A negative `x` must be given as a complex number."
sqrt(x::IEEEFloat) = lt_float(x, zero(x)) ? throw(negative_argument(sqrt, x)) : sqrt_float(x)
sqrt(x::MaybeReal) = through_float(sqrt, x)
"Another name for `sqrt`."
const √ = sqrt
"`cbrt(x)` is the real cube root."
cbrt(x::IEEEFloat) = cbrt_float(x)
cbrt(x::MaybeReal) = through_float(cbrt, x)
"Another name for `cbrt`."
const ∛ = cbrt
"`fourthroot(x)` is `sqrt(sqrt(x))`."
fourthroot(x::MaybeReal) = sqrt(sqrt(x))
"Another name for `fourthroot`."
const ∜ = fourthroot

"`hypot(x, y...)` is the root of the sum of the squares, with no overflow on the way."
hypot(x::T, y::T) where {T<:IEEEFloat} = hypot_float(x, y)
function hypot(x::Number, y::Number)
    a, b = tuple_map(z -> abs(float(z)), promote(x, y))
    is_standard_float(typeof(a)) ? hypot(a, b) : sqrt(a * a + b * b)
end
hypot(x::Number) = float(abs(x))
hypot(x::Number, y::Number, z::Number, others::Number...) = tuple_fold(hypot, x, (y, z, others...))

"`exp(x)` is `ℯ^x`."
exp(x::IEEEFloat) = exp_float(x)
exp(x::MaybeReal) = through_float(exp, x)

"`exp2(x)` is `2^x`."
exp2(x::IEEEFloat) = exp2_float(x)
exp2(x::MaybeReal) = through_float(exp2, x)
"`exp10(x)` is `10^x`."
exp10(x::IEEEFloat) = exp10_float(x)
exp10(x::MaybeReal) = through_float(exp10, x)
"`expm1(x)` is `exp(x) - 1`, accurate near zero."
expm1(x::IEEEFloat) = expm1_float(x)
expm1(x::MaybeReal) = through_float(expm1, x)

"`log(x)` is the natural logarithm, and `log(base, x)` the logarithm to a base."
log(x::IEEEFloat) = lt_float(x, zero(x)) ? throw(negative_argument(log, x)) : log_float(x)
log(x::MaybeReal) = through_float(log, x)
function log(base::Number, x::Number)
    b, y = promote(base, x)
    b isa MachineReal && (0 < b < Inf) & (0 < y < Inf) || return log(y) / log(b)
    b isa Float32 ? Float32(log(Float64(y)) / log(Float64(b))) :
        Float64(precise_log(Float64(y)) / precise_log(Float64(b)))
end
"`log2(x)` is the logarithm to base 2."
log2(x::IEEEFloat) = lt_float(x, zero(x)) ? throw(negative_argument(log2, x)) : log2_float(x)
log2(x::MaybeReal) = through_float(log2, x)
"`log10(x)` is the logarithm to base 10."
log10(x::IEEEFloat) = lt_float(x, zero(x)) ? throw(negative_argument(log10, x)) : log10_float(x)
log10(x::MaybeReal) = through_float(log10, x)
"`log1p(x)` is `log(1 + x)`, accurate near zero."
function log1p(x::IEEEFloat)
    x < -1 && throw(negative_argument(log1p, x))
    x > oftype(x, 1e30) ? log_float(x) : select_value(abs(x) < eps(typeof(x)) / 4, x, log1p_float(x))
end
log1p(x::MaybeReal) = through_float(log1p, x)

"`sin(x)` is the sine of an angle in radians."
sin(x::IEEEFloat) = isinf(x) ? throw(infinite_argument(sin, x)) : sin_float(x)
sin(x::MaybeReal) = through_float(sin, x)
"`cos(x)` is the cosine of an angle in radians."
cos(x::IEEEFloat) = isinf(x) ? throw(infinite_argument(cos, x)) : cos_float(x)
cos(x::MaybeReal) = through_float(cos, x)
"`tan(x)` is the tangent of an angle in radians."
tan(x::IEEEFloat) = isinf(x) ? throw(infinite_argument(tan, x)) : unless_tiny(x, tan_float(x))
tan(x::MaybeReal) = through_float(tan, x)
"`sincos(x)` is `(sin(x), cos(x))`."
sincos(x) = (sin(x), cos(x))
"`sec(x)` is `1 / cos(x)`."
sec(x::Number) = in_double(y -> inv(cos(y)), x)
"`csc(x)` is `1 / sin(x)`."
csc(x::Number) = in_double(y -> inv(sin(y)), x)
"`cot(x)` is `1 / tan(x)`."
cot(x::Number) = in_double(y -> inv(tan(y)), x)

"`asin(x)` is the angle in radians whose sine is `x`."
asin(x::IEEEFloat) = abs(x) > 1 ? throw(outside_unit(asin, x)) : asin_float(x)
asin(x::MaybeReal) = through_float(asin, x)
"`acos(x)` is the angle in radians whose cosine is `x`."
acos(x::IEEEFloat) = abs(x) > 1 ? throw(outside_unit(acos, x)) : acos_float(x)
acos(x::MaybeReal) = through_float(acos, x)
"""
`atan(x)` is the angle in radians whose tangent is `x`. `atan(y, x)` is the angle of the point `(x,
y)`.
"""
atan(x::IEEEFloat) = atan_float(x)
atan(x::MaybeReal) = through_float(atan, x)
atan(y::T, x::T) where {T<:IEEEFloat} = atan2_float(y, x)
function atan(y::Real, x::Real)
    a, b = promote(float(y), float(x))
    is_standard_float(typeof(a)) ? atan(a, b) : throw(MethodError(atan, (y, x)))
end

"`asec(x)` is `acos(1 / x)`."
asec(x::Number) = in_double(y -> acos(inv(y)), x)
"`acsc(x)` is `asin(1 / x)`."
acsc(x::Number) = in_double(y -> asin(inv(y)), x)
"`acot(x)` is `atan(1 / x)`."
acot(x::Number) = x isa IEEEFloat ? copysign(atan(one(x), abs(x)), x) : atan(inv(x))

# exp(x) / 2 for a large `x`.
half_exp(x::Float64) = scaled_exp(x, 711.0, -1.0)
half_exp(x::Float32) = Float32(exp_float(Float64(x)) / 2)
nears_overflow(x) = abs(x) > (x isa Float64 ? 709 : 88)

"`sinh(x)` is the hyperbolic sine."
sinh(x::IEEEFloat) = nears_overflow(x) ? copysign(half_exp(abs(x)), x) : sinh_float(x)
sinh(x::MaybeReal) = through_float(sinh, x)
"`cosh(x)` is the hyperbolic cosine."
cosh(x::IEEEFloat) = nears_overflow(x) ? half_exp(abs(x)) : cosh_float(x)
cosh(x::MaybeReal) = through_float(cosh, x)
"`tanh(x)` is the hyperbolic tangent."
tanh(x::IEEEFloat) = tanh_float(x)
tanh(x::MaybeReal) = through_float(tanh, x)
"`sech(x)` is `1 / cosh(x)`."
sech(x::Number) = in_double(y -> inverse_of_large(cosh(y), y), x)
"`csch(x)` is `1 / sinh(x)`."
csch(x::Number) = in_double(y -> inverse_of_large(sinh(y), y), x)
# Where `large`, which is near exp(|x|) / 2, has overflowed, its inverse is not yet zero.
function inverse_of_large(large, x)
    is_standard_float(typeof(large)) && isinf(large) || return inv(large)
    oftype(large, copysign(scaled_exp(-abs(Float64(x)), 0.0, 1.0), large))
end
"`coth(x)` is `1 / tanh(x)`."
coth(x::Number) = in_double(y -> inv(tanh(y)), x)

log_of_twice(x) = log_float(x) + oftype(x, 0.6931471805599453)

"`asinh(x)` is the inverse of `sinh`."
asinh(x::IEEEFloat) = abs(x) > oftype(x, 1e18) ? copysign(log_of_twice(abs(x)), x) :
    unless_tiny(x, asinh_float(x))
asinh(x::MaybeReal) = through_float(asinh, x)
"`acosh(x)` is the inverse of `cosh`."
function acosh(x::IEEEFloat)
    x < 1 && throw(DomainError(x, "acosh takes only numbers from 1 up"))
    x > oftype(x, 1e18) ? log_of_twice(x) : acosh_float(x)
end
acosh(x::MaybeReal) = through_float(acosh, x)
"`atanh(x)` is the inverse of `tanh`."
atanh(x::IEEEFloat) = abs(x) > 1 ? throw(outside_unit(atanh, x)) : unless_tiny(x, atanh_float(x))
atanh(x::MaybeReal) = through_float(atanh, x)
"`asech(x)` is `acosh(1 / x)`."
asech(x::Number) = in_double(y -> acosh(inv(y)), x)
"`acsch(x)` is `asinh(1 / x)`."
acsch(x::Number) = in_double(y -> asinh(inv(y)), x)
"`acoth(x)` is `atanh(1 / x)`."
acoth(x::Number) = in_double(y -> atanh(inv(y)), x)

# The same angle within one half turn of zero, exactly. SLEEF's range is limited.
half_turns(f, x) = isinf(x) ? throw(infinite_argument(f, x)) : x - 2 * round(x / 2)

"`sinpi(x)` is `sin(π * x)`, exact at whole and half numbers."
sinpi(x::IEEEFloat) = ifelse(isinteger(x), copysign(zero(x), x), sinpi_float(half_turns(sinpi, x)))
sinpi(x::MaybeReal) = through_float(sinpi, x)
"`cospi(x)` is `cos(π * x)`, exact at whole and half numbers."
cospi(x::IEEEFloat) = cospi_float(half_turns(cospi, x)) + zero(x)
cospi(x::MaybeReal) = through_float(cospi, x isa Integer ? rem(x, 2) : x)
"`tanpi(x)` is `tan(π * x)`, exact at whole numbers."
tanpi(x::Float64) = Float64(/(precise_sincos(tanpi, x, 0.5, HALF_TURN)...))
tanpi(x::Float32) = in_double(y -> sinpi(y) / cospi(y), x)
tanpi(x::MaybeReal) = x isa Integer ? sinpi(x) / cospi(x) : through_float(tanpi, x)
"`sincospi(x)` is `(sinpi(x), cospi(x))`."
sincospi(x) = (sinpi(x), cospi(x))
"`sinc(x)` is `sinpi(x) / (π * x)`, and 1 at zero."
function sinc(x::Float64)
    abs(x) < 1e-9 && return 1.0
    isinf(x) ? 0.0 : Float64(precise_sincos(sinc, x, 0.5, HALF_TURN)[1] / (HALF_TURN * x))
end
sinc(x::Float32) = in_double(y -> iszero(y) ? 1.0 : isinf(y) ? 0.0 : sinpi(y) / (π * y), x)
sinc(x::Integer) = iszero(x) ? one(x) : zero(x)
sinc(x::Real) = through_float(sinc, x)

"`cosc(x)` is the derivative of `sinc`."
function cosc(x::Number)
    y = float(x)
    isinf(y) && return zero(y)
    z = y * 1.0
    abs(z) > 0.5 && return oftype(y, (cospi(z) - sinc(z)) / z)
    # Near zero those two cancel, so this sums the Taylor series from its far end.
    series = foldr((n, later) -> 1 - (π * z)^2 / (2n * (2n + 3)) * later, 1:10; init = one(z))
    oftype(y, -3.289868133696453 * z * series)
end
