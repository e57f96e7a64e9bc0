# Joining arrays, and the literals that do so. Anything that is no array counts as one element.

export vcat, hcat, hvcat, hvncat, cat, stack

part_size(x) = x isa AbstractArray ? size(x) : ()
part_eltype(x) = x isa AbstractArray ? eltype(x) : typeof(x)
joined_eltype(parts::Tuple) =
    tuple_fold((T, x) -> part_eltype(x) === T ? T : promote_type(T, part_eltype(x)), Union{}, parts)
has_array(parts::Tuple) = tuple_fold((found, x) -> x isa AbstractArray ? true : found, false, parts)
has_scaling(parts::Tuple) =
    has_array(parts) && tuple_fold((found, x) -> found | (x isa UniformScaling), false, parts)
has_sparse(parts::Tuple) = tuple_fold((found, x) -> found | issparse(x), false, parts)

# The first part decides the kind of array, so bits stay packed and a user's `similar` is asked.
joined_storage(T, parts, dims) =
    storage_like(parts[1] isa AbstractArray && !(parts[1] isa Array) ? parts[1] : nothing, T, dims)

const MOST_COMPILED_PARTS = 8

# Joins along one dimension. `T` is the element type, or `nothing` for the parts' common one.
@inline function concatenate(T, dimension::Int, parts...)
    isempty(parts) && return new_array(something(T, Any), ntuple(zero, dimension))
    has_scaling(parts) && dimension <= 2 &&
        return call_opaquely(concatenate_scalings, T, dimension, parts)
    has_sparse(parts) && dimension <= 2 && joins_sparsely(parts) &&
        return call_opaquely(concatenate_sparse, T, dimension, parts)
    element = T === nothing ? joined_eltype(parts) : T
    rank = tuple_fold((rank, x) -> max(rank, nfields(part_size(x))), dimension, parts)
    rank == 1 && tuple_map(x -> x isa AbstractArray && require_one_based_indexing(x), parts)
    lead = part_size(parts[1])
    total = tuple_fold((total, x) -> total + extent(part_size(x), dimension), 0, parts)
    dims = tuple_map(d -> d == dimension ? total : extent(lead, d), index_tuple(rank))
    has_array(parts) || return store_each!(new_array(element, dims), parts)
    result = joined_storage(element, parts, dims)
    # A literal of many parts is mostly data, which is not worth compiling.
    nfields(parts) <= MOST_COMPILED_PARTS && result isa Array && isbitstype(element) ?
        place_parts!(result, parts, dimension) : call_opaquely(place_parts!, result, parts, dimension)
    result
end
place_parts!(result, parts, dimension) =
    tuple_fold((offset, x) -> place_part!(result, x, dimension, offset), 0, parts)

# Writes `x` after `offset` along `dimension`, and gives the next offset.
function place_part!(result, x, dimension, offset)
    own = tuple_map(d -> extent(part_size(x), d), index_tuple(ndims(result)))
    all_true(tuple_map(d -> d == dimension || own[d] == size(result, d),
                       index_tuple(ndims(result)))) ||
        throw(
            DimensionMismatch(
            string("a part of size ", own, " does not fit the others when joined along dimension ",
                   dimension)))
    place_block!(result, x,
                 tuple_map(d -> ifelse(d == dimension, offset, 0), index_tuple(ndims(result))))
    offset + own[dimension]
end
function place_block!(result, x, offsets::Tuple)
    x isa AbstractArray || return place_element!(result, x, tuple_map(offset -> offset + 1, offsets))
    own = tuple_map(d -> extent(size(x), d), index_tuple(ndims(result)))
    block = make_view(result, tuple_map((offset, count) -> offset+1:offset+count, offsets, own))
    copy_elements!(block, x isa Array && eltype(x) !== eltype(result) ? array_reshape(x, own) : x)
end

# A store would make the copies of the other parts run, where a fill waits in the queue with them.
function place_element!(result, x, position::Tuple)
    result isa Array{<:MachineNumber} && driver_is_watched[] || return result[position...] = x
    call_opaquely(fill!, make_view(result, tuple_map(i -> i:i, position)), x)
end

"`vcat(parts...)`, or `[a; b]`, joins arrays and values along the first dimension."
vcat(parts...) = isempty(parts) ? vect() : concatenate(nothing, 1, parts...)
typed_vcat(T::Type, parts...) = isempty(parts) ? T[] : concatenate(T, 1, parts...)

"`hcat(parts...)`, or `[a b]`, joins arrays and values side by side."
function hcat(parts...)
    isempty(parts) && return vect()
    if has_array(parts) && parts isa Tuple{Vararg{Union{Number,RowVector}}}
        parts isa Tuple{Vararg{Union{Number,Adjoint}}} &&
            return adjoint(vcat(tuple_map(adjoint, parts)...))
        parts isa Tuple{Vararg{Union{Number,Transpose}}} &&
            return transpose(vcat(tuple_map(transpose, parts)...))
    end
    joined = concatenate(nothing, 2, parts...)
    # As in Julia, vectors of one abstract element type give the type that the values need.
    T = eltype(joined)
    isconcretetype(T) || !(parts isa Tuple{Vararg{Vector{T}}}) ? joined : map(identity, joined)
end
typed_hcat(T::Type, parts...) = isempty(parts) ? T[] : concatenate(T, 2, parts...)

