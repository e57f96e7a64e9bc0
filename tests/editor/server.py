#!/usr/bin/env python3
"""`dotlens lsp`, through the protocol."""

import json
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import CAPABILITIES, DOTLENS, Client

RELAX = """\
relax!(u, v, dt) = (u .+= dt * (v .- u))
square(x) = x * x
u, v = zeros(100_000), ones(100_000)
for _ in 1:1000
    relax!(u, v, 0.1)
end
w = square.(u) .+ v
"""


def busy_for(seconds):
    """A statement whose examination takes that long, or until it meets the limit on time."""
    return f"const busy = let start = time(); while time() - start < {seconds}; GC.gc() end end\n"


class Session(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="σ #%20")
        self.addCleanup(folder.cleanup)
        self.root = Path(folder.name).resolve()

    def start(self, text=None, *flags, **settings):
        self.client = Client(self.root, *flags, **settings)
        self.addCleanup(self.client.stop)
        if text is not None:
            self.client.open("a.jl", text)
        return self.client

    def marked(self, diagnostics=None, name="a.jl"):
        if diagnostics is None:
            diagnostics = self.client.diagnostics(name)
        return [(found["code"], self.client.text_in(self.client.texts[name], found["range"]))
                for found in diagnostics]

    def codes(self, name="a.jl"):
        return [code for code, _ in self.marked(name=name)]

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def hover(self, before):
        return self.client.at("hover", "a.jl", before)["contents"]["value"]

    def definition(self, before):
        (place,) = self.client.at("definition", "a.jl", before)
        is_here = place["uri"] == self.client.uri("a.jl")
        text = self.client.texts["a.jl"] if is_here else Path(place["uri"][7:]).read_text()
        return self.client.text_in(text, place["range"])


class Diagnostics(Session):
    def test_they_are_those_of_check(self):
        client = self.start()
        for name in ("network.jl", "abstract_field.jl", "loss_row_column.jl"):
            path = Path(__file__).parents[1] / "check/programs" / name
            checked = subprocess.run([DOTLENS, "check", "--format=json", path], capture_output=True)
            expected = [(finding["kind"], finding["line"], finding["severity"] == "problem")
                        for finding in json.loads(checked.stdout)["findings"]]
            client.open(name, path.read_text())
            found = [(each["code"], each["range"]["start"]["line"] + 1, each["severity"] == 2)
                     for each in client.diagnostics(name) if each["code"] != "unchecked"]
            self.assertTrue(expected)
            self.assertEqual(found, expected)

    def test_unsaved_text_counts_and_closing_clears(self):
        (self.root / "a.jl").write_text("x = 1\n")
        client = self.start(RELAX)
        self.assertEqual(self.marked(), [("fusion-break", "*")])
        client.change("a.jl", RELAX.replace("dt * (", "dt .* ("))
        self.assertEqual(self.marked(), [])
        client.change("a.jl", RELAX)
        self.assertEqual(self.marked(), [("fusion-break", "*")])
        client.close("a.jl")
        client.ask("textDocument/hover")
        client.ask("textDocument/hover")  # which the server takes once it has cleaned up
        self.assertEqual(client.published[client.uri("a.jl")]["diagnostics"], [])

    def test_text_without_a_file_and_ignored_kinds(self):
        client = self.start(None, "--ignore", "fusion-break", "--stdio")
        for name in ("untitled:Untitled-1", "file://"):
            client.open(name, RELAX + "[1, 2] .+ [1, 2, 3]\n")
            self.assertEqual(self.codes(name), ["raises"])

    def test_what_is_not_checked_is_said(self):
        self.start("using Absent\ny = absent(1) .+ 2\nz = y .* 2\n")
        (found,) = self.client.diagnostics("a.jl")
        self.assertEqual((found["code"], found["severity"]), ("unchecked", 3))
        self.assertTrue(found["relatedInformation"])
        self.assertIn("Not checked", self.hover("y |.* 2"))

    def test_nothing_runs_and_macros_may_fail_or_never_end(self):
        trace = json.dumps(str(self.root / "trace"), ensure_ascii=False)
        self.start(RELAX + f"""write({trace}, "ran")
macro fails() error("no") end
macro spins() while true end end
macro acts() write({trace}, "ran"); println("noise"); exit(3) end
a = @fails
b = @spins
c = @acts
""")
        self.assertEqual(self.marked(), [("fusion-break", "*"), ("unchecked", "a = @fails")])
        self.assertEqual(len(self.client.diagnostics("a.jl")[1]["relatedInformation"]), 2)
        self.assertFalse((self.root / "trace").exists())


