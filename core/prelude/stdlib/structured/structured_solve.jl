# Linear systems, inverses and determinants of special matrices.

# `A \ B`, whose sizes agree.
function patterned_solution(A, B)
    A isa Diagonal && return scale_rows(\, dense_diagonal(invertible(A)), B)
    is_patterned(A) || return A \ Array(B)
    A isa Union{Triangular,Bidiagonal} || return factored_solution(A, Array(B))
    T = A isa UnitTriangular ? product_eltype(A, B) : solution_eltype(A, B)
    X = ldiv!(A, Array{T}(B))
    B isa Diagonal && A isa Bidiagonal ? triangle_kind(is_upper_triangle(A), false)(X) :
        B isa Diagonal ? X : in_common_triangle(X, A, B)
end
factored_solution(A, B) =
    issparse(A) ? sparse_solution(as_sparse(A), B) : A isa Banded ? factorize(A) \ B : Matrix(A) \ B

function /(A::AbstractMatrix, D::Diagonal)
    A isa RowVector && return flip_of(A)(flip_of(A)(D) \ A.parent)
    check_system(D, transpose(A))
    scale_columns(/, A, dense_diagonal(invertible(D)))
end

function invertible(A)
    zero_pivot = findfirst(i -> A[i, i] isa Number && iszero(A[i, i]), 1:size(A, 1))
    zero_pivot === nothing ? A : throw(SingularException(zero_pivot))
end

"""
`ldiv!(A, B)` overwrites `B` with `A \\ B`, for a factorization or a structured matrix `A`.
`ldiv!(X, A, B)` stores it in `X`.
"""
function ldiv!(A::Structured, B::AbstractVecOrMat)
    check_system(A, B)
    A isa Diagonal && return copyto!(B, A \ B)
    A isa Union{Tridiagonal,SymTridiagonal} && return ldiv!(factorize(A), B)
    invertible(A)
    is_for_lapack(A, B) ? lapack_substitute!(A, B) :
        substitute!(walkable(A), B, is_upper_triangle(A), A isa UnitTriangular)
end
ldiv!(X::AbstractVecOrMat, A::Structured, B::AbstractVecOrMat) = ldiv!(A, copy!(X, B))
rdiv!(A::AbstractMatrix, B::Structured) = copyto!(A, A / B)

# Solves in place with a matrix that is zero on one side of its diagonal, and nowhere on it.
function substitute!(A, X, is_upper::Bool, is_unit::Bool)
    n = size(A, 1)
    for j in 1:size(X, 2), step in 1:n
        k = is_upper ? n + 1 - step : step
        known = is_unit ? X[k, j] : (X[k, j] = A[k, k] \ X[k, j])
        for p in places_beside_diagonal(A, k, is_upper)
            X[place_row(A, p), j] -= place_value(A, p, k) * known
        end
    end
    X
end
places_beside_diagonal(A, k::Int, is_above::Bool) =
    (places = column_places(A, k); is_above ? (first(places):k-1) : (k+1:last(places)))

is_for_lapack(A, X) = A isa Triangular && X isa Array{<:BlasFloat} && !issparse(A) &&
    promote_eltype(A, X) === eltype(X) && is_worth_lapack(A) && !isempty(X)
function lapack_substitute!(A::Triangular, X::Array{T}) where {T}
    is_flipped = A.data isa Flipped
    data = convert(Matrix{T}, is_flipped ? A.data.parent : A.data)
    flags = string(is_upper_triangle(A) != is_flipped ? 'U' : 'L', !is_flipped ? 'N' :
        A.data isa Adjoint ? 'C' : 'T',
                   A isa UnitTriangular ? 'U' : 'N')
    lapack!(:substitute, flags, (size(A)..., size(X, 2)), data, X)
    X
end

function inv(A::Special)
    A isa Diagonal && return Diagonal(inv.(invertible(A).diag))
    inverse = A \ Matrix{solution_eltype(A, A)}(I, size(A))
    A isa Mirrored ? kind_of(A)(inverse, A.uplo) :
        is_upper_triangle(A) | is_lower_triangle(A) ?
            triangle_kind(is_upper_triangle(A), A isa UnitTriangular)(inverse) : inverse
end

function det(A::Special)
    A isa Union{Diagonal,Triangular} && return prod(det, band(A, 0); init = det(one(leaf_type(A))))
    A isa Bidiagonal && return convert(solution_eltype(A, A), prod(A.dv))
    A isa Banded && return continuant(A)
    A isa Hermitian ? real(det(plain_matrix(A))) : det(plain_matrix(A))
end

# Each leading minor of a tridiagonal matrix follows from the two before it.
function continuant(A::Banded)
    earlier, minor = zero(eltype(A)), one(eltype(A))
    for k in 1:size(A, 1)
        earlier, minor = minor, k == 1 ? A[1, 1] * minor : A[k, k] * minor - A[k, k-1] * A[k-1, k] * earlier
    end
    minor
end

function signed_pivots(A::Special)
    is_upper_triangle(A) | is_lower_triangle(A) && return (1, float(Vector(band(A, 0))))
    A isa Banded ? signed_pivots(lu(Tridiagonal(A); check = false)) : signed_pivots(plain_matrix(A))
end

isposdef(A::Patterned) =
    ishermitian(A) && issuccess(cholesky(A isa Banded ? as_sparse(A) : A; check = false))
