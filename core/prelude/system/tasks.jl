# Tasks. Each runs to its end as soon as it is scheduled, so no two ever take turns. Where Julia's
# answer would depend on their doing so, the program is refused.

export Task, schedule, wait, fetch, waitall, waitany, istaskdone, istaskstarted, istaskfailed,
    current_task, task_local_storage, yield, sleep, errormonitor, asyncmap, TaskFailedException,
    CompositeException, Threads

"The module of `@threads`, `@spawn`, `Atomic` and `SpinLock`. The program itself has one thread."
const Threads = part_of_base(:Threads, (;), :nthreads, :threadid, :Atomic, :SpinLock, :atomic_add!,
                             :atomic_sub!, :atomic_and!, :atomic_or!, :atomic_xor!, :atomic_nand!,
                             :atomic_max!, :atomic_min!, :atomic_cas!, :atomic_xchg!, :atomic_fence,
                             Symbol("@spawn"), Symbol("@threads"))

# A dot chooses its own threads.
nthreads(pool::Symbol = :default) = thread_pool(pool) === :interactive ? 0 : 1
threadid(task...) = 1
maxthreadid() = 1
threadpool(task...) = :default
threadpoolsize(pool::Symbol = :default) = nthreads(pool)
thread_pool(pool) = pool in (:default, :interactive, :samepool) ? pool :
    throw(ArgumentError(string("a pool of threads is :default or :interactive, not ", repr(pool))))

"`Task(f)` is a call `f()` that `schedule` starts. `fetch` gives its value."
mutable struct Task
    code::Any
    state::Symbol # :runnable, :done or :failed
    result::Any   # or the exception
    calls::String # through which the exception came
    is_started::Bool
    sticky::Bool  # false for `@spawn`, whose tasks Julia too may run in any order
    storage::Any
    wakes_at::Float64 # on the clock of `program_time`, or -Inf unless it has slept
    pauses::Int
    slept::Float64
    Task(f) = new(f, :runnable, nothing, "", false, true, nothing, -Inf, 0, 0.0)
end
getproperty(t::Task, name::Symbol) =
    name === :exception ? (istaskfailed(t) ? t.result : nothing) : getfield(t, name)
function show(io::IO, t::Task)
    state = t.is_started && !istaskdone(t) ? "runnable, started" : t.state
    print(io, "Task (", state, ") @", repr(objectid(t) % UInt))
end

mutable struct Scheduler
    root::Task
    running::Task
    slept_ahead::Float64 # seconds that tasks have slept, during which Julia would have gone on
    last_waking::Float64
end
new_scheduler(root = Task(nothing)) = (root.is_started = true; Scheduler(root, root, 0.0, -Inf))
const SCHEDULER = new_scheduler()

# What the clock would show if tasks slept side by side, as Julia's do.
program_time() = time_ns() / 1e9 - SCHEDULER.slept_ahead

function refuse_turns(what::String)
    throw(UnsupportedError(string(what, ", so two tasks would have to take turns; dotlens runs ",
                                  "each task to its end as soon as it is scheduled")))
end

"`current_task()` is the task that is running."
current_task() = SCHEDULER.running
"`istaskstarted(t)` tells whether a task has been scheduled."
istaskstarted(t::Task) = t.is_started
"`istaskdone(t)` tells whether a task has ended."
istaskdone(t::Task) = t.state !== :runnable
"`istaskfailed(t)` tells whether a task has ended with an exception."
istaskfailed(t::Task) = t.state === :failed

"`schedule(t)` runs a task to its end, and gives the task."
function schedule(t::Task)
    t.is_started && error("schedule: Task not runnable")
    t.is_started = true
    parent, SCHEDULER.running = SCHEDULER.running, t
    try
        t.result, t.state = call_opaquely(t.code), :done
    catch e
        t.result, t.state, t.calls = e, :failed, handled_calls_text()
        # These are not the task's own failure, and a program that never waits must not miss them.
        e isa Union{UnsupportedError,InterruptException} && rethrow()
    finally
        SCHEDULER.running = parent
    end
    t.pauses == 0 && check_turn(t)
    t.sticky && (SCHEDULER.last_waking = max(SCHEDULER.last_waking, t.wakes_at))
    t
end

# Raises if Julia would have come this far in `t` before the end of a task that we have run already.
function check_turn(t::Task)
    t.sticky && max(t.wakes_at, program_time()) < SCHEDULER.last_waking || return
    SCHEDULER.last_waking = -Inf
    refuse_turns("a task goes on while an earlier one should still be asleep")
end

# A task that pauses for longer is taken to be waiting for what comes after it.
const MOST_PAUSES = 100
const LONGEST_PAUSING = 10