class Programs(Session):
    STEP = "step(u, v) = u .+ v\n"
    CLASHES = "step(rand(2), rand(3))\n"

    def test_an_included_file_gets_its_types_from_the_program(self):
        self.write("parts/step.jl", self.STEP)
        self.write("main.jl", 'include("parts/step.jl")\n' + self.CLASHES)
        client = self.start()
        client.open("parts/step.jl", "\nstep(u, v) = u .- v\n")
        self.assertEqual(self.marked(name="parts/step.jl"), [("raises", "u .- v")])
        client.write_outside("main.jl", 'include("parts/step.jl")\nstep(rand(2), rand(2))\n')
        self.assertEqual(self.marked(name="parts/step.jl"), [])

    def test_the_program_may_lie_beside_it_and_join_the_path(self):
        self.write("src/a.jl", self.STEP)
        client = self.start()
        for path in ('joinpath(@__DIR__, "..", "src", "a.jl")', '"$(@__DIR__)/../src/a.jl"'):
            self.write("scripts/run.jl", f"include({path})\n" + self.CLASHES)
            client.open("src/a.jl", self.STEP)
            self.assertEqual(self.codes("src/a.jl"), ["raises"])

    def test_a_file_that_is_not_included_after_all_stands_alone(self):
        self.write("main.jl", 'unused() = include("a.jl")\n')
        self.start(RELAX)
        self.assertEqual(self.marked(), [("fusion-break", "*")])

    def test_a_file_follows_an_include_that_comes_and_goes(self):
        self.write("a.jl", self.STEP)
        client = self.start(self.STEP)
        client.open("main.jl", "")
        for text, codes in [('name = "a.jl"\ninclude(name)\n' + self.CLASHES, ["raises"]),
                            ("", ["unchecked"])]:
            client.change("main.jl", text)
            client.diagnostics("main.jl")
            self.assertEqual(self.codes(), codes)

    def test_findings_in_a_file_that_is_not_open_are_shown_while_its_program_is(self):
        self.write("part.jl", "\ufeff" + self.STEP)
        client = self.start('include("part.jl")\n' + self.CLASHES)
        client.diagnostics("a.jl")
        (found,) = client.published[client.uri("part.jl")]["diagnostics"]
        self.assertEqual((found["code"], client.text_in(self.STEP, found["range"])), ("raises", "u .+ v"))
        client.change("a.jl", "")
        client.diagnostics("a.jl")
        self.assertEqual(client.published[client.uri("part.jl")]["diagnostics"], [])

    def test_a_shared_file_has_the_findings_of_each_open_program_and_names_the_rest(self):
        self.write("one.jl", 'include("a.jl")\nstep(rand(2), rand(2))\n')
        self.write("two.jl", 'include("a.jl")\n' + self.CLASHES)
        client = self.start(self.STEP)
        (found,) = client.diagnostics("a.jl")
        self.assertIn("Not checked: this file as part of two.jl", found["message"])
        client.open("two.jl", (self.root / "two.jl").read_text())
        client.open("one.jl", (self.root / "one.jl").read_text())
        client.diagnostics("two.jl")
        self.assertEqual(self.codes(), ["raises"])

    def test_a_fix_is_safe_no_longer_once_a_second_program_includes_its_file(self):
        self.write("one.jl", 'include("a.jl")\n')
        client = self.start(RELAX)
        self.assertTrue(client.actions("a.jl", "", only=["source"]))
        client.write_outside("two.jl", 'include("a.jl")\n')
        (action,) = client.actions("a.jl", "", only=["quickfix", "source"])
        self.assertIn("not shown to be safe", action["title"])

    def test_a_missing_file_counts_once_it_is_there(self):
        client = self.start('include("part.jl")\nsizes() .+ [1, 2, 3]\n')
        self.assertEqual(self.codes(), ["unchecked"])
        client.write_outside("part.jl", "sizes() = [1, 2]\n")
        self.assertEqual(self.codes(), ["raises"])

    def test_packages_come_from_the_nearest_project_as_they_are_saved(self):
        package = "module Own\nsizes() = [1, 2]\nend\n"
        self.write("own/Project.toml", 'name = "Own"\nuuid = "7876af07-990d-54b4-ab0e-23690620f79a"\n')
        self.write("own/src/Own.jl", package)
        client = self.start()
        client.open("own/b.jl", "import Own\nOwn.sizes() .+ [1, 2, 3]\n")
        self.assertEqual(self.codes("own/b.jl"), ["raises"])
        client.open("own/src/Own.jl", package.replace("2", "2, 3"))
        client.save("own/src/Own.jl")
        self.assertEqual(self.codes("own/b.jl"), [])

    def test_a_file_that_is_open_under_two_names_says_so(self):
        self.write("a.jl", "")
        (self.root / "link.jl").symlink_to("a.jl")
        client = self.start(RELAX)
        client.open("link.jl", "\n" + RELAX)
        self.assertEqual(self.marked(name="link.jl"), [("fusion-break", "*")])
        self.assertEqual(self.codes(), ["unchecked"])
        client.close("link.jl")
        self.assertEqual(self.marked(), [("fusion-break", "*")])


