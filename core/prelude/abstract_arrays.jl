# What every array gets from its `size` and `getindex`: shape, iteration, copying and equality.

export AbstractVector, AbstractMatrix, AbstractVecOrMat, Dims, size, axes, ndims, length, eltype,
    IndexStyle, IndexLinear, IndexCartesian, eachindex, keys, values, firstindex, lastindex, parent,
    similar, copy, copy!, copyto!, deepcopy, fill!, strides, stride

"`AbstractVector{T}` is `AbstractArray{T, 1}`."
const AbstractVector = AbstractArray{T,1} where {T}
"`AbstractMatrix{T}` is `AbstractArray{T, 2}`."
const AbstractMatrix = AbstractArray{T,2} where {T}
"`AbstractVecOrMat{T}` is any array of one or two dimensions."
const AbstractVecOrMat = Union{AbstractArray{T,1},AbstractArray{T,2}} where {T}
"`Dims{N}` is the type of an array's size: a tuple of `N` integers."
const Dims = Tuple{Vararg{Int,N}} where {N}

"""
`size(A)` is a tuple of the lengths of the dimensions. `size(A, d)` is one of them, or 1 past the
last.
"""
function size(A::AbstractArray, dimension)
    dimension >= 1 || throw(BoundsError(size(A), (dimension,)))
    extent(size(A), Int(dimension))
end
extent(dims::Tuple, dimension::Int) =
    le_int(dimension, nfields(dims)) ? getfield(dims, dimension) : 1
element_count(dims::Tuple) = tuple_fold(*, 1, dims)

"`axes(A)` is a tuple of the valid indices of each dimension. `axes(A, d)` is one of them."
axes(A) = tuple_map(OneTo, size(A))
function axes(A, dimension)
    all_axes = axes(A)
    dimension <= nfields(all_axes) ? all_axes[dimension] : OneTo(1)
end

has_offset_axes(arrays...) = any(A -> any(axis -> first(axis) != 1, axes(A)), arrays)
function require_one_based_indexing(arrays...)
    !has_offset_axes(arrays...) || throw(ArgumentError("an array's indices do not start at 1"))
end

"`ndims(A)` counts the dimensions of an array or an array type."
ndims(::AbstractArray{T,N}) where {T,N} = N
ndims(::Type{<:AbstractArray{<:Any,N}}) where {N} = N
"`length(items)` counts the items of a collection, or the characters of a string."
length(A::AbstractArray) = element_count(size(A))
isempty(A::AbstractArray) = length(A) == 0

"`eltype(items)` is the type of the items of a collection, or of a collection type."
eltype(items) = eltype(typeof(items))
eltype(::Type) = Any
eltype(::Type{<:AbstractArray{T}}) where {T} = T
eltype(::AbstractArray{T}) where {T} = T

"""
`IndexStyle(A)` tells which `getindex` an array type defines: `IndexLinear()` or `IndexCartesian()`.
"""
abstract type IndexStyle end
"The style of arrays that are read by one index, counted down the columns."
struct IndexLinear <: IndexStyle end
"The style of arrays that are read by one index for each dimension. It is the default."
struct IndexCartesian <: IndexStyle end
IndexStyle(A::AbstractArray) = IndexStyle(typeof(A))
IndexStyle(::Type{<:AbstractArray}) = IndexCartesian()
is_linear(A) = IndexStyle(A) isa IndexLinear

"""
`eachindex(A...)` iterates over the indices that are fastest for all the arrays, which must have one
size.
"""
eachindex(items) = keys(items)
eachindex(A::AbstractArray) =
    ndims(A) == 1 || is_linear(A) ? OneTo(Int(length(A))) : CartesianIndices(A)
