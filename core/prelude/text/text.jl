# Searching, cutting, joining and padding text. A pattern is a string, a character, a collection of
# characters, a function that tests one, or a regex.

export join, split, strip, lstrip, rstrip, chomp, chop, startswith, endswith, occursin, contains,
    lpad, rpad, uppercasefirst, lowercasefirst, titlecase, chopprefix, chopsuffix, eachsplit, rsplit,
    eachrsplit

const Needle = Union{Textual,AbstractPattern}
const Characters = Union{Tuple{Vararg{AbstractChar}},AbstractVector{<:AbstractChar},AbstractSet}

character_test(::AbstractString) =
    throw(ArgumentError("expected characters, as in ['a', 'b'], not a string; see `chopprefix`"))
character_test(pattern) =
    pattern isa Function ? pattern : pattern isa AbstractChar ? ==(pattern) : in(pattern)

# The bytes of the first match that starts at byte `from` or later, or `nothing`.
function next_match(pattern::Textual, s::String, from::Int)
    needle = plain_text(pattern)
    start = string_find(s, needle, from)::Int
    start == 0 ? nothing : start:start+sizeof(needle)-1
end
function next_match(pattern, s::String, from::Int)
    matches = character_test(pattern)
    while from <= sizeof(s)
        c, after = iterate(s, from)::Tuple
        matches(c) && return from:after-1
        from = after
    end
    nothing
end

function findnext(pattern::Needle, s::AbstractString, from::Integer)
    1 <= from <= sizeof(s) + 1 || throw(BoundsError(s, (from,)))
    found = next_match(pattern, String(s), Int(from))
    found === nothing ? nothing : pattern isa AbstractChar ? first(found) :
        first(found):thisind(s, last(found))
end
findfirst(pattern::Needle, s::AbstractString) = findnext(pattern, s, 1)
findlast(pattern::Textual, s::AbstractString) = findprev(pattern, s, lastindex(s))
function findprev(pattern::Textual, s::AbstractString, from::Integer)
    limit = nextind(s, min(from, sizeof(s))) - 1
    stop = findlast(i -> endswith(byte_span(s, 1, i), pattern), 0:limit)
    stop === nothing ? nothing : findnext(pattern, s, stop - sizeof(plain_text(pattern)))
end

function findall(pattern::Needle, s::AbstractString; overlap = false)
    found = pattern isa AbstractChar ? Int[] : UnitRange{Int}[]
    match = findfirst(pattern, s)
    while match !== nothing
        push!(found, match)
        first(match) > sizeof(s) && break
        passed = overlap || isempty(match) ? first(match) : last(match)
        match = findnext(pattern, s, nextind(s, passed))
    end
    found
end
count(pattern::Needle, s::AbstractString; overlap = false) = length(findall(pattern, s; overlap))

"`occursin(needle, s)` tells whether a string or a character is part of `s`."
occursin(needle::Textual, s::AbstractString) =
    string_find(plain_text(s), plain_text(needle), 1)::Int != 0
occursin(s) = Fix2(occursin, s)
"`contains(s, needle)` is `occursin(needle, s)`."
contains(s::AbstractString, needle) = occursin(needle, s)
contains(needle) = Fix2(contains, needle)
in(c::AbstractChar, s::AbstractString) = occursin(c, s)
in(::AbstractString, ::AbstractString) =
    error("use occursin(needle, s) to look for one string in another")

"`startswith(s, prefix)` tells whether `s` begins with a string or a character."
function startswith(s::AbstractString, prefix::Textual)
    count = sizeof(plain_text(prefix))
    count <= sizeof(s) && byte_span(s, 1, count) == plain_text(prefix)
end
startswith(s::AbstractString, characters::Characters) = !isempty(s) && first(s) in characters
startswith(prefix) = Fix2(startswith, prefix)
"`endswith(s, suffix)` tells whether `s` ends with a string or a character."
function endswith(s::AbstractString, suffix::Textual)
    count = sizeof(plain_text(suffix))
    count <= sizeof(s) && byte_span(s, sizeof(s) - count + 1, sizeof(s)) == plain_text(suffix)
end
endswith(s::AbstractString, characters::Characters) = !isempty(s) && last(s) in characters
endswith(suffix) = Fix2(endswith, suffix)

"`join([io,] items[, separator[, last]])` prints the items with a separator between them."
function join(io::IO, items, separator = "", last_separator = separator)
    next = iterate(items)
    is_first = true
    while next !== nothing
        item = next[1]
        next = iterate(items, next[2])
        is_first || print(io, next === nothing ? last_separator : separator)
        print(io, item)
        is_first = false
    end
end
join(items, separator = "", last_separator = separator) =
    text_written(join, nothing, items, separator, last_separator)

struct SplitIterator{S<:AbstractString,F}
    str::S
    splitter::F
    limit::Int
    keepempty::Bool
end
eltype(::Type{<:SplitIterator}) = SubString{String}
IteratorSize(::Type{<:SplitIterator}) = SizeUnknown()

# The state is where the next part starts, where to search from, and how many parts were given.
function iterate(parts::SplitIterator, (text, start, from, given) = (String(parts.str), 1, 1, 0))
    start > sizeof(text) + 1 && return nothing
    while parts.limit <= 0 || given < parts.limit - 1
        found = next_match(parts.splitter, text, from)
        (found === nothing || first(found) > sizeof(text)) && break
        part = byte_span(text, start, first(found) - 1)
        start = last(found) + 1
        from = isempty(found) ? nextind(text, first(found)) : start
        (!isempty(part) || parts.keepempty && !isempty(found)) &&
            return (part, (text, start, from, given + 1))
    end
    parts.keepempty || start <= sizeof(text) || return nothing
    (byte_span(text, start, sizeof(text)), (text, sizeof(text) + 2, from, given))
