function evolve!(cells, rule, steps)  # problem
    for _ in 1:steps
        cells .= rule.(cells)
    end
end
function total(x, T)  # problem
    s = zero(T)
    for v in x
        s += convert(T, v)
    end
    s
end
mapped!(x, f::Function) = map!(f, x, x)  # note
added!(out, xs...) = broadcast!(+, out, xs...)  # note

typed!(x, f::F) where {F} = x .= f.(x)
called!(x, f) = (f(x[1]); x .= f.(x))
@inline inlined!(x, f) = x .= f.(x)
converted(x, ::Type{T}) where {T} = T.(x)
counted!(out, xs::Vararg{Any,N}) where {N} = broadcast!(+, out, xs...)

x = ones(4)
evolve!(x, sin, 100); total(x, Float32); typed!(x, sin); called!(x, sin); inlined!(x, sin)

matches(x, f::Function) = count(true for v in x if v == f)
leaves(x, f::Function) = x isa Vector ? [leaves(v, f) for v in x] : x
matches([sin], sin); leaves([[1]], sin)

often!(x, f) = x .= f.(x)  # problem
often_long!(x, f) = x .= f.(x)  # note
for _ in 1:100
    often!(ones(16), sin); often_long!(ones(100_000), sin)
end

# A closure has the function's type in its own, and a long round hides the choice of a method.
sampled(x, f) = [f(v) * 2 for v in x]
stepped(x, f) = sort(map(f, x))  # note
marched(x, g) = for _ in 1:10; x = stepped(x, g); end  # note
sampled(rand(100), abs); marched(rand(1000), abs)
