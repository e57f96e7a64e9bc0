# Nothing calls these, and no type is declared.
slope!(out, x) = out .= x[2:end] .- x[1:end-1]  # problem
column(A, j) = A[:, j] .* 2  # problem
maybe_tuple(t) = t[2:end] .+ 1  # note

@views viewed!(out, x) = out .= x[2:end] .- x[1:end-1]
shift!(x) = x[2:end] .= x[1:end-1]
element(A, x) = A[1, 2] .* x

damped!(C, q) = C[:, 2:end] .-= (C[:, 2:end] .+ q ./ 0.2) ./ 1.1  # note
lowered!(C, q) = C[:, 2:end] .-= (C[:, 2:end] .+ q .* 0.2) .* 1.1  # problem
damped!(rand(100, 51), rand(100, 50)); lowered!(rand(100, 51), rand(100, 50))

grown(x) = exp.(x[2:end])  # note
grown(rand(10_000))

# A store into a copy is lost.
scale!(v) = (v .*= 2; nothing)
sorted_into!(scratch, out) = (sort!(scratch); out .= scratch; nothing)
show_least!(v) = (sort!(v); println(v[1]))
of_arrays!(cells) = (cells[1, :][1] .= 0; nothing)
function lost!(X, mask, out, rows)
    X[:, 1][mask] .= 0  # problem
    X[1, :][2] = 0  # problem
    fill!(X[:, 2], 0)  # problem
    scale!(X[:, 3])  # problem
    column = X[:, 4]  # problem
    column .-= sum(column)
    kept = X[:, 4]
    kept[1] = 0
    @views X[:, 1][mask] .= 0
    scale!(@view X[:, 3])
    sorted_into!(X[:, 3], out)
    rows[1:2][1] .= 0
    plot!(X[:, 1], kept)
    show_least!(X[:, 1])
    passed_on = X[:, 1]
    out[1] = passed_on[1] = passed_on[2]
    sort!(X[:, 1])[1]
end
lost!(rand(4, 4), trues(4), zeros(4), [[1.0], [2.0]])

drawn(X) = plot(X[:, 1] .* 2, X[:, 2])  # note
drawn(rand(5000, 2))

rises(t) = exp.(t[2:end]) .- exp.(t[1:end-1])  # note
short_rises(t) = exp.(t[2:end]) .- exp.(t[1:end-1])  # problem
noisy(v) = v[2:end] .+ randn(300, 300)  # note
stretched(A) = A .* A[:, 1]  # note
for _ in 1:2
    rises(rand(1000)); short_rises(rand(8)); noisy(rand(301)); stretched(rand(300, 300))
end
less_row(A::Matrix{Float64}, i::Int) = A .- A[i:i, :]  # note

# A view of bits, or of a sparse matrix, is slower than a copy.
hits(t::AbstractMatrix{Bool}, i::Int) = sum(t[:, i])
byte_hits(t::Matrix{Bool}, i::Int) = sum(t[:, i])  # problem
both(a, b, i) = a[:, i] .& b[:, i]
function above(A, i)
    mask = A .> 0
    mask[:, i] .* 2
end
stored_share(S::AbstractMatrix, i::Int) = S[:, i] ./ nnz(S)

parsed(rows::Matrix{String}) = parse.(Float64, rows[2:end, 5])  # note
mutable struct Cloud
    data::Matrix
end
function placed(table::Matrix{Float64}, k::Int)
    cloud = Cloud(zeros(6, 6))
    cloud.data[1:3, 4] .= table[k, 1:2:end]  # note
    cloud
end
raised(z::Vector{Float64}, layers::Vector{Float64}, k::Int) = z .+ sum(layers[1:k])  # note

shifted!(buffer::Vector{Float64}) = (buffer[1:end-1] = buffer[2:end]; nothing)  # problem
reversed!(buffer::Vector{Float64}) = (buffer[1:end] = buffer[end:-1:1]; nothing)

# A slice takes little beside the call or the factorization that gives its array.
function table_of(n)
    table = zeros(Int, n, 2)
    for i in 1:n; table[i, :] = [i, 2i]; end
    table
end
itself(table) = table
matching(n::Int) = table_of(n)[:, 2] .== 4  # note
matching(table::Matrix{Int}) = itself(table)[:, 2] .== 4  # problem
function basis!(U, K, r)
    Q, _ = qr(K)
    U[:, 1:r] .= Q[:, 1:r]  # note
end
function bases!(U, K, r)
    Q = qr(K).R
    for _ in 1:r
        U[:, 1:r] .= Q[:, 1:r]  # problem
    end
end
scaled_up(z::Vector{Float64}, layers::Vector{Float64}, k::Int) = z .+ 2 * sum(layers[1:k])  # note
running!(means::Vector{Float64}, x::Vector{Float64}, k::Int) = (means[k] = sum(x[1:k]) / k; nothing)  # problem
loosely_added(x::Vector{Any}, k::Int) = sum(x[1:k])  # note
