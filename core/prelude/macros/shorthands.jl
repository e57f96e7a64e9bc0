# Small macros that spell out a common pattern.

export @something, @coalesce, @invokelatest, @deprecate, @Kwargs, @timed, @showtime

# `(x = a; is_absent(x) ? (x = b; …) : x)`, which ends in `absent`.
function first_present(choices, is_absent, absent)
    foldr(choices; init = absent) do choice, later
        :(let value = $(esc(choice)); $is_absent(value) ? $later : value end)
    end
end

"`@something(choices...)` is `something`, but evaluates no more choices than it needs."
macro something(choices...)
    :(something($(first_present(choices, isnothing, nothing))))
end

"`@coalesce(choices...)` is `coalesce`, but evaluates no more choices than it needs."
macro coalesce(choices...)
    first_present(choices, ismissing, missing)
end

"`@invokelatest f(x)` is `invokelatest(f, x)`. It takes `x.name`, `x[i]` and assignments to them too."
macro invokelatest(code)
    f, arguments... = call_parts(code)
    keywords = filter(x -> isexpr(x, :parameters), arguments)
    esc(Expr(:call, call_latest, keywords..., f, filter(x -> !isexpr(x, :parameters), arguments)...))
end
call_latest(f, arguments...; options...) = invokelatest(() -> f(arguments...; options...))

function call_parts(code)
    isexpr(code, :call) && return code.args
    isexpr(code, :., 2) && code.args[2] isa QuoteNode && return [getproperty, code.args...]
    isexpr(code, :ref) && return [getindex, code.args...]
    isexpr(code, :(=)) && isexpr(code.args[1], (:., :ref)) ||
        throw(ArgumentError("`@invokelatest` needs a call, a property or an index"))
    (_, owner, keys...), value = call_parts(code.args[1]), code.args[2]
    isexpr(code.args[1], :ref) ? [setindex!, owner, value, keys...] :
        [setproperty!, owner, keys..., value]
end

"""
`@deprecate old(x) new(x)` defines and exports the old method, and `@deprecate old new` the old
function. As in Julia by default, a call prints no warning.
"""
macro deprecate(old, new, is_exported = true)
    name = isexpr(old, (:call, :where)) ? call_in(old).args[1] : old
    definition = name !== old ? esc(Expr(:function, old, Expr(:block, new))) :
        :($(esc(old))(arguments...; options...) = $(esc(new))(arguments...; options...))
    exported = isexpr(name, :curly) ? name.args[1] : name
    Expr(:toplevel, is_exported ? esc(Expr(:export, exported)) : nothing, definition)
end
function depwarn(message, name; force = false)
    force && println(stderr, "Warning: ", message)
    nothing
end

"`@Kwargs{a::Int, b}` is the type of the keyword arguments `a` and `b`, gathered by `options...`."
macro Kwargs(fields)
    tuple_type = Expr(:macrocall, GlobalRef(Base, Symbol("@NamedTuple")), __source__, fields)
    :(keywords_type($(esc(tuple_type))))
end
keywords_type(T::Type) = Pairs{Symbol,typejoin(Union{}, fieldtypes(T)...),Nothing,T}

"`@timed code` gives `(; value, time, bytes, gctime, gcstats)`, where the times are in seconds."
macro timed(code)
    :(timed_result(collection_milliseconds()::Int, clock_nanoseconds(true)::Int,
                   allocated_bytes()::Int,
                   $(esc(code)),
                   allocated_bytes()::Int, clock_nanoseconds(true)::Int,
                   collection_milliseconds()::Int))
end
function timed_result(collected::Int, start::Int, before::Int, value, after::Int, stop::Int,
                      later::Int)
    bytes, milliseconds = after - before, later - collected
    (; value, time = (stop - start) / 1e9, bytes, gctime = milliseconds / 1e3,
     gcstats = (allocd = bytes, total_time = milliseconds * 1_000_000))
end

"`@showtime code` is `@time`, with the code as the label."
macro showtime(code)
    :(@time $(string(code)) $(esc(code)))
end
