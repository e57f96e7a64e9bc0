# What every generated program starts with. It runs unchanged in Julia and in dotlens, and prints
# one line for each run: its label, then the exception's kind or the result's type and elements.

struct Point{T}
    x::T
    y::T
end

struct Reading
    id::Int16
    value::Float64
    valid::Bool
end

Base.:+(p::Point, q::Point) = Point(p.x + q.x, p.y + q.y)
Base.:*(k::Real, p::Point) = Point(k * p.x, k * p.y)
point(x, y) = Point(promote(x, y)...)
cross(p::Point, q::Point) = p.x * q.y - p.y * q.x
reading(id, value, valid) = Reading(id % Int16, value, valid)
value_or(r::Reading, default) = r.valid ? r.value : Float64(default)
id_of(r::Reading) = r.id
positive(x) = x > 0 ? x : missing
scaled(x; by = 2, plus = 0) = x * by + plus

# For each element of `A`, something that holds `A`, and gives the element before through `held`.
struct Holder{A}
    array::A
    at::Int
end
holders(A) = [Holder(A, max(i - 1, 1)) for i in LinearIndices(A)]
windows(A) = [view(A, max(i - 1, 1):i) for i in LinearIndices(A)]
held(h::Holder) = h.array[h.at]
held(window::AbstractArray) = first(window)

# Functions that pass a value on, and change `A` meanwhile: its last element, or where its data lies.
overwriting(A) = x -> (A[end] = A[begin]; x)
regrowing(A) = x -> (A isa Vector && pop!(push!(A, A[end])); A[end] = A[begin]; x)

# `x`, as the type of `old`.
like(old::Integer, x) = x % typeof(old)
like(old::AbstractFloat, x) = oftype(old, x)

function cut(pool, start, dims...)
    needed = start + prod(dims)
    source = needed <= length(pool) ? pool : repeat(pool, cld(needed, length(pool)))
    return reshape(source[start+1:needed], dims)
end

put(x) = show(x)
put(x::Complex) = put_parts(real(x), imag(x))
put(x::Tuple) = put_parts(x...)
put(x::Point) = put_parts(x.x, x.y)
put(x::Reading) = put_parts(x.id, x.value, x.valid)
function put_parts(parts...)
    for part in parts
        put(part)
        print(",")
    end
end

# A NaN's sign and payload are unspecified, so all NaNs count as one.
mix(h, x::Integer) = xor(h, x % UInt64, h >> 29) * 0x9e3779b97f4a7c15
mix(h, x::AbstractFloat) = mix(h, isnan(x) ? 1 : reinterpret(Int64, Float64(x)))
mix(h, ::Missing) = mix(h, 2)
mix(h, x::Complex) = mix(mix(h, real(x)), imag(x))
mix(h, x::Tuple) = mix(mix(h, x[1]), x[2])
mix(h, x::Point) = mix(mix(h, x.x), x.y)
mix(h, x::Reading) = mix(mix(mix(h, x.id), x.value), x.valid)

function digest(elements)
    h = UInt64(0)
    for x in elements
        h = mix(h, x)
    end
    return h
end

const SHOWN = 48

# A long array shows evenly spaced elements, and a digest of them all.
function put_all(result::AbstractArray)
    n = length(result)
    print(size(result))
    for k in 1:min(n, SHOWN)
        print("\t")
        put(result[n <= SHOWN ? k : 1 + div((k - 1) * (n - 1), SHOWN - 1)])
    end
    SHOWN < n < 10^7 && print("\t#", digest(result))
end
put_all(result) = put(result)

function report(label, result)
    print(label, "\t", typeof(result), "\t")
    put_all(result)
    println()
end

report_error(label, exception) = println(label, "\tERROR\t", nameof(typeof(exception)))
