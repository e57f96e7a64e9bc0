# The dense Array: making one, reading and writing an element, and growing a vector.

export Vector, Matrix, VecOrMat, UndefInitializer, undef, zeros, ones, fill, isassigned, push!,
    pop!,
    pushfirst!, popfirst!, append!, prepend!, insert!, deleteat!, resize!, empty!, empty, sizehint!,
    popat!, splice!, keepat!, DenseVector, DenseMatrix, StridedArray, StridedVector, StridedMatrix

"`Vector{T}` is `Array{T, 1}`."
const Vector = Array{T,1} where {T}
"`Matrix{T}` is `Array{T, 2}`."
const Matrix = Array{T,2} where {T}
"`VecOrMat{T}` is a `Vector{T}` or a `Matrix{T}`."
const VecOrMat = Union{Array{T,1},Array{T,2}} where {T}
"`DenseVector{T}` is `DenseArray{T, 1}`."
const DenseVector = DenseArray{T,1} where {T}
"`DenseMatrix{T}` is `DenseArray{T, 2}`."
const DenseMatrix = DenseArray{T,2} where {T}
"`StridedArray{T, N}` is a dense array, or a view of one by integers, ranges and colons."
const StridedArray = Union{DenseArray{T,N},SubArray{T,N,<:DenseArray,<:StridedIndices}} where {T,N}
"`StridedVector{T}` is `StridedArray{T, 1}`."
const StridedVector = StridedArray{T,1} where {T}
"`StridedMatrix{T}` is `StridedArray{T, 2}`."
const StridedMatrix = StridedArray{T,2} where {T}

"The type of `undef`."
struct UndefInitializer end
"Asks for an array whose elements are not set, as in `Vector{Int}(undef, 3)`."
const undef = UndefInitializer()

new_array(::Type{T}, dims::Tuple) where {T} = array_new(Array{T,nfields(dims)}, dims)

# The element type that `A` names, or `default` if it leaves that open.
declared_eltype(::Type{<:AbstractArray{T}}, default) where {T} = T
declared_eltype(::Type, default) = default

(::Type{A})(::UndefInitializer, dims::Integer...) where {A<:Array} = A(undef, dims)
function (::Type{A})(::UndefInitializer, dims::Tuple) where {A<:Array}
    result = new_array(declared_eltype(A, Any), as_size(dims))
    result isa A ? result : throw(MethodError(A, (undef, dims...)))
end
(::Type{A})() where {A<:Array} = A(undef, (0,))
(::Type{A})(x::Union{Nothing,Missing}, dims::Integer...) where {A<:Array} = fill!(A(undef, dims), x)
function (::Type{A})(source::AbstractArray) where {A<:Array}
    result = new_array(declared_eltype(A, eltype(source)), as_size(size(source)))
    result isa A ? copy_elements!(result, source) : throw(MethodError(A, (source,)))
end

function convert_other(::Type{A}, source::AbstractArray) where {A<:AbstractArray}
    A <: Union{Array,BitArray} && return A(source)
    result = similar(source, declared_eltype(A, eltype(source)))
    result isa A ? copy_elements!(result, source) : throw(MethodError(convert, (A, source)))
end

function promote_rule(::Type{Array{A,N}}, ::Type{Array{B,N}}) where {A,B,N}
    T = promote_type(A, B)
    (T === A) | (T === B) || isconcretetype(T) ? Array{T,N} : Array{S,N} where {S}
end

size(A::Array) = array_size(A)
length(A::Array) = array_length(A)
sizeof(A::Array{T}) where {T} = length(A) * (isbitstype(T) ? type_size(T) : 8)
IndexStyle(::Type{<:Array}) = IndexLinear()
strided_layout(A::Array) = (A, 0, dense_strides(array_size(A)))

# One unsigned comparison tests both ends.
in_bounds(i::Int, count::Int) =
    lt_int(cast_number(UInt64, sub_int(i, 1)), cast_number(UInt64, count))

