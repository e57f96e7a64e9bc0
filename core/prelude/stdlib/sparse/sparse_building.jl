# Making sparse arrays: from lists of entries, from other arrays, and by joining them.

# The matrix whose column `j` has the entries that `add_column(add, j)` gives to `add(i, x)`.
function build_columns(add_column, ::Type{Tv}, ::Type{Ti}, m::Int, n::Int) where {Tv,Ti}
    check_sparse_size(Ti, m, n)
    colptr, rows, values = ones(Ti, n + 1), Pile{Ti}(), Pile{Tv}()
    add(i, x) = (push!(rows, i); push!(values, x); nothing)
    for j in 1:n
        add_column(add, j)
        colptr[j+1] = length(rows) + 1
    end
    from_columns(m, n, colptr, finished(rows), finished(values))
end

"`spzeros([Tv, Ti,] m[, n])` is a sparse vector or matrix with no stored entry."
function spzeros(::Type{Tv}, ::Type{Ti}, m::Integer, n::Integer) where {Tv,Ti}
    check_sparse_size(Ti, m, n)
    from_columns(Int(m), Int(n), ones(Ti, n + 1), Ti[], Tv[])
end
spzeros(::Type{Tv}, ::Type{Ti}, n::Integer) where {Tv,Ti} = SparseVector(n, Ti[], Tv[])
spzeros(::Type{Tv}, dims::Integer...) where {Tv} = spzeros(Tv, Int, dims...)
spzeros(dims::Integer...) = spzeros(Float64, Int, dims...)
spzeros(dims::Tuple) = spzeros(dims...)
spzeros(::Type{Tv}, dims::Tuple) where {Tv} = spzeros(Tv, dims...)
spzeros(::Type{Tv}, ::Type{Ti}, dims::Tuple) where {Tv,Ti} = spzeros(Tv, Ti, dims...)
spzeros(rows::AbstractVector, columns::AbstractVector, dims::Integer...) =
    spzeros(Float64, rows, columns, dims...)
spzeros(::Type{Tv}, rows::AbstractVector, columns::AbstractVector, dims::Integer...) where {Tv} =
    sparse(rows, columns, zero(Tv), dims...)

"""
`sparse(A)` is a sparse copy of a vector or a matrix.

`sparse(rows, columns, values[, m, n, combine])` has each value at its row and column. Those that
share a place are added, or joined by `combine`.
"""
function sparse(rows::AbstractVector, columns::AbstractVector, values::AbstractVector,
                m::Integer = Int(maximum(rows; init = 0)), n::Integer = Int(maximum(columns; init = 0)),
                combine = eltype(values) === Bool ? (|) : (+))
    length(rows) == length(columns) == length(values) ||
        throw(ArgumentError(string("there must be as many rows and columns as values, not ",
                                   map(length, (rows, columns, values)))))
    check_entry_indices("row", rows, m)
    check_entry_indices("column", columns, n)
    Ti = eltype(rows) === eltype(columns) && eltype(rows) <: BitInteger ? eltype(rows) : Int
    check_sparse_size(Ti, m, n)
    by_row = m > 8 * length(rows) ? sortperm(rows) : bucket_sort(rows, Int(m), eachindex(rows))[2]
    starts, order = bucket_sort(columns, Int(n), by_row)
    build_columns(eltype(values), Ti, Int(m), Int(n)) do add, j
        add_combined(add, combine, rows, values, view(order, starts[j]:starts[j+1]-1))
    end
end
sparse(rows::AbstractVector, columns::AbstractVector, x::Number, others...) =
    sparse(rows, columns, fill(x, length(rows)), others...)

function check_entry_indices(name::String, indices, count::Integer)
    outside = findfirst(i -> !(1 <= i <= count), indices)
    outside === nothing ||
        throw(ArgumentError(string(name, " ", indices[outside], " lies outside 1:", count)))
end

