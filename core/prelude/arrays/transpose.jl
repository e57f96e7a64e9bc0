# `A'` and `transpose(A)`: wrappers that swap the two indices. A wrapped vector is a row.

export Adjoint, Transpose, adjoint, transpose, adjoint!, transpose!

"The type of `A'`: the conjugate transpose of a vector or a matrix, which shares its elements."
struct Adjoint{T,S} <: AbstractArray{T,2}
    parent::S
end

"The type of `transpose(A)`, which shares the elements of `A`."
struct Transpose{T,S} <: AbstractArray{T,2}
    parent::S
end
const Flipped = Union{Adjoint,Transpose}
const RowVector = Union{Adjoint{<:Any,<:AbstractVector},Transpose{<:Any,<:AbstractVector}}

flipped_eltype(f, T) = T <: AbstractArray ? return_type(f, T) : T
Adjoint(A::AbstractVecOrMat) = Adjoint{flipped_eltype(adjoint, eltype(A)),typeof(A)}(A)
Transpose(A::AbstractVecOrMat) = Transpose{flipped_eltype(transpose, eltype(A)),typeof(A)}(A)

"""
`adjoint(A)`, or `A'`, is the conjugate transpose, with no copy. For data that are not numbers, use
`permutedims`.
"""
adjoint(A::AbstractVecOrMat) =
    A isa Adjoint || A isa Transpose && eltype(A) <: Real ? A.parent : Adjoint(A)
adjoint(x::Number) = conj(x)
"`transpose(A)` swaps rows and columns, with no copy and no conjugation."
transpose(A::AbstractVecOrMat) =
    A isa Transpose || A isa Adjoint && eltype(A) <: Real ? A.parent : Transpose(A)
transpose(x::Number) = x

"`adjoint!(result, A)` stores `A'` in `result`."
adjoint!(result::AbstractVecOrMat, A::AbstractVecOrMat) = store_flipped!(result, adjoint(A))
"`transpose!(result, A)` stores `transpose(A)` in `result`."
transpose!(result::AbstractVecOrMat, A::AbstractVecOrMat) = store_flipped!(result, transpose(A))
store_flipped!(result, flipped) = copy_exactly!(result, unalias(result, flipped))

# The function that made the wrapper, which is also what it applies to each element.
flip_of(A) = A isa Adjoint ? adjoint : transpose

parent(A::Flipped) = A.parent
size(A::Flipped) = (dims = size(A.parent); (extent(dims, 2), dims[1]))
axes(A::Flipped) = (axes(A.parent, 2), axes(A.parent, 1))
@inline has_plain_axes(A::Flipped) = has_plain_axes(A.parent)
dataids(A::Flipped) = dataids(A.parent)
unaliascopy(A::Flipped) = typeof(A)(unaliascopy(A.parent))
similar_storage(A::Flipped, T, dims) = similar(A.parent, T, dims)
similar(A::RowVector, ::Type{T}) where {T} =
    flip_of(A)(similar(A.parent, flipped_eltype(flip_of(A), T)))
IndexStyle(::Type{<:RowVector}) = IndexLinear()
vec(A::RowVector) = eltype(A) <: (A isa Adjoint ? Real : Number) ? A.parent : reshape(A, length(A))
copy(A::RowVector) = flip_of(A)(copy(A.parent))
function map(f, A::RowVector, others::RowVector...)
    flip = flip_of(A)
    all(B -> flip_of(B) === flip, others) || return collect(Generator(f, A, others...))
    on_parents(items...) = flip(f(tuple_map(flip, items)...))
    flip(map(on_parents, A.parent, tuple_map(parent, others)...))
end

function flipped_position(A::Flipped, I::Tuple)
    ndims(A.parent) == 1 && return (nfields(I) == 1 ? I[1] : extent(I, 2),)
    i, j = cartesian_position(size(A), I)
    (j, i)
end
unchecked_getindex(A::Flipped, I::Int...) =
    flip_of(A)(unchecked_getindex(A.parent, flipped_position(A, I)...))
getindex(A::Flipped, I::Int...) =
    indices_fit(A, I) ? unchecked_getindex(A, positions(A, I)...) : throw(BoundsError(A, I))
getindex(A::RowVector, ::Colon, columns::Union{Colon,AbstractVector{Int}}) =
    flip_of(A)(A.parent[columns])
function setindex!(A::Flipped, x, I::Int...)
    indices_fit(A, I) || throw(BoundsError(A, I))
    store_at_position!(A.parent, flip_of(A)(x), flipped_position(A, positions(A, I))...)
    A
end

function strided_layout(A::Flipped)
    layout = strided_layout(A.parent)
    layout !== nothing && eltype(A) <: (A isa Adjoint ? Real : Number) || return nothing
    data, offset, steps = layout
    (data, offset, (nfields(steps) == 1 ? steps[1] * length(A) : steps[2], steps[1]))
end
