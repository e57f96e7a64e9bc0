# Float32 and Float64: arithmetic, exact comparison with integers, and their bits.

export Inf, Inf32, Inf64, NaN, NaN32, NaN64, eps, floatmax, floatmin, maxintfloat, nextfloat,
    prevfloat, exponent, significand, frexp, ldexp, modf, issubnormal, precision,
    get_zero_subnormals, set_zero_subnormals

"Positive infinity, as a `Float64`."
const Inf = cast_bits(Float64, 0x7ff0000000000000)
"Another name for `Inf`."
const Inf64 = Inf
"Positive infinity, as a `Float32`."
const Inf32 = cast_bits(Float32, 0x7f800000)
"The `Float64` that is not a number. It equals nothing, not even itself."
const NaN = cast_bits(Float64, 0x7ff8000000000000)
"Another name for `NaN`."
const NaN64 = NaN
"The `Float32` that is not a number."
const NaN32 = cast_bits(Float32, 0x7fc00000)

Float64(x::MachineReal) = cast_number(Float64, x)
Float32(x::MachineReal) = cast_number(Float32, x)
AbstractFloat(x::MachineInteger) = cast_number(Float64, x)
float(x::AbstractFloat) = x
float(x::MachineInteger) = cast_number(Float64, x)

+(a::T, b::T) where {T<:IEEEFloat} = add_float(a, b)
-(a::T, b::T) where {T<:IEEEFloat} = sub_float(a, b)
*(a::T, b::T) where {T<:IEEEFloat} = mul_float(a, b)
/(a::T, b::T) where {T<:IEEEFloat} = div_float(a, b)
-(a::IEEEFloat) = neg_float(a)
==(a::T, b::T) where {T<:IEEEFloat} = eq_float(a, b)
<(a::T, b::T) where {T<:IEEEFloat} = lt_float(a, b)
<=(a::T, b::T) where {T<:IEEEFloat} = le_float(a, b)

# Promotion would give the same, but `2x + 1` is common enough to spare the interpreter its steps.
+(a::IEEEFloat, b::BitInteger) = add_float(a, cast_number(typeof(a), b))
+(a::BitInteger, b::IEEEFloat) = add_float(cast_number(typeof(b), a), b)
-(a::IEEEFloat, b::BitInteger) = sub_float(a, cast_number(typeof(a), b))
-(a::BitInteger, b::IEEEFloat) = sub_float(cast_number(typeof(b), a), b)
*(a::IEEEFloat, b::BitInteger) = mul_float(a, cast_number(typeof(a), b))
*(a::BitInteger, b::IEEEFloat) = mul_float(cast_number(typeof(b), a), b)
/(a::IEEEFloat, b::BitInteger) = div_float(a, cast_number(typeof(a), b))
/(a::BitInteger, b::IEEEFloat) = div_float(cast_number(typeof(b), a), b)

# `false` is a strong zero: it wipes out a NaN, and adding it keeps -0.0.
*(a::Bool, b::IEEEFloat) = select_value(a, b, copysign_float(zero(b), b))
*(a::IEEEFloat, b::Bool) = b * a
+(a::Bool, b::IEEEFloat) = select_value(a, add_float(one(b), b), b)
+(a::IEEEFloat, b::Bool) = b + a

# Whether the float nearest to the integer `n` lies above it, or below it.
function rounds_up(nearest, n::T) where {T}
    eq_float(nearest, cast_number(typeof(nearest), typemax(T))) && !holds_exactly(nearest, T) ||
        lt_int(n, cast_number(T, nearest))
end
rounds_down(nearest, n::T) where {T} = !rounds_up(nearest, n) && lt_int(cast_number(T, nearest), n)
holds_exactly(x, T) = lt_int(type_size(T), type_size(typeof(x)))

# The greatest float that is at most `n`, and the least that is at least `n`. They depend on the
# integer alone, so a loop that compares with one integer is left with one comparison.
function float_floor(T, n)
    nearest = cast_number(T, n)
    rounds_up(nearest, n) ? neighbour(nearest, signbit(n)) : nearest
end
function float_ceiling(T, n)
    nearest = cast_number(T, n)
    rounds_down(nearest, n) ? neighbour(nearest, !signbit(n)) : nearest
