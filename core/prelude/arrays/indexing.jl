# Indexing of any array. `to_indices` brings every index to an Int or to an array of Ints or of
# CartesianIndexes. Single elements then go to the one `getindex` that the array's type defines.

export getindex, setindex!, checkbounds, checkindex, to_indices, get

# How many of the array's dimensions an index takes, and the dimensions that it gives the result.
index_rank(index) = 1
index_rank(::AbstractArray{Bool,N}) where {N} = N
index_rank(::AbstractArray{CartesianIndex{N}}) where {N} = N
index_shape(indices::Tuple) = tuple_fold((shape, index) -> (shape..., size(index)...), (), indices)
index_axes(indices::Tuple) = tuple_fold((shape, index) -> (shape..., axes(index)...), (), indices)
total_rank(indices::Tuple) = tuple_fold((total, index) -> total + index_rank(index), 0, indices)

# Deals `items` out in order: a tuple of `count(index)` of them for each index.
function deal(count, indices::Tuple, items::Tuple)
    hands, _ = tuple_fold(((), items), indices) do (hands, left), index
        n = count(index)
        ((hands..., tuple_slice(left, 1, n)), tuple_slice(left, n + 1, nfields(left)))
    end
    hands
end

# The size that `rank` indices see: one index is linear, and extra ones see dimensions of 1.
@inline function indexed_size(A, rank::Int)
    rank == ndims(A) && return size(A)
    rank == 1 ? (Int(length(A)),) : tuple_map(d -> extent(size(A), d), index_tuple(rank))
end

spread(index) = index isa CartesianIndex ? index.I : (index,)
spread_all(I::Tuple) =
    I isa Dims ? I : tuple_fold((flat, index) -> (flat..., spread(index)...), (), I)

"`to_indices(A, I)` converts a tuple of indices to integers and arrays of them."
function to_indices(A, I::Tuple)
    flat = spread_all(I)
    flat isa Dims && return flat
    if nfields(flat) == 1 && flat[1] isa AbstractArray{Bool} && ndims(flat[1]) > 1
        fits_axes(flat[1], indexed_axes(A, ndims(flat[1]))) && length(flat[1]) == length(A) ||
            throw(BoundsError(A, I))
        return (true_positions(flat[1]),)
    end
    flat isa Tuple{Vararg{Union{Number,Colon,AbstractArray}}} || return to_indices(A, axes(A), flat)
    has_plain_axes(A) || return to_indices(A, indexed_axes(A, total_rank(flat)), flat)
    extents = deal(index_rank, flat, indexed_size(A, total_rank(flat)))
    tuple_map((index, dims) -> to_index(A, index, dims), flat, extents)
end

# A package that takes over other tuples leaves these alone.
to_indices(A, I::Tuple{Vararg{Union{Integer,CartesianIndex}}}) =
    (flat = spread_all(I); flat isa Dims ? flat : tuple_map(to_index, flat))

# One index at a time, with the axes that are left. A new kind of index adds a method here.
to_indices(A, shape, ::Tuple{}) = ()
function to_indices(A, shape, I::Tuple{Any,Vararg{Any}})
    index = I[1]
    index isa CartesianIndex && return to_indices(A, shape, (index.I..., tail(I)...))
    rank = index_rank(index)
    own = tuple_map(d -> d <= nfields(shape) ? shape[d] : OneTo(1), index_tuple(rank))
    first_index = index isa Colon ? Slice(own[1]) :
        index isa AbstractArray{Bool} ? masked_indices(A, index, own) : to_index(A, index, as_size(own))
    (first_index, to_indices(A, tuple_slice(shape, min(rank, nfields(shape)) + 1, nfields(shape)), tail(I))...)
end
masked_indices(A, mask, shape::Tuple) = fits_axes(mask, shape) ? findall(mask) : throw(BoundsError(A, (mask,)))
fits_axes(mask, shape::Tuple) = ndims(mask) == nfields(shape) && all_true(tuple_map(same_axis, axes(mask), shape))

# A package's `to_indices` may give others, for which it then adds methods to these three.
const LibraryIndices = Tuple{Vararg{Union{Integer,AbstractArray}}}
_getindex(::IndexStyle, A, I...) = I isa LibraryIndices ? A[I...] : throw(invalid_index(I))
_setindex!(::IndexStyle, A, x, I...) = I isa LibraryIndices ? setindex!(A, x, I...) : throw(invalid_index(I))
unsafe_view(A, I...) = I isa LibraryIndices ? checked_view(A, I, I) : throw(invalid_index(I))

