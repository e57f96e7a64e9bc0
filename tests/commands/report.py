"""Opens reports in headless Chromium, where report_probe.js points, clicks and says what it saw."""

import html
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from prompt import session

PROBE = Path(__file__).with_name("report_probe.js").read_text(encoding="utf-8")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
).split() + ["--no-sandbox"] * (os.geteuid() == 0)
SETUP = "α = rand(4, 3); r = rand(1, 3);"


def opened(expression, pointed_at, *flags):
    """What the probe saw, pointing at the first place in the source that has that text."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.html")
        outputs = session([SETUP, f'@report file="{path}" {expression}'])
        assert outputs == ["", ""], outputs
        with path.open("a", encoding="utf-8") as page:
            page.write(f"<script>const pointedAt = {json.dumps(pointed_at)};\n{PROBE}</script>")
        command = ["chromium", *FLAGS, *flags, f"--user-data-dir={folder}/profile", "--dump-dom", path.as_uri()]
        dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search(r'data-seen="([^"]*)"', dom)[1]))


class Page(unittest.TestCase):
    def test_pointing_pinning_and_folding(self):
        seen = opened("concrete=true @schedule unroll=2 α .* exp.(2 * r)", "exp")
        self.assertEqual(seen["lit"]["source"], "exp.(2 * r)")
        for pane in "tree", "lowered", "typed", "loop", "passes", "llvm", "native":
            self.assertIn("exp", seen["lit"][pane], pane)
        self.assertNotIn("α[", seen["lit"]["loop"])
        self.assertEqual((seen["afterLeaving"], seen["whilePinned"]), ("", "exp.(2 * r)"))
        self.assertRegex(seen["text"]["loop"], r"for i in 1:4 vectorize\(\d+\) unroll\(2\)")
        self.assertIn("smaller than the result", seen["text"]["findings"])
        self.assertIn("the array from loop 1", seen["text"]["tree"])
        self.assertIn("4×3 Float64", seen["text"]["tree"])
        self.assertNotIn("out[i, j]", seen["folded"])
        self.assertIn("out[i, j]", seen["unfolded"])
        self.assertEqual((seen["requests"], seen["isDark"]), (0, False))

    def test_text_stays_text_in_a_dark_and_narrow_window(self):
        source = 'string.(α, "</script><img src=x><!--<script> &amp; 🙂 {{data}}", abs.(r))'
        seen = opened(source, "abs", "--window-size=500,800", "--blink-settings=preferredColorScheme=0")
        self.assertEqual((seen["text"]["source"], seen["images"]), (source, 0))
        self.assertEqual(seen["lit"]["source"], "abs.(r)")
        self.assertEqual((seen["isDark"], seen["overflows"]), (True, False))


if __name__ == "__main__":
    unittest.main()
