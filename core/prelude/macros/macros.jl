# What lowering and the built-in macros call. Tests are in testing.jl, and `@printf` in printf.jl.

# `new(values...)`
new_converted(T, values) = new_struct(T, tuple_map(
    (i, x) -> convert(fieldtype(T, i), x), index_tuple(nfields(values)), values)...)

# `x.name = value`, where the struct has `const` fields.
function set_unless_constant(x, name, value, constants)
    tuple_fold((found, constant) -> found | (constant === name), false, constants) &&
        error("setfield!: const field .", name, " of type ", nameof(typeof(x)), " cannot be changed")
    setfield!(x, name, convert(fieldtype(typeof(x), name), value))
end

# The two parts of `middle..., a, b = items`.
function split_end(items, ::Val{count}) where {count}
    n = length(items)
    n >= count || throw(ArgumentError("too few items to assign to the names after `...`"))
    items isa Tuple && return (tuple_slice(items, 1, n - count), tuple_slice(items, n - count + 1, n))
    all = collect(items)
    middle = all[1:n-count]
    (items isa AbstractString ? join(middle) : middle, all[n-count+1:n])
end

# The value of a docstring.
struct Documented
    scope::Module
    name::Symbol
end

function show(io::IO, d::Documented)
    d.scope === Main || print(io, d.scope, ".")
    print(io, d.name)
end

function show_named(text, value)
    println(text, " = ", repr(value))
    value
end

seconds_between(start, value, stop) = (stop - start) / 1e9
bytes_between(before, value, after) = after - before

function bytes_text(bytes)
    bytes < 1024 && return string(bytes, " bytes")
    amount = bytes / 1024
    for unit in ("KiB", "MiB")
        amount < 1024 && return formatted("%.3f %s", amount, unit)
        amount /= 1024
    end
    formatted("%.3f GiB", amount)
end

function report_time(label, start, before, value, after, stop)
    call_opaquely(print_time, label, seconds_between(start, value, stop), bytes_between(before, value, after))
    value
end

function print_time(label, seconds, bytes)
    print(label === nothing ? formatted("%10.6f", seconds) : formatted("%s: %.6f", label, seconds))
    println(" seconds", bytes == 0 ? "" : string(" (", bytes_text(bytes), " allocated)"))
end

log_message(level, scope, place, message, details...) =
    call_opaquely(print_log, level, scope, place, message, details)::Nothing

function print_log(level, scope, place, message, details)
    title = level === :info ? "Info" : level === :warn ? "Warning" : "Error"
    lines = String[string(line) for line in split(string(title, ": ", message), "\n")]
    for (name, value) in details
        text = value isa AbstractArray ? sprint(show, MIME{Symbol("text/plain")}(), value) : repr(value)
        shown = split(text, "\n")
        if length(shown) == 1
            push!(lines, string("  ", name, " = ", text))
        else
            push!(lines, string("  ", name, " ="))
            for line in shown
                push!(lines, string("   ", line))
            end
        end
    end
    level === :info || push!(lines, string("@ ", scope, " ", place))
    for (i, line) in enumerate(lines)
        margin = length(lines) == 1 ? "[" : i == 1 ? "┌" : i == length(lines) ? "└" : "│"
        println(stderr, margin, " ", line)
    end
end
