# The common routines of BLAS under their own names, for any element type.

export BLAS

"""
The module of `gemm!`, `gemv!`, `scal!`, `nrm2` and their kin. `set_num_threads` limits the threads
of matrix products, which never get more than `--threads` allows.
"""
const BLAS = part_of_base(:BLAS, (nrm2 = norm, dotc = dot))

set_num_threads(count::Union{Integer,Nothing}) = blas_limit_threads(Int(something(count, 0)))
get_num_threads() = blas_threads()
asum(x::AbstractArray) = sum(z -> abs(real(z)) + abs(imag(z)), x; init = zero(real(eltype(x))))
scal!(a::Number, x::AbstractArray) = lmul!(a, x)

function flagged(flag::AbstractChar, A)
    flag == 'N' ? A : flag == 'T' ? transpose(A) : flag == 'C' ? adjoint(A) :
        throw(ArgumentError(string(repr(flag), " is none of 'N', 'T' and 'C'")))
end

gemm(left, right, α::Number, A, B) = lmul!(α, gemm(left, right, A, B))
gemm(left, right, A, B) = flagged(left, A) * flagged(right, B)
gemm!(left, right, α, A, B, β, C) = mul!(C, flagged(left, A), flagged(right, B), α, β)
gemv(flag, α::Number, A, x) = lmul!(α, gemv(flag, A, x))
gemv(flag, A, x) = flagged(flag, A) * x
gemv!(flag, α, A, x, β, y) = mul!(y, flagged(flag, A), x, α, β)
ger!(α, x::AbstractVector, y::AbstractVector, A::AbstractMatrix) = mul!(A, x, y', α, true)
