# Arrays as the prompt shows them: in aligned columns, and cut in the middle to fit the screen.

const COLUMN_GAP = 2
const DOTS_PERIOD = 5 # a mark for what was cut stands at every fifth row or column
const PAGES_AT_EACH_END = 3

# An element's text, and how many columns of it lie left and right of the point that is aligned.
struct Cell
    text::String
    left::Int
    right::Int
end

function split_cell(text::String, left_bytes::Int)
    left = textwidth(string_slice(text, 1, left_bytes)::String)
    Cell(text, left, textwidth(text) - left)
end

# The bytes of `text` that go left of the alignment: a real's whole part, a complex's real part.
aligned_bytes(io, x, text) = x isa Number ? sizeof(text) : 0
function aligned_bytes(io, x::Real, text)
    x isa Integer && return sizeof(text)
    for i in 1:sizeof(text)
        Char(string_byte(text, i)) in ".eEfF" && return i - 1
    end
    sizeof(text)
end
function aligned_bytes(io, ::Complex, text)
    is_joint(i) = Char(string_byte(text, i)) in "+-" && !(Char(string_byte(text, i - 1)) in "ef")
    something(findlast(i -> i > 1 && is_joint(i), 1:sizeof(text)), sizeof(text))
end
function aligned_bytes(io, p::Pair, text)
    startswith(text, "Pair{") ? 0 : sizeof(pair_side(io, p, 1)) + (is_compact(io) ? 1 : 2)
end

function cell_at(io, A, I::Tuple)
    cell = element_cell(io, A, I)
    A isa Array || ndims(A) > 2 ? cell :
        Cell(replace_in_print_matrix(A, I[1], extent(I, 2), cell.text), cell.left, cell.right)
end

# An array may show an element otherwise, in the same width, as a Diagonal does its zeros.
replace_in_print_matrix(::AbstractVecOrMat, i::Integer, j::Integer, text::AbstractString) = text
replace_in_print_matrix(R::Union{Rebased{<:Any,1},Rebased{<:Any,2}}, i::Integer, j::Integer, text::AbstractString) =
    replace_in_print_matrix(R.parent, native(R.parent, (i, j))..., text)
function replace_with_centered_mark(text::AbstractString; c::AbstractChar = '⋅')
    width = textwidth(text)
    width == 0 ? text : string(spaces(cld(width, 2) - 1), c, spaces(width ÷ 2))
end

function element_cell(io, A, I::Tuple)
    is_unset(A, I...) && return Cell("#undef", 3, 3)
    x = A[I...]
    short = x isa MachineReal ? number_text(io, x) : text_written(show, io, x)
    cell = split_cell(short, aligned_bytes(io, x, short))
    x isa MachineReal && return cell
    x isa Union{AbstractArray,AbstractDict,AbstractSet} && !isempty(x) && return cell
    long = text_written(show, io, PlainText(), x)
    occursin("\n", long) ? cell : Cell(long, cell.left, cell.right)
end

# The cells of one column in the rows that are shown.
struct Column
    cells::Vector{Cell}
    left::Int
    right::Int
end
function column_at(io, A, rows, j, page)
    cells = new_array(Cell, (length(rows),))
    left, right = 0, 0
    for k in 1:length(rows)
        cell = cells[k] = cell_at(io, A, ndims(A) == 1 ? (rows[k],) : (rows[k], j, page...))
        left, right = max(left, cell.left), max(right, cell.right)
    end
    Column(cells, left, right)
end
width_with_gap(column::Column) = column.left + column.right + COLUMN_GAP

# As many of the columns `order` as fit in `room`, and at least one.
function fitting_columns(io, A, rows, order, page, room)
    columns = Column[]
    used = 0
    for j in order
        column = column_at(io, A, rows, j, page)
        used += width_with_gap(column)
        used >= room && !isempty(columns) && break
        push!(columns, column)
    end
    columns
end

spaces(count) = repeat(" ", max(count, 0))

function write_row(io, columns, k, ends_line)
    for j in 1:length(columns)
        column = columns[j]
        cell = column.cells[k]
        padding = j < length(columns) ? column.right - cell.right + COLUMN_GAP : ends_line ? 0 :
            column.right - cell.right
        write_text(io, string_concat(spaces(column.left - cell.left), cell.text, spaces(padding)))
    end
end

