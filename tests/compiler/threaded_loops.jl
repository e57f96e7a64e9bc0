# A loop under `Threads.@threads` is shared only if its rounds are independent, and then gives what the
# plain loop gives. Run with `--compile=all --threads=2`.

Random.seed!(4)

# Whether the loop was shared. Both forms must leave the same bits in `O`.
function is_shared(body, arrange = (O, A) -> (O, A); rounds = :(2:n-1))
    loop = Expr(:for, :(j = $rounds), body)
    plain = eval(:((O, A, n) -> $loop))
    threaded = eval(:((O, A, n) -> Threads.@threads $loop))
    expected, A = rand(40, 40), rand(40, 40)
    actual, before = copy(expected), Base.shared_loop_count()
    invokelatest(plain, arrange(expected, A)..., 40)
    invokelatest(threaded, arrange(actual, A)..., 40)
    @test actual == expected
    Base.shared_loop_count() > before
end

@noinline function column_norm(A, j)
    s = 0.0
    @simd for i in axes(A, 1)
        s += A[i, j]^2
    end
    sqrt(s)
end

stencil = :(for i in 2:n-1; O[i, j] += A[i-1, j] + A[i+1, j] + A[i, j-1] + A[i, j+1]; end)

@testset "independent rounds" begin
    @test is_shared(stencil)
    @test is_shared(:(for i in 1:n; O[j, i] *= A[i, j]; end))
    @test is_shared(:(for i in 2:n; O[i, j] += O[i-1, j]; end))
    @test is_shared(:(O[1, j] = column_norm(A, j); O[2, j] = j == n - 1))
    @test is_shared(:(O[j] = sin(A[j*j%n+1])); rounds = :(eachindex(O)))
    @test is_shared(:(O[j] += A[j]), (O, A) -> (view(O, 3, 40:-1:1), view(O, :, 1) .+ 1))
    @test is_shared(:(for k in 1:2, i in 1:20; O[i, j, k] += k; end), (O, A) -> (reshape(O, 20, 40, 2), A))
end

@testset "rounds that meet" begin
    @test !is_shared(stencil, (O, A) -> (O, O))
    @test !is_shared(:(O[j] = A[j] + 1), (O, A) -> (view(O, 2:50), view(O, 1:49)))
    @test !is_shared(:(O[j] = O[j+1]))
    @test !is_shared(:(O[1] += A[j]))
    @test !is_shared(:(O[j÷2] += A[j]))
    @test !is_shared(:(for i in 1:n; O[i, j] += O[j, i]; end))
    @test !is_shared(:(for i in 1:n; O[i+j] += i * O[i]; end))
    @test !is_shared(:(j == 9 && break; O[j] = j))
    @test !is_shared(:(n += 1; O[j] = n))
end

function roots!(out, x)
    Threads.@threads for j in eachindex(x)
        out[j] = sqrt(x[j])
    end
end

@testset "the first failing round raises, after all before it" begin
    x, out, before = fill(4.0, 100_000), zeros(100_000), Base.shared_loop_count()
    x[[60_000, 99_000]] = [-1, -2]
    failure = try; roots!(out, x); catch e; e; end
    @test Base.shared_loop_count() == before + 1
    @test only(failure.exceptions).task.result.val == -1
    @test all(==(2), out[1:59_999])
end

@testset "inference sees past the handler" begin
    @test (@inferred roots!(zeros(2), ones(2))) === nothing
end
