# Sparse linear systems, by an elimination that takes one column at a time and touches only what is
# stored (Gilbert and Peierls, 1988). The order of the columns comes from dissection.jl.

"What `lu` gives for a sparse matrix: `F.L * F.U == (F.Rs .* A)[F.p, F.q]`. No row is scaled here."
mutable struct UmfpackLU{Tv,Ti} <: Factorization{Tv}
    L::SparseMatrixCSC{Tv,Ti}
    U::SparseMatrixCSC{Tv,Ti}
    p::Vector{Int}
    q::Vector{Int}
    Rs::Vector{Float64}
    info::Int
end

"What `cholesky` gives for a sparse matrix: `sparse(F.L) * sparse(F.L)' == A[F.p, F.p]`."
mutable struct Factor{Tv,Ti} <: Factorization{Tv}
    L::SparseMatrixCSC{Tv,Ti}
    p::Vector{Int}
    info::Int
end

const UMFPACK = package_module(:UMFPACK)
const CHOLMOD = package_module(:CHOLMOD)

# The diagonal keeps the factors sparse, so it is the pivot unless it is this much below the largest.
const DIAGONAL_THRESHOLD = 0.1

# The columns of a factor so far. Their rows are in no order.
struct GrowingFactor{T}
    starts::Vector{Int}
    rows::Pile{Int}
    values::Pile{T}
end
GrowingFactor{T}(n::Int) where {T} = GrowingFactor{T}(ones(Int, n + 1), Pile{Int}(), Pile{T}())
add_entry!(factor::GrowingFactor, i::Int, x) = (push!(factor.rows, i); push!(factor.values, x))
end_column!(factor::GrowingFactor, j::Int) = factor.starts[j+1] = length(factor.rows) + 1

struct Elimination{T}
    L::GrowingFactor{T} # by the rows of the matrix, with each pivot's first
    U::GrowingFactor{T} # by steps
    pivot_rows::Vector{Int} # for each step, or 0 if it is still to come
    steps::Vector{Int} # for each row, the step of which it is the pivot, or 0
    searched::Vector{Int} # for each column of L, where the rows end that a search need follow
    # Of the present step:
    column::Vector{T}
    reached_by::Vector{Int} # for each row, the latest step that it has a part in
    earlier_steps::Pile{Int}
    open_rows::Pile{Int} # that are no pivot yet
end
Elimination{T}(n::Int) where {T} =
    Elimination{T}(GrowingFactor{T}(n), GrowingFactor{T}(n), zeros(Int, n), zeros(Int, n),
                   zeros(Int, n), zeros(T, n), zeros(Int, n), Pile{Int}(), Pile{Int}())

# Takes the columns in that order, until `choose_pivot(state, j)` finds no row and gives 0.
function eliminate_columns(choose_pivot, A::SparseMatrixCSC, order::Vector{Int})
    state = Elimination{float(eltype(A))}(A.n)
    for (step, j) in enumerate(order)
        gather_column!(state, A, j, step)
        apply_earlier_steps!(state)
        pivot = choose_pivot(state, j)
        pivot == 0 && break
        store_column!(state, pivot, step)
        shorten_searches!(state, pivot)
    end
    state
end

@inline function reach_row!(state::Elimination, i::Int, step::Int)
    state.reached_by[i] == step && return
    state.reached_by[i] = step
    state.steps[i] == 0 ? push!(state.open_rows, i) : push!(state.earlier_steps, state.steps[i])
    nothing
end

# Copies column `j`, and finds all the rows that the earlier steps will fill in.
function gather_column!(state::Elimination, A::SparseMatrixCSC, j::Int, step::Int)
    empty!(state.earlier_steps)
    empty!(state.open_rows)
    for p in nzrange(A, j)
        state.column[A.rowval[p]] = A.nzval[p]
        reach_row!(state, Int(A.rowval[p]), step)
    end
    followed = 0
    while followed < length(state.earlier_steps)
        earlier = state.earlier_steps[followed+=1]
        for p in state.L.starts[earlier]+1:state.searched[earlier]
            reach_row!(state, state.L.rows[p], step)
        end
    end
    sort_indices!(state.earlier_steps)
end