# `order`, sorted stably by `keys`, and where in that each key starts.
function bucket_sort(keys, key_count::Int, order)
    starts = zeros(Int, key_count + 2)
    starts[1] = starts[2] = 1
    for key in keys
        key < key_count && (starts[Int(key)+2] += 1)
    end
    for key in 3:key_count+1
        starts[key] += starts[key-1]
    end
    sorted = new_array(Int, (length(order),))
    for k in order
        key = Int(keys[k])
        sorted[starts[key+1]] = k
        starts[key+1] += 1
    end
    (resize!(starts, key_count + 1), sorted)
end

function add_combined(add, combine, rows, values, order)
    p = 1
    while p <= length(order)
        row, total = rows[order[p]], values[order[p]]
        while (p += 1) <= length(order) && rows[order[p]] == row
            total = combine(total, values[order[p]])
        end
        add(row, total)
    end
end

sparse(S::Sparse) = copy(S)
sparse(A::FlippedSparse) = transposed(flip_of(A), as_columns(A.parent))
function sparse(A::AbstractVecOrMat)
    require_one_based_indexing(A)
    keeps_all = A isa Union{Bidiagonal,Tridiagonal,SymTridiagonal}
    S = build_columns(eltype(A), Int, size(A, 1), size(A, 2)) do add, j
        for p in column_places(A, j)
            x = place_value(A, p, j)
            (keeps_all || !is_zero_element(x)) && add(p, x)
        end
    end
    with_rank(S, ndims(A))
end
sparse(V::SubArray{<:Any,<:Any,<:Sparse}) = as_sparse(V.parent[V.indices...])
function sparse(A::Triangular)
    issparse(A) || return sparse(Matrix(A))
    offset = A isa UnitTriangular ? 1 : 0
    part = is_upper_triangle(A) ? triu(as_sparse(A.data), offset) : tril(as_sparse(A.data), -offset)
    A isa UnitTriangular ? part + I : part
end
function sparse(A::Mirrored)
    issparse(A) || return sparse(Matrix(A))
    data = as_sparse(A.data)
    strict = A.uplo == 'U' ? triu(data, 1) : tril(data, -1)
    strict + transposed(mirror_of(A), strict) + Diagonal([A[i, i] for i in 1:size(A, 1)])
end
sparse(J::UniformScaling, dims...) = SparseMatrixCSC{eltype(J)}(J, dims...)

# The transpose, with `f` of each value.
function transposed(f, S::SparseMatrixCSC{Tv,Ti}) where {Tv,Ti}
    starts, order = bucket_sort(S.rowval, S.m, eachindex(S.rowval))
    values = isempty(order) ? Tv[] : map(p -> f(S.nzval[p]), order)
    from_columns(S.n, S.m, convert(Vector{Ti}, starts), entry_columns(S)[order], values)
end
permutedims(S::SparseMatrixCSC) = transposed(identity, S)

function (::Type{K})(A::AbstractVecOrMat) where {K<:AbstractSparseArray}
    S = as_columns(sparse(A))
    K <: SparseVector && S.n != 1 &&
        throw(ArgumentError("only a matrix of one column makes a sparse vector"))
    with_rank(SparseMatrixCSC{declared_eltype(K, eltype(S)),declared_indtype(K, indtype(S))}(S.m, S.n,
        S.colptr, S.rowval, S.nzval),
              K <: SparseVector ? 1 : 2)
end
(::Type{K})(J::UniformScaling, m::Integer, n::Integer) where {K<:SparseMatrixCSC} =
    K(iszero(J.λ) ? spzeros(eltype(J), m, n) : sparse(1:min(m, n), 1:min(m, n), J.λ, m, n))
