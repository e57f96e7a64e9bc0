# Streams in memory.

export IOBuffer, take!

"""
`IOBuffer([text or bytes]; read, write, append, truncate)` is a stream in memory.
`String(take!(io))` gives what was written.
"""
mutable struct IOBuffer <: IO
    data::Vector{UInt8}
    position::Int
    writable::Bool
    readable::Bool
    append::Bool # writing goes to the end, and leaves the position for reading
    mark::Int
end
IOBuffer(; read = true, write = true, options...) = IOBuffer(UInt8[]; read, write, options...)
IOBuffer() = new_struct(IOBuffer, array_new(Array{UInt8,1}, (0,)), 0, true, true, false, -1)
IOBuffer(text::AbstractString) = IOBuffer(text_bytes(text))
function IOBuffer(bytes::AbstractVector{UInt8}; sizehint = 0, maxsize = nothing, options...)
    maxsize === nothing || refuse("an IOBuffer with a `maxsize`")
    mode = open_mode(; options...)
    io = IOBuffer(convert(Vector{UInt8}, bytes), 0, mode.write, mode.read, mode.append, -1)
    mode.truncate && (io.data = UInt8[])
    io
end

function write_text(io::IOBuffer, text::String)
    data = getfield(io, :data)
    is_at_end = eq_int(getfield(io, :position), array_length(data))
    and_int(and_int(getfield(io, :writable), is_at_end), getfield(io, :append) === false) ||
        return call_opaquely(write_over, io, text)::Nothing
    bytes_append!(data, text)
    setfield!(io, :position, array_length(data))
    nothing
end
function write_over(io::IOBuffer, text::String)
    io.writable || throw(ArgumentError("this stream is not open for writing"))
    start = io.append ? length(io.data) : io.position
    array_set_bytes!(resize!(io.data, max(length(io.data), start + sizeof(text))), start, text)
    io.append || (io.position += sizeof(text))
    nothing
end
contents(io::IOBuffer) =
    string_from_bytes(getfield(io, :data), 1, array_length(getfield(io, :data)))::String

function peek_text(io::IOBuffer, count::Int)
    io.readable || throw(ArgumentError("this stream is not open for reading"))
    array_bytes(io.data, io.position, min(count, bytesavailable(io)))::String
end
take_text(io::IOBuffer, count::Int) = (text = peek_text(io, count); io.position += sizeof(text); text)
function take_through(io::IOBuffer, last::UInt8)
    stop = something(findnext(==(last), io.data, io.position + 1), length(io.data))
    take_text(io, stop - io.position)
end

"`take!(io)` empties an `IOBuffer` and gives the bytes that it held."
function take!(io::IOBuffer)
    io.writable || return copy(io.data)
    bytes = io.data
    io.data, io.position, io.mark = UInt8[], 0, -1
    bytes
end

"`bytesavailable(io)` counts the bytes that can be read from an `IOBuffer`."
bytesavailable(io::IOBuffer) = length(io.data) - io.position
eof(io::IOBuffer) = bytesavailable(io) <= 0
isopen(io::IOBuffer) = io.readable || io.writable
isreadable(io::IOBuffer) = io.readable
iswritable(io::IOBuffer) = io.writable
function close(io::IOBuffer)
    io.data, io.position, io.mark, io.readable, io.writable = UInt8[], 0, -1, false, false
    nothing
end

"`position(io)` counts the bytes before the next one that is read or written."
position(io::IOBuffer) = io.position
"`seek(io, n)` moves to just after byte `n` of a stream."
seek(io::IOBuffer, n::Integer) = (io.position = clamp(n, 0, length(io.data)); io)
"`seekend(io)` moves past the last byte of a stream."
seekend(io::IOBuffer) = seek(io, length(io.data))
"`skip(io, n)` moves `n` bytes on in a stream, or back."
skip(io::IOBuffer, n::Integer) = seek(io, io.position + min(n, bytesavailable(io)))

"`truncate(io, n)` cuts a stream to `n` bytes, or fills it up to `n` with zeros."
function truncate(io::IOBuffer, count::Integer)
    io.writable || throw(ArgumentError("this stream is not open for writing"))
    kept = min(length(io.data), checked_count(count))
    resize!(io.data, count)[kept+1:end] .= 0x00
    seek(io, io.position)
end

function show(io::IO, buffer::IOBuffer)
    print(io, "IOBuffer(data=UInt8[...], readable=", buffer.readable, ", writable=",
          buffer.writable, ", seekable=", isopen(buffer), ", append=", buffer.append, ", size=",
          length(buffer.data), ", maxsize=", isopen(buffer) ? "Inf" : "0", ", ptr=",
          buffer.position + 1, ", mark=", buffer.mark, ")")
end
