radiate!(o, T) = o .= 5.67e-8 .* T .^ 4  # problem
potential!(o, r) = @. o = 1 / (r + 1)^6  # problem
squared!(o, x) = o .= x .^ 2.0  # problem
root!(o, x) = o .= x .^ 0.5  # problem
drift!(p, v) = for _ in 1:100; p .+= 0.1 .* v; end  # problem
lengths!(o, x) = o .= sqrt.(x)  # note
wide!(o, a) = @. o = a + 2a + 3a + 4a + 5a + 6a + 7a + 8a  # note

cubed!(o, x) = o .= x .^ 3
general!(o, x) = o .= x .^ 0.37
long!(p, v) = p .+= 0.1 .* v
struct Wrap <: AbstractVector{Float64}
    data::Vector{Float64}
end
Base.size(w::Wrap) = size(w.data)
Base.getindex(w::Wrap, i::Int) = w.data[i]
Base.setindex!(w::Wrap, v, i::Int) = w.data[i] = v
wrapped!(f, g) = f .= f .+ g

x, o = ones(2000), ones(2000)
radiate!(o, x); potential!(o, x); squared!(o, x); root!(o, x); drift!(ones(3, 5000), ones(3, 5000)); lengths!(o, x); wide!(o, x)
cubed!(o, x); general!(o, x); long!(ones(5000, 3), ones(5000, 3)); wrapped!(Wrap(o), Wrap(x))
