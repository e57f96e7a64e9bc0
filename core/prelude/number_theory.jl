# Divisors, counting, digits and powers of whole numbers, and arithmetic that checks for overflow.

export gcd, gcdx, lcm, isqrt, factorial, binomial, digits, ndigits, nextpow, prevpow, powermod,
    invmod

const Checked = part_of_base(:Checked, (;), :checked_add, :checked_sub, :checked_mul, :checked_abs)

overflow(a, op, b) = OverflowError(string(a, op, b, " does not fit in ", typeof(a)))
checked_add(a::T, b::T) where {T<:BitInteger} =
    (a + b < a) == signbit(b) ? a + b : throw(overflow(a, " + ", b))
checked_sub(a::T, b::T) where {T<:BitInteger} =
    (a - b > a) == signbit(b) ? a - b : throw(overflow(a, " - ", b))
function checked_mul(a::T, b::T) where {T<:MachineInteger}
    product = a * b
    overflows = !iszero(a) && (signbit(a) & signbit(b) & signbit(product) || div(product, a) != b)
    overflows && throw(overflow(a, " * ", b))
    product
end
function checked_abs(x::MachineInteger)
    signbit(abs(x)) &&
        throw(OverflowError(string("the magnitude of ", x, " does not fit in ", typeof(x))))
    abs(x)
end

"`gcd(a, b...)` is the greatest common divisor, which is never negative."
function gcd(a::T, b::T) where {T<:Integer}
    while !iszero(b)
        a, b = b, rem(a, b)
    end
    checked_abs(a)
end
gcd(a::Integer, b::Integer) = gcd(promote(without_sign(a, b), without_sign(b, a))...)
gcd(a::Integer, others::Integer...) = tuple_fold(gcd, checked_abs(a), others)
gcd(A::AbstractArray) = reduce(gcd, A; init = zero(eltype(A)))
without_sign(a, other) = other isa Unsigned ? abs(a) : a

"`lcm(a, b...)` is the least common multiple, which is never negative."
function lcm(a::T, b::T) where {T<:Integer}
    iszero(a) | iszero(b) ? zero(a) : checked_abs(checked_mul(a, div(b, gcd(a, b))))
end
lcm(a::Integer, b::Integer) = lcm(promote(without_sign(a, b), without_sign(b, a))...)
lcm(a::Integer, others::Integer...) = tuple_fold(lcm, checked_abs(a), others)
lcm(A::AbstractArray) = reduce(lcm, A; init = one(eltype(A)))

"`gcdx(a, b)` is `(d, u, v)` such that `d == gcd(a, b) == u * a + v * b`."
function gcdx(a::Signed, b::Signed)
    x, y = promote(a, b)
    this, next = (x, one(x), zero(x)), (y, zero(x), one(x))
    while !iszero(next[1])
        this, next = next, this .- div(this[1], next[1]) .* next
    end
    iszero(this[1]) ? (this[1], this[1], this[1]) : flipsign.(this, this[1])
end

"`invmod(x, m)` is the `y` for which `mod(x * y, m) == 1`."
function invmod(x::Integer, m::Integer)
    shared, factor, _ = gcdx(Int(mod(x, m)), Int(m))
    shared == 1 || throw(DomainError((x, m), "numbers that share a factor have no inverse"))
    mod(factor, m) % promote_typeof(x, m)
end

"`powermod(x, n, m)` is `mod(x^n, m)`, with no overflow on the way."
function powermod(x::Integer, n::Integer, m::Integer)
    n < 0 && return powermod(invmod(x, m), magnitude(n), m)
    limit = magnitude(m) % UInt
    add(a, b) = a >= limit - b ? a - (limit - b) : a + b
    multiply(a, b) = limit >> 32 == 0 ? a * b % limit : repeatedly(add, zero(UInt), a, b)
    power = repeatedly(multiply, one(UInt) % limit, mod(x, limit), n)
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

"`factorial(n)` is `1 * 2 * … * n`, for `n` up to 20."
function factorial(n::Integer)
    n isa Bool && return true
    n < 0 && throw(DomainError(n, "factorial takes no negative number"))
    n > 20 && throw(OverflowError(string("factorial(", n, ") does not fit in 64 bits")))
    product = n isa UInt64 ? one(n) : 1
    for k in 2:Int(n)
        product *= k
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
    k < 0 ? zero(x / 1) : prod(j -> (x - j + 1) / j, 1:k; init = one(x / 1))

"`ndigits(n; base, pad)` counts the digits of `n`, without its sign."
function ndigits(n::Integer; base = 10, pad = 1)
    base < -1 && refuse("a negative base")
    base >= 2 || throw(DomainError(base, "a base must be at least 2"))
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
    result = zeros(T, ndigits(n; base, pad))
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
    power = base^exponent
    while power < x
        power = base isa Integer ? checked_mul(power, base) : base^(exponent += 1)
    end
    power
end

"`prevpow(base, x)` is the greatest power of `base` that is at most `x`."
function prevpow(base::Real, x::Real)
    base > 1 || throw(DomainError(base, "the base must be above 1"))
    x >= 1 || throw(DomainError(x, "only a number from 1 up has a previous power"))
    power = one(base)
    while power <= fld(x, base) || (!(base isa Integer) && power * base <= x)
        power *= base
    end
    power
end
