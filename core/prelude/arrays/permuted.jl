# An array with its dimensions in another order, which shares the elements.

export PermutedDimsArray

"`PermutedDimsArray(A, order)` is `permutedims(A, order)` without a copy."
struct PermutedDimsArray{T,N,Order,Inverse,P<:AbstractArray} <: AbstractArray{T,N}
    parent::P
end
function PermutedDimsArray(A::AbstractArray{T,N}, order) where {T,N}
    picks = dimension_order(A, order)
    PermutedDimsArray{T,N,picks,invperm(picks),typeof(A)}(A)
end

permuted(::PermutedDimsArray{T,N,Order}, items::Tuple) where {T,N,Order} =
    tuple_map(d -> items[d], Order)
function parent_position(A::PermutedDimsArray{T,N,<:Any,Inverse}, I::Tuple) where {T,N,Inverse}
    position = cartesian_position(size(A), I)
    tuple_map(d -> position[d], Inverse)
end

parent(A::PermutedDimsArray) = A.parent
size(A::PermutedDimsArray) = permuted(A, size(A.parent))
axes(A::PermutedDimsArray) = permuted(A, axes(A.parent))
@inline has_plain_axes(A::PermutedDimsArray) = has_plain_axes(A.parent)
dataids(A::PermutedDimsArray) = dataids(A.parent)
unaliascopy(A::PermutedDimsArray) = typeof(A)(unaliascopy(A.parent))
similar_storage(A::PermutedDimsArray, T, dims) = similar(A.parent, T, dims)

unchecked_getindex(A::PermutedDimsArray, I::Int...) =
    unchecked_getindex(A.parent, parent_position(A, I)...)
getindex(A::PermutedDimsArray, I::Int...) =
    indices_fit(A, I) ? unchecked_getindex(A, positions(A, I)...) : throw(BoundsError(A, I))
function setindex!(A::PermutedDimsArray, x, I::Int...)
    indices_fit(A, I) || throw(BoundsError(A, I))
    store_at_position!(A.parent, x, parent_position(A, positions(A, I))...)
    A
end

function strided_layout(A::PermutedDimsArray)
    layout = strided_layout(A.parent)
    layout === nothing ? nothing : (layout[1], layout[2], permuted(A, layout[3]))
end

showarg(io::IO, A::PermutedDimsArray, toplevel) =
    show_wrapper(io, "PermutedDimsArray", A, toplevel, permuted(A, index_tuple(ndims(A))))
