"""Drives headless Chromium over its DevTools pipe, so keys and the pointer act as a user's do."""

import fcntl
import json
import os
import subprocess
import tempfile

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
    " --disable-component-update --disable-sync"
).split() + ["--no-sandbox"] * (os.geteuid() == 0)
# A frame in another process would get the focus late.
DRIVING = ["--remote-debugging-pipe", "--disable-features=IsolateSandboxedIframes"]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "End": 35, "Home": 36}
KEY_CODES |= {"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
SHIFT = 8


def become_pipe():
    """Chromium reads commands from descriptor 3, and answers on 4."""
    ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (0, 1)]
    for number, end in enumerate(ends, 3):
        os.dup2(end, number)
    os.dup2(2, 1)


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *DRIVING, f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=become_pipe,
            close_fds=False,
        )
        self.unread, self.events, self.session = b"", [], {}
        tab = self.send("Target.createTarget", url="about:blank")
        self.session = self.send("Target.attachToTarget", **tab, flatten=True)
        for domain in "Page", "Runtime":
            self.send(f"{domain}.enable")

    def close(self):
        self.process.communicate(timeout=60)
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert "error" not in message and message.get("method") != "Runtime.exceptionThrown", message
        self.events.append(message.get("method"))
        return message

    def send(self, method, **parameters):
        message = {"id": 1, "method": method, "params": parameters, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while "id" not in (answer := self.receive()):
            pass
        return answer["result"]

    def open(self, path, width=1440, height=900, theme="light"):
        self.send("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.send("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": theme}])
        self.move(0, 0)
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while "Page.loadEventFired" not in self.events:
            self.receive()

    def evaluate(self, script):
        answer = self.send("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, (script, answer["result"])
        return answer["result"].get("value")

    def move(self, x, y, button="none"):
        self.send("Input.dispatchMouseEvent", type="mouseMoved", x=x, y=y, button=button, buttons=int(button == "left"))

    def drag(self, start, end, clicks=1):
        self.move(*start)
        press = {"button": "left", "clickCount": clicks}
        self.send("Input.dispatchMouseEvent", type="mousePressed", x=start[0], y=start[1], **press)
        if end != start:
            self.move(*end, button="left")
        self.send("Input.dispatchMouseEvent", type="mouseReleased", x=end[0], y=end[1], **press)

    def click(self, x, y):
        self.drag((x, y), (x, y))

    def press(self, key, shift=False):
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        event = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key) or ord(key.upper())}
        self.send("Input.dispatchKeyEvent", type="keyDown", text=text, modifiers=SHIFT * shift, **event)
        self.send("Input.dispatchKeyEvent", type="keyUp", **event)