getindex(A::Array, i::Int) =
    in_bounds(i, array_length(A)) ? array_load(A, i) : throw(BoundsError(A, (i,)))
getindex(A::Array, i::UInt) = i > typemax(Int) ? throw(BoundsError(A, (i,))) : A[i % Int]
getindex(A::Matrix, i::Int, j::Int) = array_load(A, matrix_position(A, i, j))
function setindex!(A::Array{T}, x, i::Int) where {T}
    in_bounds(i, array_length(A)) || throw(BoundsError(A, (i,)))
    array_store!(A, x isa T ? x : convert(T, x), i)
    A
end
function setindex!(A::Matrix{T}, x, i::Int, j::Int) where {T}
    array_store!(A, x isa T ? x : convert(T, x), matrix_position(A, i, j))
    A
end
function matrix_position(A, i, j)
    dims = array_size(A)
    and_int(in_bounds(i, getfield(dims, 1)), in_bounds(j, getfield(dims, 2))) ||
        throw(BoundsError(A, (i, j)))
    add_int(i, mul_int(sub_int(j, 1), getfield(dims, 1)))
end
unchecked_getindex(A::Array, I::Int...) = array_load(A, linear_position(array_size(A), I))

iterate(A::Array) = iterate(A, 1)
iterate(A::Array, i::Int) =
    in_bounds(i, array_length(A)) ? (array_load(A, i), add_int(i, 1)) : nothing

"`isassigned(A, I...)` tells whether an index is in bounds and its element has been set."
function isassigned(A::AbstractArray, I::Integer...)
    checkbounds(Bool, A, I...) &&
        (!(A isa Array) || array_isassigned(A, linear_position(size(A), I)))
end

function copy(A::Array)
    result = array_new(typeof(A), array_size(A))
    array_copy!(result, 1, A, 1, array_length(A))
    result
end

vect() = new_array(Any, (0,))
vect(items...) = vector_of(tuple_fold(promote_with, typeof(getfield(items, 1)), items), items)
getindex(::Type{T}, items...) where {T} = vector_of(T, items)
vector_of(T, items::Tuple) = store_each!(new_array(T, (nfields(items),)), items)
function store_each!(A::Array, items::Tuple)
    tuple_fold((i, x) -> (A[i] = x; add_int(i, 1)), 1, items)
    A
end

"`fill(x, size...)` is an array in which every element is `x` itself."
fill(x, dims::Union{Integer,AbstractUnitRange}...) = fill(x, dims)
fill(x, dims::Tuple) = fill!(new_array(typeof(x), as_size(dims)), x)
"`zeros([T,] size...)` is an array of zeros, of `Float64` by default."
zeros(dims::Union{Integer,AbstractUnitRange}...) = zeros(Float64, dims)
zeros(dims::Tuple) = zeros(Float64, dims)
zeros(T::Type, dims::Union{Integer,AbstractUnitRange}...) = zeros(T, dims)
zeros(T::Type, dims::Tuple) = fill!(new_array(T, as_size(dims)), zero(T))
"`ones([T,] size...)` is an array of ones, of `Float64` by default."
ones(dims::Union{Integer,AbstractUnitRange}...) = ones(Float64, dims)
ones(dims::Tuple) = ones(Float64, dims)
ones(T::Type, dims::Union{Integer,AbstractUnitRange}...) = ones(T, dims)
ones(T::Type, dims::Tuple) = fill!(new_array(T, as_size(dims)), one(T))

const Growable = Union{Vector,BitVector}

"`resize!(v, n)` cuts a vector to `n` elements, or adds elements that are not set."
function resize!(v::Vector, count::Integer)
    count >= 0 || throw(ArgumentError(string("a vector cannot have length ", count)))
    array_resize!(v, Int(count))
    v
end

