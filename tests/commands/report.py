"""Uses the pages of `@report` and `dotlens check` in Chromium, with the pointer and the keyboard."""

import html
import json
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser
from prompt import DOTLENS, ask

PROBE = Path(__file__).with_name("report_probe.js").read_text(encoding="utf-8")
LISTINGS = "loop typed llvm native lowered passes which".split()
HOSTILE = "</script><img src=x><!--<script> &amp; 🙂 {{main}} %s"
FORCE = f'\ufefffunction kraft(ψ, k)\r\n\tnote = "{HOSTILE}"  # é\r\n\treturn k .* cos.(ψ)\r\nend\r\n'
STEP = """function step!(x, dt)
    v = kraft(x, 2.0)
    q = x .* x + v .* dt  # a temporary
    x .= soft.(q) .- dt
end"""
FILES = {
    "<kraft>.jl": FORCE,
    "model.jl": f"""include("<kraft>.jl")
soft(t) = t > 0 ? t : 0.1t
unused(t) = t
ρ₁(u, w) = (u += w; u)
{STEP}
macro twice(e) :($(esc(e)) + $(esc(e))) end
function nested(u)
    if length(u) > 1
        u = u + u + 2u - u / 3  # a comment that is long enough for the line to wrap beside the panes
    end
    (@twice sin.(u)), abs.(string.(u, "`<b>`") + ["`"])
end
function spread(A, r, s)
    q = A .* exp.(r)
    w = 2 * filter(>(0), s) .+ 1
    mystery(w)
end
x = rand(2000); A = rand(200, 30); r = rand(1, 30);
""",
    "slow.jl": "a, b = rand(2000), rand(900_000)\nc = a .* 2 + a\n\td = b .* 3 + b  # </script>\r\ne = sin.(b)\n",
    "vague.jl": "function scale(u)\n    v = u .* 2\n    v * v\nend\nn = 1\n",
    "clean.jl": "y = sin.(1:2000)\n",
    "broken.jl": "y = sin.(1:2000)\nfunction f(x)\n    x .+ )\nend\nz = y .* 2 + y\n",
}
LONG = (
    "sqrt.(abs.(A .* A .+ 2.0 .* A .- r ./ 3.0)) .* (.-A .^ 2 ./ 2) .+ abs2.(A) .* (A .- 0.5) .* min.(A, 1.5)"
    " + ifelse.(A .> 0.5, A, r)"
)
REPORTS = {
    "dots": "concrete=true @schedule unroll=2 A .* exp.(2 * r)",
    "step": "step!(x, 0.1)",
    "spread": "spread(A, r, x)",
    "nested": "nested(x)",
    "library": "muladd.(diff(x), (2.0,)..., x[2:end])",
    "twice": "sin.(x .+ x)",
    "long": LONG,
    "hostile": f'string.(r, "{HOSTILE}", abs.(r))',
    "shared": "x .= abs.(x .- 1) .* 3 .+ abs.(x .- 1)",
    "macro": "@. x = x^2 + soft(x)",
    "operand": "size(x .+ 1)",
    "tuple": "abs.((1, -2))",
    "update": "ρ₁(x, 2x)",
    "reduced": "fused=true sum(abs2.(A .- r))",
    "tiled": "@schedule tile=(8, 4) A .+ r",
}


def setUpModule():
    global browser, folder
    temporary = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(temporary.cleanup)
    folder = Path(temporary.name)
    browser = Browser()
    unittest.addModuleCleanup(browser.close)
    browser.send("Page.addScriptToEvaluateOnNewDocument", source=PROBE)
    for name, text in FILES.items():
        (folder / name).write_bytes(text.encode())
    commands = [f'@report file="{name}.html" {expression}' for name, expression in REPORTS.items()]
    outputs = ask(f'cd("{folder}"); include("model.jl");', commands)
    assert not any(outputs.values()), outputs


def show(name, **window):
    browser.open(folder / f"{name}.html", **window)


def show_check(*arguments, **window):
    with open(folder / "check.html", "wb") as page:
        command = [DOTLENS, "check", "--format=html", *arguments]
        subprocess.run(command, cwd=folder, stdout=page, stderr=subprocess.DEVNULL, timeout=120)
    show("check", **window)


def probe(function, *arguments):
    return browser.evaluate(f"{function}(...{json.dumps(arguments)})")


def texts(selector):
    return probe("texts", selector)


def text(selector):
    return "".join(texts(selector))


def place(selector, words, nth=0):
    return probe("locate", selector, words, nth)


def point(*where):
    browser.move(*place(*where))


def click(*where):
    browser.click(*place(*where))


def focused():
    return browser.evaluate("document.activeElement.textContent")


def is_in_view(selector):
    return browser.evaluate(f"all({json.dumps(selector)}).some((element) => isInView(element))")


