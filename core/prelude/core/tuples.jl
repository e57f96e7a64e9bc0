# Tuples and pairs, and what destructuring and splatting call.

export ntuple, Pair, =>

length(t::Tuple) = nfields(t)
isempty(t::Tuple) = eq_int(nfields(t), 0)
size(t::Tuple, dimension::Integer) =
    dimension == 1 ? nfields(t) : throw(ArgumentError("a tuple has one dimension"))
empty(::Tuple) = ()
axes(t::Tuple) = (OneTo(nfields(t)),)
keys(t::Tuple) = OneTo(nfields(t))
firstindex(::Tuple) = 1
lastindex(t::Tuple) = nfields(t)
iterate(t::Tuple) = isempty(t) ? nothing : (getfield(t, 1), 2)
iterate(t::Tuple, i::Int) = in_bounds(i, nfields(t)) ? (getfield(t, i), add_int(i, 1)) : nothing

getindex(t::Tuple, i::Int) = getfield(t, i)
getindex(t::Tuple, i::Integer) = getfield(t, Int(i))
getindex(t::Tuple, i::CartesianIndex{1}) = t[i[1]]
getindex(t::Tuple, ::Colon) = t
function getindex(t::Tuple, indices::AbstractVector)
    chosen = to_index(t, indices, (nfields(t),))
    checkindex(Bool, keys(t), chosen) || throw(BoundsError(t, (indices,)))
    chosen isa UnitRange && !isempty(chosen) &&
        return tuple_slice(t, Int(first(chosen)), Int(last(chosen)))
    tuple_map(i -> t[i], (chosen...,))
end
get(t::Tuple, i::Integer, default) = 1 <= i <= nfields(t) ? t[i] : default

first(t::Tuple) =
    isempty(t) ? throw(ArgumentError("an empty tuple has no first item")) : getfield(t, 1)
tail(t::Tuple) =
    isempty(t) ? throw(ArgumentError("an empty tuple has no tail")) : tuple_slice(t, 2, nfields(t))
function front(t::Tuple)
    isempty(t) ? throw(ArgumentError("an empty tuple has no front")) :
        tuple_slice(t, 1, nfields(t) - 1)
end
reverse(t::Tuple) = tuple_map(i -> getfield(t, nfields(t) + 1 - i), index_tuple(nfields(t)))
function setindex(t::Tuple, x, i::Integer)
    t[i]
    tuple_map((old, k) -> k == i ? x : old, t, index_tuple(nfields(t)))
end
filter(keep, t::Tuple) = tuple_fold((kept, x) -> keep(x) ? (kept..., x) : kept, (), t)

"`ntuple(f, n)` is `(f(1), …, f(n))`. With `Val(n)` the length is known to inference."
@inline function ntuple(f, n::Integer)
    n >= 0 || throw(ArgumentError(string("a tuple cannot have length ", n)))
    tuple_map(f, index_tuple(Int(n)))
end
ntuple(f, ::Val{N}) where {N} = ntuple(f, N)

map(f, t::Tuple) = tuple_map(f, t)
function map(f, t::Tuple, others::Tuple...)
    shortest = tuple_fold((n, other) -> min(n, nfields(other)), nfields(t), others)
    tuple_map(f, tuple_slice(t, 1, shortest),
              tuple_map(other -> tuple_slice(other, 1, shortest), others)...)
end

# For flags that are already computed: no branch, and `missing` spreads as it should.
all_true(flags::Tuple) = tuple_fold(&, true, flags)
any_true(flags::Tuple) = tuple_fold(|, false, flags)

==(a::Tuple, b::Tuple) = nfields(a) == nfields(b) && all_true(tuple_map(==, a, b))
isequal(a::Tuple, b::Tuple) = nfields(a) == nfields(b) && all_true(tuple_map(isequal, a, b))
isless(a::Tuple, b::Tuple) = precedes(isless, isequal, a, b)
<(a::Tuple, b::Tuple) = precedes(<, ==, a, b)

# The first items that differ decide, and then the lengths.
function precedes(less, equal, a::Tuple, b::Tuple)
    tuple_fold(nfields(a) < nfields(b), reverse(map(tuple, a, b))) do later, (x, y)
        same = equal(x, y)
        same === missing ? missing : same ? later : less(x, y)
    end
