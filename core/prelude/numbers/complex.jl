# Complex numbers, as pairs of reals of one type.

export Complex, ComplexF32, ComplexF64, im, complex, real, imag, reim, conj, angle, cis, cispi

"`Complex{T}` is a number with the fields `re` and `im`, written `1 + 2im`."
struct Complex{T<:Real} <: Number
    re::T
    im::T
end

"`ComplexF64` is `Complex{Float64}`."
const ComplexF64 = Complex{Float64}
"`ComplexF32` is `Complex{Float32}`."
const ComplexF32 = Complex{Float32}
"The imaginary unit."
const im = Complex{Bool}(false, true)

Complex(x::Real, y::Real) = Complex{promote_typeof(x, y)}(x, y)
Complex(z::Number) = Complex(real(z), imag(z))
Complex{T}(z::Number) where {T} = Complex{T}(real(z), imag(z))
Float64(z::Complex) = Float64(real_value(Float64, z))
Float32(z::Complex) = Float32(real_value(Float32, z))
real_value(T, z::Complex) = iszero(z.im) ? z.re : throw(InexactError(type_name(T), T, z))
promote_rule(::Type{Complex{T}}, ::Type{S}) where {T,S<:Real} = Complex{promote_type(T, S)}
promote_rule(::Type{Complex{T}}, ::Type{Complex{S}}) where {T,S} = Complex{promote_type(T, S)}

"`complex(x[, y])` is the complex number `x + y * im`. It also takes a type or an array."
complex(x::Real, y::Real) = Complex(x, y)
complex(z::Number) = Complex(z)
complex(::Type{T}) where {T<:Number} = Complex{real(T)}
"`real(z)` is the real part of a number or an array, or its type."
real(x::Real) = x
real(z::Complex) = z.re
real(::Type{T}) where {T<:Number} = T <: Complex ? fieldtype(T, 1) : T
"`imag(z)` is the imaginary part of a number or an array."
imag(x::Real) = zero(x)
imag(z::Complex) = z.im
"`reim(z)` is `(real(z), imag(z))`."
reim(z) = (real(z), imag(z))
"`conj(z)` is `z` with its imaginary part negated."
conj(x::Real) = x
conj(z::Complex) = Complex(z.re, -z.im)
"`angle(z)` is the angle in radians from the positive real axis to `z`."
angle(z::Number) = atan(imag(z), real(z))
"`cis(x)` is `exp(im * x)`."
cis(x::Real) = Complex(cos(x), sin(x))
cis(z::Complex) = exp(Complex(-z.im, z.re))
"`cispi(x)` is `cis(π * x)`, exact at whole and half numbers."
cispi(x::Real) = Complex(cospi(x), sinpi(x))
cispi(z::Complex) = exp(-π * z.im) * cispi(z.re)

widen(::Type{Complex{T}}) where {T} = Complex{widen(T)}
float(z::Complex) = Complex(float(z.re), float(z.im))
abs(z::Complex) = hypot(z.re, z.im)
abs2(z::Complex) = z.re * z.re + z.im * z.im
sign(z::Complex) = iszero(z) ? float(z) : z / abs(z)
flipsign(z::Complex, y::Real) = ifelse(signbit(y), -z, +z)
isreal(z::Complex) = iszero(z.im)
isinteger(z::Complex) = isreal(z) & isinteger(z.re)
iseven(z::Complex) = isreal(z) & iseven(z.re)
isodd(z::Complex) = isreal(z) & isodd(z.re)
isnan(z::Complex) = isnan(z.re) | isnan(z.im)
isinf(z::Complex) = isinf(z.re) | isinf(z.im)
isfinite(z::Complex) = isfinite(z.re) & isfinite(z.im)

const RealOrComplex = Union{Real,Complex}
==(z::Complex, w::Complex) = (z.re == w.re) & (z.im == w.im)
==(z::Complex, x::Real) = isreal(z) & (z.re == x)
==(x::Real, z::Complex) = z == x
isequal(z::Complex, w::RealOrComplex) = isequal(z.re, real(w)) & isequal(z.im, imag(w))
isequal(x::Real, z::Complex) = isequal(z, x)

