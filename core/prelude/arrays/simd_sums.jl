# The float sums and products of a `@simd` loop, in the order of reduce_order.jl.
#
# Lowering gives each such variable its `Lanes`. A round takes its accumulator from there, and puts
# it back. A loop too short to be split has one accumulator, which is the total itself.

"The accumulators of a reduction. In a `@simd` loop, its starting value and its unpaired blocks follow."
mutable struct Lanes{T,op} end

const START_SLOT = SUM_LANES

"The type of `Lanes` for a variable that a `@simd` loop gathers into, or `Nothing` if it needs none."
lanes_type(op, total::T) where {T} =
    is_float_number(T) && (op === (+) || T <: Real) ? Lanes{T,op} : Nothing

"The number of rounds of a `@simd` loop, or 0 if its sums go from left to right."
simd_length(items) = items isa AbstractArray && length(items) isa Int ? length(items) : 0

"What picks the accumulator from the number of a `@simd` loop's round."
lane_mask(count::Int) = ifelse(count < SHORTEST_SPLIT_SUM, 0, SUM_LANES - 1)

"Starts a sum in a `@simd` loop."
@inline function open_lanes(lanes::Lanes, start, count::Int)
    lane_store!(lanes, start, count < SHORTEST_SPLIT_SUM ? 0 : START_SLOT)
    count < SHORTEST_SPLIT_SUM || clear_lanes(lanes)
    nothing
end

clear_lanes(lanes::Lanes{T,op}) where {T<:Real,op} = lanes_fill!(lanes, neutral(op, T))
@noinline function clear_lanes(lanes::Lanes{T,op}) where {T,op}
    for lane in 0:SUM_LANES-1
        lane_store!(lanes, neutral(op, T), lane)
    end
end

"Whether a round of a `@simd` loop has left its sum of the same type."
fits_lane(::Lanes{T}, total) where {T} = total isa T

block_total(lanes::Lanes{T,op}) where {T<:Real,op} = lanes_total(lanes, op === (+))
@noinline block_total(lanes::Lanes) = fold_lanes(lanes, 0, Val(1))
@inline fold_lanes(lanes::Lanes{T,op}, lane::Int, ::Val{step}) where {T,op,step} =
    step == SUM_LANES ? lane_load(lanes, lane) :
        op(fold_lanes(lanes, lane, Val(2step)), fold_lanes(lanes, lane + step, Val(2step)))

# For a block, from 0: how many runs of blocks wait for a partner before it, and how many of those
# it completes. One past the end, of an array that has grown, completes all.
function waiting_runs(block::Int, count::Int)
    blocks, waiting, completed = cld(count, SUM_BLOCK), 0, 0
    block >= blocks && return 1, 1
    while blocks > 1
        half = cld(blocks, 2)
        if block < half
            blocks, completed = half, 0
        else
            block, blocks, waiting, completed = block - half, blocks - half, waiting + 1, completed + 1
        end
    end
    waiting, completed
end

# The block's total, having taken in the last `taken` of the `waiting` runs.
@noinline function take_in(lanes::Lanes{T,op}, waiting::Int, taken::Int) where {T,op}
    total = block_total(lanes)
    for run in waiting:-1:waiting-taken+1
        total = op(lane_load(lanes, START_SLOT + run), total)
    end
    total
end

"Ends a whole block of a sum in a `@simd` loop."
@noinline function end_block(lanes::Lanes, block::Int, count::Int)
    count < SHORTEST_SPLIT_SUM && return
    waiting, completed = waiting_runs(block, count)
    lane_store!(lanes, take_in(lanes, waiting, completed), START_SLOT + waiting - completed + 1)
    clear_lanes(lanes)
end

"The value of a sum once its `@simd` loop has ended."
@inline function close_lanes(lanes::Lanes{T,op}, block::Int, count::Int) where {T,op}
    count < SHORTEST_SPLIT_SUM && return lane_load(lanes, 0)
    op(lane_load(lanes, START_SLOT), block == 0 ? block_total(lanes) : line_total(lanes, block, count))
end

@noinline function line_total(lanes::Lanes, block::Int, count::Int)
    waiting = waiting_runs(block, count)[1]
    take_in(lanes, waiting, waiting)
end

"The value of a sum whose type a round has changed. Its `@simd` loop goes on from left to right."
function abandon_lanes(lanes::Lanes{T,op}, total, lane::Int, block::Int, count::Int) where {T,op}
    count < SHORTEST_SPLIT_SUM && return total
    lane_store!(lanes, neutral(op, T), lane)
    op(close_lanes(lanes, block, count), total)
end
