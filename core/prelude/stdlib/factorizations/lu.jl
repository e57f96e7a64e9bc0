# Gaussian elimination that keeps its factors, for dense and tridiagonal matrices.

"What `lu` gives: `F.L * F.U == A[F.p, :]`. `F.P` is the matrix of the permutation `F.p`."
struct LU{T,S<:AbstractMatrix{T},P<:AbstractVector{<:Integer}} <: Factorization{T}
    factors::S
    ipiv::P # the row that was exchanged with each, in turn
    info::Int # the first zero pivot, negated if rows could not be exchanged
end
LU(factors::AbstractMatrix{T}, ipiv, info) where {T} =
    LU{T,typeof(factors),typeof(ipiv)}(factors, ipiv, info)
LU{T}(factors::AbstractMatrix, ipiv, info) where {T} = LU(convert(AbstractMatrix{T}, factors), ipiv, info)

"""
`lu(A, pivot = RowMaximum(); check = true)` factors `A` into triangles, as in `L, U, p = lu(A)`.
With `check`, a singular matrix raises a `SingularException`.
"""
function lu(A::AbstractMatrix, pivot::PivotingStrategy = RowMaximum(); options...)
    issparse(A) && return sparse_lu(as_sparse(A); options...)
    T = solution_eltype(A, A)
    lu!(A isa Union{Tridiagonal,SymTridiagonal} ? map_storage(Vector{T}, Tridiagonal(A)) :
        Matrix{T}(A), pivot; options...)
end
lu(x::Number; options...) = lu(fill(x, 1, 1); options...)

"`lu!(A)` is `lu`, and overwrites `A` with the factors."
function lu!(A::AbstractMatrix, pivot::PivotingStrategy = RowMaximum(); check::Bool = true,
             allowsingular::Bool = false)
    check && eltype(A) <: BlasFloat && !(A isa Tridiagonal) && finite(A)
    F = eliminated!(A, pivot)
    check && F.info < 0 && throw(ZeroPivotException(-F.info))
    check && F.info > 0 && !allowsingular && throw(SingularException(F.info))
    F
end

function eliminated!(A::AbstractMatrix, pivot)
    exchanges = collect(1:minimum(size(A)))
    info = 0
    for k in eachindex(exchanges)
        exchanges[k] = pivot_row(pivot, i -> A[i, k], k:size(A, 1))
        swap_rows!(A, k, exchanges[k])
        if !iszero(A[k, k])
            view(A, k+1:size(A, 1), k) .*= inv(A[k, k])
            subtract_multiples!(A, A, k, k+1:size(A, 2))
        elseif info == 0
            info = pivot isa NoPivot ? -k : k
        end
    end
    LU(A, exchanges, info)
end
pivot_row(::NoPivot, element, rows) = first(rows)
pivot_row(::RowMaximum, element, rows) = argmax(i -> abs(element(i)), rows)
pivot_row(::RowNonZero, element, rows) = rows[something(findfirst(i -> !iszero(element(i)), rows), 1)]

function eliminated!(A::Matrix{<:BlasFloat}, ::RowMaximum)
    exchanges = new_array(Int32, (minimum(size(A)),))
    info = lapack!(:lu, "", sizes_of(A), A, exchanges)
    LU(A, Vector{Int}(exchanges), info)
end

# An exchange moves the row below up, which brings an element to a second diagonal above the first.
function eliminated!(A::Tridiagonal{T,V}, pivot) where {T,V}
    (; dl, d, du) = A
    n = length(d)
    du2, exchanges = fill!(similar(d, max(n - 2, 0)), zero(T)), collect(1:n)
    for k in 1:n-1
        if !(pivot isa NoPivot) && abs(dl[k]) > abs(d[k])
            exchanges[k] = k + 1
            d[k], dl[k], du[k], d[k+1] = dl[k], d[k], d[k+1], du[k]
            k < n - 1 && ((du2[k], du[k+1]) = (du[k+1], zero(T)))
        end
        iszero(d[k]) && continue
        dl[k] /= d[k]
        d[k+1] -= dl[k] * du[k]
        k < n - 1 && exchanges[k] != k && (du[k+1] = -dl[k] * du2[k])
    end
    info = something(findfirst(iszero, d), 0)
    LU(Tridiagonal{T,V}(dl, d, du, du2), exchanges, pivot isa NoPivot ? -info : info)
end

size(F::LU) = size(F.factors)
factor_names(::LU) = (:L, :U, :p)
public_names(::LU) = (:L, :U, :p, :P)
shown_factors(F::LU) = ("L factor" => F.L, (F.info == 0 ? "U factor" : "U factor (rank-deficient)") => F.U)
Matrix(F::LU) = (F.L*F.U)[invperm(F.p), :]
issuccess(F::LU; allowsingular::Bool = false) = allowsingular ? F.info >= 0 : F.info == 0
signed_pivots(F::LU) = (isodd(count(k -> F.ipiv[k] != k, eachindex(F.ipiv))) ? -1 : 1, diag(F.factors))

# Nothing below it reads a property of `F`, since recursion would keep it from being inlined.
@inline function getproperty(F::LU, name::Symbol)
    factors, exchanges = getfield(F, :factors), getfield(F, :ipiv)
    rows, count = size(factors, 1), min(size(factors)...)
    name === :L && return unit_lower!(dense_factors(factors, exchanges)[:, 1:count])
    name === :U && return triu!(dense_factors(factors, exchanges)[1:count, :])
    name === :p && return exchange_rows!(collect(1:rows), exchanges)
    name === :P ? exchange_rows!(Matrix{eltype(F)}(I, rows, rows), exchanges) : getfield(F, name)
end
unit_lower!(L) = (diagview(tril!(L)) .= one(eltype(L)); L)

dense_factors(factors, exchanges) = factors
function dense_factors(factors::Tridiagonal, exchanges)
    dense = Matrix(factors)
    diagview(dense, 2) .= factors.du2
    for k in 1:size(dense, 1)-1
        swap_rows!(view(dense, :, 1:k-1), k, exchanges[k])
    end
    dense
end

function exchange_rows!(X, exchanges, order = eachindex(exchanges))
    for j in 1:size(X, 2), k in order
        X[k, j], X[exchanges[k], j] = X[exchanges[k], j], X[k, j]
    end
    X
end

function ldiv!(F::LU, X::AbstractVecOrMat)
    check_system(F, X)
    ldiv!(UpperTriangular(F.factors), ldiv!(UnitLowerTriangular(F.factors), exchange_rows!(X, F.ipiv)))
end
function adjoint_solution(F::LU{<:Any,<:Matrix}, X)
    ldiv!(UnitLowerTriangular(F.factors)', ldiv!(UpperTriangular(F.factors)', X))
    exchange_rows!(X, F.ipiv, reverse(eachindex(F.ipiv)))
end

function ldiv!(F::LU{<:Any,<:Tridiagonal}, X::AbstractVecOrMat)
    check_system(F, X)
    F.info == 0 || throw(SingularException(abs(F.info)))
    (; dl, d, du, du2), exchanges, n = F.factors, F.ipiv, size(F, 1)
    for j in 1:size(X, 2)
        for k in 1:n-1
            exchanges[k] == k || ((X[k, j], X[k+1, j]) = (X[k+1, j], X[k, j]))
            X[k+1, j] -= dl[k] * X[k, j]
        end
        for k in n:-1:1
            rest = k < n ? X[k, j] - du[k] * X[k+1, j] : X[k, j]
            X[k, j] = (k < n - 1 ? rest - du2[k] * X[k+2, j] : rest) / d[k]
        end
    end
    X
end
