"""What `file=` may overwrite, and names of files that are not UTF-8."""

import json
import os
import re
import resource
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from prompt import COMMANDS, DOTLENS

PROGRAM = str(Path(DOTLENS).resolve())
ALL_COMMANDS = [*COMMANDS, "code_c", "code_mlir", "code_opencl", "code_ptx", "report"]


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def run_here(self, *words, **options):
        done = subprocess.run([PROGRAM, *words], cwd=self.folder, capture_output=True, timeout=60, **options)
        return done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


class Overwriting(InFolder):
    def test_code_is_refused_before_an_operand_runs(self):
        paths = ["main", "./part.txt", "hard", "soft.c", "other.jl", "UPPER.JL", "alias.c", "tool"]
        attempts = [f'@{command} file="main" print("ran") .+ 1' for command in ALL_COMMANDS]
        attempts += [f'@code_c file="{path}" print("ran") .+ 1' for path in paths]
        attempts += ['code_llvm(abs, (Int,); file="main")']
        script = "".join(f"try {attempt} catch e; println(e.msg) end\n" for attempt in attempts)
        for name, text in ("main", 'include("part.txt")\n' + script), ("tool", "#!/usr/bin/env julia\n"):
            (self.folder / name).write_text(text)
        for name in "part.txt", "other.jl", "UPPER.JL":
            (self.folder / name).write_text("1\n")
        os.link(self.folder / "part.txt", self.folder / "hard")
        os.symlink("main", self.folder / "soft.c")
        os.symlink("other.jl", self.folder / "alias.c")
        before = self.contents()
        output, error = self.run_here("main")
        self.assertRegex(output + error, rf"^(file= will not overwrite .*\n){{{len(attempts)}}}$")
        self.assertEqual(self.contents(), before)

    def test_a_file_that_is_piped_in_or_loaded_by_an_operand(self):
        (self.folder / "part").write_text("[1.0]")
        (self.folder / "piped").write_text('@code_c file="piped" [1] .+ 1\n@code_c file="part" include("part") .+ 1\n')
        before = self.contents()
        with open(self.folder / "piped") as piped:
            self.assertEqual(self.run_here(stdin=piped)[1].count("this session has loaded"), 2)
        self.assertEqual(self.contents(), before)

    def test_another_file_is_replaced_through_its_link_and_keeps_its_mode(self):
        kernel = self.folder / "kernel.c"
        kernel.touch(0o640)
        os.symlink("kernel.c", self.folder / "link")
        self.assertEqual(self.run_here("-e", '@code_c file="link" [1] .+ 1'), ("", ""))
        self.assertIn("fused_add", kernel.read_text())
        self.assertEqual(kernel.stat().st_mode & 0o777, 0o640)
        self.assertIn("fused_add", self.run_here("-e", '@code_c file="/dev/stdout" [1] .+ 1')[0])

    def test_a_failed_write_loses_nothing(self):
        def allow_little():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        (self.folder / "kernel.c").write_text("earlier")
        error = self.run_here("-e", '@code_c file="kernel.c" [1] .+ 1', preexec_fn=allow_little)[1]
        self.assertRegex(error, "kernel.c.*File too large")
        self.assertEqual(self.contents(), {"kernel.c": b"earlier"})


class Encoding(InFolder):
    def test_a_name_that_is_not_utf8_loses_no_key(self):
        script = "f(v) = v > 0 ? v : 0; g(v) = f.(2 * v)\n"
        script += "".join(f"@{command} format=:json g([1.0])\n" for command in COMMANDS)
        for name in b"caf\xe9.jl", "caf\ufffd.jl".encode():
            (self.folder / os.fsdecode(name)).write_text(script)
        output, error = self.run_here(b"caf\xe9.jl")
        keys = [re.findall(r'"\w+": ', text) for text in (output, self.run_here("caf\ufffd.jl")[0])]
        self.assertEqual((keys[0], error), (keys[1], ""))
        loop = json.loads(output.splitlines()[-1])["loops"][-1]
        self.assertEqual(loop["nodes"][0]["method"]["file"], "caf\ufffd.jl")


if __name__ == "__main__":
    unittest.main()
