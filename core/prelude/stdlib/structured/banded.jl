# Square matrices that store up to three diagonals, each as a vector.

"`Diagonal(v)` is the matrix that has `v` on its diagonal. `Diagonal(A)` takes that of a matrix."
struct Diagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    diag::V
    Diagonal{T,V}(diag) where {T,V} = (require_one_based_indexing(diag); new{T,V}(diag))
end

"`Bidiagonal(dv, ev, uplo)` has the diagonal `dv`, with `ev` above it for `:U` or below it for `:L`."
struct Bidiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dv::V
    ev::V
    uplo::Char
    function Bidiagonal{T,V}(dv, ev, uplo) where {T,V}
        fits_beside(ev, dv) || throw(DimensionMismatch(band_lengths_text(dv, ev)))
        new{T,V}(dv, ev, char_uplo(uplo))
    end
end

"`Tridiagonal(dl, d, du)` has the diagonal `d`, with `dl` below it and `du` above it."
struct Tridiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dl::V
    d::V
    du::V
    du2::V # only in the factors of `lu`
    function Tridiagonal{T,V}(dl, d, du) where {T,V}
        fits_beside(dl, d) && fits_beside(du, d) || throw(ArgumentError(band_lengths_text(dl, d, du)))
        new{T,V}(dl, d, du)
    end
    Tridiagonal{T,V}(dl, d, du, du2) where {T,V} = new{T,V}(dl, d, du, du2)
end

"`SymTridiagonal(dv, ev)` has the diagonal `dv`, with `ev` both above and below it."
struct SymTridiagonal{T,V<:AbstractVector{T}} <: AbstractMatrix{T}
    dv::V
    ev::V # may have one element too many, which is never read
    function SymTridiagonal{T,V}(dv, ev) where {T,V}
        fits_beside(ev, dv) || length(ev) == length(dv) ||
            throw(DimensionMismatch(band_lengths_text(dv, ev)))
        new{T,V}(dv, ev)
    end
end

const Banded = Union{Diagonal,Bidiagonal,Tridiagonal,SymTridiagonal}

fits_beside(side, main) = require_one_based_indexing(side, main) && length(side) == max(length(main) - 1, 0)
band_lengths_text(bands...) =
    string("a diagonal beside the main one must be shorter by 1, but the lengths are ", map(length, bands))

char_uplo(uplo) = uplo === :U || uplo === 'U' ? 'U' : uplo === :L || uplo === 'L' ? 'L' :
    throw(ArgumentError(string("a side of the diagonal is :U or :L, not ", repr(uplo))))
sym_uplo(uplo) = char_uplo(uplo) == 'U' ? :U : :L
other_side(uplo::Char) = uplo == 'U' ? 'L' : 'U'

# The matrix of kind `K`, whose bands are made vectors of one type if they are not.
function from_bands(::Type{K}, ::Type{T}, bands::Tuple, others...) where {K,T}
    typed = tuple_map(band -> convert(AbstractVector{T}, band), bands)
    V = typed isa Tuple{Vararg{typeof(typed[1])}} ? typeof(typed[1]) : Vector{T}
    K{T,V}(typed..., others...)
end

Diagonal(v::AbstractVector{T}) where {T} = Diagonal{T,typeof(v)}(v)
Diagonal{T}(v::AbstractVector) where {T} = from_bands(Diagonal, T, (v,))
Diagonal{T}(::UndefInitializer, n::Integer) where {T} = Diagonal(Vector{T}(undef, n))
Diagonal(A::AbstractMatrix) = Diagonal(A isa Structured ? band(A, 0) : diag(A))
Diagonal{T}(A::AbstractMatrix) where {T} = Diagonal{T}(band(A, 0))
Diagonal(J::UniformScaling, n::Integer) = Diagonal(fill(J.λ, n))
Diagonal{T}(J::UniformScaling, n::Integer) where {T} = Diagonal(fill(convert(T, J.λ), n))

Bidiagonal(dv::AbstractVector, ev::AbstractVector, uplo) = Bidiagonal{promote_eltype(dv, ev)}(dv, ev, uplo)
Bidiagonal{T}(dv::AbstractVector, ev::AbstractVector, uplo) where {T} =
    from_bands(Bidiagonal, T, (dv, ev), uplo)
Bidiagonal(A::AbstractMatrix, uplo) = Bidiagonal(diag(A), diag(A, char_uplo(uplo) == 'U' ? 1 : -1), uplo)
Bidiagonal(A::Bidiagonal) = A
Bidiagonal{T}(A::Bidiagonal) where {T} = Bidiagonal{T}(A.dv, A.ev, A.uplo)

