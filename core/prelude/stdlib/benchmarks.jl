# BenchmarkTools's `@benchmark`, which keeps every sample where `@btime` keeps the best.

export @benchmark, @ballocated

struct Trial
    times::Vector{Float64} # in nanoseconds, for one run of each sample
    evals::Int
    memory::Int
end
struct TrialEstimate
    time::Float64
    memory::Int
end

# `code` with a new name for each `$x`, which `found` pairs with its `x`.
function with_parameters!(found::Vector, code)
    code isa Expr && code.head !== :quote || return code
    code.head === :$ && return last(push!(found, gensym() => code.args[1])).first
    Expr(code.head, map(part -> with_parameters!(found, part), code.args)...)
end

function trial_call(code, options)
    all(option -> isexpr(option, :(=), 2), options) ||
        throw(ArgumentError("a benchmark takes one expression, and then options such as `seconds=1`"))
    found = Pair[]
    setups = [with_parameters!(found, option.args[2]) for option in options if option.args[1] === :setup]
    keywords = [Expr(:kw, option.args...) for option in options if option.args[1] !== :setup]
    body = Expr(:block, setups..., Expr(:->, Expr(:tuple), with_parameters!(found, code)))
    prepare = Expr(:->, Expr(:tuple, map(first, found)...), body)
    esc(Expr(:call, run_trial, prepare, Expr(:tuple, map(last, found)...), keywords...))
end

"""
`@benchmark ex` times `ex` as `@btime` does, and gives all the samples. `minimum`, `median`, `mean`,
`maximum` and `std` of them have a `time` in nanoseconds.
"""
macro benchmark(code, options...)
    trial_call(code, options)
end
"`@ballocated ex` is the number of bytes that one run of `ex` allocates."
macro ballocated(code, options...)
    :($(trial_call(code, options)).memory)
end

function run_trial(prepare, arguments::Tuple; evals = nothing, samples = 10_000, seconds = 1.0)
    best = best_seconds(prepare, arguments; evals, samples = min(samples, 100), seconds = seconds / 10)
    batch = evals === nothing ? ceil(Int, clamp(2e-5 / best, 1, 1000)) : Int(evals)
    times, deadline = Float64[], time() + seconds
    # Compiling may use up the time within one sample, which must not be the only one.
    is_short() = time() < deadline || length(times) * batch * best < seconds / 10
    while isempty(times) || (length(times) < samples && is_short())
        push!(times, 1e9 * time_batch(prepare(arguments...), batch) / batch)
    end
    Trial(times, batch, mean_bytes(() -> prepare(arguments...), best))
end

length(trial::Trial) = length(trial.times)
minimum(trial::Trial) = TrialEstimate(minimum(trial.times), trial.memory)
maximum(trial::Trial) = TrialEstimate(maximum(trial.times), trial.memory)
median(trial::Trial) = TrialEstimate(median(trial.times), trial.memory)
mean(trial::Trial) = TrialEstimate(mean(trial.times), trial.memory)
std(trial::Trial) = TrialEstimate(std(trial.times), trial.memory)
time(trial::Trial) = minimum(trial.times)
time(estimate::TrialEstimate) = estimate.time

show(io::IO, trial::Trial) = print(io, "Trial(", time_text(time(trial) / 1e9), ")")
show(io::IO, estimate::TrialEstimate) = print(io, "TrialEstimate(", time_text(estimate.time / 1e9), ")")
function show(io::IO, ::PlainText, trial::Trial)
    println(io, "Trial: ", length(trial), " samples of ", trial.evals, trial.evals == 1 ? " run" : " runs")
    for statistic in (minimum, median, mean, maximum)
        println(io, "  ", rpad(statistic, 9), time_text(statistic(trial.times) / 1e9))
    end
    print(io, "  ", rpad("memory", 9), bytes_text(trial.memory))
end
