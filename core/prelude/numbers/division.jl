# Whole quotients and remainders. For integers, a zero divisor raises before the primitive sees it.

export div, ÷, rem, %, mod, mod1, fld, fld1, cld, divrem, fldmod, fldmod1

"`div(a, b)` is the quotient, rounded toward zero or by a third argument such as `RoundUp`."
function div(a::T, b::T) where {T<:BitInteger}
    overflows = T <: Signed && eq_int(b, cast_number(T, -1)) && eq_int(a, typemin(T))
    eq_int(b, cast_number(T, 0)) | overflows && throw(DivideError())
    div_int(a, b)
end

"Another name for `div`."
const ÷ = div

"`rem(a, b)` is the remainder with the sign of `a`. `x % T` wraps an integer into the type `T`."
function rem(a::T, b::T) where {T<:BitInteger}
    eq_int(b, cast_number(T, 0)) && throw(DivideError())
    rem_int(a, T <: Signed && eq_int(b, cast_number(T, -1)) ? cast_number(T, 1) : b)
end
rem(x::MachineInteger, ::Type{T}) where {T<:MachineInteger} = cast_number(T, x)
"Another name for `rem`."
const % = rem

"`mod(a, b)` is the remainder with the sign of `b`. `mod(a, low:high)` wraps `a` into the range."
mod(a::T, b::T) where {T<:BitInteger} = floored_remainder(a, b)
function floored_remainder(a, b)
    remainder = rem(a, b)
    select_value(xor(signbit(remainder), signbit(b)) & (remainder != zero(b)), remainder + b, remainder)
end
mod(x::MachineInteger, ::Type{T}) where {T<:MachineInteger} = cast_number(T, x)
mod(x::Integer, range::AbstractUnitRange) = mod(x - first(range), length(range)) + first(range)

div(a::Bool, b::Bool) = b ? a : throw(DivideError())
rem(a::Bool, b::Bool) = b ? false : throw(DivideError())
mod(a::Bool, b::Bool) = rem(a, b)

# With mixed signs, the quotient and `rem` have the signedness of `a`, and `mod` that of `b`.
div(a::Signed, b::Unsigned) = flipsign(signed(div(magnitude(a), b)), a)
div(a::Unsigned, b::Signed) = flipsign(div(a, magnitude(b)), b)
rem(a::Signed, b::Unsigned) = flipsign(signed(rem(magnitude(a), b)), a)
rem(a::Unsigned, b::Signed) = rem(a, magnitude(b))
function mod(a::Signed, b::Unsigned)
    remainder = rem(magnitude(a), b)
    ifelse(signbit(a) & !iszero(remainder), b - remainder, remainder)
end
function mod(a::Unsigned, b::Signed)
    remainder = signed(rem(a, b))
    ifelse(signbit(b) & !iszero(remainder), remainder + b, remainder)
end

function rem(a::T, b::T) where {T<:IEEEFloat}
    remainder = rem_float(a, b)
    ifelse(isnan(remainder), T(NaN), remainder) # C's NaN is negative, and `false * NaN` shows it
end
function mod(a::T, b::T) where {T<:IEEEFloat}
    remainder = rem(a, b)
    shifted = ifelse((remainder > 0) != (b > 0), remainder + b, remainder)
    ifelse(iszero(remainder), copysign(remainder, b), shifted)
end
div(a::Float64, b::Float64) = rint_float((a - rem_float(a, b)) / b)
div(a::Float32, b::Float32) = Float32(trunc(Float64(a) / Float64(b)))

div(a::Real, b::Real) = div(promote_operands(div, a, b)...)
rem(a::Real, b::Real) = rem(promote_operands(rem, a, b)...)
mod(a::Real, b::Real) = mod(promote_operands(mod, a, b)...)

"`fld(a, b)` is the quotient, rounded down."
function fld(a::Real, b::Real)
    x, y = promote(a, b)
    typeof(a) === typeof(b) || return fld(x, y)
    x isa Float32 ? Float32(floor(Float64(x) / Float64(y))) : round((x - mod(x, y)) / y)
end
function fld(a::Integer, b::Integer)
    quotient = div(a, b)
    oftype(quotient, quotient - ((signbit(a) != signbit(b)) & !iszero(rem(a, b))))
end

"`cld(a, b)` is the quotient, rounded up."
function cld(a::Real, b::Real)
    x, y = promote(a, b)
    typeof(a) === typeof(b) || return cld(x, y)
    x isa Float32 ? Float32(ceil(Float64(x) / Float64(y))) : round((x - mod(x, -y)) / y)
end
function cld(a::Integer, b::Integer)
    quotient = div(a, b)
    oftype(quotient, quotient + ((signbit(a) == signbit(b)) & !iszero(rem(a, b))))
end

rem(a::Real, b::Real, ::RoundingMode{:ToZero}) = rem(a, b)
rem(a::Real, b::Real, ::RoundingMode{:Down}) = mod(a, b)
rem(a::Real, b::Real, ::RoundingMode{:Up}) = mod(a, -b)
function div(a::Real, b::Real, mode::RoundingMode)
    mode === RoundDown ? fld(a, b) : mode === RoundUp ? cld(a, b) :
        mode !== RoundToZero && rounds_away(a, b, mode) ? further(a, b) : div(a, b)
end
function rem(a::Real, b::Real, mode::RoundingMode)
    rounds_away(a, b, mode) ? rem(a, b) - flipsign(abs(b), a) : rem(a, b)
end

# The whole quotient that is one further from zero than `div`, and whether a mode chooses it.
further(a, b) = (q = div(a, b); signbit(a) == signbit(b) ? q + one(q) : q - one(q))
function rounds_away(a, b, ::RoundingMode{mode}) where {mode}
    x, y = (a, b) isa NTuple{2,Integer} ? (magnitude(a), magnitude(b)) : (abs(a), abs(b))
    behind = rem(x, y)
    ahead = y - behind
    mode === :FromZero && return !iszero(behind)
    behind == ahead || return behind > ahead
    mode === :Nearest ? isodd(div(a, b)) : mode === :NearestTiesAway || signbit(a) == signbit(b)
end

"`divrem(a, b)` is `(div(a, b), rem(a, b))`."
divrem(a, b) = (div(a, b), rem(a, b))
function divrem(a, b, mode::RoundingMode)
    quotient = div(a, b, mode)
    (quotient, quotient isa Integer ? a - quotient * b : rem(a, b, mode))
end
"`fldmod(a, b)` is `(fld(a, b), mod(a, b))`."
fldmod(a, b) = (fld(a, b), mod(a, b))

"`mod1(a, n)` wraps `a` into `1:n`."
function mod1(a::Real, n::Real)
    x, y = promote(a, n)
    remainder = mod(x, y)
    ifelse(iszero(remainder), y, remainder)
end

"`fld1(a, n)` is the quotient that goes with `mod1`, counted from 1."
function fld1(a::Real, n::Real)
    x, y = promote(a, n)
    x isa Integer ? cld(x, y) : fld((x - mod1(x, y)) + y, y)
end

"`fldmod1(a, n)` is `(fld1(a, n), mod1(a, n))`."
fldmod1(a, n) = (fld1(a, n), mod1(a, n))
