# What follows `ERROR: `. Each message starts with the exception's name, then says what went wrong
# and, where there is a usual cause, what to write instead.

export showerror

const CANDIDATES_SHOWN = 3
const WithMessage = Union{ArgumentError,AssertionError,DimensionMismatch,MissingException,
                          OverflowError,ParseError,UnsupportedError}

error_text(e) = text_written(showerror, with_setting(stderr, :limit, true), e)

"`showerror(io, e)` writes the message for an exception. Add a method to it for your own."
function showerror(io::IO, e)
    detail = explanation(io, e)
    detail === nothing ? show(io, e) : print(io, type_name(typeof(e)), ": ", detail)
end
showerror(io::IO, e, calls; backtrace = true) = showerror(io, e)
showerror(io::IO, e::ErrorException) = print(io, e.msg)
function showerror(io::IO, e::DomainError)
    print(io, "DomainError with ", sprint(show, e.val; context = io), isempty(e.msg) ? "" : ": ",
          e.msg)
end

explanation(io, e) = nothing
explanation(io, e::WithMessage) = e.msg
explanation(io, ::DivideError) = "an integer was divided by zero, or the most negative one by -1"
explanation(io, ::EOFError) = "the stream has ended"
explanation(io, ::InterruptException) = "stopped by Ctrl-C"
explanation(io, ::OutOfMemoryError) = "there is not enough memory for this value"
explanation(io, ::StackOverflowError) =
    "calls are nested too deeply; is there a recursion that never ends?"
explanation(io, ::UndefRefError) = "a field or an element was read before it was set"
explanation(io, e::CanonicalIndexError) = string(e.func, " is not defined for ", e.type)
explanation(io, e::CodePointError) = string(repr(e.code), " is too large for a character")
explanation(io, e::InvalidCharError) = string(repr(e.char), " is not valid UTF-8")
explanation(io, e::KeyError) = string("there is no key ", repr(e.key; context = io))
explanation(io, e::SingularException) =
    string("the matrix has no inverse; pivot ", e.info, " is zero")
explanation(io, e::SystemError) = string(e.prefix, ": ", system_error_text(Int(e.errnum)))
explanation(io, e::UndefKeywordError) =
    string("the keyword argument `", e.var, "` has no default, and must be given")

function explanation(io, e::InexactError)
    length(e.args) == 2 ? string(e.args[1], " cannot hold ", e.args[2], " exactly") :
        string(e.func, e.args)
end

function explanation(io, e::StringIndexError)
    start = thisind(e.string, e.index)
    string("byte ", e.index, " lies inside the character ", repr(e.string[start]),
           ", which starts at index ", start)
end

function explanation(io, e::FieldError)
    names = e.type isa DataType && !isabstracttype(e.type) ? fieldnames(e.type) : ()
    others = isempty(names) ? "" : string("; it has `", join(names, "`, `", "` and `"), "`")
    advice = e.type <: AbstractArray ? get(FOREIGN_FIELDS, e.field, nothing) : nothing
    string(e.type, " has no field `", e.field, "`",
           advice === nothing ? others : string("; did you mean `", advice, "`?"))
end

function explanation(io, e::UndefVarError)
    e.scope === :local && return string("the local `", e.var, "` has no value yet; write `global ",
                                        e.var, "` if you mean a global")
    e.scope isa Tuple && return string("both ", join(e.scope, " and "), " export `", e.var,
                                       "`; write the module's name before it")
    e.scope isa Module || return string("`", e.var, "` has no value")
    package = home_name(e.var)
    package in (:LinearAlgebra, :SparseArrays) && e.var in names(getfield(Base, package)) &&
        return string("`", e.var, "` is not defined in `", e.scope, "`; ", package, " has that name")
    nearest = julia_spelling(e.var, nearest_name(e.var, e.scope))
    string("`", e.var, "` is not defined in `", e.scope, "`",
           nearest === nothing ? "" : string("; did you mean `", nearest, "`?"),
           e.var === :np ? "; functions such as `sum` and `zeros` need no prefix" : "")
end

# What Python, NumPy and MATLAB call things.
const FOREIGN_NAMES = (True = "true", False = "false", None = "nothing", nan = "NaN", inf = "Inf",
                       len = "length", numel = "length", disp = "println", quit = "exit()",
                       help = "?", arange = "start:step:stop", eye = "I", repmat = "repeat",
                       linspace = "range(start, stop, length)", fprintf = "@printf")
julia_spelling(name, otherwise) = get(FOREIGN_NAMES, name, otherwise)

const FOREIGN_FIELDS = (shape = "size(x)", size = "length(x)", ndim = "ndims(x)", T = "x'",
                        dtype = "eltype(x)", max = "maximum(x)", min = "minimum(x)",
                        sum = "sum(x)", mean = "mean(x)", reshape = "reshape(x, sizes...)")

