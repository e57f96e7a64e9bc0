# Integers of a fixed width. Arithmetic wraps around, and a conversion that loses the value raises.

export typemin, typemax, signed, unsigned, &, |, xor, ⊻, nand, ⊼, nor, ⊽, ~, <<, >>, >>>,
    count_ones, count_zeros, leading_zeros, leading_ones, trailing_zeros, trailing_ones, bitrotate,
    iseven, isodd, ispow2, bswap, bitreverse

function integer_type(bytes, is_signed)
    bytes == 16 && return is_signed ? Int128 : UInt128
    bytes == 8 && return is_signed ? Int64 : UInt64
    bytes == 4 && return is_signed ? Int32 : UInt32
    bytes == 2 && return is_signed ? Int16 : UInt16
    is_signed ? Int8 : UInt8
end
bit_width(T) = mul_int(8, type_size(T))

Bool(x::Real) = x == 0 ? false : x == 1 ? true : throw(InexactError(:Bool, Bool, x))
Int8(x::Number) = to_integer(Int8, x)
Int16(x::Number) = to_integer(Int16, x)
Int32(x::Number) = to_integer(Int32, x)
Int64(x::Number) = to_integer(Int64, x)
UInt8(x::Number) = to_integer(UInt8, x)
UInt16(x::Number) = to_integer(UInt16, x)
UInt32(x::Number) = to_integer(UInt32, x)
UInt64(x::Number) = to_integer(UInt64, x)
Bool(x::Complex) = Bool(real_value(Bool, x))
Integer(x::Number) = x isa Integer ? x : Int(x)
Signed(x::Number) = x isa BitInteger ? signed(typeof(x))(x) : Int(x)
Unsigned(x::Number) = x isa BitInteger ? unsigned(typeof(x))(x) : UInt(x)
Real(x::Number) = x isa Real ? x : real_value(Real, x)

to_integer(T, x) = throw(MethodError(T, (x,)))
to_integer(T, x::Bool) = cast_number(T, x)
to_integer(T, x::Complex) = T(real_value(T, x))
function to_integer(T, x::BitInteger)
    S = typeof(x)
    y = cast_number(T, x)
    type_size(T) < type_size(S) &&
        (eq_int(cast_number(S, y), x) || throw(InexactError(:trunc, T, x)))
    (T <: Signed) === (S <: Signed) || !(signbit(x) | signbit(y)) ||
        throw(InexactError(:convert, T, x))
    y
end
function to_integer(T, x::IEEEFloat)
    fits_integer(T, x) & eq_float(trunc_float(x), x) || throw(InexactError(type_name(T), T, x))
    cast_number(T, x)
end

# Both bounds are zero or powers of two, so they are exact in any float.
function fits_integer(T, x::F) where {F<:IEEEFloat}
    half_limit = cast_number(F, add_int(shr_int(typemax(T), cast_number(T, 1)), cast_number(T, 1)))
    le_float(cast_number(F, typemin(T)), x) & lt_float(x, add_float(half_limit, half_limit))
end

"`typemin(T)` is the lowest value of a number type."
typemin(::Type{T}) where {T<:BitInteger} =
    T <: Signed ? shl_int(cast_number(T, 1), cast_number(T, -1)) : cast_number(T, 0)
typemin(::Type{Bool}) = false
typemin(x::Real) = typemin(typeof(x))
"`typemax(T)` is the highest value of a number type."
typemax(::Type{T}) where {T<:MachineInteger} = not_int(typemin(T))
typemax(x::Real) = typemax(typeof(x))

"`signed(x)` reads the bits of an integer as a signed one. It also takes a type."
signed(x::MachineInteger) = cast_number(signed(typeof(x)), x)
signed(::Type{T}) where {T<:MachineInteger} = T === Bool ? Int : integer_type(type_size(T), true)
"`unsigned(x)` reads the bits of an integer as an unsigned one. It also takes a type."
unsigned(x::MachineInteger) = cast_number(unsigned(typeof(x)), x)
unsigned(::Type{T}) where {T<:MachineInteger} =
    T === Bool ? UInt : integer_type(type_size(T), false)
