"""@schedule and concrete=true. tests/differential/schedules.py runs random schedules."""

import re
import unittest

from prompt import COMMANDS, objects, session

SETUP = """A = reshape(collect(1.0:35.0), 5, 7); x = [1.0, 2.0, 3.0, 4.0, 5.0]; long = collect(1.0:9001.0) ./ 7;
twice(v) = 2 .* sqrt.(v .+ 1);"""


def printed(*statements):
    return session([SETUP, *statements], "-t2")[1:]


class Listings(unittest.TestCase):
    def test_the_wishes_reach_the_nest(self):
        nest, code, typed = printed(
            "@code_loop @schedule vectorize=2 unroll=3 parallel=true order=(2, 1) tile=(4, 5) A .+ A",
            "@code_llvm optimize=false @schedule vectorize=2 @schedule unroll=3 x .+ 1.0",
            "@code_loop @schedule vectorize=1 sin.(::Vector{Float64})",
        )
        self.assertIn("for i in 1:n1 tile(4) parallel\n    for j in 1:n2 vectorize(2) unroll(3) tile(5)\n", nest)
        self.assertEqual(code.count("fadd <2 x double>"), 3 + 1)  # and the tail
        self.assertIn("for i in 1:n\n", typed)

    def test_every_command_takes_a_schedule(self):
        form = "@schedule fuse=false vectorize=2 twice(x)"
        for command in set(COMMANDS) - {"lower"}:
            loops = objects(SETUP, command, [form])[form]["loops"]
            self.assertEqual(
                [(loop["source"], loop["size"], loop["vector_width"]) for loop in loops],
                [(source, [5], 2) for source in ("v .+ 1", "sqrt.(v .+ 1)", "2 .* sqrt.(v .+ 1)")],
            )

    def test_threads_follow_the_wish_and_not_the_size(self):
        forms = "@schedule parallel=true sqrt.(1:300)", "@schedule parallel=false sin.(1:10^7)"
        answers = objects(SETUP, "explain", forms, "-t2").values()
        self.assertEqual([answer["loops"][0]["threads"] for answer in answers], [2, 1])

    def test_concrete_drops_only_what_is_dead(self):
        start = "@code_loop concrete=true passes=true @schedule vectorize=4 unroll=2 "
        dead, alive = (text.split("# After")[-1] for text in printed(start + "sqrt.(0:15)", start + "sqrt.(-1:15)"))
        for word in "fail()", "mask":
            self.assertNotIn(word, dead)
            self.assertIn(word, alive)


class Runs(unittest.TestCase):
    def test_tiles_are_visited_in_turn(self):
        (trace,) = printed("@trace level=2 @schedule tile=(2, 2) ones(3, 2) .> 0;")
        self.assertEqual(re.findall(r"store \[(\d), (\d)\]", trace), [tuple(s) for s in "11 21 12 22 31 32".split()])

    def test_a_hot_method_obeys_and_the_schedule_ends(self):
        _, refused, after = printed(
            "label(v) = string.(v); foreach(_ -> twice(x), 1:30000);",
            "@schedule vectorize=4 label(twice(x))",
            "length(label(x))",
        )
        self.assertIn("cannot vectorise `string.(v)`", refused)
        self.assertEqual(after, "5\n")

    def test_long_loops_and_sums_keep_their_bits(self):
        checks = [
            f"(@schedule {options} {form}) == ({form})"
            for options in ("vectorize=1", "vectorize=2 unroll=16", "vectorize=32 parallel=true", "fuse=false")
            for form in ("sum(sin.(long) .* 3)", "exp.(long ./ 999) .> 2")
        ]
        checks.append("(@schedule order=(2, 1) tile=(100, 3) parallel=true long .> (1:7)') == (long .> (1:7)')")
        self.assertEqual(printed(*checks), ["true\n"] * len(checks))

    def test_bit_arrays_at_every_width(self):
        masks = "m = sin.(long) .> 0; bytes = collect(m);"
        checks = [
            f"(@schedule vectorize={lanes} unroll={unroll} {form.format('m')}) == ({form.format('bytes')})"
            for lanes, unroll in ((1, 1), (2, 1), (4, 2), (4, 3), (16, 1), (64, 1), (64, 2))
            for form in (".!{} .| (long .> 900)", "{} .* long")
        ]
        self.assertEqual(printed(masks, *checks)[1:], ["true\n"] * len(checks))

    def test_the_lowest_element_raises_and_none_is_updated_twice(self):
        for options in "order=(2, 1) vectorize=1", "tile=(1, 3) parallel=true":
            _, error, values = printed(
                "B = fill(16.0, 3, 3); B[1, 3] = -1; B[3, 2] = -2;",
                f"@schedule {options} B .= sqrt.(B)",
                "println(B[1:6])",
            )
            self.assertIn("at element [3, 2]", error)
            self.assertEqual(values, "[4.0, 4.0, 4.0, 4.0, 4.0, -2.0]\n")

    def test_unfused_dots_still_short_circuit(self):
        (output,) = printed("println(@schedule fuse=false x .> 3 .&& sqrt.(x .- 3) .> 1)")
        self.assertEqual(output, "Bool[0, 0, 0, 0, 1]\n")

    def test_refusals_give_the_reason(self):
        reasons = {
            "vectorize=3 A .+ 1": "power of two",
            "unroll=0 A .+ 1": "from 1 to 16",
            "order=(1, 1) A .+ 1": "permutation",
            "order=2 A .+ 1": "takes order=",
            "tile=(0, 4) A .+ 1": "positive size",
            "device=:opencl unroll=2 A .+ 1": "only fuse=",
            "vectorize=4 print_value.(A)": "side effects",
            "parallel=true print_value.(A)": "side effects",
            "order=(2, 1) print_value.(A)": "side effects",
            "unroll=3 sum(long .* 2)": "32 accumulators",
            "tile=(2, 2) sum(A .* 2)": "one order",
        }
        for command in "", "@code_loop ":
            for (form, reason), output in zip(reasons.items(), printed(*(f"{command}@schedule {f}" for f in reasons))):
                with self.subTest(command + form):
                    self.assertRegex(output, f"^ERROR: ArgumentError: .*{reason}")


if __name__ == "__main__":
    unittest.main()