def tab_to(selector):
    for _ in range(30):
        browser.press("Tab")
        if browser.evaluate(f"document.activeElement.matches({json.dumps(selector)})"):
            return
    raise AssertionError(f"Tab does not reach {selector}")


class Pointing(unittest.TestCase):
    def assert_lights(self, source, words):
        self.assertEqual(text("#source .near"), source)
        for pane in LISTINGS:
            self.assertTrue(texts(f"#{pane} .code.lit"), pane)
        self.assertIn(words, text("#loop .code.lit"))

    def test_an_expression(self):
        show("dots")
        point("#source", "exp")
        self.assert_lights("exp.(2 * r)", "exp(")
        self.assertNotIn("A[", text("#loop .lit"))
        self.assertIn("smaller than the result", text("#findings .lit"))
        self.assertRegex(text("#loop"), r"for i in 1:200 vectorize\(\d+\) unroll\(2\)")
        self.assertIn("1×30 Float64 the array from loop 1", text(".node.made"))
        point("h1", "dotlens")
        self.assertEqual(texts(".near"), [])

    def test_a_function_is_shown_whole_with_those_that_it_calls(self):
        show("step")
        self.assertEqual(texts("#source h3"), ["model.jl", "<kraft>.jl"])
        force = FORCE.lstrip("\ufeff").splitlines()
        model = ["soft(t) = t > 0 ? t : 0.1t", *STEP.splitlines()]
        self.assertEqual(texts("#source .line"), ["step!(x, 0.1)", *model, *force])
        for where in ("#source", ".* dt"), ("figcaption", "Loop 3"), ("#llvm .line", "; v .* dt"):
            point(*where)
            self.assert_lights("v .* dt", "v[i] * dt")
        for where in ("#source", "cos"), (".node", "cos"):
            point(*where)
            self.assert_lights("cos.(ψ)", "cos(")

    def test_calls_light_the_code_of_their_methods(self):
        show("step")
        point("#source", "kraft(x")
        self.assertRegex(text("#loop .near"), r"^# Loop 1.*cos\(.*end$")
        point("#source", "> 0")
        self.assertIn("lt_float", text("#typed .lit"))
        self.assertIn("fcmp", text("#llvm .lit"))
        self.assertNotIn("fmul", text("#llvm .lit"))

    def test_a_blamed_sign_lights_its_loop(self):
        show("step")
        for where in ("#source mark", "+"), (".card", "has no dot"):
            point(*where)
            self.assert_lights("x .* x + v .* dt", "q[i] = tmp1[i] + tmp2[i]")
            self.assertIn("has no dot", text("#findings .lit"))

    def test_a_repeated_operand_lights_the_one_load(self):
        show("twice")
        point("#source", "x", 1)
        self.assert_lights("x", "= x[i]")
        self.assertIn("load", text("#llvm .lit"))
        self.assertNotIn("sin", text("#loop .lit"))

    def test_each_node_lights_code_in_each_pane(self):
        for name in "shared", "macro", "step", "operand", "tuple", "update":
            show(name)
            self.assertEqual(probe("unlitNodes"), [], name)
        self.assertEqual([leaf.split()[0] for leaf in texts(".node:not(.call)")], ["2", "x", "u", "w"])

    def test_each_operand_of_a_chain_is_its_own(self):
        show("nested")
        for words in "u + u + 2u", "u + 2u":
            point("#source .line", words)
            self.assertEqual(texts(".node.lit"), ["u 2000-element Float64"])
        self.assertRegex(text(".node.made"), r"^tmp2 2000-element Float64 the array from loop 2")

    def test_operands_that_are_written_nowhere_have_their_names_in_the_loop(self):
        show("library")
        leaves = [leaf.split()[0] for leaf in texts(".node:not(.call)")]
        self.assertEqual(leaves, ["x_2", "x_3", "diff(x)", "c", "x[2:end]"])
        self.assertIn("x_2[i] - x_3[i]", text("#loop"))

    def test_what_ran_is_a_pane_too(self):
        show("reduced")
        point("#source", "abs2")
        self.assertTrue(texts("#fused .code.lit"))


