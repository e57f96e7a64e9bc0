# Dots on structured matrices. The result keeps a structure only if all the arrays have one, and the
# function gives zero where they are all zero. Then only the stored places are computed.

"The style of structured matrices. `K` is the kind that holds them all, or `Matrix`."
struct StructuredMatrixStyle{K} <: AbstractArrayStyle{2} end
StructuredMatrixStyle{K}(::Val{N}) where {K,N} =
    N <= 2 ? StructuredMatrixStyle{K}() : DefaultArrayStyle{N}()

BroadcastStyle(::Type{A}) where {A<:Structured} = StructuredMatrixStyle{type_wrapper(A)}()
BroadcastStyle(left::StructuredMatrixStyle{A}, ::StructuredMatrixStyle{B}) where {A,B} =
    A === B ? left : covering_style(unconstrained_kind(A), unconstrained_kind(B))
function covering_style(::Type{A}, ::Type{B}) where {A,B}
    (A === B || B === Diagonal) && return StructuredMatrixStyle{A}()
    A === Diagonal && return StructuredMatrixStyle{B}()
    A <: Banded && B <: Banded && return StructuredMatrixStyle{Tridiagonal}()
    A <: Banded || B <: Banded ? DefaultArrayStyle{2}() : StructuredMatrixStyle{Matrix}()
end

function similar(bc::Broadcasted{StructuredMatrixStyle{K}}, ::Type{T}) where {K,T}
    K <: Union{Structured,Matrix} || return similar_of_own_kind(bc, K, T)
    K !== Matrix && keeps_structure(bc) || return default_result(T, size(bc))
    n = size(bc)[1]
    K <: UnitTriangular && return new_structured(keeps_ones(bc) ? K : unconstrained_kind(K), T, n, 'U')
    K === Bidiagonal || return new_structured(K, T, n, 'U')
    below, above = covering_bandwidths(bc)
    below + above == 2 ? new_structured(Tridiagonal, T, n, 'U') :
        new_structured(K, T, n, below == 0 ? 'U' : 'L')
end

# A package adds a method to `structured_broadcast_alloc` for a kind of its own.
function similar_of_own_kind(bc, K, T)
    is_kept = all_leaves(x -> is_scalar_leaf(x) || x isa Union{K,Diagonal} && size(x) == size(bc), bc)
    is_kept && keeps_zeros(bc) ? structured_broadcast_alloc(bc, K, T, size(bc)) : default_result(T, size(bc))
end
structured_broadcast_alloc(bc, K, T, dims) = default_result(T, dims)

keeps_structure(bc::Broadcasted) =
    all_leaves(x -> is_scalar_leaf(x) || (x isa Structured || is_uniform_leaf(x)) && size(x) == size(bc), bc) && keeps_zeros(bc)

# Julia knows this of `abs.(A)` and of positive literal powers, and of nothing else.
keeps_ones(bc::Broadcasted) = bc.f === abs && bc.args[1] isa Structured ||
    bc.f === literal_pow && bc.args[2] isa Structured

covering_bandwidths(bc::Broadcasted) =
    tuple_fold((widths, x) -> x isa Structured ? map(max, widths, bandwidths(x)) :
        widths, (0, 0), leaves(bc))

function copyto!(to::Structured, bc::Broadcasted{<:Union{StructuredMatrixStyle,AbstractArrayStyle{0}}})
    size(to) == size(bc) && keeps_structure(bc) && has_room_for(to, bc) ||
        return copyto!(to, convert(Broadcasted{Nothing}, bc))
    broadcast_stored!(to, map_leaves(x -> x isa Structured && x !== to ? unalias(to, x) : x, bc))
    to
end

function has_room_for(to::Structured, bc::Broadcasted)
    all(map(<=, covering_bandwidths(bc), bandwidths(to))) &&
        (!(to isa SymTridiagonal) || all_leaves(x -> is_scalar_leaf(x) || issymmetric(x), bc))
end

broadcast_stored!(to::Triangular, bc) = tabulate!((i, j) -> element_at(bc, (i, j)), to)
function broadcast_stored!(to::Banded, bc)
    below, above = bandwidths(to)
    for k in (to isa SymTridiagonal ? 0 : -below):above
        target = band(to, k)
        diagonals = map_leaves(x -> x isa Structured ? band(x, k) : is_scalar_leaf(x) ? x : diag(x, k), bc)
        copyto!(target, rebuilt(diagonals, nothing, axes(target)))
        to isa SymTridiagonal && target !== stored_band(to, k) && copyto!(to.ev, target)
    end
end

map(f, A::Structured, others::Structured...) =
    (foreach(B -> check_same_size(A, B), others); f.(A, others...))
