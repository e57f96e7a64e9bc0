# Conversion, and the common type at which mixed operands meet.

export convert, oftype, promote, promote_type, promote_rule

"`convert(T, x)` is `x` as a `T`, or an error if that would change its value. Assignments call it."
convert(::Type{T}, x) where {T} = x isa T ? x : convert_other(T, x)

# The library's conversions are methods of this, so that a user's `convert` is never ambiguous.
function convert_other(T, x)
    S = without_absent(T)
    (S === T) | (S === Union{}) && throw(MethodError(convert, (T, x)))
    convert(S, x)
end
convert_other(::Type{T}, x::Number) where {T<:Union{Number,AbstractChar}} = T(x)::T
convert_other(::Type{T}, x::AbstractChar) where {T<:Number} = T(x)::T

"`oftype(x, y)` converts `y` to the type of `x`."
oftype(x, y) = convert(typeof(x), y)

# `T` without the members of its union that are subtypes of `Removed`.
function typesplit(T, Removed)
    T <: Removed && return Union{}
    T isa Union || return T
    Union{tuple_map(member -> member <: Removed ? Union{} : member, union_members(T))...}
end
without_absent(T) = typesplit(T, Union{Nothing,Missing})
absent_part(T) = Union{Nothing <: T ? Nothing : Union{},Missing <: T ? Missing : Union{}}

# The element type that a result widens to: a join that keeps `nothing` and `missing` in a union.
function promote_typejoin(A, B)
    A <: B && return B
    B <: A && return A
    Union{absent_part(A),absent_part(B),type_join(without_absent(A), without_absent(B))}
end

"""
`promote_rule(A, B)` is the method to add so that `promote_type` knows a new type. One order is
enough.
"""
promote_rule(A, B) = Union{}

promote_rule(::Type{A}, ::Type{B}) where {A<:MachineReal,B<:MachineReal} = higher_rank(A, B)
promote_rule(::Type{Bool}, ::Type{T}) where {T<:Number} = T
promote_rule(::Type{Bool}, ::Type{T}) where {T<:MachineReal} = T

# Floats outrank integers, wide outranks narrow, and unsigned outranks signed.
promotion_rank(T) = T === Bool ? 0 : 2 * type_size(T) + (T <: Unsigned ? 1 : T <: Signed ? 0 : 32)
function higher_rank(A, B)
    isconcretetype(A) & isconcretetype(B) || return Union{}
    promotion_rank(A) > promotion_rank(B) ? A : B
end

"""
`promote_type(types...)` is the type that values of all those types convert to when they are mixed.
"""
function promote_type(A, B)
    A === B && return A
    A === Union{} && return B
    B === Union{} && return A
    (A === Any) | (B === Any) && return Any
    absent = Union{absent_part(A),absent_part(B)}
    absent === Union{} || return Union{absent,promote_type(without_absent(A), without_absent(B))}
    forward = promote_rule(A, B)
    backward = promote_rule(B, A)
    forward === Union{} && return backward === Union{} ? type_join(A, B) : backward
    (backward === Union{}) | (backward === forward) ? forward : promote_type(forward, backward)
end
promote_type() = Union{}
promote_type(A) = A
promote_type(A, B, C, others...) = tuple_fold(promote_type, A, (B, C, others...))

promote_with(T, x) = typeof(x) === T ? T : promote_type(T, typeof(x))
promote_op(f, types...) = return_type(f, types...)
promote_eltype(collections...) = promote_type(tuple_map(eltype, collections)...)
promote_typeof(values...) = tuple_fold(promote_with, Union{}, values)

"`promote(values...)` is a tuple of the values, converted to their common type."
function promote(a, b)
    T = promote_type(typeof(a), typeof(b))
    x = convert(T, a)
    y = convert(T, b)
    typeof(x) === typeof(y) || (typeof(x) !== typeof(a)) | (typeof(y) !== typeof(b)) ||
        error("no promotion rule gives ", typeof(a), " and ", typeof(b), " a common type")
    (x, y)
end
promote(values...) = convert_each(promote_typeof(values...), values)
convert_each(::Type{T}, values) where {T} = tuple_map(x -> convert(T, x), values)

# Operands of one type that get here have no method, and promoting them would never end.
function promote_operands(f, a, b)
    typeof(a) === typeof(b) && error(f, " not defined for ", typeof(a))
    promote(a, b)
end

+(a::Number, b::Number) = +(promote_operands(+, a, b)...)
"`a - b` subtracts numbers, or arrays of one size. `-a` negates."
-(a::Number, b::Number) = -(promote_operands(-, a, b)...)
*(a::Number, b::Number) = *(promote_operands(*, a, b)...)
"`a / b` divides, and gives a float even for integers."
/(a::Number, b::Number) = /(promote_operands(/, a, b)...)
"`a ^ b` raises a number or a square matrix to a power, or repeats a string."
^(a::Number, b::Number) = b isa Integer ? power_by_squaring(a, b) : ^(promote_operands(^, a, b)...)
==(a::Number, b::Number) = typeof(a) === typeof(b) ? a === b : ==(promote(a, b)...)
<(a::Real, b::Real) = <(promote_operands(<, a, b)...)
<=(a::Real, b::Real) = typeof(a) === typeof(b) ? (a < b) | (a == b) : <=(promote(a, b)...)
min(a::Real, b::Real) = typeof(a) === typeof(b) ? ifelse(b < a, b, a) : min(promote(a, b)...)
max(a::Real, b::Real) = typeof(a) === typeof(b) ? ifelse(b < a, a, b) : max(promote(a, b)...)
