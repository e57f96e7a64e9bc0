# Walking the stored entries of a matrix a column at a time, and what follows from that alone.
#
#     for p in column_places(A, j)
#         i, x = place_row(A, p), place_value(A, p, j)
#
# The rows ascend. In a dense array every element is stored, and a vector is one column.

column_places(A::AbstractVecOrMat, j::Int) = 1:size(A, 1)
place_row(A::AbstractVecOrMat, p::Int) = p
place_value(A::AbstractVecOrMat, p::Int, j::Int) = A isa AbstractVector ? A[p] : A[p, j]
place_value(A::Structured, p::Int, j::Int) = stored_element_at(A, p, j)

# The kinds that store few of their elements, and all those that have methods of their own.
const MostlyZero = Union{Banded,SparseLike}
const Patterned = Union{Special,SparseLike}
is_patterned(::Patterned) = true

# The same matrix, in a form whose walk leaves out its zeros.
walkable(A) = issparse(A) ? as_sparse(A) : A

function all_entries(f, A)
    for j in 1:size(A, 2), p in column_places(A, j)
        f(place_row(A, p), j, place_value(A, p, j)) || return false
    end
    true
end
foreach_entry(f, A) = (all_entries((i, j, x) -> (f(i, j, x); true), A); nothing)

function stored_values(A::Banded)
    below, above = bandwidths(A)
    A isa Diagonal ? A.diag : reduce(vcat, [band(A, k) for k in -below:above])
end

function copy_elements!(to::Array, from::MostlyZero)
    eltype(from) <: Number || return (copy_each!(to, from); to)
    fill!(view(to, 1:length(from)), zero(eltype(from)))
    height = size(from, 1)
    foreach_entry((i, j, x) -> to[(j-1)*height+i] = x, walkable(from))
    to
end

function ==(A::Patterned, B::Patterned)
    agrees(X, Y) = all_entries((i, j, x) -> x == Y[i, j], walkable(X))
    size(A) == size(B) && agrees(A, B) && agrees(B, A)
end
==(A::Patterned, J::UniformScaling) = size(A, 1) == size(A, 2) && A == J(size(A, 1))
istriu(A::Patterned, k::Integer = 0) = all_entries((i, j, x) -> j - i >= k || iszero(x), walkable(A))
istril(A::Patterned, k::Integer = 0) = all_entries((i, j, x) -> j - i <= k || iszero(x), walkable(A))

norm(A::MostlyZero, p::Real = 2) = p < 0 ? norm(Array(A), p) : norm(stored_values(A), p)
dot(A::MostlyZero, B::AbstractArray) = dot_of_entries(A, B)
dot(A::AbstractArray, B::MostlyZero) = conj(dot_of_entries(B, A))
dot(A::MostlyZero, B::MostlyZero) = dot_of_entries(A, B)
function dot_of_entries(A, B)
    size(A) == size(B) || return dot(Array(A), Array(B))
    total = Ref(zero(product_eltype(A, B)))
    foreach_entry((i, j, x) -> total[] += dot(x, B[i, j]), walkable(A))
    total[]
end

# Reductions take the stored entries, and then all the zeros at once if the order is of no account.
ignores_order(op) = is_sum(op) | is_product(op) | (op === max) | (op === min) | (op === widen_bounds) |
    (op === &) | (op === |)
repeated_total(op, x, count::Int) =
    is_sum(op) ? reduce_first(op, x) * count : is_product(op) ? reduce_first(op, x)^count : x

function reduce_with_zeros(f, op, stored, zero_count::Int, init)
    zero_count == 0 && return reduce_all(f, op, stored, init)
    of_zeros = repeated_total(op, f(zero(eltype(stored))), zero_count)
    isempty(stored) && return init === no_init ? of_zeros : op(init, of_zeros)
    op(reduce_all(f, op, stored, init), of_zeros)
end

function reduce_all(f, op, A::MostlyZero, init)
    ignores_order(op) && eltype(A) <: Number || return fold_left(f, op, A, init)
    stored = stored_values(A)
    reduce_with_zeros(f, op, stored, length(A) - length(stored), init)
end
function finds(op, f, A::MostlyZero)
    stored = stored_values(A)
    finds(op, f, length(stored) < length(A) ? [stored; [zero(eltype(A))]] : stored)
end

function reduce_along(f, op, A::MostlyZero, dims, init)
    shape = reduced_size(A, dims)
    ignores_order(op) && eltype(A) <: Number && !isempty(A) ||
        return reduce_along(f, op, Array(A), dims, init)
    all(isone, shape) && return fill(reduce_all(f, op, A, init), shape)
    shape == size(A) && return reduce_along(f, op, Array(A), dims, init)
    lines = shape[1] == 1 ? as_columns(A) : permutedims(as_columns(A))
    totals = map(1:lines.n) do j
        places = nzrange(lines, j)
        reduce_with_zeros(f, op, view(lines.nzval, places), lines.m - length(places), init)
    end
    reshape(totals, shape)
end
