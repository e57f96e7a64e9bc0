# Reductions that run as kernels, and absorb the broadcast that they are given.
#
# A kernel is only ever an attempt. If the loop is cold, has side effects or meets an error, the
# caller goes on with the plain loops, which add in the same order.

const SHORTEST_KERNEL_REDUCTION = SHORTEST_SPLIT_SUM # of an array that exists already

# The result of a broadcast that has not run. Only the prelude's reductions ever see one.
struct Unevaluated{T,N,B} <: AbstractArray{T,N}
    lazy::B
end
size(A::Unevaluated) = size(A.lazy)
similar(::Unevaluated{S}, ::Type{T}, dims::Dims) where {S,T} =
    S === Bool ? default_result(T, dims) : new_array(T, dims)

evaluated(A) = A
evaluated(A::Unevaluated) = copy(A.lazy)

# Lowering sends `sum(materialize(lazy))` through these two.
defer_call(materialize, lazy) = lazy

# Keywords are computed after the dot, so it waits for them only if neither can tell.
@inline defer_if_pure(materialize, lazy) =
    is_default_dot(lazy) && broadcast_is_pure(typeof(lazy)) ? lazy : materialize(lazy)
@inline before_keyword(lazy, f, args...) =
    !(lazy isa Broadcasted) || is_inert(f, args) ? lazy : materialize(lazy)

const Inert = Union{typeof(+),typeof(-),typeof(*),Colon,typeof(zero),typeof(one),typeof(typemin),
    typeof(typemax),typeof(ndims),typeof(eltype),Type{Float32},Type{Float64}}

@inline is_inert(f, args) = f isa Inert && is_default(dispatch_type(f), tuple_map(dispatch_type, args)...) &&
    all_true(tuple_map(x -> x isa Union{MachineNumber,Type{<:MachineNumber},Array{<:MachineNumber}}, args))

@inline function reduce_deferred(callee, args...)
    others, lazy = tuple_slice(args, 1, nfields(args) - 1), getfield(args, nfields(args))
    call = callee === kwcall ? tail(others) : (callee, others...)
    callee(others..., can_absorb(call, lazy) ? unevaluated(instantiate(lazy)) : materialize(lazy))
end

unevaluated(bc::B) where {B} = Unevaluated{broadcast_eltype(B),ndims(B),B}(bc)

const Absorbing = Union{typeof(sum),typeof(prod),typeof(maximum),typeof(minimum),typeof(count),
    typeof(any),typeof(all),typeof(mean)}

@inline can_absorb(call, lazy) = call isa Tuple{Absorbing,Vararg} && is_default_dot(lazy) &&
    is_default(tuple_map(dispatch_type, call)..., result_type(lazy))

result_type(bc::B) where {B<:Broadcasted} =
    broadcast_eltype(B) === Bool ? BitArray{ndims(B)} : Array{broadcast_eltype(B),ndims(B)}

# Whether it makes a plain array of machine numbers, by the prelude's methods alone.
is_default_dot(lazy) = false
@inline function is_default_dot(bc::Broadcasted{DefaultArrayStyle{N}}) where {N}
    T = broadcast_eltype(typeof(bc))
    N > 0 && is_machine_number(T) && has_plain_axes(bc) || return false
    B = typeof(with_axes(bc, ntuple(d -> OneTo(1), N)))
    is_default(typeof(materialize), typeof(bc)) &&
        is_default(typeof(instantiate), typeof(bc)) && is_default(typeof(copy), B) &&
        is_default(typeof(similar), B, Type{T}) && is_default(typeof(copyto!), result_type(bc), B)
end

# `f.(A)`, with no overload consulted.
function mapped(f, A::AbstractArray{T,N}) where {T,N}
    A isa Unevaluated && f === identity && return A.lazy
    with_parts(DefaultArrayStyle{N}(), f, (A isa Unevaluated ? A.lazy : A,), nothing, nothing)
end

is_worth_a_kernel(A) = (A isa Unevaluated || length(A) >= SHORTEST_KERNEL_REDUCTION) && ndims(A) > 0

# `bc` folded into `result` once that is filled with `start`, or nothing.
@inline function kernel_reduction(op, bc::Broadcasted, result::Array, start, by_lines::Bool)
    length(result) == 1 ? array_store!(result, start, 1) : fill!(result, start)
    partials = Broadcasted{Nothing,Nothing,typeof(identity),Tuple{Vector{typeof(start)}}}
    broadcast_reduce!(result, op, bc, by_lines ? partials : nothing) ? result : nothing
end

# Whether each element of `result` reduces one line of consecutive elements of the whole.
@inline has_one_line_each(result::Array, whole::Tuple) =
    line_length(whole, size(result)) * length(result) == element_count(whole)

# The whole reduction, or nothing.
@inline function kernel_total(f, op, A::AbstractArray, init)
    is_worth_a_kernel(A) || return nothing
    bc = mapped(f, A)
    unit = neutral_total(op, broadcast_eltype(typeof(bc)), init)
    count = length(A)
    is_long = count >= SHORTEST_SPLIT_SUM
    (unit === nothing || unit isa Complex && is_product(op) && !is_long) && return nothing
    start = first_total(op, unit, init)
    room = Lanes{typeof(start),op}
    total = is_long ? total_directly(room, op, bc, unit, true) : total_directly(room, op, bc, start, false)
    total === nothing ? total_through_array(op, bc, start, is_long) : is_long ? op(start, total) : total
end

@noinline function total_through_array(op, bc::Broadcasted, start, by_lines::Bool)
    result = kernel_reduction(op, bc, scratch_array(typeof(start), ntuple(d -> 1, ndims(bc))), start, by_lines)
    result === nothing ? nothing : result[1]
end

# The reduction along `dims`, or nothing.
function kernel_along(f, op, A::AbstractArray, dims, init)
    is_worth_a_kernel(A) || return nothing
    bc = mapped(f, A)
    T = broadcast_eltype(typeof(bc))
    start = start_along(op, T, init)
    start isa MachineNumber && keeps_type(op, T, start) || return nothing
    # A line's own total may not fit a narrower integer, which is an error.
    start isa Integer && sizeof(start) < sizeof(neutral(op, T)) && return nothing
    shape = reduced_size(A, dims)
    by_lines = line_length(size(A), shape) >= SHORTEST_SPLIT_SUM
    result = kernel_reduction(op, bc, new_array(typeof(start), shape), start, by_lines)
    result === nothing && return nothing
    start isa Bool ? copyto!(similar(A, Bool, shape), result) : result
end
