#include "core/object/homes.h"

#include "core/object/error.h"

static const Package packages[] = {
    {"Core",
     .listed =
         " <: === AbstractArray AbstractChar AbstractFloat AbstractString Any ArgumentError Array"
         " AssertionError AtomicMemory AtomicMemoryRef Bool BoundsError Char"
         " ConcurrencyViolationError Cvoid DataType DenseArray DivideError DomainError "
         "ErrorException"
         " Exception Expr FieldError Float16 Float32 Float64 Function GenericMemory "
         "GenericMemoryRef"
         " GlobalRef IO InexactError InitError Int Int128 Int16 Int32 Int64 Int8 Integer"
         " InterruptException LineNumberNode LoadError Main Memory MemoryRef Method MethodError"
         " Module NTuple NamedTuple Nothing Number OutOfMemoryError OverflowError Pair Ptr "
         "QuoteNode"
         " ReadOnlyMemoryError Real Ref SegmentationFault Signed StackOverflowError String Symbol"
         " Task Tuple Type TypeError TypeVar UInt UInt128 UInt16 UInt32 UInt64 UInt8 "
         "UndefInitializer"
         " UndefKeywordError UndefRefError UndefVarError Union UnionAll Unsigned Vararg VecElement"
         " WeakRef applicable arrayref arrayset arraysize const_arrayref fieldtype getfield "
         "getglobal"
         " invoke isa isdefined isdefinedglobal modifyfield! modifyglobal! nfields nothing"
         " replacefield! replaceglobal! setfield! setfieldonce! setglobal! setglobalonce! "
         "swapfield!"
         " swapglobal! throw tuple typeassert typeof undef ",
     .unlisted =
         " Box Builtin CodeInfo Compiler Intrinsics SimpleVector TypeName Typeof TypeofBottom"
         " TypeofVararg apply_type kwcall svec ",
     .borrowed =
         " @__doc__ @doc @inline @noinline @nospecialize @int128_str @uint128_str !== >: ARGS "
         "convert"
         " eval getproperty ifelse include invokelatest iterate print println setproperty! show"
         " sizeof stderr stdout write "},
    {"LinearAlgebra",
     .listed =
         " Adjoint BLAS Bidiagonal BunchKaufman Cholesky CholeskyPivoted ColumnNorm Diagonal Eigen"
         " Factorization GeneralizedEigen GeneralizedSVD GeneralizedSchur Hermitian Hessenberg I"
         " LAPACK LAPACKException LDLt LQ LU LowerTriangular NoPivot PosDefException QR QRPivoted"
         " RankDeficientException RowMaximum RowNonZero SVD Schur SingularException SymTridiagonal"
         " Symmetric Transpose Tridiagonal UniformScaling UnitLowerTriangular UnitUpperTriangular"
         " UpperHessenberg UpperTriangular ZeroPivotException adjoint! axpby! axpy! bunchkaufman"
         " bunchkaufman! cholesky cholesky! cond condskeel copy_adjoint! copy_transpose! copytrito!"
         " cross det diag diagind diagm diagview dot eigen eigen! eigmax eigmin eigvals eigvals!"
         " eigvecs factorize givens hermitianpart hermitianpart! hessenberg hessenberg! isdiag"
         " ishermitian isposdef isposdef! issuccess issymmetric istril istriu ldiv! ldlt ldlt! "
         "lmul!"
         " logabsdet logdet lowrankdowndate lowrankdowndate! lowrankupdate lowrankupdate! lq lq! lu"
         " lu! lyap mul! norm normalize normalize! nullspace opnorm ordschur ordschur! pinv qr qr!"
         " rank rdiv! reflect! rmul! rotate! schur schur! svd svd! svdvals svdvals! sylvester tr"
         " transpose! tril tril! triu triu! × ⋅ ",
     .qualified =
         " AbstractTriangular Givens checksquare fillstored! haszero hermitian hermitian_type"
         " inertia isbanded matprod_dest peakflops symmetric symmetric_type zeroslike ",
     .unlisted =
         " AbstractQ AdjOrTrans AdjointFactorization AdjointQ BlasComplex BlasFloat BlasInt"
         " BlasReal HermOrSym LowerOrUnitLowerTriangular PivotingStrategy QRCompactWY"
         " QRCompactWYQ QRPackedQ RealHermSymComplexHerm RealHermSymComplexSym"
         " StructuredMatrixStyle UpperOrLowerTriangular UpperOrUnitUpperTriangular char_uplo"
         " eigsortby sym_uplo AdjOrTransAbsMat AdjOrTransAbsVec AdjointAbsMat AdjointAbsVec"
         " TransposeAbsMat TransposeAbsVec fzero fzeropreserving matprod norm1 norm2 normInf"
         " normMinusInf norm_sqr normp choltype structured_broadcast_alloc ",
     .passed_on = " / \\ adjoint convert copyto! kron kron! transpose ",
     .borrowed = " RealOrComplex gemv! promote_op require_one_based_indexing versioninfo "},
    {"SparseArrays",
     .listed = " AbstractSparseArray AbstractSparseMatrix AbstractSparseVector SparseMatrixCSC"
               " SparseVector blockdiag droptol! dropzeros dropzeros! findnz fkeep! ftranspose!"
               " issparse nnz nonzeros nzrange permute rowvals sparse sparse_hcat sparse_hvcat"
               " sparse_vcat sparsevec spdiagm sprand sprandn spzeros ",
     .unlisted = " AbstractCompressedVector AbstractSparseMatrixCSC CHOLMOD HigherOrderFns UMFPACK"
                 " getcolptr indtype nonzeroinds ",
     .uses = "LinearAlgebra"},
    {"HigherOrderFns", .unlisted = " PromoteToSparse SparseMatStyle SparseVecStyle ",
     .within = "SparseArrays"},
    {"UMFPACK", .unlisted = " UmfpackLU ", .within = "SparseArrays"},
    {"CHOLMOD", .unlisted = " Factor ", .within = "SparseArrays"},
    {"Statistics",
     .listed = " cor cov mean mean! median median! middle quantile quantile! std stdm var varm ",
     .uses = "LinearAlgebra"},
    {"Random",
     .listed = " AbstractRNG MersenneTwister RandomDevice TaskLocalRNG Xoshiro bitrand rand! "
               "randcycle randcycle! randexp randexp!"
               " randn! randperm randperm! randstring randsubseq randsubseq! shuffle shuffle! ",
     .qualified = " Sampler SamplerSimple SamplerTrivial SamplerType default_rng seed! ",
     .unlisted = " GLOBAL_RNG "},
    {"Printf", .listed = " @printf @sprintf ", .qualified = " Format format ",
     .unlisted = " @format_str "},
    {"DelimitedFiles", .listed = " readdlm writedlm "},
    {"Test",
     .listed = " @inferred @test @test_broken @test_deprecated @test_logs @test_nowarn @test_skip"
               " @test_throws @test_warn @testset GenericArray GenericDict GenericOrder GenericSet"
               " GenericString LogRecord TestLogger TestSetException detect_ambiguities "
               "detect_unbound_args ",
     .unlisted = " DefaultTestSet FallbackTestSetException Threw ", .uses = "Random"},
    {"InteractiveUtils",
     .listed = " @activate @code_llvm @code_lowered @code_native @code_typed @code_warntype @edit"
               " @functionloc @less @which clipboard code_llvm code_native code_warntype edit less"
               " methodswith subtypes supertypes varinfo versioninfo ",
     .passed_on = " @time_imports @trace_compile @trace_dispatch apropos peakflops "},
    {"PrecompileTools", .listed = " @compile_workload @recompile_invalidations @setup_workload "},
    {"BenchmarkTools",
     .listed = " @ballocated @ballocations @belapsed @benchmark @benchmarkable @btime @btimed"
               " BenchmarkGroup judge tune! ",
     .unlisted = " DEFAULT_PARAMETERS ", .passed_on = " mean median "},
};

