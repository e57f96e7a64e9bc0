# Operators on short arrays join into one loop, and nothing else can tell.
# Run with `--compile=all`.

function arrays_made(f, args...)
    f(args...)
    before = Base.nursery_counts()[1]
    f(args...)
    Base.nursery_counts()[1] - before
end

failure_of(f, args...) = try f(args...) catch failure; failure end

const a, b, short = [1.0, 4.0, 9.0], [2.0, -1.0, 5.0], [1.0]
const A = [1.0 2.0; 3.0 4.0; 5.0 6.0]

chain(a, b) = -(a + 2b) / 4 - a .^ 2 * 3
function statements(a, b)
    doubled = 2a
    roots = sqrt.(doubled .+ b)
    roots + a
end
columns(A, i, j) = A[:, j] - A[:, i]
slopes(a) = diff(a) + a[2:end] - a[end-1:-1:1]
used_twice(a, b) = (t = a + b; t .* t - a)
stretching(a, b) = 2 * (a .+ b)
narrow(k) = (k + k) * 2

@testset "joined" begin
    @test chain(a, b) == [-4.25, -48.5, -247.75] && arrays_made(chain, a, b) == 1
    @test statements(a, b) == sqrt.([4, 7, 23]) + a && arrays_made(statements, a, b) == 1
    @test columns(A, 1, 2) == [1, 1, 1] && arrays_made(columns, A, 1, 2) == 1
    @test slopes(a) == [3, 13] && arrays_made(slopes, a) == 1
    @test used_twice(a, b) == [8, 5, 187] && arrays_made(used_twice, a, b) == 2
    @test narrow(Int8[100]) == [-112] && arrays_made(narrow, Int8[100]) == 1
    @test stretching(a, short) == [4, 10, 20]
    @test chain(Float64[], Float64[]) == []
end

changed_between(a) = (t = 2a; a[1] = 0; t + a)
left_early(a, b, leaves) = (t = a + b; leaves && return a; 2t)
two_failures(a, b) = log.(sqrt.(a) - b)
late_index(a, b, i) = (a + b) * a[i]

@testset "errors and effects keep their order" begin
    @test changed_between([1.0, 2.0]) == [2, 6]
    @test failure_of(chain, a, short) isa DimensionMismatch
    @test failure_of(left_early, a, short, true) isa DimensionMismatch
    @test failure_of(late_index, a, short, 9) isa DimensionMismatch
    @test failure_of(columns, A, 1, 3) isa BoundsError
    @test failure_of(two_failures, [1.0, -4.0], [2.0, 0.0]).val == -4
end

allocated(f, args...) = (f(args...); @allocated f(args...))

@testset "spared arrays still count as the program's" begin
    @test allocated(chain, a, b) == 7allocated(copy, a)
end

Base.broadcasted(::typeof(+), x::Vector{Float32}, y::Vector{Float32}) = x .- y

@testset "overloads" begin
    @test narrow(Float32[3]) == [0]
end