(::Type{K})(J::UniformScaling, dims::Dims{2}) where {K<:SparseMatrixCSC} = K(J, dims...)
(::Type{K})(::UndefInitializer, dims::Integer...) where {K<:AbstractSparseArray} = K(spzeros(dims...))
(::Type{K})(::UndefInitializer, dims::Dims) where {K<:AbstractSparseArray} = K(spzeros(dims))
(::Type{AbstractArray{T}})(S::Sparse) where {T} = with_values(S, Vector{T}(S.nzval))
declared_indtype(::Type{<:AbstractSparseArray{<:Any,Ti}}, default) where {Ti} = Ti
declared_indtype(::Type, default) = default
convert_other(::Type{K}, A::AbstractArray) where {K<:Sparse} = K(A)
convert_other(::Type{K}, A::Special) where {K<:Sparse} = K(A)
function convert_other(::Type{K}, S::Sparse) where {K<:AbstractArray}
    K <: Special ? converted_losslessly(K, S) : K <: Union{Array,BitArray} ? K(S) :
        AbstractArray{eltype(K)}(S)::K
end
convert_other(::Type{K}, S::Sparse) where {K<:Sparse} = K(S)
convert_other(::Type{K}, S::Sparse) where {K<:Special} = converted_losslessly(K, S)

"""
`sparsevec(indices, values[, n, combine])` is a sparse vector with each value at its index. It also
takes a dictionary from indices to values, or an array.
"""
sparsevec(indices::AbstractVector, values::Union{Number,AbstractVector},
          n::Integer = maximum(indices; init = 0), combine...) =
    with_rank(sparse(indices, ones(eltype(indices) <: Integer ? eltype(indices) : Int, length(indices)),
                     values, n, 1, combine...), 1)
sparsevec(indices::AbstractVector, values::Union{Number,AbstractVector}, combine::Function) =
    sparsevec(indices, values, maximum(indices; init = 0), combine)
sparsevec(entries::AbstractDict, n::Integer...) =
    sparsevec(collect(keys(entries)), collect(values(entries)), n...)
function sparsevec(A::AbstractVecOrMat)
    S = as_columns(sparse(A))
    SparseVector(length(S), (entry_columns(S) .- 1) .* S.m .+ S.rowval, S.nzval)
end

"`spdiagm([m, n,] k => v, …)` is a sparse `diagm`, with each vector `v` on the diagonal `k`."
function spdiagm(m::Integer, n::Integer, diagonals::Pair{<:Integer,<:AbstractVector}...)
    rows, columns = Int[], Int[]
    values = (isempty(diagonals) ? Float64 : promote_eltype(map(last, diagonals)...))[]
    for (k, v) in diagonals
        length(v) <= max(min(m + min(k, 0), n - max(k, 0)), 0) ||
            throw(DimensionMismatch(string("diagonal ", k, " is shorter than ", length(v))))
        places = v isa SparseVector ? v.nzind : 1:length(v)
        append!(rows, places .+ max(-k, 0))
        append!(columns, places .+ max(k, 0))
        append!(values, v isa SparseVector ? v.nzval : v)
    end
    sparse(rows, columns, values, m, n)
end
function spdiagm(diagonals::Pair{<:Integer,<:AbstractVector}...)
    count = maximum(((k, v),) -> length(v) + abs(k), diagonals; init = 0)
    spdiagm(count, count, diagonals...)
end
spdiagm(v::AbstractVector) = spdiagm(0 => v)
spdiagm(m::Integer, n::Integer, v::AbstractVector) = spdiagm(m, n, 0 => v)

"""
`sprand([rng,] [T,] m[, n], p[, f])` is a sparse array that stores each element with probability `p`.
The values come from `rand`, or from `f([rng,] count)`.
"""
sprand(arguments...) = random_sparse(rand, arguments...)
"`sprandn([rng,] [T,] m[, n], p)` is `sprand` with values from `randn`."
sprandn(arguments...) = random_sparse(randn, arguments...)

function random_sparse(draw, arguments...)
    has_rng = arguments[1] isa AbstractRNG
    rng, given = has_rng ? (arguments[1], tail(arguments)) : (default_rng(), arguments)
    given[1] isa Type && return random_entries(count -> draw(rng, given[1], count), rng, tail(given)...)
    given[end] isa Function || return random_entries(count -> draw(rng, count), rng, given...)
    random_entries(count -> has_rng ? given[end](rng, count) : given[end](count), rng, front(given)...)
