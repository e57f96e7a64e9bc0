# Making, listing, copying and removing files and folders.

export pwd, cd, realpath, readdir, walkdir, mkdir, mkpath, touch, chmod, symlink, hardlink,
    readlink, rm, cp, mv

# The system refused a request about a path. `code` is minus its error number.
struct IOError <: Exception
    msg::String
    code::Int32
end
explanation(io, e::IOError) = e.msg

const CROSSES_DEVICES = -18

"`pwd()` is the current folder."
pwd() = folder_current()::String

"`cd([f,] folder = homedir())` changes the current folder: from now on, or while `f()` runs."
cd(folder::AbstractString = homedir()) = (folder_enter(String(folder)); nothing)
function cd(f::Function, folder::AbstractString = homedir())
    earlier = pwd()
    cd(folder)
    try
        f()
    finally
        cd(earlier)
    end
end

"`realpath(path)` is the absolute path of a file that exists, with every link followed."
realpath(path::AbstractString) = path_resolve(String(path))::String

"`readdir(folder = pwd(); join, sort)` lists the names in a folder, or with `join` their paths."
function readdir(folder::AbstractString = pwd(); join = false, sort = true)
    names = filter!(!in((".", "..")), folder_names(String(folder))::Vector{String})
    sort && sort!(names)
    join ? map(name -> joinpath(folder, name), names) : names
end

# A folder is listed only when the walk reaches it, so a loop may take names out of `folders`.
struct FolderWalk
    topdown::Bool
    follow_symlinks::Bool
    onerror::Any
    steps::Vector{Any} # the last comes next: a path, a `Some` entry to give, or one to go into
end
eltype(::Type{FolderWalk}) = Tuple{String,Vector{String},Vector{String}}
IteratorSize(::Type{FolderWalk}) = SizeUnknown()

function iterate(walk::FolderWalk, state = nothing)
    while !isempty(walk.steps)
        step = pop!(walk.steps)
        step isa Some && return (step.value, nothing)
        step isa String ? plan_folder!(walk, step) :
            append!(walk.steps, [joinpath(step[1], name) for name in reverse(step[2])])
    end
    nothing
end

function plan_folder!(walk::FolderWalk, path::String)
    is_folder(name) = (walk.follow_symlinks || !islink(path, name)) && isdir(path, name)
    try
        names = readdir(path)
        entry = (path, filter(is_folder, names), filter(!is_folder, names))
        append!(walk.steps, walk.topdown ? (entry, Some(entry)) : (Some(entry), entry))
    catch e
        e isa IOError ? walk.onerror(e) : rethrow()
    end
end

"""
`walkdir(folder = pwd(); topdown, follow_symlinks, onerror)` iterates over `(path, folders, files)`
for a folder and all those below it.
"""
walkdir(folder = pwd(); topdown = true, follow_symlinks = false, onerror = throw) =
    FolderWalk(topdown, follow_symlinks, onerror, Any[String(folder)])

"`mkdir(path; mode)` makes a folder, which must be new, inside one that exists."
function mkdir(path::AbstractString; mode = 0o777)
    0 <= mode <= 0o777 || throw(ArgumentError("a folder's mode must be from 0 to 0o777"))
    folder_make(String(path), Int(mode))
    path
end

"`mkpath(path; mode)` makes a folder and those above it, where they are missing."
function mkpath(path::AbstractString; mode = 0o777)
    (dirname(path) == path || isdir(path)) && return path
    mkpath(dirname(path); mode)
    try
        mkdir(path; mode)
    catch e
        e isa IOError && isdir(path) || rethrow() # it may end in `/`, or another process made it
    end
    path
end

"`touch(path)` dates a file now, and makes an empty one if there is none."
touch(path::AbstractString) = (path_touch(String(path), Int(0o666), false); path)

