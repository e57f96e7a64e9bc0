# What LinearAlgebra keeps to itself, and packages use all the same.

const AdjOrTrans = Union{Adjoint{T,S},Transpose{T,S}} where {T,S}
const AdjointAbsVec = Adjoint{T,<:AbstractVector} where {T}
const AdjointAbsMat = Adjoint{T,<:AbstractMatrix} where {T}
const TransposeAbsVec = Transpose{T,<:AbstractVector} where {T}
const TransposeAbsMat = Transpose{T,<:AbstractMatrix} where {T}
const AdjOrTransAbsVec = AdjOrTrans{T,<:AbstractVector} where {T}
const AdjOrTransAbsMat = AdjOrTrans{T,<:AbstractMatrix} where {T}

choltype(A::AbstractArray) = float(solution_eltype(A, A))
matprod(a, b) = sum_of_products(a, b)
norm_sqr(x) = x isa Number ? abs2(x isa Integer ? float(x) : x) : norm(x)^2

# The name of a routine in Julia's build of OpenBLAS, for a `ccall` that is refused if it is reached.
macro blasfunc(name)
    QuoteNode(Symbol(name, "64_"))
end
