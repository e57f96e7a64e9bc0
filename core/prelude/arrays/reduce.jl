# Reductions. Every one over a whole collection ends in `reduce_all(f, op, items, init)`.

export mapreduce, reduce, foldl, foldr, mapfoldl, mapfoldr, sum, prod, minimum, maximum, extrema,
    count, any, all

struct NoInit end
const no_init = NoInit()

# `sum` and `prod` work in 64 bits, so that small integers do not wrap.
widen_small(x) =
    x isa Union{Bool,BitSigned} ? cast_number(Int, x) : x isa BitUnsigned ? cast_number(UInt, x) : x
both_small(a, b) = (a isa BitSigned && b isa BitSigned) | (a isa BitUnsigned && b isa BitUnsigned)
add_sum(a, b) = both_small(a, b) ? widen_small(a) + widen_small(b) : a + b
mul_prod(a, b) = both_small(a, b) ? widen_small(a) * widen_small(b) : a * b
is_sum(op) = (op === add_sum) | (op === +)
is_product(op) = (op === mul_prod) | (op === *)

# The reduction of one item.
function reduce_first(op, x)
    x isa Bool && return is_sum(op) ? Int(x) : x
    x isa AbstractChar && is_product(op) && return string(x)
    (op === add_sum) | (op === mul_prod) ? widen_small(x) : x
end

empty_reduction() =
    ArgumentError("an empty collection has nothing to reduce; give `init` for this case")

# The reduction of no items.
function reduce_empty(f, op, items)
    op === (&) && return true
    op === (|) && return false
    is_sum(op) | is_product(op) | (op === max) || throw(empty_reduction())
    T = f === identity ? inferred_eltype(items) : return_type(f, inferred_eltype(items))
    op === max && (f === abs || f === abs2) && T <: Number && T !== Union{} && return zero(T)
    (is_sum(op) | is_product(op)) && T !== Union{} || throw(empty_reduction())
    reduce_first(op, is_sum(op) ? zero(T) : one(T))
end

# Julia has a sum of nothing only through these functions.
function has_known_zero(f, items)
    (f === identity) | (f === abs) | (f === abs2) &&
        (!(items isa Generator) || has_known_zero(items.f, items.iter))
end

function fold_left(f, op, items, init)
    next = iterate(items)
    next === nothing && init === no_init && !has_known_zero(f, items) && throw(empty_reduction())
    next === nothing && return init === no_init ? reduce_empty(f, op, items) : init
    # Among mixed types, the second element has a say in how the first is widened.
    is_mixed = items isa AbstractArray && !isconcretetype(eltype(items)) && length(items) > 1
    total = init !== no_init ? op(init, f(next[1])) : is_mixed ? f(next[1]) : reduce_first(op, f(next[1]))
    items isa Array && !isconcretetype(eltype(items)) && return fold_after_first(f, op, items, total)
    next = iterate(items, next[2])
    while next !== nothing
        total = op(total, f(next[1]))
        next = iterate(items, next[2])
    end
    total
end
# `iterate` would box each step.
function fold_after_first(f, op, A::Array, total)
    i = 1
    while (i += 1) <= length(A)
        total = op(total, f(A[i]))
    end
    total
end
function fold_left(f, op, t::Tuple, init)
    init === no_init || return tuple_fold((total, x) -> op(total, f(x)), init, t)
    isempty(t) && return is_product(op) ? 1 : reduce_empty(f, op, t)
    tuple_fold((total, x) -> op(total, f(x)), reduce_first(op, f(t[1])), tail(t))
end

reduce_all(f, op, items, init) = fold_left(f, op, items, init)
function reduce_all(f, op, A::AbstractArray, init)
    total = A isa BitArray && f === identity ? nothing : kernel_total(f, op, A, init)
    total === nothing ? reduce_elements(f, op, rebased(evaluated(A)), init) : total
end
reduce_all(f, op, bc::Broadcasted, init) =
    ndims(bc) == 1 && is_linear(bc) && has_plain_axes(bc) && init === no_init && length(bc) > 1 ? reduce_halves(f, op, bc) :
        fold_left(f, op, bc, init)
@noinline function reduce_elements(f, op, A::AbstractArray, init)
    A isa BitArray && f === identity && is_sum(op) && init === no_init && return count_true(A)
    length(A) >= SHORTEST_SPLIT_SUM || return fold_left(f, op, A, init)
    unit = neutral_total(op, mapped_eltype(f, A), init)
    unit === nothing && init === no_init && is_linear(A) && return reduce_halves(f, op, A)
    (is_sum(op) | is_product(op)) && is_float_number(typeof(unit)) ||
        return fold_left(f, op, A, init)
    lanes = scratch_array(typeof(unit), (SUM_LANES,))
    op(first_total(op, unit, init), reduce_line(f, op, A, 0, Int(length(A)), lanes))
end
mapped_eltype(f, A) = f === identity ? eltype(A) : return_type(f, eltype(A))

reduce_over(f, op, items, dims, init) =
    dims isa Colon ? reduce_all(f, op, items, init) : reduce_along(f, op, items, dims, init)

# `sum` and its kin reach the `mapreduce` that an array type has of its own.
@inline function reduce_as_asked(f, op, items, dims, init)
    is_own = items isa AbstractArray && !(items isa Array) &&
        !is_default(typeof(mapreduce), dispatch_type(f), dispatch_type(op), typeof(items))
    is_own || return reduce_over(f, op, items, dims, init)
    mapreduce(f, op, items; (dims isa Colon ? (;) : (; dims))..., (init === no_init ? (;) : (; init))...)
end

