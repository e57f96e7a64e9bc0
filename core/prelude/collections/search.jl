# Finding where items are. Positions are a collection's keys: integers, CartesianIndexes or others.

export findall, findfirst, findlast, findnext, findprev, findmin, findmax, argmin, argmax, indexin,
    findmin!, findmax!, isunordered

"`findall([f,] A)` is a vector of the indices at which `A` is true, or `f` of it."
function findall(f, items)
    items isa Array && is_mapped_by_kernel(f, items) &&
        broadcast_eltype(typeof(library_loop(f, items))) === Bool &&
        return findall(copyto_mask!(new_bits(size(items)), f, items))
    found = items isa AbstractArray ? Filter(key -> f(items[key]), keys(items)) :
        Generator(first, Filter(((_, x),) -> f(x), keyed(items)))
    push_all!(new_array(eltype(keys(items)), (0,)), found)
end
copyto_mask!(mask, f, items) = (broadcast_into!(mask, library_loop(f, items)); mask)
keyed(items) = zip(keys(items), values(items))
findall(items) = findall(identity, items)
function findall(mask::AbstractArray{Bool})
    found = true_positions(mask)
    ndims(mask) != 1 ? CartesianIndices(mask)[found] : has_plain_axes(mask) ? found : found .+ (firstindex(mask) - 1)
end

function first_key(f, items, candidates)
    for key in candidates
        f(items[key]) && return key
    end
    nothing
end

"""
`findfirst([f,] A)` is the first index at which `A` is true, or `f` of it. It is `nothing` if there
is none.
"""
function findfirst(f, items)
    for (key, x) in keyed(items)
        f(x) && return key
    end
    nothing
end
findfirst(f, A::Union{AbstractArray,Tuple}) = first_key(f, A, keys(A))
findfirst(items) = findfirst(identity, items)
"""
`findlast([f,] A)` is the last index at which `A` is true, or `f` of it. It is `nothing` if there is
none.
"""
findlast(f, items) =
    first_key(f, items, items isa AbstractVector ? (lastindex(items):-1:firstindex(items)) : backward_keys(items))
backward_keys(items) = reverse(collect(keys(items)))
findlast(items) = findlast(identity, items)
"`findnext([f,] A, i)` is `findfirst` from index `i` on."
function findnext(f, items, start)
    first_key(f, items,
              items isa AbstractVector ? (start:lastindex(items)) : Filter(>=(start), keys(items)))
end
findnext(items, start) = findnext(identity, items, start)
"`findprev([f,] A, i)` is `findlast` from index `i` down."
function findprev(f, items, start)
    first_key(f, items,
              items isa AbstractVector ? (start:-1:firstindex(items)) : Filter(<=(start), backward_keys(items)))
end
findprev(items, start) = findprev(identity, items, start)

"`indexin(items, A)` holds, for each item, its first index in `A` or `nothing`."
function indexin(items, A::AbstractArray)
    places = Dict{eltype(A),eltype(keys(A))}()
    foreach(key -> get!(places, A[key], key), keys(A))
    Union{Nothing,valtype(places)}[get(places, x, nothing) for x in items]
end

"`isunordered(x)` tells whether `x` is `NaN` or `missing`."
isunordered(x) = x === missing || x isa AbstractFloat && isnan(x)

# Those beat every number in both directions, as they do in `minimum` and `maximum`.
isgreater(a, b) = is_lower(b, a)
is_higher(x, best) = isless(best, x)
is_lower(x, best) = isunordered(x) | isunordered(best) ? isless(best, x) : isless(x, best)

# The first of the `(value, key)` candidates that no other beats.
function best_candidate(beats, candidates)
    fold_left(identity, (best, next) -> beats(next[1], best[1]) ? next : best, candidates, no_init)
end

# Two passes that vectorise: for the extremes, and for the first place at which each one stands.
function find_extreme_by_kernels(op, A::Array, dims)
    extremes = reduce_over(identity, op, A, dims, no_init)
    places = with_parts(DefaultArrayStyle{ndims(A)}(), place_if_equal, (A, extremes, LinearIndices(A)), nothing, nothing)
    firsts = reduce_over(identity, min, unevaluated(instantiate(places)), dims, no_init)
    extremes, dims isa Colon ? keys(A)[firsts] : map(i -> keys(A)[i], firsts)
end
place_if_equal(x, extreme, place) = ifelse(isequal(x, extreme), place, typemax(Int))

function find_extreme(beats, f, items, dims)
    f === identity && items isa Array{<:Union{BitInteger,IEEEFloat}} && isconcretetype(eltype(items)) &&
        length(items) >= (dims isa Colon ? SHORTEST_KERNEL_COPY : SHORTEST_KERNEL_REDUCTION) &&
        return find_extreme_by_kernels(beats === is_higher ? max : min, items, dims)
    dims isa Colon && return best_candidate(beats, zip(Generator(f, values(items)), keys(items)))
    items isa AbstractArray || throw(ArgumentError("only an array has `dims`"))
    best = map_lines(line -> best_candidate(beats, line),
                     map((x, key) -> (f(x), key), items, keys(items)), dims)
    extremes = map(first, best)
    (f === identity ? copyto!(similar(items, to_shape(axes(best))), extremes) : extremes, map(last, best))
end

"`findmax([f,] A; dims)` is the greatest value and its first index."
findmax(items; dims = :) = find_extreme(is_higher, identity, items, dims)
findmax(f, items; dims = :) = find_extreme(is_higher, f, items, dims)
"`findmin([f,] A; dims)` is the least value and its first index."
findmin(items; dims = :) = find_extreme(is_lower, identity, items, dims)
findmin(f, items; dims = :) = find_extreme(is_lower, f, items, dims)
"`findmax!(values, indices, A)` is `findmax` along the dimensions in which `values` has length 1."
findmax!(values::AbstractArray, indices::AbstractArray, A::AbstractArray) =
    map(copyto!, (values, indices), findmax(A; dims = dims_into(values, A)))
"`findmin!(values, indices, A)` is `findmin` along the dimensions in which `values` has length 1."
findmin!(values::AbstractArray, indices::AbstractArray, A::AbstractArray) =
    map(copyto!, (values, indices), findmin(A; dims = dims_into(values, A)))
"""
`argmax(A; dims)` is the first index of the greatest value. `argmax(f, items)` is the item with the
greatest `f`.
"""
argmax(items; dims = :) = findmax(items; dims)[2]
argmax(f, items) = best_candidate(is_higher, Generator(x -> (f(x), x), items))[2]
"""
`argmin(A; dims)` is the first index of the least value. `argmin(f, items)` is the item with the
least `f`.
"""
argmin(items; dims = :) = findmin(items; dims)[2]
argmin(f, items) = best_candidate(is_lower, Generator(x -> (f(x), x), items))[2]
