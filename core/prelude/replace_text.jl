# Replacing parts of a string.

export SubstitutionString, @s_str

"""
`SubstitutionString(text)` or `s\"text\"` is a replacement in which `\\1` and `\\g<name>` stand for the
groups of a regex, and `\\0` for the whole match.
"""
struct SubstitutionString{T<:AbstractString} <: AbstractString
    string::T
end
plain_text(s::SubstitutionString) = String(s.string)
ncodeunits(s::SubstitutionString) = ncodeunits(s.string)
codeunit(s::SubstitutionString, i::Integer...) = codeunit(s.string, i...)
iterate(s::SubstitutionString, i::Int...) = iterate(s.string, i...)

"`s\"text\"` is `SubstitutionString(text)`."
macro s_str(text)
    SubstitutionString(text)
end

replace(io::IO, s::AbstractString, changes::Pair...; options...) =
    (print(io, replace(s, changes...; options...)); io)
function replace(s::AbstractString, changes::Pair...; count = typemax(Int))
    text = String(s)
    output = IOBuffer()
    # A match stays valid until it is passed, so no pattern is sought twice over one stretch.
    upcoming = Union{Nothing,UnitRange{Int}}[next_match(old, text, 1) for (old, _) in changes]
    copied, from = 0, 1
    for _ in 1:checked_count(count)
        all(isnothing, upcoming) && break
        k = argmin(k -> upcoming[k] === nothing ? typemax(Int) : first(upcoming[k]), keys(changes))
        found = upcoming[k]::UnitRange{Int}
        print(output, byte_span(text, copied + 1, first(found) - 1))
        is_empty_after_match = isempty(found) && 0 < copied == last(found)
        is_empty_after_match ||
            print(output, replacement(changes[k]..., byte_span(text, first(found), last(found)), from))
        copied = last(found)
        first(found) > sizeof(text) && break
        from = isempty(found) ? nextind(text, first(found)) : copied + 1
        for (i, match) in enumerate(upcoming)
            match === nothing || first(match) >= from ||
                (upcoming[i] = next_match(changes[i].first, text, from))
        end
    end
    print(output, byte_span(text, copied + 1, sizeof(text)))
    contents(output)
end

# `old` is the first match of `pattern` at index `from` or later of the whole text.
replacement(pattern, new, old, from) = new
replacement(pattern, new::Function, old, from) =
    new(pattern isa Union{AbstractString,AbstractPattern} ? old : first(old))
function replacement(pattern, new::SubstitutionString, old, from)
    groups = pattern isa Regex ? match(pattern, old.string, from) : ()
    template, output, at = unescape_string(new.string, "\\g0123456789"), IOBuffer(), 1
    while (slash = string_find(template, "\\", at)::Int) != 0
        print(output, byte_span(template, at, slash - 1))
        name, at = group_reference(template, slash + 1)
        print(output, name === nothing ? "\\" : group_text(groups, name, old))
    end
    print(output, byte_span(template, at, sizeof(template)))
    contents(output)
end

# What follows a backslash: a group's number or name, or `nothing` for a backslash. Then the next index.
function group_reference(template::String, start::Int)
    rest = byte_span(template, start, sizeof(template))
    startswith(rest, '\\') && return (nothing, start + 1)
    digits = something(findfirst(!isdigit, rest), sizeof(rest) + 1) - 1
    digits > 0 && return (rest[1:digits], start + digits)
    stop = startswith(rest, "g<") ? findfirst('>', rest) : nothing
    stop === nothing && error("Bad replacement string: ", template)
    (byte_span(rest, 3, stop - 1), start + stop)
end

function group_text(groups, name, whole)
    key = something(tryparse(Int, name), name)
    key == 0 && return whole
    groups isa RegexMatch && haskey(groups, key) ||
        error("Bad replacement string: the pattern has no group ", name)
    something(groups[key], "")
end
