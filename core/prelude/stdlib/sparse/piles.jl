# A vector that grows with no call of a builtin, but for the few times when its room doubles.

mutable struct Pile{T} <: AbstractVector{T}
    room::Vector{T}
    count::Int
end
Pile{T}() where {T} = Pile{T}(new_array(T, (16,)), 0)

size(pile::Pile) = (pile.count,)
getindex(pile::Pile, i::Int) = pile.room[i]
setindex!(pile::Pile, x, i::Int) = pile.room[i] = x
empty!(pile::Pile) = (pile.count = 0; pile)
@inline function push!(pile::Pile, x)
    pile.count == length(pile.room) && resize!(pile.room, 2 * pile.count)
    pile.room[pile.count+=1] = x
    pile
end

# Its elements, after which the pile must not be used.
finished(pile::Pile) = resize!(pile.room, pile.count)

# Most of those that are sorted are short, and then cost no allocation.
const MOST_INSERTED_INDICES = 48
function sort_indices!(pile::Pile{Int})
    pile.count <= MOST_INSERTED_INDICES ? insertion_sort!(<, pile.room, 0, pile.count) :
        copyto!(pile.room, merge_sort!(<, pile.room[1:pile.count]))
    pile
end
