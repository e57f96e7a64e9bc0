# Angles in degrees, and angles brought within one turn.

export sind, cosd, tand, secd, cscd, cotd, sincosd, asind, acosd, atand, asecd, acscd, acotd,
    deg2rad, rad2deg, mod2pi, rem2pi

# The sine of `degrees`, from -90 to 90. A first-order term makes up for rounding `degrees / 180`.
function sin_of_degrees(degrees::Float64)
    turns = degrees / 180
    lost = fma(turns, -180.0, degrees) * 0.017453292519943295
    abs(degrees) == 30 ? copysign(0.5, degrees) : fma(cospi_float(turns), lost, sinpi_float(turns))
end

"`sind(x)` is the sine of an angle in degrees."
function sind(x::IEEEFloat)
    isinf(x) && throw(infinite_argument(sind, x))
    angle = rem(abs(Float64(x)), 360.0)
    folded = angle <= 90 ? angle : angle <= 270 ? 180 - angle : angle - 360
    oftype(x, flipsign(sin_of_degrees(folded), x))
end
sind(x::Real) = x isa Integer ? sind(copysign(float(rem(x, 360)), x)) : through_float(sind, x)
"`cosd(x)` is the cosine of an angle in degrees."
function cosd(x::IEEEFloat)
    isinf(x) && throw(infinite_argument(cosd, x))
    angle = rem(abs(Float64(x)), 360.0)
    oftype(x, sin_of_degrees(angle <= 180 ? 90 - angle : angle - 270))
end
cosd(x::Real) = through_float(cosd, x isa Integer ? rem(x, 360) : x)
"`tand(x)` is the tangent of an angle in degrees."
tand(x::Number) = sind(x) / cosd(x)
"`secd(x)` is `1 / cosd(x)`."
secd(x::Number) = inv(cosd(x))
"`cscd(x)` is `1 / sind(x)`."
cscd(x::Number) = inv(sind(x))
"`cotd(x)` is `1 / tand(x)`."
cotd(x::Number) = inv(tand(x))
"`sincosd(x)` is `(sind(x), cosd(x))`."
sincosd(x) = (sind(x), cosd(x))
"`asind(x)` is `asin(x)` in degrees."
asind(x) = rad2deg(asin(x))
"`acosd(x)` is `acos(x)` in degrees."
acosd(x) = rad2deg(acos(x))
"`atand(x)` and `atand(y, x)` are `atan` in degrees."
atand(args...) = rad2deg(atan(args...))
"`asecd(x)` is `asec(x)` in degrees."
asecd(x) = rad2deg(asec(x))
"`acscd(x)` is `acsc(x)` in degrees."
acscd(x) = rad2deg(acsc(x))
"`acotd(x)` is `acot(x)` in degrees."
acotd(x) = rad2deg(acot(x))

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
    turn = Twice(float_parts(π)...) * 2.0
    is_raised = (angle.hi < 0) & (mode === RoundDown || mode === RoundToZero && x > 0)
    is_lowered = (angle.hi > 0) & (mode === RoundUp || mode === RoundToZero && x < 0)
    iszero(x) ? T(x) : T(Float64(is_raised ? angle + turn : is_lowered ? angle - turn : angle))
end

# Three parts of 2π are enough for a moderate angle, and the sine and cosine reduce any.
function within_half_turn(x::Float64)
    abs(x) < 1e15 || return twice(atan(sin(x), cos(x)))
    turns = round(x / 2π)
    high, low = float_parts(π)
    x - exact_product(turns, 2high) - exact_product(turns, 2low) + turns * 5.989539619436679e-33
end
