# Ranges of floats. Where the ends and the step are the floats nearest to simple fractions, the
# range is built from those fractions, and so hits the values that were written.

export StepRangeLen, LinRange, range

"A range given by one element, a step and a length. It is the type of `0:0.1:1`."
struct StepRangeLen{T,R,S,L<:Integer} <: AbstractRange{T}
    ref::R # the element at `offset`, which is the one nearest to zero
    step::S
    len::L
    offset::L
end
function StepRangeLen{T}(ref, step, len::Integer, offset::Integer = 1) where {T}
    len >= 0 || throw(ArgumentError(string("a range cannot have length ", len)))
    StepRangeLen{T,typeof(ref),typeof(step),Int}(ref, step, len, offset)
end
function StepRangeLen(ref, step, len::Integer, offset::Integer = 1)
    StepRangeLen{ref isa Twice ? Float64 : typeof(ref + step)}(ref, step, len, offset)
end

length(r::StepRangeLen) = r.len
first(r::Union{StepRangeLen,LinRange}) = unchecked_getindex(r, 1)
last(r::Union{StepRangeLen,LinRange}) = unchecked_getindex(r, length(r))
step(r::StepRangeLen{T}) where {T} = T <: AbstractFloat ? T(r.step) : r.step

unchecked_getindex(r::StepRangeLen{T}, i::Int) where {T} = T(r.ref + (i - r.offset) * r.step)
function unchecked_getindex(r::StepRangeLen{T,Twice,Twice}, i::Int) where {T}
    steps = Float64(i - r.offset)
    head = exact_sum(r.ref.hi, steps * r.step.hi)
    T(head.hi + (head.lo + (steps * r.step.lo + r.ref.lo)))
end

function subrange(r::StepRangeLen{T}, indices) where {T}
    start, stride, count = Int(first(indices)), Int(step(indices)), Int(length(indices))
    offset = r.step isa Twice ?
        clamp(1 + round(Int, (r.offset - start) / stride), 1, max(count, 1)) : 1
    moved = start + (offset - 1) * stride - r.offset
    gap = stride == 1 || count < 2 ? r.step : shortened(r.step * stride, count, offset)
    StepRangeLen{T}(moved == 0 ? r.ref : r.ref + moved * r.step, gap, count, offset)
end
function reverse(r::StepRangeLen{T}) where {T}
    StepRangeLen{T}(r.ref, negated_step(r.step), r.len,
                    isempty(r) ? r.offset : r.len - r.offset + 1)
end

# The step, split so that every multiple that the range needs is exact in its first part.
shortened(step, count, offset) =
    step isa Twice ? with_short_head(step, step_bits(count, offset)) : step
step_bits(count, offset) =
    count < 2 ? 0 : min(27, bits_to_count(max(offset - 1, count - offset)) + 1)

# Float64 is at least twice the precision of the others.
precise_range(::Type{Float64}, ref, step, count, offset) =
    StepRangeLen{Float64}(twice(ref), twice(step), count, offset)
precise_range(::Type{T}, ref, step, count, offset) where {T} =
    StepRangeLen{T}(Float64(ref), Float64(step), count, offset)

# The first convergent of the continued fraction of `x` that rounds to `x`, or else the last one
# whose terms are small. The denominator is 0 if there is none.
function simple_fraction(x::T) where {T}
    limit = T === Float64 ? 1 << 24 : 1 << 11
    numerator, denominator, older_numerator, older_denominator = 1, 0, 0, 1
    remainder = x
    while abs(remainder) <= limit
        whole = trunc(Int, remainder)
        next_numerator = whole * numerator + older_numerator
        next_denominator = whole * denominator + older_denominator
        max(abs(next_numerator), abs(next_denominator)) <= limit || break
        older_numerator, older_denominator = numerator, denominator
        numerator, denominator = next_numerator, next_denominator
        T(numerator) / T(denominator) == x && break
        remainder = inv(remainder - whole)
    end
    (numerator, denominator)
