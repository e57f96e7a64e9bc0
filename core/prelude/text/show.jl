# `show`: values written as code. Two settings of the stream shorten it. `:compact` asks for six
# digits and fewer spaces, and `:typeinfo` is the type that the surrounding text has already named.

export show, summary, bitstring

is_compact(io) = setting(io, :compact, false)::Bool
is_limited(io) = setting(io, :limit, false)::Bool
known_type(io) = setting(io, :typeinfo, Any)
function is_known(io, T)
    known = known_type(io)
    known === T || known isa Union && without_absent(known) === T
end

"`show([io,] x)` writes `x` as code. Add a method to it to choose how your own type is shown."
show(x) = (call_opaquely(show, stdout, x); nothing)
show(io::IO, ::PlainText, x) = show(io, x)
show(io::IO, mime::AbstractString, x) = show(io, MIME(mime), x)

show(io::IO, x) = show_default(io, x)

function show_default(io::IO, x)
    write_text(io, string_concat(type_text(typeof(x)), "("))
    show_guarded(io, x) do inner
        for i in 1:nfields(x)
            i > 1 && write_text(io, ", ")
            isdefined(x, i) ? show(with_setting(inner, :typeinfo, Any), getfield(x, i)) :
                write_text(io, "#undef")
        end
    end
    write_text(io, ")")
end

# Calls `write_parts` with a stream that remembers `x`, unless `x` is among its own parts.
function show_guarded(write_parts, io, x)
    isbits(x) && return write_parts(io)
    entry, depth = settings_of(io), 0
    while entry !== nothing
        if entry.key === :shown
            depth += 1
            entry.value === x && return print(io, "#= circular reference @-", depth, " =#")
        end
        entry = entry.older
    end
    write_parts(with_setting(io, :shown, x))
end

function integer_digits(n::BitInteger, base::Int, width::Int)
    digits = unsigned_text(cast_number(UInt64, magnitude(n)), base, width)::String
    signbit(n) ? string_concat("-", digits)::String : digits
end

function float_digits(x::IEEEFloat, compact::Bool, marker::String)
    isfinite(x) || return isnan(x) ? "NaN" : signbit(x) ? "-Inf" : "Inf"
    float_text(cast_number(Float64, x), x isa Float32, compact, marker)::String
end

# What `show` writes for the numbers that fill most arrays.
number_text(io, x::Signed) = integer_digits(x, 10, 1)
number_text(io, x::Unsigned) = string_concat("0x", integer_digits(x, 16, 2 * sizeof(x)))::String
number_text(io, x::Bool) = is_known(io, Bool) ? (x ? "1" : "0") : plain_text(x)
number_text(io, x::Float64) = float_digits(x, is_compact(io), "e")
function number_text(io, x::Float32)
    text = float_digits(x, is_compact(io), "f")
    is_compact(io) || is_known(io, Float32) ? text : !isfinite(x) ? text * "32" :
        occursin("f", text) ? text : text * "f0"
end
show(io::IO, x::MachineReal) = write_text(io, number_text(io, x))

"`bitstring(x)` is the bits of a number or a character, the highest first, or of a `BitArray`."
bitstring(B::BitArray) = join((join(Int.(byte)) for byte in partition(B, 8)), " ")
function bitstring(x::Union{MachineReal,Char})
    integer_digits(x isa Bool ? UInt8(x) : cast_bits(integer_type(sizeof(x), false), x), 2,
                   8 * sizeof(x))
end

show(io::IO, ::Nothing) = write_text(io, "nothing")
show(io::IO, ::Missing) = write_text(io, "missing")
show(io::IO, m::Module) = join(io, fullname(m), '.')
show(io::IO, T::Type) = write_text(io, type_text(T))
show(io::IO, ::Irrational{Name}) where {Name} = print(io, Name)
show(io::IO, x::Some) =
    known_type(io) === typeof(x) ? show(io, x.value) : print(io, "Some(", repr(x.value), ")")
show(io::IO, index::CartesianIndex) = print(io, "CartesianIndex", index.I)

