# Dictionaries and sets as text.

function show(io::IO, d::AbstractDict{K,V}) where {K,V}
    is_named = known_type(io) === typeof(d) || is_implied(K) && is_implied(V) && !isempty(d)
    print(io, d isa Pairs && !isempty(d) ? "Base.Pairs" :
          is_named ? type_name(typeof(d)) : typeof(d), "(")
    entries = collect(d)
    show_guarded(with_setting(io, :typeinfo, eltype(d)), d) do inner
        show_joined(i -> show(inner, entries[i]), inner, length(entries), ", ", 10, "  …  ")
    end
    print(io, ")")
end
function show(io::IO, s::Set)
    isempty(s) ? print(io, known_type(io) === typeof(s) ? "Set" : typeof(s), "()") :
        (print(io, "Set("); show(io, collect(s)); print(io, ")"))
end
show(io::IO, side::Union{KeySet,ValueIterator}) = show(io, collect(side))

summary(io::IO, d::AbstractDict) =
    print(io, typeof(d), " with ", length(d), length(d) == 1 ? " entry" : " entries")
function summary(io::IO, d::Pairs)
    d.data isa NamedTuple && return print(io, "pairs(::NamedTuple) with ", length(d),
                                          length(d) == 1 ? " entry" : " entries")
    style = d.data isa Tuple || typeof(keys(d)) === typeof(keys(d.data)) ? "" :
        d.itr isa LinearIndices ? "IndexLinear(), " : "IndexCartesian(), "
    print(io, "pairs(", style, "::", typeof(d.data), ")(...)")
end
summary(io::IO, s::AbstractSet) = print(io, typeof(s), " with ", counted(length(s), "element"))
summary(io::IO, side::Union{KeySet,ValueIterator}) =
    print(io, type_name(typeof(side)), " for a ", summary(side.dict))

# The items that fit on the screen under a heading, and whether some were left out.
function visible_items(io, items)
    room = is_limited(io) ? max(displaysize(io)[1] - 4, 2) : typemax(Int)
    length(items) <= room ? (collect(items), false) : (first(items, room - 1), true)
end

function item_text(io, x, T)
    context = with_setting(io, :typeinfo, T)
    text_written(show, haskey(io, :compact) ? context : with_setting(context, :compact, true), x)
end

function write_line_to_fit(io, line)
    width = is_limited(io) ? displaysize(io)[2] : typemax(Int)
    print(io, "\n", textwidth(line) > width ? first(line, width - 1) * "…" : line)
end

function show(io::IO, ::PlainText, d::AbstractDict{K,V}) where {K,V}
    isempty(d) && return show(io, d)
    print(io, summary(d), ":")
    entries, is_cut = visible_items(io, d)
    context = with_setting(io, :shown, d)
    names = [item_text(context, entry.first, K) for entry in entries]
    width = maximum(textwidth, names)
    for (name, entry) in zip(names, entries)
        write_line_to_fit(io, string("  ", rpad(name, width), " => ",
                                     item_text(context, entry.second, V)))
    end
    is_cut && print(io, "\n  ", rpad("⋮", width), " => ⋮")
    nothing
end

function show(io::IO, ::PlainText, items::Union{AbstractSet,ValueIterator})
    isempty(items) && return show(io, items)
    print(io, summary(items),
          items isa KeySet ? ". Keys:" : items isa ValueIterator ? ". Values:" : ":")
    shown, is_cut = visible_items(io, items)
    foreach(x -> write_line_to_fit(io, "  " * text_written(show, io, x)), shown)
    is_cut && print(io, "\n  ⋮")
    nothing
end
