#!/usr/bin/env python3
"""Checks the sources against the table of layers in docs/architecture.md."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MOST_FILES = 26
GENERATED = ROOT / "core/syntax/grammar"


def read_layers() -> list[Path]:
    section = (ROOT / "docs/architecture.md").read_text().split("## Layers")[1].split("\n## ")[0]
    return [Path(folder) for folder in re.findall(r"^\| `([\w/]+)` \|", section, re.M)]


def depth_of(path: Path, layers: list[Path]) -> int | None:
    """The position of the innermost layer that holds the file."""
    return next((layers.index(folder) for folder in path.parents if folder in layers), None)


def faults(layers: list[Path]) -> Iterator[str]:
    sources = [
        path.relative_to(ROOT)
        for top in {layer.parts[0] for layer in layers}
        for path in sorted((ROOT / top).rglob("*"))
        if path.suffix in (".c", ".cpp", ".h", ".jl") and GENERATED not in path.parents
    ]
    for folder, count in Counter(path.parent for path in sources).items():
        if count > MOST_FILES:
            yield f"{folder}: {count} source files; split the folder"
    for path in sources:
        depth = depth_of(path, layers)
        if depth is None:
            yield f"{path}: its folder has no row in the table"
            continue
        for header in re.findall(r'^#include "(.*)"', (ROOT / path).read_text(), re.M):
            if (depth_of(Path(header), layers) or 0) > depth:
                yield f"{path}: includes {header}, which lies in a later layer"


if __name__ == "__main__":
    sys.exit("\n".join(faults(read_layers())) or None)