"`chmod(path, mode; recursive)` sets the permissions of a file, or of all in a folder but links."
function chmod(path::AbstractString, mode::Integer; recursive = false)
    path_set_mode(String(path), Int(mode))
    for inner in (recursive && isdir(path) ? readdir(path; join = true) : ())
        islink(inner) || chmod(inner, mode; recursive)
    end
    path
end

"`symlink(target, link)` makes a symbolic link."
symlink(target::AbstractString, link::AbstractString; dir_target = false) =
    path_link(String(target), String(link), true)::Nothing
"`hardlink(path, name)` gives a file a second name."
hardlink(path::AbstractString, name::AbstractString) =
    path_link(String(path), String(name), false)::Nothing
"`readlink(link)` is the path that a symbolic link holds."
readlink(link::AbstractString) = link_target(String(link))::String

"""
`rm(path; force, recursive)` removes a file, a link or an empty folder. With `force`, it is no error
if there is none. With `recursive`, it empties the folder first, and follows no link.
"""
function rm(path::AbstractString; force = false, recursive = false)
    force && !ispath(lstat(path)) && return
    # The system follows a link whose name ends in `/`.
    is_folder = isdir(lstat(path)) && !islink(rstrip(path, '/'))
    recursive && is_folder &&
        foreach(inner -> rm(inner; force, recursive), readdir(path; join = true))
    path_remove(String(path), is_folder)::Nothing
end

# Where a name lies, with every link followed but one of that name itself.
function true_place(path)
    folder, name = splitdir(rstrip(path, '/'))
    name in ("", ".", "..") && return realpath(path)
    joinpath(realpath(isempty(folder) ? "." : folder), name)
end
is_inside(path, folder) = startswith(joinpath(path, ""), joinpath(folder, ""))

# All that can be known to fail is checked before `force` removes anything.
function check_destination(source, destination, force)
    is_taken = ispath(lstat(destination))
    is_taken && !force &&
        throw(ArgumentError(string(repr(destination), " exists; pass `force = true` to replace it")))
    ispath(lstat(source)) || realpath(source) # which raises the system's error
    from, to = true_place(source), true_place(destination)
    reached = ispath(source) ? realpath(source) : from
    (samefile(source, destination) || is_inside(to, reached) || is_inside(from, to) ||
     is_inside(reached, to)) &&
        throw(ArgumentError(string(repr(source), " and ", repr(destination),
                                   " are the same, or one holds the other")))
end

"""
`cp(source, destination; force, follow_symlinks)` copies a file or a folder. It replaces what is
there only with `force`.
"""
function cp(source::AbstractString, destination::AbstractString; force = false,
            follow_symlinks = false)
    check_destination(source, destination, force)
    rm(destination; force = true, recursive = true)
    copy_tree(source, destination, follow_symlinks)
    destination
end

function copy_tree(source, destination, follows_links)
    !follows_links && islink(source) && return symlink(readlink(source), destination)
    isdir(source) || return copy_file(source, destination)
    mkdir(destination)
    for name in readdir(source)
        copy_tree(joinpath(source, name), joinpath(destination, name), follows_links)
    end
end

# The copy is never open to more users than the original, even while it is written.
function copy_file(source, destination)
    open(source) do input
        path_touch(String(destination), Int(filemode(input) & 0o777 | 0o200), true)
        open(output -> write(output, input), destination, "w")
        chmod(destination, filemode(destination) & filemode(input) & 0o777)
    end
end

"""
`mv(source, destination; force)` moves a file or a folder. It replaces what is there only with
`force`.
"""
function mv(source::AbstractString, destination::AbstractString; force = false)
    check_destination(source, destination, force)
    # One file takes another's place in a single step.
    (isdir(lstat(source)) || isdir(lstat(destination))) &&
        rm(destination; force = true, recursive = true)
    try
        path_rename(String(source), String(destination))
    catch e
        e isa IOError && e.code == CROSSES_DEVICES || rethrow()
        cp(source, destination; force)
        rm(source; recursive = true)
    end
    destination
end
