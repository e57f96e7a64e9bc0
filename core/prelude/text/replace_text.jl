# Replacing parts of a string.

export SubstitutionString, @s_str

"""
`SubstitutionString(text)` or `s\"text\"` is a replacement in which `\\1` and `\\g<name>` stand for
the groups of a regex, and `\\0` for the whole match.
"""
struct SubstitutionString{T<:AbstractString} <: AbstractString
    string::T
end
plain_text(s::SubstitutionString) = String(s.string)
ncodeunits(s::SubstitutionString) = ncodeunits(s.string)
codeunit(s::SubstitutionString, i::Integer...) = codeunit(s.string, i...)
iterate(s::SubstitutionString, i::Int...) = iterate(s.string, i...)
show(io::IO, s::SubstitutionString) = print(io, "s\"", raw_literal(s.string), "\"")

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
    news = Any[found === nothing ? nothing : prepared(new)
               for (found, (_, new)) in zip(upcoming, changes)]
    copied, from = 0, 1
    for _ in 1:checked_count(count)
        all(isnothing, upcoming) && break
        k = argmin(k -> upcoming[k] === nothing ? typemax(Int) : first(upcoming[k]), keys(changes))
        found = upcoming[k]::UnitRange{Int}
        print(output, byte_span(text, copied + 1, first(found) - 1))
        is_empty_after_match = isempty(found) && 0 < copied == last(found)
        old = byte_span(text, first(found), last(found))
        is_empty_after_match || write_replacement(output, changes[k].first, news[k], old, from)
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
write_replacement(io, pattern, new, old, from) = print(io, new)
write_replacement(io, pattern, new::Function, old, from) =
    print(io, new(pattern isa Union{AbstractString,AbstractPattern} ? old : first(old)))

# A SubstitutionString once it has been read. Each part is text, or a group's number or name.
struct Substitution
    parts::Vector{Union{String,Int,Symbol}}
end

function write_replacement(io, pattern, new::Substitution, old, from)
    groups = pattern isa Regex ? match(pattern, old.string, from) : nothing
    for part in new.parts
        part isa String || part === 0 || groups !== nothing && haskey(groups, part) ||
            error("Bad replacement string: the pattern has no group ", part)
        print(io, part isa String ? part : part === 0 ? old : something(groups[part], ""))
    end
end

prepared(new) = new
function prepared(new::SubstitutionString)
    template, parts, at = unescape_string(new.string, "\\g0123456789"), [], 1
    while (slash = string_find(template, "\\", at)::Int) != 0
        push!(parts, string_slice(template, at, slash - 1))
        part, at = part_after_backslash(template, slash + 1)
        push!(parts, part)
    end
    Substitution(push!(parts, string_slice(template, at, sizeof(template))))
end

# Gives the index after it too.
function part_after_backslash(template::String, start::Int)
    rest = byte_span(template, start, sizeof(template))
    startswith(rest, '\\') && return ("\\", start + 1)
    digits = something(findfirst(!isdigit, rest), sizeof(rest) + 1) - 1
    digits > 0 && return (parse(Int, rest[1:digits]), start + digits)
    stop = startswith(rest, "g<") ? findfirst('>', rest) : nothing
    stop === nothing && error("Bad replacement string: ", template)
    name = byte_span(rest, 3, stop - 1)
    (something(tryparse(Int, name), Symbol(name)), start + stop)
end
