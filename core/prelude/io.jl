# Streams. Every kind has one method of `write_text(io, ::String)`, which all output ends in.

export IO, IOBuffer, IOContext, IOStream, stdout, stderr, devnull, print, println, printstyled,
    write,
    flush, take!, sprint, string, repr, display, displaysize, MIME, open, close, read, readline,
    readlines, eachline, eof, seekstart, isfile, rm, tempname, exit, time, time_ns

"The supertype of streams."
abstract type IO end

struct StandardStream <: IO
    descriptor::Int
end

"The standard output stream."
const stdout = StandardStream(1)
"The standard error stream."
const stderr = StandardStream(2)
function write_text(io::StandardStream, text::String)
    stream_write(getfield(io, :descriptor), text)
    nothing
end

struct DevNull <: IO end
"A stream that discards what is written to it."
const devnull = DevNull()
write_text(::DevNull, ::String) = nothing

"`IOBuffer([text])` is a stream in memory. `String(take!(io))` gives what was written."
mutable struct IOBuffer <: IO
    data::Vector{UInt8}
    consumed::Int
end
IOBuffer() = new_struct(IOBuffer, array_new(Array{UInt8,1}, (0,)), 0)
IOBuffer(text::AbstractString) = IOBuffer(codeunits(text), 0)
function write_text(io::IOBuffer, text::String)
    bytes_append!(getfield(io, :data), text)
    setfield!(io, :consumed, array_length(getfield(io, :data)))
    nothing
end
contents(io::IOBuffer) =
    string_from_bytes(getfield(io, :data), 1, array_length(getfield(io, :data)))::String

"`take!(io)` empties an `IOBuffer` and gives the bytes that it held."
function take!(io::IOBuffer)
    bytes = io.data
    io.data, io.consumed = UInt8[], 0
    bytes
end

"`seekstart(io)` makes the next read from an `IOBuffer` start at its first byte."
seekstart(io::IOBuffer) = (io.consumed = 0; io)

"The type of a file that is open for writing."
struct IOStream <: IO
    path::String
    pending::IOBuffer
end
write_text(io::IOStream, text::String) = write_text(io.pending, text)

const OPEN_FILES = IOStream[]

# Runs when the program ends.
close_open_files() = foreach(close, filter(io -> !isempty(io.pending.data), OPEN_FILES))

"""
`open([f,] path, mode = \"r\")` opens a file to read, write (`\"w\"`) or append (`\"a\"`). With `f`
it calls `f` and closes the file.
"""
function open(path::AbstractString, mode::AbstractString = "r")
    mode == "r" && return IOBuffer(read(path, String))
    mode == "w" || mode == "a" ||
        throw(ArgumentError(string("a file's mode is \"r\", \"w\" or \"a\", not ", repr(mode))))
    file_write(String(path), "", mode == "a")
    last(push!(OPEN_FILES, IOStream(path, IOBuffer())))
end
function open(f::Function, arguments...)
    io = open(arguments...)
    try
        f(io)
    finally
        close(io)
    end
end

"`flush(io)` hands what was written to the operating system."
flush(io::IO) = (stream_flush(); nothing)
flush(io::IOStream) = (file_write(io.path, String(take!(io.pending)), true); nothing)
"`close(io)` finishes writing to a stream."
close(io::IO) = flush(io)
close(io::IOStream) = (filter!(other -> other !== io, OPEN_FILES); flush(io))

"`read(source, String)` is all of a file, or the rest of a stream, as text."
read(path::AbstractString, ::Type{String}) = file_read(String(path))::String
function read(io::IOBuffer, ::Type{String})
    text = string_from_bytes(io.data, io.consumed + 1, length(io.data))::String
    io.consumed = length(io.data)
    text
end

"`eof(io)` tells whether a stream has nothing left to read."
eof(io::IOBuffer) = io.consumed >= length(io.data)
"`readline(source; keep)` is the next line, without its ending unless `keep` is true."
function readline(io::IOBuffer; keep = false)
    stop = something(findnext(==(0x0a), io.data, io.consumed + 1), length(io.data))
    line = string_from_bytes(io.data, io.consumed + 1, stop)::String
    io.consumed = stop
    keep ? line : String(chomp(line))
end
readline() = readline(stdin) # which is refused by name
readline(path::AbstractString; keep = false) = readline(open(path); keep)
"`readlines(source; keep)` is a vector of the lines of a file or a stream."
function readlines(io::IOBuffer; keep = false)
    lines = String[]
    while !eof(io)
        push!(lines, readline(io; keep))
    end
    lines
