"""`@report` in a cell: what the notebook is given, and that Chromium can draw it there."""

import re
import subprocess
import unittest
from html.parser import HTMLParser

from browser import FLAGS
from front_end import Kernel

SOURCE = 'string.([1], "\\"></iframe></script><img src=x> &amp; 🙂")'
# The frame's sandbox leaves the console as the one way out.
PROBE = """<script>
console.log('drawn:', document.images.length, document.body.innerText.includes('<img src=x> &amp;amp; 🙂'));
try { parent.document.title } catch (error) { console.log('kept in:', error.name) }
</script>"""


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


class Frame(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.kernel = cls.enterClassContext(Kernel())
        cls.page = cls.kernel.folder / "page.html"

    def shown(self, source):
        (display,) = self.kernel.run(f"@report {source}").contents("display_data")
        return display["data"]["text/html"]

    def test_it_holds_the_page_that_a_file_gets(self):
        _, (_, frame), _ = Tags(self.shown(" " * len('file="page.html" ') + "[1.0] .< 2")).found  # at the same place
        self.assertEqual(self.kernel.run('@report file="page.html" [1.0] .< 2').outputs, [])
        self.assertEqual(frame["srcdoc"], self.page.read_text(encoding="utf-8"))

    def test_text_stays_text_and_the_page_stays_in_its_frame(self):
        markup = self.shown(SOURCE)
        tags, attributes = zip(*Tags(markup).found)
        self.assertEqual((tags, attributes[1]["title"]), (("div", "iframe", "p"), "Report on " + SOURCE))
        self.page.write_text("<meta charset=utf-8>" + re.sub('(?="></iframe>)', PROBE, markup), encoding="utf-8")
        command = ["chromium", *FLAGS, f"--user-data-dir={self.kernel.folder}/profile", "--enable-logging=stderr",
                   "--dump-dom", self.page.as_uri()]
        console = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stderr
        self.assertIn("drawn: 0 true", console)
        self.assertIn("kept in: SecurityError", console)
        self.assertNotIn("Uncaught", console)


if __name__ == "__main__":
    unittest.main()
