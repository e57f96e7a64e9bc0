# Replacing items of a collection. For strings, see text.jl.

export replace, replace!

"`replace(A, old => new...; count)` is a copy of an array or a string with those replacements."
function replace(A::AbstractArray, changes::Pair...; count = nothing)
    T = tuple_fold((T, change) -> promote_type(T, typeof(change.second)), eltype(A), changes)
    result = replace!(copy_elements!(similar(A, T), A), changes...; count)
    gone =
        tuple_fold((S, change) -> change.first isa Union{Missing,Nothing} ?
                   Union{S,typeof(change.first)} : S, Union{}, changes)
    count === nothing && T isa Union && !any(x -> x isa gone, result) ?
        convert(AbstractArray{typesplit(T, gone)}, result) : result
end
replace(f::Callable, A::AbstractArray; count = nothing) =
    replace!(f, copy_elements!(similar(A), A); count)
replace(t::Tuple, changes::Pair...; count = nothing) =
    (replace!(collect(Any, t), changes...; count)...,)
replace(f::Callable, t::Tuple; count = nothing) = (replace!(f, collect(Any, t); count)...,)
function replace(items::Union{AbstractSet,AbstractDict}, changes::Pair...; count = nothing)
    replaced = replace(collect(items), changes...; count)
    items isa AbstractSet ? Set(replaced) : Dict(replaced)
end
replace(f::Callable, items::Union{AbstractSet,AbstractDict}; count = nothing) =
    replace!(f, copy(items); count)

"`replace!(A, old => new...; count)` and `replace!(f, A; count)` are `replace` in place."
function replace!(items::Union{AbstractArray,AbstractSet,AbstractDict}, changes::Pair...;
                  count = nothing)
    replace!(items; count) do x
        k = findfirst(change -> isequal(change.first, x), changes)
        k === nothing ? x : changes[k].second
    end
end
function replace!(f::Callable, A::AbstractArray; count = nothing)
    left = count === nothing ? typemax(Int) : checked_count(count)
    for i in eachindex(A)
        left == 0 && break
        old = A[i]
        new = f(old)
        old === new || (A[i] = new; left -= 1)
    end
    A
end
replace!(f::Callable, items::Union{AbstractSet,AbstractDict}; count = nothing) =
    refill!(items, replace!(f, collect(items); count))
