using Statistics
decay!(o, x, k, t) = @. o = x * exp(-k * t)  # problem
turn!(o, x, angle) = o .= x .* cos.(angle)  # problem
grid!(Z, x, y) = Z .= sin.(x) .* cos.(y')  # problem
scaled!(Z, X, s) = @. Z = X / sqrt(s + 1)  # problem
weighted!(Z, X, w) = Z .= X .* (1 ./ w)  # note
bell(v) = exp(-v^2)
windowed!(Z, X, x) = Z .= X .* bell.(x)  # problem
known(ids, allowed) = ids .∈ (allowed,)  # problem
curried(ids, allowed) = in(allowed).(ids)  # problem
unknown(ids, allowed) = ∉(allowed).(ids)  # problem
centred(x) = [v - mean(x) for v in x]  # problem
function shares!(o, x)
    for i in eachindex(x)
        o[i] = x[i] / sum(x)  # problem
    end
end
few(ids) = in.(ids, Ref([1, 2, 3]))  # note

folded!(o, x) = @. o = x * exp(0.5) / sqrt(2pi)
hoisted!(o, x, a, b) = @. o = x * sqrt(a) * (a / b^2)
outside!(o, x, t) = o .= x .* exp(t)
divided!(Z, X, w) = Z .= X ./ w
in_set(ids, allowed) = in.(ids, Ref(Set(allowed)))
in_curried_set(ids, allowed) = in(Set(allowed)).(ids)
in_range(ids) = in.(ids, Ref(1:5000))
peak!(x) = x .= (v -> v / maximum(x)).(x)
function running!(x)
    for i in eachindex(x)
        x[i] = sum(x)
    end
end

x, o, ids = ones(2000), ones(2000), collect(1:2000)
w, X, Z = ones(100), ones(100, 100), ones(100, 100)
decay!(o, x, 0.1, 2.0); turn!(o, x, 0.3); grid!(Z, w, w); scaled!(Z, X, ones(1, 100)); weighted!(Z, X, w); windowed!(Z, X, w)
known(ids, ids); curried(ids, ids); unknown(ids, ids); in_curried_set(ids, ids); centred(x); shares!(o, x); few(ids)
folded!(o, x); hoisted!(o, x, 2.0, 3.0); outside!(o, x, 1.0); divided!(Z, X, w); in_set(ids, ids); in_range(ids); running!(x)

listed(ids, banned) = [i in banned for i in ids]  # problem
kept(ids, banned) = filter(i -> i ∉ banned, ids)  # problem
listed_few(ids, banned) = [i in banned for i in ids]  # note
in_short(ids, banned) = [i in banned for i in ids]
gathered!(found, ids) = for i in ids; i in found || push!(found, i); end
listed(ids, ids); kept(ids, ids); listed_few([1, 2], ids); in_short(ids, [1, 2]); gathered!(copy(ids), ids)

function softened!(g::Vector{Float64}, u::Vector{Float64})
    for j in eachindex(u)
        top = maximum(u)  # note
        for k in eachindex(u); g[j] += exp(u[k] - u[j] - top); end
    end
end
function shifted!(g::Vector{Float64}, u::Vector{Float64})
    for j in eachindex(u)
        top = maximum(u)  # problem
        for k in 1:3; g[j] += u[k] - top; end
    end
end
