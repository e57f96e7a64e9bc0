# The simplest fraction near a number.

export rationalize

"""
`rationalize([T,] x; tol = eps(x))` is the `Rational{T}` with the smallest terms that is within
`tol` of `x`, or the last that fits in `T` on the way there.
"""
rationalize(x::Number; options...) = x isa Exact ? Rational(x) : rationalize(Int, x; options...)
rationalize(::Type{T}, z::Complex; options...) where {T<:Integer} =
    Complex(rationalize(T, z.re; options...), rationalize(T, z.im; options...))
function rationalize(::Type{T}, n::Integer; tol = 0) where {T<:Integer}
    typemin(T) <= n <= typemax(T) ? Rational{T}(n) : fraction(T(sign(n)), zero(T))
end
function rationalize(::Type{T}, x::Irrational; tol = 0) where {T<:Integer}
    sizeof(T) < 4 || tol >= eps(Float64(x)) ||
        refuse("a fraction nearer to a constant than its Float64")
    rationalize(T, Float64(x); tol)
end
function rationalize(::Type{T}, x::Union{AbstractFloat,Rational};
                     tol::Real = x isa Rational ? 0 : eps(x)) where {T<:Integer}
    tol < 0 && throw(ArgumentError(string("a tolerance cannot be negative, as ", tol, " is")))
    T <: Unsigned && x < 0 &&
        throw(OverflowError(string(x, " is negative, and ", T, " has no sign")))
    isnan(x) && throw(InexactError(type_name(T), T, x))
    infinity = (x < 0 ? -one(T) : one(T), zero(T))
    isinf(x) ? fraction(infinity...) : Rational(simplest_terms(abs(x), oftype(x, tol), infinity)...)
end

# Euclid's algorithm on `x` and 1 gives the convergents of the continued fraction. Each misses `x`
# by the remainder over its denominator, and `slack` is the tolerance times that denominator.
function simplest_terms(x, tolerance, latest::NTuple{2,T}) where {T}
    older = (zero(T), one(T))
    dividend, divisor = x, one(x)
    older_slack, slack = tolerance, zero(tolerance)
    while true
        quotient, remainder = oftype(x, div(dividend, divisor)), rem(dividend, divisor)
        next_slack = iszero(slack) ? older_slack : quotient * slack + older_slack
        is_near = remainder <= next_slack
        # A smaller multiple may be near enough too.
        is_near && (quotient = cld(dividend - older_slack, divisor + slack))
        next = next_convergent(quotient, latest, older)
        next === nothing && return latest
        is_near && return next
        older, latest = latest, next
        dividend, divisor, older_slack, slack = divisor, remainder, slack, next_slack
    end
end

# `multiple .* latest .+ older`, or nothing if that overflows.
function next_convergent(multiple, latest::NTuple{2,T}, older) where {T}
    typemin(T) <= multiple <= typemax(T) || return nothing
    terms = tuple_map(latest, older) do term, addend
        product, overflows = mul_with_overflow(T(multiple), term)
        total, carries = add_with_overflow(product, addend)
        overflows | carries ? nothing : total
    end
    any(isnothing, terms) ? nothing : terms
end