function apply_earlier_steps!(state::Elimination)
    starts, rows, values, column = state.L.starts, state.L.rows.room, state.L.values.room, state.column
    for earlier in state.earlier_steps
        lead = column[state.pivot_rows[earlier]]
        column[state.pivot_rows[earlier]] = zero(lead)
        add_entry!(state.U, earlier, lead)
        for p in starts[earlier]+1:starts[earlier+1]-1
            column[rows[p]] -= values[p] * lead
        end
    end
end

function store_column!(state::Elimination, pivot::Int, step::Int)
    lead = state.column[pivot]
    add_entry!(state.U, step, lead)
    add_entry!(state.L, pivot, one(lead))
    for i in state.open_rows
        i == pivot || add_entry!(state.L, i, state.column[i] / lead)
        state.column[i] = zero(lead)
    end
    end_column!(state.L, step)
    end_column!(state.U, step)
    state.searched[step], state.pivot_rows[step], state.steps[pivot] = length(state.L.rows), pivot, step
end

# An earlier column that holds the new pivot's row leads to the new column, which has all its open
# rows too. So a search need not follow those (Eisenstat and Liu, 1993).
function shorten_searches!(state::Elimination, pivot::Int)
    (; starts, rows, values) = state.L
    for earlier in state.earlier_steps
        places = starts[earlier]+1:starts[earlier+1]-1
        state.searched[earlier] == last(places) && any(p -> rows[p] == pivot, places) || continue
        kept = starts[earlier]
        for p in places
            state.steps[rows[p]] == 0 && continue
            kept += 1
            rows[kept], rows[p], values[kept], values[p] = rows[p], rows[kept], values[p], values[kept]
        end
        state.searched[earlier] = kept
    end
end

function stable_pivot(state::Elimination, j::Int)
    isempty(state.open_rows) && return 0
    largest = argmax(i -> abs(state.column[i]), state.open_rows)
    iszero(state.column[largest]) && return 0
    state.steps[j] == 0 &&
        abs(state.column[j]) >= DIAGONAL_THRESHOLD * abs(state.column[largest]) ? j : largest
end
positive_pivot(state::Elimination, j::Int) = real(state.column[j]) > 0 ? j : 0

# Transposing twice puts the rows in order.
function as_factor(factor::GrowingFactor, rows::Vector{Int})
    n = length(factor.starts) - 1
    permutedims(permutedims(from_columns(n, n, factor.starts, rows, finished(factor.values))))
end
lower_factor(state::Elimination) = as_factor(state.L, state.steps[finished(state.L.rows)])
failed_step(state::Elimination) = something(findfirst(iszero, state.pivot_rows), 0)

function sparse_lu(A::SparseMatrixCSC; check::Bool = true)
    A.m == A.n || refuse("`lu` of a sparse matrix that is not square")
    order = dissection_order(A)
    state = eliminate_columns(stable_pivot, A, order)
    info, T = failed_step(state), eltype(state.column)
    check && info != 0 && throw(SingularException(info))
    L, U = info == 0 ? (lower_factor(state), as_factor(state.U, finished(state.U.rows))) :
        (sparse(one(T) * I, size(A)), spzeros(T, size(A)))
    UmfpackLU(L, U, info == 0 ? state.pivot_rows : order, order, ones(A.n), info)
end
lu!(F::UmfpackLU, A::SparseMatrixCSC; check::Bool = true) = take_factors!(F, sparse_lu(A; check))
cholesky!(F::Factor, A::AbstractMatrix; options...) = take_factors!(F, cholesky(as_sparse(A); options...))
function take_factors!(F, fresh)
    foreach(name -> setproperty!(F, name, getfield(fresh, name)), fieldnames(typeof(F)))
    F
end

function sparse_cholesky(A::SparseMatrixCSC; check::Bool = true)
    ishermitian(A) || throw(ArgumentError(NOT_HERMITIAN))
    order = dissection_order(A)
    state = eliminate_columns(positive_pivot, A, order)
    info = failed_step(state)
    check && info != 0 && throw(PosDefException(info))
    info == 0 || return Factor(spzeros(eltype(state.column), size(A)), order, info)
    pivots = state.U.values.room[state.U.starts[2:end].-1]
    Factor(lower_factor(state) * Diagonal(sqrt.(real.(pivots))), order, info)