invalid_index(index) =
    ArgumentError(string(repr(index), ", of type ", typeof(index), ", cannot be an index"))

# `dims` are the lengths of the dimensions that the index takes.
function to_index(A, index, dims)
    index isa Colon && return Slice(OneTo(dims[1]))
    to_index(A, index)
end
to_index(A, index) = to_index(index)
to_index(indices::AbstractArray{<:BitInteger}) = indices
to_index(index) = index isa Integer && !(index isa Bool) ? Int(index) : throw(invalid_index(index))
function to_index(A, indices::AbstractArray{T}, dims) where {T}
    if T === Bool
        return masked_indices(A, indices, tuple_map(OneTo, dims))
    end
    T <: Union{BitInteger,CartesianIndex} && return indices
    result = new_array(Int, size(indices))
    for (k, index) in enumerate(indices)
        result[k] = index isa Colon ? throw(invalid_index(index)) : to_index(A, index, dims)
    end
    result
end

"""
`checkindex(Bool, axis, index)` tells whether an index, or all of an array of them, lies in `axis`.
"""
checkindex(::Type{Bool}, axis::AbstractUnitRange, i::Real) = (first(axis) <= i) & (i <= last(axis))
checkindex(::Type{Bool}, axis::AbstractUnitRange, ::Colon) = true
function checkindex(::Type{Bool}, axis::AbstractUnitRange, indices::AbstractArray)
    eltype(indices) === Bool && return fits_axes(indices, (axis,))
    indices isa Array{<:BitInteger} && return all_fit(axis, indices)
    indices isa AbstractRange || return all(i -> checkindex(Bool, axis, i), indices)
    isempty(indices) |
        (checkindex(Bool, axis, first(indices)) & checkindex(Bool, axis, last(indices)))
end

# With no early way out, the loop runs in vectors.
function all_fit(axis, indices::Array)
    fit = true
    for k in 1:length(indices)
        fit &= checkindex(Bool, axis, array_load(indices, k))
    end
    fit
end

# Whether indices from `to_indices` are in bounds. Dimensions that they leave out must have length
# 1.
function indices_fit(A, I::Tuple)
    rank = I isa Dims ? nfields(I) : total_rank(I)
    dims = indexed_size(A, rank)
    rank == 1 || rank >= ndims(A) ||
        all_true(tuple_map(isone, tuple_slice(size(A), rank + 1, ndims(A)))) || return false
    I isa Dims && return all_true(tuple_map(in_bounds, positions(A, I), dims))
    shape = has_plain_axes(A) ? tuple_map(OneTo, dims) : indexed_axes(A, rank)
    all_true(tuple_map(index_fits, I, deal(index_rank, I, shape)))
end
index_fits(index, shape) = checkindex(Bool, shape[1], index)
function index_fits(indices::AbstractArray{CartesianIndex{N}}, shape) where {N}
    all(index -> all_true(tuple_map(in, index.I, shape)), indices)
end

"""
`checkbounds(A, I...)` raises a `BoundsError` unless `A[I...]` is valid. With `Bool` first, it
tells.
"""
checkbounds(A::AbstractArray, I...) =
    checkbounds(Bool, A, I...) ? nothing : throw(BoundsError(A, I))
function checkbounds(::Type{Bool}, A::AbstractArray, I...)
    I isa Dims && return indices_fit(A, I)
    flat = spread_all(I)
    shapes = deal(index_rank, flat, indexed_axes(A, total_rank(flat)))
    masks_fit = tuple_map((i, shape) -> !(i isa AbstractArray{Bool}) || fits_axes(i, shape), flat, shapes)
    all_true(masks_fit) && indices_fit(A, to_indices(A, I))
end

# A type such as a circular buffer may allow more than its size does, by its own `checkbounds`.
@inline function check_indices(A, I::Tuple, given)
    is_plain = A isa Array || is_default(typeof(checkbounds), typeof(A), Int) &&
        is_default(typeof(checkbounds), Type{Bool}, typeof(A), Int)
    is_plain || return checkbounds(A, I...)
    indices_fit(A, I) ? nothing : throw(BoundsError(A, given))