magnitude(x::Integer) = unsigned(abs(x))

zero(x::MachineReal) = cast_number(typeof(x), 0)
one(x::MachineReal) = cast_number(typeof(x), 1)

# Integers of two types meet by wrapping, not by converting: `UInt(1) + -1` is zero.
function wrap_operands(a, b)
    T = promotion_rank(typeof(a)) > promotion_rank(typeof(b)) ? typeof(a) : typeof(b)
    (cast_number(T, a), cast_number(T, b))
end

+(a::T, b::T) where {T<:BitInteger} = add_int(a, b)
-(a::T, b::T) where {T<:BitInteger} = sub_int(a, b)
*(a::T, b::T) where {T<:BitInteger} = mul_int(a, b)
-(a::BitInteger) = neg_int(a)
+(a::MachineInteger, b::MachineInteger) = add_int(wrap_operands(a, b)...)
-(a::MachineInteger, b::MachineInteger) = sub_int(wrap_operands(a, b)...)
*(a::MachineInteger, b::MachineInteger) = mul_int(wrap_operands(a, b)...)
/(a::MachineInteger, b::MachineInteger) =
    div_float(cast_number(Float64, a), cast_number(Float64, b))
+(a::Bool, b::Bool) = add_int(cast_number(Int, a), cast_number(Int, b))
-(a::Bool, b::Bool) = sub_int(cast_number(Int, a), cast_number(Int, b))
*(a::Bool, b::Bool) = and_int(a, b)
+(a::Bool) = cast_number(Int, a)
-(a::Bool) = neg_int(cast_number(Int, a))

==(a::T, b::T) where {T<:MachineInteger} = eq_int(a, b)
<(a::T, b::T) where {T<:MachineInteger} = lt_int(a, b)
<=(a::T, b::T) where {T<:MachineInteger} = le_int(a, b)
==(a::MachineInteger, b::MachineInteger) =
    !(wraps(a, b) | wraps(b, a)) & eq_int(wrap_operands(a, b)...)
<(a::MachineInteger, b::MachineInteger) =
    wraps(a, b) | (!wraps(b, a) & lt_int(wrap_operands(a, b)...))
<=(a::MachineInteger, b::MachineInteger) =
    wraps(a, b) | (!wraps(b, a) & le_int(wrap_operands(a, b)...))

# Whether `a` is negative and meets `b` at an unsigned type.
wraps(a, b) = b isa Unsigned && le_int(type_size(typeof(a)), type_size(typeof(b))) && signbit(a)

signbit(x::MachineInteger) = x isa Signed && lt_int(x, cast_number(typeof(x), 0))
abs(x::MachineInteger) = x isa Signed ? select_value(signbit(x), neg_int(x), x) : x
sign(x::Union{Bool,Unsigned}) = (x != zero(x)) % typeof(x)

"`a & b` is the bitwise and. Unlike `&&`, it computes both sides."
(&)(a::T, b::T) where {T<:MachineInteger} = and_int(a, b)
(&)(a::MachineInteger, b::MachineInteger) = and_int(wrap_operands(a, b)...)
(&)(a::Integer) = a
(&)(a, b, c, others...) = tuple_fold(&, (a & b) & c, others)
"`a | b` is the bitwise or. Unlike `||`, it computes both sides."
(|)(a::T, b::T) where {T<:MachineInteger} = or_int(a, b)
(|)(a::MachineInteger, b::MachineInteger) = or_int(wrap_operands(a, b)...)
(|)(a::Integer) = a
(|)(a, b, c, others...) = tuple_fold(|, (a | b) | c, others)
"`xor(a, b)` is the bitwise exclusive or."
xor(a::T, b::T) where {T<:MachineInteger} = xor_int(a, b)
xor(a::MachineInteger, b::MachineInteger) = xor_int(wrap_operands(a, b)...)
xor(a::Integer) = a
xor(a, b, c, others...) = tuple_fold(xor, xor(xor(a, b), c), others)
"Another name for `xor`."
const ⊻ = xor
"`~x` flips every bit."
~(x::MachineInteger) = not_int(x)
"`nand(a, b)` is `~(a & b)`."
nand(a, b) = ~(a & b)
"`nor(a, b)` is `~(a | b)`."
nor(a, b) = ~(a | b)
"Another name for `nand`."
const ⊼ = nand
"Another name for `nor`."
const ⊽ = nor

