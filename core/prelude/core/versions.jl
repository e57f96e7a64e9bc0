# Version numbers, ordered as in Semantic Versioning.

export VersionNumber, VERSION, @v_str

const VersionLabels = Tuple{Vararg{Union{UInt64,String}}}

"`VersionNumber(major, minor, patch)` or `v\"1.2.3-beta\"` is a version, which `<` compares."
struct VersionNumber
    major::UInt32
    minor::UInt32
    patch::UInt32
    prerelease::VersionLabels # a lone "" comes before every other
    build::VersionLabels      # a lone "" comes after every other
    function VersionNumber(major::Integer, minor::Integer = 0, patch::Integer = 0,
                           prerelease::Tuple = (), build::Tuple = ())
        stored(label) = label isa Integer ? UInt64(label) : String(label)
        new(major, minor, patch, map(stored, prerelease), map(stored, build))
    end
end
VersionNumber(text::AbstractString) = parse(VersionNumber, text)
VersionNumber(parts::Tuple) = VersionNumber(parts...)
VersionNumber(v::VersionNumber) = v

"`v\"1.2.3\"` is that `VersionNumber`."
macro v_str(text)
    VersionNumber(text)
end

"The version of Julia whose language dotlens runs."
const VERSION = VersionNumber(1, 12, 5)

# Cut by hand, so that a test of VERSION does not load PCRE2.
function parsed(::Type{VersionNumber}, text::AbstractString, base)
    release, build... = split(chopprefix(strip(text), "v"), '+'; limit = 2)
    label_start = something(findfirst(c -> !isdigit(c) && c != '.', release), sizeof(release) + 1)
    numbers, suffix = split(byte_span(release, 1, label_start - 1), '.'), release[label_start:end]
    labels = (isempty(suffix) ? () : version_labels(chopprefix(suffix, "-")),
              isempty(build) ? () : version_labels(build[1]))
    length(numbers) <= 3 && !any(isempty, numbers) && !any(isnothing, labels) ||
        return ArgumentError(string(repr(text), " is not a version"))
    VersionNumber((parse(UInt32, get(numbers, i, "0")) for i in 1:3)..., labels...)
end

# `nothing` if they are not well formed.
function version_labels(text)
    isempty(text) && return ("",)
    labels = split(text, '.')
    is_allowed(c) = isascii(c) && (isletter(c) || isdigit(c) || c == '-')
    all(label -> !isempty(label) && all(is_allowed, label), labels) || return nothing
    Tuple(all(isdigit, label) ? parse(UInt64, label) : label for label in labels)
end

function version_text(v::VersionNumber)
    labelled(lead, labels) = isempty(labels) ? "" : lead * join(labels, '.')
    string(v.major, ".", v.minor, ".", v.patch, labelled("-", v.prerelease), labelled("+", v.build))
end
print(io::IO, v::VersionNumber) = print(io, version_text(v))
show(io::IO, v::VersionNumber) = print(io, "v\"", version_text(v), "\"")
broadcastable(v::VersionNumber) = Ref(v)

label_rank(label) = label == "" ? (0, 0, "") : label isa String ? (2, 0, label) : (1, label, "")
version_rank(v::VersionNumber) = (v.major, v.minor, v.patch, isempty(v.prerelease),
                                  map(label_rank, v.prerelease), v.build == ("",),
                                  map(label_rank, v.build))
isless(a::VersionNumber, b::VersionNumber) = isless(version_rank(a), version_rank(b))
