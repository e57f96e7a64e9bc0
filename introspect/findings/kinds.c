#include "introspect/findings/kinds.h"

#include "core/support/memory.h"

#include <string.h>

const Kind kinds[] = {
    {"rebinds-argument", "`=` gives an argument's name a new array, so the caller's is not written",
     "decay!(du, u) = (du = -0.5 .* u; nothing)   # before\n"
     "decay!(du, u) = (du .= -0.5 .* u; nothing)  # after"},
    {"surplus-dot", "`@.` dots a reduction or a constructor, which then sees one element at a time",
     "@. x / maximum(x)   # before\n"
     "@. x / $maximum(x)  # after"},
    {"raises", "it must fail: sizes that cannot match, no method, or a field of an array",
     "x + 1   # before\n"
     "x .+ 1  # after"},
    {"outer-product", "a row meets a column, so the result has an element for every pair",
     "mean((row .- y) .^ 2)       # before\n"
     "mean((vec(row) .- y) .^ 2)  # after"},
    {"order-dependent", "the result depends on the order in which the elements are computed",
     "W ./= sum.(eachrow(W))  # before\n"
     "W ./= sum(W; dims = 2)  # after"},
    {"shared-value", "one random number or one array stands for every element",
     "x .+ s .* randn()   # before\n"
     "x .+ s .* randn.()  # after"},
    {"unused-overload", "a broadcasting method of yours nearly matches, and is never called",
     "Base.BroadcastStyle(::Type{Field}) = FieldStyle()    # before\n"
     "Base.BroadcastStyle(::Type{<:Field}) = FieldStyle()  # after"},
    {"fusion-break", "an operator without a dot splits a loop, and makes a temporary array",
     "y .= a .* x + b   # before\n"
     "y .= a .* x .+ b  # after"},
    {"slice-copy", "indexing copies where a view would do",
     "y .= x[2:end] .* 2         # before\n"
     "y .= @view(x[2:end]) .* 2  # after"},
    {"temporary", "an array is made only to be read once, or copied",
     "k .= A * u     # before\n"
     "mul!(k, A, u)  # after"},
    {"alias-copy", "an operand overlaps the destination, so Julia copies it first",
     "@views x[2:end] .= x[1:end-1]        # before\n"
     "copyto!(x, 2, x, 1, length(x) - 1)   # after"},
    {"densifies", "a dot fills in the zeros of a sparse or structured array",
     "S .+= 1            # before\n"
     "nonzeros(S) .+= 1  # after"},
    {"memory-order", "the inner loop strides across a column-major array",
     "for i in 1:m, j in 1:n; A[i, j] *= 2; end  # before\n"
     "for j in 1:n, i in 1:m; A[i, j] *= 2; end  # after"},
    {"repeated-work", "Julia computes the same value again for each element",
     "X ./ sqrt.(row)            # before\n"
     "X ./ identity(sqrt.(row))  # after"},
    {"not-vectorized", "Julia's loop runs one element at a time, where a rewrite would not",
     "x .^ 4         # before\n"
     "(x .^ 2) .^ 2  # after"},
    {"unstable", "a global, a field or a captured variable hides a type from the compiler",
     "rate = 0.1; decay(x) = rate * x        # before\n"
     "const rate = 0.1; decay(x) = rate * x  # after"},
    {"unspecialized", "Julia does not specialise on a function, type or varargs that is passed on",
     "apply!(x, f) = x .= f.(x)               # before\n"
     "apply!(x, f::F) where {F} = x .= f.(x)  # after"},
    {"widening", "a Float64 turns Float32 work into Float64",
     "x32 .* 0.5    # before\n"
     "x32 .* 0.5f0  # after"},
    {"device", "the device that `target=` names cannot run it, or would run it in Float64",
     "let T = Float32; (v -> T(v)).(x) end  # before\n"
     "(v -> Float32(v)).(x)                 # after"},
    {"overload", "a `broadcasted`, `copy` or `copyto!` method takes over",
     "(1:10) .+ 1  # gives a range, with no loop"},
    {"julia-differs", "dotlens runs it in a way that Julia does not",
     "sum(x .* y)  # dotlens makes no array, and Julia does"},
};
const size_t kind_count = COUNT(kinds);

const Kind *kind_named(const char *name) {
    for (size_t i = 0; i < kind_count; i++)
        if (strcmp(kinds[i].name, name) == 0) return &kinds[i];
    return NULL;
}
