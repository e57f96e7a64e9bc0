# Broadcasts whose types infer run as compiled kernels, and agree with a scalar loop at every length
# around the vector and unrolling widths. Run with `--compile=all --threads 2`.

interpreted_runs() = Base.broadcast_counts()[1]
compiled_runs() = Base.broadcast_counts()[2]
kernels_compiled() = Base.broadcast_counts()[3]

struct Particle
    position::Float64
    charge::Int8
end

sample(::Type{T}, i) where {T<:Integer} = (i * 37 % 101 + 1) % T
sample(::Type{Bool}, i) = i % 3 == 0
sample(::Type{T}, i) where {T<:AbstractFloat} = T((i * 37 % 101 + 1) / 8)
sample(::Type{Complex{T}}, i) where {T} = complex(sample(T, i), sample(T, i + 5))
sample(::Type{Particle}, i) = Particle(sample(Float64, i), i % 3 - 1)
sample(::Type{Tuple{Int32,Float64}}, i) = (sample(Int32, i), sample(Float64, i))
sample(::Type{Union{Missing,Int}}, i) = i % 4 == 0 ? missing : sample(Int, i)
samples(T, n) = T[sample(T, i) for i in 1:n]

plain(x) = x * x + x
checked(x) = sqrt(x) + div(100, x)
branching(x) = x > 50 ? x - one(x) : x < 10 ? sqrt(x) > 2 ? x : zero(x) : x + x
# A lane that skips the branch would fail in it.
guarded(x) = x > 8 ? sqrt(x - 8) + 10 ÷ ceil(Int, x - 8) : 0.0 * x
push(p::Particle) = p.charge == 0 ? p : Particle(p.position + p.charge, -p.charge)

function halvings(x)
    steps = 0
    while x > 1
        x == 7 && return -steps
        x = div(x, oftype(x, 2))
        steps += 1
    end
    return steps
end

function nested(x)
    total = 0
    for i in 1:floor(Int, x) % 5, j in 1:i
        j == 3 && continue
        total += i ÷ j
    end
    return total
end

# A compiled method calls a kernel itself unless the driver is watched, and only the driver counts.
function watched(f)
    Base.driver_is_watched[] = true
    try
        return f()
    finally
        Base.driver_is_watched[] = false
    end
end

# Whether `f.(x)` is compiled both ways, and writes `map(f, x)` and nothing beyond it.
function runs_compiled(f, x)
    isempty(x) && return isempty(f.(x))
    expected = map(f, x)
    padded = fill(expected[1], length(x) + 70)
    interpreted, compiled = interpreted_runs(), compiled_runs()
    driven = watched(() -> f.(x))
    compiled_runs() == compiled + 1 || return false
    direct = f.(x)
    view(padded, eachindex(x)) .= f.(x)
    return interpreted_runs() == interpreted && isequal(driven, expected) &&
        isequal(direct, expected) && isequal(padded, [expected; fill(expected[1], 70)])
end

wrong_lengths(f, make) = filter(n -> !runs_compiled(f, make(n)), 0:130)

@testset "every length" begin
    for T in (Int8, UInt16, Int32, Int64, Float32, Float64),
        f in (plain, checked, branching, halvings, nested)

        @test wrong_lengths(f, n -> samples(T, n)) == []
    end
    for (f, T) in (guarded => Int64, guarded => Float64, (!) => Bool, >(40) => Int16,
                   plain => ComplexF32, push => Particle, reverse => Tuple{Int32,Float64},
                   ismissing => Union{Missing,Int}, (x -> coalesce(x, 0)) => Union{Missing,Int})
        @test wrong_lengths(f, n -> samples(T, n)) == []
    end
    @test wrong_lengths(!, n -> BitArray(samples(Bool, n))) == []
    @test wrong_lengths(checked, n -> 1:n) == []
    @test wrong_lengths(checked, n -> view(samples(Int, 2n), 2n:-2:1)) == []
end

@testset "new data compiles nothing" begin
    plain.(samples(UInt64, 20))
    before = kernels_compiled()
    foreach(n -> plain.(samples(UInt64, n)), 2:40)
    @test kernels_compiled() == before
end

function raised(f)
    try
        f()
    catch exception
        return exception
    end
end

# Pairs of failing positions: in one vector, in two, in the tail, and in boxes of different threads.
const FAILURES = [[(130, i, j) for i in 1:130 for j in (i + 1, i + 40, 130) if i < j <= 130];
                  [(400_000, i, j) for i in (1, 4097, 199_999, 390_000) for j in (i + 1, 400_000)]]

# Each failing element is minus its position, so that the exception says which one raised.
function with_failures(n, positions...)
    x = fill(4.0, n)
    foreach(i -> x[i] = -i, positions)
    return x
end

function raises_lowest(f, n, i, j)
    run() = raised(() -> f(with_failures(n, i, j))).val
    compiled = compiled_runs()
    return watched(run) == -i && compiled_runs() == compiled + 1 && run() == -i
end