end

function sparse_solution(A::SparseMatrixCSC, B)
    # Which of many solutions Julia gives depends on the order in which its library takes the columns.
    A.m == A.n || A.m > A.n && rank(A) == A.n ||
        refuse("`\\` of a sparse system that has many solutions (`Matrix(A) \\ b` gives the shortest)")
    A.m == A.n || return shortest_solution(A, B)
    istriu(A) ? UpperTriangular(A) \ B : istril(A) ? LowerTriangular(A) \ B : lu(A) \ B
end

function places_beside_diagonal(S::SparseMatrixCSC, k::Int, is_above::Bool)
    is_above ? (first(nzrange(S, k)):place_for(S, k, k)-1) : (place_for(S, k + 1, k):last(nzrange(S, k)))
end

picked_rows(X, rows) = X isa AbstractVector ? X[rows] : X[rows, :]

size(F::Union{UmfpackLU,Factor}) = size(F.L)
factor_names(::UmfpackLU) = (:L, :U, :p, :q, :Rs)
factor_names(::Factor) = (:L, :p)
Matrix(F::UmfpackLU) = Matrix((F.L*F.U)[invperm(F.p), invperm(F.q)])
Matrix(F::Factor) = Matrix(sparse(F))
sparse(F::Factor) = (F.L*F.L')[invperm(F.p), invperm(F.p)]
adjoint(F::Factor) = F
@inline function getproperty(F::Factor, name::Symbol)
    name === :U && return getfield(F, :L)'
    name === :PtL || name === :UP || return getfield(F, name)
    permuted = getfield(F, :L)[invperm(getfield(F, :p)), :]
    name === :UP ? permuted' : permuted
end
nnz(F::Union{UmfpackLU,Factor}) = F isa Factor ? nnz(F.L) : nnz(F.L) + nnz(F.U)

function ldiv!(F::UmfpackLU, X::AbstractVecOrMat)
    check_system(F, X)
    issuccess(F) || throw(SingularException(F.info))
    Y = substitute!(F.U, substitute!(F.L, picked_rows(X, F.p), false, true), true, false)
    copyto!(X, picked_rows(Y, invperm(F.q)))
end
adjoint_solution(F::UmfpackLU, X) =
    picked_rows(UnitLowerTriangular(F.L)' \ (UpperTriangular(F.U)' \ picked_rows(X, F.q)), invperm(F.p))
function ldiv!(F::Factor, X::AbstractVecOrMat)
    check_system(F, X)
    issuccess(F) || throw(PosDefException(F.info))
    Y = substitute_adjoint!(F.L, substitute!(F.L, picked_rows(X, F.p), false, false))
    copyto!(X, picked_rows(Y, invperm(F.p)))
end
function substitute_adjoint!(L::SparseMatrixCSC, X)
    for j in 1:size(X, 2), k in L.n:-1:1
        total = X[k, j]
        for p in places_beside_diagonal(L, k, false)
            total -= L.nzval[p]' * X[L.rowval[p], j]
        end
        X[k, j] = total / L[k, k]'
    end
    X
end

signed_pivots(F::UmfpackLU) = (permutation_sign(F.p) * permutation_sign(F.q), Vector(diag(F.U)))
signed_pivots(F::Factor) = (1, abs2.(Vector(diag(F.L))))
signed_pivots(A::SparseLike) = signed_pivots(lu(A; check = false))
function permutation_sign(permutation::Vector{Int})
    left, parity = copy(permutation), 1
    for i in eachindex(left)
        while left[i] != i
            k = left[i]
            left[i], left[k], parity = left[k], k, -parity
        end
    end
    parity
end

inv(::SparseLike) =
    error("The inverse of a sparse matrix is mostly dense. Solve with `\\`, or use `inv(Matrix(A))`")

function show(io::IO, ::PlainText, F::Factor)
    print(io, typeof(F), "\ntype:    LLt\nmethod:  simplicial\nmaxnnz:  ", nnz(F), "\nnnz:     ",
          nnz(F), "\nsuccess: ", issuccess(F), "\n")
end