"""
`mapreduce(f, op, collections...; dims, init)` combines the results of `f` with `op`, and makes no
array of them.
"""
mapreduce(f, op, items; dims = :, init = no_init) = reduce_over(f, op, items, dims, init)
mapreduce(f, op, a, b, others...; dims = :, init = no_init) =
    reduce_over(identity, op, map(f, a, b, others...), dims, init)

"`reduce(op, items; dims, init)` combines the items with `op`, which should be associative."
function reduce(op, items; dims = :, init = no_init)
    joins = (op === vcat) | (op === hcat) && items isa AbstractVector &&
        eltype(items) <: AbstractVecOrMat && dims isa Colon
    joins && init === no_init && !isempty(items) ?
        concatenate(nothing, op === vcat ? 1 : 2, items...) :
        reduce_as_asked(identity, op, items, dims, init)
end

"`mapfoldl(f, op, items; init)` is `mapreduce`, strictly from the left."
mapfoldl(f, op, items; init = no_init) = mapfoldl_impl(f, op, init, items)
mapfoldl_impl(f, op, init, items) = fold_left(f, op, items, init)
"`mapfoldr(f, op, items; init)` is `mapreduce`, strictly from the right."
mapfoldr(f, op, items; init = no_init) = mapfoldr_impl(f, op, init, items)
function mapfoldr_impl(f, op, init, items)
    isempty(items) ? fold_left(f, op, items, init) :
        fold_left(f, (total, x) -> op(x, total),
                  items isa Tuple ? reverse(items) : lazy_reverse(items), init)
end

"`foldl(op, items; init)` is `reduce`, strictly from the left."
foldl(op, items; init = no_init) = mapfoldl_impl(identity, op, init, items)
"`foldr(op, items; init)` is `reduce`, strictly from the right."
foldr(op, items; init = no_init) = mapfoldr(identity, op, items; init)

"""
`sum([f,] items; dims, init)` adds the items, or the results of `f`. Small integers are added as
64-bit ones.
"""
sum(items; dims = :, init = no_init) = reduce_as_asked(identity, add_sum, items, dims, init)
sum(f, items; dims = :, init = no_init) = reduce_as_asked(f, add_sum, items, dims, init)
"`prod([f,] items; dims, init)` multiplies the items, or the results of `f`."
prod(items; dims = :, init = no_init) = reduce_as_asked(identity, mul_prod, items, dims, init)
prod(f, items; dims = :, init = no_init) = reduce_as_asked(f, mul_prod, items, dims, init)
"`minimum([f,] items; dims, init)` is the least item, or `NaN` if there is one."
minimum(items; dims = :, init = no_init) = reduce_as_asked(identity, min, items, dims, init)
minimum(f, items; dims = :, init = no_init) = reduce_as_asked(f, min, items, dims, init)
"`maximum([f,] items; dims, init)` is the greatest item, or `NaN` if there is one."
maximum(items; dims = :, init = no_init) = reduce_as_asked(identity, max, items, dims, init)
maximum(f, items; dims = :, init = no_init) = reduce_as_asked(f, max, items, dims, init)

"`extrema([f,] items; dims, init)` is `(minimum, maximum)`."
extrema(items; dims = :, init = no_init) = extrema(identity, items; dims, init)
function extrema(f, items; dims = :, init = no_init)
    f === identity && dims isa Colon && init === no_init && is_plain_numbers(items) && !isempty(items) &&
        return minimum(items), maximum(items)
    is_mixed = !(dims isa Colon) && init === no_init && !isconcretetype(eltype(items))
    is_mixed ? mixed_extrema(f, items, dims) :
        reduce_as_asked(x -> (y = f(x); (y, y)), widen_bounds, items, dims, init)
end
widen_bounds(a, b) = (min(a[1], b[1]), max(a[2], b[2]))

"`count([f,] items; dims)` counts the items that are true, or for which `f` is."
function count(items; dims = :, init = 0)
    items isa Union{BitArray,Array{Bool}} && dims isa Colon || return count(identity, items; dims, init)
    total = init + count_true(items)
    init isa Integer ? total % typeof(init) : total
end
count(f, items; dims = :, init = 0) = reduce_as_asked(AsBool(f), add_sum, items, dims, init)

struct AsBool{F} <: Function
    f::F
end
(test::AsBool)(x) = test.f(x)::Bool

"`any([f,] items; dims)` tells whether some item is true, or `f` of it. It stops at the first."
any(items; dims = :) = any(identity, items; dims)
any(f, items; dims = :) =
    dims isa Colon ? finds(|, f, items) : reduce_along(f, |, items, dims, no_init)
"""
`all([f,] items; dims)` tells whether every item is true, or `f` of it. It stops at the first that
is not.
"""
all(items; dims = :) = all(identity, items; dims)
all(f, items; dims = :) =
    dims isa Colon ? !finds(&, f, items) : reduce_along(f, &, items, dims, no_init)

# Whether `f` of some item decides `op`, which is `|` or `&`. If none does but one is `missing`, that
# is not known.
function finds(op, f, A::Unevaluated)
    total = kernel_total(f, op, A, no_init)
    total === nothing ? finds(op, f, evaluated(A)) : total == decisive(op)
end
finds(op, f, t::Tuple) =
    tuple_fold((found, item) -> found === true || found_after(found, op, f(item)), false, t)
function finds(op, f, items)
    items isa BitArray && f === identity &&
        return count_true(items) != (decisive(op) ? 0 : length(items))
    found = false
    for item in items
        found = found_after(found, op, f(item))
        found === true && return true
    end
    found
end
decisive(op) = op === (|)
found_after(found, op, answer) =
    answer === missing ? missing : (answer ? decisive(op) : !decisive(op)) || found
