shifted!(o, x) = o .= x .+ ones(length(x))  # problem
ramped!(o, x) = o .= x .* collect(1:length(x))  # problem
mirrored!(o, x) = o .= reverse(x) .+ x  # problem
mapped!(o, x) = o .= map(abs, x) .+ 1  # problem
centred!(O, A, r) = O .= A .- repeat(r, 1, 100)  # problem

tiled!(o, r) = o .= o .* repeat(r, 100)  # note
folded!(x) = x .= reverse(x) .+ x  # note
summed!(o, x) = o .= cumsum(x) .* 2  # note
shifted(x) = x .+ ones(length(x))  # note

x, o, r, A = rand(10_000), zeros(10_000), rand(100), rand(100, 100)
shifted!(o, x); ramped!(o, x); mirrored!(o, x); mapped!(o, x); centred!(similar(A), A, r)
tiled!(o, r); folded!(x); summed!(o, x); shifted(x)

damped!(q, C) = q .-= (q .+ diff(C, dims = 2) ./ 0.2) ./ 1.1  # note
lowered!(q, C) = q .-= diff(C, dims = 2) .* 0.2  # problem
damped!(A, rand(100, 101)); lowered!(A, rand(100, 101))

flux!(q, H, n) = q .= q .^ n .* diff(H)  # note
flux!(x, rand(10_001), 3)
