"""The prompt, through a real pseudo-terminal."""

import os
import pty
import re
import select
import signal
import tempfile
import termios
import unittest
from pathlib import Path

DOTLENS = os.environ["DOTLENS"]
READY = "\x1b[?2004h"  # The editor asks for bracketed paste each time that it starts.
DONE = "\x1b[?2004l"
INDENT = " " * len("dotlens> ")
UP, HOME, END = "\x1b[A", "\x1b[H", "\x1b[F"


class Prompt:
    def __init__(self, state, *arguments, **variables):
        environment = {**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(state), "LC_ALL": "C", **variables}
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.execve(DOTLENS, [DOTLENS, *arguments], environment)
        self.unread = b""
        self.banner = self.until("dotlens> " if environment["TERM"] == "dumb" else READY)

    def until(self, marker):
        while marker.encode() not in self.unread:
            assert select.select([self.terminal], [], [], 30)[0], f"no {marker!r} in {self.unread!r}"
            self.unread += os.read(self.terminal, 65536)
        seen, _, self.unread = self.unread.partition(marker.encode())
        return re.sub(r"\x1b\[[\d;?]*\w|\r", "", seen.decode(errors="replace"))

    def send(self, keys):
        os.write(self.terminal, keys.encode(errors="surrogateescape"))

    def enter(self, keys):
        """What is printed between the end of editing and the next prompt."""
        self.send(keys)
        self.until(DONE)
        return self.until(READY).strip()

    def paste(self, text):
        return self.enter(f"\x1b[200~{text}\x1b[201~")

    def close(self):
        if self.pid:
            os.kill(self.pid, signal.SIGKILL)
            os.waitpid(self.pid, 0)
        os.close(self.terminal)


