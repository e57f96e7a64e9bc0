# What `--skip` puts in the place of a lacking package's names. A placeholder can be called, passed,
# stored, indexed and displayed. It never becomes a number or decides a branch.

struct Skipped
    name::Symbol
    packages::String
    is_result::Bool # of a call, and not the name itself
end

result_of(x::Skipped) = Skipped(getfield(x, :name), getfield(x, :packages), true)
name_text(x::Skipped) = String(getfield(x, :name))

# By Julia's convention `Plot` is a type, and `plot` and `PLOT` are not.
names_type(x::Skipped) =
    !getfield(x, :is_result) && isuppercase(name_text(x)[1]) && any(islowercase, name_text(x))
skipped_as_type(T) = T isa Skipped ? Skipped : T

(f::Skipped)(arguments...; options...) = result_of(f)
getproperty(x::Skipped, ::Symbol) = x
setproperty!(::Skipped, ::Symbol, value) = value
getindex(x::Skipped, indices...) = isempty(indices) && names_type(x) ? Skipped[] : result_of(x)
setindex!(x::Skipped, value, indices...) = x
firstindex(x::Skipped, dimension...) = x
lastindex(x::Skipped, dimension...) = x
indexed_iterate(x::Skipped, position::Int, state...) = (result_of(x), nothing)
broadcastable(x::Skipped) = Ref(x)

# Packages extend these for their figures and files.
push!(x::Skipped, items...) = x
append!(x::Skipped, items...) = x
empty!(x::Skipped) = x
close(::Skipped) = nothing
write(x::Skipped, items...) = x

# A unit, as in `margin = 5mm`.
*(::Number, x::Skipped) = getfield(x, :is_result) ? refuse_placeholder(x) : result_of(x)
# A label, as in `L"\alpha" * " = 1"`.
*(::Textual, x::Skipped) = result_of(x)
*(x::Skipped, ::Textual) = result_of(x)
*(x::Skipped, y::Skipped) = endswith(name_text(y), "_str") ? result_of(y) : refuse_placeholder(x)

show(io::IO, x::Skipped) = print(io, "<skipped ", getfield(x, :name), ">")
# A figure would have gone to a window, and not among the program's output.
display(::Skipped) = nothing
# What the prompt does with a statement's value.
echo(x) = display(x)
echo(x::Skipped) = println(x)

placeholder_error(x::Skipped) = UnsupportedError(string(
    "this needs the value of `", getfield(x, :name), "` from ", getfield(x, :packages),
    ", which --skip has left out"))
refuse_placeholder(x::Skipped) = throw(placeholder_error(x))

# Lowering puts this around the operands of `===`, `isa` and the like.
not_skipped(x) = x isa Skipped ? refuse_placeholder(x) : x

# These have an answer for any value, which here would be a guess.
==(x::Skipped, y) = refuse_placeholder(x)
==(x, y::Skipped) = refuse_placeholder(y)
isequal(x::Skipped, y) = refuse_placeholder(x)
isequal(x, y::Skipped) = refuse_placeholder(y)
isnothing(x::Skipped) = refuse_placeholder(x)
ismissing(x::Skipped) = refuse_placeholder(x)
hash(x::Skipped, ::UInt) = refuse_placeholder(x)
eltype(x::Skipped) = refuse_placeholder(x)
sizeof(x::Skipped) = refuse_placeholder(x)
propertynames(x::Skipped) = refuse_placeholder(x)

invalid_index(x::Skipped) = placeholder_error(x)

# Whatever else is asked of a placeholder finds no method, or the wrong type.
function blame_placeholder(e)
    operands = e isa MethodError ? e.args : e isa TypeError ? (e.got,) : ()
    for x in operands
        x isa Skipped && return placeholder_error(x)
    end
    e
end
