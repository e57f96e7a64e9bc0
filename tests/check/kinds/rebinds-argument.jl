function lorenz(du, u, p, t)
    du = [10 * (u[2] - u[1]), u[1] - u[2], u[3]]  # problem
end
function step!(u, rate, dt)
    u += dt .* rate  # problem
    return u
end
function clear!(work, n)
    work = zeros(n)  # problem
    work[1] = 1
    nothing
end
function kick!(x, v, dt)
    v += dt .* x  # problem
    x .+= dt .* v
end
function march(u, steps)
    for _ in 1:steps
        u = u .* 0.5  # problem
    end
end
scale!(x) = (x = x / sum(x))  # problem
function apply!(out, x)
    out = helper(x)  # problem
    nothing
end
helper(x) = x .+ 1
function uncalled!(out, x)
    out = x .* 2  # problem
    return out
end

pure(x) = (x = x .- 1; x ./ 2)
function own(x)
    x = copy(x)
    x .+= 1
end
function centred!(out, x)
    x = x .- 1
    out .= x
end
function timed!(u, t, dt)
    t += dt
    u .*= t
end
function flat!(A)
    A = vec(A)
    A .= 0
    nothing
end
function buffered!(u, work = nothing)
    if work === nothing
        work = similar(u)
    end
    work .= u
    u .= work
end
function swapped!(u, next)
    for _ in 1:4
        next .= u .* 2
        u, next = next, u
    end
    u
end
dotted!(du, u) = @. du = -u
function summed(x)
    for _ in 1:3
        x = x .* 2
    end
    sum(x)
end

u = ones(3)
lorenz(u, u, 1, 2); step!(u, u, 0.1); clear!(u, 3); kick!(u, u, 0.1); march(u, 2); scale!(u); apply!(u, u)
pure(u); own(u); centred!(u, u); timed!(u, 0.0, 0.1); flat!(u); buffered!(u); swapped!(u, u); dotted!(u, u); summed(u)

function melt(height, rate)
    rate = 0.1 .* height
    sum(rate .* height)
end

function descend!(layers, steps, rate)
    for (layer, step) in zip(layers, steps)
        layer -= rate * step  # problem
    end
    for row in eachrow(layers[1])
        row = row ./ sum(row)  # problem
    end
    for layer in layers
        layer = layer .* 2
        println(sum(layer))
    end
    for layer in layers, round in 1:2
        layer .*= 2
        round += 1
    end
    for layer in layers
        for _ in 1:2
            println(sum(layer))
            layer = layer .* 2
        end
    end
end
descend!([ones(2, 2)], [ones(2, 2)], 0.1)

# Another name for an object's array, or for a part of one.
function kick!(state, dt)
    v = state.v
    v += dt .* state.a  # problem
    nothing
end
function drift!(state, dt)
    (; u, v) = state
    u = u .+ dt .* v  # problem
    state
end
function halves!(du, u)
    top = @view du[1:2]
    top = .-u  # problem
    nothing
end
function stored_back!(state, dt)
    u = state.u
    u = u .+ dt .* state.v
    state.u = u
end
function counted!(state)
    count = state.count
    count += 1
    nothing
end

# The `!` is for the output.
function trajectory!(out, state::Vector{Float64}, dt)
    for i in axes(out, 2)
        out[:, i] = state
        state += dt * state
    end
end
function buffered!(work, state::Vector{Float64}, dt)
    for _ in 1:10
        work .= dt .* state
        state += work  # problem
    end
end
