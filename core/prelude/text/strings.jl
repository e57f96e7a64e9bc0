# Strings and their parts. An index counts bytes, and is valid only at the start of a character.

export SubString, ncodeunits, codeunit, codeunits, nextind, prevind, thisind, reverseind

"`SubString(s, i, j)` is `s[i:j]` without a copy. `split` and `strip` give these."
struct SubString{T<:AbstractString} <: AbstractString
    string::T
    offset::Int
    ncodeunits::Int
    SubString{T}(string, offset, count) where {T} = new{T}(string, offset, count)
end
function SubString(s::AbstractString, start::Integer = 1, stop::Integer = lastindex(s))
    start > stop && return byte_span(s, 1, 0)
    check_string_index(s, start)
    check_string_index(s, stop)
    byte_span(s, Int(start), nextind(s, stop) - 1)
end
SubString{String}(s::AbstractString) = SubString(s)
SubString(s::AbstractString, r::AbstractUnitRange) = SubString(s, first(r), last(r))
view(s::AbstractString, r::AbstractUnitRange) = SubString(s, r)

byte_span(s::String, start::Int, stop::Int) =
    SubString{String}(s, start - 1, max(0, stop - start + 1))
byte_span(s::AbstractString, start::Int, stop::Int) = byte_span(String(s), start, stop)
byte_span(s::SubString, start::Int, stop::Int) =
    byte_span(s.string, s.offset + start, s.offset + stop)

plain_text(s::SubString) = string_slice(s.string, s.offset + 1, s.offset + s.ncodeunits)::String
String(s::Union{AbstractString,Symbol}) = plain_text(s)
String(bytes::AbstractVector{UInt8}) = String(collect(bytes))
# As in Julia, the string takes the bytes away from the vector.
function String(bytes::Vector{UInt8})
    text = string_from_bytes(bytes, 1, length(bytes))::String
    empty!(bytes)
    text
end
String(characters::AbstractVector{Char}) = join(characters)
Symbol(parts...) = symbol_from(string(parts...))::Symbol
convert_other(::Type{String}, s::AbstractString) = String(s)
convert_other(::Type{SubString{String}}, s::AbstractString) = SubString(s)
promote_rule(::Type{String}, ::Type{<:SubString}) = AbstractString

"`ncodeunits(s)` counts the bytes of a string or a character."
ncodeunits(s::String) = string_length(s)
ncodeunits(s::SubString) = s.ncodeunits
sizeof(s::AbstractString) = ncodeunits(s)
"`codeunit(s, i)` is byte `i` of a string."
codeunit(::Union{String,SubString}) = UInt8
function codeunit(s::Union{String,SubString}, i::Integer)
    s isa String && return string_byte(s, Int(i))
    1 <= i <= ncodeunits(s) ? string_byte(s.string, s.offset + Int(i)) : throw(BoundsError(s, (i,)))
end

struct CodeUnits{T,S<:AbstractString} <: DenseArray{T,1}
    s::S
end
size(bytes::CodeUnits) = (ncodeunits(bytes.s),)
getindex(bytes::CodeUnits, i::Int) =
    in_bounds(i, length(bytes)) ? codeunit(bytes.s, i) : throw(BoundsError(bytes, (i,)))

"`codeunits(s)` is the bytes of a string, as a vector that cannot be changed."
codeunits(s::AbstractString) = CodeUnits{UInt8,typeof(s)}(s)
text_bytes(s::AbstractString) = (bytes = UInt8[]; bytes_append!(bytes, String(s)); bytes)

is_continuation(byte::UInt8) = byte & 0xc0 == 0x80

function iterate(s::Union{String,SubString}, i::Int = 1)
    i > ncodeunits(s) && return nothing
    lead = codeunit(s, i)
    bits = cast_number(UInt32, lead) << 24
    count = 1
    while 0xc0 <= lead < 0xf8 && count < leading_ones(lead) && i + count <= ncodeunits(s) &&
        is_continuation(codeunit(s, i + count))
        bits |= cast_number(UInt32, codeunit(s, i + count)) << (24 - 8 * count)
        count += 1
    end
    (cast_bits(Char, bits), i + count)
end

"`thisind(s, i)` is the index of the character that holds byte `i`."
function thisind(s::AbstractString, i::Integer)
    (i == 0 || i == ncodeunits(s) + 1) && return Int(i)
    start = Int(i)
    while is_continuation(codeunit(s, start)) && start > max(1, i - 3)
        start -= 1
    end
    (iterate(s, start)::Tuple)[2] > i ? start : Int(i)
end

"`nextind(s, i, n = 1)` is the index of the character `n` after the one at `i`."
function nextind(s::AbstractString, i::Integer)
    i == 0 ? 1 : i > ncodeunits(s) ? throw(BoundsError(s, (i,))) :
        (iterate(s, thisind(s, i))::Tuple)[2]
