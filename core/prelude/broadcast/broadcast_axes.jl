# The axes of a broadcast. The driver checks sizes, and these do the rest for axes that are not
# `OneTo`. Packages extend them under these names.

@inline has_plain_axes(bc::Broadcasted) = broadcast_is_dense(typeof(bc)) || all_have_plain_axes(bc.args)

"The axes that the operands stretch to."
@inline function combine_axes(operands...)
    loop = library_loop(tuple, operands...)
    has_plain_axes(loop) ? plain_axes(loop) : broadcast_shape(tuple_map(axes, operands)...)
end
@inline plain_axes(bc::Broadcasted) =
    tuple_map(OneTo, broadcast_size(bc)::NTuple{broadcast_rank(typeof(bc)),Int})

"`broadcast_shape(shapes...)` is the size, or the axes, that those of several arrays stretch to."
broadcast_shape(shape::Tuple, others::Tuple...) = tuple_fold(_bcs, shape, others)
function _bcs(a::Tuple, b::Tuple)
    tuple_map(index_tuple(max(nfields(a), nfields(b)))) do d
        d > nfields(a) ? b[d] : d > nfields(b) ? a[d] : _bcs1(a[d], b[d])
    end
end

function _bcs1(a, b)
    _bcsm(b, a) && return b isa Integer && !(a isa Integer) ? axistype(OneTo(b), a) : axistype(b, a)
    _bcsm(a, b) || throw(DimensionMismatch(string("axes ", a, " and ", b, " do not stretch to one")))
    a isa Integer && !(b isa Integer) ? axistype(OneTo(a), b) : axistype(a, b)
end

# Whether an operand with the axis or length `own` can be stretched to `wanted`.
function _bcsm(wanted, own)
    as_length(own) == 1 || as_length(own) == as_length(wanted) &&
        (as_length(own) == 0 || first(as_axis(own)) == first(as_axis(wanted)))
end

# The axis `a`, in a type that does not depend on which of the two was chosen.
axistype(a, b) = a isa Integer || typeof(a) === typeof(b) ? a :
    a isa OneTo && b isa OneTo ? OneTo(Int(length(a))) : Int(first(a)):Int(last(a))

function check_broadcast_shape(shape::Tuple, own::Tuple = ())
    fits = tuple_map(d -> _bcsm(d <= nfields(shape) ? shape[d] : 1, own[d]), index_tuple(nfields(own)))
    all_true(fits) || throwdm(shape, own)
    nothing
end
check_broadcast_axes(shape::Tuple, operands...) =
    tuple_fold((_, operand) -> check_broadcast_shape(shape, axes(operand)), nothing, operands)
throwdm(wanted, own) = throw(DimensionMismatch(
    string("axes ", inds2string(own), " cannot be stretched to the destination's, ", inds2string(wanted))))

# What a package's own `copyto!` uses to read a broadcast's elements in a loop.

# An operand with, for each dimension, whether it follows the loop, and its index if it does not.
struct Extruded{T,K,D}
    x::T
    keeps::K
    defaults::D
end
axes(e::Extruded) = axes(e.x)
ndims(::Type{<:Extruded{T}}) where {T} = ndims(T)
has_plain_axes(e::Extruded) = has_plain_axes(e.x)
operand_element(e::Extruded, I::Int...) = operand_element(e.x, I...)
element_at(e::Extruded, indices::Tuple) = e.x[newindex(CartesianIndex(indices), e.keeps, e.defaults)]

extrude(x) = x
extrude(A::AbstractArray) = Extruded(A, newindexer(A)...)
newindexer(A) = (tuple_map(axis -> length(axis) != 1, axes(A)), tuple_map(first, axes(A)))

newindex(A, index::Union{Integer,CartesianIndex}) = newindex(index, newindexer(A)...)
function newindex(index::Union{Integer,CartesianIndex}, keeps::Tuple, defaults::Tuple)
    I = spread(index)
    own = tuple_map(d -> keeps[d] && d <= nfields(I) ? I[d] : defaults[d], index_tuple(nfields(keeps)))
    nfields(own) == 1 ? own[1] : CartesianIndex(own)
end

broadcast_unalias(destination, x) = destination === nothing || destination === x ? x : unalias(destination, x)
preprocess(destination, x) = extrude(broadcast_unalias(destination, x))
preprocess(destination, bc::Broadcasted) = with_operands(bc, preprocess_args(destination, bc.args))
preprocess_args(destination, operands::Tuple) = tuple_map(x -> preprocess(destination, x), operands)

_broadcast_getindex(x, index::Union{Integer,CartesianIndex}) = element_at(x, spread(index))
isflat(bc::Broadcasted) = !any_true(tuple_map(x -> x isa Broadcasted, bc.args))

const DefaultVectorStyle = DefaultArrayStyle{1}
const DefaultMatrixStyle = DefaultArrayStyle{2}
const AbstractArrayOrBroadcasted = Union{AbstractArray,Broadcasted}