class Pinning(unittest.TestCase):
    def test_by_keyboard(self):
        show("step")
        tab_to("#source *")
        for key in ["ArrowDown"] * 4 + ["ArrowRight"] * 2:
            browser.press(key)
        self.assertEqual((focused(), text("#source .near")), (" .* ", "x .* x"))
        browser.press("Enter")
        self.assertEqual(text("#source .held"), "x .* x")
        browser.press("Escape")
        self.assertEqual(texts(".held"), [])
        tab_to(".card")
        browser.press("Enter")
        self.assertEqual(text("#pin code"), "x .* x + v .* dt")
        tab_to("figcaption")
        browser.press("ArrowRight")
        browser.press("ArrowRight")
        browser.press(" ")
        self.assertEqual((focused(), text("#pin code")), ("k Float64", "k"))
        tab_to("#loop *")
        browser.press("ArrowDown")
        browser.press("Enter")
        self.assertNotIn("cos(", text("#loop .code"))

    def test_a_pin_looks_different_and_stays(self):
        show("dots")
        click("#source", "exp")
        point("#source", ".*")
        look = "getComputedStyle(all('#loop .code.%s')[0]).backgroundColor"
        self.assertNotEqual(browser.evaluate(look % "pinned"), browser.evaluate(look % "lit"))
        click("h2", "Findings")
        browser.drag(place("#loop .code", "tmp1[1, j] ="), place("#loop .code", "# 2 * r"))
        self.assertIn("* r[1, j]", browser.evaluate("String(getSelection())"))
        word = place("#typed .code", "mul_float")
        for clicks in 1, 2:
            browser.drag(word, word, clicks)
        self.assertEqual(text("#source .held"), "exp.(2 * r)")
        click("#source", "exp")
        self.assertEqual(texts(".held"), [])

    def test_a_narrow_window_leads_to_the_pinned_lines(self):
        show("step", width=700, height=800)
        click("#source", "soft.(q)")
        self.assertFalse(is_in_view("#native .pinned"))
        click("nav button", "Assembly")
        self.assertTrue(is_in_view("#native .pinned") and is_in_view("#source .held"))
        where, met = "document.activeElement.closest('section').id", set()
        for _ in range(300):
            browser.press("n")
            self.assertTrue(is_in_view(".held:focus"))
            met.add(browser.evaluate(where))
            if met > set(LISTINGS):
                break
        self.assertLess(set(LISTINGS), met)
        here = focused()
        click("#pin button", "Next")
        browser.press("p")
        self.assertEqual(focused(), here)
        self.assertFalse(probe("overflows", "html, main", "Width"))

    def test_a_folded_loop_lights_and_opens(self):
        show("dots")
        labels = browser.evaluate("all('.fold').map((button) => button.ariaLabel)")
        self.assertEqual(len(set(labels)), len(labels))
        for nth in -1, -2:
            browser.click(*browser.evaluate(f"middle(all('#loop .fold').at({nth}))"))
        self.assertNotIn("out[i, j]", text("#loop .code"))
        point("#source", ".*")
        self.assertRegex(text("#loop .code.lit"), "^for j")
        click("#source", ".*")
        self.assertIn("out[i, j]", text("#loop .code.pinned"))

    def test_in_a_sandboxed_frame(self):
        page = html.escape((folder / "twice.html").read_text(encoding="utf-8"))
        relay = html.escape("<script>onkeyup = () => parent.postMessage(pin.firstElementChild.innerText, '*')</script>")
        frame = f'<iframe sandbox="allow-scripts" width="900" height="600" srcdoc="{page}{relay}"></iframe>'
        listener = "<script>pin = new Promise((done) => (onmessage = ({ data }) => data && done(data)))</script>"
        (folder / "cell.html").write_text(f'<meta charset="utf-8">{listener}{frame}', encoding="utf-8")
        show("cell")
        for key in ["Tab"] * 10 + ["Enter"]:
            browser.press(key)
        pinned = browser.evaluate("Promise.race([pin, new Promise((done) => setTimeout(done, 30000))])")
        self.assertEqual(pinned, "sin.(x .+ x)")


