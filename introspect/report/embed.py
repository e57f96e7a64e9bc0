"""embed.py OUTPUT PAGE STYLE SCRIPT writes the page as C, in the parts between its holes, such as {{title}}."""

import re
import sys
from pathlib import Path


def array(text: str) -> str:
    return f"(const unsigned char[]){{{', '.join(map(str, text.encode()))}, 0}}"


def main() -> None:
    page, style, script = (Path(path).read_text(encoding="utf-8") for path in sys.argv[2:])
    parts = re.split(r"\{\{\w+\}\}", page.replace("{{style}}", style).replace("{{script}}", script))
    Path(sys.argv[1]).write_text(f"const unsigned char *const page_parts[] = {{{', '.join(map(array, parts))}}};\n")


if __name__ == "__main__":
    main()
