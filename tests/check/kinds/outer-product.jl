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
