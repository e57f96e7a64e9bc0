# π and ℯ, which take the precision of whatever they meet.

export AbstractIrrational, Irrational, π, pi, ℯ

"The supertype of exact constants such as `π`."
abstract type AbstractIrrational <: Real end
"The type of `π` and `ℯ`."
struct Irrational{Name} <: AbstractIrrational end

"The ratio of a circle's circumference to its diameter."
const π = Irrational{:π}()
"Another name for `π`."
const pi = π
"The base of the natural logarithm."
const ℯ = Irrational{:ℯ}()

Float64(::Irrational{:π}) = 3.141592653589793
Float64(::Irrational{:ℯ}) = 2.718281828459045
Float32(x::Irrational) = Float32(Float64(x))
AbstractFloat(x::Irrational) = Float64(x)

function promote_rule(::Type{<:Irrational}, ::Type{T}) where {T<:Real}
    T === Float32 ? Float32 : T <: Irrational ? Float64 : promote_type(Float64, T)
end
zero(::Type{<:Irrational}) = false
one(::Type{<:Irrational}) = true

-(x::Irrational) = -Float64(x)
+(a::Irrational, b::Irrational) = Float64(a) + Float64(b)
-(a::Irrational, b::Irrational) = Float64(a) - Float64(b)
*(a::Irrational, b::Irrational) = Float64(a) * Float64(b)
/(a::Irrational, b::Irrational) = Float64(a) / Float64(b)
^(a::Irrational, b::Number) =
    a === ℯ ? exp(b) : b isa Integer ? Float64(a)^b : ^(promote(a, float(b))...)

# No float equals either constant, and the nearest Float64 lies just below each.
==(::Irrational, ::MachineReal) = false
==(::MachineReal, ::Irrational) = false
<(a::Irrational, b::MachineReal) = Float64(a) < b
<(a::MachineReal, b::Irrational) = a <= Float64(b)
<(a::Irrational, b::Irrational) = Float64(a) < Float64(b)
<=(a::Irrational, b::MachineReal) = a < b
<=(a::MachineReal, b::Irrational) = a < b

abs(x::Irrational) = x
sign(::Irrational) = 1.0
isinteger(::Irrational) = false
sin(::Irrational{:π}) = 0.0
tan(::Irrational{:π}) = 0.0
log(::Irrational{:ℯ}) = 1
