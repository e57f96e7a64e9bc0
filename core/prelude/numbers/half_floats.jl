# Float16, as its bits. Each operation works in a wider float, which has more than twice the digits,
# and then rounds. For arithmetic and `sqrt` that is the same as rounding once.

export Float16, ComplexF16, Inf16, NaN16

"An IEEE 754 number of 16 bits, written `Float16(1.5)`."
struct Float16 <: AbstractFloat
    bits::UInt16
    Float16(x::IEEEFloat) = new(half_bits(x))
end

"`ComplexF16` is `Complex{Float16}`."
const ComplexF16 = Complex{Float16}
"Positive infinity, as a `Float16`."
const Inf16 = from_bits(Float16, 0x7c00)
"The `Float16` that is not a number."
const NaN16 = from_bits(Float16, 0x7e00)

bits_of(x::Float16) = getfield(x, :bits)
signed_bits(x::Float16) = signed(bits_of(x))
from_bits(::Type{Float16}, bits) = new_struct(Float16, bits % UInt16)

# Adding a power of two whose last place is that of the result leaves the rounded significand in the
# low bits of the sum.
@inline function half_bits(x::T) where {T}
    size = ifelse(abs(x) < 65536, abs(x), T(65536))
    least = bits_of(T(6.103515625e-5))
    field = max(bits_of(size) & bits_of(T(Inf)), least)
    surplus = fraction_bits(x) - 0x0a
    anchor = field + surplus << fraction_bits(x)
    finite = (field - least) >> surplus + (bits_of(size + from_bits(T, anchor)) - anchor)
    payload = (bits_of(x) >> surplus) % UInt16 & 0x03ff | 0x7e00
    ifelse(isnan(x), payload, finite % UInt16) | UInt16(signbit(x)) << 15
end

@inline function Float32(x::Float16)
    size = UInt32(bits_of(x) & 0x7fff)
    subnormal = bits_of(Float32(size % Int32) * 5.9604645f-8)
    normal = size << 13 + ifelse(size < 0x7c00, 0x38000000, 0x70000000)
    from_bits(Float32, ifelse(size < 0x0400, subnormal, normal) | UInt32(bits_of(x) & 0x8000) << 16)
end
Float64(x::Float16) = Float64(Float32(x))
Float16(x::Union{Integer,Irrational}) = Float16(Float32(x))
Float16(x::Twice) = Float16(Float64(x))
Float16(z::Complex) = Float16(real_value(Float16, z))
to_integer(T, x::Float16) = T(Float32(x))
unsafe_trunc(::Type{T}, x::Float16) where {T<:Integer} = unsafe_trunc(T, Float32(x))

promote_rule(::Type{Float16}, ::Type{B}) where {B<:MachineReal} = higher_rank(Float16, B)
widen(::Type{Float16}) = Float32

precision(::Type{Float16}) = 11
eps(::Type{Float16}) = from_bits(Float16, 0x1400)
floatmin(::Type{Float16}) = from_bits(Float16, 0x0400)
floatmax(::Type{Float16}) = from_bits(Float16, 0x7bff)
typemin(::Type{Float16}) = -Inf16
typemax(::Type{Float16}) = Inf16

in_single(f, operands...) = Float16(f(tuple_map(Float32, operands)...))
through_float(f, x::Float16) = in_single(f, x)

+(a::Float16, b::Float16) = in_single(+, a, b)
-(a::Float16, b::Float16) = in_single(-, a, b)
*(a::Float16, b::Float16) = in_single(*, a, b)
/(a::Float16, b::Float16) = in_single(/, a, b)
^(a::Float16, b::Float16) = isinteger(b) ? a^Int(b) : in_single(^, a, b)
rem(a::Float16, b::Float16) = in_single(rem, a, b)
mod(a::Float16, b::Float16) = in_single(mod, a, b)
div(a::Float16, b::Float16) = in_single((x, y) -> trunc(x / y), a, b)
fld(a::Float16, b::Float16) = in_single((x, y) -> floor(x / y), a, b)
cld(a::Float16, b::Float16) = in_single((x, y) -> ceil(x / y), a, b)
min(a::Float16, b::Float16) = in_single(min, a, b)
max(a::Float16, b::Float16) = in_single(max, a, b)
hypot(a::Float16, b::Float16) = in_single(hypot, a, b)
atan(y::Float16, x::Float16) = in_single(atan, y, x)
ldexp(x::Float16, n::Integer) = in_single(y -> ldexp(y, n), x)
fused(a::Float16, b::Float16, c::Float16) = Float16(fma(Float64(a), Float64(b), Float64(c)))

