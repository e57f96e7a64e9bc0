# `Base.Cartesian`: macros that write code once for each of N dimensions. A template is a name `i`,
# which stands for `i_1`, `i_2` and so on, or a function such as `d -> x_d + d`.

const Cartesian = part_of_base(:Cartesian, (;), Symbol("@nloops"), Symbol("@nref"), Symbol("@ncall"),
                               Symbol("@ncallkw"), Symbol("@nexprs"), Symbol("@nextract"),
                               Symbol("@nall"), Symbol("@nany"), Symbol("@ntuple"), Symbol("@nif"))

for_dimension(name::Symbol, d::Int) = Symbol(name, "_", d)
function for_dimension(template::Expr, d::Int)
    isexpr(template, :->) && template.args[1] isa Symbol ||
        throw(ArgumentError("expected a function of one argument, such as `d -> i_d`"))
    body = with_dimension(template.args[2], template.args[1], d)
    isexpr(body, :block) && length(body.args) <= 2 ? only_statement(body) : body
end
for_dimensions(template, count::Int) = Any[for_dimension(template, d) for d in 1:count]

function only_statement(block::Expr)
    statements = filter(x -> !(x isa LineNumberNode), block.args)
    length(statements) == 1 ? statements[1] : block
end

# Writes `d` for the variable, in names such as `x_d` and `x_{d+1}` too.
with_dimension(code, variable::Symbol, d::Int) = code
function with_dimension(name::Symbol, variable::Symbol, d::Int)
    name === variable && return d
    text, mark = string(name, "_"), string("_", variable, "_")
    while occursin(mark, text)
        text = replace(text, mark => string("_", d, "_"))
    end
    Symbol(chop(text))
end
function with_dimension(code::Expr, variable::Symbol, d::Int)
    parts = Any[with_dimension(part, variable, d) for part in code.args]
    is_numbered = isexpr(code, :curly, 2) && parts[1] isa Symbol && parts[2] isa Int &&
        endswith(String(parts[1]), "_")
    is_numbered ? Symbol(parts...) : folded(Expr(code.head, parts...))
end

const FOLDED_ARITHMETIC = (; +, -, *, /, ^, div)
const FOLDED_COMPARISONS = (; ==, <, >, <=, >=)

# The value of a call of one of `functions` on literal numbers, or else the code.
function folded_call(code, functions)
    isexpr(code, :call) && code.args[1] isa Symbol && haskey(functions, code.args[1]) &&
        all(x -> x isa Number, code.args[2:end]) ? functions[code.args[1]](code.args[2:end]...) : code
end

# A branch that is not taken may name a variable that does not exist, such as `i_0`.
function folded(code::Expr)
    isexpr(code, (:if, :elseif)) || return folded_call(code, FOLDED_ARITHMETIC)
    condition = isexpr(code.args[1], :block) ? only_statement(code.args[1]) : code.args[1]
    holds = folded_call(condition, FOLDED_COMPARISONS)
    taken = holds isa Bool ? get(code.args, holds ? 2 : 3, nothing) : code
    taken !== code && isexpr(taken, :elseif) ? Expr(:if, taken.args...) : taken
end

"""
`@nloops N i A [before [after]] body` nests N loops over the axes of `A`, with `i_1` innermost. A
template may give the ranges in place of `A`, and code for the start and the end of each loop's body.
"""
macro nloops(count::Int, index::Symbol, ranges, parts::Expr...)
    1 <= length(parts) <= 3 ||
        throw(ArgumentError("`@nloops` takes a body, after two templates at most"))
    range_for(d) =
        ranges isa Symbol ? :($(GlobalRef(Base, :axes))($ranges, $d)) : for_dimension(ranges, d)
    around(position, d) = position < length(parts) ? for_dimension(parts[position], d) : nothing
    esc(foldl(1:count; init = parts[end]) do body, d
        Expr(:for, Expr(:(=), for_dimension(index, d), range_for(d)),
             Expr(:block, around(1, d), body, around(2, d)))
    end)
end

"`@nref 2 A i` is `A[i_1, i_2]`."
macro nref(count::Int, array::Symbol, template)
    esc(Expr(:ref, array, for_dimensions(template, count)...))
end

"`@ncall 2 f a i` is `f(a, i_1, i_2)`."
macro ncall(count::Int, f, arguments...)
    esc(Expr(:call, f, front(arguments)..., for_dimensions(arguments[end], count)...))
end

"`@ncallkw 2 f options a i` is `f(a, i_1, i_2; options...)`."
macro ncallkw(count::Int, f, options, arguments...)
    esc(Expr(:call, f, Expr(:parameters, Expr(:..., options)), front(arguments)...,
             for_dimensions(arguments[end], count)...))
end

"`@nexprs 2 d -> x_d = d` is `x_1 = 1; x_2 = 2`."
macro nexprs(count::Int, template::Expr)
    esc(Expr(:block, for_dimensions(template, count)...))
end

"`@nextract 2 x y` is `x_1 = y[1]; x_2 = y[2]`. A template may give the values in place of `y`."
macro nextract(count::Int, name::Symbol, source::Union{Symbol,Expr})
    value_for(d) = source isa Symbol ? Expr(:ref, source, d) : for_dimension(source, d)
    esc(Expr(:block, (Expr(:(=), for_dimension(name, d), value_for(d)) for d in 1:count)...))
end

"`@ntuple 2 i` is `(i_1, i_2)`."
macro ntuple(count::Int, template)
    esc(Expr(:tuple, for_dimensions(template, count)...))
end

chained(head::Symbol, conditions::Vector) =
    isempty(conditions) ? head === :&& : foldr((a, b) -> Expr(head, a, b), conditions)

"`@nall 2 d -> i_d > 1` is `i_1 > 1 && i_2 > 1`."
macro nall(count::Int, template::Expr)
    esc(chained(:&&, for_dimensions(template, count)))
end

"`@nany 2 d -> i_d > 1` is `i_1 > 1 || i_2 > 1`."
macro nany(count::Int, template::Expr)
    esc(chained(:||, for_dimensions(template, count)))
end

"`@nif N condition then [otherwise]` is an `if` of N branches, the last of which has no condition."
macro nif(count::Int, condition, branch, otherwise = branch)
    esc(foldr(1:count-1; init = for_dimension(otherwise, count)) do d, later
        Expr(:if, for_dimension(condition, d), for_dimension(branch, d), later)
    end)
end
