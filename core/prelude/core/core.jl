# The names that C defines, their aliases, and what syntax needs before anything else works.

export Any, Number, Real, AbstractFloat, Integer, Signed, Unsigned, Bool, Int8, Int16, Int32, Int64,
    UInt8, UInt16, UInt32, UInt64, Float32, Float64, AbstractChar, Char, AbstractString, String,
    Symbol, Nothing, nothing, Tuple, NamedTuple, Vararg, AbstractArray, DenseArray, Array, Type,
    DataType, Union, UnionAll, TypeVar, Function, Module, Base, Main, ARGS
export typeof, isa, <:, ===, tuple, getfield, setfield!, nfields, isdefined, typeassert, throw,
    rethrow, objectid, invokelatest, applicable, fieldtype, fieldcount, fieldname, supertype,
    isconcretetype, isabstracttype, isbitstype, ismutabletype
export Int, UInt, NTuple, Val, Ref, Some, something, isnothing, getproperty, setproperty!,
    propertynames, hasproperty, hasfield, fieldnames, fieldtypes, nameof, sizeof, isbits, ismutable,
    typejoin, methods, >:
export Broadcast, Core, Meta, MathConstants, LinearAlgebra, Statistics, Random,
    Printf, DelimitedFiles, Test, InteractiveUtils, BenchmarkTools, PrecompileTools

"The type of every value."
Any
"The supertype of all numbers."
Number
"The supertype of numbers that have no imaginary part."
Real
"The supertype of floating-point numbers."
AbstractFloat
"The supertype of whole numbers, `Bool` included."
Integer
"The supertype of integers that have a sign."
Signed
"The supertype of integers that are never negative."
Unsigned
"`true` or `false`, which count as 1 and 0."
Bool
"A signed integer of 8 bits."
Int8
"A signed integer of 16 bits."
Int16
"A signed integer of 32 bits."
Int32
"A signed integer of 64 bits."
Int64
"An unsigned integer of 8 bits."
UInt8
"An unsigned integer of 16 bits."
UInt16
"An unsigned integer of 32 bits."
UInt32
"An unsigned integer of 64 bits."
UInt64
"An IEEE 754 number of 32 bits, written `1.5f0`."
Float32
"An IEEE 754 number of 64 bits, written `1.5`."
Float64
"The supertype of characters."
AbstractChar
"One Unicode character, written `'a'`."
Char
"The supertype of strings."
AbstractString
"Immutable UTF-8 text, indexed by byte."
String
"An interned name, written `:name`. `Symbol(parts...)` joins its arguments into one."
Symbol
"The type of `nothing`."
Nothing
"The value that stands for no value. The prompt does not show it."
nothing
"`Tuple{A, B}` is the type of `(a, b)`. `Tuple(items)` gathers a collection into a tuple."
Tuple
"The type of `(a = 1, b = 2)`: a tuple whose items also have names."
NamedTuple
"`Vararg{T, N}` ends a tuple type or a signature with `N` more items of type `T`."
Vararg
"`AbstractArray{T, N}` is the supertype of arrays. A subtype needs only `size` and `getindex`."
AbstractArray
"The supertype of arrays whose elements lie next to each other in memory."
DenseArray
"`Array{T, N}` is a dense, column-major array. `Array{T}(undef, size...)` makes one."
Array
"`Type{T}` is the type whose only instance is the type `T`."
Type
"The type of declared types that have all their parameters."
DataType
"`Union{A, B}` holds the values of both types."
Union
"The type of types with a free parameter, such as `Vector`."
UnionAll
"The type of a variable that `where` introduces."
TypeVar
"The supertype of functions."
Function
"The type of namespaces."
Module
"The module that holds the library."
Base
"The module in which the prompt and files run."
Main
"The arguments that follow the file on the command line."
const ARGS = String[]