end

function linear_position(dims::Tuple, I::Tuple)
    nfields(I) == 1 && return I[1]
    tuple_fold((offset, d) -> offset * extent(dims, d) + (I[d] - 1), 0,
               reverse(index_tuple(nfields(I)))) + 1
end

# One index for each dimension, from a linear index or from too few or too many.
function cartesian_position(dims::Tuple, I::Tuple)
    nfields(I) == nfields(dims) && return I
    nfields(I) == 1 && nfields(dims) > 1 ||
        return tuple_map(d -> extent(I, d), index_tuple(nfields(dims)))
    position, remaining = tuple_fold(((), I[1] - 1), front(dims)) do (known, offset), count
        quotient = div_int(offset, max(count, 1))
        ((known..., offset - quotient * count + 1), quotient)
    end
    (position..., remaining + 1)
end

# The indices for the method that the type of `A` must define. `given` are the caller's.
function canonical_indices(name, A, I::Dims, given)
    place = positions(A, I)
    canonical = native(A, is_linear(A) ? (linear_position(size(A), place),) : cartesian_position(size(A), place))
    typeof(canonical) === typeof(given) && throw(CanonicalIndexError(name, typeof(A)))
    indices_fit(A, I) ? canonical : throw(BoundsError(A, given))
end

"""
`getindex(A, I...)` is `A[I...]`. An index is an integer, a range, `:`, an array of indices or a
mask.
"""
function getindex(A::AbstractArray, given...)
    I = to_indices(A, given)
    I isa Dims && return A[canonical_indices("getindex", A, I, given)...]
    I isa LibraryIndices || return _getindex(IndexStyle(A), A, I...)
    check_indices(A, I, given)
    is_sub_box(A, given) && return sub_box(A, given)
    A isa Array ? gathered(A, I) : _unsafe_getindex(IndexStyle(A), A, I...)
end
_unsafe_getindex(::IndexStyle, A::AbstractArray, I::Union{Real,AbstractArray}...) = gathered(A, I)
@inline gathered(A, I::Tuple) =
    copy_elements!(similar(A, all_have_plain_axes(I) ? index_shape(I) : index_axes(I)), unchecked_view(A, I))

"""
`setindex!(A, x, I...)` is `A[I...] = x`. For more than one element, `x` is an array of that shape.
"""
@inline setindex!(A::AbstractArray, x, given...) = set_places!(A, x, given)
function set_places!(A, x, given::Tuple)
    I = to_indices(A, given)
    if I isa Dims
        A[canonical_indices("setindex!", A, I, given)...] = x
        return A
    end
    I isa LibraryIndices || return _setindex!(IndexStyle(A), A, x, I...)
    check_indices(A, I, given)
    x isa AbstractArray ||
        throw(ArgumentError("one value cannot be assigned to many places with `=`; use `.=`"))
    A isa Array && given isa Tuple{AbstractVector{Int}} && !has_plain_axes(x) && require_one_based_indexing(x)
    shape = index_shape(I)
    fits = length(x) == element_count(shape) &&
           (ndims(x) == 1 || nfields(shape) == 1 || size(x) == shape ||
            call_opaquely(differ_by_ones, size(x), shape)::Bool)
    fits ||
        throw(DimensionMismatch(string("an array of size ", size(x),
                                       " cannot be assigned to places of size ", shape)))
    copy_elements!(unchecked_view(A, tuple_map(index -> unalias(A, index), I)), unalias(A, x))
    A
end
differ_by_ones(a, b) = filter(!isone, vector_of(Int, a)) == filter(!isone, vector_of(Int, b))

# The element at positions that are known to be valid.
unchecked_getindex(A, I::Int...) = A[native(A, I)...]

"""
`get(collection, key, default)` is `collection[key]`, or `default` if there is no such key or index.
"""
get(A::AbstractArray, index::Union{Integer,CartesianIndex}, default) =
    checkbounds(Bool, A, index) ? A[index] : default
get(A::AbstractArray, I::Dims, default) = checkbounds(Bool, A, I...) ? A[I...] : default
function get(default::Callable, items::Union{AbstractArray,Tuple,NamedTuple}, key)
    found = get(items, key, no_init)
    found === no_init ? default() : found
end
