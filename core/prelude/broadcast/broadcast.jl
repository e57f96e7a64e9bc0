# Dots are ordinary calls: `f.(x, 0)` is `materialize(broadcasted(f, x, 0))`.
#
# `broadcasted` builds a lazy tree. The default `copyto!` hands the whole tree to the driver in
# core/broadcast, which runs it as one loop. The driver reads the fields of `Broadcasted` by position.

export broadcast, broadcast!

"A dotted call that has not run yet: `f` over `args`, some of which may be `Broadcasted` too."
struct Broadcasted{S<:Union{Nothing,BroadcastStyle},Axes,F,Args<:Tuple}
    style::S
    f::F
    args::Args
    axes::Axes
    site::Any # where the call was written, or nothing
end

with_parts(style, f, args::Tuple, axes, site) =
    new_struct(Broadcasted{typeof(style),typeof(axes),dispatch_type(f),typeof(args)}, style, f, args, axes, site)
with_axes(bc::Broadcasted, axes) = rebuilt(bc, bc.style, axes)

# The site's type is not known, so passing it to a method would make the call dynamic.
rebuilt(bc::Broadcasted{S,A,F,Args}, style, axes) where {S,A,F,Args} =
    new_struct(Broadcasted{typeof(style),typeof(axes),F,Args}, style, bc.f, bc.args, axes, bc.site)
with_operands(bc::Broadcasted{S,A,F}, args::Tuple) where {S,A,F} =
    new_struct(Broadcasted{S,A,F,typeof(args)}, bc.style, bc.f, args, bc.axes, bc.site)

# `f.(args...)` as the library gives it to the driver, with no overload consulted.
library_loop(f, args...) = with_parts(nothing, f, args, nothing, nothing)

Broadcasted(f, args::Tuple, axes=nothing) = with_parts(combine_styles(args...), f, args, axes, nothing)
Broadcasted(style::Union{Nothing,BroadcastStyle}, f, args::Tuple, axes=nothing) = with_parts(style, f, args, axes, nothing)
Broadcasted{S}(f, args::Tuple, axes=nothing) where {S} = with_parts(S(), f, args, axes, nothing)
convert(::Type{Broadcasted{S}}, bc::Broadcasted) where {S} = rebuilt(bc, S(), bc.axes)
BroadcastStyle(::Type{<:Broadcasted{S}}) where {S} = S()

"The lazy form of `f.(args...)`. Add a method to take over a dot for your function or type."
@inline function broadcasted(f, args...)
    operands = tuple_map(broadcastable, args)
    broadcasted(combine_styles(operands...), f, operands...)
end
broadcasted(style::BroadcastStyle, f, args...) = with_parts(style, f, args, nothing, nothing)

# The function of `f.(x; k=1)`: the keywords are the same for every element.
struct WithKeywords{F,K} <: Function
    f::F
    keywords::K
end
(g::WithKeywords)(args...) = kwcall(g.keywords, g.f, args...)

function broadcasted_kwsyntax(f, args...; options...)
    keywords = values(options)
    nfields(keywords) == 0 && return broadcasted(f, args...)
    broadcasted(WithKeywords{dispatch_type(f),typeof(keywords)}(f, keywords), args...)
end

# `.&&` and `.||`. A loop skips the right operand as `&&` and `||` do.
andand(left, right) = left && right
oror(left, right) = left || right

"A dotted operator as a value, such as `.+`."
struct BroadcastFunction{F} <: Function
    f::F
end
(dotted::BroadcastFunction)(args...) = materialize(broadcasted(dotted.f, args...))

"`f.(args...)`: `f` of each element, with dimensions of length 1 stretched to fit."
broadcast(f, args...) = materialize(broadcasted(f, args...))

"`destination .= f.(args...)`."
broadcast!(f, destination, args...) = (materialize!(destination, broadcasted(f, args...)); destination)

"The left side of `A[indices...] .= …`: a view, or the element that the indices name."
dotview(A, indices...) = maybeview(A, indices...)

# Shapes

ndims(::Type{B}) where {B<:Broadcasted} = broadcast_rank(B)
ndims(bc::Broadcasted) = bc.axes === nothing ? broadcast_rank(typeof(bc)) : nfields(bc.axes)
size(bc::Broadcasted) = tuple_map(length, axes(bc))
length(bc::Broadcasted) = tuple_fold(*, 1, size(bc))
axes(bc::Broadcasted, dimension::Integer) = dimension <= ndims(bc) ? axes(bc)[dimension] : OneTo(1)

@inline axes(bc::Broadcasted) = _axes(bc, bc.axes)
@inline _axes(bc::Broadcasted, known) =
    known !== nothing ? known : has_plain_axes(bc) ? plain_axes(bc) : combine_axes(bc.args...)
const broadcast_axes = axes

# The driver asks this of an operand that is no dense array.
operand_size(x) = tuple_map(length, axes(x))