@testset "the lowest failing element raises" begin
    stretched(x) = sqrt.(reshape(x, 10, :)) .+ (1:10)
    for f in (x -> sqrt.(x), x -> log.(x) .> 1, x -> x .= sqrt.(x), stretched)
        @test filter(case -> !raises_lowest(f, case...), FAILURES) == []
    end
    # An earlier element wins over an earlier operation.
    x, y = with_failures(100, 9), with_failures(100, 8)
    @test raised(() -> sqrt.(x) .+ log.(y)).val == -8
    # Column-major order counts, whichever order the loops run in.
    A = fill(4.0, 300, 300)
    A[2, 290], A[3, 1] = -1, -2
    @test raised(() -> sqrt.(A')).val == -1
end

function applies_at_most_once(n, i, j)
    x = with_failures(n, i, j)
    raised(() -> x .= sqrt.(x)) isa DomainError || return false
    return x[i] == -i && x[j] == -j && count(v -> v == 4 || v == 2, x) == n - 2
end

function flips_at_most_once(n, i, j)
    bits, x = falses(n), with_failures(n, i, j)
    raised(() -> bits .⊻= sqrt.(x) .> 0) isa DomainError || return false
    # Boxes are finished in order, so what lies before the failure has been flipped.
    return all(bits[1:i-1]) && !bits[i] && !bits[j]
end

@testset "a failing loop applies no element twice" begin
    @test filter(case -> !applies_at_most_once(case...), FAILURES) == []
    @test filter(case -> !flips_at_most_once(case...), FAILURES) == []
    calls = Ref(0)
    counted(v) = (calls[] += 1; sqrt(v))
    @test raised(() -> counted.(with_failures(100, 37))).val == -37
    @test calls[] == 37
end

@testset "tiles still raise from the lowest failing element" begin
    A, out = fill(4.0, 600, 70), zeros(600, 70)
    B = [Float64(i + 100j) for i in 1:70, j in 1:600]
    @test sqrt.(A) .+ B' == [2 + B[j, i] for i in 1:600, j in 1:70]
    A[500, 2], A[3, 20] = -1, -2
    thrown_by(f) = try f() catch thrown; thrown end
    @test thrown_by(() -> out .= sqrt.(A) .+ B').val == -1
    @test thrown_by(() -> A .= sqrt.(A) .- B').val == -1
end

@testset "division by a constant" begin
    k = [typemin(Int), typemin(Int) + 1, typemax(Int), -1, 0, 1, 6, 7, -7, rand(Int, 200)...]
    by_elements(f, divisor) = [f(x, divisor) for x in k]
    @test k .÷ 3 == by_elements(div, 3)
    @test k .÷ -7 == by_elements(div, -7)
    @test k .% -10007 == by_elements(rem, -10007)
    @test mod.(k, 641) == by_elements(mod, 641)
    @test k .÷ 9223372036854775807 == by_elements(div, typemax(Int))
end

@testset "logic on the words of BitArrays" begin
    for length in (1, 63, 64, 65, 1024, 1100, 70_001)
        a, b = rand(length) .< 0.5, rand(length) .< 0.5
        @test (a .& .!b).chunks == BitArray(a[i] & !b[i] for i in 1:length).chunks
    end
end

@testset "sorting by digits agrees with merging" begin
    specials(T) = T <: AbstractFloat ? T[NaN, -NaN, Inf, -Inf, 0.0, -0.0, -NaN] : T[typemin(T), typemax(T), 0]
    merging(a, b) = isless(a, b)
    for T in (Float64, Float32, Int32, UInt64), length in (16, 300, 5000), rev in (false, true)
        spread = T <: AbstractFloat ? T.(randn(length) .^ 9) : rand(T, length) .>> rand(0:60, length)
        v = shuffle([spread; specials(T); T.(rand(1:3, length))])
        places = sortperm(v; rev, lt = merging)
        @test sortperm(v; rev) == places
        @test all(sort(v; rev) .=== v[places])
        @test all(partialsort(v, k; rev) === v[places[k]] for k in (1, 9, length, lastindex(v)))
    end
    @test all(isnan, sort(fill(NaN, 20))) && sortperm(fill(7, 99)) == 1:99
end

@testset "an array of random numbers is the stream of single draws" begin
    for T in (Float64, Float32, Int8, UInt64)
        whole, single = Xoshiro(7), Xoshiro(7)
        @test rand(whole, T, 3, 50) == [rand(single, T) for _ in 1:3, _ in 1:50] && whole == single
    end
end

@testset "a vector of Ints rounds to floats as each one does" begin
    ties = [sign * (2^power + odd * 2^(power - 53) + off)
            for sign in (-1, 1), power in 53:62, odd in (1, 3), off in -1:1]
    edges = [0, 1, -1, 2^31, -2^31, 2^32 - 1, 2^32, -2^32, typemin(Int), typemax(Int)]
    integers = [edges; vec(ties); rand(Xoshiro(3), Int, 200)]
    @test all(Float64.(integers) .=== [Float64(Int128(k)) for k in integers])
end
