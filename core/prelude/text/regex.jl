# Regular expressions, which PCRE2 compiles and runs.

export AbstractPattern, AbstractMatch, Regex, RegexMatch, match, eachmatch, @r_str

# From pcre2.h. Without the flag `a`, text is Unicode, and stray bytes match nothing.
const REGEX_FLAGS = (i = 0x00000008, m = 0x00000400, s = 0x00000020, x = 0x00000080)
const REGEX_UNICODE = 0x040a0000      # MATCH_INVALID_UTF, UTF and UCP
const REGEX_ESCAPES = 0x00000002      # ALT_BSUX, for \u and \x
const AT_START = 0x80000000           # ANCHORED
const AT_END = 0x20000000             # ENDANCHORED
const NOT_EMPTY_AT_START = 0x00000008

"The supertype of `Regex`."
abstract type AbstractPattern end
"The supertype of `RegexMatch`."
abstract type AbstractMatch end

"""
`Regex(pattern[, flags])` or `r\"pattern\"flags` is a regular expression in PCRE2's syntax. The flags
are `i` (ignore case), `m` (`^` and `\$` match at each line), `s` (`.` matches a line ending), `x`
(ignore spaces) and `a` (bytes, not Unicode).
"""
mutable struct Regex <: AbstractPattern
    pattern::String
    flags::String # in the order in which they are shown
    code::Any
    function Regex(pattern::AbstractString, flags::AbstractString = "")
        all(in("imsxa"), flags) ||
            throw(ArgumentError(string("a regex has the flags i, m, s, x and a, not ", repr(flags))))
        options = REGEX_ESCAPES | ('a' in flags ? zero(UInt32) : REGEX_UNICODE)
        for flag in flags
            options |= get(REGEX_FLAGS, Symbol(flag), zero(UInt32))
        end
        new(pattern, filter(in(flags), "imsxa"), regex_compile(String(pattern), Int(options)))
    end
end

"`r\"pattern\"flags` is `Regex(pattern, flags)`, made once. Backslashes stand for themselves."
macro r_str(pattern, flags = "")
    Regex(pattern, flags)
end

show(io::IO, r::Regex) = print(io, "r\"", raw_literal(r.pattern), "\"", r.flags)
==(a::Regex, b::Regex) = a.pattern == b.pattern && a.flags == b.flags
broadcastable(r::Regex) = Ref(r)
hash(r::Regex, seed::UInt) = hash(r.pattern, hash(r.flags, seed))

# Text as it is written in a string macro, where backslashes count only before a quote or the end.
raw_literal(text) = replace(text, Regex("\\\\*\"|\\\\+\\z") => escape_string)

^(r::Regex, count::Integer) = Regex(string("(?:", r.pattern, "){", count, "}"), r.flags)
*(r::Regex) = r
*(a::Regex, b::Union{Regex,Textual}) = joined_regex(a, b)
*(a::Textual, b::Regex) = joined_regex(a, b)

function joined_regex(parts...)
    regexes = filter(part -> part isa Regex, parts)
    allequal('a' in r.flags for r in regexes) ||
        throw(ArgumentError("cannot join regexes of which only some have the flag `a`"))
    shared = filter(flag -> all(r -> flag in r.flags, regexes), "imsxa")
    enclosed(r::Regex) = string("(?", filter(!in(shared), r.flags), ":", r.pattern, ")")
    enclosed(text) = string("\\Q", replace(string(text), "\\E" => "\\\\E\\QE"), "\\E")
    Regex(join(map(enclosed, parts)), shared)
end

# The bytes before and up to the end of the match, and then of each group. `nothing` if none starts
# at index `from` or later.
function match_offsets(r::Regex, s::AbstractString, from::Integer, options = 0)
    whole = byte_span(s, 1, sizeof(s))
    regex_match(r.code, whole.string, whole.offset, sizeof(s), Int(from) - 1,
                Int(options))::Union{Nothing,Vector{Int}}
end
function next_match(r::Regex, s::String, from::Int)
    offsets = match_offsets(r, s, from)
    offsets === nothing ? nothing : offsets[1]+1:offsets[2]
end

