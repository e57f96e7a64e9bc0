# Loading packages and their extensions, for core/lower/define/packages.c.

export pathof, pkgdir, pkgversion, precompile, include_dependency, ccall
export @setup_workload, @compile_workload, @recompile_invalidations

struct LoadedPackage
    path::String
    project::Dict{String,Any}
end

const LOADED_PACKAGES = Dict{Symbol,LoadedPackage}()
# The name of each extension that waits, with its file and the packages that it waits for.
const WAITING_EXTENSIONS = Tuple{Symbol,String,Vector{Symbol}}[]

moduleroot(m::Module) = m === Base || parentmodule(m) === m ? m : moduleroot(parentmodule(m))
loaded_package(m::Module) =
    used_package(nameof(m)) === m ? get(LOADED_PACKAGES, nameof(m), nothing) : nothing

function dependency_uuid(importer::Module, name::String)
    package = loaded_package(moduleroot(importer))
    package === nothing && return nothing
    first_found(kind -> get(section(package.project, kind), name, nothing), ("deps", "weakdeps"))
end

function evaluate_package(name::Symbol, path::String, project::Dict{String,Any})
    LOADED_PACKAGES[name] = LoadedPackage(path, project)
    evaluate_file(package_holder(), path)
    package = used_package(name)
    package === nothing ? error(path, " defines no module ", name) : package
end

# The module, or nothing if no environment has the package.
function load_package(name::Symbol, importer::Module)
    path = locate_source(String(name), dependency_uuid(importer, String(name)))
    path === nothing && return nothing
    file = basename(dirname(path)) == "src" ? project_in(dirname(dirname(path))) : nothing
    project = file === nothing ? Dict{String,Any}() : read_toml(file)
    package = evaluate_package(name, path, project)
    for (extension, triggers) in section(project, "extensions")
        needed = Symbol[name, (Symbol(trigger) for trigger in vcat(triggers))...]
        push!(WAITING_EXTENSIONS, (Symbol(extension), dirname(file), needed))
    end
    package
end

# A process has one package of each name, which must be the one that the importer means.
function check_same_package(name::Symbol, importer::Module)
    haskey(LOADED_PACKAGES, name) && used_package(name) !== nothing && moduleroot(importer) !== used_package(name) ||
        return
    loaded, meant = LOADED_PACKAGES[name].path, locate_source(String(name), dependency_uuid(importer, String(name)))
    meant === nothing || samefile(meant, loaded) ||
        refuse(string("a second package named ", name, ", from ", meant, " beside that from ", loaded, ","))
end

# Julia starts with these two loaded.
is_used(name::Symbol) = name in (:LinearAlgebra, :Random) || used_package(name) !== nothing

function next_extension()
    due = findfirst(waiting -> all(is_used, waiting[3]), WAITING_EXTENSIONS)
    due === nothing ? nothing : popat!(WAITING_EXTENSIONS, due)
end

function load_extension(name::Symbol, folder::String)
    file = string(name, ".jl")
    path = something(first_file((joinpath(folder, "ext", String(name), file),)), joinpath(folder, "ext", file))
    evaluate_package(name, path, read_toml(project_in(folder)))
end

"`Base.get_extension(package, name)` is the module of that extension, or `nothing` until it has loaded."
get_extension(package::Module, name::Symbol) = used_package(name)

"`pathof(m)` is the file that defines the package `m`, or `nothing` for any other module."
pathof(m::Module) = (package = loaded_package(m); package === nothing ? nothing : package.path)

"`pkgdir(m, parts...)` is a path in the folder of the package that holds the module `m`, or `nothing`."
function pkgdir(m::Module, parts::AbstractString...)
    path = pathof(moduleroot(m))
    path === nothing ? nothing : joinpath(dirname(dirname(path)), parts...)
end

"`pkgversion(m)` is the version of the package that holds the module `m`, or `nothing`."
function pkgversion(m::Module)
    package = loaded_package(moduleroot(m))
    package === nothing || !haskey(package.project, "version") ? nothing :
        VersionNumber(package.project["version"])
end

# dotlens keeps no cache of packages, so it does what Julia does when it is not making one.

"`precompile(f, types)` tells whether `f` has a method for those types. It compiles nothing ahead."
precompile(f, types::Tuple) = hasmethod(f, types)
precompile(signature::Type{<:Tuple}) = has_method(signature)::Bool
"`include_dependency(path)` names a file on which Julia's cache of a package depends."
include_dependency(path::AbstractString; track_content::Bool = true) = nothing
generating_output(incremental = nothing) = false
"`ccall(:jl_generating_output, Cint, ())` is 0. No other function of C can be called."
ccall(name, args...) = name === :jl_generating_output ? Cint(0) : refuse("`ccall`")

"The package of `@compile_workload`, whose workloads never run."
const PrecompileTools = package_module(:PrecompileTools)

"`@setup_workload code` runs the code only while Julia caches a package, and so never here."
macro setup_workload(code) end
"`@compile_workload code` runs the code only while Julia caches a package, and so never here."
macro compile_workload(code) end
"`@recompile_invalidations code` runs the code."
macro recompile_invalidations(code)
    :(Core.eval($__module__, $(QuoteNode(code))))
end
