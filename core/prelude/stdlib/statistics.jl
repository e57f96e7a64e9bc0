# Means, spreads and order statistics.

export mean, var, std, median, middle, quantile, cov, cor, mean!, median!, quantile!, varm, stdm

"""
`mean([f,] items; dims)` is the sum of the items, or of the results of `f`, divided by their number.
"""
mean(items) = mean(identity, items)
mean(A::AbstractArray; dims = :) = mean(identity, A; dims)
function mean(f, items)
    gathered = collect(Generator(f, items))
    isempty(gathered) && !(eltype(gathered) <: Number && has_known_zero(f, items)) &&
        throw(empty_reduction())
    mean(gathered)
end
function mean(f, items::AbstractArray; dims = :)
    term = f === identity && is_float_number(eltype(items)) ? identity : x -> f(x) / 1
    dims isa Colon &&
        return (isempty(items) ? sum(f, evaluated(items)) : sum(term, items)) / length(items)
    totals = sum(term, items; dims)
    totals ./= reduced_count(items, dims)
end
mean(r::AbstractRange{<:Real}) =
    isempty(r) ? oftype(middle(first(r)), NaN) : middle(first(r), last(r))
median(r::AbstractRange{<:Real}) = mean(r)
"`mean!(result, A)` is `mean` of `A` along the dimensions in which `result` has length 1."
mean!(result::AbstractArray, A::AbstractArray) =
    copyto!(result, mean(A; dims = dims_into(result, A)))
reduced_count(A, dims) =
    element_count(tuple_map(d -> d in dims ? size(A, d) : 1, index_tuple(ndims(A))))

"""
`var(items; corrected = true, mean, dims)` is the variance. If corrected, it divides by one less
than the count.
"""
var(items; corrected::Bool = true, mean = nothing) = var(collect(items); corrected, mean)
function var(A::AbstractArray; corrected::Bool = true, mean = nothing, dims = :)
    centre = mean === nothing ? Base.mean(A; dims) : mean
    dims isa Colon ||
        return sum(abs2.(A .- centre); dims) ./ max(reduced_count(A, dims) - corrected, 0)
    isempty(A) ? real(Base.mean(A)) : sum(x -> abs2.(x - centre), A) / (length(A) - corrected)
end
function var(r::AbstractRange{<:Real})
    count = length(r)
    spread = abs2(step(r)) * (count + 1) * count / 12
    count < 2 ? oftype(spread, NaN) : spread
end

"`std(items; corrected = true, mean, dims)` is the standard deviation: the root of `var`."
std(items; options...) = sqrt.(var(items; options...))
"`varm(items, mean; corrected = true, dims)` is `var` about a known mean."
varm(items, mean; options...) = var(items; mean, options...)
"`stdm(items, mean; corrected = true, dims)` is `std` about a known mean."
stdm(items, mean; options...) = std(items; mean, options...)

"""
`middle(a, b)` is the number halfway between two. `middle(A)` is that of the least and the
greatest.
"""
middle(a::Number, b::Number) = a / 2 + b / 2
middle(x::Number) = x / 1
middle(A::AbstractArray) = middle(extrema(A)...)

"`median(items; dims)` is the middle item in sorted order, or the mean of the middle two."
median(items) = median(collect(items))
function median(items::AbstractArray; dims = :)
    dims isa Colon || all(<=(ndims(items)), dims) ||
        throw(ArgumentError(string("an array of size ", size(items), " has no dimension ", dims)))
    dims isa Colon || return map_lines(median, items, dims)
    items isa Array && sorts_by_digits(isless, vec(items)) && !any(isnan, items) &&
        return median_by_digits(vec(items))
    sorted = sort!(vec(collect(items)))
    isempty(sorted) && throw(ArgumentError("an empty collection has no median"))
    isunordered(sorted[end]) && return sorted[end]
    half = length(sorted) ÷ 2
    isodd(length(sorted)) ? middle(sorted[half+1]) : middle(sorted[half], sorted[half+1])
end

function median_by_digits(v::Vector)
    middles = sort_digits!(similar(v, isodd(length(v)) ? 1 : 2), isless, v, (length(v) + 1) ÷ 2, false)
    isodd(length(v)) ? middle(middles[1]) : middle(middles[1], middles[2])