class Reading(unittest.TestCase):
    def test_a_long_expression(self):
        show("long", width=700)
        self.assertEqual(texts(".card.problem mark"), ["+"])
        self.assertEqual(texts(".card.problem pre"), [LONG.replace(" + ", " .+ ")])
        click("nav button", "Trees")
        self.assertTrue(is_in_view("figure:first-child > ul > li > .node"))
        self.assertFalse(probe("overflows", "figure", "Width"))

    def test_findings_are_counted_and_whole(self):
        show("spread")
        self.assertRegex(text("#headline"), r" 2 problems\. 1 call was not checked\.$")
        self.assertEqual([len(texts(f".card.{mark}")) for mark in ("problem", "unchecked")], [2, 1])
        self.assertFalse(probe("overflows", "#findings .content", "Height"))
        self.assertGreater(browser.evaluate("all('#findings .content')[0].clientHeight"), 360)
        self.assertEqual(sorted(fix[:4] for fix in texts(".problem .fix pre")), ["q = ", "w = "])
        self.assertEqual(text("#source mark.unchecked"), "mystery(w)")
        self.assertIn("filter(>(0), s) vector of Float64", texts(".node"))

    def test_a_card_says_each_thing_once_and_in_the_users_words(self):
        show("nested")
        self.assertIn("+, 2u, /, line 13: has no dot either", texts(".aside"))
        self.assertIn("the macro gives sin.(u) + sin.(u)", texts(".aside"))
        self.assertIn('string.(u, "`<b>`") + ["`"]', texts(".card.unchecked p code"))
        point(".problem .aside code", "/")
        self.assertEqual(text("#source .near"), "u / 3")

    def test_a_line_wraps_inside_its_indentation(self):
        show("nested")
        (start, first), (_, last) = place("#source .line", "u = u + u"), place("#source .line", "panes")
        left_edges = "[...all('#source .comment')[0].getClientRects()].map((box) => box.x)"
        self.assertTrue(last > first and min(browser.evaluate(left_edges)) > start)

    def test_a_fix_keeps_its_assignment_at_the_prompt_too(self):
        (explained,) = ask(f'include("{folder}/model.jl");', ["@explain spread(A, r, x)"]).values()
        self.assertEqual(sorted(line.split()[1] for line in explained.splitlines() if "try:" in line), ["q", "w"])

    def test_changes_are_marked_and_idle_passes_only_named(self):
        show("twice")
        listed = [line.split()[2] for line in texts("#passes .heading") if "After" in line]
        self.assertEqual(listed, ["simplify", "vectorize"])
        self.assertRegex(text("#passes"), "No change from: collapse, .*hoist")
        simplified = "#passes .listing > div:nth-of-type(2) "
        self.assertEqual(texts(simplified + ".removed"), ["    %1 = x[i] + x[i]"])
        self.assertEqual(texts(simplified + ".added"), ["    %1 = x[i]  # x", "    %2 = %1 + %1  # x .+ x"])
        show("tiled")
        self.assertIn("# for each tile of 8×4:", texts("#passes .added"))

    def test_copied_lines_are_those_of_the_command(self):
        show("twice")
        self.assertRegex(probe("copied", "#loop .listing"), r"\nfor i in 1:n .*\n    %1 = x\[i\]  # x\n")
        show("step")
        self.assertIn(STEP, probe("copied", "#source"))
        self.assertIn("\nfunction element(x::Float64, x_2::Float64)::Float64\n", probe("copied", "#typed .listing"))

    def test_contrast(self):
        for theme in "light", "dark":
            show("step", theme=theme)
            click("#source mark", "+")
            point("#source", ".- dt")
            least = probe("leastContrast")
            self.assertGreaterEqual(least["ratio"], 4.5, theme)
            self.assertGreaterEqual(least["backgrounds"], 7)
            has_light_text = browser.evaluate("luminance(getComputedStyle(document.body).color) > 0.5")
            self.assertEqual(has_light_text, theme == "dark")

    def test_text_stays_text(self):
        show("hostile", width=500)
        self.assertEqual(text("#source"), REPORTS["hostile"])
        point("#source", "abs")
        self.assertEqual(text("#source .near"), "abs.(r)")
        requests = "performance.getEntriesByType('resource').length"
        self.assertEqual(browser.evaluate(f"[document.images.length, document.scripts.length, {requests}]"), [0, 1, 0])


class Checking(unittest.TestCase):
    def test_problems_are_ranked_and_lead_to_their_margin(self):
        show_check("model.jl", "slow.jl", height=500)
        self.assertEqual(texts("#side .problem .place")[0], "slow.jl:3")
        self.assertIn("\td = b .* 3 + b  # </script>", texts("main .line"))
        self.assertFalse(is_in_view(".file:last-child mark"))
        tab_to("#side .card")
        browser.press("Enter")
        self.assertTrue(is_in_view("main mark.pinned") and is_in_view("main .card.pinned"))
        self.assertEqual(text("main .card.pinned .fix"), "fixd = b .* 3 .+ b  # </script>")
        (code, line), (card, beside) = place("main mark.pinned", "+"), place("main .card.pinned", "problem")
        self.assertTrue(code < card and abs(line - beside) < 10)

    def test_only_what_was_checked_looks_clean(self):
        show_check("clean.jl")
        self.assertEqual((text("main .line .checked"), len(texts("h1.checked"))), ("sin.(1:2000)", 1))
        show_check("vague.jl", "clean.jl", "--ignore", "temporary")
        self.assertRegex(text("h1.unchecked"), "Checked 1 of 2.*Did not look for temporary")
        self.assertEqual(text("main mark.unchecked"), "u .* 2")
        self.assertEqual(texts(".partial .line"), FILES["vague.jl"].splitlines()[:4])
        self.assertEqual(len(texts("main .card.unchecked")), 1)
        show_check("broken.jl", "missing.jl")
        self.assertIn("2 files had an error", text("h1.error"))
        self.assertIn("cannot read missing.jl", text("#side .error"))
        self.assertRegex(text("main mark.unchecked"), r"^function f\(x\).*z = y \.\* 2 \+ y$")


if __name__ == "__main__":
    unittest.main()
