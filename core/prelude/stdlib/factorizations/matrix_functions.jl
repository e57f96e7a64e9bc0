# Functions of a matrix as a whole. Where its eigenvectors are orthogonal they apply to each
# eigenvalue, and otherwise they come from its exponential or its Schur form.

exp(A::AbstractMatrix{<:Number}) = of_matrix(exp, A)
log(A::AbstractMatrix{<:Number}) = of_matrix(log, A)
sqrt(A::AbstractMatrix{<:Number}) = of_matrix(sqrt, A)
sin(A::AbstractMatrix{<:Number}) = of_matrix(sin, A)
cos(A::AbstractMatrix{<:Number}) = of_matrix(cos, A)
tan(A::AbstractMatrix{<:Number}) = of_matrix(tan, A)
sinh(A::AbstractMatrix{<:Number}) = of_matrix(sinh, A)
cosh(A::AbstractMatrix{<:Number}) = of_matrix(cosh, A)
tanh(A::AbstractMatrix{<:Number}) = of_matrix(tanh, A)
cis(A::AbstractMatrix{<:Number}) = exp(im * A)
^(A::AbstractMatrix, p::Number) =
    isinteger(p) ? float(A)^Int(real(p)) : call_opaquely(matrix_power, whole_matrix(^, A), p)
^(base::Number, A::AbstractMatrix) = exp(log(base) * whole_matrix(^, A))
cbrt(A::AbstractMatrix{<:Number}) = refuse_for_matrix(cbrt, A)
asin(A::AbstractMatrix{<:Number}) = refuse_for_matrix(asin, A)
acos(A::AbstractMatrix{<:Number}) = refuse_for_matrix(acos, A)
atan(A::AbstractMatrix{<:Number}) = refuse_for_matrix(atan, A)
asinh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(asinh, A)
acosh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(acosh, A)
atanh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(atanh, A)

dot_hint(f) = string("\nTo apply it to each element, use a dot: ", f === (^) ? ".^" : string(f, ".(A)"))
function whole_matrix(f, A)
    size(A, 1) == size(A, 2) || throw(DimensionMismatch(string(f, " needs a square matrix", dot_hint(f))))
    issparse(A) ? throw(ArgumentError(string(f, " of a sparse matrix needs `Matrix(A)`", dot_hint(f)))) : A
end
function refuse_for_matrix(f, A)
    whole_matrix(f, A)
    throw(UnsupportedError(string("`", f, "` of a matrix is outside dotlens's subset of Julia", dot_hint(f))))
end

function of_matrix(f, A)
    result = call_opaquely(matrix_function, f, whole_matrix(f, A))
    A isa Matrix{<:BlasFloat} && f !== log && f !== sqrt ? result::typeof(A) : result
end
function matrix_function(f, A)
    A isa Union{Diagonal,RealHermSymComplexHerm} && return on_eigenvalues(f, A)
    A isa SymTridiagonal{<:Real} && return f(Symmetric(Matrix(A)))
    A isa Flipped && A.parent isa AbstractMatrix && f in (exp, log, sqrt) && return flip_of(A)(f(A.parent))
    M = lapack_copy(A)
    isempty(M) && return M
    isdiag(M) && return Matrix(f(Diagonal(needs_complex(f, diag(M)) ? complex(M) : M)))
    ishermitian(M) && return Matrix(f(Hermitian(M)))
    f === exp && return pade_exponential(M)
    f === log || f === sqrt || return from_exponentials(f, M)
    result = through_schur(f, M)
    A isa Triangular ? (is_upper_triangle(A) ? UpperTriangular : LowerTriangular)(result) : result
end
needs_complex(f, values) = (f === log || f === sqrt) && any(λ -> isreal(λ) && real(λ) < 0, values)

function matrix_power(A, p)
    M = lapack_copy(A)
    p isa Real || return exp(p * log(M))
    isdiag(M) && return Matrix(Diagonal(M)^p)
    ishermitian(M) && return (A isa SymTridiagonal ? Symmetric(M) : Hermitian(M))^p
    power = isinteger(2p) ? sqrt(M)^Int(2p) : exp(real(eltype(M))(p) * log(M))
    result = isreal(eigvals(M)) ? power : complex(power)
    A isa UpperTriangular ? UpperTriangular(result) : result
end

