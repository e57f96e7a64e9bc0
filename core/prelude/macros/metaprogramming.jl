# Running code that a program has made, and the tools of those who write macros.

export __precompile__, esc, gensym, macroexpand, include_string
export @eval, @gensym, @generated, @macroexpand, @macroexpand1, @main, @static

"`esc(code)`, in a macro's result, gives names the meaning that they have where the macro is called."
esc(code) = Expr(:escape, code)

const GENSYM_COUNT = Ref(0)

"`gensym([tag])` is a symbol that no other code uses."
gensym() = Symbol("##", GENSYM_COUNT[] += 1)
gensym(tag::Union{Symbol,AbstractString}) = Symbol("##", tag, "#", GENSYM_COUNT[] += 1)

"`@gensym a b` is `a = gensym(:a); b = gensym(:b)`."
macro gensym(names::Symbol...)
    Expr(:block, (:($(esc(name)) = gensym($(QuoteNode(name)))) for name in names)..., nothing)
end

"`__precompile__(false)` asks Julia not to cache a package, which dotlens never does."
__precompile__(is_allowed::Bool = true) = nothing

Module(name::Symbol = :anonymous) = module_create(name)::Module

# Each module has an `eval` and an `include` of its own.
struct EvalInto <: Function
    m::Module
end
struct IncludeInto <: Function
    m::Module
end
(into::EvalInto)(code) = evaluate_value(into.m, code)
(into::IncludeInto)(path::AbstractString) = include(into.m, path)
(into::IncludeInto)(m::Module, path::AbstractString) = include(m, path)
(into::IncludeInto)(mapexpr::Function, path::AbstractString) = include(mapexpr, into.m, path)
show(io::IO, into::EvalInto) = print(io, into.m, ".eval")
show(io::IO, into::IncludeInto) = print(io, into.m, ".include")

"`eval(code)` runs an expression at the top level of the module. `Core.eval(m, code)` names another."
eval(m::Module, code) = evaluate_value(m, code)

"""
`include([mapexpr,] path)` runs a file in the current module, and gives the value of its last
statement. With `mapexpr`, what that gives for each statement runs in its place.
"""
include(m::Module, path::AbstractString) = evaluate_file(m, String(path))
include(mapexpr::Function, m::Module, path::AbstractString) = evaluate_file(m, String(path), mapexpr)

"`include_string([mapexpr,] m, text[, name])` runs text as if it were a file of that name."
include_string(m::Module, text::AbstractString, name::AbstractString = "string") =
    evaluate_text(m, String(text), String(name))
include_string(mapexpr::Function, m::Module, text::AbstractString, name::AbstractString = "string") =
    evaluate_text(m, String(text), String(name), mapexpr)

# A copy of an expression was written in the same place.
deep_copy(origin::Handle, copies) = origin

evaluation(m, code) =
    Expr(:block, Expr(:local, :(value = eval($m, $(esc(Expr(:quote, code)))))),
         Expr(Symbol("latestworld-if-toplevel")), :value)

"`@eval [m] code` quotes the code, fills in each `\$`, and runs it at the top level of the module."
macro eval(code)
    evaluation(__module__, code)
end
macro eval(m, code)
    evaluation(esc(m), code)
end

"`macroexpand(m, code; recursive = true)` is the code with its macro calls expanded, as in the module."
macroexpand(m::Module, code; recursive::Bool = true) =
    with_views_as_calls(expand_value(m, code, recursive))

# `@view` and `@views` only mark an index, and leave `end` and the rest to lowering.
with_views_as_calls(code) = code
function with_views_as_calls(code::Expr)
    parts = map(with_views_as_calls, code.args)
    # An update such as `+=` stores into what it reads.
    is_update = Meta.isoperator(code.head) && Base.operator_precedence(code.head) == 1 &&
        !startswith(String(code.head), ".")
    is_update && Meta.isexpr(code.args[1], :maybeview) && (parts[1] = code.args[1])
    is_marked = code.head in (:view, :maybeview) && Meta.isexpr(parts[1], :ref)
    is_marked ? view_call(getfield(Base, code.head), parts[1].args...) : Expr(code.head, parts...)
end

function view_call(f, array, indices...)
    name = array isa Expr ? gensym(:S) : array
    bound(edge, k) = length(indices) == 1 ? :($edge($name)) : :($edge($name, $k))
    spelled = [with_bounds(index, edge -> bound(edge, k)) for (k, index) in enumerate(indices)]
    name === array || spelled == collect(indices) ? Expr(:call, f, array, spelled...) :
        Expr(:let, Expr(:(=), name, array), Expr(:block, Expr(:call, f, name, spelled...)))
end

function with_bounds(index, bound)
    index === :end && return bound(lastindex)
    index === :begin && return bound(firstindex)
    index isa Expr || return index
    own = index.head === :ref ? 1 : length(index.args) # an inner index has its own bounds
    Expr(index.head, (with_bounds(part, bound) for part in index.args[1:own])..., index.args[own+1:end]...)
