# Arrays on one line, as `show` and `print` write them, and the line that heads their display.

function size_text(dims::Tuple)
    nfields(dims) == 0 ? "0-dimensional" : nfields(dims) == 1 ? string(dims[1], "-element") :
        join(dims, "×")
end

summary(io::IO, A::AbstractArray) = A isa Array ? describe_array(io, A) : array_summary(io, A, axes(A))
array_summary(io::IO, A, shape) = describe_array(io, A)
function describe_array(io::IO, A)
    write_text(io, string_concat(size_text(size(A)), " "))
    showarg(io, A, true)
    has_plain_axes(A) || print(io, " with indices ", inds2string(axes(A)))
    nothing
end

# Says how an array was made. Inside another's description, it is not at the top level.
showarg(io::IO, A, toplevel) = print(io, toplevel ? "" : "::", typeof(A))
function show_wrapper(io, name, A, toplevel, arguments...)
    print(io, name, "(")
    showarg(io, parent(A), false)
    showindices(io, arguments...)
    print(io, ")")
    toplevel && print(io, " with eltype ", eltype(A))
    nothing
end
showarg(io::IO, V::SubArray, toplevel) = show_wrapper(io, "view", V, toplevel, V.indices...)
showarg(io::IO, R::ReshapedArray, toplevel) = show_wrapper(io, "reshape", R, toplevel, R.dims...)
showarg(io::IO, A::Flipped, toplevel) = show_wrapper(io, flip_of(A), A, toplevel)

# Whether the literals of a type's values give that type back.
function is_implied(T)
    (T === Float64 || T === Int || T === Char || T === String || T === Symbol) && return true
    isconcretetype(T) || return false
    T <: Array && return is_implied(eltype(T))
    T <: Dict && return is_implied(keytype(T)) && is_implied(valtype(T))
    T <: Union{Tuple,NamedTuple,Pair} ? all(is_implied, fieldtypes(T)) : issingletontype(T)
end

# What goes before the bracket, and the stream on which the elements are then shown.
function element_prefix(io, collection)
    T = eltype(collection)
    known = known_type(io)
    known !== Any && (collection isa Rebased ? collection.parent : collection) isa known && eltype(known) === T &&
        return ("", with_setting(io, :typeinfo, T))
    is_implied(T) && !isempty(collection) ? ("", with_setting(io, :typeinfo, Any)) :
        (type_text(T), with_setting(io, :typeinfo, T))
end

is_unset(A, I...) = A isa Array && !isbitstype(eltype(A)) && !isassigned(A, I...)
show_element(io, A, I...) = is_unset(A, I...) ? write_text(io, "#undef") : show(io, A[I...])

# Calls `write_item` on `1:count`. A limited stream gets only the ends of more than `most` items.
function show_joined(write_item, io, count, separator, most, dots)
    half = count > most && is_limited(io) ? most ÷ 2 : count
    for i in 1:half
        i > 1 && write_text(io, separator)
        write_item(i)
    end
    half == count && return
    for i in count-half+1:count
        write_text(io, i == count - half + 1 ? dots : separator)
        write_item(i)
    end
end

function show(io::IO, A::AbstractArray)
    A isa RowVector && eltype(A) <: (A isa Adjoint ? Real : Number) &&
        return print(io, flip_of(A), "(", A.parent, ")")
    A isa BitArray{0} && return print(io, "BitArray(", Int(A[]), ")")
    ndims(A) == 0 && return print(io, "fill(", text_written(show_element, io, A), ")")
    if ndims(A) > 1 && isempty(A)
        A isa Array || return summary(io, A)
        return print(io, typeof(A), "(undef, ", join(size(A), ", "), ")")
    end
    has_plain_axes(A) || return show(io, rebased(A))
    prefix, context = element_prefix(io, A)
    write_text(io, string_concat(prefix, "["))
    eltype(A) <: MachineReal ? show_elements(context, A) :
        show_guarded(inner -> show_elements(inner, A), context, A)
    write_text(io, "]")
end

show_elements(io, v::AbstractVector) =
    show_joined(i -> show_element(io, v, i), io, length(v), ", ", 20, "  …  ")
function show_elements(io, A::AbstractArray)
    previous = nothing
    for page in CartesianIndices(tuple_slice(size(A), 3, ndims(A)))
        previous === nothing || print(io, ";"^(2 + findlast(map(!=, page.I, previous.I))), " ")
        show_joined(io, size(A, 1), "; ", 4, "; … ; ") do i
            show_joined(j -> show_element(io, A, i, j, page.I...), io, size(A, 2), " ", 4, " … ")
        end
        previous = page
    end
    size(A, ndims(A)) == 1 && write_text(io, ";"^ndims(A))
end