end
readlines() = readlines(stdin)
readlines(path::AbstractString; keep = false) = readlines(open(path); keep)
"`eachline(source; keep)` iterates over the lines of a file or a stream."
eachline(source = stdin; keep = false) = readlines(source; keep)

"`isfile(path)` tells whether a regular file is there."
isfile(path::AbstractString) = file_exists(String(path))::Bool
"`rm(path; force)` removes a file. With `force`, it is no error if there is none."
function rm(path::AbstractString; force = false)
    force && !isfile(path) || file_remove(String(path))
    nothing
end

"`tempname()` is a fresh path for a temporary file."
tempname() = string("/tmp/dotlens_", string(entropy()::UInt64; base = 36))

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
haskey(io::IO, key::Symbol) = setting(io, key, no_init) !== no_init

"`displaysize([io])` is the rows and columns that `display` fills at most."
displaysize(io::IO = stdout) = setting(io, :displaysize, screen_size())::Tuple{Int,Int}

"""
`write(io, texts...)` writes strings, characters or bytes to a stream or a file, and counts the
bytes.
"""
function write(io::IO, x::Union{AbstractString,AbstractChar,UInt8,AbstractVector{UInt8}})
    text = x isa Union{AbstractString,AbstractChar} ? string(x) : String(vcat(x))
    write_text(io, text)
    sizeof(text)
end
write(io::IO, a, b, others...) = sum(x -> write(io, x), (a, b, others...))
write(path::AbstractString, parts...) = open(io -> write(io, parts...), path, "w")

"`print([io,] values...)` writes values plainly: strings and characters have no quotes."
print(io::IO, x) = (invokelatest(show, io, x); nothing)
print(io::IO, x::Union{String,SubString,Char,Symbol,MachineInteger}) = write_text(io, plain_text(x))
print(io::IO, x::IEEEFloat) = write_text(io, float_digits(x, is_compact(io), "e"))
print(io::IO, values...) = (invokelatest(print_each, io, values); nothing)
print(values...) = (invokelatest(print_each, stdout, values); nothing)
print_each(io, values::Tuple) = tuple_fold((io, x) -> (print(io, x); io), io, values)

"`println([io,] values...)` is `print` followed by a new line."
println(io::IO, values...) = (invokelatest(print_each, io, values); write_text(io, "\n"))
println(values...) = println(stdout, values...)
"`printstyled([io,] values...; color, bold)` is `print`. The style is accepted and not shown."
printstyled(values...; style...) = print(values...)

"`sprint(f, args...; context)` is the text that `f(io, args...)` writes."
function sprint(f, args...; context = nothing)
    settings = context isa Pair ? (context,) : context
    text_written(f, settings isa Tuple ? IOContext(devnull, settings...) : settings, args...)
end
function text_written(f, context, args...)
    buffer = IOBuffer()
    invokelatest(f, context === nothing ? buffer : inheriting(buffer, context), args...)
    contents(buffer)
end

plain_text(x) = text_written(print, nothing, x)
plain_text(x::String) = x
plain_text(x::Symbol) = symbol_text(x)::String
plain_text(x::Bool) = x ? "true" : "false"
plain_text(x::BitInteger) = integer_digits(x, 10, 1)
plain_text(x::IEEEFloat) = float_digits(x, false, "e")

"""
`string(values...)` joins what `print` writes for each value. For an integer it takes `base` and
`pad`.
"""
string(values...) = invokelatest(joined_text, values)::String
string(n::Integer; base = 10, pad = 1) =
    n isa BitInteger ? integer_digits(n, Int(base), Int(pad)) : plain_text(n)
joined_text(values::Tuple) = string_concat(tuple_map(plain_text, values)...)

"`repr(x; context)` is the text that `show` writes for `x`."
repr(x; context = nothing) = sprint(show, x; context)
repr(mime::Union{MIME,AbstractString}, x; context = nothing) = sprint(show, mime, x; context)

"`MIME(\"text/plain\")` selects the longer form of `show` that the prompt uses."
struct MIME{Name} end
MIME(name::AbstractString) = MIME{Symbol(name)}()
const PlainText = MIME{symbol_from("text/plain")}

"`display(x)` shows a value as the prompt does."
function display(x)
    text = text_written(show, with_setting(stdout, :limit, true), PlainText(), x)
    write_text(stdout, string_concat(text, "\n")::String)
end

"`exit(status = 0)` ends the program."
exit(status::Integer = 0) = (close_open_files(); process_exit(Int(status)))
"`time_ns()` reads a steady clock, in nanoseconds."
time_ns() = clock_nanoseconds(true)::Int % UInt64
"`time()` is the seconds since 1970 began."
time() = clock_nanoseconds(false)::Int / 1e9
