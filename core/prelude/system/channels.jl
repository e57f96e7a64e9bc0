# Queues between tasks. A `put!` or a `take!` that would have to wait is refused.

export AbstractChannel, Channel, put!, isready, isfull, bind, InvalidStateException

"The supertype of `Channel`."
abstract type AbstractChannel{T} end

"`InvalidStateException(msg, state)`: a channel is closed."
struct InvalidStateException <: Exception
    msg::AbstractString
    state::Symbol
end
explanation(io, e::InvalidStateException) = e.msg

"""
`Channel{T}(size)` is a queue of at most `size` items, which may be `Inf`. `Channel{T}(f, size)`
calls `f(channel)` in a task, and then closes the channel.
"""
mutable struct Channel{T} <: AbstractChannel{T}
    data::Vector{T}
    taken::Int # from the start of `data`, which sheds them now and then
    sz_max::Int
    excp::Any # why it is closed, or `nothing`
    function Channel{T}(size::Real = 0) where {T}
        size >= 0 || throw(ArgumentError("a channel's size cannot be negative"))
        new{T}(T[], 0, isinf(size) ? typemax(Int) : size, nothing)
    end
end
function Channel{T}(f::Function, size = 0; taskref = nothing, spawn = false,
                    threadpool = nothing) where {T}
    channel = Channel{T}(size)
    task = Task(() -> f(channel))
    taskref === nothing || (taskref[] = task)
    bind(channel, schedule(task))
end
Channel(arguments...; options...) = Channel{Any}(arguments...; options...)

items_held(c::Channel) = length(c.data) - c.taken
"`isready(channel)` tells whether a channel holds an item."
isready(c::Channel) = items_held(c) > 0
"`isfull(channel)` tells whether a channel has no room for another item."
isfull(c::Channel) = items_held(c) >= c.sz_max
isempty(c::Channel) = !isready(c)
isopen(c::Channel) = c.excp === nothing
function close(c::Channel, reason::Exception = InvalidStateException("Channel is closed.", :closed))
    isopen(c) && (c.excp = reason)
    nothing
end

"`bind(channel, task)` closes a channel, since the task has ended."
function bind(c::Channel, t::Task)
    istaskdone(t) || refuse("binding a channel to a task that has not run")
    istaskfailed(t) ? close(c, TaskFailedException(t)) : close(c)
    c
end

"`put!(channel, x)` adds an item to a channel, which must have room for it."
function put!(c::Channel{T}, x) where {T}
    isopen(c) || throw(c.excp)
    item = convert(T, x)
    isfull(c) && refuse_turns("`put!` would wait for room in a channel of size $(c.sz_max)")
    push!(c.data, item)
    item
end
push!(c::Channel, x) = (put!(c, x); c)

wait(c::Channel) = isready(c) ? nothing :
    isopen(c) ? refuse_turns("a channel is empty, and an item is awaited") : throw(c.excp)
fetch(c::Channel) = (wait(c); c.data[c.taken+1])
function take!(c::Channel)
    item = fetch(c)
    c.taken += 1
    2 * c.taken > length(c.data) && (deleteat!(c.data, 1:c.taken); c.taken = 0)
    item
end
popfirst!(c::Channel) = take!(c)

iterate(c::Channel, state = nothing) =
    isempty(c) && c.excp isa InvalidStateException ? nothing : (take!(c), nothing)
eltype(::Type{<:AbstractChannel{T}}) where {T} = T
IteratorSize(::Type{<:Channel}) = SizeUnknown()

show(io::IO, c::Channel) = print(io, typeof(c), "(", c.sz_max, ")")
function show(io::IO, ::PlainText, c::Channel)
    state = !isopen(c) ? "closed" : isempty(c) ? "empty" :
        counted(items_held(c), "item") * " available"
    print(io, c, is_compact(io) ? "" : string(" (", state, ")"))
end
