"""What the benchmarks share: how Julia is started, and how results are printed."""

import os

# On a small heap Julia spends most of its time in full collections, which would flatter dotlens.
BALLAST = "const ballast = ones(50_000_000); "


def julia_command() -> list[str]:
    return [os.environ["JULIA"], "--startup-file=no"]


def times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 10 else f"{ratio:,.0f}×"


def print_table(header: list[str], rows: list[list[str]]) -> None:
    """In Markdown, as docs/performance.md holds it. All columns but the first are figures."""
    for cells in (header, ["---", *["---:"] * (len(header) - 1)], *rows):
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    print(flush=True)
