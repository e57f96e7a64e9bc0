# Copies of collections, shallow and deep, and copying into an array.

export copy, copy!, copyto!, unsafe_copyto!, deepcopy

"`copy(x)` is a new collection that holds the same items."
copy(A::AbstractArray) = copy_elements!(similar(A), A)
copymutable(items) =
    items isa AbstractArray ? copy_elements!(similar(items), items) :
        items isa AbstractSet ? copy(items) :
        collect(items)

"`deepcopy(x)` copies `x` and everything that it refers to."
deepcopy(x) = isbits(x) ? x : deep_copy(x, Dict{UInt,Any}())::typeof(x)
function deep_copy(x, copies)
    (isbits(x) || x isa Union{String,Symbol,Type,Module}) && return x
    x isa Union{Array,Tuple} || ismutable(x) ||
        return new_struct(typeof(x), deep_copy_fields(x, copies)...)
    x isa Tuple && return deep_copy_fields(x, copies)
    haskey(copies, objectid(x)) && return copies[objectid(x)]
    if x isa Array
        result = copies[objectid(x)] = copy(x)
        isbitstype(eltype(x)) && return result
        foreach(i -> isassigned(x, i) && (result[i] = deep_copy(x[i], copies)), eachindex(x))
        return result
    end
    defined = defined_fields(x)
    object = copies[objectid(x)] = new_struct(typeof(x), tuple_map(i -> getfield(x, i), defined)...)
    foreach(i -> setfield!(object, i, deep_copy(getfield(x, i), copies)), defined)
    object isa Dict ? rehash!(object) : object
end
deep_copy_fields(x, copies) = tuple_map(i -> deep_copy(getfield(x, i), copies), defined_fields(x))
defined_fields(x) = filter(i -> isdefined(x, i), index_tuple(nfields(x)))

"""
`copyto!(to, from)` copies the items of `from` to the start of `to`. `copyto!(to, i, from, j, n)`
copies `n` of them.
"""
function copyto!(to::AbstractArray, from::AbstractArray)
    length(from) <= length(to) || throw(BoundsError(to, (1:length(from),)))
    copy_elements!(to, unalias(to, from))
end
function copyto!(to::AbstractArray, items)
    i = firstindex(to) - 1
    for item in items
        i < lastindex(to) ||
            throw(ArgumentError("the destination has fewer elements than there are items to copy"))
        to[i+=1] = item
    end
    to
end
function copyto!(to::AbstractArray, start::Integer, items)
    for (k, item) in enumerate(items)
        to[start+k-1] = item
    end
    to
end
copyto!(to::AbstractArray, i::Integer, items, j::Integer) = copyto!(to, i, drop(items, j - 1))
copyto!(to::AbstractArray, i::Integer, items, j::Integer, count::Integer) =
    copyto!(to, i, collect(take(items, j - 1 + count)), j, count)
function copyto!(to::AbstractArray, places::CartesianIndices, from::AbstractArray,
                 sources::CartesianIndices)
    size(places) == size(sources) ||
        throw(ArgumentError(string("cannot copy size ", size(sources), " onto ", size(places))))
    copyto!(view(to, places.indices...), view(from, sources.indices...))
    to
end
copyto!(to::AbstractArray, i::Integer, from::AbstractArray, j::Integer = firstindex(from)) =
    copyto!(to, i, from, j, lastindex(from) - j + 1)
function copyto!(to::AbstractArray, i::Integer, from::AbstractArray, j::Integer, count::Integer)
    count >= 0 || throw(ArgumentError(string("cannot copy ", count, " elements")))
    copyto!(view(to, i:i+count-1), view(from, j:j+count-1))
    to
end

"`unsafe_copyto!(to, i, from, j, n)` is `copyto!`, and checks its bounds all the same."
unsafe_copyto!(to::Array, i::Integer, from::Array, j::Integer, count::Integer) =
    copyto!(to, i, from, j, count)

"`copy!(to, from)` makes `to` hold the elements of `from`. A vector is resized to fit."
function copy!(to::AbstractArray, from::AbstractArray)
    if ndims(to) == ndims(from) == 1 && length(to) != length(from)
        source = mightalias(to, from) ? collect(from) : from
        return copyto!(resize!(to, length(source)), source)
    end
    has_same_axes(to, from) ||
        throw(ArgumentError(string("cannot copy size ", size(from), " onto size ", size(to))))
    copyto!(to, from)
end
copy!(to::AbstractSet, from::AbstractSet) = refill!(to, from)
copy!(to::AbstractDict, from::AbstractDict) = refill!(to, from)
refill!(to, from) = (items = collect(from); push_all!(empty!(to), items))

# Below this many elements, a loop that is compiled costs less than a call of the driver.
const SHORTEST_KERNEL_COPY = 256

# `to` has room, and the two do not overlap.
function copy_elements!(to::AbstractArray, from::AbstractArray)
    is_copied = eltype(to) === eltype(from) && (copy_strided!(to, from) || copy_packed!(to, from))
    is_copied || copy_by_kernel!(to, from) || copy_each!(rebased(to), from)
    to
end

# Each of these three tells whether it has made the copy.
@inline function copy_strided!(to, from)
    target, source = strided_layout(to), strided_layout(from)
    (target === nothing) | (source === nothing) && return false
    # An Array has any shape that is wanted.
    if to isa Array
        strided_copy!(size(from), to, 0, dense_strides(size(from)), source...)
    elseif from isa Array
        length(to) == length(from) || return false
        strided_copy!(size(to), target..., from, 0, dense_strides(size(to)))
    else
        ndims(to) == ndims(from) && size(to) == size(from) || return false
        strided_copy!(size(from), target..., source...)
    end
    true
end

@inline function copy_packed!(to, from)
    eltype(to) === Bool && ndims(to) == ndims(from) && 1 <= ndims(to) <= 2 || return false
    target, source = packed_layout(to), packed_layout(from)
    (target === nothing) | (source === nothing) && return false
    size(to) == size(from) && target[3][1] == source[3][1] == 1 || return false
    copy_bits!(size(to, 1), size(to, 2), target[1], target[2], target[3][end],
               source[1], source[2], source[3][end])
    true
end

@inline function copy_by_kernel!(to, from)
    to isa Union{Array,BitArray} && eltype(to) <: MachineReal && isconcretetype(eltype(to)) &&
        is_plain_numbers(from) && ndims(to) == ndims(from) &&
        length(from) >= SHORTEST_KERNEL_COPY && size(to) == size(from) || return false
    broadcast_into!(to, library_loop(identity, from))
    true
end

# Whether it is one of the library's arrays of machine numbers, and reading it runs no other code.
is_plain_numbers(A) = false
is_plain_numbers(A::Union{Array,BitArray,UnitRange,OneTo}) = is_machine_number(eltype(A))
is_plain_numbers(V::SubArray) = is_plain_numbers(V.parent) && all_true(tuple_map(is_plain_index, V.indices))
is_plain_index(index) = index isa Union{Int,Slice,OneTo,UnitRange,StepRange,Array{Int}}

function copy_each!(to, from)
    i = 0
    for x in from
        to[i+=1] = x
    end
end
copy_each!(to, from::Array) = foreach(i -> to[i] = from[i], eachindex(from))
