# The singular value decomposition, and the measures of a matrix that rest on it.

"What `svd` gives: `F.U * Diagonal(F.S) * F.Vt == A`. `F.V` is `F.Vt'`."
struct SVD{T,Tr,M<:AbstractArray{T},C<:AbstractVector{Tr}} <: Factorization{T}
    U::M
    S::C
    Vt::M
end

"""
`svd(A; full = false)` gives the singular vectors and values, as in `U, S, V = svd(A)`. With `full`,
`U` and `V` are square.
"""
function svd(A::AbstractVecOrMat; full::Bool = false)
    data = finite(lapack_copy(require_dense(A, "singular values")))
    T, (rows, columns), count = eltype(data), size(data), minimum(size(data))
    U, Vt = Matrix{T}(I, rows, full ? rows : count), Matrix{T}(I, full ? columns : count, columns)
    values = zeros(real(T), count)
    converged(lapack!(full ? :full_svd : :thin_svd, "", sizes_of(data), data, values, U, Vt))
    SVD(U, values, Vt)
end
svd(A::Flipped; full::Bool = false) = flipped_svd(flip_of(A), svd(A.parent; full))
flipped_svd(flip, F) = SVD(flip(F.Vt), F.S, flip(F.U))

"`svdvals(A)` is a vector of the singular values, from the greatest to the least."
function svdvals(A::AbstractVecOrMat)
    A isa Diagonal && return sort!(Vector(abs.(A.diag)); rev = true)
    data = finite(lapack_copy(require_dense(A, "singular values")))
    values = zeros(real(eltype(data)), minimum(size(data)))
    converged(lapack!(:singular_values, "", sizes_of(data), data, values))
    values
end
svdvals(x::Number) = abs(x)
svdvals(F::SVD) = F.S

"`svd!(A)` is `svd`, and may overwrite `A`."
svd!(A::AbstractVecOrMat; options...) = svd(A; options...)
"`svdvals!(A)` is `svdvals`, and may overwrite `A`."
svdvals!(A::AbstractVecOrMat) = svdvals(A)

size(F::SVD) = (size(F.U, 1), size(F.Vt, 2))
factor_names(::SVD) = (:U, :S, :V)
public_names(::SVD) = (:U, :S, :V, :Vt)
shown_factors(F::SVD) = ("U factor" => F.U, "singular values" => F.S, "Vt factor" => F.Vt)
@inline getproperty(F::SVD, name::Symbol) = name === :V ? getfield(F, :Vt)' : getfield(F, name)
adjoint(F::SVD) = flipped_svd(adjoint, F)
Matrix(F::SVD) = ((U, S, Vt) = truncated(F, length(F.S)); U * Diagonal(S) * Vt)

truncated(F::SVD, count::Int) = (F.U[:, 1:count], F.S[1:count], F.Vt[1:count, :])
function solution(F::SVD, X)
    U, S, Vt = truncated(F, count_significant(F.S, 0, eps(eltype(F.S))))
    Vt' * (S .\ (U' * X))
end
inv(F::SVD) = (square_size(F); invertible(Diagonal(F.S)); F \ Matrix{eltype(F)}(I, size(F)))
ldiv!(F::SVD, X::AbstractVecOrMat) = copy_exactly!(X, F \ X)

relative_tolerance(A, atol) = iszero(atol) * minimum(size(A)) * eps(real(float(eltype(A))))
count_significant(values, atol, rtol) =
    isempty(values) ? 0 : count(>(max(atol, rtol * maximum(values))), values)

"`rank(A; atol, rtol)` counts the singular values above `atol`, and above `rtol` times the greatest."
rank(A::Union{AbstractVecOrMat,SVD}; atol::Real = 0, rtol::Real = relative_tolerance(A, atol)) =
    count_significant(svdvals(issparse(A) ? Array(A) : A), atol, rtol)
rank(x::Number) = iszero(x) ? 0 : 1

"`pinv(A; atol, rtol)` is the pseudoinverse. Singular values that `rank` would not count are dropped."
function pinv(A::AbstractMatrix; atol::Real = 0, rtol::Real = relative_tolerance(A, atol))
    A isa RowVector && return vec(pinv(Matrix(A); atol, rtol))
    if A isa Diagonal
        least = iszero(atol) && rtol == relative_tolerance(A, atol) ? 0 : max(atol, rtol * norm(A, Inf))
        return Diagonal(map(x -> abs(x) > least ? pinv(x) : zero(pinv(x)), A.diag))
    end
    F = svd(A)
    U, S, Vt = truncated(F, count_significant(F.S, atol, rtol))
    Vt' * (S .\ U')
end
pinv(A::AbstractMatrix, rtol::Real) = pinv(A; rtol)
pinv(v::AbstractVector) = transpose(iszero(v) ? float(zero(v)) : conj(v) / sum(abs2, v))
pinv(x::Number) = isfinite(inv(x)) ? inv(x) : zero(inv(x))

"`nullspace(A; atol, rtol)` has orthonormal columns that span the vectors which `A` takes to zero."
function nullspace(A::AbstractVecOrMat; atol::Real = 0, rtol::Real = relative_tolerance(A, atol))
    F = svd(A; full = true)
    copy(F.Vt[count_significant(F.S, atol, rtol)+1:end, :]')
end

"`cond(A, p = 2)` is the condition number in the operator norm `p`, which is 1, 2 or `Inf`."
function cond(A::AbstractMatrix, p::Real = 2)
    if p == 2
        values = svdvals(A)
        return isempty(values) ? zero(eltype(values)) :
            iszero(values[1]) ? oftype(float(values[1]), Inf) : values[1] / values[end]
    end
    magnitude, F = opnorm(A, p), lu(Matrix(A); check = false)
    issuccess(F) ? magnitude * opnorm(inv(F), p) : oftype(magnitude, Inf)
end
cond(x::Number, p::Real = 2) = iszero(x) ? Inf : 1.0
