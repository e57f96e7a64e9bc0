# Facts about the machine.

export Sys, gethostname, versioninfo

"`gethostname()` is the name of this machine."
gethostname() = host_name()::String

"The module of facts about the machine, such as `Sys.CPU_THREADS` and `Sys.total_memory()`."
const Sys = part_of_base(:Sys, (WORD_SIZE = 64, ARCH = Symbol(architecture_name()::String),
                                KERNEL = host_kernel(), MACHINE = host_triple(),
                                CPU_THREADS = processor_count(), which = program_path),
                         :WORD_SIZE, :ARCH, :KERNEL, :MACHINE, :CPU_THREADS, :islinux, :isunix,
                         :iswindows, :isapple, :isbsd, :total_memory, :free_memory, :cpu_info)

islinux(kernel::Symbol = host_kernel()) = kernel === :Linux
iswindows(kernel::Symbol = host_kernel()) = kernel in (:Windows, :NT)
isapple(kernel::Symbol = host_kernel()) = kernel in (:Apple, :Darwin)
isfreebsd(kernel::Symbol = host_kernel()) = kernel === :FreeBSD
isbsd(kernel::Symbol = host_kernel()) =
    isapple(kernel) || kernel in (:FreeBSD, :OpenBSD, :NetBSD, :DragonFly)
isunix(kernel::Symbol = host_kernel()) = islinux(kernel) || isbsd(kernel)
username() = user_account()[1]::String
maxrss() = UInt64(peak_memory()::Int)

struct CPUinfo
    model::String
    speed::Int32 # in MHz
end

function program_path(name::AbstractString)
    folders = occursin('/', name) ? [""] : split(get(ENV, "PATH", ""), ':')
    found = filter(path -> isfile(path) && isexecutable(path), abspath.(folders, name))
    isempty(found) ? nothing : first(found)
end

"`versioninfo([io])` describes dotlens and the machine."
function versioninfo(io::IO = stdout; verbose = false)
    println(io, "dotlens, for Julia Version ", VERSION, "\nPlatform Info:")
    println(io, "  OS: ", Sys.KERNEL, " (", Sys.MACHINE, ")")
    println(io, "  CPU: ", length(cpu_info()), " × ", cpu_info()[1].model)
    println(io, "  WORD_SIZE: ", Sys.WORD_SIZE)
end