class Terminal(unittest.TestCase):
    def setUp(self):
        self.state = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.prompt = self.start(self.state)

    def start(self, state, *arguments, **variables):
        prompt = Prompt(state, *arguments, **variables)
        self.addCleanup(prompt.close)
        return prompt

    def test_banner_value_and_leaving(self):
        self.assertIn("Try", self.prompt.banner)
        self.assertIn("UndefVarError", self.prompt.enter("nowhere\r"))
        self.assertEqual(self.prompt.enter("1 + 2\r"), "3")
        self.prompt.send("\x04")
        self.prompt.until(DONE)
        _, status = os.waitpid(self.prompt.pid, 0)
        self.prompt.pid = None
        self.assertEqual(status, 0)
        self.assertTrue(termios.tcgetattr(self.prompt.terminal)[3] & termios.ECHO)

    def test_editing_a_line_above(self):
        self.assertEqual(self.prompt.enter(f"(1 +\r2{UP}4\x05)\r"), "43")

    def test_history_is_shared_and_keeps_entries_whole(self):
        other = self.start(self.state)
        self.prompt.enter("begin\r40 + 2\rend\r")
        other.enter("5 * 5\r")
        later = self.start(self.state)
        self.assertEqual(later.enter(UP + "\r"), "25")
        self.assertEqual(later.enter("\x1240 +\r"), "42")

    def test_the_history_file_is_entries_that_end_in_zero_bytes(self):
        path = self.state / "dotlens/history"
        path.parent.mkdir()
        path.write_bytes("(1 +\n\t2)\0é = 5\0".encode() + b'"caf\xe9"\0')
        prompt = self.start(self.state)
        self.assertEqual(prompt.enter(UP * 3 + "\r"), "3")
        self.assertEqual(prompt.enter("\x12é =\r"), "5")
        self.assertTrue(path.read_bytes().endswith(b'\xe9"\0' + "(1 +\n\t2)\0é = 5\0".encode()))

    def test_two_prompts_write_at_once(self):
        prompts = self.prompt, self.start(self.state)
        batches = [[f"({side} +\n{k});" for k in range(100)] for side in (1, 2)]
        for prompt, batch in zip(prompts, batches):
            prompt.send("\x1b[200~" + "\n".join(batch) + "\n\x1b[201~")
        for prompt in prompts:
            prompt.enter("")
        self.assertCountEqual((self.state / "dotlens/history").read_text().split("\0"), sum(batches, [""]))

    def test_search_takes_the_text_as_it_stands(self):
        for entry in "2 .* 3", "2 .* 4", "2 + 5", "[7, 8][1]":
            self.prompt.enter(entry + "\r")
        self.assertEqual(self.prompt.enter("\x122 .* \x12\r"), "6")
        self.assertEqual(self.prompt.enter("\x12][x\x7f\x05 + 1\r"), "8")
        self.assertEqual(self.prompt.enter("9\x122\x07\r"), "9")

    def test_line_keys_keep_to_their_line(self):
        self.assertEqual(self.prompt.enter(f"(1 +\r20{HOME}3{END})\r"), "321")
        self.assertEqual(self.prompt.enter("(1 +\r20\x155)\r"), "6")
        self.assertEqual(self.prompt.enter(f"(1 + 9 *\r2){UP}{END}\x02\x02\x02\x0b\r"), "3")

    def test_text_that_is_not_utf8_is_named(self):
        self.assertIn("not UTF-8", self.prompt.enter("caf\udce9\r"))
        self.assertIn("not UTF-8", self.prompt.enter("\x1b[200~caf\udce9\x1b[201~\r"))

    def test_a_dumb_terminal_gets_no_escapes(self):
        prompt = self.start(self.state, TERM="dumb")
        prompt.send("(20 +\r22)\r")
        while not prompt.unread.endswith(b"dotlens> "):
            prompt.unread += os.read(prompt.terminal, 4096)
        self.assertEqual(prompt.unread, b"(20 +\r\n22)\r\n42\r\n\r\ndotlens> ")

    def test_an_editor_gets_the_path_as_one_word(self):
        path = self.state.resolve() / '-a "b" $(c) %s;.jl'
        path.write_text("\nf(x) = x\n")
        prompt = self.start(self.state, "-i", path, JULIA_EDITOR="printf '<%s>'")
        self.assertEqual(prompt.enter("@edit f(1)\r"), f"<{path}>")

    def test_history_that_cannot_be_saved(self):
        (self.state / "file").touch()
        prompt = self.start(self.state / "file")
        self.assertRegex(prompt.enter("6 * 7\r"), r"history is not saved.*\n42")
        self.assertEqual(prompt.enter(UP + "\r"), "42")

    @unittest.skipUnless(os.path.ismount("/sys"), "it needs a folder that even root cannot write to")
    def test_the_cause_is_named_when_the_folder_cannot_be_made(self):
        self.assertRegex(self.start("/sys").enter("1\r"), "not saved.*(not permitted|denied|Read-only)")

    def test_completion(self):
        self.prompt.enter("struct P; weight; width; end; a_point = P(3, 4);\r")
        self.assertEqual(self.prompt.enter("a_poi\t.we\t\r"), "3")
        self.assertEqual(self.prompt.enter("\\alpha\t\\_1\t = 5; α₁\r"), "5")
        self.assertEqual(self.prompt.enter("@sho\t 1;\r"), "1 = 1")
        self.prompt.send("a_point.w\t")
        self.assertIn("weight", self.prompt.until("width"))

    def test_completing_options_and_their_values(self):
        self.assertIn('"command": "lower"', self.prompt.enter("@lower form\t:j\t f.(x)\r"))
        self.prompt.send("@code_loop \t")
        self.assertIn("concrete=", self.prompt.until("passes="))

    def test_a_tab_in_an_unmarked_paste_is_kept(self):
        self.assertEqual(self.prompt.enter("sum([1\t2])\r"), "3")

    def test_pasting_code(self):
        self.assertRegex(self.prompt.paste("function f(x)\r\tx + 1\rend;\r\rf(1)\rf(2"), r"f\(1\)\n2$")
        self.assertEqual(self.prompt.enter("0)\r"), "21")

    def test_pasting_a_transcript_drops_its_output(self):
        shown = self.prompt.paste("julia> x = 1 +\r       2\r3 is [not code\r\rdotlens> 2x\r6\r")
        self.assertEqual(shown, f"dotlens> x = 1 +\n{INDENT}2\n3\n\ndotlens> 2x\n6")

    def test_pasting_a_transcript_from_a_page(self):
        shown = self.prompt.paste('# note\rjulia>\xa0x = "a\r' + "\xa0" * 7 + 'b"\rerror("output")\r')
        self.assertEqual(shown, f'dotlens> # note\n\ndotlens> x = "a\n{INDENT}b"\n"a\\nb"')

    def test_a_pasted_comment_or_docstring_keeps_the_code_below_it(self):
        self.prompt.paste('julia> # one\r       # two\r       x = 2\r2\r\rjulia> "Doubles."\r       f(v) = 2v\rf\r')
        self.prompt.paste('"Halves."\rg(v) = v / 2\r')
        answers = [self.prompt.enter(entry + "\r") for entry in ("f(x)", "?f", "?g")]
        self.assertEqual(answers, ["4", "Doubles.", "Halves."])

    def test_a_pasted_control_character_is_not_sent_to_the_terminal(self):
        self.assertEqual(self.prompt.paste('length("\x07")\r'), 'dotlens> length("\ufffd")\n1')

    def test_keys_without_a_meaning_leave_no_text(self):
        shift_left, f5, alt_left = "\x1b[1;2D", "\x1b[15~", "\x1b[1;3D"
        self.assertEqual(self.prompt.enter(f"1 + 2{shift_left}{f5}0{alt_left}3\x1b[C\x1b[D\x1b[D4\r"), "4321")

    def test_a_string_completes_as_a_path(self):
        (self.state / "a [b]").mkdir()
        (self.state / "a [b]/sinpi_table.jl").write_text("6 * 7")
        self.assertEqual(self.prompt.enter(f'include("{self.state}/a [\tsinp\t")\r'), "42")
        self.assertEqual(self.prompt.enter('"$(sinp\t(0.5)) \\pi\t"\r'), '"1.0 π"')

    def test_control_c_drops_the_line(self):
        self.prompt.send("(123 +")
        self.prompt.until("+")
        self.prompt.enter("\x03")
        self.assertEqual(self.prompt.enter("4\r"), "4")

    def test_control_c_stops_a_computation(self):
        self.prompt.send("x = 7; println(1234 + 1); while true end\r")
        self.prompt.until("1235")
        self.prompt.send("\x03")
        self.assertIn("InterruptException", self.prompt.until(READY))
        self.assertEqual(self.prompt.enter("x\r"), "7")

    def test_output_fits_the_window_after_a_resize(self):
        for rows in 40, 12:
            termios.tcsetwinsize(self.prompt.terminal, (rows, 60))
            lines = self.prompt.enter("collect(1:100)\r").splitlines()
            self.assertIn(len(lines), range(rows - 5, rows))

    def test_the_middle_of_a_long_string_is_left_out(self):
        termios.tcsetwinsize(self.prompt.terminal, (24, 50))
        self.assertEqual(self.prompt.enter('"a"^5000\r'), f'"{"a" * 165}" ⋯ 4670 bytes ⋯ "{"a" * 165}"')
        self.assertIn(f'"{"é" * 16}" ⋯ 338 bytes ⋯ "{"é" * 15}"', self.prompt.enter('["é"^200]\r'))

    def test_the_prose_of_a_listing_breaks_between_words(self):
        termios.tcsetwinsize(self.prompt.terminal, (24, 50))
        shown = self.prompt.enter("@explain exp.(ones(64))\r")
        self.assertLessEqual(max(map(len, shown.splitlines())), 50)
        self.assertIn("call it for one element at a time", " ".join(shown.split()))

    def test_a_long_line_is_cut_to_keep_its_carets_under_it(self):
        termios.tcsetwinsize(self.prompt.terminal, (24, 40))
        self.prompt.enter(f"f() = {'1 + ' * 20}wrong{' + 1' * 20};\r")
        lines = self.prompt.enter("f()\r").splitlines()
        row = next(k for k, line in enumerate(lines) if "^^^^^" in line)
        self.assertEqual(lines[row - 1].index("wrong"), lines[row].index("^"))
        self.assertLessEqual(len(lines[row - 1]), 40)

    def test_help(self):
        self.assertIn("Ctrl-R", self.prompt.enter("?\r"))
        termios.tcsetwinsize(self.prompt.terminal, (24, 50))
        self.assertLessEqual(max(map(len, self.prompt.enter("?@code_native\r").splitlines())), 50)
        self.prompt.enter(f'"{"one " * 13}one\\ntwo\\n- three" told() = 0\r')
        self.assertEqual(self.prompt.enter("?told\r").split("\n")[1:], ["one one two", "- three"])
        self.assertRegex(self.prompt.enter("?@trace\r"), r"level=N  1 for arrays.*\n {11}\w")
        self.prompt.enter('"Halves it." half(x) = x / 2\r')
        self.assertEqual(self.prompt.enter("?half\r"), "Halves it.")
        self.assertIn("no help on `nowhere`", self.prompt.enter("?nowhere\r"))


if __name__ == "__main__":
    unittest.main()
