shifted!(o, x) = o .= x .+ ones(length(x))  # problem
ramped!(o, x) = o .= x .* collect(1:length(x))  # problem
mapped!(o, x) = o .= map(abs, x) .+ 1  # problem
centred!(O, A, r) = O .= A .- repeat(r, 1, 100)  # problem

tiled!(o, r) = o .= o .* repeat(r, 100)  # note
mirrored!(o, x) = o .= reverse(x) .+ x  # note
summed!(o, x) = o .= cumsum(x) .* 2  # note
shifted(x) = x .+ ones(length(x))  # note

x, o, r, A = rand(10_000), zeros(10_000), rand(100), rand(100, 100)
shifted!(o, x); ramped!(o, x); mirrored!(o, x); mapped!(o, x); centred!(similar(A), A, r)
tiled!(o, r); summed!(o, x); shifted(x)

damped!(q, C) = q .-= (q .+ diff(C, dims = 2) ./ 0.2) ./ 1.1  # note
lowered!(q, C) = q .-= diff(C, dims = 2) .* 0.2  # problem
damped!(A, rand(100, 101)); lowered!(A, rand(100, 101))

flux!(q, H, n) = q .= q .^ n .* diff(H)  # note
flux!(x, rand(10_001), 3)

function named!(o, x, y, z, A)
    product = x .* y  # problem
    o .= product .+ 1
    first = 2x
    scale = 0.5
    second = first .+ y  # problem
    o .+= scale .* second
    dotted = x .- sum(y)  # problem
    @. o = dotted * z
    twice = x .+ y
    o .= twice .* twice
    stale = x .* 2
    x[1] = 0
    o .= stale .+ 1
    costly = exp.(x)
    o .= costly .* 2
    ratio = x ./ y
    o .= ratio ./ z
    stretched = y[1:100] .+ 1
    A .= A .* stretched
    shifted = @view(o[2:end]) .* 2
    o[1:end-1] .= shifted .+ 1
    kept = x .+ 1
    o .= kept .* 2
    kept
end
function start!(o, x)
    square = x .* x  # note
    o .= square .< 0.5
end
start!(o, x)
for _ in 1:2
    named!(o, x, rand(10_000), rand(10_000), A)
end

descend!(W, g, x, rate) = W .-= rate * g * x'  # problem
inner!(g, x) = g .-= g .* (x' * x)
found(x) = length(findall(x .> 0.5))  # problem
selected(x) = length(x[x .< 0.1])  # problem
indexed(x, at) = length(x[at])
for _ in 1:2
    descend!(A, r, r, 0.1); inner!(r, r); found(x); selected(x); indexed(x, [1, 2])
end

lifted(x) = x .+ ones(length(x))  # problem
less_means(A, m) = A - repeat(m', size(A, 1))  # problem
by_product(A, m) = A .- ones(size(A, 1)) * m'  # problem
beside_exp!(o, x) = o .= exp.(x) .+ ones(length(x))  # note
halves(n) = 0.5 .* ones(n)
small!(A) = A .+= ones(size(A, 1))
squares(x) = sum([v^2 for v in x])  # problem
largest(x) = maximum(map(abs, x))  # problem
doubled!(o, x) = o .= [2v for v in x]  # problem
drawn!(o) = o .= rand(length(o))  # problem
costly(x) = sum([exp(v) for v in x])
filtered(x) = sum([v for v in x if v > 0])
mirrored!(o) = o .= [o[end+1-i] for i in eachindex(o)]
for _ in 1:2
    lifted(x); less_means(A, r); by_product(A, r); beside_exp!(o, x); halves(10_000); small!(A)
    squares(x); largest(x); doubled!(o, x); drawn!(o); costly(x); filtered(x); mirrored!(o)
end

using LinearAlgebra
stored!(X, A, x) = (X[:, 2] = A * x + A * x; nothing)  # note
stored_small!(X, A, x) = (X[:, 2] = A * x + A * x; nothing)  # problem
scaled_columns(A, v) = A * diagm(v)  # problem
scaled_rows(A, v) = diagm(0 => v) * A  # problem
shifted_rows(A, v) = diagm(1 => v[2:end]) * A
dense_diagonal(v) = 2 * diagm(v)
for _ in 1:2
    M, v = rand(300, 300), rand(300)
    stored!(copy(M), M, v); stored_small!(rand(8, 8), rand(8, 8), rand(8))
    scaled_columns(M, v); scaled_rows(M, v); shifted_rows(M, v); dense_diagonal(v)
end

farthest(x, at) = maximum([x[at[i]] for i in eachindex(at)])
for _ in 1:2
    farthest(x, rand(1:10_000, 10_000))
end

function pushed!(P::Vector{Vector{Float64}}, near::Vector{Vector{Int}})
    for i in eachindex(P)
        shift = zeros(3)  # note
        for j in near[i]
            shift .-= normalize(P[j])
        end
        P[i] .+= shift
    end
end
function settled(P)
    for _ in 1:100
        next = P .* 0.5  # note
        opnorm(next) < 0 && break
    end
end
settled(rand(2, 2))

# Only once the update has a dot does a dotted product spare an array.
deflated!(Y::Matrix{Float64}, q::Vector{Float64}, v::Vector{Float64}) = (Y[:, 2:end] -= q * v'; nothing)

using SparseArrays
const Sparse = SparseMatrixCSC{Float64,Int}
sparse_block!(S::Sparse, B::Sparse) = (S[1:100, 1:100] = B .* 2; nothing)
sparse_update!(S::Sparse, B::Matrix{Float64}) = (S[1:100, 1:100] += B; nothing)
sparse_column!(S::Sparse, v::Vector{Float64}) = (S[:, 1] = v .* 2; nothing)  # problem
to_digits!(A::Matrix{Float64}, B::Matrix{Float64}) = (A[:, :] = round.(B; digits = 3); nothing)  # note
to_whole!(A::Matrix{Float64}, B::Matrix{Float64}) = (A[:, :] = round.(B); nothing)  # problem
splatted(x::Vector{Float64}) = [1.0, -diff(x)..., 0.0]  # note
numbered(names::Vector{String}) = Dict(names .=> collect(1:length(names)))  # note
bit_column!(B::BitMatrix, v::Vector{Float64}) = (B[:, 1] = v .> 0; nothing)
bool_column!(B::Matrix{Bool}, v::Vector{Float64}) = (B[:, 1] = v .> 0; nothing)  # problem
sparse_added!(A::Matrix{Float64}, S::Sparse) = (A[1:100, 1:100] += S; nothing)
sparse_and_outer(S::Sparse, v::Vector{Float64}) = S + v * v'
