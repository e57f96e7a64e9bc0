# Random numbers, from Blackman and Vigna's xoshiro256++. The streams are not Julia's.

export rand, rand!, randn, randn!, randexp, randperm, shuffle, shuffle!, bitrand, AbstractRNG,
    Xoshiro, MersenneTwister, randstring, randexp!, randperm!, randcycle, randcycle!, randsubseq,
    randsubseq!, RandomDevice, TaskLocalRNG

"The supertype of random number generators."
abstract type AbstractRNG end

# The generators that have a seed differ only in their type.
mutable struct RandomStream
    s0::UInt64
    s1::UInt64
    s2::UInt64
    s3::UInt64
end
stream_words(s::RandomStream) = (s.s0, s.s1, s.s2, s.s3)
set_words!(s::RandomStream, words) = ((s.s0, s.s1, s.s2, s.s3) = words; s)

const Seed = Union{Integer,AbstractString,AbstractVector{<:Integer},Nothing}
function seed_words(seed::Seed)
    start = seed === nothing ? entropy()::UInt64 : seed isa Integer ? seed % UInt64 : hash(seed)
    ntuple(k -> mix_bits(start + k * 0x9e3779b97f4a7c15), 4)
end

"`Xoshiro(seed)` is a generator with its own stream, which `rand` and its kin take first."
mutable struct Xoshiro <: AbstractRNG
    const stream::RandomStream
    Xoshiro(s0::Integer, s1::Integer, s2::Integer, s3::Integer) =
        new(RandomStream(s0, s1, s2, s3))
end
Xoshiro(seed::Seed = nothing) = Xoshiro(seed_words(seed)...)

"`MersenneTwister(seed)` is a generator with its own stream, the same as that of `Xoshiro(seed)`."
mutable struct MersenneTwister <: AbstractRNG
    seed::Any
    const stream::RandomStream
end
MersenneTwister(seed::Seed = nothing) =
    seed!(MersenneTwister(0, RandomStream(0, 0, 0, 0)), seed)

"`TaskLocalRNG()` is the generator that `rand` uses when it is given none."
struct TaskLocalRNG <: AbstractRNG end
const DEFAULT_RNG = TaskLocalRNG()
const DEFAULT_STREAM = RandomStream(seed_words(nothing)...)
default_rng() = DEFAULT_RNG
const GLOBAL_RNG = DEFAULT_RNG

"`RandomDevice()` is a generator that draws from the operating system's entropy."
struct RandomDevice <: AbstractRNG end
random_bits(::RandomDevice) = entropy()::UInt64

const XoshiroKind = Union{Xoshiro,TaskLocalRNG}
const SeededRNG = Union{XoshiroKind,MersenneTwister}
stream_of(rng::SeededRNG) = rng isa TaskLocalRNG ? DEFAULT_STREAM : rng.stream
stream_words(rng::SeededRNG) = stream_words(stream_of(rng))
random_bits(rng::SeededRNG) = random_bits(stream_of(rng))

==(a::XoshiroKind, b::XoshiroKind) = stream_words(a) == stream_words(b)
==(a::MersenneTwister, b::MersenneTwister) = stream_words(a) == stream_words(b)
hash(rng::SeededRNG, seed::UInt) = hash(stream_words(rng), seed)
copy(rng::XoshiroKind) = Xoshiro(stream_words(rng)...)
copy(rng::MersenneTwister) = copy!(MersenneTwister(0), rng)
copy!(to::XoshiroKind, from::XoshiroKind) = (set_words!(stream_of(to), stream_words(from)); to)
copy!(to::MersenneTwister, from::MersenneTwister) =
    (to.seed = from.seed; set_words!(to.stream, stream_words(from)); to)
show(io::IO, rng::Xoshiro) = print(io, "Xoshiro", stream_words(rng))
show(io::IO, rng::MersenneTwister) = print(io, "MersenneTwister(", repr(rng.seed), ")")

seed!(seed::Seed = nothing) = seed!(DEFAULT_RNG, seed)
function seed!(rng::SeededRNG, seed::Seed = nothing)
    rng isa MersenneTwister && (seed = rng.seed = something(seed, entropy()))
    set_words!(stream_of(rng), seed_words(seed))
    rng