end
function nextind(s::AbstractString, i::Integer, count::Integer)
    step(at, _) = at > ncodeunits(s) ? at + 1 : nextind(s, at)
    foldl(step, 1:checked_count(count); init = Int(i))
end

"`prevind(s, i, n = 1)` is the index of the character `n` before the one at `i`."
prevind(s::AbstractString, i::Integer) = thisind(s, i - 1)
function prevind(s::AbstractString, i::Integer, count::Integer)
    foldl((at, _) -> at < 1 ? at - 1 : prevind(s, at), 1:checked_count(count); init = Int(i))
end

"`reverseind(s, i)` is the index in `s` of the character at index `i` of `reverse(s)`."
reverseind(s::AbstractString, i::Integer) = thisind(s, ncodeunits(s) - i + 1)

struct EachStringIndex{T<:AbstractString}
    s::T
end
iterate(each::EachStringIndex, i::Int = 1) =
    i > ncodeunits(each.s) ? nothing : (i, (iterate(each.s, i)::Tuple)[2])
length(each::EachStringIndex) = length(each.s)
last(each::EachStringIndex) = lastindex(each.s)
eltype(::Type{<:EachStringIndex}) = Int

function check_string_index(s, i)
    1 <= i <= ncodeunits(s) || throw(BoundsError(s, (i,)))
    thisind(s, i) == i || throw(StringIndexError(s, i))
end

length(s::AbstractString) = is_ascii_text(String(s))::Bool ? ncodeunits(s) : count(_ -> true, s)
length(s::AbstractString, start::Integer, stop::Integer) =
    count(i -> thisind(s, i) == i, start:stop)
isempty(s::AbstractString) = ncodeunits(s) == 0
eltype(::Type{<:AbstractString}) = Char
firstindex(::AbstractString) = 1
lastindex(s::AbstractString) = thisind(s, ncodeunits(s))
keys(s::AbstractString) = EachStringIndex(s)
checkbounds(::Type{Bool}, s::AbstractString, i) = checkindex(Bool, OneTo(ncodeunits(s)), i)
isascii(s::AbstractString) = is_ascii_text(String(s))::Bool
isvalid(s::AbstractString) = all(isvalid, s)
isvalid(::Type{String}, x::Union{AbstractString,AbstractVector{UInt8}}) = isvalid(String(x[:]))
isvalid(s::AbstractString, i::Integer) = 1 <= i <= ncodeunits(s) && thisind(s, i) == i

getindex(s::AbstractString, i::Integer) = (check_string_index(s, i); (iterate(s, Int(i))::Tuple)[1])
getindex(s::AbstractString, r::AbstractUnitRange) =
    s isa String ? String(SubString(s, r)) : SubString(s, r)
getindex(s::AbstractString, indices::AbstractVector) = join(s[i] for i in indices)
getindex(s::AbstractString, ::Colon) = s
get(s::AbstractString, i::Integer, default) = checkbounds(Bool, s, i) ? s[i] : default
first(s::AbstractString) = s[1]
first(s::AbstractString, count::Integer) =
    s[1:min(nextind(s, 0, min(count, ncodeunits(s))), lastindex(s))]
last(s::AbstractString, count::Integer) =
    s[max(prevind(s, ncodeunits(s) + 1, min(count, ncodeunits(s))), 1):end]
rest(s::AbstractString, i::Int = 1) = SubString(s, i)

cmp(a::AbstractString, b::AbstractString) = string_compare(String(a), String(b))::Int
==(a::AbstractString, b::AbstractString) = plain_text(a) === plain_text(b)
==(a::SubString, b::Union{String,SubString}) = has_same_bytes(a, b)
==(a::String, b::SubString) = has_same_bytes(a, b)
function has_same_bytes(a, b)
    ncodeunits(a) == ncodeunits(b) || return false
    for i in 1:ncodeunits(a)
        codeunit(a, i) == codeunit(b, i) || return false
    end
    true
end
isless(a::AbstractString, b::AbstractString) = cmp(a, b) < 0
isless(a::Symbol, b::Symbol) = isless(String(a), String(b))

const Textual = Union{AbstractString,AbstractChar}

*(a::Textual, b::Textual) = string_concat(plain_text(a), plain_text(b))::String
*(s::Textual) = string(s)
^(s::Textual, count::Integer) = repeat(s, count)
one(::Union{String,Type{String}}) = ""
typemin(::Union{String,Type{String}}) = ""
function repeat(s::Textual, count::Integer)
    count >= 0 || throw(ArgumentError(string("cannot repeat a string ", count, " times")))
    string_repeat(plain_text(s), Int(min(count, typemax(Int))))::String
end

reverse(s::AbstractString) = join(reverse(collect(s)))
filter(keep, s::AbstractString) = join(Filter(keep, s))
function map(f, s::AbstractString)
    checked(c) = c isa AbstractChar ? c :
        throw(ArgumentError("`map` over a string must give characters; `collect` the string first"))
    join(checked(f(c)) for c in s)
end
