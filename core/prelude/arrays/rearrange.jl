# Copies of an array with its elements in another order.

export reverse, reverse!, permutedims, repeat, circshift, isperm, invperm, rotl90, rotr90, rot180,
    permutedims!, circshift!, permute!, invpermute!, circcopy!

"""
`reverse(A; dims)` reverses an array along the given dimensions, or all. It also takes a tuple or a
string.
"""
function reverse(A::AbstractArray; dims = :)
    dims isa Union{Colon,Integer,Tuple} || throw(MethodError(reverse, (A, dims)))
    dims isa Colon || all(d -> 1 <= d <= ndims(A), dims) && (dims isa Integer || allunique(dims)) ||
        throw(ArgumentError(string(dims, " are not distinct dimensions of size ", size(A))))
    A isa Union{OrdinalRange,StepRangeLen,LinRange} && return reverse(A)
    ndims(A) == 0 && return copy(A)
    order =
        ntuple(d -> dims isa Colon || d in dims ? (size(A, d):-1:1) : (1:1:size(A, d)), ndims(A))
    copy_elements!(similar(A), make_view(rebased(A), order))
end
reverse(v::AbstractVector, start::Integer, stop::Integer = lastindex(v)) =
    reverse!(copy_elements!(similar(v), v), start, stop)
"`reverse!(A; dims)` is `reverse` in place."
function reverse!(A::AbstractArray; dims = :)
    dims isa Colon || return copy_elements!(A, as_scratch(() -> reverse(A; dims)))
    for i in 0:length(A)÷2-1
        A[begin+i], A[end-i] = A[end-i], A[begin+i]
    end
    A
end
function reverse!(v::AbstractVector, start::Integer, stop::Integer = lastindex(v))
    reverse!(view(v, start:stop))
    v
end

"`isperm(p)` tells whether `p` holds each of `1:length(p)` once."
function isperm(p)
    seen = falses(length(p))
    all(i -> 1 <= i <= length(p) && !seen[i] && (seen[i] = true), p)
end
"`invperm(p)` is the permutation that undoes `p`."
function invperm(p)
    p isa AbstractArray && require_one_based_indexing(p)
    isperm(p) || throw(ArgumentError(string(p, " is not a permutation")))
    inverse = new_array(Int, (length(p),))
    for (position, i) in enumerate(p)
        inverse[i] = position
    end
    p isa Tuple ? ntuple(i -> inverse[i], nfields(p)) : inverse
end

function dimension_order(A, order)
    length(order) == ndims(A) && all(d -> d in order, 1:ndims(A)) ||
        throw(ArgumentError(string(order, " is not an order for ", ndims(A), " dimensions")))
    ntuple(d -> Int(order[d]), ndims(A))
end

"`permutedims(A[, order])` copies `A` with its dimensions in that order. A vector becomes a row."
function permutedims(A::AbstractArray, order)
    picks = dimension_order(A, order)
    source = A isa Array ? A : collect(A)
    dims, steps =
        tuple_map(d -> size(A, d), picks), tuple_map(d -> dense_strides(size(source))[d], picks)
    result = new_array(eltype(A), dims)
    strided_copy!(dims, strided_layout(result)..., source, 0, steps)
    A isa Array ? result : with_new_axes(A, result, to_shape(tuple_map(d -> axes(A, d), picks)))
end
permutedims(A::AbstractMatrix) = permutedims(A, (2, 1))
permutedims(v::AbstractVector) = reshape(v, 1, to_shape(axes1(v)))
"`permutedims!(result, A, order)` is `permutedims` into `result`."
permutedims!(result::AbstractArray, A::AbstractArray, order) =
    copy_exactly!(result, permutedims(A, order))

function copy_exactly!(to, from)
    check_same_size(to, from)
    copy_elements!(to, from)
end

"""
`repeat(A, counts...)` tiles an array or repeats a string. With `inner`, each element is repeated in
place.
"""
function repeat(A::AbstractArray, counts::Integer...; inner = nothing, outer = nothing)
    inner === nothing || length(inner) >= ndims(A) ||
        throw(ArgumentError(string("`inner` needs a count for each dimension of size ", size(A))))
    repeated_array(A, (something(inner, ())...,), (something(outer, counts)...,))
