# One kind of range as another, and what two ranges have in common.

(::Type{R})(r::AbstractUnitRange) where {R<:UnitRange} = R(first(r), last(r))
(::Type{R})(r::AbstractUnitRange) where {R<:OneTo} =
    first(r) == 1 ? R(last(r)) : throw(ArgumentError(string(r, " does not start at 1")))
(::Type{AbstractUnitRange{T}})(r::AbstractUnitRange) where {T} =
    eltype(r) === T ? r : r isa OneTo ? OneTo{T}(r) : UnitRange{T}(r)
(::Type{R})(r::OrdinalRange) where {R<:StepRange} = R(first(r), step(r), last(r))
function (::Type{R})(r::AbstractRange) where {R<:LinRange}
    LinRange{declared_eltype(R, eltype(r))}(first(r), last(r), length(r))
end
function (::Type{R})(r::AbstractRange) where {R<:StepRangeLen}
    T = declared_eltype(R, eltype(r))
    is_standard_float(T) || return StepRangeLen{T}(T(first(r)), T(step(r)), length(r))
    r isa StepRangeLen ? precise_range(T, r.ref, r.step, r.len, r.offset) :
        float_steps(T(first(r)), T(step(r)), Int(length(r)))
end

# The more general kind wins.
function promote_rule(::Type{A}, ::Type{B}) where {A<:AbstractRange,B<:AbstractRange}
    kinds = Union{UnitRange,OneTo,StepRange,StepRangeLen,LinRange}
    A <: kinds && B <: kinds && isconcretetype(A) && isconcretetype(B) || return Union{}
    T = promote_type(eltype(A), eltype(B))
    either(Kind) = A <: Kind || B <: Kind
    T <: Real && isconcretetype(T) || return Union{}
    either(LinRange) && return LinRange{T,Int}
    either(StepRangeLen) && return typeof(StepRangeLen{T}(1:0))
    either(StepRange) ? StepRange{T,promote_type(step_type(A), step_type(B))} : UnitRange{T}
end
step_type(::Type{<:OrdinalRange{T,S}}) where {T,S} = S

function map(::Type{T}, r::AbstractRange) where {T<:MachineReal}
    r isa LinRange && return LinRange{T}(r)
    T <: IEEEFloat && return StepRangeLen{T}(r)
    r isa AbstractUnitRange ? (T(first(r)):T(last(r))) :
        r isa StepRange ? (T(first(r)):T(step(r)):T(last(r))) : collect(T, r)
end

intersect(a::OneTo, b::OneTo) = OneTo(min(last(a), last(b)))
union(a::OneTo, b::OneTo) = OneTo(max(last(a), last(b)))
intersect(a::AbstractUnitRange{<:Integer}, b::AbstractUnitRange{<:Integer}) =
    max(first(a), first(b)):min(last(a), last(b))
intersect(r::AbstractUnitRange{<:Integer}, i::Integer) = intersect(r, i:i)
intersect(i::Integer, r::AbstractUnitRange{<:Integer}) = intersect(r, i:i)
intersect(a::AbstractRange, b::AbstractRange, c::AbstractRange, others::AbstractRange...) =
    tuple_fold(intersect, a, (b, c, others...))

intersect(r::AbstractRange, v::Vector) = intersect(v, r)

# The shared elements are evenly spaced, and run in the direction of `a`.
function intersect(a::OrdinalRange{<:Union{Integer,Char}}, b::OrdinalRange{<:Union{Integer,Char}})
    isempty(a) | isempty(b) && return counted_range(first(a), step(a), 0)
    gap = flipsign(lcm(step(a), step(b)), step(a))
    shared = within(a, extrema(b)...)
    # After so many elements of `a`, the two fall into step again.
    for x in take(shared, div(gap, step(a)))
        x in b && return StepRange(x, gap, last(shared))
    end
    counted_range(first(a), gap, 0)
end

# Distances are unsigned, so this holds for a range over all the integers.
function within(r, low, high)
    near, far = step(r) > 0 ? (max(first(r), low), min(last(r), high)) :
        (min(first(r), high), max(last(r), low))
    gap = magnitude(step(r)) % UInt
    to_next = (gap - distance(first(r), near) % gap) % gap
    reaches = (step(r) > 0 ? near <= far : near >= far) && to_next <= distance(near, far)
    reaches ? StepRange(advance(near, flipsign(to_next % Int, step(r))), step(r), far) :
        counted_range(first(r), step(r), 0)
end
