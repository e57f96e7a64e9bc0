# Vectors whose elements have one ratio to their neighbours.

export logrange

struct LogRange{T<:Real,X} <: AbstractArray{T,1}
    start::T
    stop::T
    len::Int
    extra::Tuple{X,X} # the logarithms of the ends over the number of steps, in twice the precision
end
function LogRange{T}(start::Real, stop::Real, count::Integer) where {T}
    T <: AbstractFloat || throw(ArgumentError(string("a logarithmic range cannot hold ", T)))
    ends = (T(start), T(stop))
    all(x -> 0 < x < Inf, ends) ||
        throw(DomainError(ends, "the ends of a logarithmic range must be positive and finite"))
    check_ends(ends..., count)
    shares = tuple_map(x -> (x isa Float64 ? precise_log(x) : log(Float64(x))) / (count - 1), ends)
    LogRange{T,typeof(shares[1])}(ends..., count, shares)
end
LogRange(start::Real, stop::Real, count::Integer) =
    LogRange{float(promote_typeof(start, stop))}(start, stop, count)

"`logrange(start, stop, length)` is a vector of numbers whose logarithms are evenly spaced."
logrange(start::Real, stop::Real, count::Integer) = LogRange(start, stop, count)
logrange(start::Real, stop::Real; length::Integer) = LogRange(start, stop, length)

size(r::LogRange) = (r.len,)
IndexStyle(::Type{<:LogRange}) = IndexLinear()
function getindex(r::LogRange{T}, i::Int) where {T}
    in_bounds(i, r.len) || throw(BoundsError(r, (i,)))
    i == 1 && return r.start
    i == r.len && return r.stop
    power = r.extra[1] * Float64(r.len - i) + r.extra[2] * Float64(i - 1)
    rough = exp(Float64(power))
    T === Float64 ? fma(rough, Float64(power - precise_log(rough)), rough) : T(rough)
end

# With x = 2^k m, this is k log(2) + 2 atanh(s) for s = (m - 1) / (m + 1), which is under 1/3.
function precise_log(x::Float64)
    m = twice(significand(x))
    s = (m - 1) / (m + 1)
    series = twice(0.0)
    for odd in 45:-2:1
        series = series * s * s + twice(2.0) / odd
    end
    Twice(0.6931471805599453, 2.3190468138462996e-17) * Float64(exponent(x)) + series * s
end