show(io::IO, ::PlainText, mime::MIME) = print(io, "MIME type ", mime)
function show(io::IO, ::PlainText, ::UndefInitializer)
    print(io, "UndefInitializer()",
          is_compact(io) ? "" : ": array initializer with undefined values")
end
function show(io::IO, ::PlainText, T::Type)
    startswith(type_text(T), "typeof(") && !is_compact(io) && !haskey(io, :typeinfo) &&
        return print(io, T, " (singleton type of function ", nameof(new_struct(T)),
                     ", subtype of Function)")
    text, unaliased = type_text(T), type_text_unaliased(T)
    is_compact(io) || haskey(io, :typeinfo) || type_head(text) == type_head(unaliased) ? print(io, text) :
        print(io, text, " (alias for ", unaliased, ")")
end
type_head(text::String) = first(eachsplit(text, '{'))
function show(io::IO, ::PlainText, x::Irrational)
    is_compact(io) ? show(io, x) : print(io, x, " = ", first(string(Float64(x)), 15), "...")
end

# The stream for item `i` of a value whose type may be known.
function item_context(io, x, i)
    known = known_type(io)
    names_fields =
        known === typeof(x) || x isa known && known <: Union{Tuple,Pair} && !(known isa Union)
    with_setting(io, :typeinfo, names_fields ? fieldtype(known, i) : Any)
end

function show(io::IO, t::Tuple)
    write_text(io, "(")
    for i in 1:nfields(t)
        i > 1 && write_text(io, ", ")
        show(item_context(io, t, i), getfield(t, i))
    end
    write_text(io, nfields(t) == 1 ? ",)" : ")")
end

function show(io::IO, nt::NamedTuple)
    isempty(nt) && return write_text(io, "NamedTuple()")
    is_exact(nt) || return print(io, typeof(nt), "(", values(nt), ")")
    for i in 1:nfields(nt)
        print(io, i == 1 ? "(" : ", ", name_text(keys(nt)[i]), " = ")
        show(item_context(io, nt, i), getfield(nt, i))
    end
    write_text(io, nfields(nt) == 1 ? ",)" : ")")
end

name_text(name) = is_identifier(String(name)) ? name : string("var", repr(String(name)))

function show(io::IO, p::Pair)
    if known_type(io) !== typeof(p) && typeof(p) !== typeof(p.first => p.second)
        return print(io, typeof(p), "(", repr(p.first), ", ", repr(p.second), ")")
    end
    print(io, pair_side(io, p, 1), is_compact(io) ? "=>" : " => ", pair_side(io, p, 2))
end
function pair_side(io, p::Pair, i)
    text = text_written(show, item_context(io, p, i), getfield(p, i))
    getfield(p, i) isa Pair ? string("(", text, ")") : text
end

show(io::IO, r::AbstractUnitRange) = print(io, repr(first(r)), ":", repr(last(r)))
show(io::IO, r::OneTo) = print(io, "Base.OneTo(", r.stop, ")")
show(io::IO, r::Slice) = print(io, "Base.Slice(", r.indices, ")")
function show(io::IO, r::AbstractRange)
    iszero(step(r)) ?
        print(io, "StepRangeLen(", repr(first(r)), ", ", repr(step(r)), ", ", length(r), ")") :
        print(io, repr(first(r)), ":", repr(step(r)), ":", repr(last(r)))
end
function show(io::IO, r::Union{LinRange,LogRange})
    ends = map(x -> repr(x; context = :typeinfo => eltype(r)), (r.start, r.stop))
    print(io, nameof(typeof(r)), "{", eltype(r), "}(", ends[1], ", ", ends[2], ", ", r.len, ")")
end
show(io::IO, C::CartesianIndices) =
    print(io, "CartesianIndices(", map(r -> r isa OneTo ? r.stop : r, C.indices), ")")
show(io::IO, L::LinearIndices) = print(io, "LinearIndices(", L.indices, ")")
show(io::IO, ::PlainText, r::Union{AbstractRange,CartesianIndices}) = show(io, r)

"`summary(x)` is the line that heads the display of `x`, such as `2×3 Matrix{Int64}`."
summary(x) = text_written(summary, nothing, x)
summary(io::IO, x) = print(io, typeof(x))
