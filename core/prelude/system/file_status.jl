# What the system knows about a file. Each question takes a path, an open file, or what `stat` gave.

export stat, lstat, ispath, isfile, isdir, islink, isfifo, ischardev, isblockdev, issocket,
    isexecutable, filesize, filemode, uperm, gperm, operm, mtime, ctime, samefile

struct StatStruct
    desc::String
    device::UInt
    inode::UInt
    mode::UInt # zero where there is no such file
    nlink::Int
    uid::UInt
    gid::UInt
    rdev::UInt
    size::Int
    blksize::Int
    blocks::Int
    mtime::Float64
    ctime::Float64
end
function status_from(name, fields)
    counts = map((T, n) -> n % T, fieldtypes(StatStruct)[2:11], fields[1:10])
    StatStruct(name, counts..., fields[11] + fields[12] / 1e9, fields[13] + fields[14] / 1e9)::StatStruct
end
function show(io::IO, status::StatStruct)
    print(io, "StatStruct(", repr(status.desc), " size: ", status.size, " bytes mode: 0o",
          string(status.mode; base = 8, pad = 6), ")")
end

"`stat(path...)` describes a file, in fields such as `size`, `mode` and `mtime`."
stat(start::AbstractString, others::AbstractString...) = status_at(joinpath(start, others...), true)
stat(io::IOStream) = (flush(io); status_from(io.name, descriptor_status(file_descriptor(io.handle))))
stat(status::StatStruct) = status
"`lstat(path...)` is `stat`, but describes a link and not what it leads to."
lstat(start::AbstractString, others::AbstractString...) = status_at(joinpath(start, others...), false)
lstat(status::StatStruct) = status
status_at(path, follows_link) = status_from(path, path_status(path, follows_link))

file_kind(status::StatStruct) = status.mode >> 12

"`ispath(path...)` tells whether a file or a folder is there."
ispath(file...) = file_kind(stat(file...)) != 0
"`isfifo(path...)` tells whether a pipe is there."
isfifo(file...) = file_kind(stat(file...)) == 1
"`ischardev(path...)` tells whether a device such as a terminal is there."
ischardev(file...) = file_kind(stat(file...)) == 2
"`isdir(path...)` tells whether a folder is there."
isdir(file...) = file_kind(stat(file...)) == 4
"`isblockdev(path...)` tells whether a device such as a disk is there."
isblockdev(file...) = file_kind(stat(file...)) == 6
"`isfile(path...)` tells whether a regular file is there."
isfile(file...) = file_kind(stat(file...)) == 8
"`islink(path...)` tells whether a symbolic link is there."
islink(file...) = file_kind(lstat(file...)) == 10
"`issocket(path...)` tells whether a socket is there."
issocket(file...) = file_kind(stat(file...)) == 12

isreadable(path::AbstractString) = path_allows(String(path), 4)::Bool
iswritable(path::AbstractString) = path_allows(String(path), 2)::Bool
"`isexecutable(path)` tells whether the user may run a file."
isexecutable(path::AbstractString) = path_allows(String(path), 1)::Bool

"`filesize(path...)` counts the bytes of a file. It is 0 if there is none."
filesize(file...) = stat(file...).size
"`filemode(path...)` is the bits that give a file's kind and permissions."
filemode(file...) = stat(file...).mode
"`uperm(path...)` is what a file's owner may do: 4 to read, plus 2 to write, plus 1 to run."
uperm(file...) = UInt8(filemode(file...) >> 6 & 7)
"`gperm(path...)` is `uperm` for the file's group."
gperm(file...) = UInt8(filemode(file...) >> 3 & 7)
"`operm(path...)` is `uperm` for everyone else."
operm(file...) = UInt8(filemode(file...) & 7)
"`mtime(path...)` is when a file was last written, as `time()` counts."
mtime(file...) = stat(file...).mtime
"`ctime(path...)` is when a file or its permissions last changed, as `time()` counts."
ctime(file...) = stat(file...).ctime

"`samefile(a, b)` tells whether two paths lead to one file."
function samefile(a, b)
    left, right = stat(a), stat(b)
    ispath(left) && left.device == right.device && left.inode == right.inode
end
