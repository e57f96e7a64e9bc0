# The lazy iterators that select from one collection, or go on without end.

export Iterators

"The module of lazy iterators, such as `Iterators.take`, `flatten`, `product`, `map` and `reverse`."
const Iterators = part_of_base(
    :Iterators,
    (map = lazy_map, filter = lazy_filter, reverse = lazy_reverse, accumulate = lazy_accumulate,
     rest = lazy_rest),
    :countfrom, :cycle, :drop, :dropwhile, :flatmap, :flatten, :partition, :product, :repeated,
    :rest, :take, :takewhile)

lazy_map(f, items, others...) = Generator(f, items, others...)
lazy_filter(keep, items) = Filter(keep, items)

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
last(filtered::Filter) = first(lazy_reverse(filtered))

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
flatmap(f, collections...) = Flatten(lazy_map(f, collections...))
last(flat::Flatten) = first(lazy_reverse(flat))
length(flat::Flatten) = sum(length, flat.it; init = 0)
IteratorSize(::Type{<:Flatten}) = SizeUnknown()
function eltype(::Type{Flatten{I}}) where {I}
    I <: Tuple ? tuple_fold((T, S) -> promote_typejoin(T, eltype(S)), Union{}, type_parameters(I)) :
        eltype(eltype(I))
end
function IteratorEltype(::Type{Flatten{I}}) where {I}
    I <: Tuple && return joint_eltype_trait(type_parameters(I))
    IteratorEltype(I) isa HasEltype && isconcretetype(eltype(I)) ? IteratorEltype(eltype(I)) :
        EltypeUnknown()
end
inferred_eltype(flat::Flatten) = return_type(first, inferred_eltype(flat.it))

# The items that follow a state of `iterate`.
struct Rest{I,S}
    itr::I
    st::S
end
lazy_rest(items) = items
lazy_rest(items, state) = Rest(items, state)
peel(items) = (next = iterate(items); next === nothing ? nothing : (next[1], Rest(items, next[2])))
iterate(remaining::Rest, state = remaining.st) = iterate(remaining.itr, state)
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

struct Drop{I}
    xs::I
    n::Int
end
drop(items, count::Integer) = Drop(items, checked_count(count))
function iterate(dropped::Drop)
    next = iterate(dropped.xs)
    for _ in 1:dropped.n
        next === nothing && break
        next = iterate(dropped.xs, next[2])
    end
    next
end
iterate(dropped::Drop, state) = iterate(dropped.xs, state)
length(dropped::Drop) = max(0, length(dropped.xs) - dropped.n)
eltype(::Type{Drop{I}}) where {I} = eltype(I)
IteratorSize(::Type{Drop{I}}) where {I} = without_shape(IteratorSize(I))
IteratorEltype(::Type{Drop{I}}) where {I} = IteratorEltype(I)
without_shape(trait) = trait isa HasShape ? HasLength() : trait

struct TakeWhile{I,P}
    pred::P
    xs::I
end
takewhile(keep, items) = TakeWhile(keep, items)
function iterate(taken::TakeWhile, state...)
    next = iterate(taken.xs, state...)
    next !== nothing && taken.pred(next[1]) ? next : nothing
end

struct DropWhile{I,P}
    pred::P
    xs::I
end
dropwhile(skip, items) = DropWhile(skip, items)
iterate(dropped::DropWhile) = iterate(Filter(x -> !dropped.pred(x), dropped.xs))
iterate(dropped::DropWhile, state) = iterate(dropped.xs, state)
eltype(::Type{<:Union{TakeWhile{I},DropWhile{I}}}) where {I} = eltype(I)
IteratorSize(::Type{<:Union{TakeWhile,DropWhile}}) = SizeUnknown()
IteratorEltype(::Type{<:Union{TakeWhile{I},DropWhile{I}}}) where {I} = IteratorEltype(I)

struct Accumulate{F,I,T}
    f::F
    itr::I
    init::T
end
lazy_accumulate(op, items; init = no_init) = Accumulate(op, items, init)
function iterate(running::Accumulate, (total, state) = (running.init, ()))
    next = iterate(running.itr, state...)
    next === nothing && return nothing
    sum = total === no_init ? reduce_first(running.f, next[1]) : running.f(total, next[1])
    (sum, (sum, (next[2],)))
