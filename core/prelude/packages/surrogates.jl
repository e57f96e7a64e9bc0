# What a package gets for a type or a function that dotlens lacks, so that it can define methods.
# Such a type has no values, and such a function only the package's methods.

const SURROGATES = module_create(:Lacking)

# Julia's names for unions and for kinds of a type, which take in values that dotlens does have.
const LACKING_ALIASES = "
 AbstractZeroDimArray All16 All32 Any16 Any32 AnyDict BandedMatrix BiTri BiTriSym BitInteger32
 BitInteger64 BitIntegerArray BitIntegerSmall BitIntegerType BitSigned32 BitSigned64 BitSigned64T
 BitSignedSmall BitUnsigned32 BitUnsigned64 BitUnsigned64T BitUnsignedSmall Bits Chars ClosedReal
 ClosedScalar CodeunitType ConvertibleSpecialMatrix DenseArrayType DenseBytes DenseInt8 DenseLike
 DenseUInt8 DenseUInt8OrInt8 ExprNode IncreasingRangeIndex MutableDenseArrayType NestedTuple
 NonConstRangeIndex NonleafHandlingStyles NumberArray OverflowSafe RangeVecIntList SelfAdjoint
 SlowSubArray StridedFastContiguousSubArray StridedReinterpretArray StridedReshapedArray
 StridedSubArray StridedVecLike StructuredMatrix SymSymTri TriSym VerTuple
"

# Nothing for a name that looks like neither a type's nor a function's.
function surrogate(name::Symbol)
    word = String(name)
    name in module_names(SURROGATES, true) && return getfield(SURROGATES, name)
    is_other = startswith(word, "@") || length(word) > 4 && word == uppercase(word)
    is_other || is_listed(word, LACKING_ALIASES) ? nothing : define_surrogate(name, word)
end

function define_surrogate(name::Symbol, word::String)
    isuppercase(word[1]) && evaluate_value(SURROGATES, :(abstract type $name{Parameters} end))
    evaluate_value(SURROGATES, :($name(args...; options...) = $refuse($("`$word`"))))
    getfield(SURROGATES, name)
end
