# Strings and their parts. An index counts bytes, and is valid only at the start of a character.

export SubString, ncodeunits, codeunit, codeunits, nextind, prevind, thisind, escape_string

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
SubString(s::AbstractString, r::AbstractUnitRange) = SubString(s, first(r), last(r))
view(s::AbstractString, r::AbstractUnitRange) = SubString(s, r)

byte_span(s::String, start::Int, stop::Int) =
    SubString{String}(s, start - 1, max(0, stop - start + 1))
byte_span(s::SubString, start::Int, stop::Int) =
    byte_span(s.string, s.offset + start, s.offset + stop)

plain_text(s::SubString) = string_slice(s.string, s.offset + 1, s.offset + s.ncodeunits)::String
String(s::Union{AbstractString,Symbol}) = plain_text(s)
String(bytes::AbstractVector{UInt8}) = string_from_bytes(collect(bytes), 1, length(bytes))::String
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
function codeunit(s::AbstractString, i::Integer)
    s isa String && return string_byte(s, Int(i))
    1 <= i <= ncodeunits(s) ? string_byte(s.string, s.offset + Int(i)) : throw(BoundsError(s, (i,)))
end

"`codeunits(s)` is a vector of the bytes of a string."
codeunits(s::AbstractString) = (bytes = UInt8[]; bytes_append!(bytes, String(s)); bytes)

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

"`nextind(s, i)` is the index of the character after the one at `i`."
function nextind(s::AbstractString, i::Integer)
    i == 0 ? 1 : i > ncodeunits(s) ? throw(BoundsError(s, (i,))) :
        (iterate(s, thisind(s, i))::Tuple)[2]
end

"`prevind(s, i)` is the index of the character before the one at `i`."
prevind(s::AbstractString, i::Integer) = thisind(s, i - 1)

function check_string_index(s, i)
    1 <= i <= ncodeunits(s) || throw(BoundsError(s, (i,)))
    thisind(s, i) == i || throw(StringIndexError(s, i))
end

length(s::AbstractString) = is_ascii_text(String(s))::Bool ? ncodeunits(s) : count(_ -> true, s)
isempty(s::AbstractString) = ncodeunits(s) == 0
eltype(::Type{<:AbstractString}) = Char
firstindex(::AbstractString) = 1
lastindex(s::AbstractString) = thisind(s, ncodeunits(s))
keys(s::AbstractString) = filter(i -> thisind(s, i) == i, 1:ncodeunits(s))
isascii(s::AbstractString) = is_ascii_text(String(s))::Bool
isvalid(s::AbstractString) = all(isvalid, s)
isvalid(s::AbstractString, i::Integer) = 1 <= i <= ncodeunits(s) && thisind(s, i) == i

getindex(s::AbstractString, i::Integer) = (check_string_index(s, i); (iterate(s, Int(i))::Tuple)[1])
getindex(s::AbstractString, r::AbstractUnitRange) = oftype(s, SubString(s, r))
getindex(s::AbstractString, indices::AbstractVector) = join(s[i] for i in indices)
getindex(s::AbstractString, ::Colon) = s
first(s::AbstractString, count::Integer) = s[1:last(vcat(0, first(keys(s), count)))]
last(s::AbstractString, count::Integer) =
    s[first(vcat(last(keys(s), count), ncodeunits(s) + 1)):end]
rest(s::AbstractString, i::Int = 1) = SubString(s, i)

cmp(a::AbstractString, b::AbstractString) = string_compare(String(a), String(b))::Int
==(a::AbstractString, b::AbstractString) = plain_text(a) === plain_text(b)
isless(a::AbstractString, b::AbstractString) = cmp(a, b) < 0
isless(a::Symbol, b::Symbol) = isless(String(a), String(b))

const Textual = Union{AbstractString,AbstractChar}

*(a::Textual, b::Textual) = string_concat(plain_text(a), plain_text(b))::String
*(s::Textual) = string(s)
^(s::Textual, count::Integer) = repeat(s, count)
one(::Union{String,Type{String}}) = ""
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

function write_escaped(io, s::AbstractString, delimiter::Char)
    next = iterate(s)
    while next !== nothing
        c = next[1]
        next = iterate(s, next[2])
        write_text(io, escaped(c, delimiter, next === nothing ? ' ' : next[1]))
    end
end

"`escape_string(s)` writes backslashes, quotes and unprintable characters as escapes."
escape_string(s::AbstractString) =
    replace(text_written(write_escaped, nothing, s, '\\'), "\"" => "\\\"")

# The bytes of as many characters as fit in `width` columns, and the columns that they take.
function fitting_bytes(characters, width)
    bytes, taken = 0, 0
    for c in characters
        taken + textwidth(c) > width && break
        bytes, taken = bytes + ncodeunits(c), taken + textwidth(c)
    end
    (bytes, taken)
end

# The prompt leaves out the middle of a string that would fill seven lines, or one in an array.
function show(io::IO, ::PlainText, s::AbstractString)
    room = displaysize(io)[2] * (haskey(io, :typeinfo) ? 1 : 7)
    get(io, :limit, false) === true && fitting_bytes(s, room - 2)[1] < sizeof(s) || return show(io, s)
    room = max(room - textwidth("\"\" ⋯ $(sizeof(s)) bytes ⋯ \"\""), 1)
    tail, taken = fitting_bytes(reverse(last(s, 8room)), room ÷ 2)
    head, _ = fitting_bytes(s, room - taken)
    head + tail < sizeof(s) || return show(io, s)
    print(io, repr(byte_span(s, 1, head)), " ⋯ ", sizeof(s) - head - tail, " bytes ⋯ ",
          repr(byte_span(s, sizeof(s) - tail + 1, sizeof(s))))
end

function show(io::IO, s::AbstractString)
    write_text(io, "\"")
    write_escaped(io, s, '"')
    write_text(io, "\"")
end
