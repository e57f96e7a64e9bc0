# Stable sorting, by merging or by the digits of numbers, and searching what is sorted.

export sort, sort!, sortperm, issorted, partialsort, partialsortperm, searchsorted,
    searchsortedfirst, searchsortedlast, insorted, sortperm!, sortslices, partialsort!,
    partialsortperm!

const INSERTION_RUN = 8
const SHORTEST_DIGIT_SORT = 16

# The function that tells whether its first argument must come before its second.
function ordering(; lt = isless, by = identity, rev = false, alg = nothing, order = nothing,
                  scratch = nothing)
    less = order === nothing ? lt : comparison(lt, order)
    forward = by === identity ? less : (a, b) -> less(by(a), by(b))
    rev === true ? Backwards(forward) : forward
end

struct Backwards{F} <: Function
    forward::F
end
(order::Backwards)(a, b) = order.forward(b, a)

sorts_by_digits(before, v) =
    before isa Union{typeof(isless),Backwards{typeof(isless)}} && v isa Vector &&
        isconcretetype(eltype(v)) && eltype(v) <: Union{Float32,Float64,Int32,Int64,UInt32,UInt64} &&
        length(v) >= SHORTEST_DIGIT_SORT

# Fills `result` with the elements of `v` from that rank on, or with their indices.
sort_digits!(result, before, v, rank::Int, gives_places::Bool) =
    (sort_numbers!(result, v, rank - 1, before isa Backwards, gives_places); result)

# Sorts the `count` elements that follow `offset`.
function insertion_sort!(before, v::Vector, offset::Int, count::Int)
    for i in offset+2:offset+count
        x = array_load(v, i)
        place = i
        while place > offset + 1 && before(x, array_load(v, place - 1))
            array_store!(v, array_load(v, place - 1), place)
            place -= 1
        end
        array_store!(v, x, place)
    end
end

# Merges each pair of neighbouring runs. Choosing without a branch matters on data in random order.
function merge_runs!(before, to::Vector, from::Vector, run::Int)
    total = length(from)
    for start in 1:2*run:total
        left, right = start, min(start + run, total + 1)
        left_end, right_end = right, min(right + run, total + 1)
        place = start
        while (left < left_end) & (right < right_end)
            a, b = array_load(from, left), array_load(from, right)
            takes_right = before(b, a)::Bool
            array_store!(to, ifelse(takes_right, b, a), place)
            left += !takes_right
            right += takes_right
            place += 1
        end
        for i in (left < left_end ? (left:left_end-1) : (right:right_end-1))
            array_store!(to, array_load(from, i), place)
            place += 1
        end
    end
end

# Gives the sorted elements, in `v` or in a new vector. No one else may hold `v`.
function merge_sort!(before, v::Vector)
    for offset in 0:INSERTION_RUN:length(v)-1
        insertion_sort!(before, v, offset, min(INSERTION_RUN, length(v) - offset))
    end
    spare = similar(v)
    run = INSERTION_RUN
    while run < length(v)
        merge_runs!(before, spare, v, run)
        v, spare = spare, v
        run *= 2
    end
    v
end

sorted_copy(before, A) =
    (v = collect(A); sorts_by_digits(before, v) ? sort_digits!(v, before, v, 1, false) : merge_sort!(before, v))

"`sort!(A; by, rev, lt, dims)` sorts in place. Equal elements keep their order."
function sort!(v::AbstractVector; options...)
    before = ordering(; options...)
    sorts_by_digits(before, v) ? sort_digits!(v, before, v, 1, false) :
        copy_elements!(v, sorted_copy(before, v))
end
function sort!(A::AbstractArray; dims::Integer, options...)
    1 <= dims <= ndims(A) ||
        throw(ArgumentError(string("an array of size ", size(A), " has no dimension ", dims)))
    before = ordering(; options...)
    isempty(A) && return A
    _, step, count = gather_reduced(A, dims)
    for k in 1:div(length(A), count)
        line = reduced_line(A, step, count, k)
        copy_elements!(line, sorted_copy(before, line))
    end
    A
end

"`sort(A; by, rev, lt, dims)` is a sorted copy. Equal elements keep their order."
sort(A::AbstractArray; options...) = sort!(copy_elements!(similar(A, to_shape(axes(A))), A); options...)
sort(r::AbstractRange) = step(r) < 0 ? reverse(r) : r
sort!(r::AbstractUnitRange) = r
sort!(v::AbstractVector, ::Algorithm, order::Ordering) = sort!(v; order)
function sort(t::Tuple; options...)
    sorted = sort!(collect(t); options...)
    ntuple(i -> sorted[i], nfields(t))
