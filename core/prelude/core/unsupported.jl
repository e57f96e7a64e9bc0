# The names that Julia and its standard libraries export, and that the prelude does not define.
# Reading one is an UnsupportedError, where any other unknown name is an UndefVarError.

function is_unsupported(name::Symbol, is_qualified::Bool = false)
    word = symbol_text(name)
    is_listed(word, UNSUPPORTED_NAMES) || is_qualified && is_listed(word, UNEXPORTED_NAMES)
end
function is_listed(word::String, names::String)
    has(after) = string_find(names, string_concat(" ", word, after), 1) !== 0
    has(" ") || has("\n")
end

refuse(what::String) = throw(UnsupportedError(what * " is outside dotlens's subset of Julia"))

const UNSUPPORTED_NAMES = "
 @activate @allocations @big_str @ccall @cfunction @cmd @functionloc @html_str @locals
 @lock_conflicts @logmsg @nexprs @nloops @ntuple @profile @spawn @test_deprecated @test_logs
 @text_str @threadcall @time_imports @timev @trace_compile @trace_dispatch @world AbstractDisplay
 Atomic AtomicMemoryRef BigFloat BigInt BunchKaufman CapturedException CholeskyPivoted
 Cintmax_t Cmd Condition Cstring Cuintmax_t Cwchar_t Cwstring Docs ExponentialBackOff Filesystem
 GeneralizedSVD GeneralizedSchur GenericArray GenericDict GenericMemory GenericMemoryRef
 GenericOrder GenericSet GenericString HTML Hessenberg IdSet ImmutableDict InitError LAPACK LQ Libc
 LoadError Lockable LogRecord Memory MemoryRef Method OncePerProcess OncePerTask OncePerThread Pipe
 PipeBuffer ProcessFailedException RankDeficientException RawFD ReadOnlyMemoryError
 SegmentationFault SpinLock StackTraces Stateful TestLogger TestSetException Text TextDisplay Timer
 UpperHessenberg VecElement WeakKeyDict WeakRef __has_internal_change addenv apropos arrayref
 arrayset arraysize asyncmap! atomic_add! atomic_cas! atomic_max! atomic_min! atomic_sub! atreplinit
 backtrace big broadcast_axes broadcast_shape bunchkaufman bunchkaufman!
 cglobal chown clipboard closewrite condskeel const_arrayref copy_adjoint! copy_transpose! copyline
 copytrito! copyuntil ctruncate current_exceptions detach detect_ambiguities detect_unbound_args
 disable_sigint diskstat displayable download evalfile fd fdio finalize finalizer functionloc givens
 hessenberg hessenberg! hex2bytes! ignorestatus inertia isdispatchtuple ismount issetgid issetuid
 issticky istextmime kill lowrankdowndate lowrankdowndate! lowrankupdate lowrankupdate! lq lq!
 ltruncate memoryref methodswith modifyfield! modifyglobal! modifyproperty! notify ordschur
 ordschur! peakflops pipeline popdisplay process_exited process_running
 pushdisplay redisplay reenable_sigint replacefield! replaceglobal! replaceproperty! retry rtruncate
 run setcpuaffinity setenv setfieldonce! setglobalonce! setprecision setpropertyonce!
 setrounding stacktrace success summarysize swapfield! swapglobal! swapproperty!
 systemerror timedwait transcode unsafe_modify! unsafe_pointer_to_objref
 unsafe_read unsafe_replace! unsafe_string unsafe_swap! unsafe_wrap unsafe_write
 varinfo yieldto
"

# Those that are reached only through their module, as in `Base.Semaphore`.
const UNEXPORTED_NAMES = "
 AbstractCartesianIndex AbstractPipe AnnotatedChar AnnotatedString AsyncCondition BufferStream
 DL_LOAD_PATH Event Experimental IOServer OS_HANDLE PersistentDict PipeEndpoint
 ScopedValues Semaphore TTY UUID acquire annotatedstring checked_length
 dup escape_microsoft_c_args escape_raw_string exit_on_sigint identify_package
 isambiguous isexported ispublic jit_total_bytes link_pipe! load_path locate_package lower
 notnothing nthreadpools release rename reseteof runtests shell_escape
 shell_escape_csh shell_escape_posixly shell_escape_wincmd shell_split show_unquoted text_colors
 unsafe_length windowserror
 _firstslice
"