"`typeof(x)` is the concrete type of `x`."
typeof
"`x isa T` tells whether `x` is of type `T`."
isa
"`A <: B` tells whether every value of type `A` is of type `B`."
(<:)
"`a === b` tells whether no program could tell `a` from `b`."
(===)
"`tuple(items...)` makes a tuple."
tuple
"`getfield(x, name)` reads a field, by name or position."
getfield
"`setfield!(x, name, value)` writes a field of a mutable struct, with no conversion."
setfield!
"`nfields(x)` counts the fields of a value."
nfields
"`isdefined(x, name)` tells whether a field or a module's variable has a value."
isdefined
"`typeassert(x, T)` is `x::T`."
typeassert
"`throw(e)` raises `e`."
throw
"`rethrow()` raises the exception that is being handled again."
rethrow
"`objectid(x)` is a hash that agrees with `===`."
objectid
"`invokelatest(f, args...)` calls `f` with the methods that were defined since its caller started, too."
invokelatest(f, args...; options...) = call_in_latest_world(() -> f(args...; options...))
"`applicable(f, args...)` tells whether `f` has a method for those arguments."
applicable
"`fieldtype(T, name)` is the declared type of a field."
fieldtype
"`fieldcount(T)` counts the fields of a type."
fieldcount
"`fieldname(T, i)` is the name of field `i`."
fieldname
"`supertype(T)` is the type that `T` was declared under."
supertype
"`isconcretetype(T)` tells whether `T` can be the `typeof` of a value."
isconcretetype
"`isabstracttype(T)` tells whether `T` was declared with `abstract type`."
isabstracttype
"`isbitstype(T)` tells whether `T` is immutable and holds no reference."
isbitstype
"`ismutabletype(T)` tells whether `T` was declared with `mutable struct`."
ismutabletype

"The module that holds the machinery of dots, such as `broadcasted` and `materialize`."
const Broadcast = part_of_base(:Broadcast, (;), :BroadcastFunction, :BroadcastStyle, :broadcastable,
                               :dotview)
"The module of the builtins and the most basic types."
const Core = package_module(:Core)
"The package of `Diagonal` and `lu`, and of `dot`, `norm`, `I` and `mul!`, which need no `using`."
const LinearAlgebra = package_module(:LinearAlgebra)
"The package of `sparse`, `spzeros` and `spdiagm`."
const SparseArrays = package_module(:SparseArrays)
"The package of `mean`, `median`, `var` and `std`, which need no `using`."
const Statistics = package_module(:Statistics)
"The package of `Random.seed!`, and of `shuffle` and `Xoshiro`, which need no `using`."
const Random = package_module(:Random)
"The package of `@printf`, which needs no `using`."
const Printf = package_module(:Printf)
"The package of `readdlm` and `writedlm`, which need no `using`."
const DelimitedFiles = package_module(:DelimitedFiles)
"The package of `@test`, which needs no `using`."
const Test = package_module(:Test)
"The package of `@code_llvm` and its kin, which need no `using`."
const InteractiveUtils = package_module(:InteractiveUtils)
"The package of `@btime`, which needs no `using`."
const BenchmarkTools = package_module(:BenchmarkTools)
Typeof(x) = dispatch_type(x)

"The type of integer literals: `Int64`."
const Int = Int64
"Another name for `UInt64`."
const UInt = UInt64
"`NTuple{N, T}` is the type of tuples of `N` items of type `T`."
const NTuple = Tuple{Vararg{T,N}} where {N,T}

const Callable = Union{Function,Type}
const BitSigned = Union{Int8,Int16,Int32,Int64}
const BitUnsigned = Union{UInt8,UInt16,UInt32,UInt64}
const BitInteger = Union{BitSigned,BitUnsigned}
const IEEEFloat = Union{Float32,Float64}
const MachineInteger = Union{Bool,BitInteger}
const MachineReal = Union{MachineInteger,IEEEFloat}

"`Val(x)` carries the constant `x` in its type, for dispatch."
struct Val{x} end
Val(x) = Val{x}()

"`Ref(x)` is a cell, read and written as `r[]`. A dot treats it as a scalar."
abstract type Ref{T} end

mutable struct RefValue{T} <: Ref{T}
    x::T
    RefValue{T}() where {T} = new{T}()
    RefValue{T}(x) where {T} = new{T}(x)
