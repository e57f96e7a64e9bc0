# A reduction of a broadcast makes no array of the elements, and gives the bits of the plain loops.
# Run with `--compile=all --threads 2`.

Random.seed!(1)
near_one(::Type{T}, size) where {T<:AbstractFloat} = T.(1 .+ randn(size) ./ 1000)
near_one(::Type{T}, size) where {T<:Integer} = rand(T(1):T(3), size)
near_one(::Type{ComplexF64}, size) = cis.(rand(Float64, size))

function plain(op, A, dims, init)
    dims isa Colon && return Base.reduce_elements(identity, op, A, init)
    return Base.reduce_elements_along(identity, op, A, dims, init)
end

fused(::typeof(Base.add_sum), A, dims, init) = sum(A .* A; dims, init)
fused(::typeof(Base.mul_prod), A, dims, init) = prod(A .* A; dims, init)
fused(::typeof(max), A, dims, init) = maximum(A .* A; dims, init)

function agrees(op, A, dims, init)
    actual, expected = fused(op, A, dims, init), plain(op, A .* A, dims, init)
    bytes = @allocated fused(op, A, dims, init)
    return typeof(actual) === typeof(expected) && isequal(actual, expected) &&
        bytes < 2 * sizeof(actual) + sizeof(A) ÷ 2 + 30_000
end

# Lines that are short, long, and longer than a block, each with enough work for threads.
const SIZES = ((3, 700, 40), (600, 5, 30), (5000, 2, 9))
const DIMS = (:, 1, 2, 3, (1, 2), (1, 3), (2, 3))

disagreeing(op, T, init) =
    [(size, dims) for size in SIZES for dims in DIMS if !agrees(op, near_one(T, size), dims, init)]

@testset "every choice of dims" begin
    @test disagreeing(Base.add_sum, Float64, Base.no_init) == []
    @test disagreeing(Base.add_sum, Float32, 0.5) == []
    @test disagreeing(Base.add_sum, Int32, 7) == []
    @test disagreeing(Base.mul_prod, ComplexF64, Base.no_init) == []
    @test disagreeing(max, Int32, 2.0) == []
end

@testset "the total has the type of a wider init from the start" begin
    x = fill(0.1f0, 100_000)
    @test sum(x .* 1; init = 0.0) == Float64(0.1f0) * 100_000
end

@testset "a column is reduced before it is converted to the type of a narrower init" begin
    @test sum(ones(20, 20) ./ 2; dims = 1, init = 0) == fill(10, 1, 20)
    @test sum([1e8, 1, -1e8] .* 1; dims = 1, init = 0f0) == [1]
    @test_throws InexactError sum(ones(20, 20) ./ 2; dims = 2, init = 0)
end

@testset "a range longer than the totals that are kept" begin
    n = 4096 * (2^17 + 5) + 3
    @test sum((1:n) .⊻ 0) == n * (n + 1) ÷ 2
    @test @allocated(count(isodd.(1:4n))) < 2_000_000
end

@testset "keywords may be computed" begin
    A = ones(100, 100, 10)
    largest(A) = maximum(A .+ 1; dims = 1:ndims(A)-1, init = -Inf)
    @test largest(A) == fill(2.0, 1, 1, 10)
    @test @allocated(largest(A)) < sizeof(A) ÷ 10
    # The broadcast runs before a keyword that changes its operand.
    x = ones(100)
    @test sum(x .+ 1; init = (fill!(x, 5); 0.0)) == 200
end

@testset "short lines of an array, whose totals need no kernel" begin
    for T in (Float64, Float32, Int64), rows in (16, 31, 32, 45, 256), op in (Base.add_sum, max, min)
        A = near_one(T, (rows, 19)) .* rand((-1, 1), rows, 19)
        T <: AbstractFloat && (A[:, 1] .= -0.0; A[end, 2] = NaN; A[:, 3] .= -0.0; A[5, 3] = 0.0)
        @test isequal(reduce(op, A; dims = 1), plain(op, A, 1, Base.no_init))
        @test isequal(reduce(op, view(A, :, 4)), plain(op, A[:, 4], :, Base.no_init))
    end
