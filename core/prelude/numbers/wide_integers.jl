# Int128 and UInt128, as two words in two's complement.

export Int128, UInt128, widemul, @int128_str, @uint128_str

"A signed integer of 128 bits."
struct Int128 <: Signed
    low::UInt64
    high::UInt64
    Int128(x::Number) = to_wide(Int128, x)
end

"An unsigned integer of 128 bits."
struct UInt128 <: Unsigned
    low::UInt64
    high::UInt64
    UInt128(x::Number) = to_wide(UInt128, x)
end

const WideInteger = Union{Int128,UInt128}
const WideType = Union{Type{Int128},Type{UInt128}}
const FixedInteger = Union{MachineInteger,WideInteger}

"`int128\"digits\"` is an `Int128`. A literal that is too large for an `Int64` means this."
macro int128_str(digits)
    parse(Int128, replace(digits, '_' => ""))
end
"""
`uint128"digits"` is a `UInt128`. A literal such as `0x…` that is too large for a `UInt64` means
this.
"""
macro uint128_str(digits)
    parse(UInt128, replace(digits, '_' => ""))
end

from_words(T, low::UInt64, high::UInt64) = new_struct(T, low, high)
low_word(x) = getfield(x, :low)
high_word(x) = getfield(x, :high)
sign_word(x) = neg_int(cast_number(UInt64, signbit(x)))

rem(x::MachineInteger, T::WideType) = from_words(T, cast_number(UInt64, x), sign_word(x))
rem(x::WideInteger, ::Type{T}) where {T<:FixedInteger} =
    T <: WideInteger ? from_words(T, low_word(x), high_word(x)) : cast_number(T, low_word(x))
mod(x::MachineInteger, T::WideType) = x % T
mod(x::WideInteger, ::Type{T}) where {T<:FixedInteger} = x % T

to_wide(T, x) = x isa FixedInteger ? unless_changed(x % T, x) : to_integer(T, x)
to_wide(T, x::IEEEFloat) = unless_changed(unsafe_trunc(T, x), x)
to_integer(T, x::WideInteger) = unless_changed(x % T, x)
unless_changed(y, x) = y == x ? y : throw(InexactError(type_name(typeof(y)), typeof(y), x))
Signed(x::WideInteger) = Int128(x)
Unsigned(x::WideInteger) = UInt128(x)

const WORD_RANGE = 18446744073709551616.0

unsafe_trunc(T::WideType, x::MachineInteger) = x % T
unsafe_trunc(::Type{T}, x::WideInteger) where {T<:Integer} = x % T
function unsafe_trunc(T::WideType, x::IEEEFloat)
    size = abs(Float64(x)) < WORD_RANGE * WORD_RANGE ? abs(Float64(x)) : 0.0
    high = trunc(size / WORD_RANGE)
    low = size - high * WORD_RANGE
    flipsign(from_words(T, cast_number(UInt64, low), cast_number(UInt64, high)), x)
end

# One word holds the leading bits, and its last bit says whether any others are set, so the result
# is rounded only once.
function nearest_float(F, x::WideInteger)
    size = magnitude(x)
    dropped = 64 - leading_zeros(high_word(size))
    leading = low_word(size >> dropped) | !iszero(low_word(size) << (64 - dropped))
    flipsign(cast_number(F, leading) * F(power_of_two(dropped)), x)
end
Float64(x::WideInteger) = nearest_float(Float64, x)
Float32(x::WideInteger) = nearest_float(Float32, x)
AbstractFloat(x::WideInteger) = Float64(x)

promote_rule(A::WideType, ::Type{B}) where {B<:Union{MachineReal,WideInteger}} = higher_rank(A, B)
promote_rule(::WideType, ::Type{Float16}) = Float16
widen(::WideType) = refuse("an integer wider than 128 bits")

"`widemul(a, b)` multiplies in the type of twice the width, where the product cannot overflow."
widemul(a::Number, b::Number) = (a isa Bool) | (b isa Bool) ? a * b : widen(a) * widen(b)
widemul(a::Signed, b::Unsigned) = widen(a) * signed(widen(b))
widemul(a::Unsigned, b::Signed) = widemul(b, a)

