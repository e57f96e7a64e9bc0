# The operands at the ends of a tree of dots, for the kinds of array that compute only some places.

leaves(x) = (x,)
leaves(bc::Broadcasted) = tuple_fold((found, x) -> (found..., leaves(x)...), (), bc.args)
all_leaves(f, bc::Broadcasted) = all_true(tuple_map(f, leaves(bc)))

# The same calls on `f` of each leaf, with their axes still to be found.
map_leaves(f, x) = f(x)
map_leaves(f, bc::Broadcasted) =
    with_operands(with_axes(bc, nothing), tuple_map(x -> map_leaves(f, x), bc.args))

is_scalar_leaf(x) = x isa Union{Number,AbstractChar,Ref,Tuple{Any}}
scalar_element(x) = x isa Tuple ? x[1] : x[]

# Whether it is the `x` of `A .= x`.
is_one_value(bc::Broadcasted) = bc.f === identity && is_scalar_leaf(bc.args[1])

# The element that it gives where all its arrays are zero.
element_at_zeros(bc::Broadcasted) =
    element_at(map_leaves(x -> is_scalar_leaf(x) ? x : Ref(something(fzero(x))), bc), ())

# A package adds a method for an array of its own: what it holds outside any structure.
fzero(x) = Some(zero(eltype(x)))
has_own_zero(x) = !is_default(typeof(fzero), typeof(x))
is_uniform_leaf(x) = has_own_zero(x) && BroadcastStyle(typeof(x)) isa DefaultArrayStyle
fzeropreserving(bc::Broadcasted) = keeps_zeros(bc)

keeps_zeros(bc::Broadcasted) =
    all_leaves(x -> is_scalar_leaf(x) || !(eltype(x) <: AbstractArray || eltype(x) === Any), bc) &&
        is_zero_element(element_at_zeros(bc))
is_zero_element(x) = x isa Union{Number,AbstractArray} ? iszero(x) === true : (x == 0) === true
