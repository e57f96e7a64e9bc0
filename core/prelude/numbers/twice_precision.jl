# A number held as the sum of two floats, so that `(0:0.1:1)[4]` is 0.3 and not 3 * 0.1.

struct TwicePrecision{T}
    hi::T
    lo::T
end
const Twice = TwicePrecision{Float64}

twice(x::Twice) = x
function twice(x::Real)
    hi = Float64(x)
    Twice(hi, x isa Int && abs(hi) < 9e18 ? Float64(x - Int(hi)) : 0.0)
end
Float64(x::Twice) = x.hi + x.lo
Float32(x::Twice) = Float32(x.hi + x.lo)
convert_other(::Type{T}, x::Twice) where {T<:Number} = T(x.hi + x.lo)

# `large + small` exactly, provided that `large` has the greater magnitude.
ordered_sum(large, small) = (hi = large + small; Twice(hi, (large - hi) + small))
function exact_sum(a::Float64, b::Float64)
    swap = abs(b) > abs(a)
    ordered_sum(ifelse(swap, b, a), ifelse(swap, a, b))
end
function exact_product(a::Float64, b::Float64)
    hi = a * b
    Twice(hi, iszero(hi) | !isfinite(hi) ? hi : fma(a, b, -hi))
end

# `x` without its lowest bits, so that multiplying it by an integer of that many bits is exact.
clear_low_bits(x::Float64, bits::Int) = cast_bits(Float64, cast_bits(Int64, x) >> bits << bits)
function with_short_head(x::Twice, bits::Int)
    hi = clear_low_bits(x.hi, bits)
    Twice(hi, (x.hi - hi) + x.lo)
end
bits_to_count(n::Integer) = 64 - leading_zeros(Int(n) - 1)

-(x::Twice) = Twice(-x.hi, -x.lo)
+(x::Twice, y::Real) = (total = exact_sum(x.hi, Float64(y)); ordered_sum(total.hi, total.lo + x.lo))
+(x::Real, y::Twice) = y + x
function +(x::Twice, y::Twice)
    hi = x.hi + y.hi
    lo = abs(x.hi) > abs(y.hi) ? (((x.hi - hi) + y.hi) + y.lo) + x.lo :
        (((y.hi - hi) + x.hi) + x.lo) + y.lo
    ordered_sum(hi, lo)
end
-(x::Twice, y::Union{Real,Twice}) = x + (y isa Twice ? -y : -Float64(y))
-(x::Real, y::Twice) = -y + x

function *(x::Twice, y::Real)
    iszero(y) && return Twice(x.hi * y, x.lo * y)
    if y isa Integer
        head = clear_low_bits(x.hi, bits_to_count(abs(y)))
        return ordered_sum(head * y, ((x.hi - head) + x.lo) * y)
    end
    product = exact_product(x.hi, Float64(y))
    iszero(product.hi) | !isfinite(product.hi) ? product :
        ordered_sum(product.hi, x.lo * y + product.lo)
end
*(x::Real, y::Twice) = y * x
*(x::Twice, y::Twice) = x * y.hi + x.hi * y.lo

function /(x::Twice, divisor::Union{Real,Twice})
    y = twice(divisor)
    hi = x.hi / y.hi
    iszero(hi) | !isfinite(hi) && return Twice(hi, hi)
    back = exact_product(hi, y.hi)
    ordered_sum(hi, ((((x.hi - back.hi) - back.lo) + x.lo) - hi * y.lo) / y.hi)
end
