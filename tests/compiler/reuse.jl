# A loop takes back the arrays that it has finished with, and no others.
# Run with `--compile=all`.

const ROUNDS = 50
const LENGTH = 2000

# How many arrays the call makes in new memory. A collection in between would drop the spares.
function arrays_made(f, x = zeros(LENGTH))
    f(x)
    GC.gc()
    before = -(Base.nursery_counts()...)
    f(x)
    return -(Base.nursery_counts()...) - before
end

firsts(arrays) = [first(array) for array in arrays]

function last_only(x)
    result = x
    for i in 1:ROUNDS
        result = x .+ i
    end
    result
end

function totalled(x)
    total = 0.0
    for i in 1:ROUNDS
        shifted = x .+ i
        total += sum(shifted) + shifted[end] + maximum(view(shifted, 2:3) .^ 2)
    end
    total
end

# Reading backwards goes wrong at once if the result shares memory with the operand.
function stepped(x)
    for _ in 1:ROUNDS
        x = view(x, length(x):-1:1) .+ eachindex(x)
    end
    x
end

function fibonacci(x)
    older, newer = x, x .+ 1
    for _ in 1:ROUNDS
        following = older .+ newer
        older[1] + newer[1] == following[1] || return nothing
        older, newer = newer, following
    end
    newer
end

function skipping(x)
    i = 0
    while (i += 1) <= 2ROUNDS
        isodd(i) && continue
        following = x .+ 1
        following[1] == x[1] + 1 || return nothing
        x = following
    end
    x
end

function branching(x)
    for i in 1:2ROUNDS
        if isodd(i)
            x = view(x, length(x):-1:1) .+ eachindex(x)
        elseif i % 10 == 0
            x[1] < 0 && break
        end
    end
    x
end

function growing(x)
    total = 0.0
    for i in 1:ROUNDS
        table = view(x, 1:(isodd(i) ? 2 : 3)) .+ (1:(isodd(i) ? 3 : 2))'
        total += table[2, 2] + 100size(table, 1)
    end
    total
end

@testset "arrays that are finished with" begin
    x = zeros(LENGTH)
    @test last_only(x) == fill(ROUNDS, LENGTH) && arrays_made(last_only) == 2
    @test totalled(x) == sum(i -> (LENGTH + 1) * i + i^2, 1:ROUNDS) && arrays_made(totalled) < ROUNDS / 2
    @test stepped(x) == fill((LENGTH + 1) * ROUNDS ÷ 2, LENGTH) && arrays_made(stepped) == 2
    @test fibonacci(x) == fill(20365011074, LENGTH) && arrays_made(fibonacci) == 3
    @test skipping(x) == fill(ROUNDS, LENGTH) && arrays_made(skipping) == 2
    @test branching(x) == stepped(x) && arrays_made(branching) == 2
    @test growing(x) == 252ROUNDS
    @test x == zeros(LENGTH)
    @test last_only(x) !== last_only(x)
    @test arrays_made(last_only, zeros(600_000)) == 2
end

mutable struct Shelf
    item::Vector{Float64}
end

struct Spy <: AbstractVector{Float64}
    data::Vector{Float64}
    seen::Vector{Any}
end

Base.size(::Spy) = (1,)
Base.getindex(spy::Spy, ::Int) = (push!(spy.seen, spy.data); 0.0)

@noinline note(seen, array, ignored...) = (push!(seen, array); 0.0)
@noinline same(array) = array
note_deeply(seen, array, depth) = depth == 0 ? note(seen, array) : note_deeply(seen, array, depth - 1)
note_thrown(seen, array) = try array[0] catch failure; note(seen, failure.a) end
const NOTED = Any[]

const KEEPERS = (
    (seen, array) -> push!(seen, array),
    (seen, array) -> push!(seen, view(array, 1:1)),
    (seen, array) -> push!(seen, reshape(array, 1, :)),
    (seen, array) -> push!(seen, same((array,))[1]),
    (seen, array) -> push!(seen, Shelf(array).item),
    (seen, array) -> append!(seen, [array]),
    note,
    note_thrown,
    (seen, array) -> note_deeply(seen, array, 3),
    (seen, array) -> (_ -> note(seen, array)).(1:1),
    (seen, array) -> note.(Ref(seen), Ref(array), 1:1),
    (seen, array) -> note.((seen,), (array,), 1:1),
    (seen, array) -> Spy(array, seen) .+ 1,
    (seen, array) -> (push!(NOTED, array); push!(seen, NOTED[end])),
)

function kept_by(keep, x)
    seen = Any[]
    for i in 1:ROUNDS
        keep(seen, x .+ i)
    end
    firsts(seen)
end

function shelved(x)
    shelf, gaps = Shelf(x), 0.0
    for i in 1:ROUNDS
        fresh = x .+ i
        gaps += fresh[1] - shelf.item[1]
        shelf.item = fresh
    end
    gaps
end

function chosen(x, wanted)
    best = x
    for i in 1:ROUNDS
        fresh = x .+ i
        i == wanted && (best = fresh)
    end
    best[1]
end

function delayed(x)
    a = b = c = d = x
    for i in 1:ROUNDS
        a, b, c, d = x .+ i, a, b, c
    end
    firsts((a, b, c, d))
end

function by_outer_round(x)
    seen = Any[]
    for j in 1:3
        result = x
        for i in 1:ROUNDS
            result = x .+ i * j
        end
        push!(seen, result)
    end
    firsts(seen)
