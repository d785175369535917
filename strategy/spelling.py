"""Help with a misspelt name."""

import difflib
from collections.abc import Iterable


def suggestion(wrong: str, names: Iterable[str], likeness: float = 0.6) -> str:
    """The end of a message that offers the closest name, or nothing if none is that alike."""
    folded = {name.casefold(): name for name in names}
    close = difflib.get_close_matches(wrong.casefold(), folded, n=1, cutoff=likeness)
    return f"; did you mean {folded[close[0]]!r}?" if close else ""
