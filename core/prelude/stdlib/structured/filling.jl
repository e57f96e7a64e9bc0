# Whether a dot fills a sparse or structured array in, for introspect/findings/inferred/filling.c.
#
# It asks by the rules that run the dot, on one element. Where only a value's type is known, a few
# samples stand for it, and the dot fills in only if it does so with each.

struct ProbedCall
    f::Any
    args::Tuple
end
probed_call(f, args...) = ProbedCall(f, args)

# An array, or any other value that is not known.
struct StandIn
    type::Any
end

const SAMPLES = (2, 3, -3)

function sample_of(T, sample::Int)
    T <: Type && return type_parameters(T)[1]
    T <: Bool && return sample > 0
    T <: Integer && return T(abs(sample)) # a loop over a negative count might never end
    T <: Number && return T(sample)
    T <: RefValue && return sample_of(eltype(T), sample)
    new_struct(T, map(field -> sample_of(field, sample), fieldtypes(T))...)
end

probed_arrays(x) = x isa StandIn && x.type <: AbstractArray ? Any[x.type] : Any[]
probed_arrays(call::ProbedCall) =
    foldl((found, x) -> append!(found, probed_arrays(x)), call.args; init = Any[])

# The element where `is_zero` holds for the type of each array that is zero.
probed_element(x, is_zero, sample::Int) = is_scalar_leaf(x) ? scalar_element(x) : x
function probed_element(x::StandIn, is_zero, sample::Int)
    x.type <: AbstractArray || return sample_of(x.type, sample)
    is_zero(x.type) ? zero(eltype(x.type)) : sample_of(eltype(x.type), sample)
end
function probed_element(call::ProbedCall, is_zero, sample::Int)
    f = probed_element(call.f, is_zero, sample)
    operands = map(x -> probed_element(x, is_zero, sample), call.args)
    broadcast_is_pure(typeof(library_loop(f, map(scalar_cell, operands)...))) ||
        error("it may have an effect")
    f(operands...)
end

function gives_no_zero(call::ProbedCall, is_zero)
    try
        all(sample -> !is_zero_element(probed_element(call, is_zero, sample)), SAMPLES)
    catch
        false
    end
end

is_whole_dense(T) = ndims(T) == 2 && !(T <: Union{RowVector,Structured,SparseLike})

# How the dot fills its arrays in, as filling.c names it, or `nothing`. `Destination` is the type on
# the left of `.=`, or `nothing`.
function filling_of(call::ProbedCall, Destination)
    arrays = probed_arrays(call)
    Destination === nothing || return filling_in_place(call, Destination, arrays)
    any(T -> T <: SparseLike, arrays) && return sparse_filling(call, arrays)
    any(T -> T <: Structured, arrays) && !any(is_whole_dense, arrays) || return nothing
    all(T -> ndims(T) <= 2, arrays) || return nothing
    fills = gives_no_zero(call, T -> T <: Structured)
    fills || !all(T -> T <: Structured, arrays) || return nothing
    any(T -> T <: Triangular, arrays) ? :triangle : fills ? :structure_zero : :structure_operand
end

function filling_in_place(call::ProbedCall, Destination, arrays)
    isempty(arrays) && return nothing
    Destination <: Sparse && return any(T -> T <: SparseLike, arrays) ? filling_of_places(call) : nothing
    Destination <: Structured && all(T -> T <: Structured, arrays) && gives_no_zero(call, Returns(true)) ?
        :impossible : nothing
end

function sparse_filling(call::ProbedCall, arrays)
    all(can_be_sparse, arrays) && return filling_of_places(call)
    any(T -> is_whole_dense(T) || ndims(T) > 2, arrays) ? nothing : :sparse_kind
end
function filling_of_places(call::ProbedCall)
    is_filled = gives_no_zero(call, T -> T <: MostlyZero)
    gives_no_zero(call, Returns(true)) ? (is_filled ? :sparse_zero : :sparse_storage) :
        is_filled ? :sparse_operand : nothing
end
