# Text in other spellings: with escapes, in hexadecimal, and as ASCII.

export unescape_string, bytes2hex, hex2bytes, ascii, @b_str

"""
`unescape_string(s, keep = ())` reads the escapes in a string, such as `\\n` and `\\u2208`. It leaves
those whose letter is in `keep`.
"""
unescape_string(s::AbstractString, keep = ()) = text_written(unescape_string, nothing, s, keep)
function unescape_string(io::IO, s::AbstractString, keep = ())
    characters = reverse!(collect(s))
    while !isempty(characters)
        c = pop!(characters)
        c != '\\' || isempty(characters) ? write(io, c) :
            characters[end] in keep ? write(io, c, pop!(characters)) :
            write(io, take_escape!(characters))
    end
end

# The character or byte that an escape stands for. Its letter is the last of `characters`.
function take_escape!(characters::Vector{Char})
    '0' <= characters[end] <= '7' && return escape_byte(take_digits!(characters, 8, 3))
    letter = pop!(characters)
    letter == 'x' && return escape_byte(take_digits!(characters, 16, 2))
    letter in "uU" && return Char(take_digits!(characters, 16, letter == 'u' ? 4 : 8))
    letter in NAMED_ESCAPES ? Char(6 + findfirst(letter, NAMED_ESCAPES)) : letter == 'e' ? '\e' :
        letter in "\\\"" ? letter : throw(ArgumentError(string("invalid escape \\", letter)))
end
escape_byte(code) = code < 256 ? UInt8(code) : throw(ArgumentError("an octal escape ends at \\377"))

function take_digits!(characters, base, most)
    code = taken = 0
    while taken < most && !isempty(characters) && digit_value(characters[end]) < base
        code, taken = code * base + digit_value(pop!(characters)), taken + 1
    end
    taken > 0 ? code : throw(ArgumentError("an escape lacks its digits"))
end

"`b\"text\"` is the bytes of a string, whose escapes are read."
macro b_str(text)
    codeunits(unescape_string(text))
end

"`bytes2hex([io,] bytes)` writes each byte as two hexadecimal digits."
bytes2hex(bytes) = text_written(bytes2hex, nothing, bytes)
function bytes2hex(io::IO, bytes)
    eltype(bytes) === UInt8 || throw(ArgumentError("`bytes2hex` needs items of type UInt8"))
    foreach(byte -> print(io, string(byte; base = 16, pad = 2)), bytes)
end

"`hex2bytes(text)` reads each two hexadecimal digits as a byte."
function hex2bytes(text)
    digits = map(c -> digit_value(Char(c)), collect(text))
    iseven(length(digits)) && all(<(16), digits) ||
        throw(ArgumentError("`hex2bytes` needs an even number of hexadecimal digits"))
    UInt8[16 * digits[i] + digits[i+1] for i in 1:2:length(digits)]
end

"`ascii(s)` is `String(s)`, and an error unless it is all ASCII."
ascii(s::AbstractString) =
    isascii(s) ? String(s) : throw(ArgumentError(string(repr(s), " is not ASCII")))
