struct Point
    x::Float64
end
area(r::Float64) = r^2
total(v::Vector) = sum(v)

shifted(x) = x + 1  # problem
waves(x) = sin(x)  # problem
squares(x) = x^2  # problem
products(x) = x * x  # problem
positive(x) = x > 0  # problem
slopes(x) = diff(x) ./ x  # problem
stored!(x) = x .= x[2:end] .* 2  # problem
added(x) = x[1:3] + x  # problem
applied(A, x) = A * x  # problem
cleared!(x) = x[2:4] = 0  # problem
fields(points) = points.x .+ 1  # problem
areas(x) = area(x)  # problem
totals(x) = total.(x)  # problem
middle(x) = x[length(x) / 2]  # problem
into_number(s, x) = s .= x  # problem

guarded(x) = try x + 1 catch; x end  # note
checked(x, y) = length(x) == length(y) ? x .+ y : x
either(x) = x isa Number ? x + 1 : x .+ 1
reciprocal(x) = 1 / x
exponential(A) = exp(A)
generic(A::AbstractArray, B::AbstractArray) = A * B

const x = rand(10)
reciprocal(x); guarded(x); checked(x, rand(3)); either(x); exponential(rand(2, 2))
try shifted(rand(10)) catch error; println(typeof(error)) end
try waves(rand(10)) catch error; println(typeof(error)) end
try squares(rand(10)) catch error; println(typeof(error)) end
try products(rand(10)) catch error; println(typeof(error)) end
try positive(rand(10)) catch error; println(typeof(error)) end
try slopes(rand(10)) catch error; println(typeof(error)) end
try stored!(rand(10)) catch error; println(typeof(error)) end
try added(rand(10)) catch error; println(typeof(error)) end
try applied(rand(3, 4), rand(10)) catch error; println(typeof(error)) end
try cleared!(rand(10)) catch error; println(typeof(error)) end
try fields([Point(1.0)]) catch error; println(typeof(error)) end
try areas(rand(10)) catch error; println(typeof(error)) end
try totals(rand(10)) catch error; println(typeof(error)) end
try middle(rand(10)) catch error; println(typeof(error)) end
try into_number(0.0, rand(10)) catch error; println(typeof(error)) end

signs(x) = x .> 0 ? x : -x  # problem
inside(x) = (x .> 0) && (x .< 1)  # problem
between(x) = x .> 0 .& x .< 1  # problem
within(x) = (x .> 0) .&& (x .< 1)
within(x)
try signs(rand(10)) catch error; println(typeof(error)) end
try inside(rand(10)) catch error; println(typeof(error)) end
try between(rand(10)) catch error; println(typeof(error)) end

moved(v, point) = v + point.x
all_moved(x, point) = moved.(x, point)  # problem
all_moved_fixed(x, point) = moved.(x, Ref(point))
all_moved_fixed(x, Point(1.0))
try all_moved(rand(10), Point(1.0)) catch error; println(typeof(error)) end