end

function throws_earlier(x)
    earlier = x
    for i in 1:ROUNDS
        fresh = x .+ i
        i == ROUNDS && throw(earlier)
        earlier = fresh
    end
end

function caught_in_frame(x)
    result = x
    try
        for i in 1:10^5
            result = sqrt.(x .+ (50_001 - i) * 4)
        end
    catch
    end
    result
end

@testset "arrays that are still in use" begin
    x = zeros(LENGTH)
    @test [k for (k, keep) in enumerate(KEEPERS) if kept_by(keep, x) != 1:ROUNDS] == []
    @test shelved(x) == ROUNDS
    @test chosen(x, 7) == 7
    @test delayed(x) == ROUNDS .- (0:3)
    @test by_outer_round(x) == ROUNDS .* (1:3)
    @test (try throws_earlier(x) catch earlier; earlier[1] end) == ROUNDS - 1
    @test caught_in_frame([9.0, 0.0]) == [3, 0]
end

function last_mask(x)
    mask = x .> 0
    for i in 1:20ROUNDS
        mask = x .> i
    end
    mask
end

# Matrices, vectors and reshaped masks take turns with chunks of one size.
function masks_in_turn(x)
    older, total = x .> 0, 0
    for i in 1:20ROUNDS
        newer = x .> i % 60
        table = reshape(x, 2, :) .> i % 7
        folded = reshape(x[1:58] .> i % 5, 2, :)
        total += count(older) * length(older) + count(table) * size(table, 2) + count(folded) * size(folded, 2)
        older = newer
    end
    total
end

# The mask outlives its first chunks.
function with_other_chunks(x)
    seen = Any[]
    for i in 1:ROUNDS
        mask = x .> 0
        mask.chunks = (x .> i).chunks
        push!(seen, mask)
    end
    map(count, seen)
end

function kept_masks(keep, x)
    seen = Any[]
    for i in 1:ROUNDS
        keep(seen, x .> i)
    end
    map(count, seen)
end

@testset "masks come back with their chunks" begin
    x = collect(1.0:60)
    @test !any(last_mask(x)) && arrays_made(last_mask, x) <= 10
    @test @allocated(last_mask(x)) == (20ROUNDS + 1) * @allocated(x .> 0)
    above(limit, n = 60) = n - limit
    @test masks_in_turn(x) == sum(i -> 60above((i - 1) % 60) + 30above(i % 7) + 29above(i % 5, 58), 1:20ROUNDS)
    @test with_other_chunks(x) == above.(1:ROUNDS)
    for keep in (push!, note, (seen, mask) -> push!(seen, view(mask, :)), (seen, mask) -> push!(seen, reshape(mask, 2, :)))
        @test kept_masks(keep, x) == above.(1:ROUNDS)
    end
end

# Their blocks have one size.
function tiny_in_turn(x)
    total = 0.0
    for i in 1:20ROUNDS
        total += (x .+ i)[1] + (x .> -i)[1] + (Int.(x) .+ i)[2]
    end
    total
end

@testset "tiny arrays are taken back several at a time" begin
    @test tiny_in_turn(zeros(2)) == sum(i -> 2i + 1, 1:20ROUNDS) && arrays_made(tiny_in_turn, zeros(2)) <= 16
end

function looked_up(x)
    order, total = collect(length(x):-1:1), 0.0
    for i in 1:ROUNDS
        total += (x .+ i)[order][1]
    end
    total
end

function scattered(x)
    y, mask = copy(x), isodd.(eachindex(x))
    for i in 1:ROUNDS
        y[mask] .+= i
    end
    y
end

give_up() = error("kept")
function note_or_keep!(shelf, array, number)
    if number < array[1]
        shelf.item = array
        give_up()
    end
    shelf.item[1] = number
end

function kept_before_raising(x)
    shelves = [Shelf([0.0]) for _ in 1:ROUNDS]
    for i in 1:ROUNDS
        try
            note_or_keep!.((shelves[i],), (x .+ i,), x)
        catch
        end
    end
    [shelf.item[1] for shelf in shelves]
end

@testset "loops that index keep no array" begin
    x = zeros(LENGTH)
    @test looked_up(x) == sum(1:ROUNDS) && arrays_made(looked_up) < 10
    @test scattered(x) == sum(1:ROUNDS) .* isodd.(1:LENGTH) && arrays_made(scattered) < 10
    @test kept_before_raising(x) == 1:ROUNDS
end

function stacked(v, count)
    for i in 1:count
        push!(v, i)
        i % 3 == 0 && pop!(v)
    end
    v
end

function grown(x)
    seen = Any[]
    for i in 1:ROUNDS
        push!(seen, resize!(resize!(x .+ i, 1), 2)[1], push!(resize!(x .- i, 1), i))
    end
    seen
end

@testset "a vector changes its length in line" begin
    for T in (Int, Float32, Int16, ComplexF64, Any)
        @test stacked(T[], 1000) == filter(i -> i % 3 != 0, 1:1000)
    end
    shifted = collect(1:9)
    foreach(_ -> popfirst!(shifted), 1:8)
    @test stacked(shifted, 50) == [9; filter(i -> i % 3 != 0, 1:50)]
    @test grown(zeros(LENGTH)) == [item for i in 1:ROUNDS for item in (i, [-i, i])]
    resized(v, count) = resize!(v, count)
    @test_throws ArgumentError resized(stacked(Int[], 4), 2^61)
end
