# Characters. A Char holds its UTF-8 bytes from the top of 32 bits down, so it can hold invalid
# ones.

export codepoint, isvalid, isascii, isdigit, isletter, isnumeric, isspace, ispunct, isuppercase,
    islowercase, isprint, iscntrl, isxdigit, uppercase, lowercase, textwidth

char_bits(c::Char) = cast_bits(UInt32, c)
ncodeunits(c::Char) = max(1, 4 - (trailing_zeros(char_bits(c)) >> 3))

function Char(number::Number)
    code = UInt32(number)
    code < 0x80 && return cast_bits(Char, code << 24)
    code < 0x00200000 || throw(CodePointError(code))
    spread =
        (code & 0x3f) | (code << 2 & 0x3f00) | (code << 4 & 0x003f0000) | (code << 6 & 0x3f000000)
    cast_bits(Char, code < 0x0800 ? spread << 16 | 0xc0800000 :
              code < 0x00010000 ? spread << 8 | 0xe0808000 : spread | 0xf0808080)
end
Char(c::Char) = c

is_well_formed(c::Char) =
    char_bits(c) < 0x80000000 || leading_ones(char_bits(c)) == ncodeunits(c) > 1

"`codepoint(c)` is the Unicode number of a character."
function codepoint(c::Char)
    bits = char_bits(c)
    bits < 0x80000000 && return bits >> 24
    is_well_formed(c) || throw(InvalidCharError(c))
    payload = (bits & (0xffffffff >> leading_ones(bits))) >> (32 - 8 * ncodeunits(c))
    (payload & 0x3f) | (payload >> 2 & 0x0fc0) | (payload >> 4 & 0x0003f000) |
        (payload >> 6 & 0x00fc0000)
end
(::Type{T})(c::Char) where {T<:Number} =
    T <: MachineReal || T === Integer || isprimitivetype(T) ? T(codepoint(c)) :
        throw(MethodError(T, (c,)))
float(c::Char) = Float64(c)
rem(c::Char, ::Type{T}) where {T<:BitInteger} = codepoint(c) % T

==(a::Char, b::Char) = eq_int(char_bits(a), char_bits(b))
isless(a::Char, b::Char) = lt_int(char_bits(a), char_bits(b))
+(c::Char, n::Integer) = Char(Int(c) + n)
+(n::Integer, c::Char) = c + n
-(c::Char, n::Integer) = Char(Int(c) - n)
-(a::Char, b::Char) = Int(a) - Int(b)
typemin(::Type{Char}) = '\0'
typemax(::Type{Char}) = cast_bits(Char, 0xffffffff)
length(::Char) = 1
firstindex(::Char) = 1
lastindex(::Char) = 1
getindex(c::Char, i::Integer) = isone(i) ? c : throw(BoundsError(c, (i,)))
size(::Char) = ()
ndims(::Char) = 0
getindex(c::Char) = c
eltype(::Type{Char}) = Char

function plain_text(c::Char)
    bytes = new_array(UInt8, (4,))
    for i in 1:4
        bytes[i] = (char_bits(c) >> (32 - 8 * i)) % UInt8
    end
    string_from_bytes(bytes, 1, ncodeunits(c))::String
end

# Unicode's two-letter general category.
function category(c::Char)
    !is_well_formed(c) ? "Ma" : codepoint(c) > 0x10ffff ? "In" : unicode_category(Int(c))::String
end
is_overlong(c::Char) = is_well_formed(c) && Char(codepoint(c)) != c

"`isvalid(c)` tells whether a character, or all of a string, is valid Unicode."
function isvalid(c::Char)
    is_well_formed(c) && codepoint(c) <= 0x0010ffff && category(c) != "Cs" && !is_overlong(c)
end
isvalid(::Type{Char}, code::Integer) = 0 <= code <= 0x10ffff && !(0xd800 <= code <= 0xdfff)

"`isascii(c)` tells whether a character, or all of a string, is ASCII."
isascii(c::Char) = char_bits(c) < 0x80000000
"`isdigit(c)` tells whether `c` is one of 0 to 9."
isdigit(c::Char) = ('0' <= c) & (c <= '9')
"`isletter(c)` tells whether `c` is a letter of any script."
isletter(c::Char) = startswith(category(c), "L")
"`isnumeric(c)` tells whether `c` is a numeral of any script."
isnumeric(c::Char) = startswith(category(c), "N")
"`ispunct(c)` tells whether `c` is punctuation."
ispunct(c::Char) = startswith(category(c), "P")
"`isspace(c)` tells whether `c` is white space."
isspace(c::Char) =
    c == ' ' || '\t' <= c <= '\r' || !isascii(c) && (c == '\u85' || category(c) == "Zs")

# Unicode's properties Other_Uppercase and Other_Lowercase: what has a case but is no plain letter.
const OTHER_UPPERCASE = [0x2160:0x216f, 0x24b6:0x24cf, 0x1f130:0x1f149, 0x1f150:0x1f169,
    0x1f170:0x1f189]
const OTHER_LOWERCASE = [0xaa:0xaa, 0xba:0xba, 0x2b0:0x2b8, 0x2c0:0x2c1, 0x2e0:0x2e4, 0x345:0x345,
    0x37a:0x37a, 0x10fc:0x10fc, 0x1d2c:0x1d6a, 0x1d78:0x1d78, 0x1d9b:0x1dbf, 0x2071:0x2071,
    0x207f:0x207f, 0x2090:0x209c, 0x2170:0x217f, 0x24d0:0x24e9, 0x2c7c:0x2c7d, 0xa69c:0xa69d,
    0xa770:0xa770, 0xa7f1:0xa7f4, 0xa7f8:0xa7f9, 0xab5c:0xab5f, 0xab69:0xab69, 0x10780:0x10780,
    0x10783:0x10785, 0x10787:0x107b0, 0x107b2:0x107ba, 0x1e030:0x1e06d]
has_case(c::Char, letters::String, others) =
    category(c) == letters || is_well_formed(c) && any(codes -> codepoint(c) in codes, others)

"`isuppercase(c)` tells whether `c` is a capital letter."
isuppercase(c::Char) = isascii(c) ? 'A' <= c <= 'Z' : has_case(c, "Lu", OTHER_UPPERCASE)
"`islowercase(c)` tells whether `c` is a small letter."
islowercase(c::Char) = isascii(c) ? 'a' <= c <= 'z' : has_case(c, "Ll", OTHER_LOWERCASE)
"`iscntrl(c)` tells whether `c` is a control character."
iscntrl(c::Char) = category(c) == "Cc"
"`isxdigit(c)` tells whether `c` is a hexadecimal digit."
isxdigit(c::Char) = digit_value(c) < 16
"`isprint(c)` tells whether `c` leaves a mark or a space."
function isprint(c::Char)
    isascii(c) ? ' ' <= c <= '~' :
        !(category(c) in ("Cc", "Cf", "Cs", "Co", "Cn", "Zl", "Zp", "Ma", "In") || is_overlong(c))
end

"`uppercase(x)` is a character or a string in capitals."
uppercase(c::Char) = Char(unicode_upper(Int(c))::Int)
"`lowercase(x)` is a character or a string in small letters."
lowercase(c::Char) = Char(unicode_lower(Int(c))::Int)
titlecase(c::Char) = Char(unicode_title(Int(c))::Int)
"`textwidth(x)` counts the columns that a character or a string takes on a terminal."
textwidth(x::Union{Char,AbstractString}) = string_width(plain_text(x))::Int
