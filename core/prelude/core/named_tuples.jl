# Named tuples, which also carry keyword arguments.

export merge, pairs

named_tuple(::Val{names}, items::Tuple) where {names} =
    new_struct(NamedTuple{names,typeof(items)}, items...)

# Whether the declared types of the fields are those of their values.
is_exact(::NamedTuple{names,T}) where {names,T} = isconcretetype(T)

# Each name with its value and its declared type, from the named tuple that `source` gives for it.
@inline function picked(source, ::Val{names}) where {names}
    types = tuple_map(name -> fieldtype(typeof(source(name)), name), names)
    new_struct(NamedTuple{names,Tuple{types...}},
               tuple_map(name -> getfield(source(name), name), names)...)
end

function (::Type{T})(items = ()) where {T<:NamedTuple}
    T === NamedTuple && return merge(named_tuple(Val(()), ()), items)
    names = names_of(T)
    items isa NamedTuple && !(T isa DataType) && !is_exact(items) &&
        return picked(_ -> items, Val(names))
    chosen = items isa NamedTuple ? tuple_map(name -> getfield(items, name), names) : (items...,)
    nfields(chosen) == nfields(names) ||
        throw(ArgumentError(string(T, " takes ", nfields(names), " values")))
    T isa DataType ? new_struct(T, convert(type_parameters(T)[2], chosen)...) :
        named_tuple(Val(names), chosen)
end
names_of(::Type{<:NamedTuple{names}}) where {names} = names
fieldnames(T::Type{<:NamedTuple}) = names_of(T)
function convert_other(::Type{T}, nt::NamedTuple) where {T<:NamedTuple}
    names_of(T) === keys(nt) ? T(nt) : throw(MethodError(convert, (T, nt)))
end

keys(::NamedTuple{names}) where {names} = names
values(nt::NamedTuple) = tuple_map(i -> getfield(nt, i), index_tuple(nfields(nt)))
length(nt::NamedTuple) = nfields(nt)
isempty(nt::NamedTuple) = nfields(nt) == 0
firstindex(::NamedTuple) = 1
lastindex(nt::NamedTuple) = nfields(nt)
eltype(::Type{NamedTuple{names,T}}) where {names,T} = eltype(T)
iterate(nt::NamedTuple, i = 1) = i > nfields(nt) ? nothing : (getfield(nt, i), i + 1)
indexed_iterate(nt::NamedTuple, i::Int, state = 1) = (getfield(nt, i), i + 1)
getindex(nt::NamedTuple, key::Union{Int,Symbol}) = getfield(nt, key)
getindex(nt::NamedTuple, names::Union{Tuple{Vararg{Symbol}},AbstractVector{Symbol}}) =
    NamedTuple{(names...,)}(nt)
getindex(nt::NamedTuple, ::Colon) = nt
haskey(nt::NamedTuple, name::Symbol) = has_name(keys(nt), name)
haskey(nt::NamedTuple, i::Integer) = 1 <= i <= nfields(nt)
get(nt::NamedTuple, key::Union{Int,Symbol}, default) = haskey(nt, key) ? getfield(nt, key) : default
setindex(nt::NamedTuple, x, name::Symbol) = merge(nt, named_tuple(Val((name,)), (x,)))
tail(nt::NamedTuple) = nt[tail(keys(nt))]
front(nt::NamedTuple) = nt[front(keys(nt))]
rest(nt::NamedTuple, i::Int = 1) = nt[rest(keys(nt), i)]
reverse(nt::NamedTuple) = nt[reverse(keys(nt))]
filter(keep, nt::NamedTuple) = nt[filter(name -> keep(nt[name]), keys(nt))]
empty(::NamedTuple) = (;)
structdiff(a::NamedTuple, b::Union{NamedTuple{names},Type{NamedTuple{names}}}) where {names} =
    without_keys(a, Val(names))
delete(nt::NamedTuple, name::Symbol) = without_keys(nt, Val((name,)))
has_name(names, name) = tuple_fold((found, other) -> found | (other === name), false, names)

==(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && values(a) == values(b)
isequal(a::NamedTuple, b::NamedTuple) = keys(a) === keys(b) && isequal(values(a), values(b))
isless(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = isless(values(a), values(b))
<(a::NamedTuple{names}, b::NamedTuple{names}) where {names} = values(a) < values(b)

function map(f, nt::NamedTuple, others::NamedTuple...)
    all_true(tuple_map(other -> keys(other) === keys(nt), others)) ||
        throw(ArgumentError("named tuples are mapped together only if their names agree"))
    named_tuple(Val(keys(nt)), tuple_map(f, values(nt), tuple_map(values, others)...))
end

"`merge(a, b...)` joins named tuples or dictionaries. For a key in several, the last value wins."
function merge(a::NamedTuple, b::NamedTuple)
    isempty(a) && return b
    isempty(b) && return a
    names = (keys(a)..., filter(name -> !haskey(a, name), keys(b))...)
    is_exact(a) & is_exact(b) || return picked(name -> haskey(b, name) ? b : a, Val(names))
    named_tuple(Val(names),
                tuple_map(name -> haskey(b, name) ? getfield(b, name) : getfield(a, name), names))
end
merge(a::NamedTuple) = a
merge(a::NamedTuple, b::Pairs{Symbol}) = merge(a, b.data)
merge(a::NamedTuple, b, c, others...) = tuple_fold(merge, a, (b, c, others...))
function merge(a::NamedTuple, entries)
    for (name, value) in entries
        a = merge(a, named_tuple(Val((name::Symbol,)), (value,)))
    end
    a
end

function without_keys(nt::NamedTuple, ::Val{unwanted}) where {unwanted}
    names = filter(name -> !has_name(unwanted, name), keys(nt))
    is_exact(nt) || return picked(_ -> nt, Val(names))
    named_tuple(Val(names), tuple_map(name -> getfield(nt, name), names))
end

# An indexed collection seen as a dictionary, as the keyword arguments of a call are.
struct Pairs{K,V,I,A} <: AbstractDict{K,V}
    data::A
    itr::I
end

"`pairs(collection)` iterates over `key => value`."
pairs(collection) = Generator(Pair, keys(collection), values(collection))
pairs(nt::NamedTuple) = Pairs{Symbol,eltype(values(nt)),Nothing,typeof(nt)}(nt, nothing)
pairs(A::Union{AbstractArray,Tuple}) = indexed_by(A, keys(A))
pairs(::IndexLinear, A::AbstractArray) = indexed_by(A, LinearIndices(A))
pairs(::IndexCartesian, A::AbstractArray) = indexed_by(A, CartesianIndices(A))
indexed_by(A, indices) = Pairs{eltype(indices),eltype(A),typeof(indices),typeof(A)}(A, indices)

keys(entries::Pairs) = entries.itr === nothing ? keys(entries.data) : entries.itr
size(entries::Pairs) = size(entries.itr)
axes(entries::Pairs) = axes(entries.itr)
@inline has_plain_axes(entries::Pairs) = has_plain_axes(entries.itr)
IteratorSize(::Type{<:Pairs{<:Any,<:Any,I}}) where {I} = IteratorSize(I)
setindex!(entries::Pairs, x, key) = (entries.data[key] = x; entries)
values(entries::Pairs) = entries.data
length(entries::Pairs) = length(entries.data)
getindex(entries::Pairs, key) = entries.data[key]
get(entries::Pairs, key, default) = get(entries.data, key, default)
function iterate(entries::Pairs{K,V}, state...) where {K,V}
    next = iterate(keys(entries), state...)
    next === nothing ? nothing : (Pair{K,V}(next[1], entries.data[next[1]]), next[2])
end
