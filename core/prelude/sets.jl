# Sets, and the functions that treat any collection as one.

export AbstractSet, Set, union, union!, ∪, intersect, ∩, setdiff, symdiff, issubset, ⊆, ⊇,
    issetequal,
    isdisjoint, unique, unique!, allunique, allequal

"The supertype of collections that hold each item at most once."
abstract type AbstractSet{T} end

"`Set(items)` holds each of the items once, by `isequal`. Their order is not defined."
struct Set{T} <: AbstractSet{T}
    dict::Dict{T,Nothing}
    Set{T}() where {T} = new{T}(Dict{T,Nothing}())
end
Set{T}(items) where {T} = push_all!(Set{T}(), items)
Set() = Set{Any}()
Set(items) = (gathered = with_eltype(items); Set{eltype(gathered)}(gathered))
with_eltype(items) = IteratorEltype(items) isa HasEltype ? items : collect(items)
convert_other(::Type{Set{T}}, s::AbstractSet) where {T} = Set{T}(s)

eltype(::Type{<:AbstractSet{T}}) where {T} = T
length(s::Set) = length(s.dict)
iterate(s::Set, state...) = iterate(s.dict.keys, state...)
in(x, s::Set) = haskey(s.dict, x)
push!(s::Set, x) = (s.dict[x] = nothing; s)
delete!(s::Set, x) = (delete!(s.dict, x); s)
pop!(s::Set, x) = (pop!(s.dict, x); x)
function pop!(s::Set)
    isempty(s) ? throw(ArgumentError("cannot take an item from an empty set")) :
        pop!(s, s.dict.keys[end])
end
empty!(s::Set) = (empty!(s.dict); s)
copy(s::Set) = typeof(s)(s)
filter(keep, s::AbstractSet{T}) where {T} = Set{T}(Filter(keep, s))
filter!(keep, s::Set) = (filter!(entry -> keep(entry.first), s.dict); s)
==(a::AbstractSet, b::AbstractSet) = issetequal(a, b)

as_set(items) = items isa AbstractSet ? items : Set(items)

# The distinct items, in a set if `model` is one and else in a vector.
function distinct_like(model, collections::Tuple, items)
    T = mapreduce(eltype, promote_type, collections)
    model isa AbstractSet ? Set{T}(items) : unique(collect(T, items))
end

"`union(a, others...)` holds the items that are in any of the collections."
union(a, others...) = distinct_like(a, (a, others...), Flatten((a, others...)))
"Another name for `union`."
const ∪ = union
"`union!(s, others...)` adds the items of the others to the set `s`."
union!(s::Set, others...) = push_all!(s, Flatten(others))
"`intersect(a, others...)` holds the items of `a` that are in all the others."
function intersect(a, others...)
    sets = map(as_set, others)
    distinct_like(a, (a, others...), Filter(x -> all(s -> x in s, sets), a))
end
intersect(a::AbstractUnitRange{<:Integer}, b::AbstractUnitRange{<:Integer}) =
    max(first(a), first(b)):min(last(a), last(b))
intersect(a::OneTo, b::OneTo) = OneTo(min(last(a), last(b)))

"Another name for `intersect`."
const ∩ = intersect
"`setdiff(a, others...)` holds the items of `a` that are in none of the others."
function setdiff(a, others...)
    sets = map(as_set, others)
    distinct_like(a, (a,), Filter(x -> !any(s -> x in s, sets), a))
end

"`symdiff(a, b)` holds the items that are in just one of the two."
symdiff(a, b) = union(setdiff(a, b), setdiff(b, a))
"`issubset(a, b)` tells whether every item of `a` is in `b`."
issubset(a, b) = all(in(b), a)
"Another name for `issubset`."
const ⊆ = issubset
"`a ⊇ b` is `b ⊆ a`."
⊇(a, b) = issubset(b, a)
"`issetequal(a, b)` tells whether two collections hold the same items, in any order."
issetequal(a, b) = issubset(a, as_set(b)) && issubset(b, as_set(a))
"`isdisjoint(a, b)` tells whether two collections share no item."
isdisjoint(a, b) = !any(in(as_set(b)), a)

"""
`unique([f,] items)` is a vector of the items without repeats, or without repeats of `f`, in their
order.
"""
function unique(f, items)
    gathered = with_eltype(items)
    seen = Set{f === identity ? eltype(gathered) : Any}()
    is_new(x) = length(seen) < length(push!(seen, f(x)))
    collect(eltype(gathered), Filter(is_new, gathered))
end
unique(items) = unique(identity, items)
function unique(A::AbstractArray; dims = :)
    dims isa Colon || return A[ntuple(d -> d == dims ? first_of_each(A, d) : (:), ndims(A))...]
    A isa AbstractRange && !iszero(step(A)) ? A : unique(identity, A)
end
first_of_each(A, d::Int) = unique(i -> copy(selectdim(A, d, i)), axes(A, d))
"`unique!(v)` removes the repeats from a vector."
unique!(v::AbstractVector) = (kept = unique(v); copyto!(resize!(v, length(kept)), kept))
"`allunique(items)` tells whether no two items are `isequal`."
allunique(items) = length(unique(items)) == count(Returns(true), items)
"`allequal(items)` tells whether all the items are `isequal`."
allequal(items) = isempty(items) || all(isequal(first(items)), items)
