# What `@btime`, `@belapsed` and `@compare` do.

# The call stays a call, so the work cannot be moved out of the loop or dropped.
@noinline run_once(thunk) = thunk()

function time_batch(thunk, evals::Int)
    start = time_ns()
    for _ in 1:evals
        run_once(thunk)
    end
    Float64(time_ns() - start) / 1e9
end

# `prepare(arguments...)` runs before each batch, and gives the code to time. Unless `evals` is
# given, a batch grows until the clock's own time is lost in it.
function best_seconds(prepare, arguments::Tuple; evals = nothing, samples = 10_000, seconds = 1.0, others...)
    isempty(others) || throw(ArgumentError(string("there is no option `", first(keys(others)), "`; timing takes setup=, evals=, samples= and seconds=")))
    (evals === nothing || evals >= 1) && samples >= 1 ||
        throw(ArgumentError("`evals` and `samples` must be at least 1"))
    batch, best, taken = evals === nothing ? 1 : Int(evals), Inf, 0
    deadline = time() + seconds
    while taken < 2 || (taken < samples && time() < deadline)
        elapsed = time_batch(prepare(arguments...), batch)
        best, taken = min(best, elapsed / batch), taken + 1
        evals === nothing && elapsed < 2e-5 && (batch *= 2)
    end
    best
end

function time_text(seconds)
    scale, unit = seconds < 1e-6 ? (1e9, "ns") : seconds < 1e-3 ? (1e6, "μs") : seconds < 1 ? (1e3, "ms") : (1.0, "s")
    @sprintf("%.3f %s", seconds * scale, unit)
end

# The mean of many quick runs, since the collector counts small objects a batch at a time.
function mean_bytes(prepare, seconds)
    runs = round(Int, clamp(0.01 / seconds, 1, 1000))
    round(Int, sum(_ -> (thunk = prepare(); @allocated thunk()), 1:runs) / runs)
end

function print_best_time(prepare, arguments::Tuple; options...)
    seconds = best_seconds(prepare, arguments; options...)
    println("  ", time_text(seconds), " (", bytes_text(mean_bytes(() -> prepare(arguments...), seconds)), " allocated)")
    prepare(arguments...)()
end

# Adds each array that `x` holds to `found`, with a copy.
function save_arrays!(found::Vector, x, depth::Int)
    if x isa Array
        any(pair -> pair[1] === x, found) || push!(found, (x, copy(x)))
        depth > 0 && !isbitstype(eltype(x)) && foreach(k -> isassigned(x, k) && save_arrays!(found, x[k], depth - 1), eachindex(x))
    elseif depth > 0
        foreach(k -> isdefined(x, k) && save_arrays!(found, getfield(x, k), depth - 1), 1:nfields(x))
    end
end

function restore_arrays!(saved::Vector)
    for (array, original) in saved
        array isa Vector && resize!(array, length(original))
        array_copy!(array, 1, original, 1, length(original))
    end
end

# How many floats of the narrower type lie between two results at most, or nothing if they cannot be
# compared.
ulp_distance(a, b) = isequal(a, b) || (a == b) === true ? 0.0 : nothing
ulp_distance(a::Complex, b::Complex) = ulp_distance((real(a), imag(a)), (real(b), imag(b)))

function ulp_distance(a::Real, b::Real)
    a isa Integer && b isa Integer && return Float64(a < b ? b % UInt64 - a % UInt64 : a % UInt64 - b % UInt64)
    isnan(a) | isnan(b) && return isnan(a) & isnan(b) ? 0.0 : Inf
    T = a isa Float32 || b isa Float32 ? Float32 : Float64
    low, high = minmax(T(a), T(b))
    below, above = UInt64(bits_of(abs(low))), UInt64(bits_of(abs(high)))
    Float64(signbit(low) != signbit(high) ? below + above : signbit(low) ? below - above : above - below)
end

function ulp_distance(a::Union{AbstractArray,Tuple}, b::Union{AbstractArray,Tuple})
    axes(a) == axes(b) || return nothing
    largest = 0.0
    for (x, y) in zip(a, b)
        distance = ulp_distance(x, y)
        distance === nothing && return nothing
        largest = max(largest, distance)
    end
    largest
end

holds_float32(x) = x isa Union{Float32,Complex{Float32}}
holds_float32(items::Union{AbstractArray,Tuple}) = any(holds_float32, items)

function difference_text(left, right)
    distance = ulp_distance(left, right)
    distance === nothing && return "The results differ in more than their numbers."
    unit = holds_float32(left) == holds_float32(right) ? "" : ", after rounding to Float32"
    distance == 0 ? "The results are equal: 0 ULP$unit." :
        @sprintf("The largest difference is %.0f ULP%s.", distance, unit)
end

function loops_run_by(thunk)
    allow_direct_calls(false)
    before = broadcast_counts()
    try
        thunk()
    finally
        allow_direct_calls(true)
    end
    after = broadcast_counts()
    after[1] - before[1] + after[2] - before[2]
end

# Every run starts from the saved arrays, so each is timed alone.
function measure_side(thunk, saved::Vector)
    restore_arrays!(saved)
    result = thunk()
    kept = result isa AbstractArray ? copy(result) : result
    changed = filter(pair -> !isbitstype(eltype(pair[1])) || !isequal(pair[1], pair[2]), saved)
    prepare() = (restore_arrays!(changed); thunk)
    seconds = best_seconds(prepare, (); evals = 1, samples = 100_000, seconds = 0.3)
    (kept, (string(loops_run_by(prepare())), bytes_text(mean_bytes(prepare, seconds)), time_text(seconds), string(typeof(result))))
end

function compare_sides(texts::Tuple, thunks::Tuple, readers::Tuple)
    saved = []
    # A name may be a field, a keyword or a variable of an inner function.
    foreach(read -> save_arrays!(saved, try read() catch; nothing end, 8), readers)
    (left, left_cells), (right, right_cells) = try
        tuple_map(thunk -> measure_side(thunk, saved), thunks)
    finally
        restore_arrays!(saved)
    end
    rows = zip(("expression", "loops", "allocated", "time", "type"), (texts[1], left_cells...), (texts[2], right_cells...))
    width = maximum(row -> textwidth(row[2]), rows) + 3
    foreach(row -> println(rpad(row[1], 11), rpad(row[2], width), row[3]), rows)
    println(difference_text(left, right))
end
