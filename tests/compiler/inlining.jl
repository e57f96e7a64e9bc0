# A callee that is inlined from its typed code still folds with its caller's constants.
# Run with `--compile=all`.

result_type(f, types...) = Base.promote_op(f, types...)
failure_of(f, args...) = try f(args...) catch failure; failure end

either(first, a, b) = first ? a : b
half_or_nothing(n) = iseven(n) ? n ÷ 2 : nothing
function early(n, x)
    n < 0 && return 1
    n == 0 && return 1.5f0
    x
end
item(items, index) = items[index]
width(x) = x isa Int ? 1 : "wide"
positive(n) = (n > 0 || throw(DomainError(n)); n)
store!(v, index, x) = (v[index] = x; length(v))

@testset "constants decide branches" begin
    @test result_type(x -> either(true, x, 1.0), Int) == Int
    @test result_type(x -> either(x > 0, x, 1.0), Int) == Union{Int,Float64}
    @test result_type(() -> half_or_nothing(4)) == Int
    @test result_type(() -> half_or_nothing(3)) == Nothing
    @test result_type(x -> early(0, x), Float64) == Float32
    @test result_type(x -> item((x, 1.0, 'a'), 3), Int) == Char
    @test result_type(x -> width(either(false, x, 1.0)), Int) == String
    @test result_type(() -> positive(-1)) == Union{}
end

@testset "the rest runs" begin
    @test map(n -> early(n, 2.0), [-1, 0, 1]) == [1, 1.5, 2]
    @test map(n -> something(half_or_nothing(n), 0), [3, 8]) == [0, 4]
    @test map(n -> width(either(n > 0, n, 1.0)), [1, -1]) == [1, "wide"]
    @test failure_of(n -> positive(n - 3), 1).val == -2
    @test failure_of(v -> store!(v, 3, 1), [0, 0]) isa BoundsError
    @test (v -> (store!(v, 2, 7), v))([0, 0]) == (2, [0, 7])
end
