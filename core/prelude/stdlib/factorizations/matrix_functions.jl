# Functions of those matrices whose eigenvectors are orthogonal, and so apply to each eigenvalue.

exp(A::Union{Diagonal{<:Number},RealHermSymComplexHerm,SymTridiagonal{<:Real}}) = on_eigenvalues(exp, A)
log(A::Union{Diagonal{<:Number},RealHermSymComplexHerm}) = on_eigenvalues(log, A, λ -> λ <= 0)
sqrt(A::Union{Diagonal{<:Number},RealHermSymComplexHerm}) = on_eigenvalues(sqrt, A, λ -> λ < 0)
function ^(A::Special, p::Real)
    A isa Diagonal && return Diagonal(A.diag .^ p)
    isinteger(p) && return float(A)^Int(p)
    A isa RealHermSymComplexHerm ? on_eigenvalues(λ -> λ^p, A, λ -> λ < 0) : refuse_for_matrix(^, A)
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
