# Divisors, counting, digits and powers of whole numbers.

export gcd, gcdx, lcm, isqrt, factorial, binomial, digits, ndigits, nextpow, prevpow, powermod,
    invmod, digits!, nextprod

"`gcd(a, b...)` is the greatest common divisor, which is never negative."
function gcd(a::T, b::T) where {T<:Integer}
    while !iszero(b)
        a, b = b, rem(a, b)
    end
    checked_abs(a)
end
gcd(a::Integer, b::Integer) = gcd(promote(without_sign(a, b), without_sign(b, a))...)
gcd(a::Real, b::Real) = gcd(different_types(gcd, a, b)...)
gcd(a::Real) = a isa Integer ? checked_abs(a) : gcd(a, a)
gcd(a::Real, b::Real, c::Real, others::Real...) = tuple_fold(gcd, a, (b, c, others...))
gcd(A::AbstractArray) = reduce(gcd, A; init = zero(eltype(A)))
without_sign(a, other) = other isa Unsigned ? abs(a) : a
different_types(f, a, b) = typeof(a) === typeof(b) ? throw(MethodError(f, (a, b))) : promote(a, b)

"`lcm(a, b...)` is the least common multiple, which is never negative."
function lcm(a::T, b::T) where {T<:Integer}
    iszero(a) | iszero(b) ? zero(a) : checked_abs(checked_mul(a, div(b, gcd(a, b))))
end
lcm(a::Integer, b::Integer) = lcm(promote(without_sign(a, b), without_sign(b, a))...)
lcm(a::Real, b::Real) = lcm(different_types(lcm, a, b)...)
lcm(a::Real) = gcd(a)
lcm(a::Real, b::Real, c::Real, others::Real...) = tuple_fold(lcm, a, (b, c, others...))
lcm(A::AbstractArray) = isempty(A) ? one(eltype(A)) : mapreduce(lcm, lcm, A)

"`gcdx(a, b...)` is `(d, u, v...)` such that `d == gcd(a, b...) == u * a + v * b + …`."
function gcdx(a::Signed, b::Signed)
    x, y = promote(a, b)
    this, next = (x, one(x), zero(x)), (y, zero(x), one(x))
    while !iszero(next[1])
        this, next = next, this .- div(this[1], next[1]) .* next
    end
    iszero(this[1]) ? (this[1], this[1], this[1]) : flipsign.(this, this[1])
end
gcdx(a::Real, b::Real) = gcdx(different_types(gcdx, a, b)...)
function gcdx(a::Real, b::Real, c::Real, others::Real...)
    tuple_fold(gcdx(a, b), (c, others...)) do earlier, x
        shared, u, v = gcdx(earlier[1], x)
        (shared, (u .* tail(earlier))..., v)
    end
end

"`invmod(x, m)` is the `y` for which `mod(x * y, m) == 1`."
function invmod(x::Integer, m::Integer)
    T = m isa Union{Bool,BitSigned} || sizeof(m) < 8 ? Int : Int128
    shared, factor, _ = gcdx(T(mod(x, m)), T(m))
    shared == 1 || throw(DomainError((x, m), "numbers that share a factor have no inverse"))
    mod(factor, m) % promote_typeof(x, m)
end

# Modulo the range of `T`. Each round of Newton's method doubles the bits that are right.
function invmod(x::Integer, ::Type{T} = typeof(x)) where {T<:Integer}
    isodd(x) || throw(DomainError(x, "an even number has no inverse"))
    foldl((y, _) -> y * (T(2) - x % T * y), 1:6; init = x % T)
end

"`powermod(x, n, m)` is `mod(x^n, m)`, with no overflow on the way."
function powermod(x::Integer, n::Integer, m::Integer)
    n < 0 && return powermod(invmod(x, m), magnitude(n), m)
    limit = sizeof(m) > 8 ? magnitude(m) : magnitude(m) % UInt
    add(a, b) = a >= limit - b ? a - (limit - b) : a + b
    multiply(a, b) = limit >> 32 == 0 ? a * b % limit : repeatedly(add, zero(limit), a, b)
    power = repeatedly(multiply, one(limit) % limit, oftype(limit, mod(x, limit)), n)
    (signbit(m) & !iszero(power) ? power - limit : power) % typeof(m)
end

# Combines `total` with `count` copies of `x`, by doubling.
function repeatedly(op, total, x, count)
    while count > 0
        isodd(count) && (total = op(total, x))
        x = op(x, x)
        count >>= 1
    end
    total
end

