# Exact fractions. Arithmetic cancels what it can first, and raises if the rest overflows.

export Rational, //, numerator, denominator

"""
`Rational{T}` is a fraction in lowest terms, written `3//4`. Its field `den` is never negative, and
is zero for the two infinities.
"""
struct Rational{T<:Integer} <: Real
    num::T
    den::T
    function Rational{T}(numerator::Integer, denominator::Integer) where {T}
        iszero(numerator) & iszero(denominator) && throw(ArgumentError("0//0 is not a number"))
        T <: Signed && return with_sign_above(tuple_map(T, cancelled(numerator, denominator))...)
        iszero(numerator) || signbit(numerator) == signbit(denominator) ||
            throw(InexactError(:Rational, Rational{T}, numerator // denominator))
        num, den = cancelled(magnitude(numerator), magnitude(denominator))
        new{T}(num, den)
    end
end
Rational(numerator::Integer, denominator::Integer) =
    Rational{promote_typeof(numerator, denominator)}(promote(numerator, denominator)...)
Rational(x::Union{Integer,Rational}) = fraction(numerator(x), denominator(x))
Rational(x::IEEEFloat) = Rational{Int}(x)
Rational{T}(x::Union{Integer,Rational}) where {T} = fraction(T(numerator(x)), T(denominator(x)))
(::Type{R})(z::Complex) where {R<:Rational} = R(real_value(R, z))
function Rational{T}(x::AbstractFloat) where {T}
    nearest = rationalize(T, x; tol = 0)
    oftype(x, nearest) == x ? nearest : throw(InexactError(:Rational, Rational{T}, x))
end

const Exact = Union{Integer,Rational}
const OtherReal = Union{Integer,AbstractFloat,Irrational}

# For terms that share no factor.
fraction(a, b) = ((num, den) = promote(a, b); new_struct(Rational{typeof(num)}, num, den))
with_sign_above(a, b) = signbit(b) ? fraction(checked_neg(a), checked_neg(b)) : fraction(a, b)

# Both, divided by what they share.
function cancelled(a::Integer, b::Integer)
    shared = gcd(magnitude(a), magnitude(b))
    (oftype(a, div(a, shared)), oftype(b, div(b, shared)))
end
cancelled_as_one_type(a, b) = cancelled(promote(a, b)...)

"`numerator(x)` is the upper term of a fraction."
numerator(x::Rational) = x.num
numerator(x::Union{Integer,Complex{<:Integer}}) = x
numerator(z::Complex{<:Rational}) = Complex(tuple_map(numerator, reim(z * denominator(z)))...)
"`denominator(x)` is the lower term of a fraction."
denominator(x::Rational) = x.den
denominator(x::Union{Integer,Complex{<:Integer}}) = one(x)
denominator(z::Complex{<:Rational}) = lcm(z.re.den, z.im.den)

"`a // b` divides exactly, and gives a `Rational`."
//(a::Integer, b::Integer) = Rational(a, b)
//(a::Exact, b::Exact) = with_sign_above(quotient_terms(a, b)...)
//(z::Complex, x::Real) = Complex(z.re // x, z.im // x)
//(x::Number, z::Complex) = x * conj(z) // abs2(z)
//(A::AbstractArray, x::Number) = A .// x

function quotient_terms(a, b)
    above, below = cancelled_as_one_type(numerator(a), numerator(b))
    under, over = cancelled_as_one_type(denominator(a), denominator(b))
    (checked_mul(above, over), checked_mul(below, under))
end

function (::Type{F})(x::Rational{T}) where {F<:AbstractFloat,T}
    F === AbstractFloat && return Float64(x)
    Wide = sizeof(T) > 8 ? Float64 : sizeof(T) > 1 ? promote_type(F, Float32) : F
    F(Wide(x.num) / Wide(x.den))
end
to_integer(T, x::Rational) = isinteger(x) ? T(x.num) : throw(InexactError(type_name(T), T, x))
Integer(x::Rational) = to_integer(Integer, x)

function promote_rule(::Type{Rational{T}}, ::Type{S}) where {T,S<:Union{Integer,AbstractFloat}}
    S <: Integer ? Rational{promote_type(T, S)} : promote_type(T, S)
end
promote_rule(::Type{Rational{T}}, ::Type{Rational{S}}) where {T,S} = Rational{promote_type(T, S)}
widen(::Type{Rational{T}}) where {T} = Rational{widen(T)}
typemax(::Type{Rational{T}}) where {T} = fraction(one(T), zero(T))
typemin(::Type{Rational{T}}) where {T} = T <: Signed ? -typemax(Rational{T}) : zero(Rational{T})

iszero(x::Rational) = iszero(x.num)
isinteger(x::Rational) = isone(x.den)
isfinite(x::Rational) = !iszero(x.den)
isnan(::Rational) = false
ispow2(x::Rational) = ispow2(x.num) & ispow2(x.den)
signbit(x::Rational) = signbit(x.num)
sign(x::Rational) = oftype(x, sign(x.num))
abs(x::Rational) = fraction(checked_abs(x.num), x.den)
flipsign(x::Rational, y::Real) = signbit(y) ? -x : x
copysign(x::Rational, y::Real) = signbit(x) == signbit(y) ? x : -x
inv(x::Rational) = with_sign_above(x.den, x.num)
+(x::Rational) = fraction(+x.num, x.den)
-(x::Rational) = fraction(checked_neg(x.num), x.den)

# `op` of the numerators over the least common denominator.
function over_common(op, a, b)
    (a isa Integer) | (b isa Integer) ||
        return over_common(op, a, b, cancelled_as_one_type(a.den, b.den))
    over_common(op, a, b, (denominator(a), denominator(b)))
end
function over_common(op, a, b, (left, right))
    Rational(op(checked_mul(numerator(a), right), checked_mul(numerator(b), left)),
             checked_mul(denominator(a), right))
end

function fraction_product(a, b)
    left, under = cancelled_as_one_type(numerator(a), denominator(b))
    right, below = cancelled_as_one_type(numerator(b), denominator(a))
    fraction(checked_mul(left, right), checked_mul(below, under))
end

+(a::Rational, b::Exact) = isinf(a) && a == b ? promote(a, b)[1] : over_common(checked_add, a, b)
+(a::Integer, b::Rational) = b + a
-(a::Rational, b::Exact) =
    isinf(a) && isinf(b) && a != b ? promote(a, b)[1] : over_common(checked_sub, a, b)
-(a::Integer, b::Rational) = over_common(checked_sub, a, b)
*(a::Rational, b::Exact) = fraction_product(a, b)
*(a::Integer, b::Rational) = fraction_product(a, b)
/(a::Rational, b::Exact) = a // b
/(a::Integer, b::Rational) = a // b
rem(a::Rational, b::Exact) = over_common(rem, a, b)
rem(a::Integer, b::Rational) = over_common(rem, a, b)
mod(a::Rational, b::Exact) = over_common(mod, a, b)
mod(a::Integer, b::Rational) = over_common(mod, a, b)
div(a::Rational, b::Exact) = div(quotient_terms(a, b)...)
div(a::Integer, b::Rational) = div(quotient_terms(a, b)...)
div(a::Rational, b::Exact, mode::RoundingMode) = div(quotient_terms(a, b)..., mode)
div(a::Integer, b::Rational, mode::RoundingMode) = div(quotient_terms(a, b)..., mode)
fld(a::Rational, b::Exact) = div(a, b, RoundDown)
fld(a::Integer, b::Rational) = div(a, b, RoundDown)
cld(a::Rational, b::Exact) = div(a, b, RoundUp)
cld(a::Integer, b::Rational) = div(a, b, RoundUp)
^(x::Union{Integer,AbstractFloat,Rational,Complex}, p::Rational) =
    x^convert(float(real(typeof(x))), p)

gcd(a::Rational, b::Rational) = fraction(gcd(a.num, b.num), lcm(a.den, b.den))
lcm(a::Rational, b::Rational) = fraction(lcm(a.num, b.num), gcd(a.den, b.den))
function gcdx(a::Rational, b::Rational)
    shared = gcd(a, b)
    iszero(shared) && return (shared, shared.num, shared.num)
    (shared, tail(gcdx(div(a, shared), div(b, shared)))...)
end

round_whole(x::Rational, mode) = isinf(x) ? x : oftype(x, div(x.num, x.den, mode))
round(::Type{T}, x::Rational, mode::RoundingMode = RoundNearest) where {T<:Integer} =
    convert(T, div(x.num, x.den, mode))

# A number that has the sign of `a - b`, or NaN. Where the cross products could overflow, the terms
# of the continued fractions are compared.
function fraction_excess(a::Rational, b::Exact)
    (p, q), (r, s) = (a.num, a.den), (numerator(b), denominator(b))
    (q == s) | (sign(p) != sign(r)) && return cmp(p, r)
    (p, r) isa NTuple{2,MachineInteger} && return cmp(widemul(p, s), widemul(r, q))
    flipsign(compare_ratios(promote(magnitude(p), magnitude(q), magnitude(r), magnitude(s))...), p)
end
function compare_ratios(p, q, r, s)
    iszero(q) | iszero(s) && return iszero(q) - iszero(s)
    div(p, q) == div(r, s) ? compare_ratios(s, rem(r, s), q, rem(p, q)) : cmp(div(p, q), div(r, s))
end

function fraction_excess(a::Rational, b::AbstractFloat)
    x, rough = Float64(b), Float64(a)
    rough == x && (isinf(x) | iszero(x)) && return 0.0
    abs(rough - x) <= 4 * eps(rough) || return rough - x
    Float64(flipsign(compare_binary(magnitude(a.num), magnitude(a.den), abs(x)), x))
end

fraction_excess(a::Rational, b::Irrational) =
    isinf(a) ? Float64(a) : (twice(a.num) / a.den - Twice(float_parts(b)...)).hi

# Compares `p / q` with `x`, by their whole parts and then by one binary digit after another.
function compare_binary(p, q, x::Float64)
    div(p, q) == trunc(x) || return div(p, q) < x ? -1 : 1
    p, x = rem(p, q), x - trunc(x)
    while !iszero(p) & !iszero(x)
        digit = p >= q - p
        digit == (x >= 0.5) || return digit ? 1 : -1
        p, x = digit ? p - (q - p) : p + p, 2x - digit
    end
    iszero(x) - iszero(p)
end

==(a::Rational, b::Exact) = (a.num == numerator(b)) & (a.den == denominator(b))
==(a::Rational, b::Union{AbstractFloat,Irrational}) =
    b isa AbstractFloat && fraction_excess(a, b) == 0
==(a::OtherReal, b::Rational) = b == a
<(a::Rational, b::Union{Rational,OtherReal}) = fraction_excess(a, b) < 0
<(a::OtherReal, b::Rational) = fraction_excess(b, a) > 0
<=(a::Rational, b::Union{Rational,OtherReal}) = fraction_excess(a, b) <= 0
<=(a::OtherReal, b::Rational) = fraction_excess(b, a) >= 0

hash(x::Rational, seed::UInt) = isinteger(x) ? hash(x.num, seed) : hash(Float64(x), seed)
write(io::IO, x::Rational) = write(io, x.num, x.den)
read(io::IO, ::Type{Rational{T}}) where {T} = read(io, T) // read(io, T)

function show(io::IO, x::Rational)
    show(io, x.num)
    isinteger(x) && without_absent(known_type(io)) <: Rational && return
    write_text(io, "//")
    show(io, x.den)
end
aligned_bytes(io, ::Rational, text) =
    (bar = string_find(text, "//", 1); bar == 0 ? sizeof(text) : bar)

function parsed(::Type{Rational{T}}, s::AbstractString, base) where {T}
    texts = split(replace(s, "//" => "/"; count = 1), '/'; limit = 2)
    terms = map(text -> parsed(T, text, base), texts)
    failure = findfirst(term -> term isa Exception, terms)
    failure === nothing ? Rational{T}(terms...) : terms[failure]
end
