# What every array gets from its `size` and `getindex`: shape, iteration and equality.

export AbstractVector, AbstractMatrix, AbstractVecOrMat, Dims, size, axes, ndims, length, eltype,
    IndexStyle, IndexLinear, IndexCartesian, eachindex, keys, values, firstindex, lastindex, parent,
    similar, fill!, strides, stride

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
# Whether no length is negative, and `element_count` does not overflow.
is_valid_size(dims::Tuple) =
    !any_true(tuple_map(signbit, dims)) & (tuple_fold(*, 1.0, dims) < 9.223372036854776e18)
invalid_size(dims) = ArgumentError(string("an array cannot have size ", dims))

"`axes(A)` is a tuple of the valid indices of each dimension. `axes(A, d)` is one of them."
axes(A) = tuple_map(OneTo, size(A))
function axes(A, dimension)
    all_axes = axes(A)
    dimension <= nfields(all_axes) ? all_axes[dimension] : OneTo(1)
end

axes1(A) = axes(A, 1)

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
IndexStyle(A::AbstractArray, B::AbstractArray, others::AbstractArray...) =
    all(is_linear, (A, B, others...)) ? IndexLinear() : IndexCartesian()
is_linear(A) = IndexStyle(A) isa IndexLinear

"""
`eachindex(A...)` iterates over the indices that are fastest for all the arrays, which must have one
size.
"""
eachindex(items) = keys(items)
eachindex(A::AbstractArray) =
    ndims(A) == 1 || is_linear(A) ? eachindex(IndexLinear(), A) : CartesianIndices(A)
eachindex(::IndexLinear, A::AbstractArray) = linear_axis(A)
linear_axis(A) = ndims(A) == 1 && !has_plain_axes(A) ? axes1(A) : OneTo(Int(length(A)))
eachindex(t::Tuple, others::Tuple...) = OneTo(maximum(length, (t, others...)))
function eachindex(A::AbstractArray, others::AbstractArray...)
    linear = all_true(tuple_map(B -> ndims(B) == 1 || is_linear(B), (A, others...)))
    eachindex(linear ? IndexLinear() : IndexCartesian(), A, others...)
end
function eachindex(style::IndexStyle, A::AbstractArray, others::AbstractArray...)
    linear = style isa IndexLinear
    all_true(tuple_map(B -> linear ? same_axis(linear_axis(B), linear_axis(A)) : has_same_axes(A, B), others)) ||
        throw(DimensionMismatch(string("`eachindex` needs arrays with the same indices, not ",
                                       tuple_map(axes, (A, others...)))))
    linear ? linear_axis(A) : CartesianIndices(A)
end

"`keys(collection)` iterates over the keys of a dictionary, or the indices of an array."
keys(A::AbstractArray) = ndims(A) == 1 ? LinearIndices(A) : CartesianIndices(A)
keytype(::Type{<:AbstractArray{<:Any,N}}) where {N} = N == 1 ? Int : CartesianIndex{N}
valtype(::Type{A}) where {A<:AbstractArray} = eltype(A)
"`values(collection)` iterates over the values of a dictionary or a named tuple."
values(items) = items
"`firstindex(A[, d])` is what `begin` means in an index."
firstindex(A::AbstractArray) = has_plain_axes(A) ? 1 : first(linear_axis(A))
firstindex(::Union{Number,Pair}) = 1
firstindex(A, dimension) = first(axes(A, dimension))
"`lastindex(A[, d])` is what `end` means in an index."
lastindex(A::AbstractArray) = has_plain_axes(A) ? length(A) : last(linear_axis(A))
lastindex(::Number) = 1
lastindex(A, dimension) = last(axes(A, dimension))
"`parent(A)` is the array that a view or another wrapper reads."
parent(A::AbstractArray) = A

# Packages take the state apart, and expect the last index read in its second place.
function iterate(A::AbstractArray)
    has_plain_axes(A) || return iterate(rebased(A))
    isempty(A) ? nothing : (i = first(eachindex(A)); (A[i], (nothing, i)))
end
function iterate(A::AbstractArray, state)
    has_plain_axes(A) || return iterate(rebased(A), state)
    index = state[2]
    index isa Int && return index < length(A) ? (A[index+1], (nothing, index + 1)) : nothing
    next, wrapped = next_position(index.I, size(A))
    wrapped ? nothing : (A[next...], (nothing, CartesianIndex(next)))
end

