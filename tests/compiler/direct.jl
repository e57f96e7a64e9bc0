# A compiled method runs a small kernel without the driver, and gets what a scalar loop gets.
# Run with `--compile=all`.

Random.seed!(2)
driver_runs() = sum(Base.broadcast_counts()[1:2])

function is_direct(expected, f, operands...)
    before = driver_runs()
    actual = f(operands...)
    return driver_runs() == before && isequal(actual, expected)
end

# A reduction goes through methods of the prelude, which are compiled only once they are hot.
warm(f, operands...) = foreach(_ -> f(operands...), 1:20_000)

# Around a word of bits, and around the part that is unpacked at once. With NEON's two lanes, two such
# parts are work enough for threads.
const LENGTHS = (16, 63, 64, 65, 130, 4095, 4096, 4097, Sys.ARCH === :aarch64 ? 4200 : 8200)
failing(check) = [n for n in LENGTHS if !check(rand(n), rand(n), rand(n) .> 0.5)]

above(x, y) = x .> y
narrow!(mask, x, y) = mask .= .!mask .& (x .> y)
masked(x, mask) = x .* mask
both(x, mask) = count(mask .& (x .> 0.5))
has_root!(mask, x) = mask .= sqrt.(x) .>= 0

@testset "bits" begin
    @test failing((x, y, mask) -> is_direct(BitVector(map(>, x, y)), above, x, y)) == []
    @test failing((x, y, mask) -> count(above(x, y)) == count(map(>, x, y))) == []
    @test failing((x, y, mask) -> is_direct(map((m, a, b) -> !m & (a > b), mask, x, y), narrow!, mask, x, y)) == []
    @test failing((x, y, mask) -> is_direct(map(*, x, mask), masked, x, mask)) == []
    warm(both, ones(20), trues(20))
    @test failing((x, y, mask) -> is_direct(count(map((m, a) -> m && a > 0.5, mask, x)), both, x, mask)) == []
    @test masked(ones(2, 3), BitVector([true, false])) == [1 1 1; 0 0 0]
    @test masked(ones(3), trues(1)) == ones(3)
end

@testset "a failure in a later part names its own element" begin
    x = ones(5000)
    x[4500] = -2
    failure = try has_root!(falses(5000), x) catch thrown; thrown end
    @test failure isa DomainError && failure.val == -2
end

polynomial(x, coefficients) = evalpoly.(x, coefficients)

@testset "a Ref is read at each call" begin
    coefficients = Ref((1.0, 2.0))
    @test is_direct([3.0, 5.0], polynomial, [1.0, 2.0], coefficients)
    coefficients[] = (0.0, 3.0)
    @test is_direct([3.0, 6.0], polynomial, [1.0, 2.0], coefficients)
end

squares(A, dims) = sum(A .* A; dims)
plain_squares(A, dims) = Base.reduce_elements_along(identity, Base.add_sum, A .* A, dims, Base.no_init)

@testset "lines" begin
    foreach(dims -> warm(squares, ones(16, 1, 1), dims), (1, (1, 2)))
    for size in ((16, 1, 1), (17, 35, 1), (64, 3, 11), (LENGTHS[end] ÷ 2, 2, 1)), dims in (1, (1, 2))
        A = randn(size)
        @test is_direct(plain_squares(A, dims), squares, A, dims)
    end
    A = randn(20, 3, 4)
    @test squares(A, (1, 3)) == plain_squares(A, (1, 3))
end

short_dot(x, y) = sum(x .* y)
short_roots(x) = maximum(sqrt.(x))
short_count(x, mask) = count((x .> 0.5) .& mask)

