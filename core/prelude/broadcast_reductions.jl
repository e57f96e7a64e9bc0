# Reductions that run as kernels, and absorb the broadcast that they are given.
#
# A kernel is only ever an attempt. If the loop is cold, has side effects or meets an error, the
# caller goes on with the plain loops of reduce.jl, which add in the same order.

const SHORTEST_KERNEL_REDUCTION = 2048 # of an array that exists already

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

@inline function reduce_deferred(callee, args...)
    others, lazy = tuple_slice(args, 1, nfields(args) - 1), getfield(args, nfields(args))
    call = callee === kwcall ? tail(others) : (callee, others...)
    callee(others..., can_absorb(call, lazy) ? unevaluated(instantiate(lazy)) : materialize(lazy))
end

unevaluated(bc::B) where {B} = Unevaluated{broadcast_eltype(B),ndims(B),B}(bc)

const Absorbing = Union{typeof(sum),typeof(prod),typeof(maximum),typeof(minimum),typeof(count),
    typeof(any),typeof(all),typeof(mean)}

can_absorb(call, lazy) = false

@inline function can_absorb(call::Tuple{Absorbing,Vararg}, bc::Broadcasted{DefaultArrayStyle{N}}) where {N}
    T = broadcast_eltype(typeof(bc))
    N > 0 && isconcretetype(T) && T <: MachineNumber || return false
    B = typeof(with_axes(bc, ntuple(d -> OneTo(1), N)))
    A = T === Bool ? BitArray{N} : Array{T,N}
    is_default(tuple_map(dispatch_type, call)..., A) && is_default(typeof(materialize), typeof(bc)) &&
        is_default(typeof(instantiate), typeof(bc)) && is_default(typeof(copy), B) &&
        is_default(typeof(similar), B, Type{T}) && is_default(typeof(copyto!), A, B)
end

# `f.(A)`, with no overload consulted.
function mapped(f, A::AbstractArray{T,N}) where {T,N}
    A isa Unevaluated && f === identity && return A.lazy
    with_parts(DefaultArrayStyle{N}(), f, (A isa Unevaluated ? A.lazy : A,), nothing, nothing)
end

# The value that `op` leaves every `T` unchanged with, bit for bit, or nothing.
function neutral(op, ::Type{T}) where {T}
    isconcretetype(T) && T <: MachineNumber || return nothing
    is_sum(op) && return T <: Union{IEEEFloat,Complex{<:IEEEFloat}} ? -zero(T) : reduce_first(op, zero(T))
    T <: Complex && return nothing
    is_product(op) && return reduce_first(op, one(T))
    op === max && return typemin(T)
    op === min && return typemax(T)
    T === Bool && (op === (|)) | (op === (&)) ? op === (&) : nothing
end

is_worth_a_kernel(A) = A isa Unevaluated || length(A) >= SHORTEST_KERNEL_REDUCTION

# `f.(A)` reduced to an array of size `shape`, or nothing. With `by_lines`, each element of the
# result comes from a run of consecutive elements, and a long run is added as a whole sum is.
function kernel_reduction(f, op, A, shape::Tuple, by_lines::Bool)
    bc = mapped(f, A)
    start = neutral(op, broadcast_eltype(typeof(bc)))
    (start === nothing || isempty(A)) && return nothing
    result = new_array(typeof(start), shape)
    for k in 1:length(result)
        array_store!(result, start, k)
    end
    is_long = by_lines && length(A) >= SHORTEST_SPLIT_SUM * length(result)
    partials = Broadcasted{Nothing,Nothing,typeof(identity),Tuple{Vector{typeof(start)}}}
    broadcast_reduce!(result, op, bc, is_long ? partials : nothing) ? result : nothing
end

# Whether `init` may meet the total of `count` elements. A short sum of floats takes it first, and
# integers take on its type from the start.
can_come_last(init, op, T, count) =
    is_float_number(T) ? init isa MachineNumber && count >= SHORTEST_SPLIT_SUM :
    typeof(init) === typeof(neutral(op, T)) && init !== nothing

# The whole reduction, or nothing.
function kernel_total(f, op, A::AbstractArray, init)
    is_worth_a_kernel(A) && ndims(A) > 0 || return nothing
    init === no_init || can_come_last(init, op, broadcast_eltype(typeof(mapped(f, A))), length(A)) ||
        return nothing
    result = kernel_reduction(f, op, A, ntuple(d -> 1, ndims(A)), true)
    result === nothing ? nothing : init === no_init ? result[1] : op(init, result[1])
end

# The reduction along `dims`, or nothing.
function kernel_along(f, op, A::AbstractArray, dims, init)
    is_worth_a_kernel(A) && ndims(A) > 0 && (init === no_init || init === 0 && f isa AsBool) || return nothing
    before, _, is_scattered = reduced_extents(A, dims)
    is_scattered && return nothing
    result = kernel_reduction(f, op, A, reduced_size(A, dims), before == 1)
    result === nothing || eltype(result) !== Bool ? result : copyto!(similar(A, Bool, size(result)), result)
end
