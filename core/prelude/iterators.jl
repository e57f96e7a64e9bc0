# The iteration protocol, and the lazy iterators that generators and `Iterators` are made of.

export iterate, isempty, first, last, only, foreach, zip, enumerate

"`iterate(items[, state])` is `(item, next_state)`, or `nothing` at the end. `for` loops call it."
iterate

abstract type IteratorSize end
struct SizeUnknown <: IteratorSize end
struct HasLength <: IteratorSize end
struct HasShape{N} <: IteratorSize end
struct IsInfinite <: IteratorSize end
IteratorSize(items) = IteratorSize(typeof(items))
IteratorSize(::Type) = HasLength()
IteratorSize(::Type{<:AbstractArray{<:Any,N}}) where {N} = HasShape{N}()
IteratorSize(::Type{<:Union{Number,Ref}}) = HasShape{0}()
has_length(items) = IteratorSize(items) isa Union{HasLength,HasShape}
iterated_size(items) = IteratorSize(items) isa HasShape ? size(items) : (length(items),)

# With `EltypeUnknown`, `collect` finds the element type from the items.
abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end
IteratorEltype(items) = IteratorEltype(typeof(items))
IteratorEltype(::Type) = HasEltype()
joint_eltype_trait(types::Tuple) =
    all_true(tuple_map(T -> IteratorEltype(T) isa HasEltype, types)) ? HasEltype() : EltypeUnknown()

# The type of the items as far as inference can tell, for a result that has none to look at.
inferred_eltype(items) = eltype(items)

"`isempty(items)` tells whether a collection has no items."
isempty(items) = iterate(items) === nothing

"`first(items)` is the first item, and `first(items, n)` the first `n`."
function first(items)
    next = iterate(items)
    next === nothing ? throw(ArgumentError("an empty collection has no first item")) : next[1]
end
first(A::AbstractArray) = A[1]
first(items, count::Integer) = collect(take(items, count))
first(v::AbstractVector, count::Integer) = v[1:min(checked_count(count), length(v))]
"`last(items)` is the last item, and `last(items, n)` the last `n`."
last(items) = items[end]
last(x::Number) = x
last(items, count::Integer) = last(vec(collect(items)), count)
last(v::AbstractVector, count::Integer) = v[max(1, length(v) - checked_count(count) + 1):length(v)]
checked_count(count) =
    count >= 0 ? Int(count) : throw(ArgumentError(string("cannot take ", count, " items")))

"`only(items)` is the one item of a collection, and an error if there are none or several."
function only(items)
    next = iterate(items)
    next !== nothing && iterate(items, next[2]) === nothing ||
        throw(ArgumentError("the collection must hold exactly one item"))
    next[1]
end

"`foreach(f, collections...)` calls `f` on each item, and keeps no results."
function foreach(f, items)
    for item in items
        f(item)
    end
end
foreach(f, a, b, others...) = foreach(splat(f), zip(a, b, others...))

struct Generator{I,F}
    f::F
    iter::I
    Generator(f, iter) = new{typeof(iter),dispatch_type(f)}(f, iter)
end
Generator(f, a, b, others...) = Generator(splat(f), zip(a, b, others...))
function iterate(g::Generator, state...)
    next = iterate(g.iter, state...)
    next === nothing ? nothing : (g.f(next[1]), next[2])