+(z::Complex) = Complex(+z.re, +z.im)
-(z::Complex) = Complex(-z.re, -z.im)
+(z::Complex, w::Complex) = Complex(z.re + w.re, z.im + w.im)
-(z::Complex, w::Complex) = Complex(z.re - w.re, z.im - w.im)
*(z::Complex, w::Complex) = Complex(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)
+(z::Complex, x::Real) = Complex(z.re + x, z.im)
+(x::Real, z::Complex) = Complex(x + z.re, z.im)
-(z::Complex, x::Real) = Complex(z.re - x, z.im)
-(x::Real, z::Complex) = (re = x - z.re; Complex(re, -oftype(re, z.im)))
*(z::Complex, x::Real) = Complex(z.re * x, z.im * x)
*(x::Real, z::Complex) = Complex(x * z.re, x * z.im)
/(z::Complex, x::Real) = Complex(z.re / x, z.im / x)
/(x::Real, z::Complex) = has_fractions(one(x) * z) ? x // z : x * inv(oftype(float(one(x) * z), z))

has_fractions(z::Complex) = !(z.re isa Union{Integer,AbstractFloat}) && z.re isa Rational
is_narrow(z::Complex{T}) where {T} = T !== Float64 && is_standard_float(T)

function /(z::Complex, w::Complex)
    has_fractions(promote(z, w)[1]) && return z // w
    a, b = tuple_map(float, promote(z, w))
    is_narrow(a) && isfinite(b) || return smith_quotient(a, b)
    x, y = ComplexF64(a), ComplexF64(b) # where no square overflows
    oftype(a, x * conj(y) / abs2(y))
end

# Whole numbers need no scaling.
function /(z::Complex{<:Integer}, w::Complex{<:Integer})
    a, b, c, d = tuple_map(float, (z.re, z.im, w.re, w.im))
    abs(c) <= abs(d) ? Complex(a * (c / d) + b, b * (c / d) - a) / (d + c * (c / d)) :
        Complex(a + b * (d / c), b - a * (d / c)) / (c + d * (d / c))
end

# Smith's method divides by the larger part first, so that no square overflows.
function smith_quotient(z, w)
    isinf(w) && isfinite(z) &&
        return Complex(zero(z.re) * sign(z.re) * sign(w.re), -zero(z.re) * sign(z.im) * sign(w.im))
    above, below = safe_scale(z), safe_scale(w)
    a, b, c, d = z.re * above, z.im * above, w.re * below, w.im * below
    quotient = abs(d) <= abs(c) ? Complex(smith_part(a, b, c, d), smith_part(b, -a, c, d)) :
        Complex(smith_part(b, a, d, c), -smith_part(a, -b, d, c))
    quotient * (below / above)
end

# A power of two that takes `z` away from overflow and underflow.
function safe_scale(z::Complex{T}) where {T}
    size = max(abs(z.re), abs(z.im))
    size >= floatmax(T) / 2 ? T(0.5) : size <= 2 * floatmin(T) / eps(T) ? 2 / eps(T)^2 : one(T)
end

# The real part of `(a + b*im) / (c + d*im)`, in an order that survives a product's underflow.
function smith_part(a, b, c, d)
    ratio = d / c
    factor = inv(c + d * ratio)
    iszero(ratio) && return (a + d * (b / c)) * factor
    iszero(b * ratio) ? a * factor + b * factor * ratio : (a + b * ratio) * factor
end

function inv(z::Complex)
    has_fractions(z) && return 1 // z
    c, d = float(z.re), float(z.im)
    isinf(z) && return Complex(copysign(zero(c), c), flipsign(-zero(d), d))
    is_narrow(z) && return oftype(z, inv(ComplexF64(z)))
    small, large = z.re isa Integer ? (d, c) : minmax(abs(c), abs(d))
    1.06e-154 < max(abs(c), abs(d)) < 9.48e153 &&
        return Complex(c, -d) / muladd(large, large, small * small)
    w = Complex(one(c)) / z
    Complex(copysign(w.re, c), copysign(w.im, -d))
end