end

@testset "small matrices, which a method reduces without the driver" begin
    for size in ((3, 3), (1, 7), (7, 1), (4, 37), (20, 3)), dims in (:, 1, 2, (1, 2), 3)
        A = near_one(Float64, size)
        @test isequal(fused(Base.add_sum, A, dims, 0.5), plain(Base.add_sum, A .* A, dims, 0.5))
    end
end

@testset "bytes are counted by vectors" begin
    for length in (16, 33, 4096, 5001)
        bytes, truths = rand(UInt8, length), rand(Bool, length)
        @test count(truths) == foldl(+, truths)
        @test count(bytes .> 99) == foldl(+, Iterators.map(>(99), bytes))
        @test sum(bytes) == foldl(+, bytes; init = UInt(0))
    end
end

@testset "bits are counted by vectors of words" begin
    for length in (16, 1023, 1024, 1100, 9000, 140_001)
        a, b = rand(length) .< 0.5, rand(length) .< 0.5
        @test count(a .& .!b) == foldl(+, a[i] & !b[i] for i in 1:length)
        @test count(a) == count(collect(a)) == foldl(+, a)
        a .= false
        @test !any(a .& b) && all(.!a .| b)
        a[end÷2] = b[end÷2] = true
        @test any(a .& b) && !all(.!a .| .!b)
    end
end

@testset "columns that an operand stretches over" begin
    for size in ((16, 1, 40), (45, 19, 3), (300, 37, 2))
        A, centres = randn(size), randn(1, size[2], 1)
        @test sum(abs2.(A .- centres); dims = 1) == plain(Base.add_sum, abs2.(A .- centres), 1, Base.no_init)
        A[end] = centres[end] - 99
        @test_throws DomainError sum(sqrt.(A .- centres .+ 50); dims = 1)
    end
end

statistics(x, limit) = (sum(x), minimum(x), count(x .> limit), sum(abs2, x))
by_columns(A) = (maximum(A, dims = 1), sum(A, dims = 1))
interrupted(change!, x) = (sum(x), change!(x), maximum(x))

const FACTOR = Ref(1)
rescaled(x, factor) = (minimum(x); FACTOR[] = factor; sum(v -> v * FACTOR[], x))

# The result, and how many reductions shared the pass of an earlier one.
function followed(f, args...)
    before = Base.followed_count()
    (f(args...), Base.followed_count() - before)
end

@testset "several reductions in one pass" begin
    x = sin.(1:300_000)
    apart = statistics(x, 0.5)
    @test followed(statistics, x, 0.5) == (apart, 3)
    @test statistics(x, 2.0)[3] == 0
    A = reshape(x, 1000, :)
    apart = by_columns(A)
    @test followed(by_columns, A) == (apart, 1)
    k = collect(1:300_000)
    for change! in (x -> x[7] = 10^6, x -> x .+= 1, x -> fill!(x, 3), x -> reverse!(x) .*= -1)
        interrupted(identity, k)
        @test interrupted(change!, k)[3] == foldl(max, k)
    end
    @test [rescaled(k, factor) for factor in 1:3] == foldl(+, k) .* (1:3)
end

@testset "columns that are folded several at a step" begin
    for T in (Float64, Float32, Int32), op in (Base.add_sum, max)
        sizes = [(rows, columns, 2) for rows in (2, 16, 45) for columns in (3, 4, 11)]
        @test all(size -> agrees(op, near_one(T, size), 2, Base.no_init), sizes)
    end
    A, weights = rand(37, 11), rand(1, 11)
    @test sum(A .* weights; dims = 2) == plain(Base.add_sum, A .* weights, 2, Base.no_init)
    @test any(A .> 0.9; dims = 2) == reshape(map(row -> any(>(0.9), row), eachrow(A)), :, 1)
end
