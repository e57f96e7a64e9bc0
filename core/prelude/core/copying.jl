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
    defined = filter(i -> isdefined(x, i), index_tuple(nfields(x)))
    object = copies[objectid(x)] = new_struct(typeof(x), tuple_map(i -> getfield(x, i), defined)...)
    foreach(i -> setfield!(object, i, deep_copy(getfield(x, i), copies)), defined)
    object isa Dict ? rehash!(object) : object
end
deep_copy_fields(x, copies) =
    tuple_map(i -> deep_copy(getfield(x, i), copies), index_tuple(nfields(x)))

"""
`copyto!(to, from)` copies the items of `from` to the start of `to`. `copyto!(to, i, from, j, n)`
copies `n` of them.
"""
function copyto!(to::AbstractArray, from::AbstractArray)
    length(from) <= length(to) || throw(BoundsError(to, (1:length(from),)))
    copy_elements!(to, unalias(to, from))
end
copyto!(to::AbstractArray, items) = copyto!(to, 1, items)
function copyto!(to::AbstractArray, start::Integer, items)
    i = Int(start) - 1
    for item in items
        i < length(to) ||
            throw(ArgumentError("the destination has fewer elements than there are items to copy"))
        to[i+=1] = item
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
copyto!(to::AbstractArray, i::Integer, from::AbstractArray, j::Integer = 1) =
    copyto!(to, i, from, j, length(from) - j + 1)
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
    size(to) == size(from) ||
        throw(ArgumentError(string("cannot copy size ", size(from), " onto size ", size(to))))
    copyto!(to, from)
end
copy!(to::AbstractSet, from::AbstractSet) = refill!(to, from)
copy!(to::AbstractDict, from::AbstractDict) = refill!(to, from)
refill!(to, from) = (items = collect(from); push_all!(empty!(to), items))

# `to` has room, and the two do not overlap.
function copy_elements!(to::AbstractArray, from::AbstractArray)
    if eltype(to) === eltype(from) && ndims(to) == ndims(from)
        target, source = strided_layout(to), strided_layout(from)
        if target !== nothing && source !== nothing && size(to) == size(from)
            strided_copy!(size(from), target..., source...)
            return to
        end
    end
    i = 0
    for x in from
        to[i+=1] = x
    end
    to
end
