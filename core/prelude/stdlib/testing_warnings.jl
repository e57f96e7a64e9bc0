# Tests of what code writes to the standard error stream.

export @test_nowarn, @test_warn

is_in_warning(expected::Union{AbstractString,Regex}, written) = occursin(expected, written)
is_in_warning(expected::Union{Tuple,AbstractVector}, written) =
    all(part -> is_in_warning(part, written), expected)
is_in_warning(is_expected, written) = is_expected(written)

function judge_warning(run, expected, text, place)
    value, written = mktemp() do path, file
        result = redirect_stderr(run, file)
        close(file)
        result, read(path, String)
    end
    if is_in_warning(expected, written)
        record_test(TEST_PASSED, "Test Passed")
    else
        record_test(TEST_FAILED, "Test Failed at $place", "  Expression: $text",
                    "       Wrote: " * repr(written))
    end
    value
end

warning_test(expected, code, source) =
    :(judge_warning(() -> $(esc(code)), $expected, $(string(code)), $("$(source.file):$(source.line)")))

"`@test_warn expected code` tests what the code writes to `stderr`, and gives the code's value."
macro test_warn(expected, code)
    warning_test(esc(expected), code, __source__)
end

"`@test_nowarn code` tests that the code writes nothing to `stderr`, and gives its value."
macro test_nowarn(code)
    warning_test(isempty, code, __source__)
end
