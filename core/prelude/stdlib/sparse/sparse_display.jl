# Sparse arrays as text. A small matrix is a grid with dots for what is not stored, and a larger one
# is a picture of its places in Braille.

const SMALLEST_PICTURED_SIDE = 16
const BLANK_BRAILLE = '⠀'
const BRAILLE_DOTS = (0x01, 0x02, 0x04, 0x40, 0x08, 0x10, 0x20, 0x80) # down two columns of four

const SparseMatrixLike = Union{SparseMatrixCSC,FlippedSparseMatrix}

summary(io::IO, S::SparseMatrixLike) = write_sparse_heading(io, S)
function write_sparse_heading(io::IO, S)
    print(io, size_text(size(S)), " ", typeof(S), " with ", nnz(S), nnz(S) == 1 ? " stored entry" :
        " stored entries")
end

replace_in_print_matrix(S::SparseMatrixLike, i::Integer, j::Integer, text::AbstractString) =
    is_stored(S, Int(i), Int(j)) ? text : replace_with_centered_mark(text)

print_array(io::IO, S::SparseMatrixLike) =
    maximum(size(S)) < SMALLEST_PICTURED_SIDE ? write_grid(io, S, ()) : write_picture(io, as_sparse(S))

function write_picture(io::IO, S::SparseMatrixCSC)
    lines, characters = is_limited(io) ? displaysize(io) : (S.m + 4, 2 * S.n)
    scale = min(4 * max(lines - 4, 1) / S.m, 2 * max(characters ÷ 2, 1) / S.n, 1)
    height, width = max(floor(Int, scale * S.m), 8), max(floor(Int, scale * S.n), 4)
    cells = zeros(UInt8, cld(height, 4), cld(width, 2))
    dot_at(index, count, dots) = round(Int, (index - 1) * (dots - 1) / max(count - 1, 1) + 1) - 1
    foreach_entry(S) do i, j, _
        y, x = dot_at(i, S.m, height), dot_at(j, S.n, width)
        cells[y÷4+1, x÷2+1] |= BRAILLE_DOTS[y%4+4*(x%2)+1]
    end
    for line in 1:size(cells, 1)
        left, right = line == 1 ? "⎡⎤" : line == size(cells, 1) ? "⎣⎦" : "⎢⎥"
        print(io, line == 1 ? "" : "\n", left, join(BLANK_BRAILLE + dots for dots in cells[line, :]), right)
    end
end

function show(io::IO, ::PlainText, v::SparseVector)
    write_sparse_heading(io, v)
    nnz(v) == 0 && return
    print(io, ":")
    at_each_end = is_limited(io) ? (displaysize(io)[1] - 8) ÷ 2 : nnz(v)
    context = with_setting(haskey(io, :compact) ? io :
        with_setting(io, :compact, true), :typeinfo, eltype(v))
    width = ndigits(v.n)
    for p in 1:nnz(v)
        if p < at_each_end || p > nnz(v) - at_each_end
            print(io, "\n  [", rpad(v.nzind[p], width), "]  =  ")
            show(context, v.nzval[p])
        elseif p == at_each_end
            print(io, "\n   ", spaces(width), "   ⋮")
        end
    end
end

function show(io::IO, S::Sparse)
    context = with_setting(io, :typeinfo, Any)
    print(io, S isa SparseVector ? "sparsevec(" : "sparse(")
    foreach(part -> (show(context, part); print(io, ", ")), findnz(S))
    print(io, join(size(S), ", "), ")")
end
show(io::IO, A::FlippedSparse) = (print(io, flip_of(A), "("); show(io, A.parent); print(io, ")"))
