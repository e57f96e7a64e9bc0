# Nothing calls these, and no type is declared.
blend!(out, a, b) = out .= 0.5 .* a + b  # problem
mix(a, b) = 2 .* a - 3 .* b  # problem
maybe_numbers(a, b) = abs.(a) + b  # note

product!(out, A, x) = out .= A * (x .+ 1)
scalars!(out, a, b, x) = out .= (a + b) .* x
under_dot!(out, a, b) = @. out = 0.5 * a + b

bell(x) = exp.(.-x .^ 2 / 4.1)  # note
bell(rand(10_000))

struct Factors{L,U}
    lower::L
    upper::U
end
solved(B::AbstractMatrix, factors::Factors) = (B / factors.upper) / factors.lower
struct Step{T}
    dt::T
end
advanced(x::AbstractVector, v::AbstractVector, step::Step) = x + step.dt * v  # problem
