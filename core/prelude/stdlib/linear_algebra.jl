# Products and norms of vectors and matrices.

export dot, ⋅, cross, ×, norm, normalize, mul!, kron, normalize!, axpy!, axpby!, lmul!, rmul!,
    ldiv!, rdiv!, kron!, opnorm, rotate!, reflect!

const FloatsInMemory = Union{Array{<:IEEEFloat},SubArray{<:IEEEFloat,1,<:Array}}

# Below this many multiplications, loading OpenBLAS would cost more than it saves.
const SMALLEST_BLAS_PRODUCT = 4096

# Whether it is one of the kinds of matrix in structured/ and sparse/, which have their own ways.
is_patterned(A) = false
"`issparse(A)` tells whether `A` is a sparse array, or a view or a wrapper of one."
issparse(A) = false
isstored(A::AbstractArray, I::Integer...) = (checkbounds(A, I...); true)

"`dot(a, b)` is the sum of `conj(x) * y` over the elements of two collections of one length."
dot(a::MaybeNumber, b::MaybeNumber) = conj(a) * b
function dot(a, b)
    a isa AbstractChar && throw(ArgumentError("text has no dot product"))
    length(a) == length(b) ||
        throw(DimensionMismatch(string("a dot product needs one length, not ", length(a), " and ",
                                       length(b))))
    length(a) == 0 && return zero(eltype(a)) * zero(eltype(b))
    a isa AbstractArray && b isa AbstractArray || return mapreduce(splat(dot), +, zip(a, b))
    if a isa FloatsInMemory && b isa FloatsInMemory
        total = kernel_total(identity, add_sum, unevaluated(instantiate(broadcasted(*, vec(a), vec(b)))), no_init)
        total === nothing || return total
    end
    reduce_all(i -> dot(element_at_position(a, i), element_at_position(b, i)), +, 1:length(a), no_init)
end
dot(a::AbstractVector, A::AbstractMatrix, b::AbstractVector) = dot(a, A * b)

"Another name for `dot`."
const ⋅ = dot

"`cross(a, b)` is the cross product of two vectors of length 3."
function cross(a::AbstractVector, b::AbstractVector)
    require_one_based_indexing(a, b)
    length(a) == length(b) == 3 ||
        throw(DimensionMismatch("a cross product needs two vectors of length 3"))
    [a[2] * b[3] - a[3] * b[2], a[3] * b[1] - a[1] * b[3], a[1] * b[2] - a[2] * b[1]]
end

"Another name for `cross`."
const × = cross

"`norm(items, p = 2)` is the `p`-norm of all the elements. `p` may be 0, `Inf` or `-Inf`."
norm(x::MaybeNumber, p::Real = 2) = p == 0 ? float(oftype(abs(x), !iszero(x))) : abs(float(x))
function norm(items, p::Real = 2)
    items isa AbstractChar && throw(ArgumentError("text has no norm"))
    isempty(items) && return norm(zero(eltype(items)))
    items isa Generator && return norm(collect(items), p)
    items isa Array || p == 0 ? vector_norm(items, p) : p == 2 ? norm2(items) : p == 1 ? norm1(items) :
        p == Inf ? normInf(items) : p == -Inf ? normMinusInf(items) : normp(items, p)
end

# An array type may have methods of its own for these.
norm1(items) = vector_norm(items, 1)
norm2(items) = vector_norm(items, 2)
normInf(items) = vector_norm(items, Inf)
normMinusInf(items) = vector_norm(items, -Inf)
normp(items, p) = vector_norm(items, p)

function vector_norm(items, p)
    p == 1 && return root_of_powers(items, 1, true)
    p == 0 && return oftype(norm(first(items)), count(!iszero, items))
    isinf(p) && return p > 0 ? maximum(norm, items) : minimum(norm, items)
    direct = root_of_powers(items, p, true)
    is_standard_float(typeof(direct)) || direct isa Float16 || return direct
    isfinite(direct) && direct^2 > floatmin(direct) / eps(typeof(direct)) ? direct :
        rescaled_norm(items, p)
