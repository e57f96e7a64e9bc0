# What holds for every number, whatever its type. A number is also a collection of one item.

export zero, one, oneunit, iszero, isone, isinteger, isreal, isnan, isinf, isfinite, abs, abs2,
    sign, signbit, copysign, flipsign, inv, muladd, fma, float, widen, evalpoly, isapprox, ≈, ≉

"`zero(x)` is the zero of a number's type, of a type, or an array of zeros like `x`."
zero(x::Number) = zero(typeof(x))
zero(::Type{T}) where {T<:Number} = convert(T, 0)
"`one(x)` is what leaves a product unchanged: 1 in the type of `x`, or an identity matrix."
one(x::Number) = one(typeof(x))
one(::Type{T}) where {T<:Number} = convert(T, 1)
"`oneunit(x)` is `one(x)`, converted to the type of `x`."
oneunit(x) = oftype(x, one(x))
oneunit(T::Type) = convert(T, one(T))
"`iszero(x)` tells whether `x` equals `zero(x)`."
iszero(x) = x == zero(x)
"`isone(x)` tells whether `x` equals `one(x)`."
isone(x) = x == one(x)
"`isinteger(x)` tells whether `x` is a whole number."
isinteger(::Integer) = true
"`isreal(x)` tells whether `x` has no imaginary part."
isreal(::Real) = true
"`isnan(x)` tells whether `x` is not a number."
isnan(x::Number) = x != x
"`isfinite(x)` tells whether `x` is neither infinite nor `NaN`."
isfinite(x::Number) = x isa Integer || iszero(x - x)
"`isinf(x)` tells whether `x` is infinite."
isinf(x::Number) = !isnan(x) & !isfinite(x)

(::Type{T})(x) where {T<:Number} = x isa T ? x : throw(MethodError(T, (x,)))

+(x::Number) = x
*(x::Number) = x
"`abs(x)` is the magnitude of `x`. The most negative integer is its own."
abs(x::Real) = ifelse(signbit(x), -x, x)
"`abs2(x)` is the square of the magnitude of `x`."
abs2(x::Real) = x * x
abs2(x::Number) = abs(x)^2
"`signbit(x)` tells whether `x` is negative, as `-0.0` is."
signbit(x::Real) = x < zero(x)
"`sign(x)` is -1 or 1 in the type of `x`. A zero or a `NaN` stays as it is."
sign(x::Real) = ifelse(x < zero(x), oftype(x, -1), ifelse(x > zero(x), one(x), x))
"`copysign(x, y)` is the magnitude of `x` with the sign of `y`."
copysign(x::Real, y::Real) = ifelse(signbit(x) != signbit(y), -x, +x)
"`flipsign(x, y)` is `-x` if `y` is negative, and else `x`."
flipsign(x::Real, y::Real) = ifelse(signbit(y), -x, +x)
"`inv(x)` is the reciprocal of a number, or the inverse of a square matrix."
inv(x::Number) = one(x) / x

"`muladd(a, b, c)` is `a * b + c`. For floats it always rounds once, as `fma` does."
muladd(a, b, c) = a * b + c
muladd(a::MachineReal, b::MachineReal, c::MachineReal) = fused(promote(a, b, c)...)
muladd(a::Float16, b::Float16, c::Float16) = fused(a, b, c)
"`fma(a, b, c)` is `a * b + c`, rounded once."
fma(a::Real, b::Real, c::Real) = fused(promote(a, b, c)...)
fused(a, b, c) = a isa IEEEFloat ? fma_float(a, b, c) : a * b + c

"`float(x)` converts a number, a type or an array to floating point."
float(x::Number) = AbstractFloat(x)
float(::Type{T}) where {T<:Number} = typeof(float(zero(T)))

"`widen(x)` converts a number or a type to the type of twice the width."
widen(x::Number) = convert(widen(typeof(x)), x)
function widen(::Type{T}) where {T<:MachineReal}
    T === Float64 && refuse("a float wider than 64 bits")
    T === Float32 ? Float64 : T === Bool ? Int : integer_type(2 * type_size(T), T <: Signed)
end

"""
`evalpoly(x, coefficients)` evaluates a polynomial by Horner's rule. The constant term comes first.
"""
function evalpoly(x, coefficients::Tuple)
    tuple_fold((total, c) -> muladd(x, total, c), last(coefficients), reverse(front(coefficients)))
end
function evalpoly(x, coefficients::AbstractVector)
    require_one_based_indexing(coefficients)
    total = coefficients[end]
    for i in length(coefficients)-1:-1:1
        total = muladd(x, total, coefficients[i])
    end
    total
end

"""
`isapprox(a, b; rtol, atol, nans)` tells whether `a` and `b` agree to about half their digits, or as
given.
"""
function isapprox(a::Number, b::Number;
                  atol = 0, rtol = default_tolerance(typeof(a), typeof(b), atol), nans = false,
                  norm = abs)
    a isa Integer && b isa Integer && iszero(rtol) && atol < 1 && return a == b
    isfinite(a) & isfinite(b) || return (a == b) | (nans & isnan(a) & isnan(b))
    distance = a isa Integer && b isa Integer ? norm(float(a) - float(b)) : norm(a - b)
    (a == b) | (distance <= max(atol, rtol * max(norm(a), norm(b))))
end
isapprox(b; options...) = a -> isapprox(a, b; options...)
"Another name for `isapprox`."
const ≈ = isapprox
"`a ≉ b` is `!(a ≈ b)`."
≉(a, b; options...) = !isapprox(a, b; options...)

function default_tolerance(A, B, atol)
    tolerance = max(half_precision(real(A)), half_precision(real(B)))
    atol > 0 ? zero(tolerance) : tolerance
end
half_precision(T) = T <: AbstractFloat ? sqrt(eps(T)) : 0

size(::Number) = ()
size(x::Number, dimension::Integer) = dimension >= 1 ? 1 : throw(BoundsError((), (dimension,)))
axes(::Number) = ()
ndims(::Number) = 0
ndims(::Type{<:Number}) = 0
length(::Number) = 1
keys(::Number) = OneTo(1)
map(f, x::Number) = f(x)
eltype(::Type{T}) where {T<:Number} = T
iterate(x::Union{Number,AbstractChar}, done = false) = done ? nothing : (x, true)
getindex(x::Number) = x
getindex(x::Number, I::Integer...) = all(isone, I) ? x : throw(BoundsError(x, I))
get(x::Number, i::Integer, default) = isone(i) ? x : default
copy(x::Number) = x
