# Code as values. core/expand/expression.c reads and makes these types by the positions of their fields.

export Expr, QuoteNode, GlobalRef, LineNumberNode

"`Expr(head, args...)` is a piece of code: `:(f(x))` has the head `:call`, and the arguments `:f` and `:x`."
mutable struct Expr
    head::Symbol
    args::Vector{Any}
    origin::Any # the syntax that it was made from, which says where it was written, or `nothing`
    Expr(head::Symbol, args...) = new(head, Any[args...], nothing)
end

"`QuoteNode(x)` is code whose value is `x`, even where `x` is a symbol or an expression."
struct QuoteNode
    value::Any
end

"`GlobalRef(m, name)` is code that means the global `name` of the module `m`, wherever it stands."
struct GlobalRef
    mod::Module
    name::Symbol
end

"`LineNumberNode(line, file)` says where the next statement of a block was written."
struct LineNumberNode
    line::Int
    file::Union{Symbol,Nothing}
end
LineNumberNode(line::Integer) = LineNumberNode(line, nothing)
LineNumberNode(line::Integer, file::AbstractString) = LineNumberNode(line, Symbol(file))

# Where code was written is no part of what it is.
==(a::Expr, b::Expr) = a.head === b.head && isequal(a.args, b.args)
==(a::QuoteNode, b::QuoteNode) = isequal(a.value, b.value)
hash(code::Expr, seed::UInt) = hash(code.args, hash(code.head, seed))
hash(code::QuoteNode, seed::UInt) = hash(code.value, seed + 1)

function copy(code::Expr)
    result = Expr(code.head)
    result.args = Any[argument isa Expr ? copy(argument) : argument for argument in code.args]
    result.origin = code.origin
    result
end

"`Base.remove_linenums!(code)` removes the `LineNumberNode`s from the blocks in `code`, and returns it."
function remove_linenums!(code)
    code isa Expr || return code
    code.head in (:block, :quote) && filter!(x -> !(x isa LineNumberNode || isexpr(x, :line)), code.args)
    foreach(remove_linenums!, code.args)
    code
end
