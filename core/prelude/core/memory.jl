# The collector, and how much memory a value holds.

export GC

"The module of `GC.gc()`, which collects garbage at once, `GC.enable(on)` and `GC.@preserve`."
const GC = part_of_base(:GC, (enable = enable_collection, safepoint = Returns(nothing)))

gc(full::Bool = true) = (collect_garbage(); nothing)
enable_collection(on::Bool) = allow_collection(on)::Bool

# The bytes that Julia would need for `x` and all that it leads to.
function summarysize(x; exclude = Union{})
    seen, waiting, total = Set{Identity}(), Any[x], 0
    while !isempty(waiting)
        item = pop!(waiting)
        item isa Union{Symbol,Type,Module,exclude} && continue
        if ismutable(item) || item isa String
            Identity(item) in seen ? continue : push!(seen, Identity(item))
        end
        total += own_bytes(item)
        push_parts!(waiting, item)
    end
    total
end

own_bytes(x) = type_size(typeof(x))
own_bytes(B::BitArray) = type_size(typeof(B)) - sizeof(B.pending)
own_bytes(s::String) = sizeof(Int) + sizeof(s)
own_bytes(A::Array{T}) where {T} =
    sizeof(Int) * (4 + ndims(A)) + (is_in_line(T) ? length(A) * type_size(T) : sizeof(A))

is_in_line(T) = isconcretetype(T) && !ismutabletype(T) && !(T <: Union{String,Symbol,Type})

# A part that is stored in line is counted already, but not what it leads to.
function push_part!(waiting, part, declared::Type)
    is_counted = is_in_line(declared) || all(isbitstype, union_members(declared))
    is_counted ? push_parts!(waiting, part) : push!(waiting, part)
end
function push_parts!(waiting, x)
    for i in 1:nfields(x)
        isdefined(x, i) && push_part!(waiting, getfield(x, i), fieldtype(typeof(x), i))
    end
end
function push_parts!(waiting, A::Array)
    for i in 1:(isbitstype(eltype(A)) ? 0 : length(A))
        isassigned(A, i) && push_part!(waiting, A[i], eltype(A))
    end
end

function format_bytes(bytes; binary = true)
    step, units = binary ? (1024, ("KiB", "MiB", "GiB", "TiB", "PiB")) :
        (1000, ("kB", "MB", "GB", "TB", "PB"))
    bytes <= step && return counted(Int(bytes), "byte")
    power = something(findfirst(power -> bytes <= step^(power + 1), 1:4), 5)
    formatted("%.3f %s", bytes / step^power, units[power])
end
