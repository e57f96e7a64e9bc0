# The macros that make tasks, wait for them and hold locks.

export @task, @async, @sync, @lock, @threads

# The variable in which `@sync` gathers the tasks that are written inside it.
const SYNCED_TASKS = Symbol("##synced tasks")

# Gives the code with a name in place of each `$x`, and adds `name = x` to `bindings`. In a quote or
# another macro's call, a `$` is not ours.
function lifted!(bindings::Vector, code)
    code isa Expr && !isexpr(code, (:quote, :macrocall)) || return code
    if isexpr(code, :$)
        push!(bindings, Expr(:(=), gensym(), code.args[1]))
        return bindings[end].args[1]
    end
    map!(part -> lifted!(bindings, part), code.args, code.args)
    code
end

task_for(code) = :(Task(() -> $(esc(code))))

function started_task_for(code, is_sticky::Bool)
    bindings = []
    body = lifted!(bindings, code)
    quote
        local task = $(Expr(:let, esc(Expr(:block, bindings...)), task_for(body)))
        task.sticky = $is_sticky
        $(Expr(:isdefined, esc(SYNCED_TASKS))) && push!($(esc(SYNCED_TASKS)), task)
        schedule(task)
    end
end

"`@task code` is a `Task` that runs the code once it is scheduled."
macro task(code)
    task_for(code)
end

"`@async code` runs the code in a task, and gives the task. `\$x` is the value that `x` has now."
macro async(code)
    started_task_for(code, true)
end

"`Threads.@spawn [pool] code` is `@async code`."
macro spawn(code)
    started_task_for(code, false)
end
macro spawn(pool, code)
    :(thread_pool($(esc(pool))); $(started_task_for(code, false)))
end

"`@sync code` waits for the tasks that are written in the code, and raises if any has failed."
macro sync(code)
    quote
        let $(esc(SYNCED_TASKS)) = Task[]
            local value = $(esc(code))
            waitall($(esc(SYNCED_TASKS)))
            value
        end
    end
end

"""
`Threads.@threads [schedule] for ... end` runs the loop in order. An error in it is raised as that
of a task, inside a `CompositeException`.
"""
macro threads(arguments...)
    loop = isempty(arguments) ? nothing : last(arguments)
    isexpr(loop, :for) && length(arguments) <= 2 ||
        throw(ArgumentError("`@threads` takes a `for` loop, after an optional schedule"))
    isexpr(loop.args[1], :(=)) ||
        throw(ArgumentError("`@threads` takes a loop over one collection"))
    length(arguments) == 1 || arguments[1] in map(QuoteNode, (:dynamic, :static, :greedy)) ||
        throw(ArgumentError("the schedule of `@threads` is :dynamic, :static or :greedy"))
    variable, items = map(esc, loop.args[1].args)
    quote
        let items = $items
            try
                @threaded_loop for $variable in items
                    $(esc(loop.args[2]))
                end
            catch e
                throw(thread_failure(e))
            end
        end
    end
end

function thread_failure(e)
    e isa Union{UnsupportedError,InterruptException} && rethrow()
    t = Task(nothing)
    t.is_started, t.result, t.state, t.calls = true, e, :failed, handled_calls_text()
    CompositeException(Any[TaskFailedException(t)])
end

"`@lock l code` holds a lock while the code runs."
macro lock(l, code)
    quote
        local held = $(esc(l))
        lock(held)
        try
            $(esc(code))
        finally
            unlock(held)
        end
    end
end