end
function neighbour(x, is_farther_from_zero)
    bits = signed_bits(x)
    cast_bits(typeof(x), add_int(bits, select_value(is_farther_from_zero, one(bits), -one(bits))))
end

function ==(x::IEEEFloat, n::BitInteger)
    nearest = cast_number(typeof(x), n)
    rounds_up(nearest, n) || rounds_down(nearest, n) ? false : eq_float(x, nearest)
end
==(n::BitInteger, x::IEEEFloat) = x == n
<(x::IEEEFloat, n::BitInteger) = lt_float(x, float_ceiling(typeof(x), n))
<=(x::IEEEFloat, n::BitInteger) = le_float(x, float_floor(typeof(x), n))
<(n::BitInteger, x::IEEEFloat) = lt_float(float_floor(typeof(x), n), x)
<=(n::BitInteger, x::IEEEFloat) = le_float(float_ceiling(typeof(x), n), x)

signed_bits(x::Float64) = cast_bits(Int64, x)
signed_bits(x::Float32) = cast_bits(Int32, x)
from_bits(T, bits) = cast_bits(T, bits)

# Whether `T` is Float16, Float32 or Float64. Asking about the last two does not load the first.
is_standard_float(T) = T <: IEEEFloat || T <: AbstractFloat && T === Float16

# An integer that sorts as `x` does, with -0.0 just below 0.0. The map is its own inverse.
flip_negative(bits) = select_value(signbit(bits), xor_int(bits, typemax(typeof(bits))), bits)
sort_key(x::IEEEFloat) = flip_negative(signed_bits(x))

isless(a::T, b::T) where {T<:IEEEFloat} = !isnan(a) & (isnan(b) | lt_int(sort_key(a), sort_key(b)))
isless(a::MachineInteger, b::MachineInteger) = a < b
isequal(a::MachineReal, b::MachineReal) = is_same_float(a, b)

# For two reals of which one is a float, and so may be NaN or -0.0.
has_float(a, b) = a isa AbstractFloat && b isa Real || a isa Real && b isa AbstractFloat
is_earlier_float(a, b) = (a < b) | (!isnan(a) & (isnan(b) | (signbit(a) & !signbit(b))))
is_same_float(a, b) = (isnan(a) & isnan(b)) | ((a == b) & (signbit(a) == signbit(b)))

# The sign of the difference also orders the two zeros.
function min(a::T, b::T) where {T<:IEEEFloat}
    difference = sub_float(a, b)
    select_value(isnan(a) | isnan(b), difference, select_value(signbit(difference), a, b))
end
function max(a::T, b::T) where {T<:IEEEFloat}
    difference = sub_float(a, b)
    select_value(isnan(a) | isnan(b), difference, select_value(signbit(difference), b, a))
end

abs(x::IEEEFloat) = abs_float(x)
signbit(x::IEEEFloat) = signbit(signed_bits(x))
copysign(x::T, y::T) where {T<:IEEEFloat} = copysign_float(x, y)
isnan(x::IEEEFloat) = not_int(eq_float(x, x))
isinf(x::IEEEFloat) = eq_float(abs_float(x), cast_number(typeof(x), Inf))
isfinite(x::IEEEFloat) = lt_float(abs_float(x), cast_number(typeof(x), Inf))
isinteger(x::IEEEFloat) = iszero(x - trunc_float(x))
muladd(a::T, b::T, c::T) where {T<:IEEEFloat} = fma_float(a, b, c)

typemin(::Type{T}) where {T<:IEEEFloat} = cast_number(T, -Inf)
typemax(::Type{T}) where {T<:IEEEFloat} = cast_number(T, Inf)

"`precision(T)` counts the bits in the significand of a float type."
precision(::Type{T}) where {T<:IEEEFloat} = T === Float64 ? 53 : 24
precision(x::AbstractFloat) = precision(typeof(x))
"`floatmax(T)` is the largest finite value of a float type."
floatmax(::Type{T}) where {T<:IEEEFloat} = T === Float64 ? 1.7976931348623157e308 : 3.4028235f38
floatmax(x::AbstractFloat = 1.0) = floatmax(typeof(x))
"`floatmin(T)` is the smallest positive value of a float type that has full precision."
floatmin(::Type{T}) where {T<:IEEEFloat} = T === Float64 ? 2.2250738585072014e-308 : 1.1754944f-38
floatmin(x::AbstractFloat = 1.0) = floatmin(typeof(x))
"`maxintfloat(T)` is the value up to which a float type holds every integer."
maxintfloat(::Type{T}) where {T<:AbstractFloat} = T(1 << precision(T))
maxintfloat(::Type{T}, ::Type{S}) where {T<:AbstractFloat,S<:Integer} =
    min(maxintfloat(T), T(typemax(S)))