end

function eltype(::Type{T}) where {T<:Tuple}
    T isa DataType && (isconcretetype(T) || T === Tuple{}) || return Any
    tuple_fold(promote_typejoin, Union{}, type_parameters(T))
end
eltype(t::Tuple) = tuple_fold((T, x) -> promote_typejoin(T, typeof(x)), Union{}, t)

function (::Type{T})(items) where {T<:Tuple}
    items isa Tuple || !has_fixed_length(T) ? convert(T, (items...,)) :
        convert(T, leading_items(items, Val(nfields(type_parameters(T)))))
end
has_fixed_length(T) = isconcretetype(T) ||
    !(T isa Union) && all_true(tuple_map(P -> P isa Union{Type,TypeVar}, type_parameters(T)))
function leading_items(items, ::Val{count}) where {count}
    found = items isa AbstractArray ? items : first(items, count)
    length(found) >= count || throw(ArgumentError(string("too few items for a tuple of ", count)))
    ntuple(i -> found[i], count)
end

function convert_other(::Type{T}, t::Tuple) where {T<:Tuple}
    converted = tuple_map((x, i) -> convert_item(T, x, i), t, index_tuple(nfields(t)))
    converted isa T ? converted : throw(MethodError(convert, (T, t)))
end
convert_item(T, x, i) = isconcretetype(T) && i > fieldcount(T) ? x : convert(fieldtype(T, i), x)

indexed_iterate(t::Tuple, i::Int, state = 1) = (getfield(t, i), add_int(i, 1))
function indexed_iterate(items, i::Int, state...)
    next = iterate(items, state...)
    next === nothing ? throw(BoundsError(items, (i,))) : next
end

rest(t::Tuple, i::Int = 1) = tuple_slice(t, i, nfields(t))
rest(items) = items
rest(items, state) = Rest(items, state)
rest(A::AbstractArray, state...) = collect(eltype(A), lazy_rest(A, state...))

# What follows `state`, as all but the last `count` items and those.
function split_rest(items, count::Int, state...)
    left = rest(items, state...)
    leading, final = split_end(has_length(left) ? left : collect(left), Val(count))
    (leading, items isa AbstractString ? join(final) : final)
end

has_fixed_axes(items) = items isa AbstractArray && !has_plain_axes(items) && issingletontype(typeof(axes(items)))
splat_items(items::NamedTuple) = values(items)
function splat_items(items)
    has_fixed_axes(items) && return ntuple(i -> element_at_position(items, i), length(items))
    IteratorSize(items) isa HasLength || return collect(Any, items)
    # That is the default, which a type that has only `iterate` does not live up to.
    passed = Any[]
    for item in items
        push!(passed, item)
    end
    return passed
end

"`Pair(a, b)`, or `a => b`, holds the fields `first` and `second`."
struct Pair{A,B}
    first::A
    second::B
end

"`a => b` makes a `Pair`."
const (=>) = Pair

length(::Pair) = 2
getindex(p::Pair, i::Integer) = getfield(p, Int(i))
lastindex(::Pair) = 2
iterate(p::Pair, i = 1) = i > 2 ? nothing : (getfield(p, i), i + 1)
indexed_iterate(p::Pair, i::Int, state = 1) = (getfield(p, i), i + 1)
eltype(::Type{Pair{A,B}}) where {A,B} = Union{A,B}
first(p::Pair) = p.first
last(p::Pair) = p.second
reverse(p::Pair) = Pair(p.second, p.first)
==(p::Pair, q::Pair) = (p.first == q.first) & (p.second == q.second)
isequal(p::Pair, q::Pair) = isequal(p.first, q.first) & isequal(p.second, q.second)
isless(p::Pair, q::Pair) = isless((p.first, p.second), (q.first, q.second))
convert_other(::Type{Pair{A,B}}, p::Pair) where {A,B} = Pair{A,B}(p.first, p.second)
function promote_rule(::Type{Pair{A,B}}, ::Type{Pair{C,D}}) where {A,B,C,D}
    Pair{promote_type(A, C),promote_type(B, D)}
end