end
RefValue(x) = RefValue{typeof(x)}(x)
Ref(x) = RefValue{typeof(x)}(x)
Ref{T}(x) where {T} = RefValue{T}(x)
Ref{T}() where {T} = RefValue{T}()
getindex(cell::RefValue) = getfield(cell, :x)
setindex!(cell::RefValue, x) = (cell.x = x; cell)
size(::Ref) = ()
axes(::Ref) = ()
ndims(::Ref) = 0
length(::Ref) = 1
iterate(cell::Ref, done = false) = done ? nothing : (cell[], true)
eltype(::Type{<:Ref{T}}) where {T} = T

"`Some(x)` wraps a value, so that `Some(nothing)` differs from `nothing`."
struct Some{T}
    value::T
end

==(a::Some, b::Some) = a.value == b.value
convert_other(::Type{Some{T}}, x::Some) where {T} = Some{T}(x.value)
convert_other(::Type{Ref{T}}, x) where {T} = RefValue{T}(x)

Nothing() = nothing

"`isnothing(x)` is `x === nothing`."
isnothing(x) = x === nothing

"`something(choices...)` is the first argument that is not `nothing`, taken out of any `Some`."
function something(choices...)
    found = tuple_fold((found, x) -> found === nothing ? x : found, nothing, choices)
    found === nothing && throw(ArgumentError("every argument of `something` is `nothing`"))
    found isa Some ? found.value : found
end

"`getproperty(x, :name)` is what `x.name` calls."
getproperty(x, name::Symbol) = getfield(x, name)
getproperty(T::Union{Type,TypeVar,typeof(Vararg)}, name::Symbol) = type_field(T, Val(name))
getproperty(t::Tuple, i::Int) = getfield(t, i)

"`setproperty!(x, :name, value)` is what `x.name = value` calls. It converts to the field's type."
function setproperty!(x, name::Symbol, value)
    setfield!(x, name, x isa Module ? value : convert(fieldtype(typeof(x), name), value))
end

"`fieldnames(T)` is a tuple of the names of a type's fields."
fieldnames(T::Type) = tuple_map(i -> fieldname(T, i), index_tuple(fieldcount(T)))
"`fieldtypes(T)` is a tuple of the declared types of a type's fields."
fieldtypes(T::Type) = tuple_map(i -> fieldtype(T, i), index_tuple(fieldcount(T)))
"`propertynames(x)` is a tuple of the names that can follow `x.`."
propertynames(x) = fieldnames(typeof(x))
"`hasproperty(x, :name)` tells whether `x.name` exists."
hasproperty(x, name::Symbol) = name in propertynames(x)
"`hasfield(T, :name)` tells whether a type has that field."
hasfield(T::Type, name::Symbol) = name in fieldnames(T)

"`nameof(x)` is the name of a type, function or module, as a symbol."
nameof(T::Type) = type_name(T)
nameof(f::Function) = function_name(f)
nameof(m::Module) = module_name(m)

"`sizeof(x)` counts the bytes of a type's instances, a value, a string or an array's elements."
sizeof(x) = type_size(typeof(x))
sizeof(T::Type) = type_size(T)
sizeof(name::Symbol) = sizeof(String(name))

"`isbits(x)` tells whether `x` is immutable and holds no reference."
isbits(x) = isbitstype(typeof(x))
"`ismutable(x)` tells whether `x` is of a mutable type."
ismutable(x) = ismutabletype(typeof(x))
issingletontype(T) = isbitstype(T) && type_size(T) == 0

"`typejoin(A, B...)` is the nearest type above all of its arguments that is not a union."
typejoin(A::Type, others::Type...) = tuple_fold(type_join, A, others)

"`A >: B` is `B <: A`."
(>:)(A, B) = B <: A

struct MethodList
    f::Any
    lines::Vector{String}
end

"`methods(f[, types])` lists the methods of a function or a type, or those that such arguments may reach."
methods(f) = MethodList(f, method_texts(f))
methods(f, types::Type{<:Tuple}) = methods(f, type_parameters(types))
methods(f, types) = MethodList(f, method_texts(f, Tuple{dispatch_type(f),types...}))
length(list::MethodList) = length(list.lines)
iterate(list::MethodList, state...) = iterate(list.lines, state...)
