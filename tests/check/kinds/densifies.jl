using LinearAlgebra, SparseArrays

n = 200
S = spdiagm(0 => ones(n), 1 => ones(n - 1))
D = Diagonal(ones(n))
U = UpperTriangular(ones(n, n))
v, M = rand(n), rand(n, n)
shift(A, c) = A .+ c
scale(A, c) = A .* c
soften(x) = x / (1 + abs(x))
sigmoid(x) = 1 / (1 + exp(-x))

a = S .+ 1  # problem
a = cos.(S)  # problem
a = S .== 0  # problem
a = @. exp(-2S)  # problem
a = sigmoid.(S)  # problem
a = S .* rand() .+ rand()  # problem
a = S ./ v  # problem
a = S .+ v  # problem
a = S .* (1:n)  # note
a = sum(S' .^ 0)  # problem
a = D .+ 1  # problem
a = D .* v  # problem
a = U .+ 1  # note

a = sin.(S) .* 2
a = S .^ 2 .+ S'
a = S .* v
a = S .> 0.5
a = S .+ 0
a = S .+ D
a = cos.(S) .- 1
a = soften.(S)
a = scale(S, rand())
a = shift(M, 1)
a = round.(Int, S)
a = sqrt.(D) ./ 2
a = D .+ M
a = U .* 2
a = cos.(nonzeros(S))
M .= S .+ 1
S .*= 2

S .+= 1  # problem
D .+= 1  # problem

off_diagonal = .!Diagonal(trues(300))  # note