before(x) = x[0]  # problem
beyond(x) = x[2:length(x)+1] .- x  # problem
viewed!(x) = @views x[2:length(x)+1] .= 0  # problem
column(x) = zeros(10, 20)[:, 21]  # problem
masked(x) = x[x[2:end] .> 0]  # problem
squeezed!(x) = x[2:end] = x  # problem
folded(x) = reshape(x, 3, 3)  # problem
joined(x) = [x x']  # problem
into_range(x) = (1:10) .= x  # problem
halved(x) = zeros(length(x) / 2)  # problem
along(x) = sum(x, 1)  # problem
tested(x) = map(isnan, x) ? 1 : 0  # problem
named(x) = (large = x .> 0.5; large && return 1; 0)  # problem
last_two(x) = length(x) > 10 ? x[11] : x[end-1:end]
none(x) = x[11:10]
grown(x) = (push!(x, 1.0); x[11])
reduced(x) = (large = x .> 0.5; large = any(large); large && return 1; 0)
element(x) = (x .> 0.5)[1] ? 1 : 0
last_two(rand(10)); none(rand(10)); grown(rand(10)); reduced(rand(10)); element(rand(10))
try before(rand(10)) catch error; println(typeof(error)) end
try beyond(rand(10)) catch error; println(typeof(error)) end
try viewed!(rand(10)) catch error; println(typeof(error)) end
try column(rand(10)) catch error; println(typeof(error)) end
try masked(rand(10)) catch error; println(typeof(error)) end
try squeezed!(rand(10)) catch error; println(typeof(error)) end
try folded(rand(10)) catch error; println(typeof(error)) end
try joined(rand(10)) catch error; println(typeof(error)) end
try into_range(rand(10)) catch error; println(typeof(error)) end
try halved(rand(10)) catch error; println(typeof(error)) end
try along(rand(10)) catch error; println(typeof(error)) end
try tested(rand(10)) catch error; println(typeof(error)) end
try named(rand(10)) catch error; println(typeof(error)) end

struct Frozen; u::Vector{Float64}; end
chosen(x) = ifelse(x .> 0, x, 0)  # problem
both(x) = (x .> 0) & (x .< 1)  # problem
narrowed(x) = Float32(x)  # problem
rounded(x) = round(Int, x)  # problem
angles(x) = atan(x, x)  # problem
grown_row(x) = exp([x x])  # problem
squared(x) = [x x]^2  # problem
crammed!(x) = x[1] = x  # problem
nothing_added(x) = x .+ nothing  # problem
looked_up(x) = get.(Dict(1.0 => 2), x, 0)  # problem
frozen!(x) = Frozen(x).u += x  # problem
inverted(x) = 1 / [x x]  # problem
ordered(x) = x < 2x
ordered(rand(10))
try chosen(rand(10)) catch error; println(typeof(error)) end
try both(rand(10)) catch error; println(typeof(error)) end
try narrowed(rand(10)) catch error; println(typeof(error)) end
try rounded(rand(10)) catch error; println(typeof(error)) end
try angles(rand(10)) catch error; println(typeof(error)) end
try grown_row(rand(10)) catch error; println(typeof(error)) end
try squared(rand(10)) catch error; println(typeof(error)) end
try crammed!(rand(10)) catch error; println(typeof(error)) end
try nothing_added(rand(10)) catch error; println(typeof(error)) end
try looked_up(rand(10)) catch error; println(typeof(error)) end
try frozen!(rand(10)) catch error; println(typeof(error)) end
try inverted(rand(10)) catch error; println(typeof(error)) end

# Nothing calls it, so it may get any number of arguments.
first_length(arrays...) = Int[length(a) for a in arrays][1]

weighted(x) = x .* (1, 2)  # problem
paired(x) = x .* (1, 2)
paired(rand(2, 5))
try weighted(rand(10)) catch error; println(typeof(error)) end

# A global may take the name of a function of Base.
total(x::Vector) = sum(x)
quantile = rand(10)
total(quantile)

# What a missing package hides proves nothing.
using NoSuchPackage
function last_added()
    values = Float64[]
    add_some!(values)
    values[end]
end
last_added()
struct Holder; part::NoSuchType; end
Holder(n::Int) = Holder(float(n))
Holder(3)

losses = Float64[]
no_such_solver(callback = loss -> push!(losses, loss))
println(losses[end])
function unfilled()
    values = Float64[]
    values[1] = 2.0  # problem
end
function ackermann(m, n)
    if m == 0
        n + 1
    elseif m > 0
        ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1))
    end
end
ackermann(2, 3)

# A reduction or a function of the library runs the dot.
weighted(x) = sum(diff(x) .* x)  # problem
worst(x) = maximum(abs, x .- x[2:end])  # problem
columns(A) = sum(A .* A'; dims = 1)  # problem
spelled_out(x) = broadcast(+, x, x[2:end])  # problem
fitting(x) = sum(diff(x) .* x[2:end])
samples = rand(50)
rand(Bool) && weighted(samples)
rand(Bool) && worst(samples)
rand(Bool) && columns(rand(3, 4))
rand(Bool) && spelled_out(samples)
fitting(samples)
