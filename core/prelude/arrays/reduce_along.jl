# Reductions along chosen dimensions.

export sum!, prod!, minimum!, maximum!, any!, all!, count!, extrema!

function reduced_size(A::AbstractArray, dims)
    all(d -> d isa Integer && d >= 1, dims) ||
        throw(ArgumentError(string("`dims` must be positive integers, not ", dims)))
    tuple_map(d -> d in dims ? 1 : size(A, d), index_tuple(ndims(A)))
end

# `(B, before, count)`, where `B` is `A`, or a copy in which the reduced dimensions are neighbours.
# It is seen as three dimensions, `before × count × after`, with the reduced ones in the middle.
function gather_reduced(A::AbstractArray, dims)
    before, count, after = 1, 1, 1
    scattered = false
    for d in 1:ndims(A)
        if d in dims
            scattered |= after != 1 && size(A, d) != 1
            count *= size(A, d)
        elseif count == 1
            before *= size(A, d)
        else
            after *= size(A, d)
        end
    end
    scattered ? (call_opaquely(reduced_first, A, dims), 1, count) : (A, before, count)
end
reduced_first(A, dims) = permutedims(A, sort(1:ndims(A); by = d -> !(d in dims)))

# The elements that reduce to element `k` of the result.
function reduced_line(A, before::Int, count::Int, k::Int)
    start = div(k - 1, before) * before * count + rem(k - 1, before) + 1
    make_view(vec(rebased(A)), (start:before:start+(count-1)*before,))
end

# Applies `g` to each line of elements along `dims`.
function map_lines(g, A::AbstractArray, dims)
    has_plain_axes(A) || return with_new_axes(A, map_lines(g, rebased(A), dims), reduced_indices(A, dims))
    shape = reduced_size(A, dims)
    source, before, count = gather_reduced(A, dims)
    reshape(collect_like(A, Generator(k -> g(reduced_line(source, before, count, k)),
                                      1:element_count(shape))), shape)
end

function reduce_along(f, op, A::AbstractArray, dims, init)
    has_plain_axes(A) ||
        return with_new_axes(A, reduce_along(f, op, rebased(A), dims, init), reduced_indices(A, dims))
    result = kernel_along(f, op, A, dims, init)
    result === nothing ? reduce_elements_along(f, op, evaluated(A), dims, init) : result
end

reduce_along(f, op, bc::Broadcasted, dims, init) = reduce_along(f, op, materialize(bc), dims, init)

# What each total starts as, or nothing. Unlike a whole sum, this one starts from 0.0, not -0.0.
function start_along(op, ::Type{T}, init) where {T}
    init === no_init || return init
    unit = neutral(op, T)
    unit !== nothing && is_sum(op) ? zero(unit) : unit
end

@noinline function reduce_elements_along(f, op, A::AbstractArray, dims, init)
    shape = reduced_size(A, dims)
    T = mapped_eltype(f, A)
    start = start_along(op, T, init)
    start === nothing && init === no_init &&
        return call_opaquely(reduce_each_line, f, op, A, dims)
    result = similar(A, typeof(start), shape)
    isempty(result) && return result
    fill!(result, isempty(A) && init === no_init ? reduce_empty(f, op, A) : start)
    line = line_length(size(A), shape)
    is_split = (is_sum(op) | is_product(op)) && is_float_number(typeof(start)) &&
        line >= SHORTEST_SPLIT_SUM && keeps_type(op, T, start)
    fold! = is_split ? fold_lines! : shape !== () && shape[1] == 1 ? fold_runs! : fold_elements!
    isempty(A) || call_opaquely(fold!, f, op, result, A)
    result
end

# The linear index in `result` to which the element of `A` after `offset` goes.
function total_position(result, A, offset::Int)
    index, stride = 1, 1
    for d in 1:ndims(A)
        offset, position = divrem(offset, Int(size(A, d)))
        index += size(result, d) == 1 ? 0 : position * stride
        stride *= Int(size(result, d))
    end
    index
end

function fold_lines!(f, op, result, A)
    line = Int(line_length(size(A), size(result)))
    lanes = scratch_array(eltype(result), (SUM_LANES,))
    for offset in 0:line:Int(length(A))-1
        k = total_position(result, A, offset)
        result[k] = op(result[k], reduce_line(f, op, A, offset, line, lanes))
    end
end

# A long line is reduced by itself and then joins its total. Along a short column, a total keeps its
# own type, which may be wider than `result`'s.
function fold_runs!(f, op, result, A)
    line = Int(line_length(size(A), size(result)))
    is_long = line > SHORTEST_SPLIT_SUM
    run = is_long ? line : Int(size(A, 1))
    for offset in 0:run:Int(length(A))-1
        k = total_position(result, A, offset)
        result[k] = is_long ? op(result[k], reduce_halves(f, op, A, offset + 1, offset + run)) :
            fold_left(i -> f(A[offset+i]), op, 1:run, result[k])
    end
end

function fold_elements!(f, op, result, A)
    height = Int(size(A, 1))
    for offset in 0:height:Int(length(A))-1
        k = total_position(result, A, offset) - 1
        for i in 1:height
            result[k+i] = op(result[k+i], f(A[offset+i]))
        end
    end
