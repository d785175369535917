"""Users' names: looking them up, and making file names of them."""

import re
from collections.abc import Iterable

from feintlab.errors import InputError
from feintlab.strategy.spelling import suggestion

_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³])?", re.IGNORECASE)
_LONGEST_STEM_BYTES = 120


def named(wanted: str, names: Iterable[str], what: str) -> str:
    """The name that the user means, in whatever letter case they typed it."""
    known = list(names)
    if wanted in known:
        return wanted
    folded = {name.casefold(): name for name in known}
    if wanted.casefold() in folded:
        return folded[wanted.casefold()]
    raise InputError(f"there is no {what} named {wanted!r}{suggestion(wanted, known, 0.3)}")


def file_name(stem: str, ending: str, taken: Iterable[str]) -> str:
    """A name that is safe on every system and differs from `taken` by more than letter case."""
    stem = _UNSAFE.sub("_", stem).replace(".", "_").strip()
    stem = stem.encode(errors="replace")[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    stem += "_" if _RESERVED.fullmatch(stem) else ""
    used = {name.casefold() for name in taken}
    names = (f"{stem}{f'_{n}' if n > 1 else ''}{ending}" for n in range(1, len(used) + 2))
    return next(name for name in names if name.casefold() not in used)
