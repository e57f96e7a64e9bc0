"""Flags, files and piped input, as another program meets them."""

import os
import select
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from subprocess import PIPE

DOTLENS = os.environ["DOTLENS"]


def run(*arguments, text=b"", **options):
    options.setdefault("stdout", PIPE)
    data = text.encode() if isinstance(text, str) else text
    done = subprocess.run([DOTLENS, *arguments], input=data, stderr=PIPE, timeout=120, **options)
    return done.returncode, (done.stdout or b"").decode(), done.stderr.decode(errors="replace")


class Flags(unittest.TestCase):
    def test_help_and_version(self):
        self.assertIn("--compile=all", run("--help")[1])
        self.assertRegex(run("--version")[1], r"^dotlens \d+\.\d+\.\d+\n$")

    def test_a_bad_flag_is_named(self):
        for flag, word in ("--compile=maybe", "maybe"), ("-t0", "'0'"), ("--colour", "--colour"):
            status, out, error = run(flag)
            self.assertEqual((status, out), (2, ""))
            self.assertIn(word, error)

    def test_code_shows_only_what_it_prints(self):
        self.assertEqual(run("-e", "1 + 1", "-e", "println(ARGS[2])", "a", "-b"), (0, "-b\n", ""))

    def test_spellings_that_julia_has(self):
        self.assertEqual(run("--compile=min", "-", "a", text="1 + 1\nprintln(ARGS[1])\n"), (0, "a\n", ""))

    def test_staying_after_code(self):
        self.assertEqual(run("-i", "-e", "x = 20", text="x + 1\n"), (0, "21\n", ""))