eachindex(::IndexLinear, A::AbstractArray) = OneTo(Int(length(A)))
eachindex(::IndexCartesian, A::AbstractArray) = CartesianIndices(A)
function eachindex(A::AbstractArray, others::AbstractArray...)
    linear = all_true(tuple_map(B -> ndims(B) == 1 || is_linear(B), (A, others...)))
    all_true(tuple_map(B -> linear ? length(B) == length(A) : size(B) == size(A), others)) ||
        throw(DimensionMismatch(string("`eachindex` needs arrays of one size, not ",
                                       tuple_map(size, (A, others...)))))
    linear ? OneTo(Int(length(A))) : CartesianIndices(A)
end

"`keys(collection)` iterates over the keys of a dictionary, or the indices of an array."
keys(A::AbstractArray) = ndims(A) == 1 ? LinearIndices(A) : CartesianIndices(A)
"`values(collection)` iterates over the values of a dictionary or a named tuple."
values(items) = items
"`firstindex(A[, d])` is what `begin` means in an index."
firstindex(::AbstractArray) = 1
firstindex(A, dimension) = first(axes(A, dimension))
"`lastindex(A[, d])` is what `end` means in an index."
lastindex(A::Union{AbstractArray,Number}) = length(A)
lastindex(A, dimension) = last(axes(A, dimension))
"`parent(A)` is the array that a view or another wrapper reads."
parent(A::AbstractArray) = A

iterate(A::AbstractArray) = isempty(A) ? nothing : (i = first(eachindex(A)); (A[i], i))
function iterate(A::AbstractArray, index)
    index isa Int && return index < length(A) ? (A[index+1], index + 1) : nothing
    next, wrapped = next_position(index.I, size(A))
    wrapped ? nothing : (A[next...], CartesianIndex(next))
end

"`similar(A[, T][, size...])` is a new array like `A` whose elements are not set."
similar(A::AbstractArray, dims::Union{Integer,AbstractUnitRange}...) =
    similar(A, eltype(A), dims...)
similar(A::AbstractArray, dims::Tuple) = similar(A, eltype(A), as_size(dims))
similar(A::AbstractArray, ::Type{T}) where {T} = similar(A, T, as_size(size(A)))
function similar(A::AbstractArray, ::Type{T}, n::Union{Integer,AbstractUnitRange},
                 dims::Union{Integer,AbstractUnitRange}...) where {T}
    similar(A, T, as_size((n, dims...)))
end
similar(A::AbstractArray, ::Type{T}, dims::Tuple) where {T} =
    dims isa Dims ? similar_storage(A, T, dims) : similar(A, T, as_size(dims))
similar(::Type{A}, dims::Tuple) where {A<:AbstractArray} = A(undef, as_size(dims))
similar(::Type{A}, dims::Union{Integer,AbstractUnitRange}...) where {A<:AbstractArray} =
    A(undef, as_size(dims))
similar_storage(A, T, dims) = new_array(T, dims)

as_size(dims::Tuple) = dims isa Dims ? dims : tuple_map(as_length, dims)
as_length(n::Integer) = Int(n)
as_length(axis::AbstractUnitRange) = Int(length(axis))

"`copy(x)` is a new collection that holds the same items."
copy(A::AbstractArray) = copy_elements!(similar(A), A)

"`deepcopy(x)` copies `x` and everything that it refers to."
deepcopy(x) = isbits(x) ? x : deep_copy(x, Dict{UInt,Any}())::typeof(x)
function deep_copy(x, copies)
    (isbits(x) || x isa Union{String,Symbol,Type,Module}) && return x
    x isa Union{Array,Tuple} || ismutable(x) ||
        return new_struct(typeof(x), deep_copy_fields(x, copies)...)
    x isa Tuple && return deep_copy_fields(x, copies)
    haskey(copies, objectid(x)) && return copies[objectid(x)]
    if x isa Array
        result = copies[objectid(x)] = copy(x)
        isbitstype(eltype(x)) && return result
        foreach(i -> isassigned(x, i) && (result[i] = deep_copy(x[i], copies)), eachindex(x))
        return result
    end
    defined = filter(i -> isdefined(x, i), index_tuple(nfields(x)))
    object = copies[objectid(x)] = new_struct(typeof(x), tuple_map(i -> getfield(x, i), defined)...)
    foreach(i -> setfield!(object, i, deep_copy(getfield(x, i), copies)), defined)
    object isa Dict ? rehash!(object) : object
