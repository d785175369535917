"""Fonts: DejaVu Sans, and for letters that it lacks, such as Chinese, one from the system."""

import logging
import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

# Tried first. Fonts of last resort have a box for every letter, and so are never tried.
_LIKELY = re.compile(r"cjk|han|gothic|goth|hei|pingfang|hiragino|msyh|meiryo|malgun|wqy", re.I)
_NEVER = re.compile(r"last ?resort|emoji", re.I)
_FIRST_UNCERTAIN = "\u0250"  # DejaVu Sans has all the Latin letters before this.

log = logging.getLogger(__name__)


@cache
def bundled_font(file_name: str) -> Path:
    """From matplotlib's copy of DejaVu: it is on every machine that feintlab is on."""
    package = find_spec("matplotlib")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / file_name


def system_font_for(text: str) -> Path | None:
    """The font with most of the letters that DejaVu Sans lacks, if it lacks any that one has."""
    uncertain = {ord(c) for c in text if c >= _FIRST_UNCERTAIN and c.isprintable()}
    lacking = uncertain and uncertain - _letters_in(bundled_font("DejaVuSans.ttf"))
    return _font_with(frozenset(lacking)) if lacking else None


@lru_cache(maxsize=1024)
def _font_with(letters: frozenset[int]) -> Path | None:
    best, most = None, 0
    for path in _system_fonts():
        if (count := len(letters & _letters_in(path))) > most:
            best, most = path, count
        if most == len(letters):
            return best
    _warn_once()
    return best


@cache
def _system_fonts() -> list[Path]:
    from matplotlib.font_manager import findSystemFonts

    paths = (Path(name) for name in findSystemFonts() if not _NEVER.search(name))
    return sorted(paths, key=lambda p: (not _LIKELY.search(p.name), "Regular" not in p.name, p))


@lru_cache(maxsize=32)
def _letters_in(path: Path) -> frozenset[int]:
    from matplotlib.ft2font import FT2Font

    try:
        return frozenset(FT2Font(str(path)).get_charmap())
    except (OSError, RuntimeError):  # It is damaged, or holds only bitmaps.
        return frozenset()


@cache
def _warn_once() -> None:
    log.warning("no installed font has all the letters of these names; install Noto Sans CJK")
