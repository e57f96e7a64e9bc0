"""What the prompt draws, as tmux shows it."""

import os
import subprocess
import tempfile
import time
import unittest

DOTLENS = os.environ["DOTLENS"]
INDENT = " " * len("dotlens> ")


class Screen(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.tmux("new-session", "-d", "-x80", "-y10", "env", f"XDG_STATE_HOME={self.folder}", DOTLENS)
        self.addCleanup(self.tmux, "kill-server")
        self.expect("dotlens>")

    def tmux(self, *words):
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{self.folder}/socket", *words]
        return subprocess.check_output(command, encoding="utf-8", env={**os.environ, "LC_ALL": "C.UTF-8"})

    def type(self, text):
        self.tmux("send-keys", "-H", *(f"{byte:x}" for byte in text.encode()))

    def expect(self, *ending):
        """Waits for the window and its history to end in these lines, and returns all of them."""
        deadline = time.monotonic() + 30
        while time.monotonic() < deadline:
            lines = self.tmux("capture-pane", "-p", "-S-").rstrip().split("\n")
            if tuple(lines[-len(ending) :]) == ending:
                return lines
            time.sleep(0.02)
        self.fail(f"{lines} does not end in {ending}")

    def test_an_entry_taller_than_the_window_scrolls(self):
        body = [f"{INDENT}x = {k}" for k in range(15)]
        self.type("begin\r" + "".join(f"x = {k}\r" for k in range(15)) + "end")
        self.expect(*body[6:], INDENT + "end")
        self.type("\x1b[A" * 16 + "\x1b[F # top")
        self.expect("dotlens> begin # top", *body[:9])
        self.type("\r")
        lines = self.expect("dotlens> begin # top", *body, INDENT + "end", "14", "", "dotlens>")
        self.assertEqual(lines.count(body[3]), 1)

    def test_a_wrapped_line_is_drawn_once_after_a_resize(self):
        self.type("\r" * 10 + "1" * 100)
        self.expect("dotlens> " + "1" * 71, "1" * 29)
        for width, key in (40, "2"), (120, "3"):
            self.tmux("resize-window", f"-x{width}", "-y10")
            while self.width() != width:
                time.sleep(0.02)
            self.type("\x7f" + key)
            text = "dotlens> " + "1" * 99 + key
            self.expect("dotlens>", "", *(text[k : k + width] for k in range(0, len(text), width)))

    def width(self):
        """As the program sees it, which may be later than tmux."""
        terminal = self.tmux("display", "-p", "#{pane_tty}").strip()
        return int(subprocess.check_output(["stty", "-F", terminal, "size"]).split()[1])

    def test_wide_characters_wrap_whole(self):
        self.type("#" * 70 + "日本\x1b[D")
        self.expect("dotlens> " + "#" * 70, "日本")
        self.type("!")
        self.expect("dotlens> " + "#" * 70, "日!本")

    def test_candidates_come_below_the_whole_entry(self):
        self.type("(sinco\r+ 1\x1b[A\x1b[F\t")
        self.expect("dotlens> (sincos", INDENT + "+ 1")
        self.type("\t")
        entry = "dotlens> (sincos", INDENT + "+ 1"
        self.expect(*entry, "sincos    sincosd   sincospi", *entry)


if __name__ == "__main__":
    unittest.main()
