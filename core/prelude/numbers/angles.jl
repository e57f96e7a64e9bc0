# Angles in degrees, and angles brought within one turn.

export sind, cosd, tand, secd, cscd, cotd, sincosd, asind, acosd, atand, asecd, acscd, acotd,
    deg2rad, rad2deg, mod2pi, rem2pi

# `combine` of the sine and the cosine of `x` degrees, which are `Twice`s, rounded once.
@inline function of_degrees(combine, f, x::IEEEFloat)
    oftype(x, Float64(combine(precise_sincos(f, Float64(x), 90.0, ONE_DEGREE)...)))
end
@inline of_degrees(combine, f, x::Integer) = of_degrees(combine, f, copysign(float(rem(x, 360)), x))
of_degrees(combine, f, x::Real) = through_float(f, x)

"`sind(x)` is the sine of an angle in degrees."
sind(x::Real) = of_degrees((sine, cosine) -> sine, sind, x)
"`cosd(x)` is the cosine of an angle in degrees."
cosd(x::Real) = of_degrees((sine, cosine) -> cosine, cosd, x)
"`tand(x)` is the tangent of an angle in degrees."
tand(x::Number) = is_plain_angle(x) ? of_degrees(/, tand, x) : sind(x) / cosd(x)
"`secd(x)` is `1 / cosd(x)`."
secd(x::Number) =
    is_plain_angle(x) ? of_degrees((sine, cosine) -> twice(1.0) / cosine, secd, x) : inv(cosd(x))
"`cscd(x)` is `1 / sind(x)`."
cscd(x::Number) =
    is_plain_angle(x) ? of_degrees((sine, cosine) -> over_sine(twice(1.0), sine, x), cscd, x) :
        inv(sind(x))
"`cotd(x)` is `1 / tand(x)`."
cotd(x::Number) =
    is_plain_angle(x) ? of_degrees((sine, cosine) -> over_sine(cosine, sine, x), cotd, x) :
        inv(tand(x))
# The sine of a tiny angle is subnormal, and has lost digits.
over_sine(above, sine, x) = abs(Float64(x)) < 1e-200 ? DEGREES_IN_RADIAN / Float64(x) : above / sine
is_plain_angle(x) = x isa MachineReal || is_standard_float(typeof(x))
"`sincosd(x)` is `(sind(x), cosd(x))`."
sincosd(x) = (sind(x), cosd(x))

function in_degrees(f, x)
    in_double(x) do y
        angle = f(y)
        angle isa Float64 ? copysign(Float64(DEGREES_IN_RADIAN * angle), angle) : rad2deg(angle)
    end
end

"`asind(x)` is `asin(x)` in degrees."
asind(x) = in_degrees(asin, x)
"`acosd(x)` is `acos(x)` in degrees."
acosd(x) = in_degrees(acos, x)
"`atand(x)` and `atand(y, x)` are `atan` in degrees."
atand(x) = in_degrees(atan, x)
atand(y, x) = in_degrees(identity, atan(y, x))
"`asecd(x)` is `asec(x)` in degrees."
asecd(x) = in_degrees(asec, x)
"`acscd(x)` is `acsc(x)` in degrees."
acscd(x) = in_degrees(acsc, x)
"`acotd(x)` is `acot(x)` in degrees."
acotd(x) = in_degrees(acot, x)

"`deg2rad(x)` converts degrees to radians."
deg2rad(x::AbstractFloat) = x * (oftype(x, π) / 180)
deg2rad(x::Real) = through_float(deg2rad, x)
"`rad2deg(x)` converts radians to degrees."
rad2deg(x::AbstractFloat) = x * (180 / oftype(x, π))
rad2deg(x::Real) = through_float(rad2deg, x)

"`mod2pi(x)` is the same angle from 0 up to `2π`, reduced by the true `π`."
mod2pi(x::MaybeReal) = x === missing ? missing : rem2pi(x, RoundDown)

"`rem2pi(x, mode)` is `x - 2π * round(x / 2π, mode)`, with the true `π`."
function rem2pi(x::Real, mode::RoundingMode)
    T = float(typeof(x))
    x isa Integer && Float64(x) != x &&
        throw(ArgumentError(string(x, " is not exact as a Float64")))
    isfinite(x) || return T(NaN)
    angle = within_half_turn(Float64(x))
    turn = HALF_TURN * 2.0
    is_raised = (angle.hi < 0) & (mode === RoundDown || mode === RoundToZero && x > 0)
    is_lowered = (angle.hi > 0) & (mode === RoundUp || mode === RoundToZero && x < 0)
    iszero(x) ? T(x) : T(Float64(is_raised ? angle + turn : is_lowered ? angle - turn : angle))
end
