# Sets of integers that lie close together, as a bit for each.

export BitSet

"`BitSet(integers)` is a set that takes a bit for each `Int` in its span, and iterates in order."
mutable struct BitSet <: AbstractSet{Int}
    members::BitVector
    offset::Int # the integer before the first bit
    count::Int
    BitSet() = new(falses(0), 0, 0)
end
BitSet(items) = push_all!(BitSet(), items)

length(s::BitSet) = s.count
in(x, s::BitSet) = x isa Real && s.offset < x <= s.offset + length(s.members) && isinteger(x) &&
    s.members[Int(x)-s.offset]

function iterate(s::BitSet, least::Int = s.offset + 1)
    i = findnext(s.members, max(least - s.offset, 1))
    i === nothing ? nothing : (s.offset + i, s.offset + i + 1)
end
function last(s::BitSet)
    isempty(s) ? throw(ArgumentError("an empty set has no last item")) :
        s.offset + findlast(s.members)
end

function push!(s::BitSet, x::Real)
    n = Int(x)
    isempty(s.members) && (s.offset = checked_sub(n, 1))
    if n <= s.offset # at least doubles, so that falling items take linear time
        added = max(checked_sub(s.offset, n) + 1, length(s.members))
        s.members, s.offset = vcat(falses(added), s.members), checked_sub(s.offset, added)
    end
    i = checked_sub(n, s.offset)
    i > length(s.members) && resize!(s.members, i)
    s.count += !s.members[i]
    s.members[i] = true
    s
end
function delete!(s::BitSet, x)
    x in s || return s
    s.members[Int(x)-s.offset] = false
    s.count -= 1
    s
end
pop!(s::BitSet) = pop!(s, last(s))
pop!(s::BitSet, x) = x in s ? (delete!(s, x); x) : throw(KeyError(x))
pop!(s::BitSet, x, default) = x in s ? pop!(s, x) : default
popfirst!(s::BitSet) = pop!(s, first(s))
empty!(s::BitSet) = (empty!(s.members); s.count = 0; s)
filter!(keep, s::BitSet) = setdiff!(s, Filter(!keep, s))

set_like(::BitSet, T, items) = T === Int ? BitSet(items) : Set{T}(items)
show(io::IO, s::BitSet) = print(io, "BitSet([", join(s, ", "), "])")
