# Reading and writing the bytes of any stream. Strings carry the bytes, so a kind of stream needs
# only `write_text`, or `take_text` and `peek_text`.

export write, read, read!, readbytes!, readchomp, readuntil, readline, readlines, eachline,
    readeach, countlines, eof, peek, skipchars, flush, close, isopen, isreadable, iswritable,
    isreadonly, position, seek, seekstart, seekend, skip, truncate, mark, unmark, reset, ismarked,
    bytesavailable, readavailable, hton, ntoh, htol, ltoh, ENDIAN_BOM

const PlainNumber = Union{MachineReal,Complex{<:MachineReal}}
const BYTES_AT_ONCE = 1 << 20 # of an array, which is so never held twice

# A user's stream has `write(io, ::UInt8)`, or `read(io, UInt8)` and `eof(io)`.
function write_text(io::IO, text::String)
    is_default(typeof(write), typeof(io), UInt8) && error(typeof(io), " does not support byte I/O")
    foreach(byte -> write(io, byte), codeunits(text))
end
function take_text(io::IO, count::Int)
    is_default(typeof(read), typeof(io), Type{UInt8}) &&
        error(typeof(io), " does not support byte I/O")
    bytes = UInt8[]
    while length(bytes) < count && !eof(io)
        push!(bytes, read(io, UInt8))
    end
    String(bytes)
end
peek_text(io::IO, count::Int) = refuse(string("looking ahead in a ", typeof(io)))

# All up to and with the byte `last`.
function take_through(io::IO, last::UInt8)
    bytes = UInt8[]
    while !eof(io) && (isempty(bytes) || bytes[end] != last)
        push!(bytes, read(io, UInt8))
    end
    String(bytes)
end

take_text(io::IOContext, count::Int) = take_text(io.io, count)
peek_text(io::IOContext, count::Int) = peek_text(io.io, count)
take_text(::DevNull, ::Int) = ""
peek_text(::DevNull, ::Int) = ""

"""
`write(io, values...)` writes the bytes of strings, characters, numbers and arrays of them to a
stream or a file, and counts them.
"""
write(io::IO, x::Union{AbstractString,AbstractChar,Symbol}) = write_counted(io, plain_text(x))
write(io::IO, x::PlainNumber) = write_counted(io, array_bytes([x], 0, sizeof(x)))
write(io::IO, cell::Ref) = write(io, eltype(cell)[cell[]])
write(io::IO, B::BitArray) = write(io, B.chunks)
write(io::IO, a, b, others...) = sum(x -> write(io, x), (a, b, others...))
write(io::IO, source::IO) = copy_stream(io, source)
write(path::AbstractString, first, others...) = open(io -> write(io, first, others...), path, "w")
write_counted(io, text) = (write_text(io, text::String); sizeof(text))

function write(io::IO, A::AbstractArray)
    isbitstype(eltype(A)) ||
        error("`write` needs elements that are plain bits, and not ", eltype(A))
    dense = A isa Array ? A : copyto!(new_array(eltype(A), size(A)), A)
    for done in 0:BYTES_AT_ONCE:sizeof(dense)-1
        write_text(io, array_bytes(dense, done, min(BYTES_AT_ONCE, sizeof(dense) - done))::String)
    end
    sizeof(dense)
end

function copy_stream(destination::IO, source::IO)
    total = 0
    while !eof(source)
        total += write_counted(destination, take_text(source, BYTES_AT_ONCE))
    end
    total
end

"""
`read(source, String)` is all of a file, or the rest of a stream, as text. `read(source[, n])` gives
bytes, and `read(source, T)` one number or character.
"""
read(path::AbstractString, ::Type{String}) = file_read(String(path))::String
read(path::AbstractString, what...) = open(io -> read(io, what...), path)
read(io::IO, count::Integer = typemax(Int); all = true) =
    text_bytes(take_text(io, checked_count(count)))
read(io::IO, ::Type{String}) = take_text(io, typemax(Int))
read(io::IO, ::Type{T}) where {T<:PlainNumber} = value_of_bytes(T, take_text(io, sizeof(T)))
read(io::IO, ::Type{Char}) = (c = peek(io, Char); take_text(io, ncodeunits(c)); c)

