# QR factorizations. `Q` is kept as Householder reflections: their normals lie below the diagonal of
# `factors`, and `R` on and above it.

"The supertype of the orthogonal factors that are kept as reflections. `Matrix(Q)` is the thin form."
abstract type AbstractQ{T} end

"A QR factorization with one weight in `τ` for each reflection."
struct QR{T,S<:AbstractMatrix{T},C<:AbstractVector{T}} <: Factorization{T}
    factors::S
    τ::C
end

"What `qr(A)` gives: `F.Q * F.R == A`."
struct QRCompactWY{S,M<:AbstractMatrix{S},C<:AbstractMatrix{S}} <: Factorization{S}
    factors::M
    T::C # a triangle for each block of reflections, with their weights on its diagonal
end

"What `qr(A, ColumnNorm())` gives: `F.Q * F.R == A[:, F.p]`."
struct QRPivoted{T,S<:AbstractMatrix{T},C<:AbstractVector{T},P<:AbstractVector{<:Integer}} <: Factorization{T}
    factors::S
    τ::C
    jpvt::P
end

struct QRPackedQ{T,S<:AbstractMatrix{T},C<:AbstractVector{T}} <: AbstractQ{T}
    factors::S
    τ::C
end

struct QRCompactWYQ{S,M<:AbstractMatrix{S},C<:AbstractMatrix{S}} <: AbstractQ{S}
    factors::M
    T::C
end

struct AdjointQ{T,S<:AbstractQ{T}} <: AbstractQ{T}
    Q::S
end

const AnyQR = Union{QR,QRCompactWY,QRPivoted}
const REFLECTIONS_IN_A_BLOCK = 36

"""
`qr(A)` factors `A` into an orthogonal and an upper triangular matrix, as in `Q, R = qr(A)`.
`qr(A, ColumnNorm())` also exchanges columns, and so can solve systems of deficient rank.
"""
qr(A::AbstractVecOrMat, pivot::PivotingStrategy = issparse(A) ? ColumnNorm() : NoPivot()) =
    qr!(lapack_copy(A), pivot)

"`qr!(A)` is `qr`, and overwrites `A` with the factors."
function qr!(A::Matrix{T}, ::NoPivot = NoPivot()) where {T<:BlasFloat}
    count = minimum(size(A))
    blocks = zeros(T, min(count, REFLECTIONS_IN_A_BLOCK), count)
    lapack!(:qr, "", sizes_of(A, size(blocks, 1)), A, blocks)
    QRCompactWY(A, blocks)
end
function qr!(A::Matrix{T}, ::ColumnNorm) where {T<:BlasFloat}
    order, weights = zeros(Int32, size(A, 2)), zeros(T, minimum(size(A)))
    lapack!(:pivoted_qr, "", sizes_of(A), A, order, weights)
    QRPivoted(A, weights, isempty(A) ? collect(1:size(A, 2)) : Vector{Int}(order))
end
qr!(A::AbstractMatrix, pivot::PivotingStrategy = NoPivot()) = qr(A, pivot)

size(F::AnyQR) = size(F.factors)
factor_names(F::AnyQR) = F isa QRPivoted ? (:Q, :R, :p) : (:Q, :R)
public_names(F::AnyQR) = F isa QRPivoted ? (:R, :Q, :p, :P) : (:R, :Q)
shown_factors(F::QRPivoted) = ("Q factor" => F.Q, "R factor" => F.R, "permutation" => F.p)
Matrix(F::AnyQR) = F isa QRPivoted ? (F.Q*F.R)[:, invperm(F.p)] : F.Q * F.R

@inline function getproperty(F::AnyQR, name::Symbol)
    factors = getfield(F, :factors)
    name === :Q && return (F isa QRCompactWY ? QRCompactWYQ : QRPackedQ)(factors, getfield(F, 2))
    name === :R && return triu!(factors[1:minimum(size(factors)), :])
    F isa QRPivoted && name === :p && return getfield(F, :jpvt)
    F isa QRPivoted &&
        name === :P ? Matrix{eltype(F)}(I, size(factors, 2), size(factors, 2))[:, getfield(F, :jpvt)] :
        getfield(F, name)
end

