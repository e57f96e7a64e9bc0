# Dictionaries. A Dict keeps its entries in vectors, and finds them through a table of their
# positions with linear probing. The table is at most half full.
#
# An entry never moves, so a loop over a Dict may delete any of them. A deleted one leaves a hole,
# which a later key fills. A loop ends where the entries did as it began, so it may add keys too.

export AbstractDict, Dict, haskey, get!, getkey, delete!, keytype, valtype, merge!, mergewith,
    mergewith!

"The supertype of collections that map keys of type `K` to values of type `V`."
abstract type AbstractDict{K,V} end

"`Dict(key => value...)` is a hash table. The order of its entries is not defined."
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Vector{Int} # an entry's position, or 0; the length is a power of two
    keys::Vector{K}
    vals::Vector{V}
    hashes::Vector{Int} # of the keys, with no sign; negative at a hole
    holes::Vector{Int}
    earliest::Int # no entry comes before this position
    Dict{K,V}() where {K,V} = new{K,V}(zeros(Int, 8), K[], V[], Int[], Int[], 1)
end
Dict{K,V}(entries::Pair...) where {K,V} = merge!(Dict{K,V}(), entries)
Dict{K,V}(entries) where {K,V} = merge!(Dict{K,V}(), entries)
Dict() = Dict{Any,Any}()
Dict(entries::Pair...) = Dict(entries)
Dict(d::AbstractDict{K,V}) where {K,V} = Dict{K,V}(d)
function Dict(entries)
    gathered = entries isa Tuple ? entries : collect(entries)
    T = eltype(gathered)
    T <: Union{Pair,Tuple{Any,Any}} && isconcretetype(T) &&
        return Dict{fieldtype(T, 1),fieldtype(T, 2)}(gathered)
    isempty(gathered) && return Dict()
    all(entry -> applicable(length, entry) && length(entry) >= 2, gathered) ||
        throw(ArgumentError("a dictionary is made of pairs, or of tuples of a key and a value"))
    joined(part) = mapreduce(entry -> typeof(entry[part]), promote_typejoin, gathered)
    Dict{joined(1),joined(2)}(gathered)
end
convert_other(::Type{Dict{K,V}}, d::AbstractDict) where {K,V} = Dict{K,V}(d)

"`keytype(d)` is the type of the keys of a dictionary or a dictionary type."
keytype(::Type{<:AbstractDict{K}}) where {K} = K
keytype(d::Union{AbstractDict,AbstractArray}) = keytype(typeof(d))
"`valtype(d)` is the type of the values of a dictionary or a dictionary type."
valtype(::Type{<:AbstractDict{<:Any,V}}) where {V} = V
valtype(d::Union{AbstractDict,AbstractArray}) = valtype(typeof(d))
eltype(::Type{<:AbstractDict{K,V}}) where {K,V} = Pair{K,V}

key_hash(key) = (hash(key)::Integer % Int)::Int & typemax(Int)
home_slot(d::Dict, code::Int) = code & (length(d.slots) - 1) + 1
next_slot(d::Dict, slot::Int) = slot & (length(d.slots) - 1) + 1

# The first slot for the hash `code` that is empty, or whose position passes `is_wanted`.
@inline function probe(is_wanted, d::Dict, code::Int)
    slot = home_slot(d, code)
    while d.slots[slot] != 0 && !is_wanted(d.slots[slot])
        slot = next_slot(d, slot)
    end
    slot
end

# The slot that holds `key`, or the empty one where it would go.
find_slot(d::Dict, key, code::Int = key_hash(key)) =
    probe(i -> d.hashes[i] == code && is_same_key(d.keys[i], key), d, code)
# Among keys of an abstract type, the test spares most comparisons their dispatch.
@inline is_same_key(stored, key) =
    (stored isa typeof(key) ? isequal(stored, key) : isequal(stored, key))::Bool
find_entry(d::Dict, key) = d.slots[find_slot(d, key)]
enter_position!(d::Dict, i::Int) = (d.slots[probe(_ -> false, d, d.hashes[i])] = i)
entry_positions(d::Dict) = Filter(i -> d.hashes[i] >= 0, 1:length(d.hashes))

function refill_slots!(d::Dict, slot_count::Int)
    d.slots = zeros(Int, slot_count)
    for i in 1:length(d.hashes)
        d.hashes[i] >= 0 && enter_position!(d, i)
    end
    d
end

# For keys whose hashes have changed.
function rehash!(d::Dict)
    foreach(i -> d.hashes[i] = key_hash(d.keys[i]), entry_positions(d))
    refill_slots!(d, length(d.slots))
end

