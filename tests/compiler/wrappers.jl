# A type that only wraps a dense array is read with strides, and no other type is.

macro wrapper(name, rank, size, index, extra = nothing)
    indices = [:i, :j][1:rank]
    typed = [:($index::Int) for index in indices]
    esc(quote
        struct $name{T} <: AbstractArray{T,$rank}
            data::Vector{T}
            n::Int
        end
        Base.size(A::$name) = $size
        Base.getindex(A::$name, $(typed...)) = ($extra; A.data[$index])
        Base.setindex!(A::$name, x, $(typed...)) = (A.data[$index] = x; A)
    end)
end

const READS = Ref(0)

@wrapper Plain 1 (A.n,) i
@wrapper Checked 1 (A.n,) i checkbounds(A, i)
@wrapper Tested 1 (A.n,) i (1 <= i <= A.n || error("outside"))
@wrapper Backward 1 (A.n,) A.n + 1 - i
@wrapper RowMajor 2 (A.n, A.n) (i - 1) * A.n + j
@wrapper Hankel 2 (A.n, A.n) i + j
@wrapper Circular 1 (A.n,) mod1(i + 1, A.n)
@wrapper Squares 1 (A.n,) i * i
@wrapper Counted 1 (A.n,) i READS[] += 1
@wrapper Holed 1 (A.n,) i (i == 2 && error("hole"))
@wrapper Gapped 1 (A.n,) i ((1 < i) & (i < 3) && error("hole"))
@wrapper Scaled 1 (A.n,) i
@wrapper Crossed 1 (A.n,) i
Base.getindex(A::Scaled, i::Int) = 2 * A.data[i]
Base.setindex!(A::Crossed, x, i::Int) = A.data[end+1-i] = x

is_strided(W) = Base.strided_layout(W(collect(1.0:100), 5)) !== nothing

# What a plain loop does, as Julia's own broadcast would.
function by_loop!(to, from)
    for index in CartesianIndices(to)
        to[index] = 2from[index] + 1
    end
    to
end

function agrees(W, n, other = data -> W(copy(data), n))
    one, two = collect(1.0:n*n+2), collect(1.0:n*n+2)
    W(one, n) .= 2 .* other(one) .+ 1
    by_loop!(W(two, n), other(two))
    one == two
end

@testset "which types" begin
    @test all(is_strided, (Plain, Checked, Tested, Backward, RowMajor, Hankel))
    @test !any(is_strided, (Circular, Squares, Counted, Holed, Gapped, Scaled, Crossed))
end

@testset "the same elements" begin
    @test all(agrees(W, n) for W in (Checked, Backward, RowMajor, Hankel, Scaled), n in (0, 1, 40))
    @test sum(RowMajor(collect(1:4), 2), dims = 1) == [4 6]
    @test view(Backward(collect(1:5), 5), 2:3) .+ 1 == [5, 4]
    @test_throws BoundsError Plain([1.0], 2) .+ 1
end

@testset "an overlap that Julia cannot see" begin
    @test agrees(Plain, 40, data -> Backward(data, 40))
end

twice(A) = A .* 2
@testset "a method that changes" begin
    @test twice(Plain([1.0], 1)) == [2]
    @eval Base.getindex(A::Plain, i::Int) = -A.data[i]
    @test invokelatest(twice, Plain([1.0], 1)) == [-2]
end

mutable struct Window <: AbstractVector{Int}
    data::Vector{Int}
    skipped::Int
end
Base.size(::Window) = (3,)
Base.getindex(w::Window, i::Int) = w.data[i+w.skipped]
Base.setindex!(w::Window, x, i::Int) = w.data[i+w.skipped] = x

@testset "an element function that changes the wrapper" begin
    w = Window([1, 2, 3, 4], 0)
    @test Base.strided_layout(w) !== nothing
    @test (x -> (w.skipped = 1; x)).(w) == [1, 3, 4]
end
