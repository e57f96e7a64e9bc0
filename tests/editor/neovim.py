#!/usr/bin/env python3
"""`dotlens lsp` under a real client."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from client import DOTLENS


class Neovim(unittest.TestCase):
    def test_an_unsaved_line_is_marked_explained_and_fixed(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.jl").write_text("σ² = rand(5000)\ncube(x) = x^3\n")
            Path(folder, "steps.lua").write_text(Path(__file__).with_suffix(".lua").read_text())
            homes = {f"XDG_{kind}_HOME": folder for kind in ("CACHE", "STATE", "DATA")}
            run = subprocess.run(
                ["nvim", "--headless", "--clean", "-n", "a.jl", "-c", "luafile steps.lua", "-c", "qa!"],
                cwd=folder, env={**os.environ, **homes, "DOTLENS": str(Path(DOTLENS).resolve())},
                stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
        self.assertTrue(run.stdout, run.stderr)
        seen = json.loads(run.stdout)
        self.assertIn("Method:       cube(x)", seen.pop("hover"))
        self.assertEqual(seen, {"marked": "*", "code": "fusion-break", "definition": 1,
                                "fixed": 's = "😀"; y = cube.(σ² .* 2)'})


if __name__ == "__main__":
    unittest.main()
