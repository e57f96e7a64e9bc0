# The Schur form, and the equations that it solves.

"What `schur(A)` gives: `A == F.Z * F.T * F.Z'`."
struct Schur{Ty,S<:AbstractMatrix,C<:AbstractVector} <: Factorization{Ty}
    T::S
    Z::S
    values::C
end
Schur(T::AbstractMatrix{Ty}, Z::AbstractMatrix{Ty}, values::AbstractVector) where {Ty} =
    Schur{Ty,typeof(T),typeof(values)}(T, Z, values)

"""
`schur(A)` gives `T, Z, values`, where `Z` is unitary and `T` is upper triangular, but for a block of
two rows for each pair of complex eigenvalues of a real matrix.
"""
function schur(A::AbstractMatrix)
    n = square_size(A)
    T = finite(lapack_copy(require_dense(A, "eigenvalues")))
    parts, Z = value_parts(eltype(T), n), zeros(eltype(T), n, n)
    converged(lapack!(:schur, "", sizes_of(T), T, parts..., Z))
    Schur(T, Z, joined_parts(parts, Z, false)[1])
end
function schur(A::RealHermSymComplexHerm)
    values, vectors = eigen(A)
    Schur(Matrix{eltype(vectors)}(Diagonal(values)), vectors, values)
end
schur(::AbstractMatrix, ::AbstractMatrix) = refuse("the generalized `schur`")
"`schur!(A)` is `schur`, and may overwrite `A`."
schur!(matrices::AbstractMatrix...) = schur(matrices...)

getproperty(F::Schur, name::Symbol) = getfield(F, name === :Schur ? :T : name === :vectors ? :Z : name)
size(F::Schur) = size(F.T)
factor_names(::Schur) = (:T, :Z, :values)
shown_factors(F::Schur) = ("T factor" => F.T, "Z factor" => F.Z, "eigenvalues" => F.values)
Matrix(F::Schur) = F.Z * F.T * F.Z'

# Complex `T, Z` with no blocks. Starting from the real form keeps real eigenvalues exactly real.
function triangular_form(F::Schur)
    T, Z = complex.(F.T), complex.(F.Z)
    for k in 1:size(T, 1)-1
        iszero(T[k+1, k]) && continue
        a, b = normalize([F.values[k] - T[k+1, k+1], T[k+1, k]]) # an eigenvector of the block
        rotation, pair = [a -conj(b); b conj(a)], k:k+1
        T[pair, :] = rotation' * T[pair, :]
        T[:, pair] *= rotation
        Z[:, pair] *= rotation
        T[k+1, k] = 0
    end
    (T, Z)
end

"`sylvester(A, B, C)` is the `X` for which `A * X + X * B + C` is zero."
function sylvester(A::AbstractMatrix, B::AbstractMatrix, C::AbstractMatrix)
    size(C) == (square_size(A), square_size(B)) ||
        throw(DimensionMismatch(string("sizes ", size(A), " and ", size(B), " do not fit ", size(C))))
    E = lapack_eltype(A, B, C)
    (R, U), (S, V) = map(M -> triangular_form(schur(lapack_copy(M, E))), (A, B))
    Y = -(U' * C * V)
    for j in axes(Y, 2)
        any(==(-S[j, j]), diag(R)) && throw(LAPACKException(1))
        Y[:, j] = UpperTriangular(R + S[j, j] * I) \ (Y[:, j] - Y[:, 1:j-1] * S[1:j-1, j])
    end
    E <: Real ? real(U * Y * V') : U * Y * V'
end
sylvester(a::Number, b::Number, c::Number) = -c / (a + b)

"`lyap(A, C)` is the `X` for which `A * X + X * A' + C` is zero."
lyap(A, C) = sylvester(A, A', C)
