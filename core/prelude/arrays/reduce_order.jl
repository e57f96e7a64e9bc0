# The one order in which floats are added and multiplied, whatever runs the loop.
#
# A total starts as `init`, and takes in the elements from left to right. But a line of 16 or more
# consecutive elements is first reduced on its own. Within each block of 4,096, element i (from 0)
# goes to accumulator i mod 32; accumulator j takes in j + 16, then j + 8, 4, 2 and 1; and a run of
# blocks splits after its first half, rounded up.
#
# Totals of any other type, such as `Any`, `Float16` or an array, go by halves, in Julia's order.

const SHORTEST_SPLIT_SUM = 16
const SUM_BLOCK = 4096
const SUM_LANES = 32
const LONGEST_UNHALVED = 1024
pairwise_blocksize(f, op) = LONGEST_UNHALVED

is_machine_number(T) = isconcretetype(T) && T <: MachineNumber || is_float_number(T)
is_float_number(T) =
    isconcretetype(T) &&
        (T <: Real ? is_standard_float(T) : T <: Complex && is_standard_float(real(T)))

# The value that `op` leaves every `T` unchanged with, or nothing. That holds bit for bit, but in a
# complex product for the sign of a zero and beside an infinity.
function neutral(op, ::Type{T}) where {T}
    is_machine_number(T) || return nothing
    is_sum(op) && return is_float_number(T) ? -zero(T) : reduce_first(op, zero(T))
    is_product(op) && return T === Complex{Bool} ? nothing : reduce_first(op, one(T))
    T <: Complex && return nothing
    op === max && return typemin(T)
    op === min && return typemax(T)
    T === Bool && (op === (|)) | (op === (&)) ? op === (&) : nothing
end

# The neutral value of the one type that a total has from its first step on, or nothing. Only with
# such a type may the steps be regrouped.
function neutral_total(op, ::Type{T}, init) where {T}
    own = neutral(op, T)
    (own === nothing || init === no_init) && return own
    is_machine_number(typeof(init)) || return nothing
    total = op(zero(init), zero(T))
    unit = neutral(op, typeof(total))
    typeof(unit) === typeof(total) === typeof(op(total, zero(T))) ? unit : nothing
end

first_total(op, unit, init) = init === no_init ? unit : op(init, unit)

# Reduces the `count` elements that follow the linear index `offset`.
function reduce_line(f, op, A, offset::Int, count::Int, lanes::Vector{T}) where {T}
    count <= SUM_BLOCK && return reduce_block(f, op, A, offset, count, lanes)
    half = cld(cld(count, SUM_BLOCK), 2) * SUM_BLOCK
    left = reduce_line(f, op, A, offset, half, lanes)::T
    op(left, reduce_line(f, op, A, offset + half, count - half, lanes)::T)
end

function reduce_block(f, op, A, offset::Int, count::Int, lanes::Vector{T}) where {T}
    unit = neutral(op, T)
    for lane in 1:SUM_LANES
        array_store!(lanes, unit, lane)
    end
    for i in 0:count-1
        lane = (i & (SUM_LANES - 1)) + 1
        array_store!(lanes, op(array_load(lanes, lane), f(A[offset+i+1])), lane)
    end
    width = SUM_LANES >> 1
    while width > 0
        for lane in 1:width
            array_store!(lanes, op(array_load(lanes, lane), array_load(lanes, lane + width)), lane)
        end
        width >>= 1
    end
    lanes[1]
end

# Reduces `A[start:stop]`, which has two elements or more.
function reduce_halves(f, op, A, start::Int = 1, stop::Int = Int(length(A)))
    if stop - start >= LONGEST_UNHALVED
        middle = (start + stop) >>> 1
        return op(reduce_halves(f, op, A, start, middle), reduce_halves(f, op, A, middle + 1, stop))
    end
    total = op(f(A[start]), f(A[start+1]))
    for i in start+2:stop
        total = op(total, f(A[i]))
    end
    total
end

# How many consecutive elements of an array of size `whole` go to one element of its reduction.
function line_length(whole::Tuple, reduced::Tuple)
    tuple_fold(1, reverse(index_tuple(nfields(whole)))) do line, d
        ifelse(reduced[d] == 1, Int(whole[d]) * line, 1)
    end
end

# Whether a reduction along `dims` may go by lines, or in a kernel: each of its steps would convert to
# the type of `start`, which must then change nothing.
keeps_type(op, ::Type{T}, start) where {T} = typeof(neutral_total(op, T, start)) === typeof(start)
