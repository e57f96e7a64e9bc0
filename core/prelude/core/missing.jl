# `missing` spreads through arithmetic and comparison, and follows three-valued logic.
# A method on two `MaybeNumber`s is less specific than any on numbers, so one operand is missing.

export Missing, missing, ismissing, coalesce, skipmissing, nonmissingtype

"The type of `missing`."
struct Missing end
"A value that exists but is not known. Most operations on it give `missing`."
const missing = Missing()

const MaybeNumber = Union{Number,Missing}

"`ismissing(x)` is `x === missing`."
ismissing(x) = x === missing
"`coalesce(choices...)` is the first argument that is not `missing`."
coalesce(choices...) = tuple_fold((found, x) -> found === missing ? x : found, missing, choices)
"`nonmissingtype(T)` is `T` without `Missing`."
nonmissingtype(T::Type) = typesplit(T, Missing)

+(::MaybeNumber, ::MaybeNumber) = missing
-(::MaybeNumber, ::MaybeNumber) = missing
*(::MaybeNumber, ::MaybeNumber) = missing
/(::MaybeNumber, ::MaybeNumber) = missing
^(::MaybeNumber, ::MaybeNumber) = missing
*(::Missing, ::Union{AbstractString,AbstractChar}) = missing
*(::Union{AbstractString,AbstractChar}, ::Missing) = missing
div(::MaybeReal, ::MaybeReal) = missing
rem(::MaybeReal, ::MaybeReal) = missing
mod(::MaybeReal, ::MaybeReal) = missing
fld(::MaybeReal, ::MaybeReal) = missing
cld(::MaybeReal, ::MaybeReal) = missing
div(::MaybeReal, ::MaybeReal, ::RoundingMode) = missing
rem(::MaybeReal, ::MaybeReal, ::RoundingMode) = missing
hypot(::MaybeNumber, ::MaybeNumber) = missing
atan(::MaybeReal, ::MaybeReal) = missing
log(::MaybeNumber, ::MaybeNumber) = missing
isapprox(::MaybeNumber, ::MaybeNumber; options...) = missing

+(::Missing) = missing
-(::Missing) = missing
*(::Missing) = missing
!(::Missing) = missing
~(::Missing) = missing
abs(::Missing) = missing
abs2(::Missing) = missing
sign(::Missing) = missing
complex(::Missing) = missing
inv(::Missing) = missing
float(::Missing) = missing
real(::Missing) = missing
imag(::Missing) = missing
conj(::Missing) = missing
adjoint(::Missing) = missing
transpose(::Missing) = missing
isnan(::Missing) = missing
isinf(::Missing) = missing
isfinite(::Missing) = missing
isinteger(::Missing) = missing
iseven(::Missing) = missing
isodd(::Missing) = missing
ispow2(::Missing) = missing
isreal(::Missing) = missing
zero(::Missing) = missing
one(::Missing) = missing
zero(::Type{T}) where {T<:MaybeNumber} = T === Missing ? missing : zero(nonmissingtype(T))
one(::Type{T}) where {T<:MaybeNumber} = T === Missing ? missing : one(nonmissingtype(T))
float(::Type{T}) where {T<:MaybeNumber} =
    T === Missing ? Missing : Union{Missing,float(nonmissingtype(T))}
complex(::Type{T}) where {T<:MaybeNumber} =
    T === Missing ? Missing : Union{Missing,complex(nonmissingtype(T))}

isless(::Missing, ::Any) = false
isless(::Any, ::Missing) = true
isless(::Missing, ::Missing) = false

const MaybeInteger = Union{Integer,Missing}
(&)(::Missing, b::MaybeInteger) = b === false ? false : missing
(&)(a::Integer, b::Missing) = b & a
(|)(::Missing, b::MaybeInteger) = b === true ? true : missing
(|)(a::Integer, b::Missing) = b | a
xor(::Missing, ::MaybeInteger) = missing
xor(::Integer, ::Missing) = missing

struct SkipMissing{T}
    x::T
end

"`skipmissing(items)` iterates over the items that are not `missing`, and keeps their indices."
skipmissing(items) = SkipMissing(items)

function iterate(items::SkipMissing, state...)
    next = iterate(items.x, state...)
    while next !== nothing
        item = next[1]
        item === missing || return (item, next[2])
        next = iterate(items.x, next[2])
    end
    nothing
end

# A kernel reduces the whole array, with a value that changes nothing in place of each `missing`.
function reduce_all(f, op, items::SkipMissing{<:AbstractArray}, init)
    (init !== no_init || isempty(items)) && return fold_left(f, op, items, init)
    unit = f === identity ? neutral(op, eltype(items)) : nothing
    unit isa Real &&
        return reduce_all(x -> x === missing ? unit : reduce_first(op, x), op, items.x, init)
    reduce_present(f, op, items.x, 1, Int(length(items.x)))
end

# `reduce_halves` for the elements of `A[start:stop]` that are not missing. There is at least one.
function reduce_present(f, op, A, start::Int, stop::Int)
    present(part) = SkipMissing(Generator(i -> A[i], part))
    stop - start < LONGEST_UNHALVED && return fold_left(f, op, present(start:stop), no_init)
    middle = (start + stop) >>> 1
    isempty(present(start:middle)) && return reduce_present(f, op, A, middle + 1, stop)
    left = reduce_present(f, op, A, start, middle)
    isempty(present(middle+1:stop)) ? left : op(left, reduce_present(f, op, A, middle + 1, stop))
end

eltype(::Type{SkipMissing{T}}) where {T} = nonmissingtype(eltype(T))
IteratorSize(::Type{<:SkipMissing}) = SizeUnknown()
show(io::IO, items::SkipMissing) = print(io, "skipmissing(", repr(items.x; context = io), ")")
keys(items::SkipMissing) = Filter(i -> items.x[i] !== missing, keys(items.x))
eachindex(items::SkipMissing) = Filter(i -> items.x[i] !== missing, eachindex(items.x))
function getindex(items::SkipMissing, I...)
    item = items.x[I...]
    item === missing ? throw(MissingException(string("the value at ", I, " is missing"))) : item
end
