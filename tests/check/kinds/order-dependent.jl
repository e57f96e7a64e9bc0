columns!(W) = W ./= sum.(eachcol(W))'
rows!(W) = W ./= sum.(eachrow(W))  # problem
function named!(W)
    rows = eachrow(W)
    W .-= maximum.(rows)  # problem
end
left(u, i) = u[max(i - 1, 1)]
shift!(u) = u .= left.(Ref(u), eachindex(u))  # problem
closed!(u) = u .= (i -> u[end+1-i]).(eachindex(u))  # problem
const field = ones(5)
neighbour(i) = field[max(i - 1, 1)]
spread!() = field .= neighbour.(1:5)  # problem
const bins, hits = [0, 0, 0], [3, 2, 3]

struct Model
    u::Vector{Float64}
    rate::Float64
end
decay(v, model) = v * model.rate
held!(model) = model.u .= decay.(model.u, Ref(model))
other!(out, W) = out .= sum.(eachrow(W))
fresh(W) = W ./ sum.(eachrow(W))

W, u = ones(3, 3), ones(5)
columns!(W); rows!(W); named!(W); shift!(u); closed!(u); spread!(); held!(Model(u, 0.5)); other!(zeros(3), W); fresh(W)

uncalled_rows!(W) = W ./= sum.(eachrow(W))  # problem
uncalled_permute!(v, order) = v .= getindex.(Ref(v), order)  # problem
uncalled_peak!(x) = x .= 2 .* (v -> v / maximum(x)).(x)  # problem
uncalled_map!(x) = map!(v -> v - x[1], x, x)  # problem
uncalled_own!(x) = x .= (i -> x[i] / length(x)).(eachindex(x))
uncalled_shadow!(x) = x .= (x -> x / 2).(x)
uncalled_first!(x) = x .= x ./ sum(v -> v * x[1], x)
uncalled_columns!(W) = W ./= sum.(eachcol(W))'
