# The identity `I` and its multiples, which take their size from what they meet.

export I, UniformScaling

"The type of `I` and its multiples. The factor is the field `λ`."
struct UniformScaling{T<:Number}
    λ::T
end

"The identity matrix of whatever size fits, as in `A + 2I` or `Matrix(I, 3, 3)`."
const I = UniformScaling(true)

function (::Type{A})(J::UniformScaling, rows::Integer, columns::Integer) where {A<:Array}
    T = declared_eltype(A, typeof(J.λ))
    is_valid_size((rows, columns)) || throw(invalid_size((rows, columns)))
    T[J[i, j] for i in 1:rows, j in 1:columns]
end
(::Type{A})(J::UniformScaling, dims::Dims{2}) where {A<:Array} = A(J, dims...)
(J::UniformScaling)(n::Integer) = Diagonal(J, n)
getindex(J::UniformScaling, i::Integer, j::Integer) = i == j ? J.λ : zero(J.λ)
adjoint(J::UniformScaling) = UniformScaling(conj(J.λ))
getindex(J::UniformScaling, rows::AbstractVector, columns::AbstractVector) =
    [J[i, j] for i in rows, j in columns]
eltype(::Type{UniformScaling{T}}) where {T} = T
ndims(::UniformScaling) = 2
copy(J::UniformScaling) = J
transpose(J::UniformScaling) = J
det(J::UniformScaling) = isone(J.λ) | iszero(J.λ) ? J.λ : throw(ArgumentError("`I` has no size"))
inv(J::UniformScaling) = UniformScaling(inv(J.λ))
one(J::UniformScaling) = UniformScaling(one(J.λ))
zero(J::UniformScaling) = UniformScaling(zero(J.λ))
^(J::UniformScaling, p::Number) = UniformScaling(J.λ^p)
*(J::UniformScaling, K::UniformScaling) = UniformScaling(J.λ * K.λ)
/(A::Union{Number,AbstractVecOrMat,UniformScaling}, J::UniformScaling) =
    A isa Number ? UniformScaling(A / J.λ) : A / J.λ
\(J::UniformScaling, A::Union{AbstractVecOrMat,UniformScaling}) = A / J.λ
\(A::AbstractMatrix, J::UniformScaling) = inv(A) * J
/(J::UniformScaling, A::AbstractMatrix) = J * inv(A)
+(J::UniformScaling, x::Number) = J.λ + x
+(x::Number, J::UniformScaling) = x + J.λ
-(J::UniformScaling, x::Number) = J.λ - x
-(x::Number, J::UniformScaling) = x - J.λ
-(J::UniformScaling) = UniformScaling(-J.λ)
*(x::Number, J::UniformScaling) = UniformScaling(x * J.λ)
*(J::UniformScaling, x::Number) = UniformScaling(J.λ * x)
/(J::UniformScaling, x::Number) = UniformScaling(J.λ / x)
*(A::AbstractVecOrMat, J::UniformScaling) = A * J.λ
*(J::UniformScaling, A::AbstractVecOrMat) = J.λ * A
+(J::UniformScaling, K::UniformScaling) = UniformScaling(J.λ + K.λ)
+(J::UniformScaling, A::AbstractMatrix) = A + J
-(A::Union{AbstractMatrix,UniformScaling}, J::UniformScaling) = A + -J
-(J::UniformScaling, A::AbstractMatrix) = -A + J
function +(A::AbstractMatrix, J::UniformScaling)
    T = typeof(zero(eltype(A)) + J.λ)
    result = has_plain_axes(A) ? Array{T}(A) : copy_elements!(similar(A, T), A)
    square_size(A)
    for i in intersect(axes(A, 1), axes(A, 2))
        result[i, i] += J.λ
    end
    result
end
==(A::AbstractMatrix, J::UniformScaling) = size(A, 1) == size(A, 2) && A == Matrix(J, size(A)...)
==(J::UniformScaling, A::AbstractMatrix) = A == J
==(J::UniformScaling, K::UniformScaling) = J.λ == K.λ
isapprox(J::UniformScaling, K::UniformScaling; options...) = isapprox(J.λ, K.λ; options...)
isapprox(J::UniformScaling, A::AbstractMatrix; options...) = isapprox(A, J; options...)
dot(a::AbstractVector, J::UniformScaling, b::AbstractVector) = J.λ * dot(a, b)
copyto!(A::AbstractMatrix, J::UniformScaling) = A .= Matrix(J, size(A))
mul!(C::AbstractArray, J::UniformScaling, A::AbstractArray, scales...) = mul!(C, J.λ, A, scales...)
mul!(C::AbstractArray, A::AbstractArray, J::UniformScaling, scales...) = mul!(C, A, J.λ, scales...)
isapprox(A::AbstractMatrix, J::UniformScaling; options...) =
    isapprox(A, Matrix(J, square_size(A), square_size(A)); options...)
show(io::IO, ::PlainText, J::UniformScaling) =
    print(io, typeof(J), "\n", J.λ isa Complex ? string("(", J.λ, ")") : J.λ, "*I")

# `[A I]` and `[A; I]`: the arrays say how large a square is.
as_square(x, count, parts) =
    x isa UniformScaling ? (has_sparse(parts) ? sparse : Matrix)(x, count, count) : x
function shared_extent(parts, dimension)
    model = findfirst(x -> !(x isa UniformScaling), parts)
    model === nothing ? nothing : extent(part_size(parts[model]), dimension)
end
function concatenate_scalings(T, dimension, parts)
    count = shared_extent(parts, 3 - dimension)
    concatenate(T, dimension, map(x -> as_square(x, count, parts), parts)...)
end

# A row of nothing but scalings shares out the width of the others.
function hvcat_scalings(counts, parts)
    rows = [parts[stop-count+1:stop] for (count, stop) in zip(counts, cumsum(counts))]
    joined = Any[has_array(row) ? hcat(row...) : row for row in rows]
    width = size(joined[findfirst(x -> x isa AbstractArray, joined)], 2)
    sized(row) = row isa Tuple ? hcat(map(x -> as_square(x, width ÷ length(row), parts), row)...) : row
    vcat(map(sized, joined)...)
end
