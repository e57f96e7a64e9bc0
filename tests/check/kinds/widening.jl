const RATE = 0.01  # problem
function descend(w, g)
    w = w .- RATE .* g
    w = w .* g
    w .+ g
end
function layer(W, x)
    bias = zeros(size(W, 1))  # problem
    h = W * x .+ bias
    W * tanh.(h)
end
damp(x, factor) = x .* factor
function halve!(y, x)
    for i in eachindex(x)
        y[i] = 0.5 * x[i]  # problem
    end
end

narrow(x) = x .* 0.5f0 .+ 2
compared(x) = x .> 0.5
on_purpose(x) = x .* Float64(2)
function total(x)
    s = 0.0
    for v in x
        s += v
    end
    s
end

x = ones(Float32, 2000)
descend(x, x); layer(ones(Float32, 2000, 2000), x); halve!(x, x)
damp(x, 0.9)  # problem
narrow(x); compared(x); on_purpose(x); total(x); damp(x, 0.9f0)

weighted(x::Vector{Float32}, weights::AbstractVector) = x .* weights  # note
