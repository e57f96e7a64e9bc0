# Strings that are put together only when they are read.

export LazyString, @lazy_str

"`LazyString(parts...)` is `string(parts...)`, but prints the parts only when it is first read."
mutable struct LazyString <: AbstractString
    parts::Tuple
    str::Union{String,Nothing}
    LazyString(parts...) = new(parts, nothing)
end
plain_text(s::LazyString) = s.str === nothing ? (s.str = string(s.parts...)) : s.str::String
ncodeunits(s::LazyString) = ncodeunits(plain_text(s))
codeunit(s::LazyString, i::Integer...) = codeunit(plain_text(s), i...)
iterate(s::LazyString, i::Int...) = iterate(plain_text(s), i...)

"`lazy\"a \$x\"` is `LazyString(\"a \", x)`."
macro lazy_str(text)
    parts, start = [], 1
    while (dollar = string_find(text, "\$", start)::Int) != 0
        push!(parts, string_slice(text, start, dollar - 1))
        code, start = parseatom(text, dollar + 1)
        push!(parts, esc(code))
    end
    :(LazyString($(parts...), $(string_slice(text, start, sizeof(text)))))
end
