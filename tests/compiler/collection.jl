# Types and compiled code are freed while a file runs, and what is still in use survives.

struct Tagged{K}
    x::Float64
end

# Objects without pointers, whose types nothing else names.
kept = Any[(Tagged{k}(k), k) for k in 1:2000]
churn(range) = sum(sizeof(Tuple{Tagged{k},Vector{Val{k}}}) for k in range)
@test churn(3001:9000) == 16 * 6000
GC.gc()
@test churn(9001:15000) == 16 * 6000
@test all(kept[k] === (Tagged{k}(k), k) for k in 1:2000)

# Each round retires the code of the last, and must not free the loop that runs it.
step_size() = 0
total = 0
function include_often(path)
    for k in 1:20
        write(path, "step_size() = $k\nglobal total += sum([1, 2] .* step_size())\n")
        include(path)
    end
end
include_often(ARGS[1])
@test total == 3 * sum(1:20)