# Whether a view's elements still lie in its data, which may be a vector that has shrunk.
function lies_in_data(data::Array, offset::Int, steps::Tuple, extents::Tuple)
    spans = tuple_map((gap, extent) -> max(gap * (extent - 1), 0), steps, extents)
    tuple_fold(+, offset, spans) < array_length(data)
end

"`bc` with its axes computed and checked."
instantiate(x) = x
instantiate(bc::Broadcasted{<:Union{AbstractArrayStyle{0},Style{Tuple}},Nothing}) = bc

@inline function instantiate(bc::Broadcasted)
    bc.axes === nothing && return with_axes(bc, axes(bc))
    bc.axes isa PlainAxes && has_plain_axes(bc) ? broadcast_check(bc, size(bc)) :
        check_broadcast_axes(bc.axes, bc.args...)
    bc
end

# Running

# While a command watches the loops, compiled methods send them all through the driver.
const driver_is_watched = Ref(false)

"Runs a lazy broadcast and gives its result. Anything else is returned as it is."
materialize(x) = x
@inline materialize(bc::Broadcasted) = copy(instantiate(bc))

"Runs a lazy broadcast into `destination`."
@inline materialize!(destination, x) = materialize!(destination, Broadcasted(identity, (x,)))
@inline materialize!(destination, bc::Broadcasted) = materialize!(combine_styles(destination, bc), destination, bc)
@inline materialize!(::BroadcastStyle, destination, bc::Broadcasted) =
    copyto!(destination, instantiate(with_axes(bc, axes(destination))))

similar(bc::Broadcasted, ::Type{T}) where {T} = similar(bc, T, axes(bc))
similar(::Broadcasted{<:Union{DefaultArrayStyle,ArrayConflict}}, ::Type{T}, shape) where {T} =
    shape isa Union{Dims,PlainAxes} ? default_result(T, as_size(shape)) : similar(T === Bool ? BitArray : Array{T}, shape)

default_result(::Type{T}, size) where {T} = array_new(Array{T,nfields(size)}, size)
default_result(::Type{Bool}, size) = new_bits(as_size(size))

copy(bc::Broadcasted{<:AbstractArrayStyle{0}}) = element_at(bc, ())
copy(bc::Broadcasted{Style{Tuple}}) = tuple_map(k -> element_at(bc, (k,)), index_tuple(tuple_length(bc)))
copy(::Broadcasted{<:Union{Nothing,Unknown}}) =
    throw(ArgumentError("the operands' broadcast styles have no rule between them"))

@inline function copy(bc::Broadcasted)
    T = broadcast_eltype(typeof(bc))
    isconcretetype(T) ? copyto!(similar(bc, T), bc) : copy_by_values(bc, T)
end

@inline copyto!(destination::AbstractArray, bc::Broadcasted) = copyto!(destination, convert(Broadcasted{Nothing}, bc))
@inline function copyto!(destination::AbstractArray, bc::Broadcasted{Nothing})
    has_plain_axes(destination) && has_plain_axes(bc) || check_broadcast_axes(axes(destination), bc.args...)
    check_filling(destination, bc)
    broadcast_into!(destination, bc)
    destination
end

# `A .= x` converts a lone value as `fill!` does, even if there is no element to take it.
check_filling(destination, bc) = nothing
@inline function check_filling(destination::AbstractArray{T}, bc::Broadcasted{Nothing,<:Any,typeof(identity),Tuple{S}}) where
        {T,S<:Union{Number,AbstractChar,Ref,AbstractArray{<:Any,0}}}
    always_fits = eltype(S) <: T || S <: MachineReal && T <: AbstractFloat
    always_fits || isempty(destination) && convert(T, element_at(bc.args[1], ()))
    nothing
end

# The result's type follows the values. Only an empty result takes it from inference.
function copy_by_values(bc::Broadcasted, ::Type{T}) where {T}
    values = array_new(Array{T,ndims(bc)}, size(bc))
    broadcast_into!(values, bc)
    call_opaquely(narrowed_result, bc, values)
end

function narrowed_result(bc::Broadcasted, values::Array{T}) where {T}
    Joined = widened_type(isempty(values) ? union_members(T) : distinct_types(values))
    Joined === T && T !== Bool && bc.style isa DefaultArrayStyle && has_plain_axes(bc) && return values
    copyto!(similar(bc, Joined), values)
end

widened_type(members::Tuple) = tuple_fold(promote_typejoin, Union{}, members)

"The element type that inference expects of `f.(args...)`."
combine_eltypes(f, args::Tuple) =
    widened_type(union_members(broadcast_eltype(typeof(with_parts(nothing, f, args, nothing, nothing)))))

# The length of a broadcast over tuples and scalars, which inference folds.
tuple_length(x) = 1
tuple_length(t::Tuple) = nfields(t)

function tuple_length(bc::Broadcasted)
    joined = tuple_fold(stretched_length, 1, tuple_map(tuple_length, bc.args))
    joined < 0 && broadcast_size(bc) # raises, and names the operands
    joined
end

stretched_length(a::Int, b::Int) = select_value(a == 1, b, select_value((b == 1) | (a == b), a, -1))
