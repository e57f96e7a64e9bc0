# Views: arrays that read and write the elements of another, chosen by indices.

export SubArray, view, parentindices, selectdim, eachrow, eachcol, eachslice, Slices,
    AbstractSlices, RowSlices, ColumnSlices

"The type of `view(A, I...)`. Its last parameter tells whether one linear index is the fast way in."
struct SubArray{T,N,P,I,L} <: AbstractArray{T,N}
    parent::P
    indices::I # from `to_indices`, in bounds, and covering each of the parent's dimensions once
end

"`view(A, I...)` is `A[I...]` without a copy: writing to it changes `A`."
function view(A::AbstractArray, given...)
    I = to_indices(A, given)
    I isa LibraryIndices ? checked_view(A, I, given) : unsafe_view(A, I...)
end
@inline function checked_view(A, I::Tuple, given::Tuple)
    check_indices(A, I, given)
    (A isa AbstractRange && I isa Tuple{OrdinalRange} || is_sub_box(A, given)) && return A[given...]
    unchecked_view(A, tuple_map(index -> unalias(A, index), I))
end

maybeview(A, I...) =
    A isa AbstractString && I isa Tuple{AbstractUnitRange} ? view(A, I...) : A[I...]
maybeview(A::AbstractArray, I...) =
    I isa Tuple{Vararg{Union{Number,CartesianIndex}}} ? A[I...] : view(A, I...)

const RowOrColumn = Union{Tuple{Int,AbstractVector},Tuple{AbstractVector,Int}}

function unchecked_view(A::AbstractArray, I::Tuple)
    rank = total_rank(I)
    if rank > ndims(A) && I[end] isa Int
        return unchecked_view(A, front(I))
    elseif rank != ndims(A)
        return make_view(rank == 1 ? vec(A) : reshape(A, to_shape(indexed_axes(A, rank))), I)
    elseif A isa Flipped && ndims(A.parent) == 2 && eltype(A) <: Real && I isa RowOrColumn
        return unchecked_view(A.parent, reverse(I))
    end
    A isa SubArray && all_have_plain_axes(I) && is_plain(I) && is_plain(A.indices) ?
        make_view(A.parent, composed_indices(A.indices, I)) : make_view(A, I)
end
function make_view(A, I::Tuple)
    linear = is_linear(A) && has_even_steps(I)
    SubArray{eltype(A),nfields(index_shape(I)),typeof(A),typeof(I),linear}(A, I)
end

const PlainIndices = Tuple{Vararg{Union{Int,AbstractVector{<:Integer}}}}
is_plain(I::Tuple) = I isa PlainIndices
const StridedIndices = Tuple{Vararg{Union{Int,AbstractRange{<:BitInteger}}}}
is_strided(I::Tuple) = I isa StridedIndices

function composed_indices(outer::Tuple, inner::Tuple)
    tuple_map(outer, deal(ndims, outer, inner)) do index, chosen
        index isa Int && return index
        index isa Slice ? chosen[1] : chosen[1] isa Slice ? index : index[chosen[1]]
    end
end

# Whether the chosen elements are evenly spaced: after any integers come whole dimensions and then
# at most one unit range, or else a single range, and then only integers.
@inline function has_even_steps(I::Tuple)
    stage = tuple_fold(:leading, I) do stage, index
        index isa Int && return stage === :whole ? :trailing : stage
        (stage === :trailing) | (stage === :uneven) && return :uneven
        index isa Slice && return :whole
        index isa AbstractUnitRange || (index isa AbstractRange && stage === :leading) ? :trailing :
            :uneven
    end
    stage !== :uneven
end

parent(V::SubArray) = V.parent
"`parentindices(V)` is a tuple of the indices that a view takes from its parent."
parentindices(V::SubArray) = V.indices
parentindices(A::AbstractArray) = axes(A)
size(V::SubArray) = index_shape(V.indices)
axes(V::SubArray) = index_axes(V.indices)
@inline has_plain_axes(V::SubArray) =
    V.indices isa Tuple{Vararg{Union{Int,UnitRange,Slice{OneTo{Int}}}}} || all_have_plain_axes(V.indices)
IndexStyle(::Type{SubArray{T,N,P,I,L}}) where {T,N,P,I,L} = L ? IndexLinear() : IndexCartesian()
similar_storage(V::SubArray, T, dims) = similar(V.parent, T, dims)
dataids(V::SubArray) =
    tuple_fold((ids, index) -> (ids..., dataids(index)...), dataids(V.parent), V.indices)

# The parent's indices for the view's element at `I`, which has a position for each dimension.
function parent_position(V::SubArray, I::Tuple)
    parts = tuple_map(V.indices, deal(ndims, V.indices, I)) do index, own
        part = index isa Int ? index : unchecked_getindex(index, own...)
        part isa Integer ? Int(part) : part
    end
    spread_all(parts)