static const struct {
    const char *name, *names;
} parts[] = {
    {"Broadcast",
     " Broadcasted BroadcastStyle AbstractArrayStyle ArrayStyle Style Unknown DefaultArrayStyle"
     " ArrayConflict BroadcastFunction broadcast broadcast! broadcasted materialize materialize!"
     " broadcastable instantiate combine_styles combine_eltypes combine_axes result_style "
     "dotview "},
    {"Iterators",
     " Accumulate Count Cycle Drop DropWhile Enumerate Filter Flatten PartitionIterator"
     " ProductIterator Repeated Rest Reverse Take TakeWhile Zip countfrom cycle drop dropwhile"
     " enumerate flatmap only partition peel product repeated take takewhile Stateful zip "},
    {"Math",
     " acosd acot acotd acoth acsc acscd acsch asec asecd asech asind atand cbrt cosc cosd cospi"
     " cot cotd coth csc cscd csch deg2rad evalpoly exponent fourthroot frexp hypot ldexp mod2pi"
     " modf rad2deg rem2pi sec secd sech significand sinc sincos sincosd sincospi sind sinpi tand"
     " tanpi "},
    {"Meta", " ParseError "},
    {"Order", " Ordering ForwardOrdering ReverseOrdering By Lt Perm "},
    {"Sort", " Algorithm InsertionSortAlg QuickSortAlg MergeSortAlg "},
    {"Threads", " Atomic SpinLock "},
    {"Sys", " CPUinfo "},
    {"Filesystem", " StatStruct "},
    {"MultiplicativeInverses", " SignedMultiplicativeInverse "},
};

