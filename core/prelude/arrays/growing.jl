# Adding elements to a vector, and taking them out.

export push!, pop!, pushfirst!, popfirst!, append!, prepend!, insert!, deleteat!, resize!, empty!,
    empty, sizehint!, popat!, splice!, keepat!

const Growable = Union{Vector,BitVector}

"`resize!(v, n)` cuts a vector to `n` elements, or adds elements that are not set."
function resize!(v::Vector, count::Integer)
    count >= 0 || throw(ArgumentError(string("a vector cannot have length ", count)))
    before = array_length(v)
    array_resize!(v, Int(count))
    unset_from!(v, before + 1)
end

"`empty!(collection)` removes every item."
empty!(v::AbstractVector) = resize!(v, 0)
"`empty(v[, T])` is a new vector like `v` with no elements."
empty(v::AbstractVector, T::Type = eltype(v)) = similar(v, T, (0,))
"`sizehint!(collection, n)` is accepted and does nothing: growing is already cheap."
sizehint!(collection, ::Integer; first = false, shrink = true) = collection

"`push!(collection, items...)` adds items, at the end of a vector."
function push!(v::AbstractVector, x)
    item = convert(eltype(v), x)
    resize!(v, length(v) + 1)
    v[end] = item
    v
end
push!(collection) = collection
push!(collection, a, b, others...) = tuple_fold(push!, collection, (a, b, others...))

"`append!(v, collections...)` adds the items of each collection at the end of `v`."
function append!(v::AbstractVector, items)
    added = items isa Array && eltype(items) === eltype(v) && items !== v ? items :
        collect(eltype(v), items)
    start = lastindex(v) + 1
    copyto!(resize!(v, length(v) + length(added)), start, added)
end
append!(v::AbstractVector, collections...) = tuple_fold(append!, v, collections)

"`prepend!(v, collections...)` adds their items at the start of `v`."
prepend!(v::Growable, collections...) = insert_all!(v, 1, append!(eltype(v)[], collections...))
"`pushfirst!(v, items...)` adds items at the start of `v`."
pushfirst!(v::Growable, items...) = insert_all!(v, 1, vector_of(eltype(v), items))
function pushfirst!(v::Vector{T}, x) where {T}
    item = convert(T, x)
    array_store!(array_shift!(v, -1), item, 1)
end
"`insert!(v, i, x)` puts `x` at index `i`, and moves the later elements up."
function insert!(v::Growable, i::Integer, x)
    1 <= i <= length(v) + 1 || throw(BoundsError(v, (i,)))
    insert_all!(v, Int(i), vector_of(eltype(v), (x,)))
end
# Whichever side of the place is shorter moves.
function insert_all!(v, i, added)
    later, count = length(v) - i + 1, length(added)
    if v isa Vector && i - 1 < later
        move_within!(array_shift!(v, -count), 1, 1 + count, i - 1)
    else
        move_within!(resize!(v, length(v) + count), i + count, i, later)
    end
    copyto!(v, i, added)
end
function delete_run!(v, i, count)
    later = length(v) - (i + count - 1)
    v isa Vector && i - 1 < later && return array_shift!(move_within!(v, 1 + count, 1, i - 1), count)
    resize!(move_within!(v, i, i + count, later), length(v) - count)
end
function move_within!(v, to, from, count)
    v isa Array ? (count > 0 && array_copy!(v, to, v, from, count); v) :
        copyto!(v, to, v, from, count)
end

"`pop!(v)` removes the last element and returns it. `pop!(d, key[, default])` does so for a key."
function pop!(v::Growable)
    isempty(v) && throw(ArgumentError("cannot take an element from an empty vector"))
    item = v[end]
    resize!(v, length(v) - 1)
    item
end

"`popfirst!(v)` removes the first element and returns it."
function popfirst!(v::Growable)
    isempty(v) && throw(ArgumentError("cannot take an element from an empty vector"))
    item = v[1]
    deleteat!(v, 1)
    item
end

"`deleteat!(v, indices)` removes the elements at an index, at sorted indices, or under a mask."
function deleteat!(v::Growable, i::Integer)
    checkbounds(v, i)
    delete_run!(v, Int(i), 1)
end
function deleteat!(v::Growable, run::AbstractUnitRange{Int})
    checkbounds(v, run)
    isempty(run) ? v : delete_run!(v, first(run), length(run))
end
function deleteat!(v::Growable, indices)
    keep = trues(length(v))
    fill!(view(keep, ascending(indices)), false)
    kept = v[keep]
    copyto!(resize!(v, length(kept)), kept)
end

"`popat!(v, i)` removes the element at `i` and returns it."
popat!(v::Growable, i::Integer) = (item = v[i]; deleteat!(v, i); item)
popat!(v::Growable, i::Integer, default) = checkbounds(Bool, v, i) ? popat!(v, i) : default

"`keepat!(v, indices)` removes every element but those at sorted indices, or under a mask."
keepat!(v::Growable, indices) = copy!(v, v[ascending(indices)])
function ascending(indices)
    listed = indices isa AbstractVector ? indices : vec(collect(indices))
    eltype(listed) === Bool || issorted(listed; lt = <=) ? listed :
        throw(ArgumentError("the indices must be sorted and distinct"))
end

"""
`splice!(v, where[, items])` replaces the elements at an index or a range, and returns the old ones.
"""
splice!(v::Growable, i::Integer) = popat!(v, i)
function splice!(v::Growable, place::Union{Integer,AbstractUnitRange}, items)
    removed, added = v[place], collect(eltype(v), items)
    1 <= first(place) <= length(v) + 1 || throw(BoundsError(v, (place,)))
    insert_all!(deleteat!(v, place), first(place), vec(added))
    removed
end
splice!(v::Growable, places::AbstractVector) = (removed = v[places]; deleteat!(v, places); removed)
