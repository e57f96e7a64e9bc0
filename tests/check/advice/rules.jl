# The measurement behind each rule about cost: the code as reported, and its rewrite.
using LinearAlgebra, Random, SparseArrays

# On a small heap, Julia's full collections would hide everything else.
const ballast = ones(50_000_000)
# A problem is untrue below the first. What is left alone may gain on one processor and lose on
# another, so only a gain beyond the second shows that it should be reported.
const LEAST_GAIN, CLEAR_GAIN = 1.2, 2.5
const failures = String[]

batch(f, arguments, rounds) = @elapsed for _ in 1:rounds; Base.donotdelete(f(arguments...)); end

# The two take turns, so that a busy moment slows both.
function speedup(before, after, arguments)
    batch(before, arguments, 1), batch(after, arguments, 1)
    rounds = max(1, round(Int, 2e-4 / max(batch(before, arguments, 1), 1e-8)))
    times = [(batch(before, arguments, rounds), batch(after, arguments, rounds)) for _ in 1:50]
    minimum(first, times) / minimum(last, times)
end

function compare(is_problem, name, before, after, arguments...)
    ratio = speedup(before, after, arguments)
    println(rpad(name, 56), lpad(round(ratio; digits = 2), 7), "×", is_problem ? "" : "  no problem")
    (is_problem ? ratio >= LEAST_GAIN : ratio < CLEAR_GAIN) || push!(failures, name)
end
faster(arguments...) = compare(true, arguments...)
no_faster(arguments...) = compare(false, arguments...)

x, o, x32 = rand(10_000), zeros(10_000), rand(Float32, 10_000)
A, B, row = rand(300, 300), rand(300, 300), rand(1, 300)

S, D, v = sprand(300, 300, 0.01), Diagonal(rand(300)), rand(300)
faster("densifies: no zero", S -> S .+ 1, S -> (C = copy(S); nonzeros(C) .+= 1; C), S)
faster("densifies: a dense operand", (S, v) -> S .+ v, (S, v) -> Array(S) .+ v, S, v)
faster("densifies: a dense divisor", (S, v) -> S ./ v, (S, v) -> Diagonal(v) \ S, S, v)
faster("densifies: a structure", (D, v) -> D .* v, (D, v) -> Diagonal(v) * D, D, v)
faster("fusion-break", (o, x) -> o .= 2 .* x + x, (o, x) -> o .= 2 .* x .+ x, o, x)
faster("slice-copy", x -> x[2:end] .+ x[1:end-1], x -> @views(x[2:end] .+ x[1:end-1]), x)
faster("temporary: diff", (o, x) -> o .= diff(x) .* 2, (o, x) -> @views(o .= (x[2:end] .- x[1:end-1]) .* 2), zeros(9_999), x)
faster("temporary: named", (o, x) -> (t = x .* x; o .= t .+ 1), (o, x) -> o .= (x .* x) .+ 1, o, x)
no_faster("fusion-break: two arrays beside sin", x -> sin.(x) + x .* 2, x -> sin.(x) .+ x .* 2, x)
no_faster("fusion-break: 15 array operands",
    (a, b, c) -> a .* (b - c) + b .* (c - a) + c .* (a - b) + a .* (c - b) + b .* (a - c),
    (a, b, c) -> @.(a * (b - c) + b * (c - a) + c * (a - b) + a * (c - b) + b * (a - c)),
    rand(39, 39, 39), rand(39, 39, 39), rand(39, 39, 39))
