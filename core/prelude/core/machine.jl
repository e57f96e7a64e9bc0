# Facts about the machine.

export Sys, gethostname, versioninfo

"`gethostname()` is the name of this machine."
gethostname() = host_name()::String

"The module of facts about the machine, such as `Sys.CPU_THREADS` and `Sys.total_memory()`."
const Sys = part_of_base(:Sys, (WORD_SIZE = 64, ARCH = :x86_64, KERNEL = :Linux,
                                MACHINE = "x86_64-linux-gnu", CPU_THREADS = processor_count(),
                                which = program_path),
                         :WORD_SIZE, :ARCH, :KERNEL, :MACHINE, :CPU_THREADS, :islinux, :isunix,
                         :iswindows, :isapple, :isbsd, :total_memory, :free_memory, :cpu_info)

islinux(kernel::Symbol = :Linux) = kernel === :Linux
iswindows(kernel::Symbol = :Linux) = kernel in (:Windows, :NT)
isapple(kernel::Symbol = :Linux) = kernel in (:Apple, :Darwin)
isfreebsd(kernel::Symbol = :Linux) = kernel === :FreeBSD
isbsd(kernel::Symbol = :Linux) =
    isapple(kernel) || kernel in (:FreeBSD, :OpenBSD, :NetBSD, :DragonFly)
isunix(kernel::Symbol = :Linux) = islinux(kernel) || isbsd(kernel)
username() = user_account()[1]::String
maxrss() = UInt64(peak_memory()::Int)
uptime() = parse(Float64, first(split(read("/proc/uptime", String))))

# What follows the colon on each line of a file of the kernel's that starts with `label`.
kernel_facts(path, label) =
    [strip(split(line, ':'; limit = 2)[2]) for line in eachline(path) if startswith(line, label)]

struct CPUinfo
    model::String
    speed::Int32 # in MHz
end
function cpu_info()
    models, speeds = kernel_facts.("/proc/cpuinfo", ("model name", "cpu MHz"))
    CPUinfo.(models, trunc.(Int32, parse.(Float64, speeds)))
end

memory_fact(label) = 1024 * parse(UInt64, chopsuffix(kernel_facts("/proc/meminfo", label)[1], "kB"))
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
    println(io, "dotlens, for Julia Version ", VERSION, "\nPlatform Info:")
    println(io, "  OS: Linux (", Sys.MACHINE, ")")
    println(io, "  CPU: ", length(cpu_info()), " × ", cpu_info()[1].model)
    println(io, "  WORD_SIZE: ", Sys.WORD_SIZE)
end
