# Nothing calls these, and no type is declared.
slope!(out, x) = out .= x[2:end] .- x[1:end-1]  # problem
column(A, j) = A[:, j] .* 2  # problem
maybe_tuple(t) = t[2:end] .+ 1  # note

@views viewed!(out, x) = out .= x[2:end] .- x[1:end-1]
shift!(x) = x[2:end] .= x[1:end-1]
element(A, x) = A[1, 2] .* x