class SyntaxErrors(Session):
    BROKEN = [
        "x = (1 +\n",
        "x = 1 + * 2\n",
        'x = "open\n',
        "function f(x)\n    for i in x\n        x .+ 1\nend\n",
        "function f(x)\n    y = [1, 2\n    y\nend\n",
        "function f(x)\n    if\n    x\nend\n",
        '"""\nIt ends:\nend\n"""\nfunction f(x)\n    x +* 1\nend\n',
        "#= no\nend =#\nif\n",
        ")\n",
    ]

    def test_each_costs_only_its_statement(self):
        client = self.start("")
        after = "function g()\n    [1, 2] .+ [1, 2, 3]\nend\n"
        for frame in ("{}", "module M\n{}end\n"):
            for broken in self.BROKEN:
                with self.subTest(frame=frame, broken=broken):
                    client.change("a.jl", frame.format("[1, 2] .* [1, 2, 3]\n" + broken + after))
                    codes = [code for code, _ in self.marked()]
                    self.assertEqual(codes, ["syntax", "raises", "raises"])

    def test_open_triple_quotes_do_not_pair_with_the_next_docstring(self):
        client = self.start("")
        documented = '"""\nIt adds `x`.\n"""\nf{0}() = [1, 2] .+ [1, 2, 3]\n'.format
        for broken in '"""\n    g(x)\n\n', 'function h()\n    s = """one\nend\n':
            client.change("a.jl", documented(1) + broken + "[1, 2] .* [1, 2, 3]\n" + documented(2))
            self.assertEqual(self.marked()[0], ("syntax", '"""'))
            self.assertEqual(self.codes(), ["syntax", "raises", "raises", "raises"])

    def test_a_module_may_lack_its_end(self):
        self.start("module M\n" + RELAX)
        self.assertEqual(self.marked(), [("syntax", "module"), ("fusion-break", "*")])

    def test_a_broken_caller_keeps_the_findings_of_its_callees_but_no_safe_fix(self):
        client = self.start(RELAX)
        client.diagnostics("a.jl")
        client.change("a.jl", RELAX.replace("0.1)", "0.1"))
        self.assertEqual([code for code, _ in self.marked()], ["syntax", "fusion-break"])
        self.assertEqual(client.actions("a.jl", "", only=["source.fixAll"]), [])


