# Reading numbers from text.

export parse, tryparse

function digit_value(c::Char, base = 36)
    isdigit(c) ? c - '0' : 'a' <= c <= 'z' ? c - 'a' + (base > 36 ? 36 : 10) :
        'A' <= c <= 'Z' ? c - 'A' + 10 : typemax(Int)
end

base_prefix(text) = findfirst(prefix -> startswith(text, prefix), ("0b", "0o", "0x"))

# Each method gives the number, or the exception that says why there is none.
function parsed(::Type{T}, s::AbstractString, base) where {T<:Union{Signed,Unsigned}}
    isconcretetype(T) || throw(MethodError(parse, (T, s)))
    text = strip(s)
    negative = T <: Signed && startswith(text, '-')
    (negative || startswith(text, '+')) && (text = lstrip(SubString(text, 2)))
    prefix = base === nothing ? base_prefix(text) : nothing
    prefix === nothing || (text = SubString(text, 3))
    radix = prefix === nothing ? Int(something(base, 10)) : (2, 8, 16)[prefix]
    2 <= radix <= 62 || throw(ArgumentError("a base must be from 2 to 62"))
    isempty(text) && return ArgumentError(string(repr(s), " has no digits"))
    limit = widen_small(unsigned(typemax(T))) + negative
    total = zero(limit)
    for c in text
        digit = digit_value(c, radix)
        digit < radix ||
            return ArgumentError(string(repr(c), " in ", repr(s), " is not a digit in base ",
                                        radix))
        total <= div(limit - digit, radix) ||
            return OverflowError(string(repr(s), " does not fit in ", T))
        total = total * radix + digit
    end
    (negative ? -total : total) % T
end

function parsed(::Type{Bool}, s::AbstractString, base)
    text = strip(s)
    text in ("true", "1") ? true : text in ("false", "0") ? false :
        ArgumentError(string(repr(s), " is not a Bool"))
end

function parsed(::Type{T}, s::AbstractString, base) where {T<:AbstractFloat}
    isconcretetype(T) && is_standard_float(T) || throw(MethodError(parse, (T, s)))
    number = float_parse(String(s), T !== Float64)
    number === nothing ? ArgumentError(string(repr(s), " is not a ", T)) : T(number::Float64)
end

function parsed(::Type{Complex{T}}, s::AbstractString, base) where {T}
    text = strip(s)
    unit = findfirst(suffix -> endswith(text, suffix), ("im", "i", "j"))
    body = unit === nothing ? text : chop(text; tail = unit == 1 ? 2 : 1)
    is_joint(i) = i > 1 && body[i] in "+-" &&
        !(T <: AbstractFloat && body[prevind(body, i)] in "eE")
    joint = unit === nothing ? nothing : findfirst(is_joint, collect(keys(body)))
    re, imaginary = unit === nothing ? (body, "0") : joint === nothing ? ("0", body) :
        (body[1:joint-1], body[joint] * lstrip(body[joint+1:end]))
    parts = (parsed(T, re, base), parsed(T, imaginary, base))
    any(x -> x isa Exception, parts) ? ArgumentError(string(repr(s), " is not a ", Complex{T})) :
        Complex{T}(parts...)
end

"`parse(T, text; base)` reads a number of type `T`. White space around it is ignored."
function parse(::Type{T}, text::Textual; base = nothing) where {T}
    result = parsed(T, string(text), text isa AbstractChar ? something(base, 10) : base)
    result isa Exception ? throw(result) : result::T
end

"`tryparse(T, text; base)` is `parse`, but gives `nothing` where that raises an error."
function tryparse(::Type{T}, text::AbstractString; base = nothing) where {T}
    result = parsed(T, text, base)
    result isa Exception ? nothing : result::T
end
