"""Names for new clips that take no other clip's place and that engines leave as they are."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from feintlab.animation.formats.naming import unique

_LONGEST_BYTES = 52  # Blender cuts names at 63
# Godot drops these words from the end of a name, and looks for them behind any number.
_GODOT_HINT = re.compile(rb"(loop|loop_mode|cycle)[\d_]*$", re.IGNORECASE)


def identifier(name: str) -> str:
    """Letters of any script, digits and underscores. A long name loses its middle."""
    composed = unicodedata.normalize("NFC", name)  # macOS stores accents apart from their letters
    kept = "".join(letter if _is_kept(letter) else " " for letter in composed)
    plain = re.sub(" +", "_", kept).strip("_").encode()
    if len(plain) > _LONGEST_BYTES:
        plain = plain[: _LONGEST_BYTES // 2] + b"_" + plain[1 - _LONGEST_BYTES // 2 :]
    if _GODOT_HINT.search(plain):
        plain += b"_clip"
    return plain.decode(errors="ignore") or "clip"


def _is_kept(letter: str) -> bool:
    """Marks too, which are the vowels of scripts such as Devanagari and Thai."""
    return letter.isalnum() or letter == "_" or unicodedata.category(letter) in ("Mn", "Mc")


def free_names(wanted: Sequence[str], taken: Iterable[str], *, for_engine: bool) -> list[str]:
    """The wanted names, numbered where they meet each other or one that is taken."""
    others = list(taken)
    names = [identifier(name) if for_engine else name for name in wanted]
    return unique([*others, *names])[len(others) :]