end
const MOST_TILED_DIMENSIONS = 10
function repeated_array(A, inner, outer)
    any(signbit, (inner..., outer...)) &&
        throw(ArgumentError("an array cannot be repeated a negative number of times"))
    rank = max(ndims(A), nfields(inner), nfields(outer))
    factors = ntuple(d -> (size(A, d), extent(inner, d), extent(outer, d)), rank)
    all(is_valid_size, factors) ||
        throw(ArgumentError(string("the repeats of size ", size(A), " have too many elements")))
    result = similar(A, as_size(tuple_map(element_count, factors)))
    isempty(result) && return result
    if 0 < rank <= MOST_TILED_DIMENSIONS && result isa Array{eltype(A)} && strided_layout(A) !== nothing
        return tile!(result, strided_layout(A), factors)
    end
    pick((count, each, tiles)) = Int[mod1(cld(i, each), count) for i in 1:count*each*tiles]
    copy_elements!(result, view(rebased(A), tuple_map(pick, factors)...))
end

# Each dimension is three: an element's repeats, the elements, and the tiles.
function tile!(result::Array, (data, offset, steps), factors::Tuple)
    joined(parts) = tuple_fold((so_far, part) -> (so_far..., part...), (), parts)
    dims = joined(tuple_map(((count, each, tiles),) -> as_size((each, count, tiles)), factors))
    gaps = joined(tuple_map(d -> (0, d <= nfields(steps) ? steps[d] : 0, 0), index_tuple(nfields(factors))))
    # The copy takes its first dimension in runs, so those of length 1 go last.
    lead = something(findfirst(>(1), dims), 1) - 1
    turned(t) = tuple_map(k -> t[k + lead > nfields(t) ? k + lead - nfields(t) : k + lead], index_tuple(nfields(t)))
    strided_copy!(turned(dims), result, 0, turned(dense_strides(dims)), data, offset, turned(gaps))
    result
end

"`circshift(A, shifts)` moves the elements along each dimension, and wraps those that leave around."
function circshift(A::AbstractArray, shifts)
    amounts = shifts isa Number ? (shifts,) : (shifts...,)
    padded = tuple_map(d -> Int(get(amounts, d, 0)), index_tuple(ndims(A)))
    result = similar(A)
    isempty(A) && return result
    moves = tuple_map((shift, count) -> mod(shift, Int(count)), padded, size(A))
    copy_shifted!(rebased(result), rebased(A), moves, (), ())
    result
end

# Each dimension has a part that wraps around and one that does not. The blocks are copied with no
# loop, since the end of a round would make the copies run.
function copy_shifted!(result, A, moves::Tuple, places::Tuple, sources::Tuple)
    d = nfields(places) + 1
    d > nfields(moves) && return (copy_elements!(make_view(result, places), make_view(A, sources)); nothing)
    count, move = Int(size(A, d)), moves[d]
    copy_shifted!(result, A, moves, (places..., move+1:count), (sources..., 1:count-move))
    move == 0 || copy_shifted!(result, A, moves, (places..., 1:move), (sources..., count-move+1:count))
    nothing
end
circshift(t::Tuple, shift::Integer) = ntuple(i -> t[mod1(i - shift, nfields(t))], nfields(t))
"`circshift!([result,] A, shifts)` is `circshift` into `result`, or in place."
circshift!(result::AbstractArray, A::AbstractArray, shifts) =
    copy_exactly!(separate_from(result, A), as_scratch(() -> circshift(A, shifts)))
circshift!(v::AbstractVector, shift::Integer) =
    copy_exactly!(v, as_scratch(() -> circshift(v, shift)))
"""
`circcopy!(to, from)` copies between arrays of one size. Each index keeps its value, modulo the length.
"""
function circcopy!(to::AbstractArray, from::AbstractArray)
    shifts = tuple_map((target, source) -> first(source) - first(target), axes(to), axes(from))
    copy_exactly!(rebased(separate_from(to, from)), circshift(rebased(from), shifts))
    to
end
separate_from(to, from) =
    mightalias(to, from) ? throw(ArgumentError("the destination must not overlap the source")) : to

"`rotl90(A, k = 1)` turns a matrix `k` quarter turns to the left."
function rotl90(A::AbstractMatrix, k::Integer = 1)
    iseven(k) ? (mod(k, 4) == 0 ? copy(A) : reverse(A)) :
        reverse(permutedims(A); dims = mod(k, 4) == 1 ? 1 : 2)
end
"`rotr90(A, k = 1)` turns a matrix `k` quarter turns to the right."
rotr90(A::AbstractMatrix, k::Integer = 1) = rotl90(A, -Int(k))
"`rot180(A, k = 1)` turns a matrix `k` half turns."
rot180(A::AbstractMatrix, k::Integer = 1) = rotl90(A, 2 * k)

"`permute!(v, p)` stores `v[p]` in `v`."
permute!(v::AbstractVector, p::AbstractVector) = copy_exactly!(v, v[p])
"`invpermute!(v, p)` undoes `permute!(v, p)`."
invpermute!(v::AbstractVector, p::AbstractVector) = permute!(v, invperm(p))
