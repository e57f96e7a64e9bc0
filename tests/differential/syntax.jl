# Run by both Julia and dotlens: for each top-level statement of the files named in ARGS[1], prints
# its place, its tree without line numbers, and how it is shown, on one line.

is_line(x) = x isa LineNumberNode
is_head(x, head) = x isa Expr && x.head === head

function write_tree(io, x)
    if x isa Expr
        print(io, "(", x.head)
        for argument in x.args
            print(io, " ")
            write_tree(io, argument)
        end
        print(io, ")")
    elseif x isa QuoteNode
        print(io, "<quoted ")
        write_tree(io, x.value)
        print(io, ">")
    elseif x isa GlobalRef
        print(io, "<global ", x.name, ">")
    elseif x isa Union{Symbol,String,Char} # unescaped, so that no table of Unicode decides
        mark = x isa Symbol ? "" : x isa Char ? "'" : "\""
        print(io, mark, replace(string(x), "\\" => "\\\\", "\n" => "\\n", "\t" => "\\t"), mark)
    else
        print(io, is_line(x) ? "<line>" : repr(x))
    end
end

# A module's statements count one by one.
function write_statements(statements)
    line = 0
    for x in statements
        is_line(x) && (line = x.line; continue)
        if is_head(x, :error) || is_head(x, :incomplete)
            return println("ERROR\t", line, "\t", repr(sprint(showerror, x.args[1])))
        end
        documented = is_head(x, :macrocall) && x.args[1] isa GlobalRef ? x.args[end] : x
        if is_head(documented, :module)
            body = pop!(documented.args)
            write_statements(body.args)
            push!(documented.args, Expr(:block))
        end
        print("CODE\t", line, "\t")
        write_tree(stdout, x)
        println("\t", repr(repr(x)))
    end
end

for path in readlines(ARGS[1])
    println("FILE\t", path)
    write_statements(Meta.parseall(read(path, String); filename = "file").args)
end