end
length(g::Generator) = length(g.iter)
size(g::Generator) = size(g.iter)
ndims(g::Generator) = ndims(g.iter)
keys(g::Generator) = keys(g.iter)
last(g::Generator) = g.f(last(g.iter))
IteratorSize(::Type{<:Generator{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Generator}) = EltypeUnknown()
inferred_eltype(g::Generator) = return_type(g.f, inferred_eltype(g.iter))

struct Filter{F,I}
    flt::F
    itr::I
end
function iterate(filtered::Filter, state...)
    next = iterate(filtered.itr, state...)
    while next !== nothing
        filtered.flt(next[1]) && return next
        next = iterate(filtered.itr, next[2])
    end
    nothing
end
eltype(::Type{Filter{F,I}}) where {F,I} = eltype(I)
IteratorSize(::Type{<:Filter}) = SizeUnknown()
IteratorEltype(::Type{Filter{F,I}}) where {F,I} = IteratorEltype(I)
inferred_eltype(filtered::Filter) = inferred_eltype(filtered.itr)

struct Flatten{I}
    it::I
end
flatten(collections) = Flatten(collections)
iterate(flat::Flatten) = first_inner(flat, iterate(flat.it))
function iterate(flat::Flatten, (outer_state, inner, inner_state))
    next = iterate(inner, inner_state)
    next === nothing ? first_inner(flat, iterate(flat.it, outer_state)) :
        (next[1], (outer_state, inner, next[2]))
end
function first_inner(flat::Flatten, outer)
    while outer !== nothing
        next = iterate(outer[1])
        next === nothing || return (next[1], (outer[2], outer[1], next[2]))
        outer = iterate(flat.it, outer[2])
    end
    nothing
end
IteratorSize(::Type{<:Flatten}) = SizeUnknown()
IteratorEltype(::Type{<:Flatten}) = EltypeUnknown()
inferred_eltype(flat::Flatten) = return_type(first, inferred_eltype(flat.it))

struct Enumerate{I}
    itr::I
end

"`enumerate(items)` iterates over `(i, item)`, counting from 1."
enumerate(items) = Enumerate(items)
iterate(counted::Enumerate) = numbered(iterate(counted.itr), 1)
iterate(counted::Enumerate, (i, state)) = numbered(iterate(counted.itr, state), i + 1)
numbered(next, i) = next === nothing ? nothing : ((i, next[1]), (i, next[2]))
length(counted::Enumerate) = length(counted.itr)
size(counted::Enumerate) = size(counted.itr)
eltype(::Type{Enumerate{I}}) where {I} = Tuple{Int,eltype(I)}
IteratorSize(::Type{Enumerate{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{Enumerate{I}}) where {I} = IteratorEltype(I)

struct Zip{T<:Tuple}
    is::T
end

"`zip(collections...)` iterates over tuples of their items, until the shortest ends."
zip(collections...) = Zip(collections)
iterate(zipped::Zip) = zip_steps(zipped.is, tuple_map(_ -> (), zipped.is))
iterate(zipped::Zip, states::Tuple) = zip_steps(zipped.is, tuple_map(tuple, states))

# One step of each collection as `(items, states)`, or `nothing` once one of them ends.
function zip_steps(collections::Tuple, states::Tuple)
    tuple_fold(((), ()), tuple_map(tuple, collections, states)) do found, (items, state)
        found === nothing && return nothing
        next = iterate(items, state...)
        next === nothing ? nothing : ((found[1]..., next[1]), (found[2]..., next[2]))
    end
end
function length(zipped::Zip)
    tuple_fold((count, items) -> has_length(items) ? min(count, length(items)) : count,
               typemax(Int), zipped.is)
end
function size(zipped::Zip)
    dims = size(zipped.is[1])
    nfields(dims) == 1 && return (length(zipped),)
    all_true(tuple_map(items -> size(items) == dims, zipped.is)) ? dims :
        throw(DimensionMismatch(string("arrays of sizes ", tuple_map(size, zipped.is),
                                       " cannot be walked together")))
end
eltype(::Type{Zip{T}}) where {T} = Tuple{tuple_map(eltype, type_parameters(T))...}
IteratorEltype(::Type{Zip{T}}) where {T} = joint_eltype_trait(type_parameters(T))
function IteratorSize(::Type{Zip{T}}) where {T}
    traits = tuple_map(IteratorSize, type_parameters(T))
    tuple_fold((a, b) -> a === b ? a : a isa SizeUnknown || b isa SizeUnknown ? SizeUnknown() :
               HasLength(), traits[1], traits)
end

struct ProductIterator{T<:Tuple}
    iterators::T
end
product(collections...) = ProductIterator(collections)
function iterate(p::ProductIterator)
    next = zip_steps(p.iterators, tuple_map(_ -> (), p.iterators))
    next === nothing ? nothing : (next[1], next)
end
function iterate(p::ProductIterator, (items, states))
    wheels = tuple_map(tuple, p.iterators, items, states)
    next_items, next_states, wrapped = tuple_fold(turn_wheel, ((), (), true), wheels)
    wrapped ? nothing : (next_items, (next_items, next_states))
end

# As in an odometer, a collection moves on only if all before it have just started again.
function turn_wheel((items, states, carry), (collection, item, state))
    carry || return ((items..., item), (states..., state), false)
    next = iterate(collection, state)
    step = next === nothing ? iterate(collection)::Tuple : next
    ((items..., step[1]), (states..., step[2]), next === nothing)
end

size(p::ProductIterator) =
    tuple_fold((dims, items) -> (dims..., iterated_size(items)...), (), p.iterators)
length(p::ProductIterator) = element_count(size(p))
eltype(::Type{ProductIterator{T}}) where {T} = Tuple{tuple_map(eltype, type_parameters(T))...}
IteratorEltype(::Type{ProductIterator{T}}) where {T} = joint_eltype_trait(type_parameters(T))
function IteratorSize(::Type{ProductIterator{T}}) where {T}
    traits = tuple_map(IteratorSize, type_parameters(T))
    traits isa Tuple{Vararg{Union{HasLength,HasShape}}} || return SizeUnknown()
    HasShape{tuple_fold((rank, trait) -> rank + trait_rank(trait), 0, traits)}()
end
trait_rank(::HasLength) = 1
trait_rank(::HasShape{N}) where {N} = N

# The items that follow a state of `iterate`. With no state, that is all of them.
struct Rest{I,S}
    itr::I
    state::S
    Rest(items, state...) = new{typeof(items),typeof(state)}(items, state)
end
iterate(remaining::Rest) = iterate(remaining.itr, remaining.state...)
iterate(remaining::Rest, state) = iterate(remaining.itr, state)
eltype(::Type{<:Rest{I}}) where {I} = eltype(I)
IteratorSize(::Type{<:Rest}) = SizeUnknown()
IteratorEltype(::Type{<:Rest{I}}) where {I} = IteratorEltype(I)

struct Take{I}
    xs::I
    n::Int
end
take(items, count::Integer) = Take(items, checked_count(count))
function iterate(taken::Take, (left, state) = (taken.n, ()))
    next = left > 0 ? iterate(taken.xs, state...) : nothing
    next === nothing ? nothing : (next[1], (left - 1, (next[2],)))
end
length(taken::Take) =
    IteratorSize(taken.xs) isa IsInfinite ? taken.n : min(taken.n, length(taken.xs))
eltype(::Type{Take{I}}) where {I} = eltype(I)
IteratorSize(::Type{Take{I}}) where {I} =
    IteratorSize(I) isa SizeUnknown ? SizeUnknown() : HasLength()
IteratorEltype(::Type{Take{I}}) where {I} = IteratorEltype(I)

function drop(items, count::Integer)
    skipped = checked_count(count)
    Generator(last, Filter(pair -> pair[1] > skipped, enumerate(items)))
end

function partition(items, count::Integer)
    count >= 1 || throw(ArgumentError(string("cannot make parts of ", count, " items")))
    all_items = items isa AbstractArray ? vec(items) : collect(items)
    part(range) = items isa AbstractArray ? view(all_items, range) : all_items[range]
    Generator(i -> part(i:min(i + count - 1, length(all_items))), 1:count:length(all_items))
end

# `start`, `next(start)`, `next(next(start))` and so on without end.
struct Endless{T,F}
    start::T
    next::F
end
iterate(endless::Endless, x = endless.start) = (x, endless.next(x))
eltype(::Type{<:Endless{T}}) where {T} = T
IteratorSize(::Type{<:Endless}) = IsInfinite()
countfrom(start = 1, step = one(start)) = Endless(oftype(start + step, start), x -> x + step)
repeated(x) = Endless(x, identity)
repeated(x, count::Integer) = take(repeated(x), count)
cycle(items) = isempty(items) ? items : Flatten(repeated(items))