function write_dots_row(io, columns, phase, ends_line)
    for (j, column) in enumerate(columns)
        is_last = ends_line && j == length(columns)
        if j % DOTS_PERIOD == phase
            print(io, spaces(column.left - 1), "⋮",
                  is_last ? "" : spaces(column.right - (column.left == 0)))
        else
            print(io, is_last ? "" : spaces(column.left + column.right))
        end
        j < length(columns) && print(io, spaces(COLUMN_GAP))
    end
end

# Writes the matrix that the trailing indices `page` pick from `A`.
function write_grid(io, A, page::Tuple)
    height, width = is_limited(io) ? displaysize(io) : (typemax(Int), typemax(Int))
    height, width = max(height - 4, 2), width - 1
    row_count, column_count = size(A, 1), size(A, 2)
    top = row_count > height ? height ÷ 2 : row_count
    rows = top == row_count ? (1:top) : vcat(1:top, row_count-(height-1)÷2+1:row_count)
    left = fitting_columns(io, A, rows, 1:column_count, page, width)
    right = Column[]
    if length(left) < column_count
        right = reverse(fitting_columns(io, A, rows, column_count:-1:1, page, (width - 4) ÷ 2 + 1))
        left = fitting_columns(io, A, rows, 1:column_count, page,
                               width - sum(width_with_gap, right) + COLUMN_GAP - 5)
    end
    for k in 1:length(rows)
        write_text(io, k == 1 ? " " : "\n ")
        write_row(io, left, k, isempty(right))
        if !isempty(right)
            write_text(io, (rows[k] - 1) % DOTS_PERIOD == 0 ? "  …  " : "     ")
            write_row(io, right, k, true)
        end
        k == top && top < row_count || continue
        write_text(io, "\n ")
        write_dots_row(io, left, 1, isempty(right))
        isempty(right) && continue
        write_text(io, "  ⋱  ")
        write_dots_row(io, right, mod(length(right) - column_count + 1, DOTS_PERIOD), true)
    end
end

function write_pages(io, A)
    counts = tuple_slice(size(A), 3, ndims(A))
    is_cut(i, count) = is_limited(io) && count > 10 &&
        PAGES_AT_EACH_END < i <= count - PAGES_AT_EACH_END
    for (k, page) in enumerate(CartesianIndices(counts))
        cut = findlast(map(is_cut, page.I, counts))
        if cut === nothing
            label = tuple_slice(native(A, (1, 1, page.I...)), 3, ndims(A))
            print(io, k > 1 ? "\n\n" : "", "[:, :, ", join(label, ", "), "] =\n")
            write_grid(io, rebased(A), page.I)
        elseif page[cut] == PAGES_AT_EACH_END + 1 && all(isone, tuple_slice(page.I, 1, cut - 1))
            print(io, "\n\n", ";"^(cut + 2), " … ")
        end
    end
end

function show(io::IO, ::PlainText, A::AbstractArray)
    isempty(A) && (is_compact(io) || A isa Vector) && return show(io, A)
    summary(io, A)
    isempty(A) && return
    write_text(io, ":\n")
    context = with_setting(with_setting(io, :typeinfo, eltype(A)), :shown, A)
    size(A, 2) > 1 && !haskey(io, :compact) && (context = with_setting(context, :compact, true))
    print_array(context, A)
end

# The elements without the heading. A user's `show` may call these.
function print_array(io::IO, A::AbstractArray)
    ndims(A) == 0 ? show_element(io, A) : ndims(A) <= 2 ? write_grid(io, rebased(A), ()) : write_pages(io, A)
    nothing
end
print_matrix(io::IO, A::AbstractVecOrMat) = print_array(io, A)

function show(io::IO, ::PlainText, r::Union{LinRange,LogRange})
    isempty(r) && return show(io, r)
    texts(indices) = [sprint(show, r[i]; context = :compact => true) for i in indices]
    room = is_limited(io) ? displaysize(io)[2] - 1 : typemax(Int)
    fitting(order, room) = count(<(room), cumsum(length.(texts(first(order, room))) .+ COLUMN_GAP))
    print(io, summary(r), ":\n ")
    fitting(1:r.len, room) == r.len && return join(io, texts(1:r.len), ", ")
    right = texts(r.len-max(1, fitting(r.len:-1:1, (room - 4) ÷ 2 + 1))+1:r.len)
    left = texts(1:max(1, fitting(1:r.len, room - length(join(right, ", ")) - 5)))
    print(io, join(left, ", "), ", …, ", join(right, ", "))
end
