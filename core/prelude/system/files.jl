# Open files, standard input, and the redirection of the standard streams.

export IOStream, open, stdin, redirect_stdout, redirect_stderr, redirect_stdin, redirect_stdio

"The type of an open file."
mutable struct IOStream <: IO
    handle::Any
    name::String
    readable::Bool # neither, once it is closed
    writable::Bool
    mark::Int
end
show(io::IO, file::IOStream) = print(io, "IOStream(", file.name, ")")

"The standard input stream. Under a pipe, the prompt reads from it too."
global stdin::IO = IOStream(file_for_input(), "<fd 0>", true, false, -1)

# An option that is left out follows from the others.
function open_mode(; read = nothing, write = nothing, create = nothing, truncate = nothing,
                   append = nothing)
    overwrites = write === true && read !== true && append !== true
    truncate = something(truncate, overwrites)
    creates = truncate || append === true || overwrites
    write = something(write, creates)
    (read = something(read, !write), write, create = something(create, creates), truncate,
     append = append === true)
end

"""
`open([f,] path, mode = \"r\")` opens a file to read, write (`\"w\"`) or append (`\"a\"`), or with a
`+` to both read and write. With `f` it calls `f` and closes the file.
"""
function open(path::AbstractString, mode::AbstractString; lock = true)
    mode in ("r", "r+", "w", "w+", "a", "a+") ||
        throw(ArgumentError(string("a file's mode is \"r\", \"w\" or \"a\", with or without a ",
                                   "\"+\", and not ", repr(mode))))
    open(path; read = mode == "r" || endswith(mode, '+'), write = mode != "r",
         truncate = startswith(mode, 'w'), append = startswith(mode, 'a'))
end
function open(path::AbstractString; lock = true, options...)
    mode = open_mode(; options...)
    handle = file_open(String(path), mode.read, mode.write, mode.create, mode.truncate)::Handle
    io = IOStream(handle, string("<file ", path, ">"), mode.read, mode.write, -1)
    mode.append && isfile(io) ? seekend(io) : io
end
function open(f::Function, arguments...; options...)
    io = open(arguments...; options...)
    try
        f(io)
    finally
        close(io)
    end
end

function write_text(io::IOStream, text::String)
    io.writable || throw(ArgumentError(string(io.name, " is not open for writing")))
    file_write(io.handle, text)
    nothing
end

# A file that cannot be read is at its end.
take_text(io::IOStream, count::Int) = io.readable ? file_take(io.handle, count)::String : ""
peek_text(io::IOStream, count::Int) = io.readable ? file_peek(io.handle, count)::String : ""
take_through(io::IOStream, last::UInt8) =
    io.readable ? file_take_through(io.handle, Int(last))::String : ""

isopen(io::IOStream) = io.readable || io.writable
isreadable(io::IOStream) = io.readable
iswritable(io::IOStream) = io.writable
flush(io::IOStream) = (io.writable && file_flush(io.handle); nothing)
close(io::IOStream) = (io.readable = io.writable = false; file_close(io.handle); nothing)

position(io::IOStream) = file_position(io.handle)::Int
seek(io::IOStream, n::Integer) = (file_seek(io.handle, Int(n), false); io)
seekend(io::IOStream) = (file_seek(io.handle, 0, true); io)
skip(io::IOStream, n::Integer) = n < 0 || isfile(io) ? seek(io, position(io) + n) : (read(io, n); io)
truncate(io::IOStream, count::Integer) = (file_truncate(io.handle, Int(count)); io)

# Julia can redirect only to what the system knows as a file.
function redirect(name::Symbol, stream::IO)
    bare_stream(stream) isa Union{StandardStream,IOStream,DevNull} ||
        throw(MethodError(getfield(Base, Symbol("redirect_", name)), (stream,)))
    setfield!(Base, name, stream)
    stream
end
function redirect(name::Symbol, f::Function, stream::IO)
    earlier = getfield(Base, name)
    try
        redirect(name, stream)
        f()
    finally
        redirect(name, earlier)
    end
end
redirect(name::Symbol) = refuse(string("redirecting `", name, "` to a new pipe"))

"`redirect_stdout([f,] io)` makes `stdout` mean `io`: from now on, or while `f()` runs."
redirect_stdout(arguments...) = redirect(:stdout, arguments...)
"`redirect_stderr([f,] io)` makes `stderr` mean `io`: from now on, or while `f()` runs."
redirect_stderr(arguments...) = redirect(:stderr, arguments...)
"`redirect_stdin([f,] io)` makes `stdin` mean `io`: from now on, or while `f()` runs."
redirect_stdin(arguments...) = redirect(:stdin, arguments...)

"`redirect_stdio([f]; stdin, stdout, stderr)` redirects each to a stream, or with `f` to a path."
function redirect_stdio(; stdin = nothing, stdout = nothing, stderr = nothing)
    for (name, stream) in pairs((; stdin, stdout, stderr))
        stream === nothing || redirect(name, stream)
    end
end
function redirect_stdio(f; stdin = nothing, stdout = nothing, stderr = nothing)
    is_same(a, b) = a isa AbstractString && b isa AbstractString &&
        (abspath(a) == abspath(b) || samefile(a, b))
    (is_same(stdin, stdout) || is_same(stdin, stderr)) &&
        throw(ArgumentError("the input and an output cannot be the same file"))
    while_redirected(:stdin, stdin) do
        while_redirected(:stdout, stdout) do
            while_redirected(f, :stderr, is_same(stdout, stderr) ? Base.stdout : stderr)
        end
    end
end
while_redirected(f, name, ::Nothing) = f()
while_redirected(f, name, stream::IO) = redirect(name, () -> f(), stream)
while_redirected(f, name, path::AbstractString) =
    open(io -> while_redirected(f, name, io), path, name === :stdin ? "r" : "w")
