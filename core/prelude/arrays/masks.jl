# Reading and writing the elements that a mask of Bools chooses.

# For fewer words than this, a loop that is compiled costs less than a call of C.
const FEWEST_BULK_WORDS = 128

count_true(B::BitArray) =
    length(B.chunks) < FEWEST_BULK_WORDS ? count_in_words(B.chunks) : count_bits(B.chunks)
count_true(A::Array{Bool}) = count_bits(A)
function count_in_words(chunks::Vector{UInt64})
    total = 0
    for k in 1:length(chunks)
        total += count_ones(array_load(chunks, k))
    end
    total
end

function true_positions(B::BitArray)
    found = new_array(Int, (count_true(B),))
    list_true!(found, B.chunks, B.len)
    found
end
true_positions(mask) = true_positions(BitArray(rebased(mask)))

# `rows` chooses among the runs of its own length in `A`.
function gather_true(A::Array{T}, rows::BitArray, dims::Tuple) where {T}
    chosen = new_array(T, dims)
    gather_true!(chosen, A, rows.chunks, rows.len)
    chosen
end

function getindex(A::Array{T,N}, mask::BitArray{N}) where {T,N}
    size(A) == size(mask) || throw(BoundsError(A, (mask,)))
    isbitstype(T) ? gather_true(A, mask, (count_true(mask),)) : A[true_positions(mask)]
end

function getindex(A::Array{T,N}, mask::Array{Bool,N}) where {T,N}
    size(A) == size(mask) ? A[BitArray(mask)] : throw(BoundsError(A, (mask,)))
end

function getindex(A::Matrix{T}, rows::BitVector, ::Colon) where {T}
    size(A, 1) == length(rows) || throw(BoundsError(A, (rows, :)))
    isbitstype(T) ? gather_true(A, rows, (count_true(rows), size(A, 2))) : A[true_positions(rows), :]
end

function setindex!(A::Array{T,N}, items::Vector{T}, mask::BitArray{N}) where {T,N}
    is_plain = isbitstype(T) && size(A) == size(mask) && length(items) == count_true(mask) &&
        are_apart(A, items)
    is_plain ? scatter_true!(A, items, mask.chunks, mask.len) :
        call_opaquely(set_places!, A, items, (mask,))
    A
end

# The left side of `A[mask] .= x`, which is one loop over all of `A` that selects. The positions are
# listed only if the assignment's value, a view, is used.
struct MaskedPlaces{P,M}
    parent::P
    mask::M
end

# Lowering calls these in place of `dotview`: the second if the right side could change the mask.
@inline masked_places(A, index) = can_select(A, index) ? checked_places(A, index) : dotview(A, index)
@inline masked_places_now(A, index) =
    can_select(A, index) ? checked_places(A, copy(index)) : dotview(A, index)

can_select(A, index) = false
@inline function can_select(A::Array{T,N}, mask::Union{BitArray{N},Array{Bool,N}}) where {T,N}
    Places = SubArray{T,1,Vector{T},Tuple{Vector{Int}},false}
    Filling = Broadcasted{DefaultArrayStyle{0},Nothing,typeof(identity),Tuple{T}}
    N > 0 && is_machine_number(T) && is_default(typeof(dotview), typeof(A), typeof(mask)) &&
        is_default(typeof(view), typeof(A), typeof(mask)) &&
        is_default(typeof(materialize!), Places, Filling)
end
checked_places(A, mask) =
    size(A) == size(mask) ? MaskedPlaces(A, mask) : throw(BoundsError(A, (mask,)))

listed_places(places::MaskedPlaces) =
    unchecked_view(places.parent, (true_positions(places.mask),))
assign_listed!(places, source) = (materialize!(listed_places(places), source); nothing)

# What `A[mask] .= x` stores, if that is one number and converting it cannot fail. Or nothing.
selected_value(T, source) = nothing
@inline function selected_value(::Type{T}, bc::Broadcasted{DefaultArrayStyle{0},Nothing,typeof(identity),<:Tuple{MachineReal}}) where {T}
    x = bc.args[1]
    always_fits = T <: Union{AbstractFloat,Complex{<:AbstractFloat}} || x isa Union{T,Bool}
    always_fits || T <: Integer && x isa Integer && typemin(T) <= x <= typemax(T) ?
        convert(T, x) : nothing
end

# While a command lists or schedules the loops, they are those that the dots ask for.
const loops_are_as_written = Ref(false)

@inline function assign_places!(places::MaskedPlaces, source)
    A, x = places.parent, selected_value(eltype(places.parent), source)
    x === nothing && return assign_listed!(places, source)
    loops_are_as_written[] | (size(A) != size(places.mask)) &&
        return call_opaquely(assign_listed!, places, source)::Nothing
    broadcast_into!(A, library_loop(ifelse, places.mask, x, A))
end
@inline assign_places!(destination, source) = materialize!(destination, source)

@inline function assign_and_list_places!(places::MaskedPlaces, source)
    listed = listed_places(places)
    selected_value(eltype(listed), source) === nothing && return materialize!(listed, source)
    assign_places!(places, source)
    listed
end
@inline assign_and_list_places!(destination, source) = materialize!(destination, source)
