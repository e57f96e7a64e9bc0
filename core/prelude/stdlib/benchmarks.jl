# BenchmarkTools's `@benchmark`, which keeps every sample where `@btime` keeps the best.

struct Trial
    times::Vector{Float64} # in nanoseconds, for one run of each sample
    evals::Int
    memory::Int
end
struct TrialEstimate
    time::Float64
    memory::Int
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
trial_bytes(prepare, arguments::Tuple; options...) = run_trial(prepare, arguments; options...).memory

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
