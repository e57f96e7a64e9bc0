# Orders as values, and the names of sorting algorithms.

export Order, Sort, InsertionSort, QuickSort, MergeSort, PartialQuickSort

"The module of orders that `sort` takes as `order`: `Forward`, `Reverse`, `By(f)` and `Lt(less)`."
const Order = part_of_base(
    :Order, (Reverse = ReverseOrdering(), lt = comes_before, ord = order_from),
    :Ordering, :Forward, :Reverse, :By, :Lt, :Perm, :ReverseOrdering, :ForwardOrdering, :lt, :ord)
"The module of sorting. Whichever algorithm is named, the same stable sort runs."
const Sort = part_of_base(:Sort,
                          (DEFAULT_STABLE = MergeSort, DEFAULT_UNSTABLE = QuickSort, lt = comes_before, ord = order_from))

abstract type Ordering end
struct ForwardOrdering <: Ordering end
const Forward = ForwardOrdering()

struct ReverseOrdering{O<:Ordering} <: Ordering
    fwd::O
end
ReverseOrdering() = ReverseOrdering(Forward)

struct By{F,O<:Ordering} <: Ordering
    by::F
    order::O
end
By(by) = By(by, Forward)

struct Lt{F} <: Ordering
    lt::F
end

struct Perm{O<:Ordering,V<:AbstractVector} <: Ordering
    order::O
    data::V
end

comes_before(::ForwardOrdering, a, b) = isless(a, b)
comes_before(o::ReverseOrdering, a, b) = comes_before(o.fwd, b, a)
comes_before(o::By, a, b) = comes_before(o.order, o.by(a), o.by(b))
comes_before(o::Lt, a, b) = o.lt(a, b)
function comes_before(o::Perm, i::Integer, j::Integer)
    a, b = o.data[i], o.data[j]
    comes_before(o.order, a, b) || !comes_before(o.order, b, a) && i < j
end

order_from(lt, by, rev, order::Ordering = Forward) = Lt(ordering(; lt, by, rev, order))

# The comparison that the keywords `lt` and `order` ask for together.
function comparison(lt, order::Ordering)
    lt === isless && return (a, b) -> comes_before(order, a, b)
    order === Forward && return lt
    order === ReverseOrdering() ? (a, b) -> lt(b, a) :
        error("with `lt`, the order must be Forward or Reverse")
end

abstract type Algorithm end
struct InsertionSortAlg <: Algorithm end
struct QuickSortAlg <: Algorithm end
struct MergeSortAlg <: Algorithm end
"An algorithm that `sort` takes as `alg`. Whichever is named, the same stable sort runs."
const InsertionSort = InsertionSortAlg()
"An algorithm that `sort` takes as `alg`. Whichever is named, the same stable sort runs."
const QuickSort = QuickSortAlg()
"An algorithm that `sort` takes as `alg`. Whichever is named, the same stable sort runs."
const MergeSort = MergeSortAlg()

"""
As `alg`, `PartialQuickSort(k)` asks that the index or range `k` be in order. All the rest will be
too.
"""
struct PartialQuickSort{K<:Union{Integer,OrdinalRange}} <: Algorithm
    k::K
end
