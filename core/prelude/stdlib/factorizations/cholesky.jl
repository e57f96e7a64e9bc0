# Factorizations of symmetric matrices that need no exchange of rows.

"What `cholesky` gives: `F.L * F.U == A`, where `F.L == F.U'`."
struct Cholesky{T,S<:AbstractMatrix} <: Factorization{T}
    factors::S
    uplo::Char # the triangle of `factors` that holds one
    info::Int
end
Cholesky(factors::AbstractMatrix{T}, uplo, info::Integer) where {T} =
    Cholesky{T,typeof(factors)}(factors, char_uplo(uplo), info)
Cholesky(A::Union{UpperTriangular,LowerTriangular}) = Cholesky(A.data, is_upper_triangle(A) ? 'U' : 'L', 0)

"""
`cholesky(A; check = true)` factors a Hermitian matrix that is positive definite, as in
`L, U = cholesky(A)`. With `check`, any other raises a `PosDefException`.
"""
function cholesky(A::AbstractMatrix, ::NoPivot = NoPivot(); check::Bool = true, shift = nothing)
    issparse(A) && return sparse_cholesky(shift === nothing ? as_sparse(A) : as_sparse(A) + shift * I; check)
    shift === nothing || throw(ArgumentError("only the `cholesky` of a sparse matrix takes a `shift`"))
    T = choltype(A)
    cholesky!(A isa Diagonal ? AbstractArray{T}(A) : A isa Mirrored ? map_storage(Matrix{T}, A) :
        Matrix{T}(A); check)
end
cholesky(x::Number; check::Bool = true) = cholesky(fill(x, 1, 1); check)

"`cholesky!(A)` is `cholesky`, and overwrites a triangle of `A` with its factor."
function cholesky!(A::AbstractMatrix, ::NoPivot = NoPivot(); check::Bool = true)
    square_size(A)
    data, uplo = A isa Mirrored ? A.data : A, read_side(A)
    info = ishermitian(A) ? take_root!(data, uplo) : -1
    check && info != 0 && throw(PosDefException(info))
    Cholesky(data, uplo, info)
end

# Each gives the first pivot that is not positive, or 0.
take_root!(A::Matrix{<:BlasFloat}, uplo::Char) = lapack!(:cholesky, string(uplo), sizes_of(A), A)
function take_root!(A::Diagonal, uplo::Char)
    failure = findfirst(x -> !(real(x) > 0), A.diag)
    failure === nothing ? (A.diag .= sqrt.(A.diag); 0) : failure
end
function take_root!(A::AbstractMatrix, uplo::Char)
    U = uplo == 'U' ? A : A'
    for j in 1:size(U, 1), i in 1:j
        rest = U[i, j] - sum(k -> U[k, i]' * U[k, j], 1:i-1; init = zero(eltype(U)))
        i < j || real(rest) > 0 || return j
        U[i, j] = i < j ? rest / U[i, i] : sqrt(real(rest))
    end
    0
end

"`isposdef!(A)` is `isposdef`, and may overwrite `A`."
isposdef!(A::AbstractMatrix) = isposdef(A)
isposdef(F::Cholesky) = issuccess(F)

size(F::Cholesky) = size(F.factors)
factor_names(::Cholesky) = (:L, :U)
shown_factors(F::Cholesky) = (string(F.uplo, " factor") => F.UL,)
Matrix(F::Cholesky) = Matrix(F.L * F.U)
adjoint(F::Cholesky) = F
signed_pivots(F::Cholesky) = (1, abs2.(diag(F.factors)))
inv(F::Cholesky) =
    F.factors isa Diagonal ? inv(F.L * F.U) : Matrix(Hermitian(F \ Matrix{eltype(F)}(I, size(F)), F.uplo))

@inline function getproperty(F::Cholesky, name::Symbol)
    factors, uplo = getfield(F, :factors), getfield(F, :uplo)
    name === :U && return cholesky_factor(UpperTriangular, factors, uplo == 'U')
    name === :L && return cholesky_factor(LowerTriangular, factors, uplo == 'L')
    name === :UL ? cholesky_factor(triangle_kind(uplo == 'U', false), factors, true) : getfield(F, name)
end
cholesky_factor(::Type{K}, factors, is_stored::Bool) where {K} =
    factors isa Diagonal ? factors : K(is_stored ? factors : copy(factors'))

function ldiv!(F::Cholesky, X::AbstractVecOrMat)
    F.uplo == 'U' ? ldiv!(F.U, ldiv!(F.U', X)) : ldiv!(F.L', ldiv!(F.L, X))
end

"What `ldlt` gives: `F.L * F.D * F.Lt == A`."
struct LDLt{T,S<:AbstractMatrix{T}} <: Factorization{T}
    data::S
end

"`ldlt(A)` factors a `SymTridiagonal`. A zero pivot raises a `ZeroPivotException`."
ldlt(A::SymTridiagonal) = ldlt!(map_storage(Vector{solution_eltype(A, A)}, A))
"`ldlt!(A)` is `ldlt`, and overwrites `A` with the factors."
function ldlt!(A::SymTridiagonal)
    (; dv, ev) = A
    for k in eachindex(dv)
        iszero(dv[k]) && throw(ZeroPivotException(k))
        k == length(dv) && break
        ev[k] /= dv[k]
        dv[k+1] -= ev[k]^2 * dv[k]
    end
    LDLt{eltype(A),typeof(A)}(A)
end

size(F::LDLt) = size(F.data)
factor_names(::LDLt) = (:L, :D, :Lt)
Matrix(F::LDLt) = Matrix(F.L * F.D * F.Lt)
signed_pivots(F::LDLt) = (1, F.d)

@inline function getproperty(F::LDLt, name::Symbol)
    data = getfield(F, :data)
    name === :L ? UnitLowerTriangular(data) : name === :Lt ? UnitUpperTriangular(data) :
        name === :D ? Diagonal(data.dv) : name === :d ? data.dv : getfield(F, name)
end

function ldiv!(F::LDLt, X::AbstractVecOrMat)
    check_system(F, X)
    (; dv, ev), n = F.data, size(F, 1)
    for j in 1:size(X, 2)
        for k in 2:n
            X[k, j] -= ev[k-1] * X[k-1, j]
        end
        for k in n:-1:1
            X[k, j] = k < n ? X[k, j] / dv[k] - ev[k] * X[k+1, j] : X[k, j] / dv[k]
        end
    end
    X
end
