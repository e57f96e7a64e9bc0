# What must hold when any text is read as a table.

const DELIMITERS = ((), (',',), ('\t',), ('→',))
const ELEMENTS = ((), (Float64,), (Int,), (String,), (Any,), (Bool,), (Char,), (UInt8,))
const KEYWORDS = ((;), (; header = true), (; skipstart = 1), (; quotes = false), (; comments = true),
                  (; comments = true, comment_char = '§'), (; header = true, skipstart = 2),
                  (; header = true, quotes = false, comments = true))

# The table, or the message that refuses it. Any other kind of exception is a fault.
function outcome(text, options...; keywords...)
    try
        readdlm(IOBuffer(text), options...; keywords...)
    catch exception
        exception isa Union{ArgumentError,ErrorException} ? exception.msg : rethrow()
    end
end

# A row of blanks is written as a blank line, which is skipped.
survives_writing(table) = !any(field -> all(isspace, field), table[:, 1]) &&
    !startswith(table[1], '\ufeff')

function check_written(table, delimiter)
    io = IOBuffer()
    writedlm(io, table, delimiter)
    @assert isequal(outcome(String(take!(io)), delimiter, eltype(table)), table)
end

function check_table(choice, text)
    options = (DELIMITERS[choice%4+1]..., ELEMENTS[choice÷4%8+1]...)
    keywords = KEYWORDS[choice÷32+1]
    result = outcome(text, options...; keywords...)
    if !occursin('\r', text)
        from_windows = "\ufeff" * replace(text, "\n" => "\r\n")
        @assert isequal(outcome(from_windows, options...; keywords...), result)
    end
    result isa String && return
    table = result isa Tuple ? result[1] : result
    @assert table isa Matrix
    isempty(table) && return
    if eltype(table) <: Number || eltype(table) == String && survives_writing(table)
        check_written(table, ';')
    end
end
