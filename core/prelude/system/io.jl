# Printing. Every kind of stream has one method of `write_text(io, ::String)`, which all output ends
# in.

export IO, IOContext, stdout, stderr, devnull, print, println, sprint, string, repr,
    display, displaysize, MIME, showable, time, time_ns

"The supertype of streams."
abstract type IO end

struct StandardStream <: IO
    descriptor::Int
end

const STANDARD_OUTPUT = StandardStream(1)
"The standard output stream, unless `redirect_stdout` has changed it."
global stdout::IO = STANDARD_OUTPUT
"The standard error stream, unless `redirect_stderr` has changed it."
global stderr::IO = StandardStream(2)
function write_text(io::StandardStream, text::String)
    stream_write(getfield(io, :descriptor), text)
    nothing
end

struct DevNull <: IO end
"A stream that discards what is written to it."
const devnull = DevNull()
write_text(::DevNull, ::String) = nothing

# One setting of an IOContext, in front of the older ones.
struct Setting
    key::Symbol
    value::Any
    older::Any
end

"""
`IOContext(io, :key => value...)` is `io` with settings, such as `:compact`, that `get(io, key,
default)` reads.
"""
struct IOContext{I<:IO} <: IO
    io::I
    settings::Any
    IOContext{I}(io, settings) where {I} = new{I}(io, settings)
end
function IOContext(io::IO, settings::Pair...)
    tuple_fold((io, setting) -> with_setting(io, setting.first, setting.second), inheriting(io, io),
               settings)
end
IOContext(io::IO, context::IO) = inheriting(io, context)
write_text(io::IOContext, text::String) = write_text(getfield(io, :io), text)

bare_stream(io) = io isa IOContext ? getfield(io, :io) : io
settings_of(io) = io isa IOContext ? getfield(io, :settings) : nothing
with_settings(io, settings) =
    new_struct(IOContext{typeof(bare_stream(io))}, bare_stream(io), settings)
inheriting(io, context) = with_settings(io, settings_of(context))
with_setting(io, key::Symbol, value) =
    with_settings(io, new_struct(Setting, key, value, settings_of(io)))

function setting(io::IO, key::Symbol, default)
    entry = settings_of(io)
    while entry !== nothing
        getfield(entry, :key) === key && return getfield(entry, :value)
        entry = getfield(entry, :older)
    end
    default
end
get(io::IO, key::Symbol, default) = setting(io, key, default)
getindex(io::IO, key::Symbol) = haskey(io, key) ? setting(io, key, nothing) : throw(KeyError(key))
haskey(io::IO, key::Symbol) = setting(io, key, no_init) !== no_init

"`displaysize([io])` is the rows and columns that `display` fills at most."
displaysize(io::IO = stdout) = setting(io, :displaysize, screen_size())::Tuple{Int,Int}

"`print([io,] values...)` writes values plainly: strings and characters have no quotes."
print(io::IO, x) = (call_opaquely(show, io, x); nothing)
print(io::IO, x::Union{AbstractString,Char,Symbol,MachineInteger}) = write_text(io, plain_text(x))
print(io::IO, x::IEEEFloat) = write_text(io, float_digits(x, is_compact(io), "e"))
print(io::IO, values...) = (call_opaquely(print_each, io, values); nothing)
print(values...) = (call_opaquely(print_each, stdout, values); nothing)
print_each(io, values::Tuple) = tuple_fold((io, x) -> (print(io, x); io), io, values)

"`println([io,] values...)` is `print` followed by a new line."
println(io::IO, values...) = (call_opaquely(print_each, io, values); write_text(io, "\n"))
println(values...) = (call_opaquely(println, stdout, values...); nothing)

"`sprint(f, args...; context)` is the text that `f(io, args...)` writes."
function sprint(f, args...; context = nothing, sizehint = 0)
    settings = context isa Pair ? (context,) : context
    text_written(f, settings isa Tuple ? IOContext(devnull, settings...) : settings, args...)
end
function text_written(f, context, args...)
    buffer = IOBuffer()
    call_opaquely(f, context === nothing ? buffer : inheriting(buffer, context), args...)
    contents(buffer)
end

plain_text(x) = text_written(print, nothing, x)
plain_text(x::String) = x
plain_text(s::AbstractString) = join(s)
plain_text(x::Symbol) = symbol_text(x)::String
plain_text(x::Bool) = x ? "true" : "false"
plain_text(x::BitInteger) = integer_digits(x, 10, 1)
plain_text(x::IEEEFloat) = float_digits(x, false, "e")

"""
`string(values...)` joins what `print` writes for each value. For an integer it takes `base` and
`pad`.
"""
string(values...) = call_opaquely(joined_text, values)::String
function string(n::Integer; base = nothing, pad = nothing)
    (base === nothing) & (pad === nothing) && return plain_text(n)
    something(base, 10) < -1 && refuse("a negative base")
    integer_digits(+n, Int(something(base, 10)), Int(something(pad, 1)))
end
joined_text(values::Tuple) = string_concat(tuple_map(plain_text, values)...)

"`repr(x; context)` is the text that `show` writes for `x`."
repr(x; context = nothing) = sprint(show, x; context)
repr(mime::Union{MIME,AbstractString}, x; context = nothing) = sprint(show, mime, x; context)

"`MIME(\"text/plain\")` selects the longer form of `show` that the prompt uses."
struct MIME{Name} end
MIME(name::AbstractString) = MIME{Symbol(name)}()
print(io::IO, ::MIME{Name}) where {Name} = print(io, Name)
"`showable(mime, x)` tells whether `show` has a method for `x` and that type of text."
showable(mime::Union{MIME,AbstractString}, x) = applicable(show, stdout, MIME(string(mime)), x)
const PlainText = MIME{symbol_from("text/plain")}

"`display([mime,] x)` shows a value as the prompt or the notebook does."
function display(x)
    is_in_notebook()::Bool && return (call_opaquely(display_in_notebook, x); nothing)
    write_text(STANDARD_OUTPUT, string_concat(displayed_text(x), "\n")::String)
end
function display(mime::Union{MIME,AbstractString}, x)
    is_in_notebook()::Bool && return (call_opaquely(display_in_notebook, string(mime), x); nothing)
    string(mime) == "text/plain" ? display(x) : println(repr(mime, x))
end
displayed_text(x, mime = PlainText()) =
    text_written(show, with_setting(STANDARD_OUTPUT, :limit, true), mime, x)

"`time_ns()` reads a steady clock, in nanoseconds."
time_ns() = clock_nanoseconds(true)::Int % UInt64
"`time()` is the seconds since 1970 began."
time() = clock_nanoseconds(false)::Int / 1e9