function sqrt(number::Complex)
    x, y = float(number.re), float(number.im)
    iszero(x) & iszero(y) && return Complex(zero(x), y)
    isinf(y) && return Complex(abs(y), y)
    larger = max(abs(x), abs(y))
    scale =
        oftype(x, larger > floatmax(x) / 4 ? 0.5 : larger < floatmin(x) * 4 ? 4294967296.0 : 1.0)
    a, b = x * scale * scale, y * scale * scale
    square = a * a + b * b
    size = floatmin(x) / eps(typeof(x)) < square < Inf ? sqrt(square) : hypot(a, b)
    root = sqrt((abs(a) + size) / 2) / scale
    other = abs(y) / root / 2
    x >= 0 ? Complex(root, copysign(other, y)) : Complex(other, copysign(root, y))
end

function exp(z::Complex)
    size, y = exp(z.re), float(z.im)
    iszero(y) ? Complex(size, y) : isfinite(y) ? Complex(size * cos(y), size * sin(y)) :
        iszero(size) ? Complex(size, size) : Complex(size + y * 0, y * 0)
end
function log(number::Complex)
    z = float(number)
    small, large = minmax(abs(z.re), abs(z.im))
    Complex(0.7 < large < 1.25 ? log1p((large - 1) * (large + 1) + small * small) / 2 : log(abs(z)),
            angle(z))
end
log2(z::Complex) = (w = log(z); w / log(oftype(w.re, 2)))
log10(z::Complex) = (w = log(z); w / log(oftype(w.re, 10)))

function ^(base::Complex, exponent::Complex)
    z, p = tuple_map(float, promote(base, exponent))
    isreal(p) || return iszero(z) && p.re > 0 ? zero(z) : exp(p * log(z))
    isinteger(p.re) && abs(p.re) < 2e9 && return power_by_squaring(z, Int(p.re))
    iszero(z) && return p.re > 0 ? zero(z) : oftype(z, Complex(NaN, NaN))
    isfinite(p.re) || return abs(z)^p.re == 0 ? zero(z) : oftype(z, Complex(NaN, NaN))
    size = abs(z)^p.re
    isreal(z) && z.re > 0 && return Complex(size, p.re * z.im)
    isreal(z) && z.re < 0 ? size * cispi(flipsign(p.re, z.im)) : size * cis(p.re * angle(z))
end
function ^(z::Complex, n::Integer)
    n >= 0 || !(z.re isa Integer) ||
        throw(DomainError(n, "a complex integer has no negative power; make the base a float"))
    power_by_squaring(+z, n)
end

# An exact zero stays one, even against a factor that has overflowed.
scaled_part(a, b) = iszero(a) ? flipsign(a, b) : iszero(b) ? flipsign(b, a) : a * b
finite_sincos(x) = isinf(x) ? (oftype(x, NaN), oftype(x, NaN)) : sincos(x)
function sin(z::Complex)
    s, c = finite_sincos(z.re)
    Complex(scaled_part(s, cosh(z.im)), isnan(c) & isinf(z.im) ? z.im : scaled_part(c, sinh(z.im)))
end
function cos(z::Complex)
    s, c = finite_sincos(z.re)
    Complex(isnan(c) & isinf(z.im) ? abs(z.im) : c * cosh(z.im), -scaled_part(s, sinh(z.im)))
end
sinh(z::Complex) = (w = sin(Complex(z.im, z.re)); Complex(w.im, w.re))
cosh(z::Complex) = cos(Complex(float(z.im), -float(z.re)))
sinpi(z::Complex) = Complex(sinpi(z.re) * cosh(π * z.im), cospi(z.re) * sinh(π * z.im))
cospi(z::Complex) = Complex(cospi(z.re) * cosh(π * z.im), -sinpi(z.re) * sinh(π * z.im))
deg2rad(z::Complex) = Complex(deg2rad(z.re), deg2rad(z.im))
rad2deg(z::Complex) = Complex(rad2deg(z.re), rad2deg(z.im))
sind(z::Complex) = sin(deg2rad(z))
cosd(z::Complex) = cos(deg2rad(z))
sinc(z::Complex) = iszero(z) ? one(float(z)) : sinpi(z) / (π * z)
tan(z::Complex) = turned(tanh, z)

