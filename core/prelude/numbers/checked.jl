# Integer arithmetic that tells of overflow, or raises for it.

const Checked = part_of_base(
    :Checked,
    (checked_div = div, checked_rem = rem, checked_fld = fld, checked_mod = mod, checked_cld = cld),
    :checked_add, :checked_sub, :checked_mul, :checked_neg, :checked_abs, :checked_pow,
    :checked_div, :checked_rem, :checked_fld, :checked_mod, :checked_cld, :add_with_overflow,
    :sub_with_overflow, :mul_with_overflow)

add_with_overflow(a::T, b::T) where {T<:Integer} = (a + b, (a + b < a) != signbit(b))
sub_with_overflow(a::T, b::T) where {T<:Integer} = (a - b, (a - b > a) != signbit(b))
function mul_with_overflow(a::T, b::T) where {T<:Integer}
    product = a * b
    (product, !iszero(a) && (signbit(a) & signbit(b) & signbit(product) || div(product, a) != b))
end

function checked(with_overflow, symbol, a::Integer, b::Integer)
    result, overflows = with_overflow(promote(a, b)...)
    overflows && throw(OverflowError(string(a, symbol, b, " does not fit in ", typeof(result))))
    result
end
checked_add(a, b) = checked(add_with_overflow, " + ", a, b)
checked_add(a, others...) = tuple_fold(checked_add, a, others)
checked_sub(a, b) = checked(sub_with_overflow, " - ", a, b)
checked_mul(a, b) = checked(mul_with_overflow, " * ", a, b)
checked_mul(a, others...) = tuple_fold(checked_mul, a, others)
checked_neg(x::Integer) = checked_sub(zero(x), x)
checked_abs(x::Integer) = signbit(x) ? checked_neg(x) : x
checked_pow(x::Integer, n::Integer) = power_by_squaring(x, n, checked_mul)
