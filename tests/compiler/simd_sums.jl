# A float sum or product in a `@simd` loop has the bits of `sum` or `prod`. Run with `--compile=all`.

function total(x)
    s = zero(eltype(x))
    @simd for i in eachindex(x)
        s += x[i]
    end
    s
end

function product(x)
    p = one(eltype(x))
    @simd for item in x
        p *= item
    end
    p
end

macro as_it_is(code)
    esc(code)
end

# The hint passes through another macro, and no handler can see the sum.
@as_it_is function guarded_total(x)
    try
        s = zero(eltype(x))
        @simd for i in eachindex(x)
            s += x[i]
        end
        s
    catch
        nothing
    end
end

Random.seed!(3)
const LENGTHS = [0:70; 4095:4098; 8191:8193; 20_001]

@testset "$T" for T in (Float64, Float32, ComplexF64, ComplexF32)
    @test [n for n in LENGTHS if (x = randn(T, n); total(x) !== sum(x))] == []
    @test [n for n in LENGTHS if (x = randn(T, n); guarded_total(x) !== sum(x))] == []
    T <: Real && @test [n for n in LENGTHS if (x = 1 .+ randn(T, n) ./ 99; product(x) !== prod(x))] == []
end

function harmonic(x)
    s = 0.0
    @simd for k in 1:8
        s += x / k
    end
    s
end

@testset "a short loop keeps its function pure" begin
    @test Base.broadcast_is_pure(typeof(Broadcast.broadcasted(harmonic, [0.3])))
    @test harmonic.([0.3]) == [foldl(+, 0.3 ./ collect(1:8))]
end
