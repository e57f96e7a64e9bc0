# Gathering items into arrays. Where the element type is not declared, it starts as the first item's
# and widens when a later one does not fit.

export collect, map, map!, filter, filter!, mapslices

"`collect([T,] items)` is an `Array` of the items, with their shape if they have one."
function collect(items)
    IteratorEltype(items) isa HasEltype ? collect(eltype(items), items) :
        collect_like(nothing, items)
end
function collect(::Type{T}, items) where {T}
    IteratorSize(items) isa IsInfinite &&
        throw(ArgumentError("an endless iterator cannot be collected"))
    has_length(items) || return push_all!(new_array(T, (0,)), items)
    result = new_with_axes(T, items isa AbstractArray ? as_size(size(items)) : iterated_shape(items))
    items isa AbstractArray ? copy_elements!(result, items) : copyto!(result, items)
end

function push_all!(collection, items)
    for item in items
        push!(collection, item)
    end
    collection
end
# `iterate` would box each element of an abstract type together with its state.
function push_all!(collection, A::Array)
    for i in eachindex(A)
        push!(collection, A[i])
    end
    collection
end

# The result is `similar` to `model`, or an Array if that is `nothing`.
storage_like(model, T, dims) = model === nothing ? new_with_axes(T, dims) : similar(model, T, dims)

function collect_like(model, items)
    IteratorSize(items) isa IsInfinite &&
        throw(ArgumentError("an endless iterator cannot be collected"))
    dims = has_length(items) ? iterated_shape(items) : (0,)
    next = iterate(items)
    next === nothing && return storage_like(model, joined_union(inferred_eltype(items)), dims)
    collect_from!(storage_like(model, typeof(next[1]), dims), items, next, 1)
end
joined_union(T) = T isa Union ? tuple_fold(promote_typejoin, Union{}, union_members(T)) : T

# Stores the item of `next` at `i`, and then all that follow it.
function collect_from!(result, items, next, i::Int)
    while next !== nothing
        item = next[1]
        item isa eltype(result) ||
            return collect_from!(widened(result, typeof(item), i - 1), items, next, i)
        has_length(items) ? store_at_position!(result, item, i) : push!(result, item)
        next = iterate(items, next[2])
        i += 1
    end
    result
end

# A copy of the first `count` elements, in an array that can also hold a `T`.
function widened(A::AbstractArray, T, count::Int)
    wider = similar(A, promote_typejoin(eltype(A), T))
    for i in firstindex(A):firstindex(A)+count-1
        wider[i] = A[i]
    end
    wider
end

"`map(f, collections...)` applies `f` to their items in step. Unlike a dot, it stretches nothing."
map(f, items) = collect(Generator(f, items))
map(f, A::AbstractArray) =
    is_mapped_by_kernel(f, A) ? map_by_kernel(f, A) : collect_like(A, Generator(f, A))
function map(f, a, b, others...)
    (a, b, others...) isa Tuple{Vararg{Number}} && return f(a, b, others...)
    is_mapped_by_kernel(f, a, b, others...) && return map_by_kernel(f, a, b, others...)
    collect_like((a, b, others...) isa Tuple{Vararg{BitArray}} ? a : nothing,
                 Generator(f, a, b, others...))
end

@inline function is_mapped_by_kernel(f, A, others...)
    all_true(tuple_map(B -> B isa Array && is_plain_numbers(B) && ndims(B) == ndims(A), (A, others...))) &&
        length(A) >= SHORTEST_KERNEL_COPY || return false
    Loop = typeof(library_loop(f, A, others...))
    is_machine_number(broadcast_eltype(Loop)) && broadcast_is_pure(Loop) &&
        all_true(tuple_map(B -> size(B) == size(A), others))
end
function map_by_kernel(f, A, others...)
    loop = library_loop(f, A, others...)
    result = new_array(broadcast_eltype(typeof(loop)), size(A))
    broadcast_into!(result, loop)
    result
end

"`map!(f, destination, collections...)` stores the results of `map` in `destination`."
function map!(f, destination::AbstractArray, sources...)
    for (i, items) in zip(eachindex(destination),
                          zip((isempty(sources) ? (destination,) : sources)...))
        destination[i] = f(items...)
    end
    destination
end

"`filter(keep, collection)` is a copy that holds only the items for which `keep` is true."
filter(keep, A::AbstractArray) =
    A isa Array ? filter_dense(keep, A) :
        rebased(A)[collect(Bool, Generator(x -> keep(x)::Bool, vec(rebased(A))))]
# Each item is stored whether it is kept or not, which spares a branch that is hard to predict.
function filter_dense(keep, A::Array{T}) where {T}
    isbitstype(T) || return push_all!(new_array(T, (0,)), Filter(keep, A))
    kept, count = new_array(T, (length(A),)), 0
    for x in A
        count < length(kept) ? (kept[count+1] = x) : push!(kept, x)
        count += keep(x)::Bool
    end
    2 * count < length(kept) ? kept[1:count] : resize!(kept, count)
end
filter(keep, items::SkipMissing) = collect(Filter(keep, items))
filter(keep) = Fix1(filter, keep)
"`filter!(keep, collection)` removes the items for which `keep` is false."
filter!(keep, v::AbstractVector) = take_contents!(v, filter(keep, v))
take_contents!(v, items) = copyto!(length(v) == length(items) ? v : resize!(v, length(items)), items)

"`mapslices(f, A; dims)` applies `f` to each slice that spans `dims`, and joins the results."
function mapslices(f, A::AbstractArray; dims)
    if !has_plain_axes(A)
        joined = mapslices(slice -> f(with_new_axes(A, slice, tuple_map(d -> axes(A, d), (sort([dims...])...,)))), rebased(A); dims)
        starts = tuple_map(first, axes(A))
        return with_new_axes(A, joined, tuple_map((start, count) -> start:start+count-1, starts, size(joined)))
    end
    spanned = filter(d -> d in dims, index_tuple(ndims(A)))
    others = filter(d -> !(d in dims), index_tuple(ndims(A)))
    results = map(slice -> (x = f(copy(slice)); x isa AbstractArray ? x : fill(x)),
                  eachslice(A; dims = others))
    inner = ntuple(k -> size(first(results), k), nfields(spanned))
    permutedims(reshape(stack(results), inner..., size(results)...),
                invperm((spanned..., others...)))
end
