# The calls on whole arrays that compiled code may join into one loop, and what each computes.
# core/infer/formulas.c asks `has_formula` of a call, and later gives its operands to `formula`,
# with a `Formula` in place of each array that it will not make.

# An array that has not been made. Unless it `holds`, the call might raise, and so must be run.
struct Formula{L,S}
    lazy::L
    size::S
    holds::Bool
end

const Operator = Union{typeof(+),typeof(-),typeof(*),typeof(/)}
const TakesFormulas = Union{Operator,typeof(materialize)}
const GivesFormula = Union{TakesFormulas,typeof(getindex),typeof(diff)}
const SliceIndex = Union{Int,UnitRange{Int},StepRange{Int,Int},Colon}

# It gives `nothing` for no, so that the type of the result is the answer.
has_formula(f, args...) = is_formula(f, args...) ? true : nothing

@inline is_formula(f, args...) = false
@inline is_formula(::typeof(materialize), bc::Broadcasted{<:Any,Nothing}) =
    is_default_dot(bc) && has_rank(bc, ndims(bc))
@inline is_formula(f::Union{typeof(+),typeof(-)}, A::AbstractArray, B::AbstractArray) = is_plain_dot(f, A, B)
@inline is_formula(::typeof(-), A::AbstractArray) = is_plain_dot(-, A)
@inline is_formula(f::Union{typeof(*),typeof(/)}, A::AbstractArray, x::MachineNumber) = is_plain_dot(f, A, x)
@inline is_formula(::typeof(*), x::MachineNumber, A::AbstractArray) = is_plain_dot(*, x, A)
@inline is_formula(::typeof(diff), v::Vector) = is_plain_dot(-, v, v)
@inline is_formula(::typeof(getindex), A::Array, I::SliceIndex...) =
    is_machine_number(eltype(A)) && nfields(I) == ndims(A)

@inline function is_plain_dot(f, args...)
    rank = ndims(library_loop(f, args...))
    style, types = DefaultArrayStyle{rank}(), tuple_map(typeof, args)
    is_default(typeof(broadcasted), typeof(f), types...) &&
        is_default(typeof(broadcasted), typeof(style), typeof(f), types...) &&
        is_formula(materialize, with_parts(style, f, args, nothing, nothing))
end

# Whether each operand is a scalar, or the library's own strided array of that rank.
@inline has_rank(x, rank::Int) = x isa Union{MachineNumber,RefValue}
@inline has_rank(A::Union{Array,BitArray}, rank::Int) = ndims(A) == rank && is_machine_number(eltype(A))
@inline has_rank(V::SubArray{<:MachineNumber,N,<:Array}, rank::Int) where {N} = N == rank && is_strided(V.indices)
@inline has_rank(bc::Broadcasted, rank::Int) = all_true(tuple_map(x -> has_rank(x, rank), bc.args))

@inline formula(f::Operator, args...) = as_formula(library_loop(f, args...))
@inline formula(::typeof(materialize), bc::Broadcasted) = as_formula(bc)
@inline formula(::typeof(diff), v::Vector) =
    formula(-, make_view(v, (2:length(v),)), make_view(v, (1:length(v)-1,)))
@inline function formula(::typeof(getindex), A::Array, given...)
    I = to_indices(A, given)
    slice = make_view(A, I)
    Formula(slice, size(slice), indices_fit(A, I))
end

# A scalar has no size. Arrays must all have the same, since `+` would not stretch one.
@inline as_formula(x) = Formula(x, nothing, true)
@inline as_formula(A::AbstractArray) = Formula(A, size(A), true)
@inline as_formula(unmade::Formula) = unmade
@inline function as_formula(bc::Broadcasted)
    parts = tuple_map(as_formula, bc.args)
    common = tuple_fold((found, part) -> found === nothing ? part.size : found, nothing, parts)
    holds = all_true(tuple_map(part -> part.holds & (part.size === nothing || part.size === common), parts))
    Formula(with_operands(bc, tuple_map(part -> part.lazy, parts)), common, holds)
end

# The array, or nothing. `unmade` has the element size of each array that the loop spares.
@inline attempt_formula(whole::Formula, T, unmade::Tuple) =
    whole.holds ? broadcast_directly(T, whole.size, whole.lazy, unmade) : nothing
