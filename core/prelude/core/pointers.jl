# Pointers into a mutable struct that holds one tuple, which is how packages write its items.
# A pointer keeps the struct and no address, so every access is checked.

export Ptr, C_NULL, pointer, pointer_from_objref, unsafe_load, unsafe_store!

"`Ptr{T}` is the type of `pointer_from_objref(x)`, converted to read items of type `T`."
struct Ptr{T}
    owner::Any
    Ptr{T}(address::Integer = 0) where {T} = refuse("a pointer to an address")
end
@inline Ptr{T}(p::Ptr) where {T} = new_struct(Ptr{T}, p.owner)

"`pointer_from_objref(x)` points at the mutable struct `x`."
@inline function pointer_from_objref(x)
    ismutable(x) || error("pointer_from_objref cannot be used on immutable objects")
    new_struct(Ptr{Nothing}, x)
end
"`pointer(A)` points at the elements of an array whose type defines `Base.unsafe_convert`."
@inline pointer(A::AbstractArray{T}) where {T} = unsafe_convert(Ptr{T}, cconvert(Ptr{T}, A))
pointer(A::AbstractArray, i::Integer) = refuse("a pointer into the middle of an array")

cconvert(T::Type, x) = T <: Ptr ? x : convert(T, x)
@inline unsafe_convert(T::Type, x) =
    x isa T ? x : x isa Ptr ? T(x) : refuse(string("a pointer to a ", typeof(x)))
@inline convert_other(::Type{Ptr{T}}, p::Ptr) where {T} = Ptr{T}(p)
"The pointer to nothing, through which nothing can be read."
const C_NULL = new_struct(Ptr{Nothing}, nothing)

UInt64(p::Ptr) = p.owner === nothing ? zero(UInt64) : objectid(p.owner)
-(p::Ptr, q::Ptr) = p == q ? zero(UInt64) : refuse("the distance between two objects")
broadcastable(p::Ptr) = Ref(p)
==(p::Ptr, q::Ptr) = p.owner === q.owner

@inline function pointed_items(p::Ptr{T}) where {T}
    nfields(p.owner) == 1 && getfield(p.owner, 1) isa Tuple{Vararg{T}} ? getfield(p.owner, 1) :
        refuse(string("reading a ", typeof(p.owner), " through a Ptr{", T, "}"))
end

"`unsafe_load(p, i = 1)` reads item `i` of the tuple in the struct at which `p` points."
@inline unsafe_load(p::Ptr, i::Integer = 1) = pointed_items(p)[i]
"`unsafe_store!(p, x, i = 1)` writes item `i` of the tuple in the struct at which `p` points."
@inline function unsafe_store!(p::Ptr{T}, x, i::Integer = 1) where {T}
    setfield!(p.owner, 1, setindex(pointed_items(p), convert(T, x), i))
    p
end
