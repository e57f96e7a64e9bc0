# Linear systems: Gaussian elimination for square ones, and Householder reflections for the rest.

export det, logdet, logabsdet, isposdef

solution_eltype(A, B) = typeof(one(eltype(A)) * one(eltype(B)) / 1)

function swap_rows!(A, i, k)
    for j in 1:size(A, 2)
        A[i, j], A[k, j] = A[k, j], A[i, j]
    end
end

# Subtracts multiples of row `k` from the rows below it, by the factors in column `k` of `U`.
function subtract_multiples!(A, U, k, columns)
    for j in columns
        lead = A[k, j]
        for i in k+1:size(A, 1)
            A[i, j] -= U[i, k] * lead
        end
    end
end

# Applies the earlier steps of elimination to column `j`. Each element's products are summed before
# they are subtracted, as Julia's are, so that the two agree on which small matrices are singular.
function update_column!(U::Matrix{T}, sums::Vector{T}, j) where {T}
    fill!(sums, zero(T))
    for k in 1:j-1
        lead = U[k, j] -= sums[k]
        for i in k+1:size(U, 1)
            sums[i] += U[i, k] * lead
        end
    end
    for i in j:size(U, 1)
        U[i, j] -= sums[i]
    end
end

# Makes the upper triangle of `U` that of a system equal to `U * x == B`, and gives the sign of the
# row exchanges. Each pivot is the largest left in its column.
function eliminate!(U::Matrix, B::Matrix)
    parity = 1
    sums = scratch_array(eltype(U), (size(U, 1),))
    for k in 1:size(U, 1)
        update_column!(U, sums, k)
        pivot = argmax(i -> abs(U[i, k]), k:size(U, 1))
        iszero(U[pivot, k]) && continue
        if pivot != k
            swap_rows!(U, pivot, k)
            swap_rows!(B, pivot, k)
            parity = -parity
        end
        scale = inv(U[k, k])
        for i in k+1:size(U, 1)
            U[i, k] *= scale
        end
        subtract_multiples!(B, U, k, 1:size(B, 2))
    end
    parity
end

function back_substitute!(U::Matrix, B::Matrix)
    zero_pivot = findfirst(iszero, diag(U))
    zero_pivot === nothing || throw(SingularException(zero_pivot))
    for j in 1:size(B, 2), k in size(U, 2):-1:1
        known = B[k, j] /= U[k, k]
        for i in 1:k-1
            B[i, j] -= U[i, k] * known
        end
    end
    B
end

function apply_reflection!(A, normal, k, columns)
    for j in columns
        part = view(A, k:size(A, 1), j)
        part .-= normal .* (2 * dot(normal, part))
    end
end

# Applies to both matrices the reflections that make the tall `R` upper triangular.
function triangulate!(R::Matrix, B::Matrix)
    tolerance = size(R, 1) * eps(real(eltype(R))) * norm(R)
    for k in 1:size(R, 2)
        normal = R[k:end, k]
        norm(normal) > tolerance ||
            refuse("a system of deficient rank")
        normal[1] += (iszero(normal[1]) ? one(normal[1]) : sign(normal[1])) * norm(normal)
        normal ./= norm(normal)
        apply_reflection!(R, normal, k, k:size(R, 2))
        apply_reflection!(B, normal, k, 1:size(B, 2))
    end
end

function solve(A::Matrix, B::Matrix)
    rows, columns = size(A)
    if rows < columns # the shortest solution lies in the span of the rows
        R, Q = Matrix(A'), Matrix{eltype(A)}(I, columns, columns)
        triangulate!(R, Q)
        return Q[1:rows, :]' * solve(Matrix(triu(R[1:rows, :])'), B)
    end
    rows == columns ? eliminate!(A, B) : triangulate!(A, B)
    back_substitute!(A, B)[1:columns, :]
end

function check_system(A, B)
    A isa AbstractArray && require_one_based_indexing(A, B)
    size(A, 1) == size(B, 1) ||
        throw(
        DimensionMismatch(string("sizes ", size(A), " and ", size(B), " differ in their rows")))
end

# For a smaller matrix, loading OpenBLAS would cost more than it saves.
is_worth_lapack(A) = length(A) * minimum(size(A)) >= SMALLEST_BLAS_PRODUCT

function \(A::AbstractVecOrMat, B::AbstractVecOrMat)
    check_system(A, B)
    is_patterned(A) | is_patterned(B) && return patterned_solution(A, B)
    T = solution_eltype(A, B)
    A isa AbstractMatrix && T <: BlasFloat && (size(A, 1) != size(A, 2) || is_worth_lapack(A)) &&
        return call_opaquely(lapack_solution, Matrix{T}(A), Array{T}(B))::Array{T,ndims(B)}
    X = solve(Matrix{T}(as_matrix(A)), Matrix{T}(as_matrix(B)))
    B isa AbstractVector ? (A isa AbstractVector ? X[1] : vec(X)) : X
end
/(A::AbstractVecOrMat, B::AbstractVecOrMat) = copy(adjoint(adjoint(B) \ adjoint(A)))
/(x::Number, v::AbstractVector) = transpose(x .* conj(v) ./ sum(abs2, v))
function inv(A::AbstractMatrix)
    inverse = A \ one(A)
    istriu(A) ? triu!(inverse) : istril(A) ? tril!(inverse) : inverse
end

"`det(A)` is the determinant of a square matrix."
function det(A::AbstractMatrix)
    square_size(A)
    istriu(A) || istril(A) || return eliminated_determinant(signed_pivots(A)...)
    convert(solution_eltype(A, A), foldl(*, diag(A); init = one(eltype(A))))
end
eliminated_determinant(parity, pivots) =
    any(iszero, pivots) ? zero(eltype(pivots)) : foldl(*, pivots) * parity
det(x::Number) = x
function signed_pivots(A)
    U = Matrix{solution_eltype(A, A)}(A)
    eltype(U) <: BlasFloat && is_worth_lapack(A) && size(A, 1) == size(A, 2) &&
        return call_opaquely(lapack_pivots, U)::Tuple{Int,Vector{eltype(U)}}
    (eliminate!(U, similar(U, square_size(A), 0)), diag(U))
end

"`logabsdet(A)` is `(log(abs(det(A))), sign(det(A)))`, with no overflow on the way."
logabsdet(A::AbstractMatrix) = log_of_pivots(signed_pivots(A)...)
function log_of_pivots(parity, pivots)
    any(iszero, pivots) ? logabsdet(zero(eltype(pivots))) :
        (sum(log.(abs.(pivots))), parity * prod(sign.(pivots)))
end
logabsdet(x::Number) = (log(abs(x)), sign(x))
"`logdet(A)` is `log(det(A))`, with no overflow on the way."
logdet(A::AbstractMatrix) = ((size, direction) = logabsdet(A); size + log(direction))
logdet(x::Number) = log(x)

"`isposdef(A)` tells whether `A` is Hermitian and positive definite."
function isposdef(A::AbstractMatrix)
    ishermitian(A) || return false
    U = Matrix{solution_eltype(A, A)}(A)
    for k in 1:size(U, 1)
        real(U[k, k]) > 0 || return false
        U[k+1:end, k] ./= U[k, k]
        subtract_multiples!(U, U, k, k+1:size(U, 2))
    end
    true
end
isposdef(x::Number) = isreal(x) && real(x) > 0
