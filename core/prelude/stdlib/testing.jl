# `@test`, `@test_throws`, `@testset` and `@inferred`.

# What a tested expression came to, when it is not simply its value.
struct Threw
    exception
    Threw(exception) = exception isa InterruptException ? throw(exception) : new(exception)
end

struct Compared
    value
    operator::Symbol
    left
    right
end

compared(f, operator, left, right; options...) =
    Compared(f(left, right; options...), operator, left, right)

# `kind` is a position in TEST_COLUMNS.
struct TestResult
    kind::Int
    text::String
end

const TEST_COLUMNS = ("Pass", "Fail", "Error", "Broken")
const TEST_PASSED = 1
const TEST_FAILED = 2
const TEST_ERRED = 3
const TEST_BROKEN = 4

show(io::IO, result::TestResult) = print(io, result.text)

struct FallbackTestSetException <: Exception
    msg::String
end

struct TestSetException <: Exception
    pass::Int
    fail::Int
    error::Int
    broken::Int
end

showerror(io::IO, e::FallbackTestSetException) = print(io, e.msg)
showerror(io::IO, e::TestSetException) =
    print(io, "Some tests did not pass: ", e.pass, " passed, ", e.fail, " failed, ", e.error,
          " errored, ", e.broken, " broken.")

mutable struct DefaultTestSet
    description::String
    is_verbose::Bool
    counts::Vector{Int} # with those of the sets inside it
    inner::Vector{Any}
    start::Int
    seconds::Float64
end

show(io::IO, set::DefaultTestSet) = print(io, "Test.DefaultTestSet(", repr(set.description), ")")

const OPEN_TEST_SETS = DefaultTestSet[]

function record_test(kind, lines...)
    result = TestResult(kind, join(lines, "\n"))
    for set in OPEN_TEST_SETS
        set.counts[kind] += 1
    end
    (kind == TEST_PASSED || kind == TEST_BROKEN) && return result
    isempty(OPEN_TEST_SETS) || print(OPEN_TEST_SETS[end].description, ": ")
    println(result.text, "\n")
    isempty(OPEN_TEST_SETS) && throw(FallbackTestSetException("There was an error during testing"))
    result
end

record_test_error(place, lines...) = record_test(TEST_ERRED, "Error During Test at $place", lines...)

@noinline function record_escape(exception, place)
    if exception isa InterruptException
        empty!(OPEN_TEST_SETS) # so that no summary stands in for it
        throw(exception)
    end
    record_test_error(place, "  Got exception outside of a @test", "  " * error_text(exception))
end

skip_test(text) = record_test(TEST_BROKEN, "Test Broken", "  Skipped: $text")

@noinline function judge_test(outcome, is_broken, text, place)
    value = outcome isa Compared ? outcome.value : outcome
    value === true && !is_broken && return record_test(TEST_PASSED, "Test Passed")
    expression = "  Expression: $text"
    if is_broken && (value === false || value isa Threw)
        record_test(TEST_BROKEN, "Test Broken", expression)
    elseif value isa Threw
        record_test_error(place, "  Test threw exception", expression, "  " * error_text(value.exception))
    elseif value === true
        record_test_error(place, " Unexpected Pass", expression)
    elseif value !== false
        record_test_error(place, "  Expression evaluated to non-Boolean", expression,
                          "       Value: " * repr(value))
    elseif outcome isa Compared
        evaluated = string(repr(outcome.left), " ", outcome.operator, " ", repr(outcome.right))
        record_test(TEST_FAILED, "Test Failed at $place", expression, "   Evaluated: $evaluated")
    else
        record_test(TEST_FAILED, "Test Failed at $place", expression)
    end
end

# `@test_throws` takes a type, an exception, or a test of the message.
is_expected(expected::Type, e) = e isa expected
is_expected(expected::AbstractString, e) = occursin(expected, error_text(e))
is_expected(expected::Function, e) = expected(error_text(e))
is_expected(expected::Union{Tuple,AbstractVector}, e) = all(part -> is_expected(part, e), expected)
is_expected(expected, e) =
    typeof(e) === typeof(expected) && all(i -> isequal(getfield(e, i), getfield(expected, i)), 1:nfields(e))

@noinline function judge_throw(expected, outcome, text, place)
    failure = ("Test Failed at $place", "  Expression: $text", "    Expected: " * repr(expected))
    outcome isa Threw || return record_test(TEST_FAILED, failure..., "  No exception thrown")
    e = outcome.exception
    found = expected isa Type || expected isa Exception ? "      Thrown: $(typeof(e))" :
            "     Message: " * repr(error_text(e))
    is_expected(expected, e) ? record_test(TEST_PASSED, "Test Passed", found) :
    record_test(TEST_FAILED, failure..., found)
end

function open_test_set(description, is_verbose)
    set = DefaultTestSet(string(description), is_verbose, [0, 0, 0, 0], Any[],
                         clock_nanoseconds(true), 0.0)
    isempty(OPEN_TEST_SETS) || push!(OPEN_TEST_SETS[end].inner, set)
    push!(OPEN_TEST_SETS, set)
    set
end

has_failures(set) = set.counts[TEST_FAILED] + set.counts[TEST_ERRED] > 0

# The sets inside one are listed if it is verbose, or if not all of its tests passed.
function add_summary_rows!(rows, set, indent)
    push!(rows, (indent * set.description, set))
    if set.is_verbose || has_failures(set)
        for inner in set.inner
            add_summary_rows!(rows, inner, indent * "  ")
        end
    end
    rows
end

@noinline function print_test_summary(outermost)
    rows = add_summary_rows!(Any[], outermost, "")
    title = "Test Summary:"
    width = max(length(title), maximum(row -> length(row[1]), rows))
    kinds = [kind for kind in 1:4 if outermost.counts[kind] > 0]
    names = push!(String[TEST_COLUMNS[kind] for kind in kinds], "Total")
    counts(set) = push!(Int[set.counts[kind] for kind in kinds], sum(set.counts))
    widths = [max(length(name), length(string(n))) for (name, n) in zip(names, counts(outermost))]
    print_row(label, cells, time) =
        println(rpad(label, width), " | ", join([lpad(c, w) for (c, w) in zip(cells, widths)], "  "),
                "  ", time)
    print_row(title, names, "Time")
    for (label, set) in rows
        cells = [n == 0 && i < length(names) ? "" : string(n) for (i, n) in enumerate(counts(set))]
        print_row(label, cells, formatted("%.1fs", set.seconds))
    end
end

function close_test_set(set)
    isempty(OPEN_TEST_SETS) && return
    pop!(OPEN_TEST_SETS)
    set.seconds = seconds_between(set.start, nothing, clock_nanoseconds(true))
    isempty(OPEN_TEST_SETS) || return
    call_opaquely(print_test_summary, set)
    has_failures(set) && throw(TestSetException(set.counts...))
    nothing
end

function check_inferred(allowed, f, arguments...; options...)
    value = f(arguments...; options...)
    types = tuple_map(dispatch_type, arguments)
    inferred = isempty(options) ? return_type(f, types...) :
               return_type(kwcall, typeof(values(options)), dispatch_type(f), types...)
    actual = typeof(value)
    value isa allowed || inferred <: Union{actual,allowed} ||
        error("return type ", actual, " does not match inferred return type ", inferred)
    value
end
