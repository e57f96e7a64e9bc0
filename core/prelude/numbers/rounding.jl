# Rounding to a whole number, to an integer type, or to a number of digits.

export round, floor, ceil, trunc, unsafe_trunc, RoundingMode, RoundNearest, RoundDown, RoundUp,
    RoundToZero, RoundFromZero, RoundNearestTiesAway, RoundNearestTiesUp, rounding

"The type of `RoundNearest` and its kin, which `round` takes."
struct RoundingMode{Name} end
"Rounds to the nearest whole number, and a tie to the even one."
const RoundNearest = RoundingMode{:Nearest}()
"Rounds as `floor` does."
const RoundDown = RoundingMode{:Down}()
"Rounds as `ceil` does."
const RoundUp = RoundingMode{:Up}()
"Rounds as `trunc` does."
const RoundToZero = RoundingMode{:ToZero}()
"Rounds away from zero."
const RoundFromZero = RoundingMode{:FromZero}()
"Rounds to the nearest whole number, and a tie away from zero."
const RoundNearestTiesAway = RoundingMode{:NearestTiesAway}()
"Rounds to the nearest whole number, and a tie upward."
const RoundNearestTiesUp = RoundingMode{:NearestTiesUp}()

"`rounding(T)` is how arithmetic on a float type rounds: always `RoundNearest`."
rounding(::Type{<:AbstractFloat}) = RoundNearest

round_whole(x, mode) = x isa Integer ? x : through_float(y -> round(y, mode), x)
round_whole(x::IEEEFloat, ::RoundingMode{:Nearest}) = rint_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:Down}) = floor_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:Up}) = ceil_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:ToZero}) = trunc_float(x)
round_whole(x::IEEEFloat, ::RoundingMode{:FromZero}) = copysign(ceil_float(abs(x)), x)
function round_whole(x::IEEEFloat, ::RoundingMode{:NearestTiesAway})
    whole = trunc_float(x)
    ifelse(abs(x - whole) >= 0.5, whole + sign(x), whole)
end
function round_whole(x::IEEEFloat, ::RoundingMode{:NearestTiesUp})
    nearest = rint_float(x)
    ifelse(x - nearest == 0.5, nearest + 1, nearest)
end

"`round([T,] x; digits, sigdigits)` rounds to the nearest, and a tie to even. With `T` it converts."
function round(x::Union{Number,Missing}, mode::RoundingMode = RoundNearest;
               digits = nothing, sigdigits = nothing, base = 10)
    x === missing && return missing
    x isa Complex && return Complex(round(x.re, mode; digits, sigdigits, base),
                                    round(x.im, mode; digits, sigdigits, base))
    sigdigits === nothing && return digits === nothing ? round_whole(x, mode) :
        round_digits(float(x), mode, digits, base)
    digits === nothing ||
        throw(ArgumentError("`round` takes `digits` or `sigdigits`, but not both"))
    y = float(x)
    isfinite(y) & !iszero(y) || return y
    whole_digits =
        1 + floor(Int, base == 10 ? log10(abs(y)) : base == 2 ? log2(abs(y)) : log(base, abs(y)))
    round_digits(y, mode, sigdigits - whole_digits, base)
end

function round_digits(x::T, mode, digits::Integer, base) where {T}
    scale = T(base)^abs(digits)
    if digits < 0
        whole = round_whole(x / scale, mode)
        return isfinite(x) ? (iszero(whole) ? whole : whole * scale) : x
    end
    half_scale = isfinite(scale) ? one(T) : T(base)^(digits ÷ 2)
    other_half = isfinite(scale) ? scale : T(base)^(digits - digits ÷ 2)
    rounded = round_whole(x * half_scale * other_half, mode) / half_scale / other_half
    isfinite(rounded) ? rounded : x
end

function round(::Type{T}, x, mode::RoundingMode = RoundNearest) where {T}
    x === missing && !(Missing <: T) &&
        throw(MissingException(string("a missing value cannot become a ", T)))
    whole = round(x, mode)
    T <: AbstractFloat && whole isa Real ? T(whole, mode) : convert(T, whole)
end

# The float next to `x` on the side that `mode` names.
function (::Type{T})(x::Real, ::RoundingMode{mode}) where {T<:AbstractFloat,mode}
    nearest = T(x)
    is_directed = mode === :ToZero || mode === :FromZero
    goes_down = mode === :Down || is_directed && signbit(x) == (mode === :FromZero)
    goes_up = mode === :Up || is_directed && !goes_down
    goes_down && nearest > x ? prevfloat(nearest) : goes_up && nearest < x ? nextfloat(nearest) :
        nearest
end

"`floor([T,] x; digits, sigdigits)` rounds down. With `T` it converts."
floor(x; options...) = round(x, RoundDown; options...)
floor(T::Type, x) = round(T, x, RoundDown)
"`ceil([T,] x; digits, sigdigits)` rounds up. With `T` it converts."
ceil(x; options...) = round(x, RoundUp; options...)
ceil(T::Type, x) = round(T, x, RoundUp)
"`trunc([T,] x; digits, sigdigits)` rounds toward zero. With `T` it converts."
trunc(x; options...) = round(x, RoundToZero; options...)
trunc(T::Type, x) = round(T, x, RoundToZero)

round(z::Complex, real_mode::RoundingMode, imaginary_mode::RoundingMode; options...) =
    Complex(round(z.re, real_mode; options...), round(z.im, imaginary_mode; options...))

# Any type gets all four from a method of `round(x, mode)`.
round(x; options...) = round(x, RoundNearest; options...)
round(x::IEEEFloat) = rint_float(x)
floor(x::IEEEFloat) = floor_float(x)
ceil(x::IEEEFloat) = ceil_float(x)
trunc(x::IEEEFloat) = trunc_float(x)

"`unsafe_trunc(T, x)` is `trunc(T, x)` with no check. What does not fit gives an arbitrary value."
unsafe_trunc(::Type{T}, x::MachineReal) where {T<:BitInteger} = cast_number(T, x)