class Revisions(Session):
    # Its examination takes long enough that a change is first answered by a revision.
    TEXT = busy_for(0.13) + RELAX + """\
x = rand(2000)
first_use = x .+ rand(2000)
x = rand(3000)
inner(y) = 2y
outer(y) = inner(y)
outer.(x)
module Inner
# A comment.
uncalled(a::Vector{Float64}) = a .* a
end
"""

    def test_the_first_diagnostics_are_already_right(self):
        client = self.start(self.TEXT)
        original = self.marked()
        for old, new in [
            ("dt * (", "dt .* ("),
            ("x .+ rand(2000)", "x .+ rand(3000)"),
            ("a .* a", "sin.(a * 2) .* a"),
            ("x * x", "x > 0 ? x : 0"),
            ("inner(y) = 2y", "inner(y) = y > 0 ? y : 0"),
            ("relax!(u, v, dt) =", "\n# σ\nrelax!(u, v, dt) = # dotlens: ignore\n"),
        ]:
            with self.subTest(new):
                client.change("a.jl", self.TEXT)
                self.assertEqual(self.marked(), original)
                client.log.clear()
                client.change("a.jl", self.TEXT.replace(old, new))
                first = client.first_diagnostics("a.jl")
                # An examination would have reported its progress.
                self.assertNotIn("$/progress", [message.get("method") for message in client.log])
                last = client.diagnostics("a.jl")
                self.assertEqual(self.marked(first), self.marked(last))
                self.assertTrue(self.marked(first) != original or "ignore" in new)

    def test_questions_are_about_the_present_text(self):
        client = self.start(self.TEXT)
        client.diagnostics("a.jl")
        client.change("a.jl", "\n\n" + self.TEXT.replace("v .- u", "v .> u"))
        self.assertIn("Element type: Bool", self.hover("v |.> u"))
        self.assertEqual(self.definition("|square.(u)"), "square(x)")