# f(im * z) / im
turned(f, z) = (w = f(Complex(-float(z.im), float(z.re))); Complex(w.im, -w.re))

# Kahan's form, which does not overflow on the way.
function tanh(number::Complex)
    z = float(number)
    isnan(z.re) & iszero(z.im) && return z
    (abs(z.re) > 40) & !isfinite(z.im) && return Complex(sign(z.re), copysign(zero(z.im), z.im))
    abs(z.re) > 40 && return Complex(sign(z.re), 2 * sin(2 * z.im) * exp(-2 * abs(z.re)))
    t, s = tan(z.im), sinh(z.re)
    stretch = 1 + t * t
    Complex(stretch * sqrt(1 + s * s) * s, t) / (1 + stretch * s * s)
end

function expm1(z::Complex)
    iszero(z.im) && return Complex(expm1(z.re), z.im)
    isfinite(z) || return exp(z) - 1
    Complex(expm1(z.re) * cos(z.im) - 2 * sin(z.im / 2)^2, exp(z.re) * sin(z.im))
end
exp2(z::Complex) = exp2(z.re) * cis(z.im * log(oftype(float(z.im), 2)))
exp10(z::Complex) = exp10(z.re) * cis(z.im * log(oftype(float(z.im), 10)))
function log1p(z::Complex)
    abs(z) < 0.5 ? Complex(log1p(z.re * (2 + z.re) + z.im * z.im) / 2, angle(1 + z)) : log(1 + z)
end

# The inverse functions take Kahan's forms, in which the sign of a zero picks the side of a cut.
function asin(z::Complex)
    isinf(z) && return Complex(atan(z.re, abs(z.im)), copysign(oftype(float(z.im), Inf), z.im))
    iszero(z.re) & isnan(z.im) && return float(z)
    below, above = sqrt(1 - float(z)), sqrt(1 + float(z))
    Complex(atan(z.re, real(below * above)), asinh(imag(conj(below) * above)))
end
function acos(z::Complex)
    isinf(z) && return Complex(atan(abs(z.im), z.re), -copysign(oftype(float(z.im), Inf), z.im))
    iszero(z.re) & isnan(z.im) && return Complex(acos(z.re), z.im)
    below, above = sqrt(1 - float(z)), sqrt(1 + float(z))
    Complex(2 * atan(below.re, above.re), asinh(imag(conj(above) * below)))
end
function acosh(z::Complex)
    isinf(z) && return Complex(oftype(float(z.re), Inf), angle(z))
    below, above = sqrt(float(z) - 1), sqrt(float(z) + 1)
    Complex(asinh(real(conj(below) * above)), 2 * atan(below.im, above.re))
end
function atanh(number::Complex)
    x, y = abs(float(number.re)), float(number.im)
    iszero(x) & isnan(y) && return float(number)
    if isinf(number) | (max(x, abs(y)) > inv(eps(typeof(x)))) # where the squares could overflow
        quarter_turn = isnan(y) ? y : copysign(oftype(y, π) / 2, y)
        return Complex(copysign(real(inv(float(number))), number.re), quarter_turn)
    end
    re = log1p(4 * x / ((1 - x)^2 + y * y)) / 4
    Complex(copysign(re, number.re), atan(2 * y, (1 - x) * (1 + x) - y * y) / 2)
end
asinh(z::Complex) = turned(asin, z)
atan(z::Complex) = turned(atanh, z)

function show(io::IO, z::Complex)
    z isa Complex{Bool} &&
        return print(io, z === im ? "im" : string("Complex(", z.re, ",", z.im, ")"))
    negative = signbit(z.im) && !isnan(z.im)
    imaginary = text_written(show, io, negative && z.im isa AbstractFloat ? -z.im : z.im)
    show(io, z.re)
    print(io, is_compact(io) ? (negative ? "-" : "+") : (negative ? " - " : " + "),
          lstrip(imaginary, '-'))
    print(io, z.im isa Union{Integer,AbstractFloat} && isfinite(z.im) ? "im" : "*im")
end
