# An order of elimination that fills few places in: nested dissection (George and Liu, 1978).
#
# The rows and columns are the vertices of a graph. A level of a breadth-first search cuts it in two,
# and comes last in the order. Each half is then cut in the same way.

# A part that is no wider on average fills in less when it is taken a level at a time.
const WIDEST_UNCUT_LEVEL = 3

# The vertices that the latest search has found, level by level.
struct LevelSearch
    graph::SparseMatrixCSC{Nothing,Int}
    is_ordered::Vector{Bool} # and so no longer in the graph
    levels::Vector{Int} # for each vertex, from 1; 0 if it has not been found
    found::Pile{Int}
end

function search_from!(search::LevelSearch, root::Int)
    (; graph, is_ordered, levels, found) = search
    for vertex in found
        levels[vertex] = 0
    end
    push!(empty!(found), root)
    levels[root], visited = 1, 0
    while visited < length(found)
        vertex = found[visited+=1]
        for p in nzrange(graph, vertex)
            neighbour = graph.rowval[p]
            (is_ordered[neighbour] || levels[neighbour] != 0) && continue
            levels[neighbour] = levels[vertex] + 1
            push!(found, neighbour)
        end
    end
end

# The vertices that cut the component of `vertex`, or all of it if no cut helps. A search from its
# far end has the most levels, and so the narrowest.
function separator!(search::LevelSearch, vertex::Int)
    (; graph, levels, found) = search
    search_from!(search, vertex)
    search_from!(search, found[end])
    depth = levels[found[end]]
    (depth < 3 || length(found) <= WIDEST_UNCUT_LEVEL * depth) && return found.room[1:length(found)]
    middle = clamp(levels[found[cld(length(found), 2)]], 2, depth - 1)
    leads_on(v) = any(p -> levels[graph.rowval[p]] == middle + 1, nzrange(graph, v))
    filter(v -> levels[v] == middle && leads_on(v), found.room[1:length(found)])
end

function dissection_order(A::SparseMatrixCSC)
    graph = merged_places(as_places(A), as_places(permutedims(A)))
    search = LevelSearch(graph, zeros(Bool, A.n), zeros(Int, A.n), Pile{Int}())
    backwards = Pile{Int}()
    for vertex in A.n:-1:1
        while !search.is_ordered[vertex]
            for cut in separator!(search, vertex)
                search.is_ordered[cut] = true
                push!(backwards, cut)
            end
        end
    end
    reverse!(finished(backwards))
end
