# The names that Julia and its standard libraries export, and that the prelude does not define.
# Reading one is an UnsupportedError, where any other unknown name is an UndefVarError.

function is_unsupported(name::Symbol, is_qualified::Bool = false)
    word = string_concat(" ", symbol_text(name))
    names = is_qualified ? string_concat(UNSUPPORTED_NAMES, UNEXPORTED_NAMES) : UNSUPPORTED_NAMES
    has(after) = string_find(names, string_concat(word, after), 1) !== 0
    has(" ") || has("\n")
end

refuse(what::String) = throw(UnsupportedError(what * " is outside dotlens's subset of Julia"))

# Julia reads these as functions of the matrix, and not of its elements.
function refuse_for_matrix(f, A)
    hint = string("\nTo apply it to each element, use a dot: ",
                  f === (^) ? ".^" : string(f, ".(A)"))
    size(A, 1) == size(A, 2) || throw(DimensionMismatch(string(f, " needs a square matrix", hint)))
    throw(UnsupportedError(
        string("`", f, "` of a matrix is outside dotlens's subset of Julia", hint)))
end
^(A::AbstractMatrix, p::Number) = isinteger(p) ? float(A)^Int(real(p)) : refuse_for_matrix(^, A)
^(::Number, A::AbstractMatrix) = refuse_for_matrix(^, A)
exp(A::AbstractMatrix{<:Number}) = refuse_for_matrix(exp, A)
log(A::AbstractMatrix{<:Number}) = refuse_for_matrix(log, A)
sqrt(A::AbstractMatrix{<:Number}) = refuse_for_matrix(sqrt, A)
cbrt(A::AbstractMatrix{<:Number}) = refuse_for_matrix(cbrt, A)
sin(A::AbstractMatrix{<:Number}) = refuse_for_matrix(sin, A)
cos(A::AbstractMatrix{<:Number}) = refuse_for_matrix(cos, A)
tan(A::AbstractMatrix{<:Number}) = refuse_for_matrix(tan, A)
asin(A::AbstractMatrix{<:Number}) = refuse_for_matrix(asin, A)
acos(A::AbstractMatrix{<:Number}) = refuse_for_matrix(acos, A)
atan(A::AbstractMatrix{<:Number}) = refuse_for_matrix(atan, A)
sinh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(sinh, A)
cosh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(cosh, A)
tanh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(tanh, A)
asinh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(asinh, A)
acosh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(acosh, A)
atanh(A::AbstractMatrix{<:Number}) = refuse_for_matrix(atanh, A)

