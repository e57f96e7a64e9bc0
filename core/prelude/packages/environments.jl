# Where the source of a package lies: the load path, projects, manifests and depots. Nothing here
# writes a file.

export LOAD_PATH, DEPOT_PATH

const RELEASE = string("v", VERSION.major, ".", VERSION.minor)

# An empty entry of the variable stands for `defaults`.
function path_list(variable::String, defaults::Vector{String})
    haskey(ENV, variable) || return defaults
    entries = isempty(ENV[variable]) ? String[] : split(ENV[variable], ':')
    unique!(String[path for entry in entries for path in (isempty(entry) ? defaults : [expanduser(entry)])])
end

"The environments in which `using` looks for a package, in order. `JULIA_LOAD_PATH` sets it."
const LOAD_PATH = path_list("JULIA_LOAD_PATH", ["@", "@v#.#", "@stdlib"])
"The folders that hold installed packages and named environments. `JULIA_DEPOT_PATH` sets it."
const DEPOT_PATH = path_list("JULIA_DEPOT_PATH", [joinpath(homedir(), ".julia")])

const TOML_FILES = Dict{String,Dict{String,Any}}()

# Scalars other than strings are `nothing`, since no package is found by one.
function read_toml(path::String)
    get!(TOML_FILES, path) do
        events = toml_events(file_read(path)::String)::Vector{Any}
        events[1] === :error && error(path, ":", events[2])
        toml_value(reverse!(events))
    end
end

function toml_value(events::Vector{Any})
    event = pop!(events)
    event isa String && return event
    event === :other && return nothing
    items = event === :table ? Dict{String,Any}() : Any[]
    while events[end] !== :end
        item = toml_value(events)
        event === :table ? setindex!(items, toml_value(events), item) : push!(items, item)
    end
    pop!(events)
    items
end

section(table, name::String) = get(() -> Dict{String,Any}(), table, name)

function first_found(find, candidates)
    for candidate in candidates
        found = find(candidate)
        found === nothing || return found
    end
end
first_file(paths) = first_found(path -> isfile(path) ? abspath(path) : nothing, paths)

project_in(folder) = first_file(joinpath(folder, name) for name in ("JuliaProject.toml", "Project.toml"))

# As in Julia, the search ends at the home folder.
function project_above(folder::String)
    found = project_in(folder)
    found !== nothing || folder in (homedir(), dirname(folder)) ? found : project_above(dirname(folder))
end

"`Base.active_project()` is the Project.toml that `--project` or `JULIA_PROJECT` names, or the default one."
active_project() = first_found(project_file, LOAD_PATH)
project_file(entry) = (place = environment_of(entry); place !== nothing && isfile(place) ? place : nothing)

# The project file or the folder of packages that an entry of the load path means, or nothing.
function environment_of(entry::String)
    if entry == "@"
        chosen = something(project_option(), get(ENV, "JULIA_PROJECT", ""))
        (isempty(chosen) || chosen == "@") && return nothing
        chosen == "@." && return project_above(starting_folder())
        return environment_of(startswith(chosen, "@") ? chosen : abspath(starting_folder(), expanduser(chosen)))
    end
    entry == "@." && return project_above(pwd())
    entry == "@script" && return project_above(dirname(abspath(PROGRAM_FILE)))
    if startswith(entry, "@")
        name = replace(entry[2:end], "v#.#" => RELEASE)
        return first_found(depot -> project_in(joinpath(depot, "environments", name)), DEPOT_PATH)
    end
    isdir(entry) ? something(project_in(entry), abspath(entry)) : first_file((entry,))
end

environments() = filter!(!isnothing, Any[environment_of(entry) for entry in LOAD_PATH])

# A member of a workspace shares the manifest of the project above it.
function manifest_of(project::String)
    folder = dirname(project)
    outer = project_above(dirname(folder))
    members = outer in (nothing, project) ? () : get(section(read_toml(outer), "workspace"), "projects", ())
    any(member -> samefile(joinpath(dirname(outer), member), folder), members) && return manifest_of(outer)
    named = get(read_toml(project), "manifest", nothing)
    named === nothing || return first_file((joinpath(folder, named),))
    first_file(joinpath(folder, string(prefix, "Manifest", suffix, ".toml"))
               for suffix in ("-" * RELEASE, "") for prefix in ("Julia", ""))
end

const SLUG_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

# The name of the folder in which a depot keeps one version of a package.
function version_slug(uuid::String, tree_hash::String)
    bytes = vcat(reverse(hex2bytes(replace(uuid, "-" => ""))), hex2bytes(tree_hash))
    checksum = foldl((crc, byte) -> checksum_step(crc, Int(byte)), bytes; init = 0)
    join(SLUG_DIGITS[digit+1] for digit in digits(checksum; base = 62, pad = 5)[1:5])
end

function installed_folder(name::String, entry, manifest::String)
    haskey(entry, "path") && return normpath(joinpath(dirname(manifest), entry["path"]))
    haskey(entry, "git-tree-sha1") || return nothing # one of Julia's standard libraries
    place = joinpath("packages", name, version_slug(entry["uuid"], entry["git-tree-sha1"]))
    folder = first_found(depot -> isdir(depot, place) ? abspath(depot, place) : nothing, DEPOT_PATH)
    folder === nothing ? error(manifest, " lists it, but no depot has ", place,
                               ". Run `Pkg.instantiate()` in Julia") : folder
end

function entry_file(name::String, folder::String)
    isfile(folder) && return folder
    project = project_in(folder)
    own = project === nothing ? nothing : get(read_toml(project), "entryfile", nothing)
    normpath(joinpath(folder, something(own, joinpath("src", name * ".jl"))))
end

# With no `uuid`, the project itself must name the package.
function source_in_project(project::String, name::String, uuid)
    table = read_toml(project)
    get(table, "name", nothing) == name && return entry_file(name, dirname(project))
    uuid = something(uuid, get(section(table, "deps"), name, ""))
    manifest = isempty(uuid) ? nothing : manifest_of(project)
    manifest === nothing && return nothing
    listed = read_toml(manifest)
    for entry in get(haskey(listed, "manifest_format") ? section(listed, "deps") : listed, name, ())
        folder = get(entry, "uuid", "") == uuid ? installed_folder(name, entry, manifest) : nothing
        folder === nothing || return entry_file(name, folder)
    end
end

source_in_folder(folder::String, name::String) =
    first_file(joinpath(folder, parts...) for parts in
               ((name, "src", name * ".jl"), (name * ".jl", "src", name * ".jl"), (name * ".jl",)))

# The file that defines the package, or nothing. A package that needs it gives its `uuid`.
locate_source(name::String, uuid) = first_found(environments()) do place
    isdir(place) ? source_in_folder(place, name) : source_in_project(place, name, uuid)
end
