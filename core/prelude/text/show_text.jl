# Characters, strings and symbols as they are written in code.

export escape_string

const NAMED_ESCAPES = "abtnvfr" # for the code points from 7 on

# `c` as it is written between `delimiter`s. A hexadecimal escape must not swallow `following`.
function escaped(c::Char, delimiter::Char, following::Char)
    (c == '\\' || c == delimiter || (c == '$' && delimiter == '"')) && return string('\\', c)
    isprint(c) && return plain_text(c)
    is_well_formed(c) && !is_overlong(c) ||
        return join("\\x" * string(byte; base = 16, pad = 2) for byte in text_bytes(plain_text(c)))
    code = Int(c)
    7 <= code <= 13 && return string('\\', NAMED_ESCAPES[code-6])
    code == 27 && return "\\e"
    code == 0 && return '0' <= following <= '7' ? "\\x00" : "\\0"
    code < 0x80 && return "\\x" * string(code; base = 16, pad = 2)
    is_full = digit_value(following) < 16
    code <= 0xffff ? "\\u" * string(code; base = 16, pad = is_full ? 4 : 2) :
        "\\U" * string(code; base = 16, pad = is_full ? 8 : 4)
end

show(io::IO, c::Char) = print(io, "'", escaped(c, '\'', ' '), "'")

const CATEGORY_NAMES = (
    Lu = "Letter, uppercase", Ll = "Letter, lowercase", Lt = "Letter, titlecase",
    Lm = "Letter, modifier", Lo = "Letter, other", Mn = "Mark, nonspacing",
    Mc = "Mark, spacing combining", Me = "Mark, enclosing", Nd = "Number, decimal digit",
    Nl = "Number, letter", No = "Number, other", Pc = "Punctuation, connector",
    Pd = "Punctuation, dash", Ps = "Punctuation, open", Pe = "Punctuation, close",
    Pi = "Punctuation, initial quote", Pf = "Punctuation, final quote", Po = "Punctuation, other",
    Sm = "Symbol, math", Sc = "Symbol, currency", Sk = "Symbol, modifier", So = "Symbol, other",
    Zs = "Separator, space", Zl = "Separator, line", Zp = "Separator, paragraph",
    Cc = "Other, control", Cf = "Other, format", Cs = "Other, surrogate", Co = "Other, private use",
    Cn = "Other, not assigned", Ma = "Malformed, bad data",
    In = "Invalid, too high",
)

function show(io::IO, ::PlainText, c::Char)
    show(io, c)
    is_compact(io) && return
    code = is_well_formed(c) ? "Unicode U+" * uppercase(string(codepoint(c); base = 16, pad = 4)) :
        "Malformed UTF-8"
    print(io, ": ", isascii(c) ? "ASCII/" : "", code, " (category ", category(c), ": ",
          CATEGORY_NAMES[Symbol(category(c))], ")")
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
function escape_string(s::AbstractString, also = '"')
    replace(text_written(write_escaped, nothing, s, '\\'), in(also) => c -> string('\\', c))
end

function show(io::IO, s::AbstractString)
    write_text(io, "\"")
    write_escaped(io, s, '"')
    write_text(io, "\"")
end
summary(io::IO, s::AbstractString) =
    print(io, isempty(s) ? "empty" : string(ncodeunits(s), "-codeunit"), " ", typeof(s))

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
    get(io, :limit, false) === true && fitting_bytes(s, room - 2)[1] < sizeof(s) ||
        return show(io, s)
    room = max(room - textwidth("\"\" ⋯ $(sizeof(s)) bytes ⋯ \"\""), 1)
    tail, taken = fitting_bytes(reverse(last(s, 8room)), room ÷ 2)
    head, _ = fitting_bytes(s, room - taken)
    head + tail < sizeof(s) || return show(io, s)
    print(io, repr(byte_span(s, 1, head)), " ⋯ ", sizeof(s) - head - tail, " bytes ⋯ ",
          repr(byte_span(s, sizeof(s) - tail + 1, sizeof(s))))
end

is_identifier(text::String) = is_plain_name(text)::Bool && !(text in ("true", "false"))
