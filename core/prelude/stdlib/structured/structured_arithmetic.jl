# Sums, scalings and products of special matrices, and the kind of matrix that each gives.

# Unlike a dot, an operator keeps the structure even for a factor such as NaN.
elementwise(f, A::Special) =
    f === (-) || f === imag ? negated_or_imaginary(f, A) : map_storage(data -> f.(data), A)
negated_or_imaginary(f, A) =
    f === imag && A isa Hermitian &&
        !(eltype(A) <: Real) ? imag.(A) : map_storage(f, with_stored_diagonal(A))
elementwise(f, A::Special, x::Number) = scaled(data -> f(data, x), A, x)
*(x::Number, A::Special) = scaled(data -> x * data, A, x)
scaled(f, A, x) =
    A isa Hermitian && !(x isa Real) ? f(unwrapped(A)) : map_storage(f, with_stored_diagonal(A))

unwrapped(A) = issparse(A) ? as_sparse(A) : A isa Union{Triangular,Mirrored} ? Matrix(A) : A

elementwise(f, A::Patterned, B::AbstractArray) = patterned_sum(f, A, B)
elementwise(f, A::AbstractArray, B::Patterned) = patterned_sum(f, A, B)
elementwise(f, A::Patterned, B::Patterned) = patterned_sum(f, A, B)

function patterned_sum(f, A, B)
    mirror = common_mirror(A, B)
    mirror === SymTridiagonal && return SymTridiagonal(f.(A, B))
    mirror === nothing || return mirror(f(unwrapped(A), unwrapped(B)), read_side(A isa Mirrored ? A : B))
    if issparse(A) | issparse(B)
        is_sparse = ndims(A) == 1 || is_thin(A) && is_thin(B)
        return is_sparse ? f.(unwrapped(A), unwrapped(B)) : f.(Array(A), Array(B))
    end
    in_common_triangle(f.(A, B), A, B, false)
end

is_thin(A) = issparse(A) || A isa Banded

# The kind that a sum has by the symmetry of both its terms, or nothing.
function common_mirror(A, B)
    is_symmetric(X) = X isa Union{Symmetric,Diagonal,SymTridiagonal}
    is_hermitian(X) = X isa Hermitian || is_symmetric(X) && eltype(X) <: Real
    has(K) = A isa K || B isa K
    has(Hermitian) && is_hermitian(A) && is_hermitian(B) && return Hermitian
    is_symmetric(A) && is_symmetric(B) || return nothing
    has(Symmetric) ? Symmetric : has(SymTridiagonal) ? SymTridiagonal : nothing
end

is_upper_triangle(A) = A isa Union{Diagonal,UpperOrUnitUpperTriangular} || A isa Bidiagonal && A.uplo == 'U'
is_lower_triangle(A) = A isa Union{Diagonal,LowerOrUnitLowerTriangular} || A isa Bidiagonal && A.uplo == 'L'

# `C`, wrapped if one of its sources is a triangular wrapper and the other lies on the same side.
function in_common_triangle(C, A, B, is_unit::Bool = A isa UnitTriangular && B isa UnitTriangular)
    A isa Triangular || B isa Triangular || return C
    is_upper_triangle(A) && is_upper_triangle(B) ? triangle_kind(true, is_unit)(C) :
        is_lower_triangle(A) && is_lower_triangle(B) ? triangle_kind(false, is_unit)(C) : C
end

function +(A::Special, J::UniformScaling)
    A isa Hermitian && !(J.λ isa Real) && return unwrapped(A) + J
    A isa Banded || return map_storage(data -> data + J, with_stored_diagonal(A))
    result = AbstractArray{typeof(zero(eltype(A)) + J.λ)}(A)
    stored_band(result, 0) .+= J.λ
    result
end

function patterned_product(A, B)
    is_sparse_product(A, B) && return sparse_product(A, B)
    A isa Diagonal && return scale_rows(*, dense_diagonal(A), B)
    B isa Diagonal && return scale_columns(*, A, dense_diagonal(B))
    is_thin(A) | is_thin(B) || B isa AbstractVector && eltype(B) <: Number ||
        return in_common_triangle(unwrapped(A) * unwrapped(B), A, B)
    shape = B isa AbstractVector ? (size(A, 1),) : (size(A, 1), size(B, 2))
    in_common_triangle(patterned_mul!(new_array(product_eltype(A, B), shape), A, B, true, false), A, B)