function value_of_bytes(::Type{T}, text::String) where {T}
    sizeof(text) == sizeof(T) || throw(EOFError())
    T === Bool && return text != "\0"
    cell = new_array(T, (1,))
    array_set_bytes!(cell, 0, text)
    cell[1]
end

"`peek(io, T = UInt8)` is `read(io, T)`, but leaves the bytes in the stream."
peek(io::IO) = peek(io, UInt8)
peek(io::IO, ::Type{T}) where {T<:PlainNumber} = value_of_bytes(T, peek_text(io, sizeof(T)))
# It asks for no more bytes than the character has, since a terminal would wait for them.
peek(io::IO, ::Type{Char}) = first(peek_text(io, clamp(leading_ones(peek(io)), 1, 4)))

"`read!(source, A)` fills an array with the next bytes of a stream, or the first of a file."
read!(path::AbstractString, A) = open(io -> read!(io, A), path)
read!(io::IO, cell::Ref{T}) where {T} = setindex!(cell, read!(io, new_array(T, (1,)))[1])
function read!(io::IO, A::AbstractArray)
    isbitstype(eltype(A)) || return map!(_ -> read(io, eltype(A)), A, eachindex(A))
    A isa Array || return copyto!(A, read!(io, new_array(eltype(A), size(A))))
    for done in 0:BYTES_AT_ONCE:sizeof(A)-1
        wanted = min(BYTES_AT_ONCE, sizeof(A) - done)
        text = take_text(io, wanted)
        array_set_bytes!(A, done, text)
        sizeof(text) == wanted || throw(EOFError())
    end
    A
end
function read!(io::IO, B::BitArray)
    chunks = read!(io, similar(B.chunks))
    length(B) % 64 == 0 || chunks[end] >> (length(B) % 64) == 0 ||
        throw(DimensionMismatch("the stream holds more bits than the BitArray"))
    copyto!(B.chunks, chunks)
    B
end

"""
`readbytes!(io, bytes, n = length(bytes))` reads at most `n` bytes into a vector, which grows if it
must, and counts them.
"""
function readbytes!(io::IO, bytes::AbstractArray{UInt8}, count = length(bytes); all = true)
    taken = read(io, count)
    length(taken) > length(bytes) && resize!(bytes, length(taken))
    copyto!(bytes, taken)
    length(taken)
end

"`readchomp(source)` is `read(source, String)` without its last line ending."
readchomp(source) = chomp(read(source, String))
"`readavailable(io)` is `read(io)` for an `IOBuffer` or a regular file."
readavailable(io::Seekable) = io isa IOBuffer || isfile(io) ? read(io) :
    refuse("reading just what a pipe or a terminal holds now")

"""
`readuntil(source, delimiter; keep)` reads past the next character, string or byte that is given.
The result holds the delimiter only if `keep` is true.
"""
readuntil(path::AbstractString, delimiter; keep = false) =
    open(io -> readuntil(io, delimiter; keep), path)
readuntil(io::IO, byte::UInt8; keep = false) = readuntil(io, [byte]; keep)
readuntil(io::IO, bytes::AbstractVector{UInt8}; keep = false) =
    text_bytes(readuntil(io, String(collect(bytes)); keep))
function readuntil(io::IO, delimiter::Textual; keep = false)
    ending, taken = plain_text(delimiter), UInt8[]
    has_ended() = length(taken) >= sizeof(ending) &&
        array_bytes(taken, length(taken) - sizeof(ending), sizeof(ending)) === ending
    while !has_ended() && !eof(io)
        bytes_append!(taken, take_through(io, codeunit(ending, sizeof(ending))))
    end
    string_from_bytes(taken, 1, length(taken) - (keep || !has_ended() ? 0 : sizeof(ending)))::String
end

"`readline(source = stdin; keep)` is the next line, without its ending unless `keep` is true."
function readline(io::IO = stdin; keep = false)
    line = take_through(io, 0x0a)::String
    keep ? line : String(chomp(line))
end
readline(path::AbstractString; keep = false) = open(io -> readline(io; keep), path)

struct EachLine{S<:IO}
    stream::S
    keep::Bool
    owns_stream::Bool
end
function iterate(lines::EachLine, state = nothing)
    eof(lines.stream) || return (readline(lines.stream; keep = lines.keep), nothing)
    lines.owns_stream && close(lines.stream)
    nothing