function count_pause!(t::Task)
    t.pauses < MOST_PAUSES && t.slept < LONGEST_PAUSING ||
        refuse_turns("a task seems to wait, after $MOST_PAUSES pauses or $LONGEST_PAUSING s of them")
    t.pauses += 1
end

"`sleep(seconds)` waits that long."
function sleep(seconds::Real)
    seconds >= 0 || throw(ArgumentError(string("cannot sleep for ", seconds, " seconds")))
    t, start = current_task(), program_time()
    t === SCHEDULER.root || count_pause!(t)
    sleep_nanoseconds(ceil(Int, min(Float64(seconds) * 1e9, 9e18)))
    t === SCHEDULER.root && return
    t.wakes_at, t.slept = max(t.wakes_at, start) + seconds, t.slept + seconds
    SCHEDULER.slept_ahead += program_time() - start
    check_turn(t)
end

"`yield()` does nothing, since no other task is ready. It is refused inside `@async`."
function yield()
    t = current_task()
    t === SCHEDULER.root || (t.sticky ? refuse_turns("a task calls `yield`") : count_pause!(t))
    nothing
end
yield(t::Task) = (schedule(t); nothing)

function await(t::Task)
    t === current_task() && throw(ConcurrencyViolationError("a task cannot wait for itself"))
    istaskdone(t) || refuse_turns("`wait` is called on a task that cannot end first")
    SCHEDULER.slept_ahead -= max(0.0, t.wakes_at - program_time())
    t
end

"`wait(t)` raises a `TaskFailedException` if the task has failed."
wait(t::Task; throw = true) =
    istaskfailed(await(t)) && throw ? Base.throw(TaskFailedException(t)) : nothing
"`fetch(t)` is the value of a task, or the next item of a channel. Any other value is itself."
fetch(x) = x
fetch(t::Task) = (wait(t); t.result)

function raise_failures(tasks)
    failures = Any[TaskFailedException(t) for t in tasks if istaskfailed(t)]
    isempty(failures) || throw(CompositeException(failures))
    nothing
end

"`waitall(tasks; throw)` waits for them all, and gives those that are done and those that are not."
function waitall(tasks; failfast = true, throw = true)
    done = Task[await(t) for t in tasks]
    throw && raise_failures(done)
    (done, Task[])
end
"`waitany(tasks; throw)` gives the tasks that are done and those that are not."
function waitany(tasks; throw = true)
    any(t -> t.wakes_at > program_time(), tasks) && length(tasks) > 1 &&
        refuse_turns("`waitany` is called on a task that should still be asleep")
    any(istaskdone, tasks) || foreach(await, tasks)
    done = Task[await(t) for t in tasks if istaskdone(t)]
    throw && raise_failures(done)
    (done, Task[t for t in tasks if !istaskdone(t)])
end

"`asyncmap(f, collections...)` is `map`, with the calls made in order."
asyncmap(f, collections...; ntasks = 0) = map(f, collections...)

"`errormonitor(t)` reports on standard error that a task has failed, and gives the task."
function errormonitor(t::Task)
    istaskdone(t) || refuse("`errormonitor` of a task that has not run")
    istaskfailed(t) && println(stderr, "Unhandled Task ERROR: ", failure_text(stderr, t))
    t
end

"`task_local_storage([key[, value]])` is a dictionary of the running task's own, or an entry of it."
function task_local_storage()
    t = current_task()
    t.storage === nothing && (t.storage = IdDict{Any,Any}())
    t.storage::IdDict{Any,Any}
end
task_local_storage(key) = task_local_storage()[key]
task_local_storage(key, value) = (task_local_storage()[key] = value)

"`TaskFailedException(task)`: a task that was waited for had failed, with `task.exception`."
struct TaskFailedException <: Exception
    task::Task
end
showerror(io::IO, e::TaskFailedException) =
    print(io, "TaskFailedException\n\n    nested task error: ", failure_text(io, e.task))
failure_text(io, t::Task) =
    rstrip(replace(sprint(showerror, t.result; context = io) * "\n" * t.calls, "\n" => "\n    "))

"The failures of several tasks, in the vector `exceptions`."
struct CompositeException <: Exception
    exceptions::Vector{Any}
end
CompositeException() = CompositeException(Any[])
length(e::CompositeException) = length(e.exceptions)
iterate(e::CompositeException, state...) = iterate(e.exceptions, state...)
push!(e::CompositeException, failure) = push!(e.exceptions, failure)
function showerror(io::IO, e::CompositeException)
    isempty(e) && return print(io, "CompositeException()\n")
    showerror(io, e.exceptions[1])
    length(e) > 1 && print(io, "\n\n...and ", counted(length(e) - 1, "more exception"), ".\n")
    nothing
end
