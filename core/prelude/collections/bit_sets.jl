# Sets of integers that lie close together, as a bit for each.

export BitSet

"`BitSet(integers)` is a set that takes a bit for each `Int` in its span, and iterates in order."
mutable struct BitSet <: AbstractSet{Int}
    words::Vector{UInt64}
    first_word::Int # `n >> 6` for each `n` in `words[1]`
    count::Int
    BitSet() = new(UInt64[], 0, 0)
end
BitSet(items) = push_all!(BitSet(), items)

word_place(s::BitSet, word::Int) = word - s.first_word + 1
last_word(s::BitSet) = s.first_word + length(s.words) - 1
word_at(s::BitSet, word::Int) = get(s.words, word_place(s, word), zero(UInt64))
member_bit(n::Int) = one(UInt64) << (n & 63)
toggle!(s::BitSet, n::Int) = (s.words[word_place(s, n >> 6)] ⊻= member_bit(n))

length(s::BitSet) = s.count
in(x, s::BitSet) = x isa Real && isinteger(x) && typemin(Int) <= x <= typemax(Int) &&
    word_at(s, Int(x) >> 6) & member_bit(Int(x)) != 0

# As in Julia, a loop reads 64 members at a time, and does not see later changes among them.
function iterate(s::BitSet, (bits, word) = (zero(UInt64), s.first_word - 1))
    while bits == 0
        word >= last_word(s) && return nothing
        bits = word_at(s, word += 1)
    end
    (word << 6 + trailing_zeros(bits), (bits & (bits - 1), word))
end
function last(s::BitSet)
    isempty(s) && throw(ArgumentError("an empty set has no last item"))
    last_word(s) << 6 + 63 - leading_zeros(s.words[end])
end

function push!(s::BitSet, x::Real)
    word = Int(x) >> 6
    isempty(s) && (s.first_word = word)
    if word < s.first_word
        prepend!(s.words, zeros(UInt64, s.first_word - word))
        s.first_word = word
    end
    word > last_word(s) && append!(s.words, zeros(UInt64, word - last_word(s)))
    x in s || (toggle!(s, Int(x)); s.count += 1)
    s
end

# Neither end word stays zero, so the least and the greatest member are found at once.
function delete!(s::BitSet, x)
    x in s || return s
    toggle!(s, Int(x))
    (s.count -= 1) == 0 && return empty!(s)
    while s.words[end] == 0
        pop!(s.words)
    end
    while s.words[1] == 0
        popfirst!(s.words)
        s.first_word += 1
    end
    s
end
pop!(s::BitSet) = pop!(s, last(s))
pop!(s::BitSet, x) = x in s ? (delete!(s, x); x) : throw(KeyError(x))
pop!(s::BitSet, x, default) = x in s ? pop!(s, x) : default
popfirst!(s::BitSet) = pop!(s, first(s))
empty!(s::BitSet) = (empty!(s.words); s.count = 0; s)
filter!(keep, s::BitSet) = setdiff!(s, Filter(!keep, s))

set_like(::BitSet, T, items) = T === Int ? BitSet(items) : Set{T}(items)
show(io::IO, s::BitSet) = print(io, "BitSet([", join(s, ", "), "])")
