# The diagonals of a matrix, and what lies on either side of them.

export tr, diag, diagm, diagind, triu, tril, issymmetric, ishermitian, isdiag, istriu, istril,
    triu!, tril!, diagview

"`diag(A, k = 0)` is a vector of the diagonal of `A`, or of the one `k` places above it."
function diag(A::AbstractMatrix, k::Integer = 0)
    require_one_based_indexing(A)
    eltype(A)[A[i, i+k] for i in max(1, 1 - k):min(size(A, 1), size(A, 2) - k)]
end

"""
`diagm([rows, columns,] v)` is the matrix that has `v` on its diagonal, and zeros elsewhere.
`k => v` puts `v` that far above it.
"""
diagm(v::AbstractVector) = diagm(0 => v)
diagm(rows::Integer, columns::Integer, v::AbstractVector) = diagm(rows, columns, 0 => v)
function diagm(diagonals::Pair...)
    count = maximum(((k, v),) -> length(v) + abs(k), diagonals; init = 0)
    diagm(count, count, diagonals...)
end
function diagm(rows::Integer, columns::Integer, diagonals::Pair...)
    A = zeros(promote_eltype(map(last, diagonals)...), rows, columns)
    for (k, v) in diagonals
        places = diagind(A, k)
        length(v) <= length(places) ||
            throw(DimensionMismatch(string("diagonal ", k, " is shorter than ", length(v))))
        A[places[1:length(v)]] .+= v
    end
    A
end

"`diagind(A, k = 0)` is the range of the linear indices of `diag(A, k)`."
diagind(A::AbstractMatrix, k::Integer = 0) = diagind(size(A)..., k)
function diagind(rows::Integer, columns::Integer, k::Integer = 0)
    count = max(0, min(rows + min(k, 0), columns - max(k, 0)))
    counted_range(k >= 0 ? k * rows + 1 : 1 - k, rows + 1, count)
end

"`triu(A, k = 0)` is a copy of `A` with zeros below the diagonal, or below the one `k` above it."
triu(A::AbstractMatrix, k::Integer = 0) =
    ifelse.(axes(A, 2)' .- axes(A, 1) .>= k, A, zero(eltype(A)))
"`tril(A, k = 0)` is a copy of `A` with zeros above the diagonal, or above the one `k` above it."
tril(A::AbstractMatrix, k::Integer = 0) =
    ifelse.(axes(A, 2)' .- axes(A, 1) .<= k, A, zero(eltype(A)))
"`triu!(A, k = 0)` is `triu` in place."
triu!(A::AbstractMatrix, k::Integer = 0) = copy_elements!(A, triu(A, k))
"`tril!(A, k = 0)` is `tril` in place."
tril!(A::AbstractMatrix, k::Integer = 0) = copy_elements!(A, tril(A, k))
"`diagview(A, k = 0)` is `diag(A, k)` without a copy."
diagview(A::AbstractMatrix, k::Integer = 0) = view(A, diagind(A, k))
"`issymmetric(A)` tells whether `A` equals its transpose."
issymmetric(A::AbstractMatrix) = A == transpose(A)
"`ishermitian(A)` tells whether `A` equals `A'`."
ishermitian(A::AbstractMatrix) = A == A'
"`istriu(A, k = 0)` tells whether all is zero below the diagonal, or below the one `k` above it."
istriu(A::AbstractMatrix, k::Integer = 0) = iszero(tril(A, k - 1))
"`istril(A, k = 0)` tells whether all is zero above the diagonal, or above the one `k` above it."
istril(A::AbstractMatrix, k::Integer = 0) = iszero(triu(A, k + 1))
"`isdiag(A)` tells whether all is zero off the diagonal."
isdiag(A::AbstractMatrix) = istriu(A) && istril(A)
"`tr(A)` is the sum of the diagonal of a square matrix."
tr(A::AbstractMatrix) = (square_size(A); sum(diag(A)))
tr(x::Number) = x
issymmetric(x::Number) = x == x
ishermitian(x::Number) = x == conj(x)
istriu(::Number) = true
istril(::Number) = true
isdiag(::Number) = true
