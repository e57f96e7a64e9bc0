# What Julia keeps to itself, and packages use all the same.

export catch_backtrace

"`catch_backtrace()` is an empty vector, since only an uncaught error lists its calls."
catch_backtrace() = Any[]

const HWReal = Union{Int8,Int16,Int32,Int64,UInt8,UInt16,UInt32,UInt64,Float32,Float64}
const HWNumber = Union{HWReal,Complex{<:HWReal},Rational{<:HWReal}}
const ReshapedReinterpretArray = ReinterpretArray{T,N,S,A,true} where {T,N,S,A<:AbstractArray{S}}
const NonReshapedReinterpretArray = ReinterpretArray{T,N,S,A,false} where {T,N,S,A<:AbstractArray{S,N}}

macro _inline_meta()
    Expr(:meta, :inline)
end
macro _noinline_meta()
    Expr(:meta, :noinline)
end
macro _propagate_inbounds_meta()
    Expr(:meta, :inline)
end
macro default_eltype(items)
    :(joined_union(inferred_eltype($(esc(items)))))
end

tuple_type_head(T::Type) = fieldtype(T, 1)
tuple_type_tail(T::Type) = rewrap_unionall(Tuple{remaining_types(type_parameters(T))...}, T)
remaining_types(types::Tuple) = nfields(types) == 1 && isvarargtype(types[1]) ? types : tail(types)
tuple_type_cons(S::Type, T::Type) = Tuple{S,type_parameters(T)...}

throw_boundserror(A, I) = throw(BoundsError(A, I))
unitrange(r) = UnitRange(r)
unchecked_oneto(stop::Integer) = OneTo(stop)
unsafe_indices(A) = axes(A)
dims2string(dims) = size_text((dims...,))
size_to_strides(first_stride, dims...) = tuple_map(gap -> first_stride * gap, dense_strides(dims))
index_shape(I::Union{Real,AbstractArray}...) = index_axes(I)
index_dimsum(I...) = tuple_map(_ -> true, index_shape(tuple_map(i -> i isa Colon ? (1:1) : i, spread_all(I))))
_reshape(A::AbstractArray, dims::Dims) = invoke(reshape, Tuple{AbstractArray,Dims}, A, dims)
_reshape_uncolon(A, dims::Tuple) = size(reshape(LinearIndices(size(A)), dims))
_typed_vcat(T::Type, parts) = typed_vcat(T, parts...)
_typed_hcat(T::Type, parts) = typed_hcat(T, parts...)

const _InitialValue = NoInit
mapreduce_empty(f, op, T::Type) = fold_left(f, op, T[], no_init)
mapreduce_first(f, op, x) = reduce_first(op, f(x))
reduce_empty(op, T::Type) = mapreduce_empty(identity, op, T)
struct BottomRF{F}
    rf::F
end
_xfadjoint(op, items) = (op, items)
reduce_empty_iter(op::BottomRF, items) = fold_left(identity, op.rf, items, no_init)

"The module of the functions that Julia's `@fastmath` calls, such as `mul_fast`. Here they are exact."
const FastMath = part_of_base(:FastMath, (;))
add_fast(operands...) = +(operands...)
sub_fast(operands...) = -(operands...)
mul_fast(operands...) = *(operands...)
div_fast(a, b) = a / b
inv_fast(x) = inv(x)
sqrt_fast(x) = sqrt(x)
