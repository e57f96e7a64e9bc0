# The dense Array: making one, and reading and writing an element.

export Vector, Matrix, VecOrMat, UndefInitializer, undef, zeros, ones, fill, isassigned,
    DenseVector, DenseMatrix, DenseVecOrMat, StridedArray, StridedVector, StridedMatrix,
    StridedVecOrMat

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
"`DenseVecOrMat{T}` is a `DenseVector{T}` or a `DenseMatrix{T}`."
const DenseVecOrMat = Union{DenseArray{T,1},DenseArray{T,2}} where {T}
"`StridedArray{T, N}` is a dense array, or a view of one by integers, ranges and colons."
const StridedArray = Union{DenseArray{T,N},SubArray{T,N,<:DenseArray,<:StridedIndices},
                           ReshapedArray{T,N,<:ContiguousView},
                           ReinterpretArray{T,N,<:Any,<:DenseArray}} where {T,N}
const ContiguousView =
    SubArray{<:Any,<:Any,<:DenseArray,<:Tuple{Vararg{Union{Int,AbstractUnitRange}}},true}
"`StridedVector{T}` is `StridedArray{T, 1}`."
const StridedVector = StridedArray{T,1} where {T}
"`StridedMatrix{T}` is `StridedArray{T, 2}`."
const StridedMatrix = StridedArray{T,2} where {T}
"`StridedVecOrMat{T}` is a `StridedVector{T}` or a `StridedMatrix{T}`."
const StridedVecOrMat = Union{StridedVector{T},StridedMatrix{T}} where {T}

"The type of `undef`."
struct UndefInitializer end
"Asks for an array whose elements are not set, as in `Vector{Int}(undef, 3)`."
const undef = UndefInitializer()

new_array(::Type{T}, dims::Tuple) where {T} = array_new(Array{T,nfields(dims)}, dims)

# Room that the library needs while it works, and that `@allocated` does not count.
scratch_array(::Type{T}, dims::Tuple) where {T} = array_new(Array{T,nfields(dims)}, dims, true)
function as_scratch(make)
    counted = allocated_bytes()
    made = make()
    allocated_bytes(counted)
    made
end

# A new array whose elements the user may read before setting them.
unset_array(::Type{T}, dims::Tuple) where {T} = unset_from!(new_array(T, dims), 1)

# Programs rely on Julia starting the elements of a `Vector{Union{Missing, Int}}` as `missing`.
function unset_from!(A::Array{T}, start::Int) where {T}
    T isa Union && (Missing <: T) | (Nothing <: T) || return A
    tuple_fold((so_far, member) -> so_far & isbitstype(member), true, union_members(T)) || return A
    for i in start:array_length(A)
        array_store!(A, Missing <: T ? missing : nothing, i)
    end
    A
end

# The element type that `A` names, or `default` if it leaves that open.
declared_eltype(::Type{<:AbstractArray{T}}, default) where {T} = T
declared_eltype(::Type, default) = default

(::Type{A})(::UndefInitializer, dims::Integer...) where {A<:Array} = A(undef, dims)
function (::Type{A})(::UndefInitializer, dims::Tuple) where {A<:Array}
    result = unset_array(declared_eltype(A, Any), as_size(dims))
    result isa A ? result : throw(MethodError(A, (undef, dims...)))
end
(::Type{A})() where {A<:Array} = A(undef, (0,))
(::Type{A})(x::Union{Nothing,Missing}, dims...) where {A<:Array} = fill!(A(undef, dims...), x)
(::Type{A})(s::AbstractString) where {A<:Array} =
    eltype(A) === UInt8 ? A(text_bytes(s)) : eltype(A) === Char ? A(collect(s)) :
        throw(MethodError(A, (s,)))
(::Type{AbstractArray{T}})(A::AbstractArray) where {T} = AbstractArray{T,ndims(A)}(A)
(::Type{AbstractArray{T,N}})(A::AbstractArray{<:Any,N}) where {T,N} = copy_elements!(similar(A, T), A)
function (::Type{A})(source::AbstractArray) where {A<:Array}
    result = new_array(declared_eltype(A, eltype(source)), as_size(size(source)))
    source isa AbstractRange || check_same_axes(result, source)
    result isa A ? copy_elements!(result, source) : throw(MethodError(A, (source,)))
end

function convert_other(::Type{A}, source::AbstractArray) where {A<:AbstractArray}
    A <: Union{Array,BitArray,AbstractRange} && return A(source)
    result = AbstractArray{declared_eltype(A, eltype(source))}(source)
    result isa A ? result : throw(MethodError(convert, (A, source)))
end

function promote_rule(::Type{Array{A,N}}, ::Type{Array{B,N}}) where {A,B,N}
    T = promote_type(A, B)
    (T === A) | (T === B) || isconcretetype(T) ? Array{T,N} : Array{S,N} where {S}
end

size(A::Array) = array_size(A)
length(A::Array) = array_length(A)
sizeof(A::Union{Array,SubArray,ReshapedArray}) = length(A) * element_size(eltype(A))
isbitsunion(T) = T isa Union && all(isbitstype, union_members(T))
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
# The general methods would check the linear position too.
getindex(A::Array, i::Int, j::Int, k::Int, others::Int...) =
    array_load(A, checked_position(A, (i, j, k, others...)))
function setindex!(A::Array{T}, x, i::Int, j::Int, k::Int, others::Int...) where {T}
    array_store!(A, x isa T ? x : convert(T, x), checked_position(A, (i, j, k, others...)))
    A
end
checked_position(A, I::Dims) =
    indices_fit(A, I) ? linear_position(array_size(A), I) : throw(BoundsError(A, I))
unchecked_getindex(A::Array, I::Int...) = array_load(A, linear_position(array_size(A), I))

iterate(A::Array) = iterate(A, 1)
iterate(A::Array, i::Int) =
    in_bounds(i, array_length(A)) ? (array_load(A, i), add_int(i, 1)) : nothing

# What a compiled `for` calls in place of `iterate`, where the elements have no one type.
struct LoopStep{T}
    item::T
    state::Int
end
@inline function loop_step(A::Array{T}, state...) where {T}
    is_default(typeof(iterate), typeof(A)) && is_default(typeof(iterate), typeof(A), Int) ||
        return iterate(A, state...)
    i = state === () ? 1 : getfield(state, 1)
    in_bounds(i, array_length(A)) ? new_struct(LoopStep{T}, array_load(A, i), add_int(i, 1)) : nothing
end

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
fill(x, dims::Tuple) = fill!(new_with_axes(typeof(x), dims), x)
"`zeros([T,] size...)` is an array of zeros, of `Float64` by default."
zeros(dims::Union{Integer,AbstractUnitRange}...) = zeros(Float64, dims)
zeros(dims::Tuple) = zeros(Float64, dims)
zeros(T::Type, dims::Union{Integer,AbstractUnitRange}...) = zeros(T, dims)
zeros(T::Type, dims::Tuple) = fill!(new_with_axes(T, dims), zero(T))
"`ones([T,] size...)` is an array of ones, of `Float64` by default."
ones(dims::Union{Integer,AbstractUnitRange}...) = ones(Float64, dims)
ones(dims::Tuple) = ones(Float64, dims)
ones(T::Type, dims::Union{Integer,AbstractUnitRange}...) = ones(T, dims)
ones(T::Type, dims::Tuple) = fill!(new_with_axes(T, dims), one(T))
