"""`dotlens check` as a command: files, what it never runs, formats, and how it writes fixes."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

DOTLENS = os.path.abspath(os.environ["DOTLENS"])
SLOW = "blend(a, b) = 0.5 .* a + 0.5 .* b\nblend(rand(5000), rand(5000))\n"
FIXED = SLOW.replace(" + ", " .+ ")
CLEAN = "x = zeros(5000)\nx .+= 1\n"


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def check(self, *words):
        return subprocess.run([DOTLENS, "check", *words], cwd=self.folder, capture_output=True, text=True, timeout=120)

    def answer(self, text, *words):
        self.write("program.jl", text)
        return json.loads(self.check("--format=json", *words, "program.jl").stdout)

    def problems(self, text, *words):
        findings = self.answer(text, *words)["findings"]
        return [(found["kind"], found["line"]) for found in findings if found["severity"] == "problem"]


class Files(Case):
    def test_the_status_tells_clean_from_slow_from_broken(self):
        for text, status in (CLEAN, 0), (SLOW, 1), (SLOW + "f(x\n", 2):
            self.write("program.jl", text)
            self.assertEqual(self.check("program.jl").returncode, status, text)

    def test_the_other_files_are_checked_after_a_bad_one(self):
        self.write("a.jl", "x = (\n")
        self.write("deep/b.jl", SLOW)
        self.write(".hidden/c.jl", SLOW)
        done = self.check("--format=concise", ".", "missing.jl")
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stdout, r"^deep/b.jl:1:24: problem\[fusion-break\].*\n1 problem in 1 file")
        self.assertIn("cannot read missing.jl: No such file", done.stderr)
        self.assertRegex(done.stderr, r"a.jl:\d+:\d+: error: ")

    def test_an_empty_folder_is_not_called_clean(self):
        self.assertEqual(self.check().returncode, 2)

    def test_an_included_file_is_checked_once_with_the_types_of_its_caller(self):
        self.write("lib/blend.jl", SLOW.splitlines()[0] + '\ninclude("../main.jl")\n')
        self.write("main.jl", 'include("lib/blend.jl")\n' + SLOW.splitlines()[1])
        findings = json.loads(self.check("--format=json").stdout)["findings"]
        self.assertEqual([(found["file"], found["line"]) for found in findings], [("lib/blend.jl", 1)])

    def test_a_fix_in_a_shared_file_must_be_safe_for_each_program(self):
        self.write("part.jl", "wave(k, u) = sin.(k * u)\n")
        self.write("a.jl", 'include("part.jl")\nwave(2.0, rand(5000))\n')
        for call, is_safe in ("wave(3, rand(4000))", True), ("wave(rand(50, 50), rand(50, 50))", False):
            self.write("b.jl", f'include(joinpath(@__DIR__, "part.jl"))\n{call}\n')
            (found,) = json.loads(self.check("--format=json").stdout)["findings"]
            self.assertEqual(found["safe"], is_safe)

    def test_files_do_not_see_each_others_definitions(self):
        self.write("a.jl", "Base.rand(n::Int) = 1.0\n")
        self.write("b.jl", SLOW)
        self.assertIn("b.jl:1:24", self.check().stdout)

    def test_line_ends_and_a_byte_order_mark_change_nothing(self):
        expected = self.answer(SLOW)["findings"]
        for saved in SLOW.replace("\n", "\r\n"), "\ufeff" + SLOW:
            found = self.answer(saved)["findings"]
            self.assertEqual([(f["line"], f["column"]) for f in found], [(f["line"], f["column"]) for f in expected])


class NothingRuns(Case):
    def test_no_file_is_written_and_nothing_is_printed(self):
        attempts = 'write("made", "x"); mkdir("folder"); rm("program.jl"); exit(7)'.split("; ")
        text = "".join(
            f'{code}\nconst C{k} = {code}\nmacro m{k}() println("hello"); {code} end\n@m{k}\n@eval {code}\n'
            for k, code in enumerate(attempts)
        )
        self.write("program.jl", text + SLOW)
        done = self.check("--format=concise", "program.jl")
        self.assertEqual((done.returncode, done.stderr, os.listdir(self.folder)), (1, "", ["program.jl"]))
        self.assertNotIn("hello", done.stdout)

    def test_it_ends_on_a_program_that_never_would(self):
        text = "while rand() < 2 end\nmacro stuck() while true; try sin(1) catch end end end\n@stuck\n"
        answer = self.answer(text + SLOW)
        self.assertEqual([(gap["line"], gap["reason"]) for gap in answer["unchecked"]], [(3, "it takes too long")])
        self.assertEqual([found["line"] for found in answer["findings"]], [4])

    def test_a_huge_array_is_not_made(self):
        text = "const A = zeros(10^6, 10^5)\nf(A) = A .* 2 + A\nf(A)\n"
        self.assertEqual(self.problems(text), [("fusion-break", 2)])

    def test_a_program_that_fills_the_memory_is_answered(self):
        fill = "@eval while true; push!(kept, Vector{{UInt8}}(undef, 2^{})); end\n".format
        filling = "const kept = []\n" + "".join(map(fill, range(24, 7, -2)))
        answer = self.answer(SLOW + filling + "f(x) = x .+ 1\n" * 3000)
        self.assertEqual(([found["line"] for found in answer["findings"]], answer["errors"]), ([1], []))
        self.assertIn("too much memory", answer["unchecked"][-1]["reason"])

    def test_memory_that_small_objects_fill_leaves_room_for_the_error(self):
        large = "@eval for _ in 1:78; push!(kept, Vector{UInt8}(undef, 2^23)); end\n"
        small = "@eval while true; kept[1] = (kept[1], [Any[] for _ in 1:9], zeros(20)); end\n"
        answer = self.answer(SLOW + "const kept = Any[1]\n" + large + small * 12)
        self.assertEqual(([found["line"] for found in answer["findings"]], answer["errors"]), ([1], []))

    def test_a_vector_grows_by_the_value_of_a_missing_function(self):
        text = "v = Float64[]\npush!(v, lacking())\nf(a, x) = x * a + a\nf(rand(5000), v[1])\n"
        self.assertEqual(self.problems(text), [("fusion-break", 3)])

    def test_const_is_advised_only_for_a_global_that_is_assigned_once(self):
        use = "g = 1.0\nf(x) = for i in eachindex(x); x[i] += g; end\nf(rand(5000))\n"
        again = ["g = 2.0\n", "for i in 1:3; global g = i / 2; end\n", "bump() = (global g += 1)\n"]
        for rest in ["", *again]:
            self.write("program.jl", use + rest)
            output = self.check("program.jl").stdout
            self.assertIn("declare the type of `g`" if rest else "declare `g` const", output)

    def test_generated_definitions_are_loaded(self):
        text = "names = [:f, :g]\nfor name in names\n@eval $name(x) = x\nend\nx = g(rand(5000))\nx .* 2 + x\n"
        self.assertEqual(self.problems(text), [("fusion-break", 6)])


class Coverage(Case):
    def test_a_lacking_package_hides_only_what_depends_on_it(self):
        answer = self.answer("using Plots\na, b = palette(), rand(5000)\nplot(b)\na .+ 1\nb .* 2 + b\n")
        self.assertEqual([found["line"] for found in answer["findings"]], [5])
        self.assertIn((4, "`palette` has no value in dotlens"), [(g["line"], g["reason"]) for g in answer["unchecked"]])

    def test_a_loop_under_a_missing_macro_is_followed(self):
        answer = self.answer("using Plots\n" + SLOW.replace("\nblend(r", "\n@gif for i in 1:2 blend(r") + "end\n")
        self.assertEqual([found["line"] for found in answer["findings"]], [2])
        self.assertEqual([gap["line"] for gap in answer["unchecked"]], [3])

    def test_one_unknown_argument_does_not_hide_the_others(self):
        text = "using Plots\nf(x, style) = x .* 2 + x\nf(rand(5000), font())\n"
        self.assertEqual(self.problems(text), [("fusion-break", 2)])

    def test_an_only_method_is_not_followed_on_what_it_cannot_take(self):
        text = "using Plots\nstruct Bag; items::Vector{Any}; end\nput(b::Bag, x) = push!(b.items, x)\nput([], font())\n"
        self.assertEqual(self.problems(text), [])

    def test_a_type_parameter_is_guessed_from_its_uses(self):
        text = """struct Inner{S}; size::NTuple{S,Int}; end
            struct Data{T,K,S,L}; scale::T; values::Array{Float64,K}; inner::Inner{S}; lows::Vector{L}; end
            f(d::Data) = (abs.(d.scale * d.values), d.inner.size .+ 1, d.lows .+ 1)\n"""
        answer = self.answer(text)
        self.assertEqual(([found["kind"] for found in answer["findings"]], answer["unchecked"]), (["fusion-break"], []))

    def test_a_loop_over_a_tuple_is_followed_for_each_item(self):
        items = "".join(f"    () -> abs.({k} * x),\n" for k in range(2, 8))
        for leave in "", "rand() < 0.5 && break", "rand() < 0.5 && continue":
            text = f"function f(x)\nfor t in (\n{items})\n{leave}\nt()\nend\nend\nf(rand(5000))\n"
            self.assertEqual(self.problems(text), [("fusion-break", line) for line in range(3, 9)])
            self.assertEqual(self.answer(text)["unchecked"], [])

    def test_the_last_line_counts_what_was_not_checked(self):
        self.write("program.jl", CLEAN + "untyped(v) = v .+ 1\n")
        self.assertRegex(self.check().stdout, r"Checked 1 of 2 array expressions; --verbose lists")
        self.assertRegex(self.check("--verbose").stdout, r"program.jl:3:14: not checked: ")

    def test_a_small_cost_that_is_paid_once_is_a_note(self):
        small = SLOW.replace("5000", "5")
        self.assertEqual([found["severity"] for found in self.answer(small)["findings"]], ["note"])
        repeated = small.replace("\nblend(r", "\nfor i in 1:9 blend(r") + "end"
        self.assertEqual(self.problems(repeated), [("fusion-break", 1)])

    def test_a_run_fills_the_gaps_and_is_stopped(self):
        text = 'f(v) = v .* 2 + v\nf(Any[rand(5000)][1])\nprintln("ran")\nwhile true end\n'
        self.assertTrue(self.answer(text)["unchecked"])
        self.assertIn(("fusion-break", 1), self.problems(text, "--run", "--seconds=1"))


class Choosing(Case):
    def test_flags_and_comments_leave_findings_out(self):
        self.assertEqual(self.problems(SLOW, "--ignore", "fusion-break"), [])
        self.assertEqual(self.problems(SLOW, "--select=slice-copy"), [])
        for comment, left in ("", 0), (" slice-copy, fusion-break", 0), (" slice-copy", 1):
            self.assertEqual(len(self.problems(SLOW.replace("\n", f"  # dotlens: ignore{comment}\n", 1))), left)

    def test_a_wrong_flag_is_named(self):
        for words in ["--select=fusion"], ["--format=xml"], ["--seconds=0"], ["--explain", "nothing"]:
            done = self.check(*words)
            self.assertEqual(done.returncode, 2)
            self.assertIn(f"'{words[-1].split('=')[-1]}'", done.stderr)


class Formats(Case):
    def test_the_docs_show_what_is_printed(self):
        page = (Path(__file__).resolve().parents[2] / "docs/check.md").read_text()
        source, shown = re.search(r"```julia\n(.*?)```\n```\n\$ dotlens check relax.jl\n(.*?)```", page, re.S).groups()
        self.write("relax.jl", source)
        self.assertEqual(self.check("relax.jl").stdout, shown)

    def test_each_has_the_place_and_keeps_text_as_text(self):
        self.write("a,<b>.jl", SLOW + "# </code><script>\n")
        printed = {name: self.check(f"--format={name}").stdout for name in ("text", "github", "sarif", "html")}
        self.assertIn("1 | blend(a, b) = 0.5 .* a + 0.5 .* b\n  |                        ^\n", printed["text"])
        self.assertIn("file=a%2C<b>.jl,line=1,endLine=1,col=24,endColumn=25::", printed["github"])
        [result] = json.loads(printed["sarif"])["runs"][0]["results"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual((place["artifactLocation"]["uri"], place["region"]["startColumn"]), ("a%2C%3Cb%3E.jl", 24))
        self.assertRegex(printed["html"], r"<mark[^>]*>\+</mark>")
        self.assertNotRegex(printed["html"], "<script>|<b>.jl")


class Fixing(Case):
    def test_only_the_edit_changes(self):
        def saved(text):
            return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

        path = self.write("program.jl", saved(SLOW))
        path.chmod(0o751)
        (self.folder / "link").symlink_to("program.jl")
        self.assertEqual(self.check("--fix", "link").returncode, 0)
        self.assertEqual((path.read_bytes(), path.stat().st_mode & 0o777), (saved(FIXED), 0o751))
        self.assertTrue((self.folder / "link").is_symlink())

    def test_a_patch_is_printed_and_nothing_is_written(self):
        path = self.write("program.jl", SLOW)
        done = self.check("--diff")
        self.assertEqual((done.returncode, path.read_text()), (1, SLOW))
        self.assertIn(f"-{SLOW.splitlines()[0]}\n+{FIXED.splitlines()[0]}\n", done.stdout)

    def test_a_function_that_unseen_code_may_call_needs_the_flag(self):
        for use in "solve(blend)", "@solve blend(1, 2)":
            text = f"{SLOW}using Solvers\n{use}\n"
            path = self.write("program.jl", text)
            self.check("--fix")
            self.assertEqual(path.read_text(), text)
        self.check("--fix", "--unsafe-fixes")
        self.assertTrue(path.read_text().startswith(FIXED))

    def test_a_file_that_does_not_parse_is_left_alone(self):
        path = self.write("program.jl", SLOW + "end\n")
        self.assertEqual((self.check("--fix").returncode, path.read_text()), (2, SLOW + "end\n"))

    def test_a_failed_write_leaves_the_file_whole(self):
        text = SLOW + "#" * 100_000 + "\n"
        path = self.write("program.jl", text)
        limited = ["bash", "-c", 'trap "" XFSZ; ulimit -f 50; exec "$0" check --fix', DOTLENS]
        done = subprocess.run(limited, cwd=self.folder, capture_output=True, text=True, timeout=120)
        self.assertEqual((done.returncode, path.read_text(), os.listdir(self.folder)), (2, text, ["program.jl"]))
        self.assertIn("cannot fix program.jl: File too large", done.stderr)


if __name__ == "__main__":
    unittest.main()
