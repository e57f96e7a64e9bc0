# Parsing text, and asking about code.

"The module of functions on code, such as `Meta.parse`, `Meta.isexpr` and `Meta.show_sexpr`."
const Meta = part_of_base(:Meta, (parse = parse_code,), :quot, :isexpr, :isidentifier, :isoperator,
                          :isunaryoperator, :isbinaryoperator, :ispostfixoperator, :show_sexpr)

"""
`Meta.parse(text)` is the code in `text`. `Meta.parse(text, start)` is the next statement and the
index after it. With `raise = false`, an error is returned as an `Expr`, as incomplete code always is.
"""
function parse_code(text::AbstractString, start::Integer; filename = "none", greedy::Bool = true,
                    raise::Bool = true, depwarn::Bool = true)
    code, next = parse_next(String(text), Symbol(filename), Int(start), greedy)::Tuple{Any,Int}
    raise && isexpr(code, :error) && throw(code.args[1])
    (code, next)
end

function parse_code(text::AbstractString; filename = "none", raise::Bool = true, depwarn::Bool = true)
    code, next = parse_code(text, 1; filename, raise)
    (next > ncodeunits(text) || isexpr(code, :error)) && return code
    extra = ParseError("extra token after end of expression")
    raise ? throw(extra) : Expr(:error, extra.msg)
end

"`Meta.parseall(text)` is all the statements in `text`, as an `Expr` whose head is `:toplevel`."
parseall(text::AbstractString; filename = "none", lineno::Integer = 1) =
    parse_source("\n"^(lineno - 1) * text, Symbol(filename))::Expr

"`Meta.parseatom(text, start)` is the name, literal or bracket at `start`, and the index after it."
parseatom(text::AbstractString, start::Integer; filename = "none") =
    parse_code(text, start; filename, greedy = false, raise = false)

"`Meta.quot(x)` is code whose value is the code `x`, in which `\$` still interpolates."
quot(x) = Expr(:quote, x)

"`Meta.isexpr(x, head[, n])` tells whether `x` is an `Expr` with that head, or one of them, and `n` arguments."
isexpr(x, heads) = x isa Expr && x.head in heads
isexpr(x, head::Symbol) = x isa Expr && x.head === head
isexpr(x, heads, count::Int) = isexpr(x, heads) && length(x.args) == count

"`Meta.isidentifier(name)` tells whether `name` is spelled as the name of a variable is."
isidentifier(name::Union{Symbol,AbstractString}) = is_identifier(String(name))

function operator_named(name)
    level, is_operator, is_unary, groups_right = operator_facts(Symbol(name))::Tuple{Int,Bool,Bool,Bool}
    (; level, is_operator, is_unary, groups_right)
end

"`Meta.isoperator(name)` tells whether `name` is spelled as an operator."
isoperator(name::Union{Symbol,AbstractString}) = operator_named(name).is_operator

"`Meta.isunaryoperator(name)` tells whether `name` is a function that may stand before its operand."
isunaryoperator(name::Symbol) = operator_named(name).is_unary

"`Meta.ispostfixoperator(name)` tells whether `name` stands after its operand, as `'` does."
ispostfixoperator(name::Union{Symbol,AbstractString}) = isoperator(name) && startswith(String(name), '\'')

"`Meta.isbinaryoperator(name)` tells whether `name` may stand between two operands."
function isbinaryoperator(name::Symbol)
    is_unary_only = isunaryoperator(name) && operator_precedence(name) in (0, operator_precedence(:<))
    isoperator(name) && !is_unary_only && !ispostfixoperator(name)
end

"`Base.operator_precedence(name)` is higher for an operator that binds tighter, and 0 for any other name."
operator_precedence(name::Symbol) = operator_named(name).level
operator_precedence(x) = 0

"`Base.operator_associativity(name)` is `:left`, `:right` or `:none`."
function operator_associativity(name::Symbol)
    (; level, is_unary, groups_right) = operator_named(name)
    (groups_right || (is_unary && level == 0)) && return :right
    level in (0, operator_precedence(:<)) || name in (:+, :++, :*) ? :none : :left
end

"`Meta.show_sexpr([io,] code)` writes code as nested tuples, each a head and its arguments."
show_sexpr(code) = show_sexpr(stdout, code)
show_sexpr(io::IO, code, indent::Int = 0) = show(io, code)

function show_sexpr(io::IO, code::QuoteNode, indent::Int = 0)
    print(io, "(:quote, #QuoteNode\n", " "^(indent + 2))
    show_sexpr(io, code.value, indent + 2)
    print(io, "\n", " "^indent, ")")
end

function show_sexpr(io::IO, code::Expr, indent::Int = 0)
    is_block = code.head === :block
    print(io, "(", repr(code.head))
    for argument in code.args
        print(io, is_block ? ",\n" * " "^(indent + 2) : ", ")
        show_sexpr(io, argument, indent + 2)
    end
    print(io, isempty(code.args) ? "," : is_block ? "\n" * " "^indent : "", ")")
end
