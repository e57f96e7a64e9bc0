# Running totals and differences.

export accumulate, accumulate!, cumsum, cumsum!, cumprod, cumprod!, diff

"`accumulate(op, items; dims, init)` keeps every step of `foldl`."
function accumulate(op, A::AbstractArray; dims::Union{Integer,Nothing} = nothing, init = no_init)
    dims === nothing && ndims(A) != 1 && return collect(lazy_accumulate(op, A; init))
    accumulate!(op, similar(A, accumulated_eltype(op, eltype(A), init)), A; dims, init)
end
function accumulate(op, items; init = no_init)
    steps = collect(lazy_accumulate(op, items; init))
    items isa Tuple ? Tuple(steps) : steps
end

first_step(op, init, x) = init === no_init ? reduce_first(op, x) : op(init, x)

# The first two totals are promoted. The types of any later ones are added to that, and not joined.
function accumulated_eltype(op, T, init)
    is_widening = init === no_init && (op === add_sum) | (op === mul_prod) && T <: Real
    is_widening && T <: MachineReal && isconcretetype(T) && return typeof(reduce_first(op, zero(T)))
    First = return_type(x -> first_step(op, init, x), T)
    S = with_later_totals(op, promote_type(First, return_type(op, First, T)), T)
    S === Union{} ? T : S === Any && is_widening ? Real : S
end

inferred_eltype(running::Accumulate) =
    accumulated_eltype(running.f, inferred_eltype(running.itr), running.init)

function with_later_totals(op, S, T)
    Wider = Union{S,return_type(op, S, T)}
    Wider <: S ? S : length(union_members(Wider)) > 3 ? Any : with_later_totals(op, Wider, T)
end

"`accumulate!(op, result, A; dims, init)` is `accumulate` into `result`."
function accumulate!(op, result::AbstractArray, A::AbstractArray; dims = nothing, init = no_init)
    has_same_axes(result, A) ||
        throw(DimensionMismatch(string("axes ", inds2string(axes(result)), " and ", inds2string(axes(A)), " differ")))
    all_have_plain_axes((result, A)) || return (accumulate!(op, rebased(result), rebased(A); dims, init); result)
    dims === nothing || dims >= 1 ||
        throw(ArgumentError(string("`dims` must be positive, not ", dims)))
    isempty(A) && return result
    dims === nothing && return accumulate_runs!(op, result, A, init, Int(length(A)))
    dims > ndims(A) && return copyto!(result, A)
    count = Int(size(A, dims))
    dims == 1 && return accumulate_runs!(op, result, A, init, count)
    accumulate_slices!(op, result, A, init, Int(prod(d -> size(A, d), 1:dims-1)), count)
end

# Along runs of `count` consecutive elements. A total keeps its own type, whatever `result` holds.
function accumulate_runs!(op, result, A, init, count::Int)
    for base in 0:count:Int(length(A))-1
        total = result[base+1] = first_step(op, init, A[base+1])
        for i in base+2:base+count
            total = result[i] = op(total, A[i])
        end
    end
    result
end

# Along runs of `count` slices, each of `width` elements.
function accumulate_slices!(op, result, A, init, width::Int, count::Int)
    for base in 0:width*count:Int(length(A))-1
        for i in base+1:base+width
            result[i] = first_step(op, init, A[i])
        end
        for i in base+width+1:base+width*count
            result[i] = op(result[i-width], A[i])
        end
    end
    result
end

only_dimension(A) = ndims(A) == 1 ? 1 : throw(UndefKeywordError(:dims))

"`cumsum(A; dims)` is the running sum."
function cumsum(A::AbstractArray; dims::Integer = only_dimension(A))
    cumsum!(similar(A, accumulated_eltype(add_sum, eltype(A), no_init)), A; dims)
end
cumsum(items) = accumulate(add_sum, items)

"`cumsum!(result, A; dims)` is `cumsum` into `result`."
function cumsum!(result::AbstractArray, A::AbstractArray; dims::Integer = only_dimension(A))
    is_halved = A isa AbstractVector && !(eltype(result) <: Integer) && dims == 1 &&
        length(A) > 1 && has_same_axes(result, A)
    is_halved || return accumulate!(add_sum, result, A; dims)
    result[begin] = lead = reduce_first(add_sum, first(A))
    running_sum!(rebased(result), rebased(A), lead, 2, Int(length(A)))
    result
end

# Julia's order, which keeps the error of a long sum small: each run is summed from its own start,
# and added to what came `before`. Gives the sum of `v[start:stop]`.
function running_sum!(result, v, before, start::Int, stop::Int)
    if stop - start >= 127
        middle = start + (stop - start + 1) >> 1
        left = running_sum!(result, v, before, start, middle - 1)
        right = running_sum!(result, v, add_sum(before, left), middle, stop)
        return convert(eltype(result), add_sum(left, right))
    end
    total = v[start]
    result[start] = add_sum(before, total)
    for i in start+1:stop
        total = add_sum(total, v[i])
        result[i] = add_sum(before, total)
    end
    convert(eltype(result), total)
end

"`cumprod(A; dims)` is the running product."
cumprod(A::AbstractArray; dims::Integer = only_dimension(A)) = accumulate(mul_prod, A; dims)
cumprod(items) = accumulate(mul_prod, items)
"`cumprod!(result, A; dims)` is `cumprod` into `result`."
cumprod!(result::AbstractArray, A::AbstractArray; dims::Integer = only_dimension(A)) =
    accumulate!(mul_prod, result, A; dims)

"`diff(A; dims)` is each element minus the one before it."
function diff(A::AbstractArray; dims::Integer = only_dimension(A))
    require_one_based_indexing(A)
    1 <= dims <= ndims(A) ||
        throw(ArgumentError(string("an array of size ", size(A), " has no dimension ", dims)))
    part(shift) =
        make_view(A,
                  ntuple(d -> d == dims ? (1+shift:size(A, d)-1+shift) : (1:size(A, d)), ndims(A)))
    part(1) .- part(0)
end
