# What a notebook is given to display: a value's *forms*, which are a MIME type, the value's bytes in
# that type, and so on.

const RICH_TYPES = ("text/html", "text/markdown", "text/latex", "image/svg+xml", "image/png", "image/jpeg")

function notebook_forms(x)
    forms = Any["text/plain", displayed_text(x)]
    for name in RICH_TYPES
        showable(name, x) && push!(forms, name, displayed_text(x, MIME(name)))
    end
    (forms...,)
end

display_in_notebook(x) = notebook_display(notebook_forms(x))
function display_in_notebook(name::String, x)
    name == "text/plain" && return notebook_display((name, displayed_text(x)))
    notebook_display(("text/plain", x isa AbstractString ? String(x) : summary(x), name, bytes_in(name, x)))
end

# As in Julia, text and bytes are taken to be of that type already.
bytes_in(name::String, x) = displayed_text(x, MIME(name))
bytes_in(::String, text::AbstractString) = String(text)
bytes_in(::String, bytes::Vector{UInt8}) = String(copy(bytes))

# In a frame, the page's styles and ids are its own, and the sandbox keeps its script from the
# notebook. It cannot tell the notebook its height from there, so the reader has a corner to drag.
# The paragraph comes into view only where Jupyter has taken the frame out.
function display_page(page::String, title::String)
    frame = string("<div style=\"height: 640px; padding-bottom: 12px; resize: vertical; overflow: hidden\">",
                   "<iframe sandbox=\"allow-scripts\" style=\"width: 100%; height: 100%; border: 0\" title=\"",
                   as_attribute(title), "\" srcdoc=\"", as_attribute(page), "\"></iframe>",
                   "<p style=\"margin-top: 16px\">To see this report, run the cell or trust the notebook.</p></div>")
    notebook_display(("text/plain", title, "text/html", frame))
end

as_attribute(text::String) = replace(text, '&' => "&amp;", '"' => "&quot;", '<' => "&lt;", '>' => "&gt;")