signed(x::WideInteger) = x % Int128
signed(::WideType) = Int128
unsigned(x::WideInteger) = x % UInt128
unsigned(::WideType) = UInt128
typemin(T::WideType) = from_words(T, zero(UInt64), T <: Signed ? 0x8000000000000000 : zero(UInt64))
typemax(T::WideType) = ~typemin(T)
zero(x::WideInteger) = 0 % typeof(x)
one(x::WideInteger) = 1 % typeof(x)
iszero(x::WideInteger) = iszero(low_word(x) | high_word(x))
signbit(x::WideInteger) = x isa Signed && signbit(signed(high_word(x)))

# `op` of the words of two integers, once both have wrapped into their common type.
function on_words(op, a, b)
    T = higher_rank(typeof(a), typeof(b))
    x, y = a % T, b % T
    from_words(T, op(low_word(x), high_word(x), low_word(y), high_word(y))...)
end
add_words(a, A, b, B) = (a + b, A + B + (a + b < a))
subtract_words(a, A, b, B) = (a - b, A - B - (a < b))
multiply_words(a, A, b, B) = (a * b, carried_product(a, b) + a * B + A * b)
bitwise(op, a, b) = on_words((x, X, y, Y) -> (op(x, y), op(X, Y)), a, b)

# The upper word of `a * b`, from the products of their halves.
function carried_product(a::UInt64, b::UInt64)
    half = 0x00000000ffffffff
    inner = (a >> 32) * (b & half) + ((a & half) * (b & half)) >> 32
    outer = (a & half) * (b >> 32) + (inner & half)
    (a >> 32) * (b >> 32) + inner >> 32 + outer >> 32
end

+(a::WideInteger, b::FixedInteger) = on_words(add_words, a, b)
+(a::MachineInteger, b::WideInteger) = b + a
-(a::WideInteger, b::FixedInteger) = on_words(subtract_words, a, b)
-(a::MachineInteger, b::WideInteger) = on_words(subtract_words, a, b)
-(a::WideInteger) = zero(a) - a
*(a::WideInteger, b::FixedInteger) = on_words(multiply_words, a, b)
*(a::MachineInteger, b::WideInteger) = b * a
/(a::WideInteger, b::FixedInteger) = Float64(a) / Float64(b)
/(a::MachineInteger, b::WideInteger) = Float64(a) / Float64(b)
(&)(a::WideInteger, b::FixedInteger) = bitwise(&, a, b)
(&)(a::MachineInteger, b::WideInteger) = b & a
(|)(a::WideInteger, b::FixedInteger) = bitwise(|, a, b)
(|)(a::MachineInteger, b::WideInteger) = b | a
xor(a::WideInteger, b::FixedInteger) = bitwise(xor, a, b)
xor(a::MachineInteger, b::WideInteger) = xor(b, a)
~(x::WideInteger) = from_words(typeof(x), ~low_word(x), ~high_word(x))

function div(a::T, b::T) where {T<:WideInteger}
    T <: Signed && (a == typemin(T)) & (b == -1) && throw(DivideError())
    flipsign(flipsign(long_division(magnitude(a), magnitude(b))[1] % T, a), b)
end
rem(a::T, b::T) where {T<:WideInteger} =
    flipsign(long_division(magnitude(a), magnitude(b))[2] % T, a)
mod(a::T, b::T) where {T<:WideInteger} = floored_remainder(a, b)

# Each round takes off a quotient of floats that is made a little too small, and so gains 49 bits.
function long_division(remainder::UInt128, divisor::UInt128)
    iszero(divisor) && throw(DivideError())
    quotient = zero(remainder)
    while remainder >= divisor
        estimate = Float64(remainder) / Float64(divisor) * (1 - power_of_two(-50))
        part = unsafe_trunc(UInt128, max(estimate, 1.0))
        quotient += part
        remainder -= part * divisor
    end
    (quotient, remainder)
end

# A number that has the sign of `a - b`, which itself may overflow or round. It is NaN if `b` is.
function excess(a::FixedInteger, b::FixedInteger)
    x, y = a % UInt128, b % UInt128
    words = ifelse(high_word(x) == high_word(y), cmp(low_word(x), low_word(y)),
                   cmp(high_word(x), high_word(y)))
    ifelse(signbit(a) == signbit(b), words, signbit(b) - signbit(a))