"`empty!(collection)` removes every item."
empty!(v::Growable) = resize!(v, 0)
"`empty(v[, T])` is a new vector like `v` with no elements."
empty(v::AbstractVector, T::Type = eltype(v)) = similar(v, T, (0,))
"`sizehint!(collection, n)` is accepted and does nothing: growing is already cheap."
sizehint!(collection, ::Integer) = collection

"`push!(collection, items...)` adds items, at the end of a vector."
function push!(v::Growable, x)
    item = convert(eltype(v), x)
    resize!(v, length(v) + 1)
    v[length(v)] = item
    v
end
push!(collection, a, b, others...) = tuple_fold(push!, collection, (a, b, others...))

"`append!(v, collections...)` adds the items of each collection at the end of `v`."
function append!(v::Growable, items)
    added = items isa Array && eltype(items) === eltype(v) && items !== v ? items :
        collect(eltype(v), items)
    used = length(v)
    copyto!(resize!(v, used + length(added)), used + 1, added)
end
append!(v::Growable, a, b, others...) = tuple_fold(append!, v, (a, b, others...))

"`prepend!(v, items)` adds the items at the start of `v`."
prepend!(v::Growable, items) = insert_all!(v, 1, collect(eltype(v), items))
"`pushfirst!(v, items...)` adds items at the start of `v`."
pushfirst!(v::Growable, items...) = insert_all!(v, 1, vector_of(eltype(v), items))
"`insert!(v, i, x)` puts `x` at index `i`, and moves the later elements up."
function insert!(v::Growable, i::Integer, x)
    1 <= i <= length(v) + 1 || throw(BoundsError(v, (i,)))
    insert_all!(v, Int(i), vector_of(eltype(v), (x,)))
end
function insert_all!(v, i, added)
    moved = length(v) - i + 1
    move_within!(resize!(v, length(v) + length(added)), i + length(added), i, moved)
    copyto!(v, i, added)
end
function move_within!(v, to, from, count)
    v isa Array ? (count > 0 && array_copy!(v, to, v, from, count); v) :
        copyto!(v, to, v, from, count)
end

"`pop!(v)` removes the last element and returns it. `pop!(d, key[, default])` does so for a key."
function pop!(v::Growable)
    isempty(v) && throw(ArgumentError("cannot take an element from an empty vector"))
    item = v[end]
    resize!(v, length(v) - 1)
    item
end

"`popfirst!(v)` removes the first element and returns it."
function popfirst!(v::Growable)
    isempty(v) && throw(ArgumentError("cannot take an element from an empty vector"))
    item = v[1]
    deleteat!(v, 1)
    item
end

"`deleteat!(v, indices)` removes the elements at an index, at sorted indices, or under a mask."
function deleteat!(v::Growable, i::Integer)
    checkbounds(v, i)
    resize!(move_within!(v, Int(i), Int(i) + 1, length(v) - Int(i)), length(v) - 1)
end
function deleteat!(v::Growable, indices)
    doomed = indices isa AbstractVector ? indices : collect(indices)
    eltype(doomed) === Bool || issorted(doomed; lt = <=) ||
        throw(ArgumentError("the indices must be sorted and distinct"))
    keep = trues(length(v))
    fill!(view(keep, doomed), false)
    kept = v[keep]
    copyto!(resize!(v, length(kept)), kept)
end

"`popat!(v, i)` removes the element at `i` and returns it."
popat!(v::Growable, i::Integer) = (item = v[i]; deleteat!(v, i); item)
"`keepat!(v, indices)` removes every element but those at sorted indices, or under a mask."
keepat!(v::Growable, indices) = copy!(v, v[indices isa Integer ? [indices] : indices])

"""
`splice!(v, where[, items])` replaces the elements at an index or a range, and returns the old ones.
"""
function splice!(v::Growable, place::Union{Integer,AbstractUnitRange}, items = ())
    removed, added = v[place], collect(eltype(v), items)
    1 <= first(place) <= length(v) + 1 || throw(BoundsError(v, (place,)))
    insert_all!(deleteat!(v, place), first(place), vec(added))
    removed
end