end

"`@macroexpand [m] code` is the code with its macro calls expanded."
macro macroexpand(code)
    :(macroexpand($__module__, $(QuoteNode(code))))
end
macro macroexpand(m, code)
    :(macroexpand($(esc(m)), $(QuoteNode(code))))
end

"`@macroexpand1 [m] code` expands the macro calls in the code, and not those that they give."
macro macroexpand1(code)
    :(macroexpand($__module__, $(QuoteNode(code)); recursive = false))
end
macro macroexpand1(m, code)
    :(macroexpand($(esc(m)), $(QuoteNode(code)); recursive = false))
end

"`@static if condition … end` keeps only the branch that applies. It takes `?:`, `&&` and `||` too."
macro static(code)
    code isa Expr && code.head in (:if, :elseif, :&&, :||) ||
        throw(ArgumentError("`@static` needs an `if`, `?:`, `&&` or `||`"))
    esc(static_branch(__module__, code))
end

function static_branch(m, code)
    holds = eval(m, code.args[1])::Bool
    code.head === :&& && return holds && code.args[2]
    code.head === :|| && return holds || code.args[2]
    holds && return code.args[2]
    otherwise = get(code.args, 3, nothing)
    otherwise isa Expr && otherwise.head === :elseif ? static_branch(m, otherwise) : otherwise
end

"`function (@main)(args) … end` defines `main`, which runs after the rest of a script, on `ARGS`."
macro main(definition...)
    eval(__module__, :(const var"#main" = true))
    isempty(definition) && return esc(:main)
    length(definition) == 1 || throw(ArgumentError("`@main` takes the one parameter of `main`"))
    esc(Expr(:call, :main, definition...))
end

function run_main()
    status = something(Main.main(ARGS), 0)
    status == 0 || exit(status)
end

# A call of a macro that had no value when the code was expanded. Reading its name has not raised.
refuse_late_macro(macro_function) = error(
    "the macro ", macro_function, " was defined after the code that calls it was read; ",
    "define it in an earlier top-level statement")

"""
`@generated function f(x) … end` has a body that sees the types of the arguments, and gives the code
for them. Inside a plain function, `if @generated … else … end` offers such a body.
"""
macro generated()
    Expr(:generated)
end
macro generated(definition)
    Meta.isexpr(definition, (:function, :(=)), 2) ||
        error("`@generated` needs the definition of a function")
    signature, body = without_return_type(definition.args[1]), definition.args[2]
    call = call_in(signature)
    has_keywords = length(call.args) > 1 && Meta.isexpr(call.args[2], :parameters)
    esc(has_keywords ? generated_apart(signature, body) : generated_method(signature, body))
end

# Julia does not convert what generated code returns.
without_return_type(signature) = Meta.isexpr(signature, :(::), 2) ? signature.args[1] :
    Meta.isexpr(signature, :where) ?
    Expr(:where, without_return_type(signature.args[1]), signature.args[2:end]...) : signature

generated_method(signature, body) = Expr(
    :function, signature, Expr(:block, Expr(:if, Expr(:generated), body, Expr(:meta, :generated_only))))

call_in(signature) = signature.head === :call ? signature : call_in(signature.args[1])
with_call(signature, call) = signature.head === :call ? call :
    Expr(signature.head, with_call(signature.args[1], call), signature.args[2:end]...)

# The types of keywords are known only once their defaults have run, so a second function takes
# them by position: f(x::T; k = 1) where T = body(k, x), and body(k, x::T) where T is generated.
function generated_apart(signature, body)
    callee, keywords, parameters... = call_in(signature).args
    parameters = map(with_name, parameters)
    plain = [Meta.isexpr(p, :kw) ? p.args[1] : p for p in parameters]
    Meta.isexpr(callee, :(::), 2) && pushfirst!(plain, callee)
    inner, names = gensym(:body), map(parameter_name, keywords.args)
    passed = (is_rest(p) ? Expr(:..., parameter_name(p)) : parameter_name(p) for p in plain)
    Expr(:block, generated_method(with_call(signature, Expr(:call, inner, names..., plain...)), body),
         Expr(:function, with_call(signature, Expr(:call, callee, keywords, parameters...)),
              Expr(:call, inner, names..., passed...)))
end

with_name(p) = Meta.isexpr(p, :(::), 1) ? Expr(:(::), gensym(), p.args[1]) :
    Meta.isexpr(p, (:kw, :...)) ? Expr(p.head, with_name(p.args[1]), p.args[2:end]...) : p
parameter_name(p) = Meta.isexpr(p, (:kw, :(::), :...)) ? parameter_name(p.args[1]) : p
is_rest(p) = Meta.isexpr(p, :...) ||
    Meta.isexpr(p, :(::), 2) && Meta.isexpr(p.args[2], :curly) && p.args[2].args[1] === :Vararg