class Files(unittest.TestCase):
    def run_file(self, data, *arguments):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.jl").write_bytes(data.encode())
            return run("a.jl", *arguments, cwd=folder, env={**os.environ, "LC_ALL": "C"})

    def test_an_error_stops_the_file_and_points_at_its_line(self):
        status, out, error = self.run_file("println(1)\nx = missing_name\nprintln(2)\n")
        self.assertEqual((status, out), (1, "1\n"))
        self.assertRegex(error, r"(?s)^ERROR: UndefVarError.*a\.jl:2")

    def test_a_file_from_another_editor(self):
        text = "\ufeff#!/usr/bin/env dotlens\r\ncafe\u0301\u00a0=\t−1\r\nprintln(café, ARGS[1])"
        self.assertEqual(self.run_file(text, "--help"), (0, "-1--help\n", ""))

    def test_a_line_that_ends_in_a_colon(self):
        for end in "\n", "\r\n":
            text = f"pick(x) = x ? + :{end}-{end}println(pick(true)(2), pick(false)(2)){end}"
            self.assertEqual(self.run_file(text), (0, "2-2\n", ""))

    def test_a_file_that_is_left_open_is_written_at_the_end(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        for ending, status in ("", 0), ("exit(3)", 3), ("error()", 1):
            code = f'println(open("out", "w"), {status}); {ending}'
            self.assertEqual(run("-e", code, cwd=folder)[0], status)
            self.assertEqual(Path(folder, "out").read_text(), f"{status}\n")
        status, _, error = run("-e", 'println(open("/dev/full", "w"), 1)')
        self.assertEqual(status, 1)
        self.assertRegex(error, "^ERROR: .*No space left")

    def test_a_table_from_a_page_or_an_old_spreadsheet(self):
        code = 'print(readdlm("/dev/stdin", \',\'))'
        self.assertEqual(run("-e", code, text="−1,2e−1\n"), (0, "[-1.0 0.2]", ""))
        status, out, error = run("-e", code, text=b"caf\xe9,1\n")
        self.assertEqual((status, out), (0, 'Any["caf\\xe9" 1]'))
        self.assertIn("not UTF-8", error)

    def test_a_missing_file_is_named(self):
        status, _, error = run("no such file.jl")
        self.assertEqual(status, 1)
        self.assertRegex(error, r"^ERROR: .*no such file\.jl")


class Piped(unittest.TestCase):
    def start(self, *arguments):
        process = self.enterContext(subprocess.Popen([DOTLENS, *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE))
        self.addCleanup(process.kill)
        return process

    def ask(self, process, text):
        process.stdin.write(text)
        process.stdin.flush()
        self.assertTrue(select.select([process.stdout], [], [], 60)[0], "no answer")
        return process.stdout.readline()

    def test_values_and_ans(self):
        self.assertEqual(run(text="1; 2\n3;\n\nans + 1 # four\nnothing\njulia> 5"), (0, "2\n4\n5\n", ""))

    def test_it_goes_on_after_an_error(self):
        status, out, error = run(text='x = 1;\nerror("no"); x = 2\nx ** 2\nx\n')
        self.assertEqual((status, out), (1, "1\n"))
        self.assertRegex(error, r"(?s)^ERROR: no\n.*ERROR: ParseError: `\*\*`.*\n  x \*\* 2\n    \^\^\n.*:1:3")

    def test_no_part_of_a_wrong_statement_runs(self):
        status, out, error = run(text="function f()\n  “a”\n  println(1)\nend\n")
        self.assertEqual((status, out, error.count("ERROR")), (1, "", 1))

    def test_input_that_ends_too_soon(self):
        status, _, error = run(text="[1,\n2")
        self.assertEqual(status, 1)
        self.assertRegex(error, "^ERROR: ParseError")

    def test_bytes_that_are_not_text(self):
        status, out, error = run(text=b'"caf\xe9"\n1\x002\n3\n')
        self.assertEqual((status, out, error.count("not UTF-8")), (1, "3\n", 2))

    def test_a_conversation(self):
        process = self.start()
        self.assertEqual(self.ask(process, b"x = 6\n"), b"6\n")
        self.assertEqual(self.ask(process, b"x *\n7\n"), b"42\n")

    def test_an_interrupt_keeps_the_variables(self):
        process = self.start()
        self.assertEqual(self.ask(process, b"x = 7; println(0); flush(stdout); while true end\n"), b"0\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.ask(process, b"x\n"), b"7\n")
        self.assertIn(b"ERROR: InterruptException", process.stderr.readline())

    def test_an_interrupt_ends_a_set_of_tests(self):
        process = self.start()
        self.ask(process, b"spin() = (println(); flush(stdout); while true end); 0\n")
        self.ask(process, b'@testset "a" begin @testset "b" begin @test spin(); end; @test spin(); end\n')
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.ask(process, b"@test true\n"), b"Test Passed\n")
        self.assertIn(b"ERROR: InterruptException", process.stderr.readline())

    def test_an_interrupt_stops_the_export_of_many_values(self):
        process = self.start()
        self.ask(process, b"x = zeros(Bool, 2^28); 0\n")  # which would take minutes
        for command in "@code_c main=true", "@code_mlir main=true", "@code_opencl arguments=true format=:json":
            self.ask(process, f'println(); flush(stdout); {command} file="/dev/null" x .= .!x\n'.encode())
            time.sleep(0.2)  # so that it comes while the values are written
            process.send_signal(signal.SIGINT)
            self.assertEqual(self.ask(process, b"1\n"), b"1\n")

    def test_an_interrupt_does_not_wait_for_the_end_of_a_huge_array(self):
        process = self.start()
        self.ask(process, b"x = zeros(UInt8, 2^26); y = similar(x); 0\n")
        self.ask(process, b"sweep!(z, k) = for i in eachindex(z); z[i] = k; end; 0\n")
        for work in "fill!(x, k)", "(y[1] = y[end] = k; copyto!(x, y))", "sweep!(x, k)":
            # An interrupt may fall between two rounds, but not every time.
            self.assertTrue(any(self.is_stopped_midway(process, work) for _ in range(20)), work)

    def is_stopped_midway(self, process, work):
        rounds = f"for n in 1:10^9; k = n % UInt8; {work}; n == 2 && (println(); flush(stdout)); end\n"
        self.ask(process, rounds.encode())
        time.sleep(0.02)  # or it would come just as the next round starts
        process.send_signal(signal.SIGINT)
        return self.ask(process, b"x[1] != x[end]\n") == b"true\n"

    def test_overlapping_copies_in_pieces(self):
        text = "n = 2_000_000; x = collect(1:n); copyto!(x, 8, x, 1, n - 7); x[8:end] == 1:n-7\n"
        text += "copyto!(x, 1, x, 8, n - 7); x[1:n-7] == 1:n-7\n"
        self.assertEqual(run(text=text), (0, "true\ntrue\n", ""))

    def test_a_closed_pipe_ends_it_quietly(self):
        process = self.start("-e", "while true; println(1); end")
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual((process.wait(60), process.stderr.read()), (-signal.SIGPIPE, b""))

    def test_a_full_disk_is_an_error(self):
        for arguments in [], ["-e", "println(1); exit(0)"], ["-e", "while true; println(1); end"], ["--version"]:
            with open("/dev/full", "wb") as full:
                status, _, error = run(*arguments, text="1\n", stdout=full)
            self.assertEqual(status, 1)
            self.assertRegex(error, "^ERROR: .*No space left")

    def test_a_failed_write_to_standard_error_is_a_failure(self):
        with open("/dev/full", "wb") as full:
            self.assertEqual(subprocess.call([DOTLENS, "-e", "println(stderr, 1)"], stderr=full), 1)

    def test_help_has_an_example_of_each_command_that_runs(self):
        lines = run(text="?\n")[1].splitlines()
        commands = [line.split()[0] for line in lines if line.startswith("  @")]
        examples = [line.strip() for line in lines if line.startswith("   ")]
        self.assertEqual((lines[0].split()[0], len(lines)), ("@lower", 2 * len(commands) + 3))
        self.assertEqual([example.split()[0] for example in examples], commands)
        with tempfile.TemporaryDirectory() as folder:
            status, _, error = run(text="\n".join(examples), cwd=folder)
        self.assertEqual(status, 0, error)

    def test_help_on_dots_and_macros(self):
        self.assertEqual(run(text="\ufeff?\xa0sin.\r\n"), run(text="?sin\n"))
        for name in ("broadcasted", "materialize!", "literal_pow", "kwcall", "Generator", "vect"):
            self.assertRegex(run(text=f"?{name}\n")[1], r"^(`|The lazy|Runs a lazy)")
        self.assertIn("`y .= ex` stores", run(text="?.=\n")[1])
        self.assertRegex(run(text="?@.\n?@show\n?@no\n")[1], "^`@. y = .*\n.*Julia's macro.*\nThere is no help")

    def test_an_option_that_is_refused_is_not_suggested(self):
        self.assertIn("it takes level=N, limit=N\n", run(text='@trace file="a" 1\n')[2])

    def test_a_statement_of_many_lines(self):
        self.assertEqual(run(text="begin\n" + "# note\n" * 100000 + "1\nend\n"), (0, "1\n", ""))


if __name__ == "__main__":
    unittest.main()