end

# Narrow floats are added as `Float64`s.
function root_of_powers(items, p, scale)
    scaled(x) = scale isa Bool ? x : x / scale
    square(x) = abs2(scaled(x isa Number ? float(x) : norm(x)))
    root = p == 2 ? sqrt(sum(x -> 1.0 * square(x), items)) :
        sum(x -> 1.0 * scaled(norm(x))^p, items)^inv(p)
    oftype(isconcretetype(eltype(items)) ? norm(first(items)) : maximum(norm, items), root)
end

# Dividing by the largest element first keeps the powers from overflowing or vanishing.
function rescaled_norm(items, p)
    scale = maximum(norm, items)
    iszero(scale) | !isfinite(scale) ? scale : scale * root_of_powers(items, p, scale)
end

"`opnorm(A, p = 2)` is the operator norm of a matrix, for a `p` of 1, 2 or `Inf`."
opnorm(x::Number, p::Real = 2) = norm(x, p)
function opnorm(A::AbstractMatrix, p::Real = 2)
    p == 2 && return isempty(A) ? norm(zero(eltype(A))) : float(svdvals(A)[1])
    p == 1 || p == Inf ||
        throw(ArgumentError(string("an operator norm takes 1, 2 or Inf, not ", p)))
    isempty(A) ? norm(zero(eltype(A))) : maximum(sum(norm, A; dims = p == 1 ? 1 : 2))
end

"`normalize(v, p = 2)` is `v` scaled so that its norm is 1."
function normalize(v::AbstractArray, p::Real = 2)
    total = norm(v, p)
    T = isempty(v) ? typeof(total) : typeof(first(v) / total)
    scale_to_unit!(similar(v, T), v, total)
end
normalize(x::Number, p::Real = 2) = x / norm(x, p)
# The reciprocal of a tiny norm overflows.
scale_to_unit!(to, v, total) = isfinite(inv(total)) ? (to .= v .* inv(total)) : (to .= v ./ total)
"`normalize!(v, p = 2)` is `normalize` in place."
normalize!(v::AbstractArray, p::Real = 2) = scale_to_unit!(v, v, norm(v, p))
"`axpy!(a, x, y)` adds `a * x` to the array `y`."
axpy!(a::Number, x::AbstractArray, y::AbstractArray) =
    iszero(a) && length(x) == length(y) ? y : y .+= a .* reshape(x, size(y))
"`axpby!(a, x, b, y)` stores `a * x + b * y` in the array `y`."
function axpby!(a::Number, x::AbstractArray, b::Number, y::AbstractArray)
    # As in BLAS, `y` may then be unset.
    iszero(b) && eltype(x) === eltype(y) && eltype(y) <: BlasFloat && return y .= a .* reshape(x, size(y))
    y .= a .* reshape(x, size(y)) .+ b .* y
end
"`rotate!(x, y, c, s)` stores `c * x + s * y` in `x`, and `c * y - conj(s) * x` in `y`."
rotate!(x::AbstractVector, y::AbstractVector, c, s) =
    map(copy!, (x, y), (c * x + s * y, c * y - conj(s) * x))
"`reflect!(x, y, c, s)` stores `c * x + s * y` in `x`, and `conj(s) * x - c * y` in `y`."
reflect!(x::AbstractVector, y::AbstractVector, c, s) =
    map(copy!, (x, y), (c * x + s * y, conj(s) * x - c * y))
"`ldiv!(a, A)` divides `A` in place by the number `a`, from the left."
ldiv!(a::Number, A::AbstractArray) = A .= a .\ A
"`rdiv!(A, a)` divides `A` in place by the number `a`."
rdiv!(A::AbstractArray, a::Number) = A ./= a
"`lmul!(a, A)` scales `A` in place by the number `a`."
lmul!(a::Number, A::AbstractArray) = A .= a .* A
"`rmul!(A, a)` scales `A` in place by the number `a`."
rmul!(A::AbstractArray, a::Number) = A .*= a