end
length(running::Accumulate) = length(running.itr)
size(running::Accumulate) = size(running.itr)
IteratorSize(::Type{<:Accumulate{<:Any,I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Accumulate}) = EltypeUnknown()

struct PartitionIterator{T}
    c::T
    n::Int
end
function partition(items, count::Integer)
    count >= 1 || throw(ArgumentError(string("cannot make parts of ", count, " items")))
    PartitionIterator(items, Int(count))
end
function iterate(parts::PartitionIterator{<:AbstractArray}, start::Int = 1)
    stop = min(start + parts.n - 1, length(parts.c))
    stop < start ? nothing : (view(vec(rebased(parts.c)), start:stop), stop + 1)
end
function iterate(parts::PartitionIterator{<:AbstractString}, start::Int = 1)
    start > ncodeunits(parts.c) && return nothing
    after = min(nextind(parts.c, start, parts.n), ncodeunits(parts.c) + 1)
    (byte_span(parts.c, start, after - 1), after)
end
function iterate(parts::PartitionIterator, state::Union{Tuple,Nothing} = ())
    part = eltype(parts.c)[]
    while state !== nothing && length(part) < parts.n
        next = iterate(parts.c, state...)
        next === nothing || push!(part, next[1])
        state = next === nothing ? nothing : (next[2],)
    end
    isempty(part) ? nothing : (part, state)
end
length(parts::PartitionIterator) = cld(length(parts.c), parts.n)
IteratorSize(::Type{PartitionIterator{T}}) where {T} = without_shape(IteratorSize(T))
IteratorEltype(::Type{<:PartitionIterator}) = EltypeUnknown()
inferred_eltype(parts::PartitionIterator) = return_type(first, typeof(parts))

struct Reverse{T}
    itr::T
end
lazy_reverse(items) = Reverse(items)
lazy_reverse(backward::Reverse) = backward.itr
lazy_reverse(items::Union{AbstractRange,Pair,NamedTuple,CartesianIndices}) = reverse(items)
lazy_reverse(x::Union{Number,AbstractChar}) = x
lazy_reverse(g::Generator) = Generator(g.f, lazy_reverse(g.iter))
lazy_reverse(filtered::Filter) = Filter(filtered.flt, lazy_reverse(filtered.itr))
lazy_reverse(flat::Flatten) = flatmap(lazy_reverse, lazy_reverse(flat.it))
lazy_reverse(p::ProductIterator) = ProductIterator(tuple_map(lazy_reverse, p.iterators))
function lazy_reverse(zipped::Zip)
    all(has_length, zipped.is) && allequal(length, zipped.is) ||
        throw(ArgumentError("only collections of one length can be zipped and reversed"))
    Zip(tuple_map(lazy_reverse, zipped.is))
end
function iterate(backward::Reverse{<:Union{AbstractArray,Tuple,AbstractString}},
                 i::Int = lastindex(backward.itr))
    items = backward.itr
    i < firstindex(items) ? nothing : (items[i], items isa AbstractString ? prevind(items, i) : i - 1)
end
function iterate(backward::Reverse{<:Enumerate}, (i, state) = (length(backward), ()))
    next = iterate(lazy_reverse(backward.itr.itr), state...)
    next === nothing ? nothing : ((i, next[1]), (i - 1, (next[2],)))
end
length(backward::Reverse) = length(backward.itr)
size(backward::Reverse) = size(backward.itr)
last(backward::Reverse) = first(backward.itr)
eltype(::Type{Reverse{T}}) where {T} = eltype(T)
IteratorSize(::Type{Reverse{T}}) where {T} = IteratorSize(T)
IteratorEltype(::Type{Reverse{T}}) where {T} = IteratorEltype(T)

struct Count{T,S}
    start::T
    step::S
end
countfrom(start = 1, step = oneunit(start)) = Count(oftype(start + step, start), step)
countfrom(start::Number, step::Number) = Count(promote(start, step)...)
iterate(counter::Count, x = counter.start) = (x, x + counter.step)

struct Repeated{T}
    x::T
end
repeated(x) = Repeated(x)
repeated(x, count::Integer) = take(repeated(x), count)
iterate(same::Repeated, state = nothing) = (same.x, nothing)
eltype(::Type{<:Union{Count{T},Repeated{T}}}) where {T} = T

struct Cycle{I}
    xs::I
end
cycle(items) = Cycle(items)
cycle(items, count::Integer) = Flatten(repeated(items, count))
iterate(loop::Cycle) = iterate(loop.xs)
iterate(loop::Cycle, state) =
    (next = iterate(loop.xs, state); next === nothing ? iterate(loop) : next)
eltype(::Type{Cycle{I}}) where {I} = eltype(I)
IteratorEltype(::Type{Cycle{I}}) where {I} = IteratorEltype(I)
IteratorSize(::Type{<:Union{Count,Repeated,Cycle}}) = IsInfinite()
