# Questions about types, methods and modules.

export isprimitivetype, isstructtype, isimmutable, fieldoffset, supertypes, subtypes, typeintersect,
    hasmethod, invoke, names, fullname, parentmodule, isconst, getglobal, setglobal!,
    isdefinedglobal, @invoke

"`isprimitivetype(T)` tells whether the values of `T` are bits with no fields, as an `Int`'s are."
function isprimitivetype(T)
    isconcretetype(T) &&
        (T <: Union{MachineReal,Char} || T <: Real && T <: Union{Float16,WideInteger})
end

"`isstructtype(T)` tells whether `T` was declared with `struct` or `mutable struct`."
isstructtype(T) = T isa Union{DataType,UnionAll} && !isabstracttype(T) && !isprimitivetype(T)

fieldnames(::Type{Float16}) = ()
fieldnames(::WideType) = ()

"`isimmutable(x)` is `!ismutable(x)`."
isimmutable(x) = !ismutable(x)
"`fieldoffset(T, i)` counts the bytes before field `i` in a value of type `T`."
fieldoffset(T::DataType, i::Integer) = UInt(field_offset(T, Int(i))::Int)

"`supertypes(T)` is a tuple of `T` and the types above it, up to `Any`."
supertypes(T::Type) = T === Any ? (Any,) : (T, supertypes(supertype(T))...)

"`subtypes(T)` is a vector of the types that were declared directly under `T`, by name."
function subtypes(T::Type)
    isabstracttype(T) || return Type[]
    declared = unique(Flatten(map(types_declared_in, (Base, Main))))
    below = filter(S -> S !== Any && type_wrapper(supertype(S)) === type_wrapper(T), declared)
    sort!(collect(Any, filter(!=(Union{}), map(S -> typeintersect(S, T), below))); by = string)
end

function types_declared_in(m::Module)
    found = Any[]
    for name in module_names(m, true)
        x = isdefined(m, name) ? getfield(m, name) : nothing
        x isa Module && x !== m && m !== Base && module_parent(x) === m && x !== Base &&
            append!(found, types_declared_in(x))
        x isa Union{DataType,UnionAll} && is_nominal(x) && type_name(x) === name &&
            push!(found, type_wrapper(x))
    end
    found
end
is_nominal(T) = try type_wrapper(T) isa Type catch; false end

"`typeintersect(A, B)` is the type of the values that are of both types."
function typeintersect(A::Type, B::Type)
    shared = type_intersection(A, B)
    shared === nothing ? refuse(string("the intersection of ", A, " and ", B)) : shared
end

argument_types(types) = types isa Tuple ? types : type_parameters(types::Type{<:Tuple})

"`hasmethod(f, types)` tells whether one method of `f` takes all arguments of those types."
hasmethod(f, types) = has_method(Tuple{dispatch_type(f),argument_types(types)...})::Bool

"`invoke(f, Tuple{types...}, arguments...)` calls the method of `f` that those types reach."
@inline function invoke(f, types::Type{<:Tuple}, arguments...; options...)
    declared = (dispatch_type(f), type_parameters(types)...)
    isempty(options) && return invoke_method(Tuple{declared...}, f, arguments...)
    keywords = values(options)
    signature = Tuple{typeof(kwcall),typeof(keywords),declared...}
    invoke_method(signature, kwcall, keywords, f, arguments...)
end

"`@invoke f(x::A, y)` is `invoke(f, Tuple{A, typeof(y)}, x, y)`."
macro invoke(call)
    call isa Expr && call.head === :call || throw(ArgumentError("`@invoke` needs a call"))
    is_keyword(part) = part isa Expr && part.head in (:parameters, :kw)
    is_typed(part) = part isa Expr && part.head === :(::)
    keywords, parts = filter(is_keyword, call.args), filter(!is_keyword, call.args[2:end])
    names = map(_ -> gensym(), parts)
    bindings = map((name, part) -> :($name = $(is_typed(part) ? part.args[1] : part)), names, parts)
    declared(name, part) = is_typed(part) ? part.args[2] : :($dispatch_type($name))
    types = map(declared, names, parts)
    invocation = Expr(:call, invoke, keywords..., call.args[1], :($Tuple{$(types...)}), names...)
    esc(Expr(:let, Expr(:block, bindings...), invocation))
end

return_types(f, types) = Any[return_type(f, argument_types(types)...)]

"`names(m; all)` is a sorted vector of the names that a module exports, or of all that it defines."
function names(m::Module; all::Bool = false)
    own = module_names(m, all || m === Main)::Vector{Symbol}
    m === Base && filter!(name -> home(name) === Base || parentmodule(home(name)) === Base, own)
    sort!(union(own, m === Main ? [:Base, :Core, :Main] : [nameof(m)]))
end

propertynames(m::Module) = names(m)

# The module in which Julia defines a name of the library.
home(name::Symbol) = isdefined(Base, home_name(name)) ? getfield(Base, home_name(name)) : Base

"`parentmodule(x)` is the module in which a module, a type or a function was defined."
function parentmodule(m::Module)
    parent = module_parent(m)
    parent === Base ? home(nameof(m)) : parent
end
parentmodule(T::Type) = type_module(T) === Base ? home(type_name(T)) : type_module(T)
parentmodule(f::Function) = parentmodule(typeof(f))
"`fullname(m)` is a tuple of the names that lead to a module."
function fullname(m::Module)
    m === Base || parentmodule(m) === m ? (nameof(m),) : (fullname(parentmodule(m))..., nameof(m))
end

"`isconst(m, name)` tells whether a module's variable is constant."
isconst(m::Module, name::Symbol) = is_constant(m, name)::Bool
"`getglobal(m, name)` reads a module's variable."
getglobal(m::Module, name::Symbol) = getfield(m, name)
"`setglobal!(m, name, value)` writes a module's variable."
setglobal!(m::Module, name::Symbol, value) = setfield!(m, name, value)
"`isdefinedglobal(m, name)` tells whether a module's variable has a value."
isdefinedglobal(m::Module, name::Symbol) = isdefined(m, name)
