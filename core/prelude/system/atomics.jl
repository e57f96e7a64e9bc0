# `@atomic` and its kin. A program has one thread, so each is its plain reads and writes, and an
# ordering such as `:monotonic` changes nothing.

export AtomicMemory, @atomic, @atomicswap, @atomicreplace, @atomiconce

"`AtomicMemory{T}(undef, n)` is a vector of fixed length, for `@atomic` to work on."
struct AtomicMemory{T} <: AbstractVector{T}
    elements::Vector{T}
    AtomicMemory{T}(::UndefInitializer, count::Integer) where {T} = new{T}(Vector{T}(undef, count))
end
size(memory::AtomicMemory) = size(memory.elements)
getindex(memory::AtomicMemory, i::Int) = memory.elements[i]
setindex!(memory::AtomicMemory, x, i::Int) = (memory.elements[i] = x; memory)
isassigned(memory::AtomicMemory, i::Integer) = isassigned(memory.elements, i)

const MEMORY_ORDERS =
    (:unordered, :monotonic, :acquire, :release, :acquire_release, :sequentially_consistent)

function without_orders(arguments)
    is_order = !isempty(arguments) && arguments[1] isa QuoteNode
    is_order || return arguments
    arguments[1].value in MEMORY_ORDERS || error(arguments[1], " is not an ordering of memory")
    without_orders(tail(arguments))
end

# The code that `use` makes from `a.x` or `a[i]`, with `a` and `i` evaluated once.
function at_place(use, place)
    place isa Expr && place.head in (:., :ref) ||
        error("an atomic operation needs a field or an element, not `", place, "`")
    names = map(_ -> gensym(), place.args)
    bindings = map((name, part) -> :($name = $(esc(part))), names, place.args)
    held = place.head === :. ? :(getproperty($(names...))) : :(getindex($(names...)))
    store(x) = place.head === :. ? :(setproperty!($(names...), $x)) :
        :(setindex!($(names[1]), $x, $(names[2:end]...)))
    is_set = place.head === :. ? :(isdefined($(names...))) : :(isassigned($(names...)))
    Expr(:let, Expr(:block, bindings...), use((; held, store, is_set)))
end

modification(place, op, operand) = at_place(place) do at
    :(let x = $(esc(operand)), old = $(at.held)
          $(at.store(:($(esc(op))(old, x))))
          old => $(at.held)
      end)
end

function assignment_sides(arguments)
    code = only(without_orders(arguments))
    code isa Expr && code.head === :(=) ? code.args : error("`", code, "` is not an assignment")
end

"""
`@atomic x::T` declares a field. `@atomic a.x`, `@atomic a.x = v` and `@atomic a.x += v` read and
write it, and `@atomic a.x + v` or `@atomic max(a.x, v)` changes it and gives `old => new`.
"""
macro atomic(arguments...)
    parts = without_orders(arguments)
    nfields(parts) == 3 && return modification(parts...)
    code = only(parts)
    code isa Expr && code.head === :call && length(code.args) == 3 ?
        modification(code.args[2], code.args[1], code.args[3]) : esc(code)
end

"`@atomicswap a.x = v` stores `v`, and gives what was there."
macro atomicswap(arguments...)
    place, value = assignment_sides(arguments)
    at_place(at -> :(let x = $(esc(value)), old = $(at.held); $(at.store(:x)); old end), place)
end

"`@atomiconce a.x = v` stores `v` if the place has no value yet, and tells whether it did."
macro atomiconce(arguments...)
    place, value = assignment_sides(arguments)
    at_place(at -> :(let x = $(esc(value)); !$(at.is_set) && ($(at.store(:x)); true) end), place)
end

"`@atomicreplace a.x old => new` stores `new` if `old` is there, and gives `(; old, success)`."
macro atomicreplace(arguments...)
    place, change = without_orders(arguments)
    at_place(place) do at
        :(let change = $(esc(change))::Pair, found = $(at.held)
              found === change.first && $(at.store(:(change.second)))
              (old = found, success = found === change.first)
          end)
    end
end
