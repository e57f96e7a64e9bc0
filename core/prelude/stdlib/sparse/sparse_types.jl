# Sparse matrices and vectors, which store only some of their elements. The rest are zero.

"The supertype of sparse arrays, with elements of type `Tv` and indices of type `Ti`."
abstract type AbstractSparseArray{Tv,Ti,N} <: AbstractArray{Tv,N} end
"`AbstractSparseVector{Tv, Ti}` is `AbstractSparseArray{Tv, Ti, 1}`."
const AbstractSparseVector = AbstractSparseArray{Tv,Ti,1} where {Tv,Ti}
"`AbstractSparseMatrix{Tv, Ti}` is `AbstractSparseArray{Tv, Ti, 2}`."
const AbstractSparseMatrix = AbstractSparseArray{Tv,Ti,2} where {Tv,Ti}
abstract type AbstractSparseMatrixCSC{Tv,Ti<:Integer} <: AbstractSparseArray{Tv,Ti,2} end
abstract type AbstractCompressedVector{Tv,Ti<:Integer} <: AbstractSparseArray{Tv,Ti,1} end

"""
A sparse `m`×`n` matrix. Column `j` has the values `nzval[p]` in the rows `rowval[p]`, which ascend,
for each `p` in `colptr[j]:colptr[j+1]-1`.
"""
struct SparseMatrixCSC{Tv,Ti<:Integer} <: AbstractSparseMatrixCSC{Tv,Ti}
    m::Int
    n::Int
    colptr::Vector{Ti}
    rowval::Vector{Ti}
    nzval::Vector{Tv}
    function SparseMatrixCSC{Tv,Ti}(m::Integer, n::Integer, colptr::Vector, rowval::Vector,
                                    nzval::Vector) where {Tv,Ti}
        check_sparse_size(Ti, m, n)
        length(colptr) == n + 1 && colptr[1] == 1 && issorted(colptr) &&
            length(rowval) == length(nzval) == colptr[end] - 1 ||
            throw(ArgumentError("`colptr` needs n + 1 elements that rise from 1 to just past the last entry"))
        new{Tv,Ti}(m, n, colptr, rowval, nzval)
    end
end

"A sparse vector of length `n`, with the values `nzval` at the indices `nzind`, which ascend."
struct SparseVector{Tv,Ti<:Integer} <: AbstractCompressedVector{Tv,Ti}
    n::Ti
    nzind::Vector{Ti}
    nzval::Vector{Tv}
    function SparseVector{Tv,Ti}(n::Integer, nzind::Vector, nzval::Vector) where {Tv,Ti}
        check_sparse_size(Ti, n, 1)
        length(nzind) == length(nzval) ||
            throw(ArgumentError("a sparse vector needs one value for each index"))
        new{Tv,Ti}(n, nzind, nzval)
    end
end

const Sparse = Union{SparseMatrixCSC,SparseVector}
const FlippedSparse = Union{Adjoint{<:Any,<:Sparse},Transpose{<:Any,<:Sparse}}
const FlippedSparseMatrix = Union{Adjoint{<:Any,<:SparseMatrixCSC},Transpose{<:Any,<:SparseMatrixCSC}}
const SparseLike = Union{Sparse,FlippedSparse}

function check_sparse_size(::Type{Ti}, m, n) where {Ti}
    m >= 0 && n >= 0 || throw(invalid_size((m, n)))
    max(m, n) <= typemax(Ti) ||
        throw(ArgumentError(string("size ", (m, n), " needs wider indices than ", Ti)))
end

SparseMatrixCSC(m::Integer, n::Integer, colptr::Vector, rowval::Vector, nzval::Vector) =
    SparseMatrixCSC{eltype(nzval),promote_eltype(colptr, rowval)}(m, n, colptr, rowval, nzval)
SparseVector(n::Integer, nzind::Vector, nzval::Vector) =
    SparseVector{eltype(nzval),eltype(nzind)}(n, nzind, nzval)

# For parts that are known to fit together.
from_columns(m::Int, n::Int, colptr::Vector{Ti}, rowval::Vector{Ti}, nzval::Vector{Tv}) where {Tv,Ti} =
    new_struct(SparseMatrixCSC{Tv,Ti}, m, n, colptr, rowval, nzval)

# The algorithms take a vector as a matrix of one column. Both of these share the entries.
as_columns(A) = as_columns(as_sparse(A))
as_columns(S::SparseMatrixCSC) = S
as_columns(v::SparseVector{Tv,Ti}) where {Tv,Ti} =
    from_columns(Int(v.n), 1, Ti[1, nnz(v)+1], v.nzind, v.nzval)
with_rank(S::SparseMatrixCSC, rank::Int) = rank == 1 ? SparseVector(S.m, S.rowval, S.nzval) : S

# Like `sparse`, but with no copy if there is no need for one.
as_sparse(A) = A isa Sparse ? A : sparse(A)

size(S::SparseMatrixCSC) = (S.m, S.n)
size(v::SparseVector) = (Int(v.n),)
indtype(::AbstractSparseArray{<:Any,Ti}) where {Ti} = Ti
getcolptr(S::SparseMatrixCSC) = S.colptr

