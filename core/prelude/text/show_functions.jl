# Functions and their methods as text.

is_builtin(f) = typeof(f) === typeof(tuple)
is_callable_struct(f) =
    !is_builtin(f) && !any(startswith(type_text(typeof(f)), lead) for lead in ("typeof(", "var\""))

# `show` says in which module to find a function, and `print` does not.
function show(io::IO, f::Function)
    is_callable_struct(f) && return show_default(io, f)
    text = type_text(typeof(f))
    is_named = !is_builtin(f) && startswith(text, "typeof(")
    print(io, is_named ? chop(text; head = 7) : nameof(f))
end
print(io::IO, f::Function) =
    is_callable_struct(f) ? call_opaquely(show, io, f) : print(io, nameof(f))
summary(io::IO, f::Function) = show(io, PlainText(), f)
show(io::IO, f::BroadcastFunction) = print(io, BroadcastFunction, "(", repr(f.f), ")")
show(io::IO, f::Splat) = print(io, "splat(", f.f, ")")
function show(io::IO, f::ComposedFunction)
    f.outer === (!) && return print(io, "!", operand_text(f.inner, is_chain(f.inner)))
    print(io, operand_text(f.outer, false), " ∘ ", operand_text(f.inner, is_chain(f.inner)))
end
is_chain(f) = f isa ComposedFunction && f.outer !== (!)
operand_text(f, is_compound) =
    is_compound || is_operator_name(repr(f))::Bool ? string("(", repr(f), ")") : repr(f)

function show(io::IO, ::PlainText, f::Function)
    (is_compact(io) || f isa Union{Returns,Splat,ComposedFunction}) && return show(io, f)
    count = length(methods(f))
    kind = is_builtin(f) ? "built-in function" :
        string(is_macro(f) ? "macro" : "generic function", " with ", counted(count, "method"))
    print(io, is_callable_struct(f) ? string("(::", typeof(f), ")") : f, " (", kind, ")")
end
is_macro(f) = !is_callable_struct(f) && startswith(String(nameof(f)), "@")
counted(count, noun) = string(count, " ", noun, count == 1 ? "" : "s")

function show(io::IO, list::MethodList)
    print(io, "# ", counted(length(list), "method"), " for ", list.f, ":")
    foreach(((i, line),) -> print(io, "\n [", i, "] ", line), enumerate(list.lines))
end
