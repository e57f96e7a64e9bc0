# Eigenvalues and eigenvectors.

"What `eigen(A)` gives: `A * F.vectors == F.vectors * Diagonal(F.values)`."
struct Eigen{T,V,S<:AbstractMatrix,U<:AbstractVector} <: Factorization{T}
    values::U
    vectors::S
end
Eigen(values::AbstractVector{V}, vectors::AbstractMatrix{T}) where {T,V} =
    Eigen{T,V,typeof(vectors),typeof(values)}(values, vectors)

"What `eigen(A, B)` gives: `A * F.vectors == B * F.vectors * Diagonal(F.values)`."
struct GeneralizedEigen{T,V,S<:AbstractMatrix,U<:AbstractVector} <: Factorization{T}
    values::U
    vectors::S
end
GeneralizedEigen(values::AbstractVector{V}, vectors::AbstractMatrix{T}) where {T,V} =
    GeneralizedEigen{T,V,typeof(vectors),typeof(values)}(values, vectors)

const AnyEigen = Union{Eigen,GeneralizedEigen}

eigsortby(λ) = λ isa Real ? λ : reim(λ)

"""
`eigen(A; sortby)` gives the eigenvalues and eigenvectors, as in `values, vectors = eigen(A)`.
`eigen(A, B)` solves `A * x == λ * B * x`. For a symmetric matrix, a range or two bounds after it
choose some of them. The matrix is always balanced, whatever `permute` and `scale` say.
"""
eigen(A::AbstractMatrix; sortby = default_order(A), permute::Bool = true, scale::Bool = true) =
    Eigen(sorted_spectrum(spectrum(A, true)..., sortby)...)
eigen(A::AbstractMatrix, B::AbstractMatrix; sortby = eigsortby) =
    GeneralizedEigen(sorted_spectrum(spectrum(A, B, true)..., sortby)...)
eigen(x::Number) = Eigen([x], fill(one(x), 1, 1))
function eigen(A::Union{Mirrored,SymTridiagonal}, wanted::Union{UnitRange,Real}...)
    values, vectors = eigen(A; sortby = eigsortby)
    chosen = chosen_places(values, wanted...)
    Eigen(values[chosen], vectors[:, chosen])
end
eigen(A::Union{Mirrored,SymTridiagonal}; sortby = eigsortby) =
    Eigen(sorted_spectrum(spectrum(A, true)..., sortby)...)
chosen_places(values, places::UnitRange) = places
chosen_places(values, above::Real, up_to::Real) = findall(λ -> above < λ <= up_to, values)

"`eigvals(A[, B]; sortby)` is the `values` of `eigen`, at less cost."
eigvals(A::AbstractMatrix; sortby = default_order(A), permute::Bool = true, scale::Bool = true) =
    sorted_values(spectrum(A, false)[1], sortby)
eigvals(A::AbstractMatrix, B::AbstractMatrix; sortby = eigsortby) =
    sorted_values(spectrum(A, B, false)[1], sortby)
eigvals(A::Union{Mirrored,SymTridiagonal}, first::Union{UnitRange,Real}, others::Real...) =
    (values = eigvals(A); values[chosen_places(values, first, others...)])
eigvals(x::Number) = isreal(x) ? real(x) : x
eigvals(F::AnyEigen) = F.values

"`eigvecs(A[, B])` is the `vectors` of `eigen`."
eigvecs(matrices::AbstractMatrix...; options...) = eigen(matrices...; options...).vectors
eigvecs(F::AnyEigen) = F.vectors
"`eigen!(A)` is `eigen`, and may overwrite `A`."
eigen!(arguments...; options...) = eigen(arguments...; options...)
"`eigvals!(A)` is `eigvals`, and may overwrite `A`."
eigvals!(arguments...; options...) = eigvals(arguments...; options...)
"`eigmax(A)` is the greatest eigenvalue. All must be real."
eigmax(A::Union{Number,AbstractMatrix}) = maximum(real_eigenvalues(A))
"`eigmin(A)` is the least eigenvalue. All must be real."
eigmin(A::Union{Number,AbstractMatrix}) = minimum(real_eigenvalues(A))
function real_eigenvalues(A)
    values = eigvals(A)
    eltype(values) <: Real ? values :
        throw(DomainError(A, "its eigenvalues are complex, and so have no order"))
end

# Those that can be read off a diagonal stay in its order.
default_order(A) = A isa Union{Diagonal,Bidiagonal,Triangular} ? nothing : eigsortby
sorted_values(values, sortby) = sortby === nothing ? values : sort(values; by = sortby)
function sorted_spectrum(values, vectors, sortby)
    (sortby === nothing || issorted(values; by = sortby)) && vectors isa Matrix && return (values, vectors)
    sortby === nothing && return (values, vectors)
    order = sortperm(values; by = sortby)
    (values[order], vectors[:, order])
end

