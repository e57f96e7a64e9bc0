"""Users' names, strings and paths stay text in every listing: each target's own tools still read it."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DOTLENS = os.environ["DOTLENS"]
NAME = '-a "b" %s $(c) <script>\nd\\.jl'
SETUP = """
x = int = NAN = α′ = __LINE__ = [1.0, 2.0]
tag(text) = 2.0
double(v) = v .* 2
"""
EXPRESSIONS = [
    'x .+ tag("*/ \\" </script><!-- %s%n ??/ \x1b\x0c\u202e")',
    "(x .+ # ??/\n 1 .+ #= */ \\\n =# 2)",
    "int .+ NAN .* α′ .- __LINE__",
    "double(x)",
    "2.0 \\ 3.0",
]
READERS = {
    "@code_c main=true": "gcc -std=c11 -Wall -Wextra -Werror -fsyntax-only -xc",
    "@code_opencl": "clang -xcl -cl-std=CL1.2 -fsyntax-only",
    "@code_mlir": "mlir-opt -o /dev/null",
    "@code_llvm": "llvm-as -o /dev/null",
    "@code_native syntax=:att dump_module=true": "llvm-mc -o /dev/null",
}


class Quoting(unittest.TestCase):
    def listings(self, command):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        uses = [f'{command} file="{k}" ({expression})\n' for k, expression in enumerate(EXPRESSIONS)]
        (folder / NAME).write_text(SETUP + "".join(uses), encoding="utf-8")
        subprocess.run([DOTLENS, "--", NAME], cwd=folder, check=True)
        return [folder / str(k) for k in range(len(EXPRESSIONS))]

    def test_code(self):
        for command, reader in READERS.items():
            for path in self.listings(command):
                subprocess.run([*reader.split(), path], check=True)

    def test_json(self):
        objects = [json.loads(path.read_bytes()) for path in self.listings("@which format=:json")]
        self.assertIn(EXPRESSIONS[0], objects[0]["source"])
        self.assertEqual(objects[3]["calls"][0]["method"]["file"], NAME)

    def test_page(self):
        pages = [path.read_bytes() for path in self.listings("@report")]
        self.assertEqual(len({(page.count(b"<script"), page.count(b"</script")) for page in pages}), 1)


if __name__ == "__main__":
    unittest.main()