end

@inline bits_of_state(s0, s3) = bitrotate(s0 + s3, 23) + s0
@inline function next_state(s0, s1, s2, s3)
    even, odd = xor(s2, s0), xor(s3, s1)
    xor(s0, odd), xor(s1, even), xor(even, s1 << 17), bitrotate(odd, 45)
end
@inline function random_bits(rng::RandomStream)
    result = bits_of_state(rng.s0, rng.s3)
    rng.s0, rng.s1, rng.s2, rng.s3 = next_state(rng.s0, rng.s1, rng.s2, rng.s3)
    result
end

# Uniform from 0 to `limit`. Drawing again, rather than taking a remainder, leaves no bias.
function random_up_to(rng, limit::Unsigned)
    while true
        candidate = draw(rng, typeof(limit)) >> leading_zeros(limit)
        candidate <= limit && return signed(candidate)
    end
end

draw(rng, ::Type{Float64}) = Float64((random_bits(rng) >> 11) % Int) * 1.1102230246251565e-16
draw(rng, ::Type{Float32}) = Float32((random_bits(rng) >> 40) % Int) * 5.9604645f-8
draw(rng, ::Type{Float16}) = Float16((random_bits(rng) >> 53) % Int / 2048)
draw(rng, ::Type{T}) where {T<:MachineInteger} = random_bits(rng) % T
draw(rng, T::WideType) = from_words(T, random_bits(rng), random_bits(rng))
draw(rng, ::Type{Complex{T}}) where {T} = Complex(draw(rng, T), draw(rng, T))
draw(rng, ::Type{T}) where {T<:Tuple} = tuple_map(S -> draw(rng, S), fieldtypes(T))
draw(rng, ::Type{Char}) = (code = draw(rng, 0:0x10f7ff); Char(code < 0xd800 ? code : code + 0x800))
function draw(rng, choices::Union{AbstractArray,Tuple})
    isempty(choices) && throw(ArgumentError("cannot draw from an empty collection"))
    offset = random_up_to(rng, unsigned(widen_small(length(choices) - 1)))
    choices isa AbstractUnitRange{<:Integer} ? advance(first(choices), offset) : choices[begin+offset]
end

"`rand(rng, ::Random.SamplerType{T})` is the method to add so that `rand` can draw a `T`."
struct SamplerType{T} end
getindex(::SamplerType{T}) where {T} = T
draw(rng, ::Type{T}) where {T} = drawn_by_user(rand, rng, SamplerType{T}(), T)

"`rand(rng, ::Random.SamplerTrivial{T})` is the method to add so that `rand` can draw from a `T`."
struct SamplerTrivial{T,E}
    self::T
end
SamplerTrivial(source) = SamplerTrivial{typeof(source),eltype(source)}(source)
getindex(sampler::SamplerTrivial) = sampler.self
function draw(rng, source)
    is_default(typeof(rand), typeof(rng), typeof(source)) || return rand(rng, source)
    drawn_by_user(rand, rng, SamplerTrivial(source), source)
end
draw_normal(rng, T::Type) = drawn_by_user(randn, rng, T, T)
draw_exponential(rng, T::Type) = drawn_by_user(randexp, rng, T, T)
@inline drawn_by_user(f, rng, source, T) =
    is_default(typeof(f), typeof(rng), dispatch_type(source)) ? throw(MethodError(f, (rng, T))) : f(rng, source)

# Marsaglia and Tsang's ziggurat: 256 layers of one area cover the bell, and the lowest takes in its
# tail. Layer k is `LAYER_WIDTHS[k]` wide, and lies wholly under the bell up to the next one's width.
const TAIL_START = 3.6541528853610088
# Base 2, since the interpreter makes the table, and is far slower with `exp` and `log`.
bell(x) = exp2(-0.7213475204444817 * x * x)
bell_width(height) = sqrt(log2(height) / -0.7213475204444817)
function layer_widths()
    area = 0.004928673233974658
    widths = [area / bell(TAIL_START), TAIL_START]
    while length(widths) < 256
        push!(widths, bell_width(area / widths[end] + bell(widths[end])))
    end
    push!(widths, 0.0)
end
const LAYER_WIDTHS = layer_widths()

