# Text in colours and styles, as ANSI's escape sequences.

export printstyled

const COLOUR_NAMES = (:black, :red, :green, :yellow, :blue, :magenta, :cyan, :white)
# The codes that turn each on and off.
const TEXT_STYLES = (bold = (1, 22), italic = (3, 23), underline = (4, 24), blink = (5, 25),
                     reverse = (7, 27), hidden = (8, 28))

function colour_codes(colour::Symbol)
    haskey(TEXT_STYLES, colour) && return TEXT_STYLES[colour]
    colour === :normal && return (0, nothing)
    number = findfirst(==(Symbol(chopprefix(String(colour), "light_"))), COLOUR_NAMES)
    (number === nothing ? 39 : number + (colour in COLOUR_NAMES ? 29 : 89), 39)
end
colour_codes(number::Int) = (0 <= number <= 255 ? string("38;5;", number) : 39, 39)

escape_sequences(codes) = join(string("\e[", code, "m") for code in codes if code !== nothing)

"""
`printstyled([io,] values...; color, bold, italic, underline, blink, reverse, hidden)` is `print`,
in a style where the stream is a terminal or has the setting `:color`. A colour is a name such as
`:red` or `:light_blue`, or a number to 255.
"""
function printstyled(io::IO, values...; color::Union{Symbol,Int} = :normal, bold = false,
                     italic = false, underline = false, blink = false, reverse = false,
                     hidden = false)
    stream = bare_stream(io)
    setting(io, :color, stream isa StandardStream && stream_has_colour(stream.descriptor)) ||
        return print(io, values...)
    chosen = (bold, italic, underline, blink, reverse, hidden)
    codes = Any[style for (style, is_on) in zip(TEXT_STYLES, chosen) if is_on]
    pushfirst!(codes, colour_codes(color))
    on, off = escape_sequences(first.(codes)), escape_sequences(reverse!(last.(codes)))
    lines = eachsplit(text_written(print, io, values...), '\n')
    join(io, (isempty(line) ? "" : on * line * off for line in lines), '\n')
end
printstyled(values...; style...) = printstyled(stdout, values...; style...)
