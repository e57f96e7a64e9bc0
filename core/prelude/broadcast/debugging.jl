# Looking at values from inside a loop.

export print_value, print_when

"`print_value(x, notes...)` prints `x` and the notes, after the element's index inside a dot, and returns `x`."
function print_value(x, notes...)
    call_opaquely(print_labelled, x, notes)
    x
end

"`print_when(condition, x, notes...)` is `print_value(x, notes...)` where `condition` holds, and just `x` elsewhere."
print_when(condition, x, notes...) = condition ? print_value(x, notes...) : x

function print_labelled(x, notes)
    print(element_label()::String, x)
    foreach(note -> print(" ", note), notes)
    println()
end

# The error of `@find_nan`, for the call that made `value`.
function first_bad_number(value, f, arguments...)
    f === kwcall && return first_bad_number(value, tail(arguments)...)
    DomainError(value, string(brief_text(f), "(", join(tuple_map(input_text, arguments), ", "), ") made it from inputs that hold none"))
end

# A reduction is handed its broadcast before that has run.
input_text(x) = x isa Broadcasted ? "…" : brief_text(x)