static bool is_among(const char *names, Name name) {
    return names && strstr(names, format(" %s ", name));
}

static bool is_core(const Package *package) { return package == &packages[0]; }

const Package *package_of(Name name) {
    for (size_t i = 0; i < COUNT(packages); i++)
        if (is_among(packages[i].listed, name) || is_among(packages[i].unlisted, name) ||
            is_among(packages[i].qualified, name))
            return &packages[i];
    return NULL;
}

bool is_name_of_matrix_kinds(Name name) {
    const Package *home = module_binding(base_module, name)->is_exported ? NULL : package_of(name);
    return home &&
           is_among(" LinearAlgebra SparseArrays ", home->within ? home->within : home->name);
}

const char *part_of(Name name) {
    for (size_t i = 0; i < COUNT(parts); i++)
        if (is_among(parts[i].names, name)) return parts[i].name;
    return NULL;
}

bool package_has(const Package *package, Name name) {
    return package_of(name) == package || is_among(package->passed_on, name) ||
           is_among(package->borrowed, name) || strcmp(package->name, name) == 0;
}

bool package_sees(const Package *package, const Binding *in_base) {
    if (package_has(package, in_base->name)) return true;
    if (is_core(package) || !in_base->is_exported) return false;
    const Package *home = package_of(in_base->name);
    return !home || is_core(home) || (package->uses && strcmp(package->uses, home->name) == 0);
}

Binding *package_brings(const Package *package, Name name) {
    if (!is_among(package->listed, name) && strcmp(package->name, name) != 0) return NULL;
    Binding *in_base = module_binding(base_module, name);
    return !in_base->is_exported && (in_base->value || in_base->load) ? in_base : NULL;
}

static void export_names(Module *module, const char *names) {
    for (const char *name = names ? names + 1 : ""; *name; name += strcspn(name, " ") + 1)
        module_binding(module, intern_bytes(name, strcspn(name, " ")))->is_exported = true;
}

Module *package_new(Name name) {
    for (size_t i = 0; i < COUNT(packages); i++) {
        if (strcmp(packages[i].name, name) != 0) continue;
        Module *module = module_new(name, NULL);
        module->parent = module;
        module->package = &packages[i];
        module_binding(module, name);
        export_names(module, packages[i].listed);
        export_names(module, packages[i].qualified);
        export_names(module, packages[i].passed_on);
        return module;
    }
    raise_message("ArgumentError", "%s is no package of the library", name);
}