end
random_entries(draw_values, rng, n::Integer, p::Real) =
    with_rank(random_entries(draw_values, rng, n, 1, p), 1)
function random_entries(draw_values, rng, m::Integer, n::Integer, p::Real)
    0 <= p <= 1 || throw(ArgumentError(string("a probability lies between 0 and 1, not at ", p)))
    gap() = 1 + floor(randexp(rng) / -log1p(-float(p))) # the gaps between entries are geometric
    places = build_columns(Nothing, Int, Int(m), Int(n)) do add, j
        i = p == 0 ? Inf : gap()
        while i <= m
            add(Int(i), nothing)
            i += gap()
        end
    end
    with_values(places, Vector(draw_values(nnz(places))))
end

# Puts each block with its first element after the row and the column that `corners` has for it.
# Those that share columns come from the top down.
function assemble(::Type{T}, blocks, corners, m::Int, n::Int) where {T}
    Ti = mapreduce(indtype, promote_type, blocks)
    check_sparse_size(Ti, m, n)
    counts = zeros(Int, n)
    for (block, (_, left)) in zip(blocks, corners)
        view(counts, left+1:left+block.n) .+= diff(block.colptr)
    end
    free = cumsum([1; counts])
    joined = from_columns(m, n, Vector{Ti}(free), new_array(Ti, (free[end] - 1,)),
                          new_array(T, (free[end] - 1,)))
    foreach((block, corner) -> place_entries!(joined, free, block, corner...), blocks, corners)
    joined
end
function place_entries!(to::SparseMatrixCSC, free::Vector{Int}, block::SparseMatrixCSC, above::Int,
                        left::Int)
    for j in 1:block.n, p in nzrange(block, j)
        place = free[left+j]
        to.rowval[place], to.nzval[place], free[left+j] = block.rowval[p] + above, block.nzval[p], place + 1
    end
end
as_block(x) = as_columns(x isa AbstractArray ? x : [x])
offsets_of(blocks, dimension::Int) = cumsum([0; [size(block, dimension) for block in blocks]])

function concatenate_sparse(T, dimension::Int, parts::Tuple)
    blocks = [as_block(x) for x in parts]
    across = size(blocks[1], 3 - dimension)
    all(block -> size(block, 3 - dimension) == across, blocks) ||
        throw(DimensionMismatch(string("parts of sizes ", join(map(size, blocks), ", "),
                                       " cannot be joined along dimension ", dimension)))
    offsets = offsets_of(blocks, dimension)
    oriented(along, other) = dimension == 1 ? (along, other) : (other, along)
    joined = assemble(something(T, joined_eltype(parts)), blocks, oriented.(offsets, 0),
                      oriented(offsets[end], across)...)
    with_rank(joined, dimension == 1 && all(x -> length(part_size(x)) <= 1, parts) ? 1 : 2)
end
joins_sparsely(parts::Tuple) = all(x -> x isa Union{Number,AbstractVecOrMat{<:Number}}, parts)

"`sparse_vcat(parts...)` is `vcat`, with a sparse result."
sparse_vcat(parts...) = as_sparse(vcat(parts...))
"`sparse_hcat(parts...)` is `hcat`, with a sparse result."
sparse_hcat(parts...) = as_sparse(hcat(parts...))
"`sparse_hvcat(counts, parts...)` is `hvcat`, with a sparse result."
sparse_hvcat(counts, parts...) = as_sparse(hvcat(counts, parts...))

"`blockdiag(blocks...)` is the sparse matrix that has those along its diagonal."
function blockdiag(blocks::SparseMatrixCSC...)
    isempty(blocks) && return spzeros(0, 0)
    above, left = offsets_of(blocks, 1), offsets_of(blocks, 2)
    assemble(promote_eltype(blocks...), blocks, tuple.(above, left), above[end], left[end])
end
