# Streams in memory and in files, and reading and writing their bytes.

export IOBuffer, IOStream, write, flush, take!, open, close, isopen, read, readline, readlines,
    readchomp, eachline, countlines, eof, position, seek, seekstart, seekend, isfile, rm, tempname

"`IOBuffer([text])` is a stream in memory. `String(take!(io))` gives what was written."
mutable struct IOBuffer <: IO
    data::Vector{UInt8}
    position::Int
    writable::Bool
end
IOBuffer(; sizehint = 0) = IOBuffer()
IOBuffer() = new_struct(IOBuffer, array_new(Array{UInt8,1}, (0,)), 0, true)
IOBuffer(text::AbstractString) = IOBuffer(text_bytes(text))
IOBuffer(bytes::AbstractVector{UInt8}) = IOBuffer(convert(Vector{UInt8}, bytes), 0, false)

function write_text(io::IOBuffer, text::String)
    data = getfield(io, :data)
    and_int(getfield(io, :writable), eq_int(getfield(io, :position), array_length(data))) ||
        return call_opaquely(write_over, io, text)::Nothing
    bytes_append!(data, text)
    setfield!(io, :position, array_length(data))
    nothing
end
function write_over(io::IOBuffer, text::String)
    io.writable || throw(ArgumentError("this stream is not open for writing"))
    start = io.position + 1
    io.position += sizeof(text)
    copyto!(resize!(io.data, max(length(io.data), io.position)), start, text_bytes(text))
    nothing
end
contents(io::IOBuffer) =
    string_from_bytes(getfield(io, :data), 1, array_length(getfield(io, :data)))::String

"`take!(io)` empties an `IOBuffer` and gives the bytes that it held."
function take!(io::IOBuffer)
    io.writable || return copy(io.data)
    bytes = io.data
    io.data, io.position = UInt8[], 0
    bytes
end

"The type of an open file."
mutable struct IOStream <: IO
    path::String
    handle::Int      # of a file that is written, or -1
    source::IOBuffer # all of a file that is read
    is_open::Bool
end
write_text(io::IOStream, text::String) =
    io.handle < 0 ? write_text(io.source, text) : (file_write(io.handle, text); nothing)
show(io::IO, file::IOStream) = print(io, "IOStream(<file ", file.path, ">)")

const Readable = Union{IOBuffer,IOStream}
buffer_of(io::IOBuffer) = io
function buffer_of(io::IOStream)
    io.handle < 0 ? io.source : refuse("reading or seeking in a file that is open for writing")
end

"""
`open([f,] path, mode = \"r\")` opens a file to read, write (`\"w\"`) or append (`\"a\"`). With `f`
it calls `f` and closes the file.
"""
function open(path::AbstractString, mode::AbstractString)
    mode in ("r+", "w+", "a+") && refuse("a file that is open to both read and write")
    mode in ("r", "w", "a") ||
        throw(ArgumentError(string("a file's mode is \"r\", \"w\" or \"a\", not ", repr(mode))))
    mode == "r" ? IOStream(path, -1, IOBuffer(read(path, String)), true) :
        IOStream(path, file_open(String(path), mode == "a"), IOBuffer(), true)
end
function open(path::AbstractString; write = false, append = false, read = !(write || append))
    open(path, string(append ? "a" : write ? "w" : "r", read && (write || append) ? "+" : ""))
end
function open(f::Function, arguments...; options...)
    io = open(arguments...; options...)
    try
        f(io)
    finally
        close(io)
    end
end

"`flush(io)` hands what was written to the operating system."
flush(io::IO) = (stream_flush(); nothing)
flush(io::IOStream) = (io.handle < 0 || file_flush(io.handle, false); nothing)
"`close(io)` finishes writing to a stream."
close(io::IO) = flush(io)
close(io::IOBuffer) = (io.writable = false; nothing)
close(io::IOStream) = (io.is_open = false; io.handle < 0 || file_flush(io.handle, true); nothing)
"`isopen(file)` tells whether a file has not been closed."
isopen(io::IOStream) = io.is_open

"`position(io)` counts the bytes before the next one that is read or written."
position(io::Readable) = buffer_of(io).position
"`seek(io, n)` moves to just after byte `n` of a stream."
seek(io::Readable, n::Integer) =
    (buffer_of(io).position = clamp(n, 0, length(buffer_of(io).data)); io)
