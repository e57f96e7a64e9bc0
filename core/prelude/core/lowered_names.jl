# Help for the names that `@lower` prints in place of syntax, and that Base does not export.

"`Filter(f, items)` is the `if` of a generator: the items for which `f` is true."
Filter
"`Flatten(items)` is a generator with several `for`s: the items of each item in turn."
Flatten
"`Generator(f, items)` is `(f(x) for x in items)`."
Generator
"`product(collections...)` is `for x in a, y in b` in a generator: every tuple of their items."
product
"`ParseError(msg)`: text or an expression is not valid syntax."
ParseError
"`andand(a, b)` is the function of `a .&& b`."
andand
"`oror(a, b)` is the function of `a .|| b`."
oror
"`broadcasted_kwsyntax(f, args...; options...)` is `broadcasted` for a dot with keywords."
broadcasted_kwsyntax
"`literal_pow(^, x, Val(n))` is `x^n` for a literal integer `n`."
literal_pow
"`maybeview(A, indices...)` is indexing under `@views`: a view, or the one element."
maybeview
"`defer_call(materialize, lazy)` leaves a broadcast for the reduction that uses it."
defer_call
"`defer_if_pure(materialize, lazy)` is `defer_call` if no code could tell the delay."
defer_if_pure
"`reduce_deferred(f, args..., lazy)` is `f(args..., materialize(lazy))`, in one loop if it can."
reduce_deferred
"`vect(items...)` is `[a, b]`."
vect
"`typed_vcat(T, parts...)` is `T[a; b]`."
typed_vcat
"`typed_hcat(T, parts...)` is `T[a b]`."
typed_hcat
"`typed_hvcat(T, counts, parts...)` is `T[a b; c d]`."
typed_hvcat
"`concatenate(T or nothing, dimension, parts...)` is one level of a literal that has `;;`."
concatenate
"`indexed_iterate(items, i[, state])` is step `i` of `a, b = items`."
indexed_iterate
"`rest(items[, state])` is what `b` gets in `a, b... = items`."
rest
"`split_end(items, Val(n))` is the two parts of `middle..., a, b = items`."
split_end
"`apply(f, collections...)` is `f(a..., b...)`."
apply
"`splat_items(items)` is the tuple or array that `items...` passes."
splat_items
"`kwcall(keywords, f, args...)` is `f(args...; keywords...)`."
kwcall
"`named_tuple(Val(names), values)` is `(a = 1, b = 2)`."
named_tuple
"`without_keys(keywords, Val(names))` is what `options...` gathers."
without_keys
"`new_struct(T, fields...)` makes an instance, with no conversion."
new_struct
"`new_converted(T, values)` is `new(values...)`."
new_converted
"`set_unless_constant(x, name, value, constants)` is `x.name = value` beside `const` fields."
set_unless_constant
"Holds a variable that a closure captures and that is assigned again."
Box
"`apply_type(T, parameters...)` is `T{parameters...}`."
apply_type
"`dispatch_type(x)` is `Type{x}` for a type, and else `typeof(x)`."
dispatch_type
"`type_var(name, lower, upper)` is the variable of a `where`."
type_var
"`type_where(variable, body)` is `body where variable`."
type_where
"`add_int(a, b)` adds two integers of one type, and wraps."
add_int
"Defines a method or a type, with the local variables that it captures."
perform_definition
"`define_constant(m, name, value)` is `const name = value` in a module."
define_constant
"Declares a module's variable, as `global x::T` does."
declare_global
"`attach_documentation(m, name, text)` gives a name its docstring."
attach_documentation
"Lets the code that follows see the methods that were just defined."
enter_latest_world
"`quoted_expression(origin, head, arguments...)` makes the `Expr` of a quote."
quoted_expression
"Raises for a macro that had no definition when its call was expanded."
refuse_late_macro
"`not_skipped(x)` is `x`, and raises for a placeholder that `--skip` made."
not_skipped
"`show_named(text, value)` prints a line of `@show`."
show_named
"Prints the message of `@info` and its kin."
log_message
"`clock_nanoseconds()` reads the clock for `@time` and `@elapsed`."
clock_nanoseconds
"`allocated_bytes()` counts the bytes that the program has allocated so far."
allocated_bytes
"`seconds_between(start, value, stop)` is the result of `@elapsed`."
seconds_between
"`bytes_between(before, value, after)` is the result of `@allocated`."
bytes_between
"Prints the line of `@time`, and gives the value that was timed."
report_time
"Evaluates the comparison of a `@test`, and keeps both sides for its report."
compared
"The outcome of a tested expression that raised an exception."
Threw
"Records the outcome of a `@test`."
judge_test
"Records the outcome of a `@test_throws`."
judge_throw
"Records a test that was skipped."
skip_test
"Starts a `@testset`."
open_test_set
"Ends a `@testset`, and prints its summary if it is the outermost."
close_test_set
"Records an exception that left the body of a `@testset`."
record_escape
"An exception from the loop of `@threads`, as that of a failed task."
thread_failure
