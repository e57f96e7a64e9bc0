# `@printf` and `@sprintf`.

# One `%` of a format. A width or precision is `nothing` if it is absent, and `:*` if it is passed.
struct Conversion
    flags::String
    width::Union{Nothing,Int,Symbol}
    precision::Union{Nothing,Int,Symbol}
    letter::Char
end

format_byte(format, i) = i <= string_length(format) ? Char(string_byte(format, i)) : '\0'

function skip_format_bytes(format, i, wanted)
    while format_byte(format, i) in wanted
        i += 1
    end
    i
end

function read_format_number(format, i)
    format_byte(format, i) == '*' && return (:*, i + 1)
    stop = skip_format_bytes(format, i, "0123456789")
    (stop == i ? nothing : parse(Int, string_slice(format, i, stop - 1)), stop)
end

# Reads what follows a `%`, and gives the position after it.
function read_conversion(format, start)
    i = skip_format_bytes(format, start, "-+ 0#")
    flags = string_slice(format, start, i - 1)
    width, i = read_format_number(format, i)
    precision = nothing
    if format_byte(format, i) == '.'
        precision, i = read_format_number(format, i + 1)
        precision === nothing && (precision = 0)
    end
    i = skip_format_bytes(format, i, "hlLjzt")
    letter = format_byte(format, i)
    letter in "diuxXoeEfFgGaAcs" ||
        throw(ArgumentError(string("invalid conversion in the format ", repr(format))))
    (Conversion(flags, width, precision, letter), i + 1)
end

# The format's strings and conversions, in order.
function read_format(format::String)
    parts = Any[]
    i = start = 1
    while i <= string_length(format)
        if format_byte(format, i) != '%'
            i += 1
            continue
        end
        push!(parts, string_slice(format, start, i - 1))
        part, i = format_byte(format, i + 1) == '%' ? ("%", i + 2) : read_conversion(format, i + 1)
        push!(parts, part)
        start = i
    end
    push!(parts, string_slice(format, start, i - 1))
end

# The prefix and the digits of a number's magnitude.
function format_magnitude(x, letter, precision, is_alternate)
    is_whole = letter in "diuxXo"
    is_whole && !(x isa Union{Integer,AbstractFloat}) && (x = Integer(x))
    if is_whole && x isa Integer
        base = letter in "xX" ? 16 : letter == 'o' ? 8 : 10
        digits = string(magnitude(x); base, pad = max(something(precision, 1), 1))
        prefix = !is_alternate || base == 10 ? "" : base == 8 ? "0" : string("0", letter)
        return (prefix, letter == 'X' ? uppercase(digits) : digits)
    end
    value = abs(Float64(x))
    isfinite(value) || return ("", string(value))
    is_whole && return ("", float_printf(value, Int('f'), 0, false))
    ("", float_printf(value, Int(letter), something(precision, letter in "aA" ? -1 : 6), is_alternate))
end

function format_value(x, flags, width, precision, letter)
    is_left = '-' in flags || width < 0
    width = abs(width)
    if letter == 's' || letter == 'c'
        text = letter == 's' && '#' in flags ? repr(x) :
            string(letter == 'c' && x isa Integer ? Char(x) : x)
        precision === nothing || (text = first(text, precision))
    else
        x isa AbstractChar && (x = Int(x))
        prefix, digits = format_magnitude(x, letter, precision, '#' in flags)
        sign = signbit(x) && !isnan(x) ? "-" : '+' in flags ? "+" : ' ' in flags ? " " : ""
        if '0' in flags && !is_left && isfinite(x) && (precision === nothing || !(letter in "diuxXo"))
            digits = lpad(digits, width - length(sign) - length(prefix), '0')
        end
        text = string(sign, prefix, digits)
    end
    is_left ? rpad(text, width) : lpad(text, width)
end

function format_values(format, values)
    parts = read_format(format)
    wanted = 0
    for part in parts
        part isa Conversion && (wanted += 1 + (part.width === :*) + (part.precision === :*))
    end
    wanted == length(values) ||
        throw(ArgumentError(string("the format takes ", wanted, " values, but got ", length(values))))
    text = ""
    used = 0
    for part in parts
        if part isa Conversion
            width = part.width === :* ? values[used += 1] : something(part.width, 0)
            precision = part.precision === :* ? values[used += 1] : part.precision
            part = format_value(values[used += 1], part.flags, width, precision, part.letter)
        end
        text = string_concat(text, part)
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
