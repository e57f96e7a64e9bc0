# Indices with a part for each dimension, and the arrays that map between them and linear indices.

export CartesianIndex, CartesianIndices, LinearIndices

"""
`CartesianIndex(i, j...)` is one index that stands for several: `A[CartesianIndex(i, j)]` is `A[i,
j]`.
"""
struct CartesianIndex{N}
    I::Dims{N}
    CartesianIndex{N}(I::Tuple) where {N} = new{N}(I)
end
CartesianIndex(I::Tuple) = (flat = spread_all(I); CartesianIndex{nfields(flat)}(flat))
CartesianIndex(I::Union{Integer,CartesianIndex}...) = CartesianIndex(I)
CartesianIndex{N}(I::Integer...) where {N} = CartesianIndex{N}(isempty(I) ? ntuple(one, N) : I)
convert_other(::Type{T}, index::CartesianIndex{1}) where {T<:Number} = convert(T, index[1])
convert_other(::Type{T}, index::CartesianIndex) where {T<:Tuple} = convert(T, index.I)

getindex(index::CartesianIndex, d::Integer) = index.I[d]
length(::CartesianIndex{N}) where {N} = N
lastindex(index::CartesianIndex) = length(index)
Tuple(index::CartesianIndex) = index.I
iterate(::CartesianIndex) = error("a CartesianIndex cannot be iterated; use Tuple(index)")
length(::Type{CartesianIndex{N}}) where {N} = N
eltype(::Type{<:CartesianIndex}) = Int
zero(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(ntuple(zero, N))
one(::Union{CartesianIndex{N},Type{CartesianIndex{N}}}) where {N} = CartesianIndex(ntuple(one, N))
+(a::CartesianIndex) = a
-(a::CartesianIndex) = CartesianIndex(tuple_map(-, a.I))
+(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(tuple_map(+, a.I, b.I))
-(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(tuple_map(-, a.I, b.I))
*(k::Integer, a::CartesianIndex) = CartesianIndex(tuple_map(i -> k * i, a.I))
*(a::CartesianIndex, k::Integer) = k * a
min(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(tuple_map(min, a.I, b.I))
max(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = CartesianIndex(tuple_map(max, a.I, b.I))
isless(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} = isless(reverse(a.I), reverse(b.I))

# The position after `I` in column-major order, and whether that wrapped around to the first.
function next_position(I::Tuple, dims::Tuple)
    nfields(I) == 0 && return ((), true)
    I[1] < dims[1] && return ((I[1] + 1, tuple_slice(I, 2, nfields(I))...), false)
    tuple_fold(((), true), index_tuple(nfields(I))) do (next, carry), d
        wraps = carry & (I[d] >= dims[d])
        ((next..., ifelse(wraps, 1, I[d] + carry)), wraps)
    end
end

"""
`CartesianIndices(A)` is the array of all the `CartesianIndex`es of an array, a size or a tuple of
ranges.
"""
struct CartesianIndices{N,R<:Tuple} <: AbstractArray{CartesianIndex{N},N}
    indices::R
    CartesianIndices{N,R}(indices) where {N,R} = new{N,R}(indices)
end
function CartesianIndices(shape::Tuple)
    ranges = tuple_map(as_axis, shape)
    CartesianIndices{nfields(ranges),typeof(ranges)}(ranges)
end
CartesianIndices(A::AbstractArray) = CartesianIndices(axes(A))
as_axis(n) = n isa Integer ? OneTo(Int(n)) : n::OrdinalRange{<:Integer}
(::Colon)(a::CartesianIndex{N}, b::CartesianIndex{N}) where {N} =
    CartesianIndices(tuple_map(:, a.I, b.I))
(::Colon)(a::CartesianIndex{N}, gap::CartesianIndex{N}, b::CartesianIndex{N}) where {N} =
    CartesianIndices(tuple_map(:, a.I, gap.I, b.I))

# A box of indices that is cut, reversed or intersected stays a box.
is_sub_box(A, I) = A isa CartesianIndices && nfields(I) == ndims(A) > 0 &&
    I isa Tuple{Vararg{Union{OrdinalRange{Int},Colon}}}
sub_box(C, I) = CartesianIndices(tuple_map(getindex, C.indices, I))
reverse(C::CartesianIndices; dims = :) =
    CartesianIndices(ntuple(d -> dims isa Colon || d in dims ? reverse(C.indices[d]) : C.indices[d],
                            ndims(C)))
intersect(a::CartesianIndices{N}, b::CartesianIndices{N}) where {N} =
    CartesianIndices(tuple_map(intersect, a.indices, b.indices))
step(C::CartesianIndices) = CartesianIndex(tuple_map(step, C.indices))

convert_other(::Type{T}, C::CartesianIndices) where {T<:Tuple} = convert(T, C.indices)
size(C::CartesianIndices) = tuple_map(length, C.indices)
axes(C::CartesianIndices) = tuple_map(axes1, C.indices)
@inline has_plain_axes(C::CartesianIndices) = C.indices isa PlainAxes || all_have_plain_axes(C.indices)
unchecked_getindex(C::CartesianIndices, I::Int...) =
    CartesianIndex(tuple_map(unchecked_getindex, C.indices, cartesian_position(size(C), I)))
getindex(C::CartesianIndices, I::Int...) =
    indices_fit(C, I) ? unchecked_getindex(C, positions(C, I)...) : throw(BoundsError(C, I))
in(index::CartesianIndex{N}, C::CartesianIndices{N}) where {N} =
    all_true(tuple_map(in, index.I, C.indices))

iterate(C::CartesianIndices) =
    isempty(C) ? nothing : (I = tuple_map(one, size(C)); (unchecked_getindex(C, I...), I))
function iterate(C::CartesianIndices, I::Tuple)
    next, wrapped = next_position(I, size(C))
    wrapped ? nothing : (unchecked_getindex(C, next...), next)
end

"`LinearIndices(A)` is the array, of the size of `A`, that holds each element's linear index."
struct LinearIndices{N,R<:Tuple} <: AbstractArray{Int,N}
    indices::R
    LinearIndices{N,R}(indices) where {N,R} = new{N,R}(indices)
end
function LinearIndices(shape::Tuple)
    ranges = tuple_map(as_axis, shape)
    LinearIndices{nfields(ranges),typeof(ranges)}(ranges)
end
LinearIndices(A::AbstractArray) = LinearIndices(axes(A))

size(L::LinearIndices) = tuple_map(length, L.indices)
IndexStyle(::Type{<:LinearIndices}) = IndexLinear()
axes(L::LinearIndices) = tuple_map(axes1, L.indices)
@inline has_plain_axes(L::LinearIndices) = L.indices isa PlainAxes || all_have_plain_axes(L.indices)
getindex(L::LinearIndices, i::Int) = indices_fit(L, (i,)) ? i : throw(BoundsError(L, (i,)))
getindex(L::LinearIndices, r::OrdinalRange{Int}) = linear_axis(L)[r]
copy(indices::Union{LinearIndices,CartesianIndices}) = indices
unchecked_getindex(L::LinearIndices, I::Int...) = native(L, (linear_position(size(L), I),))[1]

nextind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) + 1
prevind(::Union{AbstractArray,Tuple}, i::Integer) = Int(i) - 1
nextind(A::AbstractArray, index::CartesianIndex) = index_after(A, index, 1)
prevind(A::AbstractArray, index::CartesianIndex) = index_after(A, index, -1)
function index_after(A, index, count)
    offset = linear_position(size(A), positions(A, index.I)) + count - 1
    page = element_count(front(size(A)))
    within = cartesian_position(size(A), (mod(offset, page) + 1,))
    CartesianIndex(native(A, (front(within)..., fld(offset, page) + 1)))
end
