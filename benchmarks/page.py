"""docs/results.md. A part's text runs from its command to the next command or heading."""

import re

from benchmarks.outside import ROOT

PATH = ROOT / "docs" / "results.md"
PART = re.compile(
    r"^(`python -m benchmarks (\w+\.\w+)`\n).*?(?=\n#|\n`python -m benchmarks |\Z)", re.M | re.S
)


def rewrite(name: str, text: str) -> None:
    def replaced(part: re.Match[str]) -> str:
        return f"{part[1]}\n{text.strip()}\n" if part[2] == name else part[0]

    PATH.write_text(PART.sub(replaced, PATH.read_text("utf-8")), "utf-8")
