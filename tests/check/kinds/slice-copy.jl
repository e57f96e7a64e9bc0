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
