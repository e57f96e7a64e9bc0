# Temporary files and folders, which are removed when the program ends.

export tempdir, tempname, mktemp, mktempdir

const TEMPORARY_PREFIX = "jl_"
const TEMPORARY_PATHS = String[]

"`tempdir()` is the folder for temporary files, which `TMPDIR` can name."
function tempdir()
    folders = [get(ENV, name, "") for name in ("TMPDIR", "TMP", "TEMP", "TEMPDIR")]
    folder = first(push!(filter!(!isempty, folders), "/tmp"))
    folder == "/" ? folder : String(chopsuffix(folder, "/"))
end

fresh_path(parent, prefix) = joinpath(parent, prefix * string(entropy()::UInt64; base = 62))

function remove_at_exit(path::String)
    push!(TEMPORARY_PATHS, joinpath(pwd(), path))
    set_exit_handler(run_exit_hooks)
    path
end

# The program may have taken away its own right to empty a folder.
function remove_temporary(path::String)
    if isdir(lstat(path))
        chmod(path, filemode(path) | 0o700)
        foreach(remove_temporary, readdir(path; join = true))
    end
    rm(path; force = true)
end

"""
`tempname(parent = tempdir(); cleanup, suffix)` is a fresh path for a temporary file. What is made
there is removed at exit, unless `cleanup` is false.
"""
function tempname(parent::AbstractString = tempdir(); cleanup = true, suffix = "")
    isdir(parent) || throw(ArgumentError(string(repr(parent), " is not a folder")))
    path = fresh_path(parent, TEMPORARY_PREFIX) * suffix
    cleanup ? remove_at_exit(path) : path
end

"""
`mktemp(parent = tempdir(); cleanup)` makes a temporary file, and gives `(path, io)`. `mktemp(f)`
calls `f(path, io)`, and then removes the file.
"""
function mktemp(parent::AbstractString = tempdir(); cleanup = true)
    isdir(parent) || throw(SystemError(string("making a file in ", repr(parent)), 2))
    path = fresh_path(parent, TEMPORARY_PREFIX)
    path_touch(path, Int(0o600), true)
    (cleanup ? remove_at_exit(path) : path, open(path, "r+"))
end
function mktemp(f::Function, parent::AbstractString = tempdir())
    path, io = mktemp(parent; cleanup = false)
    removing_after(() -> try f(path, io) finally close(io) end, path)
end

"""
`mktempdir(parent = tempdir(); prefix, cleanup)` makes a temporary folder. `mktempdir(f)` calls
`f(path)`, and then removes the folder.
"""
function mktempdir(parent::AbstractString = tempdir(); prefix = TEMPORARY_PREFIX, cleanup = true)
    path = mkdir(fresh_path(parent, prefix); mode = 0o700)
    cleanup ? remove_at_exit(path) : path
end
function mktempdir(f::Function, parent::AbstractString = tempdir(); prefix = TEMPORARY_PREFIX)
    path = mktempdir(parent; prefix, cleanup = false)
    removing_after(() -> f(path), path)
end

# `f` may change the current folder, or call `exit`.
function removing_after(f, path::String)
    remove_at_exit(path)
    place = TEMPORARY_PATHS[end]
    try
        f()
    finally
        deleteat!(TEMPORARY_PATHS, findlast(==(place), TEMPORARY_PATHS))
        remove_temporary(place)
    end
end