Tridiagonal(dl::AbstractVector, d::AbstractVector, du::AbstractVector) =
    Tridiagonal{promote_eltype(dl, d, du)}(dl, d, du)
Tridiagonal{T}(dl::AbstractVector, d::AbstractVector, du::AbstractVector) where {T} =
    from_bands(Tridiagonal, T, (dl, d, dl === du ? copy(du) : du))
Tridiagonal(A::AbstractMatrix) = Tridiagonal{eltype(A)}(A)
Tridiagonal{T}(A::AbstractMatrix) where {T} = Tridiagonal{T}(band(A, -1), band(A, 0), band(A, 1))

SymTridiagonal(dv::AbstractVector, ev::AbstractVector) = SymTridiagonal{promote_eltype(dv, ev)}(dv, ev)
SymTridiagonal{T}(dv::AbstractVector, ev::AbstractVector) where {T} =
    from_bands(SymTridiagonal, T, (dv, ev))
SymTridiagonal(A::AbstractMatrix) = SymTridiagonal{eltype(A)}(A)
function SymTridiagonal{T}(A::AbstractMatrix) where {T}
    band(A, 1) == band(A, -1) || throw(ArgumentError("a SymTridiagonal needs a symmetric matrix"))
    SymTridiagonal{T}(band(A, 0), band(A, 1))
end

# Diagonal `k`: the matrix's own vector if it stores one, and else a new one.
band(A::AbstractMatrix, k::Int) = diag(A, k)
band(A::Diagonal, k::Int) = k == 0 ? A.diag : diag(A, k)
band(A::Bidiagonal, k::Int) = k == 0 ? A.dv : k == (A.uplo == 'U' ? 1 : -1) ? A.ev : diag(A, k)
band(A::Tridiagonal, k::Int) = k == 0 ? A.d : k == 1 ? A.du : k == -1 ? A.dl : diag(A, k)
band(A::SymTridiagonal, k::Int) = k == 0 ? A.dv : abs(k) == 1 && fits_beside(A.ev, A.dv) ? A.ev : diag(A, k)

# The vector that stores diagonal `k`, which must lie within the bandwidths.
stored_band(A::Diagonal, k::Int) = A.diag
stored_band(A::Union{Bidiagonal,SymTridiagonal}, k::Int) = k == 0 ? A.dv : A.ev
stored_band(A::Tridiagonal, k::Int) = k == 0 ? A.d : k > 0 ? A.du : A.dl

size(A::Banded) = (n = length(stored_band(A, 0)); (n, n))
bandwidths(::Diagonal) = (0, 0)
bandwidths(A::Bidiagonal) = A.uplo == 'U' ? (0, 1) : (1, 0)
bandwidths(::Union{Tridiagonal,SymTridiagonal}) = (1, 1)
stored_element_at(A::Banded, i::Int, j::Int) = stored_band(A, j - i)[min(i, j)]
set_stored!(A::Banded, x, i::Int, j::Int) = stored_band(A, j - i)[min(i, j)] = x
function set_stored!(A::SymTridiagonal, x, i::Int, j::Int)
    i == j || throw(ArgumentError("only the diagonal of a SymTridiagonal can be set; change its `ev`"))
    A.dv[i] = x
end

storage(A::Diagonal) = (A.diag,)
storage(A::Union{Bidiagonal,SymTridiagonal}) = (A.dv, A.ev)
storage(A::Tridiagonal) = (A.dl, A.d, A.du)
map_storage(f, A::Diagonal) = Diagonal(f(A.diag))
map_storage(f, A::Bidiagonal) = Bidiagonal(f(A.dv), f(A.ev), A.uplo)
map_storage(f, A::Tridiagonal) = Tridiagonal(f(A.dl), f(A.d), f(A.du))
map_storage(f, A::SymTridiagonal) = SymTridiagonal(f(A.dv), f(A.ev))

parent(A::Diagonal) = A.diag
permutedims(A::Union{Diagonal,SymTridiagonal}) = A
permutedims(A::Bidiagonal) = Bidiagonal(A.dv, A.ev, other_side(A.uplo))
permutedims(A::Tridiagonal) = Tridiagonal(A.du, A.d, A.dl)
transpose(A::Banded) = flipped_bands(transpose, A, eltype(A) <: Number)
adjoint(A::Banded) = flipped_bands(adjoint, A, eltype(A) <: Real)
flipped_bands(flip, A, keeps_elements) = permutedims(keeps_elements ? A : map_storage(v -> flip.(v), A))

function show(io::IO, A::Banded)
    print(io, nameof(typeof(A)), "(")
    join(io, map(v -> sprint(show, v; context = with_setting(io, :typeinfo, Any)), storage(A)), ", ")
    print(io, A isa Bidiagonal ? string(", :", A.uplo, ")") : ")")
end
