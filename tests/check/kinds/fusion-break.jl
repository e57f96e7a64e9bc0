# Nothing calls these, and no type is declared.
blend!(out, a, b) = out .= 0.5 .* a + b  # problem
mix(a, b) = 2 .* a - 3 .* b  # problem
maybe_numbers(a, b) = abs.(a) + b  # note

product!(out, A, x) = out .= A * (x .+ 1)
scalars!(out, a, b, x) = out .= (a + b) .* x
under_dot!(out, a, b) = @. out = 0.5 * a + b

bell(x) = exp.(.-x .^ 2 / 4.1)  # note
bell(rand(10_000))

struct Factors{L,U}
    lower::L
    upper::U
end
solved(B::AbstractMatrix, factors::Factors) = (B / factors.upper) / factors.lower
struct Step{T}
    dt::T
end
advanced(x::AbstractVector, v::AbstractVector, step::Step) = x + step.dt * v  # problem

# One array is hidden by a call for each element, or by a product of matrices.
decayed(x) = exp.(-x)  # note
squashed(x) = tanh.(2x .+ 1)  # note
wave(v) = sin(v)^2
waved(x) = wave.(2x)  # note
applied(A, x) = A * (x + 2x)  # note
several(x) = 3 * exp.(-x) + x  # problem
cheap(x) = abs.(-x)  # problem
short(x) = exp.(-x)  # problem
applied_small(A, x) = A * (x + 2x)  # problem
for _ in 1:2
    x = rand(500)
    decayed(x); squashed(x); waved(x); applied(rand(500, 500), x); several(x); cheap(x)
    short(rand(8)); applied_small(rand(8, 8), rand(8))
end

using LinearAlgebra
factored(A) = lu(A - 0.3 * A)  # note
factored(rand(80, 80))

# So is a small array beside a pass over a large one, and any beside work on whole elements.
spread(A, v) = 2 * vec(sum(A, dims = 2)) + v  # note
noisy(v) = v + 0.1 * randn(length(v))  # problem
nested(x) = x + 2x  # note
lumped(A) = A + (Diagonal(A) - 2 * Diagonal(A))  # note
for _ in 1:2
    A, v = rand(300, 300), rand(300)
    spread(A, v); noisy(v); nested(fill(v, 300)); lumped(A)
end
simpson(f, x, h) = h * (f(x[1]) .* cos(x[1]) + f(x[2]) .* cos(x[2]))  # note
waves(a, b) = sin.(a) + cos.(b)  # note
squares(a, b) = (p = a - b; q = a + b; p .^ 2 + q .^ 2)  # note
shown(a::Vector{Float64}, b::Vector{Float64}) = println(abs.(a - b))  # note

column_shares(X::Matrix{Float64}) = sum(X, dims = 1) / 3 .+ 1  # note

moments(f, g, n) = sum(f) ./ n + sum(g) ./ n  # note
beside_sine(x::Vector{Float64}) = sin.(x) + x .* 2  # note
crowded(a::T, b::T, c::T) where {T<:Array{Float64,3}} =
    a .* (b - c) + b .* (c - a) + c .* (a - b) + a .* (c - b) + b .* (a - c)  # note

using SparseArrays
two_products(S::SparseMatrixCSC{Float64,Int}, x::Vector{Float64}) = S * x + 0.1 * (S * x)  # note
one_product(S::SparseMatrixCSC{Float64,Int}, x::Vector{Float64}) = 2x + 0.1 * (S * x)  # problem

splatted(x::Vector{Float64}) = max((2x + x)...)  # note
hashed(x::Vector{Float64}) = Set(2x + x)  # note
each_hashed(x::Vector{Float64}) = Set.(2x + x)  # problem

# With dots, these would give a sparse matrix.
sparse_plus_dense(S::SparseMatrixCSC{Float64,Int}, A::Matrix{Float64}) = S + 2A
adjoint_plus_dense(S::SparseMatrixCSC{Float64,Int}, A::Matrix{Float64}) = A .* A - S'
sparse_distance(S::SparseMatrixCSC{Float64,Int}, A::Matrix{Float64}) = sum((S - A) .^ 2)
