# Means, spreads and order statistics.

export mean, var, std, median, middle, quantile, cov, cor

"""
`mean([f,] items; dims)` is the sum of the items, or of the results of `f`, divided by their number.
"""
mean(items; dims = :) = mean(identity, items; dims)
function mean(f, items; dims = :)
    if !(items isa AbstractArray)
        gathered = collect(Generator(f, items))
        isempty(gathered) && !(eltype(gathered) <: Number) && throw(empty_reduction())
        return mean(gathered; dims)
    end
    term = f === identity && is_float_number(eltype(items)) ? identity : x -> f(x) / 1
    dims isa Colon && return sum(term, items) / length(items)
    totals = sum(term, items; dims)
    totals ./= reduced_count(items, dims)
end
reduced_count(A, dims) = prod(d -> d in dims ? size(A, d) : 1, 1:ndims(A); init = 1)

"""
`var(items; corrected = true, mean, dims)` is the variance. If corrected, it divides by one less
than the count.
"""
function var(items; corrected = true, mean = nothing, dims = :)
    A = items isa AbstractArray ? items : collect(items)
    centre = mean === nothing ? Base.mean(A; dims) : mean
    dims isa Colon ||
        return sum(abs2.(A .- centre); dims) ./ max(reduced_count(A, dims) - corrected, 0)
    isempty(A) ? real(centre) : sum(x -> abs2(x - centre), A) / (length(A) - corrected)
end

"`std(items; corrected = true, mean, dims)` is the standard deviation: the root of `var`."
std(items; options...) = sqrt.(var(items; options...))

"""
`middle(a, b)` is the number halfway between two. `middle(items)` is that of the least and the
greatest.
"""
middle(a::Number, b::Number) = a / 2 + b / 2
middle(x::Number) = x / 1
middle(items) = middle(extrema(items)...)

"`median(items; dims)` is the middle item in sorted order, or the mean of the middle two."
function median(items; dims = :)
    dims isa Colon || return map_lines(median, items, dims)
    sorted = sort!(vec(collect(items)))
    isempty(sorted) && throw(ArgumentError("an empty collection has no median"))
    is_unordered(sorted[end]) && return sorted[end]
    half = length(sorted) ÷ 2
    isodd(length(sorted)) ? middle(sorted[half+1]) : middle(sorted[half], sorted[half+1])
end

"""
`quantile(items, p)` interpolates in the sorted items, at one fraction `p` from 0 to 1 or at
several.
"""
function quantile(items, fractions)
    sorted = sort!(vec(collect(items)))
    isempty(sorted) || is_unordered(sorted[end]) ?
        throw(ArgumentError("quantiles need some items, and none that is NaN or missing")) :
        map(p -> interpolated(sorted, p), fractions)
end
quantile(items, p::Real) = only(quantile(items, (p,)))
function interpolated(sorted, p)
    0 <= p <= 1 ||
        throw(ArgumentError(string("a quantile's fraction must be from 0 to 1, not ", p)))
    position = fma(length(sorted), p, 1 - p)
    below = clamp(trunc(Int, position), 1, max(length(sorted) - 1, 1))
    a, b = sorted[below], sorted[min(below + 1, end)]
    weight = clamp(position - below, 0, 1)
    isfinite(a) & isfinite(b) ? a + weight * (b - a) : (1 - weight) * a + weight * b
end

centred(A) = A .- mean(A; dims = 1)

"""
`cov(x[, y]; corrected = true)` is the covariance of two vectors, or the matrix of it for the
columns of matrices.
"""
cov(x::AbstractVecOrMat, y::AbstractVecOrMat = x; corrected = true) =
    transpose(centred(x)) * conj(centred(y)) / (size(x, 1) - corrected)

"""
`cor(x[, y])` is Pearson's correlation of two vectors, or the matrix of it for the columns of
matrices.
"""
function cor(x::AbstractVecOrMat, y::AbstractVecOrMat = x)
    spread(A) = A isa AbstractVector ? var(A) : vec(var(A; dims = 1))
    clamp.(cov(x, y) ./ sqrt.(spread(x) .* transpose(spread(y))), -1, 1)
end
