"""What a script sees of its process: its own path, standard input, Ctrl-C and the exit."""

import os
import resource
import select
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from subprocess import PIPE

from scripts import DOTLENS, run


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)

    def printed(self, *arguments, **options):
        status, out, error = run(*arguments, cwd=self.folder, **options)
        self.assertEqual((status, error), (0, ""))
        return out


class OwnPath(InFolder):
    def test_a_script_knows_that_it_is_the_program(self):
        self.write("real/a.jl", 'print(abspath(PROGRAM_FILE) == @__FILE__, " ", @__DIR__, " ", PROGRAM_FILE)')
        (self.folder / "link").symlink_to("real")
        (self.folder / "b.jl").symlink_to("real/a.jl")
        for path, folder in [
            ("real/a.jl", "real"),
            ("./real/../real//a.jl", "real"),
            ("link/a.jl", "link"),
            ("b.jl", ""),
            (f"{self.folder}/link/a.jl", "link"),
        ]:
            self.assertEqual(self.printed(path), f"true {self.folder / folder} {path}")

    def test_paths_outlast_a_change_of_folder(self):
        self.write("top/a.jl", 'cd("/"); println(@__FILE__); include("../top/sub/b.jl")')
        self.write("top/sub/b.jl", 'println(@__FILE__); cd("/usr"); include("c.jl")')
        self.write("top/sub/c.jl", "macro here(); :(@__DIR__); end\nprintln(@here)")
        top = self.folder / "top"
        self.assertEqual(self.printed("top/a.jl"), f"{top}/a.jl\n{top}/sub/b.jl\n{top}/sub\n")

    def test_code_that_is_in_no_file(self):
        self.write("a.jl", "print(abspath(PROGRAM_FILE) == @__FILE__, isinteractive())")
        code = 'print(repr(PROGRAM_FILE), @__DIR__); include("a.jl")'
        self.assertEqual(self.printed("-e", code), f'""{self.folder}falsefalse')
        self.assertEqual(self.printed("-", text=code), f'"-"{self.folder}falsefalse')
        self.assertEqual(self.printed("-i", "-e", code), f'""{self.folder}falsetrue')


class Input(InFolder):
    def test_a_script_reads_its_input(self):
        self.write("a.jl", "n = parse(Int, readline()); print(read!(stdin, zeros(UInt8, n)), readlines(), eof(stdin))")
        self.assertEqual(self.printed("a.jl", text="2\r\nabc\nd"), 'UInt8[0x61, 0x62]["c", "d"]true')

    def test_looking_ahead_in_a_pipe(self):
        code = "read(stdin, 8190); print(repr(peek(stdin, UInt32)), read(stdin, String))"
        self.assertEqual(self.printed("-e", code, text="." * 8190 + "abcd"), "0x64636261abcd")

    def test_the_prompt_and_the_program_take_turns_at_a_pipe(self):
        text = "a = readline();\nsome data\na\nclose(stdin)\n1\n"
        self.assertEqual(self.printed(text=text), '"some data"\n1\n')
        self.assertEqual(self.printed("-i", "-e", "a = readline()", text="b\na\n"), '"b"\n')

    def test_redirected_input(self):
        self.write("lines", "a\nb\n")
        code = 'print(redirect_stdio(readlines; stdin = "lines"), readline())'
        self.assertEqual(self.printed("-e", code, text="c\n"), '["a", "b"]c')

    def test_ctrl_c_stops_each_kind_of_waiting(self):
        os.mkfifo(self.folder / "pipe")
        process = self.enterContext(subprocess.Popen([DOTLENS], stdin=PIPE, stdout=PIPE, stderr=PIPE, cwd=self.folder))
        self.addCleanup(process.kill)
        for work in "sleep(1e4)", "readline()", "eof(stdin)", 'read("pipe", String)', "wait(schedule(Task(readline)))":
            # The line must come without a flush, as a question would.
            process.stdin.write(f"println(1); {work}\n".encode())
            process.stdin.flush()
            self.assertTrue(select.select([process.stdout], [], [], 60)[0], work)
            self.assertEqual(process.stdout.readline(), b"1\n")
            time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            self.assertTrue(select.select([process.stderr], [], [], 60)[0], work)
            self.assertIn(b"ERROR: InterruptException", os.read(process.stderr.fileno(), 65536))


class Files(InFolder):
    def test_files_that_are_dropped_get_closed(self):
        self.write("a", "x")
        code = 'print(sum(_ -> length(read(open("a"))), 1:500))'
        limit = (64, 64)
        out = self.printed("-e", code, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, limit))
        self.assertEqual(out, "500")

    def test_a_request_that_fails_destroys_nothing(self):
        self.write("a/b/kept", "1")
        (self.folder / "link").symlink_to("a")
        (self.folder / "dangling").symlink_to("a/made")
        for code in [
            'cp("none", "a"; force = true)',
            'mv("none", "a"; force = true)',
            'cp("a/b", "a"; force = true)',
            'mv("link/b/kept", "a"; force = true)',
            'cp("a", "link/b"; force = true)',
            'mv("a", "a/b"; force = true)',
            'cp("a/b/kept", "dangling")',
            'rm("link/"; recursive = true)',
            'redirect_stdio(readline; stdin = "a/b/kept", stdout = "link/b/kept")',
        ]:
            status, _, error = run("-e", code, cwd=self.folder)
            self.assertRegex(error, "^ERROR: (Argument|IO)Error", code)
            self.assertEqual([path.name for path in self.folder.glob("a/**/*")], ["b", "kept"], code)
            self.assertEqual((self.folder / "a/b/kept").read_text(), "1")

    def test_temporary_files_go_at_exit(self):
        code = 'touch(mktempdir() * "/a"); mktemp(); touch(tempname("."));'
        code += 'mktempdir(; prefix = "kept", cleanup = false);'
        for count, ending in enumerate(['cd("/")', "error()", "mktempdir(_ -> exit(2))"], 1):
            run("-e", code + ending, cwd=self.folder, env={**os.environ, "TMPDIR": str(self.folder)})
            self.assertEqual([path.name[:4] for path in self.folder.iterdir()], ["kept"] * count)


class Tasks(unittest.TestCase):
    def test_a_failure_says_where_in_the_task_it_arose(self):
        for ending, status in ("wait(t)", 1), ("errormonitor(t)", 0):
            result = run("-e", f'step() = error("no")\nt = @async step()\n{ending}')
            self.assertEqual(result[0], status)
            self.assertRegex(result[2], r"(error|ERROR): no\n +in step at -e:1:10\n")


class Exit(unittest.TestCase):
    def test_hooks_run_latest_first_and_see_the_status(self):
        code = 'atexit(status -> print(status)); atexit(() -> print("a")); '
        for ending, status in ("", 0), ("exit(3)", 3), ("error()", 1):
            self.assertEqual(run("-e", code + ending)[:2], (status, f"a{status}"))

    def test_a_hook_that_fails_or_exits(self):
        status, out, error = run("-e", 'atexit(() -> print(1)); atexit(() -> exit(4)); atexit(() -> error("no"))')
        self.assertEqual((status, out), (4, "1"))
        self.assertRegex(error, "^ERROR: no\n")


if __name__ == "__main__":
    unittest.main()
