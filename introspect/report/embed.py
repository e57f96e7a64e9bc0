"""embed.py OUTPUT PAGE STYLE SCRIPT writes the report's page as C, in two parts around its data."""

import sys
from pathlib import Path


def definition(name: str, text: str) -> str:
    return f"const unsigned char {name}[] = {{{', '.join(map(str, text.encode()))}, 0}};\n"


def main() -> None:
    page, style, script = (Path(path).read_text(encoding="utf-8") for path in sys.argv[2:])
    before, after = page.replace("{{style}}", style).replace("{{script}}", script).split("{{data}}")
    Path(sys.argv[1]).write_text(definition("page_before_data", before) + definition("page_after_data", after))


if __name__ == "__main__":
    main()
