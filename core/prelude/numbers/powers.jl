# Powers. A literal exponent goes through `literal_pow`, which is why `2 ^ -1` is 0.5.

const MachineNumber = Union{MachineReal,Complex{<:MachineReal}}

function literal_pow(::typeof(^), x, ::Val{p}) where {p}
    if x isa MachineNumber
        p == 0 && return one(x)
        p == 1 && return x
        p == 2 && return x * x
        p == 3 && return x * x * x
        p == -1 && return inv(x)
        p == -2 && return inv(x) * inv(x)
    end
    p >= 0 && return x^p
    x isa MachineInteger ? Float64(x)^p : x isa AbstractFloat || x === ℯ ? x^p : inv(x)^(-p)
end

function power_by_squaring(x, n::Integer, multiply = *)
    if n < 0
        x isa Integer || return power_by_squaring(inv(x), magnitude(n))
        isone(abs(x)) ||
            throw(
            DomainError(n, "an integer has no negative power; make the base a float, as in 2.0^n"))
        return iseven(n) ? one(x) : x
    end
    n == 0 && return one(x)
    while iseven(n)
        x = multiply(x, x)
        n >>= 1
    end
    result = x
    while n > 1
        n >>= 1
        x = multiply(x, x)
        isodd(n) && (result = multiply(result, x))
    end
    result
end

^(x::Bool, n::Integer) = n >= 0 ? x | iszero(n) : x || power_by_squaring(x, n)

^(x::Float32, n::Integer) = narrow_power(x, n)
^(x::Float16, n::Integer) = narrow_power(x, n)
function narrow_power(x, n)
    n == 3 && return x * x * x
    n == -2 && return inv(x) * inv(x)
    flipsign(oftype(x, Float64(abs(x))^n), isodd(n) ? x : one(x))
end

# Squaring in twice the precision keeps the error near one unit for these exponents.
function ^(x::Float64, n::Integer)
    n == 3 && return x * x * x
    n == -2 && return inv(x) * inv(x)
    -4096 <= n <= 24576 || return flipsign(pow_float(abs(x), Float64(n)), isodd(n) ? x : 1.0)
    high = n < 0 ? inv(x) : x
    low = (n < 0) & isfinite(x) ? -fma(x, high, -1.0) * high : -0.0
    n == 0 && return 1.0
    result, correction = 1.0, 0.0
    remaining = abs(Int(n))
    while remaining > 1
        if isodd(remaining)
            result, correction =
                with_rounding_error(result, high, fma(result, low, high * correction))
        end
        high, low = with_rounding_error(high, high, 2 * high * low)
        remaining >>= 1
    end
    # As in Julia, the rounding error of the last product is not made good.
    product, carried = high * result, fma(result, low, high * correction)
    ifelse(isfinite(high) & isfinite(carried), product + carried, product)
end

with_rounding_error(a, b, carried) = (product = a * b; (product, fma(a, b, -product) + carried))

function ^(x::T, y::T) where {T<:IEEEFloat}
    (x < 0) & (abs(y - trunc(y)) > 0) &&
        throw(DomainError(x, "a negative number has no real fractional power; try complex(x)^y"))
    result = ifelse(y == 2, x * x, pow_float(x, y)) # so that `x^2.0` is `x^2`
    # SLEEF overflows early. Half of the least `y` would be zero.
    isinf(result) & (abs(y) > 0.5) ? copysign(abs2(pow_float(abs(x), y / 2)), result) : result
end
