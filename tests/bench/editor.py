#!/usr/bin/env python3
"""Times the language server's diagnostics after an edit, and watches its memory."""

import argparse
import random
import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "editor"))
from client import Client  # noqa: E402

NAME = "edited.jl"


def long_script():
    """The benchmark's programs, each under new names and called, until there are 1,000 lines."""
    programs = [path.read_text() for path in sorted((HERE / "programs").glob("*.jl"))]
    text, count = "", 0
    while text.count("\n") < 1000:
        program = programs[count % len(programs)] + "plain()\ntuned()\n"
        names = re.findall(r"^(?:function |const |struct )?(\w+!?)(?:\(| =|\n)", program, re.M)
        for name in set(names) - {"end"}:
            program = re.sub(rf"(?<![\w.]){name}(?![\w!])", f"p{count}_{name}", program)
        text, count = text + program, count + 1
    return text


def edited(text, chance):
    """Takes the dot from an operator, or gives one a dot."""
    sign = chance.choice(list(re.finditer(r"(?<= )\.?(?=[-+*/] )", text)))
    return text[:sign.start()] + ("" if sign.group() else ".") + text[sign.end():]


def places(diagnostics):
    return {(found["code"], str(found["range"])) for found in diagnostics}


def resident_megabytes(process):
    """With its descendants, and each shared page once."""
    try:
        own = Path(f"/proc/{process}/smaps_rollup").read_text()
        children = [child for task in Path(f"/proc/{process}/task").iterdir()
                    for child in (task / "children").read_text().split()]
    except OSError:
        return 0
    size = int(re.search(r"Pss: +(\d+)", own)[1]) / 1024 if own else 0
    return size + sum(map(resident_megabytes, children))


def measure(client, title, text, edits):
    chance, times, agreed = random.Random(1), [], 0
    start = time.perf_counter()
    client.open(NAME, text)
    client.diagnostics(NAME)
    opening = time.perf_counter() - start
    for _ in range(edits):
        start = time.perf_counter()
        client.change(NAME, edited(text, chance))
        first = client.first_diagnostics(NAME)
        times.append(time.perf_counter() - start)
        agreed += places(first) == places(client.diagnostics(NAME))
        text = client.texts[NAME] if chance.random() < 0.3 else text
    print(f"| {title} | {text.count(chr(10)):,} | {opening:.1f} | {statistics.median(times):.2f} "
          f"| {max(times):.2f} | {agreed} of {edits} |", flush=True)


def watch_memory(client, text):
    chance = random.Random(2)
    client.open(NAME, text)
    print("\n| Edits | Memory of all processes, MB |\n| ---: | ---: |")
    for count in range(1, 1001):
        client.change(NAME, edited(text, chance) + f"name_{count} = {count}\n")
        client.first_diagnostics(NAME)
        if count in (1, 10, 100, 500, 1000):
            client.diagnostics(NAME)
            time.sleep(0.5)
            print(f"| {count:,} | {resident_megabytes(client.process.pid):.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dotlens")
    parser.add_argument("files", nargs="*", type=Path, help="in place of a made-up script")
    parser.add_argument("--edits", type=int, default=20)
    chosen = parser.parse_args()
    texts = {path.name: path.read_text() for path in chosen.files} or {"script": long_script()}
    print("| File | Lines | Opening, s | Edit: median, s | Worst, s | First results are the last |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        client = Client(folder, dotlens=chosen.dotlens)
        for title, text in texts.items():
            measure(client, title, text, chosen.edits)
        if not chosen.files:
            watch_memory(client, texts["script"])
        client.stop()


if __name__ == "__main__":
    main()