@inline function draw_normal(rng, ::Type{T}) where {T<:AbstractFloat}
    bits = random_bits(rng) % Int
    layer = (bits & 255) + 1
    x = Float64(bits >> 11) * 2.220446049250313e-16 * LAYER_WIDTHS[layer]
    T(abs(x) < LAYER_WIDTHS[layer+1] ? x : normal_at_edge(rng, layer, x))
end
@noinline function normal_at_edge(rng, layer::Int, x::Float64)::Float64
    while layer == 1
        excess = draw_exponential(rng, Float64) / TAIL_START
        excess^2 < 2 * draw_exponential(rng, Float64) && return copysign(TAIL_START + excess, x)
    end
    low, high = bell(LAYER_WIDTHS[layer]), bell(LAYER_WIDTHS[layer+1])
    low + draw(rng, Float64) * (high - low) < bell(x) ? x : draw_normal(rng, Float64)
end
draw_normal(rng, ::Type{Complex{T}}) where {T} =
    Complex(draw_normal(rng, T), draw_normal(rng, T)) * T(sqrt(0.5))
draw_exponential(rng, ::Type{T}) where {T<:AbstractFloat} = T(-log1p(-draw(rng, Float64)))

function draw_each!(sampler, rng, A::AbstractArray, source)
    for i in eachindex(A)
        A[i] = sampler(rng, source)
    end
    A
end

# Stands for the generator in a draw that takes one word.
struct DrawnWord
    bits::UInt64
end
random_bits(word::DrawnWord) = word.bits

# The state stays in registers until the array is full.
function draw_each!(::typeof(draw), rng::SeededRNG, A::Array{T}, ::Type{T}) where {T<:Union{IEEEFloat,BitInteger}}
    s0, s1, s2, s3 = stream_words(rng)
    for i in 1:length(A)
        A[i] = draw(DrawnWord(bits_of_state(s0, s3)), T)
        s0, s1, s2, s3 = next_state(s0, s1, s2, s3)
    end
    set_words!(stream_of(rng), (s0, s1, s2, s3))
    A
end

# Reads the arguments `[rng,] [source,] [size...]`. A tuple of integers that stands alone is a
# source.
function sample(sampler, arguments::Tuple)
    rng, others = !isempty(arguments) && arguments[1] isa AbstractRNG ?
        (arguments[1], tail(arguments)) : (DEFAULT_RNG, arguments)
    is_size = others isa Tuple{Vararg{Integer}} || sampler !== draw && others isa Tuple{Dims}
    is_size ? sample_from(sampler, rng, Float64, others...) : sample_from(sampler, rng, others...)
end
sample_from(sampler, rng, source) = sampler(rng, drawable(source))
sample_from(sampler, rng, source, dims::Integer...) = sample_from(sampler, rng, source, dims)
function sample_from(sampler, rng, source, dims::Tuple)
    draw_each!(sampler, rng, new_array(source isa Type ? source : eltype(source), as_size(dims)),
               drawable(source))
end
drawable(source) =
    source isa Union{AbstractString,AbstractSet,AbstractDict} ? collect(source) : source

"""
`rand([rng,] [source,] size...)` draws uniformly from a type or a collection, or else from 0 up to
1.
"""
rand(arguments...) = sample(draw, arguments)
rand() = draw(DEFAULT_RNG, Float64)
rand(::Type{T}) where {T} = rand(DEFAULT_RNG, T)
rand(rng::AbstractRNG, ::Type{T}) where {T} = draw(rng, T)
"`randn([rng,] [T,] size...)` draws from the normal distribution with mean 0 and variance 1."
randn(arguments...) = sample(draw_normal, arguments)
randn() = draw_normal(DEFAULT_RNG, Float64)
randn(::Type{T}) where {T} = randn(DEFAULT_RNG, T)
randn(rng::AbstractRNG, ::Type{T}) where {T} = draw_normal(rng, T)
"`randexp([rng,] [T,] size...)` draws from the exponential distribution with mean 1."
randexp(arguments...) = sample(draw_exponential, arguments)
"`rand!([rng,] A[, source])` fills `A` as `rand` would."
rand!(rng::AbstractRNG, A::AbstractArray, source = eltype(A)) =
    draw_each!(draw, rng, A, drawable(source))
