# Wrappers that read one triangle of a square matrix, and are zero in the other.

abstract type AbstractTriangular{T} <: AbstractMatrix{T} end

"`UpperTriangular(A)` reads the diagonal of `A` and what lies above it, with no copy."
struct UpperTriangular{T,S<:AbstractMatrix{T}} <: AbstractTriangular{T}
    data::S
    UpperTriangular{T,S}(data) where {T,S} = new{T,S}(wrappable(data))
end

"`LowerTriangular(A)` reads the diagonal of `A` and what lies below it, with no copy."
struct LowerTriangular{T,S<:AbstractMatrix{T}} <: AbstractTriangular{T}
    data::S
    LowerTriangular{T,S}(data) where {T,S} = new{T,S}(wrappable(data))
end

"`UnitUpperTriangular(A)` is `UpperTriangular(A)` with ones on the diagonal."
struct UnitUpperTriangular{T,S<:AbstractMatrix{T}} <: AbstractTriangular{T}
    data::S
    UnitUpperTriangular{T,S}(data) where {T,S} = new{T,S}(wrappable(data))
end

"`UnitLowerTriangular(A)` is `LowerTriangular(A)` with ones on the diagonal."
struct UnitLowerTriangular{T,S<:AbstractMatrix{T}} <: AbstractTriangular{T}
    data::S
    UnitLowerTriangular{T,S}(data) where {T,S} = new{T,S}(wrappable(data))
end

const UpperOrUnitUpperTriangular = Union{UpperTriangular{T,S},UnitUpperTriangular{T,S}} where {T,S}
const LowerOrUnitLowerTriangular = Union{LowerTriangular{T,S},UnitLowerTriangular{T,S}} where {T,S}
const UpperOrLowerTriangular =
    Union{UpperOrUnitUpperTriangular{T,S},LowerOrUnitLowerTriangular{T,S}} where {T,S}
const Triangular = Union{UpperTriangular,LowerTriangular,UnitUpperTriangular,UnitLowerTriangular}
const UnitTriangular = Union{UnitUpperTriangular,UnitLowerTriangular}

wrappable(A) = (require_one_based_indexing(A); square_size(A); A)

wrap_triangle(::Type{K}, A) where {K} = A isa K ? A : K{eltype(A),typeof(A)}(A)
UpperTriangular(A::AbstractMatrix) = wrap_triangle(UpperTriangular, A)
LowerTriangular(A::AbstractMatrix) = wrap_triangle(LowerTriangular, A)
UnitUpperTriangular(A::AbstractMatrix) = wrap_triangle(UnitUpperTriangular, A)
UnitLowerTriangular(A::AbstractMatrix) = wrap_triangle(UnitLowerTriangular, A)
UpperTriangular{T}(A::AbstractMatrix) where {T} = UpperTriangular(convert(AbstractMatrix{T}, A))
LowerTriangular{T}(A::AbstractMatrix) where {T} = LowerTriangular(convert(AbstractMatrix{T}, A))
UnitUpperTriangular{T}(A::AbstractMatrix) where {T} = UnitUpperTriangular(convert(AbstractMatrix{T}, A))
UnitLowerTriangular{T}(A::AbstractMatrix) where {T} = UnitLowerTriangular(convert(AbstractMatrix{T}, A))

triangle_kind(is_upper::Bool, is_unit::Bool) =
    is_upper ? (is_unit ? UnitUpperTriangular : UpperTriangular) : is_unit ? UnitLowerTriangular :
        LowerTriangular

size(A::Triangular) = size(A.data)
parent(A::Triangular) = A.data
bandwidths(A::Triangular) = A isa UpperOrUnitUpperTriangular ? (0, size(A, 1)) : (size(A, 1), 0)
stored_element_at(A::Triangular, i::Int, j::Int) =
    A isa UnitTriangular && i == j ? oneunit(eltype(A)) : A.data[i, j]
function set_stored!(A::Triangular, x, i::Int, j::Int)
    A isa UnitTriangular && i == j || return A.data[i, j] = x
    isone(x) || throw(ArgumentError(string("the diagonal of a ", nameof(typeof(A)), " cannot hold ", x)))
end

storage(A::Triangular) = (A.data,)
map_storage(f, A::Triangular) = kind_of(A)(f(A.data))

# The same matrix, in a kind that stores its diagonal.
with_stored_diagonal(A) = A
function with_stored_diagonal(A::UnitTriangular)
    data = issparse(A) ? sparse(A) : copyto!(similar(A.data), A)
    triangle_kind(A isa UnitUpperTriangular, false)(data)
end

transpose(A::Triangular) = flipped_triangle(transpose, A)
adjoint(A::Triangular) = flipped_triangle(adjoint, A)
flipped_triangle(flip, A) =
    triangle_kind(A isa LowerOrUnitLowerTriangular, A isa UnitTriangular)(flip(A.data))
