# What only Linux tells, or tells in this way.

host_kernel() = :Linux
host_triple() = architecture_name()::String * "-linux-gnu"
has_signed_char() = architecture_name()::String != "aarch64"

uptime() = parse(Float64, first(split(read("/proc/uptime", String))))

# What follows the colon on each line of a file of the kernel's that starts with `label`.
kernel_facts(path, label) =
    [strip(split(line, ':'; limit = 2)[2]) for line in eachline(path) if startswith(line, label)]

# AArch64 gives neither a model's name nor a speed.
function cpu_info()
    numbers, models, speeds = kernel_facts.("/proc/cpuinfo", ("processor", "model name", "cpu MHz"))
    [CPUinfo(get(models, i, "unknown"), trunc(Int32, parse(Float64, get(speeds, i, "0"))))
     for i in eachindex(numbers)]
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