end
deep_copy_fields(x, copies) =
    tuple_map(i -> deep_copy(getfield(x, i), copies), index_tuple(nfields(x)))

"""
`copyto!(to, from)` copies the items of `from` to the start of `to`. `copyto!(to, i, from, j, n)`
copies `n` of them.
"""
function copyto!(to::AbstractArray, from::AbstractArray)
    length(from) <= length(to) || throw(BoundsError(to, (1:length(from),)))
    copy_elements!(to, unalias(to, from))
end
function copyto!(to::AbstractArray, items)
    i = 0
    for item in items
        i < length(to) ||
            throw(ArgumentError("the destination has fewer elements than there are items to copy"))
        to[i+=1] = item
    end
    to
end
copyto!(to::AbstractArray, i::Integer, from::AbstractArray, j::Integer = 1) =
    copyto!(to, i, from, j, length(from) - j + 1)
function copyto!(to::AbstractArray, i::Integer, from::AbstractArray, j::Integer, count::Integer)
    count >= 0 || throw(ArgumentError(string("cannot copy ", count, " elements")))
    copyto!(view(to, i:i+count-1), view(from, j:j+count-1))
    to
end

"`copy!(to, from)` makes `to` hold the elements of `from`. A vector is resized to fit."
function copy!(to::AbstractArray, from::AbstractArray)
    to isa Vector && from isa AbstractVector && resize!(to, length(from))
    size(to) == size(from) ||
        throw(ArgumentError(string("cannot copy size ", size(from), " onto size ", size(to))))
    copyto!(to, from)
end

# `to` has room, and the two do not overlap.
function copy_elements!(to::AbstractArray, from::AbstractArray)
    if eltype(to) === eltype(from) && ndims(to) == ndims(from)
        target, source = strided_layout(to), strided_layout(from)
        if target !== nothing && source !== nothing && size(to) == size(from)
            strided_copy!(size(from), target..., source...)
            return to
        end
    end
    i = 0
    for x in from
        to[i+=1] = x
    end
    to
end

"`fill!(A, x)` sets every element of `A` to `x`."
function fill!(A::AbstractArray, x)
    layout = strided_layout(A)
    if layout === nothing
        for i in eachindex(A)
            A[i] = x
        end
    else
        cell = new_array(eltype(A), ())
        cell[1] = x
        strided_copy!(size(A), layout..., cell, 0, tuple_map(_ -> 0, size(A)))
    end
    A
end

# `(data, offset, strides)` if element `I` of `A` is `data[offset + sum((I .- 1) .* strides) + 1]`,
# and else `nothing`. The type of `A` alone decides which.
strided_layout(A) = nothing
dense_strides(dims::Tuple) =
    tuple_map(d -> element_count(tuple_slice(dims, 1, d - 1)), index_tuple(nfields(dims)))

"`strides(A)` is a tuple of the distances in memory between neighbours along each dimension."
function strides(A::AbstractArray)
    layout = strided_layout(A)
    layout === nothing ? throw(MethodError(strides, (A,))) : layout[3]
end

"`stride(A, d)` is the distance in memory between neighbours along dimension `d`."
stride(A::AbstractArray, dimension::Integer) =
    dimension <= ndims(A) ? strides(A)[dimension] : length(A)

function ==(A::AbstractArray, B::AbstractArray)
    size(A) == size(B) && all(pair -> pair[1] == pair[2], zip(A, B))
end
function isequal(A::AbstractArray, B::AbstractArray)
    size(A) == size(B) && all(pair -> isequal(pair[1], pair[2]), zip(A, B))
end
function isless(A::AbstractVector, B::AbstractVector)
    for (a, b) in zip(A, B)
        isequal(a, b) || return isless(a, b)
    end
    length(A) < length(B)
end
