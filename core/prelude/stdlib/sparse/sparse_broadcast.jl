# Dots on sparse arrays. They find the places where the result may not be zero, gather each operand's
# values there, and run as an ordinary loop over those vectors.
#
# If the function gives no zero where all its arrays are zero, the result stores every element.

const HigherOrderFns = package_module(:HigherOrderFns)

"The style of sparse vectors."
struct SparseVecStyle <: AbstractArrayStyle{1} end
"The style of sparse matrices."
struct SparseMatStyle <: AbstractArrayStyle{2} end
"The style of a dot whose operands are made sparse first, as a dense vector is beside a sparse one."
struct PromoteToSparse <: AbstractArrayStyle{2} end

const SparseStyle = Union{SparseVecStyle,SparseMatStyle,PromoteToSparse}

SparseVecStyle(::Val{N}) where {N} = N <= 1 ? SparseVecStyle() : SparseMatStyle(Val(N))
SparseMatStyle(::Val{N}) where {N} = N <= 2 ? SparseMatStyle() : DefaultArrayStyle{N}()
PromoteToSparse(::Val{N}) where {N} = N <= 2 ? PromoteToSparse() : DefaultArrayStyle{N}()

BroadcastStyle(::Type{<:SparseVector}) = SparseVecStyle()
BroadcastStyle(::Type{<:SparseMatrixCSC}) = SparseMatStyle()
BroadcastStyle(::Type{<:FlippedSparse}) = PromoteToSparse()
BroadcastStyle(::SparseMatStyle, ::SparseVecStyle) = SparseMatStyle()
BroadcastStyle(::PromoteToSparse, ::Union{SparseVecStyle,SparseMatStyle}) = PromoteToSparse()
BroadcastStyle(style::SparseStyle, ::DefaultArrayStyle{N}) where {N} =
    N == 0 ? style : PromoteToSparse(Val(N))
BroadcastStyle(::SparseStyle, ::StructuredMatrixStyle{K}) where {K} =
    K <: Banded ? PromoteToSparse() : Unknown()
BroadcastStyle(style::SparseStyle, ::Style{Tuple}) = DefaultArrayStyle{style isa SparseVecStyle ? 1 : 2}()

can_be_sparse(::Type{A}) where {A} =
    A <: Union{Sparse,Banded,Array} || A <: Flipped && can_be_sparse(fieldtype(A, :parent))
is_sparse_dot(bc::Broadcasted) = all_leaves(x -> is_scalar_leaf(x) || can_be_sparse(typeof(x)), bc)

similar(bc::Broadcasted{<:SparseStyle}, ::Type{T}) where {T} = spzeros(T, size(bc)...)

function copy(bc::Broadcasted{<:SparseStyle})
    is_sparse_dot(bc) || return copy(rebuilt(bc, DefaultArrayStyle{ndims(bc)}(), bc.axes))
    with_rank(sparse_result(bc), ndims(bc))
end

function copyto!(to::Sparse, bc::Broadcasted{<:Union{SparseStyle,AbstractArrayStyle{0}}})
    is_one_value(bc) && return fill!(to, scalar_element(bc.args[1]))
    bc.style isa SparseStyle && is_sparse_dot(bc) && size(to) == size(bc) ?
        take_entries!(to, sparse_result(bc)) : copyto!(to, convert(Broadcasted{Nothing}, bc))
end

map(f, S::SparseLike, others::SparseLike...) =
    (foreach(B -> check_same_size(S, B), others); f.(S, others...))
function map!(f, to::Sparse, S::SparseLike, others::SparseLike...)
    foreach(B -> check_same_size(to, B), (S, others...))
    to .= f.(S, others...)
end

map_arrays(f, bc::Broadcasted) = map_leaves(x -> is_scalar_leaf(x) ? x : f(x), bc)
as_sparse_leaf(x) = as_columns(x isa Array{<:Any,0} ? vec(x) : x)
run_on_vectors(bc::Broadcasted) =
    convert(Vector, copy(instantiate(rebuilt(bc, DefaultArrayStyle{1}(), nothing))))

function sparse_result(given::Broadcasted)
    m, n = extent(size(given), 1), extent(size(given), 2)
    bc = map_arrays(as_sparse_leaf, given)
    # Where some array has no zero, the function may never be given zeros alone.
    is_full = all_leaves(x -> is_scalar_leaf(x) || nnz(x) < length(x), bc) && !keeps_zeros(bc)
    places = is_full ? all_places(m, n) : candidate_places(bc, m, n)
    values = run_on_vectors(map_arrays(S -> values_at(places, S), bc))
    Ti = tuple_fold((T, x) -> x isa Sparse ? promote_type(T, indtype(x)) : T, Union{}, leaves(bc))
    result = from_columns(m, n, Vector{Ti}(places.colptr), Vector{Ti}(places.rowval), values)
    is_full ? result : dropzeros!(result)