function solution(F::AnyQR, X)
    rows, columns = size(F)
    F isa QRPivoted && (rows < columns || rank(F) < columns) && return shortest_solution(Matrix(F), X)
    rows < columns && return F.R \ (F.Q' * X)
    Y = ldiv!(UpperTriangular(F.R), leading_rows(lmul!(F.Q', X), columns))
    F isa QRPivoted ? copy(selectdim(Y, 1, invperm(F.p))) : Y
end
leading_rows(X, count::Int) = copy(selectdim(X, 1, 1:count))
function ldiv!(F::AnyQR, X::AbstractVecOrMat)
    selectdim(X, 1, 1:size(F, 2)) .= F \ leading_rows(X, size(F, 1))
    X
end

function rank(F::QRPivoted; atol::Real = 0, rtol::Real = relative_tolerance(F, atol))
    count_significant(abs.(diag(F.factors)), atol, rtol)
end

# The least-squares solution of least norm, for a matrix of any shape and rank.
function shortest_solution(A::AbstractMatrix, B::AbstractVecOrMat)
    T, (rows, columns) = lapack_eltype(A, B), size(A)
    X = zeros(T, max(rows, columns), size(B, 2))
    X[1:rows, :] = B
    tolerance = [real(T)(min(rows, columns) * eps(real(T)))]
    lapack!(:least_squares, "", sizes_of(A, size(B, 2)), lapack_copy(A, T), X, zeros(Int32, columns),
            tolerance)
    B isa AbstractVector ? X[1:columns, 1] : X[1:columns, :]
end

reflection_weights(Q::QRPackedQ) = Q.τ
reflection_weights(Q::QRCompactWYQ) = [Q.T[mod1(k, size(Q.T, 1)), k] for k in 1:size(Q.T, 2)]

eltype(::Type{<:AbstractQ{T}}) where {T} = T
ndims(::AbstractQ) = 2
size(Q::AbstractQ) = Q isa AdjointQ ? size(Q.Q) : (size(Q.factors, 1), size(Q.factors, 1))
size(Q::AbstractQ, dimension::Integer) = extent(size(Q), Int(dimension))
adjoint(Q::AbstractQ{T}) where {T} = Q isa AdjointQ ? Q.Q : AdjointQ{T,typeof(Q)}(Q)
transpose(Q::AbstractQ{<:Real}) = Q'
inv(Q::AbstractQ) = Q'
show(io::IO, ::PlainText, Q::AbstractQ) = print(io, size_text(size(Q)), " ", typeof(Q))

function lmul!(Q::AbstractQ, X::AbstractVecOrMat)
    check_system(Q, X)
    T, stored = lapack_eltype(Q, X), Q isa AdjointQ ? Q.Q : Q
    X isa Array{T} || return copyto!(X, lmul!(Q, Array{T}(X)))
    flag = !(Q isa AdjointQ) ? "N" : T <: Real ? "T" : "C"
    lapack!(:reflect, flag, sizes_of(stored.factors, size(X, 2)), convert(Matrix{T}, stored.factors),
            Vector{T}(reflection_weights(stored)), X)
    X
end
rmul!(X::AbstractMatrix, Q::AbstractQ) = copyto!(X, X * Q)
mul!(C::AbstractVecOrMat, Q::AbstractQ, B::AbstractVecOrMat) = copy_exactly!(C, Q * B)
mul!(C::AbstractMatrix, A::AbstractMatrix, Q::AbstractQ) = copy_exactly!(C, A * Q)
leaf_type(Q::AbstractQ) = eltype(Q)

# A factor that has only as many rows as `R` meets the thin form.
function *(Q::AbstractQ, B::AbstractVecOrMat)
    is_thin_form = !(Q isa AdjointQ) && size(B, 1) == size(Q.factors, 2) < size(Q, 1)
    X = zeros(lapack_eltype(Q, B), is_thin_form ? size(Q, 1) : size(B, 1), tail(size(B))...)
    selectdim(X, 1, 1:size(B, 1)) .= B
    lmul!(Q, X)
end
*(A::AbstractMatrix, Q::AbstractQ) = copy((Q' * A')')
*(P::AbstractQ, Q::AbstractQ) = P * collect(Q)
*(Q::AbstractQ, x::Union{Number,UniformScaling}) = collect(Q) * x
*(x::Union{Number,UniformScaling}, Q::AbstractQ) = x * collect(Q)
\(Q::AbstractQ, B::AbstractVecOrMat) = Q' * B

leading_columns(Q::AbstractQ, count::Int) = lmul!(Q, Matrix{eltype(Q)}(I, size(Q, 1), count))
collect(Q::AbstractQ) = leading_columns(Q, size(Q, 1))
(::Type{A})(Q::AbstractQ) where {A<:Array} =
    A(Q isa AdjointQ ? Matrix(Q.Q)' : leading_columns(Q, minimum(size(Q.factors))))
convert_other(::Type{A}, Q::AbstractQ) where {A<:Array} = A(Q)
getindex(Q::AbstractQ, rows, columns) =
    (columns isa Union{Int,AbstractVector{Int}} ?
        leading_columns(Q, min(maximum(columns; init = 0), size(Q, 1))) : collect(Q))[rows, columns]
axes(Q::AbstractQ) = map(OneTo, size(Q))
isapprox(Q::AbstractQ, A::Union{AbstractMatrix,AbstractQ}; options...) =
    isapprox(collect(Q), collect(A); options...)
isapprox(A::AbstractMatrix, Q::AbstractQ; options...) = isapprox(Q, A; options...)
det(Q::AbstractQ) = Q isa AdjointQ ? conj(det(Q.Q)) :
    prod(τ -> iszero(τ) ? one(τ) : -sign(τ)^2, reflection_weights(Q); init = one(eltype(Q)))
