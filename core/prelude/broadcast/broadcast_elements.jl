# One element of a broadcast at a time: indexing and iterating a `Broadcasted`, and what the driver
# calls for operands that are not strided arrays.

# An operand's element, with a valid position for each of its dimensions.
operand_element(x::Union{Number,AbstractChar}) = x
operand_element(x::Ref) = x[]
operand_element(t::Tuple, index::Int) = getfield(t, index)
operand_element(A::AbstractArray, indices::Int...) = unchecked_getindex(A, indices...)
operand_element(x, indices::Int...) = element_at_position(x, indices...)

# The element at `indices` of the whole expression, to which `x` stretches.
element_at(x::Union{Number,AbstractChar,Ref}, indices::Tuple) = operand_element(x)
element_at(t::Tuple, indices::Tuple) = t[nfields(t) == 1 ? 1 : indices[1]]

function element_at(x, indices::Tuple)
    shape = axes(x)
    stretched(d) = length(shape[d]) == 1 ? first(shape[d]) : indices[d]
    x[tuple_map(stretched, index_tuple(nfields(shape)))...]
end

function element_at(bc::Broadcasted, indices::Tuple)
    bc.f === andand && return element_at(bc.args[1], indices) && element_at(bc.args[2], indices)
    bc.f === oror && return element_at(bc.args[1], indices) || element_at(bc.args[2], indices)
    bc.f(tuple_map(operand -> element_at(operand, indices), bc.args)...)
end

function getindex(bc::Broadcasted, given::Union{Integer,CartesianIndex}...)
    indices = spread_all(given)
    shape = CartesianIndices(axes(bc))
    checkbounds(Bool, shape, indices...) || throw(BoundsError(bc, indices))
    element_at(bc, Tuple(shape[indices...]))
end

eachindex(bc::Broadcasted) = ndims(bc) == 1 || is_linear(bc) ? linear_axis(bc) : CartesianIndices(axes(bc))
eachindex(style::IndexStyle, bc::Broadcasted) = style isa IndexLinear ? linear_axis(bc) : CartesianIndices(axes(bc))
keys(bc::Broadcasted) = eachindex(bc)
IndexStyle(bc::Broadcasted) = IndexStyle(typeof(bc))
IndexStyle(::Type{B}) where {B<:Broadcasted{<:Any}} =
    B <: Broadcasted{<:Any,<:Tuple{Any}} ? IndexLinear() : IndexCartesian()
IteratorSize(::Type{B}) where {A,B<:Broadcasted{<:Any,A}} =
    HasShape{A <: Tuple ? fieldcount(A) : broadcast_rank(B)}()

function iterate(bc::Broadcasted, (shape, position)=(CartesianIndices(axes(bc)), 1))
    position > length(shape) && return nothing
    element_at(bc, Tuple(unchecked_getindex(shape, position))), (shape, position + 1)
end

collect(bc::Broadcasted) = [element_at(bc, Tuple(index)) for index in CartesianIndices(axes(bc))]

# The function of a flattened broadcast: `f` of what each part makes from its share of the operands.
struct Flattened{F,Parts} <: Function
    f::F
    parts::Parts
end

struct Pick{K} <: Function end

(flat::Flattened)(operands...) = flat.f(tuple_map(part -> part(operands...), flat.parts)...)
(::Pick{K})(operands...) where {K} = operands[K]

# `state` is the parts so far and the operands so far.
add_part((parts, operands), x) = ((parts..., Pick{nfields(operands) + 1}()), (operands..., x))

function add_part((parts, operands), bc::Broadcasted)
    inner, all_operands = tuple_fold(add_part, ((), operands), bc.args)
    ((parts..., Flattened{dispatch_type(bc.f),typeof(inner)}(bc.f, inner)), all_operands)
end

cat_nested(bc::Broadcasted) = add_part(((), ()), bc)[2]

"The same broadcast as one function of operands of which none is a `Broadcasted`."
function flatten(bc::Broadcasted)
    tuple_fold((found, x) -> found || x isa Broadcasted, false, bc.args) || return bc
    parts, operands = add_part(((), ()), bc)
    with_parts(bc.style, parts[1], operands, bc.axes, nothing)
end

function show(io::IO, bc::Broadcasted)
    print(io, "Base.Broadcast.Broadcasted")
    bc.axes === nothing || print(io, "{", typeof(bc.style), "}")
    print(io, "(")
    show(io, bc.f)
    print(io, ", ")
    show(io, bc.args)
    print(io, ")")
end

# A value as an error's note shows it.
function brief_text(x)
    x isa AbstractArray && length(x) > 6 && return summary(x)
    text = repr(x)
    length(text) > 60 ? string(first(text, 59), "…") : text
end
brief_text(g::WithKeywords) = brief_text(g.f)

# The driver's copy of an operand that overlaps the destination.
dense_copy(A::BitArray) = copy(A)
dense_copy(A::AbstractArray{T,N}) where {T,N} = array_new(Array{T,N}, size(A)) .= rebased(A)

# An element as an array of `T` holds it.
@inline stored_element(::Type{T}, x) where {T} = x isa T ? x : convert(T, x)::T