class Questions(Session):
    def test_hover(self):
        self.start(RELAX + "r = (1:9) .+ 1\nuncalled(x::AbstractMatrix) = exp.(x)\n"
                   "twice(x) = 2 .* x\ntwice([1]); twice([1f0 2f0])\n@. u / v\n")
        inner = self.hover("v |.- u")
        for part in ("Method:       -(", "Element type: Float64", "Shape:        (100000,)",
                     "Julia allocates 1.5 MiB, with 2 temporary arrays", "3 loops"):
            self.assertIn(part, inner)
        self.assertIn("square(x) @", self.hover("|square.(u)"))
        self.assertIn("UnitRange{Int64}", self.hover("(1:9) |.+"))
        self.assertIn("assumes uncalled(::Matrix{Float64})", self.hover("|exp.(x)"))
        self.assertRegex(self.hover("2 |.* x"), r"(?s)Int64.*In another call.*Float32")
        self.assertIn("Method:       /(", self.hover("|@."))
        self.assertIsNone(self.client.at("hover", "a.jl", "|for _"))

    def test_hover_keeps_text_as_text(self):
        self.start('y = ["a"] .* "``` [x](y)"\n',
                   capabilities={"textDocument": {"hover": {"contentFormat": ["markdown"]}}})
        self.assertRegex(self.hover("|.*"), r"(?s)\A(````+)text\n.*\n\1\Z")

    def test_definition(self):
        self.start(RELAX + "struct P end\nBase.:+(a::P, b::P) = a\n[P()] .+ [P()]\n0 .< u .<= 1\n")
        self.assertEqual(self.definition("[P()] |.+"), "Base.:+(a::P, b::P)")
        self.assertEqual(self.definition("squ|are.(u)"), "square(x)")
        self.assertEqual(self.definition("    |relax!"), "relax!(u, v, dt)")
        self.assertRegex(self.definition("v .|- u"), r"^-\(")
        self.assertRegex(self.definition("u |.<= 1"), r"^<=\(")
        self.assertEqual(self.client.at("definition", "a.jl", ".+ |v\n"), [])

    def test_definition_without_types_gives_each_method(self):
        client = self.start("f(x, y=1) = x\nf(x::Int) = 0\ng(a) = f.(a)\nh(f, b) = f.(b)\n"
                            "module M\nf(x) = x\nk(c) = f.(c) .+ 1\nend\n")
        for place, lines in ("|f.(a)", [0, 1]), ("|f.(b)", []), ("|f.(c)", [5]), ("|.+ 1", []):
            found = client.at("definition", "a.jl", place)
            self.assertEqual(sorted(each["range"]["start"]["line"] for each in found), lines)

    def test_hints_mark_temporaries_alone(self):
        client = self.start(RELAX)
        ends = [client.position("a.jl", text) for text in ("(v .- u|)", "(v .- u)|")]
        self.assertEqual([(hint["position"], hint["label"]) for hint in client.hints("a.jl")],
                         [(end, "temporary, 781.3 KiB") for end in ends])

    def test_fixes(self):
        text = RELAX + "y = sin.(2 * u)\n"
        client = self.start(text)
        (one,) = client.actions("a.jl", "", only=["quickfix"])
        self.assertTrue(one["isPreferred"])
        self.assertEqual(client.edited("a.jl", one), text.replace("dt * (", "dt .* ("))
        (every,) = client.actions("a.jl", "", only=["source"])
        (self.root / "b.jl").write_text(text)
        subprocess.run([DOTLENS, "check", "--fix", self.root / "b.jl"], capture_output=True, check=True)
        self.assertEqual(client.edited("a.jl", every), (self.root / "b.jl").read_text())

    def test_the_edits_of_a_fix_come_in_the_order_of_the_text(self):
        text = "a, b = rand(5000), rand(5000)\na .= a + 0.1 * (a - b)\n"
        client = self.start(text)
        (action,) = client.actions("a.jl", "a .=", only=["quickfix"])
        self.assertTrue(client.edited("a.jl", action).endswith("a .= a .+ 0.1 .* (a .- b)\n"))

    def test_edits_name_their_version_if_the_editor_takes_that(self):
        client = self.start("", capabilities={"workspace": {"workspaceEdit": {"documentChanges": True}}})
        client.change("a.jl", RELAX)
        (action,) = client.actions("a.jl", "", only=["source"])
        (change,) = action["edit"]["documentChanges"]
        self.assertEqual(change["textDocument"], {"uri": client.uri("a.jl"), "version": 2})
        self.assertTrue(change["edits"])

    def test_listings_open_and_are_removed_at_the_end(self):
        client = self.start(RELAX)
        parts = {"Show the loop": "u[i] = u[i] +", "Show the LLVM IR": "fadd", "Open the report": "<html"}
        for action in client.actions("a.jl", "v |.- u"):
            if "command" in action:
                shown = client.ask("workspace/executeCommand", **action["command"])
                self.assertIn(shown, [message.get("params") for message in client.log])
                path = Path(shown["uri"][7:])
                self.assertIn(parts.pop(action["title"]), path.read_text())
        self.assertEqual(parts, {})
        client.ask("shutdown")
        self.assertFalse(path.parent.exists())
        client.notify("exit")
        self.assertEqual(client.process.wait(), 0)

    def test_a_copy_of_the_prelude_is_written_once_and_is_checked_by_no_server(self):
        client = self.start(RELAX)
        (place,) = client.at("definition", "a.jl", "v |.- u")
        copy = Path(place["uri"][7:])
        written = copy.stat().st_mtime_ns
        client.at("definition", "a.jl", "v |.- u")
        self.assertEqual(copy.stat().st_mtime_ns, written)
        self.start().open(place["uri"], RELAX)
        self.assertIsNone(self.client.actions(place["uri"], ""))
        client.process.send_signal(signal.SIGHUP)
        client.stop()
        self.assertFalse(copy.exists())


