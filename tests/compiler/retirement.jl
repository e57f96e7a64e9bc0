# A new method retires the code that it could change, and no other. Run with `--compile=all`.

struct Metres
    value::Float64
end

@noinline weight(x) = x + 1
@noinline weights(n) = sum(weight(i) for i in 1:n)
@noinline scaled(v) = sum(weight.(v))
@noinline triangle(n) = n == 0 ? 0 : n + triangle(n - 1)

function guarded(n)
    try
        weights(n)
    catch
        0
    end
end

const numbers = collect(1:100)
results() = (weights(100), guarded(100), scaled(numbers), triangle(100))

@test results() == (5150, 5150, 5150, 5050)
@test (@inferred guarded(100)) == 5150

before = Base.compiled_count()
weight(x::String) = 0
Base.:+(a::Metres, b::Metres) = Metres(a.value + b.value)
same = results()
after = Base.compiled_count()
@test same == (5150, 5150, 5150, 5050)
@test after == before

weight(x::Int) = 2x
before = Base.compiled_count()
total = triangle(100)
after = Base.compiled_count()
changed = results()
recompiled = Base.compiled_count()
@test total == 5050 && after == before
@test changed == (10100, 10100, 10100, 5050) && recompiled > after
