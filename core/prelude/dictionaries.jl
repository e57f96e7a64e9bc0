# Dictionaries. A Dict keeps its entries packed in two vectors, and finds them through a table of
# their positions with linear probing. The table is at most half full.

export AbstractDict, Dict, haskey, get!, getkey, delete!, keytype, valtype, merge!, mergewith,
    mergewith!

"The supertype of collections that map keys of type `K` to values of type `V`."
abstract type AbstractDict{K,V} end

"`Dict(key => value...)` is a hash table. The order of its entries is not defined."
mutable struct Dict{K,V} <: AbstractDict{K,V}
    slots::Vector{Int} # a position in `keys` and `vals`, or 0; the length is a power of two
    keys::Vector{K}
    vals::Vector{V}
    Dict{K,V}() where {K,V} = new{K,V}(zeros(Int, 8), K[], V[])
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

home_slot(d::Dict, key) = (hash(key) % Int) & (length(d.slots) - 1) + 1
next_slot(d::Dict, slot::Int) = slot & (length(d.slots) - 1) + 1

# The slot that holds `key`, or the empty one where it would go.
function find_slot(d::Dict, key)
    slot = home_slot(d, key)
    while d.slots[slot] != 0 && !isequal(d.keys[d.slots[slot]], key)
        slot = next_slot(d, slot)
    end
    slot
end
find_entry(d::Dict, key) = d.slots[find_slot(d, key)]

function rehash!(d::Dict, slot_count::Int = length(d.slots))
    d.slots = zeros(Int, slot_count)
    for position in 1:length(d.keys)
        d.slots[find_slot(d, d.keys[position])] = position
    end
    d
end

length(d::Dict) = length(d.keys)
iterate(d::Dict{K,V}, i = 1) where {K,V} =
    i > length(d) ? nothing : (Pair{K,V}(d.keys[i], d.vals[i]), i + 1)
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
in(entry::Pair, d::AbstractDict) = haskey(d, entry.first) && d[entry.first] == entry.second
in(x, ::AbstractDict) = error("a dictionary holds pairs; use haskey(d, key) or `x in values(d)`")

function setindex!(d::Dict{K,V}, x, given) where {K,V}
    key, value = convert(K, given), convert(V, x)
    isequal(key, given) || throw(ArgumentError(string(repr(given), " is not a key of type ", K)))
    slot = find_slot(d, key)
    if d.slots[slot] != 0
        d.keys[d.slots[slot]], d.vals[d.slots[slot]] = key, value
        return d
    end
    push!(d.keys, key)
    push!(d.vals, value)
    d.slots[slot] = length(d.keys)
    2 * length(d.keys) > length(d.slots) ? rehash!(d, 4 * length(d.slots)) : d
end
setindex!(d::Dict, x, a, b, others...) = setindex!(d, x, (a, b, others...))
push!(d::AbstractDict, entry::Pair) = setindex!(d, entry.second, entry.first)

"""
`get!(d, key, default)` is `d[key]`, which is first set to `default` if need be. `get!(f, d, key)`
calls `f` for it.
"""
get!(d::AbstractDict, key, default) = get!(Returns(default), d, key)
function get!(default::Callable, d::AbstractDict, key)
    haskey(d, key) || (d[key] = default())
    d[key]
end

"`delete!(collection, key)` removes a key from a dictionary or a set, if it is there."
function delete!(d::Dict, key)
    slot = find_slot(d, key)
    position = d.slots[slot]
    position == 0 && return d
    d.slots[find_slot(d, d.keys[end])] = position
    d.keys[position], d.vals[position] = d.keys[end], d.vals[end]
    pop!(d.keys)
    pop!(d.vals)
    d.slots[slot] = 0
    close_gap!(d, slot)
end

# The entries that were probed past an emptied slot go back in, so that they can be found.
function close_gap!(d::Dict, slot::Int)
    while (slot = next_slot(d, slot); d.slots[slot] != 0)
        position, d.slots[slot] = d.slots[slot], 0
        d.slots[find_slot(d, d.keys[position])] = position
    end
    d
end

function pop!(d::Dict)
    isempty(d) && throw(ArgumentError("cannot take an entry from an empty dictionary"))
    entry = eltype(d)(d.keys[end], d.vals[end])
    delete!(d, entry.first)
    entry
end
pop!(d::Dict, key) = (value = d[key]; delete!(d, key); value)
pop!(d::Dict, key, default) = haskey(d, key) ? pop!(d, key) : default
empty!(d::Dict) = (empty!(d.keys); empty!(d.vals); rehash!(d, 8))
empty(d::AbstractDict, V::Type = valtype(d)) = Dict{keytype(d),V}()
empty(::AbstractDict, K::Type, V::Type) = Dict{K,V}()
copy(d::Dict) = typeof(d)(d)
pairs(d::AbstractDict) = d
filter(keep, d::AbstractDict) = Dict{keytype(d),valtype(d)}(Filter(keep, d))
filter!(keep, d::Dict) = (kept = filter(keep, d); merge!(empty!(d), kept))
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
map!(f, side::ValueIterator{<:Dict}) = (map!(f, side.dict.vals); side)
in(key, all_keys::KeySet) = haskey(all_keys.dict, key)
function iterate(side::Union{KeySet,ValueIterator}, state...)
    next = iterate(side.dict, state...)
    next === nothing ? nothing : (side isa KeySet ? next[1].first : next[1].second, next[2])
end
