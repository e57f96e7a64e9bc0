# Products of sparse matrices, and the operators that keep their places.

-(S::Sparse) = with_values(S, -S.nzval)
+(A::SparseLike, J::UniformScaling) = A + sparse(J, square_size(A), square_size(A))
function diff(S::SparseMatrixCSC; dims::Integer)
    dims == 1 || dims == 2 || throw(ArgumentError(string("a matrix has no dimension ", dims)))
    dims == 1 ? S[2:end, :] - S[1:end-1, :] : S[:, 2:end] - S[:, 1:end-1]
end
lmul!(x::Number, S::Sparse) = (lmul!(x, S.nzval); S)
rmul!(S::Sparse, x::Number) = (rmul!(S.nzval, x); S)

scale_rows(f, d, A::SparseLike) =
    (S = as_sparse(A); with_values(S, convert(Vector, f.(d[rowvals(S)], S.nzval))))
scale_columns(f, A::SparseLike, d) =
    (S = as_columns(A); with_values(S, convert(Vector, f.(S.nzval, d[entry_columns(S)]))))

function sparse_product(A, B)
    A isa Diagonal && return scale_rows(*, dense_diagonal(A), as_sparse(B))
    B isa Diagonal && return scale_columns(*, as_sparse(A), dense_diagonal(B))
    with_rank(product_of_columns(as_columns(A), as_columns(B)), ndims(B))
end

# Each column of the product is summed in a dense vector, of which only the touched rows are read.
function product_of_columns(A::SparseMatrixCSC, B::SparseMatrixCSC)
    T = product_eltype(A, B)
    totals, touched_by, rows = new_array(T, (A.m,)), zeros(Int, A.m), Pile{Int}()
    build_columns(T, promote_type(indtype(A), indtype(B)), A.m, B.n) do add, j
        empty!(rows)
        for q in nzrange(B, j), p in nzrange(A, B.rowval[q])
            i, term = Int(A.rowval[p]), A.nzval[p] * B.nzval[q]
            if touched_by[i] == j
                totals[i] += term
            else
                touched_by[i], totals[i] = j, term
                push!(rows, i)
            end
        end
        for i in sort_indices!(rows)
            add(i, totals[i])
        end
    end
end

# The rows of a transpose are the columns that are stored.
function add_product!(C, A::FlippedSparseMatrix, B::StridedVecOrMat, α)
    S = A.parent
    for j in 1:size(B, 2), i in 1:S.n
        total = zero(eltype(C))
        for p in nzrange(S, i)
            total += flip_of(A)(S.nzval[p]) * place_value(B, Int(S.rowval[p]), j)
        end
        add_at!(C, total * α, i, j)
    end
end

function sparse_kron(left, right)
    A, B = as_columns(left), as_columns(right)
    T, Ti = typeof(one(eltype(A)) * one(eltype(B))), promote_type(indtype(A), indtype(B))
    product = build_columns(T, Ti, checked_mul(A.m, B.m), checked_mul(A.n, B.n)) do add, j
        for p in nzrange(A, cld(j, B.n)), q in nzrange(B, mod1(j, B.n))
            add((Int(A.rowval[p]) - 1) * B.m + B.rowval[q], A.nzval[p] * B.nzval[q])
        end
    end
    with_rank(product, max(ndims(left), ndims(right)))
end