end
is_sparse_product(A, B) = issparse(A) | issparse(B) &&
    (is_thin(A) || A isa Mirrored && ndims(B) == 2) && is_thin(B)

dense_diagonal(D::Diagonal) = issparse(D.diag) ? Vector(D.diag) : D.diag

# `f(d[i], A[i, j])` and `f(A[i, j], d[j])` in each place that `A` stores.
scale_rows(f, d, A) = f.(d, A)
scale_rows(f, d, A::Structured) =
    tabulate_like((i, j) -> f(d[i], A[i, j]), A, return_type(f, eltype(d), eltype(A)))
scale_columns(f, A, d) = f.(A, permutedims(d))
scale_columns(f, A::Structured, d) =
    tabulate_like((i, j) -> f(A[i, j], d[j]), A, return_type(f, eltype(A), eltype(d)))

# `mul!`, whose sizes agree.
function patterned_mul!(C, A, B, α, β)
    is_direct = !is_patterned(C) && (is_thin(A) | is_thin(B) || B isa AbstractVector) &&
        eltype(C) <: Number &&
        !mightalias(C, A) && !mightalias(C, B)
    is_direct || return iszero(β) ? (C .= (A * B) .* α) : (C .= (A * B) .* α .+ C .* β)
    iszero(β) ? fill!(C, zero(eltype(C))) : isone(β) || (C .*= β)
    add_product!(C, A, walkable(B), α)
    C
end

function add_product!(C, factor, B, α)
    A = walkable(factor)
    for j in 1:size(B, 2), q in column_places(B, j)
        k, scale = place_row(B, q), place_value(B, q, j) * α
        for p in column_places(A, k)
            add_at!(C, place_value(A, p, k) * scale, place_row(A, p), j)
        end
    end
end
add_at!(C, x, i::Int, j::Int) = C isa AbstractVector ? (C[i] += x) : (C[i, j] += x)

function add_product!(y::AbstractVector, A::Banded, x::AbstractVector, α)
    below, above = bandwidths(A)
    for k in -below:above
        diagonal, rows_before, columns_before = stored_band(A, k), max(-k, 0), max(k, 0)
        for i in 1:length(y)-abs(k)
            y[rows_before+i] += diagonal[i] * x[columns_before+i] * α
        end
    end
end

# Each stored element off the diagonal serves for its mirror image too.
function add_product!(y::AbstractVector, A::Mirrored, x::AbstractVector, α)
    data, mirror = walkable(A.data), mirror_of(A)
    for j in 1:size(A, 2)
        scale = x[j] * α
        total = A[j, j] * x[j]
        for p in places_beside_diagonal(data, j, A.uplo == 'U')
            i, element = place_row(data, p), place_value(data, p, j)
            y[i] += element * scale
            total += mirror(element) * x[i]
        end
        y[j] += total * α
    end
end

lmul!(A::Structured, B::AbstractVecOrMat) = copyto!(B, A * B)
rmul!(A::AbstractMatrix, B::Structured) = copyto!(A, A * B)

function ^(A::Special, n::Integer)
    A isa Diagonal && return Diagonal(A.diag .^ n)
    n < 0 && return inv(A)^-n
    power = n == 0 ? one(A) : n == 1 ? copy(A) :
        power_by_squaring(A isa Triangular ? A : plain_matrix(A), n)
    A isa Mirrored ? kind_of(A)(power) : A isa SymTridiagonal ? Symmetric(Matrix(power)) :
        A isa Banded ? Matrix(power) : power
end
plain_matrix(A) = issparse(A) ? as_sparse(A) : Matrix(A)

function patterned_kron(A, B)
    issparse(A) | issparse(B) && return sparse_kron(A, B)
    A isa Diagonal && B isa Banded || return kron_of_kinds(kron(Array(A), Array(B)), A, B)
    n, T = size(B, 1), return_type(*, eltype(A), eltype(B))
    product = tabulate_like(B, T, size(A, 1) * n) do i, j
        cld(i, n) == cld(j, n) ? A.diag[cld(i, n)] * B[mod1(i, n), mod1(j, n)] : zero(T)
    end
    B isa SymTridiagonal ? SymTridiagonal(product.d, product.du) : product
end
kron_of_kinds(C, A, B) =
    A isa Union{UpperTriangular,LowerTriangular,Mirrored} && B isa kind_of(A) ? kind_of(A)(C) : C