function product_eltype(A, B)
    S, T = eltype(A), eltype(B)
    isconcretetype(S) && isconcretetype(T) && S <: MachineReal && T <: MachineReal ||
        return return_type(sum_of_products, S, T)
    typeof(sum_of_products(zero(S), zero(T)))
end
sum_of_products(a, b) = a * b + a * b

function *(A::AbstractMatrix, B::AbstractVecOrMat)
    size(A, 2) == size(B, 1) ||
        throw(
            DimensionMismatch(
            string("sizes ", size(A), " and ", size(B),
                   " have no matrix product; `.*` multiplies element by element")))
    A isa RowVector && B isa AbstractVector && return row_times_column(A, B)
    A isa RowVector && return flip_of(A)(flip_of(A)(B) * A.parent)
    is_patterned(A) | is_patterned(B) && return patterned_product(A, B)
    dims = B isa AbstractVector ? (size(A, 1),) : (size(A, 1), size(B, 2))
    stored_like(B, multiply!(new_array(product_eltype(A, B), dims), A, B))
end
function row_times_column(row, column)
    eltype(row) <: Number && eltype(column) <: Number || isempty(row) ||
        return mapreduce(splat(*), +, zip(row, column))
    dot(row isa Adjoint ? row.parent : conj(row.parent), column)
end
# A type that has its own `similar` decides what holds the product.
@inline stored_like(B, P::Array{T}) where {T} =
    B isa Array || is_default(typeof(similar), typeof(B), Type{T}, typeof(size(P))) ? P :
        copy_elements!(similar(B, T, size(P)), P)
*(v::AbstractVector, B::AbstractMatrix) = B isa RowVector ? v .* B : as_matrix(v) * B

# Three factors are grouped so as to take the fewest multiplications.
const NumberMatrix = AbstractMatrix{<:RealOrComplex}
const NumberVecOrMat = AbstractVecOrMat{<:RealOrComplex}
*(α::RealOrComplex, A::NumberMatrix, B::NumberVecOrMat) = scaled_product(A * B, α)
*(A::NumberMatrix, B::NumberVecOrMat, α::RealOrComplex) = scaled_product(A * B, α)
*(A::AbstractMatrix, B::AbstractMatrix, x::AbstractVector) = A isa RowVector ? (A * B) * x : A * (B * x)
function *(A::AbstractMatrix, B::AbstractMatrix, C::AbstractMatrix)
    (a, b), (c, d) = size(A), size(C)
    b * d * (c + a) < a * c * (b + d) ? A * (B * C) : (A * B) * C
end
scaled_product(P, α) = P isa Array{promote_type(eltype(P), typeof(α))} ? (P .*= α) : P * α

# `C` is an Array of the right size that overlaps neither factor.
function multiply!(C::Array{T}, A, B) where {T}
    require_one_based_indexing(A, B)
    rows, inner = size(A, 1), size(A, 2)
    if T <: IEEEFloat && isconcretetype(T) && length(C) * inner >= SMALLEST_BLAS_PRODUCT
        blas_multiply!(as_matrix(C), blas_factor(T, A)..., blas_factor(T, B)...)
        return C
    end
    inner == 0 && return fill!(C, zero(T))
    # Julia's totals start from 0.0, and so are never -0.0, but in a product of tiny squares.
    is_from_zero = is_float_number(T) && !(size(A) == size(B) && rows == inner && 2 <= rows <= 3)
    first_term(a, b) = is_from_zero ? a * b + zero(T) : a * b
    for j in 1:size(B, 2), k in 1:inner
        factor = B isa AbstractVector ? B[k] : B[k, j]
        for i in 1:rows
            place = (j - 1) * rows + i
            C[place] = k == 1 ? first_term(A[i, k], factor) : muladd(A[i, k], factor, C[place])
        end
    end
    C
