"""Numbers as spreadsheets show them."""

import re
import unicodedata
from functools import lru_cache

from feintlab.files.csv_files import unguarded

_DECIMAL = r"(?:\d+[.,]?\d*|[.,]\d+)"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?) ?(?:(?P<whole>\d+) (?=\d+/))?(?P<size>{_DECIMAL}(?:[eE][-+]?\d+)?)"
    rf"(?: ?/ ?(?P<divisor>{_DECIMAL}))?(?P<percent> ?%)?"
)
_PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2044\xa0\u202f", "--/  ")
_FANCY = re.compile(r"[\uff01-\uff5e]|(?<!\d)[¼-¾⅐-⅞]")  # full-width forms, and lone fractions
_DIGIT_GROUPS = re.compile(r"(?<=\d) (?=\d{3}(?![\d/]))")


@lru_cache(4096)
def number_in(cell: str) -> float | None:
    """A decimal, a fraction or a percentage. Accountants' brackets make it negative."""
    text = _FANCY.sub(lambda found: unicodedata.normalize("NFKC", found[0]), unguarded(cell))
    text = _DIGIT_GROUPS.sub("", text.translate(_PLAIN_SIGNS))
    if text.startswith("(") and text.endswith(")"):
        text = f"-{text[1:-1]}"
    if not (found := _NUMBER.fullmatch(text.replace(",", "."))):
        return None
    if not (divisor := float(found["divisor"] or 1)):
        return None
    size = float(found["whole"] or 0) + float(found["size"]) / divisor
    return (-size if found["sign"] == "-" else size) / (100 if found["percent"] else 1)


def is_number(cell: str) -> bool:
    return number_in(cell) is not None