"`seekstart(io)` moves to the first byte of a stream."
seekstart(io::Readable) = seek(io, 0)
"`seekend(io)` moves past the last byte of a stream."
seekend(io::Readable) = seek(io, typemax(Int))
"`eof(io)` tells whether a stream has nothing left to read."
eof(io::Readable) = position(io) >= length(buffer_of(io).data)

"""
`write(io, values...)` writes the bytes of strings, characters, numbers and arrays of them to a
stream or a file, and counts them.
"""
write(io::IO, x::Union{AbstractString,AbstractChar,Symbol}) = write_counted(io, plain_text(x))
write(io::IO, x::Union{MachineReal,Complex{<:MachineReal}}) = write(io, UInt8[bytes_of(x)...])
write(io::IO, A::AbstractArray) = sum(x -> write(io, x), A; init = 0)
write(io::IO, bytes::Vector{UInt8}) = write_counted(io, string_from_bytes(bytes, 1, length(bytes)))
write(io::IO, a, b, others...) = sum(x -> write(io, x), (a, b, others...))
write(path::AbstractString, parts...) = open(io -> write(io, parts...), path, "w")
write_counted(io, text) = (write_text(io, text::String); sizeof(text))

"""
`read(source, String)` is all of a file, or the rest of a stream, as text. `read(source[, n])` gives
bytes, and `read(source, T)` one number or character.
"""
read(path::AbstractString, ::Type{String}) = file_read(String(path))::String
read(path::AbstractString, what...) = read(open(path), what...)
function read(io::Readable, count::Integer = typemax(Int))
    start = position(io)
    seek(io, start + min(checked_count(count), length(buffer_of(io).data)))
    buffer_of(io).data[start+1:position(io)]
end
read(io::Readable, ::Type{String}) = String(read(io))
function read(io::Readable, ::Type{T}) where {T<:Union{MachineReal,Complex{<:MachineReal}}}
    bytes = read(io, sizeof(T))
    length(bytes) == sizeof(T) ? reinterpret_bits(T, (bytes...,)) : throw(EOFError())
end
function read(io::Readable, ::Type{Char})
    eof(io) && throw(EOFError())
    start = position(io)
    c = first(String(read(io, 4)))
    seek(io, start + ncodeunits(c))
    c
end
"`readchomp(source)` is `read(source, String)` without its last line ending."
readchomp(source) = chomp(read(source, String))

"`readline(source; keep)` is the next line, without its ending unless `keep` is true."
function readline(io::Readable; keep = false)
    buffer = buffer_of(io)
    stop = something(findnext(==(0x0a), buffer.data, buffer.position + 1), length(buffer.data))
    line = string_from_bytes(buffer.data, buffer.position + 1, stop)::String
    buffer.position = stop
    keep ? line : String(chomp(line))
end
readline(path::AbstractString; keep = false) = readline(open(path); keep)
readline() = readline(stdin) # which is refused by name

struct EachLine{S<:IO}
    stream::S
    keep::Bool
end
iterate(lines::EachLine, state = nothing) =
    eof(lines.stream) ? nothing : (readline(lines.stream; keep = lines.keep), nothing)
isempty(lines::EachLine) = eof(lines.stream)
last(lines::EachLine, count::Integer...) = last(collect(lines), count...)
eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()

"`eachline(source; keep)` iterates over the lines of a file or a stream."
eachline(source = stdin; keep = false) =
    EachLine(buffer_of(source isa AbstractString ? open(source) : source), keep)
"`readlines(source; keep)` is a vector of the lines of a file or a stream."
readlines(source = stdin; keep = false) = push_all!(String[], eachline(source; keep))
"`countlines(source)` counts the lines of a file or a stream."
countlines(source) = count(Returns(true), eachline(source))

"`isfile(path)` tells whether a regular file is there."
isfile(path::AbstractString) = file_exists(String(path))::Bool
"`rm(path; force)` removes a file. With `force`, it is no error if there is none."
function rm(path::AbstractString; force = false)
    force && !isfile(path) || file_remove(String(path))
    nothing
end

"`tempname()` is a fresh path for a temporary file."
tempname() = string("/tmp/dotlens_", string(entropy()::UInt64; base = 36))
