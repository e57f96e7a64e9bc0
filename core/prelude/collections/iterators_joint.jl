# Iterators that walk several collections at once.

export zip, enumerate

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
last(counted::Enumerate) = (length(counted), last(counted.itr))
show(io::IO, counted::Enumerate) = print(io, "enumerate(", repr(counted.itr; context = io), ")")
eltype(::Type{Enumerate{I}}) where {I} = Tuple{Int,eltype(I)}
IteratorSize(::Type{Enumerate{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{Enumerate{I}}) where {I} = IteratorEltype(I)

struct Zip{T<:Tuple}
    is::T
end

"`zip(collections...)` iterates over tuples of their items, until the shortest ends."
zip(collections...) = Zip(collections)
iterate(zipped::Zip) = zip_sparingly(zipped.is, tuple_map(_ -> (), zipped.is))
iterate(zipped::Zip, states::Tuple) = zip_sparingly(zipped.is, tuple_map(tuple, states))

# An iterator that reading uses up must lose no item when another ends, so it is read last.
function zip_sparingly(collections::Tuple, states::Tuple)
    dones = tuple_map((items, state) -> isdone(items, state...), collections, states)
    dones isa Tuple{Vararg{Missing}} && return zip_steps(collections, states)
    any_true(tuple_map(done -> done === true, dones)) && return nothing
    early = tuple_map((items, state, done) -> done === missing ? iterate(items, state...) : (),
                      collections, states, dones)
    any_true(tuple_map(isnothing, early)) && return nothing
    steps = tuple_map((items, state, step) -> step === () ? iterate(items, state...)::Tuple : step,
                      collections, states, early)
    (tuple_map(first, steps), tuple_map(last, steps))
end

# One step of each collection as `(items, states)`, or `nothing` once one of them ends.
function zip_steps(collections::Tuple, states::Tuple)
    tuple_fold(((), ()), tuple_map(tuple, collections, states)) do found, (items, state)
        found === nothing && return nothing
        next = iterate(items, state...)
        next === nothing ? nothing : ((found[1]..., next[1]), (found[2]..., next[2]))
    end
end
function length(zipped::Zip)
    finite = filter(items -> !(IteratorSize(items) isa IsInfinite), zipped.is)
    isempty(finite) && throw(ArgumentError("an endless iterator has no length"))
    tuple_fold((count, items) -> min(count, Int(length(items))), typemax(Int), finite)
end
last(zipped::Zip) = tuple_map(items -> first(drop(items, length(zipped) - 1)), zipped.is)
show(io::IO, zipped::Zip) = print(io, "zip(", join(map(repr, zipped.is), ", "), ")")
function size(zipped::Zip)
    dims = size(zipped.is[1])
    nfields(dims) == 1 && return (length(zipped),)
    all_true(tuple_map(items -> size(items) == dims, zipped.is)) ? dims :
        throw(DimensionMismatch(string("arrays of sizes ", tuple_map(size, zipped.is),
                                       " cannot be walked together")))
end
@inline has_plain_axes(zipped::Zip) = all_have_plain_axes(zipped.is)
axes(zipped::Zip) =
    has_plain_axes(zipped) ? tuple_map(OneTo, size(zipped)) : reduce(promote_shape, tuple_map(axes, zipped.is))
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

axes(p::ProductIterator) =
    tuple_fold((shape, items) -> (shape..., tuple_map(as_axis, iterated_shape(items))...), (), p.iterators)
@inline has_plain_axes(p::ProductIterator) = all_have_plain_axes(p.iterators)
size(p::ProductIterator) =
    tuple_fold((dims, items) -> (dims..., iterated_size(items)...), (), p.iterators)
ndims(p::ProductIterator) = nfields(size(p))
last(p::ProductIterator) = tuple_map(last, p.iterators)
length(p::ProductIterator) = tuple_fold(checked_mul, 1, size(p))
eltype(::Type{ProductIterator{T}}) where {T} = Tuple{tuple_map(eltype, type_parameters(T))...}
IteratorEltype(::Type{ProductIterator{T}}) where {T} = joint_eltype_trait(type_parameters(T))
function IteratorSize(::Type{ProductIterator{T}}) where {T}
    traits = tuple_map(IteratorSize, type_parameters(T))
    traits isa Tuple{Vararg{Union{HasLength,HasShape}}} || return SizeUnknown()
    HasShape{tuple_fold((rank, trait) -> rank + trait_rank(trait), 0, traits)}()
end
trait_rank(::HasLength) = 1
trait_rank(::HasShape{N}) where {N} = N
