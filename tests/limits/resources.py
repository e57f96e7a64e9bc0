"""The number of threads, and a process that is short of memory or cannot start threads."""

import os
import resource
import shutil
import subprocess
import tempfile
import unittest

DOTLENS = os.environ["DOTLENS"]
NOBODY = 65534
WORK = "x = rand(10^6); A = rand(400, 400); for _ in 1:3; sin.(x); A * A; GC.gc(); end;"
THREADS = 'length(readdir("/proc/self/task"))'


def run(code, *flags, program=DOTLENS, before=None, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    done = subprocess.run(
        [program, *flags],
        input=code + "\n",
        env={**environment, **variables},
        preexec_fn=before,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=120,
    )
    return done.returncode, done.stdout.strip()


class Threads(unittest.TestCase):
    def test_one_setting_governs_loops_and_products(self):
        code = "x = rand(10^6); print(BLAS.get_num_threads(), ' '); @explain sin.(x)"
        for flags, variables, count in (
            (["-t", "3"], {"JULIA_NUM_THREADS": "5", "OMP_NUM_THREADS": "wrong"}, 3),
            (["-t", "3,1"], {}, 3),
            (["--threads=4,auto"], {}, 4),
            ([], {"JULIA_NUM_THREADS": "5,0", "OMP_NUM_THREADS": "7"}, 5),
            ([], {"JULIA_NUM_THREADS": "", "OMP_NUM_THREADS": " 7,2,2 "}, 7),
        ):
            self.assertRegex(run(code, *flags, **variables)[1], rf"(?s)^{count} .* {count} threads")

    def test_auto_is_the_cores_that_are_allowed(self):
        def pin():
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

        for variables in {}, {"JULIA_NUM_THREADS": "auto,1", "OMP_NUM_THREADS": "7"}:
            self.assertEqual(run("BLAS.get_num_threads()", before=pin, **variables), (0, "1"))

    def test_a_bad_count_is_named(self):
        for value in "0", "-1", "two", "2,", "2,x", "1.5", "9" * 30:
            for name in "JULIA_NUM_THREADS", "OMP_NUM_THREADS":
                status, output = run("1", **{name: value})
                self.assertEqual(status, 2)
                self.assertRegex(output, f"{name} takes .*'{value}'")
            self.assertIn("--threads takes", run("1", "-t", value)[1])

    def test_one_thread_starts_no_other(self):
        # The process's first thread only waits for the one that has the deep stack.
        self.assertEqual(run(WORK + THREADS, "-t", "1", OPENBLAS_NUM_THREADS="8"), (0, "2"))

    def test_the_program_can_limit_products(self):
        code = "[(BLAS.set_num_threads(n); BLAS.get_num_threads()) for n in (1, 2, 9, nothing)] |> print"
        self.assertEqual(run(code, "-t", "3"), (0, "[1, 2, 3, 3]"))

    def test_products_are_right_and_have_the_same_bits(self):
        code = """sizes = (333, 401, 517), (2001, 700, 1), (3, 900, 1203), (70, 999, 33);
        for T in (Float64, Float32), (m, k, n) in sizes
            A = T.(sin.(reshape(1:m*k, m, k))); B = T.(cos.(reshape(1:k*n, k, n)))
            At, Bt = permutedims(A), permutedims(B)
            for C in (A * B, At' * B, A * Bt', At' * Bt')
                @assert all(abs(C[i, j] - sum(A[i, :] .* B[:, j])) < 1e-3 for i in m:-29:1, j in n:-31:1)
                println(sum(reinterpret(T == Float64 ? UInt64 : UInt32, vec(C)) .* (1:m*n)))
            end
        end"""
        status, output = run(code, "-t", "1")
        self.assertEqual((status, len(output.split())), (0, 32), output)
        for count in "2", "5":
            self.assertEqual(run(code, "-t", count), (0, output))


class Shortage(unittest.TestCase):
    SESSION = """kept = 42;
        sum(sqrt.(fill(4.0, 10^6)) .+ 1)
        f(n) = n == 0 ? 0 : 1 + f(n - 1); f(2000)
        try g(n) = g(n) + 1; g(1) catch e; typeof(e) end
        try sum(ones(200, 200) * ones(200, 200)) catch e; e.msg end
        GC.gc(); kept"""

    def limit(self, kind, kibibytes):
        return lambda: resource.setrlimit(kind, (kibibytes << 10, kibibytes << 10))

    def test_little_address_space(self):
        for size in 300_000, 400_000, 500_000, 800_000, 2_000_000:
            with self.subTest(size):
                status, output = run(self.SESSION, "-t", "4", before=self.limit(resource.RLIMIT_AS, size))
                product = "8.0e6" if size >= 800_000 else '(8.0e6|"OpenBLAS needs.*ulimit.*)'
                self.assertRegex(output, f"^3.0e6\n2000\nStackOverflowError\n{product}\n42$")
                self.assertEqual(status, 0)

    def test_a_full_heap_keeps_the_session(self):
        for kind, size, item in (
            (resource.RLIMIT_AS, 400_000, "zeros(20)"),
            (resource.RLIMIT_DATA, 200_000, "zeros(10^5)"),
        ):
            code = f"""all = [];
                while true; push!(all, {item}); end
                empty!(all); sum(abs.(fill(-1.0, 10^5)) .* 3)"""
            self.assertRegex(run(code, before=self.limit(kind, size))[1], r"(?s)^ERROR: OutOfMemoryError.*\n300000.0$")

    def test_too_little_to_start(self):
        status, output = run("1", before=self.limit(resource.RLIMIT_DATA, 50_000))
        self.assertEqual(status, 1)
        self.assertIn("too little to start", output)

    def test_no_thread_can_start(self):
        def forbid_threads():
            if os.getuid() == 0:  # whom the limit does not bind
                os.setuid(NOBODY)
            resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))

        with tempfile.TemporaryDirectory() as folder:
            os.chmod(folder, 0o755)
            copy = shutil.copy(DOTLENS, folder)
            result = run(f"{self.SESSION}\n{THREADS}", "-t", "4", program=copy, before=forbid_threads)
        self.assertEqual(result, (0, "3.0e6\n2000\nStackOverflowError\n8.0e6\n42\n1"))


if __name__ == "__main__":
    unittest.main()