end

"`eachsplit(s[, pattern]; limit, keepempty)` iterates over what `split` gives."
eachsplit(s::AbstractString; limit = 0, keepempty = false) = eachsplit(s, isspace; limit, keepempty)
eachsplit(s::AbstractString, pattern; limit = 0, keepempty = true) =
    SplitIterator(s, pattern, Int(limit), keepempty)

"`split(s[, pattern]; limit, keepempty)` cuts `s` at each match, or at runs of white space."
split(s::AbstractString, pattern...; options...) = collect(eachsplit(s, pattern...; options...))

"`rsplit(s[, pattern]; limit, keepempty)` is `split`, working from the end."
function rsplit(s::AbstractString, pattern...; options...)
    any(p -> p isa AbstractPattern, pattern) && throw(MethodError(rsplit, (s, pattern...)))
    mirrored = map(p -> p isa AbstractString ? reverse(p) : p, pattern)
    SubString{String}[reverse(part) for part in reverse(split(reverse(s), mirrored...; options...))]
end

"`eachrsplit(s[, pattern]; limit, keepempty)` iterates over what `rsplit` gives, from the end."
eachrsplit(s::AbstractString, pattern...; options...) = Reverse(rsplit(s, pattern...; options...))

"""
`lstrip([test,] s)` is `s` without white space at its start. `lstrip(s, characters)` removes those.
"""
function lstrip(unwanted::Function, s::AbstractString)
    found = next_match(!unwanted, String(s), 1)
    byte_span(s, found === nothing ? sizeof(s) + 1 : first(found), sizeof(s))
end
lstrip(s::AbstractString, characters = isspace) = lstrip(character_test(characters), s)
"`rstrip([test,] s)` is `s` without white space at its end. `rstrip(s, characters)` removes those."
function rstrip(unwanted::Function, s::AbstractString)
    stop = lastindex(s)
    while stop > 0 && unwanted(s[stop])
        stop = prevind(s, stop)
    end
    SubString(s, 1, stop)
end
rstrip(s::AbstractString, characters = isspace) = rstrip(character_test(characters), s)
"`strip([test,] s)` is `s` without white space at either end. `strip(s, characters)` removes those."
strip(unwanted::Function, s::AbstractString) = lstrip(unwanted, rstrip(unwanted, s))
strip(s::AbstractString, characters = isspace) = strip(character_test(characters), s)
"`chomp(s)` is `s` without one line ending."
chomp(s::AbstractString) =
    byte_span(s, 1, sizeof(s) - (endswith(s, "\r\n") ? 2 : endswith(s, "\n") ? 1 : 0))
"`chop(s; head = 0, tail = 1)` is `s` without that many characters at each end."
chop(s::AbstractString; head = 0, tail = 1) =
    byte_span(s, sizeof(first(s, head)) + 1, sizeof(s) - sizeof(last(s, tail)))
"`chopprefix(s, prefix)` is `s` without that prefix, if it has it."
chopprefix(s::AbstractString, prefix::AbstractString) =
    byte_span(s, startswith(s, prefix) ? sizeof(prefix) + 1 : 1, sizeof(s))
"`chopsuffix(s, suffix)` is `s` without that suffix, if it has it."
chopsuffix(s::AbstractString, suffix::AbstractString) =
    byte_span(s, 1, sizeof(s) - (endswith(s, suffix) ? sizeof(suffix) : 0))

function padding(text, width, filler)
    missing_width = max(0, Int(width) - textwidth(text))
    unit = textwidth(filler)
    unit > 0 || missing_width == 0 || throw(ArgumentError("padding must have a width"))
    missing_width == 0 ? "" :
        repeat(filler, missing_width ÷ unit) * first(string(filler), missing_width % unit)
end

"`lpad(x, width, filler = ' ')` prints `x` and pads it on the left."
function lpad(x, width::Integer, filler::Textual = ' ')
    text = string(x)
    padding(text, width, filler) * text
end

"`rpad(x, width, filler = ' ')` prints `x` and pads it on the right."
function rpad(x, width::Integer, filler::Textual = ' ')
    text = string(x)
    text * padding(text, width, filler)
end

uppercase(s::AbstractString) = map(uppercase, s)
lowercase(s::AbstractString) = map(lowercase, s)
"`uppercasefirst(s)` is `s` with a capital first letter."
uppercasefirst(s::AbstractString) = titlecase(first(s, 1)) * chop(s; head = 1, tail = 0)
"`lowercasefirst(s)` is `s` with a small first letter."
lowercasefirst(s::AbstractString) = lowercase(first(s, 1)) * chop(s; head = 1, tail = 0)
"`titlecase(s)` is `s` with a capital at the start of each word, and small letters elsewhere."
function titlecase(s::AbstractString; wordsep = nothing, strict = true)
    ends_word(c) = wordsep === nothing ? !isletter(c) && !startswith(category(c), "M") : wordsep(c)
    join(i == 1 || ends_word(before) ? titlecase(c) : strict ? lowercase(c) : c
         for (i, (before, c)) in enumerate(zip(" " * s, s)))
end