# The eigenvalues, and the eigenvectors if they are wanted.
function spectrum(A::AbstractMatrix, wants_vectors::Bool)
    square_size(A)
    data = finite(lapack_copy(require_dense(A, "eigenvalues")))
    ishermitian(data) ? hermitian_spectrum!(data, read_side(A), wants_vectors) :
        general_spectrum!(data, wants_vectors)
end
spectrum(A::Diagonal, wants_vectors::Bool) = (Vector(A.diag), Diagonal(ones(float(eltype(A)), size(A, 1))))
function spectrum(A::Union{Bidiagonal,Triangular}, wants_vectors::Bool)
    wants_vectors || return (Vector(band(A, 0)), nothing)
    order = is_upper_triangle(A) ? (1:1:size(A, 1)) : (size(A, 1):-1:1)
    values, vectors = general_spectrum!(finite(lapack_copy(A)[order, order]), true)
    A isa Triangular && (vectors ./= maximum(z -> abs(real(z)) + abs(imag(z)), vectors; dims = 1,
                                             init = zero(real(eltype(vectors)))))
    (values[order], vectors[order, order])
end
function spectrum(A::SymTridiagonal{<:Real}, wants_vectors::Bool)
    T, n = lapack_eltype(A), size(A, 1)
    values, vectors = zeros(T, n), room_for_vectors(T, n, wants_vectors)
    bands = finite(Vector{T}(A.dv)), finite(T[Vector(band(A, 1)); zeros(min(n, 1))])
    converged(lapack!(wants_vectors ? :tridiagonal_vectors :
        :tridiagonal_values, "", sizes_of(A), bands..., values, vectors))
    (values, vectors)
end
room_for_vectors(T, n::Int, is_wanted::Bool) = is_wanted ? zeros(T, n, n) : zeros(T, 1, 1)

require_dense(A, what::String) =
    A isa SparseLike ?
        throw(ArgumentError(string("the ", what, " of a sparse matrix need `Matrix(A)`"))) : A

function hermitian_spectrum!(A::Matrix{T}, uplo::Char, wants_vectors::Bool) where {T}
    values, vectors = zeros(real(T), size(A, 1)), room_for_vectors(T, size(A, 1), wants_vectors)
    converged(lapack!(wants_vectors ? :hermitian_vectors :
        :hermitian_values, string(uplo), sizes_of(A), A, values, vectors))
    (values, vectors)
end

function general_spectrum!(A::Matrix{T}, wants_vectors::Bool) where {T}
    n = size(A, 1)
    parts, vectors = value_parts(T, n), room_for_vectors(T, n, wants_vectors)
    converged(lapack!(wants_vectors ? :general_vectors :
        :general_values, "", sizes_of(A), A, parts..., vectors))
    joined_parts(parts, vectors, wants_vectors)
end

function spectrum(A::AbstractMatrix, B::AbstractMatrix, wants_vectors::Bool)
    n = square_size(A)
    n == square_size(B) || throw(DimensionMismatch(string("sizes ", size(A), " and ", size(B), " differ")))
    T = lapack_eltype(A, B)
    left, right = map(X -> finite(lapack_copy(require_dense(X, "eigenvalues"), T)), (A, B))
    ishermitian(left) && isposdef(right) || return pencil_spectrum!(left, right, wants_vectors)
    values = zeros(real(T), n)
    converged(lapack!(:definite_pencil, wants_vectors ? "V" : "N", sizes_of(A), left, right, values))
    (values, left)
end

function pencil_spectrum!(A::Matrix{T}, B::Matrix{T}, wants_vectors::Bool) where {T}
    n = size(A, 1)
    parts, divisors, vectors = value_parts(T, n), zeros(T, n), zeros(T, n, n)
    converged(lapack!(:general_pencil, wants_vectors ? "V" :
        "N", sizes_of(A), A, B, parts..., divisors, vectors))
    values, joined = joined_parts(parts, vectors, wants_vectors)
    (values ./ divisors, joined)
end

# For a real matrix, LAPACK gives the real and imaginary parts of the values apart. The vectors of a
# conjugate pair then share two columns, which hold the real and the imaginary part of the first.
value_parts(T, n::Int) = T <: Real ? (zeros(T, n), zeros(T, n)) : (zeros(T, n),)
function joined_parts(parts::Tuple, vectors, wants_vectors::Bool)
    (length(parts) == 1 || iszero(parts[2])) && return (parts[1], vectors)
    joined = complex(vectors)
    for j in (wants_vectors ? findall(>(0), parts[2]) : Int[])
        joined[:, j] = complex.(vectors[:, j], vectors[:, j+1])
        joined[:, j+1] = conj(joined[:, j])
    end
    (complex.(parts...), joined)
end

size(F::AnyEigen) = size(F.vectors)
factor_names(::AnyEigen) = (:values, :vectors)
shown_factors(F::AnyEigen) = ("values" => F.values, "vectors" => F.vectors)
Matrix(F::Eigen) = F.vectors * Diagonal(F.values) / F.vectors
inv(F::Eigen) = F.vectors * inv(Diagonal(F.values)) / F.vectors
det(F::Eigen) = prod(F.values)
isposdef(F::AnyEigen) = all(isposdef, F.values)