@testset "a reduction of a few elements goes in order" begin
    warm(short_dot, ones(3), ones(3))
    warm(short_dot, ones(2, 2)', ones(2))
    warm(short_roots, ones(3))
    warm(short_count, ones(3), trues(3))
    for n in 1:15
        x, y, mask = randn(n), randn(n), rand(n) .> 0.5
        @test is_direct(foldl(+, map(*, x, y)), short_dot, x, y)
        @test is_direct(count(map((a, m) -> m && a > 0.5, x, mask)), short_count, x, mask)
    end
    A, column = randn(5, 3)', randn(3)
    @test is_direct(foldl(+, [A[i, j] * column[i] for i in 1:3, j in 1:5]), short_dot, A, column)
    @test is_direct(3.0, short_roots, [4.0, 9.0, 1.0])
    @test_throws DomainError short_roots([4.0, -9.0, 1.0])
    @test squares([1.0 2.0; 3.0 4.0;;;], 1) == [10.0 20.0;;;]
end

increment!(out, x) = out .= x .+ 1

@testset "a view of a vector that has shrunk is out of bounds" begin
    x, out = ones(40), zeros(10)
    forwards, backwards = view(x, 21:1:30), view(x, 30:-1:21)
    resize!(x, 30)
    @test is_direct(fill(2.0, 10), increment!, out, forwards)
    resize!(x, 29)
    for part in (forwards, backwards)
        @test_throws BoundsError increment!(out, part)
        @test_throws BoundsError increment!(part, out)
    end
end

@testset "structs are stored whole" begin
    makers = (complex, (a, b) -> (Float32(a), Float32(b), Float32(a + b)), (a, b) -> (a, round(Int, 9b), b, -a),
              (a, b) -> (a, a > b), (a, b) -> "text" => a, (a, b) -> (round(UInt8, 9a), round(UInt8, 9b), 0x07))
    for make in makers
        @test failing((x, y, mask) -> make.(x, y) == map(make, x, y)) == []
    end
end

centred(A, row) = A .- row
apart(A, B) = A .- B

@testset "a row and a matrix under one tree" begin
    A, row = randn(Float32, 4, 3), randn(Float32, 1, 3)
    expected = [A[i, j] - row[j] for i in 1:4, j in 1:3]
    @test broadcast(-, A, row) == expected
    @test is_direct(expected, centred, A, row)
    @test is_direct(zero(A), apart, A, copy(A))
end

blend!(x, y) = x .= 2 .* x .+ y
shifted_sum(x) = sum(x .+ 1)

@testset "views of one array" begin
    columns = [(rows, j) for rows in (1:4, 3:6, 5:8) for j in 1:2]
    lines = [(i, across) for i in (1, 2, 8) for across in (1:1:4, 2:1:5, 4:-1:1, 1:2:7)]
    function check(to, from)
        A = reshape(collect(1.0:64), 8, 8)
        expected = copy(A)
        expected[to...] = map((x, y) -> 2x + y, A[to...], A[from...])
        blend!(view(A, to...), view(A, from...))
        A == expected
    end
    @test all(check(to, from) for to in columns, from in columns)
    @test all(check(to, from) for to in lines, from in lines)
    A = ones(20, 3)
    @test is_direct(fill(3.0, 20), blend!, view(A, :, 1), view(A, :, 2))
    @test is_direct([9.0, 3.0, 3.0], blend!, view(A, 1, :), view(A, 2, :))
    warm(dot, view(A, :, 2), view(A, :, 3))
    @test is_direct(28.0, dot, view(A, :, 2), view(A, :, 3))
    warm(shifted_sum, view(A, :, 3))
    @test is_direct(42.0, shifted_sum, view(A, :, 3))
end

part_sum(part) = sum(part)

@testset "columns and rows are reduced without the driver" begin
    for A in (randn(40, 17), randn(2, 5000)), part in (view(A, :, 2), view(A, 2, :), view(A, 1, size(A, 2):-1:1))
        warm(part_sum, part)
        @test is_direct(Base.reduce_elements(identity, Base.add_sum, collect(part), Base.no_init), part_sum, part)
    end
end

@testset "an operand with no dimensions, beside a view" begin
    A = ones(4, 2)
    @test is_direct(fill(5.0, 4), blend!, view(A, :, 1), fill(3.0))
    @test blend!(view(A, :, 2), view(A, 1, 2)) == fill(3.0, 4)
end

spread(A, centres, dims) = sum(abs2.(A .- centres); dims)
roots_about(A, centres) = sum(sqrt.(A .- centres); dims = 1)

@testset "a reduction with a stretched operand" begin
    expected(A, centres, dims) = Base.reduce_elements_along(identity, Base.add_sum, abs2.(A .- centres), dims, Base.no_init)
    # A method expects the plan that the driver has seen.
    sum(abs2.(rand(20, 3) .- rand(1, 3)); dims = 1), maximum(abs.(rand(5, 3) .- rand(1, 3)); dims = 2)
    warm(spread, rand(20, 3), rand(1, 3), 1)
    for (rows, columns) in ((16, 2), (45, 19), (100, 40))
        A, centres = rand(rows, columns), rand(1, columns)
        @test is_direct(expected(A, centres, 1), spread, A, centres, 1)
    end
    for size in ((5, 3), (20, 1), (1, 20), (4100, 2), (20, 20)), dims in (1, 2, (1, 2))
        A = rand(size...)
        @test all(c -> spread(A, c, dims) == expected(A, c, dims), (rand(1, size[2]), rand(size[1], 1), rand(size...)))
    end
    short(A, centres) = maximum(abs.(A .- centres); dims = 2)
    warm(short, rand(5, 3), rand(1, 3))
    @test is_direct([2.0; 1.0;;], short, [1.0 2; 3 4], [3.0 3])
    warm(roots_about, ones(20, 3), zeros(1, 3))
    @test_throws DomainError roots_about(ones(20, 30), [zeros(1, 29) 2])
end

arrays_made() = Base.nursery_counts()[1]
total_of(f, op, A, init) = Base.kernel_total(f, op, A, init)

# Whether the total needs no array, and has the bits of the plain loops.
function totals_in_frame(op, values, init = Base.no_init)
    lazy(n) = Base.unevaluated(Broadcast.instantiate(Broadcast.broadcasted(identity, values[1:n])))
    all((1, 15, 16, 31, 32, 33, 100, 2000)) do n
        A = lazy(n)
        before = arrays_made()
        total = total_of(identity, op, A, init)
        arrays_made() == before && total === Base.reduce_elements(identity, op, values[1:n], init)
    end
end

@testset "a whole reduction keeps its accumulators in the frame" begin
    x = 1 .+ randn(2000) ./ 100
    @test totals_in_frame(Base.add_sum, x) && totals_in_frame(+, Float32.(x), 0.5)
    @test totals_in_frame(Base.add_sum, fill(-0.0, 2000)) && totals_in_frame(Base.mul_prod, x, 2)
    @test totals_in_frame(+, rand(Int8, 2000)) && totals_in_frame(max, rand(UInt16, 2000))
    @test totals_in_frame(min, rand(Int32, 2000)) && totals_in_frame(Base.add_sum, x .> 1, 3)
    @test totals_in_frame(|, (1:2000) .== 33) && totals_in_frame(&, collect((1:2000) .!= 32))
    for special in (NaN, -NaN, 0.0, -0.0), place in (1, 16, 33), op in (min, max)
        signed_zeros = fill(op === min ? 0.0 : -0.0, 100)
        signed_zeros[place] = special
        @test isequal(total_of(identity, op, signed_zeros, Base.no_init), op(special, signed_zeros[end]))
    end
    long = rand(4097)
    @test total_of(identity, +, long, 0.0) === Base.reduce_elements(identity, +, long, 0.0)
    @test total_of(sqrt, +, [ones(40); -1], 0.0) === nothing
end

moved!(x, by) = copyto!(x, 1 + max(by, 0), x, 1 + max(-by, 0), length(x) - abs(by))
moved(x, by) = [checkbounds(Bool, x, i - by) ? x[i-by] : x[i] for i in eachindex(x)]

# A copy that lands just past its source goes in short pieces.
@testset "shifts by a few elements" begin
    for T in (UInt8, Float64), n in (251, 252, 2001, 2002, 5000), by in -4:4
        x = rand(T, n)
        @test circshift(x, by) == [x[mod1(i - by, n)] for i in 1:n]
        @test moved!(copy(x), by) == moved(x, by)
    end
end

only_first!(into, a, b) = into .= a .& .!b
shared(a, b) = count(a .& b)
shared_along(a, b, dims) = sum(a .& b; dims)

@testset "a loop over words is short by its words" begin
    warm(shared, trues(70), trues(70))
    for n in (16_384, 16_385, 100_003)
        a, b = rand(n) .> 0.5, rand(n) .> 0.5
        @test is_direct(BitVector([p & !q for (p, q) in zip(a, b)]), only_first!, falses(n), a, b)
        @test is_direct(sum(Int(p & q) for (p, q) in zip(a, b)), shared, a, b)
    end
    warm(shared_along, trues(70, 2), trues(70, 2), 1)
    for size in ((140_000, 2), (2, 140_000)), dims in 1:2
        a, b = rand(size...) .> 0.5, rand(size...) .> 0.5
        @test shared_along(a, b, dims) == sum(Int.(a) .* Int.(b); dims)
    end
end

word_totals(a, b, flag) = (
    count(a .& .!b), count(a .== b), count(a .| flag), count(ifelse.(a, b, flag)), count(a .<= b),
    all(a .| b), all(a .| .!a), any(a .& .!a), any(a .& b), sum(a .⊻ b; init = UInt64(3)),
    reduce(+, a .& b; init = UInt32(0)), reduce(+, a .| b; init = Int8(0)),
)

@testset "totals of words are those of bytes" begin
    warm(word_totals, trues(70), trues(70), true)
    for n in (511, 512, 513, 1056, 4099), flag in (false, true)
        a, b = rand(n) .> 0.5, rand(n) .> 0.5
        @test word_totals(a, b, flag) === word_totals(collect(a), collect(b), flag)
    end
    # One bit decides, in either half of a word.
    for k in (1, 32, 33, 64, 1000)
        a = trues(1024)
        a[k] = false
        @test word_totals(a, falses(1024), false) === word_totals(collect(a), fill(false, 1024), false)
        @test word_totals(.!a, trues(1024), false) === word_totals(collect(.!a), fill(true, 1024), false)
    end
end
