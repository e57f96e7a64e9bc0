"""Installs the kernel in a folder of its own, and drives it through jupyter_client."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from jupyter_client import KernelManager

DOTLENS = os.environ["DOTLENS"]
PATIENCE = 60


def plain(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


@dataclass
class Outcome:
    reply: dict
    messages: list  # on IOPub, between busy and idle

    def contents(self, kind):
        return [message["content"] for message in self.messages if message["msg_type"] == kind]

    def printed(self, stream="stdout"):
        return "".join(content["text"] for content in self.contents("stream") if content["name"] == stream)

    @property
    def result(self):
        return "".join(content["data"]["text/plain"] for content in self.contents("execute_result"))

    @property
    def outputs(self):
        """Each as (kind, text), with neighbours of one stream joined as a notebook does."""
        outputs = []
        for message in self.messages:
            kind, content = message["msg_type"], message["content"]
            if kind == "stream" and outputs and outputs[-1][0] == content["name"]:
                outputs[-1] = (content["name"], outputs[-1][1] + content["text"])
            elif kind == "stream":
                outputs.append((content["name"], content["text"]))
            elif kind != "execute_input":
                outputs.append((kind, content["ename"] if kind == "error" else content["data"]["text/plain"]))
        return outputs


class Kernel:
    """A context manager. `settings` are the KernelManager's."""

    def __init__(self, **settings):
        self.scratch = tempfile.TemporaryDirectory(suffix=" é")
        self.folder = Path(self.scratch.name)
        os.environ["JUPYTER_DATA_DIR"] = str(self.folder)
        os.environ.pop("NO_COLOR", None)
        subprocess.run([DOTLENS, "-t2", "kernel", "--install"], check=True, stdout=subprocess.DEVNULL)
        self.manager = KernelManager(kernel_name="dotlens", connection_file=str(self.folder / "ports.json"), **settings)
        self.log = self.folder / "log"
        self.log_file = self.log.open("w")
        self.manager.start_kernel(cwd=self.folder, stderr=self.log_file)
        self.client = self.manager.client()
        self.client.start_channels(hb=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.stop_channels()
        self.manager.shutdown_kernel(now=True)
        self.log_file.close()
        self.scratch.cleanup()

    @property
    def process(self):
        return self.manager.provisioner.process

    def reply_to(self, request):
        while (reply := self.client.get_shell_msg(timeout=PATIENCE))["parent_header"]["msg_id"] != request:
            pass
        return reply["content"]

    def published(self, request):
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return
                yield message

    def outcome(self, request):
        messages = [message for message in self.published(request) if message["msg_type"] != "status"]
        return Outcome(self.reply_to(request), messages)

    def run(self, code, stop_on_error=False, **options):
        return self.outcome(self.client.execute(code, stop_on_error=stop_on_error, **options))

    def start(self, code):
        """Returns the request once the cell has printed something."""
        request = self.client.execute(code, stop_on_error=False)
        next(message for message in self.published(request) if message["msg_type"] == "stream")
        return request

    def ask(self, method, *arguments, **options):
        return self.outcome(getattr(self.client, method)(*arguments, **options)).reply

    def send(self, channel, kind, **content):
        message = self.client.session.msg(kind, content)
        getattr(self.client, channel + "_channel").send(message)
        return message["msg_id"]