issparse(::AbstractSparseArray) = true
issparse(A::Union{FlippedSparse,Triangular,Mirrored}) = issparse(parent(A))
issparse(V::SubArray{<:Any,<:Any,<:Sparse}) = true

"`nnz(S)` counts the stored entries of a sparse array, of which some may be zero."
nnz(S::Sparse) = length(S.nzval)
nnz(A::FlippedSparse) = nnz(A.parent)
nnz(A::Union{Triangular,SubArray{<:Any,<:Any,<:Sparse}}) =
    issparse(A) ? nnz(sparse(A)) : throw(MethodError(nnz, (A,)))
"`nonzeros(S)` is the vector in which a sparse array stores its values."
nonzeros(S::Sparse) = S.nzval
"`rowvals(S)` is the vector in which a sparse array stores the row of each value."
rowvals(S::Sparse) = S isa SparseVector ? S.nzind : S.rowval
nonzeroinds(v::SparseVector) = v.nzind
"`nzrange(S, j)` is the range of column `j` in `nonzeros(S)` and `rowvals(S)`."
nzrange(S::SparseMatrixCSC, j::Integer) = Int(S.colptr[j]):Int(S.colptr[j+1])-1
nzrange(v::SparseVector, j::Integer) = j == 1 ? (1:nnz(v)) : throw(BoundsError(v, (:, j)))

"`findnz(S)` is `(rows, columns, values)` of the stored entries, or `(indices, values)` for a vector."
findnz(S::SparseMatrixCSC) = (copy(S.rowval), entry_columns(S), copy(S.nzval))
findnz(v::SparseVector) = (copy(v.nzind), copy(v.nzval))
findnz(A::FlippedSparse) = findnz(sparse(A))
function entry_columns(S::SparseMatrixCSC)
    columns = similar(S.rowval)
    for j in 1:S.n, p in nzrange(S, j)
        columns[p] = j
    end
    columns
end

column_places(S::Sparse, j::Int) = nzrange(S, j)
place_row(S::Sparse, p::Int) = Int(rowvals(S)[p])
place_value(S::Sparse, p::Int, j::Int) = S.nzval[p]
stored_values(S::Sparse) = S.nzval
stored_values(A::FlippedSparse) = eltype(A) <: Real ? A.parent.nzval : sparse(A).nzval

# The same places, with other values.
with_values(S::SparseMatrixCSC, values::Vector) =
    from_columns(S.m, S.n, copy(S.colptr), copy(S.rowval), values)
with_values(v::SparseVector, values::Vector) = SparseVector(v.n, copy(v.nzind), values)

copy(S::Sparse) = with_values(S, copy(S.nzval))
copy(A::FlippedSparseMatrix) = sparse(A)
similar(S::Sparse, ::Type{T}) where {T} =
    with_values(S, T <: Number ? zeros(T, nnz(S)) : similar(S.nzval, T))
similar_storage(S::Sparse, T, dims) =
    1 <= length(dims) <= 2 ? spzeros(T, indtype(S), dims...) : unset_array(T, dims)
zero(S::Sparse) = spzeros(eltype(S), indtype(S), size(S)...)
one(S::SparseLike) = SparseMatrixCSC{eltype(S)}(I, square_size(S), square_size(S))
dataids(S::Sparse) = (dataids(rowvals(S))..., dataids(S.nzval)...)

# `to` takes over the entries of `from`, which has its size.
function take_entries!(to::Sparse, from::SparseMatrixCSC)
    copy!(to.nzval, convert(typeof(to.nzval), from.nzval))
    copy!(rowvals(to), from.rowval)
    to isa SparseMatrixCSC && copyto!(to.colptr, from.colptr)
    to
end

"`fkeep!(f, S)` drops each stored entry for which `f(i, j, x)` is false, or `f(i, x)` in a vector."
function fkeep!(f, S::SparseMatrixCSC)
    kept, start = 0, 1
    for j in 1:S.n
        places = start:Int(S.colptr[j+1])-1
        for p in places
            f(S.rowval[p], j, S.nzval[p]) || continue
            kept += 1
            S.rowval[kept], S.nzval[kept] = S.rowval[p], S.nzval[p]
        end
        start = Int(S.colptr[j+1])
        S.colptr[j+1] = kept + 1
    end
    resize!(S.rowval, kept)
    resize!(S.nzval, kept)
    S
end
fkeep!(f, v::SparseVector) = (fkeep!((i, j, x) -> f(i, x), as_columns(v)); v)

keep_values!(f, S::Sparse) = (fkeep!((i, j, x) -> f(x), as_columns(S)); S)
"`dropzeros!(S)` drops the stored entries that are zero."
dropzeros!(S::Sparse) = keep_values!(!is_zero_element, S)
"`dropzeros(S)` is a copy of `S` without the stored entries that are zero."
dropzeros(S::Sparse) = dropzeros!(copy(S))
"`droptol!(S, tolerance)` drops the stored entries whose absolute value is at most `tolerance`."
droptol!(S::Sparse, tolerance) = keep_values!(x -> !(abs(x) <= tolerance), S)