no_faster("temporary: named, with exp", (o, x) -> (t = exp.(x); o .= t .* x), (o, x) -> o .= exp.(x) .* x, o, x)
faster("temporary: an outer product", (A, v) -> A .-= 0.1 * v * v', (A, v) -> A .-= 0.1 .* v .* v', copy(A), v)
faster("temporary: counted", x -> length(findall(x .> 0.5)), x -> count(x .> 0.5), x)
faster("temporary: ones", (o, x) -> o .= x .+ ones(length(x)), (o, x) -> o .= x .+ 1.0, o, x)
faster("temporary: collect", (o, x) -> o .= x .* collect(1:length(x)), (o, x) -> o .= x .* (1:length(x)), o, x)
faster("temporary: repeat", (A, B, row) -> A .= B .- repeat(row, 300), (A, B, row) -> A .= B .- row, A, B, row)
faster("temporary: ones, for a new array", x -> x .+ ones(length(x)), x -> x .+ 1.0, x)
no_faster("temporary: ones, stretched", (A, B) -> A .= B .+ ones(300), (A, B) -> A .= B .+ 1.0, A, B)
faster("temporary: a reduced comprehension", x -> sum([v^2 for v in x]), x -> sum(v -> v^2, x), x)
faster("temporary: a copied comprehension", (o, x) -> o .= [2v for v in x], (o, x) -> o .= (v -> 2v).(x), o, x)
faster("temporary: rand", o -> o .= rand(length(o)), rand!, o)
faster("temporary: map", (o, x) -> o .= map(abs, x) .+ 1, (o, x) -> o .= abs.(x) .+ 1, o, x)
damped!(A, q) = A[:, 2:end] .-= (A[:, 2:end] .+ q ./ 0.2) ./ 1.1
@views damped_views!(A, q) = A[:, 2:end] .-= (A[:, 2:end] .+ q ./ 0.2) ./ 1.1
no_faster("slice-copy: divisions, the destination read twice", damped!, damped_views!, rand(100, 51), rand(100, 50))
no_faster("slice-copy: a block that `=` stores", (A, B) -> A[2:end, :] = B[2:end, :], (A, B) -> A[2:end, :] = @view(B[2:end, :]), A, B)
no_faster("slice-copy: under exp", x -> exp.(x[2:end]), x -> exp.(@view x[2:end]), x)
no_faster("fusion-break: a division under exp", x -> exp.(.-x .^ 2 / 4.1), x -> exp.(.-x .^ 2 ./ 4.1), x)
no_faster("fusion-break: one array beside exp", x -> exp.(-x), x -> exp.(.-x), x)
no_faster("fusion-break: one array beside tanh", x -> tanh.(2x .+ 1), x -> tanh.(2 .* x .+ 1), x)
faster("fusion-break: three short arrays beside exp", x -> 3 * exp.(-x) + x, x -> 3 .* exp.(.-x) .+ x, rand(20))
no_faster("slice-copy: two under exp", x -> exp.(x[2:end]) .- exp.(x[1:end-1]), x -> @views(exp.(x[2:end]) .- exp.(x[1:end-1])), x)
no_faster("slice-copy: a column beside its matrix", A -> A .* A[:, 1], A -> A .* @view(A[:, 1]), A)
no_faster("fusion-break: beside a reduction", (A, v) -> 2 * vec(sum(A, dims = 2)) + v, (A, v) -> 2 .* vec(sum(A, dims = 2)) .+ v, A, v)
no_faster("slice-copy: beside a large randn", v -> v[1:300] .+ randn(300, 300), v -> @view(v[1:300]) .+ randn(300, 300), v)
no_faster("fusion-break: a vector of vectors", v -> v + 2v, v -> v .+ 2 .* v, fill(v, 300))
no_faster("withdrawn: a reduced gather", (x, at) -> maximum([x[at[i]] for i in eachindex(at)]), (x, at) -> maximum(i -> x[at[i]], eachindex(at)), x, randperm(10_000))
no_faster("temporary: a store beside a product", (A, B, v) -> A[:, 2] = B * v + v, (A, B, v) -> A[:, 2] .= B * v .+ v, A, B, v)
no_faster("temporary: a large product", (o, B, v) -> o .= B * v, mul!, copy(v), B, v)
faster("temporary: a small product", (o, B, v) -> o .= B * v, mul!, rand(4), rand(4, 4), rand(4))
no_faster("slice-copy: of a Q", (A, Q) -> A[:, 1:9] .= Q[:, 1:9], (A, Q) -> A[:, 1:9] .= @view(Q[:, 1:9]), copy(A), qr(B).Q)
no_faster("slice-copy: elements of any type", x -> sum(x[2:end]), x -> sum(@view x[2:end]), Vector{Any}(x))
no_faster("temporary: an outer product, in a slice's update", (A, v) -> A[:, :] -= v * v', (A, v) -> A[:, :] -= v .* v', copy(A), v)
no_faster("fusion-break: beside two sparse products", (S, x) -> S * x + 0.1 * (S * x), (S, x) -> S * x .+ 0.1 .* (S * x), sprand(10_000, 10_000, 5e-4), x)
faster("temporary: diagm", (B, v) -> B * diagm(v), (B, v) -> B * Diagonal(v), B, v)
faster("alias-copy", x -> @views(x[2:end] .= x[1:end-1]), x -> copyto!(x, 2, x, 1, length(x) - 1), copy(x))
no_faster("withdrawn: a lazy reduction", x -> any(isnan.(x)), x -> any(Broadcast.instantiate(Broadcast.broadcasted(isnan, x))), x)