end

# A dense matrix of `T`, and whether the product takes its transpose.
function blas_factor(T, A)
    A isa Flipped ? (as_matrix(convert(Array{T}, A.parent)), true) :
        (as_matrix(convert(Array{T}, A)), false)
end

"`mul!(C, A, B[, α, β])` stores `A * B` in `C`, or `A * B * α + C * β`."
function mul!(C::AbstractArray, A::AbstractVecOrMat, B::AbstractVecOrMat, α::Number = true,
              β::Number = false)
    (size(C, 1), size(A, 2), size(C, 2)) == (size(A, 1), size(B, 1), size(B, 2)) ||
        throw(DimensionMismatch(string("the product of sizes ", size(A), " and ", size(B),
                                       " does not have size ", size(C))))
    is_patterned(A) | is_patterned(B) && return patterned_mul!(C, A, B, α, β)
    is_factor(M) = C === (M isa Flipped ? M.parent : M)
    C isa AbstractMatrix{<:Union{IEEEFloat,ComplexF32,ComplexF64}} && is_factor(A) | is_factor(B) &&
        throw(ArgumentError("output matrix must not be aliased with input matrix"))
    is_direct = α === true && β === false && C isa Array{product_eltype(A, B)} &&
        !mightalias(C, A) && !mightalias(C, B)
    is_direct && return multiply!(C, as_matrix(A), B)
    product = multiply!(new_array(product_eltype(A, B), size(C)), as_matrix(A), B)
    iszero(β) ? (C .= product .* α) : (C .= product .* α .+ C .* β)
end
function mul!(C::AbstractArray, A::AbstractArray, x::Number, α::Number = true, β::Number = false)
    iszero(β) ? (C .= A .* x .* α) : (C .= A .* x .* α .+ C .* β)
end
function mul!(C::AbstractArray, x::Number, A::AbstractArray, α::Number = true, β::Number = false)
    iszero(β) ? (C .= x .* A .* α) : (C .= x .* A .* α .+ C .* β)
end

function square_size(A)
    size(A, 1) == size(A, 2) ? size(A, 1) :
        throw(DimensionMismatch(string("a matrix of size ", size(A), " is not square")))
end
isone(A::AbstractMatrix) = A == I
const checksquare = square_size
one(A::AbstractMatrix{T}) where {T} = Matrix{T}(I, square_size(A), square_size(A))
function ^(A::AbstractMatrix, n::Integer)
    square_size(A)
    n < 0 && eltype(A) <: Integer && !isone(abs.(A)) &&
        throw(DomainError(n, "a matrix of integers has no negative power; use float(A)"))
    n == 1 ? copy(A) : power_by_squaring(eltype(A) === Bool ? Int.(A) : A, n)
end

"`kron(A, B)` is the Kronecker product: a block `a * B` for each element `a` of `A`."
function kron(A::AbstractVecOrMat, B::AbstractVecOrMat)
    is_patterned(A) | is_patterned(B) && return patterned_kron(A, B)
    left, right = map(M -> M isa BitArray ? M : convert(Array, rebased(M)), (A, B))
    blocks = reshape(left, 1, size(A, 1), 1, size(A, 2)) .* reshape(right, size(B, 1), 1, size(B, 2), 1)
    ndims(A) == ndims(B) == 1 ? vec(blocks) :
        reshape(blocks, size(A, 1) * size(B, 1), size(A, 2) * size(B, 2))
end
kron(a::Union{Number,AbstractVecOrMat}, b::Union{Number,AbstractVecOrMat}) = a * b
kron(a, b, c, others...) = tuple_fold(kron, a, (b, c, others...))
"`kron!(result, A, B)` is `kron` into `result`."
kron!(result::AbstractVecOrMat, A::AbstractVecOrMat, B::AbstractVecOrMat) =
    copy_exactly!(result, kron(A, B))