end

# A set of places is a sparse matrix whose values are never read.
as_places(S::SparseMatrixCSC) =
    from_columns(S.m, S.n, convert(Vector{Int}, S.colptr), convert(Vector{Int}, S.rowval), Nothing[])
all_places(m::Int, n::Int) =
    from_columns(m, n, [1 + m * j for j in 0:n], array_reshape([i for i in 1:m, _ in 1:n], (m * n,)),
                 Nothing[])
has_same_places(P, S) =
    (P.colptr === S.colptr || P.colptr == S.colptr) && (P.rowval === S.rowval || P.rowval == S.rowval)

function candidate_places(bc::Broadcasted, m::Int, n::Int)
    is_whole(x) = x isa Sparse && size(x) == (m, n)
    is_decided = all_leaves(x -> is_scalar_leaf(x) || is_whole(x), bc) ||
        has_factor(is_whole, bc) && all_leaves(x -> is_whole(x) || is_finite_leaf(x), bc)
    start = is_decided ? as_places(spzeros(m, n)) : places_of_stretched(bc, m, n)
    tuple_fold((places, x) -> is_whole(x) ? merged_places(places, as_places(x)) : places, start, leaves(bc))
end

# Whether it is a product of its leaves, of which `f` holds for one.
has_factor(f, bc::Broadcasted) = is_product_of_leaves(bc) && !all_leaves(!f, bc)
is_product_of_leaves(x) =
    !(x isa Broadcasted) || x.f === (*) && all_true(tuple_map(is_product_of_leaves, x.args))
is_finite_leaf(x) = all(y -> y isa Number && isfinite(y), x isa Sparse ? x.nzval : (scalar_element(x),))

# Where the columns and rows that are stretched give no zero, though the whole matrices are zero.
function places_of_stretched(bc::Broadcasted, m::Int, n::Int)
    stretched = map_arrays(S -> size(S) == (m, n) ? zeros(eltype(S), 1, 1) : Matrix(S), bc)
    function rows_in(j)
        column = run_on_vectors(map_arrays(A -> view(A, :, min(j, size(A, 2))), stretched))
        found = findall(!is_zero_element, column)
        length(column) == m || isempty(found) ? found : collect(1:m)
    end
    (m == 0 || n == 0) && return as_places(spzeros(m, n))
    is_uniform = all_leaves(x -> is_scalar_leaf(x) || size(x, 2) == 1, stretched)
    first_rows = rows_in(1)
    build_columns((add, j) -> foreach(i -> add(i, nothing), is_uniform ? first_rows : rows_in(j)),
                  Nothing, Int, m, n)
end

function merged_places(P::SparseMatrixCSC, Q::SparseMatrixCSC)
    isempty(P.rowval) && return Q
    has_same_places(P, Q) && return P
    colptr, rows, count = ones(Int, P.n + 1), new_array(Int, (length(P.rowval) + length(Q.rowval),)), 0
    for j in 1:P.n
        p, p_end, q, q_end = P.colptr[j], P.colptr[j+1], Q.colptr[j], Q.colptr[j+1]
        while (p < p_end) | (q < q_end)
            from_p, from_q = p < p_end ? P.rowval[p] : typemax(Int), q < q_end ? Q.rowval[q] : typemax(Int)
            rows[count+=1] = min(from_p, from_q)
            p += from_p <= from_q
            q += from_q <= from_p
        end
        colptr[j+1] = count + 1
    end
    from_columns(P.m, P.n, colptr, resize!(rows, count), Nothing[])
end

# The element of `S` at each of the places, which include all that it stores unless it is stretched.
function values_at(places::SparseMatrixCSC, S::SparseMatrixCSC)
    size(S) == size(places) || return stretched_values(places, Matrix(S))
    length(places.rowval) == nnz(S) && return S.nzval
    values = zeros(eltype(S), length(places.rowval))
    for j in 1:S.n
        place = places.colptr[j]
        for p in nzrange(S, j)
            while places.rowval[place] != S.rowval[p]
                place += 1
            end
            values[place] = S.nzval[p]
        end
    end
    values
end
function stretched_values(places::SparseMatrixCSC, A::Matrix)
    values = new_array(eltype(A), (length(places.rowval),))
    for j in 1:places.n, p in nzrange(places, j)
        values[p] = A[min(places.rowval[p], size(A, 1)), min(j, size(A, 2))]
    end
    values
end
