# What all factorizations share. Each kind defines `size`, `Matrix`, and `ldiv!` or `solution`, and:
#
#     factor_names(F)   the properties that destructuring gives
#     shown_factors(F)  a heading and a value for each part of its display

"The supertype of what `lu`, `cholesky`, `qr`, `eigen` and `svd` give."
abstract type Factorization{T} end

const BlasReal = Union{Float32,Float64}
const BlasComplex = Union{ComplexF32,ComplexF64}
const BlasFloat = Union{Float32,Float64,ComplexF32,ComplexF64}
const BlasInt = Int

"`PosDefException(info)`: a matrix is not positive definite, or not Hermitian if `info` is -1."
struct PosDefException <: Exception
    info::Int
end
const NOT_HERMITIAN = "the matrix is not Hermitian; if it differs only by rounding, wrap it in `Hermitian`"
explanation(io, e::PosDefException) = e.info == -1 ? NOT_HERMITIAN : "the matrix is not positive definite"

"`ZeroPivotException(info)`: an elimination that exchanges no rows has met a zero."
struct ZeroPivotException <: Exception
    info::Int
end
explanation(io, e::ZeroPivotException) =
    string("pivot ", e.info, " is zero; `lu` can exchange rows to avoid that")

"`LAPACKException(info)`: an iteration of LAPACK's has not converged."
struct LAPACKException <: Exception
    info::Int
end

abstract type PivotingStrategy end
"Asks a factorization to exchange no rows or columns."
struct NoPivot <: PivotingStrategy end
"Asks `lu` to take the largest element left in each column as its pivot."
struct RowMaximum <: PivotingStrategy end
"Asks `lu` to take the first element left in each column that is not zero."
struct RowNonZero <: PivotingStrategy end
"Asks `qr` to take the longest column that is left."
struct ColumnNorm <: PivotingStrategy end

# A copy of `A` that LAPACK can work on.
lapack_copy(A, ::Type{T} = lapack_eltype(A)) where {T} = Matrix{T}(as_matrix(A))
function lapack_eltype(arrays...)
    T = float(promote_type(Float32, tuple_map(A -> float(leaf_type(A)), arrays)...))
    T <: BlasFloat ? T : refuse(string("this factorization of a matrix of ", T))
end

lapack!(task::Symbol, flags::String, sizes::Dims{3}, arrays...) =
    lapack_run!(task, flags, sizes..., arrays...)::Int
finite(A) = all(isfinite, A) ? A : throw(ArgumentError("the matrix holds an Inf or a NaN"))
converged(info::Int) = info == 0 || throw(LAPACKException(info))
sizes_of(A, others::Int = 0) = (size(A, 1), size(A, 2), others)

eltype(::Type{<:Factorization{T}}) where {T} = T
size(F::Factorization, dimension::Integer) = extent(size(F), Int(dimension))
Array(F::Factorization) = Matrix(F)
AbstractMatrix(F::Factorization) = Matrix(F)
AbstractArray(F::Factorization) = Matrix(F)
convert_other(::Type{A}, F::Factorization) where {A<:AbstractArray} = convert(A, Matrix(F))
broadcastable(F::Factorization) = Ref(F)

iterate(F::Factorization, k::Int = 1) =
    k > length(factor_names(F)) ? nothing : (getproperty(F, factor_names(F)[k]), k + 1)
propertynames(F::Factorization, private::Bool = false) =
    (union(public_names(F), private ? fieldnames(typeof(F)) : ())...,)
public_names(F::Factorization) = is_librarys(F) ? factor_names(F) : fieldnames(typeof(F))
is_librarys(F::Factorization) = applicable(factor_names, F)
field_values(F) = ntuple(k -> getfield(F, k), nfields(F))
==(F::Factorization, G::Factorization) = kind_of(F) === kind_of(G) && field_values(F) == field_values(G)
isequal(F::Factorization, G::Factorization) =
    kind_of(F) === kind_of(G) && isequal(field_values(F), field_values(G))
hash(F::Factorization, seed::UInt) = hash(field_values(F), seed)
copy(F::Factorization) = deepcopy(F)