end

function exact_denominator(x::T) where {T}
    numerator, denominator = simple_fraction(x)
    denominator != 0 && T(numerator / denominator) == x ? abs(denominator) : 0
end

# `(a, b, d)` such that `x` and `y` are the floats nearest to `a / d` and `b / d`, or `d == 0`.
function common_fractions(x::T, y::T) where {T}
    denominator = lcm(exact_denominator(x), exact_denominator(y))
    fits = denominator != 0 && max(abs(x * denominator), abs(y * denominator)) <= maxintfloat(T)
    fits ? (round(Int, x * denominator), round(Int, y * denominator), denominator) : (0, 0, 0)
end

function fraction_range(T, start::Int, step::Int, denominator::Int, count::Int)
    offset = count < 2 || step == 0 ? 1 : clamp(round(Int, 1 - start / step), 1, count)
    gap = twice(step) / denominator
    ref = twice(start + (offset - 1) * step) / denominator
    precise_range(T, ref, step == 0 ? gap : shortened(gap, count, offset), count, offset)
end

is_between(a, x, b) = a <= x <= b || b <= x <= a

function float_range(start::T, step::T, stop::T) where {T<:AbstractFloat}
    iszero(step) && throw(ArgumentError("the step of a range cannot be zero"))
    first_part, step_part, denominator = common_fractions(start, step)
    stop_denominator = exact_denominator(stop)
    if denominator != 0 && stop_denominator != 0
        stop_part = round(Int, stop * stop_denominator)
        span = denominator * stop_part - stop_denominator * first_part
        count = max(0, div(span + stop_denominator * step_part, stop_denominator * step_part))
        reaches = is_between(start, start + (count - 1) * step, stop + step / 2)
        reaches && !is_between(start, start + count * step, stop) &&
            return fraction_range(T, first_part, step_part, denominator, count)
    end
    steps = (stop - start) / step
    count = steps < 0 ? 0 : round(Int, steps) + 1
    final = start + (count - 1) * step
    overshoots = count > 0 && (start < stop < final || start > stop > final)
    precise_range(T, start, step, count - overshoots, 1)
end

function range_by_step(start, step, count::Int)
    count >= 0 || throw(ArgumentError(string("a range cannot have length ", count)))
    T = typeof(start + step * count)
    T <: Union{Signed,Char} && return counted_range(T(start), step, count)
    is_standard_float(T) ? float_steps(T(start), T(step), count) : StepRangeLen(start, step, count)
end
function float_steps(start::T, step::T, count::Int) where {T}
    first_part, step_part, denominator = common_fractions(start, step)
    denominator == 0 ? precise_range(T, start, step, count, 1) :
        fraction_range(T, first_part, step_part, denominator, count)
end

fractional(ends) = ends[1] isa Union{Integer,Irrational} ? tuple_map(float, ends) : ends
function range_between(start::T, stop::T, count::Int) where {T}
    is_standard_float(T) || return LinRange(start, stop, count)
    check_ends(start, stop, count)
    count < 2 && return precise_range(T, start, twice(start) - stop, count, 1)
    start == stop && return precise_range(T, start, zero(T), count, 1)
    first_part, last_part, denominator = common_fractions(start, stop)
    fraction = -start / (Float64(stop) - start)
    offset = isfinite(fraction) ? round(Int, clamp(fraction * (count - 1) + 1, 1, count)) : 1
    denominator == 0 && return range_through(start, stop, count, offset)
    weighted = twice(first_part) * Float64(count - offset) + twice(last_part) * Float64(offset - 1)
    ref = weighted / (count - 1) / denominator
    gap = twice(last_part - first_part) / (count - 1) / denominator
    precise_range(T, ref, shortened(gap, count, offset), count, offset)
end

