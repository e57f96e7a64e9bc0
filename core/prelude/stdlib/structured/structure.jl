# What the banded, triangular and mirrored matrices have in common. Each kind defines:
#
#     storage(A)         the arrays that hold its elements
#     map_storage(f, A)  the same kind of matrix around `f` of each of those
#
# and each that has zeros by its structure:
#
#     bandwidths(A)      how many diagonals below and above the main one it stores
#     stored_element_at(A, i, j), set_stored!(A, x, i, j)   for a place within those

const Structured = Union{Banded,Triangular}
const Special = Union{Structured,Mirrored}

kind_of(A) = type_wrapper(typeof(A))

function is_stored(A::Structured, i::Int, j::Int)
    below, above = bandwidths(A)
    (-below <= j - i) & (j - i <= above)
end
function column_places(A::Structured, j::Int)
    below, above = bandwidths(A)
    max(j - above, 1):min(j + below, size(A, 1))
end

getindex(A::Structured, i::Int, j::Int) = (checkbounds(A, i, j); unchecked_getindex(A, i, j))
unchecked_getindex(A::Structured, i::Int, j::Int) =
    is_stored(A, i, j) ? stored_element_at(A, i, j) : structural_zero(A, i, j)

# Among blocks, it is as high as its row's block on the diagonal, and as wide as its column's.
structural_zero(A, i, j) = zero(eltype(A))
structural_zero(A::AbstractMatrix{<:Matrix}, i, j) =
    zeros(eltype(eltype(A)), size(stored_element_at(A, i, i), 1), size(stored_element_at(A, j, j), 2))

function setindex!(A::Structured, x, i::Int, j::Int)
    checkbounds(A, i, j)
    if is_stored(A, i, j)
        set_stored!(A, x, i, j)
    elseif !iszero(x)
        throw(ArgumentError(string("a ", nameof(typeof(A)), " is zero at ", (i, j),
                                   ", and cannot hold ", x, " there")))
    end
    A
end

isstored(A::Structured, i::Int, j::Int) = (checkbounds(A, i, j); is_stored(A, i, j))

replace_in_print_matrix(A::Structured, i::Integer, j::Integer, text::AbstractString) =
    is_stored(A, Int(i), Int(j)) ? text : replace_with_centered_mark(text)

copy(A::Special) = map_storage(copy, A)
similar(A::Special, ::Type{T}) where {T} = map_storage(data -> similar(data, T), A)
similar_storage(A::Special, T, dims) = A isa Banded ? unset_array(T, dims) : similar(A.data, T, dims)
dataids(A::Special) = tuple_fold((ids, data) -> (ids..., dataids(data)...), (), storage(A))
unaliascopy(A::Special) = map_storage(unaliascopy, A)
reverse(A::Special; dims = :) = reverse(Matrix(A); dims)
zero(A::Special) = map_storage(zero, with_stored_diagonal(A))
one(A::Special) = A isa UnitTriangular ? map_storage(zero, A) : zero(A) + I

(::Type{AbstractArray{T}})(A::Special) where {T} = map_storage(AbstractArray{T}, A)
function convert_other(::Type{K}, A::Special) where {K<:AbstractArray}
    K <: Union{Array,BitArray} && return K(A)
    typed = AbstractArray{declared_eltype(K, eltype(A))}(A)
    typed isa K ? typed : converted_losslessly(K, A)
end
convert_other(::Type{K}, A::AbstractArray) where {K<:Special} = converted_losslessly(K, A)
convert_other(::Type{K}, A::Special) where {K<:Special} =
    type_wrapper(K) === kind_of(A) ? with_storage_of(K, A) : converted_losslessly(K, A)
function converted_losslessly(::Type{K}, A) where {K}
    K <: Special || return K(A)
    converted = type_wrapper(K)(A)
    isequal(converted, A) ||
        converted == A ? with_storage_of(K, converted) : throw(InexactError(:convert, K, A))
end
with_storage_of(::Type{K}, A) where {K} =
    isconcretetype(K) ? map_storage(data -> convert(fieldtype(K, 1), data), A) :
        AbstractArray{declared_eltype(K, eltype(A))}(A)

# An n×n matrix of kind `K` whose elements are not set. `uplo` is for a Bidiagonal.
function new_structured(::Type{K}, ::Type{T}, n::Int, uplo::Char) where {K,T}
    K <: Triangular && return K(unset_array(T, (n, n)))
    side() = unset_array(T, (max(n - 1, 0),))
    main = unset_array(T, (n,))
    K === Diagonal ? K(main) : K === Bidiagonal ? K(main, side(), uplo) :
        K === Tridiagonal ? K(side(), main, side()) : K(main, side())
end

# A matrix with the stored places of `model`, and `f(i, j)` in each. It has no other constraint,
# such as symmetry or a diagonal of ones.
function tabulate_like(f, model::Structured, ::Type{T}, n::Int = size(model, 1)) where {T}
    uplo = model isa Bidiagonal ? model.uplo : 'U'
    tabulate!(f, new_structured(unconstrained_kind(kind_of(model)), T, n, uplo))
end
unconstrained_kind(::Type{K}) where {K} =
    K === SymTridiagonal ? Tridiagonal :
        K <: UnitTriangular ? triangle_kind(K === UnitUpperTriangular, false) : K
function tabulate!(f, A::Structured)
    for j in 1:size(A, 2), i in column_places(A, j)
        set_stored!(A, f(i, j), i, j)
    end
    A
end

function fill!(A::Structured, x)
    iszero(x) || all(>=(size(A, 1) - 1), bandwidths(A)) ||
        throw(ArgumentError(string("a ", nameof(typeof(A)), " can be filled only with zeros, not ", x)))
    fillstored!(A, x)
end
fillstored!(A::Triangular, x) = tabulate!(Returns(x), A)
fillstored!(A::Banded, x) = (foreach(data -> fill!(data, x), storage(A)); A)

copyto!(to::Structured, from::Structured) =
    size(to) == size(from) ? (to .= from) : copyto!(to, Matrix(from))

triu(A::Structured, k::Integer = 0) = keep_diagonals(>=(k), A)
tril(A::Structured, k::Integer = 0) = keep_diagonals(<=(k), A)
triu!(A::Structured, k::Integer = 0) = stored_if_possible!(A, triu(A, k))
tril!(A::Structured, k::Integer = 0) = stored_if_possible!(A, tril(A, k))
stored_if_possible!(A, result) = kind_of(A) === kind_of(result) ? copyto!(A, result) : result
keep_diagonals(is_kept, A::Structured) =
    tabulate_like((i, j) -> is_kept(j - i) ? A[i, j] : zero(A[i, j]), A, eltype(A))