# The position of the first entry from `i` on, or 0.
function next_entry(d::Dict, i::Int)
    while i <= length(d.hashes)
        d.hashes[i] >= 0 && return i
        i += 1
    end
    0
end

# Remembering where it was keeps a queue of `first` and `delete!` linear.
function first_entry(d::Dict)
    i = next_entry(d, d.earliest)
    i > d.earliest && (d.earliest = i)
    i
end

entry_at(d::Dict{K,V}, i::Int) where {K,V} = Pair{K,V}(d.keys[i], d.vals[i])
length(d::Dict) = length(d.hashes) - length(d.holes)
isempty(d::Dict) = length(d) == 0
iterate(d::Dict, state = all_positions(d)) = next_item(entry_at, d, state)
all_positions(d::Dict) = (max(first_entry(d), d.earliest), length(d.hashes))
@inline function next_item(item_at, d::Dict, (from, stop)::Tuple{Int,Int})
    i = next_entry(d, from)
    0 < i <= stop ? (item_at(d, i), (i + 1, stop)) : nothing
end
getindex(d::Dict, key) = (i = find_entry(d, key); i == 0 ? throw(KeyError(key)) : d.vals[i])
getindex(d::AbstractDict, key) = get(() -> throw(KeyError(key)), d, key)
getindex(d::AbstractDict, a, b, others...) = d[(a, b, others...)]
get(d::Dict, key, default) = (i = find_entry(d, key); i == 0 ? default : d.vals[i])
function get(default::Callable, d::AbstractDict, key)
    found = get(d, key, no_init)
    found === no_init ? default() : found
end
"`getkey(d, key, default)` is the key of `d` that equals `key`, or else `default`."
getkey(d::Dict, key, default) = (i = find_entry(d, key); i == 0 ? default : d.keys[i])
"`haskey(collection, key)` tells whether a dictionary or a named tuple has that key."
haskey(d::AbstractDict, key) = get(d, key, no_init) !== no_init
haskey(d::Dict, key) = find_entry(d, key) != 0
in(entry::Pair, d::AbstractDict) = haskey(d, entry.first) && d[entry.first] == entry.second
in(x, ::AbstractDict) = error("a dictionary holds pairs; use haskey(d, key) or `x in values(d)`")

function setindex!(d::Dict{K,V}, x, given) where {K,V}
    key, value = convert(K, given), convert(V, x)
    isequal(key, given) || throw(ArgumentError(string(repr(given), " is not a key of type ", K)))
    code = key_hash(key)
    slot = find_slot(d, key, code)
    if d.slots[slot] == 0 && isempty(d.holes)
        push!(d.keys, key)
        push!(d.vals, value)
        d.slots[slot] = length(push!(d.hashes, code))
        return 2 * length(d) > length(d.slots) ? refill_slots!(d, 4 * length(d.slots)) : d
    end
    i = d.slots[slot] != 0 ? d.slots[slot] : pop!(d.holes)
    d.slots[slot], d.keys[i], d.vals[i], d.hashes[i] = i, key, value, code
    d.earliest = min(d.earliest, i)
    d
end
setindex!(d::Dict, x, a, b, others...) = setindex!(d, x, (a, b, others...))
push!(d::AbstractDict, entry::Pair) = setindex!(d, entry.second, entry.first)

"""
`get!(d, key, default)` is `d[key]`, which is first set to `default` if need be. `get!(f, d, key)`
calls `f` for it.
"""
get!(d::AbstractDict, key, default) = get!(Returns(default), d, key)
function get!(default::Callable, d::Dict, key)
    i = find_entry(d, key)
    i == 0 || return d.vals[i]
    d[key] = value = convert(valtype(d), default())
    value
end
function get!(default::Callable, d::AbstractDict, key)
    haskey(d, key) || (d[key] = default())
    d[key]
end

"`delete!(collection, key)` removes a key from a dictionary or a set, if it is there."
delete!(d::Dict, key) = (i = find_entry(d, key); i == 0 ? d : delete_entry!(d, i))

function delete_entry!(d::Dict, i::Int)
    slot = probe(==(i), d, d.hashes[i])
    d.slots[slot], d.hashes[i] = 0, -1
    push!(d.holes, i)
    release!(d.keys, i)
    release!(d.vals, i)
    close_gap!(d, slot)
end

# Lets the collector have what an element refers to.
release!(v::Vector{T}, i::Int) where {T} =
    isbitstype(T) || array_copy!(v, i, new_array(T, (1,)), 1, 1)

# The entries that were probed past an emptied slot go back in, so that they can be found.
function close_gap!(d::Dict, slot::Int)
    while (slot = next_slot(d, slot); d.slots[slot] != 0)
        position, d.slots[slot] = d.slots[slot], 0
        enter_position!(d, position)
    end
    d