end

"`sortperm(v; by, rev, lt)` is the vector of indices that puts `v` in order."
function sortperm(v::AbstractVector; options...)
    before = ordering(; options...)
    sorts_by_digits(before, v) && return sort_digits!(new_array(Int, size(v)), before, v, 1, true)
    order = merge_sort!((i, j) -> before(v[i], v[j]), collect(linear_axis(v)))
    has_plain_axes(v) ? order : with_new_axes(v, order, axes(v))
end
function sortperm(A::AbstractArray; dims::Integer, options...)
    before = ordering(; options...)
    sort!(copy_elements!(new_with_axes(Int, axes(A)), LinearIndices(A)); dims, lt = (i, j) -> before(A[i], A[j]))
end
sortperm(r::AbstractUnitRange) = linear_axis(r)
sortperm(r::AbstractRange) = step(r) < 0 ? (length(r):-1:1) : (1:1:length(r))

"`sortperm!(indices, v; by, rev, lt)` is `sortperm` into `indices`."
sortperm!(indices::AbstractArray, v::AbstractArray; initialized = false, options...) =
    copy_exactly!(indices, sortperm(v; options...))

"""
`sortslices(A; dims, by, rev, lt)` sorts the rows of `A` (`dims = 1`), its columns, or its other
slices.
"""
function sortslices(A::AbstractArray; dims::Integer, options...)
    copy(selectdim(A, dims, sortperm(map(vec, eachslice(A; dims)); options...)))
end

"`partialsort(v, k; by, rev)` is what `sort(v)` has at the index or range `k`."
function partialsort(v::AbstractVector, k; options...)
    before = ordering(; options...)
    sorts_by_digits(before, v) && k isa Int && 1 <= k <= length(v) ?
        sort_digits!(similar(v, 1), before, v, k, false)[1] : maybeview(sort(v; options...), k)
end
"`partialsort!(v, k; by, rev)` is `partialsort`, and reorders `v`."
partialsort!(v::AbstractVector, k; options...) = maybeview(sort!(v; options...), k)
"`partialsortperm(v, k; by, rev)` is what `sortperm(v)` has at the index or range `k`."
partialsortperm(v::AbstractVector, k; options...) = maybeview(sortperm(v; options...), k)
"`partialsortperm!(indices, v, k; by, rev)` is `partialsortperm`, and works in `indices`."
function partialsortperm!(indices::AbstractVector{<:Integer}, v::AbstractVector, k; options...)
    axes(indices) == axes(v) || throw(ArgumentError("there must be an index for each element"))
    maybeview(sortperm!(indices, v; options...), k)
end

"`issorted(items; by, rev, lt)` tells whether no item must come before the one that precedes it."
function issorted(items; options...)
    before = ordering(; options...)
    next = iterate(items)
    while next !== nothing
        previous = next[1]
        next = iterate(items, next[2])
        next !== nothing && before(next[1], previous) && return false
    end
    true
end

issorted(items, order::Ordering) = issorted(items; order)

# The first index at which `passes` holds, given that it holds for all later ones.
function bisect(passes, v::AbstractVector)
    low, high = 1, length(v) + 1
    while low < high
        middle = (low + high) >>> 1
        passes(element_at_position(v, middle)) ? (high = middle) : (low = middle + 1)
    end
    low + (firstindex(v) - 1)
end

"`searchsortedfirst(v, x)` is the first index of the sorted `v` whose element is not before `x`."
function searchsortedfirst(v::AbstractVector, x; options...)
    before = ordering(; options...)
    bisect(y -> !before(y, x), v)
end

"`searchsortedlast(v, x)` is the last index of the sorted `v` whose element is not after `x`."
function searchsortedlast(v::AbstractVector, x; options...)
    before = ordering(; options...)
    bisect(y -> before(x, y), v) - 1
end

"`searchsorted(v, x)` is the range of indices at which the sorted `v` equals `x`."
searchsorted(v::AbstractVector, x; options...) =
    searchsortedfirst(v, x; options...):searchsortedlast(v, x; options...)
"`insorted(x, v)` is `x in v` for a sorted `v`."
insorted(x, v::AbstractVector; options...) = !isempty(searchsorted(v, x; options...))
