# The operators that take whole arrays without a dot: sums, differences and scaling.

export promote_shape, conj!

# A dot would turn a 0-dimensional result into a scalar, and a row vector into a matrix.
function elementwise(f, A::AbstractArray, others...)
    ndims(A) == 0 && all_true(tuple_map(B -> ndims(B) == 0, others)) &&
        return fill(f.(A, others...))
    is_row = A isa RowVector && eltype(A) <: RealOrComplex &&
        all_true(tuple_map(B -> B isa RealOrComplex ||
                           B isa RowVector && flip_of(B) === flip_of(A), others))
    is_row || return f.(A, others...)
    flip = flip_of(A)
    flip(f.(A.parent, tuple_map(flip, others)...))
end

function check_same_size(A, B)
    all_true(ntuple(d -> size(A, d) == size(B, d), max(ndims(A), ndims(B)))) ||
        throw(
            DimensionMismatch(
            string("arrays of sizes ", size(A), " and ", size(B),
                   " must have one size; a dot would stretch dimensions of length 1")))
    check_same_axes(A, B)
end

"""
`promote_shape(a, b)` is the longer of two sizes, axes or arrays' axes that differ only by trailing
ones.
"""
promote_shape(A::AbstractArray, B::AbstractArray) = promote_shape(axes(A), axes(B))
function promote_shape(a::Tuple, b::Tuple)
    all(d -> same_axis(as_axis(extent(a, d)), as_axis(extent(b, d))), 1:max(nfields(a), nfields(b))) ||
        throw(DimensionMismatch(string("sizes ", to_shape(a), " and ", to_shape(b), " differ")))
    nfields(a) >= nfields(b) ? a : b
end

+(A::AbstractArray) = A isa Array ? elementwise(+, A) : A
-(A::AbstractArray) = A isa Flipped ? flip_of(A)(-A.parent) : elementwise(-, A)
+(A::AbstractArray, B::AbstractArray) = (check_same_size(A, B); elementwise(+, A, B))
-(A::AbstractArray, B::AbstractArray) = (check_same_size(A, B); elementwise(-, A, B))
*(A::AbstractArray, x::Number) = elementwise(*, A, x)
function *(x::Number, A::AbstractArray)
    ndims(A) == 0 ? fill(x * A[]) : A isa RowVector && x isa RealOrComplex ? A * x : x .* A
end
/(A::AbstractArray, x::Number) = elementwise(/, A, x)
\(x::Number, A::AbstractArray) = A / x

zero(A::AbstractArray{T}) where {T} =
    T <: MaybeNumber ? fill!(similar(A, typeof(zero(T))), zero(T)) : map(zero, A)
iszero(A::AbstractArray) = all(iszero, A)
isreal(A::AbstractArray) = all(isreal, A)
float(A::AbstractArray{T}) where {T} =
    T <: AbstractFloat ? A : A isa AbstractRange ? A .* 1.0 :
        convert(AbstractArray{float(definite_eltype(float, T))}, A)
definite_eltype(f, T) =
    isconcretetype(f === float ? nonmissingtype(T) : T) || T === Missing ? T :
        error("`", f, "` takes no array of the abstract element type ", T, "; use ", f, ".(A)")
muladd(A::AbstractMatrix, B::AbstractVecOrMat, C::Union{Number,AbstractArray}) = A * B .+ C
real(A::AbstractArray{T}) where {T} = T <: Real ? A : elementwise(real, A)
imag(A::AbstractArray) = A isa Adjoint && !(eltype(A) <: Real) ? imag.(A) : elementwise(imag, A)
conj(A::AbstractArray{T}) where {T} =
    A isa Flipped && T <: Number ? (A isa Adjoint ? Transpose : Adjoint)(A.parent) :
        T <: Real ? A : elementwise(conj, A)
"`conj!(A)` conjugates each element of `A` in place."
conj!(A::AbstractArray) = eltype(A) <: Real ? A : A .= conj.(A)
complex(A::AbstractArray{T}) where {T} =
    T <: Complex ? A : (definite_eltype(complex, T); elementwise(complex, A))

function isapprox(A::AbstractArray, B::AbstractArray; atol = 0,
                  rtol = default_tolerance(leaf_type(A), leaf_type(B), atol), nans = false,
                  norm = norm)
    distance = norm(A - B)
    isfinite(distance) && return distance <= max(atol, rtol * max(norm(A), norm(B)))
    all(pair -> isapprox(pair[1], pair[2]; atol, rtol, nans), zip(A, B))
end

# The type of the numbers in an array, however deeply they are nested.
leaf_type(x) = typeof(x)
function leaf_type(A::AbstractArray{T}) where {T}
    T <: Number && isconcretetype(T) ? T : mapreduce(leaf_type, promote_type, A; init = Bool)
end
