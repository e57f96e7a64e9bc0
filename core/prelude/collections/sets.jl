# Sets, and the functions that treat any collection as one.

export AbstractSet, Set, union, union!, ∪, intersect, intersect!, ∩, setdiff, setdiff!, symdiff,
    symdiff!, issubset, ⊆, ⊇, ⊈, ⊉, ⊊, ⊋, issetequal, isdisjoint, unique, unique!, allunique,
    allequal, in!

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
iterate(s::Set, state...) = iterate(keys(s.dict), state...)
in(x, s::Set) = haskey(s.dict, x)
push!(s::Set, x) = (s.dict[x] = nothing; s)
delete!(s::Set, x) = (delete!(s.dict, x); s)
pop!(s::Set, x) = (item = getkey(s.dict, x, x); pop!(s.dict, x); item)
pop!(s::Set, x, default) = x in s ? pop!(s, x) : default
function pop!(s::Set)
    isempty(s) ? throw(ArgumentError("cannot take an item from an empty set")) : pop!(s.dict).first
end
empty!(s::Set) = (empty!(s.dict); s)
set_like(model, T, items) = Set{T}(items)
copy(s::AbstractSet) = set_like(s, eltype(s), s)
empty(s::AbstractSet, T::Type = eltype(s)) = set_like(s, T, ())
copy(s::Set) = new_struct(typeof(s), copy(s.dict))
function push_all!(collection, s::Set)
    for i in entry_positions(s.dict)
        push!(collection, s.dict.keys[i])
    end
    collection
end
filter(keep, s::AbstractSet) = set_like(s, eltype(s), Filter(keep, s))
filter!(keep, s::Set) = (filter!(entry -> keep(entry.first), s.dict); s)
==(a::AbstractSet, b::AbstractSet) = issetequal(a, b)
<(a::AbstractSet, b::AbstractSet) = a ⊊ b
<=(a::AbstractSet, b::AbstractSet) = a ⊆ b

"`in!(x, s)` tells whether `x` was in the set `s`, and adds it."
in!(x, s::AbstractSet) = x in s || (push!(s, x); false)

as_set(items) = items isa AbstractSet ? items : Set(items)
# What `in` searches quickly.
searchable(items) = items isa OrdinalRange ? items : as_set(items)

# The distinct items, in a set if `model` is one and else in a vector.
function distinct_like(model, collections::Tuple, items)
    T = mapreduce(eltype, promote_type, collections)
    model isa AbstractSet ? set_like(model, T, items) : unique(collect(T, items))
end

"`union(a, others...)` holds the items that are in any of the collections."
union(a, others...) = distinct_like(a, (a, others...), Flatten((a, others...)))
"Another name for `union`."
const ∪ = union
"`union!(s, others...)` is `union` into the set or vector `s`."
union!(s::AbstractSet, others...) = tuple_fold(push_all!, s, others)
union!(v::AbstractVector, others...) = copy!(v, union(v, others...))
"`intersect!(s, others...)` is `intersect` into the set or vector `s`."
intersect!(s::Union{AbstractSet,AbstractVector}, others...) = copy!(s, intersect(s, others...))
"`setdiff!(s, others...)` is `setdiff` into the set or vector `s`."
setdiff!(s::AbstractSet, others...) = foldl(delete!, collect(Flatten(others)); init = s)
setdiff!(v::AbstractVector, others...) = copy!(v, setdiff(v, others...))
"`symdiff!(s, others...)` is `symdiff` into the set or vector `s`."
symdiff!(s::Union{AbstractSet,AbstractVector}, others...) = copy!(s, symdiff(s, others...))
"`intersect(a, others...)` holds the items of `a` that are in all the others."
function intersect(a, others...)
    sets = map(searchable, others)
    distinct_like(a, (a, others...), Filter(x -> all(s -> x in s, sets), a))
end

"Another name for `intersect`."
const ∩ = intersect
"`setdiff(a, others...)` holds the items of `a` that are in none of the others."
function setdiff(a, others...)
    sets = map(searchable, others)
    distinct_like(a, a isa AbstractSet ? (a,) : (a, others...),
                  Filter(x -> !any(s -> x in s, sets), a))
end

"`symdiff(a, others...)` holds the items that are in an odd number of the collections."
function symdiff(a, others...)
    sets = map(as_set, (a, others...))
    filter(x -> isodd(count(s -> x in s, sets)), union(a, others...))
end

"`issubset(a, b)` tells whether every item of `a` is in `b`."
issubset(a, b) = all(in(b), a)
issubset(b) = Fix2(issubset, b)
"Another name for `issubset`."
const ⊆ = issubset
"`a ⊇ b` is `b ⊆ a`."
⊇(a, b) = issubset(b, a)
⊇(b) = Fix2(⊇, b)
"`a ⊈ b` is `!(a ⊆ b)`."
⊈(a, b) = !issubset(a, b)
"`a ⊉ b` is `!(a ⊇ b)`."
⊉(a, b) = !issubset(b, a)
"`a ⊊ b` tells whether `b` holds all the items of `a`, and more."
⊊(a, b) = a ⊆ b && b ⊈ a
"`a ⊋ b` is `b ⊊ a`."
⊋(a, b) = b ⊊ a
"`issetequal(a, b)` tells whether two collections hold the same items, in any order."
issetequal(a, b) = ((s, t) = (as_set(a), as_set(b)); length(s) == length(t) && issubset(s, t))
"`isdisjoint(a, b)` tells whether two collections share no item."
isdisjoint(a, b) = !any(in(searchable(b)), a)
isdisjoint(b) = Fix2(isdisjoint, b)
issetequal(b) = Fix2(issetequal, b)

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
"`unique!([f,] v)` is `unique` in place."
unique!(v::AbstractVector) = unique!(identity, v)
unique!(f, v::AbstractVector) = take_contents!(v, unique(f, v))

"`allunique([f,] items)` tells whether no two items, or results of `f`, are `isequal`."
function allunique(items)
    gathered = items isa Union{AbstractArray,Tuple} ? items : collect(items)
    gathered isa Tuple && length(items) < 32 ?
        all(i -> !any(j -> isequal(items[i], items[j]), 1:i-1), keys(items)) :
        length(unique(gathered)) == length(gathered)
end
allunique(f, items) = allunique(Generator(f, items))
"`allequal([f,] items)` tells whether all the items, or the results of `f`, are `isequal`."
allequal(items) = (parts = peel(items); parts === nothing || all(isequal(parts[1]), parts[2]))
allequal(f, items) = allequal(Generator(f, items))
