# Arrays of Bool that take one bit for each element. The unused bits of the last chunk are zero.

export BitArray, BitVector, BitMatrix, trues, falses

"`BitArray{N}` packs 64 `Bool`s into each word. A dot that gives `Bool`s makes one."
mutable struct BitArray{N} <: AbstractArray{Bool,N}
    chunks::Vector{UInt64} # first, where the nursery looks for them
    len::Int
    dims::NTuple{N,Int}
    pending::UInt64 # the word that `store_by_words!` is filling
    BitArray{N}(chunks::Vector{UInt64}, len::Int, dims::Tuple) where {N} = new{N}(chunks, len, dims, 0)
end

"`BitVector` is `BitArray{1}`."
const BitVector = BitArray{1}
"`BitMatrix` is `BitArray{2}`."
const BitMatrix = BitArray{2}

chunk_count(bits::Int) = shr_int(add_int(bits, 63), 6)
chunk_of(i::Int) = add_int(shr_int(sub_int(i, 1), 6), 1)
bit_of(i::Int) = shl_int(cast_number(UInt64, 1), cast_number(UInt64, sub_int(i, 1)))

"`falses(size...)` is a `BitArray` in which every element is `false`."
falses(dims::Union{Integer,AbstractUnitRange}...) = falses(dims)
falses(shape::Tuple) = fill!(shape isa Union{Dims,Lengths} ? new_bits(as_size(shape)) : similar(BitArray, shape), false)

# A BitArray whose elements are not set.
@inline function new_bits(dims::Tuple)
    is_valid_size(dims) || throw(invalid_size(dims))
    words = chunk_count(element_count(dims))
    chunks = new_array(UInt64, (words,))
    words > 0 && array_store!(chunks, zero(UInt64), words)
    BitArray{nfields(dims)}(chunks, element_count(dims), dims)
end

"`trues(size...)` is a `BitArray` in which every element is `true`."
trues(dims...) = fill!(falses(dims...), true)

(::Type{B})(::UndefInitializer, dims...) where {B<:BitArray} = falses(dims...)::B
(::Type{B})() where {B<:BitArray} = falses(0)::B
function (::Type{B})(items) where {B<:BitArray}
    source = items isa AbstractArray ? items : collect(items)
    BitArray{ndims(source)} <: B ||
        throw(DimensionMismatch(string("a ", B, " cannot have size ", size(source))))
    copy_exactly!(falses(size(source)), source)::B
end

size(B::BitArray) = B.dims
length(B::BitArray) = B.len
sizeof(B::BitArray) = sizeof(B.chunks)
IndexStyle(::Type{<:BitArray}) = IndexLinear()
similar_storage(::BitArray, T, dims) = T === Bool ? falses(dims) : unset_array(T, dims)
dataids(B::BitArray) = dataids(B.chunks)
copy(B::BitArray) = typeof(B)(copy(B.chunks), B.len, B.dims)
reshaped(B::BitArray, dims) = BitArray{nfields(dims)}(B.chunks, B.len, dims)
==(A::BitArray, B::BitArray) = A.dims == B.dims && A.chunks == B.chunks

function unchecked_getindex(B::BitArray, I::Int...)
    i = linear_position(B.dims, I)
    !iszero(array_load(B.chunks, chunk_of(i)) & bit_of(i))
end
getindex(B::BitArray, i::Int) =
    in_bounds(i, B.len) ? !iszero(B.chunks[chunk_of(i)] & bit_of(i)) : throw(BoundsError(B, (i,)))
function setindex!(B::BitArray, x, i::Int)
    in_bounds(i, B.len) || throw(BoundsError(B, (i,)))
    chunk = B.chunks[chunk_of(i)]
    B.chunks[chunk_of(i)] = ifelse(convert(Bool, x), chunk | bit_of(i), chunk & ~bit_of(i))
    B
end

# A dot stores every element in order. As in Julia, code that reads the array meanwhile sees them
# 64 at a time.
function store_by_words!(B::BitArray, x, I::Int...)
    i = linear_position(B.dims, I)
    in_bounds(i, B.len) || throw(BoundsError(B, I))
    B.pending = ifelse(i & 63 == 1, zero(UInt64), B.pending) | ifelse(convert(Bool, x), bit_of(i), zero(UInt64))
    (i & 63 == 0 || i == B.len) && (B.chunks[chunk_of(i)] = B.pending)
    B
end

function clear_unused_bits!(B::BitArray)
    B.len & 63 == 0 || (B.chunks[end] &= bit_of(B.len + 1) - 1)
    B
end
function fill!(B::BitArray, x)
    fill!(B.chunks, convert(Bool, x) ? typemax(UInt64) : zero(UInt64))
    clear_unused_bits!(B)
end
function resize!(B::BitVector, count::Integer)
    count >= 0 || throw(ArgumentError(string("a vector cannot have length ", count)))
    used = length(B.chunks)
    resize!(B.chunks, chunk_count(Int(count)))
    for k in used+1:length(B.chunks)
        B.chunks[k] = 0
    end
    B.len = count
    B.dims = (B.len,)
    clear_unused_bits!(B)
end

# As `strided_layout`, for what lies among the bits of a BitArray.
packed_layout(A) = nothing
packed_layout(B::BitArray) = (B.chunks, 0, dense_strides(B.dims))
packed_layout(V::SubArray) = view_layout(V, packed_layout(V.parent))

>>(B::BitVector, n::Integer) = BitVector(get(B, i - Int(n), false) for i in 1:length(B))
>>>(B::BitVector, n::Integer) = B >> n
<<(B::BitVector, n::Integer) = B >> -Int(n)