"`similar(A[, T][, size...])` is a new array like `A` whose elements are not set."
similar(A::AbstractArray, dims::DimOrInd...) = similar(A, eltype(A), dims...)
similar(A::AbstractArray, dims::Tuple) = similar(A, eltype(A), to_shape(dims))
similar(A::AbstractArray, ::Type{T}) where {T} = similar(A, T, has_plain_axes(A) ? as_size(size(A)) : axes(A))
similar(A::AbstractArray, ::Type{T}, n::DimOrInd, dims::DimOrInd...) where {T} =
    similar(A, T, to_shape((n, dims...)))
similar(::Type{A}, dims::DimOrInd...) where {A<:AbstractArray} = similar(A, dims)

# Any other axes are left to the package that knows them.
const Lengths = Tuple{Union{Integer,AbstractOneTo},Vararg{Union{Integer,AbstractOneTo}}}
similar(A::AbstractArray, ::Type{T}, dims::Dims) where {T} = similar_storage(A, T, dims)
similar(A::AbstractArray, ::Type{T}, dims::Lengths) where {T} = similar(A, T, as_size(dims))
similar(::Type{A}, dims::Dims) where {A<:AbstractArray} = A(undef, dims)
similar(::Type{A}, dims::Lengths) where {A<:AbstractArray} = similar(A, as_size(dims))
# An array for the library to fill.
new_with_axes(::Type{T}, shape::Tuple) where {T} =
    shape isa Union{Dims,Lengths} ? new_array(T, as_size(shape)) : similar(Array{T}, shape)
similar_storage(A, T, dims) = unset_array(T, dims)

as_size(dims::Tuple) = dims isa Dims ? dims : tuple_map(as_length, dims)
to_shape(n) = n isa Union{Integer,AbstractOneTo} ? as_length(n) : n
to_shape(dims::Tuple) = dims isa Dims ? dims : tuple_map(to_shape, dims)
as_length(n::Integer) = Int(n)
as_length(axis::AbstractUnitRange) = Int(length(axis))

const SHORTEST_BULK_FILL = 128

"`fill!(A, x)` sets every element of `A` to `x`."
function fill!(A::AbstractArray, x)
    layout = strided_layout(A)
    if A isa Array && is_machine_number(eltype(A)) && 0 < length(A) < SHORTEST_BULK_FILL
        fill_short!(A, stored_element(eltype(A), x))
    elseif layout === nothing
        for i in eachindex(A)
            A[i] = x
        end
    else
        cell = scratch_array(eltype(A), ())
        cell[1] = x
        strided_copy!(size(A), layout..., cell, 0, tuple_map(_ -> 0, size(A)))
    end
    A
end

@inline function fill_short!(A::Array, item)
    i, count = 0, array_length(A)
    while lt_int(i, count)
        i = add_int(i, 1)
        array_store!(A, item, i)
    end
end

# `(data, offset, strides)` if element `I` of `A` is `data[offset + sum((I .- 1) .* strides) + 1]`,
# and else `nothing`. The type of `A` alone decides which.
strided_layout(A) = nothing
dense_strides(dims::Tuple) =
    tuple_map(d -> element_count(tuple_slice(dims, 1, d - 1)), index_tuple(nfields(dims)))

"`strides(A)` is a tuple of the distances in memory between neighbours along each dimension."
function strides(A::AbstractArray)
    layout = type_module(typeof(A)) === Base ? strided_layout(A) : nothing
    layout === nothing ? throw(MethodError(strides, (A,))) : layout[3]
end

elsize(A::AbstractArray) = elsize(typeof(A))
elsize(::Type{<:Union{Array{T},SubArray{T}}}) where {T} = element_size(T)

"`stride(A, d)` is the distance in memory between neighbours along dimension `d`."
function stride(A::AbstractArray, dimension::Integer)
    dimension <= ndims(A) ? strides(A)[dimension] : ndims(A) == 0 ? 1 :
        maximum(map((gap, count) -> abs(gap) * count, strides(A), size(A)))
end

function ==(A::AbstractArray, B::AbstractArray)
    has_same_axes(A, B) && all(pair -> pair[1] == pair[2], zip(A, B))
end
function isequal(A::AbstractArray, B::AbstractArray)
    has_same_axes(A, B) && all(pair -> isequal(pair[1], pair[2]), zip(A, B))
end
function isless(A::AbstractVector, B::AbstractVector)
    for (a, b) in zip(A, B)
        isequal(a, b) || return isless(a, b)
    end
    length(A) < length(B)
end
