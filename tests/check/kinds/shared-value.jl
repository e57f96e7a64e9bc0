jitter!(x, s) = x .+= sqrt(s) * randn()  # note
reset!(x) = x .= rand()  # note
dice(n) = fill(rand(1:6), n)  # note
rows(n) = fill(zeros(3), n)  # note
lists(n) = fill(Int[], n)  # note
copies(v, n) = fill(v, n)  # note
repeated(n) = repeat([zeros(3)], n)  # note
boxed!(lists) = lists .= Ref([1.0])  # note

each!(x, s) = x .+= s .* randn.()
under_dot!(x) = @. x += randn()
many!(x) = x .+= randn(length(x))
numbers(v, n) = fill(v[1], n)
separate(n) = [zeros(3) for _ in 1:n]

copies(ones(2), 3); numbers(ones(2), 3); many!(ones(2))
dropout(x) = x .* (rand() > 0.5)  # note
