# The function forms of the introspection commands, whose work is done in introspect/.

export which, code_lowered, code_typed, code_warntype, code_loop, code_llvm, code_native,
    less, edit, explain

# `arguments` are `[io,] f[, types]`, and the types are a tuple, a vector or a tuple type.
function command_on(name::Symbol, options, arguments::Tuple, io = stdout)
    nfields(arguments) > 0 && arguments[1] isa IO && return command_on(name, options, tuple_slice(arguments, 2, nfields(arguments)), arguments[1])
    types = nfields(arguments) == 2 ? arguments[2] : ()
    types isa DataType && types <: Tuple && (types = type_parameters(types))
    1 <= nfields(arguments) <= 2 && types isa Union{Tuple,Vector} ||
        throw(ArgumentError(string("`", name, "` takes a function and a tuple of types, as in ", name, "(sin, (Float64,))")))
    run_command_on(name, values(options), io, arguments[1], types...)
end

# Whether a destination names one element twice.
repeats_elements(A) = false
repeats_elements(V::SubArray) =
    any(index -> index isa AbstractArray && !(eltype(index) <: Bool) && !allunique(index), V.indices)

"`which([io,] f, types)` is `@which` for a call of `f` on arguments of those types."
which(arguments...; options...) = command_on(:which, options, arguments)

"`code_lowered([io,] f, types)` is `@code_lowered` for a call of `f` on arguments of those types."
code_lowered(arguments...; options...) = command_on(:code_lowered, options, arguments)

"`code_typed([io,] f, types)` is `@code_typed` for a call of `f` on arguments of those types."
code_typed(arguments...; options...) = command_on(:code_typed, options, arguments)

"`code_warntype([io,] f, types)` is `@code_warntype` for a call of `f` on arguments of those types."
code_warntype(arguments...; options...) = command_on(:code_warntype, options, arguments)

"`code_loop([io,] f, types)` is `@code_loop` for a call of `f` on arguments of those types."
code_loop(arguments...; options...) = command_on(:code_loop, options, arguments)

"`code_llvm([io,] f, types)` is `@code_llvm` for a call of `f` on arguments of those types."
code_llvm(arguments...; options...) = command_on(:code_llvm, options, arguments)

"`code_native([io,] f, types)` is `@code_native` for a call of `f` on arguments of those types."
code_native(arguments...; options...) = command_on(:code_native, options, arguments)

export code_c, code_mlir, code_opencl, code_ptx, CUDA, OpenCL

"`code_c([io,] f, types)` is `@code_c` for a call of `f` on arguments of those types."
code_c(arguments...; options...) = command_on(:code_c, options, arguments)

"`code_mlir([io,] f, types)` is `@code_mlir` for a call of `f` on arguments of those types."
code_mlir(arguments...; options...) = command_on(:code_mlir, options, arguments)

"`code_opencl([io,] f, types)` is `@code_opencl` for a call of `f` on arguments of those types."
code_opencl(arguments...; options...) = command_on(:code_opencl, options, arguments)

"`code_ptx([io,] f, types)` is `@code_ptx` for a call of `f` on arguments of those types."
code_ptx(arguments...; options...) = command_on(:code_ptx, options, arguments)

opencl_code_llvm(arguments...; options...) = code_llvm(arguments...; options..., target = :opencl)
cuda_code_llvm(arguments...; options...) = code_llvm(arguments...; options..., target = :cuda)

"`OpenCL.code_llvm([io,] f, types)` is `code_llvm` with `target=:opencl`."
const OpenCL = module_of(:OpenCL, (code_llvm = opencl_code_llvm,))

"`CUDA.code_llvm([io,] f, types)` is `code_llvm` with `target=:cuda`, and `CUDA.code_ptx` is `code_ptx`."
const CUDA = module_of(:CUDA, (code_llvm = cuda_code_llvm, code_ptx = code_ptx))

"`less([io,] f, types)` is `@less` for a call of `f` on arguments of those types."
less(arguments...; options...) = command_on(:less, options, arguments)

"`edit([io,] f, types)` is `@edit` for a call of `f` on arguments of those types."
edit(arguments...; options...) = command_on(:edit, options, arguments)

"""
`explain(f, types)` is the JSON object of `@explain` as a named tuple, for tests:
`@test isempty(explain(f, (Vector{Float64},)).findings)`. `explain(io, f, types)` prints instead.
"""
explain(arguments...; options...) = command_on(:explain, options, arguments, nothing)