end

# An array of indices can change after the view is made, so what it gives is checked again.
function unchecked_getindex(V::SubArray, I::Int...)
    position = parent_position(V, cartesian_position(size(V), I))
    is_strided(V.indices) ? unchecked_getindex(V.parent, positions(V.parent, position)...) : V.parent[position...]
end
function getindex(V::SubArray, I::Int...)
    indices_fit(V, I) || throw(BoundsError(V, I))
    # A vector may have shrunk since the view was made.
    V.parent isa Vector || return unchecked_getindex(V, positions(V, I)...)
    V.parent[parent_position(V, cartesian_position(size(V), positions(V, I)))...]
end
function setindex!(V::SubArray, x, I::Int...)
    indices_fit(V, I) || throw(BoundsError(V, I))
    V.parent[parent_position(V, cartesian_position(size(V), positions(V, I)))...] = x
    V
end

strided_layout(V::SubArray) = view_layout(V, strided_layout(V.parent))
function view_layout(V::SubArray, layout)
    layout !== nothing && is_strided(V.indices) || return nothing
    data, offset, steps = layout
    corner = positions(V.parent, tuple_map(index -> Int(first(index)), V.indices))
    start = tuple_fold(+, offset, tuple_map((i, gap) -> (i - 1) * gap, corner, steps))
    own =
        tuple_map((index, gap) -> index isa Int ? () : (Int(step(index)) * gap,), V.indices, steps)
    (data, start, tuple_fold((all, one) -> (all..., one...), (), own))
end

"`selectdim(A, d, index)` is the view of `A` with `index` in dimension `d` and `:` in the others."
selectdim(A::AbstractArray, dimension::Integer, index) =
    view(A, ntuple(d -> d == dimension ? index : (:), max(ndims(A), dimension))...)

"The supertype of arrays of slices of another array."
abstract type AbstractSlices{T,N} <: AbstractArray{T,N} end

"The type of `eachrow`, `eachcol` and `eachslice`: an array of views."
struct Slices{P,M,X,S,N} <: AbstractSlices{S,N}
    parent::P
    slicemap::M # for each of the parent's dimensions, `:` or which of ours picks in it
    axes::X
end

"The type of `eachrow(A)`."
const RowSlices = Slices{P,Tuple{Int,Colon},X,S,1} where {P,X,S}
"The type of `eachcol(A)`."
const ColumnSlices = Slices{P,Tuple{Colon,Int},X,S,1} where {P,X,S}

function slices(A, slicemap, picked_axes)
    Slices{typeof(A),typeof(slicemap),typeof(picked_axes),slice_type(A, slicemap),nfields(picked_axes)}(
        A, slicemap, picked_axes)
end
function slice_type(A, slicemap)
    sample = tuple_map(d -> d isa Colon ? d : 1, slicemap)
    types = tuple_map(typeof, sample)
    is_default(typeof(view), typeof(A), types...) ? typeof(unchecked_view(A, to_indices(A, sample))) :
        return_type(view, typeof(A), types...)
end
parent(S::Slices) = S.parent
size(S::Slices) = tuple_map(length, S.axes)
axes(S::Slices) = S.axes
@inline has_plain_axes(S::Slices) = S.axes isa PlainAxes
function getindex(S::Slices, I::Int...)
    indices_fit(S, I) || throw(BoundsError(S, I))
    position = native(S, cartesian_position(size(S), positions(S, I)))
    view(S.parent, tuple_map(d -> d isa Colon ? d : position[d], S.slicemap)...)
end
setindex!(S::Slices, x, I::Int...) = (S[I...][:] = x; S)

as_matrix(A) = A isa AbstractVector ? reshape(A, to_shape(axes1(A)), 1) : A
"`eachrow(A)` is a vector of views of the rows of `A`."
eachrow(A::AbstractVecOrMat) = slices(as_matrix(A), (1, :), (axes(A, 1),))
"`eachcol(A)` is a vector of views of the columns of `A`."
eachcol(A::AbstractVecOrMat) = slices(as_matrix(A), (:, 1), (axes(A, 2),))

"`eachslice(A; dims, drop = true)` is an array of views of `A`, one for each index along `dims`."
function eachslice(A::AbstractArray; dims, drop = true)
    picked = (dims...,)
    all(d -> 1 <= d <= ndims(A), picked) && allunique(picked) ||
        throw(DimensionMismatch(string(dims, " are not distinct dimensions of size ", size(A))))
    drop && return slices(A, ntuple(d -> something(findfirst(==(d), picked), :), ndims(A)),
                          map(d -> axes(A, d), picked))
    slices(A, ntuple(d -> d in picked ? d : (:), ndims(A)),
           ntuple(d -> d in picked ? axes(A, d) : OneTo(1), ndims(A)))
end
