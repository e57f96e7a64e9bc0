"""What `meson install` and the Debian package hold, and that it works away from the checkout."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["DOTLENS"]).parent
CHECKOUT = Path(__file__).resolve().parents[2]


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, **options).stdout


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory(suffix=" a folder")))
        cls.package = output(CHECKOUT / "packaging/deb.sh", BUILD, cls.folder).strip()
        output("dpkg-deb", "--extract", cls.package, cls.folder)
        cls.program = cls.folder / "usr/bin/dotlens"
        cls.share = cls.folder / "usr/share"

    def evaluate(self, code):
        return output(self.program, "-i", input=code, cwd=self.folder, env={})

    def test_the_program_names_no_path_of_the_checkout(self):
        for folder in CHECKOUT, BUILD:
            self.assertFalse(os.fsencode(folder) + b"/" in self.program.read_bytes(), folder)

    def test_what_is_embedded_or_loaded_late(self):
        for code, expected in {
            "@which sin.([1.0])": "prelude/numbers/math.jl",
            "@less abs2(1.0)": "abs2(x",
            "@report sin.([1.0])": "</html>",
            "?sum": "sum(",
            "sum(ones(200, 200) * ones(200, 200))": "8.0e6",
        }.items():
            self.assertIn(expected, self.evaluate(code))

    def test_dependencies(self):
        depends = output("dpkg-deb", "--field", self.package, "Depends")
        for name in "libllvm", "libopenblas0", "libopencl1", "libpcre2-8-0", "libzmq5":
            self.assertIn(name, depends)

    def test_the_manual_and_the_completions_have_the_flags_of_help(self):
        def flags(text):
            return set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", text))

        texts = {
            "man": output("zcat", self.share / "man/man1/dotlens.1.gz").replace("\\-", "-"),
            "bash": (self.share / "bash-completion/completions/dotlens").read_text(),
            "zsh": (self.share / "zsh/vendor-completions/_dotlens").read_text(),
            "fish": (self.share / "fish/vendor_completions.d/dotlens.fish").read_text().replace(" -l ", " --"),
        }
        helps = "".join(output(self.program, *words, "--help") for words in ([], ["check"], ["kernel"], ["lsp"]))
        for name, text in texts.items():
            self.assertEqual(flags(text), flags(helps), name)

    def test_bash_completes(self):
        script = 'source "$1"; COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3)); _dotlens dotlens "$2" "$previous"'
        for words, typed, expected in (
            (["--inter"], "--inter", "--interactive"),
            (["--compile", "="], "", "no yes all"),
            (["--compile", "=", "a"], "a", "all"),
            (["check", "--uns"], "--uns", "--unsafe-fixes"),
            (["kernel", "--i"], "--i", "--install"),
            (["-t", ""], "", "auto"),
            (["-i", "a.j"], "a.j", ""),
        ):
            words = ["dotlens", *words]
            path = self.share / "bash-completion/completions/dotlens"
            command = ["bash", "-c", script + '; echo "${COMPREPLY[*]}"', "bash", path, typed, *words]
            self.assertEqual(output(*command, env={"previous": words[-2]}), expected + "\n")


if __name__ == "__main__":
    unittest.main()
