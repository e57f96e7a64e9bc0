# Whether two arrays may share memory, and the copy that separates them.

# A tuple that identifies the storage that an array reads. Wrappers add their parents'.
dataids(A::AbstractArray) = (objectid(A),)
dataids(A::Array) = (array_id(A),)
dataids(::AbstractRange) = ()
dataids(x) = ()

# What a compiled method asks before it calls a kernel without the driver.
@inline are_apart(A::Array, B::Array) = array_id(A) !== array_id(B)
@inline are_apart_or_aligned(A::Array, B::Array) = are_apart(A, B) | (array_start(A) === array_start(B))

# The same for two strided arrays, each given as `(data, offset, strides, size)`.
@inline places_are_apart_or_same(a, b) = are_apart(a[1], b[1]) || can_share_storage(a, b)
@noinline function can_share_storage((A, a, a_steps, a_size), (B, b, b_steps, b_size))
    eltype(A) === eltype(B) && array_start(A) === array_start(B) || return false
    a_span, b_span = span_of(a, a_steps, a_size), span_of(b, b_steps, b_size)
    indices_may_meet(a_span, b_span) || return true
    a_steps === b_steps && all_true(tuple_map(gap -> gap != 0, a_steps)) || return false
    # Two rows of a matrix lie among each other.
    a == b ? a_size === b_size : nfields(a_steps) == 1 && (a - b) % a_steps[1] != 0
end

function span_of(offset, steps, extents)
    reaches = tuple_map((gap, extent) -> gap * (extent - 1), steps, extents)
    tuple_fold(((low, high), reach) -> (low + min(reach, 0), high + max(reach, 0)), (offset, offset), reaches)
end

mightalias(A, B) = A isa AbstractArray && B isa AbstractArray && shares_storage(A, B)
function mightalias(A::SubArray, B::SubArray)
    shares_storage(A, B) || return false
    A.parent === B.parent && nfields(A.indices) == nfields(B.indices) || return true
    A.parent isa Array && is_strided(A.indices) && is_strided(B.indices) || return true
    all_true(tuple_map(indices_may_meet, A.indices, B.indices))
end

function shares_storage(A, B)
    (isbits(A) || isbits(B) || isempty(A) || isempty(B)) && return false
    others = dataids(B)
    any_true(tuple_map(id -> any_true(tuple_map(other -> other == id, others)), dataids(A)))
end

function indices_may_meet(a, b)
    min(first(a), last(a)) <= max(first(b), last(b)) &&
        min(first(b), last(b)) <= max(first(a), last(a))
end

# `A`, or a copy of it if writing to `destination` could change it.
unalias(destination, A) = mightalias(destination, A) ? unaliascopy(A) : A

# The library's arrays keep their type here, so that a kernel for the original serves the copy.
unaliascopy(A) = copy(A)
function unaliascopy(V::SubArray)
    V.parent isa Array && has_plain_axes(V) && is_strided(V.indices) && nfields(V.indices) == ndims(V.parent) ||
        return typeof(V)(unaliascopy(V.parent), tuple_map(copy, V.indices))
    trimmed =
        typeof(V)(similar(V.parent, tuple_map(length, V.indices)), tuple_map(from_one, V.indices))
    copy_elements!(trimmed, V)
end

# An index of the same type and length that counts from 1.
from_one(::Int) = 1
from_one(r::Union{OneTo,Slice}) = r
from_one(r::UnitRange) = typeof(r)(1, length(r))
from_one(r::StepRange) = typeof(r)(1, 1, length(r))
from_one(r::StepRangeLen) = typeof(r)(1, 1, length(r), 1)
