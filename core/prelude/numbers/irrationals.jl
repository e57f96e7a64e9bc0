# Constants such as π, which take the precision of whatever they meet.

export AbstractIrrational, Irrational, π, pi, ℯ

"The supertype of exact constants such as `π`."
abstract type AbstractIrrational <: Real end
"The type of `π`, `ℯ` and the other constants in `MathConstants`."
struct Irrational{Name} <: AbstractIrrational end

"The ratio of a circle's circumference to its diameter."
const π = Irrational{:π}()
"Another name for `π`."
const pi = π
"The base of the natural logarithm."
const ℯ = Irrational{:ℯ}()

"The module that holds `pi`, `e`, `golden` or `φ`, `eulergamma` or `γ`, and `catalan`."
const MathConstants = part_of_base(
    :MathConstants,
    (e = ℯ, φ = Irrational{:φ}(), golden = Irrational{:φ}(), γ = Irrational{:γ}(),
     eulergamma = Irrational{:γ}(), catalan = Irrational{:catalan}()),
    :e, :φ, :golden, :γ, :eulergamma, :catalan)

# The nearest Float64, and what the constant has beyond it.
float_parts(::Irrational{:π}) = (3.141592653589793, 1.2246467991473532e-16)
float_parts(::Irrational{:ℯ}) = (2.718281828459045, 1.4456468917292502e-16)
float_parts(::Irrational{:φ}) = (1.618033988749895, -5.432115203682506e-17)
float_parts(::Irrational{:γ}) = (0.5772156649015329, -4.942915152430645e-18)
float_parts(::Irrational{:catalan}) = (0.915965594177219, 3.747558421514984e-18)

Float64(x::Irrational) = float_parts(x)[1]
Float32(x::Irrational) = Float32(Float64(x))
AbstractFloat(x::Irrational) = Float64(x)

function promote_rule(::Type{<:Irrational}, ::Type{T}) where {T<:Real}
    isconcretetype(T) && is_standard_float(T) ? T : T <: Irrational ? Float64 :
        promote_type(Float64, T)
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

# No float equals a constant, and none lies between it and its nearest Float64.
const Representable = Union{Integer,AbstractFloat}
is_below(a::Irrational, b) = float_parts(a)[2] > 0 ? Float64(a) < b : Float64(a) <= b
==(::Irrational, ::Representable) = false
==(::Representable, ::Irrational) = false
<(a::Irrational, b::Representable) = is_below(a, b)
<(a::Representable, b::Irrational) = !is_below(b, a) & !isnan(a)
<(a::Irrational, b::Irrational) = Float64(a) < Float64(b)
<=(a::Irrational, b::Representable) = a < b
<=(a::Representable, b::Irrational) = a < b

abs(x::Irrational) = x
sign(::Irrational) = 1.0
isinteger(::Irrational) = false
sin(::Irrational{:π}) = 0.0
tan(::Irrational{:π}) = 0.0
log(::Irrational{:ℯ}) = 1
