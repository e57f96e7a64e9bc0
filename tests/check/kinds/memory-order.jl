function nested!(B, A)
    for i in 2:size(A, 1)-1
        @inbounds for j in 2:size(A, 2)-1  # problem
            B[i, j] = A[i-1, j] + A[i+1, j] + A[i, j-1] + A[i, j+1]
        end
    end
end
function cube!(U)
    for i in axes(U, 1), j in axes(U, 2), k in axes(U, 3)  # problem
        U[i, j, k] *= 2
    end
end
function product!(C, A, B)
    for i in axes(A, 1), j in axes(B, 2), k in axes(A, 2)  # problem
        C[i, j] += A[i, k] * B[k, j]
    end
end
function history!(u)
    for t in 2:size(u, 1)
        u[t, 1] = 0
        for i in 2:size(u, 2)  # problem
            u[t, i] = u[t-1, i] + u[t-1, i-1]
        end
    end
end
function row_sums!(out, A)
    for i in axes(A, 1)  # problem
        out[i] = sum(view(A, i, :))
    end
end
scale_rows!(A) = for row in eachrow(A); row .*= 2; end  # problem
function untyped!(A, m, n)
    for i = 1:m, j = 1:n  # problem
        A[i, j] = i + j
    end
end
function small!(A)
    for i in 1:3, j in 1:size(A, 2)  # note
        A[i, j] = 0
    end
end
total(A) = sum(A[i, j] for i in axes(A, 1) for j in axes(A, 2))  # note

function right!(B, A)
    for j in axes(A, 2), i in axes(A, 1)
        B[i, j] = A[i, j]
    end
end
function turned!(B, A)
    for i in axes(A, 1), j in axes(A, 2)
        B[j, i] = A[i, j]
    end
end
function flipped!(A)
    for i in axes(A, 1), j in axes(A, 2)
        A[i, j] = 0
    end
end
doubled(A) = [2A[i, j] for i in axes(A, 1), j in axes(A, 2)]
columns!(A) = for j in axes(A, 2); A[:, j] .= 0; end

A, B = ones(200, 200), ones(200, 200)
nested!(B, A); cube!(ones(40, 40, 40)); product!(zeros(200, 200), A, B); history!(A); row_sums!(zeros(200), A); scale_rows!(A)
small!(ones(3, 5000)); total(A); right!(B, A); turned!(B, A); flipped!(A'); doubled(A); columns!(A)

function cofactors!(C, A)
    for i in axes(A, 1), j in axes(A, 2)  # note
        C[i, j] = minor_of(A, i, j)
    end
end

function by_rows!(A, values)
    k = 1
    for i in axes(A, 1), j in axes(A, 2)  # note
        A[i, j] = values[k]
        k += 1
    end
end
by_rows!(zeros(300, 300), ones(90_000))

function running_sums!(A)
    for i in 2:size(A, 1), j in axes(A, 2)  # problem
        A[i, j] += A[i-1, j]
    end
end
function gauss_seidel!(A)
    for i in 2:size(A, 1), j in 2:size(A, 2)  # note
        A[i, j] = (A[i-1, j] + A[i, j-1]) / 2
    end
end
running_sums!(ones(300, 300)); gauss_seidel!(ones(300, 300))

walk!(draws, P) = for i in 2:size(draws, 1); draws[i, :] = draws[i-1, :] + inv(P)[:, 1]; end  # note
walk!(rand(300, 300), rand(300, 300))

clipped!(A, B) = for i in 1:300, j in 1:300; A[i, j] = maximum([B[i, j], 0]); end  # note
clipped!(rand(300, 300), rand(300, 300))

# What keeps either order from vectors hides the strides, until the array outgrows the caches.
marked!(A, B) = for i in axes(A, 1), j in axes(A, 2); B[i, j] > 0.5 && (A[i, j] = 1); end  # note
marked_large!(A, B) = for i in axes(A, 1), j in axes(A, 2); B[i, j] > 0.5 && (A[i, j] = 1); end  # problem
unpacked!(A, rows) = for i in axes(A, 1), j in axes(A, 2); A[i, j] = rows[i][j]; end  # note
scaled!(A, S) = for i in axes(A, 1), j in axes(A, 2); A[i, j] = S[i, j] / S[i, i] + S[i, j]; end  # note
chosen!(A, B) = for i in axes(A, 1), j in axes(A, 2); A[i, j] = B[i, j] > 0.5 ? 1.0 : 0.0; end  # problem
narrow!(A) = for i in axes(A, 1), j in axes(A, 2); A[i, j] = 0; end  # note
marked!(rand(300, 300), rand(300, 300)); marked_large!(rand(2048, 2048), rand(2048, 2048))
unpacked!(rand(300, 300), fill(rand(300), 300)); scaled!(rand(300, 300), rand(300, 300))
chosen!(rand(200, 200), rand(200, 200)); narrow!(rand(16, 200))

copied!(out, A) = for i in axes(A, 1); out[i] = sum(A[i, :]); end  # note
copied_large!(out, A) = for i in axes(A, 1); out[i] = sum(A[i, :]); end  # problem
grown!(A) = for i in axes(A, 1); A[i, :] = exp.(A[i, :]); end  # note
copied!(zeros(100), rand(100, 100)); copied_large!(zeros(1000), rand(1000, 1000)); grown!(rand(300, 300))
lengths(points::Matrix{Float64}) = [sum(abs2, point) for point in eachrow(points)]  # note

function blocks!(E::Matrix{Float64}, c::Matrix{Float64}, nodes::Int, n::Int)
    for m in 1:nodes, k in 1:nodes
        for p in 1:n, q in 1:n; E[(k-1)*n+p, (m-1)*n+q] += c[p, q]; end  # note
    end
end

sampled!(paths) = for i in axes(paths, 1); paths[i, :] = simulate(i); end  # note
sampled!(zeros(100, 20_000))

struct LooseMeans; means::AbstractVector{Float64}; end
struct TightMeans; means::Vector{Float64}; end
loosely!(K, c::LooseMeans) = for i in axes(K, 1), j in axes(K, 2); K[i, j] -= c.means[i]; end  # note
tightly!(K, c::TightMeans) = for i in axes(K, 1), j in axes(K, 2); K[i, j] -= c.means[i]; end  # problem
loosely!(zeros(300, 300), LooseMeans(ones(300))); tightly!(zeros(300, 300), TightMeans(ones(300)))