maxintfloat(x::AbstractFloat = 1.0) = maxintfloat(typeof(x))
"`issubnormal(x)` tells whether `x` is nearer to zero than `floatmin`, yet not zero."
issubnormal(x::AbstractFloat) = !iszero(x) & (abs(x) < floatmin(x))

"`get_zero_subnormals()` is `false`: arithmetic always keeps subnormal numbers."
get_zero_subnormals() = false
"`set_zero_subnormals(yes)` tells whether that is now so, which it is only for `false`."
set_zero_subnormals(yes::Bool) = !yes

"`eps(T)` is the gap between 1 and the next float. `eps(x)` is the gap at `x`."
eps(::Type{T}) where {T<:IEEEFloat} = T === Float64 ? 2.220446049250313e-16 : 1.1920929f-7
eps() = eps(Float64)
function eps(x::T) where {T<:AbstractFloat}
    bits = signed_bits(x)
    isfinite(x) ? abs(x - from_bits(T, xor(bits, one(bits)))) : T(NaN)
end

"`nextfloat(x, n = 1)` is the float `n` steps above `x`."
function nextfloat(x::T, n::Integer = 1) where {T<:AbstractFloat}
    (isnan(x) | iszero(n)) && return x
    limit = Int(signed_bits(T(Inf)))
    position = flipsign(Int(signed_bits(abs(x))), x)
    room = unsigned(n > 0 ? limit - position : limit + position)
    moved = magnitude(n) >= room ? flipsign(limit, n) : position + Int(n)
    copysign(from_bits(T, abs(moved) % typeof(signed_bits(x))), moved == 0 ? x : T(moved))
end

"`prevfloat(x, n = 1)` is the float `n` steps below `x`."
prevfloat(x::AbstractFloat, n::Integer = 1) = -nextfloat(-x, n)

"`exponent(x)` is the power of two at or just below the magnitude of `x`."
function exponent(x::Real)
    isfinite(x) & !iszero(x) ||
        throw(DomainError(x, "only a finite number other than zero has an exponent"))
    bits = signed_bits(abs(Float64(x)))
    bits >> 52 == 0 ? -1011 - leading_zeros(bits) : (bits >> 52) - 1023
end
function exponent(n::Integer)
    iszero(n) ? throw(DomainError(n, "zero has no exponent")) : top_set_bit(magnitude(n)) - 1
end
exponent_max(::Type{T}) where {T<:AbstractFloat} = exponent(floatmax(T))

"`ldexp(x, n)` is `x * 2^n`."
function ldexp(x::Float64, n::Integer)
    isfinite(x) & !iszero(x) || return x
    own = exponent(x)
    target = clamp(own + Int(clamp(n, -4000, 4000)), -1080, 1030)
    scale_in_halves(scale_in_halves(x, -own), target)
end
ldexp(x::Float32, n::Integer) = Float32(ldexp(Float64(x), n))
power_of_two(n::Int) = cast_bits(Float64, (n + 1023) << 52)
scale_in_halves(x, n) = x * power_of_two(n >> 1) * power_of_two(n - (n >> 1))

"`significand(x)` is `x` scaled by a power of two to a magnitude from 1 up to 2."
significand(x::AbstractFloat) = isfinite(x) & !iszero(x) ? ldexp(x, -exponent(x)) : x
"`frexp(x)` is `(m, n)` with `x == m * 2^n` and a magnitude of `m` from 0.5 up to 1."
frexp(x::AbstractFloat) = isfinite(x) & !iszero(x) ? (significand(x) / 2, exponent(x) + 1) : (x, 0)
"`modf(x)` is the fractional part of `x` and its whole part, both with its sign."
modf(x::Real) = (isinf(x) ? copysign(zero(x), x) : copysign(x - trunc(x), x), trunc(x))
