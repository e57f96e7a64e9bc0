# Broadcast styles: which operand decides the kind of container that a dotted expression makes.

"The kind of result that an operand asks for. Extend `BroadcastStyle(::Type{<:MyArray})` to choose."
abstract type BroadcastStyle end

"A style that is named after a type. `Style{Tuple}` makes tuples."
struct Style{T} <: BroadcastStyle end

"The styles of arrays with `N` dimensions, or with any number when `N` is `Any`."
abstract type AbstractArrayStyle{N} <: BroadcastStyle end

"A ready-made style for the array type `A`."
struct ArrayStyle{A<:AbstractArray} <: AbstractArrayStyle{Any} end

"The style of scalars and ordinary arrays. Every other array style wins against it."
struct DefaultArrayStyle{N} <: AbstractArrayStyle{N} end

# Two array styles with no rule between them, which make an ordinary array.
struct ArrayConflict <: AbstractArrayStyle{Any} end

# What a rule answers when it has nothing to say.
struct Unknown <: BroadcastStyle end

ArrayConflict(::Val) = ArrayConflict()
DefaultArrayStyle(::Val{N}) where {N} = DefaultArrayStyle{N}()
DefaultArrayStyle{M}(::Val{N}) where {M,N} = DefaultArrayStyle{N}()
ArrayStyle{A}(::Val) where {A} = ArrayStyle{A}()

BroadcastStyle(::Type{T}) where {T} = DefaultArrayStyle{ndims(T)}()
BroadcastStyle(::Type{<:Tuple}) = Style{Tuple}()
BroadcastStyle(::Type{<:Union{Number,AbstractChar,Ref}}) = DefaultArrayStyle{0}()
BroadcastStyle(::Type{<:AbstractArray{T,N}}) where {T,N} = DefaultArrayStyle{N}()

# The rule between two styles. `result_style` asks in both orders, so one order is enough.
BroadcastStyle(left::BroadcastStyle, right::BroadcastStyle) = default_rule(left, right)

default_rule(left, right) = left === right || right isa Unknown ? left : Unknown()
default_rule(left::Style{Tuple}, ::AbstractArrayStyle{0}) = left
default_rule(left::AbstractArrayStyle{N}, ::Style{Tuple}) where {N} = N === 0 ? Unknown() : left

function default_rule(left::AbstractArrayStyle{M}, right::AbstractArrayStyle{N}) where {M,N}
    left === right && return left
    if right isa DefaultArrayStyle
        (M === Any || M === N) && return left
        return left isa DefaultArrayStyle ? DefaultArrayStyle{max(M, N)}() : typeof(left)(Val(max(M, N)))
    end
    is_kin = M !== Any && N !== Any && M != N && type_wrapper(typeof(left)) === type_wrapper(typeof(right))
    is_kin ? typeof(left)(Val(max(M, N))) : Unknown()
end

result_style(style::BroadcastStyle) = style

function result_style(left::BroadcastStyle, right::BroadcastStyle)
    left === right && return left
    forward = BroadcastStyle(left, right)
    backward = BroadcastStyle(right, left)
    if forward isa Unknown && backward isa Unknown
        return left isa AbstractArrayStyle && right isa AbstractArrayStyle ? ArrayConflict() : Unknown()
    end
    forward isa Unknown && return backward
    (backward isa Unknown || forward === backward) && return forward
    error("conflicting broadcast rules: ", typeof(left), " with ", typeof(right), " gives ",
          typeof(forward), " in one order and ", typeof(backward), " in the other")
end

"The style that wins among the operands."
combine_styles() = DefaultArrayStyle{0}()
combine_styles(operand) = result_style(BroadcastStyle(typeof(operand)))
combine_styles(operand, others...) = result_style(combine_styles(operand), combine_styles(others...))
combine_styles(bc::Broadcasted) = bc.style isa BroadcastStyle ? bc.style : DefaultArrayStyle{ndims(bc)}()

"""
What stands for `x` in a dotted expression: something with `axes` and indexing.
Define `broadcastable(x::MyType) = Ref(x)` to make a type act as a scalar.
"""
broadcastable(x) = collect(x)
broadcastable(x::Union{AbstractArray,Number,AbstractChar,Ref,Tuple,Broadcasted}) = x
broadcastable(x::Union{Symbol,AbstractString,Function,Nothing,Missing,Val,Pair,IO}) =
    scalar_cell(x)
broadcastable(x::Union{UndefInitializer,CartesianIndex,RoundingMode}) = scalar_cell(x)
broadcastable(::Type{T}) where {T} = shared_struct(RefValue{Type{T}}, T)
broadcastable(::Union{AbstractDict,NamedTuple}) =
    throw(ArgumentError("a dictionary or a NamedTuple cannot be broadcast over; wrap it in `Ref`, or use `values`"))

# A cell that can hold only one value never changes, so compiled code makes it once.
scalar_cell(x::T) where {T} = issingletontype(T) ? shared_struct(RefValue{T}, x) : Ref(x)