end

function pop!(d::Dict)
    isempty(d) && throw(ArgumentError("cannot take an entry from an empty dictionary"))
    i = first_entry(d)
    entry = entry_at(d, i)
    delete_entry!(d, i)
    entry
end
pop!(d::Dict, key) = (value = d[key]; delete!(d, key); value)
pop!(d::Dict, key, default) = haskey(d, key) ? pop!(d, key) : default
function empty!(d::Dict)
    tuple_map(empty!, (d.keys, d.vals, d.hashes, d.holes))
    d.earliest = 1
    refill_slots!(d, 8)
end
empty(d::AbstractDict, V::Type = valtype(d)) = Dict{keytype(d),V}()
empty(::AbstractDict, K::Type, V::Type) = Dict{K,V}()
copy(d::Dict) = new_struct(typeof(d), copy(d.slots), copy(d.keys), copy(d.vals), copy(d.hashes),
                           copy(d.holes), d.earliest)
pairs(d::AbstractDict) = d
filter(keep, d::AbstractDict) = Dict{keytype(d),valtype(d)}(Filter(keep, d))
function filter!(keep, d::Dict)
    foreach(i -> keep(entry_at(d, i)) || delete_entry!(d, i), entry_positions(d))
    d
end
filter!(keep, d::AbstractDict) = foldl(delete!, map(first, collect(Filter(!keep, d))); init = d)
map(f, ::Union{AbstractDict,AbstractSet}) =
    error("`map` takes no dictionary or set; use a comprehension")

==(a::AbstractDict, b::AbstractDict) = length(a) == length(b) && all(in(b), a)
isequal(a::AbstractDict, b::AbstractDict) =
    length(a) == length(b) && all(entry -> isequal(get(b, entry.first, no_init), entry.second), a)

"`merge!(d, others...)` adds the entries of the others to the dictionary `d`."
function merge!(d::AbstractDict, others...)
    for entries in others, (key, value) in entries
        d[key] = value
    end
    d
end
function merge!(d::Dict, other::Dict)
    for i in entry_positions(other)
        d[other.keys[i]] = other.vals[i]
    end
    d
end
function empty_for_merging(all::Tuple)
    Dict{mapreduce(keytype, promote_type, all),mapreduce(valtype, promote_type, all)}()
end
merge(d::AbstractDict, others::AbstractDict...) =
    merge!(empty_for_merging((d, others...)), d, others...)

"""
`mergewith(combine, dictionaries...)` is `merge`, with `combine` applied to the values of a shared
key.
"""
mergewith(combine, d::AbstractDict, others::AbstractDict...) =
    mergewith!(combine, empty_for_merging((d, others...)), d, others...)
mergewith(combine) = (all...) -> mergewith(combine, all...)
merge(combine::Callable, d::AbstractDict, others::AbstractDict...) =
    mergewith(combine, d, others...)

"`mergewith!(combine, d, others...)` is `mergewith` into `d`."
function mergewith!(combine, d::AbstractDict, others::AbstractDict...)
    for entries in others, (key, value) in entries
        d[key] = haskey(d, key) ? combine(d[key], value) : value
    end
    d
end
mergewith!(combine) = (all...) -> mergewith!(combine, all...)
merge!(combine::Callable, d::AbstractDict, others::AbstractDict...) =
    mergewith!(combine, d, others...)

struct KeySet{K,T<:AbstractDict{K}} <: AbstractSet{K}
    dict::T
end
struct ValueIterator{T<:AbstractDict}
    dict::T
end
keys(d::AbstractDict{K}) where {K} = KeySet{K,typeof(d)}(d)
values(d::AbstractDict) = ValueIterator(d)
length(side::Union{KeySet,ValueIterator}) = length(side.dict)
eltype(::Type{ValueIterator{T}}) where {T} = valtype(T)
function map!(f, side::ValueIterator{<:Dict})
    foreach(i -> side.dict.vals[i] = f(side.dict.vals[i]), entry_positions(side.dict))
    side
end
in(key, all_keys::KeySet) = haskey(all_keys.dict, key)
iterate(side::KeySet{K,Dict{K,V}}, state = all_positions(side.dict)) where {K,V} =
    next_item((d, i) -> d.keys[i], side.dict, state)
iterate(side::ValueIterator{<:Dict}, state = all_positions(side.dict)) =
    next_item((d, i) -> d.vals[i], side.dict, state)
function iterate(side::Union{KeySet,ValueIterator}, state...)
    next = iterate(side.dict, state...)
    next === nothing ? nothing : (side isa KeySet ? next[1].first : next[1].second, next[2])
end
