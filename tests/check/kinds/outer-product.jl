using Statistics
loss(w, X, y) = sum(abs2, w' * X .- y)  # problem
accuracy(guess, y) = mean(guess .== y)  # problem
function later(guess, y)
    residual = guess .- y  # problem
    squares = residual .^ 2
    sum(squares) / length(y)
end
ratio(a, b) = a / b  # problem

pairs_sum(x) = sum(abs.(x .- x'))  # note
grid(row, y) = row .+ y  # note
batch(guess, y) = mean(guess .- y')
centred(X) = sum(X .- mean(X; dims = 1))

y = ones(50); row = ones(1, 50)
loss(ones(3), ones(3, 50), y); accuracy(row, y); later(row, y); ratio(y, y)
pairs_sum(y); grid(row, y); batch(row, y); centred(ones(50, 50))
named_pairs(x) = (xt = x'; sum(abs.(x .- xt)))  # note
named_pairs(y)

# A value of unknown type does not hide the sizes of the others.
mutable struct Net; W::Matrix{Float64}; end
function after_a_gap(net, X, y)
    hidden = (v -> v > 0 ? v : 0).(X) .* 2
    sum(hidden) + sum(abs2, net.W * X .- y)  # problem
end
after_a_gap(Net(ones(1, 3)), ones(3, 50), y)

# Nothing calls these, so no size is known.
off(X::Matrix{Float64}, y::Vector{Float64}) = sum(abs2, sum(X, dims = 1) .- y)  # problem
function off_later(X::Matrix{Float64}, y::Vector{Float64})
    means = mean(X; dims = 1)
    mean((means .- y) .^ 2)  # problem
end
by_rows(X::Matrix{Float64}, y::Vector{Float64}) = sum(abs2, sum(X, dims = 2) .- y)
function flattened(X::Matrix{Float64}, y::Vector{Float64})
    means = mean(X; dims = 1)
    means = permutedims(means)
    sum(abs2, means .- y)
end