"`issuccess(F)` tells whether a factorization that was made with `check = false` can be used."
issuccess(F::Factorization) = !hasfield(typeof(F), :info) || F.info == 0

shown_factors(F::Factorization) =
    map(name -> string(name, " factor") => getproperty(F, name), factor_names(F)[1:2])
function show(io::IO, mime::PlainText, F::Factorization)
    is_librarys(F) || return show(io, F)
    issuccess(F) || F isa LU && F.info > 0 || return print(io, "Failed factorization of type ", typeof(F))
    print(io, typeof(F))
    for (heading, part) in shown_factors(F)
        print(io, "\n", heading, part isa AbstractQ ? ": " : ":\n")
        show(io, mime, part)
    end
end

\(F::Factorization, B::AbstractVecOrMat) =
    (check_system(F, B); solution(F, Array{solution_eltype(F, B)}(B)))
\(F::Factorization, J::UniformScaling) = inv(F) * J
/(J::UniformScaling, F::Factorization) = J * inv(F)
/(B::AbstractMatrix, F::Factorization) = copy(adjoint(adjoint(F) \ adjoint(B)))
inv(F::Factorization) = F \ Matrix{eltype(F)}(I, square_size(F), square_size(F))
ldiv!(X::AbstractVecOrMat, F::Factorization, B::AbstractVecOrMat) =
    size(F, 1) == size(F, 2) ? ldiv!(F, copy_exactly!(X, B)) : copy_exactly!(X, F \ B)
rdiv!(B::AbstractMatrix, F::Factorization) = copyto!(B, B / F)

# `F \ X`, which may overwrite `X`.
solution(F::Factorization, X) = ldiv!(F, X)

det(F::Factorization) = (square_size(F); eliminated_determinant(signed_pivots(F)...))
logabsdet(F::Factorization) = (square_size(F); log_of_pivots(signed_pivots(F)...))
logdet(F::Factorization) = ((magnitude, direction) = logabsdet(F); magnitude + log(direction))

struct AdjointFactorization{T,S<:Factorization} <: Factorization{T}
    parent::S
end
adjoint(F::Factorization{T}) where {T} = AdjointFactorization{T,typeof(F)}(F)
adjoint(F::AdjointFactorization) = F.parent
transpose(F::Factorization{<:Real}) = adjoint(F)
parent(F::AdjointFactorization) = F.parent
size(F::AdjointFactorization) = reverse(size(F.parent))
Matrix(F::AdjointFactorization) = Matrix(Matrix(F.parent)')
solution(F::AdjointFactorization, X) = adjoint_solution(F.parent, X)
ldiv!(F::AdjointFactorization, B::AbstractVecOrMat) = copyto!(B, F \ B)
adjoint_solution(F::Factorization, X) = Matrix(F)' \ X
show(io::IO, mime::PlainText, F::AdjointFactorization) =
    (print(io, "adjoint of "); show(io, mime, F.parent))

# What `\` and `det` do with a dense matrix that they may overwrite.
function lapack_solution(A::Matrix, X::Array)
    size(A, 1) == size(A, 2) || return all(isfinite, A) ? shortest_solution(A, X) :
        fill!(similar(X, size(A, 2), tail(size(X))...), NaN)
    ldiv!(istriu(A) ? UpperTriangular(A) : istril(A) ? LowerTriangular(A) : eliminated!(A, RowMaximum()), X)
end
lapack_pivots(A::Matrix) = signed_pivots(eliminated!(A, RowMaximum()))

"`factorize(A)` is the factorization that suits `A`, or `A` itself if it is triangular."
function factorize(A::AbstractMatrix)
    size(A, 1) == size(A, 2) || return qr(Matrix(A), ColumnNorm())
    A isa SymTridiagonal && return ldlt(A)
    A isa Tridiagonal && return lu(A)
    A isa Structured && return A
    istriu(A) && return istril(A) ? Diagonal(A) : UpperTriangular(A)
    istril(A) && return LowerTriangular(A)
    ishermitian(A) || return lu(A)
    attempt = cholesky(A; check = false)
    issuccess(attempt) ? attempt : lu(A)
end
