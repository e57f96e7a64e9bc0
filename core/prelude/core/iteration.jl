# The iteration protocol, and generators.

export iterate, isempty, first, last, only, foreach

"`iterate(items[, state])` is `(item, next_state)`, or `nothing` at the end. `for` loops call it."
iterate

abstract type IteratorSize end
struct SizeUnknown <: IteratorSize end
struct HasLength <: IteratorSize end
struct HasShape{N} <: IteratorSize end
struct IsInfinite <: IteratorSize end
IteratorSize(items) = IteratorSize(typeof(items))
IteratorSize(::Type) = HasLength()
IteratorSize(::Type{<:AbstractArray{<:Any,N}}) where {N} = HasShape{N}()
IteratorSize(::Type{<:Union{Number,Ref,AbstractChar}}) = HasShape{0}()
has_length(items) = IteratorSize(items) isa Union{HasLength,HasShape}
const haslength = has_length
iterated_size(items) = IteratorSize(items) isa HasShape ? size(items) : (length(items),)
# The size, or else axes that a size cannot tell.
@inline iterated_shape(items) =
    IteratorSize(items) isa HasShape && !has_plain_axes(items) ? axes(items) : as_size(iterated_size(items))

# With `EltypeUnknown`, `collect` finds the element type from the items.
abstract type IteratorEltype end
struct HasEltype <: IteratorEltype end
struct EltypeUnknown <: IteratorEltype end
IteratorEltype(items) = IteratorEltype(typeof(items))
IteratorEltype(::Type) = HasEltype()
joint_eltype_trait(types::Tuple) =
    all_true(tuple_map(T -> IteratorEltype(T) isa HasEltype, types)) ? HasEltype() : EltypeUnknown()

# The type of the items as far as inference can tell, for a result that has none to look at.
inferred_eltype(items) = eltype(items)

"`isempty(items)` tells whether a collection has no items."
isempty(items) = (done = isdone(items); done === missing ? iterate(items) === nothing : done)

# Whether an iterator that reading uses up has ended. For any other this is `missing`.
isdone(items, state...) = missing
isiterable(T) = hasmethod(iterate, Tuple{T})

"`first(items)` is the first item, and `first(items, n)` the first `n`."
function first(items)
    next = iterate(items)
    next === nothing ? throw(ArgumentError("an empty collection has no first item")) : next[1]
end
first(A::AbstractArray) = A[firstindex(A)]
first(items, count::Integer) = collect(take(items, count))
first(v::AbstractVector, count::Integer) = v[begin:begin+min(checked_count(count), length(v))-1]
"`last(items)` is the last item, and `last(items, n)` the last `n`."
last(items) = items[end]
last(x::Number) = x
last(items, count::Integer) = reverse!(first(lazy_reverse(items), count))
last(v::AbstractVector, count::Integer) = v[end-min(checked_count(count), length(v))+1:end]
checked_count(count) =
    count >= 0 ? Int(count) : throw(ArgumentError(string("cannot take ", count, " items")))

"`only(items)` is the one item of a collection, and an error if there are none or several."
function only(items)
    next = iterate(items)
    next !== nothing && iterate(items, next[2]) === nothing ||
        throw(ArgumentError("the collection must hold exactly one item"))
    next[1]
end

"`foreach(f, collections...)` calls `f` on each item, and keeps no results."
function foreach(f, items)
    for item in items
        f(item)
    end
end
foreach(f, a, b, others...) = foreach(splat(f), zip(a, b, others...))

struct Generator{I,F}
    f::F
    iter::I
    Generator(f, iter) = new{typeof(iter),dispatch_type(f)}(f, iter)
end
Generator(f, a, b, others...) = Generator(splat(f), zip(a, b, others...))
function iterate(g::Generator, state...)
    next = iterate(g.iter, state...)
    next === nothing ? nothing : (g.f(next[1]), next[2])
end
isempty(g::Generator) = isempty(g.iter)
isdone(g::Generator, state...) = isdone(g.iter, state...)
length(g::Generator) = length(g.iter)
size(g::Generator) = size(g.iter)
axes(g::Generator) = axes(g.iter)
@inline has_plain_axes(g::Generator) = has_plain_axes(g.iter)
ndims(g::Generator) = ndims(g.iter)
keys(g::Generator) = keys(g.iter)
last(g::Generator) = g.f(last(g.iter))
IteratorSize(::Type{<:Generator{I}}) where {I} = IteratorSize(I)
IteratorEltype(::Type{<:Generator}) = EltypeUnknown()
inferred_eltype(g::Generator) = return_type(g.f, inferred_eltype(g.iter))