end
isempty(lines::EachLine) = eof(lines.stream)
last(lines::EachLine, count::Integer...) = last(collect(lines), count...)
eltype(::Type{<:EachLine}) = String
IteratorSize(::Type{<:EachLine}) = SizeUnknown()

"`eachline(source = stdin; keep)` iterates over the lines of a file or a stream."
eachline(io::IO = stdin; keep = false) = EachLine(io, keep, false)
eachline(path::AbstractString; keep = false) = EachLine(open(path), keep, true)
"`readlines(source = stdin; keep)` is a vector of the lines of a file or a stream."
readlines(source = stdin; keep = false) = push_all!(String[], eachline(source; keep))

"`countlines(source; eol)` counts the lines of a file or a stream."
countlines(path::AbstractString; eol = '\n') = open(io -> countlines(io; eol), path)
function countlines(io::IO; eol = '\n')
    isascii(eol) || throw(ArgumentError("a line must end in an ASCII character"))
    total = 0
    while !isempty(take_through(io, UInt8(eol)))
        total += 1
    end
    total
end

struct ReadEachIterator{T,S<:IO}
    stream::S
end
iterate(items::ReadEachIterator{T}, state = nothing) where {T} =
    eof(items.stream) ? nothing : (read(items.stream, T), nothing)
isempty(items::ReadEachIterator) = eof(items.stream)
IteratorSize(::Type{<:ReadEachIterator}) = SizeUnknown()

"`readeach(io, T)` iterates over `read(io, T)` until the stream ends."
readeach(io::IO, T::Type) = ReadEachIterator{T,typeof(io)}(io)

"`skipchars(test, io; linecomment)` moves past the characters that pass the test, and past comments."
function skipchars(test, io::IO; linecomment = nothing)
    while !eof(io)
        c = peek(io, Char)
        c === linecomment ? readline(io) : test(c) ? read(io, Char) : break
    end
    io
end

"`eof(io)` tells whether a stream has nothing left to read. It waits until that is known."
eof(io::IO) = isempty(peek_text(io, 1))
"`flush(io)` hands what was written to the operating system."
flush(io::IO) = nothing
flush(io::IOContext) = flush(io.io)
flush(::StandardStream) = (stream_flush(); nothing)
"`close(io)` finishes with a stream."
close(io::Union{StandardStream,DevNull}) = flush(io)
close(io::IOContext) = close(io.io)
"`isopen(io)` tells whether a stream has not been closed."
isopen(::Union{StandardStream,DevNull}) = true
isopen(io::IOContext) = isopen(io.io)
"`isreadable(x)` tells whether a stream, or the file at a path, can be read."
isreadable(io::Union{StandardStream,DevNull}) = io isa DevNull
"`iswritable(x)` tells whether a stream, or the file at a path, can be written."
iswritable(::Union{StandardStream,DevNull}) = true
"`isreadonly(io)` tells whether a stream can be read and not written."
isreadonly(io::IO) = isreadable(io) && !iswritable(io)

const Seekable = Union{IOBuffer,IOStream}

"`seekstart(io)` moves to the first byte of a stream."
seekstart(io::IO) = seek(io, 0)
"`mark(io)` remembers the position of a stream for `reset`, and gives it."
mark(io::Seekable) = (io.mark = position(io))
"`ismarked(io)` tells whether a stream has a mark."
ismarked(io::Seekable) = io.mark >= 0
"`unmark(io)` removes the mark of a stream, and tells whether there was one."
unmark(io::Seekable) = ismarked(io) && (io.mark = -1; true)
"`reset(io)` goes back to the mark of a stream, and removes it."
function reset(io::Seekable)
    ismarked(io) || throw(ArgumentError("the stream has no mark"))
    seek(io, io.mark)
    unmark(io)
    position(io)
end

"Tells the order of a number's bytes in memory. This value means that the lowest comes first."
const ENDIAN_BOM = 0x04030201
"`hton(x)` is `x` with its highest byte first in memory, as networks and some files want it."
hton(x) = x isa Complex ? Complex(bswap(x.re), bswap(x.im)) : bswap(x)
"`ntoh(x)` undoes `hton`."
ntoh(x) = hton(x)
"`htol(x)` is `x` with its lowest byte first in memory, as it already is."
htol(x) = x
"`ltoh(x)` undoes `htol`."
ltoh(x) = x