"`isqrt(n)` is the largest integer whose square is at most `n`."
function isqrt(n::MachineInteger)
    root = min(cast_number(UInt64, sqrt(n)), 0x00000000ffffffff)
    cast_number(typeof(n), root - (root * root > n))
end

"`factorial(n)` is `1 * 2 * … * n`, for `n` up to 20, or 33 in an `Int128`."
function factorial(n::Integer)
    n isa Bool && return true
    n < 0 && throw(DomainError(n, "factorial takes no negative number"))
    product = sizeof(n) < 8 ? 1 : one(n)
    for k in 2:n
        product, overflows = mul_with_overflow(product, k % typeof(product))
        overflows &&
            throw(OverflowError(string("factorial(", n, ") does not fit in ", typeof(product))))
    end
    product
end

"`binomial(n, k)` counts the ways to choose `k` of `n` things."
function binomial(n::T, k::T) where {T<:Integer}
    k < 0 && return zero(T)
    n < 0 && return flipsign(binomial(k - n - one(T), k), -isodd(k))
    k > n && return zero(T)
    ways = one(T)
    for i in one(T):min(k, n - k)
        shared = gcd(ways, i)
        ways = checked_mul(div(ways, shared), div(n - i + one(T), div(i, shared)))
    end
    ways
end
binomial(n::Integer, k::Integer) = binomial(promote(n, k)...)
binomial(x::Number, k::Integer) =
    k < 0 ? zero(x / 1) : prod(j -> (x - (j - 1)) / j, 1:k; init = one(x / 1))

function check_base(base)
    base < -1 && refuse("a negative base")
    base >= 2 || throw(DomainError(base, "a base must be at least 2"))
end

"`ndigits(n; base, pad)` counts the digits of `n`, without its sign."
function ndigits(n::Integer; base = 10, pad = 1)
    check_base(base)
    count = 0
    while n != 0
        n = div(n, base)
        count += 1
    end
    max(count, pad)
end

"`digits([T,] n; base, pad)` is a vector of the digits of `n`, the lowest first."
digits(n::Integer; base = 10, pad = 1) = digits(Int, n; base, pad)
function digits(::Type{T}, n::Integer; base = 10, pad = 1) where {T<:Integer}
    digits!(zeros(T, ndigits(n; base, pad)), n; base)
end
ndigits0z(n::Integer, base::Integer = 10) = ndigits(n; base, pad = 0)

"`digits!(v, n; base)` fills `v` with the lowest digits of `n`, the lowest first."
function digits!(result::AbstractVector{<:Integer}, n::Integer; base = 10)
    check_base(base)
    for i in eachindex(result)
        n, result[i] = divrem(n, base)
    end
    result
end

"`nextpow(base, x)` is the least power of `base` that is at least `x`."
function nextpow(base::Real, x::Real)
    base > 1 || throw(DomainError(base, "the base must be above 1"))
    x > 0 || throw(DomainError(x, "only a positive number has a next power"))
    exponent = max(0, ceil(Int, log(base, x)) - 1)
    base == 2 && x isa Integer && typeof(base) !== typeof(x) && return nextpow(oftype(x, 2), x)
    power = base isa Integer ? checked_pow(base, exponent) : base^exponent
    while power < x
        power = base isa Integer ? checked_mul(power, base) : base^(exponent += 1)
    end
    power
end

"`prevpow(base, x)` is the greatest power of `base` that is at most `x`."
function prevpow(base::Real, x::Real)
    base > 1 || throw(DomainError(base, "the base must be above 1"))
    x >= 1 || throw(DomainError(x, "only a number from 1 up has a previous power"))
    power = base == 2 && x isa Integer ? one(x) : one(base)
    while power <= fld(x, base) || (!(base isa Integer) && power * base <= x)
        power = base isa Integer ? checked_mul(power, oftype(power, base)) : power * base
    end
    power
end

"`nextprod(factors, n)` is the least product of powers of the factors that is at least `n`."
function nextprod(factors::Union{Tuple{Vararg{Integer}},AbstractVector{<:Integer}}, n::Real)
    n <= typemax(Int) || throw(ArgumentError(string(n, " is beyond the range of Int")))
    least = least_product(collect(Int, factors), ceil(Int, n))
    least <= typemax(Int) ? Int(least) : throw(OverflowError("the product does not fit in Int64"))
end
function least_product(factors::Vector{Int}, n::Int)
    n <= 1 && return one(Int128)
    factors[1] > 1 || throw(DomainError(factors[1], "a factor must be above 1"))
    with_first = factors[1] * least_product(factors, cld(n, factors[1]))
    length(factors) == 1 ? with_first : min(with_first, least_product(factors[2:end], n))
end
