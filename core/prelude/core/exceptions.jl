# The exception types, with Julia's names and fields.

export Exception, ErrorException, ArgumentError, AssertionError, BoundsError, CanonicalIndexError,
    DimensionMismatch, DivideError, DomainError, EOFError, FieldError, InexactError,
    InterruptException, KeyError, MethodError, MissingException, OutOfMemoryError, OverflowError,
    SingularException, StackOverflowError, StringIndexError, SystemError, TypeError,
    UndefKeywordError, UndefRefError, UndefVarError, UnsupportedError, error

"The supertype of errors. Any value can be thrown, though."
abstract type Exception end

"What `error` raises. Its message is the field `msg`."
struct ErrorException <: Exception
    msg::AbstractString
end

"`error(parts...)` raises an `ErrorException` whose message is the parts, printed."
error(parts...) = throw(ErrorException(string(parts...)))

"`ArgumentError(msg)`: an argument is of the right type, but not acceptable."
struct ArgumentError <: Exception
    msg::AbstractString
end

"`AssertionError(msg)`: the condition of an `@assert` was false."
struct AssertionError <: Exception
    msg::AbstractString
end
AssertionError() = AssertionError("")

"`BoundsError(a, i)`: the index `i` lies outside the collection `a`."
struct BoundsError <: Exception
    a::Any
    i::Any
    BoundsError() = new()
    BoundsError(a) = new(a)
    BoundsError(a, i) = new(a, i)
end

"An array type lacks the `getindex` or `setindex!` that its `IndexStyle` calls for."
struct CanonicalIndexError <: Exception
    func::String
    type::Any
end

"`DimensionMismatch(msg)`: the sizes of arrays do not agree."
struct DimensionMismatch <: Exception
    msg::AbstractString
end
DimensionMismatch() = DimensionMismatch("")

"An integer was divided by zero, or the most negative one by -1."
struct DivideError <: Exception end

"`DomainError(val[, msg])`: a function is not defined at `val`."
struct DomainError <: Exception
    val::Any
    msg::AbstractString
end
DomainError(val) = DomainError(val, "")

"A stream ended before the value that was asked for."
struct EOFError <: Exception end

"`FieldError(type, field)`: the type has no field of that name."
struct FieldError <: Exception
    type::Any
    field::Symbol
end

"`InexactError(func, T, value)`: the type `T` cannot hold `value` exactly."
struct InexactError <: Exception
    func::Symbol
    args::Any
    InexactError(func::Symbol, args...) = new(func, args)
end

"Ctrl-C was pressed."
struct InterruptException <: Exception end

"`KeyError(key)`: a dictionary or a set does not hold `key`."
struct KeyError <: Exception
    key::Any
end

"`MethodError(f, args)`: no one method of `f` fits the arguments best."
struct MethodError <: Exception
    f::Any
    args::Any
end

"`MissingException(msg)`: a `missing` stands where a value is needed."
struct MissingException <: Exception
    msg::AbstractString
end

"There is not enough memory for a value."
struct OutOfMemoryError <: Exception end

"`OverflowError(msg)`: a result does not fit in its type."
struct OverflowError <: Exception
    msg::AbstractString
end

struct ParseError <: Exception
    msg::AbstractString
end

"`SingularException(info)`: a matrix has no inverse. Its pivot number `info` is zero."
struct SingularException <: Exception
    info::Int
end

"Calls are nested too deeply, which is usually an endless recursion."
struct StackOverflowError <: Exception end

"`StringIndexError(string, index)`: the index lies inside a character."
struct StringIndexError <: Exception
    string::AbstractString
    index::Int
end

"`SystemError(prefix, errnum)`: the operating system refused a request."
struct SystemError <: Exception
    prefix::String
    errnum::Int32
end

"`TypeError(func, context, expected, got)`: a value is not of the type that its place requires."
struct TypeError <: Exception
    func::Symbol
    context::Any
    expected::Any
    got::Any
end
TypeError(func::Symbol, expected, got) = TypeError(func, "", expected, got)

"`UndefKeywordError(var)`: a call leaves out a keyword argument that has no default."
struct UndefKeywordError <: Exception
    var::Symbol
end

"A field or an element was read before it was set."
struct UndefRefError <: Exception end

"`UndefVarError(var[, scope])`: a variable has no value."
struct UndefVarError <: Exception
    var::Symbol
    scope::Any
end
UndefVarError(var::Symbol) = UndefVarError(var, nothing)

"`UnsupportedError(msg)`: Julia has this, but it is outside dotlens's subset."
struct UnsupportedError <: Exception
    msg::AbstractString
end

struct CodePointError <: Exception
    code::UInt32
end

struct InvalidCharError <: Exception
    char::Char
end