# Picks the leading parts of the reference and the step, and then the rest so that both ends are
# hit.
function range_through(start::T, stop::T, count, offset) where {T}
    isfinite(start) & isfinite(stop) || throw(ArgumentError("the ends of a range must be finite"))
    fraction = (offset - 1) / (count - 1)
    ref = T((1 - fraction) * start + fraction * stop)
    gap = offset - 1 < count - offset ? (stop - ref) / (count - offset) :
        (ref - start) / (offset - 1)
    head = clear_low_bits(Float64(gap), step_bits(count, offset))
    low, high = exact_sum((1 - offset) * head, Float64(ref)),
        exact_sum((count - offset) * head, Float64(ref))
    low_error, high_error = (start - low.hi) - low.lo, (stop - high.hi) - high.lo
    gap_error = (high_error - low_error) / (count - 1)
    precise_range(T, Twice(ref, low_error - (1 - offset) * gap_error), Twice(head, gap_error),
                  count, offset)
end

function check_ends(start, stop, count)
    count >= 0 || throw(ArgumentError(string("a range cannot have length ", count)))
    count == 1 && start != stop &&
        throw(ArgumentError(string("a range of length 1 cannot go from ", start, " to ", stop)))
end

"`range(start, stop, length)` makes a range from any three of `start`, `stop`, `length` and `step`."
range(; start = nothing, stop = nothing, length = nothing, step = nothing) =
    make_range(start, step, stop, length)
range(start; stop = nothing, length = nothing, step = nothing) =
    make_range(start, step, stop, length)
range(start, stop; length = nothing, step = nothing) = make_range(start, step, stop, length)
range(start, stop, length::Integer) = make_range(start, nothing, stop, length)

function make_range(start, step, stop, count)
    count::Union{Nothing,Integer}
    if start !== nothing && stop !== nothing
        count === nothing && return step === nothing ? (start:stop) : (start:step:stop)
        step === nothing && return range_between(fractional(promote(start, stop))..., Int(count))
    elseif count !== nothing
        anchor = start !== nothing ? start : stop !== nothing ? stop : 1
        if step === nothing && anchor + count isa Signed
            count >= 0 || throw(ArgumentError(string("a range cannot have length ", count)))
            start === nothing && stop === nothing && return OneTo(count)
            return stop === nothing ? (anchor:anchor+count-1) : (anchor-count+1:anchor)
        end
        if step === nothing
            lowest = stop === nothing ? anchor : anchor - (count - 1)
            return StepRangeLen(lowest, oneunit(anchor - anchor), count)
        end
        return stop === nothing ? range_by_step(anchor, step, Int(count)) :
            reverse(range_by_step(stop, negated_step(step), Int(count)))
    elseif stop !== nothing && step === nothing
        return stop isa Integer ? OneTo(stop) : (1:stop)
    end
    throw(ArgumentError(
        "a range needs three of start, stop, length and step, or two with a step of 1"))
end

"""
`LinRange(start, stop, length)` interpolates between its ends. It is cheaper than `range`, and less
exact.
"""
struct LinRange{T,L<:Integer} <: AbstractRange{T}
    start::T
    stop::T
    len::L
    lendiv::L
end
function LinRange{T}(start, stop, count::Integer) where {T}
    check_ends(start, stop, count)
    LinRange{T,Int}(start, stop, count, max(count - 1, 1))
end
LinRange(start, stop, count::Integer) = LinRange{typeof((stop - start) / count)}(start, stop, count)

length(r::LinRange) = r.len
step(r::LinRange) = (r.stop - r.start) / r.lendiv
function unchecked_getindex(r::LinRange{T}, i::Int) where {T}
    fraction = r.start isa IEEEFloat || !(r.start isa Rational) ? (i - 1) / r.lendiv :
        (i - 1) // r.lendiv
    T((1 - fraction) * r.start + fraction * r.stop)
end
function subrange(r::LinRange{T}, indices) where {T}
    LinRange{T}(unchecked_getindex(r, Int(first(indices))),
                unchecked_getindex(r, Int(last(indices))), length(indices))
end
reverse(r::LinRange{T}) where {T} = LinRange{T}(r.stop, r.start, r.len)
