"""A small client of `dotlens lsp`, for the tests and the benchmark."""

import json
import os
import queue
import subprocess
import threading
from pathlib import Path

DOTLENS = os.environ.get("DOTLENS", Path(__file__).resolve().parents[2] / "build/dotlens")
PATIENCE = 120  # seconds, so that only a hang fails
CAPABILITIES = {"window": {"workDoneProgress": True, "showDocument": {"support": True}}}


def width(text, encoding):
    unit = {"utf-8": 1, "utf-16": 2, "utf-32": 4}[encoding]
    return len(text.encode(encoding + ("-le" if unit > 1 else ""))) // unit


class Client:
    def __init__(self, root, *flags, capabilities=CAPABILITIES, dotlens=DOTLENS, starts=True):
        self.process = subprocess.Popen(
            [dotlens, "lsp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.root, self.last_id = Path(root), 0
        self.messages, self.log = queue.Queue(), []
        self.texts, self.versions, self.published = {}, {}, {}
        self.reader = threading.Thread(target=self.read, daemon=True)
        self.reader.start()
        if starts:
            reply = self.ask("initialize", rootUri=self.root.as_uri(), capabilities=capabilities)
            self.encoding = reply["capabilities"]["positionEncoding"]
            self.notify("initialized")

    def read(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            self.messages.put(json.loads(self.process.stdout.read(int(header.split()[1]))))
        self.messages.put(None)

    def write(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, **message):
        self.write(json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode())

    def notify(self, method, **params):
        self.send(method=method, params=params)

    def wait(self, is_wanted):
        while True:
            message = self.messages.get(timeout=PATIENCE)
            if message is None:
                raise EOFError("the server has ended")
            self.log.append(message)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[message["params"]["uri"]] = message["params"]
            if "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if is_wanted(message):
                return message

    def start_request(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        return self.last_id

    def reply_to(self, number):
        return self.wait(lambda message: "method" not in message and message["id"] == number)

    def ask(self, method, **params):
        reply = self.reply_to(self.start_request(method, **params))
        if "error" in reply:
            raise RuntimeError(reply["error"]["message"])
        return reply["result"]

    def stop(self):
        self.process.stdin.close()
        self.reader.join()
        self.process.stdout.close()
        return self.process.wait()

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def open(self, name, text):
        self.texts[name], self.versions[name] = text, 1
        self.notify("textDocument/didOpen", textDocument={
            "uri": self.uri(name), "languageId": "julia", "version": 1, "text": text})

    def change(self, name, text):
        self.texts[name] = text
        self.versions[name] += 1
        self.notify("textDocument/didChange", contentChanges=[{"text": text}],
                    textDocument={"uri": self.uri(name), "version": self.versions[name]})

    def save(self, name):
        (self.root / name).write_text(self.texts[name])
        self.notify("textDocument/didSave", textDocument={"uri": self.uri(name)})

    def close(self, name):
        self.notify("textDocument/didClose", textDocument={"uri": self.uri(name)})

    def write_outside(self, name, text):
        """As another program would, with the editor watching."""
        (self.root / name).write_text(text)
        self.notify("workspace/didChangeWatchedFiles", changes=[{"uri": self.uri(name), "type": 2}])

    def first_diagnostics(self, name):
        """The next that are published for the present text."""
        wanted = (self.uri(name), self.versions[name])
        return self.wait(
            lambda message: message.get("method") == "textDocument/publishDiagnostics"
            and (message["params"]["uri"], message["params"].get("version")) == wanted
        )["params"]["diagnostics"]

    def diagnostics(self, name):
        """The last for the present text: a request for all fixes waits for those."""
        self.actions(name, "", only=["source.fixAll"])
        published = self.published[self.uri(name)]
        assert published["version"] == self.versions[name]
        return published["diagnostics"]

    def position(self, name, before):
        """Of the first occurrence of that text, or of the `|` in it."""
        text = self.texts[name]
        lines = text[:text.index(before.replace("|", "")) + max(before.find("|"), 0)].split("\n")
        return {"line": len(lines) - 1, "character": width(lines[-1], self.encoding)}

    def offset(self, text, position):
        lines = text.split("\n")
        line, column = lines[position["line"]], 0
        while width(line[:column], self.encoding) < position["character"]:
            column += 1
            assert column <= len(line)
        return sum(len(earlier) + 1 for earlier in lines[:position["line"]]) + column

    def text_in(self, text, span):
        return text[self.offset(text, span["start"]):self.offset(text, span["end"])]

    def at(self, method, name, before):
        return self.ask(f"textDocument/{method}", textDocument={"uri": self.uri(name)},
                        position=self.position(name, before))

    def actions(self, name, before, **context):
        position = self.position(name, before)
        return self.ask("textDocument/codeAction", textDocument={"uri": self.uri(name)},
                        range={"start": position, "end": position},
                        context={"diagnostics": [], **context})

    def hints(self, name):
        end = {"line": self.texts[name].count("\n") + 1, "character": 0}
        return self.ask("textDocument/inlayHint", textDocument={"uri": self.uri(name)},
                        range={"start": {"line": 0, "character": 0}, "end": end})

    def edited(self, name, action):
        original = text = self.texts[name]
        for edit in reversed(action["edit"]["changes"][self.uri(name)]):
            start, end = (self.offset(original, edit["range"][key]) for key in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text