class Protocol(Session):
    def test_positions_follow_the_encoding(self):
        text = 'σ² = rand(5000)\r\ns = "😀😀"; y = sin.(σ² * 2) # 😀\r\n'
        for offered, chosen in ([], "utf-16"), (["utf-8"], "utf-8"), (["x", "utf-32"], "utf-32"):
            with self.subTest(chosen):
                client = self.start(
                    text, capabilities={**CAPABILITIES, "general": {"positionEncodings": offered}})
                self.assertEqual(client.encoding, chosen)
                self.assertEqual(self.marked(), [("fusion-break", "*")])
                self.assertIn("Method:       sin(", self.hover("|sin."))
                self.assertIn("Method:       *(", self.hover("sin.(|σ²"))
                (fix,) = client.actions("a.jl", "|sin", only=["quickfix"])
                self.assertEqual(client.edited("a.jl", fix), text.replace("* 2", ".* 2"))
                place = client.position("a.jl", "|* 2")
                client.notify("textDocument/didChange",
                              textDocument={"uri": client.uri("a.jl"), "version": 1},
                              contentChanges=[{"range": {"start": place, "end": place}, "text": "."}])
                self.assertEqual(self.marked(), [])

    def test_wrong_messages_get_errors(self):
        client = self.start(starts=False)

        def code_for(method):
            return client.reply_to(client.start_request(method))["error"]["code"]

        self.assertEqual(code_for("textDocument/hover"), -32002)
        client.ask("initialize", capabilities={})
        self.assertEqual(code_for("textDocument/rename"), -32601)
        client.write(b"{")
        self.assertEqual(client.reply_to(None)["error"]["code"], -32700)
        self.assertIsNone(client.ask("textDocument/hover"))
        self.assertIsNone(client.ask("textDocument/documentSymbol"))
        client.ask("shutdown")
        self.assertEqual(code_for("textDocument/hover"), -32600)

    def test_a_request_ends_when_it_is_cancelled_or_its_text_changes(self):
        client = self.start(busy_for(100))
        about = {"textDocument": {"uri": client.uri("a.jl")}, "position": client.position("a.jl", "")}
        first, second = (client.start_request("textDocument/hover", **about) for _ in range(2))
        client.notify("$/cancelRequest", id=first)
        self.assertEqual(client.reply_to(first)["error"]["code"], -32800)
        client.change("a.jl", "")
        self.assertEqual(client.reply_to(second)["error"]["code"], -32801)

    def test_progress_begins_and_ends(self):
        client = self.start(busy_for(100))

        def next_progress():
            return client.wait(lambda message: message.get("method") == "$/progress")["params"]["value"]

        self.assertEqual(next_progress()["kind"], "begin")
        client.close("a.jl")
        self.assertEqual(next_progress()["kind"], "end")

    def test_edits_leave_no_descriptor_open(self):
        client = self.start("")

        def descriptors_at_rest():
            self.assertEqual(self.marked(), [])
            client.ask("textDocument/hover")  # which the server takes once it has cleaned up
            return len(list(Path(f"/proc/{client.process.pid}/fd").iterdir()))

        before = descriptors_at_rest()
        for count in range(100):
            client.change("a.jl", f"x = {count}\n")
        self.assertEqual(descriptors_at_rest(), before)


if __name__ == "__main__":
    unittest.main()