across!(f, A, B) = for i in axes(A, 1), j in axes(A, 2); A[i, j] = f(B[i, j]); end
down!(f, A, B) = for j in axes(A, 2), i in axes(A, 1); A[i, j] = f(B[i, j]); end
sum_across(A) = (s = 0.0; for i in axes(A, 1), j in axes(A, 2); s += A[i, j]; end; s)
sum_down(A) = (s = 0.0; for j in axes(A, 2), i in axes(A, 1); s += A[i, j]; end; s)
rows!(A, B) = for i in axes(A, 1); @views A[i, :] .= B[i, :] .* 2; end
columns!(A, B) = for j in axes(A, 2); @views A[:, j] .= B[:, j] .* 2; end
faster("memory-order: nested loops", across!, down!, v -> 2v, A, B)
faster("memory-order: rows", rows!, columns!, A, B)
faster("memory-order: a sum, beyond the cache", sum_across, sum_down, rand(2048, 2048))
sums_across!(A) = for i in 2:size(A, 1), j in axes(A, 2); A[i, j] = 0.3A[i-1, j] + 1; end
sums_down!(A) = for j in axes(A, 2), i in 2:size(A, 1); A[i, j] = 0.3A[i-1, j] + 1; end
no_faster("memory-order: a recurrence", sums_across!, sums_down!, copy(A))
no_faster("memory-order: a sum", sum_across, sum_down, B)
no_faster("memory-order: with exp", across!, down!, v -> exp(sin(v)), A, B)
no_faster("memory-order: three rows", across!, down!, v -> 2v, rand(3, 10_000), rand(3, 10_000))
marked_across!(A, B) = for i in axes(A, 1), j in axes(A, 2); B[i, j] > 0.5 && (A[i, j] = 1); end
marked_down!(A, B) = for j in axes(A, 2), i in axes(A, 1); B[i, j] > 0.5 && (A[i, j] = 1); end
no_faster("memory-order: a branch", marked_across!, marked_down!, copy(A), B)
faster("memory-order: a branch, beyond the cache", marked_across!, marked_down!, rand(2048, 2048), rand(2048, 2048))
faster("memory-order: a choice of values", across!, down!, v -> v > 0.5 ? 1.0 : 0.0, copy(A), B)
no_faster("memory-order: sixteen rows", across!, down!, v -> 2v, rand(16, 200), rand(16, 200))
row_sums(A) = [sum(A[i, :]) for i in axes(A, 1)]
column_sums(A) = [sum(A[:, j]) for j in axes(A, 2)]
no_faster("memory-order: copied rows", row_sums, column_sums, rand(100, 100))
faster("memory-order: copied rows, of a large array", row_sums, column_sums, rand(1000, 1000))

faster("repeated-work: a scalar power", (o, x, b, t) -> @.(o = x / (1 - b^t)), (o, x, b, t) -> @.(o = x / $(1 - b^t)), o, x, 0.9, 17)
faster("repeated-work: the root of a row", (A, B, r) -> A .= B ./ sqrt.(r), (A, B, r) -> A .= B ./ identity(sqrt.(r)), A, B, row)
no_faster("repeated-work: a row's division", (A, B, r) -> A .= B .* (1 ./ r), (A, B, r) -> A .= B .* identity(1 ./ r), A, B, row)
faster("repeated-work: a search", (a, b) -> in.(a, Ref(b)), (a, b) -> in.(a, Ref(Set(b))), rand(1:120, 5000), rand(1:120, 30))
faster("repeated-work: a reduction", x -> [v / sum(x) for v in x], x -> (s = sum(x); [v / s for v in x]), rand(100))
no_faster("repeated-work: the root of a scalar", (o, x, b) -> o .= x .* sqrt.(b), (o, x, b) -> o .= x .* sqrt(b), o, x, 0.9)
no_faster("repeated-work: a constant", (o, x) -> o .= x .* exp.(0.3), (o, x) -> o .= x .* exp(0.3), o, x)

