"""Packages that dotlens lacks, with and without --skip."""

import unittest

from scripts import run


def skipping(code, packages="Plots"):
    return run(f"--skip={packages}", "-e", "using Plots\n" + code)


class WithoutTheFlag(unittest.TestCase):
    def test_using_says_so_once_and_goes_on(self):
        status, out, error = run("-e", "using Plots, Plots.Measures; import Plots as P; print(1)")
        self.assertEqual((status, out), (0, "1"))
        self.assertRegex(error, r"\A[^\n]*Plots[^\n]*\n\Z")

    def test_a_name_is_refused_with_its_package_and_the_flag(self):
        for code in (
            "using Plots; heatmap(1)",
            "import Plots; Plots.heatmap(1)",
            "using Plots: heatmap as draw; draw(1)",
            "using Plots; f(p::Plot) = 1",
            "import Plots: plot; plot(x::Int) = 1",
            "module M; using Plots; export plot; end; using .M; plot(1)",
        ):
            with self.subTest(code):
                status, _, error = run("-e", code)
                self.assertEqual(status, 1)
                self.assertRegex(error, r"ERROR: UnsupportedError: .*Plots.*--skip=Plots\n")

    def test_a_macro_is_refused_when_it_is_reached(self):
        status, out, error = run("-e", "using Plots\nf() = @animate for i in 1:2; print(i); end\nprint(0)\nf()")
        self.assertEqual((status, out), (1, "0"))
        self.assertRegex(error, r"UnsupportedError: `@animate`.*--skip=Plots")

    def test_a_macro_that_is_assigned_to_is_refused_when_it_is_reached(self):
        for code in "@all(x) = 1", "@all(x) .= 1", "@all(x) += 1", "@all(x), y = 1, 2":
            for use in f"function f(x); {code}; end; print(0); f([1])", f"x = [1]; print(0); {code}":
                with self.subTest(use):
                    status, out, error = run("-e", "using Plots; " + use)
                    self.assertEqual((status, out), (1, "0"))
                    self.assertRegex(error, r"UnsupportedError: `@all`.*--skip=Plots")

    def test_only_using_makes_unknown_names_suspect(self):
        for code in "import Plots; heatmap(1)", "using Plots: plot; heatmap(1)", "using Plots; module M; f(1); end":
            with self.subTest(code):
                self.assertIn("ERROR: UndefVarError", run("--skip=Plots", "-e", code)[2])

    def test_a_bad_list_is_named(self):
        for names in "", "Plots,", "Plots CUDA", "Plots.jl":
            self.assertEqual(run(f"--skip={names}", "-e", "1")[0], 2)


class WithTheFlag(unittest.TestCase):
    def test_arguments_are_evaluated_and_the_last_line_names_what_was_skipped(self):
        status, out, error = skipping("display(plot(print(1); c = print(2))); gr(); plot(); exit()")
        self.assertEqual((status, out), (0, "12"))
        self.assertEqual(len(error.splitlines()), 2)
        self.assertRegex(error, r"skipped.*Plots: plot, gr\n\Z")

    def test_nothing_is_named_when_nothing_was_skipped(self):
        self.assertEqual(len(skipping("1")[2].splitlines()), 1)

    def test_a_macro_runs_what_it_wraps(self):
        code = """
            movie = @animate for i in 1:2; print(i); plot(i); end every 10
            @showprogress dt = 1 "text" while true; print(3); break; end
            @timeit "label" x = 4
            Plots.@recipe begin print(x) end
            @layout [a b{0.2w}]
            gif(movie, L"x^2"); print(@isdefined dt)"""
        self.assertEqual(skipping(code)[:2], (0, "1234false"))

    def test_a_macro_can_be_assigned_to(self):
        self.assertEqual(skipping("f(x) = (@all(x) = print(1); x); print(f(2))")[:2], (0, "12"))

    def test_an_assignment_that_a_macro_would_read_otherwise_is_not_run(self):
        status, out, error = skipping("@unpack a, b = (b = 1, a = 2); print(a)")
        self.assertEqual((status, out), (1, ""))
        self.assertIn("this needs the value of `@unpack`", error)

    def test_a_placeholder_can_be_passed_stored_indexed_and_shown(self):
        code = """
            figure, axis = subplots(margin = 5mm)
            kept = [figure[1, end], axis.title]
            axis.title = "a"; figure[1] = 2; push!(figure, 1); close(figure)
            typed(p::Plot, ps::Vector{Plots.Plot} = Vector{Plot}()) = p
            Plots.plot(x::Int) = 1
            savefig.(figure, ["a", "b"])
            print(typed(kept[1]))"""
        self.assertEqual(skipping(code)[:2], (0, "<skipped subplots>"))

    def test_a_skipped_type_holds_placeholders(self):
        code = """
            figures = Plots.Plot[]
            draw(x)::Plots.Plot = plot(x)
            for x in 1:2; figure::Plot = draw(x); push!(figures, figure::Plot); end
            plot(figures...); print(length(figures))"""
        self.assertEqual(skipping(code)[:2], (0, "2"))

    def test_a_label_can_be_joined(self):
        self.assertEqual(skipping('print("a" * L"b" * string(1) * L"c")')[:2], (0, "<skipped @L_str>"))

    def test_a_placeholder_decides_no_number_and_no_branch(self):
        uses = (
            "p + 1", "2p", "p .* [1, 2]", "zeros(2)[1] = p", "zeros(2) .= p", "[1, 2][p]", "Float64(p)", "1:p",
            "sum(p)", "length(p)", "for x in p end", "p ? 1 : 2", "p && true", "p == 0", "0 != p", "p < 1",
            "p in (1, 2)", "p === nothing", "isnothing(p)", "p isa Number", "p.size[1] > 2", "max(p, 1)",
            '@printf("%f", p)', "p::Int", "get(Dict(1 => 2), p, 0)", "p in Set([1])", "sizeof(p)", "eltype(p)",
            "hasproperty(p, :a)", "isdefined(p, :a)", "applicable(length, p)", "nfields(p)", "p * p", "length(p[])",
        )
        for mode in "no", "all":
            text = "using Plots; p = measure();\n" + "".join(f"(p -> {use})(p)\n" for use in uses)
            _, out, error = run("--skip=Plots", f"--compile={mode}", text=text)
            self.assertEqual(out, "")
            self.assertEqual(error.count("ERROR: UnsupportedError: this needs the value of `measure`"), len(uses))

    def test_a_name_is_skipped_only_if_every_package_that_may_have_it_is(self):
        status, _, error = skipping("using FFTW; fft(1)")
        self.assertEqual(status, 1)
        self.assertIn("--skip=Plots,FFTW\n", error)
        self.assertEqual(run("--skip=Plots", "--skip=FFTW", "-e", "using Plots, FFTW; fft(1)")[0], 0)

    def test_julias_own_names_are_never_skipped(self):
        self.assertIn("`BigFloat` is outside", skipping("BigFloat(1)")[2])


if __name__ == "__main__":
    unittest.main()
