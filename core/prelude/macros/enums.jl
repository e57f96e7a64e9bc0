# Enumerations. Each is a struct of one integer, so it is stored and compared as that integer is.

export Enum, instances, @enum

"`Enum{T}` is the supertype of the types that `@enum` defines, whose values are integers of type `T`."
abstract type Enum{T<:Integer} end

# `@enum` adds a method, which gives the module, and a named tuple of the members' integers.
function enum_members end

"`instances(T)` is a tuple of the values of an enumeration."
instances(::Type{E}) where {E<:Enum} = tuple_map(n -> new_struct(E, n), values(enum_members(E)[2]))
typemin(::Type{E}) where {E<:Enum} = minimum(instances(E))
typemax(::Type{E}) where {E<:Enum} = maximum(instances(E))

enum_value(x::Enum) = getfield(x, 1)
(::Type{T})(x::Enum) where {T<:Integer} = T(enum_value(x))
isless(a::E, b::E) where {E<:Enum} = isless(enum_value(a), enum_value(b))
broadcastable(x::Enum) = Ref(x)
write(io::IO, x::Enum) = write(io, enum_value(x))
read(io::IO, ::Type{E}) where {E<:Enum} = E(read(io, fieldtype(E, 1)))

function enum_name(x::Enum)
    name = findfirst(==(enum_value(x)), enum_members(typeof(x))[2])
    something(name, Symbol("<invalid #", enum_value(x), ">"))
end
print(io::IO, x::Enum) = print(io, enum_name(x))
function show(io::IO, x::Enum)
    is_visible = isdefined(Main, enum_name(x)) && getfield(Main, enum_name(x)) === x
    is_visible || is_compact(io) ? print(io, x) : print(io, enum_members(typeof(x))[1], ".", x)
end
show(io::IO, ::PlainText, x::Enum) = print(io, x, "::", nameof(typeof(x)), " = ", repr(enum_value(x)))
function show(io::IO, ::PlainText, ::Type{E}) where {E<:Enum}
    isconcretetype(E) || return show(io, E)
    print(io, "Enum ", E, ":", (string("\n", x, " = ", repr(enum_value(x))) for x in instances(E))...)
end

"""
`@enum Name[::T] a b=5 c` defines a type and a constant for each of its values, which count up from 0
or from the last that was given. The values may stand in a `begin` block.
"""
macro enum(declaration, members...)
    name, T = isexpr(declaration, :(::), 2) ?
        (declaration.args[1], eval(__module__, declaration.args[2])) : (declaration, Int32)
    name isa Symbol && T isa DataType && T <: Integer && isbitstype(T) ||
        throw(ArgumentError("`@enum` needs a name, with or without an integer type as in `A::UInt8`"))
    listed = length(members) == 1 && isexpr(members[1], :block) ? members[1].args : collect(members)
    numbers = numbered_members(__module__, T, filter(x -> !(x isa LineNumberNode), listed))
    definition = :(struct $name <: $(Enum{T})
        value::$T
        $name(n::$Integer) = $(member_test(:n, values(numbers))) ? new(n) :
            $refuse_enum_value($name, n)
    end)
    description = :($(GlobalRef(Base, :enum_members))(::$Type{$name}) = $((__module__, numbers)))
    constants = (:(const $member = $name($n)) for (member, n) in pairs(numbers))
    esc(Expr(:toplevel, definition, description, constants..., nothing))
end

refuse_enum_value(E, n) = throw(ArgumentError(string("invalid value for Enum ", nameof(E), ": ", n)))

# Code with no loop and no branch, so that a kernel can vectorise it.
function member_test(variable::Symbol, numbers::Tuple)
    low, high = extrema(numbers)
    all(n -> n == high || n + one(n) in numbers, numbers) &&
        return :($(&)($(<=)($low, $variable), $(<=)($variable, $high)))
    Expr(:call, |, (:($(==)($variable, $n)) for n in numbers)...)
end

function numbered_members(m::Module, T::Type, members)
    isempty(members) && throw(ArgumentError("`@enum` needs one value or more"))
    names, numbers = Symbol[], T[]
    for member in members
        name, number = isexpr(member, (:(=), :kw), 2) ? (member.args[1], eval(m, member.args[2])) :
            (member, number_after(numbers))
        name isa Symbol && isidentifier(name) && number isa Integer ||
            throw(ArgumentError("a value of `@enum` is written `name`, or `name = integer`"))
        (name in names || number in numbers) &&
            throw(ArgumentError(string("`", name, "` repeats a name or an integer of its `@enum`")))
        push!(names, name)
        push!(numbers, number)
    end
    NamedTuple{Tuple(names)}(Tuple(numbers))
end

function number_after(numbers::Vector{T}) where {T}
    isempty(numbers) && return zero(T)
    numbers[end] < typemax(T) || throw(ArgumentError(string("the values of `@enum` overflow ", T)))
    T(numbers[end] + one(T))
end