rand!(A::AbstractArray, source = eltype(A)) = rand!(DEFAULT_RNG, A, source)
"`randn!([rng,] A)` fills `A` as `randn` would."
randn!(rng::AbstractRNG, A::AbstractArray) = draw_each!(draw_normal, rng, A, eltype(A))
randn!(A::AbstractArray) = randn!(DEFAULT_RNG, A)
"`randexp!([rng,] A)` fills `A` as `randexp` would."
randexp!(rng::AbstractRNG, A::AbstractArray) = draw_each!(draw_exponential, rng, A, eltype(A))
randexp!(A::AbstractArray) = randexp!(DEFAULT_RNG, A)
"`bitrand([rng,] size...)` is a random `BitArray`."
bitrand(rng::AbstractRNG, dims...) = rand!(rng, falses(dims...))
bitrand(dims...) = bitrand(DEFAULT_RNG, dims...)

"`shuffle!([rng,] A)` puts the elements of `A` in random order."
function shuffle!(rng::AbstractRNG, A::AbstractArray)
    require_one_based_indexing(A)
    for i in length(A):-1:2
        j = draw(rng, 1:i)
        A[i], A[j] = A[j], A[i]
    end
    A
end
shuffle!(A::AbstractArray) = shuffle!(DEFAULT_RNG, A)
"`shuffle([rng,] A)` is a copy of `A` in random order."
shuffle(rng::AbstractRNG, A::AbstractArray) = shuffle!(rng, copy_elements!(similar(A), A))
shuffle(A::AbstractArray) = shuffle(DEFAULT_RNG, A)
"`randperm([rng,] n)` is `1:n` in random order."
randperm(rng::AbstractRNG, n::Integer) = shuffle!(rng, collect(1:checked_count(n)))
randperm(n::Integer) = randperm(DEFAULT_RNG, n)
"`randperm!([rng,] A)` fills `A` with `1:length(A)` in random order."
randperm!(rng::AbstractRNG, A::AbstractArray{<:Integer}) = shuffle!(rng, copyto!(A, 1:length(A)))
randperm!(A::AbstractArray{<:Integer}) = randperm!(DEFAULT_RNG, A)

"`randcycle([rng,] n)` is a random permutation of `1:n` that is one cycle."
function randcycle(rng::AbstractRNG, n::Integer)
    tour = randperm(rng, n)
    setindex!(similar(tour), circshift(tour, 1), tour)
end
randcycle(n::Integer) = randcycle(DEFAULT_RNG, n)
"`randcycle!([rng,] A)` fills `A` with `randcycle(length(A))`."
randcycle!(rng::AbstractRNG, A::AbstractArray{<:Integer}) = copyto!(A, randcycle(rng, length(A)))
randcycle!(A::AbstractArray{<:Integer}) = randcycle!(DEFAULT_RNG, A)

"""
`randsubseq([rng,] A, p)` is a vector that holds each element of `A` with the probability `p`, in
order.
"""
function randsubseq(rng::AbstractRNG, A::AbstractArray, p::Real)
    0 <= p <= 1 || throw(ArgumentError(string("a probability must be from 0 to 1, not ", p)))
    collect(Filter(_ -> draw(rng, Float64) < p, A))
end
randsubseq(A::AbstractArray, p::Real) = randsubseq(DEFAULT_RNG, A, p)
"`randsubseq!([rng,] v, A, p)` is `randsubseq` into the vector `v`."
randsubseq!(rng::AbstractRNG, v::AbstractVector, A::AbstractArray, p::Real) =
    copy!(v, randsubseq(rng, A, p))
randsubseq!(v::AbstractVector, A::AbstractArray, p::Real) = randsubseq!(DEFAULT_RNG, v, A, p)

"`randstring([rng,] [characters,] n = 8)` is a random string, of letters and digits by default."
randstring(rng::AbstractRNG, characters, n::Integer = 8) = join(rand(rng, characters, n))
randstring(rng::AbstractRNG, n::Integer = 8) = randstring(rng, ['0':'9'; 'A':'Z'; 'a':'z'], n)
randstring(arguments...) = randstring(DEFAULT_RNG, arguments...)
