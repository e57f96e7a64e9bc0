
# Prints a result as exported code does: a line for each element, with its leaves in order.

leaves(x::Bool) = string(Int(x))
leaves(x::Integer) = string(x)
leaves(x::Char) = string(reinterpret(UInt32, x))
leaves(x::AbstractFloat) = string(8 * sizeof(x), ":", Float64(x))
leaves(::Missing) = "missing"
leaves(x) = join([leaves(getfield(x, k)) for k in 1:nfields(x)], " ")

print_rows(result::Union{AbstractArray,Tuple}) = foreach(x -> println(leaves(x)), result)
print_rows(result) = println(leaves(result))

print_refusal(exception) = println("refused ", first(split(sprint(showerror, exception), '\n')))
print_error(exception) = exception isa UnsupportedError ? print_refusal(exception) : println("throws")
