# The same elements under another size. Nothing here copies.

export reshape, vec, dropdims, insertdims

struct ReshapedArray{T,N,P<:AbstractArray,M<:Tuple} <: AbstractArray{T,N}
    parent::P
    dims::Dims{N}
end

"""
`reshape(A, size...)` is an array of that size that shares the elements of `A`. One length may be
`:`.
"""
reshape(A::AbstractArray, dims::Union{NewLength,AbstractUnitRange}...) = reshape(A, dims)
const NewLength = Union{Integer,Colon,AbstractOneTo}
function reshape(A::AbstractArray, given::Tuple{Vararg{NewLength}})
    given isa Tuple{Colon} && ndims(A) == 1 && !has_plain_axes(A) && return A
    known = tuple_fold((count, n) -> n isa Colon ? count : count * as_length(n), 1, given)
    colons = tuple_fold((count, n) -> count + (n isa Colon), 0, given)
    colons <= 1 || throw(DimensionMismatch("only one length of a new size can be `:`"))
    dims =
        tuple_map(n -> n isa Colon ? (known == 0 ? 0 : div(Int(length(A)), known)) : as_length(n),
                  given)
    is_valid = is_valid_size(dims)
    (is_valid || !(A isa Array)) && element_count(dims) != length(A) &&
        throw(DimensionMismatch(string("an array of ", length(A), " elements cannot have size ",
                                       given)))
    is_valid || throw(invalid_size(dims))
    A isa Array || given isa Dims ? reshaped(A, dims) : reshape(A, dims)
end

function reshape(A::AbstractArray, ::Val{N}) where {N}
    N == ndims(A) && return A
    reshape(A, ntuple(d -> d < N ? to_shape(axes(A, d)) : prod(size(A)[d:end]; init = 1), N))
end

reshaped(A::Array, dims) = array_reshape(A, dims)
reshaped(R::ReshapedArray, dims) = reshaped(R.parent, dims)
function reshaped(A, dims)
    ndims(A) == 1 && nfields(dims) == 1 && has_plain_axes(A) && return A
    divisors = NTuple{is_linear(A) ? 0 : max(ndims(A) - 1, 0),SignedMultiplicativeInverse{Int}}
    ReshapedArray{eltype(A),nfields(dims),typeof(A),divisors}(A, dims)
end

# Only a name, which Julia's `ReshapedArray` has among its parameters.
struct SignedMultiplicativeInverse{T} end

"`vec(A)` is a vector that shares the elements of `A`, column after column."
vec(A::AbstractArray) = ndims(A) == 1 ? A : reshape(A, length(A))

"`dropdims(A; dims)` is `A` without the given dimensions, which must have length 1."
function dropdims(A::AbstractArray; dims)
    dropped = dims isa Integer ? (dims,) : (dims...,)
    all(d -> 1 <= d <= ndims(A) && size(A, d) == 1 && count(==(d), dropped) == 1, dropped) ||
        throw(ArgumentError(string("dimensions ", dims, " of size ", size(A),
                                   " are not distinct ones of length 1")))
    kept(k) = tuple_fold((found, d) -> found + (d <= found && d in dropped), k, index_tuple(ndims(A)))
    reshape(A, to_shape(ntuple(k -> axes(A, kept(k)), ndims(A) - nfields(dropped))))
end

"`insertdims(A; dims)` is `A` with new dimensions of length 1 at those places of the result."
function insertdims(A::AbstractArray; dims)
    added = (dims...,)
    rank = ndims(A) + nfields(added)
    all(in(1:rank), added) && allunique(added) ||
        throw(ArgumentError(string("cannot insert dimensions ", dims, " in size ", size(A))))
    reshape(A, to_shape(ntuple(d -> d in added ? OneTo(1) : axes(A, d - count(<(d), added)), rank)))
end

parent(R::ReshapedArray) = R.parent
size(R::ReshapedArray) = R.dims
IndexStyle(::Type{<:ReshapedArray{T,N,P}}) where {T,N,P} = IndexStyle(P)
similar_storage(R::ReshapedArray, T, dims) = similar(R.parent, T, dims)
dataids(R::ReshapedArray) = dataids(R.parent)
unaliascopy(R::ReshapedArray) = typeof(R)(unaliascopy(R.parent), R.dims)

function unchecked_getindex(R::ReshapedArray, I::Int...)
    i = linear_position(R.dims, I)
    R.parent isa Union{Array,BitArray} && return unchecked_getindex(R.parent, i)
    unchecked_getindex(R.parent, cartesian_position(size(R.parent), (i,))...)
end
getindex(R::ReshapedArray, I::Int...) =
    indices_fit(R, I) ? unchecked_getindex(R, I...) : throw(BoundsError(R, I))
function setindex!(R::ReshapedArray, x, I::Int...)
    indices_fit(R, I) || throw(BoundsError(R, I))
    store_at_position!(R.parent, x, linear_position(R.dims, I))
    R
end

function strided_layout(R::ReshapedArray)
    layout = strided_layout(R.parent)
    layout !== nothing && ndims(R.parent) > 0 &&
        (ndims(R.parent) == 1 || R.parent isa SubArray && is_linear(R.parent) &&
         R.parent.parent isa Array) || return nothing
    data, offset, steps = layout
    (data, offset, tuple_map(gap -> gap * steps[1], dense_strides(R.dims)))
end
