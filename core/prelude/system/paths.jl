# Paths as text. Only `abspath`, `relpath` and those about the home folder ask the system anything.

export joinpath, splitdir, dirname, basename, splitext, splitpath, splitdrive, isabspath, isdirpath,
    normpath, abspath, relpath, expanduser, contractuser, homedir

"`isabspath(path)` tells whether a path starts at the root."
isabspath(path::AbstractString) = startswith(path, '/')
"`isdirpath(path)` tells whether a path is written as only a folder's can be, as `a/` is."
isdirpath(path::AbstractString) = basename(path) in ("", ".", "..")

"`joinpath(parts...)` joins paths with `/`. An absolute part drops those before it."
joinpath(parts::AbstractString...) = joinpath(parts)
function joinpath(parts::Union{Tuple,AbstractVector})
    !isempty(parts) && all(part -> part isa AbstractString, parts) ||
        throw(ArgumentError("`joinpath` needs one string or more"))
    foldl(parts; init = "") do path, part
        isabspath(part) ? String(part) : isempty(path) || endswith(path, '/') ? path * part :
            string(path, '/', part)
    end
end

"`splitdir(path)` is `(dirname(path), basename(path))`."
function splitdir(path::AbstractString)
    slash = findlast(==(UInt8('/')), codeunits(path))
    slash === nothing && return ("", String(path))
    folder = rstrip(byte_span(path, 1, slash), '/')
    (isempty(folder) ? "/" : String(folder), String(byte_span(path, slash + 1, sizeof(path))))
end
"`dirname(path)` is what comes before the last `/`."
dirname(path::AbstractString) = splitdir(path)[1]
"`basename(path)` is what comes after the last `/`."
basename(path::AbstractString) = splitdir(path)[2]
"`splitdrive(path)` is `(\"\", path)`, since only Windows has drives."
splitdrive(path::AbstractString) = ("", String(path))

"`splitext(path)` cuts a path before the last dot of its file's name, unless that starts the name."
function splitext(path::AbstractString)
    name = basename(path)
    dot = something(findlast(==(UInt8('.')), codeunits(name)), 1)
    extension = dot == 1 ? "" : name[dot:end]
    (String(chopsuffix(path, extension)), extension)
end

path_names(path) = Vector{String}(split(path, '/'; keepempty = false))

"`splitpath(path)` is a vector of the names in a path, after `\"/\"` if it is absolute."
splitpath(path::AbstractString) =
    isempty(path) ? [""] : isabspath(path) ? pushfirst!(path_names(path), "/") : path_names(path)

"`normpath(parts...)` joins paths, and takes out each `.` and each `..` that it can."
function normpath(start::AbstractString, others::AbstractString...)
    path = joinpath(start, others...)
    names = String[]
    for name in path_names(path)
        if name == ".." && !isempty(names) && names[end] != ".."
            pop!(names)
        elseif name != "." && !(name == ".." && isabspath(path))
            push!(names, name)
        end
    end
    normal = isabspath(path) ? "/" * join(names, '/') : isempty(names) ? "." : join(names, '/')
    isdirpath(path) && !isdirpath(normal) ? normal * "/" : normal
end

"`abspath(parts...)` is `normpath`, starting at the current folder. It follows no link."
function abspath(start::AbstractString, others::AbstractString...)
    path = joinpath(start, others...)
    isabspath(path) ? normpath(path) : normpath(pwd(), path)
end

"`relpath(path, start = \".\")` is the way from the folder `start` to `path`. It follows no link."
function relpath(path::AbstractString, start::AbstractString = ".")
    (isempty(path) || isempty(start)) && throw(ArgumentError("`relpath` takes no empty path"))
    to, from = path_names(abspath(path)), path_names(abspath(start))
    while !isempty(to) && !isempty(from) && to[1] == from[1]
        popfirst!(to)
        popfirst!(from)
    end
    isempty(to) && isempty(from) ? "." : join([fill("..", length(from)); to], '/')
end

"`homedir()` is the user's home folder."
homedir() = get(() -> user_account()[2]::String, ENV, "HOME")

"`expanduser(path)` writes the home folder for a leading `~`."
function expanduser(path::AbstractString)
    startswith(path, '~') || return path
    path == "~" || startswith(path, "~/") ||
        throw(ArgumentError("another user's home, as in ~name, cannot be expanded"))
    homedir() * path[2:end]
end

"`contractuser(path)` writes `~` for a leading home folder."
contractuser(path::AbstractString) =
    path == homedir() ? "~" : startswith(path, homedir()) ? "~/" * relpath(path, homedir()) : path