end

# For totals of no one machine type. With mixed elements, all start from one value, whose type joins
# each total's and decides the result's. Otherwise the result's type follows the values.
function reduce_each_line(f, op, A, dims)
    T = tuple_fold(promote_type, Union{}, union_members(eltype(A)))
    start = isconcretetype(eltype(A)) ? no_init : mixed_start(f, op, A, T, dims)
    is_long = start !== no_init && line_length(size(A), reduced_size(A, dims)) > SHORTEST_SPLIT_SUM
    result = map_lines(A, dims) do line
        is_long && !isempty(line) ? op(start, reduce_halves(f, op, line)) :
            reduce_all(f, op, line, start)
    end
    if start === no_init
        is_kept = (op === min) | (op === max) && (f === identity || eltype(result) <: T)
        return is_kept ? convert(AbstractArray{T}, result) : result
    end
    S = start isa T && !(T === Any && is_sum(op) | is_product(op)) ? T : typeof(start)
    convert(AbstractArray{any(ismissing, result) ? Union{Missing,S} : S}, result)
end

function mixed_start(f, op, A, T, dims)
    if is_sum(op) | is_product(op)
        sample = nonmissingtype(T) <: Number ? f(zero(T)) : reduce_all(f, op, A, no_init)
        unit = is_sum(op) ? zero(sample) : one(sample)
        return op(unit, unit)
    end
    (op === min) | (op === max) && !isempty(A) || return no_init
    # No total can be beyond the opposite extreme of the lines' first elements. A NaN gives only its
    # type, and beside a `missing` not even that.
    ordered(x) = isunordered(x) ? oftype(x, op === max ? Inf : -Inf) : x
    firsts = map(f, vec(map_lines(first, A, dims)))
    any(ismissing, firsts) && (firsts = filter(!isunordered, firsts))
    isempty(firsts) ? no_init : mapreduce(ordered, op === max ? min : max, firsts)
end

function mixed_extrema(f, A, dims)
    least, greatest = minimum(f, A; dims), maximum(f, A; dims)
    T = promote_typejoin(eltype(least), eltype(greatest))
    map!(tuple, similar(least, Tuple{T,T}), least, greatest)
end

# The dimensions along which `A` reduces to the size of `result`.
function dims_into(result::AbstractArray, A::AbstractArray)
    all(d -> size(result, d) == 1 || same_axis(axes(result, d), axes(A, d)), 1:max(ndims(A), ndims(result))) ||
        throw(DimensionMismatch(string("an array of size ", size(A), " does not reduce to size ",
                                       size(result))))
    filter(d -> size(result, d) == 1, 1:ndims(A))
end

function reduce_into!(f, op, result::AbstractArray, A::AbstractArray, fresh::Bool)
    totals = rebased(result)
    reduced = reshape(as_scratch(() -> reduce_along(f, op, rebased(A), dims_into(result, A), no_init)), size(result))
    fresh ? (totals .= reduced) : (totals .= op.(totals, reduced))
    result
end

"`sum!([f,] result, A)` sums `A` along the dimensions in which `result` has length 1."
sum!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, add_sum, result, A, init)
sum!(f, result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(f, add_sum, result, A, init)
"`prod!(result, A)` multiplies `A` along the dimensions in which `result` has length 1."
prod!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, mul_prod, result, A, init)
"`minimum!(result, A)` takes the least of `A` along the dimensions in which `result` has length 1."
minimum!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, min, result, A, init)
"""
`maximum!(result, A)` takes the greatest of `A` along the dimensions in which `result` has length 1.
"""
maximum!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, max, result, A, init)
"`any!(result, A)` is `any` of `A` along the dimensions in which `result` has length 1."
any!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, |, result, A, init)
"`all!(result, A)` is `all` of `A` along the dimensions in which `result` has length 1."
all!(result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(identity, &, result, A, init)
prod!(f, result::AbstractArray, A::AbstractArray; init = true) = prod!(result, f.(A); init)
minimum!(f, result::AbstractArray, A::AbstractArray; init = true) =
    minimum!(result, f.(A); init)
maximum!(f, result::AbstractArray, A::AbstractArray; init = true) =
    maximum!(result, f.(A); init)
any!(f, result::AbstractArray, A::AbstractArray; init = true) = any!(result, f.(A); init)
all!(f, result::AbstractArray, A::AbstractArray; init = true) = all!(result, f.(A); init)
"`count!([f,] result, A)` is `count` of `A` along the dimensions in which `result` has length 1."
count!(f, result::AbstractArray, A::AbstractArray; init = true) = sum!(AsBool(f), result, A; init)
count!(result::AbstractArray, A::AbstractArray; init = true) = count!(identity, result, A; init)
"""
`extrema!([f,] result, A)` is `extrema` of `A` along the dimensions in which `result` has length 1.
"""
extrema!(f, result::AbstractArray, A::AbstractArray; init = true) =
    reduce_into!(x -> (y = f(x); (y, y)), widen_bounds, result, A, init)
extrema!(result::AbstractArray, A::AbstractArray; init = true) = extrema!(identity, result, A; init)
