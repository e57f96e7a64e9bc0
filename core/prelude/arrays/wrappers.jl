# The strides of a user's array type that only wraps a dense array. core/broadcast/rules/wrappers.h
# says which types do.

const MOST_WRAPPED_DIMENSIONS = 4

# As a method of its own, it is inferred once for each type.
@noinline wrapped_place(A, T, I::Int...) = element_place(A, T, I...)

@inline function strided_layout(A::AbstractArray{T,N}) where {T,N}
    type_module(typeof(A)) !== Base && isbitstype(T) && 1 <= N <= MOST_WRAPPED_DIMENSIONS || return nothing
    origin = tuple_map(_ -> 1, index_tuple(N))
    Place = return_type(wrapped_place, typeof(A), Type{T}, tuple_map(typeof, origin)...)
    Place <: Tuple && isconcretetype(Place) || return nothing
    dims = as_size(size(A))
    if element_count(dims) == 0
        return (scratch_array(T, ntuple(zero, ndims(fieldtype(Place, 1)))), 0, origin)
    end
    try_corners(A, dims, ())
    data, offset = wrapped_place(A, T, origin...)::Place
    neighbour(d) = tuple_map(k -> k == d ? min(2, dims[d]) : 1, index_tuple(N))
    (data, offset, tuple_map(d -> (wrapped_place(A, T, neighbour(d)...)::Place)[2] - offset, index_tuple(N)))
end

# It raises if any element would.
@inline function try_corners(A, dims::Tuple, corner::Tuple)
    nfields(corner) == nfields(dims) && return wrapped_place(A, eltype(A), corner...)
    try_corners(A, dims, (corner..., 1))
    try_corners(A, dims, (corner..., dims[nfields(corner)+1]))
end
