# The process: its settings and its end.

export ENV, withenv, PROGRAM_FILE, isinteractive, atexit, exit, getpid

struct EnvDict <: AbstractDict{String,String} end

"The environment variables, as a dictionary of strings."
const ENV = EnvDict()

get(::EnvDict, name::AbstractString, default) =
    (value = environment_get(String(name)); value === nothing ? default : value::String)
setindex!(::EnvDict, value, name::AbstractString) =
    (environment_set(String(name), string(value)); ENV)
delete!(::EnvDict, name::AbstractString) = (environment_set(String(name), nothing); ENV)
pop!(::EnvDict, name::AbstractString) = (value = ENV[name]; delete!(ENV, name); value)
pop!(::EnvDict, name::AbstractString, default) = haskey(ENV, name) ? pop!(ENV, name) : default
copy(::EnvDict) = Dict(ENV)
length(::EnvDict) = length(environment_pairs())
iterate(::EnvDict, left = reverse!(environment_pairs())) =
    isempty(left) ? nothing : (pop!(left), left)

function environment_pairs()
    entries = filter(contains('='), environment_entries()::Vector{String})
    Pair{String,String}[Pair(split(entry, '='; limit = 2)...) for entry in entries]
end

"`withenv(f, name => value...)` calls `f()` with those variables set, or removed by `nothing`."
function withenv(f, settings::Pair{<:AbstractString}...)
    assign((name, value)) = value === nothing ? delete!(ENV, name) : (ENV[name] = value)
    earlier = map(((name, _),) -> name => get(ENV, name, nothing), settings)
    try
        foreach(assign, settings)
        f()
    finally
        foreach(assign, earlier)
    end
end

"The file that the command line names, as it was written there, or `\"\"`."
PROGRAM_FILE
"`isinteractive()` tells whether dotlens was started with `-i`, on a terminal or in a notebook."
isinteractive() = IS_INTERACTIVE

const EXIT_HOOKS = Any[]

"`atexit(f)` has `f()`, or `f(status)`, called when the program ends. The latest comes first."
atexit(f::Function) = (push!(EXIT_HOOKS, f); set_exit_handler(run_exit_hooks); nothing)

# A hook may add others, or call `exit`. One that fails stops neither the rest nor the cleaning up.
function run_exit_hooks(status::Int)
    while !isempty(EXIT_HOOKS) || !isempty(TEMPORARY_PATHS)
        try
            isempty(EXIT_HOOKS) ? remove_temporary(pop!(TEMPORARY_PATHS)) :
                invokelatest(call_exit_hook, pop!(EXIT_HOOKS), Int32(status))
        catch e
            println(stderr, "ERROR: ", error_text(e), "\n  while the program was ending")
        end
    end
end
call_exit_hook(f, status) = applicable(f, status) ? f(status) : f()

"`exit(status = 0)` ends the program."
exit(status::Integer = 0) = (process_finish(Int(status)); process_exit(Int(status)))

"`getpid()` is the number of this process."
getpid() = Int32(process_id()::Int)
