# Showing code, and the parts of any value.

export dump

const Code = Union{Expr,QuoteNode,GlobalRef,LineNumberNode}

show(io::IO, code::Union{Code,Symbol}) = print(io, code_text(code, true)::String)
print(io::IO, code::Code) = print(io, code_text(code, false)::String)

"`dump([io,] x; maxdepth = 8)` writes the type and the fields of `x`, and theirs in turn."
dump(x; maxdepth = 8) = dump(IOContext(stdout, :limit => true), x; maxdepth)
function dump(io::IO, x; maxdepth = 8)
    dump_parts(io, x, Dumping(maxdepth, "", Any[]))
    println(io)
end

struct Dumping
    depth::Int # the levels that may still open
    indent::String
    holders::Vector{Any} # the values that are open, outermost first
end

# Whether the parts of `x` follow. A value that holds itself gets a note in their place.
function opens(io, x, place::Dumping)
    place.depth > 0 || return false
    position = findlast(holder -> holder === x, place.holders)
    position === nothing && return true
    print(io, "#= circular reference @-", length(place.holders) - position + 1, " =#")
    false
end

function dump_part(io, holder, label, is_set, read, place::Dumping)
    inner = Dumping(place.depth - 1, place.indent * "  ", push!(copy(place.holders), holder))
    print(io, "\n", inner.indent, label, ": ")
    is_set ? call_opaquely(dump_parts, io, read(), inner) : print(io, "#undef")
end

dumped_fields(T) = T === Expr ? (:head, :args) : fieldnames(T)

function dump_parts(io, x, place::Dumping)
    x isa Function ? print(io, x, " (function of type ", typeof(x), ")") : print(io, typeof(x))
    if nfields(x) == 0 || isprimitivetype(typeof(x))
        x isa Function || (print(io, " "); show(io, x))
    elseif opens(io, x, place)
        for name in dumped_fields(typeof(x))
            dump_part(io, x, name, isdefined(x, name), () -> getfield(x, name), place)
        end
    end
end

dump_parts(io, x::Union{Symbol,Module}, place::Dumping) = print(io, typeof(x), " ", x)

function dump_parts(io, x::Array, place::Dumping)
    print(io, "Array{", eltype(x), "}(", size(x), ")")
    eltype(x) <: Number && return (print(io, " "); show(io, x))
    !isempty(x) && opens(io, x, place) || return
    is_cut = length(x) > 10 && get(io, :limit, false) === true
    for i in (is_cut ? [1:5; length(x)-4:length(x)] : eachindex(x))
        dump_part(io, x, i, isassigned(x, i), () -> x[i], place)
        is_cut && i == 5 && print(io, "\n", place.indent, "  ...")
    end
end

function dump_parts(io, T::Type, place::Dumping)
    T isa DataType || return print(io, T)
    has_fields = !(isabstracttype(T) || T <: Tuple)
    is_primitive = isprimitivetype(T)
    print(io, isabstracttype(T) ? "abstract type " : is_primitive ? "primitive type " :
              !has_fields ? "" : ismutabletype(T) ? "mutable struct " : "struct ", T)
    T === Any || print(io, " <: ", supertype(T))
    has_fields && place.depth > 0 || return
    for name in dumped_fields(T)
        print(io, "\n", place.indent, "  ", name, "::", fieldtype(T, name))
    end
end
