# The same bits, read as another type.

export reinterpret

"""
`reinterpret(T, x)` reads the bits of a number, a tuple or a struct as a `T`. For an array it gives
a view.
"""
function reinterpret(::Type{T}, x) where {T}
    S = typeof(x)
    isbitstype(T) && isbitstype(S) ||
        throw(
        ArgumentError(string("cannot reinterpret ", S, " as ", T, ": both must be plain bits")))
    packed_size(T) == packed_size(S) ||
        throw(ArgumentError(string("cannot reinterpret ", S, " as ", T, ": they have ",
                                   packed_size(S), " and ", packed_size(T), " bytes")))
    reinterpret_bits(T, x)
end

reinterpret(::Type{Signed}, x::AbstractFloat) = signed_bits(x)
reinterpret(::Type{Unsigned}, x::AbstractFloat) = bits_of(x)

# The parent's bytes, cut into elements of `T` along the first dimension.
struct ReinterpretArray{T,N,S,A<:AbstractArray{S},IsReshaped} <: AbstractArray{T,N}
    parent::A
end

function reinterpret(::Type{T}, A::AbstractArray{S,N}) where {T,S,N}
    T === S && return A
    A isa ReinterpretArray && !is_reshaped(A) && return reinterpret(T, A.parent)
    check_packed(T, S)
    (N == 0 ? sizeof(S) == sizeof(T) : size(A, 1) * sizeof(S) % sizeof(T) == 0) ||
        throw(ArgumentError(string("a first dimension of ", size(A, 1), " ", S,
                                   " is not a whole number of ", T)))
    ReinterpretArray{T,N,S,typeof(A),false}(A)
end

# A first dimension appears or goes, so that the others keep their lengths.
function reinterpret(::typeof(reshape), ::Type{T}, A::AbstractArray{S,N}) where {T,S,N}
    T === S && return A
    check_packed(T, S)
    (sizeof(T) <= sizeof(S) ? sizeof(S) % sizeof(T) == 0 : size(A, 1) * sizeof(S) == sizeof(T)) ||
        throw(ArgumentError(string("an array of ", S, " of size ", size(A),
                                   " cannot be reshaped into ", T)))
    ReinterpretArray{T,N + cmp(sizeof(S), sizeof(T)),S,typeof(A),true}(A)
end

function check_packed(T, S)
    isbitstype(T) && isbitstype(S) && sizeof(T) > 0 && sizeof(S) > 0 ||
        throw(ArgumentError(string("cannot reinterpret an array of ", S, " as ", T,
                                   ": both must be plain bits")))
    packed_size(T) == sizeof(T) && packed_size(S) == sizeof(S) ||
        refuse("reinterpreting an array whose elements have padding")
end

is_reshaped(::ReinterpretArray{T,N,S,A,IsReshaped}) where {T,N,S,A,IsReshaped} = IsReshaped
parent(R::ReinterpretArray) = R.parent
dataids(R::ReinterpretArray) = dataids(R.parent)
unaliascopy(R::ReinterpretArray) = typeof(R)(unaliascopy(R.parent))
IndexStyle(::Type{<:ReinterpretArray}) = IndexLinear()
function size(R::ReinterpretArray{T,N,S}) where {T,N,S}
    dims = size(R.parent)
    sizeof(T) == sizeof(S) && return dims
    is_reshaped(R) || return (dims[1] * sizeof(S) ÷ sizeof(T), tail(dims)...)
    sizeof(T) < sizeof(S) ? (sizeof(S) ÷ sizeof(T), dims...) : tail(dims)
end
@inline has_plain_axes(R::ReinterpretArray) = has_plain_axes(R.parent)
function axes(R::ReinterpretArray{T,N,S}) where {T,N,S}
    has_plain_axes(R) && return tuple_map(OneTo, size(R))
    sizeof(T) == sizeof(S) ? axes(R.parent) : refuse("reinterpreting an array with offset axes as another size")
end
function showarg(io::IO, R::ReinterpretArray, toplevel)
    print(io, "reinterpret(", is_reshaped(R) ? "reshape, " : "", eltype(R), ", ")
    showarg(io, R.parent, false)
    print(io, ")", is_reshaped(R) && toplevel ? string(" with eltype ", eltype(R)) : "")
end

bytes_of(x) = reinterpret_bits(NTuple{sizeof(x),UInt8}, x)

function getindex(R::ReinterpretArray{T,N,S}, i::Int) where {T,N,S}
    checkbounds(R, i)
    sizeof(T) == sizeof(S) && return reinterpret_bits(T, R.parent[i])
    start = (i - 1) * sizeof(T) - 1
    reinterpret_bits(T,
                     ntuple(k -> bytes_of(R.parent[(start+k)÷sizeof(S)+1])[(start+k)%sizeof(S)+1],
                            sizeof(T)))
end

function setindex!(R::ReinterpretArray{T,N,S}, x, i::Int) where {T,N,S}
    checkbounds(R, i)
    sizeof(T) == sizeof(S) && return (R.parent[i] = reinterpret_bits(S, convert(T, x)); R)
    for (k, byte) in enumerate(bytes_of(convert(T, x)))
        element, offset = divrem((i - 1) * sizeof(T) + k - 1, sizeof(S))
        R.parent[element+1] =
            reinterpret_bits(S, setindex(bytes_of(R.parent[element+1]), byte, offset + 1))
    end
    R
end

sizeof(A::ReinterpretArray) = length(A) * element_size(eltype(A))