end
function excess(a::WideInteger, b::AbstractFloat)
    nearest = Float64(a)
    nearest == b || return nearest - b
    nearest == Float64(typemax(a)) ? -1.0 : Float64(excess(a, unsafe_trunc(typeof(a), nearest)))
end

==(a::WideInteger, b::Union{FixedInteger,AbstractFloat}) = excess(a, b) == 0
<(a::WideInteger, b::Union{FixedInteger,AbstractFloat}) = excess(a, b) < 0
<=(a::WideInteger, b::Union{FixedInteger,AbstractFloat}) = excess(a, b) <= 0
==(a::Union{MachineInteger,AbstractFloat}, b::WideInteger) = excess(b, a) == 0
<(a::Union{MachineInteger,AbstractFloat}, b::WideInteger) = excess(b, a) > 0
<=(a::Union{MachineInteger,AbstractFloat}, b::WideInteger) = excess(b, a) >= 0

# A word that is shifted by a negative count moves the other way, and by 64 or more is empty.
function shift_left(x::WideInteger, count)
    n = min(count, 0x80) % Int
    from_words(typeof(x), low_word(x) << n, high_word(x) << n | low_word(x) << (n - 64))
end
function shift_right(x::WideInteger, count)
    n = min(count, 0x80) % Int
    high = x isa Signed ? signed(high_word(x)) : high_word(x)
    from_words(typeof(x), low_word(x) >> n | (high >> (n - 64)) % UInt64, (high >> n) % UInt64)
end
<<(x::WideInteger, n::MachineInteger) = signbit(n) ? shift_right(x, magnitude(n)) : shift_left(x, n)
>>(x::WideInteger, n::MachineInteger) = signbit(n) ? shift_left(x, magnitude(n)) : shift_right(x, n)
>>>(x::WideInteger, n::MachineInteger) = (unsigned(x) >> n) % typeof(x)
<<(x::FixedInteger, n::WideInteger) = x << clamp(n, Int)
>>(x::FixedInteger, n::WideInteger) = x >> clamp(n, Int)
>>>(x::FixedInteger, n::WideInteger) = x >>> clamp(n, Int)

bswap(x::WideInteger) = from_words(typeof(x), bswap(high_word(x)), bswap(low_word(x)))
bitreverse(x::WideInteger) =
    from_words(typeof(x), bitreverse(high_word(x)), bitreverse(low_word(x)))
count_ones(x::WideInteger) = count_ones(low_word(x)) + count_ones(high_word(x))
leading_zeros(x::WideInteger) =
    leading_zeros(high_word(x)) + iszero(high_word(x)) * leading_zeros(low_word(x))
trailing_zeros(x::WideInteger) =
    trailing_zeros(low_word(x)) + iszero(low_word(x)) * trailing_zeros(high_word(x))
isodd(x::WideInteger) = isodd(low_word(x))
iseven(x::WideInteger) = iseven(low_word(x))

# Newton's method, from a float's root that is made a little too large.
function isqrt(n::WideInteger)
    root = unsafe_trunc(UInt128, sqrt(n) * (1 + power_of_two(-50))) + 1
    while !iszero(root) && div(unsigned(n), root) < root
        root = (root + div(unsigned(n), root)) >> 1
    end
    root % typeof(n)
end

hash(x::WideInteger, seed::UInt) = hash(Float64(x), x == Float64(x) ? seed : seed + low_word(x))
bitstring(x::WideInteger) = bitstring(high_word(x)) * bitstring(low_word(x))
write(io::IO, x::WideInteger) = write(io, [x])
read(io::IO, T::WideType) = only(read!(io, zeros(T, 1)))
print(io::IO, x::WideInteger) = write_text(io, integer_digits(x, 10, 1))
show(io::IO, x::WideInteger) = write_text(io, number_text(io, x))

# Ten digits fit a word in any base up to 62.
function integer_digits(n::WideInteger, base::Int, width::Int)
    signbit(n) && return "-" * integer_digits(magnitude(n), base, width)
    iszero(high_word(n)) | !(2 <= base <= 62) && return integer_digits(low_word(n), base, width)
    leading, final = divrem(n, base^10)
    integer_digits(leading, base, width - 10) * integer_digits(final, base, 10)
end
