# Locks and atomic cells. Only one task runs at a time, so they need only keep count.

export ReentrantLock, lock, unlock, trylock, islocked, ConcurrencyViolationError

"`ConcurrencyViolationError(msg)`: a task has broken a rule of waiting or locking."
struct ConcurrencyViolationError <: Exception
    msg::AbstractString
end
explanation(io, e::ConcurrencyViolationError) = e.msg

abstract type AbstractLock end

"`ReentrantLock()` is a lock that the task which holds it may take again."
mutable struct ReentrantLock <: AbstractLock
    holder::Any
    depth::Int
    ReentrantLock() = new(nothing, 0)
end
show(io::IO, ::ReentrantLock) = print(io, "ReentrantLock()")
function show(io::IO, ::PlainText, l::ReentrantLock)
    holder = l.holder === current_task() ? "current " : ""
    print(io, l, islocked(l) ? string(" (locked by ", holder, l.holder, ")") : " (unlocked)")
end

mutable struct SpinLock <: AbstractLock
    owned::Int
    SpinLock() = new(0)
end

"`islocked(l)` tells whether a task holds a lock."
islocked(l::ReentrantLock) = l.depth > 0
islocked(l::SpinLock) = l.owned > 0

"`trylock([f,] l)` is `lock`, but gives `false` if the lock is taken."
function trylock(l::ReentrantLock)
    islocked(l) && l.holder !== current_task() && return false
    l.holder, l.depth = current_task(), l.depth + 1
    true
end
trylock(l::SpinLock) = !islocked(l) && (l.owned = 1; true)
trylock(f, l::AbstractLock) = trylock(l) && unlocking_after(f, l)

"`lock(l)` takes a lock. `lock(f, l)` holds it while `f()` runs."
lock(l::AbstractLock) = trylock(l) ? nothing : refuse_turns("a lock is taken already")
lock(::IO) = nothing
lock(f, l::Union{AbstractLock,IO}) = (lock(l); unlocking_after(f, l))

function unlocking_after(f, l)
    try
        f()
    finally
        unlock(l)
    end
end

"`unlock(l)` gives a lock back."
function unlock(l::ReentrantLock)
    islocked(l) && l.holder === current_task() || error("this task does not hold the lock")
    l.depth -= 1
    nothing
end
unlock(l::SpinLock) = (islocked(l) || error("the lock is not taken"); l.owned = 0; nothing)
unlock(::IO) = nothing

mutable struct Atomic{T}
    value::T
    Atomic{T}(value = zero(T)) where {T} = new{T}(value)
end
Atomic() = Atomic{Int}()
getindex(cell::Atomic) = cell.value
setindex!(cell::Atomic, x) = (cell.value = x; cell)
eltype(::Atomic{T}) where {T} = T

# Each gives what the cell held before.
atomic_update!(op, cell::Atomic, x) = (old = cell.value; cell.value = op(old, x); old)
atomic_add!(cell::Atomic{T}, x::T) where {T} = atomic_update!(+, cell, x)
atomic_sub!(cell::Atomic{T}, x::T) where {T} = atomic_update!(-, cell, x)
atomic_and!(cell::Atomic{T}, x::T) where {T} = atomic_update!(&, cell, x)
atomic_or!(cell::Atomic{T}, x::T) where {T} = atomic_update!(|, cell, x)
atomic_xor!(cell::Atomic{T}, x::T) where {T} = atomic_update!(xor, cell, x)
atomic_nand!(cell::Atomic{T}, x::T) where {T} = atomic_update!((~) ∘ (&), cell, x)
atomic_max!(cell::Atomic{T}, x::T) where {T} = atomic_update!(max, cell, x)
atomic_min!(cell::Atomic{T}, x::T) where {T} = atomic_update!(min, cell, x)
atomic_xchg!(cell::Atomic{T}, x::T) where {T} = atomic_update!((_, x) -> x, cell, x)
atomic_cas!(cell::Atomic{T}, expected::T, x::T) where {T} =
    atomic_update!((old, x) -> old === expected ? x : old, cell, x)
atomic_fence() = nothing
