# Shifting, scaling and adding ranges gives ranges, so these dots make no loop and no array.

const PlainReal = Union{MachineReal,Irrational}
is_plain_real(x) = x isa Union{Integer,AbstractFloat,Irrational} || x isa Rational
const VectorStyle = DefaultArrayStyle{1}

broadcasted(::VectorStyle, ::typeof(+), r::AbstractRange) = r
broadcasted(::VectorStyle, ::typeof(-), r::AbstractRange) =
    r isa OrdinalRange ? (-first(r):negated_step(step(r)):-last(r)) : -r
broadcasted(::VectorStyle, ::typeof(+), r::AbstractRange, x::Number) = shifted_range(+, r, x)
broadcasted(::VectorStyle, ::typeof(+), x::Number, r::AbstractRange) = shifted_range(+, r, x)
broadcasted(::VectorStyle, ::typeof(-), r::AbstractRange, x::Number) = shifted_range(-, r, x)
broadcasted(::VectorStyle, ::typeof(-), x::Number, r::AbstractRange) = reflected_range(x, r)
broadcasted(::VectorStyle, ::typeof(*), r::AbstractRange, x::Number) = scaled_range(*, r, x)
broadcasted(::VectorStyle, ::typeof(*), x::Number, r::AbstractRange) = scaled_range(*, r, x)
broadcasted(::VectorStyle, ::typeof(/), r::AbstractRange, x::Number) = scaled_range(/, r, x)
broadcasted(::VectorStyle, ::typeof(\), x::Number, r::AbstractRange) = scaled_range(/, r, x)
broadcasted(::VectorStyle, ::typeof(+), a::AbstractRange, b::AbstractRange) = a + b
broadcasted(::VectorStyle, ::typeof(-), a::AbstractRange, b::AbstractRange) = a - b

-(r::OrdinalRange) = range_by_step(-first(r), negated_step(step(r)), Int(length(r)))
-(r::StepRangeLen{T}) where {T} = StepRangeLen{T}(-r.ref, -r.step, r.len, r.offset)
-(r::LinRange) = LinRange(-r.start, -r.stop, r.len)

function shifted_range(op, r::OrdinalRange, x)
    start = op(first(r), x)
    x isa Integer && !(start isa AbstractFloat) &&
        return r isa AbstractUnitRange ? (start:op(last(r), x)) : (start:step(r):op(last(r), x))
    r isa AbstractUnitRange && x isa Real ? range(start; length = length(r)) :
        range_by_step(start, step(r), Int(length(r)))
end
function shifted_range(op, r::StepRangeLen{T}, x) where {T}
    r.ref isa Twice && !is_plain_real(x) && return StepRangeLen(op(first(r), x), step(r), r.len)
    StepRangeLen{typeof(op(T(r.ref), x))}(op(r.ref, x), r.step, r.len, r.offset)
end
shifted_range(op, r::LinRange, x) = LinRange(op(r.start, x), op(r.stop, x), r.len)

function reflected_range(x, r::OrdinalRange)
    gap = negated_step(step(r))
    x isa Integer && first(r) isa Union{Integer,Rational} ? (x-first(r):gap:x-last(r)) :
        range_by_step(x - first(r), gap, Int(length(r)))
end
reflected_range(x, r) = shifted_range(+, -r, x)

function scaled_range(op, r::OrdinalRange, x)
    start, gap = op(first(r), x), op(step(r), x)
    is_standard_float(typeof(start)) ? float_steps(start, gap, Int(length(r))) :
        StepRangeLen(start, gap, length(r))
end
function scaled_range(op, r::StepRangeLen{T}, x) where {T}
    r.ref isa Twice && !is_plain_real(x) &&
        return StepRangeLen(op(first(r), x), op(step(r), x), r.len)
    StepRangeLen{typeof(op(T(r.ref), x))}(op(r.ref, x), op(r.step, x), r.len, r.offset)
end
scaled_range(op, r::LinRange, x) = LinRange(op(r.start, x), op(r.stop, x), r.len)

# Without a dot, the step is split again after scaling.
function rescaled_range(op, r::StepRangeLen{T}, x) where {T}
    StepRangeLen{T}(op(r.ref, x), shortened(op(r.step, x), r.len, r.offset), r.len, r.offset)
end
*(r::StepRangeLen{Float64,Twice}, x::PlainReal) = rescaled_range(*, r, x)
*(x::PlainReal, r::StepRangeLen{Float64,Twice}) = rescaled_range(*, r, x)
/(r::StepRangeLen{Float64,Twice}, x::PlainReal) = rescaled_range(/, r, x)

+(a::AbstractRange, b::AbstractRange) = combined_ranges(+, a, b)
-(a::AbstractRange, b::AbstractRange) = combined_ranges(-, a, b)

function combined_ranges(op, a, b)
    count = Int(length(a))
    count == length(b) ||
        throw(DimensionMismatch(string("ranges of lengths ", count, " and ", length(b),
                                       " cannot be combined")))
    a isa LinRange || b isa LinRange || return combined_steps(op, a, b, count)
    LinRange(op(first(a), first(b)), op(last(a), last(b)), count)
end
function combined_steps(op, a, b, count)
    T = typeof(op(first(a), first(b)))
    is_standard_float(T) || return StepRangeLen(op(first(a), first(b)), op(step(a), step(b)), count)
    x, y = as_precise(a), as_precise(b)
    offset = round(Int, (x.offset + y.offset) / 2)
    ref = op(reference_at(x, offset), reference_at(y, offset))
    precise_range(T, ref, shortened(op(x.step, y.step), count, offset), count, offset)
end
as_precise(r::StepRangeLen) = precise_range(Float64, r.ref, r.step, r.len, r.offset)
as_precise(r) = precise_range(Float64, first(r), step(r), length(r), 1)
function reference_at(r, offset)
    steps = Float64(offset - r.offset)
    head = exact_sum(r.ref.hi, steps * r.step.hi)
    exact_sum(head.hi, head.lo + (steps * r.step.lo + r.ref.lo))
end

# A box of indices that is moved stays a box.
moved_box(op, C, by) = CartesianIndices(tuple_map((r, k) -> op.(r, k), C.indices, by.I))
broadcasted(op::Union{typeof(+),typeof(-)}, C::CartesianIndices{N},
            by::CartesianIndex{N}) where {N} = moved_box(op, C, by)
broadcasted(::typeof(+), by::CartesianIndex{N}, C::CartesianIndices{N}) where {N} =
    moved_box(+, C, by)