# These branch on the count alone, so a constant count leaves one instruction.
function shift_left(x::T, count) where {T}
    count < bit_width(T) ? shl_int(x, cast_number(T, count)) : zero(x)
end
function shift_right(x::T, count) where {T}
    count < bit_width(T) && return shr_int(x, cast_number(T, count))
    T <: Signed ? shr_int(x, cast_number(T, -1)) : zero(x)
end

"`x << n` shifts left, or right if `n` is negative. Bits that leave are lost."
<<(x::MachineInteger, n::MachineInteger) =
    signbit(n) ? shift_right(+x, magnitude(n)) : shift_left(+x, n)
"`x >> n` shifts right and keeps the sign."
>>(x::MachineInteger, n::MachineInteger) =
    signbit(n) ? shift_left(+x, magnitude(n)) : shift_right(+x, n)
"`x >>> n` shifts right and brings in zeros."
>>>(x::MachineInteger, n::MachineInteger) = cast_number(typeof(+x), unsigned(x) >> n)

"`bitrotate(x, n)` shifts left, and brings the bits that leave back in on the right."
function bitrotate(x::Union{Signed,Unsigned}, n::Integer)
    mask = bit_width(typeof(x)) - 1
    (x << (n & mask)) | (x >>> (-n & mask))
end

"`bswap(x)` reverses the bytes of a number."
bswap(x::Union{BitInteger,IEEEFloat}) = reinterpret_bits(typeof(x), reverse(bytes_of(x)))

"`bitreverse(x)` reverses the bits of an integer."
function bitreverse(x::T) where {T<:BitInteger}
    swap(y, mask, width) = (y & (mask % T)) << width | (y >>> width) & (mask % T)
    nibbles = swap(bswap(x), 0x0f0f0f0f0f0f0f0f, 4)
    swap(swap(nibbles, 0x3333333333333333, 2), 0x5555555555555555, 1)
end

"`count_ones(x)` counts the bits that are set."
count_ones(x::BitInteger) = cast_number(Int, count_ones_int(x))
"`count_zeros(x)` counts the bits that are clear."
count_zeros(x::Integer) = count_ones(~x)
"`leading_zeros(x)` counts the clear bits above the highest set one."
leading_zeros(x::BitInteger) = cast_number(Int, leading_zeros_int(x))
"`leading_ones(x)` counts the set bits above the highest clear one."
leading_ones(x::Integer) = leading_zeros(~x)
"`trailing_zeros(x)` counts the clear bits below the lowest set one."
trailing_zeros(x::BitInteger) = cast_number(Int, trailing_zeros_int(x))
"`trailing_ones(x)` counts the set bits below the lowest clear one."
trailing_ones(x::Integer) = trailing_zeros(~x)
top_set_bit(x::Integer) = bit_width(typeof(x)) - leading_zeros(x)

"`isodd(x)` tells whether `x` is an odd whole number."
isodd(x::MachineInteger) = cast_number(Bool, x)
isodd(x::Real) = isinteger(x) && !iszero(rem(x, 2))
"`iseven(x)` tells whether `x` is an even whole number."
iseven(x::MachineInteger) = not_int(cast_number(Bool, x))
iseven(x::Real) = isinteger(x) && iszero(rem(x, 2))
"`ispow2(n)` tells whether `n` is a power of two."
ispow2(n::Integer) = (n > 0) & (count_ones(+n) == 1)
ispow2(x::AbstractFloat) = (x > 0) & (significand(x) == 1)

hastypemax(T::Type) = applicable(typemax, T)
