using LinearAlgebra, Statistics
softmax(x) = @. exp(x) / sum(exp(x))  # problem
score(x) = @. (x - mean(x)) / 2  # problem
unit(x) = @. x / norm(x)  # problem
share(x) = @. x / length(x)  # problem
by_hand(x) = x ./ maximum.(x)  # problem
untyped(x) = @. x - minimum(x)  # problem
noisy(x) = @. x + randn(length(x))  # problem
padded(x, n) = @. x + zeros(n)  # problem

spared(x) = @. x / $maximum(x)
whole(x) = @. x - $(mean(x))
lengths(points) = @. norm(points) + length(points)
larger(x) = @. max(x, 0) + rand() + rand(1:6)
buffers(sizes) = @. zeros(sizes)
unknown(points) = @. 2 * sum(points)

x = rand(10)
softmax(x); score(x); unit(x); share(x); by_hand(x)
spared(x); whole(x); lengths([x, x]); larger(x); buffers([1, 2])
try padded(x, 10) catch end

flipped_blocks(blocks::AbstractVector) = transpose.(blocks)
by_columns(X) = @. 1 / sum(X, dims = 1)  # problem
by_columns(ones(3, 3))

drawn!(u) = @. u = [0.2 * rand(1); 0.3 * rand(1)]
drawn!(zeros(2))

magnitudes(z) = norm.(z)
magnitudes(ones(ComplexF64, 5))
scaled_away(x) = x ./ norm.(x)  # problem
scaled_away(ones(5))