const UNSUPPORTED_NAMES = "
 // @Kwargs @activate @allocations @async @atomic @atomiconce @atomicreplace @atomicswap @b_str
 @benchmark @big_str @ccall @cfunction @cmd @coalesce @deprecate @enum @functionloc @html_str
 @int128_str @invoke @invokelatest @lazy_str @locals @lock @lock_conflicts @logmsg @main @nexprs
 @nloops @ntuple @polly @profile @r_str @s_str @showtime @something @spawn @sync @task
 @test_deprecated @test_logs @test_nowarn @test_warn @text_str @threadcall @time_imports @timed
 @timev @trace_compile @trace_dispatch @uint128_str @v_str @world AbstractDisplay AbstractSlices
 Atomic AtomicMemory AtomicMemoryRef BLAS Bidiagonal BigFloat BigInt BitSet BunchKaufman C_NULL
 CapturedException Cchar Cdouble Cfloat Cholesky CholeskyPivoted Cint Cintmax_t Clong Clonglong Cmd
 ColumnNorm ComplexF16 Condition Cptrdiff_t Cshort Csize_t Cssize_t Cstring Cuchar Cuint Cuintmax_t
 Culong Culonglong Cushort Cvoid Cwchar_t Cwstring DEPOT_PATH DenseVecOrMat Diagonal Docs Eigen Enum
 ExponentialBackOff Factorization Filesystem Float16 GeneralizedEigen GeneralizedSVD
 GeneralizedSchur GenericArray GenericDict GenericMemory GenericMemoryRef GenericOrder GenericSet
 GenericString HTML Hermitian Hessenberg IdSet ImmutableDict Inf16 InitError InsertionSort Int128
 LAPACK LAPACKException LDLt LOAD_PATH LQ LU LazyString Libc LoadError Lockable LogRecord
 LowerTriangular Memory MemoryRef MergeSort Method NaN16 NoPivot OncePerProcess OncePerTask
 OncePerThread Order PartialQuickSort PermutedDimsArray Pipe PipeBuffer PosDefException
 ProcessFailedException Ptr QR QRPivoted QuickSort RandomDevice RankDeficientException Rational
 RawFD ReadOnlyMemoryError RowMaximum RowNonZero SVD Schur SegmentationFault Sort SpinLock
 StackTraces Stateful SymTridiagonal Symmetric TaskLocalRNG TestLogger TestSetException Text
 TextDisplay Timer Tridiagonal UInt128 UnitLowerTriangular UnitUpperTriangular UpperHessenberg
 UpperTriangular VecElement WeakKeyDict WeakRef ZeroPivotException __has_internal_change
 __precompile__ acotd acoth acscd acsch addenv adjoint! apropos arrayref arrayset arraysize asecd
 asech asyncmap! atomic_add! atomic_cas! atomic_max! atomic_min! atomic_sub! atreplinit axpby!
 backtrace big broadcast_axes broadcast_shape bunchkaufman bunchkaufman! catch_backtrace cconvert
 cglobal cholesky cholesky! chown circcopy! clipboard closewrite cond condskeel conj! const_arrayref
 copy_adjoint! copy_transpose! copyline copytrito! copyuntil cosc cotd count! cscd ctruncate
 current_exceptions denominator detach detect_ambiguities detect_unbound_args diagview digits!
 disable_sigint diskstat displayable download eachrsplit eigen eigen! eigmax eigmin eigvals eigvals!
 eigvecs evalfile extrema! factorize fd fdio fieldoffset finalize finalizer findmax! findmin!
 fullname functionloc get_zero_subnormals getglobal givens hasmethod hermitianpart hermitianpart!
 hessenberg hessenberg! hex2bytes! hvncat ignorestatus in! include_dependency inertia instances
 invoke isconst isdefinedglobal isdispatchtuple isimmutable ismount isposdef isposdef!
 isprimitivetype issetgid issetuid issticky isstructtype issuccess istextmime isunordered kill kron!
 ldiv! ldlt ldlt! logabsdet logdet logrange lowrankdowndate lowrankdowndate! lowrankupdate
 lowrankupdate! lq lq! ltruncate lu lu! lyap mean! median! memoryref methodswith modifyfield!
 modifyglobal! modifyproperty! names nextprod notify nullspace numerator opnorm ordschur ordschur!
 parentmodule partialsortperm! pathof peakflops pinv pipeline pkgdir pkgversion pointer
 pointer_from_objref popdisplay precompile process_exited process_running promote_shape pushdisplay
 qr qr! quantile! randcycle randcycle! randexp! randperm! randsubseq randsubseq! rank rationalize
 rdiv! redisplay reenable_sigint reflect! rem2pi replacefield! replaceglobal! replaceproperty! retry
 reverseind rotate! rounding rtruncate run schur schur! secd set_zero_subnormals setcpuaffinity
 setenv setfieldonce! setglobal! setglobalonce! setprecision setpropertyonce! setrounding showable
 stacktrace stdm subtypes success summarysize supertypes svd svd! svdvals svdvals! swapfield!
 swapglobal! swapproperty! sylvester systemerror timedwait transcode transpose! tril! triu!
 typeintersect unsafe_convert unsafe_copyto! unsafe_load unsafe_modify! unsafe_pointer_to_objref
 unsafe_read unsafe_replace! unsafe_store! unsafe_string unsafe_swap! unsafe_wrap unsafe_write
 varinfo varm widemul yieldto
"

# Those that are reached only through their module, as in `Base.Semaphore`.
const UNEXPORTED_NAMES = "
 AbstractCartesianIndex AbstractPipe AnnotatedChar AnnotatedString AsyncCondition BufferStream
 DL_LOAD_PATH Event Experimental Extruded FastMath Forward IOServer LogRange Math OS_HANDLE
 PersistentDict PipeEndpoint ScopedValues Semaphore TTY UUID acquire active_project annotatedstring
 catalan checked_length depwarn dims2string dup escape_microsoft_c_args escape_raw_string eulergamma
 exit_on_sigint extrude get_extension golden identify_package isambiguous isdone isexported
 isiterable ispublic jit_total_bytes link_pipe! load_path locate_package moduleroot newindex
 notnothing nthreadpools preprocess release rename reseteof return_types runtests shell_escape
 shell_escape_csh shell_escape_posixly shell_escape_wincmd shell_split show_unquoted split_rest
 text_colors to_shape typename unsafe_length windowserror γ φ
"
