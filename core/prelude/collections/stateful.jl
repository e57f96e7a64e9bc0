# An iterator that remembers how far it has been read.

mutable struct Stateful{T,VS}
    itr::T
    nextvalstate::Union{VS,Nothing} # what `iterate` gave for the next item
end
function Stateful(items)
    first_step = return_type(iterate, typeof(items))
    Step = typesplit(first_step, Nothing)
    is_steady = isconcretetype(Step) &&
        return_type(iterate, typeof(items), fieldtype(Step, 2)) <: first_step
    Stateful{typeof(items),is_steady ? Step : Any}(items, iterate(items))
end

function reset!(s::Stateful, items = s.itr)
    s.itr = items
    s.nextvalstate = iterate(items)
    s
end

"`peek(s)` is the next item of an `Iterators.Stateful`, or `nothing`. It stays the next."
peek(s::Stateful, default = nothing) = isdone(s) ? default : s.nextvalstate[1]
isdone(s::Stateful, state = nothing) = s.nextvalstate === nothing

function popfirst!(s::Stateful)
    next = s.nextvalstate
    next === nothing && throw(EOFError())
    s.nextvalstate = iterate(s.itr, next[2])
    next[1]
end
iterate(s::Stateful, state = nothing) = isdone(s) ? nothing : (popfirst!(s), nothing)
eltype(::Type{<:Stateful{T}}) where {T} = eltype(T)
IteratorSize(::Type{<:Stateful{T}}) where {T} =
    IteratorSize(T) isa IsInfinite ? IsInfinite() : SizeUnknown()
IteratorEltype(::Type{<:Stateful{T}}) where {T} = IteratorEltype(T)

isdone(g::Generator, state...) = isdone(g.iter, state...)
isdone(counted::Enumerate, state = (0,)) = isdone(counted.itr, tail(state)...)
isdone(taken::Take, (left, state) = (taken.n, ())) =
    (done = isdone(taken.xs, state...); done === missing ? missing : done | (left <= 0))
