"""An x86-64 processor that is too old gets a message, as qemu shows."""

import os
import subprocess
import unittest


def run_on(cpu):
    command = ["qemu-x86_64", "-cpu", cpu, os.environ["DOTLENS"], "--version"]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


class OldProcessor(unittest.TestCase):
    def test_it_is_refused_by_name(self):
        for cpu in "Nehalem", "SandyBridge", "Haswell,-fma":
            done = run_on(cpu)
            self.assertEqual((done.returncode, done.stdout), (1, ""), cpu)
            self.assertIn("dotlens: this processor lacks AVX2", done.stderr)

    def test_the_first_with_avx2_is_taken(self):
        self.assertRegex(run_on("Haswell").stdout, r"^dotlens \d")


if __name__ == "__main__":
    unittest.main()