end

"`median!(v)` is `median`, and may reorder `v`."
median!(v::AbstractArray) = median(v)

"""
`quantile(items, p)` interpolates in the sorted items, at one fraction `p` from 0 to 1 or at
several.
"""
function quantile(items, fractions; sorted = false, alpha = 1.0, beta = alpha)
    0 <= alpha <= 1 && 0 <= beta <= 1 || throw(ArgumentError("alpha and beta must be from 0 to 1"))
    v = vec(collect(items))
    (isempty(v) || any(isunordered, v)) &&
        throw(ArgumentError("quantiles need some items, and none that is NaN or missing"))
    is_sorted = length(fractions) > MOST_SELECTIONS || !sorts_by_digits(isless, v)
    is_sorted && sort!(v)
    map(p -> interpolated(v, is_sorted, p, alpha + p * (1 - alpha - beta)), fractions)
end

"`quantile!([result,] v, p)` is `quantile`, and may reorder `v`."
quantile!(v::AbstractVector, fractions; options...) = quantile(v, fractions; options...)
quantile!(result::AbstractArray, v::AbstractVector, fractions::AbstractArray; options...) =
    copy_exactly!(result, quantile(v, fractions; options...))

# For more quantiles than this, sorting costs less than selecting each.
const MOST_SELECTIONS = 3

function interpolated(v, is_sorted::Bool, p, shift)
    0 <= p <= 1 ||
        throw(ArgumentError(string("a quantile's fraction must be from 0 to 1, not ", p)))
    offset = p isa AbstractFloat || isinteger(shift) ? oftype(p, shift) : shift
    position = fma(length(v), p, offset)
    below = clamp(trunc(Int, position), 1, max(length(v) - 1, 1))
    a, b = is_sorted ? v[[below, min(below + 1, end)]] : sort_digits!(similar(v, 2), isless, v, below, false)
    weight = clamp(position - below, 0, 1)
    isfinite(a) && isfinite(b) && a ≈ b ? a + weight * (b - a) : (1 - weight) * a + weight * b
end

# The observations of each variable in a column, less their mean.
function centred(A, dims::Int)
    dims in (1, 2) || error("observations lie along dimension 1 or 2, not ", dims)
    dims == 2 && A isa AbstractMatrix ? centred(as_matrix(transpose(A)), 1) : rebased(A .- mean(A; dims = 1))
end

"""
`cov(x[, y]; corrected = true)` is the covariance of two vectors, or the matrix of it for the
columns of matrices, or for the coordinates of a vector of points.
"""
function cov(x::AbstractVector; corrected = true)
    eltype(x) <: Number || !any(point -> point isa AbstractArray, x) ? var(x; corrected) :
        (centre = mean(x); sum(point -> (point - centre) * (point - centre)', x) / (length(x) - corrected))
end
cov(A::AbstractMatrix; options...) = cov(A, A; options...)
function cov(x::AbstractVecOrMat, y::AbstractVecOrMat; corrected = true, dims::Int = 1)
    x === y && x isa AbstractVector && !(eltype(x) <: Number) && return cov(x; corrected)
    a = centred(x, dims)
    joint_spread(a, centred(y, dims)) / (size(a, 1) - corrected)
end
joint_spread(a, b) = transpose(a) * conj(a isa AbstractMatrix ? as_matrix(b) : b)

"""
`cor(x[, y])` is Pearson's correlation of two vectors, or the matrix of it for the columns of
matrices.
"""
function cor(x::AbstractVecOrMat, y::AbstractVecOrMat; dims::Int = 1)
    a, b = centred(x, dims), centred(y, dims)
    spread(A) = A isa AbstractVector ? sum(abs2, A) : vec(sum(abs2, A; dims = 1))
    correlation.(joint_spread(a, b), spread(a), transpose(spread(b)))
end
cor(x::AbstractVector) = one(float(eltype(x)))
cor(A::AbstractMatrix; dims = 1) = (C = cor(A, A; dims); C[diagind(C)] .= 1; C)
function correlation(joint, a, b)
    ratio = joint / max(a, b) / sqrt(min(a, b) / max(a, b))
    ratio isa Real ? clamp(ratio, -1, 1) : ratio
end
