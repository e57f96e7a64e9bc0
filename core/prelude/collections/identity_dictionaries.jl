# Dictionaries whose keys are compared with `===`.

export IdDict

# A struct with no methods of its own is hashed and compared by the identity of its fields.
struct Identity
    key::Any
end

"`IdDict(key => value...)` is a dictionary whose keys are the same only if they are `===`."
mutable struct IdDict{K,V} <: AbstractDict{K,V}
    entries::Dict{Identity,V}
    IdDict{K,V}() where {K,V} = new{K,V}(Dict{Identity,V}())
end
IdDict{K,V}(entries::Pair...) where {K,V} = merge!(IdDict{K,V}(), entries)
IdDict{K,V}(entries) where {K,V} = merge!(IdDict{K,V}(), entries)
IdDict(entries::Pair...) = IdDict(entries)
IdDict(d::AbstractDict{K,V}) where {K,V} = IdDict{K,V}(d)
function IdDict(entries)
    gathered = collect(Any, entries)
    shared(types) = length(types) == 1 ? only(types) : Any
    K, V = (shared(unique(typeof(entry[part]) for entry in gathered)) for part in 1:2)
    IdDict{K,V}(gathered)
end

length(d::IdDict) = length(d.entries)
get(d::IdDict, key, default) = get(d.entries, Identity(key), default)
function setindex!(d::IdDict{K}, value, key) where {K}
    key isa K || throw(TypeError(:IdDict, "the key", K, key))
    d.entries[Identity(key)] = value
    d
end
function iterate(d::IdDict{K,V}, state...) where {K,V}
    next = iterate(d.entries, state...)
    next === nothing ? nothing : (Pair{K,V}(next[1].first.key, next[1].second), next[2])
end
delete!(d::IdDict, key) = (delete!(d.entries, Identity(key)); d)
pop!(d::IdDict, key) = (value = d[key]; delete!(d, key); value)
pop!(d::IdDict, key, default) = pop!(d.entries, Identity(key), default)
empty!(d::IdDict) = (empty!(d.entries); d)
empty(d::IdDict, V::Type = valtype(d)) = IdDict{keytype(d),V}()
copy(d::IdDict) = typeof(d)(d)
filter(keep, d::IdDict) = typeof(d)(Filter(keep, d))