# Halves `A` until the Padé approximant of degree 13 is exact to rounding, and squares that back.
function pade_exponential(A::Matrix{T}) where {T}
    halvings = max(0, exponent(max(opnorm(finite(A), 1), 1)) - 1)
    X = A / T(2)^halvings
    square = X * X
    even, odd = pade_terms(square, 12), X * pade_terms(square, 13)
    E = (even - odd) \ (even + odd)
    for _ in 1:halvings
        E *= E
    end
    E
end
const PADE_WEIGHTS = cumprod([1.0; [(13 - k) / ((26 - k) * (k + 1)) for k in 0:12]])

# Every second term from `degree` down, as a polynomial in the square.
@noinline function pade_terms(square::Matrix, degree::Int)
    total = zero(square)
    for power in degree:-2:0
        power < degree && (total *= square)
        for i in 1:size(total, 1)
            total[i, i] += PADE_WEIGHTS[power+1]
        end
    end
    total
end

function from_exponentials(f, A::Matrix{T}) where {T}
    is_circular = f === sin || f === cos || f === tan
    rising, falling = is_circular ? (exp(im * A), exp(-im * A)) : (exp(A), exp(-A))
    even, odd = (rising + falling) / 2, (rising - falling) / (is_circular ? 2im : 2)
    result = f === cos || f === cosh ? even : f === sin || f === sinh ? odd : odd / even
    T <: Real ? real(result) : result
end

function through_schur(f, A::Matrix)
    F = schur(A)
    T, Z = triangular_form(F)
    result = Z * (f === sqrt ? triangular_root(T) : triangular_logarithm(T)) * Z'
    eltype(A) <: Real && !needs_complex(f, F.values) ? real(result) : result
end

function triangular_root(T::Matrix)
    R = zero(T)
    for j in axes(T, 2)
        R[j, j] = sqrt(T[j, j])
        for i in j-1:-1:1
            left = T[i, j]
            for k in i+1:j-1
                left -= R[i, k] * R[k, j]
            end
            iszero(left) || (R[i, j] = left / (R[i, i] + R[j, j]))
        end
    end
    R
end

# Takes roots until the series of `2 * atanh((R - I) / (R + I))` needs few terms.
function triangular_logarithm(T::Matrix)
    zero_at = findfirst(iszero, diag(T))
    zero_at === nothing || throw(SingularException(zero_at))
    R, roots = T, 0
    while opnorm(R - I, 1) > 0.25
        R, roots = finite(triangular_root(R)), roots + 1
    end
    X = (R + I) \ (R - I)
    square = X * X
    series = foldl((total, k) -> total * square + one(X) / k, 19:-2:1; init = zero(X))
    L = X * series * eltype(T)(2)^(roots + 1)
    L[diagind(L)] = log.(diag(T))
    L
end

exp(A::Union{Diagonal{<:Number},RealHermSymComplexHerm,SymTridiagonal{<:Real}}) = on_eigenvalues(exp, A)
log(A::Union{Diagonal{<:Number},RealHermSymComplexHerm}) = on_eigenvalues(log, A, λ -> λ <= 0)
sqrt(A::Union{Diagonal{<:Number},RealHermSymComplexHerm}) = on_eigenvalues(sqrt, A, λ -> λ < 0)
function ^(A::Special, p::Real)
    A isa Diagonal && return Diagonal(A.diag .^ p)
    isinteger(p) && return float(A)^Int(p)
    A isa RealHermSymComplexHerm ? on_eigenvalues(λ -> λ^p, A, λ -> λ < 0) : matrix_power(whole_matrix(^, A), p)
end

on_eigenvalues(f, A::Diagonal, needs_complex = Returns(false)) = Diagonal(f.(A.diag))
function on_eigenvalues(f, A, needs_complex = Returns(false))
    computed, vectors = eigen(A)
    # A zero eigenvalue may be computed as a tiny negative one.
    rounding = size(A, 1) * eps(eltype(computed)) * norm(computed, Inf)
    values = f === sqrt ? map(λ -> -rounding <= λ < 0 ? zero(λ) : λ, computed) : computed
    is_complex = any(needs_complex, values)
    result = (vectors * Diagonal(f.(is_complex ? complex(values) : values))) * vectors'
    is_complex ? (eltype(A) <: Real ? Symmetric(result) : result) :
        A isa Hermitian ? Hermitian(result) : Symmetric(result)
end
