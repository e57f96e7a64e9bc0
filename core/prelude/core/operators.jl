# What operators mean for any value, and functions that make functions.

export ==, !=, ≠, !==, ≡, ≢, <, <=, ≤, >, >=, ≥, !, isequal, isless, cmp, min, max, minmax, clamp,
    clamp!, ifelse, identity, |>, ∘, ComposedFunction, Returns, splat, in, ∈, ∉, ∋, ∌
export +, -, *, /, \, ^

"`a == b` tells whether two values are equal. It is `false` for `NaN`, and `missing` for `missing`."
==(a, b) = (a === missing) | (b === missing) ? missing : a === b
"`a != b` is `!(a == b)`."
!=(a, b) = !(a == b)
"Another name for `!=`."
const ≠ = (!=)
"`a !== b` is `!(a === b)`."
!==(a, b) = not_int(a === b)
"Another name for `===`."
const ≡ = (===)
"Another name for `!==`."
const ≢ = (!==)
"`a < b` tells whether `a` is less than `b`. It is `false` if either is `NaN`."
<(a, b) = (a === missing) | (b === missing) ? missing : isless(a, b)
"`a <= b` tells whether `a` is less than or equal to `b`."
<=(a, b) = (a < b) | (a == b)
"Another name for `<=`."
const ≤ = (<=)
"`a > b` is `b < a`."
>(a, b) = b < a
"`a >= b` is `b <= a`."
>=(a, b) = b <= a
"Another name for `>=`."
const ≥ = (>=)

"`!x` negates a `Bool`. `!f` is the function that negates what `f` returns."
!(x::Bool) = not_int(x)
!(f::Function) = f isa ComposedFunction{typeof(!)} ? f.inner : (!) ∘ f

"""
`isequal(a, b)` is the equality of `Dict` and `unique`: `NaN` equals itself, and `-0.0` is not
`0.0`.
"""
function isequal(a, b)
    (a === missing) | (b === missing) ? a === b : has_float(a, b) ? is_same_float(a, b) :
        (a == b)::Bool
end

"""
`isless(a, b)` is the total order of `sort`: `-0.0` comes before `0.0`, and `NaN` and `missing`
last.
"""
isless(a::Real, b::Real) = has_float(a, b) ? is_earlier_float(a, b) : a < b

"`cmp(a, b)` is -1, 0 or 1 as `a` sorts before, with or after `b`."
cmp(a, b) = cmp(isless, a, b)
cmp(less, a, b) = less(a, b) ? -1 : less(b, a) ? 1 : 0

"`min(a, b...)` is the least of its arguments, or `NaN` if one is."
min(a, b) = (a === missing) | (b === missing) ? missing : ifelse(isless(b, a), b, a)
min(a::Real) = a
min(a, b, c, others...) = tuple_fold(min, min(min(a, b), c), others)
"`max(a, b...)` is the greatest of its arguments, or `NaN` if one is."
max(a, b) = (a === missing) | (b === missing) ? missing : ifelse(isless(b, a), a, b)
max(a::Real) = a
max(a, b, c, others...) = tuple_fold(max, max(max(a, b), c), others)
"`minmax(a, b)` is `(min(a, b), max(a, b))`."
minmax(a, b) = (min(a, b), max(a, b))
minmax(a::Real) = (a, a)

"`clamp(x, low, high)` is the value nearest to `x` from `low` to `high`."
function clamp(x, low, high)
    x === missing && return missing
    T = promote_type(typeof(x), typeof(low), typeof(high))
    x > high ? convert(T, high) : x < low ? convert(T, low) : convert(T, x)
end
clamp(x, ::Type{T}) where {T<:Integer} = convert(T, clamp(x, typemin(T), typemax(T)))
clamp(x::Integer, range::AbstractUnitRange) = clamp(x, first(range), last(range))
"`clamp!(A, low, high)` clamps each element of `A` in place."
clamp!(A::AbstractArray, low, high) = A .= clamp.(A, low, high)

"`ifelse(condition, a, b)` chooses between two values that are both computed, with no branch."
ifelse(condition::Bool, a, b) = select_value(condition, a, b)
"`identity(x)` is `x`."
identity(x) = x
"`x |> f` is `f(x)`."
|>(x, f) = f(x)

"`a + b` adds numbers, or arrays of one size. Integers wrap around."
+(a, b, c) = (a + b) + c
+(a, b, c, d, others...) = tuple_fold(+, ((a + b) + c) + d, others)
"`a * b` multiplies numbers or matrices, scales an array, or joins strings."
*(a, b, c) = (a * b) * c
*(a, b, c, d, others...) = tuple_fold(*, ((a * b) * c) * d, others)
"`a \\ b` is `b / a` for numbers. For a matrix it solves `a * x == b`, by least squares if need be."
\(a, b) = adjoint(adjoint(b) / adjoint(a))

"The type of `f ∘ g`."
struct ComposedFunction{O,I} <: Function
    outer::O
    inner::I
end
# The second method spares a call with no keywords the detour of the first.
(f::ComposedFunction)(args...; options...) = f.outer(f.inner(args...; options...))
(f::ComposedFunction)(args...) = f.outer(f.inner(args...))

"`(f ∘ g)(x)` is `f(g(x))`."
∘(f, g) = ComposedFunction{dispatch_type(f),dispatch_type(g)}(f, g)
∘(f) = f
∘(f, g, h, others...) = tuple_fold(∘, (f ∘ g) ∘ h, others)

"`Returns(x)` is a function that ignores its arguments and gives `x`."
struct Returns{V} <: Function
    value::V
end
Returns(::Type{T}) where {T} = Returns{Type{T}}(T)
(f::Returns)(args...; options...) = f.value

struct Splat{F} <: Function
    f::F
end
(s::Splat)(args) = s.f(args...)
"`splat(f)` is `args -> f(args...)`."
splat(f) = Splat{dispatch_type(f)}(f)

# `f` with its argument number `N` fixed to `x`.
struct Fix{N,F,T} <: Function
    f::F
    x::T
end
Fix{N}(f, x) where {N} = Fix{N,dispatch_type(f),dispatch_type(x)}(f, x)
const Fix1 = Fix{1}
const Fix2 = Fix{2}
(fixed::Fix{N})(args...; options...) where {N} =
    Fix{N}((all...) -> fixed.f(all...; options...), fixed.x)(args...)
function (fixed::Fix{N})(args...) where {N}
    fixed.f(tuple_slice(args, 1, N - 1)..., fixed.x, tuple_slice(args, N, nfields(args))...)
end

==(x) = Fix2(==, x)
!=(x) = Fix2(!=, x)
<(x) = Fix2(<, x)
<=(x) = Fix2(<=, x)
>(x) = Fix2(>, x)
>=(x) = Fix2(>=, x)
isequal(x) = Fix2(isequal, x)
in(collection) = Fix2(in, collection)

"`x in collection` tells whether some item equals `x`. Under a dot, write `x .∈ Ref(collection)`."
in(x, collection) = any(item -> item == x, collection)
"Another name for `in`."
const ∈ = in
"`x ∉ collection` is `!(x in collection)`."
∉(x, collection) = !in(x, collection)
∉(collection) = Fix2(∉, collection)
"`collection ∋ x` is `x in collection`."
∋(collection, x) = in(x, collection)
∋(x) = Fix2(∋, x)
"`collection ∌ x` is `!(x in collection)`."
∌(collection, x) = !in(x, collection)