occursin(r::Regex, s::AbstractString; offset = 0) = match_offsets(r, s, offset + 1) !== nothing
startswith(s::AbstractString, r::Regex) = match_offsets(r, s, 1, AT_START) !== nothing
endswith(s::AbstractString, r::Regex) = match_offsets(r, s, 1, AT_END) !== nothing
function chopprefix(s::AbstractString, r::Regex)
    offsets = match_offsets(r, s, 1, AT_START)
    byte_span(s, offsets === nothing ? 1 : offsets[2] + 1, sizeof(s))
end
function chopsuffix(s::AbstractString, r::Regex)
    offsets = match_offsets(r, s, 1, AT_END)
    byte_span(s, 1, offsets === nothing ? sizeof(s) : offsets[1])
end

"""
What `match` gives. `m.match` is the text and `m.offset` its index. `m[1]` and `m[:name]` are groups,
or `nothing` for one that took no part; `m.captures` holds them all.
"""
struct RegexMatch{S<:AbstractString} <: AbstractMatch
    match::SubString{S}
    captures::Vector{Union{Nothing,SubString{S}}}
    offset::Int
    offsets::Vector{Int}
    regex::Regex
end

"`match(regex, s, from = 1)` is the first `RegexMatch` in a string, or `nothing`."
match(r::Regex, s::AbstractString, from::Integer = 1) = match_with(r, s, from, 0)
function match_with(r::Regex, s::AbstractString, from::Integer, options)
    offsets = match_offsets(r, s, from, options)
    offsets === nothing && return nothing
    part(i) = offsets[i] < 0 ? nothing : byte_span(s, offsets[i] + 1, offsets[i+1])
    groups = 3:2:length(offsets)
    RegexMatch{String}(part(1), Union{Nothing,SubString{String}}[part(i) for i in groups],
                       offsets[1] + 1, Int[offsets[i] + 1 for i in groups], r)
end

group_names(r::Regex) = regex_group_names(r.code)::Vector{String}
group_number(r::Regex, name) =
    String(name) == "" ? nothing : findfirst(==(String(name)), group_names(r))

getindex(m::RegexMatch, number::Integer) = m.captures[number]
function getindex(m::RegexMatch, name::Union{AbstractString,Symbol})
    haskey(m, name) || error("no capture group named ", name, " found in regex")
    m[group_number(m.regex, name)]
end
haskey(m::RegexMatch, number::Integer) = number in eachindex(m.captures)
haskey(m::RegexMatch, name::Union{AbstractString,Symbol}) = group_number(m.regex, name) !== nothing
keys(m::RegexMatch) = [isempty(name) ? i : name for (i, name) in enumerate(group_names(m.regex))]
iterate(m::RegexMatch, state...) = iterate(m.captures, state...)
length(m::RegexMatch) = length(m.captures)
eltype(m::RegexMatch) = eltype(m.captures)
Dict(m::RegexMatch) = Dict(zip(keys(m), m.captures))
NamedTuple(m::RegexMatch) = NamedTuple{Tuple(Symbol.(keys(m)))}(Tuple(m.captures))

function show(io::IO, m::RegexMatch)
    groups = (string(", ", key, "=", repr(group)) for (key, group) in zip(keys(m), m.captures))
    print(io, "RegexMatch(", repr(m.match), groups..., ")")
end

struct RegexMatchIterator{S<:AbstractString}
    regex::Regex
    string::S
    overlap::Bool
end
eltype(::Type{<:RegexMatchIterator}) = RegexMatch
IteratorSize(::Type{<:RegexMatchIterator}) = SizeUnknown()

# An empty match must not be found again at the same place.
function iterate(each::RegexMatchIterator, (from, options) = (1, zero(UInt32)))
    m = match_with(each.regex, each.string, from, options)
    m === nothing && return nothing
    isempty(m.match) && return (m, (m.offset, NOT_EMPTY_AT_START))
    (m, (each.overlap ? nextind(each.string, m.offset) : m.offset + sizeof(m.match), zero(UInt32)))
end

"`eachmatch(regex, s; overlap)` iterates over the matches in a string."
eachmatch(r::Regex, s::AbstractString; overlap = false) = RegexMatchIterator(r, String(s), overlap)
