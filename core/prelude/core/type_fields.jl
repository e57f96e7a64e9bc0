# The fields that Julia's types have, such as `T.parameters` and `T.name.wrapper`.

"What `T.parameters` is: a list of any values, which never changes."
struct SimpleVector
    items::Tuple
end
svec(items...) = SimpleVector(items)

@inline length(list::SimpleVector) = nfields(list.items)::Int
@inline isempty(list::SimpleVector) = length(list) == 0
@inline getindex(list::SimpleVector, i::Integer) = list.items[i]
getindex(list::SimpleVector, indices::AbstractVector) = SimpleVector(list.items[indices])
@inline iterate(list::SimpleVector, state...) = iterate(list.items, state...)
@inline splat_items(list::SimpleVector) = list.items
firstindex(::SimpleVector) = 1
@inline lastindex(list::SimpleVector) = length(list)
keys(list::SimpleVector) = OneTo(length(list))
map(f, list::SimpleVector) = Any[f(item) for item in list]
==(a::SimpleVector, b::SimpleVector) = a.items == b.items
show(io::IO, list::SimpleVector) = print(io, "svec(", join(map(repr, list), ", "), ")")

"What `T.name` is: the declaration that all the types of one name share."
struct TypeName
    wrapper::Type
end
typename(T::Type) = TypeName(type_wrapper(T))
@inline function getproperty(declared::TypeName, name::Symbol)
    T = getfield(declared, :wrapper)
    name === :wrapper ? T : name === :name ? nameof(T) : name === :module ? parentmodule(T) :
        name === :names ? SimpleVector(fieldnames(T)) : refuse_type_field(name)
end
show(io::IO, declared::TypeName) = print(io, "typename(", declared.wrapper, ")")

refuse_type_field(name) = refuse(string("the field `", name, "` of a type"))

function type_field(T, ::Val{name}) where {name}
    T isa DataType && return data_type_field(T, name)
    name in part_names(T) || throw(FieldError(typeof(T), name))
    parts = type_parts(T)
    name === first(part_names(T)) && return parts[1]
    T isa Union && return Union{tail(parts)...}
    name === :ub ? parts[3] : nfields(parts) > 1 ? parts[2] : throw(UndefRefError())
end
part_names(T) = T isa UnionAll ? (:var, :body) : T isa Union ? (:a, :b) :
    T isa TypeVar ? (:name, :lb, :ub) : T === Union{} ? () : (:T, :N)

@inline function data_type_field(T, name::Symbol)
    name === :parameters && return SimpleVector(type_parameters(T))
    name === :name && return typename(T)
    name === :super && return supertype(T)
    name === :types && return SimpleVector(T <: Tuple ? type_parameters(T) : fieldtypes(T))
    name === :instance || refuse_type_field(name)
    issingletontype(T) ? new_struct(T) : throw(UndefRefError())
end

unwrap_unionall(T) = T isa UnionAll ? unwrap_unionall(T.body) : T
rewrap_unionall(part, T) = T isa UnionAll ? type_where(T.var, rewrap_unionall(part, T.body)) : part
isvarargtype(T) = T isa typeof(Vararg)
unwrapva(T) = isvarargtype(T) ? T.T : T
uniontypes(T::Type) = Any[union_members(T)...]
UnionAll(variable::TypeVar, body) = type_where(variable, body)
TypeVar(name::Symbol, upper = Any) = type_var(name, Union{}, upper)
TypeVar(name::Symbol, lower, upper) = type_var(name, lower, upper)

"The module of `Core.Compiler.return_type(f, Tuple{types...})`, which asks inference about a call."
const Compiler = part_of_base(:Compiler, (return_type = inferred_result,))
inferred_result(f, types::Type{<:Tuple}) = return_type(f, type_parameters(types)...)
inferred_result(f, ::Type{Union{}}) = Union{}
const _return_type = inferred_result
