# Tables in text files. A byte-order mark, CRLF and blank lines make no difference to what is read.

export readdlm, writedlm

# `replace` takes patterns and functions too, so `check` cannot tell what it runs.
exchanged(text, old::String, new::String) =
    occursin(old, text) ? join(split(text, old), new) : String(text)

# The field in double quotes that opens at `start`, and the index after it. `""` stands for a quote.
function quoted_field(text::String, start::Int)
    stop = string_find(text, "\"", start + 1)::Int
    while stop != 0 && stop < sizeof(text) && codeunit(text, stop + 1) == UInt8('"')
        stop = string_find(text, "\"", stop + 2)::Int
    end
    stop == 0 && error("a quoted field is never closed")
    (SubString(exchanged(byte_span(text, start + 1, stop - 1), "\"\"", "\"")), stop + 1)
end

function starts_at(bytes::Vector{UInt8}, i::Int, mark::Vector{UInt8})
    !isempty(mark) && bytes[i] == mark[1] &&
        all(k -> get(bytes, i + k - 1, 0x00) == mark[k], keys(mark))
end

# The index of the byte that ends the field at `i`. With no delimiter, a space or a tab does.
function field_end(bytes, i, delimiter, comment)
    while bytes[i] != UInt8('\n') && !starts_at(bytes, i, delimiter) &&
        !starts_at(bytes, i, comment)
        isempty(delimiter) && Char(bytes[i]) in (' ', '\t') && break
        i += 1
    end
    i
end

# A vector of fields for each line. `text` ends with a new line.
function split_table(text::String, delimiter::Vector{UInt8}, comment::Vector{UInt8}, quotes::Bool,
                     skip_blanks::Bool)
    bytes = text_bytes(text)
    rows, row = Vector{SubString{String}}[], SubString{String}[]
    i = 1
    while i <= length(bytes)
        is_quoted = quotes && bytes[i] == UInt8('"')
        field, after = is_quoted ? quoted_field(text, i) : (byte_span(text, 1, 0), i)
        stop = field_end(bytes, after, delimiter, comment)
        is_quoted && stop > after &&
            error("row ", length(rows) + 1, " has text after a closing quote")
        is_quoted || (field = byte_span(text, i, stop - 1))
        starts_at(bytes, stop, comment) && (stop = string_find(text, "\n", stop)::Int)
        ends_row = bytes[stop] == UInt8('\n')
        may_be_blank = !is_quoted && (isempty(delimiter) || ends_row && isempty(row))
        may_be_blank && all(isspace, field) || push!(row, field)
        if ends_row && !(skip_blanks && isempty(row))
            push!(rows, row)
            row = SubString{String}[]
        end
        i = stop + (ends_row ? 1 : max(1, length(delimiter)))
    end
    rows
end

# A table that is copied from a page has the Unicode minus sign.
field_number(T, field) = tryparse(T, occursin("−", field) ? exchanged(field, "−", "-") : field)

function field_value(T, field, i, j)
    T <: AbstractString && return field
    T === Any && return something(field_number(Int, field), field_number(Float64, field),
                                  field in ("true", "false") ? field == "true" : field)
    value = T === Char ? (length(field) == 1 ? first(field) : nothing) :
        T <: Number ? field_number(T, field) : nothing
    value === nothing ? error(repr(field), " in row ", i, ", column ", j, " is not a ", T) : value
end

table_text(source) = read(source isa AbstractVector{UInt8} ? IOBuffer(source) : source, String)

function table_of(::Type{T}, rows, columns) where {T}
    T[field_value(T, get(rows[i], j, SubString("")), i, j) for i in 1:length(rows), j in 1:columns]
end

"""
`readdlm(source[, delimiter][, T]; header, skipstart, comments)` reads a table into a matrix, of
`Float64` if it can.
"""
function readdlm(source, options::Union{AbstractChar,Type}...; header = false, skipstart = 0,
                 skipblanks = true, quotes = true, comments = false, comment_char = '#',
                 dims = nothing, use_mmap = false)
    characters, types = filter(x -> x isa AbstractChar, options), filter(x -> x isa Type, options)
    text = String(lstrip(table_text(source), '\ufeff'))
    for line_end in ("\r\n", "\r", string(get(characters, 2, '\r')))
        text = exchanged(text, line_end, "\n")
    end
    occursin("\0", text) &&
        throw(ArgumentError("the table has zero bytes, as UTF-16 does: save it as UTF-8"))
    body = skipstart > 0 ? get(split(text, '\n'; limit = skipstart + 1), skipstart + 1, "") : text
    delimiter = text_bytes(string(get(characters, 1, "")))
    comment = text_bytes(comments ? string(comment_char) : "")
    rows = split_table(chomp(body) * "\n", delimiter, comment, quotes, skipblanks)
    isempty(rows) && throw(ArgumentError("the table has no rows"))
    all(isvalid, body) ||
        println(stderr, "Warning: the table is not UTF-8, so some of its text is garbled: ",
                "save it as UTF-8")
    columns = maximum(length, rows)
    dims === nothing || dims == (length(rows), columns) ||
        error("the table has size ", (length(rows), columns), ", and not ", dims)
    names = header ? table_of(AbstractString, [popfirst!(rows)], columns) : nothing
    is_numeric(row) = length(row) == columns &&
        all(field -> field_number(Float64, field) !== nothing, row)
    table =
        table_of(!isempty(types) ? types[1] : all(is_numeric, rows) ? Float64 : Any, rows, columns)
    header ? (table, names) : table
end

function field_text(x, delimiter, quotes)
    needs_quotes = quotes && x isa AbstractString &&
        any(part -> occursin(part, x), ('"', '\n', delimiter))
    needs_quotes ? string('"', replace(x, "\"" => "\"\""), '"') : string(x)
end

"""
`writedlm(destination, rows, delimiter = '\\t')` writes a matrix, or a collection of rows, to a file
or a stream.
"""
function writedlm(io::IO, rows, delimiter = '\t'; quotes = true)
    for row in (rows isa AbstractMatrix ? eachrow(rows) : rows)
        fields = row isa Union{AbstractString,Symbol,Missing,Nothing} ? (row,) : row
        println(io, join((field_text(x, delimiter, quotes) for x in fields), delimiter))
    end
end
writedlm(path::AbstractString, rows, delimiter = '\t'; quotes = true) =
    open(io -> writedlm(io, rows, delimiter; quotes), path, "w")
