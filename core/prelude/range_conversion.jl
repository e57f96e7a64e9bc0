# One kind of range as another, and what two ranges have in common.

(::Type{R})(r::AbstractUnitRange) where {R<:UnitRange} = R(first(r), last(r))
(::Type{R})(r::OrdinalRange) where {R<:StepRange} = R(first(r), step(r), last(r))
function (::Type{R})(r::AbstractRange) where {R<:LinRange}
    LinRange{declared_eltype(R, eltype(r))}(first(r), last(r), length(r))
end
function (::Type{R})(r::AbstractRange) where {R<:StepRangeLen}
    T = declared_eltype(R, eltype(r))
    T <: IEEEFloat || return StepRangeLen{T}(T(first(r)), T(step(r)), length(r))
    r isa StepRangeLen ? precise_range(T, r.ref, r.step, r.len, r.offset) :
        float_steps(T(first(r)), T(step(r)), Int(length(r)))
end

# The more general kind wins.
function promote_rule(::Type{A}, ::Type{B}) where {A<:AbstractRange,B<:AbstractRange}
    kinds = Union{UnitRange,OneTo,StepRange,StepRangeLen,LinRange}
    A <: kinds && B <: kinds && isconcretetype(A) && isconcretetype(B) || return Union{}
    T = promote_type(eltype(A), eltype(B))
    either(Kind) = A <: Kind || B <: Kind
    T <: MachineReal || return Union{}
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

# The shared elements are evenly spaced, and run in the direction of `a`.
function intersect(a::OrdinalRange{<:Union{Integer,Char}}, b::OrdinalRange{<:Union{Integer,Char}})
    gap = lcm(abs(step(a)), abs(step(b)))
    isempty(a) | isempty(b) && return counted_range(first(a), step(a), 0)
    shared = within(a, extrema(b)...)
    # After this many elements of `a`, the two fall into step again.
    period = div(gap, abs(step(a)))
    k = findfirst(in(b), first(shared, period))
    k === nothing ? counted_range(first(a), flipsign(gap, step(a)), 0) :
        StepRange(shared[k], flipsign(gap, step(a)), last(shared))
end
function within(r, low, high)
    near, far = step(r) > 0 ? (low, high) : (high, low)
    r[max(1, cld(near - first(r), step(r)) + 1):min(length(r), fld(far - first(r), step(r)) + 1)]
end