"`hvcat(counts, parts...)`, or `[a b; c d]`, joins rows of that many parts each."
function hvcat(counts::Tuple, parts...)
    has_scaling(parts) ? call_opaquely(hvcat_scalings, counts, parts) :
        typed_hvcat(joined_eltype(parts), counts, parts...)
end
hvcat(count::Integer, parts...) =
    hvcat(ntuple(_ -> Int(count), cld(nfields(parts), count)), parts...)

function typed_hvcat(::Type{T}, counts::Tuple, parts...) where {T}
    has_array(parts) && return call_opaquely(join_block_rows, T, counts, parts)
    columns = counts[1]
    all(==(columns), counts) && nfields(counts) * columns == nfields(parts) ||
        throw(ArgumentError(string("the rows of a matrix must have one length, not ", counts)))
    result = new_array(T, (nfields(counts), columns))
    tuple_fold((k, x) -> (result[div_int(k, columns)+1, rem_int(k, columns)+1] = x; k + 1), 0,
               parts)
    result
end
function join_block_rows(T, counts, parts)
    sum(counts) == nfields(parts) ||
        throw(ArgumentError(string("rows of ", counts, " parts cannot hold ", nfields(parts))))
    rows = Any[]
    used = 0
    for count in counts
        push!(rows, concatenate(T, 2, tuple_slice(parts, used + 1, used + count)...))
        used += count
    end
    concatenate(T, 1, rows...)
end

"""
`hvncat(size, rows_first, parts...)` joins parts along several dimensions, as `[a b;;; c d]` does.
For parts of unequal sizes, a tuple for each level counts the parts in each of its groups.
"""
hvncat(dimension::Integer, parts...) = cat(parts...; dims = dimension)
function hvncat(dims::Tuple{Vararg{Integer}}, rows_first::Bool, parts...)
    prod(dims) == nfields(parts) > 0 ||
        throw(ArgumentError(string("size ", dims, " cannot hold ", nfields(parts), " parts")))
    spans = cumprod(rows_first && nfields(dims) > 1 ? (dims[2], dims[1], dims[3:end]...) : dims)
    hvncat(map(span -> ntuple(_ -> span, nfields(parts) ÷ span), spans), rows_first, parts...)
end
function hvncat(levels::Tuple{Tuple,Vararg{Tuple}}, rows_first::Bool, parts...)
    blocks, ends = collect(Any, parts), collect(1:nfields(parts))
    for (level, counts) in enumerate(levels)
        stops = cumsum(collect(counts))
        stops ⊆ ends && stops[end] == nfields(parts) ||
            throw(ArgumentError(string("groups of ", counts, " do not divide the parts")))
        dimension = rows_first && nfields(levels) > 1 && level <= 2 ? 3 - level : level
        groups = map((stop, count) -> blocks[stop-count .< ends .<= stop], stops, counts)
        blocks, ends = map(group -> concatenate(nothing, dimension, group...), groups), stops
    end
    only(blocks)
end

"""
`cat(parts...; dims)` joins arrays along a dimension. Along several at once, it fills the rest with
zeros.
"""
function cat(parts...; dims)
    along = dims isa Val ? type_parameters(typeof(dims))[1] : dims
    all(d -> d isa Integer, along) || throw(MethodError(cat, (parts..., dims)))
    all(>(0), along) || throw(ArgumentError(string("cannot join along dimension ", along)))
    length(along) == 1 && return concatenate(nothing, Int(first(along)), parts...)
    has_sparse(parts) && issetequal(along, (1, 2)) && joins_sparsely(parts) &&
        return blockdiag(map(as_block, parts)...)
    rank = max(maximum(along), maximum(x -> nfields(part_size(x)), parts))
    shape =
        ntuple(d -> d in along ? sum(x -> extent(part_size(x), d), parts) :
               extent(part_size(parts[1]), d), rank)
    result = fill!(joined_storage(joined_eltype(parts), parts, shape), zero(joined_eltype(parts)))
    tuple_fold(tuple_map(zero, shape), parts) do offsets, x
        all(d -> d in along || extent(part_size(x), d) == shape[d], 1:rank) ||
            throw(DimensionMismatch(string("a part of size ", part_size(x),
                                           " does not fit the others")))
        place_block!(result, x, offsets)
        ntuple(d -> d in along ? offsets[d] + extent(part_size(x), d) : 0, rank)
    end
    result
end

"""
`stack([f,] slices; dims)` puts arrays of one size along new last dimensions, or along a new
dimension `dims`.
"""
function stack(slices; dims = :)
    parts = map(x -> x isa AbstractArray ? x : collect(x), collect(slices))
    isempty(parts) && throw(ArgumentError("`stack` needs at least one slice"))
    inner = size(first(parts))
    all(x -> size(x) == inner, parts) ||
        throw(DimensionMismatch("`stack` needs slices of one size"))
    shape = to_shape((axes(first(parts))..., axes(parts)...))
    result = similar(first(parts), mapreduce(eltype, promote_type, parts), shape)
    for (k, x) in enumerate(parts)
        copyto!(rebased(result), (k - 1) * length(x) + 1, vec(x))
    end
    dims isa Colon && return result
    rank = nfields(inner) + 1
    1 <= dims <= rank ||
        throw(ArgumentError(string("slices of size ", inner, " cannot be stacked along dimension ",
                                   dims)))
    permutedims(reshape(result, inner..., length(parts)),
                ntuple(d -> d == dims ? rank : d < dims ? d : d - 1, rank))
end
stack(f, slices, others...; dims = :) = stack(Generator(f, slices, others...); dims)