*(a::Bool, b::Float16) = in_single(x -> a * x, b)
*(a::Float16, b::Bool) = b * a
+(a::Bool, b::Float16) = in_single(x -> a + x, b)
+(a::Float16, b::Bool) = b + a

-(x::Float16) = from_bits(Float16, xor(bits_of(x), 0x8000))
signbit(x::Float16) = signbit(signed_bits(x))
isinteger(x::Float16) = isinteger(Float32(x))
bswap(x::Float16) = from_bits(Float16, bswap(bits_of(x)))

==(a::Float16, b::Union{Float16,MachineReal}) = Float32(a) == widened_half(b)
<(a::Float16, b::Union{Float16,MachineReal}) = Float32(a) < widened_half(b)
<=(a::Float16, b::Union{Float16,MachineReal}) = Float32(a) <= widened_half(b)
==(a::MachineReal, b::Float16) = a == Float32(b)
<(a::MachineReal, b::Float16) = a < Float32(b)
<=(a::MachineReal, b::Float16) = a <= Float32(b)
widened_half(x) = x isa Float16 ? Float32(x) : x

hash(x::Float16, seed::UInt) = hash(Float32(x), seed)
bitstring(x::Float16) = bitstring(bits_of(x))
write(io::IO, x::Union{Float16,ComplexF16}) = write(io, [x])
read(io::IO, T::Union{Type{Float16},Type{ComplexF16}}) = only(read!(io, zeros(T, 1)))

print(io::IO, x::Float16) = write_text(io, half_digits(x))
show(io::IO, x::Float16) = write_text(io, number_text(io, x))
function number_text(io, x::Float16)
    text = half_digits(x)
    is_compact(io) || is_known(io, Float16) ? text : isfinite(x) ? "Float16(" * text * ")" :
        text * "16"
end

# From 1000 up there is an exponent, as there is where zeros would stand for digits that are known.
function half_digits(x::Float16)
    isfinite(x) & !iszero(x) || return float_digits(Float64(x), false, "e")
    decimal = copysign(shortest_decimal(abs(x)), x)
    is_plain = abs(decimal) < 1000 && !(isinteger(decimal) && abs(decimal - x) > 0.05)
    is_plain && return float_digits(decimal, false, "e")
    power = ndigits(trunc(Int, decimal)) - 1
    string(float_digits(decimal / 10^power, false, "e"), "e", power)
end

# Of the decimals with the fewest digits that round to `x`, the nearest. Above a power of two they
# reach twice as far as below it.
function shortest_decimal(x::Float16)
    for count in 1:5, nudge in (0.0, Float64(eps(x)) / 4)
        text = float_printf(Float64(x) + nudge, Int('e'), count - 1, false)
        decimal = float_parse(text, false)::Float64
        Float16(decimal) == x && return decimal
    end
end

# Complex functions have steps that would overflow or lose most digits in 16 bits.
in_single(f, z::Complex) = ComplexF16(f(ComplexF32(z)))
sqrt(z::ComplexF16) = in_single(sqrt, z)
exp(z::ComplexF16) = in_single(exp, z)
exp2(z::ComplexF16) = in_single(exp2, z)
exp10(z::ComplexF16) = in_single(exp10, z)
log(z::ComplexF16) = in_single(log, z)
log2(z::ComplexF16) = in_single(log2, z)
log10(z::ComplexF16) = in_single(log10, z)
log1p(z::ComplexF16) = in_single(log1p, z)
sin(z::ComplexF16) = in_single(sin, z)
cos(z::ComplexF16) = in_single(cos, z)
tan(z::ComplexF16) = in_single(tan, z)
asin(z::ComplexF16) = in_single(asin, z)
acos(z::ComplexF16) = in_single(acos, z)
atan(z::ComplexF16) = in_single(atan, z)
sinh(z::ComplexF16) = in_single(sinh, z)
cosh(z::ComplexF16) = in_single(cosh, z)
tanh(z::ComplexF16) = in_single(tanh, z)
asinh(z::ComplexF16) = in_single(asinh, z)
acosh(z::ComplexF16) = in_single(acosh, z)
atanh(z::ComplexF16) = in_single(atanh, z)
