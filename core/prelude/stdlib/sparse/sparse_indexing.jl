# Reading and writing the elements and parts of sparse arrays.

# The place in column `j` where row `i` is stored, or else where it would be.
function place_for(S::Sparse, i::Int, j::Int)
    rows, places = rowvals(S), nzrange(S, j)
    low, high = first(places), last(places) + 1
    while low < high
        middle = (low + high) >>> 1
        rows[middle] < i ? (low = middle + 1) : (high = middle)
    end
    low
end
holds_row(S::Sparse, p::Int, i::Int, j::Int) = p <= last(nzrange(S, j)) && rowvals(S)[p] == i
is_stored(S::Sparse, i::Int, j::Int) = holds_row(S, place_for(S, i, j), i, j)
is_stored(A::FlippedSparse, i::Int, j::Int) = is_stored(A.parent, j, i)
isstored(S::Sparse, i::Int, j::Int = 1) = (checkbounds(S, i, j); is_stored(S, i, j))

getindex(S::SparseMatrixCSC, i::Int, j::Int) = (checkbounds(S, i, j); sparse_element(S, i, j))
getindex(v::SparseVector, i::Int) = (checkbounds(v, i); sparse_element(v, i, 1))
sparse_element(S, i::Int, j::Int) =
    (p = place_for(S, i, j); holds_row(S, p, i, j) ? S.nzval[p] : zero(eltype(S)))

setindex!(S::SparseMatrixCSC, x, i::Int, j::Int) =
    (checkbounds(S, i, j); set_sparse!(S, convert(eltype(S), x), i, j))
setindex!(v::SparseVector, x, i::Int) = (checkbounds(v, i); set_sparse!(v, convert(eltype(v), x), i, 1))
function set_sparse!(S, x, i::Int, j::Int)
    p = place_for(S, i, j)
    holds_row(S, p, i, j) && return (S.nzval[p] = x; S)
    x isa Number && isequal(x, zero(x)) && return S
    nnz(S) + 1 < typemax(indtype(S)) ||
        throw(ArgumentError(string("more entries need wider indices than ", indtype(S))))
    insert!(rowvals(S), p, i)
    insert!(S.nzval, p, x)
    if S isa SparseMatrixCSC
        for later in j+1:S.n+1
            S.colptr[later] += one(indtype(S))
        end
    end
    S
end

const Selection = Union{Integer,Colon,AbstractVector{<:Integer}}

function getindex(S::SparseMatrixCSC, rows::Selection, columns::Selection)
    i, j = to_indices(S, (rows, columns))
    checkbounds(S, i, j)
    i isa Int && j isa Int && return S[i, j]
    i isa Int && return with_rank(permutedims(submatrix(S, i:i, j)), 1)
    j isa Int ? with_rank(submatrix(S, i, j:j), 1) : submatrix(S, i, j)
end
function getindex(v::SparseVector, given::Union{Colon,AbstractVector{<:Integer}})
    (indices,) = to_indices(v, (given,))
    checkbounds(v, indices)
    indices isa AbstractUnitRange ? with_rank(submatrix(as_columns(v), indices, 1:1), 1) :
        typeof(v)([v[i] for i in indices])
end
getindex(S::SparseMatrixCSC, ::Colon) = sparsevec(S)
getindex(S::SparseMatrixCSC, mask::SparseMatrixCSC{Bool}) =
    size(mask) == size(S) ? sparse(eltype(S)[S[index] for index in findall(mask)]) :
        throw(BoundsError(S, (mask,)))

function submatrix(S::SparseMatrixCSC, rows::AbstractUnitRange, columns)
    build_columns(eltype(S), indtype(S), length(rows), length(columns)) do add, k
        j, top = Int(columns[k]), Int(first(rows))
        for p in place_for(S, top, j):place_for(S, Int(last(rows)) + 1, j)-1
            add(S.rowval[p] - top + 1, S.nzval[p])
        end
    end
end
function submatrix(S::SparseMatrixCSC, rows, columns)
    by_rows = permutedims(submatrix(S, 1:S.m, columns))
    permutedims(submatrix(by_rows, 1:by_rows.m, rows))
end

"`permute(S, p, q)` is `S[p, q]`, for two permutations."
function permute(S::SparseMatrixCSC, p::AbstractVector{<:Integer}, q::AbstractVector{<:Integer})
    (length(p), length(q)) == size(S) && isperm(p) && isperm(q) ||
        throw(ArgumentError("`permute` needs a permutation of the rows, and one of the columns"))
    S[p, q]
end

function reverse(S::Sparse; dims = :)
    dims isa Colon || all(in(1:ndims(S)), dims) ||
        throw(ArgumentError(string(dims, " are not dimensions of size ", size(S))))
    S[ntuple(d -> dims isa Colon || d in dims ? (size(S, d):-1:1) : (:), ndims(S))...]
end
function circshift(S::Sparse, shifts::Union{Integer,Tuple{Vararg{Integer}}})
    S[ntuple(d -> circshift(1:size(S, d), d <= length(shifts) ? shifts[d] : 0), ndims(S))...]
end

function findall(f::Function, S::Sparse)
    f(zero(eltype(S))) && return findall(f, Array(S))
    found = (S isa SparseVector ? Int : CartesianIndex{2})[]
    foreach_entry((i, j, x) -> f(x) && push!(found, S isa SparseVector ? i : CartesianIndex(i, j)), S)
    found
end
findall(S::Sparse) = findall(identity, S)

fillstored!(S::Sparse, x) = (fill!(S.nzval, x); S)
function fill!(S::Sparse, x)
    value = convert(eltype(S), x)
    is_zero_element(value) ? (fill!(S.nzval, value); S) : take_entries!(S, as_columns(fill(value, size(S))))
end
function copyto!(to::Sparse, from::AbstractVecOrMat)
    size(to) == size(from) && return take_entries!(to, as_columns(sparse(from)))
    length(from) <= length(to) || throw(BoundsError(to, (1:length(from),)))
    copy_elements!(to, unalias(to, from))
end

function diag(S::SparseMatrixCSC, k::Integer = 0)
    above, left = Int(max(-k, 0)), Int(max(k, 0))
    count = max(min(S.m - above, S.n - left), 0)
    places = filter(i -> is_stored(S, above + i, left + i), 1:count)
    SparseVector(count, Vector{indtype(S)}(places), eltype(S)[S[above+i, left+i] for i in places])
end
diag(A::FlippedSparseMatrix, k::Integer = 0) = flip_of(A).(diag(A.parent, -k))
triu!(S::SparseMatrixCSC, k::Integer = 0) = fkeep!((i, j, x) -> j - i >= k, S)
tril!(S::SparseMatrixCSC, k::Integer = 0) = fkeep!((i, j, x) -> j - i <= k, S)
triu(S::Union{SparseMatrixCSC,FlippedSparseMatrix}, k::Integer = 0) = triu!(sparse(S), k)
tril(S::Union{SparseMatrixCSC,FlippedSparseMatrix}, k::Integer = 0) = tril!(sparse(S), k)
