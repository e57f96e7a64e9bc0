# Arrays whose indices do not start at 1.
#
# The library and the driver work on *positions*, which count from 1 in any array. `positions` and
# `native` translate, and `rebased(A)` is `A` as an array that is indexed by them.

"`Base.IdentityUnitRange(r)` is a range that is its own axis, so that `x[i] == i`."
struct IdentityUnitRange{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T
end

# A colon, once its dimension is known.
struct Slice{T<:AbstractUnitRange} <: AbstractUnitRange{Int}
    indices::T
end
Slice(slice::Slice) = slice
IdentityUnitRange(r::IdentityUnitRange) = r

const OwnAxis = Union{IdentityUnitRange,Slice}
const PlainAxes = Tuple{Vararg{OneTo}}
const DimOrInd = Union{Integer,AbstractUnitRange}
const DimsOrInds = Tuple{Vararg{DimOrInd,N}} where {N}
const Indices = Tuple{Vararg{AbstractUnitRange,N}} where {N}

first(r::OwnAxis) = first(r.indices)
last(r::OwnAxis) = last(r.indices)
axes(r::OwnAxis) = (r.indices isa OneTo ? r.indices : IdentityUnitRange(r.indices),)
getindex(r::OwnAxis, i::Int) = first(r) <= i <= last(r) ? i : throw(BoundsError(r, (i,)))
getindex(r::OwnAxis, chosen::OrdinalRange{<:BitInteger}) = (checkbounds(r, chosen); chosen)
show(io::IO, r::OwnAxis) = print(io, r isa Slice ? "Base.Slice(" : "Base.IdentityUnitRange(", repr(r.indices), ")")

# Whether each axis is a `OneTo`, which the type decides.
@inline has_plain_axes(A) = is_default(typeof(axes), typeof(A)) || axes(A) isa PlainAxes
@inline has_plain_axes(::Union{Array,BitArray,Number}) = true
@inline has_plain_axes(r::OwnAxis) = r.indices isa OneTo
@inline all_have_plain_axes(items::Tuple) = all_true(tuple_map(has_plain_axes, items))

has_offset_axes(arrays...) =
    any_true(tuple_map(A -> !has_plain_axes(A) && any(axis -> first(axis) != 1, axes(A)), arrays))
function require_one_based_indexing(arrays...)
    !has_offset_axes(arrays...) || throw(ArgumentError("an array's indices do not start at 1"))
end

# The axes that `rank` indices see. One index into a matrix counts from 1 whatever its axes.
@inline indexed_axes(A, rank::Int) =
    rank == 1 && ndims(A) != 1 ? (OneTo(length(A)),) : tuple_map(d -> axes(A, d), index_tuple(rank))

@inline positions(A, I::Tuple) =
    has_plain_axes(A) ? I : tuple_map((i, axis) -> i - Int(first(axis)) + 1, I, indexed_axes(A, nfields(I)))
@inline native(A, I::Tuple) =
    has_plain_axes(A) ? I : tuple_map((i, axis) -> i + Int(first(axis)) - 1, I, indexed_axes(A, nfields(I)))

element_at_position(A, I::Int...) = A[native(A, I)...]
store_at_position!(A, x, I::Int...) = setindex!(A, x, native(A, I)...)

struct Rebased{T,N,P} <: AbstractArray{T,N}
    parent::P
end
@inline rebased(A) = has_plain_axes(A) ? A : Rebased{eltype(A),ndims(A),typeof(A)}(A)

size(R::Rebased) = size(R.parent)
IndexStyle(::Type{Rebased{T,N,P}}) where {T,N,P} = IndexStyle(P)
getindex(R::Rebased, I::Int...) = element_at_position(R.parent, I...)
setindex!(R::Rebased, x, I::Int...) = (store_at_position!(R.parent, x, I...); R)
similar_storage(R::Rebased, T, dims) = similar(R.parent, T, dims)
strided_layout(R::Rebased) = strided_layout(R.parent)
dataids(R::Rebased) = dataids(R.parent)
unaliascopy(R::Rebased) = typeof(R)(unaliascopy(R.parent))

# A copy of `A` that has those axes, in an array like `model`.
with_new_axes(model, A, shape::Tuple) = copy_elements!(similar(model, eltype(A), shape), A)

reduced_index(axis::OneTo) = OneTo(1)
reduced_index(axis::OwnAxis) = oftype(axis, type_wrapper(typeof(axis))(first(axis):first(axis)))
reduced_index(axis::AbstractUnitRange) = first(axis):first(axis)
reduced_indices(A::AbstractArray, dims) = reduced_indices(axes(A), dims)
reduced_indices(shape::Tuple, dims) =
    tuple_map(d -> d in dims ? reduced_index(shape[d]) : shape[d], index_tuple(nfields(shape)))

# For a function that needs arrays of the same indices, and has checked their sizes.
@inline function check_same_axes(A, B)
    has_plain_axes(A) && has_plain_axes(B) && return
    rank = max(ndims(A), ndims(B))
    all(d -> same_axis(axes(A, d), axes(B, d)), 1:rank) ||
        throw(DimensionMismatch(string("axes ", inds2string(axes(A)), " and ", inds2string(axes(B)), " differ")))
    nothing
end
same_axis(a, b) = length(a) == length(b) && first(a) == first(b)
@inline has_same_axes(A, B) = size(A) == size(B) &&
    (has_plain_axes(A) && has_plain_axes(B) || all_true(tuple_map(same_axis, axes(A), axes(B))))

inds2string(shape::Tuple) =
    join(tuple_map(axis -> axis isa IdentityUnitRange ? inds2string((axis.indices,)) : string(axis), shape), "×")
showindices(io::IO, indices...) = foreach(index -> print(io, ", ", index isa Slice ? ":" : index), indices)
