# Running totals and differences.

export accumulate, accumulate!, cumsum, cumsum!, cumprod, diff

"`accumulate(op, items; dims, init)` keeps every step of `foldl`."
function accumulate(op, A::AbstractArray; dims = nothing, init = no_init)
    accumulate!(op, similar(A, accumulated_eltype(op, eltype(A), init), size(A)), A; dims, init)
end
function accumulate(op, items; init = no_init)
    steps = accumulate(op, collect(items); init)
    items isa Tuple ? Tuple(steps) : steps
end

function accumulated_eltype(op, T, init)
    is_plain_sum = init === no_init && (is_sum(op) | is_product(op)) && T <: MachineReal &&
        isconcretetype(T)
    is_plain_sum && return typeof(reduce_first(op, zero(T)))
    S = joined_union(return_type(op, init === no_init ? T : typeof(init), T))
    S === Union{} ? T : S
end

"`accumulate!(op, result, A; dims, init)` is `accumulate` into `result`."
function accumulate!(op, result::AbstractArray, A::AbstractArray; dims = nothing, init = no_init)
    size(result) == size(A) ||
        throw(DimensionMismatch(string("sizes ", size(result), " and ", size(A), " differ")))
    dims === nothing || dims >= 1 ||
        throw(ArgumentError(string("`dims` must be positive, not ", dims)))
    isempty(A) && return result
    before = dims === nothing ? 1 : prod(d -> size(A, d), 1:dims-1; init = 1)
    count = dims === nothing ? Int(length(A)) : size(A, dims)
    for base in 0:before*count:length(A)-1
        for i in base+1:base+before
            result[i] = init === no_init ? reduce_first(op, A[i]) : op(init, A[i])
        end
        for i in base+before+1:base+before*count
            result[i] = op(result[i-before], A[i])
        end
    end
    result
end

only_dimension(A) = ndims(A) == 1 ? 1 : throw(UndefKeywordError(:dims))

"`cumsum(A; dims)` is the running sum."
cumsum(A::AbstractArray; dims = only_dimension(A)) =
    cumsum!(similar(A, accumulated_eltype(add_sum, eltype(A), no_init), size(A)), A; dims)
cumsum(items) = accumulate(add_sum, items)
"`cumsum!(result, A; dims)` is `cumsum` into `result`."
function cumsum!(result::AbstractArray, A::AbstractArray; dims = only_dimension(A))
    rounds = !(eltype(result) <: Integer) && ndims(A) == dims == 1 && size(result) == size(A)
    rounds && length(A) > 1 || return accumulate!(add_sum, result, A; dims)
    start = result[1] = reduce_first(add_sum, A[1])
    sum_in_halves!(result, A, start, 2, Int(length(A)))
    result
end

# Each run is summed on its own and then added to `before`, which keeps rounding errors small.
# Returns the sum of `A[low:high]`.
function sum_in_halves!(result, A, before, low::Int, high::Int)
    if high - low + 1 >= 128
        middle = low + (high - low + 1) ÷ 2
        left = sum_in_halves!(result, A, before, low, middle - 1)
        return add_sum(left, sum_in_halves!(result, A, add_sum(before, left), middle, high))
    end
    own = A[low]
    result[low] = add_sum(before, own)
    for i in low+1:high
        own = add_sum(own, A[i])
        result[i] = add_sum(before, own)
    end
    own
end

"`cumprod(A; dims)` is the running product."
cumprod(A::AbstractArray; dims = only_dimension(A)) = accumulate(mul_prod, A; dims)
cumprod(items) = accumulate(mul_prod, items)

"`diff(A; dims)` is each element minus the one before it."
function diff(A::AbstractArray; dims = only_dimension(A))
    1 <= dims <= ndims(A) ||
        throw(ArgumentError(string("an array of size ", size(A), " has no dimension ", dims)))
    part(shift) =
        make_view(A,
                  ntuple(d -> d == dims ? (1+shift:size(A, d)-1+shift) : (1:size(A, d)), ndims(A)))
    part(1) .- part(0)
end
