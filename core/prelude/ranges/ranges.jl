# Ranges with exact steps, and what all ranges share. An empty range stops one step before its
# start.

export AbstractRange, OrdinalRange, AbstractUnitRange, UnitRange, StepRange, Colon, :, step

"The supertype of evenly spaced vectors, which compute their elements and store none."
abstract type AbstractRange{T} <: AbstractArray{T,1} end
"The supertype of ranges whose elements and steps are exact."
abstract type OrdinalRange{T,S} <: AbstractRange{T} end
"The supertype of ranges whose step is 1."
abstract type AbstractUnitRange{T} <: OrdinalRange{T,T} end

"The type of `a:b` for integers."
struct UnitRange{T<:Real} <: AbstractUnitRange{T}
    start::T
    stop::T
    UnitRange{T}(start, stop) where {T} =
        new{T}(start, unit_stop(convert(T, start), convert(T, stop)))
end
UnitRange(start::Real, stop::Real) = UnitRange{promote_typeof(start, stop)}(start, stop)
function unit_stop(start, stop)
    stop < start ? oftype(start, start - one(start)) : start isa Integer ? stop :
        start + floor(stop - start)
end

"The type of `a:step:b` for integers and characters."
struct StepRange{T,S} <: OrdinalRange{T,S}
    start::T
    step::S
    stop::T
    function StepRange{T,S}(start, step, stop) where {T,S}
        new{T,S}(start, step, stepped_stop(convert(T, start), convert(S, step), convert(T, stop)))
    end
end
StepRange(start::T, step, stop::T) where {T} = StepRange{T,typeof(step)}(start, step, stop)

function stepped_stop(start, step, stop)
    iszero(step) && throw(ArgumentError("the step of a range cannot be zero"))
    is_discrete(start) ||
        return (step > 0 ? stop < start : start < stop) ? stop : stop - rem(stop - start, step)
    (step > 0 ? stop < start : start < stop) && return advance(start, step > 0 ? -1 : 1)
    excess = signed(rem(distance(start, stop), magnitude(step)))
    advance(stop, step > 0 ? -excess : excess)
end

is_discrete(x) = x isa Union{Integer,AbstractChar}

# Positions wrap around in 64 bits or 128, where the distance between any two fits as an unsigned
# number.
position_of(x) = x isa AbstractChar ? Int(x) : x isa MachineInteger ? cast_number(Int, x) : x
position_of(x::UInt128) = signed(x)
distance(a, b) = unsigned(a < b ? position_of(b) - position_of(a) : position_of(a) - position_of(b))
function advance(x, n)
    x isa MachineInteger || return x + n
    cast_number(typeof(x), add_int(cast_number(Int, x), n isa Int ? n : n % Int))
end
# The element `count` steps after `x`.
stepped(x, count, step) = advance(x, (count + zero(position_of(x))) * position_of(step))

# 1:stop, with the start known from the type.
abstract type AbstractOneTo{T<:Integer} <: AbstractUnitRange{T} end
struct OneTo{T<:Integer} <: AbstractOneTo{T}
    stop::T
    OneTo{T}(stop::Integer) where {T} = new{T}(max(stop, zero(stop)))
end
OneTo(stop::Integer) = OneTo{typeof(stop)}(stop)
oneto(stop::Integer) = OneTo(stop)
function OneTo(stop::Int)
    new_struct(OneTo{Int}, select_value(lt_int(stop, 0), 0, stop))
end

"The type of `:`, which as an index takes a whole dimension."
struct Colon <: Function end
"`a:b` and `a:step:b` make ranges. As an index, `:` alone takes a whole dimension."
const (:) = Colon()

(::Colon)(start::Int, stop::Int) =
    new_struct(UnitRange{Int}, start, select_value(lt_int(stop, start), sub_int(start, 1), stop))
function (::Colon)(start::Real, stop::Real)
    a, b = promote(start, stop)
    a isa AbstractFloat ? float_range(a, one(a), b) : UnitRange{typeof(a)}(a, b)
end
function (::Colon)(start::Real, step::Real, stop::Real)
    start isa Integer && step isa Integer && stop isa Integer ||
        !(promote_typeof(start, step, stop) <: AbstractFloat) ||
        return float_range(promote(start, step, stop)...)
    T = promote_typeof(start, stop, start + step)
    StepRange{T,typeof(step)}(start, step, stop)
end
(::Colon)(start::Char, stop::Char) = StepRange(start, 1, stop)
(::Colon)(start::Char, step::Integer, stop::Char) = StepRange(start, step, stop)

