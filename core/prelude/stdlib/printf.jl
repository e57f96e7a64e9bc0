# `@printf` and `@sprintf`.

# One `%` of a format. A width or precision may be `ABSENT`, or `PASSED` among the values.
struct Conversion
    letter::Char
    width::Int
    precision::Int
    plus_sign::String
    is_left::Bool
    has_zeros::Bool
    is_alternate::Bool
    is_whole::Bool
end
const ABSENT = -1
const PASSED = -2

format_byte(format, i) = i <= string_length(format) ? Char(string_byte(format, i)) : '\0'

function skip_format_bytes(format, i, wanted)
    while format_byte(format, i) in wanted
        i += 1
    end
    i
end

function read_format_number(format, i)
    format_byte(format, i) == '*' && return (PASSED, i + 1)
    stop = skip_format_bytes(format, i, "0123456789")
    (stop == i ? ABSENT : parse(Int, string_slice(format, i, stop - 1)), stop)
end

# Reads what follows a `%`, and gives the position after it.
function read_conversion(format, start)
    i = skip_format_bytes(format, start, "-+ 0#")
    flags = string_slice(format, start, i - 1)
    width, i = read_format_number(format, i)
    precision = ABSENT
    if format_byte(format, i) == '.'
        precision, i = read_format_number(format, i + 1)
        precision === ABSENT && (precision = 0)
    end
    i = skip_format_bytes(format, i, "hlLjzt")
    letter = format_byte(format, i)
    letter in "diuxXoeEfFgGaAcs" ||
        throw(ArgumentError(string("invalid conversion in the format ", repr(format))))
    plus_sign = '+' in flags ? "+" : ' ' in flags ? " " : ""
    (Conversion(letter, width, precision, plus_sign, '-' in flags, '0' in flags, '#' in flags, letter in "diuxXo"), i + 1)
end

struct ParsedFormat
    source::String
    texts::Vector{String} # before each conversion, and after the last
    conversions::Vector{Conversion}
    value_count::Int
end

function read_format(format::String)
    texts, conversions = String[], Conversion[]
    text, value_count = "", 0
    i = start = 1
    while i <= string_length(format)
        if format_byte(format, i) != '%'
            i += 1
        elseif format_byte(format, i + 1) == '%'
            text = string_concat(text, string_slice(format, start, i))
            i = start = i + 2
        else
            push!(texts, string_concat(text, string_slice(format, start, i - 1)))
            conversion, i = read_conversion(format, i + 1)
            push!(conversions, conversion)
            value_count += 1 + (conversion.width === PASSED) + (conversion.precision === PASSED)
            text, start = "", i
        end
    end
    push!(texts, string_concat(text, string_slice(format, start, i - 1)))
    ParsedFormat(format, texts, conversions, value_count)
end

# A loop that writes a table uses the same few formats for every row.
const RECENT_FORMATS = ParsedFormat[]
const MOST_RECENT_FORMATS = 8
function parsed_format(format::String)
    for known in RECENT_FORMATS
        known.source === format && return known
    end
    parsed = read_format(format)
    length(RECENT_FORMATS) < MOST_RECENT_FORMATS || empty!(RECENT_FORMATS)
    push!(RECENT_FORMATS, parsed)
    parsed
end

# The prefix and the digits of a number's magnitude.
function format_magnitude(x, conversion::Conversion, precision::Int)
    letter, is_alternate = conversion.letter, conversion.is_alternate
    conversion.is_whole && !(x isa Union{Integer,AbstractFloat}) &&
        return format_magnitude(Integer(x), conversion, precision)
    if conversion.is_whole && x isa Integer
        base = letter == 'x' || letter == 'X' ? 16 : letter == 'o' ? 8 : 10
        digits = string(magnitude(x); base, pad = max(precision, 1))
        prefix = !is_alternate || base == 10 ? "" : base == 8 ? "0" : string("0", letter)
        return (prefix, letter == 'X' ? uppercase(digits) : digits)
    end
    value = abs(Float64(x))
    isfinite(value) || return ("", isnan(value) ? "NaN" : "Inf")
    conversion.is_whole && return ("", float_printf(value, Int('f'), 0, false)::String)
    places = precision != ABSENT ? precision : letter == 'a' || letter == 'A' ? -1 : 6
    ("", float_printf(value, Int(letter), places, is_alternate)::String)
end

function format_number(x, conversion::Conversion, zero_width::Int, precision::Int)
    x isa AbstractChar && return format_number(Int(x), conversion, zero_width, precision)
    prefix, digits = format_magnitude(x, conversion, precision)
    sign = signbit(x) && !isnan(x) ? "-" : conversion.plus_sign
    has_zeros = zero_width > 0 && isfinite(x) && (precision == ABSENT || !conversion.is_whole)
    string_concat(sign, prefix, has_zeros ? lpad(digits, zero_width - length(sign) - length(prefix), '0') : digits)::String
end

function format_text(x, conversion::Conversion, precision::Int)
    text = conversion.letter == 's' && conversion.is_alternate ? repr(x) :
        string(conversion.letter == 'c' && x isa Integer ? Char(x) : x)
    precision == ABSENT ? text : first(text, precision)
end

function format_value(x, conversion::Conversion, width::Int, precision::Int)
    is_left = conversion.is_left || width < 0
    text = conversion.letter == 's' || conversion.letter == 'c' ?
        String(call_opaquely(format_text, x, conversion, precision))::String :
        format_number(x, conversion, conversion.has_zeros && !is_left ? width : 0, precision)
    width == 0 ? text : is_left ? rpad(text, abs(width)) : lpad(text, width)
end

function format_values(format, values)
    parsed = parsed_format(format)
    parsed.value_count == length(values) ||
        throw(ArgumentError(string("the format takes ", parsed.value_count, " values, but got ", length(values))))
    text, used = parsed.texts[1], 0
    for k in 1:length(parsed.conversions)
        conversion = parsed.conversions[k]
        width = conversion.width === PASSED ? Int(values[used += 1])::Int : max(conversion.width, 0)
        precision = conversion.precision === PASSED ? Int(values[used += 1])::Int : conversion.precision
        part = format_value(values[used += 1], conversion, width, precision)::String
        text = string_concat(text, part, parsed.texts[k+1])::String
    end
    text
end

formatted(format::String, values...) = call_opaquely(format_values, format, values)::String
print_formatted(io::IO, format::String, values...) = print(io, formatted(format, values...))
print_formatted(format::String, values...) = print(formatted(format, values...))

# `Printf.format(Printf.Format(text), values...)`, for a format that is known only at run time.
struct Format
    text::String
end
format(f::Format, values...) = formatted(f.text, values...)
format(io::IO, f::Format, values...) = print_formatted(io, f.text, values...)
macro format_str(text)
    Format(text)
end
