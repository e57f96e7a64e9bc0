"""`dotlens kernel`, as Jupyter's own client sees it."""

import base64
import json
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import zmq
from jupyter_client.connect import write_connection_file
from jupyter_client.session import Session

from front_end import DOTLENS, PATIENCE, Kernel, plain
from transcripts import comparable, matches, steps_of
from tutorial import DOCS, notebook_text

SPINS = 'spin(x) = (while x >= 0; x = abs(sin(x)); end; x); print("started"); '


class Cells(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.kernel = cls.enterClassContext(Kernel())
        cls.client = cls.kernel.client

    def test_kernel_info(self):
        info = self.kernel.ask("kernel_info")
        self.assertEqual((info["implementation"], info["language_info"]["name"]), ("dotlens", "julia"))
        self.assertEqual(self.kernel.run("isinteractive(), VERSION").result,
                         f'(true, v"{info["language_info"]["version"]}")')

    def test_the_last_statement_gives_the_result(self):
        for code, result in {
            "a = 1\na + 1\n[a, 2] .* 2": "2-element Vector{Int64}:\n 2\n 4",
            "a = 3;  # quiet\n\n": "",
            "ans + 1": "4",
            "a = 1; a + 5": "6",
            "7\nnothing": "",
            "# only a comment": "",
            "": "",
            "a = 0\r\nfor i in 1:3\r\n  a += i\r\nend\r\na": "6",
            "\njulia> a = 20\n20\n\njulia> a + 1\n21": "21",
            '"σ🙂"': '"σ🙂"',
        }.items():
            outcome = self.kernel.run(code)
            self.assertEqual(outcome.reply["status"], "ok")
            self.assertEqual(outcome.outputs, [("execute_result", result)] * bool(result))
            self.assertEqual(outcome.contents("execute_input")[0]["code"], code)

    def test_only_stored_cells_are_numbered(self):
        number = self.kernel.run("11").reply["execution_count"]
        silent = self.kernel.run('println(1); display(2); hidden = 3', silent=True)
        self.assertEqual((silent.messages, silent.reply["execution_count"]), ([], number))
        unstored = self.kernel.run("hidden", store_history=False)
        self.assertEqual((unstored.result, unstored.reply["execution_count"]), ("3", number))
        stored = self.kernel.run("ans")
        self.assertEqual((stored.result, stored.contents("execute_result")[0]["execution_count"]), ("11", number + 1))
        for options, expected in (
            ({"hist_access_type": "tail", "n": 2}, [[1, number, "11"], [1, number + 1, "ans"]]),
            ({"start": number, "stop": number + 1, "output": True}, [[1, number, ["11", None]]]),
            ({"hist_access_type": "search", "pattern": "a?s", "unique": True}, [[1, number + 1, "ans"]]),
        ):
            self.assertEqual(self.kernel.ask("history", **options)["history"], expected)

    def test_user_expressions(self):
        outcome = self.kernel.run("u = 2", user_expressions={"good": "u + 1", "bad": "sqrt(-u)"})
        values = outcome.reply["user_expressions"]
        self.assertEqual(values["good"], {"status": "ok", "data": {"text/plain": "3"}, "metadata": {}})
        self.assertEqual((values["bad"]["status"], values["bad"]["ename"]), ("error", "DomainError"))

    def test_errors_have_carets_and_the_cell_s_number(self):
        outcome = self.kernel.run('println("before")\n[1, 2, 3] .* 2 .+ [1, 2]\nprintln("after")')
        self.assertEqual(outcome.outputs, [("stdout", "before\n"), ("error", "DimensionMismatch")])
        self.assertRegex(outcome.reply["evalue"], "^dimension 1 has length 3")
        self.assertEqual(outcome.reply["traceback"], outcome.contents("error")[0]["traceback"])
        self.assertEqual(outcome.reply["traceback"][1:], [
            "  [1, 2, 3] .* 2 .+ [1, 2]",
            "  ^^^^^^^^^^^^^^    ^^^^^^",
            "  size (3,)         size (2,)",
            f"  at In[{outcome.reply['execution_count']}]:2:1",
        ])
        for code, name in {"f(": "ParseError", "deep(n) = deep(n) + 1; deep(1)": "StackOverflowError",
                           'error("\\xff")': "ErrorException", "throw(1)": "Int64"}.items():
            self.assertEqual(self.kernel.run(code).outputs, [("error", name)])

    def test_an_error_aborts_the_cells_that_wait(self):
        for stops, expected in (True, "aborted"), (False, "ok"):
            first = self.client.execute("readline(); error()", stop_on_error=stops)
            rest = [self.client.execute("1"), self.client.complete("si"), self.client.execute("2")]
            self.client.get_stdin_msg(timeout=PATIENCE)
            self.client.input("")
            replies = [self.kernel.outcome(request).reply for request in [first, *rest]]
            self.assertEqual([reply["status"] for reply in replies], ["error", expected, "ok", expected])
            self.assertEqual("execution_count" in replies[-1], not stops)  # a number would say that it ran
            self.assertEqual(self.kernel.run("3").result, "3")

    def test_outputs_keep_their_order(self):
        outcome = self.kernel.run('print("a"); print(stderr, "b"); display(1); @show 2; print(stderr, "c"); 3')
        self.assertEqual(outcome.outputs, [("stdout", "a"), ("stderr", "b"), ("display_data", "1"),
                                           ("stdout", "2 = 2\n"), ("stderr", "c"), ("execute_result", "3")])
        self.assertEqual(self.kernel.run('write("/dev/stdout", "direct");').printed(), "direct")

    def test_bytes_that_are_no_text(self):
        outcome = self.kernel.run(r'print("a\xffb\0\xf0\x9f"); sleep(0.2); print("\x99\x82\xcf")')
        self.assertEqual(outcome.printed(), "a\ufffdb\0🙂\ufffd")

    def test_a_flood_comes_whole_in_few_messages(self):
        outcome = self.kernel.run('for i in 1:5000; println(i); println(stderr, -i); end; print("σ"^2_000_000)')
        self.assertEqual(outcome.printed(), "".join(f"{i}\n" for i in range(1, 5001)) + "σ" * 2_000_000)
        self.assertEqual(outcome.printed("stderr"), "".join(f"{-i}\n" for i in range(1, 5001)))
        self.assertLess(len(outcome.messages), 2000)

    def test_rich_displays(self):
        self.kernel.run('''struct Badge end
            Base.show(io::IO, ::MIME"text/html", ::Badge) = print(io, "<b>σ</b>")
            Base.show(io::IO, ::MIME"image/png", ::Badge) = write(io, repeat(0x00:0xff, 20))''')
        png = base64.b64encode(bytes(range(256)) * 20).decode()
        self.assertEqual(self.kernel.run("Badge()").contents("execute_result")[0]["data"],
                         {"text/plain": "Badge()", "text/html": "<b>σ</b>", "image/png": png})
        shown = self.kernel.run('display("text/markdown", "*a*"); display("<b>")').contents("display_data")
        self.assertEqual((shown[0]["data"]["text/markdown"], shown[1]["data"]), ("*a*", {"text/plain": '"<b>"'}))
        (shown,) = self.kernel.run('display("application/json", "[1]")').contents("display_data")
        self.assertEqual(shown["data"], {"application/json": [1], "text/plain": "[1]"})
        self.assertEqual(self.kernel.run('display("application/json", "[")').reply["ename"], "ArgumentError")

    def test_listings_are_coloured_where_they_are_shown(self):
        listing = self.kernel.run("@code_loop sin.([1.0, 2.0])").printed()
        self.assertIn("\x1b[1;35mfor\x1b[0m", listing)
        self.assertIn("\x1b[38;5;243m# sin.(", listing)  # a grey that shows in both of JupyterLab's themes
        self.kernel.run('@code_loop file="loop.txt" sin.([1.0, 2.0])')
        self.assertEqual((self.kernel.folder / "loop.txt").read_text(), plain(listing))
        self.assertIn("loops", json.loads(self.kernel.run("@code_loop format=:json sin.([1.0])").printed()))
        self.assertIn("abs2(x", plain(self.kernel.run("@less abs2(1.0)").printed()))

    def test_help(self):
        self.assertIn("sum(", self.kernel.run("?sum\n").printed())
        commands = self.kernel.run("?").printed()
        self.assertEqual(("@code_llvm" in commands, "Ctrl-D" in commands), (True, False))

    def test_completion_counts_code_points(self):
        self.kernel.run("σ_total = (first = 1, second = 2)")
        for text, expected in {
            '"🙂"; σ_to|': '"🙂"; σ_total',
            '# "\n1 + σ_total.se| + 2': '# "\n1 + σ_total.second + 2',
            "🙂 = \\sigma|": "🙂 = σ",
            "@code_ll| x": "@code_llvm x",
            'include("ports.j|")': 'include("ports.json")',
        }.items():
            code = text.replace("|", "")
            reply = self.kernel.ask("complete", code, text.index("|"))
            before, after = code[:reply["cursor_start"]], code[reply["cursor_end"]:]
            self.assertEqual([before + match + after for match in reply["matches"]], [expected])
        self.assertEqual(self.kernel.ask("complete", "σ_to", 99)["cursor_end"], 4)

    def test_inspection(self):
        for text, topic in {
            "🙂; cum|sum(x)": "cumsum", "Base.sum|": "sum", "abs2.(f(1), |": "abs2", "|@explain x": "@explain",
            "x |.* y": "*", "no_such|": None, "|": None, "(1, |": None,
        }.items():
            reply = self.kernel.ask("inspect", text.replace("|", ""), text.index("|"))
            expected = {"text/plain": self.kernel.run("?" + topic).printed()} if topic else {}
            self.assertEqual((reply["found"], reply["data"]), (bool(topic), expected), text)

    def test_is_complete(self):
        for code, status in {"1\n2": "complete", "?for": "complete", "": "complete", "1\nfor i in 1:2": "incomplete",
                             'x = "a': "incomplete", "1 +": "incomplete", "1 2": "invalid"}.items():
            self.assertEqual(self.kernel.ask("is_complete", code)["status"], status, code)

    def test_standard_input(self):
        request = self.client.execute('print("name? "); (readline(), readlines())')
        for line in "σ" * 9000, "", "b", "\x04":
            self.client.get_stdin_msg(timeout=PATIENCE)
            self.client.input(line)
        outcome = self.kernel.outcome(request)
        self.assertEqual(outcome.printed(), "name? ")
        self.assertRegex(outcome.result, r'^\("σ+.*σ", \["", "b"\]\)$')
        refused = self.kernel.run("readline()", allow_stdin=False)
        self.assertEqual(refused.reply["ename"], "SystemError")
        self.assertIn("gives no input", refused.printed("stderr"))

    def test_interruption_keeps_the_variables(self):
        self.kernel.run("kept = 5")
        for code, interrupt in (
            (SPINS + "spin(1.0)", self.kernel.manager.interrupt_kernel),
            (SPINS + "spin.(ones(10^5))", lambda: self.kernel.process.send_signal(signal.SIGINT)),
            ('print("started"); sleep(1000)', lambda: self.kernel.send("control", "interrupt_request")),
            ("while true; println(kept); end", self.kernel.manager.interrupt_kernel),
            ('print("started"); readline()', self.kernel.manager.interrupt_kernel),
        ):
            request = self.kernel.start(code)
            interrupt()
            self.assertEqual(self.kernel.outcome(request).reply["ename"], "InterruptException", code)
        self.client.get_stdin_msg(timeout=PATIENCE)
        self.client.input("too late")
        self.kernel.manager.interrupt_kernel()
        self.kernel.ask("kernel_info")
        self.assertEqual(self.kernel.run("kept").result, "5")

    def test_heartbeat_and_control_while_busy(self):
        request = self.kernel.start(SPINS + "spin(1.0)")
        with self.kernel.manager.connect_hb() as heart:
            heart.send(b"ping\0")
            self.assertEqual(heart.poll(PATIENCE * 1000) and heart.recv(), b"ping\0")
        asked = self.kernel.send("control", "kernel_info_request")
        while (reply := self.client.get_control_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != asked:
            pass
        self.assertEqual(reply["content"]["implementation"], "dotlens")
        self.kernel.manager.interrupt_kernel()
        self.kernel.outcome(request)

    def test_messages_that_are_not_to_be_trusted(self):
        def frames(session):
            return session.serialize(session.msg("execute_request", {"code": "runs += 1"}))

        self.kernel.run("runs = 0")
        good = frames(self.client.session)
        altered = frames(self.client.session)[:-1] + [b'{"code": "runs += 2"}']
        for message in good, good, frames(Session(key=b"other")), frames(Session(key=b"")), altered, good[:3], [b""]:
            self.client.shell_channel.socket.send_multipart(message)
        self.assertEqual(self.kernel.run("runs").result, "1")
        log = self.kernel.log.read_text()
        self.assertEqual([log.count(fault) for fault in ("come before", "wrong signature", "lacks")], [1, 3, 2])

    def test_odd_requests(self):
        self.kernel.send("shell", "unheard_of_request")
        for content in {}, {"code": 1}, {"code": "\udc80"}:
            outcome = self.kernel.outcome(self.kernel.send("shell", "execute_request", stop_on_error=False, **content))
            self.assertIn("not valid Unicode", outcome.reply["evalue"])
        opening = self.kernel.send("shell", "comm_open", comm_id="7", target_name="widgets", data={})
        last = list(self.kernel.published(opening))[-1]
        self.assertEqual((last["msg_type"], last["content"]["comm_id"]), ("comm_close", "7"))
        self.assertEqual(self.kernel.ask("comm_info")["comms"], {})

    def test_it_listens_only_where_it_was_told(self):
        opened = {os.readlink(path) for path in Path(f"/proc/{self.kernel.process.pid}/fd").iterdir()}
        rows = [line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines()]
        listening = {row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in opened}
        self.assertEqual(listening, {f"0100007F:{port:04X}" for port in self.kernel.manager.ports})


class Lives(unittest.TestCase):
    def test_the_tutorial(self):
        text = (DOCS / "tutorial.ipynb").read_text(encoding="utf-8")
        self.assertEqual(text, notebook_text(), "run tests/notebook/tutorial.py")
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
        steps = steps_of((DOCS / "tutorial.md").read_text(encoding="utf-8"))
        self.assertEqual(cells, [source for source, _ in steps])
        with tempfile.TemporaryDirectory() as sockets, Kernel(transport="ipc", ip=f"{sockets}/kernel") as kernel:
            for source, shown in steps:
                printed = plain("".join(text for _, text in kernel.run(source).outputs)).replace("In[", "REPL[")
                self.assertTrue(matches(comparable(shown, False), comparable(printed, False)), printed)

    def test_a_restart_stops_the_cell_runs_the_hooks_and_forgets(self):
        with Kernel(session=Session(signature_scheme="hmac-sha512")) as kernel:
            kernel.start('file = open("open.txt", "w"); atexit(() -> print(file, "kept")); ' + SPINS + "spin(1.0)")
            old = kernel.process
            kernel.manager.restart_kernel()
            self.assertEqual((old.returncode, (kernel.folder / "open.txt").read_text()), (0, "kept"))
            outcome = kernel.run("file")
            self.assertEqual((outcome.reply["ename"], outcome.reply["execution_count"]), ("UndefVarError", 1))

    def test_shutting_down_ends_a_cell_that_will_not_stop(self):
        with Kernel(session=Session(key=b"")) as kernel:
            kernel.start('while true; try print("started"); sleep(1000) catch end end')
            kernel.client.shutdown(restart=True)
            reply = kernel.client.get_control_msg(timeout=PATIENCE)
            self.assertEqual(reply["content"], {"status": "ok", "restart": True})
            kernel.process.wait(PATIENCE)

    def test_exit(self):
        for status, reply in (0, "ok"), (3, "error"):
            with Kernel() as kernel:
                outcome = kernel.run(f'print("bye"); exit({status})')
                self.assertEqual((outcome.printed(), outcome.reply["status"]), ("bye", reply))
                self.assertEqual(kernel.process.wait(PATIENCE), status)

    def test_a_killed_session_is_reported(self):
        with Kernel() as kernel:
            session = int(kernel.run("getpid()").result)
            request = kernel.start(SPINS + "spin(1.0)")
            os.kill(session, signal.SIGKILL)
            self.assertIn("Killed", kernel.outcome(request).reply["evalue"])

    def test_no_session_outlives_its_kernel(self):
        with Kernel() as kernel:
            os.mkfifo(kernel.folder / "pipe")
            pipe = os.open(kernel.folder / "pipe", os.O_RDONLY | os.O_NONBLOCK)
            self.addCleanup(os.close, pipe)
            kernel.start('held = open("pipe", "w"); ' + SPINS + "spin(1.0)")
            kernel.process.kill()
            self.assertTrue(select.select([pipe], [], [], PATIENCE)[0])  # once its writer has ended


class CommandLine(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(suffix=' "σ"'))).resolve()

    def dotlens(self, *words, **variables):
        return subprocess.run([DOTLENS, *words], env={"HOME": self.folder, **variables}, cwd=self.folder,
                              capture_output=True, encoding="utf-8", timeout=PATIENCE)

    def connection_file(self, **changes):
        path, settings = write_connection_file(str(self.folder / "ports.json"), ip="127.0.0.1", key=b"key")
        Path(path).write_text(json.dumps({**settings, **changes}))
        return path, settings

    def test_where_it_is_installed(self):
        for variables, place in (
            ({"JUPYTER_DATA_DIR": "", "XDG_DATA_HOME": ""}, ".local/share/jupyter"),
            ({"XDG_DATA_HOME": self.folder / "data"}, "data/jupyter"),
            ({"XDG_DATA_HOME": self.folder / "data", "JUPYTER_DATA_DIR": self.folder / "own"}, "own"),
        ):
            self.assertEqual(self.dotlens("kernel", "--install", **variables).returncode, 0)
            command = json.loads((self.folder / place / "kernels/dotlens/kernel.json").read_text())["argv"]
            self.assertEqual(command, [os.path.realpath(DOTLENS), "kernel", "{connection_file}"])
        blocked = self.dotlens("kernel", "--install", JUPYTER_DATA_DIR="own/kernels/dotlens/kernel.json")
        self.assertEqual((blocked.returncode, "kernel.json" in blocked.stderr), (1, True))

    def test_options_are_installed_with_it(self):
        self.dotlens("-t3", "--project=.", "--skip=Plots", "--compile=no", "kernel", "--install", JUPYTER_DATA_DIR=".")
        command = json.loads((self.folder / "kernels/dotlens/kernel.json").read_text(encoding="utf-8"))["argv"]
        self.assertEqual(command[1:-2], ["--threads=3", "--compile=no", f"--project={self.folder}", "--skip=Plots"])

    def test_wrong_words(self):
        for words in [], ["--install", "a.json"], ["--instal-all"]:
            self.assertEqual(self.dotlens("kernel", *words).returncode, 2)

    def test_wrong_connection_files(self):
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        for changes, cause in (
            ({"key": None}, '"key"'),
            ({"hb_port": 0}, '"hb_port"'),
            ({"transport": "udp"}, '"udp"'),
            ({"signature_scheme": "hmac-none"}, '"hmac-none"'),
            ({"curve_secretkey": "short"}, "curve_secretkey"),
            ({"shell_port": taken.getsockname()[1]}, "already in use"),
        ):
            done = self.dotlens("kernel", self.connection_file(**changes)[0])
            self.assertEqual((done.returncode, cause in done.stderr), (1, True), done.stderr)
        self.assertIn("none.json", self.dotlens("kernel", "none.json").stderr)

    def test_it_encrypts_if_asked_and_ends_with_its_parent(self):
        public, secret = zmq.curve_keypair()
        path, settings = self.connection_file(curve_publickey=public.decode(), curve_secretkey=secret.decode())
        launch = "import subprocess, sys; subprocess.Popen(sys.argv[1:]); sys.stdin.read()"
        with subprocess.Popen([sys.executable, "-c", launch, DOTLENS, "kernel", path], env={"JPY_PARENT_PID": "2"},
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
            with zmq.Context.instance().socket(zmq.DEALER) as shell:
                shell.linger, shell.curve_serverkey = 0, public
                shell.curve_publickey, shell.curve_secretkey = zmq.curve_keypair()
                shell.connect(f"tcp://127.0.0.1:{settings['shell_port']}")
                Session(key=b"key").send(shell, "kernel_info_request")
                self.assertTrue(shell.poll(PATIENCE * 1000))  # though no one listens on IOPub
            parent.communicate(timeout=PATIENCE)  # the kernel holds the pipe until it ends

    def test_only_the_kernel_needs_zeromq(self):
        # An empty library is preloaded, as the program's own search path may come before LD_LIBRARY_PATH.
        command = ["cc", "-shared", "-Wl,-soname,libzmq.so.5", "-xc", os.devnull, "-o", self.folder / "empty.so"]
        subprocess.run(command, check=True)
        self.assertEqual(self.dotlens("-e", "print(1)", LD_PRELOAD="./empty.so").stdout, "1")
        done = self.dotlens("kernel", "--install", LD_PRELOAD="./empty.so")
        self.assertEqual((done.returncode, "need ZeroMQ (libzmq5" in done.stderr), (1, True))


if __name__ == "__main__":
    unittest.main()