first(r::Union{UnitRange,StepRange}) = getfield(r, :start)
first(r::OneTo) = one(getfield(r, :stop))
last(r::Union{UnitRange,StepRange,OneTo}) = getfield(r, :stop)
"`step(r)` is the gap between neighbours in a range."
step(r::StepRange) = getfield(r, :step)
step(::AbstractUnitRange{T}) where {T} = one(T) - zero(T)

isempty(r::AbstractUnitRange) = last(r) < first(r)
isempty(r::StepRange) = r.step > 0 ? r.stop < r.start : r.start < r.stop
length(r::OneTo{Int}) = getfield(r, :stop)
length(r::AbstractUnitRange{Int}) = add_int(sub_int(last(r), first(r)), 1)
function length(r::OrdinalRange{T}) where {T}
    is_discrete(first(r)) || return isempty(r) ? 0 : Int(div(last(r) - first(r), step(r))) + 1
    count = (signed(div(distance(first(r), last(r)), magnitude(step(r)))) + 1) * !isempty(r)
    T <: Unsigned && sizeof(T) >= 8 ? unsigned(count) : count
end
size(r::AbstractRange) = (Int(length(r)),)
IndexStyle(::Type{<:AbstractRange}) = IndexLinear()

iterate(r::OrdinalRange) = isempty(r) ? nothing : (first(r), first(r))
iterate(r::OrdinalRange, x) =
    x == last(r) ? nothing : (next = advance(x, step(r)); (next, next))
iterate(r::AbstractUnitRange, x) = x == last(r) ? nothing : (next = advance(x, 1); (next, next))
iterate(r::Union{UnitRange{Int},OneTo{Int}}, x) =
    eq_int(x, getfield(r, :stop)) ? nothing : (next = add_int(x, 1); (next, next))

unchecked_getindex(r::AbstractUnitRange, i::Int) = advance(first(r), sub_int(i, 1))
unchecked_getindex(r::StepRange, i::Int) = stepped(r.start, i - 1, r.step)
function getindex(r::Union{OrdinalRange,StepRangeLen,LinRange}, i::Int)
    count = length(r)
    (count isa Int ? in_bounds(i, count) : 1 <= i <= count) ? unchecked_getindex(r, i) :
        throw(BoundsError(r, (i,)))
end
getindex(r::OrdinalRange, i::WideInteger) =
    1 <= i <= length(r) ? stepped(first(r), i - 1, step(r)) : throw(BoundsError(r, (i,)))

getindex(r::AbstractRange, ::Colon) = r
function getindex(r::AbstractRange, indices::OrdinalRange{<:BitInteger})
    checkbounds(r, indices)
    has_plain_axes(r) || return rebased(r)[indices .- (firstindex(r) - 1)]
    subrange(r, indices)
end
function subrange(r::OrdinalRange, indices)
    r isa OneTo && indices isa OneTo && return indices
    start = unchecked_getindex(r, Int(first(indices)))
    count = Int(length(indices))
    r isa AbstractUnitRange && indices isa AbstractUnitRange &&
        return UnitRange(start, advance(start, count - 1))
    gap = step(r) * step(indices)
    counted_range(start isa Integer ? oftype(start + gap, start) : start, gap, count)
end
counted_range(start, step, count) = StepRange(start, step, stepped(start, count - 1, step))

copy(r::AbstractRange) = r
reverse(r::OrdinalRange) = last(r):negated_step(step(r)):first(r)
negated_step(step) = step isa Unsigned ? -signed(step) : -step

function in(x::Real, r::AbstractRange{<:Real})
    isempty(r) | !isfinite(x) && return false
    iszero(step(r)) && return x == first(r)
    position = round((float(x) - first(r)) / step(r)) + 1
    1 <= position <= length(r) && r[Int(position)] == x
end
function in(x::Integer, r::OrdinalRange{<:Integer})
    low, high = step(r) > 0 ? (first(r), last(r)) : (last(r), first(r))
    (low <= x) & (x <= high) &&
        (r isa AbstractUnitRange || iszero(rem(distance(low, x % typeof(low)), magnitude(step(r)))))
end

function ==(a::OrdinalRange, b::OrdinalRange)
    length(a) == length(b) && (isempty(a) || (first(a) == first(b)) & (last(a) == last(b)))
end

function sum(r::AbstractRange{<:Real})
    count = length(r)
    pair_count = iseven(count) ? (count >> 1) * (count - 1) : count * ((count - 1) >> 1)
    count * first(r) + pair_count * step(r)
end
minimum(r::AbstractRange) = isempty(r) ? throw(empty_reduction()) : min(first(r), last(r))
maximum(r::AbstractRange) = isempty(r) ? throw(empty_reduction()) : max(first(r), last(r))
extrema(r::AbstractRange) = (minimum(r), maximum(r))
