# A table of numbers is a Matrix{Float64}, though its type is not known before it is read.
using DelimitedFiles
function doubled(path)
    table = readdlm(path)
    for j in axes(table, 2), i in axes(table, 1)
        table[i, j] = 2 * table[i, j]
    end
    table .+ 1
end
doubled("table.txt")
