# Wrappers that read one triangle of a square matrix, and mirror it in the other.

"`Symmetric(A, uplo = :U)` reads the upper triangle of `A`, or the lower for `:L`, on both sides."
struct Symmetric{T,S<:AbstractMatrix{<:T}} <: AbstractMatrix{T}
    data::S
    uplo::Char
    Symmetric{T,S}(data, uplo) where {T,S} = new{T,S}(wrappable(data), char_uplo(uplo))
end

"`Hermitian(A, uplo = :U)` is like `Symmetric`, but the mirror image is conjugated."
struct Hermitian{T,S<:AbstractMatrix{<:T}} <: AbstractMatrix{T}
    data::S
    uplo::Char
    Hermitian{T,S}(data, uplo) where {T,S} = new{T,S}(wrappable(data), char_uplo(uplo))
end

const HermOrSym = Union{Hermitian{T,S},Symmetric{T,S}} where {T,S}
const RealHermSymComplexHerm =
    Union{Hermitian{T,S},Symmetric{T,S},Hermitian{Complex{T},S}} where {T<:Real,S}
const RealHermSymComplexSym = Union{Hermitian{T,S},Symmetric{T,S},Symmetric{Complex{T},S}} where {T<:Real,S}
const Mirrored = Union{Symmetric,Hermitian}

Symmetric(A::AbstractMatrix, uplo = read_side(A)) = wrap_mirrored(Symmetric, A, uplo)
Hermitian(A::AbstractMatrix, uplo = read_side(A)) = wrap_mirrored(Hermitian, A, uplo)
read_side(A) = A isa Mirrored ? A.uplo : 'U'
function wrap_mirrored(::Type{K}, A, uplo) where {K}
    A isa Mirrored && (A isa K || eltype(A) <: Real) || return K{eltype(A),typeof(A)}(A, uplo)
    char_uplo(uplo) == A.uplo ||
        throw(ArgumentError("a wrapped matrix cannot change the triangle that it reads"))
    K(A.data, uplo)
end

symmetric(A, uplo = :U) = A isa Number ? A : Symmetric(A, uplo)
hermitian(A, uplo = :U) = A isa Number ? oftype(A, real(A)) : Hermitian(A, uplo)

"`hermitianpart(A, uplo = :U)` is `(A + A') / 2`, as a `Hermitian`."
hermitianpart(A::AbstractMatrix, uplo = :U) = Hermitian((wrappable(A) + A') / 2, uplo)
hermitianpart(x::Number) = real(x)
"`hermitianpart!(A, uplo = :U)` is `hermitianpart` in place."
hermitianpart!(A::AbstractMatrix, uplo = :U) = Hermitian(copyto!(A, hermitianpart(A)), uplo)

mirror_of(A) = A isa Hermitian ? adjoint : transpose

size(A::Mirrored) = size(A.data)
parent(A::Mirrored) = A.data
function getindex(A::Mirrored, i::Int, j::Int)
    checkbounds(A, i, j)
    i == j && return A isa Hermitian ? hermitian(A.data[i, i], A.uplo) : A.data[i, i]
    (i < j) == (A.uplo == 'U') ? A.data[i, j] : mirror_of(A)(A.data[j, i])
end
function setindex!(A::Mirrored, x, i::Int, j::Int)
    i == j || throw(ArgumentError(string("only the diagonal of a ", nameof(typeof(A)), " can be set")))
    A.data[i, i] = own_mirror_image(A, x)
    A
end
own_mirror_image(A, x) =
    A isa Hermitian &&
        !isreal(x) ? throw(ArgumentError(string("the diagonal of a Hermitian cannot hold ", x))) : x

storage(A::Mirrored) = (A.data,)
map_storage(f, A::Mirrored) = kind_of(A)(f(A.data), A.uplo)

fill!(A::Mirrored, x) = (fill!(A.data, own_mirror_image(A, x)); A)
function copyto!(A::Mirrored, bc::Broadcasted{<:AbstractArrayStyle{0}})
    is_one_value(bc) ? fill!(A, scalar_element(bc.args[1])) : copyto!(A, convert(Broadcasted{Nothing}, bc))
end
function copyto!(to::Mirrored, from::Mirrored)
    size(to) == size(from) && kind_of(to) === kind_of(from) || return copyto!(to, Matrix(from))
    copyto!(to.data, to.uplo == from.uplo ? from.data : mirror_of(from)(from.data))
    to
end

transpose(A::Mirrored) = A isa Symmetric || eltype(A) <: Real ? A : Transpose(A)
adjoint(A::Mirrored) = A isa Hermitian || eltype(A) <: Real ? A : Adjoint(A)
tr(A::Hermitian) = real(tr(A.data))
issymmetric(A::Mirrored) = A isa Symmetric || isreal(A)
ishermitian(A::Mirrored) = A isa Hermitian || isreal(A)
