gain = 2.0  # problem
amplify(v) = gain * v
offset = 1.0  # problem
function shift!(x)
    for i in eachindex(x)
        x[i] += offset
    end
end
once = 3.0  # note
scaled(x) = x .* once
struct Spring
    stiffness::Real  # problem
    rest::Float64
end
function forces!(f, x, spring)
    for i in eachindex(x)
        f[i] = spring.stiffness * (x[i] - spring.rest)
    end
end
Base.@kwdef struct Settings
    rate = 0.5  # problem
end
decay(v, settings) = v * settings.rate
relu(v) = v > 0 ? v : 0
rectified(x) = relu.(x)  # problem
function captured(x, s)
    if s < 0
        s = -s  # problem
    end
    map(v -> v * s, x)
end
function counted(x)
    n = 0.0
    foreach(x) do v
        n += v  # problem
    end
    n
end
function gathered(x)
    values = []
    append!(values, x)
    values .* 2  # problem
end

const fixed = 2.0
typed::Float64 = 2.0
steady(v) = fixed * typed * v
steps = 10
function stepped!(x)
    for _ in 1:steps
        x .*= 0.5
    end
end
function with_let(x, s)
    s = abs(s)
    let s = s
        map(v -> v * s, x)
    end
end
random(n) = rand(Float32, n) .* 2

x = randn(2000)
amplify.(x); shift!(x); scaled(x); forces!(x, x, Spring(1.0, 0.5)); decay.(x, Ref(Settings())); rectified(x)
captured(x, 2.0); counted(x); gathered(x); steady.(x); stepped!(x); with_let(x, 2.0); random(rand(1:9))
for i in 2:length(x)  # problem
    x[i] += x[i-1]
end
for i in 1:3
    println(x[i] * gain)
end

function generated_sum(weights::Vector{Float64})
    scale = 2.0
    terms = [scale * w for w in weights]
    :(scale = $scale; sum($terms))
end

# A function that loops outweighs the choice of a method, and so does the copy of a row.
projected(v, w) = sum([v * u for u in w])
projections = [projected(x[i], x) for i in 1:2000]  # note
history = zeros(2000, 2000)
remember!(v) = for t in 1:2000; history[t, :] = v; end
remember!(x)
loaded = Vector{Any}(undef, 2000)
for i in 1:2000  # note
    loaded[i] = no_such_function(x[i])
end
function rows_in_threads(X)
    X isa Matrix{Int} && (X = float(X))  # note
    Threads.@threads for i in 1:size(X, 1)
        sort(X[i, :])
    end
end
rows_in_threads(rand(200, 200))

# So does a pass over an array, and what a missing package gives may be one.
tolerance = 0.5  # note
is_near(v, w) = sum(w .- v) < tolerance * v
nearness = [is_near(x[i], x) for i in 1:2000]  # note
table = no_such_function()  # note
doubled!(v) = for i in 1:2000; v[i] = table[i] * 2; end
doubled!(x)

# Julia boxes no parameter that is assigned once, before its closure is made.
function doubled_first(x, s)
    s = 2s
    map(v -> v * s, x)
end
function labelled(x, prefix)
    isempty(prefix) && (prefix = "v")  # note
    map(v -> prefix * string(v), x)
end
function solved(x, s)
    s < 0 && (s = -s)  # note
    map(v -> s * sum(sort(v .* x)), x)
end
y = randn(2000)
doubled_first(y, 2.0); labelled(y, ""); solved(y, 2.0)

# A function is compiled for the types that it is given.
struct Damper
    rate::Real  # note
end
damp!(y, rate) = for i in eachindex(y); y[i] *= rate; end
damped!(y::Vector{Float64}, damper::Damper) = damp!(y, damper.rate)

panels = 4
shares = [i / panels for i in 1:panels]
function tally(words)
    counts = Dict()
    for word in words
        counts[word] = 0
        counts[word] += 1  # note
    end
end
tally(string.(y))

nodes = parse(Int, ARGS[1])
grid = [i / nodes for i in 1:nodes]  # note
gappy = Vector{Union{Missing,Float64}}(rand(2000))
doubled_with_gaps = gappy .* 2  # note

# A default is handed to the body, like any argument.
order = [2:2000; 1]
by_keyword(x; order = order) = (s = 0.0; for i in 1:2000; s += x[order[i]]; end; s)
by_position(x, at = order) = (s = 0.0; for i in 1:2000; s += x[at[i]]; end; s)
by_keyword(y); by_position(y)

function in_each_round(x)
    for _ in 1:20
        total = 0.0
        foreach(v -> total += v * v, x)  # problem
    end
    for k in 1:20
        total = 2.0k
        map(v -> v * total, x)
    end
end
in_each_round(y)

function roots(P::Vector{Matrix{Float64}})
    H = nothing
    H = similar(P)  # note
    Threads.@threads for j in eachindex(P); H[j] = sqrt(P[j]); end
end

iterate_now, step_number, system = ones(20), 1, rand(20, 20)
while step_number < 3000
    global iterate_now = iterate_now - (1 / step_number) * (system * iterate_now)
    global step_number += 1
end

events = 0  # note
count_events(x) = for v in x; if exp(v) > 20rand(); global events += 1; end; end
count_events(y)

function roots_of_unknown(path::String)
    P, H = load(path), nothing
    H = similar(P)  # note
    Threads.@threads for j in 1:1000; H[j] = sqrt(P[j]); end
end
function roots_of_numbers(x::Vector{Float64})
    H = nothing
    H = similar(x)  # problem
    Threads.@threads for j in eachindex(x); H[j] = sqrt(x[j]); end
end

# Finding singular values takes far longer than comparing them.
function kept(A::Matrix{Float64}, limit::Float64)
    U, S = svd(A)
    limit < 0 && (limit = S[1] / 100)  # note
    findall(v -> v > limit, S)
end

# What is transposed is a matrix.
function turned(M::Vector{Matrix{Float64}}, order::Vector{Int})
    [M[n] = M[n]' for n in 1:length(M)]
    M = M[order]  # note
end
struct Factored
    core::Array{Float64}  # note
    factors::Vector{AbstractMatrix{Float64}}
end
function projected(X::Factored, V::Vector{Vector{Float64}})
    for n in 1:ndims(X.core)
        V[n] = X.factors[n]' * V[n]
    end
end
