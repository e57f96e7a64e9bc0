#!/usr/bin/env python3
"""Writes docs/tutorial.ipynb from docs/tutorial.md: its prose, and its statements with no output."""

import json
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
PROMPT = "dotlens> "


def cell(kind: str, text: str, number: int) -> dict:
    extra = {"execution_count": None, "outputs": []} if kind == "code" else {}
    source = text.strip().splitlines(keepends=True)
    return {"cell_type": kind, "id": f"cell-{number}", "metadata": {}, "source": source, **extra}


def notebook_text() -> str:
    parts = []
    pieces = re.split(r"^```\w*\n", (DOCS / "tutorial.md").read_text(encoding="utf-8"), flags=re.M)
    for prose, transcript in zip(pieces[::2], pieces[1::2] + [""]):
        parts += [("markdown", prose)] * bool(prose.strip())
        for statement in re.findall(rf"^{PROMPT}(.*\n(?: {{{len(PROMPT)}}}.*\n)*)", transcript, re.M):
            parts.append(("code", statement.replace("\n" + " " * len(PROMPT), "\n")))
    notebook = {
        "cells": [cell(kind, text, number) for number, (kind, text) in enumerate(parts, 1)],
        "metadata": {"kernelspec": {"display_name": "dotlens", "language": "julia", "name": "dotlens"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


if __name__ == "__main__":
    (DOCS / "tutorial.ipynb").write_text(notebook_text(), encoding="utf-8")
