# The process: its settings, its machine, and its end.

export ENV, withenv, PROGRAM_FILE, isinteractive, atexit, exit, getpid, gethostname, Sys, versioninfo

struct EnvDict <: AbstractDict{String,String} end

"The environment variables, as a dictionary of strings."
const ENV = EnvDict()

get(::EnvDict, name::AbstractString, default) =
    (value = environment_get(String(name)); value === nothing ? default : value::String)
setindex!(::EnvDict, value, name::AbstractString) = (environment_set(String(name), string(value)); ENV)
delete!(::EnvDict, name::AbstractString) = (environment_set(String(name), nothing); ENV)
pop!(::EnvDict, name::AbstractString) = (value = ENV[name]; delete!(ENV, name); value)
pop!(::EnvDict, name::AbstractString, default) = haskey(ENV, name) ? pop!(ENV, name) : default
copy(::EnvDict) = Dict(ENV)
length(::EnvDict) = length(environment_pairs())
iterate(::EnvDict, left = reverse!(environment_pairs())) = isempty(left) ? nothing : (pop!(left), left)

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
"`isinteractive()` tells whether dotlens was started with `-i`, or with a prompt on a terminal."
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
"`gethostname()` is the name of this machine."
gethostname() = host_name()::String

"The module of facts about the machine, such as `Sys.CPU_THREADS` and `Sys.total_memory()`."
const Sys = part_of_base(:Sys, (WORD_SIZE = 64, ARCH = :x86_64, KERNEL = :Linux,
                                MACHINE = "x86_64-linux-gnu", CPU_THREADS = processor_count(),
                                which = program_path),
                         :WORD_SIZE, :ARCH, :KERNEL, :MACHINE, :CPU_THREADS, :islinux, :isunix,
                         :iswindows, :isapple, :isbsd, :total_memory, :free_memory)

islinux(kernel::Symbol = :Linux) = kernel === :Linux
iswindows(kernel::Symbol = :Linux) = kernel in (:Windows, :NT)
isapple(kernel::Symbol = :Linux) = kernel in (:Apple, :Darwin)
isfreebsd(kernel::Symbol = :Linux) = kernel === :FreeBSD
isbsd(kernel::Symbol = :Linux) = isapple(kernel) || kernel in (:FreeBSD, :OpenBSD, :NetBSD, :DragonFly)
isunix(kernel::Symbol = :Linux) = islinux(kernel) || isbsd(kernel)
username() = user_account()[1]::String
maxrss() = UInt64(peak_memory()::Int)
uptime() = parse(Float64, first(split(read("/proc/uptime", String))))

# What follows the colon on the first line of a file of the kernel's that starts with `label`.
kernel_fact(path, label) = strip(last(split(first(Filter(startswith(label), readlines(path))), ':')))
memory_fact(label) = 1024 * parse(UInt64, chopsuffix(kernel_fact("/proc/meminfo", label), "kB"))
total_physical_memory() = memory_fact("MemTotal:")
free_physical_memory() = memory_fact("MemAvailable:")

# A container's share, where it has one.
function group_memory(name)
    path = "/sys/fs/cgroup/memory." * name
    isfile(path) ? tryparse(UInt64, read(path, String)) : nothing
end
total_memory() = min(total_physical_memory(), something(group_memory("max"), typemax(UInt64)))
function free_memory()
    limit, used = group_memory("max"), group_memory("current")
    limit === nothing || used === nothing ? free_physical_memory() :
        min(free_physical_memory(), limit - min(used, limit))
end

function program_path(name::AbstractString)
    folders = occursin('/', name) ? [""] : split(get(ENV, "PATH", ""), ':')
    found = filter(path -> isfile(path) && isexecutable(path), abspath.(folders, name))
    isempty(found) ? nothing : first(found)
end

"`versioninfo([io])` describes dotlens and the machine."
function versioninfo(io::IO = stdout; verbose = false)
    println(io, "dotlens, for Julia Version ", VERSION, "\nPlatform Info:\n  OS: Linux (", Sys.MACHINE,
            ")\n  CPU: ", Sys.CPU_THREADS, " × ", kernel_fact("/proc/cpuinfo", "model name"),
            "\n  WORD_SIZE: ", Sys.WORD_SIZE)
end
