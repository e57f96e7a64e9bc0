# Elementary functions of real numbers. Each checks its domain and then calls a primitive, except in
# the ranges near overflow where SLEEF wrongly gives Inf.

export sqrt, √, cbrt, ∛, hypot, exp, exp2, exp10, expm1, log, log2, log10, log1p, sin, cos, tan,
    asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, sincos, sinpi, cospi, sincospi, sinc,
    sind, cosd, tand, asind, acosd, atand, sec, csc, cot, sech, csch, coth, deg2rad, rad2deg,
    mod2pi, asec, acsc, acot, tanpi, sincosd, fourthroot, ∜

const MaybeReal = Union{Real,Missing}

function through_float(f, x)
    x === missing && return missing
    y = float(x)
    typeof(y) === typeof(x) && throw(MethodError(f, (x,)))
    f(y)
end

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
    a isa IEEEFloat ? hypot_float(a, b) : sqrt(a * a + b * b)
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
log(base::Number, x::Number) = ((b, y) = promote(base, x); log(y) / log(b))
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
sec(x::Number) = inv(cos(x))
"`csc(x)` is `1 / sin(x)`."
csc(x::Number) = inv(sin(x))
"`cot(x)` is `1 / tan(x)`."
cot(x::Number) = inv(tan(x))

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
    a isa IEEEFloat ? atan2_float(a, b) : throw(MethodError(atan, (y, x)))
end

"`asec(x)` is `acos(1 / x)`."
asec(x::Number) = acos(inv(x))
"`acsc(x)` is `asin(1 / x)`."
acsc(x::Number) = asin(inv(x))
"`acot(x)` is `atan(1 / x)`."
acot(x::Number) = atan(inv(x))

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
sech(x::Number) = inv(cosh(x))
"`csch(x)` is `1 / sinh(x)`."
csch(x::Number) = inv(sinh(x))
"`coth(x)` is `1 / tanh(x)`."
coth(x::Number) = inv(tanh(x))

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

# The same angle within one half turn of zero, exactly. SLEEF's range is limited.
half_turns(f, x) = isinf(x) ? throw(infinite_argument(f, x)) : x - 2 * round(x / 2)

"`sinpi(x)` is `sin(π * x)`, exact at whole and half numbers."
sinpi(x::IEEEFloat) = ifelse(isinteger(x), copysign(zero(x), x), sinpi_float(half_turns(sinpi, x)))
sinpi(x::MaybeReal) = through_float(sinpi, x)
"`cospi(x)` is `cos(π * x)`, exact at whole and half numbers."
cospi(x::IEEEFloat) = cospi_float(half_turns(cospi, x)) + zero(x)
cospi(x::MaybeReal) = through_float(cospi, x isa Integer ? rem(x, 2) : x)
"`tanpi(x)` is `tan(π * x)`, exact at whole numbers."
tanpi(x::MaybeReal) = sinpi(x) / cospi(x)
"`sincospi(x)` is `(sinpi(x), cospi(x))`."
sincospi(x) = (sinpi(x), cospi(x))
"`sinc(x)` is `sinpi(x) / (π * x)`, and 1 at zero."
sinc(x::IEEEFloat) = iszero(x) ? one(x) : isinf(x) ? zero(x) : sinpi(x) / (π * x)
sinc(x::Integer) = iszero(x) ? one(x) : zero(x)
sinc(x::Real) = through_float(sinc, x)

# The sine of `degrees`, from -90 to 90. A first-order term makes up for rounding `degrees / 180`.
function sin_of_degrees(degrees::Float64)
    turns = degrees / 180
    lost = fma(turns, -180.0, degrees) * 0.017453292519943295
    abs(degrees) == 30 ? copysign(0.5, degrees) : fma(cospi_float(turns), lost, sinpi_float(turns))
end

"`sind(x)` is the sine of an angle in degrees."
function sind(x::IEEEFloat)
    isinf(x) && throw(infinite_argument(sind, x))
    angle = rem(abs(Float64(x)), 360.0)
    folded = angle <= 90 ? angle : angle <= 270 ? 180 - angle : angle - 360
    oftype(x, flipsign(sin_of_degrees(folded), x))
end
sind(x::Real) = x isa Integer ? sind(copysign(float(rem(x, 360)), x)) : through_float(sind, x)
"`cosd(x)` is the cosine of an angle in degrees."
function cosd(x::IEEEFloat)
    isinf(x) && throw(infinite_argument(cosd, x))
    angle = rem(abs(Float64(x)), 360.0)
    oftype(x, sin_of_degrees(angle <= 180 ? 90 - angle : angle - 270))
end
cosd(x::Real) = through_float(cosd, x isa Integer ? rem(x, 360) : x)
"`tand(x)` is the tangent of an angle in degrees."
tand(x::Number) = sind(x) / cosd(x)
"`sincosd(x)` is `(sind(x), cosd(x))`."
sincosd(x) = (sind(x), cosd(x))
"`asind(x)` is `asin(x)` in degrees."
asind(x) = rad2deg(asin(x))
"`acosd(x)` is `acos(x)` in degrees."
acosd(x) = rad2deg(acos(x))
"`atand(x)` and `atand(y, x)` are `atan` in degrees."
atand(args...) = rad2deg(atan(args...))

"`deg2rad(x)` converts degrees to radians."
deg2rad(x::IEEEFloat) = x * (oftype(x, π) / 180)
deg2rad(x::Real) = through_float(deg2rad, x)
"`rad2deg(x)` converts radians to degrees."
rad2deg(x::IEEEFloat) = x * (180 / oftype(x, π))
rad2deg(x::Real) = through_float(rad2deg, x)

"`mod2pi(x)` is the same angle from 0 up to `2π`, reduced by the true `π`."
function mod2pi(x::IEEEFloat)
    0 <= x < 2π && return x
    isfinite(x) || return oftype(x, NaN)
    angle = atan(sin(Float64(x)), cos(Float64(x)))
    oftype(x, angle < 0 ? (angle + 2.4492935982947064e-16) + 2π : angle)
end
mod2pi(x::MaybeReal) = through_float(mod2pi, x)