many!(o, a, b, c, d, e, f, g, h, i, j, k, l) = @. o = a + 2b + 2c + 2d + 2 * e + 2 * f + 2g + 2h + 2i + 2j + 2k + 2l
many_by_hand!(o, a, b, c, d, e, f, g, h, i, j, k, l) = @inbounds @simd ivdep for n in eachindex(o)
    o[n] = a[n] + 2b[n] + 2c[n] + 2d[n] + 2 * e[n] + 2 * f[n] + 2g[n] + 2h[n] + 2i[n] + 2j[n] + 2k[n] + 2l[n]
end
faster("not-vectorized: x .^ 4", (o, x) -> o .= x .^ 4, (o, x) -> o .= (x .^ 2) .^ 2, o, x)
faster("not-vectorized: x .^ 2.0", (o, x) -> o .= x .^ 2.0, (o, x) -> o .= x .^ 2, o, x)
faster("not-vectorized: x .^ 0.5", (o, x) -> o .= x .^ 0.5, (o, x) -> o .= sqrt.(x), o, x)
faster("not-vectorized: a short column", p -> p .+= 1, p -> vec(p) .+= 1, ones(4, 10_000))
faster("not-vectorized: 12 arrays", many!, many_by_hand!, (rand(400) for _ in 1:13)...)
faster("not-vectorized: a checked root", (o, x) -> o .= sqrt.(x), (o, x) -> @fastmath(o .= sqrt.(x)), o, x)
no_faster("not-vectorized: x .^ 3", (o, x) -> o .= x .^ 3, (o, x) -> o .= x .* x .* x, o, x)

loose = 0.3
const fixed = 0.3
struct Loose; k::Real; end
struct Tight; k::Float64; end
scaled(x, p) = map(v -> v * p.k, x)
boxed(x, s) = (s < 0 && (s = -s); map(v -> v * s, x))
unboxed(x, s) = (t = abs(s); map(v -> v * t, x))
faster("unstable: a global", (o, x) -> o .= (v -> loose * v).(x), (o, x) -> o .= (v -> fixed * v).(x), o, x)
faster("unstable: a field", (x, p, q) -> scaled(x, p), (x, p, q) -> scaled(x, q), x, Loose(0.3), Tight(0.3))
faster("unstable: a capture", boxed, unboxed, x, 0.3)
no_faster("unstable: a parameter that is assigned once", (x, s) -> (s = abs(s); map(v -> v * s, x)), unboxed, x, 0.3)
no_faster("unstable: beside a sort", x -> [loose * sum(sort(v .* x)) for v in x], x -> [fixed * sum(sort(v .* x)) for v in x], rand(100))
barrier(x, k) = map(v -> v * k, x)
no_faster("unstable: behind a barrier", (x, p, q) -> barrier(x, p.k), (x, p, q) -> barrier(x, q.k), x, Loose(0.3), Tight(0.3))
faster("unstable: 0 or a float", x -> (v -> v > 0.5 ? v : 0).(x), x -> (v -> v > 0.5 ? v : 0.0).(x), x)

@noinline passed!(x, f) = for _ in 1:100; x .= f.(x); end
@noinline specialized!(x, f::F) where {F} = for _ in 1:100; x .= f.(x); end
faster("unspecialized", x -> passed!(x, abs), x -> specialized!(x, abs), ones(100))
once!(x, f) = (x .= f.(x); nothing)
once_specialized!(x, f::F) where {F} = (x .= f.(x); nothing)
faster("unspecialized: called often", x -> for _ in 1:100; once!(x, abs); end, x -> for _ in 1:100; once_specialized!(x, abs); end, ones(1000))
faster("widening", x -> x .* 0.3, x -> x .* 0.3f0, x32)

isempty(failures) || error("not as the rules say: ", join(failures, "; "))