function explanation(io, e::TypeError)
    got = e.got isa Type ? string("the type ", e.got) : string("a value of type ", typeof(e.got))
    if e.expected === Bool && e.func !== :typeassert
        return string("a condition must be a Bool, not ", got, condition_advice(e.got))
    end
    string("in ", e.func, e.context == "" ? "" : string(", ", e.context), ", expected ", e.expected,
           ", but got ", got)
end

condition_advice(x) = ""
condition_advice(::Missing) = "\n`coalesce(x, false)` takes missing as false."
condition_advice(::AbstractArray) =
    "\nUse `any` or `all` for one answer, or `ifelse.(…)`, `.&&` and `.||` for each element."

function explanation(io, e::BoundsError)
    isdefined(e, :a) || return "an index is out of bounds"
    subject = e.a isa AbstractString ? string("a string of ", counted(sizeof(e.a), "byte")) :
        summary(e.a)
    isdefined(e, :i) || return string("an index is outside ", subject)
    indices = e.i isa Tuple ? e.i : (e.i,)
    string(subject, " has no index [", join(map(index -> index_text(io, index), indices), ", "),
           "]", index_advice(indices))
end
function index_advice(indices)
    is_zero(index) = index === 0 || index isa AbstractRange && 0 in index
    any(is_zero, indices) ? "; indices start at 1" :
        any(index -> index === -1, indices) ? "; the last index is `end`" : ""
end
function index_text(io, index)
    index isa Union{Colon,Slice} ? ":" : index isa AbstractArray{Bool} ? summary(index) :
        repr(index; context = io)
end

argument_text(x) = string("::", dispatch_type(x))

function explanation(io, e::MethodError)
    has_keywords = e.f === kwcall && length(e.args) >= 2
    f, args = has_keywords ? (e.args[2], e.args[3:end]) : (e.f, (e.args...,))
    f === convert && length(args) == 2 &&
        return string("a value of type ", typeof(args[2]), " cannot be converted to ", args[1])
    candidates = unique(closest_method_texts(f, args...)) # a default argument repeats a line
    isempty(candidates) && !(f isa Union{Function,Type}) &&
        return string("a value of type ", typeof(f), " cannot be called", uncallable_advice(f))
    keywords = has_keywords ?
        "; " * join((string(name, argument_text(x)) for (name, x) in pairs(e.args[1])), ", ") : ""
    call = string(f isa Union{Function,Type} ? f : string("(", argument_text(f), ")"), "(",
                  join(map(argument_text, args), ", "), keywords, ")")
    is_ambiguous(f, args...) &&
        return string(call, " is ambiguous: several methods fit, and none is the most specific",
                      candidate_lines(candidates))
    has_keywords && applicable(f, args...) &&
        return string("no method takes the keyword arguments of ", call,
                      haskey(e.args[1], :axis) ? "; for `axis=0`, write `dims=1`" : "")
    advice = call_advice(f, args)
    string("no method matches ", call, isempty(advice) ? candidate_lines(candidates) : advice)
end

function uncallable_advice(f)
    f isa AbstractArray ? "; index an array with square brackets, and reduce one with `dims=`" :
        f isa Number ? "; is a `*` missing?" : ""
end

# Whether an element can be read with no call of the user's code.
has_sample(x) = x isa Union{Array,BitArray,AbstractRange} && !isempty(x) && !is_unset(x, 1)
has_sample(x::Union{SubArray,ReshapedArray,Flipped}) =
    !isempty(x) && isbitstype(eltype(x)) && has_sample(parent(x))

function call_advice(f, args)
    f === (+) && all(x -> x isa AbstractString, args) && return "\nTo join strings, use `*`."
    f === length && length(args) == 1 &&
        return "\nUnder a dot, write Ref(x) for a value that is one item and not a collection."
    f isa Union{Function,Type} && any(has_sample, args) || return ""
    applicable(f, map(x -> has_sample(x) ? first(x) : x, args)...) || return ""
    name, operands = string(f), first(("x", "y", "z", "…"), length(args))
    f === isless && return "\nTo compare each element, use a dot, as in x .< y."
    dotted = is_identifier(name) || f isa Type ? string(name, ".(", join(operands, ", "), ")") :
             length(args) == 1 ? string(".", name, "x") : join(operands, string(" .", name, " "))
    string("\nTo apply it to each element, use a dot: ", dotted)
end

function candidate_lines(candidates)
    isempty(candidates) && return ""
    closest = first(candidates, CANDIDATES_SHOWN)
    others = length(candidates) - length(closest)
    string("\nThe closest methods are:", join("\n  " * line for line in closest),
           others > 0 ? string("\n  and ", others, " more") : "")
end
